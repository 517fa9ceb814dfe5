"""What a site carries beside its pages: the reader's copy, and each format that has been built.

A page asks for one with `<!-- download: slides -->`. `<a data-download="book.pdf">` is plain text
until the site carries that file. The links are put in after typesetting, so the formats can be
built in any order, and no link is ever dead.
"""

import os
import re
import tempfile
from collections.abc import Callable, Iterator
from functools import partial
from html import escape
from pathlib import Path
from urllib.parse import quote

from ..book import Book
from ..files import write_whole
from ..ledger import built_files, is_built, unchanged_files
from ..output import put_files
from ..readers_copy import NAME, readers_copy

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
    with tempfile.TemporaryDirectory(prefix="simplexbook-") as scratch:
        offers = {kind: _offer(kind, book, out, Path(scratch)) for kind in sorted(asked)}
        files = {name: path for offer in offers.values() for name, path in offer.items()}
        carried = set(files)
        for name, html in pages.items():
            linked = _MARK.sub(_linker(name, offers), _LINKS.sub(b"", html))
            linked = _TO_ONE_FILE.sub(partial(_if_carried, name, carried), linked)
            if linked != html:
                files[name] = Path(scratch, name)
                write_whole(files[name], linked)
        put_files(site, files, replacing=[places[kind] for kind in asked])


def _offer(kind: str, book: Book, out: Path, scratch: Path) -> dict[str, Path]:
    """The files of one download, by their paths in the site. Only built files are offered."""
    place, built = PLACES[kind], out / kind
    if kind == "copy":
        write_whole(scratch / place, readers_copy(book))
        return {place: scratch / place}
    # An edited PDF may hold someone's notes, and an edited handout may hold solutions.
    files = built_files(built) if kind == "slides" else unchanged_files(built)
    if kind == "homework":
        files = _sharing_with_the_site(files, scratch / place)
    return files if kind == "pdf" else {f"{place}/{name}": path for name, path in files.items()}


def _sharing_with_the_site(files: dict[str, Path], scratch: Path) -> dict[str, Path]:
    own = {name: path for name, path in files.items() if not name.startswith(_IN_THE_SITE)}
    for name in (name for name in own if name.endswith(".html")):
        html = own[name].read_text(encoding="utf-8")
        for shared in _IN_THE_SITE:
            html = html.replace(f'src="{shared}', f'src="../{shared}')
        own[name] = scratch / name
        write_whole(own[name], html.encode())
    return own


def _attributes(page: str, target: str) -> str:
    address = quote(Path(os.path.relpath(target, Path(page).parent)).as_posix())
    return f' href="{address}"' + " download" * target.endswith((".zip", ".ipynb"))


def _if_carried(page: str, carried: set[str], tag: re.Match[bytes]) -> bytes:
    target = tag[1].decode()
    return f'<a data-download="{target}"{_attributes(page, target) * (target in carried)}>'.encode()


def _linker(page: str, offers: dict[str, dict[str, Path]]) -> Callable[[re.Match[bytes]], bytes]:
    def link(target: str, words: str) -> str:
        return f"<a{_attributes(page, target)}>{escape(words)}</a>"

    def after(mark: re.Match[bytes]) -> bytes:
        kind = mark[1].decode()
        if not offers.get(kind):
            return mark[0]
        links = " ".join(link(*pair) for pair in _targets(kind, offers[kind]))
        return mark[0] + f'<p class="download">{links}</p>'.encode()

    return after


def _targets(kind: str, files: dict[str, Path]) -> Iterator[tuple[str, str]]:
    place = PLACES[kind]
    if kind == "slides":
        yield f"{place}/index.html", "The lecture slides"
    elif kind == "homework":
        pages = (Path(name) for name in sorted(files, key=lambda name: (len(name), name)))
        for page in (page for page in pages if page.suffix == ".html"):
            yield page.as_posix(), "All the homework" if page.stem == "index" else page.stem
    elif kind == "labs":
        yield from ((name, files[name].name) for name in sorted(files))
    else:
        name = "The reader's copy (ZIP" if kind == "copy" else "The book to print (PDF"
        yield place, f"{name}, {max(files[place].stat().st_size / 1e6, 0.1):.1f} MB)"
