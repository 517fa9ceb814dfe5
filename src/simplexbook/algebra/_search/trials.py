"""Choose the sizes, index values and random points at which to compare a claim's two sides.

`marks` are the integers at which the claim may change its behaviour: see `critical_integers`.
"""

import math
import random
from collections.abc import Iterator, Sequence
from itertools import combinations, count, islice, pairwise, product

import sympy as sp

from .._language.cases import Above, Vanishes
from .._language.claim import Claim
from .._language.syntax import NAMED, OverRange, nodes_of
from .arithmetic import Undefined, arithmetic
from .evaluate import Evaluator
from .point import EvalPoint, IndexValues, Trace, intern
from .sample import Trial, TrialSample

_MAX_ASSIGNMENTS = 60
_MAX_MARKS = 12
_MAX_PAIRS = 6
_MAX_TERMS = 100
_LARGEST_SIZE = 5000
_MOST_ENTRIES = 12_000
_MOST_CONSTRAINED_ENTRIES = 150


def first_trials(claim: Claim) -> list[Trial]:
    """A few small cases, which refute nearly every false claim."""
    patterns = [(3, 2, 2), (2, 3, 2), (4, 2, 3), (1, 1, 1)]
    return [Trial(_sizes(claim, pattern), seed) for seed, pattern in enumerate(patterns)]


def simple_trials(claim: Claim) -> list[Trial]:
    """Small cases that make a readable counterexample. Those with values in (0, 1) come first."""
    styles = ["unit"] * 6 + ["spread"] * 6
    cases = zip(styles, [(3, 2, 2), (3, 2, 2), (2, 2, 2)] * 4, strict=True)
    return [Trial(_sizes(claim, p), 10 + n, style) for n, (style, p) in enumerate(cases)]  # type: ignore[arg-type]


def alike_trials(claim: Claim, lengths: Sequence[int]) -> list[Trial]:
    """Points with equal entries or equal arrays, where most inequalities are at their tightest."""
    most = _MOST_CONSTRAINED_ENTRIES // 4 if _is_constrained(claim) else _MOST_ENTRIES // 20
    depth = max(map(_depth, claim.expressions)) + bool(claim.indices)
    sizes = dict.fromkeys(_sizes(claim, (n,)) for n in lengths)
    cases = product(sizes, [("entries",), ("arrays",), ("entries", "arrays")])
    return [
        Trial(chosen, 400 + n, "unit", alike=alike)
        for n, (chosen, alike) in enumerate(cases)
        if max(chosen, default=0) <= 3 or max(math.prod(chosen), max(chosen) ** depth) <= most
    ]


def _depth(expr: sp.Basic) -> int:
    """How deeply sums are nested."""
    return max((1 + _depth(node.args[1]) for node in nodes_of(OverRange, expr)), default=0)


def descent_trials(claim: Claim) -> list[Trial]:
    """Small cases from which to walk downhill."""
    starts = [(2, "unit", 2), (2, "unit", 2), (2, "spread", 2), (2, "spread", 8), (3, "spread", 2)]
    return [Trial(_sizes(claim, (size,)), 600 + n, *s) for n, (size, *s) in enumerate(starts)]  # type: ignore[arg-type]


def size_trials(claim: Claim, marks: Sequence[int]) -> list[Trial]:
    """Combinations of the sizes 1 to 3, then one size at a time at its bounds and the `marks`.

    Several sizes that are large together come last.
    """
    places = range(len(claim.sizes))
    patterns = [*islice(product((1, 2, 3), repeat=len(places)), 27), *[(2, 3), (3, 1)] * 4]
    for position, size in enumerate(claim.sizes):
        least, greatest = claim.bounds((size, 0)).integers()
        ends = [int(end) for end in (least, greatest) if end.is_finite]
        for wanted in dict.fromkeys([*ends, 5, 6, 7, 11, *marks]):
            if max(least, 0) <= wanted <= min(greatest, _LARGEST_SIZE):
                patterns.append(tuple(-wanted - 1 if n == position else 2 for n in places))
    patterns += _large_together(claim, marks)
    trials = [Trial(_sizes(claim, pattern), 100 + n) for n, pattern in enumerate(patterns)]
    if marks:
        trials += [
            Trial(_sizes(claim, (2,)), 200 + n, "marks", marks=tuple(marks))
            for n in range(len(marks))
        ]
    return trials + _low_trials(claim, marks)


