import itertools
import math

import numpy as np
import pandas as pd
import pytest
import scipy.linalg
import scipy.stats
from numpy import inf, nan
from numpy.testing import assert_allclose, assert_array_equal

import simplexbook as sb

LOG_2 = math.log(2)
FORWARD = [sb.alr, sb.clr, sb.ilr, lambda x: sb.ilr(x, sb.helmert_basis(3))]
INVERSE = [sb.alr_inv, sb.clr_inv, sb.ilr_inv, lambda y: sb.ilr_inv(y, sb.helmert_basis(3))]


@pytest.fixture(params=[2, 3, 8, 40])
def parts(request, rng):
    return rng.lognormal(sigma=3, size=(30, request.param))


def random_basis(K, rng):
    return scipy.stats.ortho_group.rvs(K - 1, random_state=rng) @ sb.helmert_basis(K)


def test_known_values():
    assert_allclose(sb.clr([[1, 2, 4]]), [[-LOG_2, 0, LOG_2]], atol=1e-12 * LOG_2, strict=True)
    expected = [[-0.9802581434685472], [0.7768361992120932]]
    assert_allclose(sb.ilr([[1, 4], [3, 1]]), expected, rtol=1e-12, strict=True)
    assert_allclose(sb.replace_zeros([0, 0.01, 0.99], 0.001), [0.001, 0.00999, 0.98901], rtol=1e-12)


@pytest.mark.parametrize("K", [1, 2, 3, 200])
def test_the_helmert_basis_is_scipys(K):
    assert_array_equal(sb.helmert_basis(K), scipy.linalg.helmert(K), strict=True)


def test_closure_matches_mpmath(hard_parts, exact, assert_accurate):
    for x, actual in zip(hard_parts, sb.closure(hard_parts), strict=True):
        assert_accurate(actual, exact.closure(x))


@pytest.mark.parametrize("name", ["alr", "clr", "ilr"])
def test_log_ratios_match_mpmath(name, hard_parts, exact, assert_accurate):
    for x, actual in zip(hard_parts, getattr(sb, name)(hard_parts), strict=True):
        assert_accurate(actual, getattr(exact, name)(x), scale=max(map(abs, exact.clr(x))))


@pytest.mark.parametrize("basis", [None, sb.helmert_basis(5)])
def test_ilr_inv_matches_mpmath(basis, dtype, rng, exact, assert_accurate):
    y = (np.repeat([1e-40, 1e-8, 1, 30, 200], 4)[:, None] * rng.normal(size=(20, 4))).astype(dtype)
    for row, actual in zip(y, sb.ilr_inv(y, basis), strict=True):
        assert_accurate(actual, exact.ilr_inv(row))


def test_distance_matches_mpmath(hard_parts, exact, assert_accurate):
    others = np.roll(hard_parts, 4, axis=0)
    for x, y in zip(hard_parts, others, strict=True):
        scale = np.abs(np.log(np.float64([x, y]))).max()
        assert_accurate(sb.aitchison_distance(x, y), exact.aitchison_distance(x, y), scale)


def test_distance_between_neighbours_does_not_cancel(exact, assert_accurate):
    x = np.array([1e-30, 3, 7e20])
    y = x * [1 + 1e-13, 1, 1 - 3e-13]
    assert_accurate(sb.aitchison_distance(x, y), exact.aitchison_distance(x, y))


def test_every_pair_is_accurate_from_far_to_near(dtype, rng, exact, assert_accurate):
    steps = np.geomspace(10, 4 * np.finfo(dtype).eps, 20)[:, None] * rng.normal(size=(20, 3))
    x = (np.array([1e-20, 3, 7e20]) * np.exp(steps)).astype(dtype)
    for row, distances in zip(x, sb.aitchison_distance(x[:, None], x), strict=True):
        assert_accurate(distances, [exact.aitchison_distance(row, other)[0] for other in x])


def test_leading_axes_broadcast_in_every_way(rng):
    leading = [(), (1,), (3,), (2, 1), (2, 3), (1, 3), (4, 1, 1), (4, 1, 3), (4, 2, 1), (0, 1, 1)]
    for shapes in itertools.product(leading, leading):
        x, y = (rng.lognormal(size=(*shape, 3)) for shape in shapes)
        if {x.shape[0], y.shape[0]} != {0, 4}:
            expected = np.linalg.norm(np.log(x / y) @ scipy.linalg.helmert(3).T, axis=-1)
            assert_allclose(sb.aitchison_distance(x, y), expected, atol=1e-12, strict=True)


