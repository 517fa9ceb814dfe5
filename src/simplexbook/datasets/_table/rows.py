"""A CSV file's cells under their header, without its footer or any repeat of the header."""

import re
from dataclasses import replace
from pathlib import Path

import numpy as np

from simplexbook._csv import key, listed, tidy

from .cells import Column, on_lines
from .split import split

_TOTAL = re.compile(r"((grand|sub) ?)?totals?:?|sum|mean|average")


def read_columns(path: Path, label: str, notes: list[str]) -> tuple[list[Column], str]:
    """The columns under the header that names `label`, and their separator."""
    (start, header), columns, counts, separator = split(path, label, notes)
    width = max(place for place, cell in enumerate(header, 1) if cell.strip())
    rows = _without_footer(columns, np.flatnonzero(_filled(columns, len(counts))), width, notes)
    repeats = rows
    for place, (name, column) in enumerate(zip(header, columns, strict=False)):
        repeats = repeats[(counts[repeats] <= place) | _equal(column[repeats], key(name))]
    if len(repeats):
        notes.append(f"Skipped a repeat of the header, on {on_lines(columns[0].lines[repeats])}.")
        rows = rows[~np.isin(rows, repeats)]
    if not len(rows):
        raise ValueError(f"there are no rows under the header, which is on line {start}.")
    if len(rows) < len(counts):
        lines = columns[0].lines[rows]
        columns = [replace(column[rows], lines=lines) for column in columns]
    _refuse_uneven(columns, counts[rows], len(header), width, separator)
    named = zip(header, columns, strict=False)
    return [replace(column, name=tidy(name)) for name, column in named], separator


def _filled(columns: list[Column], length: int) -> np.ndarray:
    filled = np.zeros(length, bool)
    for column in columns:
        filled[~filled] = column[~filled].where(str.strip)
    return filled


def _equal(column: Column, name: str) -> np.ndarray:
    shape = re.sub(r"\d", "0", name)
    equal = column.where(lambda cell: re.sub(r"\d", "0", key(cell)) == shape)
    equal[equal] = [key(cell.decode()) == name for cell in column.cells[equal]]
    return equal


def _refuse_uneven(
    columns: list[Column], counts: np.ndarray, named: int, width: int, separator: str
) -> None:
    """A separator too few or too many moves every later cell of its row under another name."""
    if short := columns[0][counts < width]:
        raise ValueError(
            f"line {short.lines[0]} has {counts[counts < width][0]} of the {width} cells that the "
            f"header names, starting with {short.first()[:60]!r}. Add a {separator!r} where each "
            "is missing, or remove the line."
        )
    long = (counts > named) & _filled(columns[width:], len(counts))
    # Where the last column may be empty, the cell that was pushed past it may be empty too.
    if not columns[width - 1].where(str.strip).all():
        long |= counts > max(named, counts.min())
    if long.any():
        raise ValueError(
            f"line {columns[0].lines[long][0]} has {counts[long][0]} cells, but the header names "
            f"{width}. Name every column, put quotes around any cell that holds a {separator!r}, "
            f"and remove any spare {separator!r}."
        )


def _without_footer(
    columns: list[Column], rows: np.ndarray, width: int, notes: list[str]
) -> np.ndarray:
    """Drop the last rows while they are lone remarks, or start with a word such as "Total"."""
    end, starts = len(rows), []
    while end > 1:
        filled = list(filter(str.strip, (c.cells[rows[end - 1]].decode() for c in columns)))
        is_total = _TOTAL.fullmatch(key(filled[0])) and not any(
            filled[0].encode() in column.cells[: rows[end - 1]] for column in columns
        )
        if not is_total and not len(filled) == 1 < width:
            break
        end -= 1
        starts.append(filled[0])
    if starts:
        lines = on_lines(columns[0].lines[rows[end:]])
        notes.append(f"Skipped {lines}, under the table: {listed(reversed(starts))}.")
    return rows[:end]
