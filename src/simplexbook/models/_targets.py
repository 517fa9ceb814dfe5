"""Class labels of any type, encoded as 0, …, K − 1."""

import numbers
from typing import Any

import numpy as np
import scipy.sparse
from numpy.typing import ArrayLike
from sklearn.base import ClassifierMixin
from sklearn.utils import assert_all_finite, column_or_1d
from sklearn.utils.multiclass import check_classification_targets

from simplexbook._numerics import checks
from simplexbook._numerics.arrays import Integers, refuse_masked


class Classifier(ClassifierMixin):
    """A classifier whose `score` reads labels as its `fit` does."""

    def score(self, X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None = None) -> float:
        """The share of the rows, by weight, that `predict` gets right."""
        return super().score(X, as_targets(y), sample_weight)


def as_targets(y: Any) -> np.ndarray:
    """`y` as a dense array with no missing label, keeping integers and booleans as they are."""
    if y is None:
        raise ValueError("fit requires y to be passed, but the target y is None.")
    refuse_masked(y, "y")
    targets = y.toarray() if scipy.sparse.issparse(y) else np.asarray(y)
    if targets.dtype.kind in "US" and not isinstance(y, np.ndarray):
        # NumPy turns a NaN among strings into "nan", so check the original objects.
        _refuse_missing(np.asarray(y, dtype=object))
    _refuse_missing(targets)
    real = targets.dtype == object and all(isinstance(v, numbers.Real) for v in targets.flat)
    return np.array(targets.tolist()) if real else targets


def encode(y: np.ndarray) -> tuple[np.ndarray, Integers]:
    """The sorted classes, and each row's position among them."""
    labels = y if y.ndim == 1 else column_or_1d(y, warn=True)
    if labels.dtype.kind in "bi" and labels.size and 0 <= labels.min() <= labels.max() < 20:
        # Counting is ten times as fast as checks and a sort.
        present = np.bincount(labels) > 0
        classes, positions = np.flatnonzero(present).astype(labels.dtype), labels.astype(np.int64)
        positions = positions if present.all() else (present.cumsum() - 1)[positions]
    else:
        classes, positions = _distinct(labels)
        assert_all_finite(classes, input_name="y")
        # The verdict depends only on the classes, and on whether they are over half of the rows.
        check_classification_targets(np.resize(classes, min(len(labels), 2 * len(classes))))
    if len(classes) < 2:
        found = f"only one class, {classes[0]}" if len(classes) else "no rows"
        raise ValueError(f"y has {found}. Pass rows of at least two classes.")
    return classes, positions


def _distinct(labels: np.ndarray) -> tuple[np.ndarray, Integers]:
    """`np.unique` with the inverse. Objects are hashed, since NumPy sorts them very slowly."""
    if labels.dtype != object:
        classes = np.unique(labels)
        return classes, classes.searchsorted(labels).astype(np.int64, copy=False)
    check_classification_targets(labels[:1])
    values = labels.tolist()
    position = {label: k for k, label in enumerate(sorted(set(values)))}
    return np.fromiter(position, object), np.fromiter(map(position.get, values), np.int64)


def _refuse_missing(targets: np.ndarray) -> None:
    if targets.dtype != object:
        missing = targets.dtype.kind in "fmM" and np.isnan(targets)
    elif set(map(type, targets.flat)) <= {str, int, bool}:
        return
    else:
        missing = np.vectorize(_is_missing, otypes=[bool])(targets)
    checks.refuse_entries(missing, targets, "y", "Drop rows whose label is NaN or missing.")


def _is_missing(label: Any) -> bool:
    """None, NaN, or pandas' NA, for which `bool` raises a TypeError."""
    try:
        return label is None or bool(label != label)
    except TypeError:
        return True
