"""The rounds of a numeric exercise: how one is stored, and how they are drawn from a grid."""

import ast
import math
from collections.abc import Iterable, Mapping, Sequence, Set
from hashlib import sha256
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from simplexbook.algebra._api import html_text

from .._feedback.rounding import agreeing, bands, rounded
from .sources import defined

Mistakes = Sequence[tuple[ArrayLike, str]]
Names = Sequence[str | Sequence[str]]
Round = tuple[str, ArrayLike, Mistakes] | tuple[str, ArrayLike, Mistakes, Names]
_MOST_REJECTED = 10_000
_UNEVEN = "every answer and mistake from pose must have as many numbers"


class Draw:
    """The rounds that follow the `fixed` ones, from the source of `pose` and the text of a grid.

    Each point of the grid is tried once, in an order that depends only on the grid's size.
    """

    def __init__(self, pose: str, grid: str, figures: int | None, fixed: Sequence[dict]) -> None:
        import simplexbook

        self._pose = defined(pose, {"np": np, "sb": simplexbook, "math": math})
        self._grid = ast.literal_eval(grid)
        self._figures, self._fixed = figures, fixed
        self._size = math.prod(map(len, self._grid.values()))
        self._tried = 0
        self._moved: dict[int, int] = {}
        self._drawn: dict[str, Round] = {}

    def pose(self, *values: Any, **named: Any) -> Round | None:
        try:
            with np.errstate(all="ignore"):
                posed = self._pose(*values, **named)
        except ArithmeticError:
            return None
        except NameError as error:
            raise ValueError(f"pose may use only np, sb and math, and its {error}") from error
        except Exception as error:
            raise ValueError(f"pose fails for {named or values}: {error!r}") from error
        if posed is not None and not (
            isinstance(posed, tuple) and len(posed) in (3, 4) and isinstance(posed[0], str)
        ):
            raise TypeError("pose must return (question, expected, mistakes), or None")
        return posed

    def first(self, count: int) -> list[Round]:
        """Return the first `count` rounds, or all that the grid has if that is fewer."""
        rejected = 0
        while len(self._drawn) < count and self._tried < self._size and rejected < _MOST_REJECTED:
            # One step of a Fisher–Yates shuffle. SHA-256 is the same in every Python.
            n, moved = self._tried, self._moved
            other = n + int.from_bytes(sha256(b"%d" % n).digest()) % (self._size - n)
            posed = self.pose(**self._point(moved.get(other, other)))
            if posed is not None and self._is_new(posed) and self._is_fair(posed):
                self._drawn[posed[0]], rejected = posed, 0
            else:
                rejected += 1
            moved[other], self._tried = moved.get(n, n), n + 1
        if rejected == _MOST_REJECTED:
            self._size = self._tried
        if not self._drawn:
            raise ValueError(
                f"none of {self._tried:,} values of vary gives a new round: pose rejects them, or "
                "the answer is not finite, equals a mistake, or is that of the numbers in the text"
            )
        return list(self._drawn.values())[:count]

    def _point(self, index: int) -> dict[str, Any]:
        point = {}
        for name, values in self._grid.items():
            index, place = divmod(index, len(values))
            point[name] = values[place]
        return point

    def _is_new(self, posed: Round) -> bool:
        """Whether nobody has seen the question, nor its answer in the solution to round 0."""
        if posed[0] in self._drawn or any(posed[0] == one["question"] for one in self._fixed):
            return False
        return not (self._fixed and self._agrees(posed[1], self._fixed[0]["expected"]))

    def _is_fair(self, posed: Round) -> bool:
        """Whether the answer is finite, and no mistake would be marked right."""
        _, expected, mistakes, *_ = posed
        earliest = next(iter(self._drawn.values()), posed)
        if np.size(expected) != np.size(earliest[1]):
            raise ValueError(_UNEVEN)
        is_finite = all(map(math.isfinite, _short(expected, self._figures)))
        return is_finite and not any(self._agrees(value, expected) for value, _ in mistakes)

    def _agrees(self, value: ArrayLike, expected: ArrayLike) -> bool:
        given, wanted = (np.array(_short(one, self._figures)) for one in (value, expected))
        if given.size != wanted.size:
            raise ValueError(_UNEVEN)
        right = agreeing(wanted, self._figures)
        return bool((right.holds(given) | right.holds(rounded(given, self._figures or 11))).all())


def grid_text(vary: Mapping[str, Iterable]) -> str:
    """Write the grid as Python. JSON would lose its order, its tuples, and the point of 2.0."""
    for name, values in vary.items():
        if isinstance(values, str | Set) or not isinstance(values, Iterable):
            raise TypeError(f"vary has {values!r} for {name}; pass a list or a range of values")
    return repr({name: [_plain(value) for value in values] for name, values in vary.items()})


def _plain(value: Any) -> Any:
    """Return the value without NumPy's types, and 0.30000000000000004 as 0.3."""
    if isinstance(value, np.ndarray | np.generic):
        return _plain(value.tolist())
    if isinstance(value, list | tuple):
        return (list if isinstance(value, list) else tuple)(map(_plain, value))
    if isinstance(value, float) and math.isfinite(value):
        short = float(f"{value:.10g}")
        return short if math.isclose(short, value, rel_tol=1e-14) else value
    if value is None or isinstance(value, int | str):
        return value
    raise TypeError(f"vary holds {value!r}; use finite numbers, strings, and tuples of them")


def stored_form(posed: Round, figures: int | None, names: Names) -> dict[str, Any]:
    """One question, with its answer, mistakes and `bands`. It has `names` if it brings none."""
    question, expected, mistakes, *own_names = posed
    names = own_names[0] if own_names else names
    wanted = np.array(_short(expected, figures))
    known: list = [[_short(value, figures), why] for value, why in mistakes]
    known = [[value, why] for value, why in known if np.isfinite(value).all()]
    if not np.isfinite(wanted).all():
        raise ValueError(f"expected is {expected!r}; pass finite numbers")
    for value, why in known:
        if len(value) != wanted.size or agreeing(wanted, figures).holds(np.array(value)).all():
            raise ValueError(f"the mistake {why!r} must differ from the answer, and have its shape")
    parts = sum(not isinstance(name, str) for name in names)
    if parts and wanted.size % parts:
        raise ValueError(f"names has {parts} parts, which cannot share {wanted.size} numbers")
    table = [
        {"low": low.item(), "high": high.item(), **mark.to_data()}
        for (low, high), mark in (bands(wanted, known, figures) if wanted.size == 1 else ())
    ]
    return {
        "question": question,
        "html": html_text(question),
        "expected": wanted.tolist(),
        "mistakes": known,
        "names": listed(names, "names"),
        "bands": table,
    }


def listed(words: Names, argument: str) -> list:
    if isinstance(words, str):
        raise TypeError(f"{argument} is one string; pass a list of them")
    return [word if isinstance(word, str) else list(word) for word in words]


def _short(values: ArrayLike, figures: int | None) -> list[float]:
    """Keep few enough digits that a value is stored alike on every machine, even at a tie."""
    digits = 11 if figures is None else figures + 2
    steady = (
        f"{round(x, 14):.{max(digits, 13)}g}" for x in np.ravel(values).astype(float).tolist()
    )
    return [float(f"{float(x):.{digits}g}") + 0.0 for x in steady]
