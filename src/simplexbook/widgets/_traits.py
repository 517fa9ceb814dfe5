"""Traits that check a reader's input, and store it as plain values that JSON can carry."""

import math
from collections.abc import Iterable
from numbers import Real
from typing import Any

import numpy as np
from numpy.typing import NDArray
from traitlets import TraitType

Parts = tuple[float, ...]


class Composition(TraitType):
    """Three positive parts, rescaled to sum to 1."""

    def validate(self, obj: object, value: Any) -> Parts:
        parts = as_floats(value, self.name)
        if parts.shape != (3,):
            raise ValueError(f"{self.name} must be 3 parts, but has shape {parts.shape}")
        require_positive(parts, self.name)
        # Rescale only if needed: a changed value is sent back to the browser, and disturbs a drag.
        if not math.isclose(sum(parts.tolist()), 1, rel_tol=1e-12):
            parts = _normalised(parts)
        return tuple(parts.tolist())


class Compositions(TraitType):
    """Rows of three positive parts, or None."""

    allow_none = True
    default_value = None

    def validate(self, obj: object, value: Any) -> tuple[Parts, ...]:
        rows = as_floats(value, self.name)
        if rows.shape[1:] != (3,) and rows.shape != (0,):
            raise ValueError(
                f"{self.name} must have shape (n, 3), one composition to a row, "
                f"but has shape {rows.shape}"
            )
        require_positive(rows, self.name)
        return tuple(map(tuple, rows.tolist()))


class Names(TraitType):
    """A name for each of `count` classes."""

    def __init__(self, count: int = 3) -> None:
        super().__init__()
        self.count = count

    def validate(self, obj: object, value: Any) -> tuple[str, ...]:
        if isinstance(value, str) or not isinstance(value, Iterable):
            raise TypeError(
                f"{self.name} must be a sequence of {self.count} names, but is {value!r}"
            )
        names = tuple(map(str, value))
        if len(names) != self.count:
            raise ValueError(f"{self.name} must hold {self.count} names, but holds {len(names)}")
        return names


class Between(TraitType):
    """A number from `low` to `high`."""

    def __init__(self, low: float, high: float) -> None:
        super().__init__(low)
        self.low, self.high = low, high

    def validate(self, obj: object, value: Any) -> float:
        if not isinstance(value, Real):
            raise TypeError(f"{self.name} must be a number, but is {value!r}")
        if not self.low <= float(value) <= self.high:
            raise ValueError(f"{self.name} must be from {self.low} to {self.high}, but is {value}")
        return float(value)


class Numbers(TraitType):
    """Nested tuples of numbers from `low` to `high`. In `shape`, None stands for any length."""

    def __init__(self, *shape: int | None, low: float = -1e100, high: float = 1e100) -> None:
        super().__init__()
        self.shape, self.low, self.high = shape, low, high

    def validate(self, obj: object, value: Any) -> Any:
        return _as_tuples(self._checked(value).tolist())

    def _checked(self, value: Any) -> NDArray[np.float64]:
        numbers = as_floats(value, self.name)
        if numbers.shape == (0,) and self.shape[0] is None:
            return numbers
        lengths = zip(self.shape, numbers.shape, strict=False)
        if numbers.ndim != len(self.shape) or any(a not in (None, b) for a, b in lengths):
            wanted = str(self.shape).replace("None", "n")
            raise ValueError(f"{self.name} must have shape {wanted}, but has shape {numbers.shape}")
        outside = ~((numbers >= self.low) & (numbers <= self.high))
        _refuse(outside, numbers, self.name, f"from {self.low:g} to {self.high:g}")
        return numbers


class Labels(Numbers):
    """A class from 0 to `count` − 1 for each row."""

    def __init__(self, count: int) -> None:
        super().__init__(None, low=0, high=count - 1)

    def validate(self, obj: object, value: Any) -> tuple[int, ...]:
        labels = self._checked(value)
        _refuse(labels % 1 != 0, labels, self.name, "a whole number")
        return tuple(labels.astype(int).tolist())


class Probabilities(Numbers):
    """Numbers that are 0 or more, rescaled to sum to 1 along the last axis."""

    def __init__(self, *shape: int | None, optional: bool = False) -> None:
        super().__init__(*shape, low=0)
        self.allow_none = optional

    def validate(self, obj: object, value: Any) -> Any:
        parts = self._checked(value)
        if parts.size == 0:
            return ()
        totals = parts.sum(axis=-1, keepdims=True)
        if not totals.all():
            row = f"[{totals.argmin()}]" if parts.ndim > 1 else ""
            raise ValueError(f"{self.name}{row} is all zeros, but must have a positive sum")
        # Rescale only if needed: a changed value is sent back to the browser, and disturbs a drag.
        sums_to_one = np.abs(totals - 1) < 1e-12
        return super().validate(obj, np.where(sums_to_one, parts, parts / totals))


def _as_tuples(values: Any) -> Any:
    return tuple(map(_as_tuples, values)) if isinstance(values, list) else values


def _refuse(bad: NDArray[np.bool_], values: NDArray, name: str | None, wanted: str) -> None:
    if bad.any():
        place = np.argwhere(bad)[0].tolist()
        raise ValueError(f"{name}{place} is {values[tuple(place)]}, but must be {wanted}")


def as_floats(value: Any, name: str | None) -> NDArray[np.float64]:
    try:
        if np.iscomplexobj(value):
            raise TypeError("it is complex")
        return np.asarray(value, dtype=np.float64)
    except (TypeError, ValueError) as error:
        raise TypeError(f"{name} must be an array of real numbers: {error}") from None


def require_positive(parts: NDArray[np.float64], name: str | None) -> None:
    bad_places = np.argwhere(~(np.isfinite(parts) & (parts > 0)))
    if len(bad_places):
        place = bad_places[0].tolist()
        part = parts[tuple(place)]
        remedy = "; replace zeros first, with replace_zeros" if part == 0 else ""
        raise ValueError(f"{name}{place} is {part}, but parts must be positive and finite{remedy}")


def _normalised(parts: NDArray[np.float64]) -> NDArray[np.float64]:
    """Divide by the sum, with no overflow, and with no part rounded down to zero."""
    scaled = np.ldexp(parts, -np.frexp(parts.max())[1])
    return np.maximum(scaled / scaled.sum(), np.finfo(np.float64).tiny)
