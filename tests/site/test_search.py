import re

import pytest
from books import PAGES
from playwright.sync_api import expect

RESULTS = "#search-results li"


def search(tab, query):
    tab.page.goto(f"{tab.base}search.html?q={query}")
    tab.page.wait_for_selector("#search-results p")
    return tab.page


@pytest.mark.parametrize("served", [False, True], ids=["file", "served"])
def test_the_search_box_leads_to_results(visit, site, served):
    page = visit(site, served=served).open(PAGES[0])
    page.locator(".search-button-field:visible").click()
    page.keyboard.type("Helmert")
    page.keyboard.press("Enter")
    assert page.locator(f"{RESULTS} mark").first.inner_text() == "Helmert"


@pytest.mark.parametrize(
    ("query", "chapters", "match"),
    [
        ("logsumexp", ("03", "10"), "log-sum-exp"),
        ("log-sum-exp", ("03", "10"), "log-sum-exp"),
        ("Helmert", ("06",), "helmert"),
        ("ILR", ("06",), "ilr"),
        ("centered log-ratio", ("06",), "centred log-ratio"),
        ("regularization", ("01",), "regularisation"),
        ("label smoothing", ("05",), "label smoothing"),
    ],
)
def test_the_first_result_explains_the_word_and_shows_it(visit, site, query, chapters, match):
    page = search(visit(site, width=390), query)
    page.locator(f"{RESULTS} > a").first.click()
    page.wait_for_url("**/chapters/*")
    assert page.url.partition("/chapters/")[2].startswith(chapters)
    first = page.locator("article mark").first
    expect(first).to_have_text(match, ignore_case=True)
    expect(first).to_be_in_viewport()


@pytest.mark.parametrize(
    ("query", "place"),
    [
        ("ILR", r"06-log-ratios.*#put-axes"),
        ("weight decay", r"01-bernoulli"),
        ("calibration", r"chapters/(05|09|11)-"),
        ("sb.ilr", r"api.html.*#simplexbook.ilr$"),
        ("widgets.NextWord", r"api.html.*#simplexbook.widgets.NextWord$"),
        ("centered", r"06-log-ratios"),
        ("(6.8)", r"06-log-ratios.html#eq-6-8$"),
    ],
)
def test_a_term_a_function_and_a_number_each_find_their_place(visit, site, query, place):
    first = search(visit(site), query).locator(f"{RESULTS} > a").first
    expect(first).to_have_attribute("href", re.compile(place))


def test_a_reload_keeps_the_readers_place_and_nothing_floats_over_it(visit, site):
    page = visit(site, width=390).open("chapters/refresher.html?find=delta#the-kronecker-delta")
    expect(page.locator("article mark").first).to_be_in_viewport()
    place = page.locator("#expectation-and-covariance > h2")
    place.evaluate("heading => heading.scrollIntoView({ behavior: 'instant', block: 'center' })")
    page.mouse.wheel(0, -20)
    page.wait_for_function("document.querySelector('#pst-back-to-top').style.display === 'block'")
    expect(page.get_by_role("button", name="Back to top")).to_be_hidden()
    page.reload()
    page.evaluate("MathJax.startup.promise.then(() => document.fonts.ready)")
    expect(place).to_be_in_viewport()
    expect(page.locator("article mark")).to_have_count(0)


def test_excerpts_hold_neither_code_nor_tex_and_a_query_stays_text(visit, site):
    tab = visit(site)
    for query in ("softmax", "plot", "gradient"):
        page = search(tab, query)
        expect(page.locator(f"{RESULTS} mark").first).to_contain_text(query, ignore_case=True)
        shown = page.locator("#search-results").inner_text()
        assert re.findall(r"\\|\bplt\.|\bax\.|plots\.show\(", shown) == []
    page = search(tab, "<img src=x onerror=alert(1)>(")
    expect(page.locator("#search-results")).to_have_text("No sections have these words.")
