"""A lab's nbgrader source, and the two notebooks made from it: solved, and blank for students."""

import copy
import logging
import re
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from nbformat import NotebookNode

from simplexbook.publish.book import Book, own_book
from simplexbook.publish.errors import PublishError
from simplexbook.publish.files import digest
from simplexbook.publish.notebooks.files import code_cells, normalised, read_notebook

from .checks import Check, split_checks

FORMAT = 1
# The grade file has these before and after its columns for the questions.
COLUMNS = ("submission", "lab", "score", "possible", "problem")
LAST_COLUMNS = ("copied", "student", "student_id", "late", "counted")
# Some editors drop a notebook's metadata, so its first cell of text ends with the version too.
VERSION_NOTE = re.compile(r"\n*<!-- version of this lab: (\w+) -->")

_SOLUTION = re.compile(r"BEGIN SOLUTION.*?\n(.*?)^[^\n]*END SOLUTION", re.MULTILINE | re.DOTALL)
_MARKERS = ("begin solution", "end solution", "begin hidden", "end hidden")
# nbgrader logs each fault that it also raises.
_SILENT = logging.Logger("nbgrader", logging.CRITICAL)


@dataclass(frozen=True)
class Question:
    """A cell of autograder tests. `visible` is its source without the hidden tests.

    `functions`, `solution` and `answer_ids` come from the answer cells since the last such cell.
    """

    name: str
    title: str
    marks: float
    visible: str
    checks: tuple[Check, ...]
    functions: tuple[str, ...]
    solution: str
    answer_ids: tuple[str, ...]

    @property
    def column(self) -> str:
        return self.name


@dataclass(frozen=True)
class Essay:
    """An answer that only the teacher can mark. `place` is the index of its cell."""

    name: str
    title: str
    marks: float
    place: int


@dataclass(frozen=True)
class Lab:
    name: str
    solved: NotebookNode
    blank: NotebookNode

    @cached_property
    def questions(self) -> list[Question]:
        questions, start = [], 0
        for place, cell in enumerate(self.solved.cells):
            if cell.cell_type == "code" and _is(cell, "grade") and not _is(cell, "solution"):
                above = self.solved.cells[start:place]
                questions.append(_question(cell, self.blank.cells[place].source, above))
                start = place + 1
        return questions

    @cached_property
    def essays(self) -> list[Essay]:
        essays, cells = [], self.solved.cells
        for place, cell in enumerate(cells):
            if _is(cell, "grade") and _is(cell, "solution"):
                title = _headings(cells[place - 1 : place]) or ["Your written answer"]
                about = cell.metadata.nbgrader
                essays.append(Essay(about.grade_id, title[-1], about.points, place))
        return essays

    @property
    def title(self) -> str:
        return (_headings(self.blank.cells[:1]) or [self.name])[0]

    @property
    def possible(self) -> float:
        return sum(q.marks for q in self.questions) + sum(essay.marks for essay in self.essays)

    @cached_property
    def version(self) -> str:
        """A hash of the handout. It does not cover the solutions or the hidden checks."""
        return fingerprint(self.blank)

    @cached_property
    def full_version(self) -> str:
        """A hash that also covers the solutions and the hidden checks."""
        return fingerprint(self.solved)

    @property
    def setup(self) -> str:
        """The code of the read-only cells, on which the checks rely."""
        cells = code_cells(self.solved)
        return "\n".join(cell.source for cell in cells if _is_set_up(cell))


def _is(cell: NotebookNode, kind: str) -> bool:
    return bool(cell.metadata.get("nbgrader", {}).get(kind))


def _is_set_up(cell: NotebookNode) -> bool:
    return _is(cell, "locked") and not _is(cell, "grade") and not _is(cell, "solution")


def _question(cell: NotebookNode, visible: str, above: list[NotebookNode]) -> Question:
    name, marks = cell.metadata.nbgrader.grade_id, cell.metadata.nbgrader.points
    answers = "\n".join(each.source for each in above if _is(each, "solution"))
    title = (_headings(above) or [name])[-1]
    try:
        checks = split_checks(cell.source)
    except (ValueError, SyntaxError) as error:
        raise RuntimeError(f"in {name}, {error}") from error
    functions = tuple(re.findall(r"^def (\w+)", answers, re.MULTILINE))
    solution = "".join(_SOLUTION.findall(answers))
    ids = tuple(each.metadata.nbgrader.grade_id for each in above if _is(each, "solution"))
    return Question(name, title, marks, visible, checks, functions, solution, ids)


