"""Walk and change a formula as it was written, with its terms neither sorted nor collected."""

from collections import Counter
from collections.abc import Iterator, Sequence

import sympy as sp

from simplexbook.algebra._api import arrays, built, expanded

Path = tuple[int, ...]


def flattened(expr: sp.Expr) -> sp.Expr:
    """Rebuild an unevaluated expression, so that SymPy sorts and collects its terms."""
    if isinstance(expr, (type, sp.Idx, sp.IndexedBase)) or not expr.args:
        return expr
    return built(expr.func, list(map(flattened, expr.args)))


def subexpressions(expr: sp.Expr, path: Path = ()) -> Iterator[tuple[Path, sp.Expr]]:
    """Yield each subexpression and its path of argument positions. Skip limits and subscripts."""
    yield path, expr
    if isinstance(expr, (sp.Sum, sp.Product, sp.Derivative, sp.Subs)):
        yield from subexpressions(expr.args[0], (*path, 0))
    elif not isinstance(
        expr, (sp.Indexed, sp.Idx, sp.IndexedBase, sp.KroneckerDelta, sp.Piecewise, arrays.Image)
    ):
        for position, arg in enumerate(expr.args):
            yield from subexpressions(arg, (*path, position))


def replace_at(expr: sp.Expr, path: Path, new: sp.Expr) -> sp.Expr:
    if not path:
        return new
    args = list(expr.args)
    args[path[0]] = replace_at(args[path[0]], path[1:], new)
    return rebuilt(expr, args)


def rebuilt(expr: sp.Expr, args: Sequence[sp.Expr]) -> sp.Expr:
    """Give `expr` other arguments, and collect no terms."""
    return sp.Add(*args, evaluate=False) if expr.is_Add else expr.func(*args)


def terms(expr: sp.Expr) -> list[sp.Expr]:
    """List the terms in the order written, each flattened. Those under a Σ count one by one."""
    if isinstance(expr, sp.Sum):
        return [sp.Sum(term, *expr.limits) for term in terms(expr.function)]
    if expr.is_Add:
        return [term for arg in expr.args for term in terms(arg)]
    return [flattened(expr)]


def has_like_terms(expr: sp.Expr) -> bool:
    """Whether the formula is working that is still to be collected, as q + 1 - 2q is."""
    written = terms(expr)
    return len(set(map(_without_coefficient, written))) < len(written)


def _without_coefficient(term: sp.Expr) -> sp.Expr:
    if isinstance(term, sp.Sum):
        return sp.Sum(_without_coefficient(term.function), *term.limits)
    return term.as_coeff_Mul()[1]


def has_factors_that_cancel(expr: sp.Expr) -> bool:
    """Whether a product is still to be cancelled, as q(1/q)² and 2t/(2c) are."""
    for _, part in subexpressions(expr):
        powers = [power for arg in part.args * part.is_Mul for power in _powers(arg)]
        if any((base, not is_below) in powers for base, is_below in powers):
            return True
    return False


def _powers(expr: sp.Expr, is_below: bool = False) -> list[tuple[sp.Expr, bool]]:
    """List the bases of a product's factors, each with whether it is below the line."""
    if expr.is_Mul:
        return [power for arg in expr.args for power in _powers(arg, is_below)]
    if expr.is_Pow and expr.exp.is_Integer:
        return _powers(expr.base, is_below != expr.exp.is_negative)
    return [] if expr in (1, -1) else [(flattened(expr), is_below)]


def monomials(expr: sp.Expr) -> Counter[sp.Expr]:
    """Multiply out each term by itself, and count the results: q(1 - q) + q gives q twice."""
    opened = (expanded(term, log=False, power_exp=False) for term in terms(expr))
    return Counter(part for term in opened for part in sp.Add.make_args(term) if part != 0)


def same_text(one: sp.Expr, other: sp.Expr) -> bool:
    """Whether two formulas are written alike. Order counts only among like terms."""
    if has_like_terms(one) or has_like_terms(other):
        return terms(one) == terms(other)
    return flattened(one) == flattened(other) and monomials(one) == monomials(other)
