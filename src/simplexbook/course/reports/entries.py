"""What is known of each file that was handed in, and which of a student's files counts."""

from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

from simplexbook.publish.errors import PublishError
from simplexbook.publish.files import digest

from ..homework.answer_file import AnswerFile
from ..homework.source import Homework, Question
from ..homework.versions import normalised_id
from ..inbox.assignments import Assignment, Assignments, Work
from ..inbox.intake import NotANotebook
from ..inbox.roster import Roster, RosterRow
from ..inbox.students import Student, student_in, words_of
from ..inbox.submissions import Submission, Ungradable
from ..labs.lab import Lab
from ..runner.results import QuestionResult, Result, by_cause

NOT_YET = "not graded yet"


@dataclass(eq=False)
class Entry:
    """A row of the grade file. It has a `lab` or a homework if it can be graded, or a `refusal`.

    `written` holds the marks that the teacher typed, and `is_id_accepted` their word on `id_doubt`.
    """

    path: str
    student: Student | None
    submission: Work | None = None
    lab: Assignment | None = None
    refusal: str = ""
    is_a_notebook: bool = True
    warnings: list[str] = field(default_factory=list)
    result: Result | None = None
    written: dict[str, float] = field(default_factory=dict)
    copied: list[str] = field(default_factory=list)
    counts: bool = False
    doubted: str = ""
    id_doubt: str = ""
    is_id_accepted: bool | None = None
    has_a_roster: bool = False

    @property
    def notebook(self) -> tuple[Lab, Submission] | None:
        lab, work = self.lab, self.submission
        return (lab, work) if isinstance(lab, Lab) and isinstance(work, Submission) else None

    @property
    def answer_file(self) -> tuple[Homework, AnswerFile] | None:
        lab, work = self.lab, self.submission
        return (lab, work) if isinstance(lab, Homework) and isinstance(work, AnswerFile) else None

    @property
    def typed_id(self) -> str:
        return self.submission.student if isinstance(self.submission, AnswerFile) else ""

    @property
    def student_id(self) -> str:
        known = self.student.id if self.student else ""
        return known if self.has_a_roster else self.typed_id or known

    @cached_property
    def key(self) -> str:
        return key_of(self.lab, self.submission) if self.lab and self.submission else ""

    @property
    def is_waiting(self) -> bool:
        return self.lab is not None and self.result is None

    @property
    def is_of_another_version(self) -> bool:
        if not (self.lab and self.submission):
            return False
        return self.submission.version not in (None, self.lab.version)

    @property
    def marks(self) -> dict[str, QuestionResult]:
        return self.result.marks if self.result else {}

    def doubt(self, questions: Iterable[str], reason: str) -> None:
        """Record `reason` to doubt the mark, if the notebook lost marks on any of `questions`."""
        if any(name in self.marks and self.marks[name].reason for name in questions):
            self.doubted = reason

    @property
    def score(self) -> float:
        earned = {name: mark.earned for name, mark in self.marks.items()} | self.written
        return 0 if self.is_id_accepted is False else round(sum(earned.values()), 2)

    @property
    def lacks_a_written_mark(self) -> bool:
        essays = self.lab.essays if isinstance(self.lab, Lab) else []
        return any(essay.marks and essay.name not in self.written for essay in essays)

    @property
    def undecided(self) -> dict[str, QuestionResult]:
        """The answers that the checker left to the teacher, and that have no mark yet."""
        marks = self.marks if self.is_id_accepted is not False else {}
        return {n: m for n, m in marks.items() if m.verdict == "unread" and n not in self.written}

    @property
    def answers_to_mark(self) -> list[tuple[Question, str, str]]:
        """Each undecided question, with what was typed and why it is undecided."""
        if not self.answer_file:
            return []
        (homework, file), marks = self.answer_file, self.undecided
        questions = (question for question in homework.questions if question.column in marks)
        return [(q, file.typed(q.name), marks[q.column].reason) for q in questions]

    @property
    def awaits_an_id(self) -> bool:
        return bool(self.id_doubt) and self.is_id_accepted is None

    @property
    def awaits_the_teacher(self) -> bool:
        return self.awaits_an_id or bool(self.undecided)

    @property
    def best_case(self) -> float:
        return self.score + sum(mark.possible for mark in self.undecided.values())

    @property
    def problems(self) -> list[str]:
        found = [self.refusal, NOT_YET * self.is_waiting, *self.warnings, self.id_doubt]
        found += [
            f"{question.column} is for you to mark: {why.rstrip('.')}. Typed: {typed[:200]}"
            for question, typed, why in self.answers_to_mark
        ]
        if self.result:
            in_checks = {name: mark.problem for name, mark in self.result.marks.items()}
            found += by_cause(in_checks | self.result.problems)
        return list(filter(None, found))

    def refuse(self, reason: str) -> None:
        self.lab, self.refusal = None, reason


def key_of(lab: Assignment, submission: Work) -> str:
    """A hash of all that decides a file's mark. The journal stores results under it."""
    if isinstance(submission, AnswerFile):
        answers = sorted(submission.answers.items())
        return digest(lab.name, normalised_id(submission.student), repr(answers))
    cells = [(cell.is_code, cell.source, cell.grade_id) for cell in submission.cells]
    return digest(lab.name, repr(submission.version is None), repr(cells))


