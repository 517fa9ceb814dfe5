"""One entry of a vector or matrix expression, as a formula in entries and sums."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from itertools import chain, count

import sympy as sp

from .._language.syntax import Unsupported
from . import arrays, chance
from .arrays import Array, holds_notation
from .shapes import ONE, SCALAR, Shape, Shapes, variables_of
from .trees import open_indices, product, rebuilt, rewritten, total

_HIGHEST_POWER = 6
_USUAL_LETTERS = {"n": "i", "N": "i", "m": "i", "K": "kjl"}
_TWO = sp.Integer(2)


class Entries:
    """Calling it gives the entry in row i and column j. On an axis of length 1, the subscript is 1.

    New indices take letters that are not `taken`, and a letter always runs over the same size.
    `stand_in` gives an entry of an inverse, or a determinant, which no finite sum can express.
    """

    def __init__(self, shapes: Shapes, taken: set[str], stand_in: Callable[..., sp.Expr]) -> None:
        self.shapes, self.taken, self.stand_in = shapes, set(taken), stand_in
        self._letters: dict[sp.Expr, list[sp.Idx]] = {}
        self._in_use: list[sp.Expr] = []
        self.positive_diagonals: set[sp.Expr] = set()

    @contextmanager
    def indices(self, *sizes: sp.Expr) -> Iterator[list[sp.Expr]]:
        """Yield a new index for each size. They are not used again inside the block."""
        before = len(self._in_use)
        for size in sizes:
            self._in_use.append(self._index(self.shapes.resolved(size)))
        try:
            yield self._in_use[before:]
        finally:
            del self._in_use[before:]

    def _index(self, size: sp.Expr) -> sp.Expr:
        if size == ONE:
            return ONE
        if size.is_Dummy:
            raise Unsupported("nothing says how large I or 1 is here; write I_K or 1_K")
        own = self._letters.setdefault(size, [])
        if unused := [index for index in own if index not in self._in_use]:
            return unused[0]
        usual = _USUAL_LETTERS.get(str(size), str(size).lower() if size.is_Symbol else "")
        letters = chain(usual, "ijklrstabcuv", (f"i{n}" for n in count(1)))
        name = next(name for name in letters if name not in {*self.taken, "e", "_"})
        self.taken.add(name)
        own.append(sp.Idx(name, (1, size)))
        return own[-1]

    def sum(self, shape: Shape, term: Callable[..., sp.Expr]) -> sp.Expr:
        """Σᵢ Σⱼ term(i, j), over the axes that the shape has."""
        with self.indices(*shape) as indices:
            body = term(*indices)
        for index in reversed(indices):
            body = body if index == ONE else total(body, index)
        return body

    def __call__(self, expr: sp.Basic, i: sp.Expr = ONE, j: sp.Expr = ONE) -> sp.Expr:
        if not holds_notation(expr):
            return expr
        shape = self.shapes.of(expr)
        i, j = (ONE if size == ONE else index for size, index in zip(shape, (i, j), strict=True))
        inside = expr.args[0] if expr.args else expr
        match expr:
            case sp.Pow() | arrays.Inverse() if self._is_diagonal(expr):
                return product([self._on_diagonal(expr, i), _delta(i, j)])
            case Array():
                return inside[(i, j)[: len(expr.args) - 1]]
            case arrays.Ones():
                return ONE
            case arrays.Identity():
                return _delta(i, j)
            case arrays.Image():
                arguments = (part for arg in expr.args[1:] for part in self._passed(arg))
                return sp.Function(inside.args[0].name)(i, *arguments)
            case arrays.Transpose():
                return self(inside, j, i)
            case arrays.Upper():
                return self(inside, i, j)
            case arrays.MatrixProduct():
                return product([self._product(run, i, j) for run in self.shapes.groups(expr.args)])
            case arrays.Hadamard() | sp.Mul():
                return product([self(factor, i, j) for factor in expr.args])
            case arrays.InnerProduct():
                pair, shape = arrays.Hadamard(*expr.args), self.shapes.match(*expr.args)
                return self.sum(shape, lambda a, b: self(pair, a, b))
            case arrays.Trace():
                return self.sum(Shape(self.shapes.of(inside).rows), lambda a, _: self(inside, a, a))
            case arrays.Inverse() | arrays.Determinant():
                return self._inverse_or_determinant(expr, i, j)
            case arrays.Diagonal() if shape.is_matrix:
                return product([self._on_diagonal(expr, i), _delta(i, j)])
            case arrays.Diagonal():
                return self(inside, i, i)
            case arrays.Norm():
                return self._norm(expr)
            case arrays.Softmax():
                below = sp.Pow(self._sum_of_exponentials(inside, i), -1, evaluate=False)
                return product([sp.exp(self(inside, i, j), evaluate=False), below])
            case arrays.LogSumExp():
                return sp.log(self._sum_of_exponentials(inside, i), evaluate=False)
            case arrays.Entry():
                return self._picked(expr, i, j)
            case arrays.Gradient():
                return self._slope(self.shapes.under_gradient(expr), expr.args[1:], i, j)
            case arrays.Hessian():
                return self._slope(inside, expr.args[1:] * 2, i, j)
            case chance.Variance() | chance.Covariance():
                return self(chance.as_moments(expr), i, j)
            case chance.Probability():
                return self(chance.Expectation(chance.Indicator(inside), *expr.args[1:]), i, j)
            case chance.Held():
                return expr
            case chance.Categorical():
                classes = Shape(self.shapes.of(inside).length)
                return chance.Categorical(self.sum(classes, lambda k, _: self(inside, k, k)))
            case sp.Derivative():
                return self._slope(inside, variables_of(expr), i, j)
            case sp.Pow():
                return self._power(expr, i, j)
            case sp.Subs() if any(self.shapes.of(by) != SCALAR for by in expr.args[1]):
                raise Unsupported("a bar can set a scalar or one entry, and not a whole array")
        return rebuilt(expr, [self(arg, i, j) for arg in expr.args])

    def _passed(self, argument: sp.Expr) -> list[sp.Basic]:
        """A function of a named array takes its base, and one of a row also takes the subscript."""
        if self.shapes.of(argument) == SCALAR:
            return [self(argument)]
        if isinstance(argument, arrays.Upper | arrays.Entry):
            return [*argument.args[1:], *self._passed(argument.args[0])]
        if not isinstance(argument, Array):
            raise Unsupported("an unspecified function takes only a named array; give it a letter")
        return [argument.args[0]]

    def _product(self, factors: Sequence[sp.Expr], i: sp.Expr, j: sp.Expr) -> sp.Expr:
        """(AB)ᵢⱼ = Σₖ Aᵢₖ Bₖⱼ. A diagonal factor needs no sum."""
        first, *rest = factors
        if not rest:
            return self(first, i, j)
        if self._is_diagonal(first):
            return product([self._on_diagonal(first, i), self._product(rest, i, j)])
        if self._is_diagonal(rest[-1]):
            return product([self._product(factors[:-1], i, j), self._on_diagonal(rest[-1], j)])
        inner = Shape(self.shapes.of(first).columns)
        return self.sum(inner, lambda k, _: product([self(first, i, k), self._product(rest, k, j)]))

    def _is_diagonal(self, expr: sp.Expr) -> bool:
        if isinstance(expr, arrays.Inverse) or (expr.is_Pow and expr.exp == sp.S.Half):
            base = expr.args[0]
            is_raised = isinstance(base, sp.Pow | arrays.Inverse) and self._is_diagonal(base)
            return is_raised or base in self.positive_diagonals
        is_named_so = isinstance(expr, arrays.Identity | arrays.Diagonal)
        return is_named_so and self.shapes.of(expr).is_matrix

    def _on_diagonal(self, matrix: sp.Expr, i: sp.Expr) -> sp.Expr:
        if isinstance(matrix, arrays.Identity):
            return ONE
        if isinstance(matrix, sp.Pow | arrays.Inverse):
            exponent = matrix.exp if matrix.is_Pow else -1
            return sp.Pow(self(matrix.args[0], i, i), exponent, evaluate=False)
        (inside,) = matrix.args
        if self.shapes.of(inside) != SCALAR:
            return self(inside, i, i)
        (own,) = open_indices(inside)
        if isinstance(i, sp.Idx) and i != own and inside.has(i):
            raise Unsupported(f"{i} is both a subscript of diag and the index of a sum inside it")
        return rewritten(self(inside), {own: i}.get)

    def _inverse_or_determinant(self, expr: sp.Expr, i: sp.Expr, j: sp.Expr) -> sp.Expr:
        (matrix,), is_inverse = expr.args, isinstance(expr, arrays.Inverse)
        if self.shapes.of(matrix) == SCALAR:
            return sp.Pow(self(matrix), -1, evaluate=False) if is_inverse else self(matrix)
        if isinstance(matrix, arrays.Transpose):
            return self(expr.func(matrix.args[0]), j, i)
        factors = matrix.args if isinstance(matrix, sp.Mul | arrays.MatrixProduct) else ()
        others = [factor for factor in factors if self.shapes.of(factor) != SCALAR]
        if is_inverse and [*map(type, others)] == [arrays.Identity]:
            return product([sp.Pow(self(matrix, i, i), -1, evaluate=False), _delta(i, j)])
        return self.stand_in(expr, *(i, j) * is_inverse)

    def _norm(self, norm: sp.Expr, squared: bool = False) -> sp.Expr:
        (inside, order), shape = norm.args, self.shapes.of(norm.args[0])
        if shape.is_matrix and order.is_Integer:
            raise Unsupported("a matrix has several norms; write ‖A‖_F for the Frobenius norm")
        if order == 1:
            return self.sum(shape, lambda a, b: sp.Abs(self(inside, a, b), evaluate=False))
        squares = self.sum(shape, lambda a, b: sp.Pow(self(inside, a, b), 2, evaluate=False))
        return squares if squared else sp.Pow(squares, sp.S.Half, evaluate=False)

    def _sum_of_exponentials(self, logits: sp.Expr, row: sp.Expr) -> sp.Expr:
        shape = self.shapes.of(logits)

        def term(k: sp.Expr, _: sp.Expr) -> sp.Expr:
            return sp.exp(self(logits, row if shape.is_matrix else k, k), evaluate=False)

        return self.sum(Shape(shape.columns if shape.is_matrix else shape.length), term)

    def _picked(self, entry: sp.Expr, i: sp.Expr, j: sp.Expr) -> sp.Expr:
        array, *picked = entry.args
        subscripts = [*map(self, picked), i, j][: len(self.shapes.axes(array))]
        if isinstance(array, Array):
            return array.args[0][tuple(subscripts)]
        bound = {i.name for i in array.atoms(sp.Idx) - set(open_indices(array))}
        if captured := bound & {i.name for part in picked for i in open_indices(part)}:
            raise Unsupported(f"{min(captured)} is both a subscript and the index of a sum in it")
        return self(array, subscripts[0], subscripts[-1])

    def _slope(self, body: sp.Expr, by: Sequence[sp.Expr], i: sp.Expr, j: sp.Expr) -> sp.Expr:
        """The entry of a derivative, in the layout of `Shapes.slope`."""
        if not by:
            return self(body, i, j)
        *earlier, last = by
        shape = self.shapes.of(body)
        for variable in earlier:
            shape = self.shapes.slope(shape, variable)
        if SCALAR in (shape, self.shapes.of(last)):
            inner, variable = self._slope(body, earlier, i, j), self(last, i, j)
        else:
            output, at = (j, i) if shape.rows == ONE else (i, j)
            inner, variable = self._slope(body, earlier, output, output), self(last, at, at)
        return sp.Basic.__new__(sp.Derivative, inner, sp.Tuple(variable, 1))

    def _power(self, power: sp.Expr, i: sp.Expr, j: sp.Expr) -> sp.Expr:
        (base, exponent), shape = power.args, self.shapes.of(power.args[0])
        if isinstance(base, arrays.Norm) and exponent == _TWO and base.args[1] != 1:
            return self._norm(base, squared=True)
        if not (shape.is_matrix and shape.rows == shape.columns) or exponent == -1:
            return rebuilt(power, [self(base, i, j), self(exponent, i, j)])
        if not (exponent.is_Integer and 0 < exponent <= _HIGHEST_POWER):
            raise Unsupported(f"a matrix's power must be −1, or a whole number to {_HIGHEST_POWER}")
        return self._product([base] * int(exponent), i, j)


def _delta(i: sp.Expr, j: sp.Expr) -> sp.Expr:
    return ONE if i == j else sp.KroneckerDelta(i, j, evaluate=False)
