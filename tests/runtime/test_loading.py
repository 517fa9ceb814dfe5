"""How the runtime reaches the browser: when, from where, and after what failures."""

import json
import shutil
from pathlib import Path
from threading import Event

import pytest
from book_exercises import EXERCISES, of_kind
from python_page import ASK, START, hosted, marking

from simplexbook.publish.runtime import install

ALGEBRA = EXERCISES[of_kind("algebra")[0]]


@pytest.fixture
def page(browser):
    with browser.new_page() as page:
        yield page


def parts_in(paths):
    return sorted(Path(path).name.rsplit(".", 2)[0] for path in paths if path.endswith(".bin"))


def test_a_chapter_fetches_nothing_of_python_while_it_is_read(site, page):
    with hosted(site) as server:
        page.goto(f"{server.address}chapters/03-softmax.html", wait_until="networkidle")
        assert page.evaluate("Object.keys(simplexbookPython)") == ["start", "ask", "notebook"]
        assert not [path for path in server.asked if "/python/" in path]


def test_it_loads_once_from_its_own_host_and_reports_its_size(folder, page):
    addresses = []
    page.context.on("request", lambda request: addresses.append(request.url))
    with hosted(folder) as server:
        page.goto(server.address)
        assert server.asked == ["/book/", "/book/_static/python.js"]
        first, second = page.evaluate(f"Promise.all([({START})(), ({START})()])")
    files = list((folder / install.FOLDER).glob("*.bin"))
    total = sum(file.stat().st_size for file in files)
    assert "kind" not in first and total < 20e6
    assert first["progress"][-1] == second["progress"][-1] == {"loaded": total, "total": total}
    loaded = [state["loaded"] for state in first["progress"]]
    assert loaded == sorted(loaded) and loaded[0] == 0
    assert parts_in(server.asked) == parts_in(map(str, files))
    assert all(address.startswith((server.address, "blob:")) for address in addresses)


def test_a_change_to_our_python_is_all_that_the_next_visit_fetches(
    folder, page, tmp_path, monkeypatch
):
    site = shutil.copytree(folder, tmp_path / "book")
    package = shutil.copytree(install.PACKAGE, tmp_path / "package")
    with (package / "exercises/_web/respond.py").open("a") as source:
        source.write("ACTIONS['new'] = lambda: {'is': 'here'}\n")
    kept = """async () => {
      const store = await caches.open("simplexbook /book/_static/python/");
      return (await store.keys()).map(({ url }) => url).filter((url) => url.endsWith(".bytecode"));
    }"""
    with hosted(site) as server:
        page.goto(server.address)
        assert page.evaluate(ASK, {"action": "new"})["kind"] == "crash"
        (old_bytecode,) = page.evaluate(kept)
        monkeypatch.setattr(install, "PACKAGE", package)
        install.install(site)
        server.asked.clear()
        page.reload()
        assert page.evaluate(ASK, {"action": "new"}) == {"is": "here"}
        assert old_bytecode not in page.evaluate(kept)
    assert parts_in(server.asked) == ["simplexbook.zip"]


def sends(change):
    def fault(handler):
        content = Path(handler.translate_path(handler.path)).read_bytes()
        handler.send_response(200)
        handler.send_header("Content-Length", len(content))
        handler.send_header("Cache-Control", "max-age=600")
        handler.end_headers()
        handler.wfile.write(change(content))

    return fault


def test_a_failed_download_is_tried_again_with_storage_blocked(folder, page):
    page.add_init_script("Object.defineProperty(window, 'caches', { get() { throw Error(); } })")
    faults = [
        ("manifest", lambda handler: handler.send_error(503)),
        ("manifest", sends(lambda content: b"<" * len(content))),
        ("numpy", lambda handler: handler.send_error(404)),
        ("numpy", sends(lambda content: content[:1000])),
        ("numpy", sends(lambda content: content[:1000] + bytes(10) + content[1010:])),
    ]
    with hosted(folder) as server:
        page.goto(server.address)
        for name, fault in faults:
            server.faults[name] = fault
            error = page.evaluate(START)
            assert error.get("kind") == "download" and "try again" in error["message"]
        assert "kind" not in page.evaluate(START)


def test_a_silent_connection_and_a_long_check_are_given_up(folder, page):
    hurry = """([seconds, milliseconds]) => {
      const wait = (window.realTimeout ??= setTimeout);
      window.setTimeout = (act, time) => wait(act, time === 1000 * seconds ? milliseconds : time);
    }"""
    done = Event()
    with hosted(folder) as server:
        server.faults["manifest"] = lambda _: done.wait()
        page.goto(server.address)
        page.evaluate(hurry, [30, 500])
        stalled = page.evaluate(START)
        done.set()
        page.evaluate(hurry, [40, 0])
        late = page.evaluate(ASK, marking(ALGEBRA, ALGEBRA["solution"]))
    assert stalled["kind"] == "download"
    assert late["kind"] == "limit" and "limit of 40 seconds" in late["message"]


def test_a_damaged_copy_in_the_browser_is_replaced(folder, page):
    parts = json.loads((folder / install.MANIFEST).read_text())
    with hosted(folder) as server:
        page.goto(server.address)
        page.evaluate(
            """async ({ file, bytes }) => {
              const store = await caches.open("simplexbook /book/_static/python/");
              await store.put(`_static/python/${file}`, new Response(new Uint8Array(bytes)));
            }""",
            next(part for part in parts if part["name"] == "numpy.zip"),
        )
        assert page.evaluate(START)["kind"] == "crash"
        assert "kind" not in page.evaluate(START)


def test_it_waits_while_the_server_prepares_and_says_if_nothing_came(folder, page, tmp_path):
    site = shutil.copytree(folder, tmp_path / "book", ignore=shutil.ignore_patterns("python"))
    with hosted(site) as server:
        server.faults["manifest"] = lambda handler: handler.send_error(202)
        page.goto(server.address)
        error = page.evaluate(START)
    assert error["progress"] == [{"loaded": 0, "total": 0, "preparing": True}]
    assert error["kind"] == "missing" and "built without" in error["message"]


def test_from_a_file_it_says_how_to_serve(folder, page):
    page.goto((folder / "index.html").as_uri())
    error = page.evaluate(ASK, {})
    assert error["kind"] == "file" and "python run.py serve" in error["message"]


def test_the_licences_travel_with_it(folder):
    texts = {
        file.stem: file.read_text(encoding="utf-8")
        for file in (folder / install.FOLDER / "licences").iterdir()
    }
    assert "Mozilla Public License Version 2.0" in texts["pyodide"]
    assert "PYTHON SOFTWARE FOUNDATION LICENSE" in texts["python"]
    for name in ("lark", "mpmath", "numpy", "sympy"):
        assert "Copyright" in texts[name]
