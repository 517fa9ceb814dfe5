"""Closure, the log-ratio transforms and the Aitchison distance, from chapter 6."""

import numpy as np

from simplexbook._numerics import checks
from simplexbook._numerics.arrays import Floats, quietly
from simplexbook._numerics.plain.helmert import to_coordinates, to_logits
from simplexbook._numerics.plain.links import softmax
from simplexbook._numerics.plain.precision import formula, round_like, widen


@formula(checks.parts_or_zeros)
def closure(x: Floats) -> Floats:
    """x / Σx. Each row is first scaled by a power of two, so that its sum cannot overflow."""
    _, exponent = np.frexp(x.max(axis=-1, keepdims=True))
    scaled = np.ldexp(x, -exponent)
    return scaled / scaled.sum(axis=-1, keepdims=True)


@quietly
def replace_zeros(x: Floats, delta: float) -> Floats:
    """δ for each of a row's m zeros, and (1 − m δ) x / Σx, but never 0, for its other parts."""
    zeros = checks.room_for_zeros(x, delta) == 0
    shrunk = closure(x) * (1 - delta * zeros.sum(axis=-1, keepdims=True))
    positive = np.maximum(shrunk, np.finfo(x.dtype).smallest_subnormal)
    return round_like(x, np.where(zeros, delta, positive))


@formula(checks.parts)
def alr(x: Floats, reference: int) -> Floats:
    """log(xₖ / x_reference) for every other k."""
    return log_ratio(np.delete(x, reference, axis=-1), x[..., reference, None])


@formula(checks.coordinates)
def alr_inv(y: Floats, reference: int) -> Floats:
    """softmax(y with a 0 put in at `reference`)."""
    return softmax(np.insert(y, reference, 0, axis=-1))


@formula(checks.parts)
def clr(x: Floats) -> Floats:
    """log x − mean(log x). Dividing by the first part changes nothing, and keeps the logs small."""
    return centre(log_ratio(x, x[..., :1]))


@formula(checks.parts)
def ilr(x: Floats, V: Floats | None = None) -> Floats:
    """V clr(x). The Helmert basis has rows that sum to exactly zero, so it needs no centring."""
    logs = log_ratio(x, x[..., :1])
    return to_coordinates(logs) if V is None else centre(logs) @ V.T


@formula(checks.coordinates)
def ilr_inv(y: Floats, V: Floats | None = None) -> Floats:
    """softmax(Vᵀ y). If a logit could overflow, y is shrunk first."""
    if V is not None:
        return softmax(checks.shrink_huge_rows(y) @ V)
    z = to_logits(y)
    return softmax(z if (z < np.inf).all() else to_logits(checks.shrink_huge_rows(y)))


@formula(np.asarray)
def logits_of(y: Floats) -> Floats:
    """Vᵀ y, whose entries sum to zero. y is not checked."""
    return centre(to_logits(y))


@quietly
def aitchison_distance(x: Floats, y: Floats) -> Floats:
    """‖clr(x / y)‖. Unlike clr x − clr y, it does not cancel when x is near y."""
    x, y = checks.parts(x, "x"), checks.parts(y, "y")
    distances = np.linalg.norm(centre(log_ratio(widen(x), widen(y))), axis=-1)
    return distances.astype(np.result_type(x, y))


def centre(z: Floats) -> Floats:
    return z - z.mean(axis=-1, keepdims=True)


def log_ratio(a: Floats, b: Floats) -> Floats:
    """log(a / b), accurate even if a / b overflows or is very close to 1."""
    (a_digits, a_exponent), (b_digits, b_exponent) = np.frexp(a), np.frexp(b)
    far = np.log(a_digits / b_digits) + (a_exponent - b_exponent) * np.log(2)
    return np.where(np.abs(far) < 0.5, np.log1p((a - b) / b), far)
