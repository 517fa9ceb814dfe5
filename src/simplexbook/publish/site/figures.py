"""Joining a picture and its caption into one figure, and loading a live figure's JavaScript."""

import base64
import json
import re
from collections.abc import Iterable
from html import escape
from pathlib import Path
from typing import Any

from docutils import nodes
from nbformat import NotebookNode
from sphinx.application import Sphinx
from sphinx.util.osutil import relative_uri

from ..files import digest, write_whole
from ..notebooks.files import FIGURE_MIME, role_of
from .markup import raw_html

_PICTURE, _CAPTION = "image/png", "text/markdown"
_NO_STILL = "<noscript><p>This live figure needs JavaScript.</p></noscript>"
_SIDE = re.compile(
    r"((?<=\()(?:left|right)(?=[),:])|\b(?:Left|Right)(?=:)|\b(?:left|right)(?= panel| plot))"
)
_WHEN_STACKED = {"left": "top", "right": "bottom", "Left": "Top", "Right": "Bottom"}


def gather_figures(cell: NotebookNode) -> None:
    """Join each picture to its caption.

    MyST-NB drops an output's metadata, so the alt text, the live state and the picture for phones
    are copied into the cell's.
    """
    outputs: list[NotebookNode] = []
    figures = []
    for output in cell.outputs:
        data = output.get("data", {})
        if _PICTURE in data or FIGURE_MIME in data:
            alt = output.metadata.get(_PICTURE, {}).get("alt", "")
            live = json.dumps(data.get(FIGURE_MIME))
            output.metadata.pop("slide", None)
            narrow = output.metadata.pop("narrow", {}).get(_PICTURE)
            phone = {"narrow": narrow, "stacked": output.metadata.pop("stacked", False)}
            figures.append({"alt": alt, "live": live, "pictured": _PICTURE in data, **phone})
            # An empty picture keeps the place of a live figure that has no still.
            output.data = {_PICTURE: data.get(_PICTURE, "")}
        elif role_of(output) == "caption" and outputs and _PICTURE in outputs[-1].get("data", {}):
            outputs[-1].data[_CAPTION] = data[_CAPTION]
            continue
        outputs.append(output)
    cell.outputs = outputs
    cell.metadata["figures"] = figures


def _make_figures(app: Sphinx, doctree: nodes.document) -> None:
    for cell in list(doctree.findall(nodes.container)):
        if cell.get("nb_element") != "cell_code":
            continue
        pictures = [n for n in cell.findall(nodes.container) if n.get("mime_type") == _PICTURE]
        # There are no pictures where a tag has removed the cell's output.
        for picture, notes in zip(pictures, cell["cell_metadata"].get("figures", []), strict=False):
            figure = _figure(picture.parent, notes["alt"], json.loads(notes["live"]))
            if not notes["pictured"]:
                figure[0] = raw_html(_NO_STILL)
            if notes["narrow"]:
                _offer_on_phones(app, figure, notes["narrow"])
            if notes["stacked"]:
                _mark_sides(figure)
            doctree.set_id(figure)
            picture.parent.replace_self(figure)


def _figure(bundle: nodes.Element, alt: str, live: dict[str, Any] | None) -> nodes.figure:
    parts = {part["mime_type"]: part for part in bundle.findall(_is_mime_part)}
    image = parts[_PICTURE][0]
    image["alt"] = alt
    # Sphinx would wrap a sized image in a link to itself.
    image["classes"].append("no-scaled-link")
    figure = nodes.figure("", image, classes=["live-figure" if live else "plot"])
    if live:
        figure["module"] = live["name"]
        figure += _mount_point(live)
    if _CAPTION in parts:
        first, *rest = parts[_CAPTION].children
        figure += nodes.caption("", "", *first.children)
        if rest:
            figure += nodes.legend("", *rest)
    return figure


def _offer_on_phones(app: Sphinx, figure: nodes.figure, png: str) -> None:
    name = f"_images/narrow-{digest(png)[:16]}.png"
    write_whole(Path(app.outdir, name), base64.b64decode(png))
    address = relative_uri(app.builder.get_target_uri(app.env.docname), name)
    source = f'<picture><source media="(max-width: 620px)" srcset="{address} 2x">'
    figure.insert(1, raw_html("</picture>"))
    figure.insert(0, raw_html(source))


def _mark_sides(figure: nodes.figure) -> None:
    """Give each side that the caption names its word for stacked panels, which a phone shows."""
    for text in list(figure.findall(nodes.Text)):
        if isinstance(text.parent, (nodes.raw, nodes.math, nodes.literal)):
            continue
        pieces: list[nodes.Node] = []
        for place, piece in enumerate(_SIDE.split(text)):
            if place % 2:
                side = f'<span class="side" data-stacked="{_WHEN_STACKED[piece]}"><span>'
                pieces.append(raw_html(f"{side}{piece}</span></span>"))
            else:
                pieces.append(nodes.Text(piece))
        text.parent.replace(text, pieces)


def _is_mime_part(node: nodes.Node) -> bool:
    return isinstance(node, nodes.container) and "mime_type" in node


def _mount_point(live: dict[str, Any]) -> nodes.raw:
    name, state = escape(live["name"]), escape(json.dumps(live["state"]))
    return raw_html(f'<div data-figure="{name}" data-state="{state}"></div>')


def _attach_modules(
    app: Sphinx, page: str, template: str, context: object, doctree: nodes.document | None
) -> None:
    figures = doctree.findall(nodes.figure) if doctree else []
    names = sorted({figure["module"] for figure in figures if "module" in figure})
    if not names:
        return
    write_figures(Path(app.outdir, "_static", "figures"), names)
    app.add_css_file("figures/figures.css")
    app.add_js_file("figure-loader.js", loading_method="defer")
    for name in names:
        app.add_js_file(f"figures/{name}.js", loading_method="defer")


def write_figures(folder: Path, names: Iterable[str]) -> None:
    """Write the stylesheet, and a script for each figure. `window.mounted` awaits its drawing."""
    from simplexbook.widgets._assets import module_source, stylesheet

    write_whole(folder / "figures.css", stylesheet().encode())
    for name in names:
        # A page opened from a file may load scripts but not modules, so the module goes as text.
        call = f"mountFigures({json.dumps(name)}, {json.dumps(module_source(name))})"
        write_whole(folder / f"{name}.js", f"window.mounted = {call};\n".encode())


def setup(app: Sphinx) -> None:
    app.connect("doctree-read", _make_figures, priority=400)
    app.connect("html-page-context", _attach_modules)
