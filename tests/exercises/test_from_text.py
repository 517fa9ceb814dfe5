"""Exercises that are declared in text, and practice on typed derivations."""

import json

import pytest
import sympy as sp

from simplexbook.algebra import Derivation, assume
from simplexbook.exercises import Algebra, WrongLine, check
from simplexbook.exercises._web.respond import respond


def ask(action, **fields):
    return json.loads(respond(json.dumps({"action": action, **fields})))


@pytest.fixture(scope="module")
def gradient():
    without = {"sum": "Use whole matrices.", "R": "Write out $R$."}
    problem, given = "∇_W ‖R‖_F^2 / 2", "X is n×D; W is D×K; R = X W - Y"
    return Algebra("t.1", problem, given, solution="X^T (X W - Y)", without=without, hints=[])


@pytest.mark.parametrize(
    ("answer", "verdict", "words"),
    [
        ("X^T X W - X^T Y", "right", "proved"),
        ("X (X W - Y)", "wrong", "A transpose is missing on X"),
        ("X^T R", "unfinished", "Write out R"),
        ("sum_i X_i (W^T X_i - Y_i)^T", "unfinished", "whole matrices"),
        ("∇_W tr((X W - Y)^T (X W - Y)) / 2", "unfinished", "A gradient"),
    ],
)
def test_an_answer_in_matrices(gradient, answer, verdict, words):
    reply = ask("mark", exercise=gradient.data, answer=answer)
    assert (reply["verdict"], words in reply["text"]) == (verdict, True)


def test_the_prompt_gives_shapes_and_the_reply_gives_entries(gradient):
    assert "X ∈ ℝ^(n×D)" in repr(gradient)
    assert "R ∈" not in repr(gradient)
    (entries,) = ask("mark", exercise=gradient.data, answer="X^T X W - X^T Y")["unfolded"]
    assert r"\sum" in entries


def test_only_what_the_solution_leaves_may_be_left_undone():
    Algebra("t.2", "Var[2 a y]", "y ~ Bernoulli(q)", solution="4 a^2 Var[y]", hints=[])
    answers = ["4 Var[y] a^2", "4 Var[a y]", "4 a^2 q (1 - q)"]
    assert [check("t.2", a).verdict for a in answers] == ["right", "unfinished", "right"]


def test_a_chapters_ranges_reach_typed_letters_of_the_same_name():
    try:
        assume(sp.IndexedBase("w")[sp.Idx("a", (1, sp.Symbol("M", integer=True)))] > 0)
        Algebra("t.3", "‖w‖_1", solution="1^T w", hints=[])
    finally:
        assume()
    Algebra("t.4", "‖w‖_1", solution="1^T w", hints=[])
    assert [check(number, "1^T w").verdict for number in ("t.3", "t.4")] == ["right", "wrong"]


def test_a_question_in_entries_takes_working_in_matrices():
    size = sp.Symbol("K", integer=True, positive=True)
    j, k = sp.Idx("j", (1, size)), sp.Idx("k", (1, size))
    p, z = sp.IndexedBase("p", real=True), sp.IndexedBase("z", real=True)
    slope = sp.Derivative(sp.Sum(p[k] * z[k], k) ** 2, z[j])
    Algebra("t.5", slope, solution="2 p_j sum_k p_k z_k", hints=[])
    answers = ["(2 p p^T z)_j", "(2 p^T p z)_j", "2 p (1 - p)"]
    assert [check("t.5", a).verdict for a in answers] == ["right", "wrong", "unread"]


def test_an_inequality_needs_a_chain():
    Algebra("t.6", "x^2 + 2 ≥ 2x", solution="= (x - 1)^2 + 2x + 1 \n ≥ 2x", hints=[])
    verdicts = {
        "≥ x^2 + 1 \n ≥ 2x": "right",
        "2x ≤ x^2 + 1 < x^2 + 2": "right",
        "x^2 + 2 ≥ 2x": "unfinished",
        "≤ x^2 + 3 \n ≥ 2x": "unfinished",
        "≥ 2 \n ≥ 2x": "wrong",
        "suppose x^2 + 2 ≥ 2x + 5 \n ≥ 2x": "wrong",
    }
    assert {answer: check("t.6", answer).verdict for answer in verdicts} == verdicts


@pytest.mark.parametrize(
    "lines",
    [
        ["(A B x)^T", "(B x)^T A^T", "x^T A^T B^T"],
        "2t - 4 = t \n t - 4 = 0 \n t = -4",
        "x^2 + 2 \n ≥ x^2 + 1 \n ≥ 3x",
    ],
)
def test_a_wrong_line_in_text(lines):
    WrongLine("t.7", lines, why="", hints=[])
    assert [bool(check("t.7", n)) for n in (1, 2, 3)] == [False, False, True]


def test_text_and_sympy_do_not_mix():
    with pytest.raises(TypeError, match=r"given is .*pass text"):
        Algebra("t.8", "x + x", [sp.Symbol("x") > 0], solution="2x", hints=[])


def chain_of(working, given=""):
    (summary,) = Derivation.from_text(working, given)._repr_mimebundle_().values()
    return summary["chain"]


@pytest.mark.parametrize(
    "working",
    [
        "∇_x ‖A x‖^2 \n = ∇_x x^T A^T A x  # first \n = 2 A^T A x",
        "x^2 + 1 \n = (x - 1)^2 + 2x  # first \n ≥ 2x",
        "x^2 = 3x \n x (x - 3) = 0  # first \n x = 0 or x = 3",
    ],
)
def test_revealing_every_line_arrives(working):
    chain = chain_of(working)
    first = ask("practice.help", chain=chain, answer="")
    assert first["hint"] == "For line 1: <em>first</em>"
    second = ask("practice.help", chain=chain, answer=first["typed"] + "  # my reason")
    assert second["verdict"] == "unfinished"
    reply = ask("practice.mark", chain=chain, answer=f"{first['typed']}\n{second['typed']}")
    assert (reply["verdict"], reply["leap"]) == ("right", False)


def test_a_reader_may_suppose_only_what_the_book_does():
    chain = chain_of("f = t^2 - 4t \n set df/dt = 0 \n 2t - 4 = 0 \n t = 2")
    verdicts = {"2t - 4 = 0 \n t = 2": "right", "t = 2": "unfinished", "set t = 3": "wrong"}
    found = {x: ask("practice.mark", chain=chain, answer=x)["verdict"] for x in verdicts}
    assert found == verdicts


@pytest.mark.parametrize("left", ["dl/dx", "∇_x l", "∂j/∂x"])
def test_an_index_letter_may_name_what_is_differentiated(left):
    Algebra("0.9", "∇_x (a^T B x)", "a, x ∈ R^K; B is K×K; j, l = 1..K", solution="B^T a")
    assert [check("0.9", f"{left} = {side}").verdict for side in ("B^T a", "B a")] == [
        "right",
        "wrong",
    ]
