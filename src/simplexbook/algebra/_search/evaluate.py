"""Evaluate an expression at one point, to many digits.

This shares no rule with the prover: sums are added up term by term, a derivative is a difference
quotient, and a definition is evaluated where it is used. So each of the two checks the other.
"""

import math
import random
from collections.abc import Callable, Iterator, Sequence
from functools import cache, lru_cache
from itertools import combinations

import sympy as sp
from sympy.core.function import AppliedUndef

from .._language.bounds import Bounds, assumed_bounds
from .._language.cases import Choice
from .._language.givens import Givens
from .._language.syntax import (
    At,
    Det,
    Diff,
    Greatest,
    InverseEntry,
    OverRange,
    Prod,
    Total,
    Variable,
    arguments_of,
    free_indices,
    name_of,
    variable_of,
)
from .arithmetic import Number, Undefined, add, apply, cleaned, integer, multiply, real
from .matrices import determinant, inverse
from .point import Entry, EvalPoint, IndexValues, intern

Formula = Callable[[EvalPoint, IndexValues], Number]

_WAVES = 3
_KINKED: tuple[str, ...] = ("Abs", "sign", "Heaviside", "log", "floor", "ceiling", "gamma")
_KINKED += ("loggamma", "Mod", "Above", "Vanishes")
_KINKED_AT_ONE = ("floor", "ceiling", "asin", "acos", "acosh", "atanh")
_SATURATING = {"tanh": 1, "coth": 1, "erf": 2, "erfc": 2}


class Outside(Undefined):
    """A variable or a parameter is set to a value that its range rules out."""


