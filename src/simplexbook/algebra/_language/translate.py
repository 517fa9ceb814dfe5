"""Translate SymPy into the nodes of `syntax`. Anything not listed here is refused by name."""

from collections.abc import Iterator, Mapping
from functools import lru_cache
from itertools import count
from typing import NamedTuple

import sympy as sp
from sympy.core.function import AppliedUndef
from sympy.functions.elementary.piecewise import ExprCondPair

from .cases import Above, Choice, Vanishes
from .domains import guarded
from .extremes import Maximum, Minimum
from .magnitude import within_limits
from .opaque import STAND_INS
from .syntax import (
    NAMED,
    At,
    Det,
    Diff,
    Greatest,
    InverseEntry,
    Prod,
    Total,
    Unsupported,
    free_indices,
)

Bindings = Mapping[sp.Basic, sp.Expr]

FUNCTIONS = frozenset(
    getattr(sp, name)
    for names in (
        "exp log sin cos tan cot sec csc asin acos atan atan2",
        "sinh cosh tanh coth sech csch asinh acosh atanh",
        "erf erfc gamma loggamma polygamma beta factorial binomial harmonic",
        "Abs Max Min sign Heaviside floor ceiling Mod re im conjugate KroneckerDelta",
    )
    for name in names.split()
)
_CASES: tuple[type, ...] = (sp.Piecewise, ExprCondPair, sp.Rel, sp.And, sp.Or, sp.Not, sp.ITE)
_CASES += (Above, Vanishes, Choice)
_CONSTANTS = (sp.E, sp.pi, sp.EulerGamma, sp.I, sp.true, sp.false)
_FIRST_NUMBER = -(1 << 60)  # SymPy gives its own dummies positive numbers.
_UNSUPPORTED_ASSUMPTIONS = (
    "even odd prime composite irrational transcendental zero imaginary infinite"
)


class _Scope(NamedTuple):
    """What floats, bound indices and defined functions stand for, and numbers for new indices."""

    values: Bindings
    numbers: Iterator[int]


def standardize(expr: sp.Basic, values: Bindings, place: int = 0) -> sp.Expr:
    """Translate a SymPy expression. `values` maps floats and defined functions.

    Each part of a claim takes its own `place`, and so binds indices that no other part does. They
    are the same each time, so a chain's givens and earlier lines are translated once.
    """
    # SymPy takes Subs(q + x, x, 0) for Subs(q + y, y, 0), although q may be defined from x.
    varied = tuple(n.variables for n in sp.preorder_traversal(expr) if isinstance(n, sp.Subs))
    return _standardized(expr, varied, frozenset(values.items()), place)


@lru_cache(maxsize=2048, typed=True)
def _standardized(expr: sp.Basic, varied: tuple, values: frozenset, place: int) -> sp.Expr:
    with sp.evaluate(True):
        return _translate(expr, _Scope(dict(values), count(_FIRST_NUMBER + (place << 32))))


def _translate(expr: sp.Basic, scope: _Scope) -> sp.Expr:
    if isinstance(expr, (sp.Symbol, sp.Idx)):
        return _name(expr, scope)
    if isinstance(expr, sp.Float):
        return scope.values[expr]
    if isinstance(expr, sp.Rational) or (expr.is_Atom and expr in _CONSTANTS):
        return within_limits(expr)
    if isinstance(expr, sp.Indexed):
        _check_assumptions(expr.base)
        return expr.base[tuple(_translate(index, scope) for index in expr.indices)]
    if isinstance(expr, AppliedUndef):
        return _call(expr, scope)
    if isinstance(expr, (sp.Sum, sp.Product)):
        return _bind(Total if isinstance(expr, sp.Sum) else Prod, expr.function, expr.limits, scope)
    if isinstance(expr, Maximum):
        return _bind(Greatest, expr.function, expr.limits, scope)
    if isinstance(expr, Minimum):
        return -_bind(Greatest, sp.Mul(-1, expr.function, evaluate=False), expr.limits, scope)
    if isinstance(expr, sp.Derivative):
        return _derivative(expr, scope)
    if isinstance(expr, sp.Subs):
        return _substitution(expr, scope)
    if isinstance(expr, (Det, InverseEntry)):
        return expr.func(*(_translate(arg, scope) for arg in expr.args))
    if isinstance(expr, sp.UnevaluatedExpr):
        return _translate(expr.args[0], scope)
    if isinstance(expr, (sp.digamma, sp.trigamma)):
        return _translate(expr.rewrite(sp.polygamma, deep=False), scope)
    if isinstance(expr, sp.log) and len(expr.args) == 2:
        above, below = (_apply(sp.log, [_translate(arg, scope)]) for arg in expr.args)
        return _apply(sp.Mul, [above, _apply(sp.Pow, [below, sp.S.NegativeOne])])
    if expr.func in (sp.Add, sp.Mul, sp.Pow) or expr.func in FUNCTIONS or isinstance(expr, _CASES):
        return _apply(expr.func, [_translate(arg, scope) for arg in expr.args])
    if expr in (sp.oo, -sp.oo, sp.zoo, sp.nan):
        raise Unsupported(_no_number(expr))
    if isinstance(expr, sp.IndexedBase):
        raise Unsupported(f"{expr} is an array, and needs a subscript")
    raise Unsupported(f"the checker has no rule for {type(expr).__name__}")


