"""Put a given derivative's formula in its place, so that a Hessian follows from a gradient."""

from collections.abc import Sequence

import sympy as sp
from sympy.core.function import AppliedUndef

from .._language.syntax import Unsupported
from .arrays import Gradient, Hessian, holds_notation
from .calls import defined_name
from .definitions import Definitions, is_in_range
from .trees import names_in, open_indices, rewritten


def slope_of(node: sp.Basic) -> tuple[sp.Expr, list[sp.Expr]]:
    """What is differentiated, and one variable for each order. Anything else has no variables."""
    if isinstance(node, sp.Derivative):
        own = [by for by, count in node.args[1:] for _ in range(count if count.is_Integer else 0)]
    else:
        own = [*node.args[1:2]] * {Gradient: 1, Hessian: 2}.get(type(node), 0)
    if not own:
        return node, []
    body, inner = slope_of(node.args[0])
    return body, inner + own


def with_given_slopes(
    lines: Sequence[sp.Expr], given: Sequence[sp.Rel]
) -> tuple[list[sp.Expr], list[sp.Rel]]:
    """With ∂L/∂w = g among the givens, and no formula for L, ∂L/∂w is g and ∂²L/∂w∂v is ∂g/∂v.

    The given is left out once nothing else differentiates L.
    """
    lines, kept = list(lines), list(given)
    for fact in (fact for fact in given if _is_about_an_unknown(fact, given)):
        lines = [_with_slope(line, fact, given) for line in lines]
        name, others = _name_varied(fact.lhs), [other for other in kept if other != fact]
        if name not in map(_name_varied, sp.preorder_traversal(sp.Tuple(*lines, *others))):
            kept = others
        elif name in names_in(fact.rhs):  # the search would meet it with a constant function
            raise Unsupported(f"the given slope of {name} holds {name}, so define {name} itself")
    return lines, kept


def _name_varied(node: sp.Basic) -> str:
    body, variables = slope_of(node)
    is_named = variables and isinstance(body, sp.Symbol | sp.Indexed | AppliedUndef)
    return defined_name(body) if is_named else ""


def _values(given: Sequence[sp.Rel]) -> dict[str, sp.Expr]:
    equations = (fact for fact in given if fact.is_Equality and not slope_of(fact.lhs)[1])
    return {defined_name(fact.lhs): fact.rhs for fact in equations if not fact.rhs.is_number}


def _is_about_an_unknown(fact: sp.Rel, given: Sequence[sp.Rel]) -> bool:
    """Whether it gives a first derivative of an unspecified function, in terms of no other."""
    name = _name_varied(fact.lhs) if fact.is_Equality else ""
    if not name or slope_of(fact.lhs)[1][1:] or fact.rhs.has(sp.Derivative, Gradient, Hessian):
        return False
    value = _values(given).get(name)
    is_unspecified = value is None or (isinstance(value, AppliedUndef) and value.name == name)
    return is_unspecified and set(open_indices(fact.rhs)) <= fact.lhs.atoms(sp.Idx)


def _is_a_formula(fact: sp.Rel, given: Sequence[sp.Rel]) -> bool:
    """Whether its right side depends on its variable. ∂L/∂w = 0 may be about one point."""
    values, reached = _values(given), names_in(fact.rhs)
    for _ in values:
        reached |= names_in(*(values[name] for name in reached & values.keys()))
    return defined_name(slope_of(fact.lhs)[1][0]) in reached


def _with_slope(line: sp.Expr, fact: sp.Rel, given: Sequence[sp.Rel]) -> sp.Expr:
    stated, (variable,) = slope_of(fact.lhs)
    known = Definitions([], names_in(line, *given), sp.Id)

    def replaced(node: sp.Basic) -> sp.Basic | None:
        body, variables = slope_of(node)
        is_ordered = len(set(variables)) > 1 and holds_notation(*variables)
        if variables[1:] and (is_ordered or not _is_a_formula(fact, given)):
            return None
        for n, by in enumerate(variables):
            if (values := _matched([stated, variable], [body, by])) is not None:
                value = known.substituted(fact.rhs, values) if values else fact.rhs
                rest = [sp.Tuple(other, 1) for other in variables[:n] + variables[n + 1 :]]
                return sp.Expr.__new__(sp.Derivative, value, *rest) if rest else value
        return None

    return rewritten(line, replaced)


def _matched(patterns: Sequence[sp.Expr], uses: Sequence[sp.Expr]) -> dict | None:
    """The subscripts that turn each pattern into its use, or None if there are none."""
    values: dict[sp.Expr, sp.Expr] = {}
    for pattern, use in zip(patterns, uses, strict=True):
        are_entries = isinstance(pattern, sp.Indexed) and isinstance(use, sp.Indexed)
        if not (are_entries and (pattern.base, pattern.rank) == (use.base, use.rank)):
            if pattern != use or pattern.atoms(sp.Idx):
                return None
            continue
        for index, subscript in zip(pattern.indices, use.indices, strict=True):
            is_general = isinstance(index, sp.Idx) and is_in_range(subscript, index)
            if (values.setdefault(index, subscript) if is_general else index) != subscript:
                return None
    return {index: value for index, value in values.items() if index != value}
