"""Least squares that loses no column to its units: by Cholesky where that is accurate, else by SVD.

Where several solutions fit equally well, the result has the least norm in the `_units` of X.
A model is a matrix with a column for each target: the intercept, then the slopes.
"""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np
import scipy.sparse
from numpy.typing import ArrayLike
from scipy.linalg import lapack, lstsq
from sklearn.linear_model import LinearRegression
from sklearn.utils.validation import check_consistent_length, validate_data

from simplexbook._numerics.arrays import Floats, Integers
from simplexbook.models._blas import threads_for
from simplexbook.models._inputs import FLOATS
from simplexbook.models._solver.design import LARGEST_SIDE, MIN_UNEXPLAINED
from simplexbook.models._solver.terms import Matrix, centred_terms, gram, row_blocks, sample_median

# Columns whose ranges lie within this ratio share one scale, which keeps the minimum-norm solution.
MAX_RANGE_RATIO = 100
# If a column's 1 − R² on the others is below this, iterative refinement restores the lost digits.
WORTH_REFINING = 1e-3
# With more non-zeros in a row, a sparse Gram matrix costs more than LSQR's iterations.
MAX_NONZEROS_PER_ROW = 60


def least_squares(X: ArrayLike, targets: Floats, weights: Floats | None) -> LinearRegression:
    """A `LinearRegression` that is fitted to the columns of `targets`."""
    fitted = LinearRegression()
    features = validate_data(fitted, X, accept_sparse="csr", dtype=FLOATS)
    check_consistent_length(features, targets)
    if weights is not None and not weights.all():
        features, targets, weights = (rows[weights > 0] for rows in (features, targets, weights))
    with threads_for(features.size * min(features.shape)):
        model = _by_cholesky(features, targets, weights)
        model = _by_svd(features, targets, weights) if model is None else model
    model = (model if targets.shape[1] > 1 else model[:, 0]).astype(features.dtype)
    fitted.intercept_, fitted.coef_ = model[0], model[1:].T
    return fitted


@np.errstate(all="ignore")
def _by_cholesky(X: Matrix, targets: Floats, weights: Floats | None) -> Floats | None:
    """The model, or None if a Gram matrix of X would be too inaccurate or too slow."""
    n, d = X.shape
    if not scipy.sparse.issparse(X):
        return _normal_equations(X, targets, weights) if n > d else _interpolation(X, targets)
    small = d < min(n, LARGEST_SIDE) and X.nnz < MAX_NONZEROS_PER_ROW * n
    return _normal_equations(X, targets, weights) if small else None


def _normal_equations(X: Matrix, targets: Floats, weights: Floats | None) -> Floats | None:
    """Solve (Σ w x xᵀ) θ = Σ w x tᵀ. None if columns are nearly, but not exactly, collinear.

    A collinear column is regressed on the others as one more target, which gives a null vector.
    """
    d, m = X.shape[1], targets.shape[1]
    centre = np.zeros(d) if scipy.sparse.issparse(X) else sample_median(X)
    moments, products = np.zeros((1 + d, 1 + d)), np.zeros((1 + d, m))
    for terms, block in _weighted_blocks(X, centre, targets, weights):
        moments += gram(terms, None)
        products += terms @ block
    constant = np.flatnonzero(moments.diagonal()[1:] == 0)
    underflowed = constant.size and _ranges(X[:, constant]).any()
    if underflowed or not (cholesky := _cholesky(moments)):
        return None
    theta, dependent = cholesky.solve(products), cholesky.dependent
    if dependent.size or cholesky.least_pivot < WORTH_REFINING:
        null = -cholesky.solve(moments[:, dependent])
        null[dependent, range(len(dependent))] = 1
        both = np.hstack([theta, null])
        gradient, squares = np.zeros_like(both), np.zeros(len(dependent))
        for terms, block in _weighted_blocks(X, centre, targets, weights):
            errors = terms.T @ both
            errors[:, :m] -= block
            gradient += terms @ errors
            squares += np.einsum("ij,ij->j", errors[:, m:], errors[:, m:])
        step = cholesky.solve(gradient)
        squares -= np.einsum("ij,ij->j", step[:, m:], gradient[:, m:])
        if (squares > _rounding(X) ** 2 * moments.diagonal()[dependent]).any():
            return None
        theta, null = np.hsplit(both - step, [m])
        if dependent.size:
            units = _units(X)[:, None]
            null /= np.linalg.norm(units * null[1:], axis=0)
            theta -= null @ lstsq(units * null[1:], units * theta[1:], lapack_driver="gelsy")[0]
    theta[0] -= centre @ theta[1:]
    return theta


