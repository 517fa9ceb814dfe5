"""A homework's source: a notebook with a heading and one declaration for each question."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from nbformat import NotebookNode

from simplexbook._cells.workspace import compiled
from simplexbook.publish.book import Book
from simplexbook.publish.errors import PublishError
from simplexbook.publish.files import digest
from simplexbook.publish.notebooks.files import read_notebook

from .versions import VERSIONS

if TYPE_CHECKING:
    from simplexbook.exercises._kinds.exercise import Exercise

_TITLE = re.compile(r"\s*# +(\S.*)")
_HEADING = re.compile(r"\s*### +(Question (\d+)\b.*?) *\((\d+(?:\.\d+)?) marks?\) *$", re.MULTILINE)
_LIKE_A_HEADING = re.compile(r"^\s*#+\s*Question\s*\d", re.MULTILINE | re.IGNORECASE)
_SOLUTION = re.compile(r"(?:<summary>|^#+ *|^\*\*)(?:worked )?solution\b", re.MULTILINE | re.I)
_KINDS = ("algebra", "solve", "number", "wrong line")
_FEWEST_VERSIONS = 20


@dataclass(frozen=True)
class Question:
    """`name` is "1", and `title` is "Question 1: its title". `text` is the Markdown under that."""

    name: str
    title: str
    text: str
    marks: float
    exercise: "Exercise"
    # The stored form of each version of a numeric question. Other kinds have none.
    rounds: list[dict[str, Any]]

    @property
    def column(self) -> str:
        return f"q{self.name}"

    def data_at(self, version: int) -> dict[str, Any]:
        """All that marking this version needs."""
        data = self.exercise.data
        return data | {"rounds": [self.rounds[version]]} if self.rounds else data

    def right_answer(self, version: int) -> str:
        from simplexbook.exercises._kinds.credit import right_answer

        return right_answer(self.data_at(version))


@dataclass(frozen=True)
class Homework:
    """The source is read, and its code is run, only when more than the name is asked for."""

    path: Path

    @property
    def name(self) -> str:
        return self.path.stem

    @property
    def title(self) -> str:
        return self._opening[0]

    @property
    def introduction(self) -> str:
        return self._opening[1]

    @property
    def possible(self) -> float:
        return sum(question.marks for question in self.questions)

    @cached_property
    def questions(self) -> list[Question]:
        starts = [n for n, cell in enumerate(self._cells) if _starts_a_question(cell)]
        if not starts or not starts[0]:
            raise self._fault("it needs a cell for its title, and then one for each question")
        names: dict[str, Any] = {"__name__": "__main__"}
        self._run(range(starts[0]), names)
        ends = [*starts[1:], len(self._cells)]
        spans = enumerate(map(range, starts, ends), start=1)
        return [self._question(str(number), span, names) for number, span in spans]

    @cached_property
    def version(self) -> str:
        """A hash of the questions as a student is shown them. It covers no answer."""
        shown = [
            (q.title, q.text, q.exercise.data.get("plain"), [r["question"] for r in q.rounds])
            for q in self.questions
        ]
        return digest(repr(shown))[:8]

    @cached_property
    def full_version(self) -> str:
        """A hash of the whole source."""
        return digest(*(cell.source for cell in self._cells))[:8]

    @cached_property
    def _cells(self) -> list[NotebookNode]:
        return read_notebook(self.path).cells

    @cached_property
    def _opening(self) -> tuple[str, str]:
        first = self._cells[0].source if self._cells else ""
        if not (title := _TITLE.match(first)) or self._cells[0].cell_type != "markdown":
            raise self._fault("its first cell must start like `# Homework 1: its title`")
        return title[1].strip(), first[title.end() :].strip()

    def _question(self, name: str, span: range, names: dict[str, Any]) -> Question:
        source = self._cells[span[0]].source
        heading = _HEADING.match(source)
        if not heading or heading[2] != name or not float(heading[3]):
            wanted = f"`### Question {name}: its title (3 marks)`"
            raise self._fault(f"cell {span[0] + 1} must start like {wanted}")
        if _SOLUTION.search(source):
            raise self._fault(
                f"students see all of cell {span[0] + 1}. Put its solution in a cell of its own"
            )
        exercise = self._run(span, names)
        data = getattr(exercise, "data", None)
        if not isinstance(data, dict) or data.get("kind") not in _KINDS or data["number"] != name:
            raise self._fault(
                f"the code of question {name} must end with an Algebra, a Solve, a Number or a "
                f'WrongLine that is numbered "{name}"'
            )
        with self._blaming(f"a version of question {name}"):
            rounds = [exercise._round_at(n) for n in range(VERSIONS * (data["kind"] == "number"))]
        distinct = len({one["question"] for one in rounds})
        if "vary" in data and distinct < _FEWEST_VERSIONS:
            raise self._fault(
                f"question {name} needs at least {_FEWEST_VERSIONS} different versions, and has "
                f"{distinct}. Give `vary` more values, and have `pose` put them in its question"
            )
        text = source[heading.end() :].strip()
        return Question(name, heading[1], text, float(heading[3]), exercise, rounds)

    def _run(self, span: range, names: dict[str, Any]) -> Any:
        """Run the code cells in `span`, and return the value of the last that is not blank."""
        value = None
        for place in span:
            cell = self._cells[place]
            if cell.cell_type == "code" and cell.source.strip():
                with self._blaming(f"cell {place + 1}"):
                    # A final semicolon hides the value only in Jupyter.
                    for code in compiled(cell.source.rstrip("; \n"), f"<{self.path} {place + 1}>"):
                        value = eval(code, names)
        return value

    @contextmanager
    def _blaming(self, part: str) -> Iterator[None]:
        try:
            yield
        except Exception as error:
            raise self._fault(f"{part} fails with {type(error).__name__}: {error}") from error

    def _fault(self, reason: str) -> PublishError:
        return PublishError(f"{self.path} is not a valid homework: {reason}")


def _starts_a_question(cell: NotebookNode) -> bool:
    return cell.cell_type == "markdown" and bool(_LIKE_A_HEADING.search(cell.source))


def homeworks_of(book: Book) -> list[Homework]:
    paths = (book.root / "course" / "homework").glob("[!.]*.ipynb")
    return [Homework(path) for path in sorted(paths, key=lambda path: (len(path.stem), path))]
