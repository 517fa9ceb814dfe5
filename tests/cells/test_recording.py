import json
import threading
from urllib.error import HTTPError
from urllib.request import urlopen

import pytest
from books import code, text, write_book
from nbformat.v4 import new_notebook

from simplexbook._cells.values import unpack
from simplexbook.publish.book import Book
from simplexbook.publish.errors import PublishError
from simplexbook.publish.notebooks import cache
from simplexbook.publish.notebooks.files import code_cells, write_notebook
from simplexbook.publish.notebooks.plan import TOO_SLOW, plan_of, store_plan
from simplexbook.publish.notebooks.privacy import PRIVATE
from simplexbook.publish.site import serve

# A cell, what it needs, and the names that it binds.
CELLS = [
    ("import numpy as np, helper\nnp.set_printoptions(2)", ["helper"], "np helper %print %errors"),
    ("a = np.zeros(3); b = [a]; c = a[1:]; d = np.zeros(3)", [], "a b c d"),
    ("c[0] = 1", [], "a b c"),
    ("for e in b: print(e)", [], "e"),
    ("", [], ""),
    ("def f(): return helper.Model()\nrng = np.random.default_rng(0)", [], "f rng"),
    ("model = f(); size = 3", ["helper"], "model size"),
    ("rng.random(size);", [], "rng"),
    ("model.fit()", ["helper"], "model"),
    ("model = 1; del d; model", [], "model d"),
    ("word = open('mine.txt').read()", ["the file mine.txt"], "word"),
    ("np.set_printoptions(5); word", [], "%print"),
    ("marks = open('../marks.csv').read()", [PRIVATE], "marks"),
    ("shout = [marks.upper()]", [PRIVATE], "shout"),
    ("import glob\nfirst = open(glob.glob('*.tsv')[0]).read()", [PRIVATE], "glob first"),
    ("key = open('.key').read()", [PRIVATE], "key"),
    ("import os\nos.environ['A'] = 'a'; public = 1", [], "os public"),
    ("token = os.environ['A']", [PRIVATE], "token"),
    ("import sys; sys.path.append('..'); import config", ["config", PRIVATE], "sys config"),
    ("pin = config.PIN", ["config", PRIVATE], "pin"),
    ("import loader", [PRIVATE, "loader"], "loader"),
    ("login = loader.load()", [PRIVATE, "loader"], "login"),
    ("%%capture\ninner = 1", ["IPython"], "inner"),
    ("display({'image/svg+xml': '<svg/>'}, raw=True)", ["Jupyter's display"], ""),
    ("class Odd:\n def __reduce__(self): print('noise'); 1 / 0\nodd = Odd()", [], "Odd odd"),
    ("print([name for name in dir() if 'record' in name.lower()])", [], ""),
]
INDEX = "_static/cells/chapters/a.json"


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    """A book, its chapter after a run, and a site that has only the chapter's source."""
    root = tmp_path_factory.mktemp("recorded")
    book = Book(write_book(root, a=[text("# A"), *(code(source) for source, *_ in CELLS)]))
    (root / "chapters/helper.py").write_text("class Model:\n def fit(self): pass")
    (root / "chapters/mine.txt").write_text("mine")
    (root / "config.py").write_text("PIN = 1234")
    (root / "chapters/loader.py").write_text("import os\ndef load(): return os.getenv('A')")
    for name in ("marks.csv", "chapters/unnamed.tsv", "chapters/.key"):
        (root / name).write_text("secret")
    (notebook,) = cache.with_outputs(book, book.notebooks, root / "out", trust_stored=False)
    write_notebook(notebook, root / "out/html/_sources/chapters/a.ipynb")
    return book, notebook, root / "out/html"


