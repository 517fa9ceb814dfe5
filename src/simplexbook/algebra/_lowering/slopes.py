"""Put a given derivative's formula in its place, so that a Hessian follows from a gradient."""

from collections.abc import Sequence
from functools import reduce

import sympy as sp
from sympy.core.function import AppliedUndef

from .._language.syntax import Unsupported
from .arrays import Array, Gradient, Hessian, holds_notation
from .calls import defined_name
from .definitions import Definitions, is_in_range
from .trees import equal, names_in, open_indices, product, rewritten, total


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
        slopes = map(slope_of, sp.preorder_traversal(sp.Tuple(*lines, *others)))
        varied = (body for body, by in slopes if set(map(defined_name, by)) - {name})
        is_a_letter = isinstance(fact.rhs, sp.Symbol | Array)
        if name not in _reached(sp.Tuple(*varied), given):
            kept = others
        elif name in _reached(fact.rhs, given):  # the search would meet it with a constant function
            raise Unsupported(f"the given slope of {name} holds {name}, so define {name} itself")
        elif is_a_letter and defined_name(fact.rhs) not in _values(given):
            kept = [*others, equal(fact.rhs, fact.lhs)]  # ∂L/∂z = δ defines δ
    return lines, kept


def _reached(expr: sp.Basic, given: Sequence[sp.Rel], stop: str = "") -> set[str]:
    """The names in `expr`, and in their definitions other than that of `stop`."""
    values, reached = _values(given), names_in(expr)
    for _ in values:
        reached |= names_in(*(values[name] for name in reached & values.keys() - {stop}))
    return reached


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
    return defined_name(slope_of(fact.lhs)[1][0]) in _reached(fact.rhs, given)


def _with_slope(line: sp.Expr, fact: sp.Rel, given: Sequence[sp.Rel]) -> sp.Expr:
    stated, (variable,) = slope_of(fact.lhs)
    known = Definitions([], names_in(line, *given), sp.Id)

    def replaced(node: sp.Basic) -> sp.Basic | None:
        body, variables = slope_of(node)
        is_ordered = len(set(variables)) > 1 and holds_notation(*variables)
        if variables[1:] and (is_ordered or not _is_a_formula(fact, given)):
            return None
        if len(variables) == 1 and _is_through(body, variables[0], fact, given):
            return chain_rule(body, variables[0])
        for n, by in enumerate(variables):
            if (values := _matched([stated, variable], [body, by])) is not None:
                value = known.substituted(fact.rhs, values) if values else fact.rhs
                rest = variables[:n] + variables[n + 1 :]
                return rewritten(_slope(value, rest), replaced) if rest else value
        return None

    def chain_rule(body: sp.Expr, by: sp.Expr) -> sp.Expr | None:
        """∂F/∂z = Σₖ (∂F/∂pₖ)(∂pₖ/∂z)."""
        fresh = {index: known.fresh(index) for index in open_indices(stated)}
        inner = rewritten(stated, fresh.get)
        if (slope := replaced(_slope(inner, [by]))) is None:
            return None
        return reduce(total, fresh.values(), product([_slope(body, [inner]), slope]))

    return rewritten(line, replaced)


def _slope(body: sp.Expr, variables: Sequence[sp.Expr]) -> sp.Expr:
    orders = [sp.Tuple(variable, 1) for variable in variables]
    return sp.Expr.__new__(sp.Derivative, body, *orders) if orders else body


def _is_through(body: sp.Expr, by: sp.Expr, fact: sp.Rel, given: Sequence[sp.Rel]) -> bool:
    """Whether `body` depends on `by` only through the p of a given ∂p/∂z or ∂pₖ/∂zⱼ."""
    stated, name = slope_of(fact.lhs)[0], _name_varied(fact.lhs)
    is_general = not stated.is_Indexed or [*stated.indices] == open_indices(stated)
    is_itself = type(body) is type(stated) and defined_name(body) == name
    reached = _reached(rewritten(body, {stated: sp.Symbol(name)}.get), given, stop=name)
    others = (_name_varied(other.lhs) for other in given if other != fact)
    is_alone = (
        defined_name(by) not in reached and name not in _reached(by, given) and not any(others)
    )
    return is_general and not is_itself and name in reached and is_alone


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
