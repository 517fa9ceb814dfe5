"""Log-ratio transforms between compositions x of K positive parts and real coordinates y.

Only the ratios between parts matter, so counts and percentages serve as well as proportions.
Every inverse returns rows that sum to 1.
"""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from simplexbook._numerics import checks
from simplexbook._numerics.arrays import Floats
from simplexbook._numerics.backend import backend
from simplexbook._numerics.links import softmax
from simplexbook._numerics.names import in_order, named_like, names_of, row_names_of


def closure(parts: ArrayLike) -> Floats:
    """Scale each row x of `parts` to sum to 1: x / Σₖ xₖ. Some parts may be zero.

    >>> closure([[1, 3], [0, 5]]).tolist()
    [[0.25, 0.75], [0.0, 1.0]]
    """
    return backend().closure(checks.float_rows(parts, "parts"))


def replace_zeros(parts: ArrayLike, delta: float) -> Floats:
    """Close each row, set its m zeros to δ, and multiply its other parts by 1 − m δ.

    This multiplicative replacement keeps the ratios between the other parts. `delta` δ is a share
    of the whole, even when `parts` are counts. It has no default because log-ratios depend on it
    strongly: choose a share below the smallest that could have been observed.

    >>> replace_zeros([0, 0.01, 0.99], 0.001).round(6).tolist()
    [0.001, 0.00999, 0.98901]
    """
    x = checks.float_rows(parts, "parts")
    delta = checks.fraction(delta, "delta", ends=False)
    if delta < float(np.finfo(x.dtype).smallest_subnormal):
        raise ValueError(f"delta is {delta}, which is 0 in {x.dtype}. Pass the parts as float64.")
    return backend().replace_zeros(x, delta)


def alr(parts: ArrayLike, reference: int = -1) -> Floats:
    """The additive log-ratios log(xₖ / xᵣ) for every k but the `reference` r: K − 1 coordinates.

    The default reference is the last part. scikit-bio's is the first.

    >>> alr([1, 2, 4]).round(4).tolist()
    [-1.3863, -0.6931]
    """
    x = checks.float_rows(parts, "parts")
    return backend().alr(x, checks.reference(reference, x.shape[-1]))


def alr_inv(coordinates: ArrayLike, reference: int = -1) -> Floats:
    """The inverse of `alr`: softmax(y with a 0 put in at `reference`, an index among K parts).

    >>> alr_inv(alr([1, 2, 5], reference=0), reference=0).round(4).tolist()
    [0.125, 0.25, 0.625]
    """
    y = checks.float_rows(coordinates, "coordinates", may_be_empty=True)
    return backend().alr_inv(y, checks.reference(reference, y.shape[-1] + 1))


def clr(parts: ArrayLike) -> Floats:
    """The centred log-ratios log(xₖ / g), with g the geometric mean: K coordinates that sum to 0.

    >>> clr([1, 4]).round(4).tolist()
    [-0.6931, 0.6931]
    """
    return backend().clr(checks.float_rows(parts, "parts"))


def clr_inv(coordinates: ArrayLike) -> Floats:
    """The inverse of `clr`: softmax(y). The coordinates need not sum to 0.

    >>> clr_inv(clr([1, 4])).round(4).tolist()
    [0.2, 0.8]
    """
    return softmax(checks.coordinates(coordinates, "coordinates", may_be_empty=False))


def ilr(parts: ArrayLike, basis: ArrayLike | None = None) -> Floats:
    """The isometric log-ratios y = V clr(x): K − 1 coordinates that keep Aitchison distances.

    `basis` V is (K − 1) × K, with orthonormal rows that sum to zero. The default is
    `helmert_basis(K)`, applied without being built. R's `compositions` has the opposite sign.
    If `parts` and `basis` both name their columns, they are matched by name.

    >>> ilr([[1, 4], [3, 1]]).round(4).tolist()
    [[-0.9803], [0.7768]]
    """
    x = checks.float_rows(parts, "parts")
    if basis is None:
        return backend().ilr(x)
    V = checks.basis(basis, x.shape[-1])
    return backend().ilr(x, in_order(V, names_of(basis), names_of(parts), "basis", "parts"))