def entries_for(
    files: Mapping[str, Work | Ungradable], book: Assignments, expected: Assignment | None
) -> list[Entry]:
    entries = [Entry(path, student_in(path)) for path in files]
    is_homework = _is_homework(files.values(), expected)
    for entry, content in zip(entries, files.values(), strict=True):
        try:
            if isinstance(content, Ungradable):
                raise content
            entry.submission, entry.lab = content, book.recognise(content, expected)
        except NotANotebook as reason:
            entry.refuse(reason.as_homework if is_homework else str(reason))
            entry.is_a_notebook = False
        except Ungradable as reason:
            entry.refuse(str(reason))
    return entries


def _is_homework(files: Collection[Work | Ungradable], expected: Assignment | None) -> bool:
    """Whether a stray file was probably meant as an answer file, and not as a notebook."""
    if expected:
        return isinstance(expected, Homework)
    notebooks = sum(isinstance(file, Submission) for file in files)
    answers = sum(isinstance(file, AnswerFile) for file in files)
    is_near = any(isinstance(file, NotANotebook) and file.could_be_homework for file in files)
    return answers > notebooks or (is_near and not notebooks)


def labs_in(entries: Iterable[Entry]) -> dict[str, Assignment]:
    return {entry.lab.name: entry.lab for entry in entries if entry.lab}


def majority(names: Iterable[str]) -> str | None:
    counts = Counter(names)
    return next((name for name, count in counts.items() if 2 * count > counts.total()), None)


def majority_lab(entries: Sequence[Entry], book: Assignments) -> Assignment:
    """The lab or the homework that more than half of the files are."""
    names = [entry.lab.name for entry in entries if entry.lab]
    if name := majority(names):
        return book.named(name)
    found = ", ".join(f"{count} of {name}" for name, count in Counter(names).items()) or "none"
    raise PublishError(f"say with --lab which lab the gradebook is for. Files found: {found}")


def noun_for(lab: Assignment | None) -> str:
    return "answer file" if isinstance(lab, Homework) else "notebook"


def require_some_of(lab: Assignment, entries: Iterable[Entry]) -> None:
    """Refuse a run in which no notebook is of `lab`, since it would give the whole class 0."""
    found = sorted(labs_in(entries))
    if found and lab.name not in found:
        raise PublishError(
            f"--lab is {lab.name}, but every {noun_for(lab)} is {' or '.join(found)}"
        )


def refuse_other_labs(lab: Assignment, entries: Iterable[Entry]) -> None:
    for entry in entries:
        if entry.lab and entry.lab is not lab:
            entry.refuse(f"it is {entry.lab.name}, and earns nothing for {lab.name}")


def match_students(roster: Roster, entries: Iterable[Entry]) -> None:
    """Match files to the roster by the platform's ID, or else by the name in the path."""
    for entry in entries:
        named, entry.has_a_roster = entry.student, True
        member = roster.with_id_of(named) if named else None
        if named and member and _could_be(named, member):
            entry.student = replace(member.student, late=named.late or member.student.late)
        elif named and member:
            entry.warnings.append(
                f"unmatched: its ID is that of {member.student}, but its name is {named.name}. "
                "If it is theirs, put their name in the file's, or enter the mark yourself"
            )
        elif not named and (found := roster.named_in(entry.path)):
            entry.student = found
        elif named or not entry.answer_file or len(roster.known_as(entry.typed_id)) != 1:
            entry.warnings.append("unmatched: it fits no one student of the roster")


def _could_be(named: Student, member: RosterRow) -> bool:
    """Whether the name on a file fits the roster's row with the same ID.

    A group's number can equal some student's ID. A file's name may have lost its spaces and its
    letters outside ASCII. Under blind marking it has "Participant" in place of a name.
    """
    known = f"{member.student.name} {member.cells[0]}"
    words = {*words_of(known), *words_of(known.encode("ascii", "ignore").decode())}
    on_the_file = words_of(named.name)
    if named.platform == "Moodle":
        return not on_the_file or not words.isdisjoint(on_the_file)
    letters = "".join(on_the_file)
    return not letters or letters.startswith(tuple(words)) or letters.endswith(tuple(words))


def by_student(entries: Iterable[Entry]) -> dict[Student | str, list[Entry]]:
    """Group the entries by student. A file with no known student is keyed by its path."""
    groups: dict[Student | str, list[Entry]] = {}
    for entry in entries:
        groups.setdefault(entry.student or entry.path, []).append(entry)
    return groups


def choose_what_counts(entries: Iterable[Entry]) -> None:
    """Mark each student's best file for each lab as the one that counts."""
    for own in by_student(entries).values():
        best: dict[str, Entry] = {}
        for entry in sorted(own, key=lambda entry: (-entry.score, entry.awaits_the_teacher)):
            if entry.lab and entry.result:
                best.setdefault(entry.lab.name, entry)
        for entry in own:
            entry.counts = entry in best.values()
