"""The conventions on types, layouts and shapes, for every array argument of every function."""

from decimal import Decimal
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest
import scipy.sparse
from numpy.testing import assert_array_equal

import simplexbook as sb

PARTS = np.array([[1.0, 2, 4], [3, 1, 1], [2, 2, 5], [7, 3, 1]])
HITS = np.eye(3)[[0, 2, 1, 0]]


def ones(x):
    return np.ones(np.shape(x) if isinstance(x, np.ndarray) else (4, 3), np.float32)


# name: (function of one array, the argument's name, a valid value, the result's last axes)
ENTRYWISE = {
    "sigmoid": (sb.sigmoid, "logits", PARTS, (3,)),
    "log_sigmoid": (sb.log_sigmoid, "logits", PARTS, (3,)),
    "logit": (sb.logit, "probabilities", HITS, (3,)),
    "bernoulli": (lambda z: sb.bernoulli_loglik(z, ones(z)), "logits", PARTS, (3,)),
    "bernoulli_grad": (
        lambda z: sb.bernoulli_loglik_and_grad(z, ones(z))[1],
        "logits",
        PARTS,
        (3,),
    ),
}
ROWWISE = {
    "softmax": (sb.softmax, "logits", PARTS, (3,)),
    "log_softmax": (sb.log_softmax, "logits", PARTS, (3,)),
    "categorical": (lambda z: sb.categorical_loglik(z, ones(z) / 3), "logits", PARTS, ()),
    "categorical_grad": (
        lambda z: sb.categorical_loglik_and_grad(z, ones(z) / 3)[1],
        "logits",
        PARTS,
        (3,),
    ),
    "closure": (sb.closure, "parts", PARTS, (3,)),
    "replace_zeros": (lambda x: sb.replace_zeros(x, 0.1), "parts", HITS, (3,)),
    "alr": (sb.alr, "parts", PARTS, (2,)),
    "clr": (sb.clr, "parts", PARTS, (3,)),
    "ilr": (sb.ilr, "parts", PARTS, (2,)),
    "ilr_basis": (lambda x: sb.ilr(x, sb.helmert_basis(3)), "parts", PARTS, (2,)),
    "alr_inv": (sb.alr_inv, "coordinates", PARTS, (4,)),
    "clr_inv": (sb.clr_inv, "coordinates", PARTS, (3,)),
    "ilr_inv": (sb.ilr_inv, "coordinates", PARTS, (4,)),
    "ilr_inv_basis": (lambda y: sb.ilr_inv(y, sb.helmert_basis(4)), "coordinates", PARTS, (4,)),
    "distance_x": (lambda x: sb.aitchison_distance(x, np.float32([1, 2, 3])), "x", PARTS, ()),
    "distance_y": (lambda y: sb.aitchison_distance(np.float32([1, 2, 3]), y), "y", PARTS, ()),
}
LABELS = {
    "one_hot": (lambda y: sb.one_hot(y, 8), "labels", PARTS, (3, 8)),
    "smooth_labels": (lambda y: sb.smooth_labels(y, 8, 0.1), "labels", PARTS, (3, 8)),
    "label_to_continuous": (lambda y: sb.label_to_continuous(y, 8), "labels", PARTS, (3, 7)),
}
OTHERS = {
    "continuous_to_label": (lambda y: sb.continuous_to_label(y, 4), "y", PARTS, ()),
    "bernoulli_targets": (lambda p: sb.bernoulli_loglik(ones(p), p), "targets", HITS, (3,)),
    "categorical_targets": (lambda p: sb.categorical_loglik(ones(p), p), "targets", HITS, ()),
}
SETS_PRECISION = ENTRYWISE | ROWWISE | LABELS


def over(cases):
    return pytest.mark.parametrize("case", cases.values(), ids=cases)


every_argument = over(SETS_PRECISION | OTHERS)


def read_only(x):
    return np.frombuffer(x.tobytes()).reshape(x.shape)


def unaligned(x):
    return np.frombuffer(b"\0" + x.tobytes(), offset=1).reshape(x.shape)


FORMS = {
    "list": np.ndarray.tolist,
    "tuple": lambda x: tuple(map(tuple, x)),
    "fortran": np.asfortranarray,
    "strided": lambda x: np.repeat(x, 2, axis=1)[:, ::2],
    "reversed": lambda x: x[::-1, ::-1].copy()[::-1, ::-1],
    "read-only": read_only,
    "unaligned": unaligned,
    "big-endian": lambda x: x.astype(">f8"),
    "long double": lambda x: x.astype(np.longdouble),
    "uint8": lambda x: x.astype(np.uint8),
    "int64": lambda x: x.astype(np.int64),
    "nothing masked": np.ma.array,
    "fractions": lambda x: [[Fraction(v) for v in row] for row in x],
    "decimals": lambda x: [[Decimal(v) for v in row] for row in x],
    "frame": lambda x: pd.DataFrame(x, index=[9, 3, 5, 1]),
    "nullable frame": lambda x: pd.DataFrame(x).astype({0: "Int64", 1: "Float64", 2: "UInt8"}),
}


