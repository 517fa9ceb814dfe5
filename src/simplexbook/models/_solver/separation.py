"""Detect complete or quasi-complete separation, under which the likelihood has no maximum.

A margin is the logit of a row's label minus that of another class. The classes are separable if
some direction of θ lowers no margin and raises at least one. One class lying apart from the rest is
enough.

The exact test is a linear programme. It is slow, so cheaper sufficient conditions are tried first.

Source: `detect_separation` in the R package detectseparation, which tests binary models by the
linear programmes of Konis (2007): https://cran.r-project.org/package=detectseparation
"""

import numpy as np
import scipy.sparse
from scipy.linalg import lapack
from scipy.optimize import linprog

from simplexbook._numerics.arrays import Floats, Integers
from simplexbook.models._solver.design import LARGEST_SIDE
from simplexbook.models._solver.objective import Iterate, Objective
from simplexbook.models._solver.terms import Matrix, gram

# Classes that overlap by less than this share of the largest margin count as separable.
TOUCHING = 1e-10
# A thousand times the relative decrement at which Newton's method stops.
NEGLIGIBLE = 1e-10
CUTS_PER_ROUND = 500


def is_separable(objective: Objective, X: Matrix, point: Iterate, converged: bool) -> bool | None:
    """Whether an unpenalised fit's classes are separable. None if X is too large to decide."""
    if point.max_row_loss < np.log(2) - TOUCHING:
        return True
    if _probability_bound_holds(objective, point, np.inf):
        return False
    # `final_step` moved θ without updating the gradient, so evaluate it again.
    point, whitening = objective.at(point.theta), objective.design.whitening
    if has_maximum_nearby(objective, point):
        return False
    if _has_empty_cell(X, objective.labels):
        return True
    if whitening is None or (objective.sparse and objective.size > LARGEST_SIDE):
        return False if converged and _no_probability_vanishes(objective, point) else None
    hessian = objective.hessian(point)
    if _hessian_bound_holds(objective, hessian, point, whitening, np.inf):
        return False
    return _has_separating_direction(objective, whitening)


