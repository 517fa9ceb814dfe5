"""Build the design matrix from X, so that offsets, units and collinearity do not harm the fit."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np
import scipy.sparse
from scipy.linalg import lapack
from scipy.sparse.linalg import aslinearoperator

from simplexbook._numerics.arrays import Floats
from simplexbook.models._solver.terms import (
    ImplicitTerms,
    Matrix,
    centred_terms,
    gram,
    row_blocks,
    sample_median,
)
from simplexbook.models._solver.whitening import PENALTY_WEIGHT, whiten

# The Gram matrix is accurate enough only if 1 − R² of each column on the others exceeds this.
MIN_UNEXPLAINED = 1e-7
# The most rows of a dense square matrix that is built for a sparse X, or as a Hessian in a fit.
LARGEST_SIDE = 2048
# A whitened penalty below this is tiny beside the curvature (up to ¼), and is taken as diagonal.
NEGLIGIBLE_PENALTY = 1e-4
# Up to this many rows, the Gram matrix of the rows of a wide X costs less than it saves.
SHORT_SIDE = 500
# A row that is this near to the span of others, beside the longest row, is taken to lie in it.
IN_SPAN = 1e-12


class Eigenbasis(NamedTuple):
    """A whitening W in which the penalty is diagonal. A diagonal W is stored as a vector."""

    whitening: Floats
    inverse: Floats
    penalties: Floats  # the diagonal of W P Wᵀ


@dataclass(frozen=True)
class Design:
    """The logits are θ @ terms, the penalty is ½ tr(θ penalty θᵀ), and the first term is 1."""

    terms: Matrix
    penalty: Matrix
    # θ @ to_model holds the intercept, then the coefficients.
    to_model: Matrix
    # whitening @ terms is orthonormal if there is no penalty. It is lower triangular for a dense
    # X, and None for a large sparse one and for `ImplicitTerms`.
    whitening: Floats | None
    # The columns of X that are constant or, if there is no penalty, combinations of others.
    redundant: np.ndarray
    # Whether the penalty alone bounds the condition number, so that float32 will do for Hessians.
    well_posed: bool = False
    # For `ImplicitTerms`, the diagonal W that would whiten them if they were uncorrelated.
    scaling: Eigenbasis | None = None
    weights: Floats | None = None

    @cached_property
    def squares(self) -> Matrix:
        return self.terms**2

    @cached_property
    def in_float32(self) -> "Design":
        implicit = isinstance(self.terms, ImplicitTerms)
        return replace(self, terms=self.terms.rounded if implicit else self.terms.astype("float32"))

    @cached_property
    def eigenbasis(self) -> Eigenbasis:
        if self.whitening is None:
            return _principal_axes(self.terms, self.weights, self.penalty.diagonal()[-1])
        inverse = lapack.dtrtri(self.whitening, lower=True)[0]
        penalty = self.whitening @ self.penalty @ self.whitening.T
        if penalty.max() < NEGLIGIBLE_PENALTY:
            return Eigenbasis(self.whitening, inverse, penalty.diagonal())
        penalties, rotation = np.linalg.eigh(penalty)
        return Eigenbasis(rotation.T @ self.whitening, inverse @ rotation, penalties.clip(0, 0.25))


def design_of(X: Matrix, weights: Floats | None, alpha: float, num_logits: int) -> Design:
    """The design for X and the penalty α. `weights` are positive, with a mean of 1."""
    if scipy.sparse.issparse(X):
        return _sparse(X, weights, alpha)
    n, d = X.shape
    design = _row_space(X, weights, alpha, num_logits) if 1 < n < min(d, SHORT_SIDE) else None
    if alpha and not design and d > min(n, 110 + 15 * num_logits):
        # The Gram matrix would cost as much as several gradients, and may not be needed.
        design = _implicit(X, weights, alpha)
    return design or _centred(X, weights, alpha) or _whitened(X, weights, alpha)


def _is_well_posed(squares: Floats, centre: Floats, n: int, alpha: float) -> bool:
    """Whether the penalty and the largest curvature along a column are within 10⁷ of each other.

    `squares` are the centred columns' sums of squares. An offset counts a thousandth as much.
    """
    largest = (squares + n * (centre / np.float64(1000)) ** 2).max()
    ratio = PENALTY_WEIGHT * alpha / largest
    return bool(MIN_UNEXPLAINED < ratio < 1 / MIN_UNEXPLAINED and 1e-24 < largest / n < 1e24)


def _implicit(X: Floats, weights: Floats | None, alpha: float) -> Design | None:
    """The design that takes no Gram matrix and no float64 copy of X, if it is well posed."""
    n, d = X.shape
    shares = np.ones(n, np.float32) if weights is None else weights
    centre = (shares.astype(X.dtype) @ X) / n
    terms, squares = centred_terms(X, centre, np.float32), np.zeros(1 + d)
    for rows in row_blocks(n, 4 * d):
        squares += np.square(terms[:, rows]) @ shares[rows].astype(np.float32)
    if not _is_well_posed(squares[1:], centre, n, alpha):
        return None
    constant = squares[1:] <= n * (centre / np.float64(100)) ** 2
    constant[constant] = (X[:, constant] == X[0, constant]).all(axis=0)
    penalties = np.append(0, np.full(d, alpha))
    if d >= n:
        # One scale for all columns keeps every step in the span of the rows, as the optimum is.
        squares[1:] = squares[1:].mean()
    lengths = np.sqrt(squares + PENALTY_WEIGHT * penalties)
    return Design(
        terms=ImplicitTerms(X, centre.astype(np.float64), terms),
        penalty=scipy.sparse.diags_array(penalties),
        to_model=_to_model(centre, 1.0 * ~constant, np.arange(d)),
        whitening=None,
        redundant=constant,
        well_posed=True,
        scaling=Eigenbasis(1 / lengths, lengths, penalties / lengths**2),
        weights=weights,
    )


def _principal_axes(terms: Floats, weights: Floats | None, alpha: float) -> Eigenbasis:
    """The eigenvectors of the Gram matrix of terms whose means are 0."""
    moments = gram(terms, None if weights is None else weights.astype(terms.dtype)).astype(float)
    squares, axes = moments.diagonal().copy(), np.eye(len(terms))
    squares[1:], axes[1:, 1:] = np.linalg.eigh(moments[1:, 1:])
    penalties = np.append(0, np.full(len(terms) - 1, alpha))
    lengths = np.sqrt(np.abs(squares) + PENALTY_WEIGHT * penalties)
    return Eigenbasis((axes / lengths).T, axes * lengths, penalties / lengths**2)


def _row_space(X: Floats, weights: Floats | None, alpha: float, num_logits: int) -> Design | None:
    """The design for a wide X, whose penalised optimum lies in the span of its rows.

    Let R hold each row minus the first. With R Rᵀ = L Lᵀ, the rows of L are those of R in the
    orthonormal basis L⁻¹ R. Without a penalty, R's columns are scaled first, so that their units do
    not choose among the fits. Returns None if R Rᵀ is too inaccurate for some row that lies near
    the span of the others.
    """
    n, d = X.shape
    # Each is a model whose logit is 0 at the first row: the intercept −r·X[0], and the slopes r.
    models = np.zeros((n, 1 + d))
    rows, units = np.subtract(X[1:], X[0], out=models[1:, 1:], dtype=np.float64), np.ones(d)
    if not alpha:
        rows /= (units := np.where(rows.any(axis=0), np.ptp(X, axis=0), 1.0))
    products = rows @ rows.T
    if not 1e-24 < (largest := products.diagonal().max()) < 1e24:
        return None
    factor, order, rank, _ = lapack.dpstrf(products, lower=True)
    factor = np.tril(factor[:, :rank])
    coordinates, to_multiples = np.zeros((n, rank)), np.eye(1 + rank, n)
    coordinates[order], to_multiples[1:] = factor, 0
    to_multiples[1:, order[:rank]] = lapack.dtrtri(factor[:rank], lower=True)[0]
    if _is_well_posed(products.diagonal(), np.zeros(1), n, alpha):
        missed = factor[rank:] @ to_multiples[1:, 1:] @ rows - rows[order[rank:] - 1]
        accurate = np.vdot(missed, missed) <= IN_SPAN**2 * largest
    else:
        rounding = 2 * np.finfo(X.dtype).eps * np.linalg.norm(X[0] / units)
        accurate = rank == n - 1 and factor[-1, -1] ** 2 > MIN_UNEXPLAINED * largest + rounding**2
    if not accurate:
        return None
    if not alpha:
        rows /= units
    models[:, 0] = np.append(1, -(rows @ X[0].astype(np.float64)))
    reduced = design_of(coordinates, weights, alpha, num_logits)
    first, second, third = map(aslinearoperator, (reduced.to_model, to_multiples, models))
    return replace(reduced, to_model=first @ second @ third, redundant=~rows.any(axis=0))


def _centred(X: Floats, weights: Floats | None, alpha: float) -> Design | None:
    """The usual design: subtract an approximate median from each column of X.

    Returns None if X is too wide, too extreme in scale or too nearly collinear for a Cholesky
    factor of its Gram matrix to be accurate.
    """
    n, d = X.shape
    if d >= n:
        return None
    centre = sample_median(X)
    terms = centred_terms(X, centre, np.float64)
    moments = gram(terms, weights)
    to_model = np.eye(1 + d)
    to_model[1:, 0] = -centre
    penalty = np.diag(np.append(0, np.full(d, alpha)))
    rounding = 2 * np.finfo(X.dtype).eps * np.append(0, centre)
    well_posed = _is_well_posed(moments.diagonal()[1:], centre, n, alpha)

    varies = moments.diagonal() != 0
    if not varies.all():
        if terms[~varies].any():
            return None
        terms, to_model, rounding = terms[varies], to_model[varies], rounding[varies]
        moments, penalty = moments[varies][:, varies], penalty[varies][:, varies]
    squares = moments.diagonal()
    if not 1e-24 * n < squares.min() <= squares.max() < 1e24 * n:
        return None
    factor, failed = lapack.dpotrf(moments + PENALTY_WEIGHT * penalty, lower=True)
    whitening = lapack.dtrtri(factor, lower=True)[0]
    noise = MIN_UNEXPLAINED * squares + len(terms) * n * rounding**2
    if failed or not ((whitening**2).sum(axis=0) * noise < 1).all():
        return None
    return Design(terms, penalty, to_model, whitening, ~varies[1:], well_posed)


def _whitened(X: Floats, weights: Floats | None, alpha: float) -> Design:
    """The slower design that works for any dense X, by a singular value decomposition."""
    whitened = whiten(X, np.ones(len(X)) if weights is None else weights, alpha)
    return Design(
        terms=np.ascontiguousarray(whitened.design.T),
        penalty=whitened.ridge.T @ whitened.ridge,
        to_model=np.vstack([whitened.to_intercept, whitened.to_coef]).T,
        whitening=np.eye(whitened.design.shape[1]) / np.sqrt(len(X)),
        redundant=whitened.redundant,
    )


def _sparse(X: Matrix, weights: Floats | None, alpha: float) -> Design:
    """Divide each column by its largest entry. Centre only those that are mostly non-zero."""
    n, d = X.shape
    X = scipy.sparse.csr_array(X, dtype=np.float64, copy=True)
    X.sum_duplicates()
    centre = np.zeros(d)
    if (full := np.flatnonzero(np.bincount(X.indices, minlength=d) > n / 2)).size:
        sample = np.sort(X[:: 1 + n // 64][:, full].toarray(), axis=0)
        centre[full] = sample[len(sample) // 2]
    ones = scipy.sparse.csr_array(
        (np.ones(n), np.zeros(n, np.int32), np.arange(n + 1, dtype=np.int32))
    )
    if centre.any():
        X = X - ones @ scipy.sparse.csr_array(centre[None])
    unit = np.zeros(d)
    np.maximum.at(unit, X.indices, np.abs(X.data))
    redundant = unit == 0
    kept = np.flatnonzero(~redundant)
    unit = np.maximum(unit, np.sqrt(alpha))
    X.data /= np.where(redundant, 1, unit)[X.indices]
    terms = scipy.sparse.hstack([ones, X[:, kept] if redundant.any() else X], format="csr").T

    to_model = _to_model(centre, 1 / unit[kept], kept)
    penalty = scipy.sparse.diags_array(np.append(0, (np.sqrt(alpha) / unit[kept]) ** 2))
    if alpha > 0 or len(kept) >= LARGEST_SIDE:
        return Design(terms, penalty, to_model, None, redundant)
    whitening, null_space, involved = _whitening_and_null_space(gram(terms, weights))
    redundant[kept] = involved
    return Design(terms, null_space.T @ null_space, to_model, whitening, redundant)


def _to_model(centre: Floats, slopes: Floats, columns: np.ndarray) -> Matrix:
    """The sparse map to the model, for terms that are slopes · (X − centre)[:, columns]."""
    entries = np.append(1, np.column_stack([-slopes * centre[columns], slopes]))
    places = np.append(0, np.column_stack([0 * columns, 1 + columns]))
    starts = np.append(0, np.arange(1, len(entries) + 1, 2))
    return scipy.sparse.csr_array((entries, places, starts), (1 + len(columns), 1 + len(centre)))


def _whitening_and_null_space(moments: Floats) -> tuple[Floats, Floats, np.ndarray]:
    """From the Gram matrix: a whitening, the null space, and a mask of the collinear columns.

    The null space holds the directions of θ that change no logit. Penalising only those leaves the
    likelihood unchanged, makes the minimum unique, and splits a coefficient among collinear
    columns.
    """
    total, means = moments[0, 0], moments[0, 1:] / moments[0, 0]
    centred = moments[1:, 1:] - total * np.outer(means, means)
    lengths = np.sqrt(np.maximum(centred.diagonal(), 1e-14 * moments.diagonal()[1:]))
    squares, axes = np.linalg.eigh(centred / np.outer(lengths, lengths))
    nonzero = squares > 1e-12 * squares.max(initial=1)
    directions = (axes[:, nonzero] / np.sqrt(squares[nonzero])).T / lengths
    whitening = np.block(
        [[total**-0.5, np.zeros(len(means))], [-(directions @ means)[:, None], directions]]
    )
    null_space = axes[:, ~nonzero].T
    return (
        whitening,
        np.pad(null_space * lengths, [(0, 0), (1, 0)]),
        (null_space**2).sum(axis=0) > 1e-8,
    )
