"""From labels to regression targets and back, as in chapter 7."""

import numpy as np

from simplexbook._numerics import checks
from simplexbook._numerics.arrays import Floats, Integers, float_type, quietly
from simplexbook._numerics.plain.helmert import to_logits
from simplexbook._numerics.plain.precision import widen


@quietly
def smooth_labels(labels: np.ndarray, num_classes: int, gamma: float) -> Floats:
    """(1 − γ) eₖ + γ / K for each label k."""
    k, floor = checks.labels(labels, num_classes, "labels")[..., None], gamma / num_classes
    smoothed = np.full((*labels.shape, num_classes), floor, float_type(labels))
    np.put_along_axis(smoothed, k, 1 - gamma + floor, axis=-1)
    return smoothed


@quietly
def vertices(labels: np.ndarray, num_classes: int, scale: float) -> Floats:
    """scale · V eₖ for each label k: a column of the Helmert basis."""
    j, k = np.arange(1.0, num_classes), checks.labels(labels, num_classes, "labels")[..., None]
    columns = scale / np.sqrt(j * (j + 1)) * ((k < j) - j * (k == j))
    return columns.astype(float_type(labels), copy=False)


@quietly
def nearest_vertex(y: Floats) -> Integers:
    """argmax Vᵀ y. Scaling by 2⁶⁴ keeps subnormal coordinates from underflowing."""
    return (
        to_logits(widen(checks.shrink_huge_rows(y, "y")) * 2.0**64).argmax(axis=-1).astype(np.int64)
    )
