"""Newton's method: solve H step = −g, by Cholesky or by conjugate gradients, then backtrack.

Both solvers stop on the Newton decrement gᵀH⁻¹g, which does not depend on the units of X. SciPy's
minimisers stop on the size of the gradient, which does, or on the change in the loss, which is lost
in rounding while half the digits of θ are still wrong.

Sources: scikit-learn implements the same methods, in `sklearn.linear_model._glm._newton_solver`
(Cholesky) and `sklearn.utils.optimize` (Newton-CG). The first refers to Nocedal and Wright,
*Numerical Optimization*, and to Boyd and Vandenberghe, *Convex Optimization*.
"""

import numpy as np
from scipy.linalg import lapack

from simplexbook._numerics.arrays import Floats
from simplexbook.models._solver.objective import Iterate, Objective
from simplexbook.models._solver.preconditioners import (
    Preconditioner,
    Solve,
    cholesky_inverse,
    initial_inverse,
)

MAX_STEPS = 1000
MAX_HALVINGS = 60
MAX_PRODUCTS = 1000  # Hessian-vector products in one conjugate-gradient solve
FEW_PRODUCTS = 20  # a solve that takes no more had a good preconditioner
# Converged when the decrement is below this fraction of the loss. The step is still taken.
DECREMENT_TOLERANCE = 1e-13
UNDERFLOW = 1e-300
# From this many rows × parameters, the first steps are taken in float32.
WORTH_FLOAT32 = 25_000
MAX_FLOAT32_STEPS = 10
FLOAT32_NEWTON_TOLERANCE = 2e-8
# A float32 Hessian is reused if, scaled to a unit diagonal, its eigenvalues all exceed this.
MIN_FLOAT32_EIGENVALUE = 3e-3
# A float32 Hessian takes no smaller probability, to stay clear of slow subnormal numbers.
MIN_FLOAT32_PROBABILITY = 1e-12


def newton_cholesky(objective: Objective, target_loss: float) -> tuple[Iterate, bool]:
    """Newton's method with a Cholesky factor of H. Returns (last iterate, converged).

    Reaching `target_loss` also counts as converged, since separable classes have no minimum.
    """
    if objective.sparse or len(objective.labels) * objective.size < WORTH_FLOAT32:
        point = objective.at(objective.start())
    else:
        theta, solve = _float32_steps(objective.in_float32())
        point = objective.at(theta)
        if (
            solve
            and _relative_decrement(point, step := -solve(point.gradient)) <= DECREMENT_TOLERANCE
        ):
            return final_step(objective, point, step), True
    for _ in range(MAX_STEPS):
        if point.value <= max(target_loss, UNDERFLOW):
            return point, True
        step = -cholesky_inverse(objective, objective.hessian(point))(point.gradient)
        if _relative_decrement(point, step) <= DECREMENT_TOLERANCE:
            return final_step(objective, point, step), True
        if (moved := line_search(objective, point, step)) is None:
            break
        point = moved
    return point, False


def _float32_steps(objective: Objective) -> tuple[Floats, Solve | None]:
    """Take the early Newton steps in float32, until about one more step is needed.

    Returns θ, and the inverse of the last Hessian for that step. The inverse is None if the steps
    did not converge, or if the Hessian is too ill-conditioned for float32.
    """
    point = objective.at(objective.start())
    assert objective.design.whitening is not None
    step = -initial_inverse(objective, objective.design.whitening)(point.gradient)
    for _ in range(MAX_FLOAT32_STEPS):
        if (moved := line_search(objective, point, step)) is None:
            break
        point, hessian = moved, objective.hessian(moved)
        solve = cholesky_inverse(objective, hessian)
        step = -solve(point.gradient)
        if _relative_decrement(point, step) <= FLOAT32_NEWTON_TOLERANCE:
            shifted = hessian - np.diag(MIN_FLOAT32_EIGENVALUE * hessian.diagonal())
            ill_conditioned = lapack.dpotrf(shifted.T, lower=True)[1]  # nonzero if Cholesky fails
            return point.theta + step, None if ill_conditioned else solve
    return point.theta, None


