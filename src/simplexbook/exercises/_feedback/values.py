"""Compare numbers or arrays with the expected ones, and classify the difference.

Every check of a numeric answer calls `compare`, and passes the error that it allows.
"""

from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Kind = Literal[
    "word",
    "not numbers",
    "complex",
    "shape",
    "not finite",
    "sign",
    "too large",
    "too small",
    "order",
    "factor",
    "offset",
    "entry",
]

GUESS = "A possible cause: "  # begins every cause that is not certain
ROUNDING_NOISE = 1e-10
_RATIO = 1000


class Difference(NamedTuple):
    """How an answer is wrong. `message` describes it without revealing an expected value.

    `position` is the index of the first wrong entry, and `factor` is answer / expected.
    """

    kind: Kind
    message: str
    position: tuple[int, ...] = ()
    factor: float = 1.0


def compare_within(answer: object, expected: object, tolerance: float) -> Difference | None:
    """Compare numbers to within `allowed_error`, or strings ignoring case and outer spaces."""
    if isinstance(expected, str):
        same = str(answer).strip().lower() == expected.lower()
        return None if same else Difference("word", "think again, or open the hint")
    wanted = np.asarray(expected, dtype=float)
    return compare(answer, wanted, allowed_error(wanted, tolerance))


def allowed_error(expected: Floats, tolerance: float) -> Floats:
    """Return tolerance · clip(1000 |e|, L / 1000, L) for each entry e, where L is the largest |e|.

    So an entry above L / 1000 gets tolerance · L, and a smaller one gets less, to keep 0 from
    passing for it. An entry that is 0 up to rounding gets tolerance · L. If all are 0, L is 1.
    """
    sizes = np.where(np.isfinite(expected), np.abs(expected), 0)
    largest = sizes.max(initial=0) or 1.0
    shares = sizes / largest
    scales = np.where(shares <= ROUNDING_NOISE, 1, np.clip(_RATIO * shares, 1 / _RATIO, 1))
    return tolerance * largest * scales


def as_floats(answer: object) -> Floats | Difference:
    """Return the answer's real numbers, or why it has none."""
    try:
        values = np.real_if_close(np.asarray(answer))
        if np.iscomplexobj(values):
            return Difference("complex", "it holds complex numbers, and should be real")
        return values.astype(float, copy=False)
    except OverflowError:
        return Difference("not finite", "it holds a number that is too large for a float")
    except (TypeError, ValueError):
        return Difference("not numbers", f"expected numbers, and got {type(answer).__name__}")


@np.errstate(all="ignore")
def compare(answer: object, expected: Floats, allowed: Floats) -> Difference | None:
    """Return None if |answer - expected| ≤ allowed in every entry, or else the difference."""
    if isinstance(values := as_floats(answer), Difference):
        return values
    if values.shape != expected.shape:
        message = f"the shape is {values.shape} and should be {expected.shape}; check the axis"
        return Difference("shape", message)
    right = is_close(values, expected, allowed)
    if right.all():
        return None
    if not np.isfinite(values[np.isfinite(expected)]).all():
        message = "it holds inf or NaN; look for an overflow, or the log of 0"
        return Difference("not finite", message)
    return _classify(values, expected, right, allowed)


def is_close(values: Floats, expected: Floats, allowed: Floats) -> NDArray[np.bool_]:
    """Compare entry by entry. An expected inf or NaN is matched only by the same."""
    same = (values == expected) | (np.isnan(values) & np.isnan(expected))
    return same | (np.isfinite(expected) & (np.abs(values - expected) <= allowed))


def _classify(
    values: Floats, expected: Floats, right: NDArray[np.bool_], allowed: Floats
) -> Difference:
    def fits(candidate: Floats) -> bool:
        return bool(is_close(candidate, expected, allowed).all())

    if fits(-values):
        return Difference("sign", "the sign is wrong")
    if expected.size == 1:
        kind: Kind = "too large" if values > expected else "too small"
        return Difference(kind, f"it is {kind}")
    first = np.argwhere(~right)[0].tolist()
    entry = Difference("entry", f"the first wrong entry is at {first}", tuple(first))
    factor = np.vdot(expected, values) / (np.vdot(expected, expected) or 1)  # by least squares
    if factor and fits(values / factor):
        message = f"every entry is {factor:.4g} times what it should be"
        return Difference("factor", message, entry.position, float(factor))
    ranks = expected.argsort(axis=None).argsort().reshape(expected.shape)
    if fits(np.sort(values, axis=None)[ranks]):
        return entry._replace(kind="order")
    if not right.any() and fits(values - (values - expected).mean()):
        return entry._replace(kind="offset")
    return entry
