"""Turn lines and givens into scalar formulas, whose free indices run over every entry."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import sympy as sp
from sympy.core.function import AppliedUndef

from .._language.claim import Claim
from .._language.syntax import (
    At,
    Boxed,
    Diff,
    Hidden,
    Unsupported,
    nodes_of,
    variable_of,
    variables_in,
)
from .arrays import Array, Entry, Gradient, Hessian, Property, holds_notation
from .calls import Calls
from .chance import OneHot
from .entries import Entries
from .probability import without_chance
from .shapes import ONE, SCALAR, Shape, ShapeError, Shapes, as_typed
from .slopes import with_given_slopes
from .special import SpecialMatrices, positive_diagonals, property_of, with_ridge_sums
from .trees import equal, names_in, rewritten


class Lowered(NamedTuple):
    """`indices` are the new free indices of the lines: none, a row, or a row and a column."""

    lines: list[sp.Expr]
    given: list[sp.Rel]
    indices: tuple[sp.Idx, ...] = ()
    special: SpecialMatrices | None = None

    def leaves_alone(self, line: sp.Expr) -> bool:
        """Whether another line means beside these what it meant before they were lowered."""
        labels = names_in(*sp.Tuple(*self.given).atoms(Boxed))
        return not (holds_notation(line) or labels & names_in(line))

    def for_proof(self, claim: Claim) -> Iterator[Claim]:
        """`claim`, which was made from these givens, in the forms that the prover can use."""
        if self.special is None or not self.special.is_used:
            yield claim
            return
        moving = {variable_of(node.args[1]) for node in nodes_of((Diff, At), *claim.expressions)}
        fixed = {
            head
            for head, count in claim.definitions
            if isinstance(head, Hidden) and not moving & claim.reach([(head, count)])
        }
        used = {head for head, _ in claim.reach(variables_in(claim.left, claim.right))}
        for given in self.special.as_constraints(self.given, fixed, used):
            yield Claim(self.lines[0], self.lines[1], given)
        if not any(isinstance(head, Hidden) for head, _ in claim.definitions):
            yield claim  # where a definite matrix is still BBᵀ


def lower(lines: Sequence[sp.Expr], given: Sequence[sp.Rel] = ()) -> Lowered:
    """Lower lines that are to be compared. Raise `ShapeError` if their shapes do not fit."""
    lines, given = with_given_slopes(lines, given)
    if not holds_notation(*lines, *given):
        if any(fact.lhs.is_Symbol and isinstance(fact.rhs, AppliedUndef) for fact in given):
            return Lowered(list(lines), with_ridge_sums([], list(given))[1])
        return Lowered(list(lines), list(given))
    with sp.evaluate(True):
        lowering = _Lowering(lines, given)
        with lowering.entries.indices(*lowering.shape) as indices:
            lowered = [lowering.entries(line, *indices) for line in lowering.lines]
        facts = [*map(lowering.fact, lowering.given), *lowering.special.definitions()]
        lowered, facts = without_chance(lowered, [fact for fact in facts if fact is not None])
        lowered, facts = with_ridge_sums(lowered, facts)
        return Lowered(lowered, facts, tuple(i for i in indices if i != ONE), lowering.special)


def unfolded(line: sp.Expr, given: Sequence[sp.Rel] = ()) -> sp.Basic:
    """The line in entries, to be shown: a formula, or for an array, `its entry = a formula`."""
    with sp.evaluate(True):
        lowering = _Lowering([line], given)
        lowering.entries.stand_in = lambda matrix, *at: Entry(matrix, *at) if at else matrix
        with lowering.entries.indices(*lowering.shape) as indices:
            entry = as_typed(lowering.entries(lowering.lines[0], *indices))
        subscripts = [index for index in indices if index != ONE]
        is_plain = not subscripts or isinstance(line, Array)
        return entry if is_plain else equal(Entry(line, *subscripts), entry)


class _Lowering:
    """The lines and givens with their calls written out, and their shapes found to fit."""

    def __init__(self, lines: Sequence[sp.Expr], given: Sequence[sp.Rel]) -> None:
        calls, self.shapes = Calls(given), Shapes()
        self.given = [self.shapes.sized(calls.written_out(fact)) for fact in calls.others]
        self.lines = [self.shapes.sized(calls.written_out(line)) for line in lines]
        for fact in self.given:
            try:
                self._shape_of(fact)
            except ShapeError as error:
                raise Unsupported(f"in a given, {error}") from None
        first = next((line for line in self.lines if not line.is_number), self.lines[0])
        self.shape = [self.shapes.match(line, first) for line in self.lines][-1]
        self._settle_open_sizes()
        self.special = SpecialMatrices()
        self.entries = Entries(self.shapes, names_in(*lines, *given), self._stand_in)
        if not sp.Tuple(*self.lines, *self.given).has(sp.Derivative, sp.Subs, Gradient, Hessian):
            self.entries.positive_diagonals = positive_diagonals(self.given)

    def _stand_in(self, matrix: sp.Expr, *subscripts: sp.Expr) -> sp.Expr:
        return self.special.stand_in(self.entries, self._with_sizes(matrix), *subscripts)

    def _with_sizes(self, expr: sp.Expr) -> sp.Expr:
        return rewritten(expr, lambda node: self.shapes.resolved(node) if node.is_Dummy else None)

    def _shape_of(self, fact: sp.Rel) -> Shape:
        """In a given such as q > c, a scalar stands for each entry."""
        if isinstance(fact.rhs, Property) or self.shapes.of(fact.rhs) == SCALAR:
            return self.shapes.of(fact.lhs)
        if self.shapes.of(fact.lhs) == SCALAR and not isinstance(fact, sp.Eq):
            return self.shapes.of(fact.rhs)
        return self.shapes.match(*fact.args)

    def _settle_open_sizes(self) -> None:
        """In 1ᵀ1 nothing fixes the length, so it is the only size that there is, if any."""
        everything = sp.Tuple(*self.lines, *self.given)
        sizes = {size for array in everything.atoms(Array) for size in array.args[1:]}
        sizes |= {index.upper for index in everything.atoms(sp.Idx)}
        if len(sizes) == 1:
            for size in self.shapes.flexible:
                self.shapes.unify(size, *sizes)

    def fact(self, fact: sp.Rel) -> sp.Rel | None:
        if not holds_notation(fact):
            return fact
        shape = self._shape_of(fact)
        if isinstance(fact, sp.Ne) and shape != SCALAR:
            difference = fact.lhs - fact.rhs
            length = self.entries.sum(shape, lambda i, j: self.entries(difference, i, j) ** 2)
            return sp.Ne(length, 0, evaluate=False)
        with self.entries.indices(*shape) as indices:
            if property_of(fact) == (fact.lhs, "one-hot"):
                along = indices[0] if indices[1] == ONE else indices[1]
                return equal(self.entries(fact.lhs, *indices), OneHot(along))
            if found := property_of(fact):
                return self.special.with_property(self.entries, *found, indices, self.given)
            return fact.func(*(self.entries(side, *indices) for side in fact.args), evaluate=False)
