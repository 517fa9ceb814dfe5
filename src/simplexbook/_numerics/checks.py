"""Checks on values. Each error names the argument, the first bad place and the remedy."""

import operator
from collections import deque
from typing import SupportsIndex

import numpy as np
from numpy.typing import ArrayLike

from simplexbook._numerics.arrays import (
    Floats,
    Integers,
    as_floats,
    as_numbers,
    first,
    place,
    quietly,
)

# Wide enough for probabilities and bases that were once rounded to float32.
TOLERANCE = 1e-5
HALF_PRECISION_TOLERANCE = 2e-3
# No sum of coordinates up to this size overflows.
HUGE = 2.0**896

# Copies of the last bases that passed. A check takes K³ steps, and a comparison K².
_VALID_BASES: deque[bytes] = deque(maxlen=4)


def refuse_entries(bad: ArrayLike, array: np.ndarray, name: str, remedy: str) -> None:
    """Raise a ValueError that names the first entry of `array` where `bad` is true."""
    if np.count_nonzero(bad):
        index = first(bad)
        raise ValueError(f"{place(name, index)} is {array[index]!s}. {remedy}")


def refuse_rows(bad: ArrayLike, name: str, complaint: str) -> None:
    """Raise a ValueError that names the first row where `bad` is true."""
    if np.count_nonzero(bad):
        raise ValueError(f"{_row(name, first(bad))} {complaint}")


def integer(value: SupportsIndex, name: str) -> int:
    if not isinstance(value, bool | np.bool_):
        try:
            return operator.index(value)
        except TypeError:
            pass
    raise TypeError(f"{name} is {value!r}. Pass an integer.")


def count(value: SupportsIndex, name: str) -> int:
    number = integer(value, name)
    if number < 1:
        raise ValueError(f"{name} is {number}. It must be at least 1.")
    return number


def fraction(value: float, name: str, *, ends: bool) -> float:
    """One number between 0 and 1; `ends` allows 0 and 1 themselves."""
    if type(value) is not float:
        array = as_floats(value, name)
        if array.ndim:
            raise TypeError(f"{name} has shape {array.shape}. Pass a single number.")
        value = float(array)
    if not (0 <= value <= 1 if ends else 0 < value < 1):
        allowed = "from 0 to 1" if ends else "strictly between 0 and 1"
        raise ValueError(f"{name} is {value}. Choose a value {allowed}.")
    return value


def float_rows(values: ArrayLike, name: str, *, may_be_empty: bool = False) -> Floats:
    array = as_floats(values, name)
    if array.ndim == 0:
        raise ValueError(f"{name} is a single number. Pass a row, with classes on the last axis.")
    if array.shape[-1] == 0 and not may_be_empty:
        raise ValueError(f"{name} has shape {array.shape}. Give its last axis at least one class.")
    return array


def logits(values: ArrayLike) -> Floats:
    z = as_floats(values, "logits")
    refuse_entries(np.isnan(z), z, "logits", "Fill or drop missing values.")
    return z


def logit_rows(values: ArrayLike) -> Floats:
    """Rows whose softmax is defined: no NaN, at most one +inf, and not only -inf.

    A row with a +inf is returned with 0 there and -inf elsewhere, which has the same softmax.
    """
    z = float_rows(values, "logits")
    if np.isfinite(z).all():
        return z
    missing = np.isnan(z).any(axis=-1)
    winners = np.isposinf(z)
    tied = winners.sum(axis=-1) > 1
    bad = missing | tied | np.isneginf(z).all(axis=-1)
    if bad.any():
        row = first(bad)
        if np.isnan(z[row]).any():
            where = place("logits", row + first(np.isnan(z[row])))
            complaint = f"has a NaN, at {where}. Fill it, or use -inf to rule the class out."
        elif np.isposinf(z[row]).any():
            complaint = "has more than one +inf, so it has no winner. Use finite logits for a tie."
        else:
            complaint = "is all -inf, which rules out every class. Leave at least one class in."
        raise ValueError(f"{_row('logits', row)} {complaint}")
    settled = np.where(winners, z.dtype.type(0), z.dtype.type(-np.inf))
    return np.where(winners.any(axis=-1, keepdims=True), settled, z)


