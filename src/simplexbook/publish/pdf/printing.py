"""Printing the document with Chromium, and adding the contents' page numbers and bookmarks.

Page numbers are known only after printing, so the contents are printed a second time.
"""

import io
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import groupby
from pathlib import Path
from threading import Thread
from typing import NamedTuple

import matplotlib
from playwright.sync_api import Error, Page
from pypdf import PdfReader, PdfWriter
from pypdf.generic import Fit, IndirectObject, NameObject

from ..book import Book
from ..browser import chromium
from ..errors import PublishError
from ..files import scratch_folder
from ..ledger import built_files
from ..output import copy_files
from ..progress import Progress
from ..site.serve import HOST, open_server
from .document import Document, Heading, bind

STATIC = Path(__file__).parent / "static"

# The first version with page margin boxes, which hold the running titles and page numbers.
_OLDEST_CHROMIUM = 131
# Matplotlib ships these, so the pages are set in the same type on every computer.
_FONTS = ("STIXGeneral*.ttf", "DejaVuSans*.ttf")


class Place(NamedTuple):
    page: int
    top: float


def check_browser() -> None:
    with chromium() as browser:
        version = browser.version
    if int(version.partition(".")[0]) < _OLDEST_CHROMIUM:
        raise PublishError(
            f"the PDF needs Chromium {_OLDEST_CHROMIUM} or newer, and this is {version}: update it"
        )


def print_book(book: Book, site: Path) -> bytes:
    document = bind(book, site)
    try:
        with _served(document, site) as address, chromium() as browser:
            page = browser.new_page()
            with Progress("Laying out the pages"):
                _lay_out(page, address)
            with Progress("Printing"):
                whole = _print(page)
                places = _places(whole)
                numbers = {anchor: place.page + 1 for anchor, place in places.items()}
                page.evaluate("numbers => leaveOnlyNumberedContents(numbers)", numbers)
                front = _print(page)
    except Error as error:
        raise PublishError(f"Chromium stopped while printing: {error.message}") from error
    with Progress("Adding contents and bookmarks"):
        pdf = PdfWriter(whole, full=True)
        _replace_front(pdf, front)
        _add_bookmarks(pdf, document, places)
        pdf.add_metadata({"/Title": document.title, "/Author": document.author})
        pdf.pdf_header = whole.pdf_header
        written = io.BytesIO()
        pdf.write(written)
    return written.getvalue()


@contextmanager
def _served(document: Document, site: Path) -> Iterator[str]:
    """The document's address. A Chromium that came as a snap could not open it as a file."""
    with scratch_folder() as root:
        copy_files(built_files(site), root)
        shutil.copytree(STATIC, root / "_print")
        for pattern in _FONTS:
            for font in Path(matplotlib.get_data_path(), "fonts", "ttf").glob(pattern):
                shutil.copyfile(font, root / "_print" / font.name)
        (root / "_print.html").write_text(document.html, encoding="utf-8")
        with open_server(root, 0) as server:
            Thread(target=server.serve_forever, args=[0.05], daemon=True).start()
            try:
                yield f"http://{HOST}:{server.server_port}/_print.html"
            finally:
                server.shutdown()


def _lay_out(page: Page, address: str) -> None:
    page.emulate_media(media="print")
    page.goto(address, timeout=0)
    if faults := page.evaluate("prepare()"):
        raise PublishError("the pages cannot be printed:\n" + "\n".join(faults))


def _print(page: Page) -> PdfReader:
    pdf = page.pdf(prefer_css_page_size=True, print_background=True, tagged=True)
    return PdfReader(io.BytesIO(pdf))


def _places(pdf: PdfReader) -> dict[str, Place]:
    """The page and the height of each link target."""
    return {
        name.removeprefix("/"): Place(pdf.get_destination_page_number(to) or 0, float(to.top or 0))
        for name, to in pdf.named_destinations.items()
    }


def _replace_front(pdf: PdfWriter, front: PdfReader) -> None:
    """Swap in the numbered contents. The layout is the same, so the first print's links fit."""
    for old, new in zip(pdf.pages, front.pages, strict=False):
        for key in ("/Contents", "/Resources"):
            old[NameObject(key)] = new.raw_get(key).clone(pdf)


def _add_bookmarks(pdf: PdfWriter, document: Document, places: dict[str, Place]) -> None:
    def mark(heading: Heading, parent: IndirectObject | None, is_open: bool) -> IndirectObject:
        page, top = places[heading.anchor]
        item = pdf.add_outline_item(
            title=heading.text,
            page_number=page,
            parent=parent,
            fit=Fit.xyz(top=top),
            is_open=is_open,
        )
        for section in heading.below:
            if section.anchor in places:
                mark(section, item, is_open=False)
        return item

    mark(Heading("Contents", "", "contents"), None, is_open=False)
    for caption, group in groupby(document.chapters, lambda chapter: chapter.part):
        headings = [chapter.heading for chapter in group]
        part = Heading(caption, "", headings[0].anchor)
        parent = mark(part, None, is_open=True) if caption else None
        for heading in headings:
            mark(heading, parent, is_open=False)
    pdf.page_mode = "/UseOutlines"
