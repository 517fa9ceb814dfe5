import math

import numpy as np
import pytest
import scipy.sparse
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.datasets import load_breast_cancer, load_iris, load_wine
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import log_loss

from simplexbook import one_hot
from simplexbook.models import LogisticClassifier
from simplexbook.models._solver import newton as _newton

pytestmark = pytest.mark.filterwarnings("error", "ignore:'C' was deprecated")

GROUPS = np.array([0.0, 0, 0, 0, 1, 1, 1, 1])[:, None]
OUTCOMES = [0, 0, 0, 1, 0, 1, 1, 1]


@pytest.fixture(params=[2, 4])
def overlapping(request):
    rng = np.random.default_rng(0)
    X = rng.normal(size=(300, 3))
    z = X @ rng.normal(size=(3, request.param))
    return X, (z + rng.gumbel(size=z.shape)).argmax(axis=1)


@pytest.mark.parametrize("scale", [1e-300, 1e-6, 1, 1e6, 1e300])
@pytest.mark.parametrize("offset", [0, 1e4])
def test_the_maximum_is_found_at_any_scale(scale, offset):
    X = scale * (GROUPS + offset)
    model = LogisticClassifier(alpha=0).fit(X, OUTCOMES)
    assert_allclose(model.predict_proba(X)[:, 1], 0.25 + 0.5 * GROUPS[:, 0], rtol=1e-10)
    assert_allclose(model.coef_ * scale, [[2 * math.log(3)]], rtol=1e-10)
    assert_allclose(model.loglik_, 6 * math.log(0.75) + 2 * math.log(0.25), rtol=1e-10)


def test_a_far_outlier_on_the_right_side_changes_nothing():
    model = LogisticClassifier(alpha=0).fit([*GROUPS, [1e6]], [*OUTCOMES, 1])
    assert_allclose(model.predict_proba([[0], [1]])[:, 1], [0.25, 0.75], rtol=1e-8)


@pytest.mark.parametrize("load", [load_iris, load_wine, load_breast_cancer])
@pytest.mark.parametrize("alpha", [0.01, 1, 100])
def test_agreement_with_scikit_learn_on_unscaled_data(load, alpha):
    X, y = load(return_X_y=True)
    ours = LogisticClassifier(alpha).fit(X, y)
    theirs = LogisticRegression(C=1 / alpha, solver="newton-cholesky", tol=1e-12).fit(X, y)
    assert_allclose(ours.coef_, theirs.coef_, atol=1e-7, strict=True)
    assert_allclose(ours.intercept_, theirs.intercept_, atol=1e-6, strict=True)
    assert_allclose(ours.loglik_, -log_loss(y, theirs.predict_proba(X), normalize=False), rtol=1e-7)


@pytest.mark.parametrize("shape", [(200, 5), (12, 5000)])
@pytest.mark.parametrize("alpha", [1e-3, 1, 1e9])
def test_the_penalised_gradient_vanishes(shape, alpha):
    X, y = np.random.default_rng(0).normal(size=shape), np.arange(shape[0]) % 3
    model = LogisticClassifier(alpha).fit(X, y)
    residuals = one_hot(y, 3) - model.predict_proba(X)
    assert_allclose(residuals.T @ X, alpha * model.coef_, atol=1e-9)
    assert_allclose(residuals.sum(axis=0), 0, atol=1e-9)


def test_the_units_of_each_column_do_not_matter(overlapping):
    X, y = overlapping
    units = np.array([1e-150, 1, 1e150])
    plain, scaled = (LogisticClassifier(alpha=0).fit(x, y) for x in (X, X * units))
    assert_allclose(scaled.coef_ * units, plain.coef_, rtol=1e-9)