class Evaluator:
    """Turns each expression into a Python function, once."""

    def __init__(self, givens: Givens) -> None:
        self.givens = givens
        self._definitions = {
            intern(variable): (tuple(map(intern, definition.parameters)), definition.body)
            for variable, definition in givens.definitions.items()
        }
        self._formulas: dict[sp.Basic, Formula] = {}
        self._ends: dict[sp.Idx, tuple[Formula, Formula]] = {}

    def value(self, expr: sp.Expr, point: EvalPoint, scope: IndexValues) -> Number:
        """Return a finite number, complex if a logarithm or root of a negative one makes it so."""
        try:
            return cleaned(point.mp, self.formula(expr)(point, scope))
        except ZeroDivisionError:
            raise Undefined from None

    def ends(self, index: sp.Idx, point: EvalPoint, scope: IndexValues) -> tuple[float, float]:
        if not (ends := self._ends.get(index)):
            ends = self._end(index.lower, -math.inf), self._end(index.upper, math.inf)
            self._ends[intern(index)] = ends
        return ends[0](point, scope), ends[1](point, scope)

    def _end(self, end: sp.Expr, infinity: float) -> Formula:
        return (lambda *_: infinity) if end.is_infinite else self._whole(end)

    def scopes(
        self, indices: Sequence[sp.Idx], point: EvalPoint, scope: IndexValues
    ) -> Iterator[IndexValues]:
        """Yield each choice of the indices' values. An unbounded one runs just past the sizes."""
        if not indices:
            yield scope
            return
        index, (lower, upper) = intern(indices[0]), self.ends(indices[0], point, scope)
        beyond = max(point.sizes.values(), default=3) + 1
        lower = min(-1, upper - 3) if lower == -math.inf else lower
        upper = max(beyond, lower + 3) if upper == math.inf else upper
        for value in range(int(lower), int(upper) + 1):
            point.trace.spend(1)
            yield from self.scopes(indices[1:], point, {**scope, index: value})

    def covers(
        self, indices: Sequence[sp.Expr], values: Sequence[Number], point: EvalPoint
    ) -> bool:
        scope = {}
        for index, value in zip(indices, values, strict=True):
            if isinstance(index, sp.Idx):
                if not (isinstance(value, int) or point.mp.isint(value)):
                    return False
                scope[index] = integer(point.mp, value)
        for index, value in scope.items():
            lower, upper = self.ends(index, point, scope)
            if not lower <= value <= upper:
                return False
        return True

    def holds(self, bounds: Bounds, x: Number, point: EvalPoint) -> bool:
        if x.imag or (bounds.nonzero and not x):
            return False
        ends = [(bounds.lower, 1, bounds.lower_open), (bounds.upper, -1, bounds.upper_open)]
        for end, direction, is_open in ends:
            if not end.is_infinite:
                margin = direction * add(point.mp, [x.real, -self.formula(end)(point, {})])
                if margin < 0 or (is_open and not margin):
                    return False
        return True

    def formula(self, expr: sp.Basic) -> Formula:
        if not (formula := self._formulas.get(expr)):
            formula = self._formulas[expr] = self._compile(expr)
        return formula

    def _compile(self, expr: sp.Basic) -> Formula:
        if isinstance(expr, sp.Idx) or expr in self.givens.sizes:
            whole = self._whole(expr)
            return lambda point, scope: point.mp.mpf(whole(point, scope))
        if isinstance(expr, (sp.Symbol, sp.Indexed)):
            place = self._place(expr)
            return lambda point, scope: self._entry(place(point, scope), point)
        if expr.is_Atom:
            return _constant(expr)
        if isinstance(expr, OverRange):
            return self._over_range(expr)
        if isinstance(expr, (Det, InverseEntry)):
            return self._of_matrix(*expr.args)
        if isinstance(expr, Diff):
            return self._derivative(*expr.args)
        if isinstance(expr, At):
            return self._substitution(*expr.args)
        if isinstance(expr, AppliedUndef):
            return self._call(expr)
        if isinstance(expr, sp.Piecewise):
            return self._cases(expr)
        parts = [self.formula(arg) for arg in expr.args]
        if isinstance(expr, Choice):
            return _choice(*parts)
        if expr.is_Add:
            return lambda point, scope: _total([part(point, scope) for part in parts], point)
        if expr.is_Mul:
            return lambda point, scope: multiply(point.mp, [part(point, scope) for part in parts])
        return self._function(expr, parts)

    def _whole(self, expr: sp.Expr) -> Callable[[EvalPoint, IndexValues], int]:
        key = intern(expr)
        if isinstance(expr, sp.Idx):
            return lambda _, scope: scope[key]
        if expr in self.givens.sizes:
            return lambda point, _: point.sizes[key]
        if expr.is_Integer:
            return lambda *_: expr.p
        formula = self.formula(expr)
        return lambda point, scope: integer(point.mp, formula(point, scope))

    def _place(self, use: sp.Expr) -> Callable[[EvalPoint, IndexValues], Entry]:
        variable, is_entry = intern(variable_of(use)), isinstance(use, sp.Indexed)
        whole = [self._whole(a) for a in arguments_of(use) if is_entry or a.is_integer]
        return lambda point, scope: (variable, tuple([part(point, scope) for part in whole]))

    def _entry(self, entry: Entry, point: EvalPoint) -> Number:
        value = point.known.get(entry)
        if value is None:
            value = point.fixed[entry] if entry in point.fixed else self._unfixed(entry, point)
            if point.offsets and entry in point.offsets:
                value += point.offsets[entry]
            point.known[entry] = value
        return value

    def _unfixed(self, entry: Entry, point: EvalPoint) -> Number:
        variable, subscripts = entry
        if definition := self._definitions.get(variable):
            parameters, body = definition
            if self.covers(parameters, subscripts, point):
                return self.formula(body)(point, dict(zip(parameters, subscripts, strict=True)))
        return point.look_up(entry)

    def _over_range(self, expr: OverRange) -> Formula:
        index, body = intern(expr.args[0]), self.formula(expr.args[1])
        first, last = self._whole(index.lower), self._whole(index.upper)
        free = [intern(i) for i in free_indices(expr)]

        def over_range(point: EvalPoint, scope: IndexValues) -> Number:
            key = over_range, *[scope[i] for i in free]
            if (total := point.known.get(key)) is None:
                span = range(first(point, scope), last(point, scope) + 1)
                if span.stop < span.start:
                    raise Undefined
                point.trace.spend(span.stop - span.start)
                values = [body(point, {**scope, index: value}) for value in span]
                total = point.known[key] = _COMBINED[type(expr)](values, point)
            return total

        return over_range

    def _of_matrix(self, table: Total, *subscripts: sp.Expr) -> Formula:
        """The determinant, or with `subscripts`, an entry of the inverse."""
        row, (column, body) = table.args[0], table.args[1].args
        row, column, entry = intern(row), intern(column), self.formula(body)
        size, place = self._whole(row.upper), list(map(self._whole, subscripts))
        free = [intern(i) for i in free_indices(table)]

        def of_matrix(point: EvalPoint, scope: IndexValues) -> Number:
            key = of_matrix, *[scope[i] for i in free]
            if key not in point.known:
                span = range(1, size(point, scope) + 1)
                point.trace.spend(len(span) ** 3)
                rows = [[entry(point, {**scope, row: i, column: j}) for j in span] for i in span]
                point.known[key] = (inverse if place else determinant)(point.mp, rows)
            value = point.known[key]
            for subscript in place:
                value = value[subscript(point, scope) - 1]
            return value

        return of_matrix

    def _function(self, expr: sp.Expr, parts: list[Formula]) -> Formula:
        name = expr.func.__name__
        landmarks = cache(lambda: [(key, self.formula(key[0])) for key in _landmarks(expr)])
        power = int(expr.exp) if expr.is_Pow and expr.exp.is_Integer else None

        def function(point: EvalPoint, scope: IndexValues) -> Number:
            arguments, trace = [part(point, scope) for part in parts], point.trace
            if trace.landmarks is not None:
                for key, formula in landmarks():
                    trace.landmarks.setdefault(key, []).append(formula(point, scope))
            if power is not None:
                return arguments[0] ** power
            value = apply(point.mp, name, arguments)
            if trace.span is not None:
                saturation = int(3 * abs(arguments[-1]) ** _SATURATING.get(name, 0))
                _note_span([*arguments, value, point.mp.ldexp(1, saturation)], point)
            return value

        return function

    def _cases(self, expr: sp.Piecewise) -> Formula:
        def cases(point: EvalPoint, scope: IndexValues) -> Number:
            for branch, condition in expr.args:
                if self._is_true(condition, point, scope):
                    return self.formula(branch)(point, scope)
            raise Undefined

        return cases

    def _is_true(self, condition: sp.Basic, point: EvalPoint, scope: IndexValues) -> bool:
        if isinstance(condition, sp.Rel):
            left, right = (self.formula(side)(point, scope) for side in condition.args)
            gap = real(cleaned(point.mp, _total([left, -right], point)))
            if point.trace.landmarks is not None:
                point.trace.landmarks.setdefault((condition, True), []).append(gap)
            return bool(condition.func(int(point.mp.sign(gap)), 0))
        if not isinstance(condition, (sp.And, sp.Or, sp.Not, sp.ITE)):
            return condition is sp.true
        return bool(condition.func(*(self._is_true(c, point, scope) for c in condition.args)))

    def _derivative(self, body: sp.Expr, by: sp.Expr) -> Formula:
        """The central difference (f(x + h) − f(x − h)) / 2h, which is undefined at a kink."""
        formula, place = self.formula(body), self._place(by)

        def slope(point: EvalPoint, scope: IndexValues) -> Number:
            mp, here = point.mp, formula(point, scope)
            try:
                up, down = (formula(near, scope) for near in point.neighbours(place(point, scope)))
            except Outside:
                raise Undefined from None
            rise, second_difference = _total([up, -down], point), add(mp, [up, down, -2 * here])
            if second_difference and mp.mag(second_difference) > max(
                mp.mag(rise) - 30, 1.5 * mp.mag(point.step) + max(mp.mag(here), 0)
            ):
                raise Undefined  # the slopes on the two sides differ
            return rise / (2 * point.step)

        return slope

    def _substitution(self, body: sp.Expr, use: sp.Expr, value: sp.Expr) -> Formula:
        formula, place, number = self.formula(body), self._place(use), self.formula(value)
        bounds, name = assumed_bounds(variable_of(use)[0]), name_of(variable_of(use))

        def substitution(point: EvalPoint, scope: IndexValues) -> Number:
            x = real(cleaned(point.mp, number(point, scope)))
            self._note_margins(bounds, x, value, point)
            if not self.holds(bounds, x, point):
                raise Outside(
                    f"{name} is declared with {bounds.describe(name)}, and is set outside that"
                )
            return formula(point.at({place(point, scope): x}), scope)

        return substitution

    def _note_margins(self, bounds: Bounds, x: Number, source: sp.Expr, point: EvalPoint) -> None:
        if point.trace.landmarks is not None:
            for end in (bounds.lower, bounds.upper):
                if not end.is_infinite:
                    margin = x - self.formula(end)(point, {})
                    point.trace.landmarks.setdefault((source - end, True), []).append(margin)

    def _call(self, call: sp.Expr) -> Formula:
        variable, place = variable_of(call), self._place(call)
        scalars = [self.formula(arg) for arg in call.args if not isinstance(arg, sp.IndexedBase)]
        definition = self.givens.definitions.get(variable)
        if definition is None or len(scalars) < len(call.args):
            inner = _generic_function(call)
        else:
            inner = self._defined_function(call, variable)

        def function(point: EvalPoint, scope: IndexValues) -> Number:
            value = inner([cleaned(point.mp, part(point, scope)) for part in scalars], point)
            return value + point.offsets.get(place(point, scope), 0) if point.offsets else value

        return function

    def _defined_function(self, call: sp.Expr, variable: Variable) -> Callable:
        definition = self.givens.definitions[variable]
        parameters = [intern(parameter) for parameter in definition.parameters]
        entries = {p: (intern((p, 0)), ()) for p in parameters if isinstance(p, sp.Symbol)}
        ranges = {p: b for p in entries if (b := self.givens.bounds((p, 0))) != Bounds()}

        def function(arguments: list[Number], point: EvalPoint) -> Number:
            values = dict(zip(parameters, map(real, arguments), strict=True))
            for parameter, bounds in ranges.items():
                self._note_margins(bounds, values[parameter], call, point)
                if not self.holds(bounds, values[parameter], point):
                    raise Outside(
                        f"{definition.use} is defined only for {bounds.describe(parameter.name)}, "
                        f"and {call} can lie outside that; to lift the limit, define "
                        f"{call.func} with a letter of its own"
                    )
            if not self.covers(parameters, arguments, point):
                raise Outside(f"{call} can lie outside the range of its definition")
            scope = {p: integer(point.mp, x) for p, x in values.items() if p not in entries}
            inside = point.at({entry: values[p] for p, entry in entries.items()})
            return self.formula(definition.body)(inside, scope)

        return function


