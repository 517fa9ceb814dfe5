"""Serving a built site to this computer alone."""

import contextlib
import json
import os
import re
import zlib
from functools import partial
from http import HTTPStatus
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from threading import Thread
from urllib.parse import unquote, urlsplit

from ..book import PACKAGE, Book
from ..output import one_build_at_a_time
from ..runtime.install import MANIFEST, add_python
from .build import build_site
from .cell_values import Values
from .live import LiveSite
from .typeset import open_typesetter

HOST = "127.0.0.1"

_NEARBY_PORTS = 100
# Under this address, a page asks for its version.
_LIVE = "/.live"
_RELOAD = Path(__file__).with_name("reload.js")
# Sphinx puts a checksum after a file's address only if the file is already there.
_CHECKSUM = re.compile(rb"\?v=\w{8}")


class _Handler(SimpleHTTPRequestHandler):
    server: "_Server"

    def do_GET(self) -> None:
        address, values = unquote(urlsplit(self.path).path), self.server.values
        status, message = values.status(address) if values else (HTTPStatus.OK, "")
        if self.server.is_preparing_python and address == f"/{MANIFEST.as_posix()}":
            status = HTTPStatus.ACCEPTED
        if status != HTTPStatus.OK:
            self._send(message.encode(errors="replace"), "text/plain; charset=utf-8", status)
        elif self.server.live:
            self._send_live(self.server.live, address)
        else:
            super().do_GET()

    def _send_live(self, live: LiveSite, address: str) -> None:
        """Send a page with the script that reloads it, a page's version, or any other file."""
        path = Path(self.translate_path(self.path.removeprefix(_LIVE)))
        path = path / "index.html" if address.endswith("/") else path
        content = live.drafts.get(path.relative_to(self.directory).as_posix())
        is_page = path.suffix == ".html"
        if content is None and is_page:
            with contextlib.suppress(OSError, ValueError):
                content = path.read_bytes()
        version = is_page and content and f"{zlib.crc32(_CHECKSUM.sub(b'', content))}{live.assets}"
        if address.startswith(f"{_LIVE}/"):
            state = {"version": version or None, "fault": live.fault}
            self._send(json.dumps(state).encode(), "application/json")
        elif content is None:
            super().do_GET()
        else:
            script = f'<script data-version="{version!s}">{_RELOAD.read_text("utf-8")}</script>'
            self._send(content + script.encode() * is_page, self.guess_type(path))

    def _send(self, content: bytes, kind: str, status: HTTPStatus = HTTPStatus.OK) -> None:
        self.send_response(status)
        self.send_header("Content-Type", kind)
        self.send_header("Content-Length", str(len(content)))
        self.send_header("X-Content-Type-Options", "nosniff")
        self.end_headers()
        self.wfile.write(content)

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
    values: Values | None = None
    live: LiveSite | None = None


def open_server(site: Path, port: int) -> _Server:
    """A server for `site` on `port`, or else on the next one that is free.

    A browser stores progress by port, so a random port would hide the reader's earlier answers.
    """
    handler = partial(_Handler, directory=str(site))
    for nearby in range(port, min(port + _NEARBY_PORTS, 2**16)):
        with contextlib.suppress(OSError):
            return _Server((HOST, nearby), handler)
    return _Server((HOST, 0), handler)


def serve_book(book: Book, out: Path, port: int) -> None:
    """Build what is needed, and serve the site. Only the installed book is not watched."""
    with open_typesetter() as typesetter:
        live = LiveSite(book.root, out, typesetter)
        site = build_site(book, out, trust_stored=True, python=False, typesetter=typesetter)
        serve(site, port, live)


def serve(site: Path, port: int, live: LiveSite | None = None) -> None:
    """With `live`, pages follow their sources, and a chapter is run when a page needs values."""
    with open_server(site, port) as server, contextlib.suppress(KeyboardInterrupt):
        if port not in (0, server.server_port):
            print(f"Port {port} is not free. The browser keeps each port's answers apart.")
        print(f"The book is at http://{HOST}:{server.server_port}/ (Ctrl+C stops it)", flush=True)
        server.is_preparing_python = True
        server.values = live.values if live else None
        Thread(target=_prepare_python, args=[server, site], daemon=True).start()
        if live and not live.book.root.is_relative_to(PACKAGE):
            server.live = live
            Thread(target=server.serve_forever, daemon=True).start()
            try:
                live.watch(may_publish=lambda: not server.is_preparing_python)
            finally:
                server.shutdown()
        else:
            server.serve_forever()


def _prepare_python(server: _Server, site: Path) -> None:
    """Add the browser's Python while the pages are served. The first time takes a minute or two."""
    try:
        with one_build_at_a_time(site.parent):
            add_python(site)
    finally:
        server.is_preparing_python = False