def _no_number(expr: sp.Basic) -> str:
    if expr in (sp.oo, -sp.oo):
        return "infinity is not a real number"
    return "it has no value, because it divides by zero or takes the log of zero"


def _apply(head: type, args: list[sp.Expr]) -> sp.Expr:
    if head is sp.polygamma and not (args[0].is_Integer and 0 <= args[0] <= 20):
        raise Unsupported("the order of polygamma must be a whole number from 0 to 20")
    if head is sp.harmonic and len(args) != 1:
        raise Unsupported("the checker has no rule for a harmonic number with an order")
    if head is sp.KroneckerDelta and len(args) != 2:
        raise Unsupported("the checker has no rule for a KroneckerDelta with a range of its own")
    if (result := guarded(STAND_INS.get(head, head), args)) is sp.nan:
        raise Unsupported(_no_number(result))
    return result


def _name(expr: sp.Symbol | sp.Idx, scope: _Scope) -> sp.Expr:
    binders = [key for key in scope.values if isinstance(key, (sp.Symbol, sp.Idx))]
    binder = next((key for key in reversed(binders) if key.name == expr.name), None)
    if binder == expr:
        return scope.values[expr]
    if binder is not None:
        raise Unsupported(
            f"two different symbols are both called {expr.name}, and a sum runs over one of them; "
            "use one of them throughout"
        )
    if isinstance(expr, sp.Symbol):
        _check_assumptions(expr)
        return expr
    limits = [-sp.oo, sp.oo] if expr.lower is None else [expr.lower, expr.upper]
    limits = [limit if limit.is_infinite else _limit(limit, expr, scope) for limit in limits]
    if set(free_indices(*limits)) & {scope.values[key] for key in binders}:
        raise Unsupported(f"the range of {expr} depends on the index of a sum that it is inside")
    return sp.Idx(expr.label, tuple(limits))


@lru_cache(maxsize=1024)
def _check_assumptions(thing: sp.Expr) -> None:
    """Refuse assumptions such as `even`, which SymPy would use but the search would not obey."""
    if isinstance(thing, sp.IndexedBase) and not isinstance(thing.label, sp.Symbol):
        raise Unsupported(f"the checker has no rule for an array made of {thing.label}")
    if not thing.is_commutative:
        raise Unsupported(f"{thing} does not commute, and the checker works with real variables")
    if thing.is_real is False or (thing.is_complex and not thing.is_real):
        raise Unsupported(f"{thing} is complex, and the checker works with real variables")
    facts = [fact for fact in _UNSUPPORTED_ASSUMPTIONS.split() if getattr(thing, f"is_{fact}")]
    if facts or thing.is_integer is False:
        raise Unsupported(
            f"{thing} is declared {[*facts, 'not an integer'][0]}, and the checker understands "
            "only real, integer, nonzero and signs"
        )


def _call(call: AppliedUndef, scope: _Scope) -> sp.Expr:
    _check_assumptions(call)
    if call.is_integer:
        raise Unsupported(f"the function {call.func} has whole values; write it as an array")
    return scope.values.get(call.func, call.func)(
        *(arg if isinstance(arg, sp.IndexedBase) else _translate(arg, scope) for arg in call.args)
    )


def _limit(limit: sp.Expr, index: sp.Expr, scope: _Scope) -> sp.Expr:
    whole = None if limit.is_infinite else _translate(limit, scope)
    if whole is None or whole.is_integer is False:
        raise Unsupported(f"{index} runs to {limit}, and limits must be whole numbers")
    return whole


def _bind(kind: type, body: sp.Expr, limits: tuple, scope: _Scope) -> sp.Expr:
    if not limits:
        return _translate(body, scope)
    *inner, (name, *ends) = limits
    if len(ends) != 2 or not isinstance(name, (sp.Symbol, sp.Idx)):
        raise Unsupported(f"a sum or product over {name} needs an index with two limits")
    label = sp.Dummy(name.name, next(scope.numbers), integer=True)
    index = sp.Idx(label, tuple(_limit(end, name, scope) for end in ends))
    outer = {key: value for key, value in scope.values.items() if key != name}
    return kind(
        index, _bind(kind, body, tuple(inner), scope._replace(values=outer | {name: index}))
    )


def _derivative(expr: sp.Derivative, scope: _Scope) -> sp.Expr:
    body = _translate(expr.expr, scope)
    for variable, order in expr.variable_count:
        by = _translate(variable, scope)
        if not order.is_Integer or order > 6 or not isinstance(by, NAMED):
            raise Unsupported(
                f"the derivative in {variable} is not in a real variable, of an order up to 6"
            )
        for _ in range(order):
            body = Diff(body, by)
    return body


def _substitution(expr: sp.Subs, scope: _Scope) -> sp.Expr:
    pairs = list(zip(expr.variables, expr.point, strict=True))
    for position, (variable, value) in enumerate(pairs):
        if value.has(*expr.variables[position + 1 :]):
            raise Unsupported(f"it is unclear whether {variable} = {value} is put in first or last")
    indices = {v: _limit(value, v, scope) for v, value in pairs if isinstance(v, sp.Idx)}
    body = _translate(expr.expr, scope._replace(values={**scope.values, **indices}))
    for variable, value in pairs:
        if variable not in indices:
            place = _translate(variable, scope)
            if not isinstance(place, (sp.Symbol, sp.Indexed)):
                raise Unsupported(f"Subs can set a symbol or an entry, and {variable} is neither")
            body = At(body, place, _translate(value, scope))
    return body
