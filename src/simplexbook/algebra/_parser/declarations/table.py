"""What the givens say outright about their names, and the symbols that they are read in."""

import re
from collections.abc import Sequence
from contextlib import suppress
from typing import Any, NamedTuple, TypeAlias

import sympy as sp

from ..._lowering.arrays import Array
from ..._lowering.trees import names_in, open_indices
from ..equations import read_expression
from ..errors import Span, Unreadable
from ..inference.probabilities import unknown_probabilities
from ..inference.uses import GREEK, plain, uses_in
from ..inference.words import bold_names, primed_names
from ..reader.reach import Ambiguous
from ..spelling import symbol_name
from ..vocabulary import Range, Vocabulary
from .text import Substring

_END = re.compile(
    r"\(?(?P<size>\\?[^\W\d_]+(?:_\w+|_\{.+\}|[₀-₉])?)\s*(?P<shift>[-+−]\s*\d{1,4})?\)?"
)
_LETTERS = re.compile(r"[a-zA-Z](?:\s*,?\s*[a-zA-Z]){0,3}")
_TAKEN = {"e", "exp", "log", "ln", "sqrt", "sum", "prod", "Pi", "delta", "abs", "diff"}
_EXAMPLE = "Write x for a number, z_k for an array, f(u) for a function, or the like of X is n×D."

Axis: TypeAlias = str | sp.Expr | None


class Stated(NamedTuple):
    """What a name was declared to be: a "scalar", an "array" or a "function".

    Each of an array's `axes` is an index, a size, or None if nothing was said of its length.
    It `is_whole` if it was declared as a vector or a matrix.
    """

    kind: str
    axes: tuple[Axis, ...] = ()
    is_integer: bool = False
    is_whole: bool = False