def _choice(covered: Formula, *cases: Formula) -> Formula:
    def choice(point: EvalPoint, scope: IndexValues) -> Number:
        pairs = zip(cases[::2], cases[1::2], strict=True)
        values = [value(point, scope) for test, value in pairs if test(point, scope)]
        if not values and covered(point, scope):
            raise Undefined
        if not values:
            raise Outside(
                'its cases leave some values out; add a case for "otherwise", '
                "or a given such as y ∈ {0, 1}"
            )
        if any(add(point.mp, [value, -values[0]]) for value in values):
            raise Outside("two of its cases can hold at once, with different values")
        return values[0]

    return choice


def _constant(expr: sp.Expr) -> Formula:
    values: dict[int, Number] = {}

    def constant(point: EvalPoint, _: IndexValues) -> Number:
        mp = point.mp
        if mp.prec not in values:
            if not expr.is_finite:
                raise Undefined
            exact = mp.mpf(expr.p) / expr.q if expr.is_Rational else None
            values[mp.prec] = mp.j if expr is sp.I else exact or mp.convert(expr.evalf(mp.dps + 5))
        return values[mp.prec]

    return constant


def _total(terms: list[Number], point: EvalPoint) -> Number:
    if point.trace.span is not None:
        _note_span(terms, point)
    return add(point.mp, terms)


