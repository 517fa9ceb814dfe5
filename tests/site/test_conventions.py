"""Each convention of course/chapters.md, as a reader meets it on the site of a sample book."""

import re

import nbformat
import pytest
from books import build_here
from playwright.sync_api import expect
from sample_book import HOSTILE, first_chapter, write_sample_book

FIRST = "chapters/first.html"


@pytest.fixture(scope="module")
def sample(tmp_path_factory):
    root = write_sample_book(tmp_path_factory.mktemp("sample") / "a book")
    build_here(root)
    return root / "_build" / "html"


@pytest.fixture
def page(visit, sample):
    return visit(sample).open(FIRST)


def test_marked_quotes_become_boxes(page):
    titles = page.locator(".box > .admonition-title")
    expect(titles).to_have_text(
        ["Stated result, not checked", "Stated result, not proved here", "Common mistake", "Try it"]
    )
    expect(page.locator(".box.mistake")).to_contain_text("They do not.")
    expect(page.locator(".box.stated mjx-container")).to_have_count(1)
    expect(page.locator(".box.result")).to_have_count(0)
    expect(page.locator("article blockquote")).to_contain_text("An ordinary quotation")


def test_a_printed_result_is_a_box_without_code_that_fits_a_phone(visit, sample):
    page = visit(sample, width=390).open("chapters/results.html")
    box = page.locator(".box.result")
    expect(box.locator(".admonition-title")).to_have_text("Result")
    expect(box.get_by_role("link")).to_have_text(["chapter 1", "(2.1)", "(2.2)"])
    expect(page.locator("article")).not_to_contain_text("boxed")
    expect(page.locator("mjx-merror")).to_have_count(0)
    hidden = "(all) => all.map((one) => one.scrollWidth - one.clientWidth)"
    assert box.locator(".formula").evaluate_all(hidden) == [0, 0]
    box.get_by_role("link", name="(2.2)").click()
    expect(page.locator("#eq-2-2:target")).to_be_in_viewport()


def test_a_link_leads_to_a_typeset_derivation(visit, sample):
    page = visit(sample).open("chapters/welcome.html")
    expect(page.locator(".derivation mjx-container")).to_be_visible()
    page.get_by_role("link", name="(1.1)").click()
    expect(page.locator("#eq-1-1:target mjx-container")).to_be_in_viewport()
    expect(page.get_by_role("link", name="(1.1)")).to_have_attribute("href", "#eq-1-1")


def test_step_totals_count_what_the_pages_show(visit, sample):
    rows = visit(sample).open("chapters/welcome.html").locator(".step-totals tr")
    assert [" ".join(row.split()) for row in rows.all_inner_texts()] == [
        "Chapter Steps Proved Tested",
        "Welcome 1 0 1",
        "1. First 3 2 1",
        "2. Results 3 3 0",
        "The whole book 7 5 2",
    ]


def test_hidden_code_unfolds(page):
    expect(page.locator("details.code pre")).to_be_hidden()
    page.locator("details.code summary").click()
    expect(page.locator("details.code pre")).to_be_visible()


def test_a_hint_holds_markdown(page):
    page.get_by_text("Hint").click()
    expect(page.locator("details[open] strong")).to_have_text("chain")
    expect(page.locator("details[open] mjx-container")).to_be_visible()


def test_a_solution_is_one_fold(page):
    fold = page.locator("details.solution")
    expect(page.get_by_text("worked 0.25")).to_be_hidden()
    expect(page.get_by_text("After the fold.")).to_be_visible()
    fold.locator("summary").click()
    expect(fold.locator("mjx-container")).to_be_visible()
    expect(fold.locator("pre")).to_have_text(['print("worked", 1 / 4)', "worked 0.25"])


def test_what_only_a_kernel_can_use_is_left_out(page):
    assert "blank" not in page.locator("article").text_content()
    outputs = "".join(page.locator(".cell_output").all_text_contents())
    assert "VBox" not in outputs
    assert "fold marker" not in outputs


def test_printed_lines_share_a_block(page):
    assert page.locator(".output.stream pre").first.inner_text().split() == ["one", "two"]


def test_a_plot_has_its_caption_and_alt_text(page):
    expect(page.locator("figure.plot img")).to_have_attribute("alt", HOSTILE)
    assert page.locator("figure.plot figcaption").inner_text().startswith("A line,")
    expect(page.locator("figure.plot figcaption mjx-container")).to_be_visible()


