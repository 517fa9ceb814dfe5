"""Keeping each page under 3 MB, by leaving out what the theme and Pygments add and no page uses."""

import re
from pathlib import Path
from typing import Any

from sphinx.application import Sphinx

# A rule for an icon, for a terminal's colour, or for one of Bootstrap's utility classes.
_OPTIONAL_RULE = re.compile(
    rb"(?<=[{}])\s*(?:(?:\.fa-[\w-]+:before|div\.highlight \.-Color[^{},]*)[,\s]*)+\{[^{}]*\}"
    rb"|(?<=[{}])\.[\w-]+\{[^{}]*!important\}"
)
# Names, punctuation and spaces, which have the colour of plain text.
_PLAIN_TOKEN = re.compile(r'<span class="[npw]">([^<]*)</span>')


def _lighten_site(app: Sphinx, error: Exception | None) -> None:
    if error is None and app.builder.format == "html":
        _lighten_theme(Path(app.outdir, "_static"))
        _drop_unused_rules(Path(app.outdir))


def _lighten_theme(static: Path) -> None:
    """Empty the theme's 1.5 MB icon script. Its font draws the same icons."""
    icons = static / "scripts" / "fontawesome.js"
    if icons.exists():
        icons.write_bytes(b"")
        icons.with_suffix(".js.map").unlink(missing_ok=True)


def _drop_unused_rules(site: Path) -> None:
    users = [*site.rglob("*.html"), *site.rglob("*.js")]
    used = {name for file in users for name in re.findall(rb"[\w-]+", file.read_bytes())}

    def if_used(rule: re.Match[bytes]) -> bytes:
        classes = re.findall(rb"(?<!div)\.([\w-]+)", rule[0].partition(b"{")[0])
        return rule[0] if used.intersection(classes) else b""

    static = site / "_static"
    for sheet in [*static.glob("styles/pydata-*.css"), *static.glob("mystnb.*.css")]:
        sheet.write_bytes(_OPTIONAL_RULE.sub(if_used, sheet.read_bytes()))


def _lighten_code(app: Sphinx, page: str, template: str, context: dict[str, Any], _: Any) -> None:
    if "body" in context:
        context["body"] = _PLAIN_TOKEN.sub(r"\1", context["body"])


def setup(app: Sphinx) -> None:
    app.connect("html-page-context", _lighten_code)
    # The scripts and MyST-NB's stylesheet are written at the default priority.
    app.connect("build-finished", _lighten_site, priority=600)
