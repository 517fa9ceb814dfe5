"""`LogisticClassifier` on many columns or classes, judged by the gradient of its penalised loss."""

import tracemalloc

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.special import expit, softmax
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import LogisticRegression

from simplexbook.models import LogisticClassifier
from simplexbook.models._solver import design
from simplexbook.models._solver.objective import Objective

pytestmark = pytest.mark.filterwarnings("error")

TALL, WIDE, VERY_WIDE = (1500, 160), (520, 600), (40, 300)


def problem(shape, K, factors=0):
    rng = np.random.default_rng(0)
    X = rng.normal(size=shape)
    X += rng.normal(size=(shape[0], factors)) @ rng.normal(size=(factors, shape[1]))
    z = X @ rng.normal(size=(shape[1], K))
    return X + 5, (2 * z / z.std() + rng.gumbel(size=z.shape)).argmax(axis=1)


def assert_is_the_minimum(model, X, y, weights=1):
    """The gradient has fallen to a ten-millionth of its size at coefficients of 0."""
    X, p = X.astype(float), 1.0 * (y[:, None] == model.classes_)
    z, centred = X @ model.coef_.T + model.intercept_, X - X.mean(axis=0)
    p, q = (p[:, 1:], expit(z)) if z.shape[1] == 1 else (p, softmax(z, axis=1))
    residuals, size = weights * (p - q).T, np.abs((weights * p.T) @ centred).max()
    assert_allclose(residuals @ centred, model.alpha * model.coef_, 0, 1e-7 * size)
    assert_allclose(residuals.sum(axis=1), 0, atol=1e-6)


@pytest.mark.parametrize("shape", [TALL, WIDE, VERY_WIDE])
@pytest.mark.parametrize("K", [2, 3])
@pytest.mark.parametrize("form", [np.array, np.float32, np.asfortranarray])
def test_the_minimum_is_reached(shape, K, form):
    X, y = problem(shape, K)
    X[:, 7] = 0.1
    X[-1] = X[0]
    X, weights = form(X), np.linspace(0.1, 3, len(y))
    model = LogisticClassifier().fit(X, y)
    assert_is_the_minimum(model, X, y)
    assert_array_equal(model.coef_[:, 7], 0)
    assert_is_the_minimum(model.fit(X, y, weights), X, y, weights)


@pytest.mark.parametrize("gap", [1e-2, 1e-5, 1e-8])
@pytest.mark.parametrize("alpha", [1e-9, 1e-4, 1])
def test_a_signal_in_the_difference_of_two_columns_is_found(gap, alpha):
    X, y = problem(TALL, 2)
    X[:, 0] = X[:, 1] + gap * (y + np.random.default_rng(1).normal(size=len(y)))
    # The penalty is the same after a rotation, which turns the difference into a column.
    rotation = np.eye(X.shape[1])
    rotation[:2, :2] = np.array([[1, 1], [-1, 1]]) / np.sqrt(2)
    peer = LogisticRegression(C=1 / alpha, solver="newton-cholesky", tol=1e-13)
    expected = peer.fit(X @ rotation, y).predict_proba(X @ rotation)
    assert_allclose(LogisticClassifier(alpha).fit(X, y).predict_proba(X), expected, atol=1e-7)


@pytest.mark.parametrize("gap", [1e-3, 1e-8])
def test_two_rows_that_nearly_agree_are_told_apart(gap):
    X, y = problem(VERY_WIDE, 2)
    X[:, 0], X[1], y[:2] = 0, X[0], (0, 1)
    X[:2, 0] = -gap, gap
    model = LogisticClassifier(0.01).fit(X, y)
    residuals = y - model.predict_proba(X)[:, 1]
    assert_allclose(0.01 * model.coef_[0, 0], residuals @ X[:, 0], rtol=1e-4)


@pytest.mark.parametrize(("factors", "built"), [(0, 0), (20, 1)])
def test_only_correlated_columns_need_a_gram_matrix(factors, built, monkeypatch):
    calls, gram = [], design.gram
    monkeypatch.setattr(design, "gram", lambda *given: calls.append(1) or gram(*given))
    X, y = problem((6000, 400), 3, factors)
    assert_is_the_minimum(LogisticClassifier().fit(X, y), X, y)
    assert len(calls) == built


@pytest.mark.parametrize(
    ("shape", "alpha", "most"), [((4000, 20), 1, 40), ((400, 120), 1e-4, 1200)]
)
def test_many_classes_take_few_passes(shape, alpha, most, monkeypatch):
    calls = []
    for name in ("at", "hessian_product"):
        method = getattr(Objective, name)
        monkeypatch.setattr(Objective, name, lambda *a, m=method: calls.append(1) or m(*a))
    X, y = problem(shape, 25)
    assert_is_the_minimum(LogisticClassifier(alpha).fit(X, y), X, y)
    assert len(calls) < most


def test_a_penalised_fit_makes_no_float64_copy_of_many_columns():
    X, y = problem((20_000, 250), 2)
    tracemalloc.start()
    LogisticClassifier().fit(X, y)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < X.nbytes


def test_a_wide_table_in_huge_units_reaches_the_minimum():
    X, y = problem(VERY_WIDE, 3)
    model = LogisticClassifier().fit(1e4 * X, y)
    residuals = np.eye(3)[y] - model.predict_proba(1e4 * X)
    assert_allclose(residuals.T @ (1e4 * X), model.coef_, 0, 1e-4 * np.abs(model.coef_).max())


def test_without_a_penalty_a_wide_table_is_separated_whatever_its_units():
    X, y = problem(VERY_WIDE, 3)
    X[:, 7], units = 0.1, np.logspace(-100, 100, X.shape[1])
    with pytest.warns(ConvergenceWarning, match="are separable"):
        plain, scaled = (LogisticClassifier(alpha=0).fit(x, y) for x in (X, X * units))
    assert plain.score(X, y) == 1
    assert_array_equal(plain.coef_[:, 7], 0)
    assert_allclose(scaled.coef_ * units, plain.coef_, atol=1e-6)
