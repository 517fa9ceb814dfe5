"""Closure, zero replacement and the log-ratio transforms."""

import numpy as np

from simplexbook._numerics.checks import HUGE
from simplexbook._numerics.kernels.compiler import inlined, kernel
from simplexbook._numerics.kernels.elementary import (
    HEADROOM,
    in_safe_range,
    log_ratio,
    log_ratio_anywhere,
)
from simplexbook._numerics.kernels.helmert import set_scales, to_coordinates, to_logits
from simplexbook._numerics.kernels.links import divide, exponentiate
from simplexbook._numerics.kernels.rows import (
    drop_column,
    height,
    insert_zeros,
    multiply,
    pad,
    row_max,
    row_sum,
)
from simplexbook._numerics.kernels.simd.band import (
    Band,
    Width,
    is_short,
    prefetch,
    save,
    scratch,
    window,
)
from simplexbook._numerics.kernels.simd.lanes import (
    Lanes,
    broadcast,
    convert,
    every,
    maximum,
    where,
    widen,
)


@inlined
def scaled_sum(x: Band, spare: Band) -> tuple[Lanes, Lanes]:
    """Each row's (c, Σ c x), where c is 1 unless the sum then overflows."""
    factor, total = broadcast(1, x), convert(row_sum(x), x)
    if not every(total < np.inf):
        factor = where(total < np.inf, factor, 2.0**-HEADROOM)
        for m in range(len(x)):
            spare[m] = x[m] * factor
        total = convert(row_sum(spare), x)
    return factor, total


@kernel
def closure(parts: np.ndarray, out: np.ndarray, width: Width) -> float:
    """x / Σx."""
    spare = scratch(out.shape[1], out.dtype, width)
    for i in range(0, len(out), height(width)):
        x, shares = window(parts, i, width), window(out, i, width)
        factor, total = scaled_sum(x, spare)
        valid = (total > 0) & (total < np.inf)
        for m in range(len(x)):
            prefetch(x, m), prefetch(shares, m)
            shares[m], valid = x[m] * factor / total, valid & (x[m] >= 0)
        if not every(valid):
            return np.nan
        save(shares)
    return 0.0


@kernel
def replace_zeros(
    parts: np.ndarray, out: np.ndarray, delta: float, smallest: float, width: Width
) -> float:
    """δ for each of a row's m zeros, and (1 − m δ) x / Σx, or at least `smallest`, for the rest."""
    n, K = parts.shape
    spare = scratch(K, out.dtype, width)
    for i in range(0, n, height(width)):
        x, shares = window(parts, i, width), window(out, i, width)
        factor, total = scaled_sum(x, spare)
        for m in range(len(x)):
            spare[m] = where(x[m] > 0, broadcast(1, x), 0)
        left = convert(1 - delta * (K - row_sum(spare)), x)
        valid = (total > 0) & (total < np.inf) & (left > 0)
        for m in range(len(x)):
            prefetch(x, m), prefetch(shares, m)
            share = maximum(x[m] * factor / total * left, smallest)
            shares[m], valid = where(x[m] > 0, share, delta), valid & (x[m] >= 0)
        if not every(valid):
            return np.nan
        save(shares)
    return 0.0


@inlined
def take_log_ratios(
    parts: np.ndarray, i: int, width: Width, reference: int, logs: Band, target: Band
) -> bool:
    """Set logsₖ = log(xₖ / x_reference) for the band at row i, with 0 as padding.

    Returns False if a part is not positive and finite. `target` is only prefetched.
    """
    x = window(parts, i, width, parts[i, reference])
    divisor = x[reference] if is_short(x) else broadcast(parts[i, reference], x)
    safe = in_safe_range(divisor)
    for m in range(len(x)):
        prefetch(x, m), prefetch(target, m)
        if is_short(x) and m == reference:
            logs[m] = broadcast(0, x)
        else:
            logs[m], safe = log_ratio(x[m], divisor, 0.0), safe & in_safe_range(x[m])
    if not every(safe):
        for m in range(len(x)):
            if not every((x[m] > 0) & (x[m] < np.inf)):
                return False
            logs[m] = log_ratio_anywhere(x[m], divisor)
    return True


@inlined
def save_softmax(z: Band, weights: Band, source: Band, q: Band) -> bool:
    """Save q = softmax(z). Returns False if that is undefined. `source` is only prefetched."""
    total, _ = exponentiate(z, row_max(z), weights, source, q)
    divide(weights, total, q)
    return every(total >= 1)