def _headings(cells: list[NotebookNode]) -> list[str]:
    prose = "\n".join(cell.source for cell in cells if cell.cell_type == "markdown")
    return re.findall(r"^#+ (.+?)(?: \([\d.]+ marks?\))?$", prose, re.MULTILINE)


def fingerprint(notebook: NotebookNode) -> str:
    marks = (float(cell.metadata.get("nbgrader", {}).get("points", 0)) for cell in notebook.cells)
    texts = (VERSION_NOTE.sub("", cell.source) for cell in notebook.cells)
    return digest(repr(list(marks)), *texts)[:8]


def lab_sources(book: Book) -> list[Path]:
    return sorted((book.root / "course" / "labs").glob("[!.]*.ipynb"))


def labs_of(book: Book) -> list[Lab]:
    if not (paths := lab_sources(book)):
        raise no_sources(book)
    return [read_lab(path) for path in paths]


def no_sources(book: Book) -> PublishError:
    """Outside a book, commands use the installed package's. In a reader's copy that has no labs."""
    advice = (
        "The reader's copy leaves out the labs and the homework, since their sources hold the "
        "solutions. Get the project's repository, and run this command in it"
    )
    if lab_sources(own_book()):
        advice = (
            "Put your own labs there, and your own homework in course/homework. To use those "
            "that came with the package, run this command in a folder that is in no book"
        )
    return PublishError(f"{book.root / 'course' / 'labs'} holds no lab. {advice}")


def read_lab(path: Path) -> Lab:
    # nbgrader is slow to import, and marking homework has no use for it.
    from nbgrader.nbgraderformat import MetadataValidator, ValidationError
    from nbgrader.nbgraderformat.common import SchemaMismatchError
    from nbgrader.preprocessors import ClearHiddenTests, ClearOutput, ClearSolutions, LockCells

    source = normalised(read_notebook(path))
    source.metadata.simplexbook = {"format": FORMAT, "lab": path.stem}
    try:
        MetadataValidator().validate_nb(source)
        solved = _preprocessed(source, ClearOutput, LockCells)
        lab = Lab(path.stem, solved, _preprocessed(solved, ClearSolutions, ClearHiddenTests))
        fault = _validation_error(lab)
    except (RuntimeError, ValidationError, SchemaMismatchError) as error:
        reason = str(error).partition("\n")[0]
        raise PublishError(f"{path} is not a valid lab: {reason}") from error
    if fault:
        raise PublishError(f"{path} is not a valid lab: {fault}")
    for notebook in (lab.solved, lab.blank):
        _record_version(notebook, lab.version)
    return lab


def _record_version(notebook: NotebookNode, version: str) -> None:
    notebook.metadata.simplexbook.version = version
    texts = (c for c in notebook.cells if c.cell_type == "markdown" and not _is(c, "solution"))
    if first := next(texts, None):
        note = f"<!-- version of this lab: {version} -->"
        first.source = f"{VERSION_NOTE.sub('', first.source)}\n\n{note}"


def _preprocessed(notebook: NotebookNode, *stages: type) -> NotebookNode:
    notebook = copy.deepcopy(notebook)
    for stage in stages:
        notebook, _ = stage(log=_SILENT).preprocess(notebook, {})
    return notebook


def _validation_error(lab: Lab) -> str | None:
    # nbgrader drops an END that has no BEGIN, and would hand out the lines above it.
    for number, (solved, blank) in enumerate(
        zip(lab.solved.cells, lab.blank.cells, strict=True), start=1
    ):
        written, left = solved.source.lower(), blank.source.lower()
        begins, ends = (sum(map(written.count, _MARKERS[side::2])) for side in (0, 1))
        if begins != ends or any(f"# {marker}" in left for marker in _MARKERS):
            return f"cell {number} has a BEGIN or END line that is misspelt or has no partner"
    if not lab.questions:
        return "it has no cell of autograder tests"
    for name in [*(q.name for q in lab.questions), *(e.name for e in lab.essays if e.marks)]:
        if name in (*COLUMNS, *LAST_COLUMNS):
            return f"the id {name!r} is taken by a column of the grade file"
    return None
