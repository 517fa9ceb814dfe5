"""A column of text, with numbers as spreadsheets show them: 1,234.5 or 1.234,5, and a unit."""

import re
import unicodedata
from typing import NamedTuple, Self

import numpy as np
import pandas as pd

from simplexbook._csv import key

FEW_VALUES = 20
# The kinds of cell. From WHOLE on they are numbers, as in 12, 0.5, 0,5, 1.200 and 1,200.
BLANK, NO_NUMBER, DATE, WORD, WHOLE, POINT, COMMA, MAYBE_POINT, MAYBE_COMMA = range(9)
MARKS = {".": POINT, ",": COMMA}

_NOT_NUMBERS = {
    BLANK: re.compile(r"|\?+|\.|nan|<na>|#(n/a|[\w/]+[!?])"),
    # In a numeric column these mean a missing value. In a text column they are categories.
    NO_NUMBER: re.compile(r"n\.?/?a|n\.?d|null|missing|unknown|[-–—]+|[+-]?inf(inity)?"),
    DATE: re.compile(r"\d{1,4}([-/.])\d\d?\1\d{1,4}\b.*|\d\d?[ -][a-z]{3,9}[ -]\d{2,4}"),
}
_NUMBER = re.compile(
    r"(?!\+-)[+-]?([$€£¥₹]?) ?[+-]?([.,]?\d(?:[\d.,' ]*\d)?\.?)([eE][+-]?\d+)?"
    r" ?([%$€£]|[^\W\d]{1,4}|°[CF]?)?"
)
# The whole part is plain, in threes (1,200,000), or grouped as in India (12,00,000).
_DIGITS = [
    re.compile(
        rf"(?:\d*|[1-9]\d?\d?([{group}' ])\d{{3}}(\1\d{{3}})*"
        rf"|[1-9]\d?([{group}]\d\d)+[{group}]\d{{3}})([{mark}]\d*)?"
    )
    for mark, group in (".,", ",.")
]
_ONES = bytes.maketrans(b"23456789", b"11111111")


class Text(NamedTuple):
    """A column's `cells` as categories by line, the kind of each, and the unit of its numbers."""

    cells: pd.Series
    kinds: np.ndarray
    unit: str

    @classmethod
    def of(cls, cells: pd.Series) -> Self:
        """Cells that differ only in the digits 1 to 9 are examined once, and so is all prose."""
        codes, words = pd.factorize(cells.to_numpy(), size_hint=256)
        shapes, examples = pd.factorize(np.array(list(map(_shape, words)), object))
        kinds, units = np.array([examine(cell.decode()) for cell in examples], object).T
        is_number, (places, names) = kinds >= WHOLE, pd.factorize(units)
        unit = names[np.bincount(places, np.bincount(shapes[codes]) * is_number).argmax()]
        kinds[is_number & (units != unit)] = WORD
        categorical = pd.Categorical.from_codes(codes, pd.Index(words, object))
        return cls(pd.Series(categorical, cells.index), kinds.astype("i1")[shapes][codes], unit)

    def words(self) -> pd.Series:
        """The cells that are neither a number nor a sign of a missing one."""
        return self.cells[(self.kinds == WORD) | (self.kinds == DATE)]

    def holds_numbers(self) -> bool:
        """Few distinct values and a repeated word, as in 0, 1, 2 and "3+", are categories."""
        is_most = (self.kinds >= WHOLE).sum() > 4 * np.isin(self.kinds, [WORD, DATE]).sum()
        return is_most and (self.words().is_unique or self.cells.nunique() > FEW_VALUES)

    def marks(self) -> set[str]:
        """The decimal marks of the numbers that only one mark can read, such as 0.5 or 1.200,5."""
        return {mark for mark, kind in MARKS.items() if kind in self.kinds}

    def floats(self, mark: str) -> np.ndarray:
        """Each cell's number, or NaN. Those like 1.200 are read with the decimal `mark`."""
        codes, words = self.cells.cat.codes.to_numpy(), self.cells.cat.categories.to_numpy()
        values = np.full(len(words), np.nan)
        for kind, own in enumerate([".", ".", ",", mark, mark], WHOLE):
            if len(at := pd.unique(codes[self.kinds == kind])):
                text = re.sub(r"[eE](?![+-]?\d)", "", _normal("\0".join(words[at])))
                spare = dict.fromkeys({*self.unit, *" '+).,"} - {*"eE"})
                text = text.translate(str.maketrans(spare | {own: ".", "(": "-"}))
                values[at] = list(map(float, text.replace("--", "-").split("\0")))
        return values[codes]


def examine(cell: str) -> tuple[int, str]:
    """The cell's kind, and its unit if it is a number."""
    parts = _NUMBER.fullmatch(re.sub(r"^\((.*)\)$", r"-\1", _normal(cell).strip()))
    # Normalising turns 10³ into 103.
    if parts and "No" not in map(unicodedata.category, cell):
        currency, digits, exponent, unit = parts.groups("")
        # "3." is also how German writes "third", so its point shows nothing about the decimal mark.
        digits = re.sub(r"^(\d+)\.$", r"\1", digits)
        found = [pattern.fullmatch(digits) for pattern in _DIGITS]
        point, comma = (match and not (exponent and match[1]) for match in found)
        either = MAYBE_POINT if "." in digits else MAYBE_COMMA if "," in digits else WHOLE
        if point or comma:
            return either if point and comma else POINT if point else COMMA, currency + unit
    word = key(cell)
    return next((kind for kind, form in _NOT_NUMBERS.items() if form.fullmatch(word)), WORD), ""


def _shape(cell: str) -> bytes:
    is_prose = cell[:1].isalpha() and len(cell.rstrip()) > len("infinity.")
    return b"prose" if is_prose else cell.encode().translate(_ONES)


def _normal(text: str) -> str:
    return unicodedata.normalize("NFKC", text).replace("−", "-").replace("’", "'")