class SymbolTable:
    """Phrases first declare names here. Inference then fills `symbols`, in which they are read.

    `arrays` holds names that are vectors or matrices, and `squares` those that are square.
    The `constants` do not depend on anything that they are differentiated in, and `dependent`
    holds the variables of each name that was said to be a function of them.
    """

    def __init__(self, given: str, working: str) -> None:
        self.text = f"{given}\n{working}"  # which shows how a random variable is written
        self.marked = bold_names(plain(self.text)) | primed_names(plain(given), plain(working))
        self.probabilities = unknown_probabilities(given, working)
        self.random: list[str] = []
        self.stated: dict[str, Stated] = {}
        self.indices: dict[str, Range | None] = {}
        self.sizes: dict[str, sp.Symbol] = {}
        self.label_ranges: dict[str, Range] = {}
        self.squares: set[str] = set()
        self.arrays: set[str] = set()
        self.images: set[str] = set()  # the functions whose values are vectors
        self.columns: dict[str, bool] = {}  # whether x_i is a column of X, where that is said
        self.constants: set[str] = set()
        self.sigmoids: set[str] = set()
        self.dependent: dict[str, list[str]] = {}
        self.ones: dict[str, sp.Expr] = {}  # the vector of ones, if its length was given
        self.symbols: dict[str, Any] = {}
        self.definitions: list[sp.Rel] = []

    def add_range(self, names: Substring, low: Substring, high: Substring) -> None:
        """`j, k = 1..K` declares indices, and `y_i = 1..K` an array of labels."""
        first, last = sp.Integer(low.text), self.size(high)
        if (last - first).is_Integer and last < first:
            row = Span(names.start, high.end)
            raise Unreadable(row, "This range is empty.", "Put the smaller number first.")
        for name in names.split(",")[0]:
            if re.fullmatch("[a-zA-Z]", name.text):
                self.add_index(name, name.text, (first, last))
            elif self.stated[label := self.add(name, integer=True)].axes:
                self.label_ranges[label] = first, last
            else:
                raise Unreadable(name, "This cannot be an index.", "Use one letter, such as k.")

    def add_index(self, place: Substring, letter: str, bounds: Range | None = None) -> None:
        known = self.indices.get(letter)
        if letter in {*self.stated, *self.sizes} or (known and bounds and known != bounds):
            raise _twice(place, letter)
        _check_free(place, letter)
        self.indices[letter] = known or bounds

    def size(self, piece: Substring) -> sp.Expr:
        if re.fullmatch(r"\d{1,4}", piece.text):
            return sp.Integer(piece.text)
        match = _END.fullmatch(piece.text)
        name = symbol_name(match["size"]) if match else ""
        if not match or (len(stem := name.partition("_")[0]) > 1 and stem not in GREEK):
            advice = "Use a whole number, a letter, or the like of K - 1."
            raise Unreadable(piece, "A range cannot end here.", advice)
        if name in {*self.stated, *self.indices, *_TAKEN}:
            advice = "End each range with a letter of its own, as in k = 1..M."
            raise Unreadable(piece, f"{name} cannot be a size too.", advice)
        size = self.sizes.setdefault(name, sp.Symbol(name, integer=True, positive=True))
        return size + int("".join((match["shift"] or "0").split()).replace("−", "-"))

    def add(self, piece: Substring, axes: Sequence[Axis] = (), integer: bool = False) -> str:
        """Declare x, z_k or f(u), and return its name. With `axes`, each x_i is itself an array."""
        name, indices, arguments = self.name(piece, is_whole=bool(axes))
        for letter in indices:
            self.add_index(piece, letter)
        if arguments is not None and len(axes) == 1 and not indices:
            stated, self.images = Stated("array", tuple(axes)), self.images | {name}
        elif arguments is not None:
            stated = Stated("function")
        else:
            stated = Stated("array" if indices or axes else "scalar", (*indices, *axes))
        if name in self.sizes and not stated.axes and arguments is None:
            return name
        _check_free(piece, name if not (axes and name in ("e", "delta")) else "")
        known = self.stated.get(name, stated)
        vector, family = sorted((known, stated), key=lambda one: len(one.axes))
        if self._is_beside(name, vector, family):
            known = stated = family
        if name in {*self.indices, *self.sizes} or not self._agree(known, stated):
            raise _twice(piece, name)
        self.stated[name] = Stated(
            stated.kind,
            tuple(map(_more_exact, known.axes, stated.axes)),
            is_integer=known.is_integer or integer,
            is_whole=known.is_whole or bool(axes),
        )
        return name

    def add_function(self, piece: Substring) -> str:
        is_called = self.name(piece)[2] is not None
        return self.add(piece if is_called else Substring(f"{piece.text}(u)", piece.start))

    def name(self, piece: Substring, is_whole: bool = False) -> tuple[str, list[str], str | None]:
        """The name in this piece, its indices, and its arguments if it is a function."""
        text = plain(piece.text).strip()
        word = re.match(r"\\?([a-zA-Z]{2,20})(?![a-zA-Z]|\s*[{\\]|\s+\w)", text)
        use = next(uses_in(text, [*self.marked, word[1] if word else "?"]), None)
        call = "" if use is None or use.arguments is None else f"({use.arguments})"
        if use is None or use.is_word or use.before.strip("{") or use.after.strip("} ") != call:
            raise Unreadable(piece, "This is neither a name nor a given.", _EXAMPLE)
        if use.is_transposed or use.is_inverted or use.is_primed:
            raise Unreadable(piece, "This is neither a name nor a given.", _EXAMPLE)
        upper = re.fullmatch(r"\(([ijknm])\)", use.upper)
        letters = re.findall(r"\w", use.lower) if _LETTERS.fullmatch(use.lower) else []
        if is_whole and not set(letters) <= {*"ijklmnrstc", *self.indices}:
            letters = []
        tags = f"_{{{use.lower}}}" * bool(use.lower and not letters)
        tags += f"^{{{use.upper}}}" * bool(use.upper and not upper)
        name = symbol_name(f"\\{use.stem} {tags}") if tags else use.stem
        return name, [upper[1], *letters] if upper else letters, use.arguments

    def is_name(self, piece: Substring) -> bool:
        """Whether this is one name, and not a formula such as AB or XᵀX."""
        try:
            return not re.fullmatch("[A-Z]{2,3}", self.name(piece)[0])
        except Unreadable:
            return False

    def _is_beside(self, name: str, vector: Stated, family: Stated) -> bool:
        """In `x, x^{(i)} ∈ R^n`, x is one more vector, unless a subscript may pick its entry."""
        if not (vector.is_whole and len(family.axes) == 2 and isinstance(family.axes[0], str)):
            return False
        uses = [use for use in uses_in(plain(self.text)) if use.stem == name]
        lower = {use.lower for use in uses if not use.upper.startswith("(")}
        own = "" if any(use.upper.startswith("(") for use in uses) else family.axes[0]
        return name[0].islower() and vector.axes == family.axes[1:] and lower <= {"", own}

    def _agree(self, one: Stated, other: Stated) -> bool:
        if one.kind != other.kind or len(one.axes) != len(other.axes):
            return False
        ends = [
            [self._end(axis) for axis in pair] for pair in zip(one.axes, other.axes, strict=True)
        ]
        return all(None in pair or pair[0] == pair[1] for pair in ends)

    def _end(self, axis: Axis) -> sp.Expr | None:
        if isinstance(axis, str):
            return bounds[1] if (bounds := self.indices[axis]) else None
        return axis

    def vocabulary(self) -> Vocabulary:
        return Vocabulary(self.symbols.values(), given=self.definitions)

    def whole(self, array: sp.IndexedBase) -> Array:
        return Array(array, *(index.upper for index in self.symbols[array.name].indices))

    def read(self, side: Substring, defined: sp.Expr | None = None) -> sp.Expr:
        """If this is the value of `defined`, a Σ takes in the later terms that hold its index."""
        try:
            return _with_indices_bound(side.text, self.vocabulary(), defined)
        except Unreadable as error:
            place = Span(side.start + error.start, side.start + error.end)
            raise Unreadable(place, error.message, error.suggestion) from None


def _with_indices_bound(text: str, vocabulary: Vocabulary, defined: sp.Expr | None) -> sp.Expr:
    """`L = Σ_i a_i + b_i` can only mean Σ_i (a_i + b_i), since L has no index i."""
    try:
        return read_expression(text, vocabulary, named=False)
    except Ambiguous as error:
        if defined is not None and error.stray_index not in {"", *names_in(defined)}:
            with suppress(Unreadable):
                wider = text[: error.start] + error.readings[0] + text[error.end :]
                value = _with_indices_bound(wider, vocabulary, defined)
                if error.stray_index not in map(str, open_indices(value)):
                    return value
        raise


def _more_exact(one: Axis, other: Axis) -> Axis:
    return other if one is None or isinstance(other, sp.Expr) else one


def _check_free(place: Substring, name: str) -> None:
    if name in _TAKEN:
        raise Unreadable(place, f"{name} has a meaning already.", "Choose another name.")


def _twice(place: Substring, name: str) -> Unreadable:
    return Unreadable(place, f"{name} is declared in two ways.", "Rename one of them.")
