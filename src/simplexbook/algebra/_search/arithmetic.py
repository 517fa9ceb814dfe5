"""The checker's functions in mpmath. A result that is only rounding error becomes exactly 0."""

from collections.abc import Callable, Sequence
from functools import cache, lru_cache, reduce
from operator import mul
from typing import Any

import mpmath

Number = Any

_GUARD_BITS = 30
_LARGEST_ARGUMENT = 10**7
_MOST_BITS = 2 * _LARGEST_ARGUMENT
_MOST_WHOLE_BITS = 1000


class Undefined(ArithmeticError):
    """The expression has no value at this point."""


class OutOfReach(Undefined):
    """It may have a value, but one that would take too long to compute."""


def arithmetic(digits: int) -> mpmath.MPContext:
    """The precision is set each time, since a computation that was stopped may have raised it."""
    context = _context(digits)
    context.dps = digits
    return context


@cache
def _context(digits: int) -> mpmath.MPContext:
    return mpmath.MPContext()


def add(mp: mpmath.MPContext, terms: Sequence[Number]) -> Number:
    """Add, and return exactly 0 where the terms cancel to within rounding."""
    total = mp.fsum(terms)
    if total and (size := mp.mag(total)) < -mp.prec // 3:
        return mp.zero if size < max(map(mp.mag, terms)) - mp.prec + _GUARD_BITS else total
    return total


def multiply(mp: mpmath.MPContext, factors: Sequence[Number]) -> Number:
    """`mp.fprod` takes twice as long for two factors."""
    return reduce(mul, factors) if factors else mp.one


def cleaned(mp: mpmath.MPContext, x: Number) -> Number:
    """Drop an imaginary part that is only rounding, since it would choose a log's branch."""
    if isinstance(x, mp.mpc) and abs(x.imag) <= mp.ldexp(abs(x.real), _GUARD_BITS - mp.prec):
        return x.real
    return x


def integer(mp: mpmath.MPContext, x: Number) -> int:
    """Convert a subscript or a limit."""
    if isinstance(x, int):
        return x
    if not mp.isint(x):
        raise Undefined
    if mp.mag(x) > _MOST_WHOLE_BITS:
        raise OutOfReach
    return int(x.real)


def real(x: Number) -> Number:
    if x.imag:
        raise Undefined
    return x.real


def apply(mp: mpmath.MPContext, name: str, arguments: Sequence[Number]) -> Number:
    """Evaluate the function that SymPy calls `name`."""
    return _applied(mp, mp.prec, name, *arguments)


@lru_cache(maxsize=4096, typed=True)
def _applied(mp: mpmath.MPContext, precision: int, name: str, *given: Number) -> Number:
    """Most arguments recur: at other indices, beside a derivative's point and on the next line."""
    arguments = [cleaned(mp, argument) for argument in given]
    limited = () if name in _AT_ANY_SIZE else arguments[name == "Pow" :]
    if not all(abs(x) < _LARGEST_ARGUMENT for x in limited):
        raise OutOfReach
    if any(x and abs(mp.mag(x)) > _MOST_BITS for z in arguments for x in (z.real, z.imag)):
        raise OutOfReach
    try:
        if name in _OF_REALS:
            value = mp.mpf(_OF_REALS[name](mp, *map(real, arguments)))
        else:
            value = getattr(mp, _IN_MPMATH.get(name, name))(*arguments)
    except (ValueError, ZeroDivisionError):
        raise Undefined from None
    except (OverflowError, mp.NoConvergence):
        raise OutOfReach from None
    if not mp.isfinite(value):
        raise Undefined
    if name in _ROUNDED_AT_ROOTS and abs(value) < mp.ldexp(
        abs(arguments[0]), _GUARD_BITS - precision
    ):
        return mp.zero if abs(arguments[0]) < 100 else value
    return cleaned(mp, value)


def _floor(mp: mpmath.MPContext, x: Number) -> Number:
    nearest = mp.nint(x)
    return mp.floor(x) if add(mp, [x, -nearest]) else nearest


def _atan2(mp: mpmath.MPContext, y: Number, x: Number) -> Number:
    return mp.atan2(y, x) if x or y else mp.nan


_OF_REALS: dict[str, Callable[..., Number]] = {
    "Max": lambda _, *xs: max(xs),
    "Min": lambda _, *xs: min(xs),
    "Heaviside": lambda _, x, at_zero: x > 0 if x else at_zero,
    "Above": lambda _, x: x > 0,
    "Vanishes": lambda _, x: not x,
    "floor": _floor,
    "ceiling": lambda mp, x: -_floor(mp, -x),
    "Mod": lambda mp, x, m: add(mp, [x, -m * _floor(mp, x / m)]),
    "atan2": _atan2,
    "KroneckerDelta": lambda mp, x, y: not add(mp, [x, -y]),
}
_IN_MPMATH = {"Abs": "fabs", "Pow": "power", "conjugate": "conj", "polygamma": "psi"}
_AT_ANY_SIZE = frozenset(["log", "Abs", "sign", "re", "im", "atan", "loggamma", *_OF_REALS])
_ROUNDED_AT_ROOTS = frozenset(["log", "sin", "cos", "tan"])