def _low_trials(claim: Claim, marks: Sequence[int]) -> list[Trial]:
    """Make a range empty, or a size 0 or negative, with values of each sign at each such size."""
    ordinary = _sizes(claim, (2,))
    found = [(sizes, sign) for sizes in _emptied(claim, 2) for sign in (-1, 1, 0, 0, 0, 0)]
    for position, size in enumerate(claim.sizes):
        least, greatest = claim.bounds((size, 0)).integers()
        low = [int(n) for n in (0, -1, -2, -3, -7, least, *marks) if -_LARGEST_SIZE <= n < 1]
        for value in dict.fromkeys(low):
            if least <= value <= greatest:
                found.append(((*ordinary[:position], value, *ordinary[position + 1 :]), 0))
    return [Trial(sizes, 500 + n, sign=sign) for n, (sizes, sign) in enumerate(found)]


def _emptied(claim: Claim, others: int, entries: int = 0) -> list[tuple[int, ...]]:
    """For each range in turn, sizes that leave it with just `entries`. The rest are `others`."""
    ordinary, found = _sizes(claim, (others,)), []
    for (position, size), length in product(enumerate(claim.sizes), claim.lengths):
        least, greatest = claim.bounds((size, 0)).integers()
        root = sp.expand(size - (length - entries) / (length.coeff(size) or sp.nan))
        if root.is_Integer and least <= root <= min(greatest, _LARGEST_SIZE):
            found.append((*ordinary[:position], int(root), *ordinary[position + 1 :]))
    return list(dict.fromkeys(found))


def edge_sizes(claim: Claim) -> list[tuple[int, ...]]:
    """Sizes at which a range is empty, or has its first entry. The other sizes are odd.

    A given about every entry of an empty range says nothing, so more points obey the givens there.
    """
    return list(dict.fromkeys([*_emptied(claim, 3), *_emptied(claim, 1, entries=1)]))


def _large_together(claim: Claim, marks: Sequence[int]) -> list[tuple[int, ...]]:
    """Each pair of sizes, and all of them, equal and then unequal. Any other size is 1 or 2.

    The product of the sizes is limited, and more so if constraints have to be solved at each point.
    """
    places = range(len(claim.sizes))
    groups = dict.fromkeys([tuple(places), *islice(combinations(places, 2), _MAX_PAIRS)])
    choices = [(n,) for n in sorted({3, 4, 5, 7, *marks}) if n > 2] + [(4, 9, 6), (9, 4, 6)]
    patterns = (
        tuple(choice[group.index(n) % len(choice)] if n in group else other for n in places)
        for group, choice, other in product(groups, choices, (1, 2))
        if len(group) > 1
    )
    most = _MOST_CONSTRAINED_ENTRIES if _is_constrained(claim) else _MOST_ENTRIES
    return [pattern for pattern in dict.fromkeys(patterns) if math.prod(pattern) <= most]


def _is_constrained(claim: Claim) -> bool:
    return bool(claim.constraints or claim.margins)


def extreme_trials(claim: Claim) -> Iterator[Trial]:
    """The ends of each interval, and points very near the origin and very far from it."""
    seeds = count(300)
    scales = [1e-6, 0.1, 10.0, 100.0, 1e3, 1e6, 1e12]
    for sizes in dict.fromkeys([_sizes(claim, (2,)), *edge_sizes(claim)]):
        for sign in (-1, 1, *[0] * (40 if nodes_of((Above, Vanishes), *claim.expressions) else 8)):
            yield Trial(sizes, next(seeds), "ends", sign=sign)
        for scale, sign in product(scales, (-1, 0, 1)):
            yield Trial(sizes, next(seeds), scale=scale, sign=sign)
        scales = [2.0, 20.0]


