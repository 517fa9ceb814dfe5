"""Show a function's inputs and results, briefly, and with enough digits to tell them apart."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from ..values import Floats, as_floats, is_close

_FEWEST_DIGITS, _MOST_DIGITS = 6, 17
_MOST_ENTRIES, _MOST_CHARACTERS = 24, 600


def brief(value: object, digits: int = _FEWEST_DIGITS) -> str:
    """Write a value in a few lines, whatever print options the reader has set."""
    if callable(value):
        return getattr(value, "__name__", "a function")
    with np.printoptions(
        precision=digits,
        threshold=_MOST_ENTRIES,
        edgeitems=3,
        linewidth=75,
        floatmode="maxprec",
        suppress=False,
        legacy=False,
    ):
        try:
            return np.array2string(np.asarray(value), separator=", ")[:_MOST_CHARACTERS]
        except ValueError:
            return type(value).__name__


@np.errstate(all="ignore")
def side_by_side(
    result: object, expected: Floats, allowed: Floats, inputs: Mapping[str, Any]
) -> str:
    """Show both results. If they are long, add the first wrong entry, and the inputs there."""
    digits, entry = _FEWEST_DIGITS, ""
    if isinstance(values := as_floats(result), np.ndarray) and values.shape == expected.shape:
        place = np.unravel_index(is_close(values, expected, allowed).argmin(), values.shape)
        got, wanted = float(values[place]), float(expected[place])
        digits = _digits_to_tell_apart(got, wanted)
        if values.size > _MOST_ENTRIES or len(brief(values, digits)) == _MOST_CHARACTERS:
            entry = (
                f"\nEntry {list(map(int, place))} is {got:.{digits + 1}g}, "
                f"and should be {wanted:.{digits + 1}g}"
            )
            for name, given in inputs.items():
                if isinstance(given, np.ndarray) and given.shape == values.shape:
                    entry += f"\n{name}{list(map(int, place))} = {brief(given[place])}"
    return (
        f"It returned {brief(result, digits)}\nand should return {brief(expected, digits)}{entry}"
    )


def _digits_to_tell_apart(a: float, b: float) -> int:
    """Return the digits after the point at which a and b differ, with an exponent and without."""
    for digits in range(_FEWEST_DIGITS, _MOST_DIGITS):
        styles = "e" if max(abs(a), abs(b)) < 1e-4 else "ef"  # NumPy gives these an exponent
        if all(f"{a:.{digits}{style}}" != f"{b:.{digits}{style}}" for style in styles):
            return digits
    return _MOST_DIGITS