@pytest.mark.parametrize(("dtype", "error"), [(np.float64, 1e-9), (np.float32, 1e-4)])
def test_redundant_columns_change_no_probability(overlapping, dtype, error):
    X, y = overlapping
    extra = [X[:, 0], 100 + X[:, 1] - 3 * X[:, 2], np.full(len(X), 0.1), np.zeros(len(X))]
    padded = np.column_stack([X, *extra]).astype(dtype)
    model = LogisticClassifier(alpha=0).fit(padded, y)
    expected = LogisticClassifier(alpha=0).fit(X, y).predict_proba(X)
    assert_allclose(model.predict_proba(padded), expected, atol=error)
    assert_allclose(model.coef_[:, 0], model.coef_[:, 3], atol=error)
    assert_array_equal(model.coef_[:, -2:], 0)


@pytest.mark.parametrize("alpha", [0, 1])
def test_without_a_varying_column_the_fit_is_the_base_rate(alpha):
    model = LogisticClassifier(alpha).fit(np.ones((8, 2)), [0, 0, 0, 0, 0, 1, 1, 2])
    assert_allclose(model.predict_proba([[5, -5]]), [[5 / 8, 2 / 8, 1 / 8]], rtol=1e-10)


@pytest.mark.parametrize("form", [np.array, lambda Y: Y.astype(int), scipy.sparse.csr_array])
def test_multilabel_is_one_binary_fit_for_each_label(overlapping, form):
    X, y = overlapping
    Y = np.column_stack([y == 0, y % 2 == 1, X[:, 0] > 0.5])
    model = LogisticClassifier().fit(X, form(Y))
    singles = [LogisticClassifier().fit(X, column) for column in Y.T]
    expected = np.column_stack([single.predict_proba(X)[:, 1] for single in singles])
    assert_allclose(model.predict_proba(X), expected, rtol=1e-10)
    assert_allclose(model.predict_log_proba(X), np.log(expected), atol=1e-10)
    assert_array_equal(model.predict(X), expected > 0.5)
    assert_allclose(model.loglik_, sum(single.loglik_ for single in singles), rtol=1e-12)


@pytest.mark.parametrize("value", [0, 1])
def test_a_label_that_never_varies_is_named(value):
    with pytest.warns(ConvergenceWarning, match=r"y\[:, 1\] is the same in every row"):
        model = LogisticClassifier().fit(GROUPS, np.column_stack([OUTCOMES, [value] * 8]))
    assert_allclose(model.predict_proba(GROUPS)[:, 1], value, atol=1e-6)


def test_multilabel_targets_must_be_zero_or_one():
    with pytest.raises(ValueError, match=r"y\[1, 0\] is 2.*0 or 1"):
        LogisticClassifier().fit([[0], [1]], [[0, 1], [2, 0]])


def test_log_probabilities_stay_finite_far_away():
    model = LogisticClassifier(alpha=0).fit(GROUPS, OUTCOMES)
    assert_allclose(model.predict_log_proba([[1000.5]]), [[-2000 * math.log(3), 0]], rtol=1e-10)


@pytest.mark.parametrize("alpha", [-1, math.nan, math.inf, "1", None, True])
def test_a_bad_alpha_is_refused(alpha):
    error = ValueError if type(alpha) in (int, float) else TypeError
    with pytest.raises(error, match=f"^alpha is {alpha!r}"):
        LogisticClassifier(alpha).fit(GROUPS, OUTCOMES)


def test_running_out_of_steps_is_reported(monkeypatch, overlapping):
    monkeypatch.setattr(_newton, "MAX_STEPS", 1)
    with pytest.warns(ConvergenceWarning, match="did not converge"):
        LogisticClassifier().fit(*overlapping)


@pytest.mark.parametrize("form", [np.array, np.float32, scipy.sparse.csr_array])
@pytest.mark.parametrize(("value", "word"), [(np.nan, "NaN"), (-np.inf, "infinity")])
@pytest.mark.parametrize("constant", [False, True])
def test_a_new_row_that_is_not_finite_is_refused(overlapping, constant, value, word, form):
    X, y = overlapping
    model = LogisticClassifier().fit(X * [1, 1, not constant], y)
    with pytest.raises(ValueError, match=f"X contains {word}"):
        model.predict(form([[0, 0, 0], [1, 1, value]]))
