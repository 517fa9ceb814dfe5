"""Rounds that the page does not hold. This process's Python stands in for the browser's."""

import re

from answering import Box
from playwright.sync_api import expect
from progress_page import OVERVIEW, SECOND, follow

from simplexbook.exercises._web.respond import respond

PYTHON = """window.simplexbookPython = {
  start: async () => { if (sessionStorage.offline) throw new Error("No connection."); },
  ask: async (request) => JSON.parse(await respond(JSON.stringify(request))),
}"""


def test_a_drawn_round_keeps_its_question_its_draft_and_its_verdict(tab):
    page, asked = tab.page, []
    page.route("**/python.js*", lambda route: route.fulfill(body=PYTHON))
    page.expose_function("respond", lambda request: asked.append(request) or respond(request))
    box = Box(tab.open(SECOND), "2.1")
    question = box.whole.locator(".answer-round")

    def new_numbers():
        box.button("New numbers").click()
        expect(question).to_contain_text("Normalise")
        return re.search(r"1, (\d+) and (\d+)", question.inner_text())

    box.field.fill("in the text")
    expect(box.button("Numbers in the text")).to_be_hidden()
    seen = [new_numbers() for _ in range(3)]
    assert asked == []
    seen += [new_numbers() for _ in range(3)]
    assert len({numbers[0] for numbers in seen}) == 6
    words, right = seen[-1][0], "1/100, {}/100, {}/100".format(*seen[-1].groups())
    assert [box.answer(text) for text in ("1, 2, 3", right)] == ["wrong", "right"]

    def is_back():
        expect(question).to_contain_text(words)
        expect(box.field).to_have_value(right)
        assert box.verdict() == "right"

    page.reload()
    is_back()
    for name in ("Other draft", "New numbers"):
        box.button("Numbers in the text").click()
        expect(box.field).to_have_value("in the text")
        expect(question).not_to_contain_text(words)
        box.button(name).click()
        is_back()

    page.evaluate("sessionStorage.offline = 'yes'")
    page.reload()
    expect(question).to_contain_text("need Python, and cannot be shown. No connection.")
    page.evaluate("sessionStorage.clear()")
    box.button("Try again").click()
    is_back()

    follow(tab.open(OVERVIEW).locator("[data-progress=review]"), "Exercise 2.1")
    expect(question).to_contain_text(words)
    expect(box.field).to_be_empty()
