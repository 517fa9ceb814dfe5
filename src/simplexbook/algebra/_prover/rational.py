"""Exact arithmetic on rational functions of the atoms."""

from collections.abc import Mapping, Sequence
from functools import lru_cache
from itertools import product

import sympy as sp

from .._language.expansion import affordable, expanded
from .._language.syntax import Stuck

_HIGHEST_DEGREE = 2000


def defined(expr: sp.Expr) -> sp.Expr:
    if expr.has(sp.zoo, sp.nan):
        raise Stuck("division by zero")
    return expr


def substituted(expr: sp.Expr, values: Mapping[sp.Expr, sp.Expr | int]) -> sp.Expr:
    """Substitute, unless a divisor becomes 0. SymPy would take 0·(u + 1/0) and 1/(1/0) for 0."""
    values = {old: sp.S(new) for old, new in values.items()}
    for power in expr.atoms(sp.Pow):
        if power.exp.is_negative and (base := power.base.xreplace(values)) != power.base:
            defined(base if base.is_Symbol else 1 / factored(base))
    return defined(expr.xreplace(values))


def _of_low_degree(expr: sp.Expr) -> sp.Expr:
    """SymPy stores a polynomial with every coefficient, so 1 + x^(10⁹) would fill the memory."""
    for total in expr.atoms(sp.Add):
        exponents = [power.exp for power in affordable(total).atoms(sp.Pow)]
        if any(n.is_Rational and abs(n.p) > _HIGHEST_DEGREE for n in exponents):
            raise Stuck("a polynomial of too high a degree")
    return expr


@lru_cache(maxsize=4096)
def factored(expr: sp.Expr) -> sp.Expr:
    return defined(sp.factor(_of_low_degree(expr)))


@lru_cache(maxsize=1024)
def is_zero(expr: sp.Expr) -> bool:
    # Expanding can merge two square roots into a quotient, which takes a second round.
    for _ in range(2):
        expr = expanded(sp.numer(sp.together(defined(expr))))
    return bool(expr == 0)


def is_zero_at(expr: sp.Expr, roots: Sequence[sp.Expr]) -> bool:
    """Whether the numerator, in lowest terms, is a sum of multiples of the polynomials `roots`."""
    if not roots:
        return False
    parts = sp.Tuple(expanded(sp.numer(factored(expr))), *roots)
    leaves = sorted(parts.atoms(sp.Idx) | parts.free_symbols, key=str)
    stand_ins = {leaf: sp.Symbol(f"x{n}") for n, leaf in enumerate(leaves)}
    top, *roots = parts.xreplace(stand_ins)
    try:
        return bool(sp.groebner(roots, *stand_ins.values(), domain=sp.QQ).contains(top))
    except sp.polys.polyerrors.BasePolynomialError:
        return False


@lru_cache(maxsize=4096)
def terms(expr: sp.Expr) -> tuple[sp.Expr, ...]:
    """Multiply out numerators, and factor denominators."""
    base, power = affordable(expr).as_base_exp()
    if expr.is_Add:
        found = [term for arg in expr.args for term in terms(arg)]
    elif expr.is_Mul:
        found = [sp.Mul(*choice) for choice in product(*map(terms, expr.args))]
    elif expr.is_Pow and base.is_Add and power >= 2:
        found = [a * b for a in terms(base) for b in terms(base ** (power - 1))]
    elif expr.is_Pow and base.is_Add and power.is_Integer:
        pieces = [defined(factor**power) for factor in sp.Mul.make_args(factored(base))]
        below = sp.Mul(*(piece for piece in pieces if piece.as_base_exp()[1] < 0))
        above = sp.Mul(*(piece for piece in pieces if piece.as_base_exp()[1] > 0))
        found = [term * below for term in terms(above)]
    else:
        return (expr,)
    return sp.Add.make_args(sp.Add(*found))


def partial_fractions(term: sp.Expr, variables: Sequence[sp.Expr]) -> tuple[sp.Expr, ...]:
    """Split a term into partial fractions in each variable: x/(1 + x) is 1 − 1/(1 + x)."""
    for position, variable in enumerate(variables):
        outside, inside = term.as_independent(variable, as_Add=False)
        powers = [factor.as_base_exp() for factor in sp.Mul.make_args(inside)]
        if all(p.is_Integer for _, p in powers) and any(base.is_Add for base, _ in powers):
            pieces = terms(outside * _apart(inside, variable))
            rest = variables[position + 1 :]
            return tuple(part for piece in pieces for part in partial_fractions(piece, rest))
    return (term,)


@lru_cache(maxsize=1024)
def _apart(expr: sp.Expr, variable: sp.Expr) -> sp.Expr:
    leaves = sorted(_of_low_degree(expr).free_symbols, key=str)
    stand_ins = {leaf: sp.Symbol(f"x{n}") for n, leaf in enumerate(leaves)}
    try:
        split = sp.apart(expr.xreplace(stand_ins), stand_ins[variable])
    except (sp.PolynomialError, NotImplementedError):
        return expr
    return split.xreplace({dummy: leaf for leaf, dummy in stand_ins.items()})