def ilr_inv(coordinates: ArrayLike, basis: ArrayLike | None = None) -> Floats:
    """The inverse of `ilr` with the same `basis` V: softmax(Vᵀ y).

    The parts come in the order of the basis's columns.

    >>> ilr_inv([0, 0, 0]).tolist()
    [0.25, 0.25, 0.25, 0.25]
    """
    y = checks.float_rows(coordinates, "coordinates", may_be_empty=True)
    if basis is None:
        return backend().ilr_inv(y)
    V = checks.basis(basis, y.shape[-1] + 1)
    ordered = in_order(y, names_of(coordinates), row_names_of(basis), "coordinates", "basis")
    if ordered is not y:
        checks.coordinates(y)  # so that an error gives the caller's own column
    return backend().ilr_inv(ordered, V)


def helmert_basis(num_classes: int) -> Floats:
    """The default basis V: row j is (1, …, 1, −j, 0, …, 0) / √(j (j + 1)), for j = 1, …, K − 1.

    >>> helmert_basis(3).round(4).tolist()
    [[0.7071, -0.7071, 0.0], [0.4082, 0.4082, -0.8165]]
    """
    K = checks.count(num_classes, "num_classes")
    k = np.arange(float(K))
    j = k[1:]
    lengths = np.sqrt(j * (j + 1))
    V = (k < j[:, None]) * (1 / lengths)[:, None]
    V.reshape(-1)[1 :: K + 1] = -j / lengths
    return V


def balance_basis(signs: ArrayLike) -> Any:
    """The basis V whose coordinates are the balances of a sequential binary partition.

    `signs` is (K − 1) × K. Each row splits a group of parts in two: +1 marks the r parts above the
    line, −1 the s parts below it, and 0 those left out. One row splits all K parts, and each
    other row splits one side of another. With g the geometric mean, a row's coordinate is
    √(r s / (r + s)) · log(g(parts above) / g(parts below)).

    The result is an array, or a frame with the same names if `signs` is a pandas frame.

    >>> V = balance_basis([[1, -1, -1], [0, 1, -1]])
    >>> V.round(4).tolist()
    [[0.8165, -0.4082, -0.4082], [0.0, 0.7071, -0.7071]]
    >>> ilr([8, 8, 2], V).round(4).tolist()
    [0.566, 0.9803]
    """
    S = checks.signs(signs).astype(np.float64, copy=False)
    used, ones = np.abs(S), np.ones((S.shape[1], 1))
    # (r + s) − (r − s) = 2s for a part above the line, and −(r + s) − (r − s) = −2r for one below.
    contrasts = S * (used @ ones) - used * (S @ ones)
    lengths = checks.split_lengths(contrasts)
    return named_like(signs, contrasts / lengths[:, None])


def aitchison_distance(x: ArrayLike, y: ArrayLike) -> Floats:
    """The distance ‖clr(x) − clr(y)‖ between rows of compositions.

    Leading axes broadcast, so `aitchison_distance(x[:, None], x)` compares every pair. If both
    arguments name their parts, the parts are matched by name.

    >>> aitchison_distance([[10, 40], [1, 1]], [1, 4]).round(4).tolist()
    [0.0, 0.9803]
    """
    first, second = checks.float_rows(x, "x"), checks.float_rows(y, "y")
    if first.shape[-second.ndim :] != second.shape:
        _refuse_unpaired(first, second)
    ordered = in_order(second, names_of(y), names_of(x), "y", "x")
    if ordered is not second:
        checks.parts(second, "y")  # so that an error gives the caller's own column
    return backend().aitchison_distance(first, ordered)


def _refuse_unpaired(x: Floats, y: Floats) -> None:
    pairs = zip(x.shape[::-1], y.shape[::-1], strict=False)
    if x.shape[-1] != y.shape[-1]:
        remedy = "Give both the same number of parts, on the last axis."
    elif any(m != n and 1 not in (m, n) for m, n in pairs):
        remedy = "Pair the rows, or pass x[:, None] for every pair."
    else:
        return
    raise ValueError(f"x has shape {x.shape} but y has shape {y.shape}. {remedy}")
