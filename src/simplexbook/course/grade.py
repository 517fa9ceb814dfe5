"""From what was handed in to the grade file, the gradebook and the feedback pages."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from textwrap import shorten
from typing import TypeVar

import nbformat

from simplexbook.publish.book import Book
from simplexbook.publish.errors import PublishError

from .homework.answer_file import AnswerFile, solved
from .homework.source import Homework
from .homework.versions import normalised_id
from .inbox.assignments import Assignment, Assignments, Work
from .inbox.intake import files_in
from .inbox.roster import Roster
from .inbox.students import has_phrase
from .inbox.submissions import Submission, copied_answers, read_submission
from .labs.lab import Lab
from .reports import outputs, report, sheet, weeks
from .reports.entries import (
    Entry,
    choose_what_counts,
    entries_for,
    key_of,
    labs_in,
    majority,
    majority_lab,
    match_students,
    refuse_other_labs,
    require_some_of,
)
from .reports.feedback import feedback_pages, pages_without, places_of_pages
from .reports.gradebook import Gradebook, check_column_is_free, read_roster
from .reports.identity import doubt_ids
from .reports.journal import Journal
from .runner.answer_pool import mark_all
from .runner.pool import cores, run_all
from .runner.results import Result
from .runner.sandbox.confinement import Confinement

Task = tuple[Assignment, Work]
S = TypeVar("S")
W = TypeVar("W")


@dataclass(frozen=True)
class Options:
    """The command's arguments."""

    source: Path
    out: Path
    time_limit: float
    overwrite: bool
    lab: str | None
    roster: Path | None
    gradebook: Path | None
    column: str | None
    feedback: Path | None
    only: str | None
    jobs: int | None
    unconfined: bool


def grade(book: Book, options: Options) -> None:
    _check_places(options)
    grading = Grading(book, options)
    try:
        grading.run()
    except KeyboardInterrupt:
        with suppress(PublishError, OSError):
            grading.write_grade_file()
        raise
    grading.write_grade_file()
    grading.finish()


def _confinement(book: Book, options: Options) -> Confinement:
    files = [options.source, options.out, options.roster, options.gradebook, options.feedback]
    journal = Journal(options.out).path
    return Confinement.hiding([book.root / "course", journal, *filter(None, files)])


def _check_places(options: Options) -> None:
    outputs.check_csv("--out", options.out)
    if options.gradebook:
        outputs.check_csv("--gradebook", options.gradebook)
    if options.feedback:
        outputs.check_folder(options.feedback)
    files = [path.resolve() for path in (options.out, options.roster, options.gradebook) if path]
    if len(set(files)) < len(files):
        raise PublishError("--out, --roster and --gradebook must be three different files")


