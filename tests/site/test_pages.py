"""Every page of the book: on a desktop, on a phone, and without JavaScript.

Typesetting a page's mathematics takes seconds, so each visit makes several checks.
"""

from urllib.parse import unquote

import pytest
from axe_playwright_python.sync_playwright import Axe
from books import PAGES
from playwright.sync_api import expect

HEAVIEST_PAGE = 3_000_000
PHONE_HEIGHT_UNDER_THE_HEADER = 844 - 56
TOO_WIDE = (
    "(all, slack) => all.filter(b => b.scrollWidth > b.clientWidth + slack).map(b => b.innerText)"
)
OFF_ITS_STAGE = """all => all.filter(svg => {
    const [own, stage] = [svg, svg.parentElement].map(box => box.getBoundingClientRect());
    return Math.abs(own.left - stage.left) > 1;
}).length"""
SOLVED_BY_A_CHAIN = ".solution .cell:has(.derivation):not(:has(.output.stream))"
STRAY_MARKS = """all => all.map(formula => [formula, formula.nextSibling])
    .filter(([, next]) => /^[.,;:]/.test(next?.data ?? ""))
    .filter(([formula, next]) => {
        const mark = new Range();
        mark.setStart(next, 0);
        mark.setEnd(next, 1);
        return mark.getBoundingClientRect().left < formula.getBoundingClientRect().left;
    }).map(([, next]) => next.data)"""

# Most of a page's elements are MathJax's glyphs, which are hidden from screen readers, and the
# parts of its MathML, for which axe has no rule.
ONE_ELEMENT_FOR_EACH_FORMULA = """all => all.forEach(formula => {
    formula.querySelector("mjx-math").remove();
    const spoken = formula.querySelector("math");
    spoken.replaceChildren(spoken.textContent);
})"""

# Half of the other elements are tokens of code. One of each colour on each background is enough.
ONE_TOKEN_OF_EACH_COLOUR = """all => {
    const seen = new Set();
    const repeated = all.filter(token => token.checkVisibility()).filter(token => {
        const { color, opacity } = getComputedStyle(token);
        const key = [color, opacity];
        for (let node = token; node; node = node.parentElement) {
            key.push(getComputedStyle(node).backgroundColor);
        }
        key.push(token.textContent.trim().length > 1);  // axe passes over a lone character
        return seen.size === seen.add(key.join()).size;
    });
    repeated.forEach(token => token.replaceWith(...token.childNodes));
}"""

# The other rules read only the markup, which is the same on a desktop.
RULES_OF_COLOUR_AND_WIDTH = ["color-contrast", "link-in-text-block", "scrollable-region-focusable"]

pytestmark = pytest.mark.parametrize("path", PAGES)


def unfolded(page):
    page.locator("details").evaluate_all("folds => folds.forEach(fold => fold.open = true)")
    page.locator(".self-check input").evaluate_all("all => all.forEach(one => one.checked = true)")
    page.wait_for_timeout(300)
    return page


def serious_findings(page, **options):
    page.locator("mjx-container").evaluate_all(ONE_ELEMENT_FOR_EACH_FORMULA)
    page.locator("article .highlight pre > span").evaluate_all(ONE_TOKEN_OF_EACH_COLOUR)
    options |= {"preload": False, "resultTypes": ["violations"]}
    found = Axe().run(page, {"include": ["article"]}, options).response
    assert found["passes"]
    serious = [v for v in found["violations"] if v["impact"] in ("serious", "critical")]
    return [(v["id"], v["nodes"][0]["html"][:200]) for v in serious]


def test_on_a_desktop_it_is_whole_light_and_accessible(visit, site, path):
    tab = visit(site, served=True)
    page = unfolded(tab.open(path))
    assert page.locator("mjx-merror").all_text_contents() == []
    assert page.locator("article .math:not(:has(mjx-container))").all_text_contents() == []
    expect(page.locator("article img:not([alt]), article img[alt='']")).to_have_count(0)
    assert path in tab.requested
    assert sum((site / unquote(name)).stat().st_size for name in {*tab.requested}) < HEAVIEST_PAGE
    assert page.locator(".derivation div, .columns pre").evaluate_all(TOO_WIDE, 1) == []
    expect(page.locator(f"{SOLVED_BY_A_CHAIN} > .cell_input")).to_have_count(0)
    assert serious_findings(page) == []


def test_on_a_dark_phone_it_fits_and_is_accessible(visit, site, path):
    page = unfolded(visit(site, width=390, color_scheme="dark").open(path))
    assert page.evaluate("document.documentElement.scrollWidth") == 390
    wrapping = "article pre:not(.columns *), article table"
    assert page.locator(wrapping).evaluate_all(TOO_WIDE, 0) == []
    assert page.locator("article p span.math:visible").evaluate_all(STRAY_MARKS) == []
    for figure in page.locator(".sbf-figure").all():
        assert figure.bounding_box()["height"] <= PHONE_HEIGHT_UNDER_THE_HEADER
    assert page.locator(".sbf-stage > svg").evaluate_all(OFF_ITS_STAGE) == 0
    assert page.locator(".pst-scrollable-table-container").evaluate_all(TOO_WIDE, 0) == []
    assert serious_findings(page, runOnly=RULES_OF_COLOUR_AND_WIDTH) == []


def test_without_javascript_each_figure_is_a_described_picture(visit, site, path):
    tab = visit(site, java_script_enabled=False)
    tab.page.goto(tab.base + path)
    for figure in tab.page.locator("figure.live-figure").all():
        expect(figure.locator("img[alt]")).to_be_visible()
    expect(tab.page.locator("figure.plot:not(:has(figcaption))")).to_have_count(0)
