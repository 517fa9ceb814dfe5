"""Pair the columns of two labelled arguments by their names, without importing pandas."""

import reprlib
import warnings
from collections.abc import Hashable
from typing import Any

import numpy as np

from simplexbook._numerics.arrays import is_pandas

Names = list[Hashable] | None


def names_of(values: Any) -> Names:
    """The names along the last axis: a frame's columns, or a series' index."""
    if is_pandas(values):
        return (values.index if values.ndim == 1 else values.columns).tolist()
    return list(values.columns) if hasattr(values, "columns") else None


def row_names_of(values: Any) -> Names:
    return values.index.tolist() if is_pandas(values) else None


def named_like(values: Any, array: np.ndarray) -> Any:
    """`array`, as a frame with the same names if `values` is one."""
    if is_pandas(values):
        return type(values)(array, index=values.index, columns=values.columns)
    return array


def in_order(
    array: np.ndarray, names: Names, wanted: Names, name: str, other: str, stacklevel: int = 3
) -> np.ndarray:
    """Reorder the last axis of `array` from the order `names` to the order `wanted`.

    `name` and `other` are what messages call the arguments that the two lists came from.
    """
    if names is None or wanted is None or names == wanted or len(names) != len(wanted):
        return array
    places = {column: k for k, column in enumerate(names)}
    if len(places) == len(names) and set(places) == set(wanted):
        return array[..., [places[column] for column in wanted]]
    if list(range(len(names))) in (names, wanted):
        return array  # pandas' default numbers name nothing.
    found = f"{other} has the names {reprlib.repr(wanted)} but {name} has {reprlib.repr(names)}"
    remedy = f"Give both the same names, once each, or pass {name} as an array to pair by position."
    if set(places) & set(wanted):
        unmatched = [column for column in wanted if column not in places]
        cause = f"{name} lacks {unmatched[0]!r}" if unmatched else "a name is repeated"
        raise ValueError(f"{found}: {cause}. {remedy}")
    warnings.warn(f"{found}, so they were paired by position. {remedy}", stacklevel=stacklevel)
    return array
