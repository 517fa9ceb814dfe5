"""Exact and approximate inverses of the Hessian H. Each is a function from g to about H⁻¹g.

Their names say what stands in for H:

    cholesky_inverse     a given matrix, inverted exactly
    initial_inverse      the Hessian of the intercept-only model
    subspace_inverse     H along the current coefficients, and a Kronecker product elsewhere
    classwise_inverse    a block for each class, where `subspace_inverse` would cost too much
    diagonal_inverse     the diagonal (Jacobi), for a sparse X that has no whitening
    subsampled_inverse   the Hessian of an importance sample of the rows
"""

from collections.abc import Callable
from dataclasses import replace

import numpy as np
from scipy.linalg import lapack

from simplexbook._numerics.arrays import Floats
from simplexbook.models._solver.costs import eigenbasis_cost, hessian_cost
from simplexbook.models._solver.design import Eigenbasis
from simplexbook.models._solver.objective import Iterate, Objective

Solve = Callable[[Floats], Floats]

# A sampled Hessian uses r rows for each parameter. Its relative error is about 1 / √r.
ROWS_PER_PARAMETER = 16
ROWS_PER_SUBSPACE_PARAMETER = 100
# Sample at least one row in this many. A smaller sample would save little beside a gradient.
MAX_STRIDE = 12
# With more classes, or a cost of more gradients, `classwise_inverse` is the better buy.
MAX_SUBSPACE_CLASSES, MAX_SUBSPACE_COST = 20, 6
# This fraction of the decrement per row is added to a sampled row's probabilities.
DAMPING = 0.01
# Added to each class's Σ q (1 − q). With less, too few of its rows are in doubt to have a mean.
MIN_CLASS_CURVATURE = 1
# With correlated columns the diagonal overstates the data's curvature, so the penalty is raised.
DIAGONAL_PENALTY_FACTOR = 5
# An unusual seed, so that the sample is independent of data simulated with a seed such as 0.
SEED = 7_305_461_982


