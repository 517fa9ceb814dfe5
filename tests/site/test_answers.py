"""Each kind of exercise, as a reader meets it: by mouse, by keyboard, on a phone, and offline."""

import pytest
from answering import PYTHON_MILLISECONDS, Box
from axe_playwright_python.sync_playwright import Axe
from exercise_book import MARKUP
from firefox import PROGRAM, firefox
from playwright.sync_api import expect
from python_page import hosted

FIRST = "chapters/first.html"
WORKING = "1/σ(z) * σ'(z)\n= 1 + σ(z)"
STARTER = "def softplus(z):\n    return ...\n"
IS_ANNOUNCED = "part => part.closest('[role=status], [role=alert], [aria-live]') !== null"
COPY_FITS = """box => {
  const [copy, input] = box.querySelector(".editor").children;
  const lines = [...copy.children].map(line => line.textContent);
  return lines.join("") === input.value + "\\n" && input.scrollHeight === input.clientHeight;
}"""


@pytest.fixture(scope="module")
def phone(browser, small_site):
    """A dark phone's page, shared so that Python starts once."""
    settings = {"viewport": {"width": 390, "height": 800}, "has_touch": True, "is_mobile": True}
    with hosted(small_site) as server, browser.new_page(color_scheme="dark", **settings) as page:
        errors = []
        page.on("pageerror", lambda error: errors.append(error))
        page.goto(server.address + FIRST)
        yield page
        assert errors == []


def test_a_number_a_line_and_a_choice_need_no_python(visit, small_site):
    tab = visit(small_site, served=True)
    page = tab.open(FIRST)
    number, lines, choice = (Box(page, n) for n in ("1.2", "1.3", "1.4"))
    typed = {"0.667": "right", " +.667": "right", "0.7": "unfinished", "−6.67E-1": "wrong"}
    assert {text: number.answer(text) for text in typed} == typed
    assert number.answer("") == "unread"
    number.button("New numbers").click()
    expect(number.whole.locator(".answer-round mjx-container")).to_be_visible()
    assert [number.answer(text) for text in ("0.667", "0.2")] == ["wrong", "right"]
    lines.whole.get_by_role("listitem").nth(2).click()
    assert lines.verdict() == "right"
    expect(lines.status.locator("mjx-container")).to_have_count(2)
    choice.button("it falls").click()
    choice.says(MARKUP)
    assert [path for path in tab.requested if "python/" in path] == []


def test_the_keyboard_alone_gets_through_every_form(visit, small_site):
    page = visit(small_site).open(FIRST)
    algebra, number, lines, editor = (Box(page, n) for n in ("1.1", "1.2", "1.3", "1.5"))

    def press(keys):
        for key in keys.split():
            page.keyboard.press(key)

    def tab_to(target):
        for _ in range(20):
            press("Tab")
            if target.evaluate("target => target === document.activeElement"):
                return
        pytest.fail(f"Tab does not reach {target}")

    algebra.field.focus()
    press("Tab Tab ArrowLeft Enter")
    expect(algebra.field).to_have_value("∂")
    tab_to(number.field)
    press("2 Enter")
    assert number.verdict() == "wrong"
    tab_to(lines.button("Line 3"))
    press("Space")
    assert lines.verdict() == "right"
    tab_to(editor.field)
    press("Tab")
    expect(editor.button("Check")).to_be_focused()
    press("Shift+Tab End Tab Escape Tab")
    expect(editor.button("Check")).to_be_focused()


def test_the_editor_indents_colours_and_undoes(visit, small_site):
    page = visit(small_site).open(FIRST)
    box = Box(page, "1.5")
    expect(box.field).to_have_value(STARTER)
    box.field.fill("")
    page.keyboard.type("def f(z):\nif z:  # one\nz = '# if'\n")
    page.keyboard.press("Backspace")
    page.keyboard.type("return 2")
    typed = "def f(z):\n    if z:  # one\n        z = '# if'\n    return 2"
    expect(box.field).to_have_value(typed)
    coloured = ["def", "f", "if", "# one", "=", "'# if'", "return", "2"]
    expect(box.whole.locator(".editor-copy span")).to_have_text(coloured)
    for keys, text in [
        ("Control+a Tab", "    " + typed.replace("\n", "\n    ")),
        ("Shift+Tab", typed),
        ("Shift+Tab Control+z", typed),
    ]:
        for key in keys.split():
            page.keyboard.press(key)
        expect(box.field).to_have_value(text)
    page.on("dialog", lambda dialog: dialog.accept())
    box.button("start again").click()
    expect(box.field).to_have_value(STARTER)


def test_hints_come_one_at_a_time_and_need_no_javascript(visit, small_site):
    tab = visit(small_site, java_script_enabled=False)
    tab.page.goto(tab.base + FIRST)
    box = Box(tab.page, "1.1").whole
    expect(box.get_by_text("Hint 2")).to_be_hidden()
    box.get_by_text("Hint 1").click()
    expect(box.get_by_text("Hint 2")).to_be_visible()
    expect(box.get_by_text("The slope of")).to_be_hidden()
    expect(Box(tab.page, "1.3").whole.get_by_role("listitem")).to_have_count(4)
    expect(tab.page.locator(".exercise :is(button, input, textarea)")).to_have_count(0)
    text = tab.page.locator("article").inner_text()
    assert "Printed beside it." in text and "logaddexp" not in text and "check(" not in text


