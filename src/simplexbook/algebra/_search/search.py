"""Look for a point at which the two sides of a claim differ."""

import math
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import chain, product

import sympy as sp

from .._language.claim import Claim
from .._language.syntax import Hidden, Unsupported, Variable, is_call, nodes_of, variables_in
from .arithmetic import Number, OutOfReach, Undefined
from .evaluate import Outside
from .kinks import around_kinks
from .point import Entry, EvalPoint, IndexValues
from .sample import Space, Trial, TrialSample
from .trials import (
    critical_integers,
    edge_sizes,
    extreme_trials,
    first_trials,
    index_choices,
    simple_trials,
    size_trials,
)

_DIGITS = 40
MOST_DIGITS = 2500
_FIGURES = (1, 2, 3, 4, 6, 10, 20)


@dataclass(frozen=True)
class Comparison:
    """The two sides' values at one size, choice of indices and point.

    `figures` is how many digits to show. `defined` holds the values there of the defined variables
    that the left side uses.
    """

    sizes: dict[sp.Symbol, int]
    scope: IndexValues
    values: dict[Entry, Number]
    left: Number
    right: Number
    agree: bool
    figures: int = 4
    defined: dict[Entry, Number] = field(default_factory=dict)


class Search:
    """Each stage adds to `comparisons`, and says whether the two sides have agreed so far."""

    def __init__(self, claim: Claim, also_shown: Iterable[sp.Expr] = ()) -> None:
        self.claim, self.space, self.digits = claim, Space(claim), _digits_needed(claim)
        self.comparisons: list[Comparison] = []
        self.points_found = 0
        self.left_gaps: list[tuple[Trial, IndexValues]] = []
        self._relevant = claim.reach(variables_in(claim.left, claim.right, *also_shown))
        named = variables_in(claim.left) & claim.definitions.keys()
        hidden = {variable for variable in self._relevant if isinstance(variable[0], Hidden)}
        self._drawn = {
            variable
            for variable in self._relevant - hidden
            if not is_call(variable)
            if variable not in claim.definitions or _is_built_from_hidden(claim, variable)
        }
        self._defined = {v for v in named - hidden - self._drawn if not is_call(v)}
        self._marks: list[int] = []
        self._has_points: dict[tuple[int, ...], bool] = {}
        self._refuted: TrialSample | None = None
        self._finer: dict[tuple[TrialSample, int], TrialSample] = {}

    def try_small_cases(self) -> bool:
        """Compare at every index of a few small cases, so that a pattern of errors can be named."""
        for sample in self._samples(first_trials(self.claim)):
            self.comparisons += self._compare(sample, absolute_tolerance=True)
        return self._refuted is None

    def find_a_point(self) -> bool:
        """Go on until some point has obeyed the givens and given both sides a value."""
        if not self.comparisons:
            self._marks = critical_integers(self.claim)
            for sample in self._samples(size_trials(self.claim, self._marks)):
                self.comparisons += self._compare(sample)
                if self.comparisons:
                    break
        return self._refuted is None

    def try_hard_cases(self) -> bool:
        """Try more sizes, the ends of intervals, extreme scales and kinks.

        The last three run only if an ordinary point was compared, since at extreme scales rounding
        can make any constraint seem to hold.
        """
        self._marks = critical_integers(self.claim)
        near = [*first_trials(self.claim), *size_trials(self.claim, self._marks)]
        if self._visit(self._samples(near)) and self.comparisons:
            return self._visit(self._samples(extreme_trials(self.claim))) and self._visit(
                self._kinks()
            )
        return self._refuted is None

    def counterexample(self) -> Comparison:
        """Prefer round numbers that could be probabilities, and sides that are real."""
        assert self._refuted is not None
        simple = ((sample, 1) for sample in self._samples(simple_trials(self.claim)))
        options = []
        for sample, figures in chain(simple, product([self._refuted], _FIGURES)):
            with suppress(Undefined, Unsupported):
                self._draw_everything(sample)
                wrong = [
                    c
                    for c in self._compare(sample.rounded(figures), max(4, figures))
                    if not c.agree
                ]
                if plain := [c for c in wrong if not (c.left.imag or c.right.imag)]:
                    return plain[0]
                options += wrong
        return [*options, *(c for c in self.comparisons if not c.agree)][0]

    def _draw_everything(self, sample: TrialSample) -> None:
        for scope in index_choices(sample, self._marks):
            with suppress(Undefined):
                self._sides(sample, sample.point, scope)

    def _samples(self, trials: Iterable[Trial]) -> Iterator[TrialSample]:
        """BBᵀ = C has no solution if B is too narrow, and finding that out is slow.

        So large, unequal sizes are left out if sizes in that order have only ever failed.
        """
        for trial in trials:
            order = tuple(sorted({*trial.sizes}).index(size) for size in trial.sizes)
            is_spare = any(order) and max(trial.sizes) > 3 and self.comparisons
            if is_spare and not self._has_points.get(order, True):
                continue
            try:
                sample = TrialSample(self.space, trial, self.digits)
            except Undefined:
                self._has_points.setdefault(order, False)
                continue
            self._has_points[order] = True
            self.points_found += 1
            yield sample

    def _kinks(self) -> Iterator[TrialSample]:
        trials = first_trials(self.claim)[1::2]
        usual = [trial.sizes for trial in trials]
        trials += [Trial(sizes, 4) for sizes in edge_sizes(self.claim) if sizes not in usual]
        for start in self._samples(trials):
            with suppress(Undefined):
                scopes = index_choices(start, ())
                for scope in scopes[:1] + scopes[1:][-2:]:
                    yield from around_kinks(start, scope)

    def _visit(self, samples: Iterable[TrialSample]) -> bool:
        for sample in samples:
            self.comparisons += self._compare(sample)
            if self._refuted:
                return False
        return True

    def _compare(
        self, sample: TrialSample, figures: int = 4, absolute_tolerance: bool = False
    ) -> list[Comparison]:
        """Compare the sides at each choice of indices where both have a value.

        With `absolute_tolerance`, a difference below 10^-digits counts as agreement, however small
        the sides are.
        """
        results = []
        with suppress(Undefined):
            for scope in index_choices(sample, self._marks):
                with suppress(Undefined):
                    results.append((scope, *self._judge(sample, scope, absolute_tolerance)))
        computed = {e: x for e, x in sample.point.known.items() if isinstance(e, tuple)}
        values = {e: x for e, x in (computed | sample.values).items() if e[0] in self._drawn}
        sizes = dict(sample.point.sizes)
        if self._refuted is None and not all(agree for *_, agree in results):
            self._refuted = sample
        defined = {entry: x for entry, x in computed.items() if entry[0] in self._defined}
        return [
            Comparison(sizes, at, values, a, b, same, figures, defined)
            for at, a, b, same in results
        ]

    def _judge(
        self, sample: TrialSample, scope: IndexValues, absolute_tolerance: bool
    ) -> tuple[Number, Number, bool]:
        """Return both sides, and whether they agree.

        A difference counts only if it stays the same at twice the digits, and then at enough digits
        for the largest and smallest intermediate values. If it shrinks, it was rounding.
        """
        left, right = self._sides(sample, sample.point, scope)
        tolerance = sample.mp.mpf(10) ** -self.digits * max(
            abs(left), abs(right), int(absolute_tolerance)
        )
        if abs(left - right) <= tolerance:
            return left, right, True
        digits, measured = 2 * self.digits, False
        while digits <= MOST_DIGITS:
            if (sample, digits) not in self._finer:
                self._finer[sample, digits] = sample.refined(digits)
            finer = self._finer[sample, digits]
            point = finer.point if measured else finer.fresh_point(span=0)
            finer.residuals(point)
            new = self._sides(finer, point, scope)
            gap, new_gap = left - right, new[0] - new[1]
            left, right = (
                0 * x if abs(x) < abs(old) * 1e-10 else x
                for x, old in zip(new, (left, right), strict=True)
            )
            if abs(new_gap) < abs(gap) * 1e-10:
                return left, right, True
            if abs(new_gap - gap) > abs(gap) / 1000:
                break
            enough = 40 * math.ceil((self.digits + (point.trace.span or 0) * 0.7) / 40)
            if measured or enough <= digits:
                return left, right, False
            digits, measured = enough, True
        raise Undefined

    def _sides(
        self, sample: TrialSample, point: EvalPoint, scope: IndexValues
    ) -> tuple[Number, Number]:
        value = self.space.evaluator.value
        try:
            right = value(self.claim.right, point, scope)
            try:
                return value(self.claim.left, point, scope), right
            except Undefined as error:
                if not isinstance(error, OutOfReach):
                    self.left_gaps.append((sample.trial, scope))
                raise
        except Outside as error:
            raise Unsupported(str(error)) from None


def _is_built_from_hidden(claim: Claim, variable: Variable) -> bool:
    sources = variables_in(claim.definitions[variable].body) - claim.definitions.keys()
    return variable[1] > 0 and any(isinstance(head, Hidden) for head, _ in sources)


def _digits_needed(claim: Claim) -> int:
    """Allow for the claim's smallest and longest constants, so that 10⁻¹⁰⁰ is not taken for 0."""
    extra = 0.0
    for constant in nodes_of((sp.Rational, sp.exp), *claim.expressions):
        if constant.is_Rational:
            extra = max(extra, math.log10(max(abs(constant.p), constant.q)))
        elif constant.args[0].is_Rational:
            extra = max(extra, float(min(abs(constant.args[0]), 10**4)) / math.log(10))
    return min(_DIGITS + 10 * math.floor(extra / 10 + 0.5), MOST_DIGITS // 2)
