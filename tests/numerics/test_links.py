import numpy as np
import pytest
from numpy import inf, nan
from numpy.testing import assert_allclose, assert_array_equal

import simplexbook as sb


@pytest.mark.parametrize(
    ("function", "argument", "expected"),
    [
        (sb.log_softmax, [3, -42, -47], [-2.8818060790290328e-20, -45, -50]),
        (sb.softmax, [[0, 1], [900, 901]], [[0.2689414213699951, 0.7310585786300049]] * 2),
        (sb.softmax, np.uint8([1, 3]), [0.11920292202211756, 0.8807970779778824]),
        (sb.softmax, [2, inf, -1], [0, 1, 0]),
        (sb.log_softmax, [2, inf, -inf], [-inf, 0, -inf]),
        (sb.log_sigmoid, [-800, 50], [-800, -1.9287498479639178e-22]),
        (sb.logit, 0.5 + 3 * 2**-30, 1.1175870895385742e-8),
        (sb.sigmoid, [-inf, inf], [0, 1]),
        (sb.log_sigmoid, [-inf, inf], [-inf, 0]),
        (sb.logit, [0, -0.0, 0.5, 1], [-inf, -inf, 0, inf]),
    ],
)
def test_known_values(function, argument, expected):
    assert_allclose(function(argument), expected, rtol=1e-12)


@pytest.mark.parametrize("name", ["sigmoid", "log_sigmoid"])
def test_sigmoids_match_mpmath(name, hard_logits, exact, assert_accurate):
    z = np.concatenate([hard_logits.ravel(), -hard_logits.ravel()])
    assert_accurate(getattr(sb, name)(z), getattr(exact, name)(z))


@pytest.mark.parametrize("name", ["softmax", "log_softmax"])
def test_softmaxes_match_mpmath(name, hard_logits, exact, assert_accurate):
    for z, actual in zip(hard_logits, getattr(sb, name)(hard_logits), strict=True):
        assert_accurate(actual, getattr(exact, name)(z))


def test_logit_matches_mpmath_near_zero_a_half_and_one(dtype, rng, exact, assert_accurate):
    small = rng.uniform(0.5, 1, 54) * 2.0 ** -np.arange(1, 55)
    info = np.finfo(dtype)
    edges = [info.smallest_subnormal, info.tiny, 4 * info.tiny, 0.25, 0.75, 1 - info.epsneg]
    halves = 0.5 + np.arange(-8, 9) * info.epsneg / 2
    q = np.concatenate([small, 0.5 - small, 0.5 + small, 1 - small, edges, halves]).astype(dtype)
    assert_accurate(sb.logit(q), exact.logit(q))
    assert_accurate(np.array([sb.logit(alone) for alone in q]), exact.logit(q))


@pytest.mark.parametrize("gap", [0.1, 1, 2.3, 40])
def test_error_does_not_grow_with_the_number_of_classes(gap):
    z = np.zeros(1_000_000)
    z[0] = gap
    rest = (z.size - 1) * np.exp(-gap)
    assert_allclose(sb.softmax(z)[0], 1 / (1 + rest), rtol=1e-12)
    assert_allclose(sb.log_softmax(z)[0], -np.log1p(rest), rtol=1e-12)


def test_logit_inverts_sigmoid(rng):
    q = rng.uniform(size=1000) ** 20
    assert_allclose(sb.sigmoid(sb.logit(q)), q, rtol=1e-12)


def test_softmax_ignores_a_shift_of_each_row(rng):
    z = rng.integers(-3000, 3000, (200, 6)) / 64
    shifts = rng.integers(-(10**9), 10**9, (200, 1))
    assert_allclose(sb.softmax(z + shifts), sb.softmax(z), rtol=1e-12)
    assert_allclose(sb.log_softmax(z + shifts), sb.log_softmax(z), rtol=1e-12)


def test_two_classes_give_the_sigmoid(rng):
    z = rng.normal(scale=50, size=500)
    pairs = np.column_stack([np.zeros_like(z), z])
    assert_allclose(sb.softmax(pairs)[:, 1], sb.sigmoid(z), rtol=1e-12)
    assert_allclose(sb.log_softmax(pairs)[:, 1], sb.log_sigmoid(z), rtol=1e-12)


def test_one_class_is_certain():
    assert_array_equal(sb.softmax([[-5], [inf]]), [[1], [1]])
    assert_array_equal(sb.log_softmax([[-5], [inf]]), [[0], [0]])


@pytest.mark.parametrize(
    "function",
    [
        sb.softmax,
        sb.log_softmax,
        lambda z: sb.categorical_loglik(z, np.zeros(z.shape[:-1])),
        lambda z: sb.categorical_loglik_and_grad(z, np.full(z.shape, 0.5)),
    ],
)
@pytest.mark.parametrize(
    ("row", "fault"),
    [([0, nan], "has a NaN"), ([inf, inf], r"has more than one \+inf"), ([-inf, -inf], "is all")],
)
def test_a_row_without_a_softmax_is_refused_by_name(function, row, fault, dtype):
    z = np.array([[0, -inf], row, [nan, nan]], dtype)
    with pytest.raises(ValueError, match=f"row 1 of logits {fault}"):
        function(z)
    with pytest.raises(ValueError, match=rf"row \(0, 1\) of logits {fault}"):
        function(z[None])


@pytest.mark.parametrize("bad", [-1e-300, 1 + 2**-52, inf, nan])
def test_logit_refuses_what_is_not_a_probability(bad):
    with pytest.raises(ValueError, match=r"probabilities\[1\] is .* from 0 to 1"):
        sb.logit([0.5, bad])