@pytest.mark.parametrize("others", [(3,), (2, 3), (4, 1, 3), (0, 1, 3)])
def test_distance_names_a_bad_part_however_the_rows_are_paired(others):
    bad = [[1, 1, 1], [1, 1, -1]]
    with pytest.raises(ValueError, match=r"x\[1, 2\]"):
        sb.aitchison_distance(bad, np.ones(others))
    with pytest.raises(ValueError, match=r"y\[1, 2\]"):
        sb.aitchison_distance(np.ones(others), bad)


def test_a_bad_value_is_named_by_its_place_before_columns_are_matched():
    bad = pd.DataFrame([[nan, 1]], columns=["b", "a"])
    with pytest.raises(ValueError, match=r"y\[0, 0\]"):
        sb.aitchison_distance(pd.Series({"a": 1, "b": 1}), bad)
    with pytest.raises(ValueError, match=r"coordinates\[0, 0\]"):
        sb.ilr_inv(bad, pd.DataFrame(sb.helmert_basis(3), index=["a", "b"]))


def test_a_basis_is_checked_again_after_it_changes(rng):
    V = random_basis(4, rng)
    y = sb.ilr([1, 2, 3, 4], V)
    V *= -1
    assert_array_equal(sb.ilr([1, 2, 3, 4], V), -y)
    V[2] /= 2
    for _ in range(2):
        with pytest.raises(ValueError, match="row 2 of basis does not have length 1"):
            sb.ilr([1, 2, 3, 4], V)


@pytest.mark.parametrize("inverse", INVERSE)
def test_huge_coordinates_reach_a_vertex(inverse, dtype):
    direction = np.array([[1, 0.9], [-1, 1], [-0.9, -1]], dtype)
    assert_array_equal(inverse(direction * np.finfo(dtype).max), inverse(direction * 1e5))


def test_agreement_with_scikit_bio(parts):
    composition = pytest.importorskip("skbio.stats.composition", reason="no wheel for Python 3.15")
    closed, y = composition.closure(parts), composition.ilr(parts)
    assert_allclose(sb.closure(parts), closed, rtol=1e-12)
    assert_allclose(sb.alr(parts, reference=0), composition.alr(parts), atol=1e-12)
    assert_allclose(sb.clr(parts), composition.clr(parts), atol=1e-12)
    assert_allclose(sb.ilr(parts), y, atol=1e-12)
    assert_allclose(sb.alr_inv(y, reference=0), composition.alr_inv(y), rtol=1e-12)
    assert_allclose(sb.clr_inv(sb.clr(parts)), composition.clr_inv(sb.clr(parts)), rtol=1e-12)
    assert_allclose(sb.ilr_inv(y), composition.ilr_inv(y), rtol=1e-12)
    sparse = np.where(parts < np.median(parts, axis=1, keepdims=True), 0, parts)
    expected = composition.multi_replace(sparse, 1e-3)
    assert_allclose(sb.replace_zeros(sparse, 1e-3), expected, rtol=1e-12)


def test_round_trips(parts, rng):
    K, closed = parts.shape[1], sb.closure(parts)
    assert_allclose(sb.clr_inv(sb.clr(parts)), closed, rtol=1e-12)
    for reference in range(-K, K):
        assert_allclose(sb.alr_inv(sb.alr(parts, reference), reference), closed, rtol=1e-12)
    for basis in (None, random_basis(K, rng)):
        assert_allclose(sb.ilr_inv(sb.ilr(parts, basis), basis), closed, rtol=1e-12)


def test_ilr_is_a_linear_isometry_in_any_basis(parts, rng):
    distances = sb.aitchison_distance(parts[:, None], parts)
    for basis in (None, random_basis(parts.shape[1], rng)):
        y = sb.ilr(parts, basis)
        assert_allclose(np.linalg.norm(y[:, None] - y, axis=-1), distances, atol=1e-12)
        assert_allclose(sb.ilr(5 * parts * parts[0] ** 2, basis), y + 2 * y[0], atol=1e-12)


def test_a_given_basis_is_used(parts, rng):
    V = random_basis(parts.shape[1], rng)
    assert_allclose(sb.ilr(parts, V), np.log(parts) @ V.T, atol=1e-12)
    assert_allclose(sb.ilr(parts, V.astype(np.float32)), np.log(parts) @ V.T, atol=1e-5)
    assert_allclose(sb.ilr(parts, -sb.helmert_basis(parts.shape[1])), -sb.ilr(parts), atol=1e-12)


def test_error_does_not_grow_with_the_number_of_parts():
    x = np.full(1_000_000, 0.3)
    x[0] = 1
    j = np.arange(1, x.size)
    expected = -math.log(0.3) / np.sqrt(j * (j + 1))
    assert_allclose(sb.ilr(x), expected, rtol=0, atol=1e-12)
    assert_allclose(sb.closure(x), x / math.fsum(x), rtol=1e-12)
    assert_allclose(sb.ilr_inv(expected), x / math.fsum(x), rtol=1e-12)