def _greatest(values: list[Number], point: EvalPoint) -> Number:
    if not values:
        raise Undefined
    return apply(point.mp, "Max", values)


_COMBINED = {
    Total: _total,
    Prod: lambda values, point: multiply(point.mp, values),
    Greatest: _greatest,
}


def _note_span(values: list[Number], point: EvalPoint) -> None:
    point.trace.span = max([point.trace.span or 0, *(abs(point.mp.mag(x)) for x in values if x)])


def _landmarks(expr: sp.Expr) -> list[tuple[sp.Expr, bool]]:
    """List the expressions whose zeros are worth testing, each with whether it is a kink.

    The others are sums inside a function, where it may have a pole or a peak. A determinant is
    left out: random points give it both signs, and a definite matrix never brings it to 0.
    """
    name, first = expr.func.__name__, expr.args[0]
    if isinstance(expr, (sp.Max, sp.Min, sp.KroneckerDelta)):
        found = [(a - b, True) for a, b in combinations(expr.args, 2)]
    elif name in _KINKED or name in _KINKED_AT_ONE or (expr.is_Pow and not expr.exp.is_integer):
        ends = [0, 1, -1] if name in _KINKED_AT_ONE else [0]
        found = [(first - end, True) for end in ends]
    else:
        found = [(arg, False) for arg in expr.args if arg.is_Add]
    return [(zero, kink) for zero, kink in found if not (zero.is_number or isinstance(zero, Det))]


def _generic_function(call: sp.Expr) -> Callable[[list[Number], EvalPoint], Number]:
    """Stand in for an unspecified function with Σ c·sin(a·x + b), for random a, b and c.

    It is real at a complex argument too, and depends on the imaginary part.
    """
    source, bounds = random.Random(call.name), assumed_bounds(call.func)
    waves = [[source.uniform(-2, 2) for _ in range(1 + len(call.args))] for _ in range(_WAVES)]
    arrays = {arg: n for n, arg in enumerate(call.args) if isinstance(arg, sp.IndexedBase)}
    names, variable = {array: str(array) for array in arrays}, intern(variable_of(call))
    is_unbounded = bounds == Bounds()

    def function(arguments: list[Number], point: EvalPoint) -> Number:
        mp, value = point.mp, point.mp.zero
        arguments = [x.real + x.imag for x in arguments]
        for wave, (phase, *rates) in enumerate(waves):
            angle = phase + mp.fdot(zip(rates, arguments, strict=False))
            for array, position in arrays.items():
                angle += _weight(f"{call.name} {wave} {position} {names[array]}")
                for entry, offset in point.offsets.items():
                    if entry[0][0] == array:
                        angle += offset * _weight(f"{call.name} {wave} {position} {entry[1]}")
            value += point.look_up((variable, (wave,))) * mp.sin(angle)
        return value if is_unbounded else mp.exp(value) * (-1 if bounds.upper == 0 else 1)

    return function


@lru_cache(maxsize=4096)
def _weight(label: str) -> float:
    return random.Random(label).uniform(-2, 2)
