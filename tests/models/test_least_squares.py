"""`ILRClassifier`'s own least squares, against NumPy's SVD."""

import tracemalloc

import numpy as np
import pytest
import scipy.sparse
from numpy.testing import assert_allclose

from simplexbook import label_to_continuous
from simplexbook.models import ILRClassifier

pytestmark = pytest.mark.filterwarnings("error")

FORMS = [np.array, np.asfortranarray, scipy.sparse.csr_array]


def problem(rows, columns):
    return np.random.default_rng(0).normal(size=(rows, columns)), np.arange(rows) % 3


def assert_has_the_least_norm(X, y, form=np.array, weights=None, error=1e-10):
    targets = label_to_continuous(y, 3)
    roots = 1 if weights is None else np.sqrt(weights)[:, None]
    centre, mean = (np.average(rows, 0, weights) for rows in (X, targets))
    coef = np.linalg.lstsq(roots * (X - centre), roots * (targets - mean), rcond=1e-13)[0]
    fitted = ILRClassifier().fit(form(X), y, weights).regressor_
    assert_allclose(fitted.coef_, coef.T, 0, error * np.abs(coef).max())
    assert_allclose(fitted.intercept_, mean - centre @ coef, 0, error * np.abs(coef).max())


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("shape", [(30_000, 40), (300, 5), (20, 19), (20, 20), (20, 200)])
@pytest.mark.parametrize("weighted", [False, True])
def test_tall_and_wide_tables(shape, form, weighted):
    X, y = problem(*shape)
    weights = np.linspace(0.1, 3, len(y)) if weighted else None
    assert_has_the_least_norm(X, y, form, weights)


@pytest.mark.parametrize("form", FORMS)
def test_collinear_and_constant_columns(form):
    X, y = problem(300, 3)
    levels = np.eye(4)[np.arange(300) % 4]
    X = np.column_stack([X, levels, X[:, 0] - 2 * X[:, 1], np.full(300, 0.3), np.zeros(300)])
    assert_has_the_least_norm(X, y, form)


@pytest.mark.parametrize("gap", [1e-1, 1e-3, 1e-5, 1e-9])
def test_nearly_collinear_columns_lose_no_more_digits_than_by_an_svd(gap):
    X, y = problem(300, 4)
    X[:, 0] = X[:, 1] + gap * (X[:, 0] + y)
    assert_has_the_least_norm(X, y, error=5e-14 / gap)


@pytest.mark.parametrize("gap", [0, 1e-2, 1e-6])
def test_rows_of_a_wide_table_that_agree_or_nearly(gap):
    X, y = problem(20, 200)
    X[5] = X[4] + gap * X[5]
    assert_has_the_least_norm(X, y, error=1e-8)


@pytest.mark.parametrize("unit", [1e-200, 1e200])
def test_a_column_whose_square_is_out_of_range(unit):
    X, y = problem(50, 2)
    expected = ILRClassifier().fit(X, y).regressor_.coef_
    assert_allclose(ILRClassifier().fit(X * [1, unit], y).regressor_.coef_ * [1, unit], expected)


def test_a_tall_table_is_not_copied():
    X, y = problem(100_000, 50)
    tracemalloc.start()
    ILRClassifier().fit(X, y)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < X.nbytes / 2
