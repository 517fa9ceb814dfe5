"""Changing and running a chapter's cells on its page."""

import json
import re

import pytest
import yaml
from answering import PYTHON_MILLISECONDS
from axe_playwright_python.sync_playwright import Axe
from books import REPOSITORY, run, simplexbook, succeeds
from cell_book import CELLS, LOGITS, LONG, Cell, write_cell_book
from playwright.sync_api import expect
from progress_page import OVERVIEW, load, saved

EDIT = LOGITS.replace("2.0", "5.0")
BINDER = "https://mybinder.org/v2/gh/owner/course/main?urlpath=lab/tree/chapters/cells.ipynb"
SHOWS_LATEX = "class Shown:\n    def _repr_latex_(self): return {!r}\nShown()"
# Each name that does not lie on one line.
BROKEN_NAMES = r"""all => all.flatMap(code => {
    const texts = document.createTreeWalker(code, NodeFilter.SHOW_TEXT), broken = [];
    for (let text; (text = texts.nextNode()); ) {
        for (const { 0: name, index } of text.data.matchAll(/\w+/g)) {
            const range = new Range();
            range.setStart(text, index);
            range.setEnd(text, index + name.length);
            if (new Set([...range.getClientRects()].map(r => r.top)).size > 1) broken.push(name);
        }
    }
    return broken;
})"""


@pytest.fixture(scope="module")
def cell_site(browser, tmp_path_factory):
    """The book, with the address that the Pages workflow's own step gives it."""
    root = write_cell_book(tmp_path_factory.mktemp("cells"))
    workflow = yaml.safe_load((REPOSITORY / ".github/workflows/pages.yml").read_bytes())
    [step] = [s for s in workflow["jobs"]["build"]["steps"] if "_config.yml" in s.get("run", "")]
    env = {"GITHUB_SERVER_URL": "https://github.com", "GITHUB_REPOSITORY": "owner/course"}
    succeeds(run("bash", "-c", step["run"], cwd=root, env=env))
    succeeds(simplexbook("build", cwd=root))
    return root / "_build" / "html"


def out_of_date(page):
    return page.locator(".cell").filter(has_text="Out of date")


def test_a_cell_is_changed_run_and_reset_by_keyboard(visit, cell_site):
    tab = visit(cell_site, served=True)
    page = tab.open(CELLS)
    first, total, folded, end = (Cell(page, n) for n in range(4))
    expect(first.field).to_have_value(LOGITS)
    expect(page.get_by_role("link", name="in a notebook")).to_have_attribute("href", BINDER)
    expect(page.locator(".cell-needs")).to_contain_text("Needs SciPy")
    first.field.focus()
    page.keyboard.press("Tab")
    assert [name for name in tab.requested if re.match("_static/(python|cells)/", name)] == []

    first.field.fill(EDIT)
    expect(first.whole).to_contain_text("the output is the book's")
    assert total.run() == ("done", "10.48 in all 7")
    expect(total.whole).to_contain_text("ran without your edit")
    first.field.press("Shift+Enter")
    assert first.state() == "done"
    expect(first.field).to_have_value(EDIT)
    expect(first.status).to_have_text("[ 5.  1. -1.]")
    expect(out_of_date(page)).to_have_count(4)
    expect(out_of_date(page).locator("figure")).to_have_count(1)
    assert total.run("logits[7]")[0] == "failed"
    expect(total.whole).not_to_contain_text(re.compile("Out of date|without your edit"))
    total.field.fill(LONG)
    total.field.press("Control+Enter")
    assert (total.state(), total.status.inner_text().strip()) == ("done", "151.50 in all 7")
    expect(out_of_date(page)).to_have_count(3)
    page.locator(".solution > summary").click()
    assert folded.run() == ("done", "5.0")

    state, output = end.run("x = 1\nprint('<img src=x>')\nlogits[7]")
    assert state == "failed"
    assert re.match(r"<img src=x>\s+Line 3: logits\[7\]\nIndexError", output)
    expect(end.whole.locator(".at-fault")).to_have_text("logits[7]")
    options = {"preload": False, "resultTypes": ["violations"]}
    found = Axe().run(page, {"include": ["article"]}, options).response
    assert [violation["id"] for violation in found["violations"]] == []

    for latex, formulas in [
        (r"$\href{other.html}{x}$", 0),
        (r'$\mmlToken{mi}[href="other.html",style="position:fixed",id="mine"]{x}$', 1),
    ]:
        assert end.run(SHOWS_LATEX.format(latex))[0] == "done"
        expect(end.status.locator("mjx-container")).to_have_count(formulas)
        expect(end.status.locator("a, [href], #mine, [style*=fixed]")).to_have_count(0)

    for cell in (first, total, folded, end):
        cell.press("Reset")
    expect(first.field).to_have_value(LOGITS)
    expect(first.status).to_have_text("[ 2.  1. -1.]")
    expect(out_of_date(page)).to_have_count(0, timeout=PYTHON_MILLISECONDS)


