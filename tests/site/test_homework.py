"""A homework's page as a student uses it, alone and on the site."""

import json
import zipfile

import pytest
from axe_playwright_python.sync_playwright import Axe
from books import BOOK, build_here, snapshot, text, write_book
from firefox import PROGRAM, firefox
from playwright.sync_api import expect
from progress_page import NO_MATHJAX
from python_page import hosted
from sample_homework import write_homework_book

from simplexbook.course.homework.answer_file import AnswerFile
from simplexbook.course.homework.source import homeworks_of
from simplexbook.course.homework.versions import version_of
from simplexbook.publish.book import Book
from simplexbook.publish.pdf.articles import read_page

PATIENCE = 120_000
IDS = [" Ab 12 ", "AB12", "0012345", "12345", "000", "İpek.ß@uni.example", "ΟΔΥΣΣΕΥΣ", "００７"]
IDS += ["e\u0301mile\u200b", "学生\u300042", "𝟘𝟙😀", "../<b>"]
NUMBERS_FOR = """(ids) => ids.map((id) => {
  const field = document.querySelector("#student input");
  field.value = id;
  field.dispatchEvent(new Event("input"));
  return document.querySelector(".answer-round").textContent.match(/\\d+/)?.[0] ?? "3";
})"""


@pytest.fixture(scope="module")
def out(browser, tmp_path_factory):
    root = write_homework_book(tmp_path_factory.mktemp("homework"))
    write_book(
        root, front=[text("# Front\n\n<!-- download: homework -->\n<!-- download: copy -->")]
    )
    build_here(root)
    assert not (root / "_build/html/homework").exists()
    build_here(root, "homework")
    return root / "_build"


def number_for(student):
    return str(3 + version_of(student, "hw-1", "3"))


def box(page, n):
    return page.locator(f'[data-exercise="{n}"]')


def field(page, n):
    return box(page, n).get_by_role("textbox")


def report(page):
    return page.locator("#saving").get_by_role("status")


def save(page):
    with page.expect_download() as download:
        page.get_by_role("button", name="Save my answers").press("Enter")
    return download.value.suggested_filename, json.loads(download.value.path().read_bytes())


def load(page, content):
    with page.expect_file_chooser() as chooser:
        page.get_by_role("button", name="Load a saved file").click()
    file = {"name": "mine.json", "mimeType": "text/plain", "buffer": json.dumps(content).encode()}
    chooser.value.set_files(file)


def plain(tab, name="hw-1.html", page=None):
    """The page without MathJax, which takes most of the time."""
    page = page or tab.page
    page.route("**/mathjax/*", lambda route: route.fulfill(body=NO_MATHJAX))
    page.goto(tab.base + name)
    return page


def contents_of(folder):
    for name, content in snapshot(folder).items():
        if name.suffix == ".zip":
            with zipfile.ZipFile(folder / name) as archive:
                inside = (n for n in archive.namelist() if "/src/simplexbook/" not in n)
                yield from ((n, archive.read(n)) for n in inside)
        else:
            yield name.as_posix(), content


def test_the_site_links_the_pages_and_has_one_python_and_no_answer(out):
    links = [a["href"] for a in read_page(out / "html/chapters/front.html").select(".download a")]
    assert links[:3] == [f"../homework/{name}.html" for name in ("hw-1", "hw-2", "index")]
    assert [path.parent for path in out.glob("html/**/python")] == [out / "html/_static"]
    assert (out / "homework/_static/python/manifest.json").is_file()
    secrets = [b"2x/(1 + x^2)", b"a/(a + b)", b"The sign changes", b"chain rule gives", b"0.33333"]
    for name, content in [*contents_of(out / "html"), *contents_of(out / "homework")]:
        assert not [secret for secret in secrets if secret in content], name
        assert b"small slopes" not in content or name.endswith(("1.html", "2.html", "index.html"))


def test_the_books_site_and_readers_copy_have_nothing_of_its_homework(site):
    """The PDF is printed from this site alone."""
    sources = [json.loads(homework.path.read_bytes())["cells"] for homework in homeworks_of(BOOK)]
    headings = {"".join(cell["source"]).partition("\n")[0] for cells in sources for cell in cells}
    headings = {h[4:].partition(" (")[0].encode() for h in headings if h.startswith("### Question")}
    assert len(headings) >= 35
    for name, content in contents_of(site):
        assert "course/homework/" not in name
        if b"Question " in content:
            assert not [heading for heading in headings if heading in content], name


