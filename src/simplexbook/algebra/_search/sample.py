"""Draw a repeatable point that obeys what is given."""

import random
from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Literal

import sympy as sp

from .._language.bounds import Bounds, assumed_bounds
from .._language.claim import Claim
from .._language.syntax import Diff, arguments_of, free_indices, is_call, nodes_of, variable_of
from .arithmetic import Number, Undefined, add, arithmetic, real
from .evaluate import Evaluator
from .point import Entry, EvalPoint, Trace, intern
from .solve import GaussNewton, Interval

Residual = Callable[["TrialSample"], Number]

_MOST_TERMS = 20_000
_DISTANT = 10
_NEAR_AN_END = 1e-9


@dataclass(frozen=True)
class Trial:
    """A recipe for one random point: its sizes, seed and style.

    The styles are "spread" (within `scale` of 0 or of an interval's end), "unit" (between 0 and 1),
    "ends" (at the ends of intervals) and "marks" (among the integers in `marks`). A `sign` of −1 or
    1 puts every value on the low or the high side. `alike` makes the entries of each array equal,
    or the matching entries of all arrays, or both.
    """

    sizes: tuple[int, ...]
    seed: int
    style: Literal["spread", "unit", "ends", "marks"] = "spread"
    scale: float = 2.0
    sign: int = 0
    marks: tuple[float, ...] = ()
    alike: tuple[Literal["entries", "arrays"], ...] = ()


class Space:
    """What all samples of one claim share: its evaluator, constraints and bounds."""

    def __init__(self, claim: Claim) -> None:
        self.claim, self.evaluator = claim, Evaluator(claim)
        bodies = [definition.body for definition in claim.definitions.values()]
        self.order = max(map(_order, claim.expressions)) + sum(map(_order, bodies))
        self.constraints = [(a - b, free_indices(a, b)) for _, a, b in claim.constraints]
        self.limits = [limit for limits in claim.limits.values() for limit in limits]
        self.limits += [
            (definition.use, assumed_bounds(variable[0]))
            for variable, definition in claim.definitions.items()
            if not is_call(variable)
            and (variable[0].is_real or assumed_bounds(variable[0]) != Bounds())
        ]
        self.has_conditions = bool(self.constraints or self.limits or claim.margins)

    @cached_property
    def givens(self) -> object:
        """A token for all that a drawn point depends on here. The steps of a chain share it."""
        claim = self.claim
        sides = sp.Tuple(*(side for fact in claim.facts for side in (fact.lhs, fact.rhs)))
        # Each reading binds new dummy indices, so only their names are kept.
        nodes = sp.preorder_traversal(sides)
        as_read = tuple(n.func if n.args else n.name if n.is_Dummy else n for n in nodes)
        written = tuple(fact.written for fact in claim.facts)
        kind = type(self.evaluator).__name__
        return _token((written, as_read, tuple(claim.sizes), frozenset(claim.labels), kind))


