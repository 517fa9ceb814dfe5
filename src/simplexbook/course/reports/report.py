"""What the teacher reads on the screen."""

import sys
from collections.abc import Mapping, Sequence

from ..homework.source import Question
from ..inbox.students import Student
from ..inbox.tables import printable
from ..runner.results import Result, by_cause
from .entries import Entry, by_student, noun_for

Item = str | list[str]
_LONGEST_QUOTE, _MOST_LINES_QUOTED = 2000, 40


def say(*lines: str) -> None:
    encoding = sys.stdout.encoding or "utf-8"
    for line in lines:
        print(printable(line).encode(encoding, "backslashreplace").decode(encoding), flush=True)


def say_result(label: str, result: Result) -> None:
    marks = result.marks
    earned = sum(mark.earned for mark in marks.values())
    possible = sum(mark.possible for mark in marks.values())
    reasons = {name: mark.problem or mark.reason for name, mark in marks.items()}
    notes = by_cause(reasons | result.problems)
    open_ = sum(mark.possible for mark in marks.values() if mark.verdict == "unread")
    total = f"{earned:g} of {possible:g}" + f", with {open_:g} for you to mark" * bool(open_)
    say(f"{label}: {total}", *(f"    {note}" for note in notes))


def say_lists(lists: Mapping[str, Sequence[Item]]) -> None:
    for heading, items in lists.items():
        if items:
            lines = (line for item in items for line in ([item] if isinstance(item, str) else item))
            say("", f"{heading} ({len(items)}):", *(f"    {line}" for line in lines))


def lists_to_review(entries: Sequence[Entry]) -> dict[str, Sequence[Item]]:
    noun = noun_for(next((entry.lab for entry in entries if entry.lab), None))
    students = {s: own for s, own in by_student(entries).items() if isinstance(s, Student)}
    late = {e.student: e.student for e in entries if e.student and e.student.late}.values()
    several = {s: own for s, own in students.items() if sum(bool(e.lab) for e in own) > 1}
    return {
        "Not graded": [f"{e.path}: {e.refusal}" for e in entries if e.refusal],
        "Late, with no penalty taken": [str(s) for s in late if s.late == "yes"],
        "Perhaps late": [f"{s}: {s.late}" for s in late if s.late != "yes"],
        f"Several {noun}s, of which the best counts": [
            f"{student}: {', '.join(f'{e.score:g}' for e in own if e.result)}"
            for student, own in several.items()
        ],
        "The published solution, word for word": [
            f"{entry.path}: {', '.join(entry.copied)}" for entry in entries if entry.copied
        ],
        "IDs to decide on. Type yes or no under accept_id": [
            f"{_whose(entry)}: {entry.id_doubt}" for entry in entries if entry.awaits_an_id
        ],
        "Answers for you to mark. Type each mark under its question": [
            _to_mark(entry, *answer) for entry in entries for answer in entry.answers_to_mark
        ],
    }


def _whose(entry: Entry) -> str:
    return f"{entry.student}, {entry.path}" if entry.student else entry.path


def _to_mark(entry: Entry, question: Question, typed: str, reason: str) -> list[str]:
    assert entry.answer_file
    version = entry.answer_file[1].version_of(question.name)
    return [
        f"{_whose(entry)}, {question.column}, out of {question.marks:g}: {reason}",
        *_quoted("typed:", typed),
        *_quoted("right:", question.right_answer(version)),
    ]


def _quoted(label: str, text: str) -> list[str]:
    lines = text[:_LONGEST_QUOTE].split("\n")
    if len(text) > _LONGEST_QUOTE or len(lines) > _MOST_LINES_QUOTED:
        lines = [*lines[:_MOST_LINES_QUOTED], "(the rest is in the file)"]
    return [f"    {'' if n else label:7}{line.strip()}" for n, line in enumerate(lines)]


def warnings(entries: Sequence[Entry]) -> list[str]:
    """What could make a mark wrong. These come last, where they are seen."""
    files: dict[str, list[str]] = {}
    for entry in entries:
        for warning in entry.warnings:
            files.setdefault(warning, []).append(entry.path)
    lines = [
        f"WARNING for {paths[0] if len(paths) == 1 else f'{len(paths)} files'}: {warning}."
        for warning, paths in files.items()
    ]
    if unmarked := sum(entry.counts and entry.lacks_a_written_mark for entry in entries):
        lines.append(
            f"WARNING: the written answer has no mark in {unmarked} of the rows that count. "
            "Type the marks into the grade file, and run the same command again."
        )
    if open_ := sum(entry.awaits_the_teacher for entry in entries):
        lines.append(
            f"WARNING: rows that wait for you: {open_}. Fill in the cells that their to_mark "
            "names in the grade file, and run the same command again."
        )
    if unknown := sum(bool(e.notebook and not e.notebook[1].version) for e in entries):
        lines.append(
            f"Notebooks that do not record their lab's version: {unknown}. "
            "Make sure that this is the copy of the book that handed them out."
        )
    return lines
