"""The interval that a variable lies in."""

from dataclasses import dataclass, replace
from functools import lru_cache

import sympy as sp

from .syntax import Unsupported


@dataclass(frozen=True)
class Bounds:
    """An interval of the real line, perhaps without 0. An integer's ends may hold a size, as K."""

    lower: sp.Expr = -sp.oo
    upper: sp.Expr = sp.oo
    lower_open: bool = True
    upper_open: bool = True
    nonzero: bool = False

    def above(self, limit: sp.Expr, strictly: bool) -> "Bounds":
        """Intersect with x > limit, or with x ≥ limit if not `strictly`."""
        tighter = self.lower is -sp.oo or _beats(limit, self.lower, 1, strictly)
        return replace(self, lower=limit, lower_open=strictly) if tighter else self

    def below(self, limit: sp.Expr, strictly: bool) -> "Bounds":
        """Intersect with x < limit, or with x ≤ limit if not `strictly`."""
        tighter = self.upper is sp.oo or _beats(limit, self.upper, -1, strictly)
        return replace(self, upper=limit, upper_open=strictly) if tighter else self

    def __and__(self, other: "Bounds") -> "Bounds":
        both = replace(self, nonzero=self.nonzero or other.nonzero)
        if other.lower is not -sp.oo:
            both = both.above(other.lower, other.lower_open)
        return both if other.upper is sp.oo else both.below(other.upper, other.upper_open)

    def integers(self) -> tuple[sp.Expr, sp.Expr]:
        """Return the least and the greatest whole number inside."""
        return _integers(self)

    def margins(self, value: sp.Expr) -> list[tuple[sp.Expr, bool]]:
        """List value − lower and upper − value for the finite ends, and whether each is open."""
        ends = [(self.lower, 1, self.lower_open), (self.upper, -1, self.upper_open)]
        return [(way * (value - end), is_open) for end, way, is_open in ends if not end.is_infinite]

    def describe(self, name: str) -> str:
        below = f"{self.lower} {'<' if self.lower_open else '≤'} " * (self.lower is not -sp.oo)
        above = f" {'<' if self.upper_open else '≤'} {self.upper}" * (self.upper is not sp.oo)
        return f"{below}{name}{above}" if below or above else f"{name} ≠ 0"


def _beats(new: sp.Expr, old: sp.Expr, direction: int, strictly: bool) -> bool:
    gain = direction * (new - old)
    if not gain.is_number:
        raise Unsupported(f"one variable is bounded by both {old} and {new}; keep one of them")
    return bool(gain > 0 or (gain == 0 and strictly))


@lru_cache(maxsize=1024)
def _integers(bounds: Bounds) -> tuple[sp.Expr, sp.Expr]:
    return _least(bounds.lower, bounds.lower_open), -_least(-bounds.upper, bounds.upper_open)


def _least(end: sp.Expr, is_open: bool) -> sp.Expr:
    if not end.is_number:
        return end + int(is_open)
    return sp.floor(end) + 1 if is_open else sp.ceiling(end)


@lru_cache(maxsize=1024)
def assumed_bounds(head: sp.Basic) -> Bounds:
    """Return what the assumptions of a symbol, an array or a function say."""
    sample = head(sp.S.Zero) if isinstance(head, sp.FunctionClass) else head
    nonzero = sample.is_zero is False
    if sample.is_negative is False:
        return Bounds().above(sp.S.Zero, nonzero)
    if sample.is_positive is False:
        return Bounds().below(sp.S.Zero, nonzero)
    return Bounds(nonzero=nonzero)
