"""Change parts of a tree as it was written, without letting SymPy compute anything."""

from collections.abc import Callable, Sequence

import sympy as sp

from .arrays import Array


def rebuilt(expr: sp.Basic, args: Sequence[sp.Basic]) -> sp.Basic:
    """The same node with other arguments. Some constructors ignore `evaluate`, so none is run."""
    if tuple(args) == expr.args:
        return expr
    node = sp.Basic.__new__(type(expr), *args)
    if isinstance(expr, sp.Add | sp.Mul | sp.Pow | sp.Sum | sp.Product):
        node.is_commutative = True
    if isinstance(expr, sp.Max | sp.Min):
        node._argset = frozenset(args)
    if isinstance(expr, sp.Subs):
        node._expr = sp.Tuple(*args)
    if isinstance(expr, sp.Function):
        node.nargs = expr.nargs
    return node


def rewritten(expr: sp.Basic, rule: Callable[[sp.Basic], sp.Basic | None]) -> sp.Basic:
    """Replace each outermost node for which `rule` gives a replacement."""
    if (new := rule(expr)) is not None:
        return new
    if isinstance(expr, sp.Atom | sp.Idx | sp.IndexedBase | Array):
        return expr
    return rebuilt(expr, [rewritten(arg, rule) for arg in expr.args])


def names_in(*exprs: sp.Basic) -> set[str]:
    """The names of the scalars, indices, arrays and functions."""
    kinds = (sp.Symbol, sp.core.function.AppliedUndef)
    return {node.name for expr in exprs for node in expr.atoms(*kinds)}


def open_indices(expr: sp.Basic) -> list[sp.Idx]:
    """The indices that no sum or product binds, by name."""
    return sorted((s for s in expr.free_symbols if isinstance(s, sp.Idx)), key=str)


def equal(left: sp.Expr, right: sp.Expr) -> sp.Rel:
    return sp.Eq(left, right, evaluate=False)


def product(factors: Sequence[sp.Expr]) -> sp.Expr:
    flat = [part for factor in factors for part in sp.Mul.make_args(factor) if part != 1]
    return sp.Mul(*flat, evaluate=False)


def total(body: sp.Expr, index: sp.Idx) -> sp.Expr:
    limits = [sp.Tuple(index, index.lower, index.upper)]
    if type(body) is sp.Sum:
        body, limits = body.args[0], [*body.args[1:], *limits]
    node = sp.Basic.__new__(sp.Sum, body, *limits)
    node.is_commutative = True
    return node
