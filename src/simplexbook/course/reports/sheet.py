"""The grade file: its rows, and the marks and decisions that a teacher types into it."""

import os
from collections.abc import Sequence
from pathlib import Path

from simplexbook.publish.errors import PublishError
from simplexbook.publish.files import digest

from ..homework.versions import normalised_id
from ..inbox.answers import written_answer
from ..inbox.assignments import Assignments
from ..inbox.tables import Table, as_text, number_in, printable, read_csv
from ..labs.lab import COLUMNS, LAST_COLUMNS, Lab
from .entries import Entry, labs_in
from .journal import Journal

Row = dict[str, str]

ACCEPT_ID = "accept_id"
# `to_mark` names the cells of its row that are the teacher's to fill in.
_HOMEWORK_COLUMNS = ("typed_id", "to_mark", ACCEPT_ID)
_DECISIONS = {"yes": True, "no": False}


def sheet_of(entries: Sequence[Entry]) -> Table:
    labs = [lab for _, lab in sorted(labs_in(entries).items())]
    questions = [question.column for lab in labs for question in lab.questions]
    essays = [e.name for lab in labs if isinstance(lab, Lab) for e in lab.essays if e.marks]
    last = (*LAST_COLUMNS, *_HOMEWORK_COLUMNS * any(entry.answer_file for entry in entries))
    header = list(dict.fromkeys([*COLUMNS, *questions, *essays, *last]))
    rows = [[_cell(values.get(name, "")) for name in header] for values in map(_values, entries)]
    return Table([list(map(_cell, header)), *rows])


def _values(entry: Entry) -> dict[str, str | float]:
    student = entry.student
    return {
        "submission": entry.path,
        "lab": entry.lab.name if entry.lab else "",
        "score": "" if entry.is_waiting else entry.score,
        "possible": entry.lab.possible if entry.lab else 0,
        "problem": " | ".join(entry.problems),
        **{name: mark.earned for name, mark in entry.marks.items() if mark.verdict != "unread"},
        **entry.written,
        "copied": " ".join(entry.copied),
        "student": student.name if student else "",
        "student_id": entry.student_id,
        "late": student.late if student else "",
        "counted": "yes" if entry.counts else "no",
    } | (_homework_values(entry) if entry.answer_file else {})


def _homework_values(entry: Entry) -> dict[str, str | float]:
    decision = next(
        (word for word, is_so in _DECISIONS.items() if is_so is entry.is_id_accepted), ""
    )
    cells = [
        *sorted({*entry.undecided, *entry.written}),
        *[ACCEPT_ID] * bool(entry.id_doubt or decision),
    ]
    return {"typed_id": entry.typed_id, "to_mark": " ".join(cells), ACCEPT_ID: decision}


def _teachers_cells(row: Row, book: Assignments) -> set[str]:
    if row.get("lab") in book.homeworks:
        return set(row.get("to_mark", "").split())
    marks = row.keys() - {*COLUMNS, *LAST_COLUMNS, *_HOMEWORK_COLUMNS}
    return book.essays if any(row[name].strip() for name in marks) else set()


def _cell(value: str | float) -> str:
    return as_text(printable(value)) if isinstance(value, str) else f"{value:g}"


def rows_of(table: Table) -> list[Row]:
    header, *rows = table.rows
    return [dict(zip(header, row, strict=False)) for row in rows]


def row_fingerprint(row: Row, book: Assignments) -> bytes:
    """A form of the row that stays the same if marks are typed in or a spreadsheet saves it."""
    cells = {name: cell.strip().lstrip("'") for name, cell in row.items()}
    free = {*_teachers_cells(row, book), "student_id", "typed_id", ACCEPT_ID}
    kept = {name for name in cells if cells[name]} - free
    values = [(name, number_in(cells[name]) or cells[name]) for name in sorted(kept)]
    return ascii(values).encode()


def read_typed_marks(
    path: Path, entries: Sequence[Entry], book: Assignments, journal: Journal, overwrite: bool
) -> None:
    """Read the teacher's marks from an earlier grade file, and refuse if more would be lost."""
    if not os.path.lexists(path):
        return
    try:
        rows = rows_of(read_csv(path))
    except PublishError:
        if not overwrite and journal.path.exists():
            raise
        rows = []
    if not overwrite and (loss := _loss(rows, entries, book, journal)):
        raise PublishError(f"{path} exists, {loss}: choose another --out, or add --overwrite")
    by_file = {(row.get("submission"), row.get("lab")): row for row in rows}
    for entry in entries:
        if entry.lab and (row := by_file.get((_cell(entry.path), _cell(entry.lab.name)))):
            _read_written_marks(path, row, entry)
            _read_decision(path, row, entry, journal)
            _check_answers_are_as_marked(path, entry, journal, overwrite)


