"""Wrappers that run the kernels and return arrays. They have the same signatures as `plain`."""

import math
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import DTypeLike

from simplexbook._numerics import checks
from simplexbook._numerics.arrays import Floats, Integers, float_type, quietly
from simplexbook._numerics.kernels import distances, helmert, likelihoods, links, logratios
from simplexbook._numerics.kernels import labels as encoders
from simplexbook._numerics.kernels.calls import (
    LARGE,
    Kernel,
    contiguous,
    map_entries,
    map_rows,
    order_of,
    rows,
    run,
    width,
)
from simplexbook._numerics.kernels.simd.extend import LANES

_LARGEST_FLOAT32 = float(np.finfo(np.float32).max)
# Parts. Up to here a kernel multiplies by a basis as fast as BLAS, and float32 sums are accurate.
_SMALL_BASIS = 60
# Classes. A table of a row for each of so many stays in the processor's cache.
_SMALL_TABLE = 128


def sigmoid(z: Floats) -> Floats:
    return map_entries(links.sigmoid, z, checks.logits)


def log_sigmoid(z: Floats) -> Floats:
    return map_entries(links.log_sigmoid, z, checks.logits)


def logit(q: Floats) -> Floats:
    return map_entries(links.logit, q, checks.probabilities)


def softmax(z: Floats) -> Floats:
    return map_rows(links.softmax, z, checks.logit_rows, width(z))


def log_softmax(z: Floats) -> Floats:
    return map_rows(links.log_softmax, z, checks.logit_rows, width(z))


def closure(x: Floats) -> Floats:
    return map_rows(logratios.closure, x, checks.parts_or_zeros, width(x))


def replace_zeros(x: Floats, delta: float) -> Floats:
    check = partial(checks.room_for_zeros, delta=delta)
    smallest = np.finfo(x.dtype).smallest_subnormal
    return map_rows(logratios.replace_zeros, x, check, delta, smallest, width(x))


def alr(x: Floats, reference: int) -> Floats:
    return map_rows(logratios.alr, x, checks.parts, reference, width(x), extra_columns=-1)


def alr_inv(y: Floats, reference: int) -> Floats:
    fixed = width(y, extra_columns=1)
    return map_rows(logratios.alr_inv, y, checks.coordinates, reference, fixed, extra_columns=1)


def clr(x: Floats) -> Floats:
    return map_rows(logratios.clr, x, checks.parts, width(x))


def ilr(x: Floats, V: Floats | None = None) -> Floats:
    fixed = width(x)
    if V is None:
        return map_rows(logratios.ilr, x, checks.parts, fixed, extra_columns=-1)
    if not 0 < len(fixed) <= _SMALL_BASIS:
        return _ilr_by_blas(x, V)
    matrix = _from_row_one(V - V.mean(axis=1, keepdims=True), x.dtype)
    return map_rows(logratios.ilr_in_basis, x, checks.parts, matrix, fixed, extra_columns=-1)


def ilr_inv(y: Floats, V: Floats | None = None) -> Floats:
    fixed, check = width(y, extra_columns=1), checks.shrink_huge_rows
    if V is None:
        return map_rows(logratios.ilr_inv, y, check, fixed, extra_columns=1)
    if not 0 < len(fixed) <= _SMALL_BASIS:
        return _ilr_inv_by_blas(y, V)
    matrix = _from_row_one(V, np.float64).T.copy()
    return map_rows(logratios.ilr_inv_in_basis, y, check, matrix, fixed, extra_columns=1)


def logits_of(y: Floats) -> Floats:
    return map_rows(helmert.logits, y, np.asarray, width(y, extra_columns=1), extra_columns=1)


def aitchison_distance(x: Floats, y: Floats) -> Floats:
    shape = x.shape if x.shape == y.shape else np.broadcast(x, y).shape
    out = np.empty(shape[:-1], np.promote_types(x.dtype, y.dtype))
    if not out.size or math.isnan(_fill_distances(x, y, out)):
        checks.parts(x, "x")
        checks.parts(y, "y")
    return out[()]


def smooth_labels(labels: np.ndarray, num_classes: int, gamma: float) -> Floats:
    out = np.empty((*labels.shape, num_classes), float_type(labels))
    return _encode(encoders.smooth, labels, num_classes, out, gamma)