def test_edits_are_kept_with_the_progress_and_never_run(new_tab, cell_site):
    tab = new_tab(cell_site)
    Cell(tab.open(CELLS), 0).field.fill(EDIT)
    other = tab.page.context.new_page()
    other.route(re.compile("python.js|mathjax"), lambda route: route.fulfill(body=""))
    other.goto(tab.base + CELLS)
    expect(Cell(other, 0).field).to_have_value(EDIT)
    expect(Cell(other, 0).whole).to_contain_text("the output is the book's")
    expect(Cell(other, 0).status).to_have_text("[ 2.  1. -1.]")
    Cell(other, 0).press("Reset")
    expect(Cell(tab.page, 0).field).to_have_value(LOGITS)
    Cell(tab.open(CELLS), 0).press("Earlier edit")
    expect(Cell(other, 0).field).to_have_value(EDIT)

    file = saved(tab.open(OVERVIEW))
    assert (file["format"], [r["draft"] for r in file["records"].values()]) == (1, [EDIT])
    expect(tab.page.locator("article")).to_contain_text("0 of 0")
    tab.page.once("dialog", lambda dialog: dialog.accept())
    tab.page.get_by_role("button", name="Clear").click()
    expect(Cell(other, 0).field).to_have_value(LOGITS)
    Cell(other, 0).field.fill("later")
    expect(load(tab.open(OVERVIEW), json.dumps(file))).to_contain_text("Loaded 1 record")
    expect(Cell(other, 0).field).to_have_value("later")
    Cell(other, 0).press("Earlier edit")
    expect(Cell(other, 0).field).to_have_value(EDIT)


def test_on_a_phone_names_stay_whole_and_a_tap_finds_its_place(visit, cell_site):
    page = visit(cell_site, width=390, is_mobile=True, has_touch=True).open(CELLS)
    cell, code = Cell(page, 1), page.locator(".cell_input pre")
    assert code.evaluate_all(BROKEN_NAMES) == []
    assert code.evaluate_all("all => all.every(pre => pre.scrollWidth <= pre.clientWidth)")
    expect(cell.field).to_have_css("font-size", "16px")
    expect(cell.field).to_have_attribute("autocorrect", "off")
    seven = cell.whole.locator("pre span").get_by_text("7", exact=True).bounding_box()
    page.touchscreen.tap(seven["x"] + 1, seven["y"] + 5)
    page.keyboard.type("4")
    expect(cell.field).to_have_value(LONG.replace("7", "47"))
    assert code.evaluate_all(BROKEN_NAMES) == []
    assert cell.field.evaluate("field => field.scrollHeight <= field.clientHeight + 1")


def test_without_javascript_or_an_address_a_cell_is_plain(visit, cell_site, small_site):
    tab = visit(cell_site, java_script_enabled=False)
    tab.page.goto(tab.base + CELLS)
    expect(Cell(tab.page, 0).whole.locator("pre").first).to_have_text(LOGITS)
    expect(Cell(tab.page, -1).whole).to_be_hidden()
    expect(tab.page.locator("article").get_by_role("link", name="Run it")).to_be_visible()
    assert "mybinder" not in (small_site / "chapters/first.html").read_text(encoding="utf-8")