def newton_cg(
    objective: Objective,
    point: Iterate,
    preconditioner: Preconditioner,
    target_loss: float,
    rounded: Objective | None = None,
) -> tuple[Iterate, bool]:
    """Newton-CG (truncated Newton) from `point`. Returns (last iterate, converged).

    Each step is found by preconditioned conjugate gradients, which need only Hessian-vector
    products. They are those of `rounded`, the objective in float32, if it is given.
    """
    # If a sparse X was not whitened, the preconditioner is diagonal, so expect many products.
    products, expected = 0, 30 if objective.sparse and objective.design.whitening is None else 0
    for _ in range(MAX_STEPS):
        if point.value <= max(target_loss, UNDERFLOW) or not point.gradient.any():
            return point, True
        local = _in_float32(point) if rounded else point
        preconditioner.update(
            local, products, 2 * products or expected, hessian_changed=products > 0
        )
        trusted = objective.design.well_posed and products <= FEW_PRODUCTS
        step, products = _conjugate_gradients(
            rounded or objective, local, preconditioner.solve, trusted
        )
        if products and _relative_decrement(point, step) <= DECREMENT_TOLERANCE:
            return final_step(objective, point, step), True
        if not products or (moved := line_search(objective, point, step)) is None:
            break
        point = moved
    return point, False


def _in_float32(point: Iterate) -> Iterate:
    raised = (np.maximum(q, MIN_FLOAT32_PROBABILITY) for q in point.probabilities)
    return point._replace(probabilities=[q.astype(np.float32) for q in raised])


def final_step(objective: Objective, point: Iterate, step: Floats) -> Iterate:
    """Take the step that met the tolerance, without evaluating the loss again if it is small.

    Such a step leaves the penalised loss unchanged to first order, so the log-likelihood changes by
    as much as the penalty does. A step above 1% of θ gets a line search instead.
    """
    if not (np.abs(step) <= 1e-2 * np.abs(point.theta).max(axis=0)).all():
        return line_search(objective, point, step) or point
    loglik_change = float(np.vdot(step, objective.penalty_gradient(point.theta)))
    return point._replace(theta=point.theta + step, loglik=point.loglik + loglik_change)


def _relative_decrement(point: Iterate, step: Floats) -> float:
    """|gᵀ step| / loss. For a Newton step, the numerator is the squared decrement gᵀH⁻¹g."""
    return abs(float(np.vdot(point.gradient, step))) / max(point.value, UNDERFLOW)


def line_search(objective: Objective, point: Iterate, step: Floats) -> Iterate | None:
    """Backtracking: halve the step until Armijo's condition holds. None if it never does."""
    decrement = -float(np.vdot(point.gradient, step))
    if not np.isfinite(decrement):
        return None
    noise = DECREMENT_TOLERANCE * point.value
    for _ in range(MAX_HALVINGS):
        new = objective.at(point.theta + step)
        # The loss is convex, so gᵀ step ≤ 0 at the new point proves a decrease despite rounding.
        if new.value < point.value - 1e-4 * decrement or np.vdot(new.gradient, step) <= 0:
            return new
        if abs(decrement) <= noise and new.value <= point.value + noise:
            return new
        step, decrement = step / 2, decrement / 2
    return None


def _conjugate_gradients(
    objective: Objective, point: Iterate, solve: Solve, trusted: bool
) -> tuple[Floats, int]:
    """Solve H step = −g by preconditioned conjugate gradients. Returns (step, products used).

    `solve` applies the preconditioner M⁻¹, and the error of a residual r is rᵀM⁻¹r. If M is
    `trusted` to be near H, a small error is enough, however little it has fallen.
    """
    step, residual = np.zeros_like(point.theta), -point.gradient
    direction = solve(residual)
    error = np.vdot(residual, direction)
    # Reduce the residual by 10³, or by as little as 10² when the fit has nearly converged.
    most = np.inf if trusted else 1e-4 * error
    tolerance = np.clip(1e-4 * DECREMENT_TOLERANCE * point.value, 1e-6 * error, most)
    for products in range(MAX_PRODUCTS):
        product = objective.hessian_product(point, direction)
        curvature = np.vdot(direction, product)
        if not curvature > 0:
            return step, products
        step += error / curvature * direction
        residual -= error / curvature * product
        preconditioned = solve(residual)
        error, previous = np.vdot(residual, preconditioned), error
        if error <= tolerance:
            break
        direction = preconditioned + error / previous * direction
    return step, products + 1
