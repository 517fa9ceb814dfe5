"""Serving a built site to this computer alone."""

import contextlib
import os
from concurrent.futures import Future, wait
from functools import partial
from http import HTTPStatus
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from threading import Lock, Thread
from urllib.parse import unquote, urlsplit

from ..book import Book
from ..output import one_build_at_a_time
from ..runtime.install import MANIFEST, add_python
from .cell_values import add_values, index_of

HOST = "127.0.0.1"

_NEARBY_PORTS = 100
# Cached values are in place within this time, so the page need not ask twice.
_SECONDS_TO_WAIT = 2


class _Values:
    """Adds a chapter's values to the site when a page first asks for its index."""

    def __init__(self, book: Book, site: Path) -> None:
        self._book, self._site, self._lock = book, site, Lock()
        self._chapters = {f"/{index_of(book, path)}": path for path in book.notebooks}
        self._jobs: dict[str, Future[None]] = {}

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
            add_values(self._book, self._site, [chapter])
            made.set_result(None)
        except Exception as error:
            print(f"The values of {chapter.name} could not be made: {error}", flush=True)
            made.set_exception(error)


class _Handler(SimpleHTTPRequestHandler):
    server: "_Server"

    def do_GET(self) -> None:
        address, values = unquote(urlsplit(self.path).path), self.server.values
        status, message = values.status(address) if values else (HTTPStatus.OK, "")
        if self.server.is_preparing_python and address == f"/{MANIFEST.as_posix()}":
            status = HTTPStatus.ACCEPTED
        if status == HTTPStatus.OK:
            super().do_GET()
        else:
            self.send_response(status)
            self.send_header("Content-Type", "text/plain; charset=utf-8")
            self.send_header("X-Content-Type-Options", "nosniff")
            self.end_headers()
            self.wfile.write(message.encode(errors="replace"))

    def end_headers(self) -> None:
        self.send_header("Cache-Control", "no-cache")
        super().end_headers()

    def handle(self) -> None:
        with contextlib.suppress(ConnectionError):
            super().handle()

    def log_message(self, format: str, *args: object) -> None:
        """Log no requests, which would scroll the book's address out of the terminal."""


class _Server(ThreadingHTTPServer):
    # On Windows this option would let two servers share a port.
    allow_reuse_address = os.name != "nt"
    request_queue_size = 64
    is_preparing_python = False
    values: _Values | None = None


def open_server(site: Path, port: int) -> _Server:
    """A server for `site` on `port`, or else on the next one that is free.

    A browser stores progress by port, so a random port would hide the reader's earlier answers.
    """
    handler = partial(_Handler, directory=str(site))
    for nearby in range(port, min(port + _NEARBY_PORTS, 2**16)):
        with contextlib.suppress(OSError):
            return _Server((HOST, nearby), handler)
    return _Server((HOST, 0), handler)


def serve(site: Path, port: int, book: Book | None = None) -> None:
    """With the site's `book`, a chapter is run for its values when a page needs them."""
    with open_server(site, port) as server, contextlib.suppress(KeyboardInterrupt):
        if port not in (0, server.server_port):
            print(f"Port {port} is not free. The browser keeps each port's answers apart.")
        print(f"The book is at http://{HOST}:{server.server_port}/ (Ctrl+C stops it)", flush=True)
        server.is_preparing_python = True
        server.values = _Values(book, site) if book else None
        Thread(target=_prepare_python, args=[server, site], daemon=True).start()
        server.serve_forever()


def _prepare_python(server: _Server, site: Path) -> None:
    """Add the browser's Python while the pages are served. The first time takes a minute or two."""
    try:
        with one_build_at_a_time(site.parent):
            add_python(site)
    finally:
        server.is_preparing_python = False
