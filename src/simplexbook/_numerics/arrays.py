"""Turn what a caller passes into an array of numbers."""

import reprlib
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

Floats = NDArray[np.floating]
Integers = NDArray[np.int64]

_NATIVE_FLOATS = np.dtype(np.float64), np.dtype(np.float32)

# For a function that overflows or underflows on purpose, whatever `np.seterr` says.
quietly = np.errstate(all="ignore")


def place(name: str, index: tuple[int, ...]) -> str:
    """The expression that selects an entry, such as `logits[2, 0]`."""
    return f"{name}[{', '.join(map(str, index))}]" if index else name


def first(bad: ArrayLike) -> tuple[int, ...]:
    """The index of the first true entry."""
    return tuple(int(i) for i in np.unravel_index(np.argmax(bad), np.shape(bad)))


def is_pandas(values: Any) -> bool:
    return hasattr(values, "iloc") and hasattr(values, "to_numpy")


def as_numbers(values: Any, name: str) -> np.ndarray:
    """`values` as an array of booleans, integers or floats."""
    if type(values) is np.ndarray and values.dtype.kind in "biuf":
        return values
    try:
        array = values.to_numpy() if is_pandas(values) else np.asarray(values)
    except ValueError as error:
        raise ValueError(
            f"{name} is not a rectangular array{_first_uneven_row(values, name)}. "
            "Give every row the same length."
        ) from error
    refuse_masked(values, name, depth=array.ndim - 1)
    if array.dtype.kind in "biuf":
        return array
    if array.dtype.kind in "mM":
        raise TypeError(f"{name} holds {array.dtype} values. Convert them to real numbers first.")
    return _convert_objects(values, name)


def as_floats(values: ArrayLike, name: str) -> Floats:
    """`values` as float32 if they are floats of at most that width, and otherwise as float64."""
    array = as_numbers(values, name)
    if array.dtype in _NATIVE_FLOATS:
        return array
    if array.itemsize <= 8:
        return array.astype(float_type(array))
    with np.errstate(over="ignore", under="ignore"):
        floats = array.astype(np.float64)
    if (overflowed := np.isinf(floats) & np.isfinite(array)).any():
        raise ValueError(f"{place(name, first(overflowed))} is too large for float64. Rescale it.")
    return floats


def float_type(array: np.ndarray) -> type[np.floating]:
    return np.float32 if array.dtype.kind == "f" and array.itemsize <= 4 else np.float64


def refuse_masked(values: Any, name: str, depth: int = 0, index: tuple[int, ...] = ()) -> None:
    """Raise on a masked entry, also in lists nested `depth` deep. `np.asarray` would ignore it."""
    if isinstance(values, np.ma.MaskedArray) and np.ma.is_masked(values):
        hint = " A logit of -inf rules a class out." if name == "logits" else ""
        raise ValueError(
            f"{place(name, index + first(values.mask))} is masked. Say what it stands for with "
            f".filled(value).{hint}"
        )
    if depth > 0 and isinstance(values, list | tuple):
        if depth == 1 and set(map(type, values)) <= {list, tuple, np.ndarray}:
            return
        for i, row in enumerate(values):
            refuse_masked(row, name, depth - 1, (*index, i))


def _first_uneven_row(values: Any, name: str) -> str:
    if not isinstance(values, list | tuple):
        return ""
    shapes = []
    for i, row in enumerate(values):
        try:
            shapes.append(np.shape(row))
        except ValueError:
            return _first_uneven_row(row, f"{name}[{i}]")
        if shapes[i] != shapes[0]:
            return f": {name}[{i}] has shape {shapes[i]} but {name}[0] has shape {shapes[0]}"
    return ""


@quietly
def _convert_objects(values: Any, name: str) -> Floats:
    """Convert frames of mixed or nullable columns, and entry by entry fractions and the like."""
    columns = [getattr(dtype, "numpy_dtype", dtype) for dtype in _column_types(values)]
    real = np.float32 if columns and all(dtype == np.float32 for dtype in columns) else np.float64
    numeric = all(isinstance(dtype, np.dtype) and np.can_cast(dtype, real) for dtype in columns)
    if columns and numeric and not values.isna().to_numpy().any():
        return values.to_numpy(real)
    objects = np.asarray(values, dtype=object)
    floats = np.empty(objects.shape, real)
    for index, entry in np.ndenumerate(objects):
        try:
            floats[index] = _real(entry)
        except OverflowError:
            raise ValueError(
                f"{place(name, index)} is too large for float64. Rescale it."
            ) from None
        except (TypeError, ValueError):
            found = f"{reprlib.repr(entry)} of type {type(entry).__name__}".replace("\n", " ")
            raise TypeError(
                f"{place(name, index)} is {found}, not a real number. Pass a dense array "
                "of real numbers, with categories encoded and missing values filled or dropped."
            ) from None
    return floats


def _column_types(values: Any) -> list[Any]:
    return list(values.dtypes) if hasattr(values, "columns") and hasattr(values, "dtypes") else []


def _real(entry: Any) -> float:
    if isinstance(entry, str | bytes | complex | np.complexfloating) or np.ndim(entry) > 0:
        raise TypeError
    return float(entry)
