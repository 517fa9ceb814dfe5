"""Use a given gradient as a formula, so that a Hessian can be found from it."""

from collections.abc import Sequence

import sympy as sp
from sympy.core.function import AppliedUndef

from .arrays import Gradient, Hessian, holds_notation
from .calls import defined_name
from .trees import names_in, rewritten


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
    """With ∂L/∂w = g(w) among the givens, and no formula for L, ∂²L/∂w∂v is ∂g/∂v."""
    lines, kept = list(lines), list(given)
    for fact in given:
        if fact.is_Equality and _is_a_formula(fact, given):
            lines = [_with_slope(line, fact) for line in lines]
            kept = [other for other in kept if other != fact or _is_needed(fact, lines, given)]
    return lines, kept


def _is_a_formula(fact: sp.Rel, given: Sequence[sp.Rel]) -> bool:
    """∂L/∂w = 0 and ∇f = λ∇g are about one point, as is any equation beside a formula for L."""
    body, variables = slope_of(fact.lhs)
    if len(variables) != 1 or not isinstance(body, sp.Symbol | AppliedUndef):
        return False
    values = {defined_name(other.lhs): other.rhs for other in given if _defines(other)}
    if (own := values.get(body.name)) is not None and defined_name(own) != body.name:
        return False
    reached = names_in(fact.rhs)
    for _ in values:
        reached |= names_in(*(values[name] for name in reached & values.keys()))
    has_a_slope = fact.rhs.has(sp.Derivative, Gradient)
    return defined_name(variables[0]) in reached and not (has_a_slope or body.name in reached)


def _defines(fact: sp.Rel) -> bool:
    return fact.is_Equality and not slope_of(fact.lhs)[1]


def _with_slope(line: sp.Expr, fact: sp.Rel) -> sp.Expr:
    body, (variable,) = slope_of(fact.lhs)

    def replaced(node: sp.Basic) -> sp.Basic | None:
        own, variables = slope_of(node)
        if own != body or variable not in variables:
            return None
        if len(set(variables)) > 1 and holds_notation(*variables):  # their order sets the shape
            return None
        variables.remove(variable)
        orders = [sp.Tuple(by, 1) for by in variables]
        return sp.Expr.__new__(sp.Derivative, fact.rhs, *orders) if orders else fact.rhs

    return rewritten(line, replaced)


def _is_needed(fact: sp.Rel, lines: Sequence[sp.Expr], given: Sequence[sp.Rel]) -> bool:
    """Whether the lines or the other givens still speak of what is differentiated."""
    name = slope_of(fact.lhs)[0].name
    others = (other for other in given if other != fact and defined_name(other.lhs) != name)
    return name in names_in(*lines, *others)
