"""Work out the shape of each part of a line, and say where two shapes do not fit."""

from collections.abc import Iterable, Iterator, Sequence
from functools import reduce
from itertools import pairwise
from typing import NamedTuple

import sympy as sp

from .._language.syntax import Unsupported
from . import arrays, chance
from .arrays import Array, Identity, Ones, holds_notation
from .trees import open_indices, rewritten

ONE = sp.S.One


class Shape(NamedTuple):
    """A scalar is 1×1, and a vector is K×1."""

    rows: sp.Expr = ONE
    columns: sp.Expr = ONE

    @property
    def flipped(self) -> "Shape":
        return Shape(self.columns, self.rows)

    @property
    def is_matrix(self) -> bool:
        return ONE not in self

    @property
    def length(self) -> sp.Expr:
        """The number of entries of a vector, whether it is a column or a row."""
        return self.columns if self.rows == ONE else self.rows


SCALAR = Shape()


class ShapeError(Unsupported):
    """Two shapes do not fit. The message gives both."""


class Shapes:
    """Finds shapes by unification. A `flexible` size may turn out to equal another one.

    Each `Ones()` and `Identity()` gets a flexible size of its own from `sized`.
    """

    def __init__(self, flexible: Iterable[sp.Expr] = ()) -> None:
        self.flexible = set(flexible)
        self._equal: dict[sp.Expr, sp.Expr] = {}
        self._found: dict[sp.Basic, Shape] = {}

    def resolved(self, size: sp.Expr) -> sp.Expr:
        while size in self._equal:
            size = self._equal[size]
        return size

    def unify(self, one: sp.Expr, other: sp.Expr) -> bool:
        """Make two sizes equal if that is possible. A flexible size never becomes 1."""
        one, other = self.resolved(one), self.resolved(other)
        if one == other or ONE in (one, other):
            return one == other
        for size, value in sorted([(other, one), (one, other)], key=lambda p: not p[0].is_Dummy):
            if size in self.flexible and not value.has(size):
                self._equal[size] = value
                return True
        return False

    def sized(self, expr: sp.Basic) -> sp.Basic:
        def with_a_size(node: sp.Basic) -> sp.Basic | None:
            if not isinstance(node, Ones | Identity) or node.args:
                return None
            self.flexible.add(size := sp.Dummy("?", integer=True, positive=True))
            return node.func(size)

        return rewritten(expr, with_a_size) if expr.has(Ones, Identity) else expr

    def of(self, expr: sp.Basic) -> Shape:
        """The shape of `expr`. Raise `ShapeError` if its parts do not fit."""
        if expr not in self._found:
            self._found[expr] = self._shape(self.sized(expr)) if holds_notation(expr) else SCALAR
        return Shape(*map(self.resolved, self._found[expr]))

    def match(self, left: sp.Expr, right: sp.Expr) -> Shape:
        """The shape of two equal sides. A plain number stands for an array full of it."""
        if left.is_number or right.is_number:
            return self.of(right if left.is_number else left)
        if not all(map(self.unify, self.of(left), self.of(right))):
            if any(self.of(side) == SCALAR and open_indices(side) for side in (left, right)):
                raise Unsupported(
                    f"{self._both(left, right)}. To compare an array with one entry, "
                    "give it subscripts, as in q_j or (A B)_{ij}"
                )
            raise ShapeError(f"{self._both(left, right)}, so they cannot be equal")
        return self.of(left)

    def groups(self, factors: Sequence[sp.Expr]) -> Iterator[list[sp.Expr]]:
        """Split a product into its scalars, such as λ or xᵀAy, and last the rest, in order."""
        rest: list[sp.Expr] = []
        start = None
        for factor in factors:
            shape = self.of(factor)
            if shape == SCALAR:
                yield [factor]
                continue
            start = len(rest) if shape.rows == ONE else start
            rest.append(factor)
            if start is not None and shape.columns == ONE:
                yield rest[start:]
                rest, start = rest[:start], None
        yield from [rest] * bool(rest)

    def _shape(self, expr: sp.Basic) -> Shape:
        match expr:
            case Array() if len(expr.args) > 3:
                raise Unsupported(f"{_text(expr)} is a list of matrices, and needs a subscript")
            case Array():
                return Shape(*expr.args[1:])
            case Ones():
                return Shape(expr.args[0])
            case Identity():
                return Shape(expr.args[0], expr.args[0])
            case arrays.Image():
                return self.of(expr.args[0])
            case arrays.Transpose():
                return self.of(expr.args[0]).flipped
            case arrays.MatrixProduct():
                return [SCALAR, *map(self._product, list(self.groups(expr.args)))][-1]
            case arrays.InnerProduct():
                self.match(*expr.args)
            case arrays.Inverse():
                return self._square(expr.args[0], "an inverse")
            case arrays.Trace():
                self._square(expr.args[0], "a trace")
            case arrays.Determinant():
                self._square(expr.args[0], "a determinant")
            case arrays.Diagonal():
                return self._diagonal(expr.args[0])
            case arrays.Norm():
                self.of(expr.args[0])
            case arrays.Softmax() | arrays.LogSumExp():
                return self._over_classes(expr)
            case arrays.Entry():
                return self._entry(*expr.args)
            case arrays.Gradient():
                return self.slope(self.of(self.under_gradient(expr)), expr.args[1])
            case arrays.Hessian():
                return self.slope(self.slope(self.of(expr.args[0]), expr.args[1]), expr.args[1])
            case chance.Variance() | chance.Covariance():
                return self.of(chance.as_moments(expr))
            case chance.Held():
                pass
            case chance.Categorical():
                if (shape := self.of(expr.args[0])) == SCALAR or shape.is_matrix:
                    raise Unsupported(f"{self._said(expr.args[0])}, and Categorical takes a vector")
            case sp.Derivative():
                return reduce(self.slope, variables_of(expr), self.of(expr.args[0]))
            case _:
                return self._entrywise(expr)
        return SCALAR

    def slope(self, shape: Shape, variable: sp.Expr) -> Shape:
        """A gradient has its variable's shape, and a Jacobian has a row for each output."""
        by = self.of(variable)
        if SCALAR in (shape, by):
            return by if shape == SCALAR else shape
        if shape.is_matrix or by.is_matrix:
            raise Unsupported(
                f"this derivative in {_text(variable)} has more than two axes; take one entry of it"
            )
        jacobian = Shape(shape.length, by.length)
        return jacobian.flipped if shape.rows == ONE else jacobian

    def under_gradient(self, gradient: sp.Expr) -> sp.Expr:
        """∇ of a column is the transpose of its Jacobian, and so the derivative of a row."""
        body, variable = gradient.args
        is_column = self.of(body).rows != ONE == self.of(body).columns
        return arrays.Transpose(body) if is_column and self.of(variable) != SCALAR else body

    def _product(self, factors: list[sp.Expr]) -> Shape:
        for left, right in pairwise(factors):
            if not self.unify(self.of(left).columns, self.of(right).rows):
                raise ShapeError(f"{self._both(left, right)}, so they cannot be multiplied")
        return Shape(self.of(factors[0]).rows, self.of(factors[-1]).columns)

    def _entrywise(self, expr: sp.Basic) -> Shape:
        parts = [arg for arg in expr.args if self.of(arg) != SCALAR]
        if expr.is_Add and any(self.of(part).is_matrix for part in parts):
            parts = [p for p in parts if not (isinstance(p, Ones) and p.args[0] in self.flexible)]
        for other in parts[1:]:
            if not all(map(self.unify, self.of(parts[0]), self.of(other))):
                action = "added" if expr.is_Add else "combined entry by entry"
                raise ShapeError(f"{self._both(parts[0], other)}, so they cannot be {action}")
        return self.of(parts[0]) if parts else SCALAR

    def _square(self, matrix: sp.Expr, what: str) -> Shape:
        if not self.unify(*self.of(matrix)):
            raise ShapeError(f"{self._said(matrix)}, and only a square matrix has {what}")
        return self.of(matrix)

    def _diagonal(self, inside: sp.Expr) -> Shape:
        shape = self.of(inside)
        if shape.is_matrix:
            return Shape(self._square(inside, "a diagonal").rows)
        if shape != SCALAR:
            return Shape(shape.length, shape.length)
        indices = open_indices(inside)
        if len(indices) != 1 or indices[0].lower != 1:
            raise ShapeError(f"{self._said(inside)}, and diag takes a vector")
        return Shape(indices[0].upper, indices[0].upper)

    def _over_classes(self, expr: sp.Expr) -> Shape:
        shape, is_softmax = self.of(expr.args[0]), isinstance(expr, arrays.Softmax)
        if shape == SCALAR:
            name = "softmax" if is_softmax else "logsumexp"
            raise Unsupported(f"{self._said(expr.args[0])}, and {name} takes a whole vector")
        return shape if is_softmax else Shape(shape.rows) if shape.is_matrix else SCALAR

    def axes(self, array: sp.Expr) -> list[sp.Expr]:
        """The size of each axis that a subscript can pick from."""
        if isinstance(array, Array):
            return list(map(self.resolved, array.args[1:]))
        return [size for size in self.of(array) if size != ONE]

    def _entry(self, array: sp.Expr, *subscripts: sp.Expr) -> Shape:
        axes = self.axes(array)
        if len(subscripts) > len(axes):
            count = f"{len(subscripts)} subscript{'s' * (len(subscripts) > 1)}"
            raise ShapeError(f"{self._said(array)}, so it cannot take {count}")
        for size, index in zip(axes, subscripts, strict=False):
            if isinstance(index, sp.Idx) and index.lower == 1:
                self.unify(size, index.upper)
        return Shape(*axes[len(subscripts) :])

    def _both(self, left: sp.Expr, right: sp.Expr) -> str:
        return f"{self._said(left)} and {self._said(right)}"

    def _said(self, expr: sp.Expr) -> str:
        shape = self.of(expr)
        sizes = ("?" if size.is_Dummy else f"({size})" if size.is_Add else size for size in shape)
        return f"{_text(expr)} is " + ("a scalar" if shape == SCALAR else "{}×{}".format(*sizes))


def variables_of(derivative: sp.Derivative) -> list[sp.Expr]:
    """The variables, the first to be applied first, and each as often as its order says."""
    return [by for by, order in derivative.args[1:] for _ in range(order)]


def as_typed(expr: sp.Expr) -> sp.Expr:
    """Undo `Shapes.sized`."""

    def without_its_size(node: sp.Basic) -> sp.Basic | None:
        is_implied = isinstance(node, Ones | Identity) and node.args and node.args[0].is_Dummy
        return node.func() if is_implied else None

    return rewritten(expr, without_its_size)


def _text(expr: sp.Expr) -> str:
    from .._typesetter.layout import Line

    return Line(as_typed(expr), as_written=True).plain()