def answers_of(entry: Entry) -> dict[str, str]:
    """A digest of each answer that the teacher can mark, for the journal to remember."""
    texts = {}
    if entry.notebook:
        lab, notebook = entry.notebook
        texts = {e.name: written_answer(notebook, lab, e) for e in lab.essays if e.marks}
    elif entry.answer_file:
        homework, file = entry.answer_file
        texts = {
            q.column: f"{file.version_of(q.name) if q.rounds else ''} {file.typed(q.name)}"
            for q in homework.questions
            if q.column in entry.written or q.column in entry.undecided
        }
        if entry.id_doubt or entry.is_id_accepted is not None:
            texts[ACCEPT_ID] = normalised_id(file.student)
    return {_topic(entry, column): digest(text) for column, text in texts.items()}


def _topic(entry: Entry, column: str) -> str:
    return f"answer {entry.lab and entry.lab.name} {column} {entry.path}"


def _has_changed(entry: Entry, column: str, journal: Journal) -> bool:
    topic = _topic(entry, column)
    return journal.recall(topic)[-1:] not in ([], [answers_of(entry)[topic]])


def _check_answers_are_as_marked(
    path: Path, entry: Entry, journal: Journal, overwrite: bool
) -> None:
    """Refuse a typed mark if its answer has changed. Moodle keeps a resubmitted file's path."""
    for column in [column for column in entry.written if _has_changed(entry, column, journal)]:
        if not overwrite:
            raise PublishError(
                f"{path} has your mark for {column} in {entry.path}, but that answer has "
                "changed since. Empty the cell, run this again, and mark the new answer"
            )
        if entry.answer_file:
            del entry.written[column]


def _loss(rows: list[Row], entries: Sequence[Entry], book: Assignments, journal: Journal) -> str:
    if not (journal.path.exists() and rows and "submission" in rows[0]):
        return f"and {journal.path.name} has no record of it"
    for row in rows:
        if not journal.wrote(row_fingerprint(row, book)):
            return f"and the row of {row.get('submission', '')} was edited"
    students = {(row["student_id"], row["lab"]) for row in rows_of(sheet_of(entries))}
    for row in dropped(rows, entries):
        is_marked = any(
            row.get(name, "").strip() for name in _teachers_cells(row, book) - {ACCEPT_ID}
        )
        is_resubmitted = row.get("student_id") and (row["student_id"], row["lab"]) in students
        if is_marked or not is_resubmitted:
            return f"with a row for {row['submission']} that this run would drop"
    return ""


def dropped(rows: list[Row], entries: Sequence[Entry]) -> list[Row]:
    """The old grade file's rows for notebooks that are not among `entries`."""
    files = {(_cell(entry.path), _cell(entry.lab.name)) for entry in entries if entry.lab}
    return [r for r in rows if r.get("lab") and (r.get("submission"), r["lab"]) not in files]


def _read_written_marks(path: Path, row: Row, entry: Entry) -> None:
    most = {essay.name: essay.marks for essay in entry.notebook[0].essays} if entry.notebook else {}
    if entry.answer_file:
        asked = row.get("to_mark", "").split()
        most = {q.column: q.marks for q in entry.answer_file[0].questions if q.column in asked}
    for column, marks in most.items():
        if marks and (typed := row.get(column, "").strip()):
            mark = number_in(typed)
            if mark is None or not 0 <= mark <= marks:
                raise PublishError(
                    f"{path} gives {entry.path} {typed!r} for {column}: "
                    f"write a number from 0 to {marks:g}"
                )
            entry.written[column] = mark


def _read_decision(path: Path, row: Row, entry: Entry, journal: Journal) -> None:
    """A decision lapses if the file comes again with another ID."""
    typed = row.get(ACCEPT_ID, "").strip()
    if not (entry.answer_file and typed and ACCEPT_ID in row.get("to_mark", "").split()):
        return
    if typed.casefold() not in _DECISIONS:
        raise PublishError(f"{path} gives {entry.path} {typed!r} for {ACCEPT_ID}: write yes or no")
    entry.is_id_accepted = _DECISIONS[typed.casefold()]
    if _has_changed(entry, ACCEPT_ID, journal):
        entry.is_id_accepted = None
