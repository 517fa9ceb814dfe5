"""A verdict depends on the question and the answer alone, and a huge input is refused at once."""

import threading
import time
from contextlib import suppress

import pytest
import sympy as sp
from sympy import KroneckerDelta, Min, Sum

from simplexbook.algebra import _check, _remembered, assume, check_answer, parse
from simplexbook.algebra._check import check
from simplexbook.algebra._deadline import OutOfTime, deadline
from simplexbook.algebra._search import sample
from simplexbook.algebra._search.arithmetic import arithmetic
from simplexbook.exercises import Algebra
from simplexbook.marking import NotYet, expect_formula, expect_root

K, n, D = sp.symbols("K n D", integer=True, positive=True)
k, i, d = sp.Idx("k", (1, K)), sp.Idx("i", (1, n)), sp.Idx("d", (1, D))
x, y = sp.symbols("x y", real=True)
z, p, c = (sp.IndexedBase(name, real=True) for name in "zpc")
f = sp.Function("f")


@pytest.fixture
def positive_x():
    assume(x > 0)
    yield
    assume()


def test_a_labs_checks_ignore_assume(positive_x):
    with pytest.raises(NotYet, match="differs"):
        expect_formula(x, abs(x))
    with pytest.raises(NotYet, match="does not hold"):
        expect_root(x, sp.Eq(y, abs(x)), y)
    expect_formula(x, abs(x), [x > 0])


def test_check_answer_names_a_range_only_if_it_needs_it(positive_x):
    assert repr(check_answer(x, abs(x))) == "Correct, and proved. This assumes x > 0."
    assert repr(check_answer(2 * x, x + x)) == "Correct, and proved."


def test_an_exercise_keeps_the_ranges_that_it_was_declared_with(positive_x):
    within = Algebra("S.1", abs(x), solution="x", hints=[])
    assume()
    without = Algebra("S.2", abs(x), solution="sqrt(x^2)", hints=[])
    for ranges in ([], [x > 0], [x < 0]):
        assume(*ranges)
        assert (within._check("x").verdict, without._check("x").verdict) == ("right", "wrong")


def test_the_points_of_a_check_do_not_depend_on_the_checks_before_it():
    """The entries of c are whole in the first claim only, since they are subscripts there."""
    given = [sp.Eq(Sum(c[k] * p[k], k), 1)]
    claims = [
        (z[c[k]], z[c[k]] + x),
        (sp.floor(c[k]), c[k]),
        (c[k] + y, x),
        (Sum(c[k] * p[k] * x, k), x),
    ]

    def outcomes(order):
        sample._solutions.cache_clear()
        _remembered._outcomes.cache_clear()
        return {claim: check(*claim, given) for claim in order}

    alone = {claim: outcomes([claim])[claim] for claim in claims}
    assert [outcome.verdict for outcome in alone.values()] == ["false"] * 3 + ["proved"]
    assert outcomes(claims) == alone == outcomes(claims[::-1])


def test_a_precision_that_was_left_raised_is_put_back():
    arithmetic(33).prec += 50
    assert arithmetic(33).dps == 33


@pytest.mark.parametrize("limit", [OutOfTime, RecursionError, MemoryError])
def test_a_stopped_proof_decides_nothing_and_is_not_remembered(limit, monkeypatch):
    def stopped(claim):
        raise limit

    s = sp.Symbol(limit.__name__[0], real=True)
    exercise = Algebra("S.3", (s + 1) ** 2, solution=f"{s}^2 + 2 {s} + 1", hints=[])
    answer = f"1 + {s} * ({s} + 2)"
    _remembered._outcomes.cache_clear()
    with monkeypatch.context() as patch:
        patch.setattr(_check, "prove", stopped)
        assert check(s, s + s - s, []).verdict == "undecided"
        assert exercise._check(answer).verdict == "unread"
    assert repr(exercise._check(answer)).endswith("Correct, and proved.")


def test_time_spent_waiting_is_not_counted():
    waited = False
    with pytest.raises(OutOfTime), deadline(0.1):
        time.sleep(0.3)
        waited, end = True, time.process_time() + 30
        while time.process_time() < end:
            pass
    assert waited


