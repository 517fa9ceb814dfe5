"""Which cell gives each name its value, and which outputs are out of date. No value is loaded.

A value's `mark` is a text that changes when the value does.
"""

import ast
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from .errors import IN_A_NOTEBOOK
from .values import Entry

END = "end"


@dataclass
class Run:
    """A reader's last run of a cell that did not fail. It is plain data, and outlives the worker.

    `reads` and `binds` have marks, with None for a name that is undefined. `looks_up` has the names
    that each bound value's functions use. `shown` is a hash of the output, or None if the run was
    repeated in a new worker and gave another. A run of the book's code on the book's values
    `keeps_the_rest` of what the build found that cell to bind.
    """

    source: str
    reads: dict[str, str | None]
    binds: dict[str, str | None]
    shown: str | None
    looks_up: dict[str, list[str]] = field(default_factory=dict)
    keeps_the_rest: bool = False


class Binding(NamedTuple):
    """A name as the cell `key` left it. `entry` is the book's value, or None for a reader's."""

    key: str
    mark: str | None
    entry: Entry | None
    looks_up: list[str]


class Chapter:
    def __init__(self, index: dict[str, Any], runs: dict[str, Run]) -> None:
        end: dict[str, Any] = {"key": END, "source": "", "private": False, "reads": [], "binds": {}}
        self.cells: dict[str, Any] = {cell["key"]: cell for cell in (*index["cells"], end)}
        self.runs = runs

    def bound_by(self, key: str, *, in_book: bool = False) -> dict[str, Binding]:
        book = {
            name: Binding(key, _mark(key, entry), entry, entry.get("reads", []))
            for name, entry in self.cells[key]["binds"].items()
        }
        if in_book or not (run := self.runs.get(key)):
            return book
        own = {
            n: Binding(key, mark, None, run.looks_up.get(n, [])) for n, mark in run.binds.items()
        }
        return book | own if run.keeps_the_rest else own

    def seen_by(self, key: str, *, in_book: bool = False) -> dict[str, Binding]:
        """Each name as the nearest cell above left it. The last cell sees no answer's names."""
        seen: dict[str, Binding] = {}
        for above in self._above(key):
            seen |= self.bound_by(above, in_book=in_book)
        return {name: binding for name, binding in seen.items() if binding.mark}

    def _above(self, key: str) -> Iterator[str]:
        for above, cell in self.cells.items():
            if above == key:
                return
            if not (key == END and cell["private"]):
                yield above

    def why_absent(self, key: str) -> dict[str, str]:
        """For each of the chapter's names, why the cell `key` lacks it. Empty if it does not."""
        why, above = dict[str, str](), list(self._above(key))
        for other in (other for other in reversed(self.cells) if other != key):
            if other in above:
                words = "is made by the book's version of a cell above, and not by yours"
            elif key == END:
                words = "belongs to an answer or a solution, which this cell does not see"
            else:
                words = "is made further down, and a cell sees only the cells above it"
            if other not in above or other in self.runs:
                why |= {name: f"{name} {words}." for name in self.cells[other]["binds"]}
        for name, binding in self.seen_by(key).items():
            needs = (binding.entry or {}).get("needs")
            why[name] = f"{name} needs {' and '.join(needs)}. {IN_A_NOTEBOOK}" if needs else ""
        return why

    def is_the_books(self, key: str, run: Run) -> bool:
        """Whether this was the book's code, however it prints, on the book's values."""
        try:
            trees = [ast.parse(one) for one in (run.source, self.cells[key]["source"])]
        except SyntaxError:  # The book's cell uses IPython's own syntax.
            return False
        sources = {ast.dump(_WithoutPrinting().visit(tree)) for tree in trees}
        return len(sources) == 1 and run.reads == marks(self.seen_by(key, in_book=True), run.reads)

    def stale(self) -> list[str]:
        """The cells that read what has changed since, or what an out-of-date cell bound."""
        stale: list[str] = []
        now: dict[str, Binding] = {}
        book: dict[str, Binding] = {}
        for key, cell in self.cells.items():
            run, seen = self.runs.get(key), self.seen_by(END) if key == END else now
            read = run.reads if run else marks(book, cell["reads"])
            follows = any(seen[name].key in stale for name in read if name in seen)
            if follows or read != marks(seen, read) or (run and run.shown is None):
                stale.append(key)
            now |= self.bound_by(key)
            book |= self.bound_by(key, in_book=True)
        return stale


class _WithoutPrinting(ast.NodeTransformer):
    """Leaves, of each `print` outside a definition, only the parts that could change a value."""

    def visit(self, node: ast.AST) -> Any:
        match node:
            case ast.FunctionDef() | ast.AsyncFunctionDef() | ast.ClassDef():
                return node
            case ast.Expr(ast.Call(ast.Name("print"), args, keywords)):
                if all(keyword.arg in ("sep", "end") for keyword in keywords):
                    return [part for one in (*args, *keywords) for part in _active_parts(one)]
        return self.generic_visit(node)


def _active_parts(node: ast.AST) -> Iterator[ast.AST]:
    if isinstance(node, ast.JoinedStr | ast.FormattedValue | ast.keyword):
        for child in ast.iter_child_nodes(node):
            yield from _active_parts(child)
    elif not isinstance(node, ast.Name | ast.Constant):
        yield node


def marks(bindings: dict[str, Binding], names: Iterable[str]) -> dict[str, str | None]:
    return {name: bindings[name].mark if name in bindings else None for name in names}


def _mark(key: str, entry: Entry) -> str | None:
    return None if entry.get("deleted") else entry.get("mark", f"cell {key}")
