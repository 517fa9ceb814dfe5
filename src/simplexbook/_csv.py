"""Reading a CSV file as a spreadsheet may have saved it. A fault raises `ValueError`."""

import codecs
import csv
import io
import unicodedata
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import islice
from pathlib import Path
from typing import NamedTuple

SAVE = "Save the table as CSV UTF-8."
_HEADER_WITHIN = 100
_ENCODINGS = ("utf-8", "utf-16le", "utf-16be", "windows-1252")
_SPREADSHEETS = (".xlsx", ".xlsm", ".xls", ".ods", ".numbers")
_NOT_TEXT = (*_SPREADSHEETS, ".parquet", ".sav", ".dta", ".gz", ".zip")

Row = tuple[int, list[str]]


class CsvFile(NamedTuple):
    """The header and each later row that is not blank, with the number of its first line."""

    rows: list[Row]
    separator: str
    encoding: str


def read_csv_file(path: Path) -> CsvFile:
    """The header is the first row that has a word."""
    text, encoding = decoded(path)
    lines = io.StringIO(text, newline=None).readlines()
    separator, start = find_header(lines, None)
    return CsvFile(list(records(lines, start, separator)), separator, encoding)


def tidy(text: str) -> str:
    """`text` with its accents composed, and single spaces between its words."""
    return " ".join(unicodedata.normalize("NFC", text).split())


def key(text: str) -> str:
    """A form of `text` that ignores case, spacing, character width and a final full stop."""
    plain = tidy(unicodedata.normalize("NFKC", text)).casefold()
    return plain.removesuffix(".") or plain


def listed(things: Iterable[object], most: int = 5) -> str:
    shown = [repr(thing)[:60] for thing in islice(things, most + 1)]
    return ", ".join(shown[:most]) + ", …" * (len(shown) > most)


def decoded(path: Path) -> tuple[str, str]:
    from bs4 import UnicodeDammit

    if path.suffix.lower() in _NOT_TEXT:
        raise ValueError(f"a {path.suffix} file is not plain text. {SAVE}")
    if not (content := path.read_bytes()):
        raise ValueError(f"the file is empty. {SAVE}")
    # A byte-order mark decides, and then these in order. Statistical detection misreads some UTF-8.
    text = UnicodeDammit(content, user_encodings=["utf-8", "windows-1252"])
    if text.original_encoding not in _ENCODINGS or text.contains_replacement_characters:
        raise ValueError(f"its encoding is not UTF-8, UTF-16 or Windows-1252. {SAVE}")
    has_mark = content.startswith(codecs.BOM_UTF8)
    return str(text.unicode_markup), "utf-8-sig" if has_mark else str(text.original_encoding)


def find_header(lines: Iterable[str], label: str | None) -> tuple[str, int]:
    """The separator and the line's index. Of the possible headers, the one with most words wins."""
    rows, lines = [], list(islice(lines, _HEADER_WITHIN))
    for separator in ",;\t|":
        reader, start = csv.reader(lines, delimiter=separator, skipinitialspace=True), 0
        with suppress(csv.Error):
            for row in reader:
                rows.append((separator, start, list(filter(str.strip, row))))
                start = reader.line_num
    if label is None:
        first = min((start for _, start, names in rows if _words(names)), default=0)
        headers = [row for row in rows if row[1] == first]
    else:
        # One key for a whole row is far cheaper than one for each cell, and rules out most rows.
        likely = [row for row in rows if key(label).rstrip(".") in key(" ".join(row[2]))]
        headers = [row for row in likely if key(label) in map(key, row[2])]
    separator, start, names = max(
        headers or rows, key=lambda row: _words(row[2]), default=("", 0, [])
    )
    if not names:
        raise ValueError(f"the file is empty. {SAVE}")
    if not headers:
        raise ValueError(
            f"no column is called {label!r}. Line {start + 1} has {listed(map(tidy, names), 30)}. "
            "Choose a label from a row of names, separated by commas, semicolons, tabs or bars."
        )
    return separator, start


def _words(row: list[str]) -> int:
    return sum(any(map(str.isalpha, cell)) for cell in row)


def records(lines: Iterable[str], start: int, separator: str) -> Iterator[Row]:
    lines = islice(lines, start, None)
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True)
    line = start + 1
    try:
        for row in reader:
            if any(map(str.strip, row)):
                yield line, row
            line = start + reader.line_num + 1
    except csv.Error as error:
        raise ValueError(
            f"line {line} has a quotation mark that does not close at the end of a cell "
            f"({error}). Remove it, or save the table again from a spreadsheet."
        ) from None
