"""From a book's sources to its site: run the chapters, typeset a copy, put the result in place."""

import tempfile
from pathlib import Path

from ..book import PACKAGE, Book
from ..files import digest, digest_files, visible_files
from ..ledger import files_in, is_current
from ..notebooks.cache import installed_versions, with_outputs
from ..notebooks.dependents import check_dropped
from ..notebooks.files import write_notebook
from ..output import check_destination, one_build_at_a_time, put_files
from ..progress import Progress
from ..runtime.install import add_python
from .cell_values import add_values
from .downloads import add_downloads
from .typeset import check_settings, typeset


def build_site(book: Book, out: Path, *, trust_stored: bool = False, python: bool = True) -> Path:
    """Bring `out/html` up to date and return it. A failed build leaves the last site as it was.

    Without `python`, adding the browser's Python is left to the caller. With `trust_stored`, so
    is adding the chapters' values, which would mean running them.
    """
    out = out.resolve()
    site = out / "html"
    check_settings(book)
    check_dropped(book, stopped_by="link")
    check_destination(book, site)
    with one_build_at_a_time(out), tempfile.TemporaryDirectory(prefix="simplexbook-") as scratch:
        source, pages = Path(scratch).resolve() / "source", Path(scratch).resolve() / "html"
        _stage(book, out, source, trust_stored)
        inputs = _fingerprint(source)
        if not is_current(site, inputs):
            with Progress("Typesetting"):
                typeset(source, pages)
            put_files(site, files_in(pages), inputs=inputs)
        add_downloads(book, out)
        if not trust_stored:
            add_values(book, site, book.notebooks)
        if python:
            add_python(site)
    return site


def _stage(book: Book, out: Path, source: Path, trust_stored: bool) -> None:
    """Copy the book to `source`, with up-to-date outputs in its notebooks."""
    book.copy_to(source)
    notebooks = with_outputs(book, book.notebooks, out, trust_stored=trust_stored)
    for path, notebook in zip(book.notebooks, notebooks, strict=True):
        write_notebook(notebook, source / book.name_of(path))


def _fingerprint(source: Path) -> str:
    """A hash of all that the pages depend on: the book, this package and what is installed."""
    trees = [digest_files(visible_files(root), root) for root in (source, PACKAGE)]
    return digest(installed_versions(), *trees)