def probabilities(values: ArrayLike, name: str = "probabilities") -> Floats:
    p = as_floats(values, name)
    bad = ~((p >= 0) & (p <= 1))
    if bad.any():
        hint = " Recode labels of -1 and +1 as (y + 1) / 2." if (np.abs(p) == 1).all() else ""
        refuse_entries(bad, p, name, f"Pass probabilities, from 0 to 1.{hint}")
    return p


def sum_tolerance(values: np.ndarray) -> float:
    return HALF_PRECISION_TOLERANCE if values.dtype == np.float16 else TOLERANCE


def distributions(values: np.ndarray, name: str) -> Floats:
    """Rows of probabilities that sum to 1."""
    p = probabilities(values, name)
    totals = p.sum(axis=-1, dtype=np.float64)
    bad = np.abs(totals - 1) > sum_tolerance(values)
    if bad.any():
        remedy = "Normalise it with closure, or use bernoulli_loglik for independent labels."
        refuse_rows(bad, name, f"sums to {totals[first(bad)]:.9g}, not 1. {remedy}")
    return p


def labels(values: ArrayLike, num_classes: int, name: str) -> Integers:
    array = as_numbers(values, name)
    if array.dtype.kind in "iu" and array.size and 0 <= array.min() <= array.max() < num_classes:
        return array.astype(np.int64, copy=False)
    exact = array.astype(np.result_type(array, np.float64), copy=False)
    whole = exact == np.floor(exact)
    bad = ~(whole & (exact >= 0) & (exact < num_classes))
    if bad.any():
        remedy = f"With {num_classes} classes, use whole numbers from 0 to {num_classes - 1}."
        if whole.all() and exact.min() >= 1 and exact.max() == num_classes:
            remedy += f" Labels count from 0: if yours run from 1 to {num_classes}, subtract 1."
        refuse_entries(bad, array, name, remedy)
    return array.astype(np.int64, copy=False)


def parts(values: ArrayLike, name: str = "parts", *, zeros: bool = False) -> Floats:
    """Rows of finite positive parts; `zeros` allows some of a row's parts to be zero."""
    x = float_rows(values, name)
    bad = ~(np.isfinite(x) & (x >= 0 if zeros else x > 0))
    if bad.any():
        index = first(bad)
        if x[index] == 0:
            remedy = "A log-ratio needs positive parts: call replace_zeros first."
        else:
            remedy = "Parts must be finite and not negative: correct or drop the row."
        refuse_rows(bad.any(axis=-1), name, f"has {x[index]!s} at {place(name, index)}. {remedy}")
    if zeros:
        refuse_rows(~x.any(axis=-1), name, "is all zeros, so it has no proportions. Drop the row.")
    return x


def parts_or_zeros(values: ArrayLike) -> Floats:
    return parts(values, zeros=True)


def room_for_zeros(x: Floats, delta: float) -> Floats:
    """Parts or zeros, with so few zeros in each row that their shares of δ sum to less than 1."""
    refuse_rows(
        delta * (parts_or_zeros(x) == 0).sum(axis=-1) >= 1,
        "parts",
        f"has so many zeros that delta={delta} leaves nothing for the other parts. "
        "Choose a delta below 1 / (the number of zeros).",
    )
    return x


def coordinates(
    values: ArrayLike, name: str = "coordinates", *, may_be_empty: bool = True
) -> Floats:
    """Rows of finite numbers. A composition of one part has no ALR or ILR coordinates."""
    y = float_rows(values, name, may_be_empty=may_be_empty)
    if np.count_nonzero(np.isfinite(y)) < y.size:
        bad = ~np.isfinite(y)
        index = first(bad)
        remedy = "Coordinates must be finite: correct or drop the row."
        refuse_rows(bad.any(axis=-1), name, f"has {y[index]!s} at {place(name, index)}. {remedy}")
    return y


