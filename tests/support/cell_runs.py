"""A small recorded chapter, and a reader who runs cells through the page's protocol."""

import json
from concurrent.futures import ThreadPoolExecutor
from textwrap import dedent

from books import code, write_book

from simplexbook._cells.respond import Responder
from simplexbook.publish.book import Book
from simplexbook.publish.site.cell_values import add_values, index_of

SOURCES = {
    "setup": """
        import matplotlib.pyplot as plt
        import numpy as np
        import pandas as pd
        import sympy as sp
        from IPython.display import display
        import simplexbook as sb
        from simplexbook.algebra import Derivation, as_written
        np.set_printoptions(precision=3, suppress=True)
        """,
    "data": """
        table = pd.DataFrame({"a": [1.0]})
        large, unused = np.arange(9000.0), np.arange(9000.0) ** 2
        """,
    "start": """
        rate, weights = 2, np.zeros(3)
        first_two, rng = weights[:2], np.random.default_rng(0)
        def scaled(values):
            assert rate > 0
            return rate * np.reshape(values, 3)
        """,
    "step": "weights += scaled([1, 2, 3])\nprint(weights, rng.integers(1000))",
    "total": "total = first_two.sum()\nprint(total)",
    "figure": "print(total + 1)",
    "draw": "print(rng.integers(1000))",
    "algebra": """
        x = sp.Symbol("x", real=True)
        with as_written():
            twice = x + x
        chain = Derivation(twice).step(2 * x, "collect")
        shifted = x - 1
        """,
    "formula": "shifted",
    "reuse": "rate = 10\nprint(scaled([1, 1, 1]))",
    "solution": "secret = rate = 42",
}
SOURCES = {key: dedent(source).strip() for key, source in SOURCES.items()}


def record_chapter(root, site):
    """Run the chapter, put its values in `site`, and return its index's path there."""
    cells = [code(source, *["solution"] * (key == "solution")) for key, source in SOURCES.items()]
    for key, cell in zip(SOURCES, cells, strict=True):
        cell.id = key
    book = Book(write_book(root, small=cells))
    write_book(site / "_sources", small=cells)
    # Playwright may have an event loop running in this thread.
    with ThreadPoolExecutor() as pool:
        pool.submit(add_values, book, site, book.notebooks, cache=root).result()
    return index_of(book, book.notebooks[0])


class Reader:
    """What `python.js` does, without a browser."""

    def __init__(self, index):
        self.index, self.runs, self.fetched = index, {}, []
        self.restart()

    def restart(self):
        self.respond = Responder()

    def ask(self, **fields):
        request = json.dumps({**fields, "index": self.index.name, "runs": self.runs})
        files = []
        while "wants" in (reply := json.loads(self.respond(request, files, lambda news: None))):
            assert reply["wants"] != [name for name, _ in files], "they were not accepted"
            files = [(name, (self.index.parent / name).read_bytes()) for name in reply["wants"]]
            self.fetched += reply["wants"]
        self.runs, self.stale = reply.pop("runs"), reply["stale"]
        return reply

    def run(self, key, source=None):
        return self.ask(action="run", key=key, source=SOURCES[key] if source is None else source)

    def edit(self, key, old, new):
        assert old in SOURCES[key]
        return self.shown(key, SOURCES[key].replace(old, new))

    def shown(self, key, source=None):
        reply = self.run(key, source)
        assert reply["state"] == "done", reply["error"]
        return "".join(output["text"] for output in reply["outputs"]).strip()
