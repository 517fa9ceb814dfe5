"""A row for each label. The labels are integers, or floats that have to be whole."""

import numpy as np

from simplexbook._numerics.kernels.compiler import inlined, kernel
from simplexbook._numerics.kernels.simd.band import Width


@inlined
def is_label(label: float, K: int) -> bool:
    return 0 <= label < K and int(label) == label


@kernel
def smooth(labels: np.ndarray, out: np.ndarray, gamma: float) -> float:
    """(1 − γ) eₖ + γ / K for each label k."""
    n, K = out.shape
    floor = gamma / K
    for i in range(n):
        if not is_label(labels[i], K):
            return np.nan
        for j in range(K):
            out[i, j] = floor
        out[i, int(labels[i])] = 1 - gamma + floor
    return 0.0


@kernel
def vertices(labels: np.ndarray, out: np.ndarray, factor: float) -> float:
    """factor · V eₖ for each label k: a column of the Helmert basis."""
    n, columns = out.shape
    scales, peaks = np.empty(columns, out.dtype), np.empty(columns, out.dtype)
    for j in range(1, columns + 1):
        scale = factor / np.sqrt(j * (j + 1.0))
        scales[j - 1], peaks[j - 1] = scale, -j * scale
    for i in range(n):
        if not is_label(labels[i], columns + 1):
            return np.nan
        k = int(labels[i])
        for j in range(k):
            out[i, j] = 0
        for j in range(np.uint64(k), np.uint64(columns)):
            out[i, j] = scales[j]
        if k:
            out[i, k - 1] = peaks[k - 1]
    return 0.0


@kernel
def look_up(labels: np.ndarray, out: np.ndarray, table: np.ndarray, width: Width) -> float:
    """Entry k of the table for each label k. An entry is a whole row, as one record.

    Numba's symbol for a record omits its size, so `width` keeps the cached versions apart.
    """
    for i in range(len(labels)):
        if not is_label(labels[i], len(table)):
            return np.nan
        out[i] = table[np.uint64(int(labels[i]))]
    return 0.0