@quietly
def shrink_huge_rows(y: Floats, name: str = "coordinates") -> Floats:
    """Check that y is finite, and scale rows that are close to overflow by 2⁻¹²⁸.

    Their logits are so far apart, unless tied, that scaling does not change their softmax.
    """
    entries = y.ravel("K")
    if entries.dot(entries) < np.inf:
        return y
    largest = np.abs(coordinates(y, name)).max(axis=-1, keepdims=True, initial=0)
    return np.where(largest > np.float64(HUGE), y * 2.0**-128, y)


def reference(value: SupportsIndex, num_parts: int) -> int:
    index = integer(value, "reference")
    if not -num_parts <= index < num_parts:
        raise ValueError(
            f"reference is {index}. With {num_parts} parts, "
            f"choose an index from {-num_parts} to {num_parts - 1}."
        )
    return index % num_parts


def basis(values: ArrayLike, num_parts: int) -> Floats:
    """A (K − 1) × K matrix, in float64, with orthonormal rows that sum to zero."""
    V = as_floats(values, "basis").astype(np.float64, copy=False)
    shape = (num_parts - 1, num_parts)
    if V.shape != shape:
        remedy = "Transpose it." if V.shape == shape[::-1] else f"See helmert_basis({num_parts})."
        raise ValueError(f"basis has shape {V.shape}, but {num_parts} parts need {shape}. {remedy}")
    if (entries := V.tobytes()) not in _VALID_BASES:
        _refuse_bad_basis(V)
        _VALID_BASES.appendleft(entries)
    return V


@quietly
def _refuse_bad_basis(V: Floats) -> None:
    example = f"See helmert_basis({V.shape[1]})."
    if (np.sign(V) == V).all() and (V < 0).any():
        raise ValueError("basis holds the signs of a partition. Pass balance_basis(signs).")
    too_large = ~(np.abs(V) <= 1)
    refuse_entries(too_large, V, "basis", "Orthonormal rows have entries from -1 to 1: rescale.")
    uncentred = np.abs(V.sum(axis=1)) > TOLERANCE
    refuse_rows(uncentred, "basis", f"does not sum to zero, as every row must. {example}")
    skew = np.abs(V @ V.T - np.eye(len(V))) > TOLERANCE
    if skew.any():
        i, j = first(skew)
        fault = "does not have length 1" if i == j else f"is not orthogonal to row {j}"
        raise ValueError(f"row {i} of basis {fault}. Make the rows orthonormal. {example}")


def signs(values: ArrayLike) -> Floats:
    """K − 1 rows of K signs."""
    S = as_floats(values, "signs")
    if S.ndim != 2 or len(S) != S.shape[1] - 1:
        transposed = S.ndim == 2 and len(S) == S.shape[1] + 1
        remedy = "Transpose it." if transposed else "Keep splitting until every part stands alone."
        raise ValueError(f"signs has shape {S.shape}, but K parts need K − 1 rows of K. {remedy}")
    refuse_entries(np.sign(S) != S, S, "signs", "Use +1, -1, and 0 for a part left out.")
    return S


def split_lengths(contrasts: Floats) -> Floats:
    """The lengths of rows that are orthogonal and not zero. With integers, the test is exact."""
    products = contrasts @ contrasts.T
    one_sided = products.diagonal() == 0
    refuse_rows(one_sided, "signs", "splits nothing. Give it at least one +1 and one -1.")
    if np.count_nonzero(products) > len(products):
        i, j = first(np.triu(products, 1) != 0)
        raise ValueError(
            f"rows {i} and {j} of signs cut across each other, or make the same split. Let each "
            "row split just the parts that another row put on one side."
        )
    return np.sqrt(products.diagonal())


def _row(name: str, index: tuple[int, ...]) -> str:
    if not index:
        return f"the only row of {name}"
    return f"row {index[0] if len(index) == 1 else index} of {name}"
