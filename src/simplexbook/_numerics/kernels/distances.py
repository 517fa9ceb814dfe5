"""The Aitchison distance, always computed in float64."""

import numpy as np

from simplexbook._numerics.kernels.compiler import inlined, kernel
from simplexbook._numerics.kernels.elementary import in_safe_range, log_ratio, log_ratio_anywhere
from simplexbook._numerics.kernels.rows import BLOCK, height, pad, row_sum, set_each
from simplexbook._numerics.kernels.simd.band import Band, Width, prefetch, save, scratch, window
from simplexbook._numerics.kernels.simd.extend import LANES
from simplexbook._numerics.kernels.simd.lanes import (
    Lanes,
    broadcast,
    convert,
    every,
    lane_numbers,
    multiply_add,
    where,
    widen,
)

# Below this share of √K max |clr x|, ‖clr x − clr y‖ can have a relative error of 1e-12.
NEAR = 2.0**-8


@inlined
def squared_distance(x: Band, y: Band, logs: Band, K: int) -> Lanes:
    """‖clr(x / y)‖², which does not cancel when x is close to y. It is NaN for a bad part."""
    safe = lane_numbers() >= 0
    for m in range(len(x)):
        prefetch(x, m), prefetch(y, m)
        a, b = widen(x[m]), widen(y[m])
        logs[m], safe = log_ratio(a, b, 0.0), safe & in_safe_range(a) & in_safe_range(b)
    if not every(safe):
        for m in range(len(x)):
            a, b = widen(x[m]), widen(y[m])
            valid = (a > 0) & (a < np.inf) & (b > 0) & (b < np.inf)
            logs[m] = where(valid, log_ratio_anywhere(a, b), np.nan)
    mean = row_sum(logs) / K
    for m in range(len(x)):
        logs[m] = (logs[m] - mean) * (logs[m] - mean)
    pad(logs, K, 0.0)
    return row_sum(logs)


@kernel
def row_by_row(first: np.ndarray, second: np.ndarray, out: np.ndarray, width: Width) -> float:
    """The distance from each row of `first` to the same row of `second`, or to its only band."""
    n, K = first.shape
    logs = scratch(K, np.float64, width)
    for i in range(0, n, height(width)):
        y = window(second, i if len(second) == n else 0, width, 1)
        squares = squared_distance(window(first, i, width, 1), y, logs, K)
        if not every(squares >= 0):
            return np.nan
        set_each(out, i, width, convert(np.sqrt(squares), out))
    return 0.0


@inlined
def squared_gaps(point: np.ndarray, columns: np.ndarray, m: int) -> Lanes:
    """‖point − column‖² for the sixteen columns from 16 m on. It is ∞ past the last."""
    total = broadcast(0, columns)
    for start in range(0, len(point), BLOCK):
        part = broadcast(0, columns)
        for k in range(start, min(start + BLOCK, len(point))):
            gap = window(columns, k, (), np.inf)[m] - point[k]
            part = multiply_add(gap, gap, part)
        total = total + part
    return total


@kernel
def every_pair(
    first: np.ndarray, points: np.ndarray, out: np.ndarray, second: np.ndarray, columns: np.ndarray
) -> float:
    """The distance from each row of `first` to each row of `second`.

    `points` is clr(first), and `columns` is clr(second)ᵀ. Only near pairs take their own logs.
    """
    n, K = first.shape
    logs = scratch(K, np.float64, ())
    for i in range(n):
        x, point, distances, near = window(first, i, (), 1), points[i], window(out, i, ()), 0.0
        for k in range(K):
            near = max(near, K * (NEAR * point[k]) ** 2)
        for m in range(len(distances)):
            squares = squared_gaps(point, columns, m)
            if not every(squares >= near):
                for r in range(LANES):
                    if squares[r] < near:
                        own = squared_distance(x, window(second, LANES * m + r, (), 1), logs, K)
                        squares = where(lane_numbers() == r, own, squares)
            distances[m] = convert(np.sqrt(squares), out)
        save(distances)
    return 0.0
