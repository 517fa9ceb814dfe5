"""Hard rows inside large batches, which are cut into chunks and compiled for their own K."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import linalg, special
from scipy.spatial.distance import cdist

import simplexbook as sb
from simplexbook._numerics.backend import backend
from simplexbook._numerics.kernels.calls import CHUNK, LARGE, SHORT_ROW
from simplexbook._numerics.kernels.rows import BLOCK
from simplexbook._numerics.kernels.simd.extend import LANES

LONG = SHORT_ROW // 4 + 1  # a long row in either precision
# One of each layout.
WIDTHS = pytest.mark.parametrize("K", [5, LONG])


def seams(K):
    """A number of rows that is large, and the rows at the ends of its bands and chunks."""
    n, chunk = LARGE // max(K - 1, 1) + 40, CHUNK // K  # large even as K − 1 coordinates
    return n, [0, 1, LANES - 1, LANES, chunk - 1, chunk, n // 2, n - 2, n - 1]


@pytest.fixture
def planted(back_end):
    """Copies of the batch in which every one of `rows` comes to sit at every place.

    Plain NumPy has no bands or chunks, so there each row sits at one of the places.
    """

    def plant(batch, rows, places):
        for shift in range(0, len(rows), 1 if back_end == "numba" else len(places)):
            chosen = (shift + np.arange(len(places))) % len(rows)
            batch[places] = rows[chosen]
            yield chosen

    return plant


@WIDTHS
def test_hard_logits_are_right_anywhere(
    K, planted, hard_logits, dtype, rng, exact, assert_accurate
):
    rows = np.pad(hard_logits[12:], [(0, 0), (0, K - 4)], constant_values=-np.inf)
    n, places = seams(K)
    z, labels = rng.normal(size=(n, K)).astype(dtype), np.zeros(n, int)
    first = sb.one_hot(labels[:1], K)[0]
    wanted = [
        (exact.softmax(row), exact.log_softmax(row), *exact.categorical(row, first)) for row in rows
    ]
    for chosen in planted(z, rows, places):
        answers = [sb.softmax(z), sb.log_softmax(z), sb.categorical_loglik(z, labels)]
        answers.append(sb.categorical_loglik_and_grad(z, labels)[1])
        for place, row in zip(places, chosen, strict=True):
            for answer, expected in zip(answers, wanted[row], strict=True):
                assert_accurate(answer[place], expected)


def test_hard_bernoulli_entries_are_right_anywhere(planted, dtype, rng, exact, assert_accurate):
    pairs = np.array([[41, 1], [-60, 1], [-41, 0], [80, 0], [0, 0.25], [1e30, 1], [-700, 0]], dtype)
    n, places = seams(1)
    batch = rng.uniform(size=(n, 2)).astype(dtype)
    loglik, gradient = map(np.array, exact.bernoulli(*pairs.T))
    for chosen in planted(batch, pairs, places):
        assert_accurate(sb.bernoulli_loglik(*batch.T)[places], loglik[chosen])
        assert_accurate(sb.bernoulli_loglik_and_grad(*batch.T)[1][places], gradient[chosen])


@WIDTHS
def test_parts_on_both_sides_of_the_fast_logarithm(K, planted, dtype, rng, exact, assert_accurate):
    info = np.finfo(dtype)
    low, high = 4 * info.tiny, 1 / info.tiny
    edges = [np.nextafter(edge, dtype(way)) for edge in (low, high) for way in (0, edge, np.inf)]
    edges += [info.smallest_subnormal, info.max]
    rows = np.ones((len(edges) + 1, K), dtype)
    rows[:-1, 1], rows[-1, :2] = edges, (low, high)
    n, places = seams(K)
    x = rng.uniform(1, 2, size=(n, K)).astype(dtype)
    wanted = [exact.ilr(row) for row in rows]
    for chosen in planted(x, rows, places):
        for answer, row in zip(sb.ilr(x)[places], chosen, strict=True):
            assert_accurate(answer, wanted[row], scale=np.abs(np.log(rows[row])).max())


@pytest.mark.parametrize("K", [2, 5, SHORT_ROW // 8, LONG - 1, LONG, 11 * LANES, BLOCK * LANES + 1])
def test_every_row_of_a_large_batch_agrees_with_scipy(K, dtype, rng):
    z = rng.normal(size=(seams(K)[0], K)).astype(dtype)
    labels, V = rng.integers(K, size=len(z)), linalg.helmert(K)
    log_q = special.log_softmax(z.astype(float), axis=1)
    q, y = np.exp(log_q), (log_q @ V.T).astype(dtype)
    total, gradient = sb.categorical_loglik_and_grad(z, labels)
    error = 100 * np.finfo(dtype).eps
    assert_allclose(total, log_q[np.arange(len(z)), labels].sum(), error)
    assert_allclose(gradient, np.eye(K)[labels] - q, error, error / K)
    assert_allclose(sb.softmax(z), q, error)
    assert_allclose(sb.log_softmax(z), log_q, error, error)
    assert_allclose(sb.ilr(q.astype(dtype)), y, error, 10 * error)
    assert_allclose(sb.ilr_inv(y), q, 10 * error)
    assert_array_equal(sb.continuous_to_label(y, K), (y @ V).argmax(axis=1))


@pytest.mark.parametrize("K", [2, 5, LONG])
def test_extreme_coordinates_are_decoded_anywhere(K, planted, dtype, rng):
    info, (n, places) = np.finfo(dtype), seams(K)
    last = -np.eye(K - 1, dtype=dtype)[-1]
    rows = np.stack([last * info.smallest_subnormal, last * info.max, 0 * last, last])
    y = rng.normal(size=(n, K - 1)).astype(dtype)
    for chosen in planted(y, rows, places):
        assert_array_equal(sb.continuous_to_label(y, K)[places], (K - 1) * (chosen != 2))
        assert_array_equal(sb.ilr_inv(y)[places][chosen == 1, -1], 1)


@WIDTHS
@pytest.mark.parametrize("bad", [np.nan, np.inf, -np.inf])
def test_a_bad_row_is_found_and_named_anywhere(K, bad, dtype):
    n, places = seams(K)
    calls = [
        (sb.softmax, K),
        (sb.log_softmax, K),
        (lambda z: sb.categorical_loglik_and_grad(z, np.zeros(n, int)), K),
        (sb.ilr, K),
        (sb.ilr_inv, K - 1),
        (lambda y: sb.continuous_to_label(y, K), K - 1),
        (sb.closure, K),
        (lambda x: sb.replace_zeros(x, 1e-3), K),
        (sb.alr, K),
        (sb.alr_inv, K - 1),
        (lambda x: sb.ilr(x, linalg.helmert(K)), K),
        (lambda y: sb.ilr_inv(y, linalg.helmert(K)), K - 1),
        (lambda x: sb.aitchison_distance(np.ones(K, dtype), x), K),
    ]
    for call, columns in calls:
        for place in places[2::3]:
            array = np.ones((n, columns), dtype)
            array[place, place % columns if np.isnan(bad) else slice(None)] = bad
            with pytest.raises(ValueError, match=f"row {place} of"):
                call(array)


@pytest.mark.parametrize("bad", [np.nan, np.inf, -np.inf])
def test_a_bad_coordinate_of_two_classes_is_named_anywhere(bad, dtype):
    n, places = seams(1)
    for place in places[2::3]:
        y = np.ones((n, 1), dtype)
        y[place] = bad
        with pytest.raises(ValueError, match=f"row {place} of"):
            sb.continuous_to_label(y, 2)


@WIDTHS
def test_hard_parts_are_right_anywhere(K, planted, hard_parts, dtype, rng, exact, assert_accurate):
    rows, (n, places) = np.pad(hard_parts[-9:], [(0, 0), (0, K - 4)], "edge"), seams(K)
    x, V = rng.uniform(1, 2, size=(n, K)).astype(dtype), linalg.helmert(K)[::-1]
    for chosen in planted(x, rows, places):
        answers = sb.closure(x), sb.alr(x), sb.ilr(x, V), sb.aitchison_distance(x, rows[0])
        for place, row in zip(places, rows[chosen], strict=True):
            shares, ratios, y, distance = (answer[place] for answer in answers)
            scale = max(map(abs, exact.clr(row)))
            assert_accurate(shares, exact.closure(row))
            assert_accurate(ratios, exact.alr(row))
            assert_accurate(y, exact.ilr(row)[::-1], scale)
            assert_accurate(distance, exact.aitchison_distance(row, rows[0]))


@WIDTHS
def test_every_composition_of_a_large_batch_agrees_with_numpy(K, dtype, rng):
    x = rng.lognormal(size=(seams(K)[0], K)).astype(dtype)
    V = np.linalg.qr(rng.normal(size=(K - 1, K - 1)))[0] @ linalg.helmert(K)
    logs, error = np.log(x, dtype=float), 100 * np.finfo(dtype).eps
    q, y = special.softmax(logs, axis=1), logs @ V.T
    assert_allclose(sb.closure(x), q, error)
    assert_allclose(sb.ilr(x, V), y, error, error)
    assert_allclose(sb.ilr_inv(y.astype(dtype), V), q, 10 * error)
    assert_allclose(
        sb.aitchison_distance(x, x[::-1]), linalg.norm(y - y[::-1], axis=1), error, error
    )
    for reference in 0, 2, K - 1:
        ratios = np.delete(logs - logs[:, [reference]], reference, axis=1)
        assert_allclose(sb.alr(x, reference), ratios, error, error)
        assert_allclose(sb.alr_inv(ratios.astype(dtype), reference), q, error)
    zeros = x < np.median(x, axis=1, keepdims=True) * rng.uniform(size=(len(x), 1))
    rest = special.softmax(np.where(zeros, -np.inf, logs), axis=1)
    replaced = np.where(zeros, 1e-3, rest * (1 - 1e-3 * zeros.sum(axis=1, keepdims=True)))
    assert_allclose(sb.replace_zeros(x * ~zeros, 1e-3), replaced, error)


@WIDTHS
def test_huge_coordinates_in_a_basis_reach_a_vertex_anywhere(K, dtype):
    (n, places), V = seams(K), linalg.helmert(K)
    y = np.zeros((n, K - 1), dtype)
    y[places] = -np.finfo(dtype).max
    assert_array_equal(sb.ilr_inv(y, V)[places], np.eye(K)[[K - 1] * len(places)])


def test_a_basis_that_sums_to_nearly_zero_is_applied_to_centred_logs(rng):
    logs, V = rng.normal(size=(seams(5)[0], 5)), linalg.helmert(5) + 1e-6
    centred = logs - logs.mean(axis=1, keepdims=True)
    assert_allclose(sb.ilr(np.exp(logs), V), centred @ V.T, atol=1e-12)


def test_every_pair_of_many_rows_agrees_with_scipy(rng):
    x, y = rng.lognormal(size=(700, 5)), rng.lognormal(size=(403, 5))
    expected = cdist(*(np.log(parts) @ linalg.helmert(5).T for parts in (x, y)))
    assert_allclose(sb.aitchison_distance(x[:, None], y), expected, atol=1e-12)


@pytest.mark.parametrize("K", [5, 300])  # from a table, and without one
def test_every_label_of_a_large_batch_gets_its_row(K, dtype, rng):
    n, places = seams(K)
    indices = rng.integers(K, size=n)
    labels = indices if dtype == np.float64 else indices.astype(dtype)
    smoothed, error = 0.7 * np.eye(K) + 0.3 / K, 100 * np.finfo(dtype).eps
    assert_allclose(sb.smooth_labels(labels, K, 0.3), smoothed[indices], error)
    targets = np.log(smoothed / smoothed.min()) @ linalg.helmert(K).T
    assert_allclose(sb.label_to_continuous(labels, K), targets[indices], error, error)
    for place, bad in zip(places[::-4], [K, -1, K + 0.5], strict=True):
        labels[place] = bad
        with pytest.raises(ValueError, match=rf"labels\[{place}\] is"):
            sb.one_hot(labels, K)


@WIDTHS
def test_a_frame_which_lies_by_columns_gives_the_same_answer(K, dtype, rng):
    q = sb.closure(rng.uniform(1, 2, size=(seams(K)[0], K)).astype(dtype))
    calls = [
        (sb.logit, q),
        (lambda z: sb.bernoulli_loglik(z, q), q),
        (lambda p: sb.categorical_loglik(q, p), q),
        (sb.alr, q),
        (sb.alr_inv, q[:, 1:]),
    ]
    for call, array in calls:
        frame = pd.DataFrame(np.asfortranarray(array))
        assert_array_equal(call(frame), call(array), strict=True)
        frame.iloc[-1, -1] = np.nan
        with pytest.raises(ValueError, match=rf"\[{len(q) - 1}, {array.shape[1] - 1}\]"):
            call(frame)


def test_the_logits_of_many_short_rows_are_their_product_with_the_basis(rng):
    y = rng.normal(size=(seams(5)[0], 4))
    assert_allclose(backend().logits_of(y), y @ linalg.helmert(5), rtol=0, atol=1e-14)
