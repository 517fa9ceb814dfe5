"""A page for each student, in words that give away no hidden check."""

import html
import re
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from pathlib import Path

from jinja2 import Environment, PackageLoader, StrictUndefined

from ..homework.answer_file import LONGEST_ANSWER
from ..inbox.answers import written_answer
from ..inbox.students import Student, own_name
from ..inbox.tables import printable
from ..labs.lab import Lab
from ..runner.results import by_cause
from .entries import Entry, by_student, labs_in, noun_for
from .journal import Journal

_LONGEST_NAME = 60
_SUFFIX = re.compile(r"\.(ipynb|json)$")


def places_of_pages(
    folder: Path, entries: Sequence[Entry], lab: str | None, unnamed: Collection[Path]
) -> dict[Path, list[Entry]]:
    """Each page's path, and the files that it is about. A stray that is no notebook has none.

    A name starts with the run's `lab`, so that one folder can hold every week's pages. Those that
    are `unnamed` keep their names, so that no stale page lies beside a new one.
    """
    places: dict[Path, list[Entry]] = {}
    taken: set[str] = set()
    for owner, own in by_student(entries).items():
        if isinstance(owner, Student) or own[0].is_a_notebook:
            name = _file_name(owner, taken)
            labs = [lab] if lab else sorted(labs_in(own))
            places[folder / (name if folder / name in unnamed else "-".join([*labs, name]))] = own
    return places


def pages_without(others: Iterable[Lab], folder: Path, journal: Journal) -> set[Path]:
    """The pages that we wrote, and that show no mark for any of the `others`."""
    titles = {lab.title for lab in others}
    pages = {path: path.read_bytes() for path in folder.glob("*.html") if path.is_file()}
    return {
        path
        for path, page in pages.items()
        if journal.wrote(page)
        and titles.isdisjoint(map(html.unescape, re.findall("<h2>(.*)</h2>", page.decode())))
    }


def feedback_pages(places: Mapping[Path, list[Entry]]) -> Iterator[tuple[Path, bytes]]:
    environment = Environment(
        loader=PackageLoader(__package__, "templates"),
        autoescape=True,
        trim_blocks=True,
        lstrip_blocks=True,
        undefined=StrictUndefined,
    )
    environment.filters |= {"number": lambda value: f"{round(value, 2):g}", "by_cause": by_cause}
    environment.filters["short"] = lambda path: printable(own_name(path))
    template = environment.get_template("feedback.html")
    for path, own in places.items():
        if any(entry.is_waiting for entry in own):
            continue
        page = template.render(
            name=printable(own[0].student.name if own[0].student else own[0].path),
            counted=[entry for entry in own if entry.counts],
            others=[entry for entry in own if not entry.counts],
            written_answer=written_answer,
            longest_answer=LONGEST_ANSWER,
            noun_for=noun_for,
        )
        yield path, page.encode(errors="replace")


def _file_name(owner: Student | str, taken: set[str]) -> str:
    """A page's file name: valid on every system, and unique even if case is ignored."""
    words = _SUFFIX.sub("", owner) if isinstance(owner, str) else f"{owner.name} {owner.id}"
    stem = re.sub(r"\W+", "-", words)[-_LONGEST_NAME:].strip("-")
    name, copies = f"{stem}-feedback.html".lstrip("-"), 1
    while name.casefold() in taken:
        copies += 1
        name = f"{stem}-feedback-{copies}.html"
    taken.add(name.casefold())
    return name