class TrialSample:
    """A point drawn for a trial and moved onto the constraints. Entries are drawn on first use.

    It has enough precision to tell a difference of 10^-digits from rounding and from the error of a
    central difference. It starts from `values`. `extra_residual` is one more function to bring to
    0. With `fewest`, as few entries as possible are moved.
    """

    def __init__(
        self,
        space: Space,
        trial: Trial,
        digits: int,
        values: Mapping[Entry, Number | str] = {},
        extra_residual: Residual | None = None,
        fewest: bool = False,
    ) -> None:
        self.space, self.trial, self.digits, self.extra_residual = (
            space,
            trial,
            digits,
            extra_residual,
        )
        step_digits = digits // 2 + 10
        self.mp = arithmetic(digits + 20 + space.order * step_digits)
        self.start = values
        self.values = {entry: self.mp.mpf(value) for entry, value in values.items()}
        self._intervals: dict[Entry, Interval] = {}
        sizes = dict(zip(map(intern, space.claim.sizes), trial.sizes, strict=True))
        self._blank = EvalPoint(
            sizes, self._look_up, self.mp, self.mp.ldexp(1, -10 * step_digits // 3)
        )
        if extra_residual or not space.has_conditions:
            self._satisfy_givens(fewest)
        else:
            self._satisfy_givens_once(fewest)
        self.point = self.fresh_point()

    def fresh_point(self, **tracing: object) -> EvalPoint:
        blank, trace = self._blank, Trace(_MOST_TERMS, **tracing)  # type: ignore[arg-type]
        return EvalPoint(blank.sizes, blank.look_up, blank.mp, blank.step, trace)

    def refined(self, digits: int) -> "TrialSample":
        """The same point to more digits. Values given as decimal text are converted again."""
        typed = {e: x for e, x in self.start.items() if self.mp.mpf(x) == self.values[e]}
        return TrialSample(self.space, self.trial, digits, self.values | typed, self.extra_residual)

    def rounded(self, figures: int) -> "TrialSample":
        """This point rounded to `figures` significant figures, then moved onto the constraints."""
        short = {entry: self.mp.nstr(x, figures) for entry, x in self.values.items()}
        kept = {e: x for e, x in self.values.items() if self._is_whole(e)}
        return TrialSample(self.space, self.trial, self.digits, short | kept, fewest=True)

    def residuals(self, point: EvalPoint) -> list[Number]:
        value, scopes = self.space.evaluator.value, self.space.evaluator.scopes
        found = [
            value(zero, point, scope)
            for zero, indices in self.space.constraints
            for scope in scopes(indices, point, {})
        ]
        if any(residual.imag for residual in found):
            raise Undefined
        return found

    def is_within_bounds(self) -> bool:
        return not any(self._broken_limits())

    def _satisfy_givens_once(self, fewest: bool) -> None:
        start = tuple(self.values.items())
        known = _solutions((self.space.givens, self.trial, self.digits, self.mp.dps, start, fewest))
        if not known:
            try:
                self._satisfy_givens(fewest)
                known.append(dict(self.values))
            except Undefined:
                known.append(None)
        if known[0] is None:
            raise Undefined
        self.values = dict(known[0])

    def _satisfy_givens(self, fewest: bool) -> None:
        """Solve the constraints. A margin or a defined variable out of bounds gets a target."""
        steered: list[tuple[sp.Expr, Mapping, Number]] = []

        def residuals() -> list[Number]:
            point, value = self.fresh_point(), self.space.evaluator.value
            gaps = [add(self.mp, [value(use, point, at).real, -to]) for use, at, to in steered]
            return [
                *self.residuals(point),
                *gaps,
                *([self.extra_residual(self)] if self.extra_residual else []),
            ]

        for _ in range(3):
            GaussNewton(residuals, self.values, self.movable, self.mp).solve(
                self.digits + 10, fewest
            )
            if not (broken := list(self._broken_limits())):
                return
            if self.start:
                break
            steered += broken
        raise Undefined

    def _broken_limits(self) -> Iterator[tuple[sp.Expr, Mapping, Number]]:
        evaluator, point = self.space.evaluator, self.fresh_point()
        for entry, value in list(self.values.items()):
            if not evaluator.holds(self._bounds(entry), value, point):
                raise Undefined
        for use, bounds in self.space.limits:
            for scope in evaluator.scopes(free_indices(use), point, {}):
                value = evaluator.value(use, point, scope)
                fraction = variable_of(use)[0].is_integer and not self.mp.isint(value)
                if fraction or not evaluator.holds(bounds, value, point):
                    entry = variable_of(use), tuple(scope[i] for i in arguments_of(use))
                    yield use, scope, self._draw(entry)
        for gap in self.space.claim.nonzero:
            scopes = evaluator.scopes(free_indices(gap), point, {})
            if not all(evaluator.value(gap, point, scope) for scope in scopes):
                raise Undefined
        for gap, strict in self.space.claim.margins:
            for scope in evaluator.scopes(free_indices(gap), point, {}):
                value = real(evaluator.value(gap, point, scope))
                if value < 0 or (strict and not value):
                    share = random.Random(f"{self.trial.seed} {scope}").uniform(0, 0.8)
                    share = _NEAR_AN_END if self.trial.style == "ends" else share
                    yield gap, scope, share * self.mp.mpf(min(-value, 1) or 1)

    def _look_up(self, entry: Entry) -> Number:
        if (value := self.values.get(entry)) is None:
            value = self.values[entry] = self._draw(entry)
        return value

    def _is_whole(self, entry: Entry) -> bool:
        return self.space.claim.is_whole(entry[0])

    def _bounds(self, entry: Entry) -> Bounds:
        variable, subscripts = entry
        if is_call(variable):
            return Bounds()
        bounds = assumed_bounds(variable[0])
        for pattern, limits in self.space.claim.limits.get(variable, ()):
            if self.space.evaluator.covers(arguments_of(pattern), subscripts, self._blank):
                bounds &= limits
        return bounds

    def _interval(self, entry: Entry) -> Interval:
        if entry not in self._intervals:
            bounds = self._bounds(entry)
            if self._is_whole(entry):
                bounds = Bounds(*bounds.integers(), False, False)
            lower, upper = (
                self.mp.mpf(float(end))
                if end.is_infinite
                else self.space.evaluator.value(end, self._blank, {})
                for end in (bounds.lower, bounds.upper)
            )
            self._intervals[entry] = Interval(lower, upper, bounds.lower_open, bounds.upper_open)
        return self._intervals[entry]

    def movable(self, entry: Entry) -> Interval | None:
        return None if self._is_whole(entry) else self._interval(entry)

    def _draw(self, entry: Entry) -> Number:
        (head, _), subscripts = entry
        name = "" if "arrays" in self.trial.alike else head.name
        place = () if "entries" in self.trial.alike else subscripts
        source = random.Random(f"{self.trial.seed} {name} {place}")
        if is_call(entry[0]):
            return self.mp.mpf(source.uniform(-1.5, 1.5))
        interval, bounds = self._interval(entry), self._bounds(entry)
        for value in _candidates(self.trial, interval, source):
            value = self.mp.nint(value) if self._is_whole(entry) else self.mp.mpf(value)
            if interval.lower < value < interval.upper and value:
                return value
            if self.space.evaluator.holds(bounds, value, self._blank):
                return value
        raise Undefined


@lru_cache(maxsize=256)
def _token(parts: Hashable) -> object:
    """One object for equal `parts`, which is quicker to hash than they are."""
    return object()


@lru_cache(maxsize=1024)
def _solutions(key: Hashable) -> list[dict[Entry, Number] | None]:
    """Empty for a new key. Later it holds the values that obey the givens, or None if none do."""
    return []


def _candidates(trial: Trial, interval: Interval, source: random.Random) -> Iterator[Number]:
    """Yield values in the trial's style first, and then any that should fit."""
    lower, upper, lower_open, upper_open = interval
    ends = [(end, way) for end, way in ((lower, 1), (upper, -1)) if abs(end) != float("inf")]
    width = upper - lower
    if trial.style == "unit":
        yield source.uniform(0.1, 0.9)
    if trial.style == "marks":
        yield from source.sample(trial.marks, len(trial.marks))
    if trial.style == "ends" and source.random() < 0.8:
        is_open = {1: lower_open, -1: upper_open}
        inside = [end + way * is_open[way] * _NEAR_AN_END * min(width, 1) for end, way in ends]
        yield _pick(inside or [0, 0, 1, -1], trial.sign, source)
    # Beside a distant end, as of u > −60, a function such as erf is flat to thousands of digits.
    near = [(end, way) for end, way in ends if abs(end) <= _DISTANT]
    starts = near if near != ends and lower < 0 < upper and trial.seed % 2 else ends
    for attempt in range(6):
        end, way = _pick(starts or [(0, -1), (0, 1)], trial.sign, source)
        reach = min(width, max(trial.scale, attempt) * len(starts or [1]) ** 0.5)
        yield end + way * reach * source.random()
    yield from (end for end, _ in ends)


def _pick(options: Sequence, sign: int, source: random.Random) -> Number:
    return options[0 if sign < 0 else -1] if sign else source.choice(options)


def _order(expr: sp.Basic) -> int:
    """Return the depth to which derivatives are nested."""
    return 1 + max((_order(node.args[0]) for node in nodes_of(Diff, expr)), default=-1)
