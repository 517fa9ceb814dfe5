"""Each kind of exercise: what it accepts, what it refuses, and what it says."""

import json

import numpy as np
import pytest
import sympy as sp
from symbols import LOGLIK, SIGMOID, SOFTMAX, SUMS_TO_ONE, K, j, k, q, sigma, u, z
from sympy import Derivative, Eq, Sum, exp, log
from sympy import KroneckerDelta as delta

import simplexbook as sb
from simplexbook.algebra import Derivation, as_written
from simplexbook.exercises import Algebra, Choice, Code, Number, WrongLine, check, fresh
from simplexbook.exercises._feedback.programs.printing import MOST_SHOWN
from simplexbook.exercises._web.respond import respond

s, a, m, b = sp.symbols("s a m b", real=True)
T = sp.Symbol("T", positive=True)


def centred(values):
    return values - values.mean()


def by_median(values):
    return values - np.median(values)


def vectors():
    return [(np.array([1.0, 2.0, 6.0]),), (np.linspace(0, 1, 600) ** 2,)]


@pytest.fixture(scope="module")
def declared():
    tempered = Eq(q[k], exp(z[k] / T) / Sum(exp(z[j] / T), j))
    with as_written():
        lines = [(u + 1) ** 2, u**2 + 2 * u + 1, u**2 + 3, 3 + u**2, u]
    exercises = [
        Algebra(
            "slope",
            Derivative(log(sigma(u)), u),
            [Eq(s, sigma(u)), SIGMOID],
            solution="1 - s",
            mistakes={"s(1 - s)": "The $\\log$ was left out."},
            hints=["One.", "Two."],
        ),
        Algebra(
            "jacobian", Derivative(q[k], z[j]), [SOFTMAX], solution="q_k(δ_jk - q_j)", hints=[]
        ),
        Algebra(
            "heat",
            Derivative(LOGLIK, T),
            [tempered, SUMS_TO_ONE],
            solution="sum_k z_k(q_k - p_k)/T^2",
            hints=[],
        ),
        Algebra(
            "count",
            Sum((delta(j, k) - a) ** 2, k),
            solution="1 - 2a + K a^2",
            without={Sum: "Do the sum."},
            hints=[],
        ),
        Algebra(
            "safe",
            a * exp(m) / exp(b),
            solution="a e^(m - b)",
            without={exp: "That overflows."},
            allowed=[exp(m - b)],
            hints=[],
        ),
        Number(
            "one",
            1.5537,
            figures=3,
            mistakes=[(2.1972, "No basis.")],
            fresh=[("Now $2$.", 2, [])],
            hints=[],
        ),
        Number("list", [2 / 3, 1 / 6, 1 / 6], figures=3, hints=[]),
        Number("whole", 0, figures=None, hints=[]),
        Choice(
            "where", {"near 0": "Yes.", "near 0.4": "That is the mean."}, right="near 0", hints=[]
        ),
        WrongLine("line", lines, why="It sets $u = 1$.", hints=[]),
        Code(
            "code",
            centred,
            vectors,
            mistakes=[(by_median, "That is the median.")],
            without=["sb.clr"],
            memory=200_000,
            hints=[],
        ),
    ]
    return {
        exercise.data["number"]: json.loads(json.dumps(exercise.data)) for exercise in exercises
    }


