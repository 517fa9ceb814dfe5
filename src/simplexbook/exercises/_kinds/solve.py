"""Exercises that ask for an equation to be solved."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property

import sympy as sp

from simplexbook.algebra._api import (
    LATEX,
    PLAIN,
    Judged,
    Line,
    Problem,
    SolutionReader,
    Unreadable,
    arrays,
    counterexample,
)

from .._feedback.limit import finished, in_time
from .._feedback.mark import Mark, Note, correct, quoted, said, tell, unread
from .._feedback.own_working import all_notes, shown
from .._feedback.reading import with_backslashes
from .exercise import Exercise
from .symbols import symbols_note

_REMAINDERS = {
    "not alone": "The last line should have {} alone on one side.",
    "on both sides": "{} is still on both sides.",
    "a derivative": "A derivative is still to be worked out.",
    "another unknown": "The value of {} still holds another unknown.",
}


def preview_by(reader: SolutionReader, answer: str) -> Mark:
    return shown(Judged(reader.read(with_backslashes(answer))))


class Solve(Exercise):
    """The reader solves `equation` for `unknown`, where `given` holds. All three are text.

    The equation may be several, one to a line. An answer is right if each of its lines follows,
    the last has the unknown alone on one side, and that value satisfies the equation. `solution`
    and the wrong answers in `mistakes` are typed as a reader would type them.

    >>> from simplexbook.exercises import check
    >>> _ = Solve("0.2", "a/r = b/(1 - r)", "r", "a, b > 0", solution="r = a/(a + b)", hints=[])
    >>> check("0.2", "a(1 - r) = b r").verdict, check("0.2", "r = 1/(1 + b/a)").verdict
    ('unfinished', 'right')
    """

    _kind = "solve"

    def __init__(
        self,
        number: str,
        equation: str,
        unknown: str,
        given: str = "",
        *,
        solution: str,
        hints: Sequence[str] = (),
        mistakes: Mapping[str, str] = {},
    ) -> None:
        texts = {"equation": equation, "unknown": unknown, "given": given, "solution": solution}
        for name, text in texts.items():
            if not isinstance(text, str):
                raise TypeError(f"{name} is {text!r}, of type {type(text).__name__}; pass a string")
        self.data = {name: with_backslashes(text) for name, text in texts.items()}
        wrong = [[with_backslashes(text), why] for text, why in mistakes.items()]
        self.data["mistakes"] = wrong
        if not (mark := self._mark_working(self.data["solution"])):
            raise ValueError(f"solution would not be marked right.\n{mark!r}")
        for text, _ in wrong:
            self._problem.read(text)
        self._declare(number, hints, **self.data)

    @cached_property
    def _problem(self) -> Problem:
        return Problem(*(self.data[name] for name in ("equation", "unknown", "given", "solution")))

    @property
    def _given(self) -> Sequence[sp.Rel]:
        return self._problem.given

    def _about_unknown(self, words: str) -> Note:
        line = Line(self._problem.unknown)
        return said(words.format(f"${line.latex()}$"), words.format(line.plain()))

    def _prompt(self) -> Note:
        problem = self._problem
        wholes = sp.Tuple(*problem.equations, *problem.given).atoms(arrays.Array)
        words = "Type one equation, or one for each step. End with the unknown alone on one side."
        return symbols_note(problem.declared.symbols, wholes, words)

    def _preview(self, answer: str) -> Mark:
        return preview_by(self._problem, answer)

    def _mark(self, answer: object) -> Mark:
        lines = answer if isinstance(answer, list | tuple) else [answer]
        if not all(isinstance(line, str) for line in lines):
            return tell("unread", "Give the answer as text, in quotes.")
        try:
            return in_time(lambda: self._mark_working(with_backslashes("\n".join(map(str, lines)))))
        except Unreadable as error:
            return unread(error)

    def _mark_working(self, answer: str) -> Mark:
        problem = self._problem
        found = problem.judge(problem.read(answer))
        notes, result = all_notes(found), problem.result(found.statements)
        if found.fault:
            return shown(found, found.verdict, *notes, *self._causes(found, result))
        if remainder := problem.remainder(result):
            words = f"Right so far, but not finished. {_REMAINDERS[remainder]}"
            return shown(found, "unfinished", self._about_unknown(words), *notes)
        converse = finished(problem.converse(result))
        if converse.verdict == "false":
            names = ["its left side is", "and its right side is"]
            where = [
                counterexample(converse.comparisons, names, n)
                for n in (LATEX, PLAIN)
                if converse.comparisons
            ]
            headline = said(
                "Not yet: every line follows, but a value does not satisfy the equation."
            )
            return shown(found, "wrong", headline, *([said(*where)] if where else []))
        if not converse.holds:
            words = f"Every line follows, but the result cannot be put back: {converse.obstacle}."
            return shown(found, "unread", quoted(words))
        is_proved = found.is_proved and converse.verdict == "proved"
        return shown(found, "right", correct(is_proved), *notes)

    def _causes(self, found: Judged, result: Sequence[sp.Eq]) -> Iterator[Note]:
        """Name the author's mistake that says the same as the line that failed."""
        problem, fault = self._problem, found.fault
        assert fault is not None
        is_last = fault.right in [
            side for one in found.statements[-len(result) :] for side in one.sides
        ]
        failed = result if is_last else [sp.Eq(fault.left.expr, fault.right.expr, evaluate=False)]
        for text, why in self.data["mistakes"] if fault.status == "fails" else ():
            if problem.is_same(failed, problem.result(problem.read(text))):
                yield said(why)
                return
