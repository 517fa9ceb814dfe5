"""Move a point's values until some residuals vanish, without leaving their intervals."""

from collections.abc import Callable
from typing import NamedTuple

import mpmath
import numpy as np

from .arithmetic import Number, Undefined
from .point import Entry

_MOST_STEPS = 40
_MOST_BACKTRACKS = 25


class Interval(NamedTuple):
    lower: Number
    upper: Number
    lower_open: bool
    upper_open: bool


class GaussNewton:
    """The Gauss–Newton method with a backtracking line search, on `values` in place.

    Each step is −J⁺r, for the residuals r and their forward-difference Jacobian J. J is reused
    while the residuals fall fast. An entry with no interval is held fixed.
    """

    def __init__(
        self,
        residuals: Callable[[], list[Number]],
        values: dict[Entry, Number],
        interval: Callable[[Entry], Interval | None],
        mp: mpmath.MPContext,
    ) -> None:
        self.residuals, self.values, self.interval, self.mp = residuals, values, interval, mp
        self._moved: set[Entry] = set()

    def solve(self, digits: int, fewest: bool = False) -> None:
        """Raise `Undefined` unless a root lies within 10^-digits. `fewest` moves few entries."""
        self._iterate(digits, fewest)
        noise = self.mp.mpf(10) ** -digits
        self.values.update({e: self.mp.zero for e in self._moved if abs(self.values[e]) < noise})

    def _iterate(self, digits: int, fewest: bool) -> None:
        mp, residuals = self.mp, self.residuals()
        unknowns = [entry for entry in self.values if self.interval(entry)]
        stale, slopes_left = True, _MOST_STEPS
        while any(residuals):
            if stale:
                slopes_left -= 1
                unknowns, inverse, scales = self._linearize(unknowns, residuals, fewest)
            scaled = [residual / scale for residual, scale in zip(residuals, scales, strict=True)]
            distance = max(map(abs, scaled))
            moves = inverse @ np.array([float(x / distance) for x in scaled])
            step = {e: -distance * float(move) for e, move in zip(unknowns, moves, strict=True)}
            tries = _MOST_BACKTRACKS if distance > 1e-13 and abs(moves).max() > 1e-9 else 1
            better = self._line_search(step, scales, mp.norm(scaled), tries)
            slow = better is None or mp.norm(better) > mp.norm(residuals) / 1000
            if distance < mp.mpf(10) ** -(digits if slow else 2 * mp.dps):
                return
            if not slopes_left or (better is None and stale):
                raise Undefined
            residuals, stale = better or residuals, slow

    def _linearize(self, unknowns: list[Entry], residuals: list[Number], fewest: bool) -> tuple:
        """Return the entries that matter, J⁺, and each row's scale, which is its largest slope."""
        columns = {entry: self._jacobian_column(entry, residuals) for entry in unknowns}
        columns = {entry: column for entry, column in columns.items() if any(column)}
        if not columns:
            raise Undefined
        scales = [max(map(abs, row)) for row in zip(*columns.values(), strict=True)]
        if any(residual and not scale for residual, scale in zip(residuals, scales, strict=True)):
            raise Undefined
        scales = [scale or self.mp.one for scale in scales]
        slopes = np.array(
            [[float(x and x / s) for x, s in zip(c, scales, strict=True)] for c in columns.values()]
        ).T
        weights = np.array([min(self._room(entry), 1.0) for entry in columns])
        if fewest:
            ranks = [np.linalg.matrix_rank(slopes[:, n:], tol=1e-7) for n in range(len(columns))]
            weights *= -np.diff([*ranks, 0])
        inverse = weights[:, None] * np.linalg.pinv(slopes * weights, rcond=1e-9)
        return list(columns), inverse, scales

    def _jacobian_column(self, entry: Entry, residuals: list[Number]) -> list[Number]:
        value = self.values[entry]
        step = self.mp.ldexp(max(abs(value), 1), -70)
        self.values[entry] = value + step
        try:
            pairs = zip(self.residuals(), residuals, strict=True)
            return [self.mp.zero if new == old else (new - old) / step for new, old in pairs]
        finally:
            self.values[entry] = value

    def _room(self, entry: Entry) -> float:
        interval, value = self.interval(entry), self.values[entry]
        assert interval is not None
        return float(min(value - interval.lower, interval.upper - value))

    def _line_search(
        self, step: dict[Entry, Number], scales: list[Number], size: Number, tries: int
    ) -> list[Number] | None:
        """Quarter the step until the residuals fall by 1% of what it predicts (Armijo's rule).

        Return them, or None if they never do.
        """
        before = {entry: self.values[entry] for entry in step}
        self._moved.update(step)
        for backtrack in range(tries):
            for entry, move in step.items():
                self.values[entry] = self._inside(entry, before[entry], move / 4**backtrack)
            try:
                residuals = self.residuals()
            except Undefined:
                continue
            scaled = [residual / scale for residual, scale in zip(residuals, scales, strict=True)]
            if size - self.mp.norm(scaled) > size * 0.01 / 4**backtrack:
                return residuals
        self.values.update(before)
        return None

    def _inside(self, entry: Entry, value: Number, move: Number) -> Number:
        """Clip a move to the interval: at a closed end, or 99% of the way to an open one."""
        interval = self.interval(entry)
        assert interval is not None
        end, is_open = interval[0::2] if move < 0 else interval[1::2]
        if self.mp.isinf(end):
            return value + move
        room = abs(end - value)
        if abs(move) < room * (1 - 1e-9):
            return value + move
        if is_open and room < 1e-12:
            raise Undefined
        return value + (end - value) * 0.99 if is_open else end
