"""The figures' JavaScript against the Python kernels."""

import numpy as np
import pytest
from scipy.special import log_expit, logsumexp
from scipy.stats import kstest

import simplexbook
from simplexbook.widgets._assets import bundle


@pytest.fixture
def evaluate(page):
    load = 'import(URL.createObjectURL(new Blob([source], { type: "text/javascript" })))'
    return lambda expression: page.evaluate(
        f"(source) => {load}.then((math) => {expression})", bundle("drawing/math.js")
    )


def random_rows(size):
    spreads = np.repeat([0.01, 1, 100], 10)[:, None]
    return spreads * np.random.default_rng(size).normal(size=(30, size))


@pytest.mark.parametrize(
    ("name", "kernel", "make_input"),
    [
        ("softmax", simplexbook.softmax, lambda rows: rows + 1000),
        ("logSumExp", lambda rows: logsumexp(rows, axis=1), lambda rows: rows + 1000),
        ("closure", simplexbook.closure, np.exp),
        ("alr", simplexbook.alr, np.exp),
        ("clr", simplexbook.clr, np.exp),
        ("ilr", simplexbook.ilr, np.exp),
        ("alrInv", simplexbook.alr_inv, np.asarray),
        ("ilrInv", simplexbook.ilr_inv, np.asarray),
    ],
)
def test_function_agrees_with_its_kernel(javascript, name, kernel, make_input):
    for size in (2, 3, 4, 7):
        rows = make_input(random_rows(size))
        found = javascript(name, [[row] for row in rows.tolist()])
        np.testing.assert_allclose(found, kernel(rows), rtol=1e-11, atol=1e-13)


def test_unit_circle_is_the_roots_of_unity(javascript):
    (corners,) = javascript("unitCircle", [[5]])
    roots = np.exp(2j * np.pi * np.arange(6) / 5)
    np.testing.assert_allclose(np.array(corners) @ [1, 1j], roots)


def test_helmert_basis_agrees_with_python(javascript):
    sizes = [2, 3, 6]
    for size, basis in zip(sizes, javascript("helmertBasis", [[n] for n in sizes]), strict=True):
        np.testing.assert_allclose(basis, simplexbook.helmert_basis(size), atol=1e-15)


def test_nearest_in_simplex_is_the_euclidean_projection(javascript):
    floor, rows = 0.01, random_rows(3) + 1 / 3
    nearest = np.array(javascript("nearestInSimplex", [[row, floor] for row in rows.tolist()]))
    np.testing.assert_allclose(nearest.sum(axis=1), 1)
    assert nearest.min() == floor
    corners = floor + (1 - 3 * floor) * np.eye(3)
    gain_toward_corners = np.einsum("nk,nck->nc", rows - nearest, corners - nearest[:, None])
    assert gain_toward_corners.max() < 1e-9


def test_bernoulli_functions_agree_with_their_kernels(javascript):
    logits = np.array([-800, -40, -1.5, 0, 1e-9, 3, 40, 800])
    calls = [[z] for z in logits.tolist()]
    np.testing.assert_allclose(javascript("sigmoid", calls), simplexbook.sigmoid(logits))
    np.testing.assert_allclose(javascript("logSigmoid", calls), log_expit(logits))
    for p in (0, 0.3, 1):
        found = javascript("bernoulliLoglik", [[z, p] for (z,) in calls])
        np.testing.assert_allclose(found, simplexbook.bernoulli_loglik(logits, np.full(8, p)))


@pytest.mark.parametrize("size", [1, 2, 5])
def test_solver_agrees_with_numpy(evaluate, size):
    rows = random_rows(size)
    matrix, u = rows.T @ rows, rows[-1]
    found = evaluate(f"math.solver({matrix.tolist()})({u.tolist()})")
    np.testing.assert_allclose(found, np.linalg.solve(matrix, u))


@pytest.mark.parametrize(
    ("height", "kept"),
    [
        ("1 - x - 2 * y", [[0, 0], [1, 0], [0, 0.5]]),
        ("x - 1.5", [[1.5, 0], [2, 0], [2, 2], [1.5, 2]]),
        ("0", [[0, 0], [2, 0], [2, 2], [0, 2]]),
        ("x - 3", []),
    ],
)
def test_clip_polygon_keeps_the_side_that_is_not_negative(evaluate, height, kept):
    square = [[0, 0], [2, 0], [2, 2], [0, 2]]
    assert evaluate(f"math.clipPolygon({square}, ([x, y]) => {height})") == kept


def test_numbers_have_a_true_minus_and_no_negative_zero(javascript):
    found = javascript("formatNumber", [[-1.234], [-0.004], [0.5, 3]], module="dom")
    assert found == ["−1.23", "0.00", "0.500"]


def test_ticks_are_round_numbers_within_the_limits(javascript):
    axes = [[[-3.5, 3.5], 200], [[0, 1], 250], [[31, 59], 130]]
    found = [[tick["text"] for tick in axis] for axis in javascript("ticks", axes, module="frames")]
    assert found == [["−2", "0", "2"], ["0.0", "0.2", "0.4", "0.6", "0.8", "1.0"], ["40", "50"]]


def test_the_fixed_sample_is_standard_normal_in_every_direction(javascript):
    short, long = map(np.array, javascript("normalSample", [[120], [20_000]], module="sample"))
    assert short.tolist() == long[:120].tolist()
    for angle in np.linspace(0, np.pi, 4, endpoint=False):
        assert kstest(long @ [np.cos(angle), np.sin(angle)], "norm").pvalue > 0.001
