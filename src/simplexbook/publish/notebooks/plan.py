"""Which of a chapter's cells run in the browser. This is stored with the outputs."""

import ast
import sys
from collections import Counter
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from nbformat import NotebookNode

from simplexbook._cells.libraries import needs_of
from simplexbook._cells.names import Definition, names_in, names_inside

from ..files import digest
from .files import FIGURE_MIME, WIDGET_MIME, code_cells, code_digest, read_notebook

PLAN = "simplexbook_plan"
TOO_SLOW = "more time than a page allows"

# Seconds of CPU. A cell that was too slow stays so down to the lower one, so that the stored plan
# does not follow the machine's load.
_SLOW, _STILL_SLOW = 30, 10


@dataclass(frozen=True)
class CellPlan:
    """A code cell. `number` counts every cell from 1, and `needs` is empty if it runs."""

    number: int
    key: str
    needs: tuple[str, ...]


def plan_of(notebook: NotebookNode) -> list[CellPlan]:
    """The plan of the last run, or one from the imports alone if this code has none."""
    numbers = [n for n, cell in enumerate(notebook.cells, 1) if cell.cell_type == "code"]
    stored = notebook.metadata.get(PLAN, {})
    if stored.get("code") == code_digest(notebook)[:16]:
        needs = [stored["needs"].get(str(place), []) for place in range(len(numbers))]
    else:
        needs = _from_imports(notebook)
    return list(map(CellPlan, numbers, _keys(notebook), map(tuple, needs)))


def store_plan(notebook: NotebookNode, records: list[dict[str, Any]]) -> None:
    """Note in a notebook that has just been run what each code cell needs, by its place."""
    needs, rows = {}, zip(code_cells(notebook), plan_of(notebook), records, strict=True)
    for place, (cell, before, record) in enumerate(rows):
        is_slow = record.get("seconds", 0) > (_STILL_SLOW if TOO_SLOW in before.needs else _SLOW)
        if found := record["needs"] or _unshown(cell) or [TOO_SLOW] * is_slow:
            needs[str(place)] = found
    notebook.metadata[PLAN] = {"code": code_digest(notebook)[:16], "needs": needs}


def _keys(notebook: NotebookNode) -> list[str]:
    """Each code cell's id. Notebooks older than format 4.5 have none, so a hash stands in."""
    keys, seen = [], Counter(["end"])
    for cell in code_cells(notebook):
        key = cell.get("id") or digest(cell.source)[:8]
        keys.append(f"{key}.{seen[key]}" if seen[key] else key)
        seen[key] += 1
    return keys


def _unshown(cell: NotebookNode) -> list[str]:
    kinds = {kind for output in cell.outputs for kind in output.get("data", {})}
    is_drawn = any(k in (FIGURE_MIME, WIDGET_MIME) or k.startswith("image/") for k in kinds)
    return ["Jupyter's display"] * is_drawn


def _from_imports(notebook: NotebookNode) -> list[list[str]]:
    """Without a run, a value such as a DataFrame is not seen. The page names it when it is used."""
    lacking: dict[str, set[str]] = {}
    looks_up: dict[str, set[str]] = {}
    needs = []
    for cell in code_cells(notebook):
        try:
            names = names_in(cell.source, lambda name: looks_up.get(name, ()))
        except SyntaxError:
            needs.append(["IPython"])
            continue
        above = [lacking.get(name, ()) for name in names.reads - {"display"}]
        found = needs_of(names.modules).union(*above)
        needs.append(sorted(found) or _unshown(cell))
        for name in names.binds:
            lacking[name] = needs_of(names_in(names.imports.get(name, "")).modules)
            looks_up.pop(name, None)
        nodes = [node for node in ast.parse(cell.source).body if isinstance(node, Definition)]
        looks_up.update({node.name: names_inside(node).reads for node in nodes})
    return needs


def _print_plan(path: Path) -> None:
    notebook = read_notebook(path)
    for cell, plan in zip(code_cells(notebook), plan_of(notebook), strict=True):
        if not cell.metadata.get("tags"):
            print(f"{path.name}, cell {plan.number}: {', '.join(plan.needs) or 'runs'}")


if __name__ == "__main__":
    for argument in sys.argv[1:]:
        _print_plan(Path(argument))
