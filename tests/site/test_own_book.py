"""A teacher's own book: `init --empty`, cells with no tags, `serve` on save, and a plain build."""

import json
import re
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from threading import Thread

import nbformat
import pytest
from books import COMMAND, build_here, code, run, snapshot, succeeds, text, write_book
from nbformat.v4 import new_notebook

from simplexbook.cli import main
from simplexbook.publish.book import Book
from simplexbook.publish.notebooks.dependents import check_dropped
from simplexbook.publish.notebooks.tags import with_tags
from simplexbook.publish.site.build import build_site
from simplexbook.publish.site.live import LiveSite
from simplexbook.publish.site.serve import open_server
from simplexbook.publish.site.typeset import open_typesetter

CHAPTER = "chapters/01-least-squares"
IMPORTS = "from simplexbook.exercises import Number as N, solution\nfrom sympy import Number"


def edit(path, old, new):
    before = path.read_text(encoding="utf-8")
    assert old in before
    path.write_text(before.replace(old, new), encoding="utf-8")


def words_of(page):
    return re.sub(r"<script.*?</script>|<[^>]*>", "", page.read_text("utf-8"), flags=re.DOTALL)


@pytest.mark.parametrize(
    ("source", "written", "tags"),
    [
        ("import numpy as np", [], ["hide-input"]),
        ("import numpy as np", ["show-input"], ["show-input"]),
        ("d = Derivation.from_text('x = x')\nd", [], ["hide-input"]),
        ("with as_written():\n    d = Derivation(x).step(x, 'so')\nd", [], ["hide-input"]),
        ("Derivation.from_text('x = x').evaluate(x=1)", [], []),
        ("kept = N('1', 2, figures=1)", ["hide-input"], ["hide-input", "exercise"]),
        ("%%time\nN('1', 2, figures=1)", [], ["exercise"]),
        ("N('1', 2, figures=1", [], ["exercise"]),
        ("Number('1')", [], []),
        ("solution('1')\nprint(2)", [], ["solution"]),
    ],
)
def test_tags_are_inferred(source, written, tags):
    notebook = new_notebook(cells=[code(IMPORTS), code(source, *written)])
    assert with_tags(notebook).cells[1].metadata.tags == tags
    assert notebook.cells[1].metadata.tags == written


def test_code_right_after_a_solution_belongs_to_it():
    fold = text("<details><summary>Solution</summary>Two.</details>")
    cells = [code(IMPORTS), fold, code("1 + 1"), text("Next"), code("3")]
    tags = [cell.metadata.tags for cell in with_tags(new_notebook(cells=cells)).cells[1:]]
    assert tags == [["solution"], ["solution"], [], []]


def test_the_empty_book_needs_no_tags_and_shows_no_declaration(tmp_path):
    assert main(["init", str(tmp_path), "--empty"]) == 0
    cells = nbformat.read(tmp_path / f"{CHAPTER}.ipynb", 4).cells
    assert not any(cell.metadata.get("tags") for cell in cells)
    edit(tmp_path / "_config.yml", "My course", "Aardvarks")
    build_here(tmp_path)
    site = tmp_path / "_build/html"
    html = (site / f"{CHAPTER}.html").read_text("utf-8")
    assert "Aardvarks" in html and "Bernoulli" not in words_of(site / f"{CHAPTER}.html")
    marks = 'class="exercise"', 'details class="solution"', 'details class="code"', "box result"
    assert [html.count(mark) for mark in marks] == [2, 2, 2, 1]
    index = (site / f"_static/cells/{CHAPTER}.json").read_text("utf-8")
    search = (site / "_static/sections.js").read_text("utf-8")
    for shown in (words_of(site / f"{CHAPTER}.html"), index, search):
        assert "mistakes" not in shown and "2 c m" not in shown
    assert "12.25" not in index + search
    assert sum(cell["private"] for cell in json.loads(index)["cells"]) == 2


def test_a_dropped_chapter_is_noted_once(tmp_path, capsys):
    write_book(tmp_path, **{"02-b": [text("# B")]})
    book = Book(write_book(tmp_path, **{"01-a": [text("# A\n\nAs chapter 2 shows.")]}))
    notes = []
    for _ in range(2):
        check_dropped(book, "link", tmp_path / "_build")
        notes.append(capsys.readouterr().err)
    assert "02-b.ipynb" in notes[0] and notes[1] == ""


