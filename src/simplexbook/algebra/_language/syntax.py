"""The small language that the checker works in.

SymPy's `Sum`, `Product` and `Derivative` rewrite themselves when they are rebuilt, and let an inner
index capture an outer one. Their stand-ins here do nothing, and each binds an index of its own.
"""

from functools import lru_cache

import sympy as sp
from sympy.core.function import AppliedUndef

Variable = tuple[sp.Basic, int]
"""A scalar, array or function, and the number of subscripts or arguments it takes."""

NAMED = (sp.Symbol, sp.Indexed, AppliedUndef)


class Unsupported(Exception):
    """The checker gives this expression no meaning. The message says why."""


class Stuck(Exception):
    """The prover cannot go on. The step may still be true."""


class Inert(sp.Expr):
    """A node that SymPy never evaluates or simplifies."""

    is_commutative = True
    is_number = False


class OverRange(Inert):
    """A node that binds its index, and depends on the symbols in that index's limits."""

    @property
    def free_symbols(self) -> set[sp.Basic]:
        index, body = self.args
        return body.free_symbols - {index} | index.lower.free_symbols | index.upper.free_symbols


class Total(OverRange):
    """Total(index, body): a sum over the range that the index carries."""


class Prod(OverRange):
    """Prod(index, body): a product over the range that the index carries."""


class Det(Inert):
    """Det(table): a determinant. `table` is Σᵢ Σⱼ Aᵢⱼ, whose sums only bind i and j."""


class InverseEntry(Inert):
    """InverseEntry(table, row, column): one entry of an inverse. `table` is as in `Det`."""


class Hidden(sp.IndexedBase):
    """An array that the checker made up. A counterexample shows what is defined from it."""


class Boxed(sp.IndexedBase):
    """A scalar label, held as the one entry of an array so that it is not taken for an index."""


class Greatest(OverRange):
    """Greatest(index, body): a maximum over the range that the index carries."""


class Diff(Inert):
    """Diff(body, variable): one derivative."""


class At(Inert):
    """At(body, variable, value): the body, with a scalar or one entry set to the value."""


class Side(Inert):
    """Side(u): the derivative of |u|, which is 1 where u > 0 and −1 where u < 0."""


class Partial(Inert):
    """Partial(call, *slots): a derivative of an unspecified function.

    A slot is an argument's position, followed by subscripts if that argument is a whole array.
    """


def variable_of(expr: sp.Expr) -> Variable:
    if isinstance(expr, sp.Indexed):
        return expr.base, len(expr.indices)
    return (expr.func, len(expr.args)) if isinstance(expr, AppliedUndef) else (expr, 0)


def arguments_of(expr: sp.Expr) -> tuple[sp.Expr, ...]:
    return tuple(expr.indices if isinstance(expr, sp.Indexed) else expr.args)


def name_of(variable: Variable) -> str:
    return variable[0].name


def new_index(name: str, lower: sp.Expr, upper: sp.Expr) -> sp.Idx:
    return sp.Idx(sp.Dummy(name, integer=True), (lower, upper))


@lru_cache(maxsize=4096)
def walk(expr: sp.Basic) -> tuple[sp.Basic, ...]:
    """List every node from left to right, but not the labels inside arrays and indices."""
    if isinstance(expr, sp.IndexedBase):
        return (expr,)
    children = expr.args[1:] if isinstance(expr, sp.Idx) else arguments_of(expr)
    return (expr, *(node for child in children for node in walk(child)))


def nodes_of(kind: type | tuple[type, ...], *exprs: sp.Basic) -> list[sp.Expr]:
    """List the nodes of one kind, each once, in the order in which they are written."""
    return list(dict.fromkeys(node for expr in exprs for node in _nodes_of(kind, expr)))


@lru_cache(maxsize=8192)
def _nodes_of(kind: type | tuple[type, ...], expr: sp.Basic) -> tuple[sp.Expr, ...]:
    return tuple(dict.fromkeys(node for node in walk(expr) if isinstance(node, kind)))


def free_indices(*exprs: sp.Basic) -> list[sp.Idx]:
    """List the indices that no sum or the like binds, each after those that its range needs."""
    bound = {node.args[0] for node in nodes_of(OverRange, *exprs)}
    found = (index for index in nodes_of(sp.Idx, *exprs) if index not in bound)
    return sorted(found, key=lambda index: len(index.atoms(sp.Idx)))


def variables_in(*exprs: sp.Basic) -> set[Variable]:
    return set(map(variable_of, nodes_of(NAMED, *exprs)))


def is_call(variable: Variable) -> bool:
    return isinstance(variable[0], sp.FunctionClass)
