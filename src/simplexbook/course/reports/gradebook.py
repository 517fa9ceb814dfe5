"""One mark for each student of the roster, and an account of everyone who needs a look."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from simplexbook.publish.errors import PublishError

from ..homework.source import Homework
from ..inbox import canvas, moodle
from ..inbox.assignments import Assignment
from ..inbox.roster import Roster, RosterRow
from ..inbox.students import Student
from ..inbox.tables import number_in, number_text, read_csv
from .entries import Entry, by_student, noun_for
from .journal import Journal

_MISSING = "Missing, and left as they were"
_UNMATCHED = "Unmatched, and so not in the gradebook"
_DOUBTED = "Perhaps marked wrongly, and left as they were. --overwrite gives these marks"
_CHANGED = (
    "Changed on the platform since we gave this mark, and left so. --overwrite puts ours back"
)


def read_roster(path: Path, column: str | None, lab: Assignment) -> Roster:
    table = read_csv(path)
    width = len(table.rows[0])
    for number, row in enumerate(table.rows, start=1):
        if "".join(row[width:]).strip() and width > 2:
            raise PublishError(f"{path}, row {number}, has more cells than the header")
    try:
        if canvas.is_gradebook(table):
            return canvas.read_gradebook(table, column, _names_of(lab), lab.title)
        if moodle.is_worksheet(table):
            return moodle.read_worksheet(table, column)
    except PublishError as error:
        raise PublishError(f"{path}: {error}") from error
    raise PublishError(
        f"{path} does not start like Canvas's gradebook (Student, ID, …) or Moodle's grading "
        "worksheet (Identifier, …, and a row for Participant N). Give the file as it was exported"
    )


def _names_of(lab: Assignment) -> list[str]:
    """A platform may call hw-1 "Homework 1", as its title does."""
    is_homework = isinstance(lab, Homework)
    return [lab.name, *re.findall(r"^\D+\d+", lab.title)] if is_homework else [lab.name]


def check_column_is_free(roster: Roster, lab: Assignment, journal: Journal) -> None:
    """Refuse a Canvas column that already got another lab's marks."""
    labs = journal.recall(_column_topic(roster))
    if roster.platform == "Canvas" and labs and lab.name not in labs:
        raise PublishError(
            f"the marks of {labs[-1]} went under {roster.heading!r}, and those of {lab.name} would "
            "replace them: name another --column, or add --overwrite"
        )


def _column_topic(roster: Roster) -> str:
    return f"labs under {roster.heading}"


def _could_change(entry: Entry, best: Entry) -> bool:
    """Whether the teacher's decision on `entry` could change a mark that comes from `best`."""
    return entry.awaits_the_teacher and (entry is best or entry.best_case > best.score)


@dataclass
class Gradebook:
    """The marks to upload. `notes` are for the journal to remember once they are written."""

    roster: Roster
    lab: Assignment
    journal: Journal
    overwrite: bool
    marks: dict[Student, float] = field(default_factory=dict)
    lists: dict[str, list[str]] = field(default_factory=dict)
    notes: dict[str, str] = field(default_factory=dict)

    def fill(self, entries: Sequence[Entry]) -> bytes:
        files = by_student(entries)
        for member in self.roster.members:
            self._decide(member, files.get(member.student, []))
        known = {member.student for member in self.roster.members}
        self.lists[_UNMATCHED] = [entry.path for entry in entries if entry.student not in known]
        self.notes[_column_topic(self.roster)] = self.lab.name
        return self.roster.filled(self.marks)

    @property
    def summary(self) -> str:
        roster, possible = self.roster, self.lab.possible
        count = f"{len(self.marks)} of {len(roster.members)} students"
        scaled = f", scaled from {possible:g} to {roster.platform}'s {roster.out_of:g}"
        return f"{count} have a mark under {roster.heading!r}{scaled * (possible != roster.out_of)}"

    def _decide(self, member: RosterRow, own: list[Entry]) -> None:
        best = next((entry for entry in own if entry.counts), None)
        share = best.score / self.lab.possible if best and self.lab.possible else 0
        mark = round(share * self.roster.out_of, 2)
        noun = noun_for(self.lab)
        if not own:
            self._list(_MISSING, member)
        elif any(entry.is_waiting for entry in own):
            self._list("Not graded yet, and left as they were", member)
        elif member.mark.upper() == "EX":
            self._list("Excused, and left so", member)
        elif member.obstacle:
            self._list(member.obstacle, member, f"earned {number_text(mark)}")
        elif best and any(_could_change(entry, best) for entry in own):
            self._list("Waiting for your decision, and left as they were", member)
        elif best and best.doubted and not self.overwrite:
            self._list(_DOUBTED, member, f"earned {number_text(mark)}, but {best.doubted}")
        elif best and best.lacks_a_written_mark:
            self._list("Written answer not marked yet, and left as they were", member)
        elif best:
            self._give(member, mark)
        elif member.mark:
            self._list(f"No {noun} that could be graded, and the mark there kept", member)
        else:
            self._give(member, 0)
            self._list(f"Given 0, with no {noun} that could be graded", member)

    def _give(self, member: RosterRow, mark: float) -> None:
        cell = f"{self.lab.name} {self.roster.heading} {member.student.id}"
        given, found = self.journal.recall(f"gave {cell}"), self.journal.recall(f"found {cell}")
        number = number_in(member.mark)
        ours, theirs = number_text(mark), "" if number is None else number_text(number)
        # A mark that we neither gave nor found there is the teacher's, such as a late penalty.
        if ours in given and theirs not in ("", *given, *found) and not self.overwrite:
            self._list(_CHANGED, member, f"{member.mark}, where we gave {ours}")
            return
        self.marks[member.student] = mark
        self.notes |= {f"gave {cell}": ours, f"found {cell}": theirs}
        if theirs not in ("", ours):
            self._list("Marks replaced", member, f"{member.mark} by {ours}")
        # The roster lacks a mark of ours that may have been imported since.
        is_out_of_date = bool(set(given) - {ours}) and theirs not in given
        if self.roster.regrade_step and theirs != ours and (member.is_guarded or is_out_of_date):
            self._list(self.roster.regrade_step, member)
        for caution in member.cautions:
            self._list(caution, member)

    def _list(self, heading: str, member: RosterRow, detail: str = "") -> None:
        line = f"{member.student}: {detail}" if detail else str(member.student)
        self.lists.setdefault(heading, []).append(line)