def _sizes(claim: Claim, pattern: tuple[int, ...]) -> tuple[int, ...]:
    """Assign the pattern's numbers to the sizes, cycling, and adjust each to its bounds.

    A number n below the lower bound becomes bound + n − 1. To ask for n itself, pass −n − 1.
    A size that cannot be positive counts down from its upper bound.
    """
    sizes = []
    for position, size in enumerate(claim.sizes):
        least, greatest = claim.bounds((size, 0)).integers()
        wanted = pattern[position % len(pattern)]
        if greatest < 1:
            sizes.append(int(max(greatest - abs(wanted) + 1, least)))
            continue
        wanted = -wanted - 1 if wanted < 0 else wanted if wanted >= least else least + wanted - 1
        sizes.append(int(min(wanted, greatest)))
    return tuple(sizes)


def critical_integers(claim: Claim) -> list[int]:
    """List the integers near the claim's constants, and near where its sums change sign.

    The search calls these marks, and tries them as sizes, indices and values.
    """
    centres = []
    for expr in nodes_of((sp.Add, sp.Max, sp.Min, sp.KroneckerDelta, sp.Rel), *claim.expressions):
        differences = [expr] if expr.is_Add else [a - b for a, b in pairwise(expr.args)]
        centres += [root for each in differences for root in _sign_changes(each, claim)]
    numbers = nodes_of(sp.Rational, *claim.expressions)
    centres += [sign * int(n) for sign in (1, -1) for n in sorted(numbers, key=abs, reverse=True)]
    far = list(dict.fromkeys(centre for centre in centres if abs(centre) > 2))[:_MAX_MARKS]
    return list(dict.fromkeys(centre + shift for centre in far for shift in (0, 1, -1, 2)))


def _sign_changes(expr: sp.Expr, claim: Claim) -> Iterator[int]:
    """Find by bisection each n such that `expr` changes sign between the integers n and n + 1."""
    symbols = expr.free_symbols
    if len(symbols) != 1 or any(leaf.args for leaf in nodes_of(NAMED, expr)):
        return
    (symbol,) = symbols
    if not (symbol.is_integer or symbol in claim.sizes) or expr.has(sp.exp, sp.gamma, sp.factorial):
        return

    evaluator, mp = Evaluator(claim), arithmetic(40)

    def is_positive(n: int) -> bool:
        point = EvalPoint({symbol: n}, lambda _: mp.mpf(n), mp, mp.eps**0.3, Trace(_MAX_TERMS))
        try:
            value = evaluator.value(expr, point, {symbol: n})
        except Undefined:
            return False
        return not value.imag and value.real > 0

    powers = [4**n for n in range(9)]
    grid = [*(-n for n in reversed(powers)), 0, *powers]
    for (low, below), (high, above) in pairwise((n, is_positive(n)) for n in grid):
        if below != above:
            while high - low > 1:
                middle = (low + high) // 2
                low, high = (middle, high) if is_positive(middle) == below else (low, middle)
            yield low


def index_choices(sample: TrialSample, marks: Sequence[int]) -> list[IndexValues]:
    """Choose values for the free indices: those near an end, a size, a mark or another index."""
    evaluator, point = sample.space.evaluator, sample.point
    rng = random.Random(sample.trial.seed)
    assignments: list[IndexValues] = [{}]
    for index in map(intern, sample.space.claim.indices):
        extended = []
        for assignment in assignments:
            lower, upper = evaluator.ends(index, point, assignment)
            known = [
                0,
                *assignment.values(),
                *point.sizes.values(),
                *filter(math.isfinite, (lower, upper)),
            ]
            values = {int(n) + shift for n in known for shift in (0, 1, -1, 2, -2)} | set(marks)
            inside = sorted(
                (n for n in values if lower <= n <= upper), key=lambda n: (n < 1, abs(n))
            )
            extended += [{**assignment, index: value} for value in inside]
        kept = sorted(rng.sample(range(len(extended)), min(len(extended), _MAX_ASSIGNMENTS)))
        assignments = [extended[n] for n in kept]
    apart = sample.space.claim.apart
    return [at for at in assignments if all(evaluator.value(gap, point, at) for gap in apart)]
