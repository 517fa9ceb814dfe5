"""Rough running times, in nanoseconds, for choosing a solver. They affect only the speed."""

import numpy as np

from simplexbook.models._solver.design import LARGEST_SIDE
from simplexbook.models._solver.objective import Objective


def gradient_cost(objective: Objective) -> float:
    """The time to evaluate the loss and its gradient, in nanoseconds."""
    (width, n), outputs = objective.design.terms.shape, objective.basis.shape[1]
    if objective.sparse:
        return 1e5 + objective.design.terms.nnz * (1 + outputs) + 15 * n * outputs
    return 1e5 + n * (width * (0.5 + outputs / 6) + 15 * outputs)


def eigenbasis_cost(objective: Objective) -> float:
    """The time to build a dense Gram matrix and its eigenvectors, in gradient evaluations."""
    width, n = objective.design.terms.shape
    if width > min(n, LARGEST_SIDE):
        return np.inf
    return width**2 * (n / 30 + width / 4 + 200) / gradient_cost(objective)


def hessian_cost(objective: Objective, rows: int) -> float:
    """The time to build and factorise the Hessian of `rows` rows, in gradient evaluations."""
    if objective.size > LARGEST_SIDE:
        return np.inf
    (width, n), K = objective.design.terms.shape, objective.num_classes
    outputs = objective.basis.shape[1]
    factorising = objective.size**3 / 60 + 10 * objective.size**2
    if objective.sparse:
        nonzeros_per_row = objective.design.terms.nnz / n
        building = K * (K - 1) / 2 * (3e5 + rows * nonzeros_per_row * (10 + 3 * nonzeros_per_row))
    else:
        building = rows * width * outputs * (1 + width * outputs / 30)
    return (building + factorising) / gradient_cost(objective)
