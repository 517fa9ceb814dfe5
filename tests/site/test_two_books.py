"""Books that are served in turn at one address each keep their own progress."""

import json

import pytest
from answering import Box
from progress_page import FIRST, FORMAT_1, OVERVIEW, saved, states

OTHER = "Another <b>book</b>, 100% new"
RELEASED = json.loads(FORMAT_1)["records"]


def serve(tab, **outline):
    """From now on, the address serves a book whose outline has these changes."""

    def changed(route):
        script = route.fetch().text()
        first, _, rest = script.partition("\n")
        change = f"Object.assign(window.simplexbookOutline, {json.dumps(outline)});"
        route.fulfill(body=f"{first}\n{change}\n{rest}", content_type="text/javascript")

    tab.page.unroute("**/answers.js*")
    tab.page.route("**/answers.js*", changed)


def store_as_released(tab, records):
    items = [[f"simplexbook 1 /html/ {key}", json.dumps(one)] for key, one in records.items()]
    tab.open(FIRST).evaluate("items => items.forEach(i => localStorage.setItem(...i))", items)


def records(tab):
    return saved(tab.open(OVERVIEW))["records"]


def press(tab, name):
    tab.page.once("dialog", lambda dialog: dialog.accept())
    tab.open(OVERVIEW).get_by_role("button", name=name).click()


@pytest.mark.parametrize("other", [{"title": OTHER}, {"id": "0a1b2c3d"}])
def test_one_book_neither_reads_nor_overwrites_nor_clears_another(tab, other):
    assert Box(tab.open(FIRST), "1.2").answer("0.667") == "right"
    ours = records(tab)
    serve(tab, **other)
    assert states(tab.open(OVERVIEW)) == {}
    assert Box(tab.open(FIRST), "1.2").answer("5") == "wrong"
    press(tab, "Clear")
    serve(tab)
    assert records(tab) == ours


def test_progress_can_follow_a_change_of_title(tab):
    serve(tab, title=OTHER)
    Box(tab.open(FIRST), "1.2").answer("0.667")
    serve(tab)
    assert OTHER in tab.open(OVERVIEW).locator("[data-progress=file]").inner_text()
    press(tab, "Add it to this book")
    assert states(tab.open(OVERVIEW)) == {"1.2": "solved"}


def test_released_progress_opens_whole_whatever_book_came_first(tab):
    store_as_released(tab, RELEASED)
    serve(tab, title="With other tasks", chapters=[])
    assert records(tab) == {}
    serve(tab, title=OTHER)
    Box(tab.open(FIRST), "1.2").answer("5")
    press(tab, "Clear")
    assert records(tab) == {}
    serve(tab)
    assert records(tab) == RELEASED


def test_released_progress_of_other_tasks_is_only_offered(tab):
    theirs = {f"exercise:{number}": {"solved": 5} for number in ("1.2", "40.1", "40.2")}
    store_as_released(tab, theirs)
    assert records(tab) == {}
    press(tab, "Add it to this book")
    assert records(tab) == theirs
