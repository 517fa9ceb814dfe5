"""The book's own decks, as a lecturer meets them: opened from files, in Chromium."""

import html
import re

import numpy as np
import pytest
from books import BOOK, REPOSITORY
from figure_on_page import FigureOnPage
from playwright.sync_api import expect
from pytest import approx
from scipy.special import expit, log_expit

from simplexbook.publish.notebooks.files import has_tag, read_notebook
from simplexbook.publish.slides.source import read_deck

CHAPTERS = [path for path in BOOK.notebooks if re.match(r"(?!00)\d\d-", path.name)]
SOURCES = REPOSITORY / "course" / "slides"
LOGLIK = "One row's log-likelihood"

LAYOUT_FAULTS = """() => Reveal.getSlides().flatMap((slide, index) => {
  const edge = slide.getBoundingClientRect();
  const sticksOut = (part) => {
    const box = part.getBoundingClientRect();
    return box.width && (box.left < edge.left || box.right > edge.right
      || box.top < edge.top || box.bottom > edge.bottom);
  };
  const spills = (box) =>
    box.scrollHeight > box.clientHeight + 1 || box.scrollWidth > box.clientWidth + 1;
  const some = (selector, test) => [...slide.querySelectorAll(selector)].some(test);
  const faults = {
    "is not laid out": edge.width < 0.9 * innerWidth,
    "overflows": some("h1, h2, p, li, pre, table, img, iframe, mjx-math", sticksOut)
      || some(".column", spills),
    "has small type": some(".body, .body pre", (part) =>
      parseFloat(getComputedStyle(part).fontSize) < 20.5),
    "has bad mathematics": some("mjx-merror", Boolean)
      || some(".math", (formula) => !formula.querySelector("mjx-math")),
    "has a blank picture": some("img", (picture) => !picture.naturalWidth || !picture.alt),
    "has small numbers in a figure": some("iframe", ({ contentDocument: page, style }) =>
      Object.entries({ ".sbf-number": 22, ".sbf-tick": 19 }).some(([kind, least]) =>
        [...page.querySelectorAll(kind)].some((number) =>
          parseFloat(getComputedStyle(number).fontSize) * style.scale < least))),
    "has a dead or clipped figure": some("iframe", ({ contentDocument: page, clientHeight }) =>
      !page.querySelector(".mounted path") || page.body.offsetHeight > clientHeight),
  };
  return Object.keys(faults).filter((fault) => faults[fault]).map((f) => `${index + 1} ${f}`);
})"""


def go_to(page, selector):
    """Turn to the first slide that holds `selector`, and return it."""
    slide = page.locator("section", has=page.locator(selector)).first
    slide.evaluate("(slide) => Reveal.slide(Reveal.getIndices(slide).h, 0, -1)")
    return slide


def slide_number(page):
    return page.evaluate("Reveal.getIndices().h")


@pytest.mark.parametrize("chapter", CHAPTERS, ids=lambda path: path.stem)
def test_each_chapter_has_a_lecture_of_fifty_minutes(chapter):
    source = SOURCES / f"{chapter.stem}.md"
    deck = read_deck(source, source.name)
    kickers = [slide.kicker for slide in deck]
    assert 14 <= len(deck) <= 20
    assert 45 <= sum(slide.minutes for slide in deck) <= 50
    assert all(slide.notes and slide.minutes for slide in deck)
    assert kickers[1] == "Question"
    assert kickers.count("Question") >= 3
    assert {"Common mistake", "Try it", "Summary"} <= set(kickers)


@pytest.mark.parametrize("chapter", CHAPTERS, ids=lambda path: path.stem)
def test_each_deck_is_listed_and_every_slide_fits(site, slides, present, chapter):
    assert f'href="{chapter.stem}.html"' in (slides / "index.html").read_text(encoding="utf-8")
    page = present(slides / f"{chapter.stem}.html")
    assert page.locator(".live iframe").count() >= 1
    assert page.evaluate(LAYOUT_FAULTS) == []


def test_a_derivation_appears_line_by_line_with_its_reasons(site, slides, present):
    page = present(slides / "03-softmax.html")
    slide = go_to(page, ".derivation > div:first-child :text-is('(3.4)')")
    shown, start = slide.locator(".derivation > div:visible"), slide_number(page)
    assert shown.count() == 1
    reasons = ["quotient rule", "depends on", "the delta is 0", "take out", "the definition of"]
    for count, reason in enumerate(reasons, 2):
        page.keyboard.press("Space")
        assert shown.count() == count
        assert reason in shown.last.inner_text()
    page.keyboard.press("Space")
    assert slide_number(page) == start + 1


