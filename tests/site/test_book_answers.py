"""Every exercise of the book gives on the page what it gives in a notebook."""

import re
from collections import defaultdict
from contextlib import closing

import pytest
from book_exercises import EXERCISES
from books import PAGES, code, text, write_book
from nbformat.v4 import new_output

from simplexbook.exercises._kinds.exercise import MIME, Exercise
from simplexbook.publish.errors import PublishError
from simplexbook.publish.site.typeset import Typesetter

BOX = re.compile(r'<div class="exercise"[^>]* data-exercise="(.+?)".*?</script></div>')
NO_MATHJAX = "MathJax.startup = {promise: Promise.resolve()}"
ANSWER = """async ([number, round, answer, html]) => {
  const box = document.querySelector(`[data-exercise="${number}"]`);
  const press = (name) =>
    [...box.querySelectorAll("button")].find(b => b.textContent === name).click();
  const [field, status] = ["input, textarea", "[role=status]"].map(s => box.querySelector(s));
  for (box.round ??= 0; box.round < round; box.round++) press("New numbers");
  field.value = answer;
  field.dispatchEvent(new Event("input"));
  press("Check");
  while (!status.dataset.verdict) await new Promise((resolve) => setTimeout(resolve, 10));
  box.querySelectorAll(".in-entries, .entries-toggle").forEach((extra) => extra.remove());
  const shown = (box.querySelector(".answer-reading")?.innerHTML ?? "") + status.innerHTML;
  const wanted = Object.assign(document.createElement("div"), { innerHTML: html });
  return [status.dataset.verdict, shown, wanted.innerHTML];
}"""


def tries(data):
    """Right and wrong answers, each with its round."""
    if data["kind"] in ("algebra", "solve"):
        wrong = data["mistakes"][0][0] if data["mistakes"] else "= 1234"
        # Finding a cause is slow, and tests/exercises checks each one outside the browser.
        return [(0, data["solution"]), (0, wrong)][: 1 + data["number"].endswith(("2", "7"))]
    if data["kind"] == "code":
        mistake = re.sub(r"def \w+", f"def {data['name']}", data["mistakes"][0][0], count=1)
        return [(0, data["solution"]), (0, mistake)]
    if data["kind"] != "number":
        return [(0, reply["answer"]) for reply in data["replies"]]
    rounds = dict(enumerate(data["rounds"]))
    if "pose" in data:
        drawn = len(rounds) + 1
        rounds[drawn] = Exercise._from_data(data)._round_at(drawn)
    return [
        (turn, ", ".join(f"{factor * x + 0:{form}}" for x in values))
        for turn, posed in rounds.items()
        for values in (posed["expected"], *(values for values, _ in posed["mistakes"]))
        for factor, form in [(1, ".12g"), (1, ".1g"), (-1, "+.3E"), (100, ".4g")][
            : 1 if turn else 4
        ]
    ]


def test_page_and_notebook_agree_on_every_exercise(visit, site):
    pages = [(site / path).read_text(encoding="utf-8") for path in PAGES]
    boxes = [box for page in pages for box in BOX.finditer(page)]
    assert [box[1] for box in boxes] == list(EXERCISES)

    # With all the boxes on one page, Python starts only once.
    everything = "".join(box[0] for box in boxes)
    gathered = BOX.sub("", pages[0]).replace("</article>", f"{everything}</article>")
    tab = visit(site, served=True)
    tab.page.route("**/mathjax/*", lambda route: route.fulfill(body=NO_MATHJAX))
    tab.page.route(f"**/{PAGES[0]}", lambda r: r.fulfill(body=gathered, content_type="text/html"))
    tab.page.goto(tab.base + PAGES[0])

    differences, verdicts = [], defaultdict(set)
    for number, data in EXERCISES.items():
        exercise = Exercise._from_data(data)
        for exercise._round, answer in tries(data):
            mark = exercise._check(answer)
            attempt = [number, exercise._round, answer, mark.reading_html() + mark.notes_html()]
            verdict, shown, wanted = tab.page.evaluate(ANSWER, attempt)
            verdicts[data["kind"]].add(verdict)
            if (verdict, shown) != (mark.verdict, wanted):
                differences.append((number, answer, shown, wanted))
    assert all({"right", "wrong"} <= seen for seen in verdicts.values())
    assert differences == []


def test_two_exercises_with_one_number_fail_the_build(tmp_path):
    cell = code("", "exercise")
    cell.outputs = [new_output("display_data", {MIME: EXERCISES["1.2"]})]
    book = write_book(tmp_path / "book", one=[text("# One"), cell], two=[text("# Two"), cell])
    with (
        closing(Typesetter(book, tmp_path / "html")) as typesetter,
        pytest.raises(PublishError, match=r"two.* a second exercise 1\.2 .* chapters/one"),
    ):
        typesetter.write_all()
