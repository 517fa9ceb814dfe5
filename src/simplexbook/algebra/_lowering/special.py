"""What no finite sum of entries expresses: inverses, determinants, and a matrix's properties.

Each is rewritten with `Hidden` arrays, which a counterexample does not show.
"""

from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

import sympy as sp
from sympy.core.function import AppliedUndef

from .._language.claim import Claim
from .._language.syntax import Det, Hidden, InverseEntry, Unsupported
from .._prover.prove import prove
from .arrays import Array, Entry, Property, Transpose, Upper
from .entries import Entries
from .shapes import Shape
from .trees import equal, open_indices, product, rewritten, total

_DEFINITE = ("positive definite", "positive semidefinite")
_RANK = sp.Symbol("rank", integer=True, positive=True)
_TERMS = sp.Symbol("terms", integer=True, positive=True)


def property_of(fact: sp.Rel) -> tuple[sp.Expr, str] | None:
    """The matrix and the property that a given states, if it states one."""
    if isinstance(fact.rhs, Property):
        return fact.lhs, fact.rhs.args[0].name
    for matrix, other in (fact.args, fact.args[::-1]):
        if isinstance(fact, sp.Eq) and other == Transpose(matrix):
            return matrix, "symmetric"
    return None


def positive_diagonals(given: Sequence[sp.Rel]) -> set[sp.Expr]:
    """The matrices whose inverse and square root are taken entry by entry, along the diagonal."""
    said = set(filter(None, map(property_of, given)))
    return {
        matrix for matrix, kind in said if kind == "diagonal" and (matrix, _DEFINITE[0]) in said
    }


def _defined_array(fact: sp.Rel) -> sp.IndexedBase | None:
    """The array that a given defines: as a whole, by rows or by entries."""
    if not fact.is_Equality or property_of(fact):
        return None
    head = fact.lhs
    while isinstance(head, Transpose | Entry | Upper):
        head = head.args[0]
    is_general = isinstance(head, sp.Indexed) and len(open_indices(head)) == head.rank
    return head.args[0] if is_general or isinstance(head, Array) else None


class _Inverse(NamedTuple):
    """The inverse of the matrix whose entry in `row` and `column` is `entry`.

    `own` are the matrix's other free indices, and `spare` is a third index over its size.
    """

    name: Hidden
    own: list[sp.Idx]
    entry: sp.Expr
    row: sp.Idx
    column: sp.Idx
    spare: sp.Idx

    def at(self, *subscripts: sp.Expr) -> sp.Expr:
        return self.name[(*self.own, *subscripts)]

    def matrix_at(self, i: sp.Idx, j: sp.Idx) -> sp.Expr:
        return rewritten(self.entry, {self.row: i, self.column: j}.get)


