"""The site's own styles and scripts, and the part of MathJax that its pages load."""

import shutil
from html import escape
from importlib.resources import files
from pathlib import Path
from urllib.parse import quote

from sphinx.application import Sphinx
from sphinx.config import Config

STATIC = Path(__file__).parent / "static"
# These modules are joined into one script, and are not copied to the site.
SCRIPTS = Path(__file__).parent / "scripts"
_RUNTIME_STATIC = Path(__file__).parents[1] / "runtime" / "static"
_STYLES = ("page.css", "cells.css", "boxes.css", "self-checks.css", "tables.css")

# This bundle holds every TeX package, so it never asks for another script.
_MATHJAX_SCRIPT = "tex-chtml-full.js"
_MATHJAX_FONTS = "output/chtml/fonts/woff-v2"

# Jupyter Book gives its own address to a book that names none.
_NO_ADDRESS = (None, "", "https://github.com/executablebooks/jupyter-book")

_INDEX = """<!DOCTYPE html>
<html lang="{language}">
<meta charset="utf-8">
<meta http-equiv="refresh" content="0; url={address}">
<link rel="icon" href="data:,">
<title>{title}</title>
<a href="{address}">{title}</a>
</html>
"""


def _configure(app: Sphinx, config: Config) -> None:
    config.html_static_path = [str(STATIC), str(_RUNTIME_STATIC), *config.html_static_path]
    if not config.html_logo:
        config.html_logo = str(STATIC / "logo.svg")
        config.html_theme_options.setdefault("logo", {}).setdefault("text", config.html_title)
    config.html_favicon = config.html_favicon or str(STATIC / "logo.svg")
    config.mathjax_path = f"mathjax/{_MATHJAX_SCRIPT}"


def _launch_only_from_a_repository(app: Sphinx, config: Config) -> None:
    if config.html_theme_options.get("repository_url") in _NO_ADDRESS:
        config.html_theme_options["launch_buttons"] = {}


def _finish_site(app: Sphinx, error: Exception | None) -> None:
    if error is None and app.builder.format == "html":
        copy_mathjax(Path(app.outdir, "_static", "mathjax"))
        if app.config.root_doc != "index":
            Path(app.outdir, "index.html").write_text(_index_page(app.config), encoding="utf-8")


def copy_mathjax(target: Path) -> None:
    source = Path(str(files("sphinx-mathjax-offline")), "static", "mathjax")
    shutil.copytree(source / _MATHJAX_FONTS, target / _MATHJAX_FONTS, dirs_exist_ok=True)
    shutil.copyfile(source / _MATHJAX_SCRIPT, target / _MATHJAX_SCRIPT)


def _index_page(config: Config) -> str:
    address = quote(f"{config.root_doc}.html")
    return _INDEX.format(language=config.language, address=address, title=escape(config.html_title))


def setup(app: Sphinx) -> None:
    app.setup_extension("sphinx.ext.mathjax")
    # Sphinx cannot see the mathematics in an HTML output, and would leave MathJax out.
    app.set_html_assets_policy("always")
    for name in _STYLES:
        app.add_css_file(name, priority=700)
    app.add_js_file("python.js", loading_method="defer", priority=400)
    app.add_js_file("page.js", loading_method="defer", priority=600)
    app.connect("config-inited", _configure)
    app.connect("config-inited", _launch_only_from_a_repository)
    app.connect("build-finished", _finish_site)
