"""Exercises whose answer is a function."""

import copy
import inspect
import math
import traceback
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from typing import Any

import numpy as np

from .._feedback.mark import Mark, Note, quoted, said, tell, verbatim
from .._feedback.programs.cost import Counted
from .._feedback.programs.printing import MOST_SHOWN, EndlessPrinting, Printing
from .._feedback.programs.results import brief, side_by_side
from .._feedback.values import ROUNDING_NOISE, Difference, compare
from .._feedback.watch import calls_made, changed_an_array, peak_memory
from .exercise import BLANK, Exercise
from .sources import Program, defined, function_name, source_of

_ANSWER_FILE = "<your code>"
_NOT_IN_A_BROWSER = ("scipy", "sklearn")
_PROBLEMS = {
    "not numbers": "it should return numbers",
    "complex": "the result holds complex numbers, and should be real",
    "not finite": "the result holds inf or NaN; look for an overflow, or the log of 0",
    "sign": "the sign is wrong",
}
_TOO_MUCH_MEMORY = (
    "its results so far are right, but it uses far more memory than it needs; "
    "look for a matrix that you can do without"
)
_TOO_MUCH_WORK = (
    "its results so far are right, but it does far more arithmetic than it needs; "
    "look for a loop that goes over a whole array in every round"
)


class Code(Exercise):
    """The answer is a function that does what `solution` does, on each tuple that `cases()` gives.

    These functions, those in `provided` and the wrong ones in `mistakes` are kept as source, and
    may use only `np`, `sb` and what is `provided`. An entry may differ from the expected e by
    `tolerance * abs(e) + floor`. `without` names what may not be called, such as "sb.ilr" or all of
    "sb". `memory` is the most bytes that one call may use, and `work` is the most numbers that its
    arithmetic may read.
    """

    _kind = "code"

    def __init__(
        self,
        number: str,
        solution: Callable,
        cases: Callable[[], Iterable[tuple]],
        *,
        hints: Sequence[str],
        mistakes: Sequence[tuple[Callable, str]] = (),
        provided: Sequence[Callable] = (),
        without: Sequence[str] = (),
        memory: int | None = None,
        tolerance: float = 1e-7,
        floor: float = ROUNDING_NOISE,
        work: int | None = None,
    ) -> None:
        self._declare(
            number,
            hints,
            name=solution.__name__,
            starter=f"def {solution.__name__}{inspect.signature(solution)}:\n    return ...\n",
            solution=source_of(solution),
            cases=source_of(cases),
            provided=[source_of(function) for function in provided],
            mistakes=[[source_of(function), why] for function, why in mistakes],
            without=[*_NOT_IN_A_BROWSER, *without],
            memory=memory,
            tolerance=tolerance,
            floor=floor,
            **({} if work is None else {"work": work}),
        )

    @property
    def solution(self) -> Program:
        """The model answer, which can be called, and which a notebook shows as code."""
        return Program(self.data["solution"], self._define(self.data["solution"]))

    def _prompt(self) -> Note:
        names = ["np", "sb", *map(function_name, self.data["provided"])]
        *first, last = (name for name in names if name not in self.data["without"])
        barred = [name for name in self.data["without"] if "." in name]
        limit = f", but not {' or '.join(barred)}" if barred else ""
        return said(f"You may use {', '.join(first)}{' and ' * bool(first)}{last}{limit}.")

    def _namespace(self) -> dict[str, Any]:
        import simplexbook

        names = {"np": np, "sb": simplexbook, "display": print, "__name__": "answer"}
        for source in self.data["provided"]:
            exec(source, names)
        return names

    def _define(self, source: str) -> Callable:
        return defined(source, self._namespace())

    def _mark(self, answer: Any) -> Mark:
        printing = Printing()
        try:
            mark = self._judge(answer, printing)
        except EndlessPrinting:
            return tell("unread", "Your code was stopped, because it printed without end.")
        if not printing.was_cut:
            return mark
        notes = [*mark.notes, said(f"Only the first {MOST_SHOWN:,} characters printed are shown.")]
        if mark.verdict == "wrong" and printing.latest:
            notes.append(verbatim(f"For this input, it printed\n{printing.latest}"))
        return Mark(mark.verdict, notes)

    def _judge(self, answer: Any, printing: Printing) -> Mark:
        function = answer
        if isinstance(answer, str):
            names = self._namespace()
            try:
                with printing.call():
                    exec(compile(answer, _ANSWER_FILE, "exec"), names)
            except (Exception, SystemExit) as error:
                return _not_run(error)
            function = names.get(self.data["name"])
        if not callable(function):
            return tell(
                "unread", f"Define a function called {self.data['name']}, and do not call it."
            )
        solution, counted = self.solution.function, self._counted(answer)
        for arguments in map(tuple, self._define(self.data["cases"])()):
            # Work is counted first, because that stops a slow call early.
            if counted and (problem := self._waste(counted, arguments)):
                printing.latest = ""
                return _wrong(problem, _the_input(solution, arguments))
            if (mark := self._try(function, solution, arguments, printing)) is not None:
                return mark
            measured = partial(counted.exceeds, math.inf) if counted else function
            if self._is_too_large(measured, arguments):
                return _wrong(_TOO_MUCH_MEMORY, _the_input(solution, arguments))
        return tell("right", "Correct, on every input that was tried.")

    def _counted(self, answer: Any) -> Counted | None:
        """Return the copy of the answer whose cost is measured, if that is limited."""
        if not (self.data["memory"] or "work" in self.data):
            return None
        try:
            with Printing(room=0).call():
                if isinstance(answer, str):
                    return Counted(answer, self.data["name"], self._namespace())
                return Counted.from_function(answer)
        except Exception:  # it is no plain function, or Python has not kept its source
            return None

    def _waste(self, counted: Counted, arguments: tuple) -> str | None:
        """Say what is wrong, if a call exceeds `work`."""
        if "work" not in self.data:
            return None
        exceeds = partial(counted.exceeds, self.data["work"])
        if not _run(exceeds, arguments):
            return None
        return _TOO_MUCH_MEMORY if self._is_too_large(exceeds, arguments) else _TOO_MUCH_WORK

    def _is_too_large(self, function: Callable, arguments: tuple) -> bool:
        limit = self.data["memory"]
        return bool(limit) and peak_memory(lambda: _run(function, arguments)) > limit

    def _try(
        self, function: Callable, solution: Callable, arguments: tuple, printing: Printing
    ) -> Mark | None:
        """Run one case. Return None if it passes, or else the mark."""
        expected, copies = _run(solution, arguments), copy.deepcopy(arguments)
        try:
            with printing.call(), np.errstate(all="ignore"), calls_made() as called:
                result = function(*copies)
        except ImportError as error:
            return _not_run(error)
        except (Exception, SystemExit) as error:
            given = _the_input(solution, arguments)
            return _wrong("your function raised an error", _failure(error), given)
        if result is ...:
            return BLANK
        if result is None:
            return _wrong("your function returned nothing; is its return missing")
        if unavailable := [name for name in _NOT_IN_A_BROWSER if name in called]:
            words = f"Your function calls {unavailable[0]}, so it was not marked."
            return Mark("unread", [said(words), self._prompt()])
        if forbidden := [name for name in self.data["without"] if name in called]:
            return _wrong(f"your function calls {forbidden[0]}, and this one is for you to write")
        if difference := self._difference(result, expected):
            wanted = np.where(np.abs(expected) < self.data["floor"], 0, expected)
            inputs = _by_name(solution, arguments)
            values = verbatim(side_by_side(result, wanted, self._allowed(expected), inputs))
            problem = _describe(difference, result, expected)
            given = _the_input(solution, arguments)
            return _wrong(problem, *self._known_mistake(function), given, values)
        if changed_an_array(arguments, copies):
            problem = "your function changed an array that it was given; look for += or -="
            return _wrong(problem, _the_input(solution, arguments))
        return None

    def _allowed(self, expected: object) -> np.ndarray:
        sizes = np.abs(np.asarray(expected, dtype=float))
        return self.data["tolerance"] * sizes + self.data["floor"]

    def _difference(self, result: object, expected: object) -> Difference | None:
        return compare(result, np.asarray(expected, dtype=float), self._allowed(expected))

    def _known_mistake(self, function: Callable) -> list[Note]:
        """Return the explanation of the first of `mistakes` that gives `function`'s results."""
        cases = [tuple(arguments) for arguments in self._define(self.data["cases"])()]
        for source, why in self.data["mistakes"]:
            mistake = self._define(source)
            try:
                if not any(self._difference(_run(function, a), _run(mistake, a)) for a in cases):
                    return [said(why)]
            except (Exception, SystemExit):  # an error matches no known mistake
                continue
        return []


