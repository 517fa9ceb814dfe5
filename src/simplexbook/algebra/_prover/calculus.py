"""Symbolic differentiation. A derivative is undefined at a kink, so no rule covers one."""

from functools import lru_cache

import sympy as sp
from sympy.core.function import AppliedUndef

from .._language.cases import Above, Choice
from .._language.syntax import (
    NAMED,
    Partial,
    Prod,
    Side,
    Stuck,
    Total,
    arguments_of,
    variable_of,
    walk,
)

_SMOOTH = (
    *(sp.exp, sp.log, sp.sin, sp.cos, sp.tan, sp.atan, sp.sinh, sp.cosh, sp.tanh),
    *(sp.erf, sp.erfc, sp.gamma, sp.loggamma, sp.polygamma, sp.factorial, sp.beta),
)


def differentiate(expr: sp.Expr, by: sp.Expr) -> sp.Expr:
    """Differentiate by the sum, product and chain rules, with ∂z[k]/∂z[j] = δ(k, j)."""
    if isinstance(expr, NAMED) and variable_of(expr) == variable_of(by):
        return same_entry(expr, by)
    if isinstance(expr, (Side, Above)) or not any(_mentions(node, by) for node in walk(expr)):
        return sp.S.Zero
    if isinstance(expr, Total):
        return Total(expr.args[0], differentiate(expr.args[1], by))
    if isinstance(expr, Prod):
        index, body = expr.args
        return expr * Total(index, differentiate(body, by) / body)
    if isinstance(expr, (AppliedUndef, Partial)):
        return _chain_rule(expr, by)
    if isinstance(expr, Choice):
        return _by_cases(expr, by)
    if isinstance(expr, sp.Abs):
        return Side(expr.args[0]) * differentiate(expr.args[0], by)
    if isinstance(expr, (sp.Max, sp.Min)):
        return differentiate(without_extreme(expr), by)
    if isinstance(expr, (sp.Add, sp.Mul, sp.Pow, *_SMOOTH)):
        outer, stand_ins = _outer(expr.func, *(a if a.is_number else None for a in expr.args))
        back = dict(zip(stand_ins, expr.args, strict=True))
        inner = {s: differentiate(arg, by) for s, arg in back.items() if not s.is_number}
        return sp.Add(*(_slope(outer, s).xreplace(back) * d for s, d in inner.items() if d != 0))
    raise Stuck(f"no rule for the derivative of {expr.func.__name__}")


@lru_cache(maxsize=1024, typed=True)
def _outer(head: type, *numbers: sp.Expr | None) -> tuple[sp.Expr, list[sp.Expr]]:
    """`head` applied to the numbers, with a stand-in for each None, and those arguments."""
    stand_ins = [sp.Dummy() if number is None else number for number in numbers]
    return head(*stand_ins), stand_ins


_slope = lru_cache(maxsize=1024)(sp.diff)


def _by_cases(expr: Choice, by: sp.Expr) -> sp.Expr:
    """Differentiate each case. A test such as z = 0, which holds at one point alone, is stuck."""
    parts = []
    for test, value in expr.cases:
        differentiate(test, by)
        parts += [test, differentiate(value, by)]
    return Choice(expr.args[0], *parts)


def without_extreme(expr: sp.Expr) -> sp.Expr:
    """max(a, b) = (a + b + |a − b|)/2, and min has −|a − b|."""
    a, b = expr.args[0], expr.func(*expr.args[1:])
    return (a + b + (1 if isinstance(expr, sp.Max) else -1) * sp.Abs(a - b, evaluate=False)) / 2


def same_entry(use: sp.Expr, by: sp.Expr) -> sp.Expr:
    """Return Π δ(a, b) over the two uses' subscripts: 1 if they are one entry, else 0."""
    pairs = zip(arguments_of(use), arguments_of(by), strict=True)
    return sp.Mul(*(sp.KroneckerDelta(ours, theirs) for ours, theirs in pairs if ours != theirs))


def _mentions(node: sp.Basic, by: sp.Expr) -> bool:
    whole_array = isinstance(by, sp.Indexed) and node == by.base
    return whole_array or (isinstance(node, NAMED) and variable_of(node) == variable_of(by))


def _chain_rule(expr: sp.Expr, by: sp.Expr) -> sp.Expr:
    call, *slots = expr.args if isinstance(expr, Partial) else (expr,)
    result = sp.S.Zero
    for position, argument in enumerate(call.args):
        if not isinstance(argument, sp.IndexedBase):
            result += Partial(call, *slots, sp.Tuple(position)) * differentiate(argument, by)
        elif _mentions(argument, by):
            result += Partial(call, *slots, sp.Tuple(position, *by.indices))
    return result
