"""Exercises whose answer is a number, or a list of them."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from simplexbook.algebra._api import Line, Naming, ParsedArray, Unreadable, read_numbers

from .._feedback.equalities import doubt_in, mark_chains, mark_working
from .._feedback.mark import Mark, Note, as_read, said, tell, unread, with_notes, with_remarks
from .._feedback.rounding import HUGE, agreeing, mark_values
from .._feedback.values import Floats, as_floats
from .exercise import Exercise, find, too_early
from .rounds import Draw, Mistakes, Names, Round, grid_text, listed, stored_form
from .sources import source_of

_STORED = 4
_ONLY_ARITHMETIC = "In the working before your answer, only the arithmetic was checked."


class Number(Exercise):
    """The answer is `expected`, to so many significant `figures`, or exactly if that is None.

    `mistakes` pairs wrong values with what went wrong. `fresh` holds further rounds, each a
    question, its answer, its mistakes and, if they differ, its names. `hints` open one at a time.

    `pose` returns such a round, or None to reject its arguments, which are drawn from the lists in
    `vary`. It is kept as source, and may use only `np`, `sb` and `math`. `first` holds tuples of
    arguments for rounds that come before the drawn ones. With no `expected`, the first of them is
    the numbers in the text.

    `names` holds the labels that the answer may carry, as in `q = 0.9`. A list among them names one
    part of the answer, so `[["mean", "mu"], ["variance"]]` lets two numbers come in either order.
    `units` holds words that may follow a number and leave it unchanged. Other words are refused.
    """

    _kind = "number"

    def __init__(
        self,
        number: str,
        expected: ArrayLike | None = None,
        *,
        figures: int | None,
        hints: Sequence[str] = (),
        mistakes: Mistakes = (),
        fresh: Sequence[Round] = (),
        names: Names = (),
        units: Sequence[str] = (),
        pose: Callable[..., Round | None] | None = None,
        vary: Mapping[str, Iterable] | None = None,
        first: Sequence[Sequence] = (),
    ) -> None:
        if (pose is None) != (vary is None) or (first and pose is None):
            raise TypeError("pose and vary go together, and first needs them")
        if expected is None and (pose is None or mistakes or fresh):
            raise TypeError("expected is missing; only pose can take its place, with its mistakes")
        given: list[Round] = [] if expected is None else [("", expected, mistakes), *fresh]
        rounds = [stored_form(one, figures, names) for one in given]
        data: dict[str, Any] = {"figures": figures, "units": listed(units, "units")}
        if pose is not None and vary is not None:
            source, grid = source_of(pose), grid_text(vary)
            draw = Draw(source, grid, figures, rounds)
            for values in first:
                if not isinstance(values, tuple | list):
                    raise TypeError(f"first holds {values!r}; give each round a tuple of arguments")
                if (posed := draw.pose(*values)) is None:
                    raise ValueError(f"pose rejects {values}, which is in first")
                rounds.append(stored_form(posed, figures, names))
            data |= {"pose": source, "vary": grid, "fixed": len(rounds)}
            data["names"] = listed(names, "names")
            drawn = draw.first(max(_STORED - len(rounds), 1))
            rounds += [stored_form(one, figures, names) for one in drawn]
        self._declare(number, hints, rounds=rounds, **data)

    def _load(self) -> None:
        self._round = 0

    @cached_property
    def _draw(self) -> Draw:
        data = self.data
        return Draw(data["pose"], data["vary"], data["figures"], data["rounds"][: data["fixed"]])

    @property
    def _opening(self) -> str:
        """The question of round 0 as HTML, if that round was drawn, and so is not in the text."""
        return self.data["rounds"][0]["html"] if self.data.get("fixed") == 0 else ""

    def _round_at(self, n: int) -> dict[str, Any]:
        """Return the stored form of round n. Once the grid is used up, its rounds come again."""
        stored = self.data["rounds"]
        if n < len(stored) or "pose" not in self.data:
            return stored[n % len(stored)]
        place = n - self.data["fixed"]
        drawn = self._draw.first(place + 1)
        return stored_form(drawn[place % len(drawn)], self.data["figures"], self.data["names"])

    def _prompt(self) -> Note:
        count, figures = np.size(self.data["rounds"][0]["expected"]), self.data["figures"]
        what = "a number" if count == 1 else f"{count} numbers, with commas between them"
        if figures is None:
            return said(f"Give {what}, exactly.")
        return said(f"Give {what}, to {figures} significant figures or in an exact form.")

    def _repr_mimebundle_(self, **options: Any) -> dict[str, Any]:
        bundle = super()._repr_mimebundle_(**options)
        if self._opening:
            bundle["text/html"] = f"<p>{self._opening}</p>{bundle['text/html']}"
        if len(self.data["rounds"]) > 1:
            call = f'fresh("{self.data["number"]}"'
            bundle["text/html"] += (
                f"<p>For other numbers, run <code>from simplexbook.exercises import fresh; {call})"
                f"</code> in a new cell. <code>{call}, 0)</code> brings these back.</p>"
            )
        return bundle

    def _read(self, answer: Any) -> tuple[Floats, ParsedArray | None] | Mark:
        """The values, and how they were typed if they are text. Or why they cannot be read."""
        current = self._round_at(self._round)
        count, typed = np.size(current["expected"]), None
        try:
            if isinstance(answer, str):
                naming = Naming(current.get("names", ()), self.data.get("units", ()))
                typed = read_numbers(answer, count, naming)
            values = as_floats(typed.values if typed else answer)
        except Unreadable as error:
            return unread(error)
        except (TypeError, ValueError):
            return Mark("unread", [self._prompt()])
        if isinstance(values, np.ndarray) and values.size == count and (abs(values) <= HUGE).all():
            return values.ravel(), typed
        return Mark("unread", [self._prompt()])

    def _mark(self, answer: Any) -> Mark:
        if isinstance(read := self._read(answer), Mark):
            return read
        current, figures = self._round_at(self._round), self.data["figures"]
        expected, (values, typed) = np.ravel(current["expected"]), read
        if typed is None:
            return mark_values(values, expected, current["mistakes"], figures)
        if (failure := mark_working(typed.working.chains, figures)) is not None:
            return with_remarks(failure, typed.remarks)
        mark = mark_chains(typed.chains, expected, current["mistakes"], figures)
        doubt = doubt_in(typed.working, mark, agreeing(expected, figures), values)
        if doubt is not None:
            return doubt
        if mark and typed.working.chains:
            mark = with_notes(mark, said(_ONLY_ARITHMETIC))
        mark = with_remarks(mark, typed.remarks)
        if not typed.reordered and all(entry.expr.is_Number for entry in typed.entries):
            return mark
        lines = [Line(entry.expr, as_written=True) for entry in typed.entries]
        return replace(mark, reading=as_read(lines).reading)


def fresh(number: str, round: int | None = None) -> Mark:
    """Pose a numeric exercise again with other numbers. `check` then marks against those.

    This is the next round, unless you name one. Round 0 has the numbers in the text.
    """
    exercise = find(number)
    if exercise is None:
        return too_early(number)
    if not isinstance(exercise, Number) or len(exercise.data["rounds"]) == 1:
        return tell("unread", f"Exercise {number} has no other numbers.")
    if round is not None and not (isinstance(round, int) and round >= 0):
        raise ValueError(f"round is {round!r}; pass a whole number, from 0")
    turn = exercise._round + 1 if round is None else round
    posed, exercise._round = exercise._round_at(turn), turn
    is_in_text = posed is exercise.data["rounds"][0] and not exercise._opening
    return tell("unread", "Back to the numbers in the text." if is_in_text else posed["question"])
