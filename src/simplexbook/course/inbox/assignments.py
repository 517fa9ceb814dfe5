"""A book's labs and homework. Neither kind is loaded until a file or an option calls for it."""

from functools import cached_property

from simplexbook.publish.book import Book
from simplexbook.publish.errors import PublishError

from ..homework.answer_file import AnswerFile
from ..homework.source import Homework, homeworks_of
from ..labs.lab import Lab, lab_sources, no_sources, read_lab
from .submissions import Submission, Ungradable, recognise

Assignment = Lab | Homework
Work = Submission | AnswerFile


class Assignments:
    def __init__(self, book: Book) -> None:
        self._sources = {path.stem: path for path in lab_sources(book)}
        self.homeworks = {homework.name: homework for homework in homeworks_of(book)}
        self.names = [*self._sources, *self.homeworks]
        if not self.names:
            raise no_sources(book)
        for name in self._sources.keys() & self.homeworks.keys():
            raise PublishError(f"a lab and a homework are both called {name}: rename one")

    @cached_property
    def labs(self) -> list[Lab]:
        return [read_lab(path) for path in self._sources.values()]

    def named(self, wanted: str) -> Assignment:
        name = wanted if wanted in self.names else wanted.removesuffix(".ipynb")
        if name not in self.names:
            raise PublishError(f"--lab is {wanted!r}: choose from {', '.join(self.names)}")
        return self.homeworks.get(name) or next(lab for lab in self.labs if lab.name == name)

    def recognise(self, work: Work, expected: Assignment | None) -> Assignment:
        if isinstance(work, Submission):
            return recognise(work, self.labs, expected if isinstance(expected, Lab) else None)
        if work.homework not in self.homeworks:
            raise Ungradable(
                f"this book has no homework {work.homework[:60]}: grade in the copy that set it"
            )
        return self.homeworks[work.homework]

    @property
    def essays(self) -> set[str]:
        """The columns of the labs' written answers."""
        return {essay.name for lab in self.labs for essay in lab.essays}