@pytest.mark.parametrize(("width", "widths"), [(390, range(330, 391)), (1366, range(500, 700))])
def test_a_plot_is_shown_at_about_the_size_that_it_was_drawn(visit, sample, width, widths):
    plot = visit(sample, width=width).open(FIRST).locator("figure.plot img")
    assert plot.evaluate("image => image.width") in widths
    assert plot.evaluate("image => image.currentSrc.includes('narrow')") == (width == 390)
    spoken = plot.page.locator("figure.plot figcaption").aria_snapshot()
    sides = ["top", "right", "Bottom"] if width == 390 else ["left", "right", "Right"]
    assert re.findall("(?i)left|right|top|bottom", spoken.splitlines()[-1]) == sides


@pytest.mark.parametrize("served", [False, True], ids=["file", "served"])
def test_live_figures_move_and_do_not_interfere(visit, sample, served):
    page = visit(sample, served=served).open(FIRST)
    moved, other = page.locator("figure.live-figure").all()
    expect(moved.locator("> img")).to_be_hidden()
    before = moved.inner_text(), other.inner_text()
    moved.get_by_role("application").first.press("ArrowUp")
    expect(moved).not_to_contain_text("0.500, 0.300, 0.200")
    assert "0.500, 0.300, 0.200" in before[0]
    assert other.inner_text() == before[1]
    expect(other).to_contain_text(HOSTILE)
    assert page.evaluate("window.broken") is None


def test_without_javascript_a_figure_with_no_stored_still_says_so(visit, sample):
    tab = visit(sample, java_script_enabled=False)
    tab.page.goto(tab.base + FIRST)
    expect(tab.page.locator("figure.live-figure noscript p").first).to_be_visible()


def test_on_a_phone_wide_things_scroll_in_boxes_that_a_keyboard_reaches(visit, sample):
    page = visit(sample, width=390).open(FIRST)
    assert page.evaluate("document.documentElement.scrollWidth") == 390
    for box in ("div.math", "#eq-1-1", ".text_html:has(table)", ".columns pre"):
        expect(page.locator(box)).to_have_attribute("tabindex", "0")
        assert page.locator(box).evaluate("box => (box.scrollLeft = 50, box.scrollLeft)") == 50


def test_the_download_is_the_undressed_notebook_with_this_builds_outputs(sample):
    cells = nbformat.read(sample / "_sources/chapters/first.ipynb", 4).cells
    assert [cell.source for cell in cells] == [cell.source for cell in first_chapter()]
    assert cells[-2].outputs[-1].text == "worked 0.25\n"


def hits(tab, query):
    tab.page.goto(f"{tab.base}search.html?q={query}")
    tab.page.wait_for_selector("#search-results p")
    return tab.page.locator("#search-results li > a")


def test_search_knows_synonyms_spellings_and_numbers(visit, sample):
    tab, mention = visit(sample), "Regularisation, regularisation"
    for query in ("regularisation", "Regularization", "regularized", "weight-decay"):
        expect(hits(tab, query)).to_have_text(["A cost", "Regularisation", mention])
    expect(hits(tab, "centered labeled neighbors")).to_have_text([mention])
    for query, anchor in ("(2.2)", "eq-2-2"), ("eq. 2.1", "eq-2-1"), ("cost", "a-cost"):
        assert hits(tab, query).first.get_attribute("href").endswith(f"#{anchor}")
    hits(tab, "weight decay").nth(1).click()
    expect(tab.page.locator(":target")).to_contain_text("A cost.")


@pytest.mark.parametrize("served", [False, True], ids=["file", "served"])
def test_a_page_opened_from_a_hit_keeps_the_readers_place_on_reload(visit, sample, served):
    tab = visit(sample, served=served)
    hits(tab, "weight decay").first.click()
    expect(tab.page.locator("article mark").first).to_be_in_viewport()
    last = tab.page.locator("#last")
    last.evaluate("(section) => section.scrollIntoView({behavior: 'instant'})")
    tab.page.reload()
    tab.page.evaluate("MathJax.startup.promise.then(() => document.fonts.ready)")
    expect(last).to_be_in_viewport()
    expect(tab.page.locator("article mark")).to_have_count(0)
