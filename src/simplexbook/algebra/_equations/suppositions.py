"""Tell an equation that is to be solved from a false identity, where no word says which it is."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from typing import Literal

import sympy as sp
from sympy.core.function import AppliedUndef

from .._deadline import LIMITS
from .._language.syntax import Unsupported, Variable, is_call, variables_in
from .._lowering.arrays import Array, Entry, Gradient, Hessian, Upper
from .._lowering.calls import defined_name
from .._lowering.chance import Covariance, Expectation, Variance
from .._lowering.trees import names_in
from .consequence import can_hold, check_consequence
from .system import Equation, System

Role = Literal["supposed", "claimed", "unclear"]

SLOPES = (sp.Derivative, Gradient, Hessian)
_LONE = (sp.Symbol, sp.Indexed, Array, Entry, Upper, AppliedUndef)


def role_of(
    equation: sp.Eq, above: Sequence[Equation], below: Iterable[Equation], given: Sequence[sp.Rel]
) -> Role:
    """Say whether `equation`, which is no identity, is where some solving starts.

    `above` and `below` are the other equations that are no identities. A supposed one is the first,
    or sets a derivative in a new variable to 0. Some point obeys it, and one below needs it. It is
    no rearrangement of the equations among the givens.
    """
    if above and not _sets_new_slope(equation, above):
        return "claimed"
    with sp.evaluate(True), suppress(Unsupported, *LIMITS):
        left, right = variables_of_sides(equation, given)
        if _states_a_slope(equation, left, right):
            return "claimed"
        if not equation.has(*SLOPES) and left | right <= _constrained(equation, given):
            is_solved = len(left | right) < 3 and next(iter(below), None) is not None
            return "unclear" if is_solved and can_hold([equation], given) else "claimed"
        # Both sides of (x + 1)² = x² + 1 are formulas in the same letters, as an identity's are.
        shared = left & right if left <= right or right <= left else set()
        shared = set() if _is_a_recurrence(equation) else shared
        defined = _defined_names(given) if shared else set()
        defined = defined if defined & names_in(equation) else set()
        related = []
        for later in below:
            one, other = variables_of_sides(later, given)
            related += [later] * bool((one | other) & (left | right))
            if _is_solving(later, one, other, shared, defined) if shared else related:
                return "supposed" if can_hold([*above, equation], given) else "claimed"
        if defined and all(_rearranges(later, defined) for later in related):
            return "claimed"
        if related and check_consequence(related[0], [*above, equation], given).holds:
            is_a_value = not defined and any(side.is_Symbol for side in equation.args)
            return "supposed" if is_a_value else "unclear"
    return "claimed"


def _is_solving(
    later: Equation,
    one: set[Variable],
    other: set[Variable],
    shared: set[Variable],
    defined: set[str],
) -> bool:
    """Solving shows itself by bringing one of the `shared` letters to one side.

    Where the givens have `defined` names in the equation, that letter has to stand alone.
    """
    moved = {head.name for head, _ in (one ^ other) & shared}
    alone = {defined_name(side) for side in later.args if isinstance(side, _LONE)}
    return bool(moved & alone if defined else moved)


def _rearranges(later: Equation, defined: set[str]) -> bool:
    """Whether it still holds a defined name, and has not given anything a number for its value."""
    return bool(defined & names_in(later)) and not any(side.is_number for side in later.args)


def _defined_names(given: Sequence[sp.Rel]) -> set[str]:
    equations = (fact for fact in given if fact.is_Equality and isinstance(fact.lhs, _LONE))
    inputs = {defined_name(fact.lhs): names_in(fact.rhs) for fact in equations}
    return {name for name, used in inputs.items() if used and name not in used}


def _constrained(equation: sp.Eq, given: Sequence[sp.Rel]) -> set[Variable]:
    """The variables of the given equations that define nothing, such as wᵀx + b = 0."""
    claim = System(equation, [], given).claim
    return claim.reach(variables_in(*(side for fact in claim.constraints for side in fact[1:])))


def _is_a_recurrence(equation: sp.Eq) -> bool:
    """Whether it is the like of w_{t+1} = w_t − η g."""
    head = equation.lhs
    is_next = isinstance(head, sp.Indexed | Entry | Upper) and head.args[1].is_Add
    return is_next and not equation.rhs.has(head)


def _sets_new_slope(equation: sp.Eq, above: Sequence[Equation]) -> bool:
    def varied(*exprs: sp.Basic) -> set[sp.Basic]:
        slopes = sp.Tuple(*exprs).atoms(*SLOPES)
        return {s.variables[0] if isinstance(s, sp.Derivative) else s.args[1] for s in slopes}

    return any(side.is_zero for side in equation.args) and bool(varied(equation) - varied(*above))


def _states_a_slope(equation: sp.Eq, left: set[Variable], right: set[Variable]) -> bool:
    """d/dx x² = x says what the slope is. d/dx x² = 0 and d/dx x² = λ ask where it has a value.

    The same goes for a mean or a variance.
    """
    has_slope = [side.has(*SLOPES, Expectation, Variance, Covariance) for side in equation.args]
    inside, other = (left, right) if has_slope[0] else (right, left)
    return sum(has_slope) == 1 and bool(other) and other <= inside


def variables_of_sides(equation: Equation, given: Sequence[sp.Rel]) -> list[set[Variable]]:
    """What each side depends on, once definitions are written out. Sizes do not count."""
    claim = System(equation, [], given).claim
    fixed = claim.definitions.keys() | {(size, 0) for size in claim.sizes}
    found = (claim.reach(variables_in(side)) - fixed for side in (claim.left, claim.right))
    return [{variable for variable in side if not is_call(variable)} for side in found]
