"""An oracle that uses SymPy alone: write everything out at one size, and put numbers in.

Of the checker it knows only the names of the nodes that SymPy lacks.
"""

import itertools
from functools import lru_cache

import numpy as np
import sympy as sp
from scipy.optimize import least_squares
from sympy.core.function import AppliedUndef

from simplexbook.algebra._language.cases import Above, Vanishes
from simplexbook.algebra._language.extremes import Maximum, Minimum
from simplexbook.algebra._language.syntax import Det, InverseEntry

OVER_A_RANGE = {sp.Sum: sp.Add, sp.Product: sp.Mul, Maximum: sp.Max, Minimum: sp.Min}
INDICATORS = {"Above": lambda u: 1.0 * (u > 0), "Vanishes": lambda u: 1.0 * (u == 0)}


def parameters(lhs):
    return lhs.indices if isinstance(lhs, sp.Indexed) else lhs.args


def head(expr):
    if isinstance(expr, sp.Indexed):
        return expr.base, len(expr.indices)
    return expr.func if isinstance(expr, AppliedUndef) else expr


def is_definition(relation):
    lhs = relation.lhs
    if not isinstance(relation, sp.Eq) or lhs.is_integer:
        return False
    if isinstance(lhs, sp.Indexed):
        return all(isinstance(index, sp.Idx) for index in lhs.indices)
    return isinstance(lhs, sp.Symbol | AppliedUndef)


@lru_cache(maxsize=8192)
def parts_of(expr):
    return frozenset([expr]).union(*map(parts_of, expr.args))


def free_indices(expr):
    if isinstance(expr, sp.Idx):
        return {expr}
    found = set().union(*map(free_indices, expr.args))
    return found - {limit[0] for limit in expr.args[1:]} if type(expr) in OVER_A_RANGE else found


def determinant(matrix):
    """Along the first row, with nothing multiplied out."""
    minors = (determinant(matrix.minor_submatrix(0, j)) for j in range(matrix.cols))
    return (
        sum((-1) ** j * matrix[0, j] * minor for j, minor in enumerate(minors))
        if matrix.rows
        else 1
    )


class Explicit:
    def __init__(self, given, sizes):
        fixed = {g.lhs: g.rhs for g in given if isinstance(g, sp.Eq) and g.lhs in sizes}
        self.sizes = {size: sp.Integer(value) for size, value in {**sizes, **fixed}.items()}
        self.labels = {head(g.lhs) for g in given if g.rel_op == "<=" and g.rhs in sizes}
        self.conditions = [g for g in given if isinstance(g.lhs, sp.Idx)]
        given = [g for g in given if g not in self.conditions and head(g.lhs) not in self.labels]
        self.bounds = [g.gts - g.lts for g in given if g.rel_op not in ("==", "!=")]
        self.definitions = {head(g.lhs): g for g in given if is_definition(g)}
        equations = [g for g in given if isinstance(g, sp.Eq) and not is_definition(g)]
        self.constraints = [g.lhs - g.rhs for g in equations]
        self.written = {}

    def write(self, expr, scope, held=()):
        key = expr, frozenset(item for item in scope.items() if item[0] in parts_of(expr)), held
        if (written := self.written.get(key)) is None:
            written = self.written[key] = self.write_afresh(expr, scope, held)
        return written

    def write_afresh(self, expr, scope, held):
        if expr in scope or expr in self.sizes:
            return {**self.sizes, **scope}[expr]
        if isinstance(expr, InverseEntry | Det):
            return self.from_matrix(expr, scope, held)
        if type(expr) in OVER_A_RANGE:
            body, *inner, (index, lower, upper) = expr.args
            body = expr.func(body, *inner) if inner else body
            span = range(self.write(lower, scope), self.write(upper, scope) + 1)
            parts = [self.write(body, {**scope, index: sp.Integer(v)}, held) for v in span]
            return OVER_A_RANGE[type(expr)](*parts)
        if isinstance(expr, sp.Derivative):
            held_here = (*held, *map(head, expr.variables))
            body = self.write(expr.expr, scope, held_here)
            variables = (self.write(by, scope, held_here) for by in expr.variables)
            slope = body.diff(*variables, simplify=False)
            return self.write(slope, {}, held)
        if isinstance(expr, sp.IndexedBase | sp.Idx):
            return expr
        if expr.args:
            expr = expr.func(*(self.write(arg, scope, held) for arg in expr.args))
        if head(expr) in self.labels:
            return 1 + sum(getattr(expr, "indices", ()), sp.S.Zero) % 2
        if head(expr) in self.definitions and head(expr) not in held:
            definition = self.definitions[head(expr)]
            inner = dict(zip(parameters(definition.lhs), parameters(expr), strict=True))
            if all(isinstance(s, sp.Idx) for s in inner):
                return self.write(definition.rhs, inner, held)
            return self.write(definition.rhs, {}, (*held, *inner)).xreplace(inner)
        return self.some_function(expr) if isinstance(expr, AppliedUndef) else expr

    def from_matrix(self, node, scope, held):
        table, *place = node.args
        entry, *inner, (column, _, _), (row, _, size) = table.args
        entry = sp.Sum(entry, *inner) if inner else entry
        span = list(map(sp.Integer, range(1, self.write(size, scope) + 1)))
        matrix = sp.Matrix(
            [[self.write(entry, {**scope, row: i, column: j}, held) for j in span] for i in span]
        )
        if not place:
            return determinant(matrix)
        i, j = (self.write(index, scope) - 1 for index in place)
        return (-1) ** (i + j) * determinant(matrix.minor_submatrix(j, i)) / determinant(matrix)

    def some_function(self, call):
        whole = [arg for arg in call.args if isinstance(arg, sp.IndexedBase)]
        entries = [array[m] for array in whole for m in range(1, 5)]
        arguments = [*(arg for arg in call.args if arg not in whole), *entries]
        phase = sum(arg * sp.Rational(m + 3, 2 * m + 5) for m, arg in enumerate(arguments))
        return (2 + sp.sin(phase)) / 4

    def instances(self, expr):
        """The expression at every choice of its free indices."""
        free = sorted(free_indices(expr), key=str)
        spans = [range(self.write(s.lower, {}), self.write(s.upper, {}) + 1) for s in free]
        for choice in itertools.product(*spans):
            scope = dict(zip(free, map(sp.Integer, choice), strict=True))
            if all(self.write(condition, scope) != sp.false for condition in self.conditions):
                yield self.write(expr, scope)


