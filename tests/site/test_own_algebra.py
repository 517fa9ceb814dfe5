"""Practising a derivation, and the scratchpad, as a reader meets them."""

import shutil

import pytest
from books import REPOSITORY, build_here, code, text, write_book
from playwright.sync_api import expect

PATIENCE = 90_000
SCRATCHPAD = "chapters/scratchpad.html"
MARKUP = '<img src=x onerror="window.broken=1">'


@pytest.fixture(scope="module")
def book(tmp_path_factory):
    chain = code("""
        from sympy import Derivative, Symbol, exp, log
        from simplexbook.algebra import Derivation, as_written
        z = Symbol("z", real=True)
        with as_written():
            slope = (
                Derivation(Derivative(log(1 + exp(z)), z), label="1.1")
                .step(Derivative(1 + exp(z), z) / (1 + exp(z)), "chain rule")
                .step(exp(z) / (1 + exp(z)), "the slope of $e^z$")
                .step(1 / (exp(-z) + 1), "divide above and below")
            )
        slope
    """)
    typed = code(r"""
        from simplexbook.algebra import Derivation
        Derivation.from_text(
            "‖A x‖^2 - 2 b^T A x \n = ‖A x - b‖^2 - b^T b  # complete the square"
            "\n ≥ -b^T b  # a square is never negative"
        )
    """)
    linked = {"check-your-own-algebra": [text("# 2"), typed]}
    root = write_book(
        tmp_path_factory.mktemp("own"), welcome=[text("# 0")], first=[text("# 1"), chain], **linked
    )
    shutil.copy(REPOSITORY / "chapters/scratchpad.md", root / "chapters")
    with (root / "_toc.yml").open("a") as contents:
        contents.write("  - file: chapters/scratchpad\n")
    build_here(root)
    return root / "_build" / "html"


def press(page, name):
    page.get_by_role("button", name=name, exact=True).first.click()


def has_verdict(page, verdict):
    status = page.locator("article .answer-status").first
    expect(status).to_have_attribute("data-verdict", verdict, timeout=PATIENCE)
    return status


def test_a_reader_takes_their_own_road_through_a_derivation(visit, book):
    tab = visit(book, served=True)
    page = tab.open("chapters/first.html")
    assert not [path for path in tab.requested if "chains/" in path]
    press(page, "Try it yourself")
    reasons = page.locator("#eq-1-1 > div > span:has([role=img])")
    assert [reason.is_visible() for reason in reasons.all()] == [False] * 3

    field = page.get_by_label("Your steps")
    field.fill("e^z/(1 + e^z)\n= 1/(1 + e^z)")
    press(page, "Check")
    expect(has_verdict(page, "wrong")).to_contain_text("line 2 does not equal line 1")
    press(page, "Hint")
    expect(page.locator(".practice-help")).to_have_text("For line 2: divide above and below")

    field.fill("1 - 1/(1 + e^z)\n= 1/(1 + e^-z)")
    press(page, "Check")
    has_verdict(page, "right")

    field.fill("")
    for lines, verdict in enumerate(["unfinished", "unfinished", "right"], 1):
        press(page, "Reveal a line")
        expect(page.locator(".answer-reading [data-line=follows]")).to_have_count(lines)
        has_verdict(page, verdict)

    typed = field.input_value()
    page.reload()
    expect(field).to_have_value(typed)
    expect(page.locator(".answer-reading mjx-container").first).to_be_visible(timeout=PATIENCE)
    press(page, "Show the book's steps")
    assert [reason.is_visible() for reason in reasons.all()] == [True] * 3


def test_practice_from_a_file_says_how_to_serve_the_book(visit, book):
    page = visit(book).open("chapters/first.html")
    press(page, "Try it yourself")
    expect(page.locator("article .answer-status")).to_contain_text("serve")


