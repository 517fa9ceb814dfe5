"""What a site carries beside its pages: the reader's copy, and each format that has been built.

A page asks for one with `<!-- download: slides -->`. `<a data-download="book.pdf">` is plain text
until the site carries that file. The links are put in after typesetting, so the formats can be
built in any order, and no link is ever dead.
"""

import os
import re
from collections.abc import Iterator
from functools import partial
from html import escape
from pathlib import Path
from urllib.parse import quote

from ..book import Book
from ..ledger import built_files, is_built, unchanged_files
from ..output import put_files
from ..readers_copy import NAME, readers_copy

# The files of one download, by their paths in the site.
Offer = dict[str, bytes]

PLACES = {
    "copy": f"{NAME}.zip",
    "pdf": "book.pdf",
    "slides": "slides",
    "labs": "labs",
    "homework": "homework",
}
# The homework's pages use the site's copies of these, which are large. python.js finds its Python.
_IN_THE_SITE = ("_static/python", "_static/mathjax/")
_LINKS = re.compile(rb'<p class="download">.*?</p>')
_TO_ONE_FILE = re.compile(rb'<a data-download="([^"]+)"[^>]*>')

_MARK = re.compile(rf"<!--\s*download: ({'|'.join(PLACES)})\s*-->".encode())


def _places_in(book: Book) -> dict[str, str]:
    """Where in the site each download goes, unless the book has pages of its own there."""
    taken = {folder.name for folder in book.folders}
    return {kind: name for kind, name in PLACES.items() if name not in taken}


def add_downloads(book: Book, out: Path) -> None:
    """Copy into the site each download that a page asks for, and link to it from that page."""
    site = out / "html"
    if not is_built(site):
        return
    places, built = _places_in(book), built_files(site)
    pages = {name: path.read_bytes() for name, path in built.items() if path.suffix == ".html"}
    asked = {kind.decode() for html in pages.values() for kind in _MARK.findall(html)} & set(places)
    offers = {kind: _offer(kind, book, out) for kind in sorted(asked)}
    files = {name: file for offer in offers.values() for name, file in offer.items()}
    carried = set(files)
    for name, html in pages.items():
        linked = _MARK.sub(partial(_with_links, name, offers), _LINKS.sub(b"", html))
        linked = _TO_ONE_FILE.sub(partial(_if_carried, name, carried), linked)
        if linked != html:
            files[name] = linked
    put_files(site, files, replacing=[places[kind] for kind in asked])


def _offer(kind: str, book: Book, out: Path) -> Offer:
    """Only built files are offered."""
    place, built = PLACES[kind], out / kind
    if kind == "copy":
        return {place: readers_copy(book)}
    # An edited PDF may hold someone's notes, and an edited handout may hold solutions.
    paths = built_files(built) if kind == "slides" else unchanged_files(built)
    files = {n: path.read_bytes() for n, path in paths.items() if not n.startswith(_IN_THE_SITE)}
    if kind == "homework":
        files |= {name: _sharing(html) for name, html in files.items() if name.endswith(".html")}
    return files if kind == "pdf" else {f"{place}/{name}": file for name, file in files.items()}


def _sharing(html: bytes) -> bytes:
    """A homework's page that loads the site's copies."""
    for shared in _IN_THE_SITE:
        html = html.replace(f'src="{shared}'.encode(), f'src="../{shared}'.encode())
    return html


def _attributes(page: str, target: str) -> str:
    address = quote(Path(os.path.relpath(target, Path(page).parent)).as_posix())
    return f' href="{address}"' + " download" * target.endswith((".zip", ".ipynb"))


def _if_carried(page: str, carried: set[str], tag: re.Match[bytes]) -> bytes:
    target = tag[1].decode()
    return f'<a data-download="{target}"{_attributes(page, target) * (target in carried)}>'.encode()


def _with_links(page: str, offers: dict[str, Offer], mark: re.Match[bytes]) -> bytes:
    kind = mark[1].decode()
    if not offers.get(kind):
        return mark[0]
    targets = _targets(kind, offers[kind])
    links = " ".join(f"<a{_attributes(page, to)}>{escape(words)}</a>" for to, words in targets)
    return mark[0] + f'<p class="download">{links}</p>'.encode()


def _targets(kind: str, files: Offer) -> Iterator[tuple[str, str]]:
    place = PLACES[kind]
    if kind == "slides":
        yield f"{place}/index.html", "The lecture slides"
    elif kind == "homework":
        pages = (Path(name) for name in sorted(files, key=lambda name: (len(name), name)))
        for page in (page for page in pages if page.suffix == ".html"):
            yield page.as_posix(), "All the homework" if page.stem == "index" else page.stem
    elif kind == "labs":
        yield from ((name, Path(name).name) for name in sorted(files))
    else:
        name = "The reader's copy (ZIP" if kind == "copy" else "The book to print (PDF"
        yield place, f"{name}, {max(len(files[place]) / 1e6, 0.1):.1f} MB)"
