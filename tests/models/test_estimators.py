"""What every estimator owes to scikit-learn and its users."""

import pickle
import warnings
from functools import partial

import numpy as np
import pandas as pd
import pytest
from back_ends import using
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.base import clone
from sklearn.datasets import load_wine
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVR
from sklearn.utils.estimator_checks import (
    check_dataframe_column_names_consistency,
    parametrize_with_checks,
)

from simplexbook.models import (
    ILRClassifier,
    ILRGaussianProcessClassifier,
    LogisticClassifier,
    NetworkClassifier,
)

ESTIMATORS = [LogisticClassifier, ILRClassifier, ILRGaussianProcessClassifier]
every_estimator = pytest.mark.parametrize(
    "estimator", [*ESTIMATORS, partial(NetworkClassifier, random_state=0)]
)
NETWORKS = [NetworkClassifier(loss) for loss in ("cross_entropy", "student", "shifted_gaussian")]
# With its own defaults, an SVR's weights do not equal repeated rows.
EXACT_SVR = SVR(gamma=0.5, tol=1e-12)
LINE = np.arange(4.0)[:, None]


@pytest.mark.filterwarnings("ignore:Can't check dok sparse matrix", "ignore:The column x")
@parametrize_with_checks([*(make() for make in ESTIMATORS), ILRClassifier(EXACT_SVR), *NETWORKS])
def test_scikit_learn_checks(estimator, check, monkeypatch):
    # Without this the array API check skips. It passes only NumPy arrays, which SciPy takes anyway.
    monkeypatch.setenv("SCIPY_ARRAY_API", "1")
    check(estimator)


@every_estimator
def test_column_names_are_checked(estimator):
    check_dataframe_column_names_consistency(type(estimator()).__name__, estimator())


@pytest.mark.parametrize(
    ("estimator", "grid"),
    [
        (LogisticClassifier(), {"logisticclassifier__alpha": [1e6, 1]}),
        (ILRClassifier(SVR()), {"ilrclassifier__regressor__C": [1e-6, 1]}),
    ],
)
def test_a_search_over_a_pipeline_on_a_frame_with_named_classes(estimator, grid):
    X, codes = load_wine(return_X_y=True, as_frame=True)
    y = codes.map({0: "Barolo", 1: "Grignolino", 2: "Barbera"})
    pipeline = make_pipeline(StandardScaler().set_output(transform="pandas"), estimator)
    search = GridSearchCV(pipeline, grid, cv=3, error_score="raise").fit(X, y)
    assert list(search.best_params_.values()) == [1]
    assert search.best_score_ > 0.9
    assert list(search.classes_) == ["Barbera", "Barolo", "Grignolino"]
    assert list(search.best_estimator_[-1].feature_names_in_) == list(X.columns)
    restored = pickle.loads(pickle.dumps(search))
    assert_array_equal(restored.predict_proba(X), search.predict_proba(X))


@every_estimator
@pytest.mark.parametrize(
    ("classes", "kind"),
    [
        (["no", "yes"], "string"),
        (["no", "yes"], "category"),
        ([-1, 2**60 + 1], "Int64"),
        ([3, 7], object),
        ([False, True], "boolean"),
        ([2.0, 5.0], float),
    ],
)
def test_labels_come_back_as_they_were_given(estimator, classes, kind):
    y = [classes[k] for k in (1, 1, 0, 0)]
    predicted = estimator().fit(LINE, pd.Series(y, dtype=kind)).predict(LINE).tolist()
    assert predicted == y
    assert type(predicted[0]) is type(y[0])


@every_estimator
@pytest.mark.parametrize(
    "y",
    [
        ["a", None, "b", "a"],
        [0, np.nan, 1, 0],
        pd.Series(["a", None, "b", "a"], dtype="string"),
        pd.Series([1, None, 2, 1], dtype="Int64"),
        np.ma.array([0, 1, 0, 1], mask=[0, 1, 0, 0]),
    ],
)
def test_a_missing_label_is_refused_by_place(estimator, y):
    with pytest.raises(ValueError, match=r"y\[1\] is"):
        estimator().fit(LINE, y)


@every_estimator
def test_masked_features_are_refused(estimator):
    masked = np.ma.masked_equal(LINE, 2)
    with pytest.raises(ValueError, match=r"X\[2, 0\] is masked"):
        estimator().fit(masked, [0, 0, 1, 1])
    with pytest.raises(ValueError, match=r"X\[2, 0\] is masked"):
        estimator().fit(LINE, [0, 0, 1, 1]).predict(masked)


@pytest.mark.parametrize("num_classes", [2, 3])
@pytest.mark.parametrize("estimator", [*(make() for make in ESTIMATORS), *NETWORKS], ids=repr)
def test_the_fit_is_the_same_without_numba(estimator, num_classes):
    X, y = load_wine(return_X_y=True)
    X, y = StandardScaler().fit_transform(X)[::2], y[::2] % num_classes
    model = clone(estimator)
    if isinstance(model, NetworkClassifier):
        model.set_params(epochs=10, random_state=0)
    expected = clone(model).fit(X, y)
    chances, labels = expected.predict_proba(X), expected.predict(X)
    with using("plain"):
        assert_allclose(model.fit(X, y).predict_proba(X), chances, atol=1e-8)
        assert_array_equal(model.predict(X), labels)


@every_estimator
def test_one_class_is_refused(estimator):
    with pytest.raises(ValueError, match="only one class, a"):
        estimator().fit(LINE, ["a"] * 4)


@every_estimator
def test_float32_features_give_float32_probabilities(estimator):
    X, y = load_wine(return_X_y=True)
    X = StandardScaler().fit_transform(X)
    single = X.astype(np.float32)
    actual = estimator().fit(single, y).predict_proba(single)
    assert actual.dtype == np.float32
    assert_allclose(actual, estimator().fit(X, y).predict_proba(X), atol=2e-5)


@pytest.mark.parametrize(
    "classes", [np.arange(0, 300, 10), np.arange(30).astype(str).astype(object)]
)
def test_labels_that_are_mostly_distinct_get_scikit_learns_warning(classes):
    X = np.arange(60.0)[:, None]
    with warnings.catch_warnings(action="error"):
        assert_array_equal(
            ILRClassifier().fit(X, np.resize(classes, 60)).classes_, np.sort(classes)
        )
    with pytest.warns(UserWarning, match="unique classes"):
        ILRClassifier().fit(X[:50], np.resize(classes, 50))
