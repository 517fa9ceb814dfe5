"""What the page's script needs in order to run a chapter's cells.

data-cell      on a visible cell that runs: its key
data-fixed     on any other cell that can be seen to be out of date: its key
data-needs     on a visible cell that cannot run: what it needs, in words
data-chapter   on the block that ends the chapter: the page's name
"""

from html import escape
from typing import Any

from docutils import nodes
from nbformat import NotebookNode
from sphinx.application import Sphinx
from sphinx.util.osutil import relative_uri

from ..notebooks.plan import plan_of
from .answers import RUN_IT
from .markup import raw_html

_PLAN = "simplexbook_plan"
_FOLDED = {"hide-input", "hide-cell", "remove-input"}
_END = """<div class="chapter-end" data-chapter="{page}">
<div class="pst-js-only">
<p>Try something of your own here. This cell knows the names that the code above defines.</p>
<div class="cell" data-cell="end"><div class="cell_input"></div></div>
</div>{way}</div>"""


class PlannedCell(nodes.container):
    """A cell whose `div` has the attributes in its "data"."""


def note_plans(notebook: NotebookNode) -> None:
    """Put each cell's plan in its metadata, which MyST-NB hands on."""
    for plan in plan_of(notebook):
        notebook.cells[plan.number - 1].metadata[_PLAN] = {"key": plan.key, "needs": [*plan.needs]}


def _attributes(cell: nodes.Element) -> dict[str, str]:
    plan, tags = cell["cell_metadata"][_PLAN], cell["cell_metadata"].get("tags", [])
    parts = {part.get("nb_element") for part in cell.findall(nodes.container)}
    if _FOLDED.intersection(tags) or "cell_code_source" not in parts:
        return {"data-fixed": plan["key"]} if "cell_code_output" in parts else {}
    if not plan["needs"]:
        return {"data-cell": plan["key"]}
    *others, last = plan["needs"]
    needs = f"{', '.join(others)} and {last}" if others else last
    return {"data-fixed": plan["key"], "data-needs": needs}


def _mark_cells(app: Sphinx, doctree: nodes.document, page: str) -> None:
    cells = [c for c in doctree.findall(nodes.container) if _PLAN in c.get("cell_metadata", {})]
    for cell in cells:
        cell.replace_self(PlannedCell("", *cell.children, data=_attributes(cell)))
    if cells:
        doctree += raw_html(_chapter_end(app, page))


def _chapter_end(app: Sphinx, page: str) -> str:
    address = relative_uri(app.builder.get_target_uri(page), f"{RUN_IT}.html")
    way = f'<p>To open this page as a notebook, see <a href="{address}">Run it</a>.</p>'
    return _END.format(page=escape(page), way=way * (RUN_IT in app.env.found_docs))


def _open_cell(writer: Any, cell: PlannedCell) -> None:
    writer.body.append(writer.starttag(cell, "div", CLASS="docutils container", **cell["data"]))


def _close_cell(writer: Any, cell: PlannedCell) -> None:
    writer.body.append("</div>\n")


def setup(app: Sphinx) -> None:
    app.add_css_file("running.css", priority=710)
    app.add_node(PlannedCell, html=(_open_cell, _close_cell))
    app.connect("doctree-resolved", _mark_cells)