TYPED = [
    ("slope", "1 - σ(u)", "right", "proved"),
    ("slope", "d/du log(σ(u))\n= σ'(u)/σ(u)\n= s(1-s)/s\n= 1 - s", "right", "4. 1 - s  ✓"),
    ("slope", "σ'(u)/σ(u)\n= s(1+s)/s\n= 1 + s", "wrong", "line 2 does not equal line 1"),
    ("slope", "d/du log(σ(u))", "unfinished", "derivative"),
    ("slope", "s - s^2", "wrong", "was left out"),
    ("slope", "s - 1", "wrong", "sign is wrong"),
    ("slope", "2 - 2s", "wrong", "2 times"),
    ("slope", "1/s", "wrong", "chain rule needs one more factor: the derivative of σ(u)"),
    ("slope", "log(s)", "wrong", "still has to be differentiated"),
    ("slope", "1 - s + u", "wrong", "The term u should not be there"),
    ("slope", "1 + s", "wrong", "wrong sign"),
    ("slope", "1 - w", "unread", "^"),
    ("slope", "9^(9^9)", "unread", "too large"),
    ("slope", "1/(s - s)", "unread", "divides by zero"),
    ("slope", "1.001 - s", "unread", "rounded"),
    ("slope", "=".join(["s"] * 30), "unread", "20 lines"),
    ("slope", " ... ", "unread", "Not answered"),
    ("jacobian", "q_j(1 - q_j)", "wrong", "j = k"),
    ("jacobian", "q_k(δ_jk - q_k)", "wrong", "wrong index"),
    ("jacobian", "δ_jk - q_j", "wrong", "missing"),
    ("heat", "z_k(q_k - p_k)/T^2", "wrong", "sum was dropped"),
    ("heat", "sum_k z_k(q_k - p_k)/T", "wrong", "power of T is wrong"),
    ("heat", "sum_k z_k q_k/T^2", "wrong", "term is missing"),
    ("count", "sum_k (δ_jk - a)^2", "unfinished", "Do the sum"),
    ("count", "1 - 2a + a^2", "wrong", "Only the term k = j"),
    ("safe", "a e^m / e^b", "unfinished", "overflows"),
    ("safe", "a exp(m + 1 - b)/exp(1)", "unfinished", "overflows"),
    ("safe", "a exp(-(b - m))", "right", "proved"),
    ("one", "1.55", "right", "Correct"),
    ("one", "ln(9)/sqrt(2)", "right", "Read as"),
    ("one", "1.6", "unfinished", "3 significant figures"),
    ("one", "1.56", "wrong", "close"),
    ("one", "ln 9", "wrong", "No basis"),
    ("one", "-1.55", "wrong", "sign"),
    ("one", "7", "wrong", "too large"),
    ("one", "1,55", "unread", "point"),
    ("list", "2/3, 1/6, 1/6", "right", "Correct"),
    ("list", "0.67, 0.167, 0.17", "unfinished", "3 significant"),
    ("list", "4, 1, 1", "wrong", "scale"),
    ("list", "1/6, 2/3, 1/6", "wrong", "order"),
    ("list", "2/3, 1/6, 1/5", "wrong", "number 3"),
    ("list", "2/3", "unread", "3 numbers"),
    ("whole", "0", "right", "Correct"),
    ("whole", "0.001", "wrong", "too large"),
    ("where", "Near 0.", "right", "Yes"),
    ("where", "0.4", "wrong", "mean"),
    ("where", "near", "unread", '"near 0" or'),
    ("line", "Line 3", "right", "Counterexample"),
    ("line", "4", "wrong", "does follow"),
    ("line", "5", "wrong", "earlier one"),
    ("line", "9", "unread", "from 2 to 5"),
    ("code", "def centred(v):\n    return v - sum(v) / len(v)", "right", "Correct"),
    (
        "code",
        "def centred(v):\n    return v - np.sort(v)[len(v) // 2]",
        "wrong",
        "values = [1., 2., 6.]",
    ),
    ("code", "def centred(v):\n    return v - np.median(v)", "wrong", "the median"),
    ("code", "def centred(v):\n    return v - 3", "wrong", "..."),
    ("code", "def centred(v):\n    v -= v.mean()\n    return v", "wrong", "changed an array"),
    (
        "code",
        "from simplexbook import clr as c\ndef centred(v):\n    return c(np.exp(v))",
        "wrong",
        "calls sb.clr",
    ),
    ("code", "def centred(v):\n    return (np.eye(len(v)) - 1 / len(v)) @ v", "wrong", "memory"),
    ("code", "def centred(v):\n    x = 1\n    return w", "wrong", "Line 3: NameError"),
    ("code", "def centred(v):\n    v - v.mean()", "wrong", "returned nothing"),
    ("code", "def centred(v)\n    return v", "unread", "Line 1: SyntaxError"),
    ("code", "def center(v):\n    return v", "unread", "called centred"),
    ("code", "def centred(v):\n    return ...", "unread", "Not answered"),
    ("code", "raise SystemExit", "unread", "could not be run"),
]


