"""Multiply out, unless there would be too many terms to hold."""

import sympy as sp

from .magnitude import TooLarge, count_terms

_MOST_TERMS = 5000


@sp.cacheit
def expanded(expr: sp.Expr, **hints: bool) -> sp.Expr:
    """`sympy.expand`, or raise `TooLarge`. It also works inside functions."""
    for part in sp.preorder_traversal(expr := sp.sympify(expr, strict=True)):
        affordable(part)
    return sp.expand(expr, **hints)


def affordable(expr: sp.Expr) -> sp.Expr:
    """Give up by a count of the work, which is the same on every machine, and not by the clock."""
    if count_terms(expr) > _MOST_TERMS:
        raise TooLarge(f"it is too large to multiply out, at over {_MOST_TERMS:,} terms")
    return expr