class SpecialMatrices:
    """The search computes an inverse. The prover knows only that its product with A is I."""

    def __init__(self) -> None:
        self._named: dict[tuple, _Inverse] = {}
        self._symmetric: dict[sp.Rel, sp.Rel] = {}

    @property
    def is_used(self) -> bool:
        return bool(self._named or self._symmetric)

    def stand_in(self, entries: Entries, node: sp.Expr, *subscripts: sp.Expr) -> sp.Expr:
        (matrix,) = node.args
        with entries.indices(*[entries.shapes.of(matrix).rows] * 3) as (row, column, spare):
            entry = entries(matrix, row, column)
        if not subscripts:
            return Det(total(total(entry, column), row))
        name = Hidden(f"inverse{len(self._named)}", real=True)
        inverse = _Inverse(name, open_indices(matrix), entry, row, column, spare)
        terms = tuple(sorted(sp.Add.make_args(matrix), key=sp.default_sort_key))
        return self._named.setdefault(terms, inverse).at(*subscripts)

    def definitions(self) -> Iterator[sp.Rel]:
        for named in self._named.values():
            table = total(total(named.entry, named.column), named.row)
            place = named.row, named.column
            yield equal(named.at(*place), InverseEntry(table, *place))

    def with_property(
        self,
        entries: Entries,
        matrix: sp.Expr,
        kind: str,
        indices: Sequence[sp.Expr],
        given: Sequence[sp.Rel],
    ) -> sp.Rel | None:
        """A given that builds the matrix from a hidden one, so that every point obeys it."""
        shape, (i, j) = entries.shapes.of(matrix), indices
        if shape.rows != shape.columns or not shape.is_matrix:
            raise Unsupported(f"only a square matrix can be {kind}")
        entry, mirrored = entries(matrix, i, j), entries(matrix, j, i)
        others = {found[1] for f in given if (found := property_of(f)) and found[0] == matrix}
        if kind == "invertible" or (kind == "symmetric" and others & {*_DEFINITE, "diagonal"}):
            return None
        if not isinstance(entry, sp.Indexed) or entry.base in map(_defined_array, given):
            if kind == "diagonal":
                return equal(entry, sp.KroneckerDelta(i, j) * entry)
            if kind == "symmetric":
                return equal(entry - mirrored, sp.S.Zero)
            raise Unsupported(f"only a matrix with a name and no definition can be given as {kind}")
        own = [index for index in entry.indices if index not in (i, j)]
        source = Hidden(f"under{entry.base.name}", real=True)
        mean = equal(entry, (source[(*own, i, j)] + source[(*own, j, i)]) / 2)
        if "diagonal" in others:
            value = source[(*own, i)]
            value = sp.exp(value) if _DEFINITE[0] in others else value
            value = value**2 if _DEFINITE[1] in others else value
            return equal(entry, sp.KroneckerDelta(i, j) * value) if kind == "diagonal" else None
        if kind == "symmetric":
            return mean
        if kind not in _DEFINITE:
            raise Unsupported(f"the checker has no rule for a matrix that is {kind}")
        gram = entries.sum(
            Shape(shape.rows if kind == _DEFINITE[0] else _RANK),
            lambda r, _: source[(*own, i, r)] * source[(*own, j, r)],
        )
        if kind == _DEFINITE[0]:  # BBᵀ alone is singular at some points
            least = Hidden(f"least{entry.base.name}", real=True)[(*own, 1)]
            gram = sp.Add(gram, sp.exp(least) * sp.KroneckerDelta(i, j), evaluate=False)
        self._symmetric[definition := equal(entry, gram)] = mean
        return definition

    def as_constraints(
        self, given: Sequence[sp.Rel], fixed: Collection[sp.Basic], used: Collection[sp.Basic]
    ) -> Iterator[list[sp.Rel]]:
        """The givens with A⁻¹A = AA⁻¹ = I in place of a computed inverse, and then with symmetry.

        A constraint says nothing of slopes, so only the `fixed` ones are replaced: those that no
        derivative or substitution can move.
        """
        named = {n.name: n for n in self._named.values() if n.name in fixed}
        facts = [self._symmetric.get(fact, fact) for fact in given]
        facts = [f for f in facts if getattr(f.lhs, "base", None) not in named]
        inverses = [inverse for name, inverse in named.items() if name in used]
        facts += [fact for inverse in inverses for fact in _products(inverse)]
        yield facts
        if symmetric := [inverse for inverse in inverses if _is_symmetric(inverse, facts)]:
            yield [*map(_symmetrised, symmetric), *facts]


def _products(inverse: _Inverse) -> Iterator[sp.Rel]:
    i, j, k = inverse.row, inverse.column, inverse.spare
    for pair in (
        [inverse.at(i, k), inverse.matrix_at(k, j)],
        [inverse.matrix_at(i, k), inverse.at(k, j)],
    ):
        yield equal(total(product(pair), k), sp.KroneckerDelta(i, j))


def _is_symmetric(inverse: _Inverse, given: Sequence[sp.Rel]) -> bool:
    return prove(Claim(inverse.entry, inverse.matrix_at(inverse.column, inverse.row), given))


def _symmetrised(inverse: _Inverse) -> sp.Rel:
    source, i, j = Hidden(f"under{inverse.name.name}", real=True), inverse.row, inverse.column
    mean = (source[(*inverse.own, i, j)] + source[(*inverse.own, j, i)]) / 2
    return equal(inverse.at(i, j), mean)


def with_ridge_sums(
    lines: list[sp.Expr], given: list[sp.Rel]
) -> tuple[list[sp.Expr], list[sp.Rel]]:
    """Write an unspecified f(Z), where Z has a definition, as Σᵣ φ(r, Σᵢₖ cᵣᵢₖ Zᵢₖ).

    With any number of terms and any φ, such a sum can match any smooth function's derivatives, up
    to any order at any finite set of points. So what holds for all such sums holds for every f.
    """
    defined = {fact.lhs.base: fact.lhs for fact in given if isinstance(fact.lhs, sp.Indexed)}
    defined = {base: entry for base, entry in defined.items() if entry.atoms(sp.Idx)}
    r = sp.Idx("term", (1, _TERMS))

    def ridge_sum(call: sp.Basic) -> sp.Expr | None:
        if not (isinstance(call, AppliedUndef) and defined.keys() & set(call.args)):
            return None
        arguments = []
        for position, argument in enumerate(call.args):
            if argument in defined:
                ranges = [(i.lower, i.upper) for i in defined[argument].indices]
                at = [sp.Idx(f"at{axis}", ends) for axis, ends in enumerate(ranges)]
                weights = Hidden(f"weights{position}{call.name}", real=True)
                argument = weights[(r, *at)] * argument[tuple(at)]
                for index in at:
                    argument = total(argument, index)
            arguments.append(argument)
        return total(sp.Function(f"ridge{call.name}")(r, *arguments), r)

    return [rewritten(line, ridge_sum) for line in lines], [rewritten(f, ridge_sum) for f in given]