def test_a_scaled_figure_follows_the_pointer_and_keeps_the_arrow_keys(site, slides, present):
    page = present(slides / "01-bernoulli.html", width=1600, height=900)
    frame = go_to(page, "iframe").frame_locator("iframe")
    figure, here = FigureOnPage(frame.locator(".sbf-figure")), slide_number(page)
    start, z_before = figure.handle_centre(LOGLIK), figure.numbers("Log-odds")[0]

    figure.drag(LOGLIK, by=np.array([-60, 0]))
    assert figure.handle_centre(LOGLIK)[0] == approx(start[0] - 60, abs=1.5)
    z, q = figure.numbers("Log-odds")
    assert z < z_before - 1
    assert q == approx(expit(z), abs=0.002)
    assert figure.numbers(LOGLIK) == approx([log_expit(z), 1 - expit(z)], abs=0.006)

    page.keyboard.press("Shift+ArrowRight")
    page.keyboard.press("ArrowRight")
    assert figure.numbers("Log-odds")[0] > z + 0.5
    assert slide_number(page) == here
    page.keyboard.press("PageDown")
    assert slide_number(page) == here + 1
    page.keyboard.press("ArrowLeft")
    assert slide_number(page) == here

    z = figure.numbers("Log-odds")[0]
    page.keyboard.press("Tab")
    page.keyboard.press("Shift+ArrowUp")
    assert figure.numbers("Log-odds")[0] > z
    page.keyboard.press("Escape")
    page.keyboard.press("ArrowRight")
    assert slide_number(page) == here + 1


def test_space_turns_the_slide_after_a_click_and_presses_a_button_after_tab(site, slides, present):
    page = present(slides / "01-bernoulli.html")
    frame, here = go_to(page, "iframe").frame_locator("iframe"), slide_number(page)
    zero, one = (frame.get_by_role("button", name=f"p = {p}") for p in (0, 1))
    zero.click()
    page.keyboard.press("Tab")
    page.keyboard.press("Space")
    assert one.get_attribute("aria-pressed") == "true"
    assert slide_number(page) == here
    zero.click()
    page.keyboard.press("Space")
    assert slide_number(page) == here + 1

    for control in (zero, frame.get_by_role("application").first):
        go_to(page, "iframe")
        control.click()
        page.keyboard.press("Alt+ArrowRight")
        assert slide_number(page) == here + 1


def test_the_longest_notes_fit_the_speakers_view(site, slides, present):
    decks = {path.stem: read_deck(path, path.name) for path in SOURCES.glob("[0-9]*.md")}
    _, name, place = max(
        (len(str(slide.notes)), name, place)
        for name, deck in decks.items()
        for place, slide in enumerate(deck)
    )
    page = present(slides / f"{name}.html")
    page.evaluate("place => Reveal.slide(place)", place)
    with page.expect_popup() as opened:
        page.keyboard.press("s")
    opened.value.set_viewport_size({"width": 1100, "height": 700})
    expect(opened.value.locator(".speaker-controls-notes .value p").last).to_be_in_viewport(ratio=1)
    opened.value.close()


def long_lines(cell):
    printed = "".join(output.get("text", "") for output in cell.get("outputs", []))
    lines = (line.strip() for line in f"{cell.source}\n{printed}".splitlines())
    return {line for line in lines if len(line) > 40}


def test_the_slides_hold_nothing_of_a_solution_or_a_lab(site, slides):
    pages = "".join(path.read_text(encoding="utf-8") for path in slides.glob("*.html"))
    text = html.unescape(re.sub(r"<[^>]*>", "", pages))
    public, withheld = set(), set()
    for cell in (cell for chapter in CHAPTERS for cell in read_notebook(chapter).cells):
        is_withheld = any(has_tag(cell, tag) for tag in ("exercise", "answer", "solution"))
        (withheld if is_withheld else public).update(long_lines(cell))
    for lab in (REPOSITORY / "course" / "labs").glob("*.ipynb"):
        withheld.update(*(long_lines(c) for c in read_notebook(lab).cells if c.cell_type == "code"))
    assert len(withheld) > 100
    assert sum(line in text for line in public) > 50
    assert [line for line in withheld - public if line in text] == []
    kinds = {path.suffix for path in slides.rglob("*.*") if not path.name.startswith(".")}
    assert kinds == {".html", ".css", ".js", ".svg", ".woff", ".zip"}
