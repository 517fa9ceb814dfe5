"""Checks on the settings and the rows that several estimators share."""

import math
import numbers

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator
from sklearn.utils.validation import validate_data

from simplexbook._numerics.arrays import Floats, Integers, refuse_masked
from simplexbook.models._targets import as_targets, encode

FLOATS = (np.float64, np.float32)


def amount(value: object, name: str) -> float:
    """Check that a setting is a finite number, 0 or more."""
    if isinstance(value, bool) or not isinstance(value, numbers.Real):
        raise TypeError(f"{name} is {value!r}. Pass a number, 0 or more.")
    if not 0 <= float(value) < math.inf:
        raise ValueError(f"{name} is {value}. Choose a finite number, 0 or more.")
    return float(value)


def training_rows(
    estimator: BaseEstimator, X: ArrayLike, y: ArrayLike
) -> tuple[Floats, np.ndarray, Integers]:
    """The features, the sorted classes, and each row's position among them."""
    refuse_masked(X, "X")
    features, targets = validate_data(estimator, X, as_targets(y), dtype=FLOATS)
    return features, *encode(targets)


def features_of(estimator: BaseEstimator, X: ArrayLike, **options: object) -> Floats:
    """New rows, which must have the fitted columns. `options` are those of `check_array`."""
    refuse_masked(X, "X")
    return validate_data(estimator, X, dtype=FLOATS, reset=False, **options)


def feature_names(estimator: BaseEstimator) -> np.ndarray:
    """The fitted columns' own names, or x0, x1, …"""
    if hasattr(estimator, "feature_names_in_"):
        return estimator.feature_names_in_
    return np.array([f"x{j}" for j in range(estimator.n_features_in_)], dtype=object)
