"""The table of coefficients, with standard errors from the Fisher information or the sandwich."""

import importlib
from collections.abc import Sequence
from typing import Any, Literal, NamedTuple

import numpy as np
import scipy.sparse
from scipy.linalg import cho_solve, cholesky, solve_triangular
from scipy.special import ndtr, ndtri

from simplexbook._numerics.arrays import Floats
from simplexbook.models._blas import threads_for
from simplexbook.models._solver.design import LARGEST_SIDE
from simplexbook.models._solver.objective import Objective
from simplexbook.models._solver.terms import gram, row_blocks

# Beyond this, a sparse X has not been checked for collinear columns.
MOST_COEFFICIENTS = LARGEST_SIDE

Kind = Literal["information", "sandwich"]


class Weighting(NamedTuple):
    """How a fit's weights are to be read when computing its standard errors."""

    mean_weight: float
    counts: Floats | None  # the observations in each row, or None for one
    kind: Kind  # "information" if each row's weight is its count


class Estimate(NamedTuple):
    coef: Floats  # a row for each logit, with the intercept first
    errors: Floats  # [k, l, j] is that of term j in the log-odds of class k against l
    kind: Kind = "information"
    sandwich: Floats | None = None  # the sandwich errors if each row is one observation


class Uncertainty:
    """The standard errors of an unpenalised fit.

    They can cost more than the fit, so they are computed on first use. Pickling computes them too,
    so that a saved model holds no training rows.
    """

    def __init__(self, objective: Objective, theta: Floats, weighting: Weighting) -> None:
        self._fit: tuple[Objective, Floats, Weighting] | None = objective, theta, weighting
        self._estimate: Estimate | None = None

    def estimate(self) -> Estimate | None:
        """None if the Hessian is singular."""
        if (fit := self._fit) is not None:
            with threads_for(512 * fit[0].size ** 2):
                self._estimate = _estimate(*fit)
            self._fit = None
        return self._estimate

    def __getstate__(self) -> dict[str, Any]:
        return {"_estimate": self.estimate(), "_fit": None}


def table(
    classes: Sequence, terms: Sequence[str], coef: Floats, std_err: Floats, kind: Kind
) -> Any:
    """Wald's z, its two-sided p, and the 95% interval, for each class and term."""
    try:
        pandas = importlib.import_module("pandas")
    except ImportError as error:
        raise ImportError("summary() returns a pandas frame. Install pandas.") from error
    coef, std_err = coef.ravel(), std_err.ravel()
    z, half_width = coef / std_err, ndtri(0.975) * std_err
    columns = {"coef": coef, "std_err": std_err, "z": z, "p_value": 2 * ndtr(-np.abs(z))}
    # With the levels in the table's own order, pandas takes the index as sorted.
    names, codes = np.unique(terms, return_inverse=True)
    if len(names) == len(terms):
        names, codes = np.asarray(terms), np.arange(len(terms))
    index = pandas.MultiIndex(
        levels=[classes, names.tolist()],
        codes=[np.repeat(range(len(classes)), len(terms)), np.tile(codes, len(classes))],
        names=["class", "term"],
    )
    frame = pandas.DataFrame(
        {**columns, "low": coef - half_width, "high": coef + half_width}, index=index
    )
    frame.attrs["errors"] = kind
    frame.columns.name = "sandwich errors" if kind == "sandwich" else None
    return frame


def _estimate(objective: Objective, theta: Floats, weighting: Weighting) -> Estimate | None:
    """The parameters' covariance is H⁻¹ by the information, and H⁻¹ M H⁻¹ by the sandwich.

    With H = L Lᵀ, the combination c has the variance ‖L⁻¹ c‖², or (H⁻¹ c)ᵀ M (H⁻¹ c).
    One more Newton step is taken, since z = coef / error magnifies any inaccuracy in coef.
    """
    point, basis = objective.at(theta), objective.basis
    try:
        factor = cholesky(objective.hessian(point), lower=True)
    except ValueError:
        return None
    step = cho_solve((factor, True), (basis @ point.gradient).ravel())
    theta = theta - basis.T @ step.reshape(len(basis), -1)
    to_model = objective.design.to_model
    to_model = to_model.toarray() if objective.sparse else to_model
    units = np.abs(to_model).max(axis=0)
    V = np.array([[0.0, 1.0]]) if objective.num_classes == 2 else basis
    roots = solve_triangular(factor, np.kron(np.eye(len(V)), to_model / units), lower=True)
    solved = solve_triangular(factor, roots, lower=True, trans="T")

    def sandwich(counts: Floats | None) -> Floats:
        return _errors(solved, _score_products(objective, theta, counts) @ solved, V) * units

    by_rows = sandwich(None)
    if weighting.kind == "information":
        errors = _errors(roots, roots, V) / np.sqrt(weighting.mean_weight) * units
    else:
        errors = by_rows if weighting.counts is None else sandwich(weighting.counts)
    return Estimate(theta @ to_model, errors, weighting.kind, by_rows)


def _errors(left: Floats, right: Floats, V: Floats) -> Floats:
    """The standard errors of each class against each other, given Cov(V θ) = leftᵀ right."""
    left, right = (side.reshape(len(side), len(V), -1).T for side in (left, right))
    covariance = V.T @ left @ right.mT @ V
    variance = np.einsum("jkk->jk", covariance)
    return np.sqrt((variance[:, :, None] + variance[:, None] - 2 * covariance).clip(0).T)


def _score_products(objective: Objective, theta: Floats, counts: Floats | None) -> Floats:
    """M = Σᵢ wᵢ² / nᵢ · sᵢ sᵢᵀ, where row i has the score sᵢ and holds nᵢ observations."""
    logit_gradients = np.hstack(
        [b.weighted(b.family.evaluate(b.logits(theta))[1]) for b in objective.blocks]
    )
    logit_gradients = objective.basis @ (
        logit_gradients if counts is None else logit_gradients / np.sqrt(counts)
    )
    terms = objective.design.terms
    if objective.sparse:
        return gram(
            scipy.sparse.vstack([terms * each for each in logit_gradients], format="csr"), None
        )
    products = np.zeros((objective.size, objective.size))
    for rows in row_blocks(len(objective.labels), objective.size):
        products += gram(
            (logit_gradients[:, None, rows] * terms[:, rows]).reshape(objective.size, -1), None
        )
    return products
