"""Split a CSV file with pandas, which must be told the width of each column."""

import io
import re
from collections import deque
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

import numpy as np
import pandas as pd

from simplexbook._csv import Row, decoded, find_header, records

from .cells import LONG, Column


def split(path: Path, label: str, notes: list[str]) -> tuple[Row, list[Column], np.ndarray, str]:
    """The header, the columns under it, the number of cells in each row, and the separator."""
    content, encoding = _content(path)
    separator, start = find_header(_lines(content), label)
    header = next(records(_lines(content), start, separator))
    offset = sum(map(len, islice(io.BytesIO(content), start)))
    ends, lines, counts, widths = _measure(content, start, offset, separator)
    if encoding == "windows-1252":
        notes.append("Read as Windows-1252. If letters look wrong, save the table as CSV UTF-8.")
    if len(gaps := np.repeat(ends, len(widths) - counts)):
        # pandas can overflow its buffer when it pads short rows itself.
        content = np.insert(np.frombuffer(content, np.uint8), gaps, ord(separator)).tobytes()
    with io.BytesIO(content) as stream:
        del content
        stream.seek(offset)
        table = pd.read_csv(
            stream,
            sep=separator,
            header=0,
            names=range(len(widths)),
            dtype={k: f"S{width}" for k, width in enumerate(widths) if width <= LONG},
            converters={k: str.encode for k, width in enumerate(widths) if width > LONG},
            na_filter=False,
            skipinitialspace=True,
            skip_blank_lines=False,
        )
    columns = [Column.of(cells.to_numpy(), lines) for _, cells in table.items()]
    return header, columns, counts[1:], separator


def _content(path: Path) -> tuple[bytes, str]:
    """The file in UTF-8, with a line feed after each line, and no NUL, where pandas ends a cell."""
    text, encoding = decoded(path)
    text = io.IncrementalNewlineDecoder(None, translate=True).decode(text, final=True)
    return text.replace("\0", "\ufffd").encode() + b"\n" * (not text.endswith("\n")), encoding


def _lines(content: bytes) -> Iterator[str]:
    return map(bytes.decode, io.BytesIO(content))


def _measure(
    content: bytes, start: int, offset: int, separator: str
) -> tuple[np.ndarray, np.ndarray, np.ndarray, list[int]]:
    """What pandas does not report: the rows' ends, lines and counts of cells, and the widths."""
    codes, stops = np.frombuffer(content, np.uint8), f"{separator}\n"
    feeds = np.flatnonzero(codes == ord("\n"))
    is_end = codes == ord(separator)
    is_end[feeds], is_end[:offset] = True, False
    if b'"' in content:
        # A quoted cell that holds a stop or a quotation mark, or does not close.
        quoted = rf'[{stops}] *"(?![^"{stops}]*+"[{stops}])[^"]*(?:""[^"]*)*("(?=[{stops}]))?'
        for cell in re.compile(quoted.encode()).finditer(b"\n" + content, offset):
            if not cell[1]:
                # pandas would accept it. Reading the records strictly raises the error.
                deque(records(_lines(content), start, separator), maxlen=0)
            is_end[cell.start() : cell.end() - 1] = False
    ends = np.flatnonzero(is_end)
    last = np.searchsorted(ends, feeds[is_end[feeds]])
    counts = np.diff(last, prepend=-1)
    places = (last[:-1][counts[1:] > k] + k for k in range(counts.max()))
    widths = [int((ends[at + 1] - ends[at]).max(initial=2)) - 1 for at in places]
    return ends[last], np.flatnonzero(is_end[feeds])[:-1] + 2, counts, widths
