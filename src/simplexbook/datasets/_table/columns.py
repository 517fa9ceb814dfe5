"""Convert a column of text to classes, numbers or categories, adding each change to `notes`."""

import re
from collections import defaultdict

import numpy as np
import pandas as pd

from simplexbook._csv import key, listed, tidy

from .cells import Column, on_lines
from .numbers import Numbers

NO_CATEGORY = "(missing)"

_BLANK = re.compile(r"|\?+|\.|nan|<na>|#(n/a|[\w/]+[!?])")
# In a numeric column, more words mean a missing value. In a text column they are categories.
_NO_NUMBER = re.compile(
    rf"{_BLANK.pattern}|n\.?/?a|n\.?d|null|missing|unknown|[-–—]+|[+-]?inf(inity)?"
)
_NO_LABEL = re.compile(r"n\.?/?a|null|none|missing")
_DATE = re.compile(r"\d{1,4}([-/.])\d\d?\1\d{1,4}\b.*|\d\d?[ -][a-z]{3,9}[ -]\d{2,4}")
_ROW_NUMBER = re.compile(r"(?i:(.*[\W_])?(id|index|no|nr|number|row|row.?names|#))\.?|.*[a-z]I[Dd]")
_MISSING_CODES = (-99, -999, -9999, -99999)
_FEW_VALUES = 20


class UnusableError(ValueError):
    """A column cannot be a feature. The message omits the column's name, as in "is empty"."""


def classes(column: Column, notes: list[str]) -> pd.Series:
    """The labels of the rows that have one: integers if all of them are, and otherwise text."""
    cells = column.text()
    blank = _matching(cells, _BLANK)
    is_whole = _matching(cells, re.compile(r"-?(0|[1-9]\d{0,14})([.,]0{1,2})?"))
    no_value = _matching(cells, re.compile("n/?a|null"))
    are_numbers = (blank | is_whole | no_value).all() and cells[is_whole].nunique() > 1
    missing = blank | (no_value & are_numbers)
    if missing.any():
        found = f"{rows(missing.sum())} whose {cells.name!r} is {listed(cells[missing].unique())}"
        notes.append(f"Dropped {found}, on {on_lines(cells.index[missing])}.")
    labels = column[~missing].text()
    if are_numbers:
        wholes = {cell: int(re.split("[.,]", key(cell))[0]) for cell in labels.unique()}
        labels = _renamed(labels, wholes)
    else:
        labels = _merge_spellings(labels, notes)
        doubtful = labels[_matching(labels, _NO_LABEL)].astype(object)
        for name, count in doubtful.value_counts().items():
            remedy = "If it means that the label is missing, empty those cells."
            notes.append(f"Kept {name!r} as a class, of {rows(count)}. {remedy}")
    refuse_one_class(labels)
    if _mostly_distinct(labels.nunique(), len(labels)):
        raise ValueError(
            f"{cells.name!r} has {labels.nunique()} values in {len(labels)} rows, such as "
            f"{listed(labels.unique().tolist(), 3)}. Choose a label that names a few classes."
        )
    return labels


def refuse_one_class(labels: pd.Series) -> None:
    if labels.nunique() < 2:
        found = f"only the class {listed(labels.unique().tolist())}" if len(labels) else "no class"
        raise ValueError(f"{labels.name!r} has {found} in the usable rows. It needs at least two.")


def holds_numbers(column: Column, numbers: Numbers) -> bool:
    words = _words(column, numbers)
    # Few distinct values and a repeated non-number, as in 0, 1, 2 and "3+", make it categorical.
    return numbers.found.sum() > 4 * len(words) and not (
        words.nunique() < len(words) and column.nunique() <= _FEW_VALUES
    )


def floats(column: Column, numbers: Numbers, mark: str, notes: list[str]) -> pd.Series:
    """Read the numbers with `mark` as the decimal separator. A cell with no number gives NaN."""
    words = _words(column, numbers)
    if unread := words[words.where(lambda cell: any(map(str.isnumeric, cell)))]:
        raise ValueError(
            f"line {unread.lines[0]} has {unread.first()!r} in {column.name!r}, among numbers such "
            f"as {column[numbers.found].first()!r}. Write it like those, empty the cell to drop "
            "its row, or name the features without this column."
        )
    if words:
        notes.append(
            f"In {column.name!r}, took {listed(words.text().unique())} as missing, on "
            f"{on_lines(words.lines)}. To keep a row, write its number like the others."
        )
    values = pd.Series(numbers.read(mark), copy=False)
    if numbers.unit:
        notes.append(f"In {column.name!r}, took the {numbers.unit!r} off the numbers.")
    if values.min() in _MISSING_CODES and not values.between(values.min(), -9, "neither").any():
        remedy = "If it means that the value is missing, empty those cells."
        notes.append(f"In {column.name!r}, kept {values.min():g} as a number. {remedy}")
    return values


