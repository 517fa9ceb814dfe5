"""`LogisticClassifier` on rows that fill several blocks, against scikit-learn's exact solver."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.special import expit
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import log_loss

from simplexbook.models import LogisticClassifier

pytestmark = pytest.mark.filterwarnings("error")


@pytest.fixture(autouse=True)
def small_blocks(monkeypatch):
    monkeypatch.setattr("simplexbook.models._solver.terms.ENTRIES_AT_ONCE", 2**16)


def problem(K, rows=20_000, columns=5, seed=0):
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(rows, columns)) @ rng.normal(size=(columns, columns))
    z = X @ rng.normal(size=(columns, K)) * 2.5 / columns - np.arange(K)
    return X + 3, (z + rng.gumbel(size=z.shape)).argmax(axis=1)


def exact(X, y, tol=1e-12):
    return LogisticRegression(solver="newton-cholesky", tol=tol).fit(X.astype(float), y)


@pytest.mark.parametrize("dtype", [np.float64, np.float32])
@pytest.mark.parametrize("K", [2, 4])
def test_the_minimum_is_reached(K, dtype):
    X, y = problem(K)
    X = X.astype(dtype)
    ours, peer = LogisticClassifier().fit(X, y), exact(X, y)
    loss, best = (log_loss(y, m.predict_proba(X.astype(float))) * len(y) for m in (ours, peer))
    assert_allclose(ours.loglik_, -loss, rtol=1e-11)
    assert_allclose(loss + np.sum(ours.coef_**2) / 2, best + np.sum(peer.coef_**2) / 2, rtol=1e-12)
    assert_allclose(ours.coef_, peer.coef_, atol=1e-8)


def test_correlated_columns_lose_no_digits_to_float32():
    for seed in range(60):
        X, y = problem(2 + seed % 2, rows=5000, seed=seed)
        exactly = exact(X, y, tol=1e-14).coef_
        assert_allclose(LogisticClassifier().fit(X, y).coef_, exactly, 0, 2e-10, err_msg=f"{seed=}")


def test_a_fit_that_takes_no_newton_step_reaches_the_minimum():
    X, y = problem(4, columns=24)
    ours, peer = LogisticClassifier().fit(X, y), exact(X, y)
    assert_allclose(ours.predict_proba(X), peer.predict_proba(X), atol=1e-6)
    assert_allclose(ours.loglik_, -log_loss(y, peer.predict_proba(X), normalize=False), rtol=1e-9)


def test_each_label_gets_its_own_model():
    X, y = problem(4)
    marks = np.column_stack([y == 0, y > 1])
    chances = LogisticClassifier().fit(X, marks).predict_proba(X)
    expected = [expit(exact(X, column).decision_function(X)) for column in marks.T]
    assert_allclose(chances.T, expected, atol=1e-8)


@pytest.mark.parametrize("scale", [1e8, 1e30, 1e200])
def test_huge_features_feel_no_penalty(scale):
    X, y = problem(3)
    unpenalised = LogisticClassifier(alpha=0).fit(X, y)
    assert_allclose(LogisticClassifier().fit(scale * X, y).coef_ * scale, unpenalised.coef_, 1e-8)


def test_a_label_that_never_varies_is_still_reported():
    X, y = problem(2)
    with pytest.warns(ConvergenceWarning, match="same in every row") as caught:
        LogisticClassifier().fit(X, np.column_stack([y, 0 * y]))
    assert caught[0].filename == __file__
