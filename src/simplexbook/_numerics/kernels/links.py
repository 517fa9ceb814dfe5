"""Sigmoid and softmax, their logarithms, and the logit."""

import numpy as np

from simplexbook._numerics.kernels.compiler import inlined, kernel
from simplexbook._numerics.kernels.elementary import (
    exp,
    exp_of_parts,
    in_safe_range,
    log1p,
    log_ratio,
    log_ratio_anywhere,
    split_exponent,
)
from simplexbook._numerics.kernels.rows import NEGATIVE_ZERO, block, height, row_max, sum_across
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
    multiply_add,
    where,
    widen,
)


@inlined
def sigmoid_of(z: Lanes) -> Lanes:
    """σ(z) = 1 / (1 + e⁻ᶻ) = eᶻ / (1 + eᶻ), in whichever form has no positive exponent."""
    small = exp(-abs(z))
    return where(z < 0, small, 1) / (1 + small)


@kernel
def sigmoid(logits: np.ndarray, out: np.ndarray) -> float:
    z, q = window(logits, 0, ()), window(out, 0, ())
    for m in range(len(z)):
        if not every(z[m] == z[m]):
            return np.nan
        q[m] = sigmoid_of(z[m])
    save(q)
    return 0.0


@kernel
def log_sigmoid(logits: np.ndarray, out: np.ndarray) -> float:
    """log σ(z) = min(z, 0) − log(1 + exp(−|z|))."""
    z, log_q = window(logits, 0, ()), window(out, 0, ())
    for m in range(len(z)):
        if not every(z[m] == z[m]):
            return np.nan
        log_q[m] = where(z[m] < 0, z[m], 0) - log1p(exp(-abs(z[m])))
    save(log_q)
    return 0.0


@kernel
def logit(probabilities: np.ndarray, out: np.ndarray) -> float:
    """log(q / (1 − q)). Near ½, an error in 1 − q moves the log by twice itself: that is undone."""
    p, z = window(probabilities, 0, (), 0.5), window(out, 0, ())
    for m in range(len(p)):
        prefetch(p, m), prefetch(z, m)
        q, rest = p[m], 1 - p[m]
        if every(in_safe_range(q * rest)):
            log_odds = log_ratio(q, rest, 0.0)
        elif every(q * rest >= 0):
            log_odds = where(q == 0, -np.inf, where(q == 1, np.inf, log_ratio_anywhere(q, rest)))
        else:
            return np.nan
        z[m] = multiply_add((1 - rest) - q, -2, log_odds)
    save(z)
    return 0.0


@inlined
def exponentiate(
    z: Band, top: Lanes, weights: Band, source: Band, target: Band, needs_rest: bool = False
) -> tuple[Lanes, Lanes]:
    """Set wₖ = exp(zₖ − top), where top = max z. Return each row's (Σₖ wₖ, Σₖ wₖ − 1).

    The second value, the rest, is valid only with `needs_rest`. It is summed without the largest
    weight, which is exactly 1, because adding 1 and subtracting it again would lose a tiny rest.
    Both values are NaN if z has a NaN or top is infinite. `source` and `target` are only
    prefetched.
    """
    # With `needs_rest`, each lane keeps its largest weight so far out of the partial sum.
    largest, part = broadcast(0, weights), broadcast(NEGATIVE_ZERO, weights)
    earlier = widen(part)
    # Software pipelining: each iteration does the range reduction for the next exponential.
    r, power = split_exponent(convert(z[0] - top, weights))
    for start in range(0, len(z), block(z)):
        earlier, part = earlier + widen(part), broadcast(NEGATIVE_ZERO, weights)
        for m in range(start, min(start + block(z), len(z))):
            prefetch(source, m), prefetch(target, m)
            w = weights[m] = exp_of_parts(r, power)
            r, power = split_exponent(convert(z[min(m + 1, len(z) - 1)] - top, weights))
            if needs_rest:
                w, largest = where(largest < w, largest, w), maximum(w, largest)
            part = part + w
    if len(z) > block(z):
        part = convert(earlier + widen(part), weights)
    total = sum_across(part + largest if needs_rest else part, z)
    if is_short(z):
        return total, part
    # If total < 2, exactly one weight equals 1, so sum all the others. Otherwise total − 1 is at
    # least 1, and the subtraction is accurate.
    return total, where(total < 2, sum_across(part + where(largest < 1, largest, 0), z), total - 1)


@inlined
def divide(weights: Band, total: Lanes, q: Band) -> None:
    """Save q = weights / total, with one division for the whole row."""
    reciprocal = 1 / total
    for m in range(len(q)):
        q[m] = weights[m] * reciprocal
    save(q)


@kernel
def softmax(logits: np.ndarray, out: np.ndarray, width: Width) -> float:
    """qₖ = exp(zₖ − max z) / Σⱼ exp(zⱼ − max z)."""
    weights = scratch(out.shape[1], out.dtype, width)
    for i in range(0, len(out), height(width)):
        z, q = window(logits, i, width, -np.inf), window(out, i, width)
        total, _ = exponentiate(z, row_max(z), weights, z, q)
        if not every(total >= 1):
            return np.nan
        divide(weights, total, q)
    return 0.0


@kernel
def log_softmax(logits: np.ndarray, out: np.ndarray, width: Width) -> float:
    """log qₖ = (zₖ − max z) − log(1 + rest), where rest is Σₖ exp(zₖ − max z) − 1."""
    weights = scratch(out.shape[1], out.dtype, width)
    for i in range(0, len(out), height(width)):
        z, log_q = window(logits, i, width, -np.inf), window(out, i, width)
        top = row_max(z)
        total, rest = exponentiate(z, top, weights, z, log_q, needs_rest=True)
        if not every(total >= 1):
            return np.nan
        log_total = log1p(rest)
        for m in range(len(z)):
            log_q[m] = (z[m] - top) - log_total
        save(log_q)
    return 0.0
