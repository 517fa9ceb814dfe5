"""From a regression's ILR coordinates to logits and probabilities."""

import numpy as np

from simplexbook._numerics.arrays import Floats
from simplexbook._numerics.backend import backend


def logits_of(coordinates: Floats) -> Floats:
    """z = Vᵀ y."""
    return backend().logits_of(coordinates)


def as_decision(logits: Floats) -> Floats:
    """scikit-learn's form: for two classes, the one number z₁ − z₀."""
    return logits[:, 1] - logits[:, 0] if logits.shape[1] == 2 else logits


def decision_of(coordinates: Floats) -> Floats:
    """`as_decision` of the logits. For two classes, z₁ − z₀ = −√2 y."""
    return -(2**0.5) * coordinates[:, 0] if coordinates.shape[1] == 1 else logits_of(coordinates)


def mean_to_probabilities(logits: Floats, scale: float) -> Floats:
    """z / L + 1 / K, or the nearest point of the simplex to it.

    The Euclidean projection is max(z / L − τ, 0), with each row's τ making it sum to 1. That sum is
    convex and piecewise linear in τ, so Newton's method from below is exact within K steps.
    """
    # Classes go on the first axis, since NumPy is slow to reduce a short last one.
    z = np.ascontiguousarray(logits.T)
    shares, previous = np.maximum((z - z.max(axis=0)) / np.float64(scale) + 1, 0), np.inf
    while (counts := (shares > 0).sum(axis=0, dtype=np.int32)).sum() < previous:
        shares -= np.maximum(shares.sum(axis=0) - 1, 0) / counts
        np.maximum(shares, 0, out=shares)
        previous = counts.sum()
    return shares.T.astype(logits.dtype, order="C")
