"""Putting each chapter's index and values into a built site. `_cells/values.py` has the format."""

import json
import tempfile
from collections.abc import Sequence
from pathlib import Path
from urllib.parse import quote

from nbformat import NotebookNode

from ..book import Book
from ..notebooks.cache import values_folder, with_records
from ..notebooks.files import code_cells, has_tag, read_notebook, shown_source
from ..notebooks.plan import plan_of
from ..notebooks.records import Record, files_of
from ..output import one_build_at_a_time, put_files

FOLDER = "_static/cells"


def index_of(book: Book, chapter: Path) -> str:
    """The path of a chapter's index in the site."""
    return f"{FOLDER}/{book.name_of(chapter).removesuffix('.ipynb')}.json"


def add_values(
    book: Book, site: Path, chapters: Sequence[Path], *, cache: Path | None = None, run: bool = True
) -> None:
    """Give `site` the values of `chapters`, from the build folder `cache`, which is its own.

    A chapter whose values are not cached is run, or else left out. The code is that which the
    site shows, even if the chapter has been edited since.
    """
    cache = cache or site.parent
    shown = {path: read_notebook(_as_shown(book, site, path)) for path in chapters}
    recorded = with_records(book, shown, cache, run=run)
    with one_build_at_a_time(site.parent), tempfile.TemporaryDirectory() as scratch:
        files = {}
        for number, (path, records) in enumerate(recorded.items()):
            name, folder = index_of(book, path), values_folder(book, path, cache)
            sizes = {file: (folder / file).stat().st_size for file in files_of(records)}
            index = {"cells": _cells(shown[path], records), "folder": f"{quote(path.stem)}.values/"}
            files[name] = Path(scratch, str(number))
            files[name].write_text(json.dumps(index | {"sizes": sizes}), encoding="ascii")
            files |= {f"{_beside(name)}/{file}": folder / file for file in sizes}
        indexes = [index_of(book, path) for path in chapters]
        put_files(site, files, replacing=[*indexes, *map(_beside, indexes)])


def _beside(index: str) -> str:
    return f"{index.removesuffix('.json')}.values"


def _as_shown(book: Book, site: Path, chapter: Path) -> Path:
    """The page's download, unless the book's settings turn those off."""
    download = site / "_sources" / book.name_of(chapter)
    return download if download.is_file() else chapter


def _cells(notebook: NotebookNode, records: list[Record]) -> list[Record]:
    return [
        {
            "key": plan.key,
            "number": plan.number,
            "source": shown_source(cell),
            "private": has_tag(cell, "answer") or has_tag(cell, "solution"),
            "needs": plan.needs,
            "reads": record["reads"],
            "binds": record["binds"],
        }
        for cell, plan, record in zip(code_cells(notebook), plan_of(notebook), records, strict=True)
    ]
