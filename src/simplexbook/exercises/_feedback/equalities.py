"""Mark numbers that were each typed in several forms, as in `3/9 + 1/9 = 4/9 = 0.444`."""

import math
from collections.abc import Sequence
from itertools import pairwise

import numpy as np
import sympy as sp

from simplexbook.algebra._api import Line, Side, Unreadable, Working, value_of

from .mark import Mark, Verdict, refused, said, tell
from .rounding import Interval, agreeing, is_shortened, mark_values
from .values import Floats

_DRIFT = 0.02  # how far rounding the decimals in a formula is taken to move its value


def mark_chains(
    chains: Sequence[Sequence[Side]], expected: Floats, mistakes: Sequence, figures: int | None
) -> Mark:
    """Every form is a claim. The first that does not equal the next one fails the answer."""
    longest = [_without_roundings(chain) for chain in chains]
    for chain, wanted in zip(longest, expected, strict=True):
        right = agreeing(np.array([wanted]), figures)
        for side, following in pairwise(chain):
            are_right = right.holds(np.array([side.value, following.value]))
            if not are_right.all() and (are_right.any() or not _agree(side, following, figures)):
                return _unequal(side, following, is_last_right=right.holds(_last([chain])).item())
    exact = not any(chain[-1].digits for chain in longest)
    mark = mark_values(_last(longest), expected, mistakes, figures, exact)
    ends_in_one_figure = len(chains) == 1 and chains[0][-1].digits == 1
    if mark and ends_in_one_figure:
        return mark_values(_last(chains), expected, mistakes, figures)
    return mark


def mark_working(chains: Sequence[Sequence[Side]], figures: int | None) -> Mark | None:
    """Name the first false equality in the working above an answer, if there is one."""
    pairs = (pair for chain in chains for pair in pairwise(_without_roundings(chain)))
    false = next((pair for pair in pairs if not _agree(*pair, figures)), None)
    return _unequal(*false, is_last_right=True) if false else None


def doubt_in(working: Working, mark: Mark, right: Interval, values: Floats) -> Mark | None:
    """Refuse an answer that is right where its working is not, or the other way round."""
    is_above = values.size == 1 and right.holds(_last(working.chains)).any()
    if mark.verdict == "wrong" and is_above:
        return tell("unread", "It is not clear which number is your answer. Give it alone.")
    for one, other in (pair for sides in working.equations for pair in pairwise(sides)):
        points = (right.low.item(), values.item(), right.high.item())
        try:
            low, middle, high = (value_of(one, x) - value_of(other, x) for x in points)
        except Unreadable:
            low = middle = high = math.nan
        has_root = middle == 0 or (low * high <= 0 and (middle - low) * (high - middle) >= 0)
        if mark and not has_root:
            left, rest = (Line(side.expr, as_written=True).plain() for side in (one, other))
            words = f"Your answer was not found to solve {left} = {rest}. Correct or remove it."
            return refused(words)
    return None


def _last(chains: Sequence[Sequence[Side]]) -> Floats:
    return np.array([chain[-1].value for chain in chains])


def _without_roundings(chain: Sequence[Side]) -> list[Side]:
    """Keep the longer of a value and its rounding: `4/9 = 0.44` is marked as 4/9."""
    kept = [chain[0]]
    for side in chain[1:]:
        if _rounds(kept[-1], side):
            continue
        if _rounds(side, kept[-1]):
            kept.pop()
        kept.append(side)
    return kept


def _rounds(exact: Side, short: Side) -> bool:
    """Whether `short` is written in digits, and is `exact` rounded at the last of them."""
    values = np.array([short.value]), np.array([exact.value])
    return short.digits > 0 and is_shortened(*values, [short.digits]).item()


def _agree(one: Side, other: Side, figures: int | None) -> bool:
    return agreeing(np.array([one.value]), figures).holds(np.array([other.value])).item()


def _unequal(side: Side, following: Side, is_last_right: bool) -> Mark:
    """Name the false equality. It is not called wrong if rounded decimals could explain it."""
    lines = [Line(one.line.expr, as_written=True) for one in (side, following)]
    values = ["" if one.digits else f", which is {one.value:.6g}," for one in (side, following)]
    words = f"{{}}{values[0]} does not equal {{}}{values[1].rstrip(',')}."
    has_decimals = any(one.line.expr.has(sp.Float) and not one.digits for one in (side, following))
    verdict: Verdict = "wrong"
    if is_last_right and has_decimals and math.isclose(side.value, following.value, rel_tol=_DRIFT):
        verdict, words = "unread", f"{words} If its decimals are rounded, give only the result."
    else:
        words = f"Not yet: {words}"
    latex, plain = (f"${line.latex()}$" for line in lines), map(Line.plain, lines)
    return Mark(verdict, [said(words.format(*latex), words.format(*plain))])