def test_the_scratchpad_checks_each_line_and_exports_the_chain(visit, book):
    page = visit(book, served=True, width=390).open(SCRATCHPAD)
    press(page, "Softmax")
    press(page, "Targets")
    given, chain = page.get_by_label("Symbols and givens"), page.get_by_label("Your chain")
    assert given.input_value().count("j, k = 1..K") == 1
    chain.fill("sum_k (p_k - q_k)\n= 1\n= sum_k q_k")
    press(page, "Check")
    expect(has_verdict(page, "wrong")).to_contain_text("Counterexample")
    lines = page.locator(".answer-form .answer-reading [data-line]")
    assert [line.get_attribute("data-line") for line in lines.all()][1:] == ["fails", "follows"]
    assert page.evaluate("document.documentElement.scrollWidth") <= 390

    for name, words in [
        ("Copy as LaTeX", r"\sum_{k=1}^{K}"),
        ("Copy as a Derivation", "from_text"),
    ]:
        press(page, name)
        page.wait_for_function("w => document.activeElement.value?.includes(w)", arg=words)

    given.fill("k = 1..K; p_k, q_k")
    expect(page.locator("[data-verdict]")).to_have_count(0)


def test_a_chain_of_matrices_with_an_inequality_unfolds_and_is_practised(visit, book):
    page = visit(book, served=True, width=390).open("chapters/check-your-own-algebra.html")
    press(page, "Show in entries")
    entries = page.locator(".derivation > .in-entries:visible")
    expect(entries).to_have_count(3, timeout=PATIENCE)
    press(page, "Try it yourself")
    expect(entries).to_have_count(1)
    for verdict in ("unfinished", "right"):
        press(page, "Reveal a line")
        has_verdict(page, verdict)
    assert page.get_by_label("Your steps").input_value().endswith("\n≥ -bᵀ·b")
    assert page.evaluate("document.documentElement.scrollWidth") <= 390


def test_a_click_changes_a_reading_or_adds_a_missing_given(visit, book):
    page = visit(book, served=True, width=390).open(SCRATCHPAD)
    given, chain = page.get_by_label("Symbols and givens"), page.get_by_label("Your chain")
    chain.fill("∇_x x^T A x\n= 2 A x")
    press(page, "Check")
    has_verdict(page, "wrong")
    press(page, "A = Aᵀ")
    has_verdict(page, "right")
    assert given.input_value() == "A = Aᵀ"
    press(page, "Show in entries")
    expect(page.locator(".in-entries:visible")).to_have_count(2)
    assert page.evaluate("document.documentElement.scrollWidth") <= 390

    given.fill("")
    chain.fill("x + x\n= 2 x")
    page.get_by_role("button", name="x is a scalar").press("Enter")
    page.keyboard.press("Enter")
    has_verdict(page, "right")
    assert given.input_value() == "x is a vector"


def test_a_link_carries_text_and_puts_the_readers_own_draft_aside(visit, book):
    tab = visit(book, served=True)
    page = tab.open(SCRATCHPAD)
    given, chain = page.get_by_label("Symbols and givens"), page.get_by_label("Your chain")

    def link_to(pad):
        given.fill(pad[0])
        chain.fill(pad[1])
        press(page, "Copy a link")
        return page.get_by_label("The link").input_value()

    shared, own = ("γ > 0; x", f"x + γ & 50% #\n{MARKUP}"), ("y", "y + y\n= 2y")
    link = link_to(shared)
    link_to(own)
    page.goto("about:blank")
    page.goto(link)
    assert (given.input_value(), chain.input_value()) == shared
    expect(page.locator(".answer-reading mjx-container").first).to_be_visible(timeout=PATIENCE)
    expect(page.locator(".answer-form .answer-reading.unreadable")).to_be_visible()
    page.reload()
    press(page, "Earlier draft")
    assert (given.input_value(), chain.input_value()) == own
    press(page, "Earlier draft")
    assert (given.input_value(), chain.input_value()) == shared
    assert page.evaluate("window.broken") is None
