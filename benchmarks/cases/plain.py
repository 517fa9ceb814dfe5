"""For each numeric function, its arguments and the plain NumPy and SciPy that do its job.

A rival checks nothing and allocates its output. Its tables, bases and indices are made before the
clock starts, and it gets a frame's values as an array.
"""

import math
from dataclasses import dataclass, field
from functools import partial

import numpy as np
import peers
import scipy.linalg
import scipy.special
from peers import bound, numpy_log_softmax, numpy_softmax, row_sums
from scipy.spatial.distance import cdist

DELTA, GAMMA = 1e-4, 0.3


@dataclass
class Job:
    """Our function takes `arrays`, then `settings`. `rivals` takes the arrays, and gives calls."""

    arrays: list
    rivals: object
    settings: dict = field(default_factory=dict)
    sign: int = 1  # −1 if the rivals give the loss, and not the log-likelihood


class Draw:
    """Random arguments of one shape and type."""

    def __init__(self, seed, rows, classes, dtype):
        self.rng, self.n, self.K, self.dtype = np.random.default_rng(seed), rows, classes, dtype

    def logits(self, fewer=0):
        return 2 * self.rng.standard_normal((self.n, self.K - fewer), self.dtype)

    def parts(self):
        return np.exp(self.logits())

    def labels(self):
        return self.rng.integers(self.K, size=self.n)

    def bits(self):
        return self.rng.integers(2, size=(self.n, self.K)).astype(self.dtype)

    def basis(self):
        turn = np.linalg.qr(self.rng.normal(size=(self.K - 1, self.K - 1)))[0]
        return turn @ scipy.linalg.helmert(self.K)

    def side(self):
        """The number of parts of a basis: the setting's if it is small, else by its entries."""
        return max(self.K if self.n < 100 else 0, math.isqrt(self.n * self.K) // 3)


def forms(**functions):
    return partial(bound, functions)


def of_peers(name):
    """The forms that kernels.py times, in the three libraries that the package requires."""
    libraries = {"NumPy": peers.numpy_forms, "SciPy": peers.scipy_forms}
    libraries["scikit-learn"] = partial(peers.sklearn_forms, 1)
    return lambda *arrays: {
        f"{library} {form}".strip(): call
        for library, forms_of in libraries.items()
        for form, call in forms_of(name, *arrays).items()
    }


def numpy_sigmoid(z):
    q = np.negative(z)
    np.exp(q, out=q)
    q += 1
    return np.reciprocal(q, out=q)


def numpy_log_sigmoid(z):
    tail = np.abs(z)
    np.log1p(np.exp(np.negative(tail, out=tail), out=tail), out=tail)
    return np.subtract(np.minimum(z, 0), tail, out=tail)


def numpy_logit(q):
    odds = 1 - q
    return np.log(np.divide(q, odds, out=odds), out=odds)


def numpy_bernoulli(z, p):
    logs = numpy_log_sigmoid(z)
    logs -= (1 - p) * z
    return logs


def sigmoid(draw):
    return Job([draw.logits()], forms(SciPy=scipy.special.expit, NumPy=numpy_sigmoid))


def log_sigmoid(draw):
    return Job([draw.logits()], forms(SciPy=scipy.special.log_expit, NumPy=numpy_log_sigmoid))


def logit(draw):
    q = scipy.special.expit(draw.logits())
    return Job([q], forms(SciPy=scipy.special.logit, NumPy=numpy_logit))


def softmax(draw):
    return Job([draw.logits()], of_peers("softmax"))


def log_softmax(draw):
    return Job([draw.logits()], of_peers("log_softmax"))


def bernoulli_loglik(draw):
    return Job([draw.logits(), draw.bits()], forms(NumPy=numpy_bernoulli))


def bernoulli_loglik_and_grad(draw):
    return Job([draw.logits(), draw.bits()], of_peers(peers.BERNOULLI), sign=-1)


def categorical_loglik(draw):
    def by_numpy(z, picks):
        z = peers.centred(z)
        return z.ravel("K").take(picks) - np.log(row_sums(np.exp(z, out=z))[:, 0])

    def rivals(z, labels):
        return {"NumPy": partial(by_numpy, z, peers.flat_indices(z, labels))}

    return Job([draw.logits(), draw.labels()], rivals)


def categorical_loglik_of_shares(draw):
    rivals = forms(NumPy=lambda z, p: np.einsum("ij,ij->i", p, numpy_log_softmax(z)))
    return Job([draw.logits(), numpy_softmax(draw.logits())], rivals)


def categorical_loglik_and_grad(draw):
    return Job([draw.logits(), draw.labels()], of_peers(peers.CATEGORICAL), sign=-1)


def categorical_loglik_and_grad_of_shares(draw):
    def by_numpy(z, p):
        q = peers.centred(z)
        picked = np.einsum("ij,ij->i", p, q).sum()
        sums = row_sums(np.exp(q, out=q))
        q /= sums
        return picked - np.log(sums).sum(), np.subtract(p, q, out=q)

    return Job([draw.logits(), numpy_softmax(draw.logits())], forms(NumPy=by_numpy))


def closure(draw):
    ones = np.ones((draw.K, 1), draw.dtype)
    rivals = forms(einsum=lambda x: x / row_sums(x), matrix=lambda x: x * (1 / (x @ ones)))
    return Job([draw.parts()], rivals)


def replace_zeros(draw):
    def by_numpy(x):
        zeros = (x == 0).astype(x.dtype)
        zeros *= DELTA
        zeros += x * ((1 - row_sums(zeros)) / row_sums(x))
        return zeros

    x = draw.parts()
    x[:, 1:][draw.rng.random((draw.n, draw.K - 1)) < 0.1] = 0
    return Job([x], forms(NumPy=by_numpy), {"delta": DELTA})


def alr(draw):
    def by_ratios(x):
        ratios = x[:, :-1] / x[:, -1:]
        return np.log(ratios, out=ratios)

    contrasts = np.vstack([np.eye(draw.K - 1), -np.ones(draw.K - 1)]).astype(draw.dtype)
    return Job([draw.parts()], forms(ratios=by_ratios, matrix=lambda x: np.log(x) @ contrasts))


def alr_inv(draw):
    zeros, padding = np.zeros((draw.n, 1), draw.dtype), np.eye(draw.K - 1, draw.K, dtype=draw.dtype)
    rivals = forms(
        hstack=lambda y: numpy_softmax(np.hstack([y, zeros])),
        matrix=lambda y: numpy_softmax(y @ padding),
    )
    return Job([draw.logits(fewer=1)], rivals)


def centre(logs):
    logs -= row_sums(logs) / logs.shape[1]
    return logs


def clr(draw):
    centring = (np.eye(draw.K) - 1 / draw.K).astype(draw.dtype)
    rivals = forms(einsum=lambda x: centre(np.log(x)), matrix=lambda x: np.log(x) @ centring)
    return Job([draw.parts()], rivals)


def ilr(draw):
    return Job([draw.parts()], of_peers("ilr"))


def ilr_inv(draw):
    return Job([draw.logits(fewer=1)], of_peers("ilr_inv"))


def ilr_with_basis(draw):
    V = draw.basis()
    columns = V.T.astype(draw.dtype, order="C")
    return Job([draw.parts()], forms(NumPy=lambda x: np.log(x) @ columns), {"basis": V})


def ilr_inv_with_basis(draw):
    V = draw.basis()
    rows = V.astype(draw.dtype)
    return Job([draw.logits(fewer=1)], forms(NumPy=lambda y: numpy_softmax(y @ rows)), {"basis": V})


def lengths(rows):
    return np.sqrt(np.einsum("ij,ij->i", rows, rows))


def aitchison_distance(draw):
    def logs(x, y):
        ratios = x / y
        return np.log(ratios, out=ratios)

    columns = scipy.linalg.helmert(draw.K).T.astype(draw.dtype, order="C")
    rivals = forms(
        einsum=lambda x, y: lengths(centre(logs(x, y))),
        matrix=lambda x, y: lengths(logs(x, y) @ columns),
    )
    return Job([draw.parts(), draw.parts()], rivals)


def aitchison_distance_of_every_pair(draw):
    x, y = (draw.parts()[: 2 * math.isqrt(draw.n)] for _ in range(2))
    rivals = forms(cdist=lambda x, y: cdist(centre(np.log(x[:, 0])), centre(np.log(y))))
    return Job([x[:, None].copy(), y.copy()], rivals)


def look_up(draw, table, **settings):
    """`table` holds each label's answer. A table of two values can also be written by a fill."""

    def by_filling(labels):
        filled = np.full(shape, table[0, 1]) if table[0, 1] else np.zeros(shape)
        filled.ravel()[starts + labels] = table[0, 0]
        return filled

    shape, starts = (draw.n, draw.K), np.arange(draw.n) * draw.K
    rivals = {"take": partial(table.take, axis=0)}
    rivals |= {"fill": by_filling} if table.shape[1] == draw.K else {}
    return Job([draw.labels()], forms(**rivals), {"num_classes": draw.K, **settings})


def one_hot(draw):
    return look_up(draw, np.eye(draw.K))


def smooth_labels(draw):
    return look_up(draw, (1 - GAMMA) * np.eye(draw.K) + GAMMA / draw.K, gamma=GAMMA)


def label_to_continuous(draw):
    scale = np.log1p(draw.K * (1 - GAMMA) / GAMMA)
    return look_up(draw, np.ascontiguousarray(scale * scipy.linalg.helmert(draw.K).T), gamma=GAMMA)


def continuous_to_label(draw):
    return Job([draw.logits(fewer=1)], of_peers("continuous_to_label"), {"num_classes": draw.K})


def helmert_basis(draw):
    K = draw.side()
    return Job([], forms(SciPy=partial(scipy.linalg.helmert, K)), {"num_classes": K})


def splits(rng, start, stop, num_parts):
    """The rows of a random sequential binary partition of the parts from `start` to `stop`."""
    if stop - start > 1:
        cut, signs = rng.integers(start + 1, stop), np.zeros(num_parts)
        signs[start:cut], signs[cut:stop] = 1, -1
        yield signs
        yield from splits(rng, start, cut, num_parts)
        yield from splits(rng, cut, stop, num_parts)


def balance_basis(draw):
    def by_numpy(signs):
        above, below = signs > 0, signs < 0
        r, s = above.sum(axis=1, keepdims=True), below.sum(axis=1, keepdims=True)
        return above * np.sqrt(s / (r * (r + s))) - below * np.sqrt(r / (s * (r + s)))

    K = draw.side()
    return Job([np.array(list(splits(draw.rng, 0, K, K)))], forms(NumPy=by_numpy))


JOBS = {
    ("sigmoid", ""): sigmoid,
    ("log_sigmoid", ""): log_sigmoid,
    ("logit", ""): logit,
    ("softmax", ""): softmax,
    ("log_softmax", ""): log_softmax,
    ("bernoulli_loglik", ""): bernoulli_loglik,
    ("bernoulli_loglik_and_grad", ""): bernoulli_loglik_and_grad,
    ("categorical_loglik", "labels"): categorical_loglik,
    ("categorical_loglik", "shares"): categorical_loglik_of_shares,
    ("categorical_loglik_and_grad", "labels"): categorical_loglik_and_grad,
    ("categorical_loglik_and_grad", "shares"): categorical_loglik_and_grad_of_shares,
    ("closure", ""): closure,
    ("replace_zeros", ""): replace_zeros,
    ("alr", ""): alr,
    ("alr_inv", ""): alr_inv,
    ("clr", ""): clr,
    ("clr_inv", ""): softmax,
    ("ilr", ""): ilr,
    ("ilr", "a basis"): ilr_with_basis,
    ("ilr_inv", ""): ilr_inv,
    ("ilr_inv", "a basis"): ilr_inv_with_basis,
    ("aitchison_distance", ""): aitchison_distance,
    ("aitchison_distance", "every pair"): aitchison_distance_of_every_pair,
    ("one_hot", ""): one_hot,
    ("smooth_labels", ""): smooth_labels,
    ("label_to_continuous", ""): label_to_continuous,
    ("continuous_to_label", ""): continuous_to_label,
    ("helmert_basis", ""): helmert_basis,
    ("balance_basis", ""): balance_basis,
}
