"""What an answer to a homework's question has earned, and an answer that earns all of it."""

from collections.abc import Iterator, Mapping, Sequence
from contextvars import copy_context
from typing import Any, NamedTuple

import sympy as sp

from simplexbook.algebra._api import Finding, Judge, Judged, relation, without_remarks

from .._feedback.causes import is_sought
from .._feedback.forms import same_form
from .._feedback.limit import finished, in_time
from .._feedback.mark import Mark, Verdict
from .._feedback.outlines import outline, restates
from .._feedback.reading import with_backslashes
from .algebra import Algebra
from .exercise import BLANK, Exercise
from .solve import Solve

_PADDED = "It is true, but may be no more than the question with something added."


class Credit(NamedTuple):
    """A `verdict`, the first `bad_line` as it was read, and whether to give part marks.

    `reason` is for the teacher, since it may give the answer away.
    """

    verdict: Verdict
    reason: str = ""
    bad_line: str = ""
    is_partly_right: bool = False
    is_blank: bool = False


def credit_for(exercise: Exercise, answer: str) -> Credit:
    """Mark `answer`. It is partly right if it has a sound step, or too few figures."""
    context = copy_context()
    context.run(is_sought.set, False)
    mark = context.run(exercise._check, answer)
    if mark.verdict == "unread":
        return Credit("unread", _in_words(mark), is_blank=mark is BLANK)
    if mark:
        is_padded = isinstance(exercise, Algebra) and in_time(lambda: _is_padded(exercise, answer))
        return Credit("right") if is_padded is False else Credit("unread", _PADDED)
    has_a_step = in_time(lambda: _is_partly_right(exercise, answer, mark))
    if isinstance(has_a_step, Mark):
        return Credit("unread", _in_words(has_a_step))
    bad = (
        line.plain_row().removeprefix("⇒").strip()
        for line, status in mark.reading
        if status == "fails"
    )
    return Credit(mark.verdict, _in_words(mark), next(bad, ""), has_a_step)


def right_answer(data: Mapping[str, Any]) -> str:
    """A right answer to an exercise's `data`, as it is typed. A number's is its first round's."""
    if "solution" in data:
        return data["solution"].strip()
    if "replies" in data:
        return next(reply["answer"] for reply in data["replies"] if reply["verdict"] == "right")
    return ", ".join(f"{value:.12g}" for value in data["rounds"][0]["expected"])


def _in_words(mark: Mark) -> str:
    return mark.notes[0].text if mark.notes else ""


def _is_partly_right(exercise: Exercise, answer: str, mark: Mark) -> bool:
    if isinstance(exercise, Solve):
        return any(_steps_in_solving(exercise, with_backslashes(answer)))
    if not isinstance(exercise, Algebra):
        return mark.verdict == "unfinished"
    if isinstance(exercise._problem, sp.Rel):
        return any(_steps_between(exercise, answer))
    found = exercise._trace(without_remarks(answer)[0])
    stop = found.failing_line or len(found.chain.exprs)
    lines = [found.chain.exprs[n] for n in found.main[1:] if n < stop]
    model = [line.expr for line in exercise._read(exercise.data["solution"])]
    return any(_is_a_step(line, [exercise._problem], model, exercise._given) for line in lines)


def _is_padded(exercise: Algebra, answer: str) -> bool:
    """Whether an answer that passes does none of the work that the solution does."""
    problem, solution = exercise._problem, exercise.data["solution"]
    if isinstance(problem, sp.Rel):
        return not any(_steps_between(exercise, answer)) and any(_steps_between(exercise, solution))
    if not exercise._is_finished(sp.Mul(2, problem, evaluate=False)):
        return False
    last = exercise._trace(without_remarks(answer)[0]).answer.expr
    return restates(last, problem) and not restates(exercise._forms[-1], problem)


def _is_a_step(
    line: sp.Basic, asked: Sequence[sp.Basic], model: Sequence[sp.Basic], given: Sequence[sp.Rel]
) -> bool:
    """Whether a sound line does more than restate what was `asked`.

    The `model` solution may add something on purpose, as in multiplying above and below.
    """
    own = outline(line, given)
    if any(own == outline(formula, given) for formula in asked):
        return False
    if any(own == outline(formula, given) for formula in model):
        return True
    return not any(restates(line, formula, given) for formula in asked)


def _before_the_fault(found: Judged) -> Iterator[Finding]:
    for finding in found.findings:
        if finding.is_bad:
            return
        yield finding


def _steps_in_solving(exercise: Solve, answer: str) -> Iterator[bool]:
    """An identity is idle, unless it works on a side of the equation."""
    problem = exercise._problem
    solution = problem.read(exercise.data["solution"])
    model = [relation(*one.sides[:2]) for one in solution if one.sides[1:]]
    sides = [side for one in problem.equations for side in one.args if not _is_one_name(side)]
    for finding in _before_the_fault(problem.judge(problem.read(answer))):
        left, right = finding.left.expr, finding.right.expr
        if finding.kind == "equation":
            equation = sp.Eq(left, right, evaluate=False)
            yield _is_a_step(equation, problem.equations, model, problem.given)
        elif finding.sign == "=" and any(same_form(left, side) for side in sides):
            yield _is_a_step(right, [left], (), problem.given)


def _is_one_name(expr: sp.Basic) -> bool:
    return not outline(expr).parts


def _steps_between(exercise: Algebra, answer: str) -> Iterator[bool]:
    """A step of an inequality lies between its two sides, and restates neither."""
    argument, given = exercise._argument, tuple(exercise._given)
    low, high = ends = exercise._problem.lts, exercise._problem.gts
    model = [side.expr for side in argument.drafted(exercise.data["solution"]).sides]

    def holds(left: sp.Expr, sign: str, right: sp.Expr) -> bool:
        return finished(Judge(given, is_answer=True).decide(left, sign, right, given)).holds

    for finding in _before_the_fault(argument.follow(answer)):
        for line in (finding.left.expr, finding.right.expr):
            held = [end for end in ends if not _is_a_step(line, [end], model, given)]
            is_idle = len(held) == 2 or any(holds(line, "=", end) for end in held)
            yield not is_idle and holds(low, "<=", line) and holds(line, "<=", high)