def on_a_page(exercise, answer, action="mark", **more):
    return json.loads(
        respond(json.dumps({"action": action, "exercise": exercise, "answer": answer, **more}))
    )


@pytest.mark.parametrize(("number", "answer", "verdict", "words"), TYPED)
def test_a_typed_answer_gets_its_verdict_in_a_notebook_and_from_the_data(
    declared, number, answer, verdict, words
):
    mark = check(number, answer)
    assert (mark.verdict, bool(mark)) == (verdict, verdict == "right"), mark
    assert words in str(mark)
    reply = on_a_page(declared[number], answer)
    assert not any(reply.pop("unfolded", []))
    assert reply == mark.to_data() | {"output": ""}


@pytest.mark.parametrize(
    ("number", "answer", "verdict", "words"),
    [
        ("slope", 1 - sp.Symbol("s"), "right", "proved"),
        ("slope", sp.Function("sigma")(-sp.Symbol("u", positive=True)), "right", "proved"),
        ("slope", [Derivative(s, u) / s, "1 - s"], "right", "2. 1 - s"),
        ("slope", Derivation(sigma(-u), [SIGMOID]).step(1 - sigma(u), "symmetry"), "right", "2."),
        ("slope", "\frac{1}{1 + e^u}", "right", "proved"),
        ("slope", s ^ a, "unread", "Write **"),
        ("slope", 1 - a, "unread", "not one of"),
        ("slope", np.ones(2), "unread", "one formula"),
        ("jacobian", q[0], "unread", "count from 1"),
        ("jacobian", sp.Symbol("q"), "unread", "subscript"),
        ("jacobian", q[k] * (sp.Function("delta")(sp.Symbol("j"), k) - q[j]), "right", "proved"),
        ("list", sb.closure([4, 1, 1]), "right", "Correct"),
        ("list", [sp.Rational(2, 3), 1 / 6, 0.167], "right", "Correct"),
        ("one", np.nan, "unread", "Give a number"),
        ("one", K, "unread", "Give a number"),
        ("line", np.int64(3), "right", "Correct"),
        ("code", centred, "right", "Correct"),
        ("code", np.zeros(3), "unread", "do not call it"),
        ("99.9", "1", "unread", "have not been run"),
    ],
)
def test_an_answer_may_be_a_python_object(declared, number, answer, verdict, words):
    mark = check(number, answer)
    assert mark.verdict == verdict, mark
    assert words in str(mark)


def test_a_notebook_says_how_to_get_fresh_numbers_only_where_there_are_some():
    with_more = Number("more", 1, figures=None, hints=[], fresh=[("Now $2$.", 2, [])])
    assert 'fresh("more")' in with_more._repr_mimebundle_()["text/html"]
    assert "fresh" not in Number("once", 1, figures=None, hints=[])._repr_mimebundle_()["text/html"]


def test_fresh_numbers_are_marked_in_their_turn(declared):
    assert str(fresh("one")) == "Now 2."
    assert check("one", 2) and not check("one", 1.55)
    assert "Back" in str(fresh("one"))
    assert check("one", 1.55)
    assert on_a_page(declared["one"], "2", round=1)["verdict"] == "right"


@pytest.mark.parametrize("value", [-9, -1.55, 1.5, 1.55, 1.6, 2, 2.2, 1e9])
def test_the_table_for_a_plain_number_has_the_reply_that_python_gives(declared, value):
    bands = declared["one"]["rounds"][0]["bands"]
    found = next(band for band in bands if band["low"] <= value <= band["high"])
    assert found["text"] == str(check("one", str(value)))


def test_endless_printing_is_stopped(declared):
    reply = on_a_page(
        declared["code"], "while True:\n    try: print('again')\n    except Exception: pass"
    )
    assert (reply["verdict"], len(reply["output"])) == ("unread", MOST_SHOWN)