def categories(column: Column, numbers: Numbers, notes: list[str]) -> pd.Series:
    words, blank = _words(column, numbers), column.where(lambda cell: _BLANK.fullmatch(key(cell)))
    if not numbers.found.any() and not words:
        raise UnusableError("is empty. Fill it in")
    if words.where(lambda cell: _DATE.fullmatch(key(cell))).sum() > len(words) / 2:
        raise UnusableError("holds dates. Make it a number, such as the year or the month")
    if numbers.found.mean() > 0.25:
        mixture = f"mixes numbers with text, such as {words.first()!r} on line {words.lines[0]}"
        if column.nunique() > _FEW_VALUES:
            raise UnusableError(f"{mixture}. Write its numbers alike")
        notes.append(f"Took {column.name!r} as categories, since it {mixture}.")
    present = column[~blank]
    if _mostly_distinct(present.nunique(), len(present)):
        raise UnusableError(
            f"holds text that seldom repeats, such as {present.first()!r}. Make it plain numbers, "
            "or a few categories"
        )
    if blank.any():
        notes.append(f"In {column.name!r}, {NO_CATEGORY!r} is the category of {rows(blank.sum())}.")
    merged = _merge_spellings(present.text(), notes)
    merged = merged.cat.set_categories(sorted({*merged.cat.categories, NO_CATEGORY}))
    return merged.reindex(column.lines, fill_value=NO_CATEGORY).reset_index(drop=True)


def refuse_if_useless(column: Column, numbers: Numbers) -> None:
    """Refuse a numeric column that is mostly missing, or that only numbers the rows."""
    if (missing := (~numbers.found).sum()) > len(column) / 2:
        raise UnusableError(f"is missing in {rows(missing)}, which is most of them")
    if _ROW_NUMBER.fullmatch(column.name):
        values = pd.Index(numbers.read(".")).dropna()
        if (values % 1 == 0).all() and values.is_unique:
            raise UnusableError("numbers the rows")


def rows(count: int) -> str:
    return f"{count:,} row{'s' * int(count != 1)}"


def _words(column: Column, numbers: Numbers) -> Column:
    """The cells that are neither one of the `numbers` nor a sign of a missing one."""
    others = column[~numbers.found]
    return others[~others.where(lambda cell: _NO_NUMBER.fullmatch(key(cell)))]


def _merge_spellings(cells: pd.Series, notes: list[str]) -> pd.Series:
    """Replace each spelling of a word by that word's commonest spelling."""
    spellings = defaultdict(list)
    for cell in cells.value_counts(sort=False).sort_values(ascending=False, kind="stable").index:
        spellings[key(cell)].append(cell)
    names = list(dict.fromkeys(map(tidy, cells.cat.categories)))
    if len(spellings) == 1 and len(names) > 1:
        raise ValueError(
            f"{cells.name!r} holds only {listed(names)}, which may be one word or several. "
            "Spell them alike, or make them differ in more than case."
        )
    for usual, *rare in spellings.values():
        if rare:
            others = [cell for cell in (usual, *rare) if cell != tidy(usual)]
            notes.append(f"In {cells.name!r}, merged {listed(others)} into {tidy(usual)!r}.")
    return _renamed(cells, {cell: tidy(alike[0]) for alike in spellings.values() for cell in alike})


def _mostly_distinct(distinct: int, count: int) -> bool:
    return distinct > max(_FEW_VALUES, count / 2)


def _matching(cells: pd.Series, pattern: re.Pattern[str]) -> np.ndarray:
    matches = [bool(pattern.fullmatch(key(cell))) for cell in cells.cat.categories]
    return np.array(matches, bool).take(cells.cat.codes)


def _renamed(cells: pd.Series, names: dict[str, str] | dict[str, int]) -> pd.Series:
    """Rename the categories, where several may get one name."""
    renamed = pd.Categorical([names[cell] for cell in cells.cat.categories])
    return pd.Series(renamed.take(cells.cat.codes), cells.index, name=cells.name)