class Grading:
    """One run of the command. Whatever it can refuse, it refuses before any notebook is run."""

    def __init__(self, book: Book, options: Options) -> None:
        self._book, self._options = book, options
        self._set, self._journal = Assignments(book), Journal(options.out)
        self._lab = None if options.lab is None else self._set.named(options.lab)
        files = files_in(options.source, self._our_files())
        self._entries = entries_for(files, self._set, self._lab)
        self._roster = self._read_roster(options.roster) if options.roster else None
        if self._lab:
            refuse_other_labs(self._lab, self._entries)
        if self._roster:
            match_students(self._roster, self._entries)
        doubt_ids(self._entries, self._roster)
        self._chosen = _chosen(options.only, self._entries)
        is_confined = not options.unconfined and any(entry.notebook for entry in self._entries)
        self._confinement = _confinement(book, options) if is_confined else None
        self._solved = {name: _solved(lab) for name, lab in labs_in(self._entries).items()}
        names = [entry.lab.name for entry in self._entries if entry.lab]
        week = self._lab.name if self._lab else majority(names)
        self._pages = self._place_pages(options.feedback, week) if options.feedback else {}
        if not options.overwrite:
            self._check_nothing_is_replaced()
        if week:
            self._switch_to(week)
        self._read_typed_marks()

    def run(self) -> None:
        options, journal = self._options, self._journal
        if options.overwrite and journal.is_finished and not options.only:
            graded = {entry.key for entry in self._entries if entry.lab}
            journal.start_afresh(graded | {key_of(*task) for task in self._solved.values()})
        due = [entry for entry in self._chosen if options.only or not self._is_current(entry)]
        # Each lab's own solution goes first, so that a broken check is not blamed on the class.
        tasks: dict[str, Task] = {}
        for name, lab in labs_in(due).items():
            if not journal.is_current(key := key_of(*self._solved[name]), lab, options.time_limit):
                tasks[key] = self._solved[name]
        tasks |= {e.key: (e.lab, e.submission) for e in due if e.lab and e.submission}
        for folder in sorted({_folder_of(lab) for lab, _ in self._solved.values()}):
            report.say(f"The checks are those of {self._book.root / 'course' / folder}.")
        if kept := sum(bool(journal.result(e.key)) for e in self._entries if e not in due):
            report.say(f"Already graded, and kept from {journal.path}: {kept}.")
        if due:
            self._run(tasks, due)

    def write_grade_file(self) -> None:
        # The teacher may have typed in it while we were grading.
        self._read_typed_marks()
        for entry in self._entries:
            self._complete(entry)
        choose_what_counts(self._entries)
        table = sheet.sheet_of(self._entries)
        self._journal.will_write(
            sheet.row_fingerprint(row, self._set) for row in sheet.rows_of(table)
        )
        outputs.write(self._options.out, table.as_bytes())
        for entry in self._entries:
            self._journal.remember(sheet.answers_of(entry))

    def finish(self) -> None:
        options, entries = self._options, self._entries
        troubled = sum(bool(entry.problems) for entry in entries)
        lines = [
            f"The grades are in {options.out}. "
            f"Rows: {len(entries)}, of which {troubled} with a problem."
        ]
        files, lists, notes = {}, report.lists_to_review(entries), {}
        if self._roster and self._lab and options.gradebook:
            gradebook = Gradebook(self._roster, self._lab, self._journal, options.overwrite)
            files[options.gradebook] = upload = gradebook.fill(entries)
            lists |= gradebook.lists
            notes = gradebook.notes | {weeks.upload_topic(upload): self._lab.name}
            lines.append(f"The gradebook for {self._lab.name} is {options.gradebook}.")
            lines.append(f"In it, {gradebook.summary}.")
            lines += self._roster.steps
        if options.feedback:
            files |= (pages := dict(feedback_pages(self._pages)))
            lines.append(f"Feedback pages: {len(pages)}, in {options.feedback}.")
        self._journal.remember(notes)
        outputs.write_all(files, self._journal, options.overwrite)
        self._journal.finish()
        report.say_lists(lists)
        report.say("", *lines, *report.warnings(entries))

    def _our_files(self) -> list[Path]:
        options, labs = self._options, self._set.names
        tables = [path for path in (options.out, options.gradebook) if path]
        aside = [
            kept for path in tables for kept in weeks.set_aside_files(path, labs, self._journal)
        ]
        others = (self._journal.path, options.roster, options.feedback)
        return [*tables, *aside, *filter(None, others)]

    def _read_roster(self, path: Path) -> Roster:
        self._lab = self._lab or majority_lab(self._entries, self._set)
        require_some_of(self._lab, self._entries)
        return read_roster(path, self._options.column, self._lab)

    def _place_pages(self, folder: Path, week: str | None) -> dict[Path, list[Entry]]:
        """Choose each feedback page's path. A page with no lab in its name is the first week's."""
        unnamed = set()
        is_first = week == weeks.first_lab(self._options.out, self._journal)
        if is_first and week not in self._set.homeworks:
            absent = [lab for lab in self._set.labs if lab.name not in self._solved]
            unnamed = pages_without(absent, folder, self._journal)
        return places_of_pages(folder, self._entries, week, unnamed)

    def _check_nothing_is_replaced(self) -> None:
        for path in filter(None, [self._options.gradebook, *self._pages]):
            outputs.check_ours(path, self._journal)
        if self._roster and self._lab:
            check_column_is_free(self._roster, self._lab, self._journal)

    def _switch_to(self, lab: str) -> None:
        out, upload, journal = self._options.out, self._options.gradebook, self._journal
        held = weeks.lab_of_grade_file(out, self._entries, self._set, journal)
        if upload:
            weeks.switch_to(lab, upload, weeks.lab_of_upload(upload, journal, held), journal)
        weeks.switch_to(lab, out, held, journal)

    def _read_typed_marks(self) -> None:
        out, overwrite = self._options.out, self._options.overwrite
        sheet.read_typed_marks(out, self._entries, self._set, self._journal, overwrite)

    def _is_current(self, entry: Entry) -> bool:
        seconds = self._options.time_limit
        return bool(entry.lab and self._journal.is_current(entry.key, entry.lab, seconds))

    def _run(self, tasks: dict[str, Task], due: list[Entry]) -> None:
        seconds, jobs = self._options.time_limit, self._options.jobs or cores()
        done: list[Entry] = []

        def finished(key: str, result: Result) -> None:
            self._journal.keep(key, tasks[key][0], result)
            for entry in (entry for entry in due if entry.key == key):
                done.append(entry)
                report.say_result(f"[{len(done)}/{len(due)}] {entry.path}", result)

        if files := _of_kind(tasks, Homework, AnswerFile):
            report.say(f"Marking the answers, {jobs} at a time.")
            mark_all(files, seconds, jobs, finished)
        if notebooks := _of_kind(tasks, Lab, Submission):
            limit = f"for up to {seconds:g} s a cell"
            report.say(f"Running the students' code, {jobs} at a time, {limit}.")
            run_all(notebooks, seconds, jobs, self._confinement, finished)

    def _complete(self, entry: Entry) -> None:
        if not ((lab := entry.lab) and entry.submission):
            return
        is_as_graded = self._journal.is_current(entry.key, lab, 0)
        if is_as_graded or self._options.only:
            entry.result = self._journal.result(entry.key)
        if entry.result and not is_as_graded:
            entry.warnings.append(f"its mark is from an earlier version of {lab.name}'s checks")
        if entry.is_of_another_version:
            entry.warnings.append(
                f"it is from another version of {lab.name} than this book's ({lab.version}), so "
                "its mark may be wrong. Grade in the copy of the book that handed it out"
            )
        if entry.notebook:
            _compare_with_the_source(entry, *entry.notebook)
        if entry.answer_file:
            _note_stray_answers(entry, *entry.answer_file)
        model = self._journal.result(key_of(*self._solved[lab.name]))
        for name, mark in model.marks.items() if model else ():
            if mark.reason:
                entry.warnings.append(f"{lab.name}'s own solution fails {name} ({mark.reason})")
                entry.doubt([name], f"lost marks on {name}, which the lab's own solution fails")


