"""Reading a student's notebook leniently, and telling which lab it is and what it holds."""

import json
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from ..labs.lab import FORMAT, VERSION_NOTE, Lab

_LONGEST_BY_CHANCE = 100
_LEAST_SHARE = 0.2


class Ungradable(Exception):
    """A file that cannot be graded. The message goes into its row."""


@dataclass(frozen=True)
class Cell:
    number: int
    is_code: bool
    source: str
    grade_id: str | None


@dataclass(frozen=True)
class Submission:
    cells: list[Cell]
    lab_name: object
    format: object
    version: object


def read_submission(content: bytes) -> Submission:
    """Only the cells' text matters, so a notebook that breaks nbformat's schema is still read."""
    notebook = read_json(content, "notebook")
    listed = _at(notebook, "cells")
    if not isinstance(listed, list):
        raise Ungradable("not a notebook: it has no list of cells")
    cells = [_read_cell(number, cell) for number, cell in enumerate(listed, start=1)]
    identity = _at(notebook, "metadata", "simplexbook")
    noted = (note[1] for cell in cells if (note := VERSION_NOTE.search(cell.source)))
    version = _at(identity, "version") or next(noted, None)
    return Submission(cells, _at(identity, "lab"), _at(identity, "format"), version)


def read_json(content: bytes, kind: str) -> object:
    if not content.strip():
        raise Ungradable("the file is empty")
    try:
        return json.loads(content)
    except UnicodeDecodeError as error:
        raise Ungradable(f"not a valid {kind}: truncated, or not UTF-8 text") from error
    except (ValueError, RecursionError) as error:
        raise Ungradable(f"not a valid {kind}: truncated, or not JSON ({error})") from error


def _read_cell(number: int, cell: object) -> Cell:
    kind, source = _at(cell, "cell_type"), _at(cell, "source") or ""
    if kind not in ("code", "markdown", "raw"):
        raise Ungradable(f"not a valid notebook: cell {number} is of the unknown type {kind!r}")
    text = "".join(map(str, source)) if isinstance(source, list) else str(source)
    grade_id = _at(cell, "metadata", "nbgrader", "grade_id")
    return Cell(
        number,
        kind == "code",
        text.replace("\r\n", "\n"),
        grade_id if isinstance(grade_id, str) else None,
    )


def _at(content: object, *keys: str) -> object:
    for key in keys:
        content = content.get(key) if isinstance(content, dict) else None
    return content


def recognise(submission: Submission, labs: Sequence[Lab], expected: Lab | None = None) -> Lab:
    """The lab that the metadata names, or else the one whose own lines the notebook holds.

    Failing both, it is the `expected` one if it defines a function that this asks for.
    """
    if isinstance(submission.format, int) and submission.format > FORMAT:
        raise Ungradable(f"it has lab format {submission.format}: upgrade simplexbook to grade it")
    if submission.lab_name is not None:
        for lab in labs:
            if lab.name == submission.lab_name:
                return lab
        raise Ungradable(
            f"this book has no lab {submission.lab_name}: grade in the copy that handed it out"
        )
    lines = _lines(cell.source for cell in submission.cells)
    shares = [_share_found(lab, labs, lines) for lab in labs]
    if max(shares, default=0) >= _LEAST_SHARE:
        return labs[shares.index(max(shares))]
    asked = [f"def {name}(" for q in expected.questions for name in q.functions] if expected else []
    if expected and any(line.startswith(tuple(asked)) for line in lines):
        return expected
    raise Ungradable("not one of the labs")


def _share_found(lab: Lab, labs: Sequence[Lab], lines: set[str]) -> float:
    others = _lines(cell.source for other in labs if other is not lab for cell in other.blank.cells)
    own = _lines(cell.source for cell in lab.blank.cells) - others
    return sum(map(len, own & lines)) / max(sum(map(len, own)), 1)


def _lines(sources: Iterable[str]) -> set[str]:
    return {line.strip() for source in sources for line in source.splitlines()} - {""}


def copied_answers(submission: Submission, lab: Lab) -> list[str]:
    """The answers that are the source's own, apart from spacing and comments.

    Honest work often matches a solution of one line, so those count only beside a longer match.
    """
    theirs = squeezed("\n".join(cell.source for cell in submission.cells))
    solutions = {question.name: question.solution for question in lab.questions}
    solutions |= {essay.name: lab.solved.cells[essay.place].source for essay in lab.essays}
    blank = squeezed("\n".join(cell.source for cell in lab.blank.cells))
    found = {
        name: text.strip()
        for name, text in solutions.items()
        if squeezed(text) in theirs and squeezed(text) not in blank
    }
    telling = any("\n" in text or len(text) > _LONGEST_BY_CHANCE for text in found.values())
    return list(found) if telling else []


def squeezed(text: str) -> str:
    """Code without its comments and its spacing."""
    return re.sub(r"#.*|\s", "", text)