@kernel
def alr(parts: np.ndarray, out: np.ndarray, reference: int, width: Width) -> float:
    """log(xₖ / x_reference) for every other k."""
    n, K = parts.shape
    logs = scratch(K, out.dtype, width)
    for i in range(0, n, height(width)):
        y = window(out, i, width, 0, 1)
        if not take_log_ratios(parts, i, width, reference, logs, y):
            return np.nan
        drop_column(logs, reference)
        for m in range(len(logs)):
            y[m] = logs[m]
        save(y)
    return 0.0


@kernel
def alr_inv(coordinates: np.ndarray, out: np.ndarray, reference: int, width: Width) -> float:
    """softmax(y with a 0 put in at `reference`)."""
    n, K = out.shape
    z, weights = scratch(K, out.dtype, width), scratch(K, out.dtype, width)
    for i in range(0, n, height(width)):
        y = window(coordinates, i, width, 0, 1)
        finite = y[0] > -np.inf
        for m in range(len(z)):
            z[m], finite = y[m], finite & (y[m] > -np.inf)
        pad(z, K, -np.inf)
        insert_zeros(z, reference)
        if not (every(finite) and save_softmax(z, weights, y, window(out, i, width))):
            return np.nan
    return 0.0


@kernel
def clr(parts: np.ndarray, out: np.ndarray, width: Width) -> float:
    """log x − mean(log x)."""
    n, K = parts.shape
    logs = scratch(K, out.dtype, width)
    for i in range(0, n, height(width)):
        z = window(out, i, width)
        if not take_log_ratios(parts, i, width, 0, logs, z):
            return np.nan
        mean = convert(row_sum(logs) / K, z)
        for m in range(len(z)):
            z[m] = logs[m] - mean
        save(z)
    return 0.0


@kernel
def ilr(parts: np.ndarray, out: np.ndarray, width: Width) -> float:
    """V log x for the Helmert basis. Its rows sum to zero, so the logs need no centring."""
    n, K = parts.shape
    logs = scratch(K, out.dtype, width)
    sums, scales = scratch(K, np.float64, width), scratch(K, np.float64, width)
    set_scales(scales, 1.0)
    for i in range(0, n, height(width)):
        y = window(out, i, width, 0, 1)
        if not take_log_ratios(parts, i, width, 0, logs, y):
            return np.nan
        to_coordinates(logs, y, scales, sums)
        save(y)
    return 0.0


@kernel
def ilr_inv(coordinates: np.ndarray, out: np.ndarray, width: Width) -> float:
    """softmax(Vᵀ y) for the Helmert basis."""
    n, K = out.shape
    z, steps = scratch(K, np.float64, width), scratch(K, np.float64, width)
    weights, scales = scratch(K, out.dtype, width), scratch(K, np.float64, width)
    set_scales(scales, 1.0)
    for i in range(0, n, height(width)):
        y, q = window(coordinates, i, width, 0, 1), window(out, i, width)
        step_sum = to_logits(y, z, scales, steps, K, -np.inf)
        if not (every(abs(step_sum) < np.inf) and save_softmax(z, weights, y, q)):
            return np.nan
    return 0.0


@kernel
def ilr_in_basis(parts: np.ndarray, out: np.ndarray, matrix: np.ndarray, width: Width) -> float:
    """V log x for short rows. `matrix` is a row of zeros above V, and its rows sum to zero."""
    logs = scratch(len(width), out.dtype, width)
    for i in range(0, len(out), height(width)):
        y = window(out, i, width, 0, 1)
        if not take_log_ratios(parts, i, width, 0, logs, y):
            return np.nan
        multiply(matrix, logs, y)
        save(y)
    return 0.0


@kernel
def ilr_inv_in_basis(
    coordinates: np.ndarray, out: np.ndarray, matrix: np.ndarray, width: Width
) -> float:
    """softmax(Vᵀ y) for short rows. `matrix` is a column of zeros beside Vᵀ."""
    K = len(width)
    wide, z = scratch(K, np.float64, width), scratch(K, np.float64, width)
    weights = scratch(K, out.dtype, width)
    for i in range(0, len(out), height(width)):
        y = window(coordinates, i, width, 0, 1)
        for m in range(K):
            wide[m] = widen(y[m])
            if not every(abs(wide[m]) <= HUGE):
                return np.nan
        multiply(matrix, wide, z)
        save_softmax(z, weights, y, window(out, i, width))
    return 0.0
