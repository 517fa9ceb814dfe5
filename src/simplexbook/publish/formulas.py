"""Filling a formula sheet: after each link to a derivation goes that derivation's result."""

import re
from functools import cache
from pathlib import Path

from .notebooks.files import DERIVATION_MIME, code_cells, read_notebook

_MARK = re.compile(r"^<!--\s*formulas\s*-->", re.MULTILINE)
_LINKED = re.compile(
    r"^(?P<words>.*\]\((?P<chapter>[^()\s]+\.ipynb)#eq-(?P<label>[\w-]+)\).*(?:\n.+)*)"
    r"(?:\n\n\$\$.*\$\$$)?",
    re.MULTILINE,
)


def with_formulas(sheet: str, folder: Path) -> str:
    """Bring the Markdown of a page in `folder` up to date, if it has `<!-- formulas -->`."""
    results = cache(_results)

    def restated(link: re.Match[str]) -> str:
        result = results(folder / link["chapter"]).get(link["label"].replace("-", "."))
        return f"{link['words']}\n\n$${result}$$" if result else link[0]

    return _LINKED.sub(restated, sheet) if _MARK.search(sheet) else sheet


def chapters_of(sheet: str, folder: Path) -> set[Path]:
    """The notebooks that a page's formulas come from."""
    links = _LINKED.finditer(sheet) if _MARK.search(sheet) else ()
    return {folder / link["chapter"] for link in links}


def _results(chapter: Path) -> dict[str, str]:
    cells = code_cells(read_notebook(chapter)) if chapter.is_file() else []
    shown = [out.get("data", {}).get(DERIVATION_MIME, {}) for cell in cells for out in cell.outputs]
    return {facts["label"]: facts["result"] for facts in shown if "result" in facts}
