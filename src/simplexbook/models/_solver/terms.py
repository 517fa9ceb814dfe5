"""The terms of a linear model, of shape (1 + d, n): ones, then the centred columns of X."""

from dataclasses import dataclass
from functools import reduce
from typing import Any

import numpy as np
import scipy.sparse
from numpy.typing import DTypeLike

from simplexbook._numerics.arrays import Floats

Matrix = Any  # a NumPy array, a sparse array of SciPy's, or `ImplicitTerms`

ENTRIES_AT_ONCE = 2**19
# Below this many columns, the products with a transposed copy of X repay the transposition.
FEW_COLUMNS = 32
FEW_ROWS = 4


@dataclass(frozen=True)
class ImplicitTerms:
    """Terms that are stored only in float32. Their float64 products are computed from X itself."""

    X: Floats
    centre: Floats
    rounded: Floats

    dtype = np.dtype(np.float64)
    __array_ufunc__ = None  # makes NumPy leave `array @ self` to `__rmatmul__`

    @property
    def shape(self) -> tuple[int, ...]:
        return self.rounded.shape

    def __getitem__(self, index: tuple[slice, slice]) -> "ImplicitTerms":
        """terms[:, rows]."""
        return ImplicitTerms(self.X[index[1]], self.centre, self.rounded[index])

    def __rmatmul__(self, theta: Floats) -> Floats:
        logits = product(theta[:, 1:], self.X.astype(np.float64, copy=False).T)
        return logits + (theta[:, 0] - theta[:, 1:] @ self.centre)[:, None]

    def __matmul__(self, columns: Floats) -> Floats:
        totals = columns.sum(axis=0)
        products = product(columns.T, self.X.astype(np.float64, copy=False))
        return np.vstack([totals, products.T - np.outer(self.centre, totals)])


def centred_terms(X: Floats, centre: Floats, dtype: DTypeLike) -> Floats:
    """Ones, then (X − centre)ᵀ. Unless X has few columns, they are laid out in memory as X is."""
    n, d = X.shape
    by_rows = X.strides[0] > X.strides[1]
    transposed = by_rows and d < FEW_COLUMNS
    terms = np.empty((1 + d, n), dtype, "F" if by_rows and not transposed else "C")
    for rows in row_blocks(n, 8 * d) if transposed else [slice(None)]:
        np.subtract(X[rows].T, centre[:, None], out=terms[1:, rows])
    terms[0] = 1
    return terms


def sample_median(X: Floats) -> Floats:
    """Each column's median in a sample of the rows. A constant column minus it is exactly 0."""
    sample = np.sort(X[:: 1 + len(X) // 64], axis=0)
    return sample[len(sample) // 2].astype(np.float64)


def gram(terms: Matrix, weights: Floats | None) -> Floats:
    """The weighted Gram matrix Σᵢ wᵢ xᵢ xᵢᵀ, where xᵢ = terms[:, i]."""
    if scipy.sparse.issparse(terms):
        return ((terms if weights is None else terms * weights) @ terms.T).toarray()
    if weights is None:
        return terms @ terms.T
    blocks = row_blocks(len(weights), len(terms), at_least=8 * len(terms))
    return reduce(np.add, (gram(terms[:, rows] * np.sqrt(weights[rows]), None) for rows in blocks))


def product(rows: Floats, matrix: Matrix) -> Floats:
    """rows @ matrix. BLAS copies the matrix for a matrix product, so a few rows go one by one."""
    if 1 < len(rows) <= FEW_ROWS and isinstance(matrix, np.ndarray):
        return (rows[:, None] @ matrix)[:, 0]
    return rows @ matrix


def row_blocks(num_rows: int, width: int, at_least: int = 512) -> list[slice]:
    """Split the rows into slices small enough to stay in the processor's cache."""
    count = -(-num_rows // max(at_least, ENTRIES_AT_ONCE // width))
    size = -(-num_rows // count)
    return [slice(start, start + size) for start in range(0, num_rows, size)]
