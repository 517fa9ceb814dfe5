"""From a book's sources to its site: run the chapters, typeset a copy, put the result in place."""

from collections.abc import Sequence
from contextlib import ExitStack
from functools import cache
from pathlib import Path

from ..book import PACKAGE, Book
from ..files import digest, digest_file, digest_files, visible_files, write_whole
from ..ledger import checksum_of, files_in, is_current
from ..notebooks.cache import installed_versions, with_outputs
from ..notebooks.dependents import check_dropped
from ..notebooks.files import write_notebook
from ..notebooks.tags import folded
from ..output import check_destination, one_build_at_a_time, put_files
from ..progress import Progress
from ..runtime.install import add_python
from .cell_values import add_values
from .downloads import add_downloads
from .typeset import Typesetter, check_settings, open_typesetter


def build_site(
    book: Book,
    out: Path,
    *,
    trust_stored: bool = False,
    python: bool = True,
    typesetter: Typesetter | None = None,
) -> Path:
    """Bring `out/html` up to date and return it. A failed build leaves the last site as it was.

    Without `python`, adding the browser's Python is left to the caller. With `trust_stored`, so
    is adding the chapters' values, which would mean running them. A caller's own `typesetter`
    is left open.
    """
    out = out.resolve()
    site = out / "html"
    check_settings(book)
    check_destination(book, site)
    check_dropped(book, stopped_by="link", out=out)
    with one_build_at_a_time(out), ExitStack() as stack:
        if typesetter is None:
            typesetter = stack.enter_context(open_typesetter())
        stage(book, out, typesetter.source, book.notebooks, trust_stored=trust_stored)
        inputs = fingerprint(typesetter.source)
        if not is_current(site, inputs):
            with Progress("Typesetting"):
                typesetter.write_all()
            put_files(site, files_in(typesetter.target), inputs=inputs)
        add_downloads(book, out)
        if not trust_stored:
            add_values(book, site, book.notebooks)
        if python:
            add_python(site)
    return site


def stage(
    book: Book, out: Path, source: Path, chapters: Sequence[Path], *, trust_stored: bool
) -> None:
    """Make `source` a copy of the book, in which `chapters` have up-to-date outputs.

    Its other chapters are left as they are, and so is any other file that has not changed.
    """
    notebooks = with_outputs(book, chapters, out, trust_stored=trust_stored)
    copies = {source / book.name_of(path): path for path in book.files()}
    for copy in set(visible_files(source) if source.is_dir() else ()) - set(copies):
        copy.unlink()
    listed = book.notebooks
    for copy, path in copies.items():
        if path not in listed and checksum_of(copy) != digest_file(path):
            write_whole(copy, path.read_bytes())
    for path, notebook in zip(chapters, notebooks, strict=True):
        write_notebook(folded(notebook), source / book.name_of(path))


def fingerprint(source: Path) -> str:
    """A hash of all that the pages depend on: the book, this package and what is installed."""
    return digest(installed_versions(), digest_files(visible_files(source), source), _package())


@cache
def _package() -> str:
    """Taken once, since a process goes on running the code that it has imported."""
    return digest_files(visible_files(PACKAGE), PACKAGE)