def test_opened_as_a_file_it_says_how_to_serve_the_book(visit, small_site):
    page = visit(small_site).open(FIRST)
    Box(page, "1.5").says("python run.py serve")
    assert Box(page, "1.1").answer("1 - σ(z)") == "unread"
    Box(page, "1.1").says("python run.py serve")


def test_a_failed_download_is_retried_behind_a_bar_with_its_size(browser, small_site):
    with hosted(small_site) as server, browser.new_page() as page:
        server.faults["manifest"] = lambda handler: handler.send_error(503)
        page.goto(server.address + FIRST)
        box = Box(page, "1.2")
        assert box.answer("0.2.") == "unread"
        box.says("could not be downloaded")
        box.button("Try again").click()
        expect(box.whole.get_by_role("progressbar")).to_be_visible()
        expect(box.whole.locator(".answer-loading:visible")).to_contain_text(" MB")
        assert box.answer("2/3") == "right"
        expect(box.whole.get_by_role("progressbar")).to_be_hidden()


def test_algebra_is_typeset_as_it_is_typed_and_only_the_verdict_is_announced(phone):
    box = Box(phone, "1.1")
    reading = box.whole.get_by_role("group", name="How it is read")
    box.field.fill("1 - (z)")
    for _ in "(z)":
        phone.keyboard.press("ArrowLeft")
    box.button("sigmoid").tap()
    expect(box.field).to_have_value("1 - σ(z)")
    expect(box.field).to_be_focused()
    expect(reading.locator("mjx-container").first).to_be_visible(timeout=PYTHON_MILLISECONDS)
    expect(box.status).to_be_empty()
    assert not reading.evaluate(IS_ANNOUNCED)
    assert box.answer(WORKING) == "wrong"
    box.says("line 2 does not equal line 1")
    expect(reading.get_by_role("img", name="does not follow")).to_be_visible()
    box.field.fill("1 - σ(z)")
    assert box.status.get_attribute("data-verdict") is None
    box.field.press("Control+Enter")
    assert box.verdict() == "right"


def test_code_shows_its_output_and_errors_as_text(phone):
    box = Box(phone, "1.5")
    assert box.answer(f"def softplus(z):\n    print({MARKUP!r})\n    return 1 / 0") == "wrong"
    box.says("Line 3: ZeroDivisionError")
    expect(box.whole.locator(".answer-output")).to_have_text(MARKUP)
    assert Box(phone, "1.1").answer(MARKUP) == "unread"
    expect(phone.locator("article img")).to_have_count(0)


def test_an_endless_loop_leaves_the_page_alive_and_the_next_check_sound(phone):
    box = Box(phone, "1.5")
    box.field.fill("print('so far', end='')\nwhile True: pass")
    box.button("Check").click()
    assert Box(phone, "1.3").answer("3") == "right"
    assert box.verdict() == "unread"
    box.says("limit of 10 seconds")
    expect(box.whole.locator(".answer-output")).to_have_text("so far")
    assert box.answer("def softplus(z): return np.logaddexp(0, z)") == "right"


@pytest.mark.parametrize("theme", ["dark", "light"])
def test_answered_forms_fit_a_phone_and_are_accessible(phone, theme):
    phone.emulate_media(color_scheme=theme)
    long_line = f"print('{'x' * 200}', {'1 + ' * 30}1)\n\n\tz"
    for number, text in {"1.1": WORKING, "1.2": "0.7", "1.3": "3", "1.5": long_line}.items():
        Box(phone, number).answer(text)
    assert phone.evaluate("document.documentElement.scrollWidth") == 390
    assert Box(phone, "1.5").whole.evaluate(COPY_FITS)
    for field in phone.locator(".exercise").get_by_role("textbox").all():
        expect(field).to_have_css("font-size", "16px")
        expect(field).to_have_attribute("autocapitalize", "off")
        expect(field).to_have_attribute("autocorrect", "off")
    ours = {"include": [".exercise", ".chapter-progress"], "exclude": ["mjx-math"]}
    found = Axe().run(phone, ours, {"preload": False}).response
    assert [(v["id"], v["nodes"][0]["html"]) for v in found["violations"]] == []


ANSWER_BY_SCRIPT = """async ([number, text]) => {
  const box = document.querySelector(`[data-exercise="${number}"]`);
  const [field, status] = ["input, textarea", "[role=status]"].map(s => box.querySelector(s));
  field.focus();
  field.select();
  document.execCommand("insertText", false, text);
  box.querySelector(".answer-check").click();
  while (!status.dataset.verdict) await new Promise((resolve) => setTimeout(resolve, 50));
  return status.dataset.verdict;
}"""


def test_firefox_marks_each_kind_and_keeps_the_answers(small_site):
    if not PROGRAM:
        pytest.skip("Firefox is not installed")
    code = f"def softplus(z):\n    # {'a long comment ' * 20}\n    return np.logaddexp(0, z)\n"
    answers = {"1.1": WORKING, "1.2": "0.7", "1.3": "3", "1.4": "rises", "1.5": code}
    with hosted(small_site) as server, firefox() as page:
        page.goto(server.address + FIRST)
        verdicts = [page.evaluate(ANSWER_BY_SCRIPT, pair) for pair in answers.items()]
        assert verdicts == ["wrong", "unfinished", "right", "right", "right"]
        page.goto(server.address + FIRST)
        fields = "() => [...document.querySelectorAll('.exercise .answer-input')].map(f => f.value)"
        assert page.evaluate(fields) == list(answers.values())
        assert page.evaluate(f"() => ({COPY_FITS})(document.querySelector('.code-field'))")
