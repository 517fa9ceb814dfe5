"""Numbers as spreadsheets show them: 1,234.5 or 1.234,5, with a currency or a unit beside them."""

import re
import unicodedata
from collections import defaultdict
from typing import NamedTuple

import numpy as np

from .cells import Column

_PARTS = re.compile(
    r"([+-]?)([$€£¥₹]?) ?([+-]?)([.,]?\d(?:[\d.,' ]*\d)?\.?)([eE][+-]?\d+)?"
    r" ?([%$€£]|[^\W\d]{1,4}|°[CF]?)?"
)
# The whole part is plain, in threes (1,200,000), or grouped as in India (12,00,000).
_DIGITS = {
    mark: re.compile(
        rf"(?P<whole>\d*|[1-9]\d{{0,2}}(?P<group>[{other}' ])\d{{3}}((?P=group)\d{{3}})*"
        rf"|[1-9]\d?([{other}]\d\d)+[{other}]\d{{3}})([{mark}](?P<fraction>\d*))?"
    )
    for mark, other in (".,", ",.")
}


class Numbers(NamedTuple):
    """Each cell's value under a decimal point and under a decimal comma, or NaN, and their unit."""

    point: np.ndarray
    comma: np.ndarray
    unit: str

    @property
    def found(self) -> np.ndarray:
        return ~(np.isnan(self.point) & np.isnan(self.comma))

    def read(self, mark: str) -> np.ndarray:
        values, others = (self.point, self.comma) if mark == "." else (self.comma, self.point)
        return np.where(np.isnan(values), others, values)

    def marks_shown(self) -> set[str]:
        """The decimal marks of the numbers that only one mark can read, such as 0.5 or 1.200,5."""
        others = {".": self.comma, ",": self.point}
        return {mark for mark in others if (self.found & np.isnan(others[mark])).any()}


def numbers_in(column: Column) -> Numbers:
    """The cells that are numbers in the column's commonest unit, which may be none."""
    point, comma = values = np.full((2, len(column)), np.nan)
    order, sizes = np.argsort(column.shapes, kind="stable"), np.bincount(column.shapes)
    units = defaultdict(list)
    for example, size, end in zip(column.examples, sizes, sizes.cumsum(), strict=False):
        plain, unit = _plain(example.decode())
        if plain and size:
            at = order[end - size : end]
            marks = {form: mark for mark, form in plain.items()}
            read = {form: _floats(column.cells.take(at), marks[form], form) for form in marks}
            for mark, form in plain.items():
                (point if mark == "." else comma)[at] = read[form]
            units[unit].append(at[np.isfinite(list(read.values())).all(axis=0)])
    places = {unit: at for unit, parts in units.items() if len(at := np.concatenate(parts))}
    unit = max(places, key=lambda unit: (len(places[unit]), -places[unit].min()), default="")
    others = np.ones(len(column), bool)
    others[places.get(unit, [])] = False
    np.copyto(values, np.nan, where=others)
    return Numbers(point, comma, unit)


def _floats(cells: np.ndarray, mark: str, form: str) -> np.ndarray:
    """Read cells of one shape, given the plain `form` of one of them."""
    places = [place for place, code in enumerate(cells[0]) if chr(code) in "0123456789"]
    slots = [place for place, letter in enumerate(form) if letter.isdecimal()]
    if len(places) != len(slots):  # Some digits are of another script.
        return np.array([float(_plain(cell.decode())[0][mark]) for cell in cells])
    digits = np.asarray(cells, "S")[:, None].view(np.uint8)[:, places]
    if len(slots) <= 15 and "e" not in form.lower():
        # Both integers are exact as floats, so their quotient is correctly rounded.
        whole = (digits - ord("0")) @ (10 ** np.arange(len(slots), dtype=np.int64)[::-1]).astype(
            float
        )
        return whole / 10 ** len(form.partition(".")[2]) * (-1 if form[0] == "-" else 1)
    plain = np.full(len(cells), form.encode())
    plain[:, None].view(np.uint8)[:, slots] = digits
    with np.errstate(all="ignore"):
        return plain.astype(float)


def _plain(cell: str) -> tuple[dict[str, str], str]:
    """The cell as Python writes numbers, under each decimal mark that can read it, and its unit."""
    # Normalising would turn 10³ into 103.
    if not cell.isascii() and any(unicodedata.category(c) == "No" for c in cell):
        return {}, ""
    text = unicodedata.normalize("NFKC", cell).strip().replace("−", "-").replace("’", "'")
    if text[:1] + text[-1:] == "()":
        text = f"-{text[1:-1]}"
    if not (parts := _PARTS.fullmatch(text)):
        return {}, ""
    sign, currency, inner_sign, digits, exponent, unit = parts.groups("")
    # "3." is also how German writes "third", so its point shows nothing about the decimal mark.
    digits = digits[:-1] if digits[-1] == "." and digits[:-1].isdecimal() else digits
    plain = {}
    for mark, pattern in _DIGITS.items():
        if (found := pattern.fullmatch(digits)) and not (exponent and found["group"]):
            whole, fraction = re.sub(r"\D", "", found["whole"]), found["fraction"] or ""
            plain[mark] = f"{sign or inner_sign}{whole}.{fraction}{exponent}"
    return plain, currency + unit