def test_a_deadline_that_ends_while_an_inner_one_begins_does_not_hang():
    def race():
        for _ in range(40):
            with suppress(OutOfTime), deadline(0.002):
                while True:
                    with deadline(10):
                        pass

    racer = threading.Thread(target=race, daemon=True)
    racer.start()
    racer.join(60)
    assert not racer.is_alive()


def typed(text):
    return parse(text, [x, y, z[k], K, f])


@pytest.mark.parametrize(
    "text",
    [
        "e^(10^9 log(3))",
        "2^(2^(2^(2^(2^2))))",
        "((9!)!)!",
        "(1000!)^1000",
        "12^0.123456789",
        "e^(0.123456789 log(12))",
        "12^(1/997) * 12^(1/991) * 12^(1/983) * 12^(1/977)",
        "3^(x + 10^9) * 3^(-x)",
        "sin(e^(e^100))",
        "abs(((x + y)^40 + K + 1)^135 - 1)",
        "abs((x + y + K + 1)^9999 - 1)",
    ],
)
def test_a_huge_number_is_refused_before_it_is_worked_out(text):
    outcome = check(typed(text), x, [])
    assert (outcome.verdict, outcome.stopped) == ("undecided", False)
    assert "too large" in outcome.obstacle


@pytest.mark.parametrize(
    ("left", "given"),
    [
        (sp.binomial(10**9, 10**8, evaluate=False), []),
        (sp.Float("1e300") ** 10**7, []),
        (3**K * Sum(z[k], k), [sp.Eq(K, 10**9)]),
        (f(10**9), [sp.Eq(f(y), 3**y)]),
        (3**y, [sp.Eq(y, 10**9)]),
        (sp.Pow(3, Sum(1, (n, 1, 10**9)), evaluate=False), []),
        (z[2 ** (2 ** (2 ** (K + 9)))], []),
    ],
    ids=["binomial", "float", "size", "function", "definition", "range", "subscript"],
)
def test_a_huge_number_is_not_worked_out_wherever_it_comes_from(left, given):
    outcome = check(left, sp.Add(left, 0, evaluate=False), given)
    assert (outcome.verdict, outcome.stopped) == ("undecided", False)


@pytest.mark.parametrize(
    ("left", "right", "verdict"),
    [
        ("2^1000 * 2^1000", "4^1000", "proved"),
        ("400!/399!", "400", "proved"),
        ("e^(10^6 x) * e^(-10^6 x)", "1", "proved"),
        ("1.5^0.25 * 1.5^0.75", "1.5", "proved"),
        ("(x^2 + 2x + 1)^120", "(x + 1)^240", "tested"),
        ("1/(1 + e^(-10^5 x))", "1 - 1/(1 + e^(10^5 x))", "tested"),
    ],
)
def test_a_large_claim_within_the_limits_is_decided(left, right, verdict):
    assert check(typed(left), typed(right), []).verdict == verdict


def test_a_refused_power_is_shown_as_it_was_written():
    huge = sp.Pow(9, 9**9, evaluate=False)
    for kind in (sp.Add, sp.Mul):
        assert "9^387420489" in repr(check_answer(kind(x, huge, evaluate=False), x))


def test_a_tower_of_sizes_is_not_worked_out_at_large_sizes():
    tower = sp.Max(K ** (K ** (K**K)) - 5, 1, evaluate=False) * Sum(z[k], k)
    assert check(tower * (sp.sin(x) ** 2 + sp.cos(x) ** 2), tower, []).verdict == "tested"


DIAGONAL = Sum(KroneckerDelta(i, k), i, k)


@pytest.mark.parametrize(
    ("left", "right"),
    [
        *((DIAGONAL, Min(K, n, cap)) for cap in (2, 3, 4, 10, 40)),
        (Sum(KroneckerDelta(i, k) * KroneckerDelta(k, d), i, k, d), Min(K, n, D, 3)),
        (DIAGONAL * Sum(1, d), Min(K, n, 5) * D),
        (DIAGONAL, Min(K, n, 2 * sp.Max(K, n) - K - n + 3)),
    ],
)
def test_a_claim_that_fails_only_when_sizes_are_large_together_is_refused(left, right):
    assert check(left, right, []).verdict == "false"


def test_the_true_count_of_the_diagonal_stands():
    assert check(DIAGONAL, Min(K, n), []).holds
