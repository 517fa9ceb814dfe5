"""Compare the forms of two formulas, as opposed to their values."""

from collections.abc import Iterator

import sympy as sp

from simplexbook.algebra._api import arrays, with_args

_LEAVES = (sp.Symbol, sp.Idx, sp.Indexed, sp.IndexedBase, arrays.Array)
_UNORDERED = (sp.KroneckerDelta, sp.Max, sp.Min, arrays.InnerProduct)


def same_form(one: sp.Expr, other: sp.Expr) -> bool:
    """Whether each is as simple as the other."""
    return is_as_simple(one, other) and is_as_simple(other, one)


def is_as_simple(expr: sp.Expr, goal: sp.Expr) -> bool:
    """Whether `expr` has the canonical form of `goal`, with no more to cancel or to compute."""
    is_short = length(expr) <= length(goal) and _arithmetic(expr) <= _arithmetic(goal)
    return is_short and canonical(expr) == canonical(goal)


def canonical(expr: sp.Expr) -> sp.Expr:
    """Sort terms and factors, take constant factors out of brackets and sums, and rename indices.

    No law of a function is applied, so exp(log x) is not x, and exp(a) exp(b) is not exp(a + b).
    """
    with sp.evaluate(True):
        return _canonical(expr, 0)


def _canonical(expr: sp.Expr, depth: int) -> sp.Expr:
    if isinstance(expr, arrays.Ones | arrays.Identity):
        return type(expr)()
    if isinstance(expr, arrays.Upper):
        return _canonical(expr.args[0], depth)
    if isinstance(expr, _LEAVES) or not expr.args:
        return sp.Rational(str(expr)) if expr.is_Float else expr
    if isinstance(expr, sp.Sum | sp.Product):
        return _repeated(expr, depth)
    parts = [_canonical(part, depth) for part in expr.args]
    if isinstance(expr, sp.exp) or (expr.is_Pow and expr.base is sp.E):
        sign = -1 if parts[-1].could_extract_minus_sign() else 1
        return sp.Function("#exp")(_signs_out(sign * parts[-1])) ** sign
    if expr.is_Add or expr.is_Mul or (expr.is_Pow and (expr.exp.is_number and expr.exp.is_Atom)):
        return _signs_out(expr.func(*parts))
    if isinstance(expr, arrays.MatrixProduct | arrays.Hadamard):
        return _of_arrays(type(expr), parts)
    if isinstance(expr, _UNORDERED):
        parts.sort(key=sp.default_sort_key)
    return sp.Function(f"#{type(expr).__name__}")(*parts)


def _of_arrays(kind: type, factors: list[sp.Expr]) -> sp.Expr:
    """Take the scalars and inner brackets out of a product of arrays."""
    head, scalars = sp.Function(f"#{kind.__name__}"), []
    wholes: list[sp.Expr] = []
    for factor in factors:
        scalar, whole = factor.as_independent(arrays.Notation, as_Add=False)
        scalars.append(scalar)
        wholes += whole.args if whole.func == head else [whole] * (whole != 1)
    if kind is arrays.Hadamard:
        wholes.sort(key=sp.default_sort_key)
    return sp.Mul(*scalars, head(*wholes))


def _signs_out(expr: sp.Expr) -> sp.Expr:
    """Write 2 - 2x and -2(x - 1) alike, and so too (1 - x)y and -(x - 1)y."""
    number, rest = expr.as_content_primitive()
    return sp.signsimp(number * rest)


def _repeated(expr: sp.Sum | sp.Product, depth: int) -> sp.Expr:
    """Name the outermost index after its depth, and take what does not hold it out of a sum."""
    *inner, (index, *ends) = expr.limits
    body = sp.Expr.__new__(type(expr), expr.function, *inner) if inner else expr.function
    new = sp.Idx(f"#{depth}")
    body = _canonical(_renamed(body, index, new), depth + 1)
    outside = sp.S.One
    if isinstance(expr, sp.Sum):
        factors = sp.Mul.make_args(sp.factor_terms(body, clear=True) if body.is_Add else body)
        body = sp.Mul(*(factor for factor in factors if factor.has(new)))
        outside = sp.Mul(*(factor for factor in factors if not factor.has(new)))
        if body.could_extract_minus_sign():
            body, outside = -body, -outside
    limits = (_canonical(end, depth) for end in ends)
    return outside * sp.Function(f"#{type(expr).__name__}")(body, *limits)


def _renamed(expr: sp.Basic, old: sp.Basic, new: sp.Basic) -> sp.Basic:
    """`xreplace` under `sp.evaluate(False)` would empty all of SymPy's caches."""
    if expr == old:
        return new
    args = [_renamed(arg, old, new) for arg in expr.args]
    return expr.func(*args) if isinstance(expr, sp.Indexed) else with_args(expr, args)


def length(expr: sp.Basic) -> int:
    """Count the occurrences of variables, leaving out the limits of sums and products."""
    return 1 if isinstance(expr, _LEAVES) else sum(map(length, _operands(expr)))


def _operands(expr: sp.Basic) -> tuple[sp.Basic, ...]:
    if isinstance(expr, (*_LEAVES, arrays.Ones, arrays.Identity)):
        return ()
    return expr.args[:1] if isinstance(expr, sp.Sum | sp.Product) else expr.args


def _arithmetic(expr: sp.Basic) -> int:
    """Count the places where numbers are still to be combined, as in 1 + x + 1, 2x/4 and 2²."""
    here = False
    if expr.is_Add:
        numbers = [term for term in _flat(expr, sp.Add) if term.is_Number]
        here = len(numbers) > 1 or 0 in numbers
    elif expr.is_Mul:
        numbers = list(_numeric_factors(expr))
        above = [abs(number.p) for number in numbers if abs(number.p) != 1]
        cancels = sp.igcd(sp.prod(above), sp.prod(number.q for number in numbers)) > 1
        here = cancels or len(above) > 1 or 0 in above
    elif expr.is_Pow and expr.exp.is_Integer and expr.exp >= 0:
        here = expr.base.is_Number or expr.exp < 2
    return int(bool(here)) + sum(map(_arithmetic, _operands(expr)))


def _numeric_factors(expr: sp.Basic) -> Iterator[sp.Rational]:
    """The fractions in a product: in its numerator, its denominator, and common to a bracket."""
    for factor in _flat(expr, sp.Mul):
        if factor.is_Rational:
            yield factor
        elif factor.is_Pow and factor.exp == -1:
            yield from (1 / number for number in _numeric_factors(factor.base) if number)
        elif factor.is_Add:
            yield sp.Integer(canonical(factor).as_content_primitive()[0].p)


def _flat(expr: sp.Basic, kind: type[sp.Basic]) -> list[sp.Basic]:
    return [p for arg in expr.args for p in _flat(arg, kind)] if isinstance(expr, kind) else [expr]
