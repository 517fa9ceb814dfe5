"""Exercises whose answer is a number, or a list of them."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from simplexbook.algebra._api import Line, Naming, Unreadable, html_text, read_numbers

from .._feedback.equalities import doubt_in, mark_chains, mark_working
from .._feedback.mark import Mark, Note, said, tell, unread, with_remarks, with_statuses
from .._feedback.rounding import HUGE, agreeing, bands, mark_values
from .exercise import Exercise, find, too_early

Mistakes = Sequence[tuple[ArrayLike, str]]
Names = Sequence[str | Sequence[str]]
Round = tuple[str, ArrayLike, Mistakes] | tuple[str, ArrayLike, Mistakes, Names]
_ONLY_ARITHMETIC = "In the working before your answer, only the arithmetic was checked."


class Number(Exercise):
    """The answer is `expected`, to so many significant `figures`, or exactly if that is None.

    `mistakes` pairs wrong values with what went wrong. `fresh` holds further rounds, each a
    question, its answer, its mistakes and, if they differ, its names.

    `names` holds the labels that the answer may carry, as in `q = 0.9`. A list among them names one
    part of the answer, so `[["mean", "mu"], ["variance"]]` lets two numbers come in either order.
    `units` holds words that may follow a number and leave it unchanged. Other words are refused.
    """

    _kind = "number"

    def __init__(
        self,
        number: str,
        expected: ArrayLike,
        *,
        figures: int | None,
        hints: Sequence[str] = (),
        mistakes: Mistakes = (),
        fresh: Sequence[Round] = (),
        names: Names = (),
        units: Sequence[str] = (),
    ) -> None:
        posed = [(*given, names)[:4] for given in [("", expected, mistakes), *fresh]]
        rounds = [_round(figures, *given) for given in posed]  # type: ignore[arg-type]
        self._declare(number, hints, figures=figures, rounds=rounds, units=_listed(units, "units"))

    def _load(self) -> None:
        self._round = 0

    def _prompt(self) -> Note:
        count, figures = np.size(self.data["rounds"][0]["expected"]), self.data["figures"]
        what = "a number" if count == 1 else f"{count} numbers, with commas between them"
        if figures is None:
            return said(f"Give {what}, exactly.")
        return said(f"Give {what}, to {figures} significant figures or in an exact form.")

    def _repr_mimebundle_(self, **options: Any) -> dict[str, Any]:
        bundle = super()._repr_mimebundle_(**options)
        if len(self.data["rounds"]) > 1:
            call = f'from simplexbook.exercises import fresh; fresh("{self.data["number"]}")'
            bundle["text/html"] += (
                f"<p>For other numbers, run <code>{call}</code> in a new cell.</p>"
            )
        return bundle

    def _mark(self, answer: Any) -> Mark:
        current, figures = self.data["rounds"][self._round], self.data["figures"]
        expected, typed = np.ravel(current["expected"]), None
        try:
            if isinstance(answer, str):
                naming = Naming(current.get("names", ()), self.data.get("units", ()))
                typed = read_numbers(answer, expected.size, naming)
            values = np.asarray(typed.values if typed else answer, dtype=float).ravel()
        except Unreadable as error:
            return unread(error)
        except (TypeError, ValueError):
            return Mark("unread", [self._prompt()])
        if values.size != expected.size or not (np.abs(values) <= HUGE).all():
            return Mark("unread", [self._prompt()])
        if typed is None:
            return mark_values(values, expected, current["mistakes"], figures)
        if (failure := mark_working(typed.working.chains, figures)) is not None:
            return with_remarks(failure, typed.remarks)
        mark = mark_chains(typed.chains, expected, current["mistakes"], figures)
        doubt = doubt_in(typed.working, mark, agreeing(expected, figures), values)
        if doubt is not None:
            return doubt
        if mark and typed.working.chains:
            mark = replace(mark, notes=[*mark.notes, said(_ONLY_ARITHMETIC)])
        mark = with_remarks(mark, typed.remarks)
        if not typed.reordered and all(entry.expr.is_Number for entry in typed.entries):
            return mark
        lines = [Line(entry.expr, as_written=True) for entry in typed.entries]
        return replace(mark, reading=with_statuses(lines, []))


def fresh(number: str) -> Mark:
    """Pose a numeric exercise again with other numbers. `check` then marks against those."""
    exercise = find(number)
    if exercise is None:
        return too_early(number)
    if not isinstance(exercise, Number) or len(exercise.data["rounds"]) == 1:
        return tell("unread", f"Exercise {number} has no other numbers.")
    exercise._round = (exercise._round + 1) % len(exercise.data["rounds"])
    question = exercise.data["rounds"][exercise._round]["question"]
    return tell("unread", question or "Back to the numbers in the text.")


def _round(
    figures: int | None, question: str, expected: ArrayLike, mistakes: Mistakes, names: Names
) -> dict:
    """Return the stored form of one question, with its answer, mistakes, names and `bands`."""
    wanted = np.array(_short(expected, figures))
    known: list = [[_short(value, figures), why] for value, why in mistakes]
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
        "names": _listed(names, "names"),
        "bands": table,
    }


def _listed(words: Names, argument: str) -> list:
    if isinstance(words, str):
        raise TypeError(f"{argument} is one string; pass a list of them")
    return [word if isinstance(word, str) else list(word) for word in words]


def _short(values: ArrayLike, figures: int | None) -> list[float]:
    """Keep few enough digits that a fitted value is stored alike on every machine."""
    digits = 11 if figures is None else figures + 2
    return [
        float(f"{round(x, 14):.{digits}g}") + 0.0 for x in np.ravel(values).astype(float).tolist()
    ]
