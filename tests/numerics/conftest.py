"""The textbook formulas in mpmath, with enough digits that no float64 tail can cancel."""

import functools

import mpmath
import numpy as np
import pytest
from back_ends import MODULES, using

mp = mpmath.MPContext()
mp.dps = 400

RELATIVE_ERROR = {np.float64: 1e-12, np.float32: 2e-5}


def numbers(values):
    return [mp.mpf(float(value)) for value in values]


def remembered(method):
    """Several tests, and both back ends, ask about the same rows."""
    answers = {}

    @functools.wraps(method)
    def recall(self, *rows):
        key = tuple(np.asarray(row, float).tobytes() for row in rows)
        if key not in answers:
            answers[key] = method(self, *rows)
        return answers[key]

    return recall


class Exact:
    """Each method takes one row and returns a list of mpmath numbers."""

    @remembered
    def sigmoid(self, z):
        return [1 / (1 + mp.exp(-v)) for v in numbers(z)]

    @remembered
    def log_sigmoid(self, z):
        return [mp.log(q) for q in self.sigmoid(z)]

    @remembered
    def logit(self, q):
        return [mp.log(v) - mp.log(1 - v) for v in numbers(q)]

    @remembered
    def log_softmax(self, z):
        shifted = [v - float(max(z)) for v in numbers(z)]
        log_total = mp.log(mp.fsum(mp.exp(v) for v in shifted))
        return [v - log_total for v in shifted]

    @remembered
    def softmax(self, z):
        return [mp.exp(v) for v in self.log_softmax(z)]

    def bernoulli(self, z, p):
        terms = zip(numbers(p), self.log_sigmoid(z), self.log_sigmoid(-z), strict=True)
        loglik = [t * yes + (1 - t) * no for t, yes, no in terms]
        return loglik, [t - q for t, q in zip(numbers(p), self.sigmoid(z), strict=True)]

    @remembered
    def categorical(self, z, p):
        pairs = list(zip(numbers(p), self.log_softmax(z), strict=True))
        return [mp.fsum(t * log for t, log in pairs if t)], [t - mp.exp(log) for t, log in pairs]

    def closure(self, x):
        total = mp.fsum(numbers(x))
        return [v / total for v in numbers(x)]

    @remembered
    def alr(self, x):
        return [mp.log(v / float(x[-1])) for v in numbers(x[:-1])]

    @remembered
    def clr(self, x):
        logs = [mp.log(v) for v in numbers(x)]
        mean = mp.fsum(logs) / len(logs)
        return [v - mean for v in logs]

    @remembered
    def ilr(self, x):
        return [mp.fdot(row, self.clr(x)) for row in self.helmert(len(x))]

    @remembered
    def ilr_inv(self, y):
        columns = zip(*self.helmert(len(y) + 1), strict=True)
        weights = [mp.exp(mp.fdot(column, numbers(y))) for column in columns]
        return [w / mp.fsum(weights) for w in weights]

    def aitchison_distance(self, x, y):
        return [mp.norm([a - b for a, b in zip(self.clr(x), self.clr(y), strict=True)])]

    def label_to_continuous(self, label, K, gamma):
        g = mp.mpf(gamma)
        logs = [mp.log((1 - g) * (k == label) + g / K) for k in range(K)]
        return [mp.chop(mp.fdot(row, logs), 1e-350) for row in self.helmert(K)]

    @remembered
    def helmert(self, K):
        return [
            [v / mp.sqrt(j * (j + 1)) for v in [1] * j + [-j] + [0] * (K - j - 1)]
            for j in range(1, K)
        ]


@pytest.fixture(autouse=True, params=MODULES)
def back_end(request):
    """Every test runs once with the Numba kernels and once with plain NumPy."""
    with using(request.param) as name:
        yield name


@pytest.fixture(scope="session")
def exact():
    return Exact()


@pytest.fixture(scope="session")
def assert_accurate():
    """The promised error: relative to each value, or to `scale`, down to the smallest normal."""

    def check(actual, expected, scale=0.0):
        actual = np.atleast_1d(actual)
        error = RELATIVE_ERROR[actual.dtype.type]
        with np.errstate(over="ignore"):
            wanted = np.array([float(v) for v in expected]).astype(actual.dtype)
        floor = error * max(float(scale), float(np.finfo(actual.dtype).smallest_normal))
        assert actual.shape == wanted.shape
        # `assert_allclose` takes several times as long, and is needed only for its message.
        if not np.isclose(actual, wanted, error, floor).all():
            np.testing.assert_allclose(actual, wanted, error, floor, equal_nan=False)

    return check


@pytest.fixture(params=[np.float64, np.float32])
def dtype(request):
    return request.param


@pytest.fixture
def rng():
    return np.random.default_rng(0)


@pytest.fixture
def hard_logits(rng, dtype):
    """Rows of four logits: every spread, far from zero, tied, masked, huge and subnormal."""
    info = np.finfo(dtype)
    spreads = np.repeat([1e-12, 1e-3, 1, 10, 30, 100, 400, 1e6], 4)[:, None]
    offsets = np.tile([0, 0, 900, -1e5], 8)[:, None]
    special = [
        [3, -42, -47, -800],
        [5, 5, -40, 5],
        [1, -np.inf, 2, -np.inf],
        [-np.inf, -np.inf, -np.inf, -700],
        [info.max, -info.max, 0, info.max],
        [-info.max, -info.max, -info.max, -info.max],
        [info.smallest_subnormal, 0, -0.0, -info.smallest_normal],
        [0, -708, -710, -745],
        [0, -87, -89, -103],
    ]
    return np.vstack([offsets + spreads * rng.normal(size=(32, 4)), special]).astype(dtype)


@pytest.fixture
def hard_parts(rng, dtype):
    """Rows of four parts: nearly equal to wildly unequal, at every size."""
    info = np.finfo(dtype)
    spreads = np.repeat([info.eps * 4, info.eps**0.5, 0.1, 1, 10], 3)[:, None]
    sizes = np.tile([1, info.max**0.4, info.max**-0.4], 5)[:, None]
    tiny = float(info.smallest_subnormal)
    special = [
        [info.max, info.max, info.max / 3, 1],
        [tiny, 3 * tiny, 2 * tiny, 7 * tiny],
        [tiny, info.max, 1, tiny],
        [0.1, 0.1, 0.1, 0.1],
    ]
    return np.vstack([sizes * np.exp(spreads * rng.normal(size=(15, 4))), special]).astype(dtype)
