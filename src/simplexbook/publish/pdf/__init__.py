"""The book as one PDF: the site's pages, bound into one document and printed by Chromium."""

from pathlib import Path

from ..book import Book
from ..ledger import is_current, read_ledger
from ..output import check_destination, one_build_at_a_time, put_files, refuse_edited
from ..site.build import build_site
from ..site.downloads import add_downloads
from ..site.typeset import check_settings
from .printing import check_browser, print_book

FILE_NAME = "book.pdf"


def build_pdf(book: Book, out: Path, *, trust_stored: bool = False) -> Path:
    """Bring the PDF in `out/pdf` up to date and return it. A failed build leaves the last one."""
    target = out.resolve() / "pdf" / FILE_NAME
    check_settings(book)
    check_destination(book, target.parent)
    refuse_edited(target.parent, [FILE_NAME])
    check_browser()
    with one_build_at_a_time(out.resolve()):
        _print_if_stale(book, build_site(book, out, trust_stored=trust_stored), target.parent)
        add_downloads(book, out.resolve())
    return target


def _print_if_stale(book: Book, site: Path, folder: Path) -> None:
    """The PDF is made from the site alone, so it has the same inputs."""
    inputs = read_ledger(site).inputs
    if not is_current(folder, inputs):
        pdf = print_book(book, site)
        refuse_edited(folder, [FILE_NAME])
        put_files(folder, {FILE_NAME: pdf}, inputs=inputs)