def has_maximum_nearby(objective: Objective, point: Iterate, gap: float = np.inf) -> bool:
    """Whether a cheap lower bound on H proves that a minimum exists, within `gap` of this loss.

    False means only that no proof was found.
    """
    whitening = objective.design.whitening
    if whitening is None:
        return False
    if _probability_bound_holds(objective, point, gap):
        return True
    # Next try that bound with each row's own smallest probability, then a subset's Hessian.
    n, width = len(objective.labels), whitening.shape[1]
    part = objective.strided(max(1, n // (10 * width + 2000)))
    blocks = zip(part.blocks, part.at(point.theta).probabilities, strict=True)
    least = sum(gram(block.terms, block.weighted(q.min(axis=0) / 2)) for block, q in blocks)
    if _hessian_bound_holds(part, least + part.design.penalty, point, whitening, gap):
        return True
    if (stride := n // (3 * objective.size + 500)) < 3 or objective.size > LARGEST_SIDE:
        return False
    part = objective.strided(stride)
    return _hessian_bound_holds(part, part.hessian(part.at(point.theta)), point, whitening, gap)


def _probability_bound_holds(objective: Objective, point: Iterate, gap: float) -> bool:
    """Test the bound H ≥ ½ min q, which holds in whitened coordinates."""
    if (whitening := objective.design.whitening) is None:
        return False
    gradient_norm = float(np.linalg.norm(point.gradient @ whitening.T)) + 1e-12
    return min(q.min() for q in point.probabilities) / 2 > _required_curvature(
        gradient_norm, _max_row_norm(objective), gap
    )


def _required_curvature(gradient_norm: float, max_row_norm: float, gap: float) -> float:
    """The curvature that rules out separation, and leaves the loss within `gap` of its minimum.

    Let R = `max_row_norm`. Along a separating unit direction, each margin m lies in [0, √2 R]. With
    q the other class's probability, the curvature is at most Σ q m² ≤ √2 R Σ q m ≤ √2 R ‖g‖. So a
    larger curvature rules separation out. With curvature c, the loss can fall by ‖g‖² / 2c.
    """
    return max(2 * max_row_norm * gradient_norm, gradient_norm**2 / (2 * gap))


def _max_row_norm(objective: Objective) -> float:
    """A bound on the length of a row of whitened terms."""
    return 1 if objective.weights is None else objective.weights.min() ** -0.5


def _has_empty_cell(X: Matrix, labels: Integers) -> bool:
    """Whether some class stays at one end of a column's range, as with a category that it lacks."""
    ends = [(rows.min(axis=0), rows.max(axis=0)) for rows in (X[labels == k] for k in set(labels))]
    if scipy.sparse.issparse(X):
        ends = [(low.toarray().ravel(), high.toarray().ravel()) for low, high in ends]
    lows, highs = np.swapaxes(ends, 0, 1)
    low, high = lows.min(axis=0), highs.max(axis=0)
    return bool((((highs == low) | (lows == high)) & (low < high)).any())


def _no_probability_vanishes(objective: Objective, point: Iterate) -> bool:
    """Whether every weighted probability is so large that convergence rules out separation.

    Along a separating direction the decrement is at least (Σ q m)² / Σ q m², over the margins m.
    That is at least the weighted probability q at the largest margin, so Newton's method would not
    have stopped.
    """
    blocks = zip(objective.blocks, point.probabilities, strict=True)
    return bool(min(block.weighted(q).min() for block, q in blocks) > NEGLIGIBLE * point.value)


def _hessian_bound_holds(
    part: Objective, hessian: Floats, point: Iterate, whitening: Floats, gap: float
) -> bool:
    """Whether every eigenvalue of the whitened `hessian` exceeds `_required_curvature`.

    `hessian` is that of the rows in `part`, or a lower bound on it. The test is a Cholesky
    factorisation after subtracting the required curvature from the diagonal.
    """
    width = whitening.shape[1]
    free, half = len(hessian) // width, hessian.reshape(-1, width) @ whitening.T
    hessian = (whitening @ half.reshape(free, width, -1)).reshape(free * len(whitening), -1)
    max_row_norm = _max_row_norm(part)
    if not part.sparse:
        max_row_norm = np.linalg.norm(whitening @ part.design.terms, axis=0).max()
    gradient_norm = float(np.linalg.norm(point.gradient @ whitening.T))
    # Whitening magnifies the rounding of the Hessian by the terms' collinearity.
    squares = (part.design.terms**2).sum(axis=1)
    rounding = np.finfo(float).eps * (len(part.labels) + 100 * (whitening**2 @ squares).max())
    hessian[np.diag_indices_from(hessian)] -= (
        _required_curvature(gradient_norm, max_row_norm, gap) + rounding
    )
    return not lapack.dpotrf(hessian.T, lower=True, overwrite_a=True)[1]


def _has_separating_direction(objective: Objective, whitening: Floats) -> bool:
    """Maximise the sum of the margins while keeping each at least 0: a linear programme.

    Few of its n (K − 1) constraints matter, so the most violated ones are added in rounds.
    """
    terms, family, V = objective.design.terms, objective.family(), objective.basis
    n = len(objective.labels)
    whitening = whitening * np.sqrt(n)
    # contrasts[:, r, i] @ (row i's free logits) is row i's margin over other class r.
    contrasts = np.stack([family.margins(np.repeat(axis[:, None], n, axis=1)) for axis in V])
    total = contrasts.sum(axis=1) @ terms.T @ whitening.T
    included = np.zeros(contrasts.shape[1:], dtype=bool)
    while True:
        others, rows = np.nonzero(included)
        constraints = contrasts[:, None, others, rows] * (whitening @ terms[:, rows])
        best = linprog(
            -total.ravel(),
            A_ub=-constraints.reshape(total.size, len(rows)).T,
            b_ub=np.zeros(len(rows)),
            bounds=(-1, 1),
            options={"primal_feasibility_tolerance": TOUCHING},
        )
        # A separating direction that reaches the bounds has margins that sum to more than 1.
        if not best.success or -best.fun < 0.5:
            return False
        margins = family.margins(V.T @ best.x.reshape(total.shape) @ whitening @ terms)
        violated = margins < -TOUCHING * margins.max()
        fresh = np.flatnonzero(violated & ~included)
        if not fresh.size:
            return not violated.any()
        included.flat[fresh[np.argsort(margins.flat[fresh])[:CUTS_PER_ROUND]]] = True
