"""Fit one likelihood: choose the solver, and report whether the result is a true minimum."""

from enum import Enum, auto
from typing import NamedTuple

import numpy as np

from simplexbook._numerics.arrays import Floats
from simplexbook.models._blas import threads_for
from simplexbook.models._solver.costs import hessian_cost
from simplexbook.models._solver.design import MIN_UNEXPLAINED
from simplexbook.models._solver.newton import final_step, newton_cg, newton_cholesky
from simplexbook.models._solver.objective import Iterate, Objective
from simplexbook.models._solver.preconditioners import Preconditioner
from simplexbook.models._solver.quasi_newton import lbfgs
from simplexbook.models._solver.separation import has_maximum_nearby, is_separable
from simplexbook.models._solver.terms import Matrix

# Only separable classes let an unpenalised loss fall this low, and it would fall for ever.
PERFECT_FIT = 1e-6
# A Hessian that costs fewer gradients than this is built at every step.
CHEAP_HESSIAN = 2
# So is the Hessian of a problem whose rows × parameters² is below this.
TINY_PROBLEM = 3e7
# On a sparse X, Newton-CG is faster than L-BFGS once decrement / loss is below this.
SPARSE_LBFGS_TOLERANCE = 1e-3
# About the smallest decrement / loss that L-BFGS can reach in float32.
FLOAT32_LBFGS_TOLERANCE = 1e-12
# On this many rows, proving that the loss is within RELATIVE_GAP is cheaper than a Newton step.
MANY_ROWS, ROWS_PER_TERM = 20_000, 200
RELATIVE_GAP = 1e-10


class FitFailure(Enum):
    """Why a fit is not the minimum of the loss."""

    CONSTANT_LABEL = auto()
    SEPARABLE = auto()
    MAYBE_SEPARABLE = auto()
    NOT_CONVERGED = auto()


class Fit(NamedTuple):
    theta: Floats
    loglik: float
    failure: FitFailure | None


@np.errstate(all="ignore")
def fit(objective: Objective, X: Matrix, alpha: float) -> Fit:
    """Minimise the loss. The original `X` is used only to test for separation."""
    constant = objective.labels.min() == objective.labels.max()
    min_weight = 1 if objective.weights is None else objective.weights.min()
    target_loss = 0 if alpha and not constant else PERFECT_FIT * min_weight
    with threads_for(objective.size * max(512, objective.size)):
        point, converged, proved = _minimise(objective, target_loss)
        finite = alpha or constant or proved
        separable = False if finite else is_separable(objective, X, point, converged)
    failure = None
    if constant:
        failure = FitFailure.CONSTANT_LABEL
    elif separable:
        failure = FitFailure.SEPARABLE
    elif separable is None:
        failure = FitFailure.MAYBE_SEPARABLE
    elif not converged:
        failure = FitFailure.NOT_CONVERGED
    return Fit(point.theta, point.loglik, failure)


def _minimise(objective: Objective, target_loss: float) -> tuple[Iterate, bool, bool]:
    """The last point, whether it converged, and whether a maximum is proved to be near."""
    n, design = len(objective.labels), objective.design
    cheap = n * objective.size**2 < TINY_PROBLEM or hessian_cost(objective, n) < CHEAP_HESSIAN
    if cheap and not design.scaling:
        return *newton_cholesky(objective, target_loss), False
    if objective.sparse:
        preconditioner = Preconditioner(objective)
        point = objective.at(lbfgs(objective, preconditioner, target_loss, SPARSE_LBFGS_TOLERANCE))
        return *newton_cg(objective, point, preconditioner, target_loss), False
    rounded = objective.in_float32()
    preconditioner = Preconditioner(rounded if design.well_posed else objective)
    point = objective.at(lbfgs(rounded, preconditioner, target_loss, FLOAT32_LBFGS_TOLERANCE))
    tall = n >= max(MANY_ROWS, ROWS_PER_TERM * design.terms.shape[0])
    gap = RELATIVE_GAP * point.value
    if tall and gap > 0 and has_maximum_nearby(objective, point, gap):
        return final_step(objective, point, -preconditioner.solve(point.gradient)), True, True
    # An intercept has no penalty, so that of a very rare class may have almost no curvature.
    bounded = design.well_posed and objective.class_frequencies.min() > MIN_UNEXPLAINED
    hessians = rounded if bounded else None
    return *newton_cg(objective, point, preconditioner, target_loss, hessians), False
