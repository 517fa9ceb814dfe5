"""Tell a scalar from a column, a row and a matrix. Unlike `shapes`, this compares no sizes."""

from collections.abc import Mapping
from enum import Enum
from typing import TypeAlias

import sympy as sp

from . import arrays, chance

Size: TypeAlias = sp.Expr | None  # None is a size that is not known
Sizes = tuple[Size, ...]
ONE = sp.S.One


class Form(Enum):
    SCALAR = (False, False)
    COLUMN = (True, False)
    ROW = (False, True)
    MATRIX = (True, True)


_SCALAR = (ONE, ONE)
_NUMBERS = (
    arrays.InnerProduct,
    arrays.Trace,
    arrays.Determinant,
    arrays.Norm,
    chance.Drawn,
    chance.Held,
)


class Forms:
    """`results` holds the value of each function of whole arrays. Others act entry by entry."""

    def __init__(self, results: Mapping[sp.FunctionClass, sp.Basic] | None = None) -> None:
        self.results = dict(results or {})

    def of(self, expr: sp.Basic) -> Form:
        return Form(tuple(size != ONE for size in self.sizes(expr)[-2:]))

    def is_array(self, expr: sp.Basic) -> bool:
        return self.of(expr) is not Form.SCALAR

    def axes(self, expr: sp.Basic) -> Sizes:
        """The size of each axis that a subscript can pick from."""
        return tuple(size for size in self.sizes(expr) if size != ONE)

    def sizes(self, expr: sp.Basic) -> Sizes:
        """The numbers of rows and columns, after that of the members of a list of matrices."""
        if not expr.args or isinstance(expr, (sp.Indexed, sp.IndexedBase, sp.Idx, *_NUMBERS)):
            is_whole = isinstance(expr, arrays.Ones | arrays.Identity)
            return self.sizes(expr.func(sp.Dummy())) if is_whole else _SCALAR
        first, *rest = expr.args
        match expr:
            case arrays.Array():
                return _padded(*rest)
            case arrays.Ones() | arrays.Identity():
                size = None if first.is_Dummy else first
                return size, ONE if isinstance(expr, arrays.Ones) else size
            case arrays.Image():
                return self.sizes(first)
            case arrays.Transpose():
                return self.sizes(first)[::-1]
            case chance.Variance() | chance.Covariance():
                return self.sizes(chance.as_moments(expr))
            case arrays.MatrixProduct():
                return self._product(expr.args)
            case arrays.Diagonal():
                axes = self.axes(first) or (None,)
                return (axes[0], axes[0] if len(axes) == 1 else ONE)
            case arrays.LogSumExp():
                return _padded(*self.axes(first)[:-1])
            case arrays.Entry():
                return _padded(*self.axes(first)[len(rest) :])
            case arrays.Gradient() | arrays.Hessian():
                return self._slope(first, rest * (1 + isinstance(expr, arrays.Hessian)))
            case sp.Derivative():
                return self._slope(first, [by for by, order in rest for _ in range(order)])
            case sp.Subs() if isinstance(first, sp.Derivative) and not first.has(arrays.Array):
                return self.sizes(rest[1])
            case sp.Subs():
                return self.sizes(first)
        if expr.func in self.results:
            others = {name: value for name, value in self.results.items() if name != expr.func}
            return Forms(others).sizes(self.results[expr.func])
        found = (self.sizes(arg) for arg in expr.args)
        return max(found, key=lambda sizes: sum(size != ONE for size in sizes))

    def _product(self, factors: tuple[sp.Basic, ...]) -> Sizes:
        """A row, the matrices after it and the next column make a scalar, as in xᵀAy."""
        left: list[Sizes] = []
        for sizes in map(self.sizes, factors):
            if left and left[-1][0] == ONE != sizes[0]:
                sizes = (left.pop()[0], sizes[-1])
            left += [sizes] * (sizes != _SCALAR)
        return (left[0][0], left[-1][-1]) if left else _SCALAR

    def _slope(self, body: sp.Basic, variables: list[sp.Basic]) -> Sizes:
        parts = [part for part in (body, *variables) if self.is_array(part)]
        if len(parts) < 2:
            return self.sizes(parts[0]) if parts else _SCALAR
        return self.axes(parts[0])[0], self.axes(parts[-1])[0]


def _padded(*axes: Size) -> Sizes:
    return (*axes, *_SCALAR[len(axes) :])
