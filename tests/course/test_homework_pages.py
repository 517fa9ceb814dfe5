"""A homework's page holds no answer, and reads an answer as the grader does."""

import json
import re

import pytest
from books import BOOK, code, text, write_book, write_chapter
from bs4 import BeautifulSoup
from sample_lab import command

from simplexbook.algebra._api import to_data
from simplexbook.course.homework.page.build import pages_of
from simplexbook.course.homework.source import homeworks_of
from simplexbook.exercises import Algebra, Number, Solve, WrongLine
from simplexbook.exercises._feedback.mark import as_read
from simplexbook.exercises._web.respond import respond
from simplexbook.exercises._web.unmarked import public_part
from simplexbook.publish.book import Book

SECRETS = """\
Algebra("1", "d/dx log({k} + x^2)", solution="2x/({k} + x^2)", hints=["hint {k}"],
    mistakes={{"{k}/x": "mistake {k}"}}, without={{"exp": "reason {k}"}})
---
Algebra("2", "x^2 + {k} ≥ 2x", solution="≥ x^2 + 1 + 0*{k} \\n ≥ 2x")
---
Solve("3", "a/r = {k} b/(1 - r)", "r", "a, b > 0",
    solution="r = a/(a + {k} b)", mistakes={{"r = {k} a": "mistake {k}"}})
---
def pose(a):
    return f"Take $a = {{a}}$.", {k} / a, [({k} * a, "mistake {k}")]
Number("4", figures=3, pose=pose, vary={{"a": range(2, 30)}})
---
WrongLine("5", ["c + 1", "3", "5"], "c = {c}", why="why {k}")"""


def page_with(root, **secrets):
    cells = [text("# Homework 1: secrets"), code("from simplexbook.exercises import *")]
    for n, source in enumerate(SECRETS.format(**secrets).split("\n---\n"), start=1):
        heading = text(f"### Question {n}: one (4 marks)\n\nAnswer it.")
        cells += [heading, code(source), text(f"Worked out: {secrets}")]
    write_chapter(root / "course/homework/hw-1.ipynb", cells)
    book = Book(write_book(root, front=[text("# Front")]))
    return pages_of(book, homeworks_of(book))


def test_two_sets_that_differ_in_every_answer_have_the_same_pages_byte_for_byte(tmp_path):
    one, other = page_with(tmp_path / "a", k=5, c=2), page_with(tmp_path / "b", k=7, c=4)
    assert one == other
    assert one["hw-1.html"].count("data-exercise") == 5


def read_on_page(exercise, answer, round=0):
    request = {"action": "homework.read", "exercise": public_part(exercise, round)}
    return json.loads(respond(json.dumps(request | {"answer": answer})))


def formulas(html):
    return [span.text for span in BeautifulSoup(html, "html.parser").select("[data-line] .math")]


CASES = {
    "entries": (
        lambda: Algebra("1", "d/dz_j log sum_k exp(z_k)", solution="e^z_j / sum_k e^z_k"),
        ["exp(z_j)/Σ exp(z_k)", "1/sum_k e^z_k # a guess", "z_j\n= z_j + 0"],
        ["z_j +", "w_j", "...", "z_j\n" * 21, "z_j + " * 400 + "1"],
    ),
    "matrices": (
        lambda: Algebra("2", "∇_w ‖X w - y‖^2", solution="2 X^T (X w - y)"),
        ["2XᵀXw - 2Xᵀy", "X^T y"],
        ["X w +", "<script>"],
    ),
    "inequality": (
        lambda: Algebra("3", "x^2 + 2 ≥ 2x", solution="≥ x^2 + 1 \n ≥ 2x"),
        ["≥ x^2 + 1\n≥ 2x", "x^2 + 2 ≥ 3x", "(x - 1)^2 + 1 + 2x\n≥ 2x"],
        ["≥ (x"],
    ),
    "equation": (
        lambda: Solve("4", "h/θ = t/(1 - θ)", "θ", "h, t > 0", solution="θ = h/(h + t)"),
        [r"\hat θ = h/(h + t)", "h/t", "h(1 - θ) = t θ\nθ_ML = h/t"],
        ["θ = u", "θ = = 1"],
    ),
    "numbers": (
        lambda: Number("5", [0.5, 0.25], figures=3, names=[["mean"], ["var"]], units=["m"]),
        ["var = 1/4 m, mean = 1/2", "ln 2, 25%"],
        ["0.5", "mode = 1, 2", "1/0, 2"],
    ),
}