class Preconditioner:
    """An approximate inverse Hessian, `solve`, which is rebuilt when that should save time.

    It starts with a cheap structured approximation, and switches to a sampled Hessian if
    convergence is slow. Costs are counted in gradient evaluations.
    """

    def __init__(self, objective: Objective) -> None:
        self._objective, n = objective, len(objective.labels)
        self._rows_per_parameter = max(ROWS_PER_PARAMETER, n // (MAX_STRIDE * objective.size))
        self._steps = self._steps_at_sample = self._steps_at_structured = 0
        self._scaling = objective.design.scaling  # stands in for the eigenbasis until that pays
        self.solve: Solve

    def start(self, point: Iterate) -> None:
        objective = self._objective
        whitening = self._scaling.whitening if self._scaling else objective.design.whitening
        if whitening is None:
            self.solve = diagonal_inverse(objective, point)
        else:
            self.solve = initial_inverse(objective, whitening)

    def update(
        self, point: Iterate, steps: int, remaining_steps: float, hessian_changed: bool
    ) -> bool:
        """Record `steps` more solver steps, and rebuild if it pays. Returns whether it rebuilt."""
        objective = self._objective
        self._steps += steps

        def pays(cost: float) -> bool:
            return self._steps - self._steps_at_sample >= cost / 2 and remaining_steps > cost + 8

        rows = min(len(objective.labels), self._rows_per_parameter * objective.size)
        if pays(2 + hessian_cost(objective, rows)):
            decrement = abs(float(np.vdot(point.gradient, self.solve(point.gradient))))
            damping = DAMPING * min(decrement, point.value) / len(objective.labels)
            self.solve = subsampled_inverse(objective, point, self._rows_per_parameter, damping)
            self._steps_at_sample = self._steps
            return True
        if self._steps_at_sample:
            return False
        # Each rebuild costs L-BFGS its history, so in a long run they come further apart.
        wait = max(_structured_cost(objective), self._steps / 3)
        due = self._steps - self._steps_at_structured >= wait
        if self._scaling and pays(eigenbasis_cost(objective)):
            self._scaling = None
        elif not (due and hessian_changed):
            return False
        self.solve, self._steps_at_structured = self._structured(point), self._steps
        return True

    def _structured(self, point: Iterate) -> Solve:
        objective = self._objective
        if objective.sparse:
            return diagonal_inverse(objective, point)
        basis = self._scaling or objective.design.eigenbasis
        if _subspace_cost(objective) > MAX_SUBSPACE_COST:
            return classwise_inverse(objective, point, basis)
        return subspace_inverse(objective, point, basis)

    def enlarge_sample(self) -> None:
        """Double the size of the next sample. Called after a rejected step."""
        if self._steps_at_sample:
            self._rows_per_parameter = min(
                2 * self._rows_per_parameter, len(self._objective.labels)
            )


def cholesky_inverse(objective: Objective, hessian: Floats) -> Solve:
    """The inverse of `hessian`. Jitter is added to its diagonal if it is numerically singular."""
    factor, failed = lapack.dpotrf(hessian.T, lower=True, clean=False)
    for jitter in 10.0 ** np.arange(-14, 1, 2) if failed else ():
        raised = hessian + np.diag(jitter * np.abs(hessian.diagonal()) + 1e-300)
        factor, failed = lapack.dpotrf(raised.T, lower=True, clean=False)
        if not failed:
            break
    V = objective.basis

    def solve(gradient: Floats) -> Floats:
        free = lapack.dpotrs(factor, (V @ gradient).ravel(), lower=True)[0]
        return V.T @ free.reshape(len(V), -1)

    return solve


def initial_inverse(objective: Objective, whitening: Floats) -> Solve:
    """About H⁻¹ at the start, where every row's probabilities are the class frequencies."""
    frequencies = objective.class_frequencies
    variances = frequencies.prod() if objective.num_classes == 2 else frequencies[:, None]
    return lambda gradient: _centre_classes(
        _times(_times(gradient, whitening.T), whitening) / variances
    )


def subspace_inverse(objective: Objective, point: Iterate, basis: Eigenbasis) -> Solve:
    """Use H in the span of the intercept and the rows of θ, and an approximation outside it.

    A row's curvature depends on the row only through its logits. So in the directions that are
    uncorrelated with them, H is near (mean curvature) ⊗ (Gram matrix) + penalty. Both parts are
    estimated from a strided sample of the rows.
    """
    design, V, n = objective.design, objective.basis, len(objective.labels)
    whitening, unwhitening, penalties = basis
    part = objective.strided(subspace_stride(objective))
    spanning = np.vstack([np.eye(1, point.theta.shape[1]), V @ point.theta])
    along = np.linalg.qr(_times(spanning, unwhitening).T)[0].T
    mix = _times(along, whitening).astype(design.terms.dtype)
    scale = n / len(part.labels)
    coarse = replace(
        design,
        terms=(mix @ part.design.terms).astype(np.float64, copy=False),
        penalty=along * penalties @ along.T / scale,
    )
    reduced = replace(part, design=coarse)
    hessian = scale * reduced.hessian(reduced.at(_times(point.theta, unwhitening) @ along.T))
    solve_along = cholesky_inverse(reduced, hessian)
    means, axes = np.linalg.eigh(hessian[:: len(along), :: len(along)])
    curvatures = np.outer(means.clip(1e-12 * means[-1]), 1 - 4 * penalties) + penalties
    axes = axes.T @ V

    def solve(gradient: Floats) -> Floats:
        white = _times(gradient, whitening.T)
        projected = white @ along.T
        across = axes.T @ (axes @ (white - projected @ along) / curvatures)
        return _times(across + (solve_along(projected) - across @ along.T) @ along, whitening)

    return solve


def classwise_inverse(objective: Objective, point: Iterate, basis: Eigenbasis) -> Solve:
    """Each class's block of H, as if its rows had their own mean and the covariance of all."""
    blocks = zip(objective.blocks, point.probabilities, strict=True)
    floor = MIN_CLASS_CURVATURE / len(objective.labels)
    sums = np.sum([b.backpropagate(b.family.variances(q) + floor) for b, q in blocks], 0, float)
    whitening, _, penalties = basis
    variances = sums[:, :1] / len(objective.labels)
    curvatures = variances * (1 - 4 * penalties) + penalties
    return _decoupled(sums, lambda g: _times(_times(g, whitening.T) / curvatures, whitening))


def diagonal_inverse(objective: Objective, point: Iterate) -> Solve:
    """Divide by the diagonal of H."""
    (block,), (q,) = objective.blocks, point.probabilities
    variances = block.family.variances(q)
    diagonal = replace(block, terms=objective.design.squares).backpropagate(variances)
    diagonal += objective.design.penalty.diagonal() * DIAGONAL_PENALTY_FACTOR + 1e-300
    return _decoupled(block.backpropagate(variances), lambda gradient: gradient / diagonal)


def _decoupled(sums: Floats, solve_slopes: Solve) -> Solve:
    """Decouple each class's slopes from its intercept by centring. `sums` is Σᵢ wᵢ q (1 − q) xᵢ."""
    totals = sums[:, 0] + 1e-300
    means = sums / totals[:, None]

    def solve(gradient: Floats) -> Floats:
        step = solve_slopes(gradient - gradient[:, :1] * means)
        step[:, 0] = gradient[:, 0] / totals - np.einsum("kj,kj->k", step[:, 1:], means[:, 1:])
        return _centre_classes(step)

    return solve


def subsampled_inverse(
    objective: Objective, point: Iterate, rows_per_parameter: float, damping: float
) -> Solve:
    """Invert the Hessian of rows sampled in proportion to their part of the diagonal of H.

    `damping` is added to each probability. Without it, a row predicted with certainty has no
    curvature, and nothing would stop a step from misclassifying it badly.
    """
    squares, weights = objective.design.squares, objective.weights
    blocks = zip(objective.blocks, point.probabilities, strict=True)
    variances = np.hstack([b.weighted(b.family.variances(q) + damping) for b, q in blocks])
    variances = variances.astype(squares.dtype, copy=False)
    diagonal = variances @ squares.T + objective.design.penalty.diagonal() + 1e-300
    importance = (variances * ((1 / diagonal).astype(squares.dtype) @ squares)).sum(axis=0)
    inclusion = np.minimum(1, rows_per_parameter * importance)
    rows = np.flatnonzero(np.random.default_rng(SEED).random(len(inclusion)) < inclusion)
    if not rows.size:
        rows, inclusion = np.arange(1), np.ones(1)
    part = objective.subset(rows, (1 if weights is None else weights[rows]) / inclusion[rows])
    sample_point = part.at(point.theta)
    sample_point = sample_point._replace(
        probabilities=[q + damping for q in sample_point.probabilities]
    )
    return cholesky_inverse(part, part.hessian(sample_point))


def subspace_stride(objective: Objective) -> int:
    """`subspace_inverse` uses one row in this many."""
    K = objective.num_classes
    rows = max(2000, ROWS_PER_SUBSPACE_PARAMETER * K * (K - 1))
    return int(np.clip(len(objective.labels) // rows, 1, MAX_STRIDE))


def _structured_cost(objective: Objective) -> float:
    """The time to build a structured approximation, in gradient evaluations."""
    if objective.sparse:
        return 3 if objective.design.whitening is None else np.inf
    return 2 if (cost := _subspace_cost(objective)) > MAX_SUBSPACE_COST else cost


def _subspace_cost(objective: Objective) -> float:
    K = objective.num_classes
    return np.inf if K > MAX_SUBSPACE_CLASSES else (3 + K) / subspace_stride(objective)


def _times(rows: Floats, matrix: Floats) -> Floats:
    """rows @ matrix, where a vector stands for a diagonal matrix."""
    return rows @ matrix if matrix.ndim == 2 else rows * matrix


def _centre_classes(step: Floats) -> Floats:
    """Make each column of a multiclass step sum to zero, as those of θ do."""
    return step - step.mean(axis=0) if len(step) > 1 else step