def difference(left, right):
    return sp.Add(left, sp.Mul(-1, right, evaluate=False), evaluate=False)


def solved(residuals, start, is_free):
    def moved(values):
        point = start.copy()
        point[is_free] = values
        return point

    if not is_free.any() or np.allclose(residuals(start), 0, atol=1e-14):
        return start
    tolerances = dict.fromkeys(["xtol", "ftol", "gtol"], 1e-15)
    return moved(least_squares(lambda x: residuals(moved(x)), start[is_free], **tolerances).x)


def largest_gap(left, right, given=(), sign="=", supposed=(), size=3, seed=0):
    """By how much the claim fails at worst over all indices, at a random point.

    The point meets the constraints and the `supposed` equations, and then the bounds too.
    """
    everything = sp.Tuple(left, right, *given, *supposed)
    sizes = {s: size for index in everything.atoms(sp.Idx) for s in index.upper.atoms(sp.Symbol)}
    explicit = Explicit(given, sizes)
    constraints = [*explicit.constraints, *itertools.starmap(difference, supposed)]
    bounds = explicit.bounds if supposed or sign != "=" else []
    groups = [
        [value for expr in exprs for value in explicit.instances(expr) if value != 0]
        for exprs in ([difference(left, right)], constraints, bounds)
    ]
    indexed = sorted(sp.Tuple(*groups).atoms(sp.Indexed), key=str)
    entries = {entry: sp.Symbol(f"entry_number_{n}") for n, entry in enumerate(indexed)}
    gaps, zeros, margins = ([e.xreplace(entries) for e in exprs] for exprs in groups)
    margins = [margin for margin in margins if margin.free_symbols]
    scalars = sp.Tuple(*gaps, *zeros, *margins).free_symbols - set(entries.values())
    unknowns = [*entries.values(), *sorted(scalars, key=str)]
    rng = np.random.default_rng(seed)
    point = rng.uniform(0.1, 0.4, len(unknowns))

    def function(exprs):
        return sp.lambdify([unknowns], exprs, [INDICATORS, "scipy", "numpy"], docstring_limit=0)

    if zeros or margins:
        equal, above = function(zeros), function(margins)

        def residuals(x):
            return np.r_[equal(x), np.minimum(np.subtract(above(x), 0.01), 0)]

        # Moving every unknown at once may solve an equation by making a matrix singular.
        sought = sp.Tuple(*explicit.instances(left)).xreplace(entries).free_symbols
        first = np.array([bool(supposed) and x in sought for x in unknowns])
        for start in [point, *(point * 30 ** rng.random((10, len(point))))]:
            point = solved(residuals, solved(residuals, start, first), np.full(len(point), True))
            if np.allclose(residuals(point), 0, atol=1e-12):
                break
        assert np.allclose(residuals(point), 0, atol=1e-10)
    has_kinks = sp.Tuple(*gaps).has(sp.Max, sp.Min, sp.Heaviside, Above, Vanishes)
    is_real = has_kinks or supposed or sign != "="
    with np.errstate(invalid="ignore"):
        values = np.array(function(gaps)(point if is_real else point.astype(complex)))
    failures = np.abs(values) if sign == "=" else values.real * (1 if "<" in sign else -1)
    return np.max(failures, initial=0)