def vertices(labels: np.ndarray, num_classes: int, scale: float) -> Floats:
    out = np.empty((*labels.shape, num_classes - 1), float_type(labels))
    return _encode(encoders.vertices, labels, num_classes, out, scale)


def nearest_vertex(y: Floats) -> Integers:
    labels, K = np.empty(y.shape[:-1], np.int64), y.shape[-1] + 1
    outputs = [labels.reshape(-1)]

    def attempt(y: Floats) -> float:
        if K == 2:
            return run(helmert.nearest_vertex_binary, [y.reshape(-1)], outputs)
        return run(helmert.nearest_vertex, [rows(y)], outputs, width(y, extra_columns=1))

    if math.isnan(attempt(y)):
        attempt(checks.shrink_huge_rows(y, "y"))
    return labels[()]


def bernoulli_loglik(logits: Floats, targets: np.ndarray) -> Floats:
    return _bernoulli(logits, targets, grad=False)[1]


def bernoulli_loglik_and_grad(logits: Floats, targets: np.ndarray) -> tuple[np.floating, Floats]:
    return _bernoulli(logits, targets, grad=True)


def categorical_loglik(logits: Floats, targets: np.ndarray) -> Floats:
    return _categorical(logits, targets, grad=False)[1]


def categorical_loglik_and_grad(logits: Floats, targets: np.ndarray) -> tuple[np.floating, Floats]:
    return _categorical(logits, targets, grad=True)


@quietly
def _ilr_by_blas(x: Floats, V: Floats) -> Floats:
    wide = x.astype(np.float64, copy=False)
    logs = map_rows(logratios.clr, wide, lambda _: checks.parts(x), width(wide))
    return _product(logs, V.T).astype(x.dtype, copy=False)


@quietly
def _ilr_inv_by_blas(y: Floats, V: Floats) -> Floats:
    return softmax(_product(checks.shrink_huge_rows(y), V)).astype(y.dtype, copy=False)


def _product(array: Floats, matrix: Floats) -> Floats:
    """array @ matrix, as one call of BLAS however many leading axes there are."""
    product = rows(array).dot(matrix)
    return product if array.ndim == 2 else product.reshape(*array.shape[:-1], matrix.shape[1])


@quietly
def _from_row_one(V: Floats, dtype: DTypeLike) -> Floats:
    """V under a row of zeros, since a band holds coordinates from index 1."""
    return np.insert(V, 0, 0, axis=0).astype(dtype, order="C")


def _fill_distances(x: Floats, y: Floats, out: Floats) -> float:
    """Choose a kernel by how the rows are paired. The distance is symmetric in x and y."""
    K = x.shape[-1]
    if x.size == y.size == out.size * K:
        return _fill_row_by_row(x, y, out)
    if K in (x.size, y.size):
        return _fill_from_one_row(*((x, y) if y.size == K else (y, x)), out)
    for first, second in (x, y), (y, x):
        if _comes_before(first, second):
            return _fill_every_pair(first, second, out)
    x, y = np.broadcast_arrays(x, y)
    return _fill_row_by_row(x, y, out)


def _comes_before(x: Floats, y: Floats) -> bool:
    """Whether x's rows lie along earlier axes than all of y's, as in x[:, None] and y."""
    last = max(axis for axis in range(-x.ndim, -1) if x.shape[axis] > 1)
    return math.prod(y.shape[: last + 1]) == 1


def _fill_every_pair(x: Floats, y: Floats, out: Floats) -> float:
    first, second = (contiguous(rows(v), np.float64) for v in (x, y))
    points, others = np.empty(first.shape), np.empty(second.shape)
    for parts, logs in (first, points), (second, others):
        if math.isnan(logratios.clr(parts, logs, width(parts))):
            return math.nan
    outputs = [out.reshape(len(first), len(second))]
    return run(distances.every_pair, [first, points], outputs, second, contiguous(others.T))


def _fill_row_by_row(x: Floats, y: Floats, out: Floats) -> float:
    inputs, dtypes = [rows(x), rows(y)], [out.dtype] * 2
    return run(distances.row_by_row, inputs, [out.ravel()], width(x), dtypes=dtypes)