@every_argument
def test_every_form_of_an_array_gives_the_same_plain_answer(case):
    function, _, valid, _ = case
    for name, convert in FORMS.items():
        actual = function(convert(valid))
        assert type(actual) is np.ndarray, name
        assert_array_equal(actual, function(valid), err_msg=name, strict=True)


@every_argument
def test_the_input_is_untouched_and_the_result_is_new(case):
    function, _, valid, _ = case
    given = valid.copy()
    result = function(given)
    assert_array_equal(given, valid)
    assert given.flags.writeable and result.flags.writeable
    assert not np.shares_memory(given, result)


@over(SETS_PRECISION)
def test_precision_follows_the_input(case):
    function, _, valid, _ = case
    single = function(valid.astype(np.float32))
    assert single.dtype == np.float32
    for given in (valid.astype(np.float16), pd.DataFrame(valid, dtype="Float32")):
        assert_array_equal(function(given), single, strict=True)
    assert_array_equal(function(valid > 0), function(1.0 * (valid > 0)), strict=True)
    assert function(valid > 0).dtype == np.float64


@every_argument
@pytest.mark.parametrize("leading", [(), (1,), (1, 1), (2, 2), (0,), (2, 0), (0, 2)])
def test_leading_axes_are_kept(case, leading):
    function, _, valid, last = case
    n = int(np.prod(leading))
    actual = function(valid[:n].reshape(*leading, 3))
    assert actual.shape == leading + last
    np.testing.assert_allclose(np.ravel(actual), function(valid)[:n].ravel(), rtol=1e-12)


@over(ENTRYWISE)
def test_a_number_gives_a_number(case):
    function = case[0]
    assert isinstance(function(np.array(0.5)), np.float64)
    assert function(np.array(0.5)) == function(np.array([0.5]))[0]


@over(ROWWISE)
def test_a_number_is_not_a_row(case):
    function, name, _, _ = case
    with pytest.raises(ValueError, match=f"{name} is a single number"):
        function(np.array(1.0))


@pytest.mark.parametrize("function", [sb.softmax, sb.closure, sb.alr, sb.ilr, sb.clr_inv])
def test_a_row_needs_a_class(function):
    with pytest.raises(ValueError, match="at least one class"):
        function(np.ones((2, 0)))


@every_argument
@pytest.mark.parametrize(
    ("bad", "error"),
    [
        (np.nan, ValueError),
        (10**400, ValueError),
        (None, TypeError),
        (pd.NA, TypeError),
        ("1", TypeError),
        (1 + 0j, TypeError),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_bad_entry_is_refused_by_place(case, bad, error):
    function, name, valid, _ = case
    given = valid.tolist()
    given[2][1] = given[3][0] = bad
    with pytest.raises(error, match=rf"{name}\[2, 1\]"):
        function(given)


@every_argument
def test_a_bad_array_is_refused_by_name(case):
    function, name, valid, _ = case
    masked = np.ma.array(valid, mask=np.arange(12).reshape(4, 3) >= 7)
    for given in (masked, list(masked)):
        with pytest.raises(ValueError, match=rf"{name}\[2, 1\] is masked.*filled"):
            function(given)
    with pytest.raises(ValueError, match=rf"{name}\[1\] has shape \(2,\).*same length"):
        function([[1, 1, 1], [1, 1]])
    wrong_types = [valid.astype(kind) for kind in (complex, str, bytes, "m8[s]")]
    for given in [*wrong_types, None, {1: 2}, iter(valid), scipy.sparse.csr_array(valid)]:
        with pytest.raises(TypeError, match=f"^{name}.*real number"):
            function(given)


def test_a_frame_with_a_missing_value_is_refused():
    frame = pd.DataFrame({"a": [True, False], "b": pd.array([1, None], "Int64")})
    assert_array_equal(sb.softmax(frame[:1]), [[0.5, 0.5]], strict=True)
    with pytest.raises(TypeError, match=r"logits\[1, 1\] is <NA>"):
        sb.softmax(frame)


@pytest.mark.parametrize("kind", ["Float64", "Int64", "boolean"])
def test_a_series_with_a_missing_value_is_refused(kind):
    assert_array_equal(sb.softmax(pd.Series([1, 0], dtype=kind)), sb.softmax([1, 0]), strict=True)
    with pytest.raises((TypeError, ValueError), match=r"NaN, at logits\[1\]|logits\[1\] is <NA>"):
        sb.softmax(pd.Series([1, None], dtype=kind))
