"""Markup that authors write in words: block quotes that become boxes, and folds that are hints."""

import re
from itertools import islice

from docutils import nodes
from nbformat import NotebookNode
from nbformat.v4 import new_markdown_cell
from sphinx.application import Sphinx

from ..notebooks.files import RESULT_MIME, has_tag
from .wrapping import wrap_formulas

# The class and the title of the box that each lead opens.
_KINDS = {
    "Common mistake.": ("mistake", "Common mistake"),
    "Try it.": ("try-it", "Try it"),
    "Stated result.": ("stated", "Stated result, not proved here"),
    "Result.": ("stated", "Stated result, not checked"),
}
_CHECKED = "<!-- printed from a derivation -->"
_BARE_HINT = re.compile(r"<details(?=[^<>]*>\s*<summary>\s*Hint)(?![^<>]*class=)")


def with_results(cell: NotebookNode) -> list[NotebookNode]:
    """The cell, and then each box that it prints, as text. Folded code that does no more goes."""
    boxes = [out for out in cell.get("outputs", []) if RESULT_MIME in out.get("data", {})]
    if not boxes or has_tag(cell, "remove-cell", "remove-output"):
        return [cell]
    cell.outputs = [out for out in cell.outputs if out not in boxes]
    tags = ["solution"] * has_tag(cell, "solution")
    texts = [f"{_CHECKED}\n\n{box.data['text/markdown']}" for box in boxes]
    kept = [cell] if cell.outputs or not has_tag(cell, "hide-input") else []
    return [*kept, *(new_markdown_cell(text, metadata={"tags": tags}) for text in texts)]


def _lead_of(quote: nodes.block_quote) -> nodes.strong | None:
    """The bold phrase that opens the quote, if it is one of `_KINDS`."""
    lead = quote.next_node(nodes.strong)
    if lead is None or lead.astext() not in _KINDS or lead.parent is not quote[0]:
        return None
    return lead if quote.astext().startswith(lead.astext()) else None


def _make_boxes(app: Sphinx, doctree: nodes.document) -> None:
    for quote in list(doctree.findall(nodes.block_quote)):
        if (lead := _lead_of(quote)) is None:
            continue
        paragraph = lead.parent
        paragraph.remove(lead)
        if not paragraph.astext().strip():
            quote.remove(paragraph)
        above = quote.previous_sibling()
        is_checked = isinstance(above, nodes.raw) and above.astext().strip() == _CHECKED
        kind, title = ("result", "Result") if is_checked else _KINDS[lead.astext()]
        box = nodes.admonition("", nodes.title(text=title), *quote.children, classes=["box", kind])
        quote.replace_self(box)
        if kind in ("result", "stated"):
            wrap_formulas(box)


def _mark_hints(app: Sphinx, doctree: nodes.document) -> None:
    """Give `<details><summary>Hint` the class of an exercise's hints, which the PDF goes by."""
    for raw in list(doctree.findall(nodes.raw)):
        html = raw.astext()
        # Within a paragraph, each tag is a node of its own.
        following = raw.findall(include_self=False, descend=False, siblings=True)
        ahead = "".join(node.astext() for node in islice(following, 4))
        ends = [tag.end() for tag in _BARE_HINT.finditer(html + ahead) if tag.end() <= len(html)]
        for end in reversed(ends):
            html = f'{html[:end]} class="hint"{html[end:]}'
            raw[:] = [nodes.Text(html)]


def setup(app: Sphinx) -> None:
    app.connect("doctree-read", _mark_hints)
    app.connect("doctree-read", _make_boxes)