def _run(function: Callable, arguments: tuple) -> Any:
    """Call `function` on copies of `arguments`, and show nothing that it prints."""
    with Printing(room=0).call(), np.errstate(all="ignore"):
        return function(*copy.deepcopy(arguments))


def _wrong(problem: str, *details: Note) -> Mark:
    return Mark("wrong", [said(f"Not yet: {problem}."), *details])


def _not_run(error: BaseException) -> Mark:
    return Mark("unread", [said("Your code could not be run."), _failure(error)])


def _by_name(solution: Callable, arguments: tuple) -> dict[str, Any]:
    return dict(zip(inspect.signature(solution).parameters, arguments, strict=False))


def _the_input(solution: Callable, arguments: tuple) -> Note:
    shown = (f"{name} = {brief(x)}" for name, x in _by_name(solution, arguments).items())
    return verbatim("\n".join(["The input was", *shown]))


def _describe(difference: Difference, result: Any, expected: Any) -> str:
    if difference.kind == "shape":
        return f"the result has shape {np.shape(result)}, and should have {np.shape(expected)}"
    return _PROBLEMS.get(difference.kind, "the result is wrong")


def _failure(error: BaseException) -> Note:
    lines = [
        f.lineno for f in traceback.extract_tb(error.__traceback__) if f.filename == _ANSWER_FILE
    ]
    if isinstance(error, SyntaxError):
        return quoted(f"Line {error.lineno}: {type(error).__name__}: {error.msg}")
    return quoted(f"{f'Line {lines[-1]}: ' if lines else ''}{type(error).__name__}: {error}"[:600])