def _fill_from_one_row(x: Floats, y: Floats, out: Floats) -> float:
    band = contiguous(rows(y).repeat(LANES if width(x) else 1, axis=0), out.dtype)

    def kernel(chunk: Floats, *rest: Any) -> float:
        return distances.row_by_row(chunk, band, *rest)

    return run(kernel, [rows(x)], [out.ravel()], width(x), dtypes=[out.dtype])


def _encode(kernel: Kernel, labels: np.ndarray, K: int, out: Floats, setting: float) -> Floats:
    """Fill in the kernel's row for each label. Many rows are copied from a table of all K."""
    inputs, dtypes = [labels.reshape(-1)], [out.dtype if labels.dtype.kind == "f" else np.int64]
    if out.size >= LARGE and K <= _SMALL_TABLE:
        table = np.empty((K, out.shape[-1]), out.dtype)
        run(kernel, [np.arange(K)], [table], setting, dtypes=dtypes)
        arguments = _records(table), (0,) * out.shape[-1]
        status = run(encoders.look_up, inputs, [_records(out)], *arguments, dtypes=dtypes)
    else:
        status = run(kernel, inputs, [rows(out)], setting, dtypes=dtypes)
    if math.isnan(status):
        checks.labels(labels, K, "labels")
    return out


def _records(array: Floats) -> np.ndarray:
    """Each row as one record, whose size is known when the kernel is compiled."""
    return array.reshape(-1).view([("row", array.dtype, array.shape[-1:])])


def _bernoulli(z: Floats, p: np.ndarray, *, grad: bool) -> tuple[np.floating, Floats]:
    """The total, and either the gradient or each entry's log-likelihood."""
    order = order_of(z)
    out, unused = np.empty(z.shape, z.dtype, order), np.empty(0, z.dtype)
    outputs = [unused, out.ravel(order)] if grad else [out.ravel(order), unused]
    inputs = [z.reshape(-1, order=order), p.reshape(-1, order=order)]
    total = run(likelihoods.bernoulli, inputs, outputs, dtypes=[None, _target_type(z, p)])
    if math.isnan(total):
        checks.logits(z)
        checks.probabilities(p, "targets")
    return _rounded(total, z), out[()]


def _categorical(z: Floats, targets: np.ndarray, *, grad: bool) -> tuple[np.floating, Floats]:
    """The total, and either the gradient or each row's log-likelihood."""
    out = np.empty(z.shape if grad else z.shape[:-1], z.dtype)
    if grad:
        outputs = [np.empty(0, z.dtype), rows(out)]
    else:
        outputs = [out.reshape(-1), np.empty((0, z.shape[-1]), z.dtype)]
    fill = _fill_for_labels if targets.ndim < z.ndim else _fill_for_distributions
    return _rounded(fill(z, targets, outputs), z), out[()]


def _fill_for_labels(z: Floats, labels: np.ndarray, outputs: list[Floats]) -> float:
    K = z.shape[-1]

    def attempt(z: Floats) -> float:
        inputs, dtypes = [rows(z), labels.reshape(-1)], [None, np.int64]
        return run(likelihoods.categorical_labels, inputs, outputs, width(z), dtypes=dtypes)

    if math.isnan(total := attempt(z)):
        z = checks.logit_rows(z)
        checks.labels(labels, K, "targets")
        return attempt(z)
    return total


def _fill_for_distributions(z: Floats, p: np.ndarray, outputs: list[Floats]) -> float:
    def attempt(z: Floats, tolerance: float) -> float:
        arguments, dtypes = (tolerance, width(z)), [None, _target_type(z, p)]
        inputs = [rows(z), rows(p)]
        return run(likelihoods.categorical_soft, inputs, outputs, *arguments, dtypes=dtypes)

    if math.isnan(total := attempt(z, checks.sum_tolerance(p))):
        z = checks.logit_rows(z)
        checks.distributions(p, "targets")
        return attempt(z, math.inf)
    return total


def _target_type(z: Floats, p: np.ndarray) -> DTypeLike:
    """The logits' type, unless that would round the targets."""
    return np.float64 if p.dtype.kind == "f" and p.itemsize > 4 else z.dtype


def _rounded(total: float, z: Floats) -> np.floating:
    """The total in the logits' type, in which it may overflow."""
    too_low = z.itemsize == 4 and total < -_LARGEST_FLOAT32
    return z.dtype.type(-math.inf if too_low else total)
