"""A claim's assumptions (its givens), sorted into definitions, constraints, bounds and margins."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

import sympy as sp

from .bounds import Bounds, assumed_bounds
from .domains import replaced
from .sizes import starts_from_one
from .syntax import (
    NAMED,
    Unsupported,
    Variable,
    arguments_of,
    free_indices,
    nodes_of,
    variable_of,
    variables_in,
)

_expanded = lru_cache(maxsize=4096, typed=True)(sp.expand)


@lru_cache(maxsize=4096, typed=True)
def _coefficients(expr: sp.Expr) -> dict[sp.Expr, sp.Expr]:
    return _expanded(expr).as_coefficients_dict()


class Fact(NamedTuple):
    """One given: as it was written, and its two sides converted to the forms in `syntax`."""

    written: sp.Rel
    lhs: sp.Expr
    rhs: sp.Expr

    def replaced(self, values: dict) -> "Fact":
        return Fact(self.written, replaced(self.lhs, values), replaced(self.rhs, values))


class Margin(NamedTuple):
    """A given that compares two expressions: `gap` > 0, or `gap` ≥ 0 if it is not `strict`."""

    gap: sp.Expr
    strict: bool


@dataclass(frozen=True)
class Definition:
    """A given `use` = `body`, where `use` is a scalar, an entry such as q[k], or a call."""

    use: sp.Expr
    body: sp.Expr

    @property
    def parameters(self) -> tuple[sp.Expr, ...]:
        return arguments_of(self.use)


class Givens:
    """The givens of one claim. A `Variable` is a pair: (symbol, number of subscripts).

    `sizes` are the symbols in the limits of sums and indices, such as K. `labels` are the arrays
    whose entries are used as subscripts, such as y in z[y[i]]. `lengths` are those of the ranges.
    """

    def __init__(
        self, sizes: Sequence[sp.Symbol], labels: Iterable[Variable], lengths: Iterable[sp.Expr]
    ) -> None:
        self.sizes, self.labels = list(sizes), set(labels)
        self.lengths = tuple(dict.fromkeys(lengths))
        self.definitions: dict[Variable, Definition] = {}
        self.constraints: list[Fact] = []
        self.margins: list[Margin] = []
        self.nonzero: list[sp.Expr] = []  # a − b, given a ≠ b for every index
        self.apart: list[sp.Expr] = []  # j − k, given j ≠ k for the claim's own free indices
        self.limits: dict[Variable, list[tuple[sp.Expr, Bounds]]] = {}

    def is_whole(self, variable: Variable) -> bool:
        head = variable[0]
        return head.is_integer is True or head in self.sizes or variable in self.labels

    def is_whole_form(self, expr: sp.Expr) -> bool:
        """Tell whether `expr` is a linear form in integer variables, with integer coefficients."""
        return all(
            count.is_Integer
            and (
                leaf == 1
                or isinstance(leaf, sp.Idx)
                or (isinstance(leaf, NAMED) and self.is_whole(variable_of(leaf)))
            )
            for leaf, count in _coefficients(expr).items()
        )

    def bounds(self, variable: Variable, subscripts: Sequence[sp.Expr] = ()) -> Bounds:
        """Return the bounds of a scalar or an entry. A count with no lower bound given is ≥ 1."""
        bounds = assumed_bounds(variable[0])
        for pattern, limits in self.limits.get(variable, ()):
            if self.covers(arguments_of(pattern), subscripts):
                bounds &= limits
        unlimited = variable[0] in self.sizes and bounds.lower is -sp.oo
        if unlimited and starts_from_one(variable[0], bounds.integers()[1], self.lengths):
            return bounds.above(sp.S.One, False)
        return bounds

    def has_a_value(self, index: sp.Idx) -> bool:
        """Tell whether the range of `index` is certain not to be empty."""
        return self.never_negative(index.upper - index.lower)

    def never_negative(self, expr: sp.Expr) -> bool:
        """Tell whether a linear form in whole numbers is at least 0 all over their ranges."""
        expr = _expanded(expr)
        if expr.is_number:
            return bool(expr.is_extended_nonnegative)
        slopes = {leaf: c for leaf, c in _coefficients(expr).items() if leaf != 1}
        if not all(map(self.is_whole_form, slopes)):
            return False
        leaf = max(slopes, key=lambda leaf: (leaf not in self.sizes, len(leaf.atoms(sp.Idx))))
        if isinstance(leaf, sp.Idx):
            lower, upper = leaf.lower, leaf.upper
        else:
            lower, upper = self.bounds(variable_of(leaf), arguments_of(leaf)).integers()
        worst = lower if slopes[leaf] > 0 else upper
        return not worst.is_infinite and self.never_negative(expr + slopes[leaf] * (worst - leaf))

    def covers(self, indices: Sequence[sp.Expr], values: Sequence[sp.Expr]) -> bool:
        """Tell whether each value is certain to lie in the range of its index."""
        pairs = {i: v for i, v in zip(indices, values, strict=True) if isinstance(i, sp.Idx)}
        return all(
            self.is_whole_form(value)
            and (i.lower.is_infinite or self.never_negative(value - i.lower.xreplace(pairs)))
            and (i.upper.is_infinite or self.never_negative(i.upper.xreplace(pairs) - value))
            for i, value in pairs.items()
        )

    def needs(self, variable: Variable) -> set[Variable]:
        """Return every variable that this one is defined from, directly or not."""
        return self.reach([variable]) - {variable}

    def reach(self, variables: Iterable[Variable], stop: Variable | None = None) -> set[Variable]:
        """Return `variables` and all that they are defined from. `stop`'s definition is skipped."""
        found = set(variables)
        for variable in (found & self.definitions.keys()) - {stop}:
            definition = self.definitions[variable]
            parameters = {(parameter, 0) for parameter in definition.parameters}
            found |= self.reach(variables_in(definition.body) - parameters, stop)
        return found

    def is_general(self, expr: sp.Expr) -> bool:
        """Tell whether `expr` stands for every entry of its variable: q[k] does, q[1] does not."""
        if not isinstance(expr, NAMED):
            return False
        arguments = arguments_of(expr)
        plain = all(isinstance(a, (sp.Idx, sp.Symbol)) and a not in self.sizes for a in arguments)
        return plain and len(set(arguments)) == len(arguments)

    def add(self, fact: Fact) -> None:
        if isinstance(fact.written, sp.Ne):
            self._add_unequal(*fact[1:])
        elif not isinstance(fact.written, sp.Eq):
            self._add_bound(fact)
        elif self._defines(fact.lhs, fact.rhs):
            self.definitions[variable_of(fact.lhs)] = Definition(fact.lhs, fact.rhs)
        elif fact.lhs != fact.rhs:
            subscripted = free_indices(*nodes_of(NAMED, fact.lhs, fact.rhs))
            if loose := [i for i in free_indices(fact.lhs, fact.rhs) if i not in subscripted]:
                raise Unsupported(
                    f"the given {fact.written} would have to hold for every {loose[0]}; "
                    "to pick one case, write that index's value in its place"
                )
            self.constraints.append(fact)

    def _defines(self, lhs: sp.Expr, rhs: sp.Expr) -> bool:
        if not self.is_general(lhs) or variable_of(lhs) in self.definitions:
            return False
        if variable_of(lhs) in self.reach(variables_in(rhs) - {(p, 0) for p in arguments_of(lhs)}):
            return False
        # Refuse a = q[k]: taken to hold for every k, it would make almost anything provable.
        if stray := [index for index in free_indices(lhs, rhs) if index not in arguments_of(lhs)]:
            raise Unsupported(
                f"the given for {lhs} has the free index {stray[0]} on its right side only; "
                "give the left side that index too"
            )
        return lhs not in self.sizes

    def _add_bound(self, fact: Fact) -> None:
        written, use, limit = fact
        above, strictly = written.rel_op[0] == ">", len(written.rel_op) == 1
        if use.is_comparable and limit.is_comparable:
            if not written.func(use, limit):
                raise Unsupported(f"the given {written} contradicts the others")
            return
        if not self._is_bound(use, limit):
            use, limit, above = limit, use, not above
        if not self._is_bound(use, limit):
            self._add_margin(fact, Margin(use - limit if above else limit - use, strictly))
            return
        bounds = Bounds().above(limit, strictly) if above else Bounds().below(limit, strictly)
        self.limits.setdefault(variable_of(use), []).append((use, bounds))

    def _add_unequal(self, left: sp.Expr, right: sp.Expr) -> None:
        """xᵢ ≠ 0 holds for every i. j ≠ k and xⱼ ≠ xₖ cannot, so they restrict the claim."""
        indices, uses = set(free_indices(left, right)), nodes_of(NAMED, left, right)
        if right == 0 and self._is_bound(left, right) and left not in self.sizes:
            self.limits.setdefault(variable_of(left), []).append((left, Bounds(nonzero=True)))
        is_for_all = not indices or any(indices <= set(free_indices(use)) for use in uses)
        (self.nonzero if is_for_all else self.apart).append(left - right)

    def _add_margin(self, fact: Fact, margin: Margin) -> None:
        """A given holds for every index, so z[y] ≥ z[k] would make all the entries equal."""
        named, indices = nodes_of(NAMED, *fact[1:]), set(free_indices(*fact[1:]))
        holders = (use for use in nodes_of(NAMED, margin.gap) if indices <= set(free_indices(use)))
        if (indices and not list(holders)) or any((use, 0) in self.labels for use in named):
            raise Unsupported(
                f"the given {fact.written} would have to hold for every value of its indices; "
                "compare numbers, or entries that have the same subscripts"
            )
        self.margins.append(margin)

    def _is_bound(self, use: sp.Expr, limit: sp.Expr) -> bool:
        """Tell whether `limit` can bound `use`: a number, or sizes for a label, as in y[i] ≤ K."""
        if not (isinstance(use, (sp.Symbol, sp.Indexed)) and self.is_general(use)):
            return False
        if set(free_indices(use)) - set(arguments_of(use)):
            return False
        by_sizes = limit.free_symbols <= set(self.sizes) and self.is_whole_form(limit)
        is_label = self.is_whole(variable_of(use)) and use not in self.sizes
        return bool(limit.is_comparable) or (is_label and by_sizes)
