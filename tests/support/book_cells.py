"""The real book's cells that run on the page, and their stored outputs as the page gives them."""

import re
from dataclasses import dataclass

from books import BOOK, REPOSITORY
from nbval.plugin import get_sanitize_patterns

from simplexbook.publish.notebooks.files import read_notebook, role_of, shown_source
from simplexbook.publish.notebooks.plan import plan_of

_IGNORED = get_sanitize_patterns((REPOSITORY / "tests/nbval.cfg").read_text(encoding="utf-8"))


@dataclass
class Cell:
    number: int
    key: str
    source: str
    outputs: list


def cells_that_run(site, path):
    """The cells of the chapter at `path` that have an editor in `site`."""
    page = (site / BOOK.name_of(path)).with_suffix(".html").read_text(encoding="utf-8")
    return cells_of(read_notebook(path), re.findall(r' data-cell="([^"]+)"', page))


def cells_of(notebook, keys):
    cells = [(plan, notebook.cells[plan.number - 1]) for plan in plan_of(notebook)]
    return [
        Cell(plan.number, plan.key, shown_source(cell), comparable(_stored(cell)))
        for plan, cell in cells
        if plan.key in keys
    ]


def _stored(cell):
    for output in cell.outputs:
        if output.output_type == "stream":
            yield {
                "kind": {"stdout": "text", "stderr": "warning"}[output.name],
                "text": output.text,
            }
        elif "text/latex" in (data := output.data):
            yield {"kind": "latex", "text": data["text/latex"], "plain": data["text/plain"]}
        elif role_of(output) != "fold":
            yield {"kind": "text", "text": f"{data['text/plain']}\n"}


def comparable(outputs):
    """With neighbouring texts joined, and without what nbval ignores."""
    joined = []
    for output in outputs:
        if joined and joined[-1]["kind"] == output["kind"] != "latex":
            joined[-1]["text"] += output["text"]
        else:
            joined.append(dict(output))
    return [{name: _sanitised(text) for name, text in output.items()} for output in joined]


def _sanitised(text):
    for pattern, replacement in _IGNORED:
        text = re.sub(pattern, replacement, text)
    return text
