"""A column of text, which is examined once for each shape of cell, and not once for each cell."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
import pandas as pd

from simplexbook._csv import listed

LONG = 40


@dataclass(frozen=True)
class Column:
    """The `cells` in UTF-8, with the line and the shape of each, and an example of each shape.

    Cells of one shape differ only in their digits, and have their leading zeros in the same places.
    So 12.5 and 30.0 have one shape, and 02.5 has another. Longer cells than `LONG` must be equal.
    """

    name: str
    cells: np.ndarray
    lines: np.ndarray
    shapes: np.ndarray
    examples: np.ndarray

    @classmethod
    def of(cls, cells: np.ndarray, lines: np.ndarray) -> Self:
        short = cells.astype(f"S{LONG + 1 if cells.dtype == object else cells.itemsize + 1}")
        codes = short.view(np.uint8)
        is_digit = codes - ord("0") < 10
        codes -= (codes - ord("1")) * (is_digit & ((codes != ord("0")) | np.roll(is_digit, 1)))
        if cells.dtype == object:
            short = np.where(np.strings.str_len(short) > LONG, cells, short)
        shapes, examples = _factorize(short, cells)
        return cls("", cells, lines, shapes.astype(np.min_scalar_type(len(examples))), examples)

    def __len__(self) -> int:
        return len(self.cells)

    def __getitem__(self, at: np.ndarray) -> Self:
        if at.dtype == bool and at.all():
            return self
        at = np.flatnonzero(at) if at.dtype == bool else at
        return replace(self, cells=self.cells[at], lines=self.lines[at], shapes=self.shapes[at])

    def where(self, test: Callable[[str], object]) -> np.ndarray:
        """Which cells pass `test`, which must give one answer for all the cells of a shape."""
        passes = np.bincount(self.shapes, minlength=len(self.examples)) > 0
        passes[passes] = [bool(test(cell.decode())) for cell in self.examples[passes].tolist()]
        return passes.take(self.shapes)

    def first(self) -> str:
        return self.cells[0].decode()

    def nunique(self) -> int:
        return len(_factorize(self.cells, self.cells)[1])

    def text(self) -> pd.Series:
        """The cells by line, as categories in the order of their first appearance."""
        codes, distinct = _factorize(self.cells, self.cells)
        words = pd.Index([cell.decode() for cell in distinct.tolist()], dtype=object)
        return pd.Series(pd.Categorical.from_codes(codes, words), self.lines, name=self.name)


def on_lines(lines: pd.Index | np.ndarray) -> str:
    return f"line{'s' * (len(lines) > 1)} {listed(map(int, lines))}"


def _factorize(keys: np.ndarray, cells: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Number the distinct `keys`, and give a cell for each. pandas hashes integers fastest."""
    first, rest = keys, []
    if keys.dtype != object:
        parts = keys.astype(f"S{max(8, -(-keys.itemsize // 4) * 4)}")[:, None].view(np.uint32)
        first, rest = parts[:, :2].view(np.int64)[:, 0], list(parts.T[2:])
    codes, seen = pd.factorize(first, size_hint=256)
    for part in rest:
        codes, seen = pd.factorize(codes << 32 | part, size_hint=256)
    places = np.empty(len(seen), int)
    places[codes] = np.arange(len(codes))
    return codes, cells[places]
