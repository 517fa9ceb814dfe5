"""Convert a column to classes, numbers or categories, adding each change to `notes`."""

import re
from collections import defaultdict

import numpy as np
import pandas as pd

from simplexbook._csv import key, listed, tidy

from .cells import BLANK, DATE, FEW_VALUES, NO_NUMBER, WHOLE, Text
from .rows import on_lines

NO_CATEGORY = "(missing)"

_ROW_NUMBER = re.compile(r"(?i:(.*[\W_])?(id|index|no|nr|number|row|row.?names|#))\.?|.*[a-z]I[Dd]")
_IF_MISSING = "If it means that the %s is missing, empty those cells."


class UnusableError(ValueError):
    """A column cannot be a feature. The message omits the column's name, as in "is empty"."""


def classes(column: Text, notes: list[str]) -> pd.Series:
    """The labels of the rows that have one: integers if all of them are, and otherwise text."""
    cells, missing = column.cells, column.kinds == BLANK
    keys = {cell: key(cell) for cell in cells[~missing].unique()}
    wholes = {c: re.fullmatch(r"(-?(?:0|[1-9]\d{0,14}))([.,]00?)?", k) for c, k in keys.items()}
    numbers = {cell: int(whole[1]) for cell, whole in wholes.items() if whole}
    others = {keys[cell] for cell in keys.keys() - numbers}
    if are_numbers := len(numbers) > 1 and others <= {"na", "n/a", "null"}:
        missing |= column.kinds == NO_NUMBER
    if missing.any():
        found = f"{rows(missing.sum())} whose {cells.name!r} is {listed(cells[missing].unique())}"
        notes.append(f"Dropped {found}, on {on_lines(cells.index[missing])}.")
    cells = cells[~missing]
    labels = _renamed(cells, numbers if are_numbers else _spellings(cells, notes))
    for name, count in labels.value_counts().items():
        if re.fullmatch(r"n\.?/?a|null|none|missing", key(str(name))):
            notes.append(f"Kept {name!r} as a class, of {rows(count)}. {_IF_MISSING % 'label'}")
    refuse_one_class(labels)
    if labels.nunique() > max(FEW_VALUES, len(labels) / 2):
        raise ValueError(
            f"{cells.name!r} has {labels.nunique()} values in {len(labels)} rows, such as "
            f"{listed(labels.unique().tolist(), 3)}. Choose a label that names a few classes."
        )
    return labels


def refuse_one_class(labels: pd.Series) -> None:
    if labels.nunique() < 2:
        found = f"only the class {listed(labels.unique().tolist())}" if len(labels) else "no class"
        raise ValueError(f"{labels.name!r} has {found} in the usable rows. It needs at least two.")


def account_for_words(column: Text, values: np.ndarray, notes: list[str]) -> None:
    """Among numbers, a word is a missing value. One with a digit, such as `<0.5`, is refused."""
    words, name = column.words(), column.cells.name
    with_digits = [word for word in words.unique() if any(map(str.isnumeric, word))]
    if len(unread := column.cells[column.cells.isin(with_digits) | np.isinf(values)]):
        raise ValueError(
            f"line {unread.index[0]} has {unread.iloc[0]!r} in {name!r}, among numbers such as "
            f"{column.cells.iloc[np.isfinite(values).argmax()]!r}. Write it like those, empty the "
            "cell to drop its row, or name the features without this column."
        )
    if len(words):
        notes.append(
            f"In {name!r}, took {listed(words.unique())} as missing, on {on_lines(words.index)}. "
            "To keep a row, write its number like the others."
        )
    if column.unit:
        notes.append(f"In {name!r}, took the {column.unit!r} off the numbers.")


def categories(column: Text, notes: list[str]) -> pd.Categorical:
    cells, words, blank = column.cells, column.words(), column.kinds == BLANK
    if column.kinds.max() <= NO_NUMBER:
        raise UnusableError("is empty. Fill it in")
    if (column.kinds == DATE).sum() > len(words) / 2:
        raise UnusableError("holds dates. Make it a number, such as the year or the month")
    if (column.kinds >= WHOLE).mean() > 0.25:
        mixture = f"mixes numbers with text, such as {words.iloc[0]!r} on line {words.index[0]}"
        if cells.nunique() > FEW_VALUES:
            raise UnusableError(f"{mixture}. Write its numbers alike")
        notes.append(f"Took {cells.name!r} as categories, since it {mixture}.")
    if (present := cells[~blank]).nunique() > max(FEW_VALUES, len(present) / 2):
        raise UnusableError(
            f"holds text that seldom repeats, such as {present.iloc[0]!r}. Make it plain numbers, "
            "or a few categories"
        )
    if blank.any():
        notes.append(f"In {cells.name!r}, {NO_CATEGORY!r} is the category of {rows(blank.sum())}.")
    names = dict.fromkeys(cells.cat.categories, NO_CATEGORY) | _spellings(present, notes)
    return _renamed(cells, names).array


def refuse_if_useless(name: str, values: np.ndarray) -> None:
    """Refuse a numeric column that is mostly missing, or that only numbers the rows."""
    if (count := np.isnan(values).sum()) > len(values) / 2:
        raise UnusableError(f"is missing in {rows(count)}, which is most of them")
    if _ROW_NUMBER.fullmatch(name):
        known = pd.Index(values[np.isfinite(values)])
        if (known % 1 == 0).all() and known.is_unique:
            raise UnusableError("numbers the rows")


def note_missing_code(name: str, values: np.ndarray, notes: list[str]) -> None:
    least = np.fmin.reduce(values)
    if least in (-99, -999, -9999, -99999) and not ((least < values) & (values < -9)).any():
        notes.append(f"In {name!r}, kept {least:g} as a number. {_IF_MISSING % 'value'}")


def rows(count: int) -> str:
    return f"{count:,} row{'s' * int(count != 1)}"


def _spellings(cells: pd.Series, notes: list[str]) -> dict[str, str]:
    """The commonest spelling of each cell's word."""
    spellings, counts = defaultdict(list), cells.value_counts(sort=False).to_dict()
    for cell in sorted(cells.unique(), key=lambda cell: -counts[cell]):
        spellings[key(cell)].append(cell)
    if len(spellings) == 1 and len(names := dict.fromkeys(map(tidy, cells.unique()))) > 1:
        raise ValueError(
            f"{cells.name!r} holds only {listed(names)}, which may be one word or several. "
            "Spell them alike, or make them differ in more than case."
        )
    for usual, *rare in spellings.values():
        if rare:
            others = [cell for cell in (usual, *rare) if cell != tidy(usual)]
            notes.append(f"In {cells.name!r}, merged {listed(others)} into {tidy(usual)!r}.")
    return {cell: tidy(alike[0]) for alike in spellings.values() for cell in alike}


def _renamed(cells: pd.Series, names: dict[str, str] | dict[str, int]) -> pd.Series:
    """Rename the categories, where several may get one name."""
    renamed = pd.Categorical(list(map(names.get, cells.cat.categories)))
    return pd.Series(renamed.take(cells.cat.codes), cells.index, name=cells.name)