def _compare_with_the_source(entry: Entry, lab: Lab, notebook: Submission) -> None:
    entry.copied = copied_answers(notebook, lab)
    if entry.is_of_another_version:
        cells = {cell.source.strip() for cell in notebook.cells}
        changed = (q.name for q in lab.questions if q.visible.strip() not in cells)
        entry.doubt(changed, "lost marks on a question that has changed since their handout")


def _note_stray_answers(entry: Entry, homework: Homework, file: AnswerFile) -> None:
    if strays := sorted(file.answers.keys() - {question.name for question in homework.questions}):
        listed = shorten(", ".join(strays), 60)
        entry.warnings.append(f"it answers questions that {homework.name} does not have: {listed}")
        columns = (question.column for question in homework.questions)
        entry.doubt(columns, "gave answers to questions that this homework does not have")


def _folder_of(lab: Assignment) -> str:
    return "labs" if isinstance(lab, Lab) else "homework"


def _of_kind(tasks: dict[str, Task], source: type[S], work: type[W]) -> dict[str, tuple[S, W]]:
    pairs = tasks.items()
    return {key: (a, b) for key, (a, b) in pairs if isinstance(a, source) and isinstance(b, work)}


def _chosen(only: str | None, entries: Sequence[Entry]) -> list[Entry]:
    """The files that `--only` selects: by a student's ID, or else by path or name."""
    graded = [entry for entry in entries if entry.lab]
    if only is None:
        return graded
    typed = normalised_id(only)
    found = [entry for entry in graded if entry.student and entry.student.id == only]
    found = found or [e for e in graded if e.typed_id and normalised_id(e.typed_id) == typed]
    found = found or [
        entry
        for entry in graded
        if only.casefold() in entry.path.casefold()
        or (entry.student and has_phrase(entry.student.name, only))
    ]
    if not found:
        raise PublishError(f"--only is {only!r}, which is no file's path, student or id")
    return found


def _solved(lab: Assignment) -> Task:
    if isinstance(lab, Homework):
        return lab, solved(lab)
    return lab, read_submission(nbformat.writes(lab.solved).encode())