def _weighted_blocks(
    X: Matrix, centre: Floats, targets: Floats, weights: Floats | None
) -> Iterator[tuple[Matrix, Floats]]:
    """The terms and the targets of each block of rows, times the roots of the rows' weights."""
    (n, d), sparse = X.shape, scipy.sparse.issparse(X)
    for rows in row_blocks(n, 1 + (X.nnz // n if sparse else d), at_least=8 * d):
        if sparse:
            ones = scipy.sparse.csr_array(np.ones((len(targets[rows]), 1)))
            terms = scipy.sparse.csr_array(scipy.sparse.hstack([ones, X[rows]], "csr")).T
        else:
            terms = centred_terms(X[rows], centre, np.float64)
        if weights is None:
            yield terms, targets[rows]
        else:
            roots = np.sqrt(weights[rows])
            yield terms * roots, targets[rows] * roots[:, None]


def _interpolation(X: Floats, targets: Floats) -> Floats | None:
    """The exact fit Rᵀ (R Rᵀ)⁻¹ t, where R and t hold each row's difference from the first.

    None if the rows are nearly dependent. An exact fit does not depend on the weights.
    """
    units, differences = _units(X), targets[1:] - targets[0]
    rows = np.subtract(X[1:], X[0], dtype=np.float64)
    rows /= units
    products = rows @ rows.T
    squares, cholesky = products.diagonal(), _cholesky(products)
    if not cholesky or cholesky.dependent.size or squares.min() <= MIN_UNEXPLAINED * squares.max():
        return None
    slopes = rows.T @ cholesky.solve(differences)
    slopes += rows.T @ cholesky.solve(differences - rows @ slopes)
    slopes /= units[:, None]
    return np.vstack([targets[0] - X[0] @ slopes, slopes])


class _Cholesky(NamedTuple):
    solve: Callable[[Floats], Floats]  # gives 0 for the dependent columns, and for those of zeros
    dependent: Integers  # the columns whose 1 − R² on the others is below MIN_UNEXPLAINED
    least_pivot: float


def _cholesky(moments: Floats) -> _Cholesky | None:
    """The pivoted factorisation of a Gram matrix. None if it is near overflow or underflow."""
    used = np.flatnonzero(moments.diagonal())
    lengths = np.sqrt(moments.diagonal()[used])
    if not (used.size and 1e-100 < lengths.min() <= lengths.max() < 1e100):
        return None
    scaled = (moments if len(used) == len(moments) else moments[used][:, used]) / lengths
    scaled /= lengths[:, None]
    factor, order, rank, _ = lapack.dpstrf(scaled.T, MIN_UNEXPLAINED, lower=True, overwrite_a=True)
    factor, order, lengths = factor[:rank, :rank], used[order - 1], lengths[order[:rank] - 1, None]

    def solve(right: Floats) -> Floats:
        solution = np.zeros_like(right)
        solved = lapack.dpotrs(factor, right[order[:rank]] / lengths, lower=True)[0]
        solution[order[:rank]] = solved / lengths
        return solution

    return _Cholesky(solve, order[rank:], factor[-1, -1] ** 2)


def _by_svd(X: Matrix, targets: Floats, weights: Floats | None) -> Floats:
    """`LinearRegression` on rescaled columns. It takes an SVD, or for a sparse X runs LSQR."""
    units, solver = _units(X), LinearRegression(copy_X=False)
    # Colab's scikit-learn 1.6 takes no such argument, and cuts at max(n, d) × epsilon.
    solver.tol = _rounding(X)
    if scipy.sparse.issparse(X):
        origin, scaled = np.zeros(len(units)), X @ scipy.sparse.diags_array(1 / units)
    else:
        origin = X.min(axis=0).astype(np.float64)
        scaled = (X - origin) / units
    solver.fit(scaled, targets.copy(), weights)
    slopes = np.atleast_2d(solver.coef_) / units
    return np.vstack([solver.intercept_ - slopes @ origin, slopes.T])


def _rounding(X: Matrix) -> float:
    """A combination of columns is taken as 0 if it is this small beside them."""
    return 1e-6 if X.dtype == np.float32 else 1e-13


def _units(X: Matrix) -> Floats:
    """A scale for each column, without which a tiny one would be dropped as rounding noise."""
    ranges = _ranges(X)
    alike = ranges.max() <= MAX_RANGE_RATIO * ranges.min(where=ranges > 0, initial=np.inf)
    return np.where(alike | (ranges == 0), ranges.max() or 1, ranges)


def _ranges(X: Matrix) -> Floats:
    """Each column's range. A sparse X keeps its zeros, so there it is the largest size."""
    if scipy.sparse.issparse(X):
        ranges = np.zeros(X.shape[1])
        np.maximum.at(ranges, X.indices, np.abs(X.data, dtype=np.float64))
        return ranges
    return X.max(axis=0).astype(np.float64) - X.min(axis=0)
