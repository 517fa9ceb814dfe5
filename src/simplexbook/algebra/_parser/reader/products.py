"""Join the factors of a term. Whether a sign is a matrix product depends on what it joins."""

from collections.abc import Sequence
from itertools import pairwise
from typing import TYPE_CHECKING

import sympy as sp

from ..._lowering.arrays import Hadamard, MatrixProduct
from ..._lowering.forms import Form
from .. import written
from ..errors import Unreadable, between
from . import reach, vectors, wholes
from .conventions import Piece

if TYPE_CHECKING:
    from .expressions import Reader


def joined(reader: "Reader", pieces: Sequence[Piece]) -> sp.Expr:
    """⊙ binds less tightly than the other signs, which go from left to right."""
    pieces = _with_complements(reader, pieces)
    parts = _split(pieces, "⊙")
    if len(parts) == 2 and _ends_in_an_outer_product(reader, *parts):
        return MatrixProduct(joined(reader, pieces[:-1]), pieces[-1].value)
    values = [_left_to_right(reader, part) for part in parts]
    if len(parts) > 1:
        _check_entrywise(reader, parts, values)
    return _entrywise(reader, values)


def _with_complements(reader: "Reader", pieces: Sequence[Piece]) -> list[Piece]:
    """For a vector a, `a(1 - a)` and `(1 - a) a` can only be meant entry by entry."""
    done = list(pieces[:1])
    for piece in pieces[1:]:
        pair = done[-1].value, piece.value
        is_plain = not piece.first.operator and done[-1].first.operator != "/"
        is_pair = any(b.is_Add and b.args[0] == 1 and b.has(a) for a, b in (pair, pair[::-1]))
        if is_pair and is_plain and {*map(reader.forms.of, pair)} == {Form.COLUMN}:
            piece = Piece(done.pop().first, piece.end, _entrywise(reader, list(pair)))
        done.append(piece)
    return done


def _split(pieces: Sequence[Piece], *signs: str) -> list[Sequence[Piece]]:
    starts = [n for n, piece in enumerate(pieces) if n and piece.first.operator in signs]
    return [pieces[start:end] for start, end in pairwise([0, *starts, len(pieces)])]


def _ends_in_an_outer_product(
    reader: "Reader", left: Sequence[Piece], right: Sequence[Piece]
) -> bool:
    """Whether this is `x ⊙ y zᵀ`, in which the ⊙ must come first."""
    forms = [reader.forms.of(piece.value) for piece in (*left, *right)]
    arrays = [form for form in forms if form is not Form.SCALAR]
    is_last = forms[-1] is Form.ROW and not right[-1].first.operator
    return is_last and arrays == [Form.COLUMN, Form.COLUMN, Form.ROW]


def _entrywise(reader: "Reader", values: list[sp.Expr]) -> sp.Expr:
    is_plain = len(values) == 1 or reader.vocabulary.in_entries
    return written.times(values) if is_plain else Hadamard(*values)


def _check_entrywise(reader: "Reader", parts: list[Sequence[Piece]], values: list[sp.Expr]) -> None:
    """Refuse `A x ⊙ y`, which could be A(x ⊙ y)."""
    forms = reader.forms
    for (left, right), sides in zip(pairwise(parts), pairwise(values), strict=True):
        if not any(map(forms.is_array, sides)):
            advice = "Multiply numbers with *, and write a composition as f(g(x))."
            raise Unreadable(between(left[-1], right[0]), "There is no whole array here.", advice)
        before, after = (
            [p for p in part if forms.is_array(p.value) and p.first.operator != "/"]
            for part in (left, right)
        )
        if not (before and after) or len(before) == len(after) == 1:
            continue
        if forms.of(before[-1].value) is forms.of(after[0].value):
            outer = (before, before[-1:] + after[:1]) if before[1:] else (after, before + after[:1])
            spans = [between(group[0], group[-1]) for group in outer]
            raise reach.grouping_refusal(reader, "⊙", between(left[0], right[-1]), *spans)


def _left_to_right(reader: "Reader", pieces: Sequence[Piece]) -> sp.Expr:
    done: list[sp.Expr] = []
    pending: list[sp.Expr] = []
    for number, part in enumerate(_split(pieces, "*", "·", "@", "/")):
        sign, values = part[0].first.operator if number else "", _with_ones(reader, part)
        if sign == "/":
            above = _product(reader, pending) if pending else done.pop()
            done, pending = [*done, written.over(above, values[0])], values[1:]
        elif sign and (value := _of_two_arrays(reader, part[0], done + pending, values)):
            done, pending = [], value
        else:
            pending += values
    return _product(reader, done + pending)


def _with_ones(reader: "Reader", part: Sequence[Piece]) -> list[sp.Expr]:
    """The values of factors side by side. The 1 of `1 μᵀ` is a column of ones."""
    values = [piece.value for piece in part]
    is_outer = values[0] is sp.S.One and values[1:] and reader.forms.of(values[1]) is Form.ROW
    return (
        [reader.vocabulary.ones, *values[1:]]
        if is_outer and part[0].first.operator != "/"
        else values
    )


def _product(reader: "Reader", factors: list[sp.Expr]) -> sp.Expr:
    is_plain = reader.vocabulary.in_entries or sum(map(reader.forms.is_array, factors)) < 2
    return written.times(factors) if is_plain else MatrixProduct(*factors)


def _is_by_entries(reader: "Reader", matrix: sp.Expr) -> bool:
    """Whether this is like σ′(Z) or 1 − A, which is seldom a factor of a matrix product."""
    has_a_number = matrix.is_Add and not all(map(reader.forms.is_array, matrix.args))
    return has_a_number or isinstance(matrix, sp.Function | sp.Subs)


def _of_two_arrays(
    reader: "Reader", piece: Piece, before: list[sp.Expr], after: list[sp.Expr]
) -> list[sp.Expr]:
    """The product that the sign before `piece` makes, unless it is the usual one.

    Between two vectors `·` and `@` are the inner product, and `*` acts entry by entry, as it does
    between matrices in NumPy's notation.
    """
    sign, sides = piece.first.operator, [_product(reader, before), _product(reader, after)]
    left, right = map(reader.forms.of, sides)
    if sign == "@" and Form.SCALAR in (left, right):
        raise Unreadable(piece, "One side of this @ is not a whole array.", "Multiply with *.")
    if Form.SCALAR in (left, right) or (reader.vocabulary.in_entries and sign != "@"):
        return []
    if sign == "*":
        if left is right is not Form.MATRIX or wholes.is_numpy(reader):
            return [Hadamard(*sides)]
        if left is right and any(_is_by_entries(reader, side) for side in (before[-1], after[0])):
            message = "This * could be a matrix product, or act entry by entry."
            raise Unreadable(piece, message, "Write @ for a matrix product, or ⊙.")
        return []
    is_dot = right is Form.COLUMN or (sign == "@" and right is Form.MATRIX)
    return [vectors.dot(reader, piece.first, *sides)] if is_dot and left is Form.COLUMN else []
