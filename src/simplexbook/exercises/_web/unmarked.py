"""What a homework's page may know of an exercise, and how it reads an answer with only that.

`public_part` names each thing that is published, so a new field of an exercise stays private.
The reading is done by the exercise's own methods, on a stand-in that has no answer.
"""

from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any

import sympy as sp

from simplexbook.algebra._api import (
    Line,
    SolutionReader,
    Vocabulary,
    from_data,
    to_data,
    without_remarks,
)

from .._feedback.mark import Mark, as_read, quoted, said, tell, with_remarks
from .._feedback.reading import read_answer
from .._kinds.algebra import Algebra
from .._kinds.choices import WrongLine
from .._kinds.exercise import Exercise, is_blank
from .._kinds.numbers import Number
from .._kinds.solve import Solve, preview_by

Data = Mapping[str, Any]

_MINUS = (
    "A line that begins with a minus sign may be a new step, or go on with the line above. Marking "
    "tries both. To be sure, put = before a new step, or end the line above with the minus sign."
)


def public_part(exercise: Exercise, round: int = 0) -> dict[str, Any]:
    """The symbols, the givens and the form of the answer, as JSON."""
    data = exercise.data
    return {"kind": data["kind"]} | _KINDS[data["kind"]][0](exercise, round)


def read(exercise: Data, answer: str) -> dict[str, Any]:
    """Reply with the `reading` of an answer, or with none and the reason in `html`."""
    if is_blank(answer):
        return tell("unread", "There is no answer here yet.").to_data()
    mark = _KINDS[exercise["kind"]][1](exercise, answer.strip())
    if not mark.reading:
        return mark.to_data()
    return mark.to_data() | {"reading": mark.reading_html() + mark.notes_html(), "html": ""}


def _of_algebra(exercise: Algebra, _: int) -> dict[str, Any]:
    """The problem gives way to a stand-in that has the same open indices."""
    problem = sp.Function("hidden")(*exercise._free)
    if isinstance(exercise._problem, sp.Rel):
        problem = sp.Le(problem, 0, evaluate=False)
    allowed = [key for key in ("symbols", "given", "names", "typed") if key in exercise.data]
    return {"problem": to_data(problem)} | {key: exercise.data[key] for key in allowed}


def _read_algebra(data: Data, answer: str) -> Mark:
    exercise = Algebra._from_data(dict(data))
    if isinstance(exercise._problem, sp.Rel):
        return as_read(exercise._read(answer))
    working, remarks = without_remarks(answer)
    written = read_answer(working, exercise._vocabulary, exercise._given)
    mark = replace(as_read(written.lines), notes=[said(_MINUS)] * bool(written.doubts))
    return with_remarks(mark, remarks)


def _of_solve(exercise: Solve, _: int) -> dict[str, Any]:
    problem = exercise._problem
    return {
        "symbols": list(map(to_data, problem.declared.symbols)),
        "given": list(map(to_data, problem.given)),
        "given_text": problem.given_text,
        "unknown": to_data(problem.unknown),
        "words": problem.words,
    }


def _read_solve(data: Data, answer: str) -> Mark:
    symbols, given = (list(map(from_data, data[key])) for key in ("symbols", "given"))
    vocabulary, unknown = Vocabulary(symbols, given=given), from_data(data["unknown"])
    reader = SolutionReader(data["words"], data["given_text"], vocabulary, unknown)
    return preview_by(reader, answer)


def _of_number(exercise: Number, round: int) -> dict[str, Any]:
    posed = exercise._round_at(round)
    form = {key: exercise.data[key] for key in ("figures", "units")}
    return form | {"count": len(posed["expected"]), "names": posed["names"]}


def _read_number(data: Data, answer: str) -> Mark:
    stand_in = {"expected": [0] * data["count"], "names": data["names"]}
    found = Number._from_data({**data, "rounds": [stand_in]})._read(answer)
    if isinstance(found, Mark):
        return found
    values, typed = found
    assert typed is not None
    working = typed.working.chains or typed.working.equations
    notes = ["What comes before that is taken as working."] * bool(working)
    if not all(entry.expr.is_Number for entry in typed.entries):
        notes.insert(0, f"That is {', '.join(f'{value:.8g}' for value in values)}.")
    mark = as_read([Line(entry.expr, as_written=True) for entry in typed.entries])
    return with_remarks(replace(mark, notes=list(map(quoted, notes))), typed.remarks)


def _of_wrong_line(exercise: WrongLine, _: int) -> dict[str, Any]:
    return {"lines": exercise.data["lines"]}


def _read_wrong_line(data: Data, answer: str) -> Mark:
    line = WrongLine._from_data(dict(data))._read(answer)
    return line if isinstance(line, Mark) else as_read([Line(sp.Integer(line))])


_KINDS: dict[str, tuple[Callable[..., dict[str, Any]], Callable[[Data, str], Mark]]] = {
    Algebra._kind: (_of_algebra, _read_algebra),
    Solve._kind: (_of_solve, _read_solve),
    Number._kind: (_of_number, _read_number),
    WrongLine._kind: (_of_wrong_line, _read_wrong_line),
}