def test_a_student_on_a_phone_sees_each_reading_and_saves_what_the_grader_takes(out, visit):
    page = visit(out / "html", served=True, width=390).open("homework/hw-1.html")
    expect(field(page, 3)).to_be_disabled()
    assert "Take" not in box(page, 3).inner_text()
    page.get_by_role("button", name="Save my answers").click()
    expect(page.get_by_label("Student ID")).to_be_focused()
    page.keyboard.type("Zoë/07")
    field(page, 1).fill("2x/(1 + x^2)")
    field(page, 2).fill("r = a/(a +")
    box(page, 4).get_by_role("button", name="Line 3").press("Space")
    name, content = save(page)
    expect(report(page)).to_contain_text("save again: question 2.", timeout=PATIENCE)
    expect(report(page)).to_contain_text("Left blank: question 3.")
    expect(report(page)).to_contain_text("not handed in")
    expect(box(page, 1).locator(".answer-reading mjx-mfrac")).to_be_visible(timeout=PATIENCE)
    expect(box(page, 2)).to_contain_text("never closed", timeout=PATIENCE)
    answers = {"1": "2x/(1 + x^2)", "2": "r = a/(a +", "3": "", "4": "3"}
    shown = homeworks_of(Book(out.parent))[0].version
    assert AnswerFile.from_json(content) == AnswerFile("hw-1", "Zoë/07", answers, shown)
    assert name == "hw-1-Zoe-07.json"

    assert page.evaluate("document.documentElement.scrollWidth") == 390
    for scheme in ("light", "dark"):
        page.emulate_media(color_scheme=scheme)
        expect(page.locator("html")).to_have_attribute("data-theme", scheme)
        assert Axe().run(page, options={"preload": False}).response["violations"] == []
    field(page, 2).fill("r = a")
    expect(report(page)).to_contain_text("Save again")


def test_drafts_outlast_a_reload_another_tab_another_id_and_a_loaded_file(out, visit):
    tab = visit(out / "homework")
    page = plain(tab)
    assert page.evaluate(NUMBERS_FOR, IDS) == list(map(number_for, IDS))
    assert number_for("ann") != number_for("bob")
    page.get_by_label("Student ID").fill("ann")
    field(page, 1).fill("x")
    field(page, 3).fill("0.111")
    other = plain(tab, page=page.context.new_page())
    field(other, 1).fill("2x")
    expect(field(page, 1)).to_have_value("2x")
    assert field(plain(tab, "hw-2.html", other), 1).input_value() == ""

    page.get_by_label("Student ID").fill("bob")
    page.reload()
    expect(box(page, 3)).to_contain_text(
        "Typed for other numbers. It will not be in the file.0.111"
    )
    _, bobs = save(page)
    assert bobs["answers"] == {"1": "2x", "2": "", "3": "", "4": ""}
    expect(report(page)).to_contain_text("Saved but not read")
    page.get_by_label("Student ID").fill(" ANN")
    expect(field(page, 3)).to_have_value("0.111")

    for fault, words in [({"homework": "hw-2"}, "for hw-2"), ({"answers": [1]}, "damaged")]:
        load(page, bobs | fault)
        expect(report(page)).to_contain_text(words)
    load(page, bobs | {"shown": "older", "answers": {"1": "<b>3x", "3": "0.222"}})
    expect(page.get_by_label("Student ID")).to_have_value("bob")
    assert [field(page, n).input_value() for n in (1, 3)] == ["<b>3x", "0.222"]
    expect(page.locator("#student")).to_contain_text("The questions have changed")
    box(page, 1).get_by_role("button", name="Use this draft").click()
    expect(field(page, 1)).to_have_value("2x")
    expect(box(page, 1).locator("pre")).to_have_text("<b>3x")

    page.once("dialog", lambda dialog: dialog.accept())
    page.get_by_role("button", name="Clear this page").click()
    assert page.evaluate("localStorage.length") == 0
    assert [one.input_value() for one in page.get_by_role("textbox").all()] == [""] * 5


def test_with_no_storage_and_no_download_the_page_says_so_and_still_saves(out, visit):
    tab = visit(out / "homework", served=True)
    tab.page.add_init_script("Object.defineProperty(window, 'localStorage', {get() { throw 0 }})")
    tab.page.route("**/manifest.json", lambda route: route.fulfill(body="cut sho"))
    page = plain(tab)
    expect(page.locator("#student")).to_contain_text("not storing your drafts")
    page.get_by_label("Student ID").fill("学生")
    field(page, 3).fill("0.1")
    expect(box(page, 3)).to_contain_text(
        "could not be downloaded, so your answer has not been read"
    )
    may_leave = "dispatchEvent(new Event('beforeunload', {cancelable: true}))"
    assert not page.evaluate(may_leave)
    name, content = save(page)
    assert page.evaluate(may_leave)
    assert (name, content["answers"]["3"]) == ("hw-1-answers.json", "0.1")
    expect(report(page)).to_contain_text("did not start or was stopped: question 3.")


SAVE_IN_FIREFOX = """async () => {
  await MathJax.startup.promise;
  const field = document.querySelector("[data-exercise='1'] textarea");
  field.value = "1/x";
  field.dispatchEvent(new Event("input"));
  document.querySelector(".exercise-lines li:last-child").click();
  while (!document.querySelector("[data-exercise='1'] .answer-reading mjx-mfrac")) {
    const failure = document.querySelector("[data-exercise='1'] [role=status]").textContent;
    if (failure) throw new Error(failure);
    await new Promise((resolve) => setTimeout(resolve, 100));
  }
  let href;
  HTMLAnchorElement.prototype.click = function () { href = this.href; };
  document.querySelector("#saving button").click();
  return (await (await fetch(href)).json()).answers;
}"""


@pytest.mark.skipif(not PROGRAM, reason="Firefox is not installed")
def test_the_folder_alone_gives_the_same_numbers_and_reads_and_saves_in_firefox(out):
    with hosted(out / "homework") as server, firefox() as page:
        page.goto(f"{server.address}hw-1.html")
        assert page.evaluate(NUMBERS_FOR, IDS) == list(map(number_for, IDS))
        assert page.evaluate(SAVE_IN_FIREFOX) == {"1": "1/x", "2": "", "3": "", "4": "3"}