@pytest.fixture
def ask(built):
    book, _, site = built

    def ask():
        try:
            with urlopen(f"http://{serve.HOST}:{server.server_port}/{INDEX}?v=1") as response:
                return response.status, response.read().decode()
        except HTTPError as error:
            return error.code, error.read().decode()

    with serve.open_server(site, 0) as server:
        server.values = serve.Values(book, site)
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield ask
        server.shutdown()


def test_the_plan_says_what_each_cell_needs(built):
    plan = plan_of(built[1])
    assert [list(cell.needs) for cell in plan] == [needs for _, needs, _ in CELLS]
    assert [cell.number for cell in plan] == list(range(2, len(CELLS) + 2))


def test_recording_prints_nothing_and_leaves_no_name(built):
    *_, odd, last = code_cells(built[1])
    assert (odd.outputs, last.outputs[0].text) == ([], "[]\n")
    assert last.execution_count == len(CELLS) - 1


def test_the_index_comes_from_the_cache_with_all_that_each_cell_changed(ask, monkeypatch):
    runs = []
    monkeypatch.setattr(cache, "execute", runs.extend)
    monkeypatch.setattr("simplexbook.publish.site.cell_values._SECONDS_TO_WAIT", 60)
    cells = json.loads(ask()[1])["cells"]
    assert not runs
    assert [set(cell["binds"]) for cell in cells] == [set(binds.split()) for *_, binds in CELLS]
    assert cells[6]["binds"]["model"] == {"needs": ["helper"]}
    assert cells[9]["binds"]["d"] == {"deleted": True}
    assert [unpack(cells[n]["binds"]["b"], None, {}, {})[0].sum() for n in (1, 2)] == [0, 1]
    bound = {name: entry for cell in cells for name, entry in cell["binds"].items()}
    for name in ("marks", "shout", "first", "key", "token", "pin", "login"):
        assert bound[name] == {"needs": [PRIVATE]}


def test_a_page_waits_for_values_and_hears_of_a_failure(ask, monkeypatch):
    ready, tries = threading.Event(), []

    def fail(*_, **__):
        tries.append(ready.wait())
        raise PublishError("a.ipynb, cell 2 failed")

    monkeypatch.setattr("simplexbook.publish.site.cell_values.add_values", fail)
    monkeypatch.setattr("simplexbook.publish.site.cell_values._SECONDS_TO_WAIT", 0)
    assert ask() == (202, "")
    monkeypatch.setattr("simplexbook.publish.site.cell_values._SECONDS_TO_WAIT", 60)
    threading.Timer(0.05, ready.set).start()
    assert ask() == ask() == (500, "The chapter's values could not be made: a.ipynb, cell 2 failed")
    assert len(tries) == 2


def test_code_that_has_not_been_run_is_planned_from_its_imports():
    sources = ["from scipy import stats", "def f(): return stats", "f()", "stats = 1\nf()", "%ls"]
    notebook = new_notebook(cells=[*map(code, sources)])
    store_plan(notebook, [{"needs": ["pandas"]}] * len(sources))
    notebook.cells[0].source += "\n"
    expected = [("SciPy",), (), ("SciPy",), (), ("IPython",)]
    assert [cell.needs for cell in plan_of(notebook)] == expected


def test_a_slow_cell_does_not_come_and_go_with_the_load():
    notebook, needs = new_notebook(cells=[code("1")]), []
    for seconds in (25, 35, 25, 5):
        store_plan(notebook, [{"needs": [], "seconds": seconds}])
        needs += [plan_of(notebook)[0].needs]
    assert needs == [(), (TOO_SLOW,), (TOO_SLOW,), ()]


def test_cells_without_ids_get_keys_that_differ_and_outlast_other_edits():
    notebook = new_notebook(cells=[code("0"), code("1"), code("1")])
    for cell in notebook.cells:
        del cell["id"]
    keys = [cell.key for cell in plan_of(notebook)]
    del notebook.cells[0]
    assert len(set(keys)) == 3
    assert [cell.key for cell in plan_of(notebook)] == keys[1:]
