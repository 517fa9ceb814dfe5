import pickle

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from sklearn.compose import make_column_transformer
from sklearn.utils import estimator_checks

import simplexbook as sb
from simplexbook.datasets import skye_lavas
from simplexbook.models import LogRatioTransformer

KINDS = ["ilr", "clr", "alr"]
SIGNS = pd.DataFrame([[-1, -1, 1], [-1, 1, 0]], ["alkali", "iron"], ["M", "F", "A"])


@pytest.mark.parametrize("kind", KINDS)
def test_scikit_learn_checks(kind, monkeypatch):
    monkeypatch.setenv("SCIPY_ARRAY_API", "1")
    # The checks shift their data until its least entry is 0, so they need a delta.
    results = estimator_checks.check_estimator(LogRatioTransformer(kind, delta=1e-3), on_fail=None)
    failed = {r["check_name"]: str(r["exception"]) for r in results if r["status"] != "passed"}
    assert list(failed) == ["check_estimators_dtypes"], failed
    assert "is all zeros" in failed["check_estimators_dtypes"]


@pytest.mark.filterwarnings("ignore:X (has|does not have valid) feature names")
@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize(
    "check",
    [
        estimator_checks.check_dataframe_column_names_consistency,
        estimator_checks.check_get_feature_names_out_error,
        estimator_checks.check_transformer_get_feature_names_out,
        estimator_checks.check_transformer_get_feature_names_out_pandas,
        estimator_checks.check_set_output_transform_pandas,
        estimator_checks.check_global_output_transform_pandas,
    ],
)
def test_scikit_learn_checks_of_names(kind, check):
    check("LogRatioTransformer", LogRatioTransformer(kind, delta=1e-3))


def test_agreement_with_scikit_bio():
    composition = pytest.importorskip("skbio.stats.composition", reason="no wheel for Python 3.15")
    counts = np.random.default_rng(0).poisson(3, size=(40, 5))
    assert (counts == 0).any()
    parts = composition.multi_replace(counts, 1e-3)
    signs = np.array([[1, 1, -1, -1, -1], [1, -1, 0, 0, 0], [0, 0, -1, 1, -1], [0, 0, 1, 0, -1]])
    for kind, basis, expected in [
        ("clr", None, composition.clr(parts)),
        ("alr", None, composition.alr(parts, 4)),
        ("ilr", None, composition.ilr(parts)),
        ("ilr", sb.balance_basis(signs), composition.ilr(parts, composition.sbp_basis(signs))),
    ]:
        transformer = LogRatioTransformer(kind, basis=basis, delta=1e-3)
        assert_allclose(transformer.fit_transform(counts), expected, atol=1e-12)
        assert_allclose(transformer.inverse_transform(expected), parts, rtol=1e-12)


@pytest.mark.parametrize(
    ("settings", "names"),
    [
        ({}, ["ilr0", "ilr1"]),
        ({"kind": "clr"}, ["clr(A)", "clr(F)", "clr(M)"]),
        ({"kind": "alr"}, ["log(A/M)", "log(F/M)"]),
        ({"basis": sb.balance_basis(SIGNS)}, ["alkali", "iron"]),
    ],
)
def test_frames_keep_their_rows_and_come_back_by_name(settings, names):
    lavas = skye_lavas()[::-2]
    transformer = LogRatioTransformer(**settings).set_output(transform="pandas").fit(lavas)
    y = pickle.loads(pickle.dumps(transformer)).transform(lavas)
    assert (list(y.columns), list(y.index)) == (names, list(lavas.index))
    assert_allclose(transformer.inverse_transform(y[names[::-1]]), lavas / 100, rtol=1e-12)


def test_a_named_basis_finds_its_columns_among_others():
    lavas = skye_lavas().assign(depth=1.0)
    step = LogRatioTransformer(basis=sb.balance_basis(SIGNS))
    y = make_column_transformer((step, ["A", "F", "M"])).fit_transform(lavas)
    assert_allclose(y[:, 1], np.log(lavas.F / lavas.M) / np.sqrt(2), atol=1e-12)


@pytest.mark.parametrize(
    ("settings", "X", "message"),
    [
        ({}, [[1, 2], [3, 0]], r"X\[1, 1\] is 0.0.*set delta"),
        ({"delta": 0.1}, [[1, -2]], r"X\[0, 1\] is -2.0"),
        ({"delta": 0.1}, [[1, 2], [0, 0]], "row 1 of X is all zeros"),
        ({}, [[1, np.inf]], "X contains infinity"),
        ({}, [[1, np.nan]], "X contains NaN"),
        ({"delta": 0.1}, [[0, np.nan]], "X contains NaN"),
        ({"delta": 0.5}, [[0, 0, 1]], "so many zeros"),
        ({"delta": 2}, [[1, 2]], "delta is 2"),
        ({"kind": "ILR"}, [[1, 2]], "Choose 'ilr'"),
        ({"kind": "clr", "basis": sb.helmert_basis(2)}, [[1, 2]], "has no basis"),
        ({"basis": SIGNS}, [[1, 2, 3]], "balance_basis"),
        ({"basis": sb.balance_basis(SIGNS)}, skye_lavas().rename(columns={"M": "Mg"}), "'Mg'"),
    ],
)
def test_refusals(settings, X, message):
    with pytest.raises(ValueError, match=message):
        LogRatioTransformer(**settings).fit(X)


def test_the_inverse_needs_the_right_number_of_coordinates():
    with pytest.raises(ValueError, match="rows of 2 coordinates"):
        LogRatioTransformer().fit([[1, 2, 3]]).inverse_transform([[1, 2, 3]])
