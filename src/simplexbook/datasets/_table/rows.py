"""Which lines of a file are the table's rows. pandas would pad a short row, and counts no lines."""

import io
import re
from collections import deque
from collections.abc import Collection
from itertools import islice
from pathlib import Path

import numpy as np

from simplexbook._csv import decoded, find_header, key, listed, records

_TOTAL = re.compile(r"((grand|sub) ?)?totals?:?|sum|mean|average")


class Rows:
    """A file's rows, with the line that each starts on, and which are `kept` as the table's."""

    def __init__(self, path: Path, label: str, notes: list[str]) -> None:
        content = _content(path, notes)
        self.separator, start = find_header(map(bytes.decode, io.BytesIO(content)), label)
        title = sum(map(len, islice(io.BytesIO(content), start)))
        # The title's lines are emptied. One more line feed puts row k between ends k and k + 1.
        self._content = content = b"\n" * (start + 1) + content[title:]
        self._start, self._stops = start, f"{self.separator}\n".encode()
        self._blank = f'{self.separator}"\t \xa0'.encode()
        bare = self._masked() if b'"' in content else content
        self._ends = _feeds(bare)
        self.lines = np.searchsorted(_feeds(content), self._ends[:-1]) + 1
        self._counts = np.diff(_feeds(bare.translate(None, bytes({*range(256)} - {*self._stops}))))
        self.header, self.kept = self.cells(start), self.lines > start + 1
        self._width = max(place for place, cell in enumerate(self.header, 1) if cell.strip())
        self.kept[self._starting(bare, b"\n")] = False
        self._skip_footer(notes)
        self._skip_repeats(bare, notes)
        if not self.kept.any():
            raise ValueError(f"there are no rows under the header, which is on line {start + 1}.")
        self._refuse_uneven(bare)

    def cells(self, row: int) -> list[str]:
        text = self._content[self._ends[row] + 1 : self._ends[row + 1]].decode()
        return next(records([text], 0, self.separator), (0, [""]))[1]

    def body(self) -> bytes:
        """The kept rows, padded to one length, since pandas' padding can overflow its buffer."""
        sizes, counts = np.diff(self._ends), self._counts[self.kept]
        codes = np.frombuffer(self._content, np.uint8)[1:][np.repeat(self.kept, sizes)]
        lacking = counts.max(initial=len(self.header)) - counts
        gaps = np.repeat(sizes[self.kept].cumsum() - 1, lacking)
        return (np.insert(codes, gaps, ord(self.separator)) if len(gaps) else codes).tobytes()

    def _masked(self) -> bytearray:
        """The content with `_` for each separator, line feed and quotation mark within a cell."""
        bare, mask = bytearray(self._content), bytes.maketrans(self._stops + b'"', b"___")
        opening = rb'[STOP] *"' if b' "' in bare else rb'"(?<=[STOP]")'  # The second is far faster.
        rest = rb'(?![^"STOP]*+"[STOP])([^"]*+(?:""[^"]*+)*+)("(?=[STOP]))?'
        view = memoryview(bare)
        for cell in re.finditer((opening + rest).replace(b"STOP", self._stops), self._content):
            if not cell[2]:  # It does not close. pandas accepts that, and `records` refuses it.
                deque(records(self._content[1:].decode().split("\n"), 0, self.separator), maxlen=0)
            view[cell.start(1) : cell.end(1)] = cell[1].translate(mask)
        return bare

    def _starting(self, bare: bytes | bytearray, pattern: bytes) -> np.ndarray:
        rows = re.finditer(rb"(?i)\n[%b]*(?=%b)" % (self._blank, pattern), bare)
        return np.searchsorted(self._ends, [row.start() for row in rows])

    def _skip_footer(self, notes: list[str]) -> None:
        """Skip the last rows while they are lone remarks, or start with a word such as "Total"."""
        footer = {}
        for row in np.flatnonzero(self.kept)[:0:-1]:
            first, *others = list(filter(str.strip, self.cells(row))) or [""]
            is_total = _TOTAL.fullmatch(key(first)) and not self._is_above(first.encode(), row)
            if not is_total and (others or self._width == 1):
                break
            self.kept[row], footer[self.lines[row]] = False, first
        if lines := sorted(footer):
            starts = listed(map(footer.get, lines))
            notes.append(f"Skipped {on_lines(lines)}, under the table: {starts}.")

    def _is_above(self, cell: bytes, row: int) -> bool:
        above = self._content[self._ends[self._start + 1] : self._ends[row] + 1]
        pattern = rb'[%b] *"?%b"?[%b]' % (self._stops, re.escape(cell), self._stops)
        return cell in above and bool(re.search(pattern, above))

    def _skip_repeats(self, bare: bytes | bytearray, notes: list[str]) -> None:
        word = re.findall(rb"[^%b\n]+" % self._blank, bare[: self._ends[self._start + 1]])[0]
        rows = self._starting(bare, re.escape(word) + rb"(?!\w)")
        rows, names = rows[self.kept[rows]], list(map(key, self.header))
        if repeats := [k for k in rows if all(map(str.__eq__, map(key, self.cells(k)), names))]:
            self.kept[repeats] = False
            notes.append(f"Skipped a repeat of the header, on {on_lines(self.lines[repeats])}.")

    def _refuse_uneven(self, bare: bytes | bytearray) -> None:
        """A separator too few or too many moves every later cell of its row under another name."""
        counts, width, separator = self._counts, self._width, self.separator
        if (short := self.kept & (counts < width)).any():
            row = int(short.argmax())
            raise ValueError(
                f"line {self.lines[row]} has {counts[row]} of the {width} cells that the header "
                f"names, starting with {self.cells(row)[0][:60]!r}. Add a {separator!r} where each "
                "is missing, or remove the line."
            )
        if not (long := self.kept & (counts > len(self.header))).any():
            return
        rows = islice(io.BytesIO(bare), 1, None)
        used = np.array([row[:-1].rstrip(self._blank).count(ord(separator)) + 1 for row in rows])
        # Where the last column may be empty, the cell that was pushed past it may be empty too.
        may_be_shifted = (used < width)[self.kept].any() & (counts > counts[self.kept].min())
        if (long := long & ((used > width) | may_be_shifted)).any():
            raise ValueError(
                f"line {self.lines[long][0]} has {counts[long][0]} cells, but the header names "
                f"{width}. Name every column, put quotes around any cell that holds a "
                f"{separator!r}, and remove any spare {separator!r}."
            )


def on_lines(lines: Collection[int]) -> str:
    return f"line{'s' * (len(lines) > 1)} {listed(map(int, lines))}"


def _content(path: Path, notes: list[str]) -> bytes:
    """The file in UTF-8, with a line feed after each line, and no NUL, where pandas ends a cell."""
    text, encoding = decoded(path)
    if encoding == "windows-1252":
        notes.append("Read as Windows-1252. If letters look wrong, save the table as CSV UTF-8.")
    text = io.IncrementalNewlineDecoder(None, translate=True).decode(text, final=True)
    return text.replace("\0", "\ufffd").encode() + b"\n"


def _feeds(content: bytes | bytearray) -> np.ndarray:
    return np.flatnonzero(np.frombuffer(content, np.uint8) == ord("\n"))
