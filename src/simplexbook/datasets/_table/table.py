"""A file's columns. pandas splits them, and converts those that hold only plain numbers."""

import io
import re
import warnings
from pathlib import Path

import numpy as np
import pandas as pd

from simplexbook._csv import key, listed, tidy

from .cells import MARKS, MAYBE_COMMA, MAYBE_POINT, WHOLE, Text, examine
from .rows import Rows

_MISSING = ["", "?", "-", ".", "NA", "N/A", "n/a", "NaN", "nan", "NULL", "null", "#N/A"]
_PLAIN = {mark: re.compile(rf"\s*[+-]?\d*[{mark}]?\d+([eE][+-]?\d+)?\s*") for mark in MARKS}
# Before 3.1, pandas rounds a long number correctly only if it is asked to.
_ROUNDING = {"float_precision": "round_trip"} if pd.__version__ < "3.1" else {}

Column = np.ndarray | Text


class Table:
    """The columns under the header that names `label`, and the line of each row."""

    def __init__(self, path: Path, label: str, decimal: str | None, notes: list[str]) -> None:
        rows = Rows(path, label, notes)
        self.names, self.lines = list(map(tidy, rows.header)), rows.lines[rows.kept]
        self._keys, self._separator = np.array(list(map(key, self.names))), rows.separator
        self._columns, self._marks = _columns(rows, self._keys != key(label), decimal)
        self._decimal = decimal

    def column(self, name: str, rows: np.ndarray | slice) -> Column:
        """The column with just this name, or else the one that differs in case or spacing."""
        places = np.flatnonzero(self._keys == key(name)).tolist()
        places = [place for place in places if self.names[place] == name] or places
        if not places:
            known = listed(filter(None, self.names), 30)
            raise ValueError(f"no column is called {name!r}. Choose from {known}.")
        if len(places) > 1:
            raise ValueError(f"{len(places)} columns are called {name!r}. Rename all but one.")
        if isinstance(column := self._columns[places[0]], Text):
            return Text(column.cells.iloc[rows].rename(name), column.kinds[rows], column.unit)
        return column[rows].astype(float, copy=False)

    def others(self, label: str, notes: list[str]) -> list[str]:
        names = []
        for place, name in enumerate(self.names):
            column = self._columns[place]
            if name and not name.startswith("Unnamed: "):
                names.append(name)
            elif not isinstance(column, Text) or any(map(str.strip, column.cells.unique())):
                notes.append(f"Left out column {place + 1}, which has no name.")
        own = label if label in names else next((n for n in names if key(n) == key(label)), None)
        return [name for name in names if name != own]

    def mark_of(self, column: Text) -> str:
        """The decimal mark under which to read a column's numbers like 1.200."""
        doubtful, shown = column.kinds.max(), column.marks()
        if doubtful < MAYBE_POINT or (self._decimal and len(shown) != 1):
            return self._decimal or "."
        # Commas between the cells speak for 1.200 being 1.2, and say nothing about "1,200".
        implied = {"."} if self._separator == "," and doubtful != MAYBE_COMMA else set()
        if len(shown := shown or self._marks | implied) == 1:
            return shown.pop()
        at, cells = column.kinds.argmax(), column.cells
        point, comma = (column.floats(mark)[at] for mark in MARKS)
        raise ValueError(
            f"line {cells.index[at]} has {cells.iloc[at]!r} in {cells.name!r}, which is ambiguous. "
            f'Pass decimal="." if it is {point:g}, or decimal="," if it is {comma:g}. Or save the '
            "table with commas between the cells, decimal points, and no thousands separators."
        )


def _columns(
    rows: Rows, may_be_numbers: np.ndarray, decimal: str | None
) -> tuple[dict[int, Column], set[str]]:
    """The columns by place, and the decimal marks that they show."""
    kept, places, body = np.flatnonzero(rows.kept), {*range(len(rows.header))}, rows.body()
    some = zip(*map(rows.cells, kept[:: len(kept) // 20 + 1]), strict=False)
    sample = {k: {*cells} - {*_MISSING} for k, cells in zip(sorted(places), some, strict=False)}
    plain = {
        mark: {k for k, cells in sample.items() if cells and all(map(form.fullmatch, cells))}
        for mark, form in _PLAIN.items()
    }
    mark = max(plain, key=lambda mark: len(plain[mark]))
    columns = _read(body, rows, places, {k for k in plain[mark] if may_be_numbers[k]}, mark)
    floats = {k for k, c in columns.items() if not isinstance(c, Text) and c.dtype == float}
    sure = {k for k in floats if any(mark in c and examine(c)[0] == MARKS[mark] for c in sample[k])}
    # pandas reads 1.200 as 1.2. That stands if the mark was given, or nothing speaks against it.
    is_contested = any(c.kinds.max() > WHOLE for c in columns.values() if isinstance(c, Text))
    is_shown = not is_contested and (sure or (rows.separator, mark) == (",", "."))
    again = places - {*columns}
    if again or not (decimal == mark if decimal else is_shown):
        again |= floats - sure
    columns |= _read(body, rows, again, set(), mark) if again else {}
    texts = [c for k, c in columns.items() if may_be_numbers[k] and isinstance(c, Text)]
    shown = [text.marks() for text in texts if text.holds_numbers()]
    return columns, set().union(*shown, [mark] if sure else [])


def _read(
    body: bytes, rows: Rows, places: set[int], plain: set[int], mark: str
) -> dict[int, Column]:
    """Read the `plain` columns as numbers, leaving out any that are not, and the rest as text."""
    with warnings.catch_warnings(action="ignore", category=pd.errors.DtypeWarning):
        frame = pd.read_csv(
            io.BytesIO(body),
            sep=rows.separator,
            header=None,
            usecols=list(places),
            dtype=dict.fromkeys(places - plain, object),
            decimal=mark,
            na_values=dict.fromkeys(plain, _MISSING),
            keep_default_na=False,
            skipinitialspace=True,
            skip_blank_lines=False,
            **_ROUNDING,
        )
    return {
        k: cells.to_numpy() if k in plain else Text.of(cells)
        for k, cells in frame.set_axis(rows.lines[rows.kept]).items()
        if k not in plain or (cells.dtype.kind in "iuf" and not np.isinf(cells.to_numpy()).any())
    }
