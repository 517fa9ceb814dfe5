"""A bare page with the browser's Python, and a plain static server that can be made to fail."""

import shutil
from contextlib import contextmanager, suppress
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread

from simplexbook.publish.runtime.install import install
from simplexbook.publish.runtime.store import HERE

PAGE = """<!DOCTYPE html>
<meta charset="utf-8"><title>Python</title><link rel="icon" href="data:,">
<script src="_static/python.js"></script><p data-python></p>
"""
# Each gives what happened, with an error as its kind and message.
START = """async () => {
  const progress = [], begun = performance.now();
  const error = await simplexbookPython.start((state) => progress.push(state))
    .catch(({ kind, message, cause }) => ({ kind, message, cause: String(cause) }));
  return { ...error, progress, seconds: (performance.now() - begun) / 1000 };
}"""
ASK = """(request) => simplexbookPython.ask(request)
  .catch(({ kind, message, output, cause }) => ({ kind, message, output, cause: String(cause) }))"""
OPEN = "(index) => { window.notebook = simplexbookPython.notebook(index); }"
RUN = """([key, source]) => notebook.run(key, source)
  .catch(({ kind, message, output, stale, cause }) =>
    ({ kind, message, output, stale, cause: String(cause) }))"""
RESET = "(key) => notebook.reset(key)"


def write_page(folder):
    (folder / "_static").mkdir(parents=True)
    (folder / "index.html").write_text(PAGE)
    shutil.copy(HERE / "static" / "python.js", folder / "_static")
    install(folder)
    return folder


def marking(exercise, answer):
    return {"action": "mark", "exercise": exercise, "answer": answer}


class _Handler(SimpleHTTPRequestHandler):
    def do_GET(self):
        self.server.asked.append(self.path)
        name = next((name for name in self.server.faults if name in self.path), None)
        with suppress(ConnectionError):
            self.server.faults.pop(name, SimpleHTTPRequestHandler.do_GET)(self)

    def log_message(self, *_):
        pass


@contextmanager
def hosted(folder):
    """Serve `folder` under a sub-path. Each of `faults` answers one request that names its key."""
    handler = partial(_Handler, directory=folder.parent)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        server.asked, server.faults = [], {}
        server.address = f"http://127.0.0.1:{server.server_port}/{folder.name}/"
        Thread(target=server.serve_forever, args=[0.02], daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()