def test_one_part_has_no_coordinates():
    assert sb.helmert_basis(1).shape == (0, 1)
    for y in (sb.alr([[3]]), sb.ilr([[3]]), sb.ilr([[3]], sb.helmert_basis(1))):
        assert y.shape == (1, 0)
        for x in (sb.alr_inv(y), sb.ilr_inv(y), sb.ilr_inv(y, sb.helmert_basis(1))):
            assert x.tolist() == [[1]]
    assert sb.clr([3]).tolist() == [0]
    assert sb.aitchison_distance([3], [5]) == 0


def test_replace_zeros_closes_counts_and_leaves_no_zero(dtype):
    assert_allclose(
        sb.replace_zeros([[0, 1, 3], [2, 1, 1]], 0.2), [[0.2, 0.2, 0.6], [0.5, 0.25, 0.25]]
    )
    info = np.finfo(dtype)
    replaced = sb.replace_zeros(np.array([0, info.tiny, info.max, info.max], dtype), 0.5)
    assert replaced.tolist() == [0.5, info.smallest_subnormal, 0.25, 0.25]


@pytest.mark.parametrize("delta", [0.4, 1 / 3])
def test_replace_zeros_must_leave_something(delta):
    with pytest.raises(ValueError, match=r"row 1 of parts .* leaves nothing"):
        sb.replace_zeros([[0, 1, 1, 1], [0, 0, 0, 1]], delta)


@pytest.mark.parametrize("delta", [0, -0.1, 1, nan, inf, 1e-60])
def test_bad_delta_is_refused(delta):
    with pytest.raises(ValueError, match="delta is"):
        sb.replace_zeros(np.float32([0, 1]), delta)


@pytest.mark.parametrize("function", [*FORWARD, lambda y: sb.aitchison_distance([1, 1, 1], y)])
def test_a_zero_part_points_to_replace_zeros(function):
    with pytest.raises(ValueError, match=r"has 0.0 at (parts|y)\[1\].*replace_zeros"):
        function([4, 0, 1])


@pytest.mark.parametrize("function", [*FORWARD, sb.closure, lambda x: sb.replace_zeros(x, 0.1)])
@pytest.mark.parametrize(
    "row", [[0, 0, 0], [1, -1e-320, 1], [-1, -2, -3], [1, inf, 1], [nan, 1, 1]]
)
def test_a_row_that_is_no_composition_is_refused_by_name(function, row):
    with pytest.raises(ValueError, match="row 1 of parts"):
        function([[1, 3, 1], row])


@pytest.mark.parametrize("function", [*INVERSE, lambda y: sb.continuous_to_label(y, 3)])
@pytest.mark.parametrize("bad", [nan, inf, -inf])
def test_coordinates_must_be_finite(function, bad):
    with pytest.raises(ValueError, match=r"row 1 of .*\[1, 0\].*finite"):
        function([[0, 0], [bad, 0]])


@pytest.mark.parametrize(
    ("K", "basis", "message"),
    [
        (2, [[0.6, 0.8]], "row 0 of basis does not sum to zero"),
        (2, [[0.5, -0.5]], "row 0 of basis does not have length 1"),
        (2, [[1e200, -1e200]], r"basis\[0, 0\] is 1e\+200"),
        (2, [[nan, 0]], r"basis\[0, 0\] is nan"),
        (3, sb.helmert_basis(3)[[0, 0]], "row 0 of basis is not orthogonal to row 1"),
        (3, sb.helmert_basis(3).T, "Transpose"),
        (3, np.eye(3), r"need \(2, 3\)"),
    ],
)
def test_a_bad_basis_is_refused(K, basis, message):
    with pytest.raises(ValueError, match=message):
        sb.ilr(np.ones(K), basis)
    with pytest.raises(ValueError, match=message):
        sb.ilr_inv(np.ones(K - 1), basis)


@pytest.mark.parametrize(
    ("reference", "error"), [(3, ValueError), (-4, ValueError), (1.0, TypeError), (True, TypeError)]
)
def test_a_bad_reference_is_refused(reference, error):
    with pytest.raises(error, match="reference is"):
        sb.alr([1, 2, 3], reference)
    with pytest.raises(error, match="reference is"):
        sb.alr_inv([1, 2], reference)


@pytest.mark.parametrize("shape", [(3, 1), (2,), (2, 3)])
def test_distance_refuses_rows_that_do_not_pair(shape):
    with pytest.raises(ValueError, match=r"x has shape \(3, 3\) but y"):
        sb.aitchison_distance(np.ones((3, 3)), np.ones(shape))