@pytest.mark.parametrize(
    ("number", "answer"), [("slope", "<img src=x>"), ("code", "raise ValueError('<img src=x>')")]
)
def test_what_is_typed_stays_text(declared, number, answer):
    assert "<img" not in check(number, answer)._repr_html_()


def test_a_page_can_show_the_reading_before_the_check(declared):
    assert r"\frac{1}{s}" in on_a_page(declared["slope"], "1/s", "read")["reading"]
    assert "<mark>w</mark>" in on_a_page(declared["slope"], "1/w", "read")["html"]


@pytest.mark.parametrize(
    ("declare", "cause"),
    [
        (lambda: Number("a b", 1, figures=None, hints=[]), "number is"),
        (lambda: Number("x", 1, figures=2, mistakes=[(1.01, "Same.")], hints=[]), "must differ"),
        (lambda: Choice("x", {"a": ""}, right="b", hints=[]), "one of the options"),
        (lambda: WrongLine("x", [u + u, 2 * u], why="", hints=[]), "no wrong line"),
        (lambda: Algebra("x", sp.Integral(u, u), solution="u", hints=[]), "no rule for Integral"),
    ],
)
def test_an_authors_slip_is_named(declare, cause):
    with pytest.raises(ValueError, match=cause):
        declare()


@pytest.mark.parametrize(
    ("answer", "verdict"),
    [
        ("2 sum_j z_j^2", "right"),
        ("sum_k 2 z_k z_k", "right"),
        ("sum_k (z_k^2 + z_k^2)", "right"),
        ("2 sum_j sum_k delta_jk z_j z_k", "unfinished"),
        ("sum_k z_k (2z_k + 1) - sum_k z_k", "unfinished"),
    ],
)
def test_an_allowed_sum_may_have_any_index_and_any_factor_inside(answer, verdict):
    Algebra(
        "squares",
        Sum(2 * delta(j, k) * z[j] * z[k], j, k),
        solution="2 sum_k z_k^2",
        without={Sum: "One sum is enough."},
        allowed=[Sum(z[k] ** 2, k)],
        hints=[],
    )
    assert check("squares", answer).verdict == verdict


def test_the_whole_library_can_be_barred():
    exercise = Code("alone", centred, vectors, without=["sb"], hints=[])
    assert repr(exercise).endswith("You may use np.")
    assert check("alone", centred)
    assert "calls sb" in str(check("alone", lambda values: sb.clr(np.exp(values))))


@pytest.mark.parametrize(
    "body",
    [
        "values -= values.mean(); return values",
        "return (np.eye(len(values)) - 1 / len(values)) @ values",
    ],
)
def test_a_changed_input_or_a_wasteful_call_shows_the_input(body):
    Code("lean", centred, vectors, memory=100_000, hints=[])
    assert "The input was" in str(check("lean", f"def centred(values): {body}"))


def test_commas_may_group_the_digits_of_one_large_number():
    Number("large", 2**24, figures=None, hints=[])
    Number("three", [16, 777, 216], figures=None, hints=[])
    assert check("large", "16,777,216") and check("three", "16,777,216")
    assert check("large", "16,777").verdict == "unread"


def test_a_choice_takes_a_comparison_of_numpys():
    Choice("0.9", {"yes": "So it is.", "no": "Look again."}, right="yes", hints=[])
    assert [check("0.9", np.float64(2) > n).verdict for n in (1, 3)] == ["right", "wrong"]


def test_code_that_exits_while_a_known_mistake_is_sought_is_only_wrong():
    def twice(x):
        return 2 * x

    def thrice(x):
        return 3 * x

    def cases():
        return [(1,), (2,)]

    Code("0.9", twice, cases, hints=[], mistakes=[(thrice, "Three is too many.")])
    answer = "def twice(x):\n    if x == 2:\n        raise SystemExit\n    return 3 * x"
    assert check("0.9", answer).verdict == "wrong"