def _save_and_compare(root, scratch):
    first, second = root / "chapters/a.ipynb", root / "chapters/b.ipynb"
    with open_typesetter() as typesetter:
        live = LiveSite(root, root / "_build", typesetter)
        build_site(live.book, live.out, trust_stored=True, python=False, typesetter=typesetter)
        for name in ("a.ipynb~", "4913", "#a.md#", ".a.swp", "Untitled.ipynb"):
            (root / "chapters" / name).write_text("")
        assert not live.refresh()
        for name in ("a.ipynb~", "4913", "#a.md#", ".a.swp", "Untitled.ipynb"):
            (root / "chapters" / name).unlink()

        edit(first, "Apples.", "[Apples](#nowhere).")
        assert live.refresh() and "nowhere" in live.fault and not live.drafts
        edit(second, "Bees", "Wasps")
        assert live.refresh() and "nowhere" in live.fault
        edit(first, "[Apples](#nowhere).", "Pears.")
        assert live.refresh() and not live.fault
        assert b"Pears" in live.drafts["chapters/a.html"]
        assert b"Wasps" in live.drafts["chapters/b.html"]

        edit(first, "# Alpha", "# Omega")
        live.complete()
        assert not live.is_whole
        assert live.refresh()
        live.complete()
        assert live.is_whole and not live.drafts
    return build_site(Book(root), scratch / "fresh", trust_stored=True, python=False)


def test_saves_end_in_the_site_that_a_fresh_build_makes(tmp_path, monkeypatch):
    monkeypatch.setattr("simplexbook.publish.site.live.add_python", lambda site: None)
    root = write_book(
        tmp_path / "book",
        a=[text("# Alpha\n\n> **Common mistake.** Apples.")],
        b=[text("# Beta\n\n<!-- bibliography -->\n\n- Smith, A. (1999). Bees.")],
        c=[text("# All\n\nSee Smith (1999).\n\n<!-- common mistakes -->")],
    )
    with ThreadPoolExecutor(1) as elsewhere:
        fresh = snapshot(elsewhere.submit(_save_and_compare, root, tmp_path).result())
    served = snapshot(root / "_build/html")
    # The hidden files hold a hash of Sphinx's settings, which name a temporary folder.
    names = [name for name in {*fresh, *served} if not name.name.startswith(".")]
    assert [name for name in names if fresh.get(name) != served.get(name)] == []
    assert "Pears" in words_of(root / "_build/html/chapters/c.html")


def test_a_save_reloads_the_page_where_it_was(tmp_path, browser):
    assert main(["init", str(tmp_path), "--empty"]) == 0
    chapter, page = tmp_path / f"{CHAPTER}.ipynb", browser.new_page()
    page.set_default_timeout(120_000)
    command = [*COMMAND, "serve", "--port=0"]
    with subprocess.Popen(command, cwd=tmp_path, stdout=subprocess.PIPE, text=True) as server:
        try:
            address = next(filter(None, (re.search(r"http://\S+", x) for x in server.stdout)))[0]
            page.goto(f"{address}{CHAPTER}.html")
            field = page.locator("#answer-1-2").get_by_role("textbox")
            field.fill("12.2")
            page.evaluate("MathJax.startup.promise")
            page.evaluate("scrollTo({top: 700, behavior: 'instant'})")
            edit(chapter, "(#eq-1-1)", "(#eq-9-9)")
            assert "eq-9-9" in page.locator("#build-fault").inner_text()
            edit(chapter, "(#eq-9-9), no guess", "(#eq-1-1), no number")
            page.get_by_text("no number should").wait_for()
            page.wait_for_function("Math.abs(scrollY - 700) < 2")
            assert field.input_value() == "12.2"
            assert not page.locator("#build-fault").count()
            server.send_signal(signal.SIGINT)
            assert server.wait(60) == 0
        finally:
            server.kill()
            page.close()
    assert not any(b"build-fault" in file for file in snapshot(tmp_path / "_build/html").values())


MARKDOWN = """\
---
file_format: mystnb
kernelspec: {name: python3, display_name: Python 3}
---
# Theirs

```{code-cell}
from simplexbook.exercises import Number
print("visible", 6 * 7)
```

What is 2 + 2?

```{code-cell}
Number("1", 2 + 2, figures=1)  # SECRET
```
"""


def test_a_plain_build_of_another_book_takes_answers_and_prints_none(tmp_path, browser):
    (tmp_path / "_toc.yml").write_text("format: jb-book\nroot: intro\n")
    settings = "title: Theirs\nsphinx:\n  extra_extensions: [simplexbook.publish.extension]\n"
    (tmp_path / "_config.yml").write_text(settings)
    (tmp_path / "intro.md").write_text(MARKDOWN)
    command = sys.executable, "-c", "from jupyter_book.cli.main import main; main()"
    succeeds(run(*command, "build", ".", "-W", cwd=tmp_path))
    site = tmp_path / "_build/html"
    assert "visible 42" in words_of(site / "intro.html")
    for name in ("intro.html", "_static/sections.js"):
        assert "SECRET" not in (site / name).read_text("utf-8")
    assert (site / "_static/python/manifest.json").is_file()
    with open_server(site, 0) as server, browser.new_page() as page:
        Thread(target=server.serve_forever, daemon=True).start()
        address = f"http://127.0.0.1:{server.server_port}/"
        page.route(lambda url: not url.startswith(address), lambda route: route.abort())
        page.goto(f"{address}intro.html")
        box = page.locator("#answer-1")
        box.get_by_role("textbox").fill("sqrt(16)")
        box.get_by_role("button", name="Check").click()
        box.locator("[data-verdict=right]").first.wait_for(timeout=180_000)
        server.shutdown()
