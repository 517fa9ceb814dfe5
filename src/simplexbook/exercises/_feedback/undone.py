"""Find what is still to be worked out in a right answer."""

from collections.abc import Iterable, Mapping
from typing import Any

import sympy as sp

from simplexbook.algebra._api import arrays, chance, expanded

from .causes import flattened
from .reading import open_indices

UNDONE = {
    sp.Derivative: "A derivative is still to be worked out.",
    sp.Subs: "A substitution is still to be made.",
    arrays.Gradient: "A gradient is still to be worked out.",
    arrays.Hessian: "A Hessian is still to be worked out.",
    chance.Expectation: "An expectation is still to be worked out.",
    chance.Variance: "A variance is still to be worked out.",
    chance.Covariance: "A covariance is still to be worked out.",
    chance.Probability: "A probability is still to be worked out.",
}
_ANY_INDEX = sp.Dummy(integer=True)


def left_undone(
    line: sp.Expr, without: Mapping[Any, str], allowed: Iterable[sp.Expr]
) -> str | None:
    """The words for the first thing that `line` may not hold. The arguments are as in `Algebra`."""
    excused = set(map(_canonical, allowed))
    barred = UNDONE | {flattened(part): why for part, why in without.items()}
    parts = [_as_function(x) for x in sp.preorder_traversal(line) if isinstance(x, sp.Expr)]
    for pattern, why in barred.items():
        found = (part for part in parts if matches(part, pattern))
        if any(_canonical(part) not in excused or _cancels(part) for part in found):
            return why
    return None


def _canonical(part: sp.Expr) -> sp.Expr:
    """Return a canonical form, in which a sum loses its index's name and constant factors."""
    part = flattened(part).xreplace({u: sp.Symbol(u.name, real=True) for u in part.atoms(sp.Dummy)})
    if isinstance(part, sp.Sum) and len(part.limits) == 1:
        ((index, lower, upper),) = part.limits
        factors = sp.Mul.make_args(sp.factor_terms(part.function))
        term = sp.Mul(*(factor for factor in factors if index in open_indices(factor)))
        return sp.Sum(term.xreplace({index: _ANY_INDEX}), (_ANY_INDEX, lower, upper))
    return expanded(part, power_exp=False)


def _cancels(part: sp.Expr) -> bool:
    """Whether a symbol is still to be cancelled, as C is in log(LC/C)."""
    return bool(part.free_symbols - flattened(part).free_symbols)


def _as_function(part: sp.Expr) -> sp.Expr:
    """Write e**x as exp(x), so that barring `exp` bars both."""
    return sp.exp(part.exp, evaluate=False) if part.is_Pow and part.base is sp.E else part


def matches(part: Any, pattern: Any) -> bool:
    if isinstance(pattern, type):
        return part == pattern or isinstance(part, pattern)
    if isinstance(pattern, sp.IndexedBase):
        return isinstance(part, sp.Indexed | arrays.Array) and part.args[0] == pattern
    return isinstance(part, sp.Basic) and flattened(part) == pattern
