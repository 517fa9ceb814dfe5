"""A chapter's outputs and functions, which a slide includes with a line such as `@figure …`."""

import ast
import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import zip_longest
from textwrap import shorten
from typing import Any

from nbformat import NotebookNode

from ..notebooks.files import DERIVATION_MIME, FIGURE_MIME, RESULT_MIME, has_tag, role_of
from ..notebooks.tags import with_tags
from .source import Block

_ORDINAL = re.compile(r"(.+?)(?: #([1-9]\d*))?$")


@dataclass(frozen=True)
class Piece:
    """An output of a cell, or the source of a function.

    `key` is what a slide's `@kind words` is matched against: a figure's caption, a derivation's
    label, a function's or live figure's name, or printed text followed by the cell's source.
    """

    kind: str
    key: str
    cell: int
    content: Any

    def matches(self, words: str) -> bool:
        key, words = " ".join(self.key.split()), " ".join(words.split())
        if self.kind == "output":
            return words in key
        return key.startswith(words) if self.kind == "figure" else key == words


class Material:
    """The pieces of a chapter that has been run, without those of its exercises."""

    def __init__(self, notebook: NotebookNode, name: str) -> None:
        self._name = name
        self._pieces = [
            piece
            for number, cell in enumerate(with_tags(notebook).cells, 1)
            if cell.cell_type == "code" and not has_tag(cell, "exercise", "answer", "solution")
            for piece in (*_outputs(cell, number), *_functions(cell, number))
        ]

    def find(self, reference: Block) -> Piece:
        words, ordinal = _ORDINAL.findall(reference.text)[0]
        offered = [piece for piece in self._pieces if piece.kind == reference.kind]
        found = [piece for piece in offered if piece.matches(words)]
        if ordinal:
            found = found[int(ordinal) - 1 : int(ordinal)]
        if len(found) == 1:
            return found[0]
        quoted = f"`@{reference.kind} {reference.text}`"
        if found:
            raise reference.fault(
                f"{quoted} matches {len(found)} times in {self._name}. "
                f"Give more words, or end the line with #1 for the first:{_listed(found)}"
            )
        raise reference.fault(
            f"{quoted} matches nothing in {self._name}. Outside its exercises, "
            f"the chapter has:{_listed(offered) or ' none'}"
        )


def _listed(pieces: list[Piece]) -> str:
    return "".join(f"\n  cell {piece.cell}: {shorten(piece.key, 70)}" for piece in pieces)


def _outputs(cell: NotebookNode, number: int) -> Iterator[Piece]:
    if printed := "".join(out.text for out in cell.outputs if out.get("name") == "stdout"):
        yield Piece("output", f"{printed} {cell.source}", number, printed)
    for output, following in zip_longest(cell.outputs, cell.outputs[1:], fillvalue=NotebookNode()):
        data = output.get("data", {})
        if label := data.get(DERIVATION_MIME, {}).get("label"):
            yield Piece("derivation", label, number, output)
        elif RESULT_MIME in data:
            for label in dict.fromkeys(data[RESULT_MIME]["labels"]):
                yield Piece("result", label, number, data["text/markdown"])
        elif FIGURE_MIME in data:
            class_name = data[FIGURE_MIME]["name"].title().replace("_", "")
            yield Piece("live", class_name, number, output)
        elif "image/png" in data and role_of(following) == "caption":
            yield Piece("figure", following.data["text/markdown"], number, output)


def _functions(cell: NotebookNode, number: int) -> Iterator[Piece]:
    try:
        statements = ast.parse(cell.source).body
    except SyntaxError:  # The cell uses IPython's own syntax.
        return
    lines = cell.source.split("\n")
    for node in statements:
        if isinstance(node, ast.FunctionDef):
            first = min([node.lineno, *(decorator.lineno for decorator in node.decorator_list)])
            yield Piece("code", node.name, number, "\n".join(lines[first - 1 : node.end_lineno]))
