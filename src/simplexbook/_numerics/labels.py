"""Class labels 0, …, K − 1 as points of the simplex and of its ILR coordinates."""

import math

import numpy as np
from numpy.typing import ArrayLike

from simplexbook._numerics import checks
from simplexbook._numerics.arrays import Floats, Integers, as_numbers
from simplexbook._numerics.backend import backend


def one_hot(labels: ArrayLike, num_classes: int) -> Floats:
    """The vertex eₖ of the simplex for each label k: a 1 at position k among K − 1 zeros.

    >>> one_hot([2, 0], 3).tolist()
    [[0.0, 0.0, 1.0], [1.0, 0.0, 0.0]]
    """
    return smooth_labels(labels, num_classes, 0.0)


def smooth_labels(labels: ArrayLike, num_classes: int, gamma: float) -> Floats:
    """Each label's vertex, moved a share γ of the way to the centre: (1 − γ) eₖ + γ / K.

    >>> smooth_labels([2], 3, gamma=0.3).round(4).tolist()
    [[0.1, 0.1, 0.8]]
    """
    num_classes = checks.count(num_classes, "num_classes")
    gamma = checks.fraction(gamma, "gamma", ends=True)
    return backend().smooth_labels(_as_labels(labels, num_classes), num_classes, gamma)


def label_to_continuous(labels: ArrayLike, num_classes: int, gamma: float = 0.3) -> Floats:
    """A regression target of K − 1 coordinates for each label k: the ILR of its smoothed vertex.

    It equals L · V eₖ, with L = log(1 + K (1 − γ) / γ) and V the Helmert basis. `gamma` γ lies
    strictly between 0, where L is infinite, and 1, where every class has the same target.

    >>> label_to_continuous([0, 1, 2], 3).round(4).tolist()
    [[1.4704, 0.8489], [-1.4704, 0.8489], [0.0, -1.6979]]
    """
    num_classes = checks.count(num_classes, "num_classes")
    scale = label_scale(num_classes, checks.fraction(gamma, "gamma", ends=False))
    return backend().vertices(_as_labels(labels, num_classes), num_classes, scale)


def continuous_to_label(y: ArrayLike, num_classes: int) -> Integers:
    """The label whose target is nearest to each row y of K − 1 coordinates: argmaxₖ (Vᵀ y)ₖ.

    This inverts `label_to_continuous` for every γ. The origin, a tie of all classes, gives 0.

    >>> continuous_to_label([[1.2, 0.7], [0.1, -2.0]], 3).tolist()
    [0, 2]
    """
    num_classes = checks.count(num_classes, "num_classes")
    coordinates = checks.float_rows(y, "y", may_be_empty=True)
    if coordinates.shape[-1] != num_classes - 1:
        hint = "Use y[..., None] for a flat vector." if num_classes == 2 else "Check both."
        raise ValueError(
            f"y has shape {coordinates.shape}, but num_classes={num_classes} needs "
            f"a last axis of length {num_classes - 1}. {hint}"
        )
    return backend().nearest_vertex(coordinates)


def label_scale(num_classes: int, gamma: float) -> float:
    """L = log(1 + K (1 − γ) / γ), also for a γ so small that the quotient overflows."""
    odds = num_classes * (1 - gamma) / gamma
    return math.log1p(odds) if math.isfinite(odds) else math.log(num_classes) - math.log(gamma)


def _as_labels(labels: ArrayLike, num_classes: int) -> np.ndarray:
    """A long double is checked here, since rounding it could make it whole."""
    array = as_numbers(labels, "labels")
    return checks.labels(array, num_classes, "labels") if array.itemsize > 8 else array
