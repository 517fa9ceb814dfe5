"""Putting each chapter's index and values into a built site. `_cells/values.py` has the format."""

import json
from collections.abc import Sequence
from concurrent.futures import Future, wait
from http import HTTPStatus
from pathlib import Path
from threading import Lock, Thread
from urllib.parse import quote

from nbformat import NotebookNode

from ..book import Book
from ..notebooks.cache import values_folder, with_records
from ..notebooks.files import code_cells, has_tag, read_notebook, shown_source
from ..notebooks.plan import plan_of
from ..notebooks.records import Record, files_of
from ..notebooks.tags import with_tags
from ..output import one_build_at_a_time, put_files

FOLDER = "_static/cells"

# Cached values are in place within this time, so the page need not ask twice.
_SECONDS_TO_WAIT = 2


def index_of(book: Book, chapter: Path) -> str:
    """The path of a chapter's index in the site."""
    return f"{FOLDER}/{book.name_of(chapter).removesuffix('.ipynb')}.json"


def add_values(
    book: Book,
    site: Path,
    chapters: Sequence[Path],
    *,
    cache: Path | None = None,
    run: bool = True,
    shown: Path | None = None,
) -> None:
    """Give `site` the values of `chapters`, from the build folder `cache`, which is its own.

    A chapter whose values are not cached is run, or else left out. The code is that which the
    site shows, even if the chapter has been edited since: that of its copy in the folder `shown`.
    """
    cache = cache or site.parent
    shown = shown or site / "_sources"
    notebooks = {path: read_notebook(_as_shown(book, shown, path)) for path in chapters}
    recorded = with_records(book, notebooks, cache, run=run)
    files: dict[str, Path | bytes] = {}
    for path, records in recorded.items():
        records = _without_declarations(notebooks[path], records)
        name, folder = index_of(book, path), values_folder(book, path, cache)
        index = {"cells": _cells(notebooks[path], records), "folder": f"{quote(path.stem)}.values/"}
        files[name] = json.dumps(index).encode()
        files |= {f"{_beside(name)}/{file}": folder / file for file in files_of(records)}
    indexes = [index_of(book, path) for path in chapters]
    with one_build_at_a_time(site.parent):
        put_files(site, files, replacing=[*indexes, *map(_beside, indexes)])


class Values:
    """Adds a chapter's values to the site when a page first asks for its index."""

    def __init__(self, book: Book, site: Path, shown: Path | None = None) -> None:
        self._site, self._shown, self._lock = site, shown, Lock()
        self._jobs: dict[str, Future[None]] = {}
        self.forget(book, [])

    def forget(self, book: Book, changed: Sequence[Path]) -> None:
        """Have the values of the chapters among `changed` added afresh."""
        self._book = book
        self._chapters = {f"/{index_of(book, path)}": path for path in book.notebooks}
        current = {address for address, path in self._chapters.items() if path not in changed}
        with self._lock:
            self._jobs = {address: job for address, job in self._jobs.items() if address in current}

    def places(self) -> list[str]:
        """Where the site has the values that are up to date."""
        indexes = [address[1:] for address in list(self._jobs)]
        return [*indexes, *(f"{_beside(index)}/" for index in indexes)]

    def status(self, address: str) -> tuple[HTTPStatus, str]:
        """Whether `address` can be served yet, or why not. After a failure, asking tries again."""
        if address not in self._chapters:
            return HTTPStatus.OK, ""
        with self._lock:
            if address not in self._jobs:
                self._jobs[address] = Future()
                job = [self._chapters[address], self._jobs[address]]
                Thread(target=self._add, args=job, daemon=True).start()
            made = self._jobs[address]
        if not wait([made], _SECONDS_TO_WAIT).done:
            return HTTPStatus.ACCEPTED, ""
        if not (error := made.exception()) and (self._site / address[1:]).is_file():
            return HTTPStatus.OK, ""
        self._jobs.pop(address, None)
        if not error:  # Another build has replaced the site since.
            return HTTPStatus.ACCEPTED, ""
        return HTTPStatus.INTERNAL_SERVER_ERROR, f"The chapter's values could not be made: {error}"

    def _add(self, chapter: Path, made: Future[None]) -> None:
        try:
            add_values(self._book, self._site, [chapter], shown=self._shown)
            made.set_result(None)
        except Exception as error:
            print(f"The values of {chapter.name} could not be made: {error}", flush=True)
            made.set_exception(error)


def _without_declarations(notebook: NotebookNode, records: list[Record]) -> list[Record]:
    """Keep of what an exercise's cell binds only what a cell on the page reads."""
    is_hidden = [has_tag(cell, "exercise") for cell in code_cells(with_tags(notebook))]
    read: set[str] = set()
    kept = []
    for hidden, record in reversed(list(zip(is_hidden, records, strict=True))):
        if hidden:
            record = record | {"binds": {n: v for n, v in record["binds"].items() if n in read}}
        if not hidden or record["binds"]:
            read.update(record["reads"])
        kept.append(record)
    return kept[::-1]


def _beside(index: str) -> str:
    return f"{index.removesuffix('.json')}.values"


def _as_shown(book: Book, shown: Path, chapter: Path) -> Path:
    """The page's download, unless the book's settings turn those off."""
    download = shown / book.name_of(chapter)
    return download if download.is_file() else chapter


def _cells(notebook: NotebookNode, records: list[Record]) -> list[Record]:
    cells = code_cells(with_tags(notebook))
    return [
        {
            "key": plan.key,
            "number": plan.number,
            "source": "" if has_tag(cell, "exercise") else shown_source(cell),
            "private": has_tag(cell, "answer", "exercise", "solution"),
            "needs": plan.needs,
            "reads": record["reads"],
            "binds": record["binds"],
        }
        for cell, plan, record in zip(cells, plan_of(notebook), records, strict=True)
    ]
