"""What only a browser shows of running cells: fetching, the limits, and the libraries it lacks."""

import shutil

import pytest
from cell_runs import SOURCES, record_chapter
from python_page import OPEN, RESET, RUN, hosted

# The ten seconds for a reader's code become one.
HURRY = """() => {
  const wait = (window.realTimeout = setTimeout);
  window.setTimeout = (act, time) => wait(act, time === 10000 ? 1000 : time);
}"""


@pytest.fixture(scope="module")
def opened(browser, folder, tmp_path_factory):
    root = tmp_path_factory.mktemp("cells")
    site = shutil.copytree(folder, root / "html")
    index = record_chapter(root / "book", site)
    with hosted(site) as server, browser.new_page() as page:
        page.goto(server.address)
        page.evaluate(OPEN, index)
        yield page, server


def shown(page, key, source):
    reply = page.evaluate(RUN, [key, source])
    assert reply.get("state") == "done", reply
    return "".join(output["text"] for output in reply["outputs"])


def answer(status, content=b""):
    def fault(handler):
        handler.send_response(status)
        handler.send_header("Content-Type", "text/plain")
        handler.end_headers()
        handler.wfile.write(content)

    return fault


def test_values_are_fetched_when_they_are_read_and_again_after_a_failure(opened):
    page, server = opened
    assert page.evaluate(RESET, "step") == {"stale": []} and len(server.asked) == 2

    server.faults["small.json"] = answer(500, b"Cell 3 failed.")
    assert page.evaluate(RUN, ["end", "1"])["message"] == "Cell 3 failed."
    server.faults["small.json"] = answer(202)
    prepare = "async (seen) => (await notebook.prepare((state) => seen.push(state)), seen)"
    assert page.evaluate(prepare, [])[-1]["preparing"]
    assert shown(page, "end", "import sys; 'sympy' in sys.modules, rate") == "(False, 10)\n"
    assert not [path for path in server.asked if "/small.values/" in path]

    for status, kind in [(503, "download"), (404, "missing")]:
        server.faults["/small.values/"] = answer(status)
        assert page.evaluate(RUN, ["end", "large"])["kind"] == kind
    server.faults["/small.values/"] = answer(200, b"damaged")
    assert shown(page, "end", "print(large[-1])") == "8999.0\n"
    assert len({path for path in server.asked if "/small.values/" in path}) == 1


@pytest.mark.parametrize(
    ("source", "words"),
    [
        ("import scipy.special", "needs SciPy"),
        ("from simplexbook import datasets", "needs the book's data files"),
        ("from simplexbook.models import LogisticClassifier", "needs scikit-learn"),
        ("f = lambda: f(); f()", "recursion"),
        ("import sympy; sympy.Symbol(1)", "should be a string"),
    ],
)
def test_an_error_is_at_the_readers_line(opened, source, words):
    error = opened[0].evaluate(RUN, ["end", f"pass\n{source}"])["error"]
    assert error["line"] == 2 and words in error["message"]


def test_the_readers_values_outlive_a_limit(opened):
    page, _ = opened
    shown(page, "step", "weights[0] = 7")
    page.evaluate(HURRY)
    late = page.evaluate(RUN, ["total", "print('before')\nwhile True: pass"])
    page.evaluate("() => { window.setTimeout = realTimeout; }")
    assert (late["kind"], late["output"]) == ("limit", "before\n") and "total" in late["stale"]
    assert shown(page, "total", SOURCES["total"]) == "7.0\n"
    assert "512 MB" in page.evaluate(RUN, ["total", "np.ones(10**8)"])["message"]
