"""Whole vectors and matrices, as they were written. SymPy computes nothing with these nodes.

They mix with SymPy's own. `Add`, `Mul`, `Sum` and the functions act entry by entry, and repeat a
scalar as needed, so a matrix product is a `MatrixProduct` and never a `Mul`. `Pow` is a matrix
power for a square matrix, and otherwise acts entry by entry, as a denominator always does.
`Derivative(f, x)` in a whole array is a gradient or a Jacobian. A vector is a column.
"""

from typing import Self

import sympy as sp

from .._language.syntax import Inert


class Notation(Inert):
    """A node that has to be lowered before it can be checked."""

    _diff_wrt = True  # SymPy rebuilds a derivative inside a sum, and checks its variable

    def __new__(cls, *args: object) -> Self:
        return super().__new__(cls, *(sp.sympify(arg, strict=True) for arg in args))

    def _sympystr(self, printer: sp.StrPrinter) -> str:
        """SymPy's printer goes by class names, and would take `Inverse` for its own."""
        return f"{type(self).__name__}({printer.stringify(self.args, ', ')})"

    def _latex(self, _: object) -> str:
        from .._typesetter.layout import Line

        return Line(self, as_written=True).latex()


class Array(Notation):
    """Array(base, *sizes): all of an `IndexedBase`, with subscripts from 1 to `sizes`."""


class Ones(Notation):
    """Ones() or Ones(size): a vector of ones. With no size, it has the one that fits."""


class Identity(Notation):
    """Identity() or Identity(size)."""


class MatrixProduct(Notation):
    """MatrixProduct(*factors), in order. Scalars may stand among the factors."""


class Hadamard(Notation):
    """Hadamard(*factors): a ⊙ b."""


class InnerProduct(Notation):
    """InnerProduct(a, b): ⟨a, b⟩, the sum of the products of matching entries."""


class Image(Notation):
    """φ(x), for an unspecified function whose value is the `Array` φ. Its arguments follow that."""


class Transpose(Notation):
    """Transpose(a)."""


class Inverse(Notation):
    """Inverse(a): a⁻¹, for a square matrix or a scalar."""


class Trace(Notation):
    """Trace(a)."""


class Determinant(Notation):
    """Determinant(a)."""


class Diagonal(Notation):
    """Diagonal(a): the matrix with the vector a on its diagonal, or the diagonal of a matrix."""


class Norm(Notation):
    """Norm(a, p), where p is 1, 2 or the symbol F. For a matrix, 2 is refused as ambiguous."""


class Softmax(Notation):
    """Softmax(a): of a vector, or of each row of a matrix."""


class LogSumExp(Notation):
    """LogSumExp(a), of a vector."""


class Gradient(Notation):
    """Gradient(f, x): ∇ₓf, which has the shape of x."""


class Hessian(Notation):
    """Hessian(f, x): ∇ₓ²f."""


class Entry(Notation):
    """Entry(a, *subscripts). One subscript on a matrix picks a row, written as a column."""


class Upper(Notation):
    """Upper(entry): an entry or a row whose first subscript is written above it, as in x⁽ⁱ⁾."""


class Property(Notation):
    """The right side of a given such as Eq(A, Property(Str("positive definite")))."""


def holds_notation(*exprs: sp.Basic) -> bool:
    return any(expr.has(Notation) for expr in exprs)