@pytest.mark.parametrize(("declare", "readable", "unreadable"), CASES.values(), ids=CASES)
def test_the_page_reads_right_and_wrong_answers_as_the_grader_does(declare, readable, unreadable):
    exercise, verdicts = declare(), []
    for answer in readable:
        reply, mark = read_on_page(exercise, answer), exercise._check(answer)
        assert formulas(reply["reading"]) == formulas(mark.reading_html()) != []
        assert set(re.findall(r'data-line="(\w+)"', reply["reading"])) == {"unchecked"}
        assert (reply["verdict"], reply["html"]) == ("unread", "")
        verdicts.append(mark.verdict)
    assert verdicts[:2] == ["right", "wrong"]
    for answer in unreadable:
        reply, mark = read_on_page(exercise, answer), exercise._check(answer)
        assert (reply["reading"], mark.verdict) == ("", "unread")
        assert answer == "..." or BeautifulSoup(reply["html"], "html.parser").text == (
            BeautifulSoup(mark.notes_html(), "html.parser").text
        )
        assert "<script>" not in reply["html"]


def test_a_line_is_read_in_the_graders_spellings():
    exercise = WrongLine("6", ["2t - 4 = t", "t - 4 = 0", "t = -4"], why="The sign changes.")
    assert exercise._check("Line (3)")
    assert read_on_page(exercise, "Line (3)") == read_on_page(exercise, "3")
    assert [bool(read_on_page(exercise, n)["reading"]) for n in "01234"] == [0, 1, 1, 1, 0]


def test_a_minus_sign_that_marking_may_read_in_two_ways_is_pointed_out():
    exercise = Algebra("7", "d/dx (x^3 - x^2)", solution="3x^2 - 2x")
    assert "minus sign" in read_on_page(exercise, "3x^2\n- 2x")["reading"]
    assert "minus sign" not in read_on_page(exercise, "3x^2 -\n2x")["reading"]


def secrets_of(question):
    """Each value and sentence that is long enough not to be in the question by chance."""
    data = question.exercise.data
    told = [*data.get("mistakes", []), *data.get("without", [])]
    told += [pair for posed in question.rounds for pair in posed["mistakes"]]
    values = [str(value) for posed in question.rounds for value in posed["expected"]]
    words = [data.get("solution", ""), data.get("equation", ""), *(why for _, why in told)]
    words += [*data["hints"], *(reply["html"] for reply in data.get("replies", []))]
    return [value for value in values if len(value) > 6] + [w for w in words if len(w) > 12]


def test_the_books_own_pages_read_each_solution_and_hold_none():
    homeworks = homeworks_of(BOOK)
    pages = pages_of(BOOK, homeworks)
    assert list(pages) == ["index.html", *(f"hw-{n}.html" for n in range(1, 8))]
    for homework in homeworks:
        boxes = BeautifulSoup(pages[f"{homework.name}.html"], "html.parser").select(".exercise")
        for question, box in zip(homework.questions, boxes, strict=True):
            exercise, answer = question.exercise, question.right_answer(0)
            published = f"{box.parent.decode()} {json.loads(box.script.text)}"
            assert [secret for secret in secrets_of(question) if secret in published] == []
            reply = read_on_page(exercise, answer)
            assert reply["reading"], (homework.name, question.name, reply["text"])
            if isinstance(exercise, Algebra):
                own = as_read(exercise._read(answer))
            elif isinstance(exercise, Solve):
                own = exercise._preview(answer)
            else:
                continue
            assert formulas(reply["reading"]) == formulas(own.reading_html())
            result = json.dumps(to_data(own.reading[-1][0].expr))
            assert len(result) < 60 or result not in box.script.text


def test_a_book_with_no_homework_is_told_so_and_nothing_is_written(tmp_path, capsys):
    root = write_book(tmp_path, front=[text("# Front")])
    assert command(root, "build", "--format", "homework") == 1
    assert "has no homework's notebook" in capsys.readouterr().err
    assert not (root / "_build").exists()
