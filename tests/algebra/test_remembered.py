"""A claim is decided once however it is spelled, and no other claim gets its verdict."""

import pytest
import sympy as sp

from simplexbook.algebra import _check, _remembered
from simplexbook.algebra._check import check
from simplexbook.algebra._equations import check_consequence, consequence
from simplexbook.algebra._search import sample

K = sp.Symbol("K", integer=True, positive=True)
j, k = sp.Idx("j", (1, K)), sp.Idx("k", (1, K))
a, b = sp.IndexedBase("a", real=True), sp.IndexedBase("b", real=True)
u, x, y = sp.symbols("u x y", real=True)


def total(body, *indices, first=1):
    return sp.Sum(body, *((index, first, K) for index in indices))


def padded(expr):
    return sp.Mul(sp.Rational(1, 7), sp.Mul(7, expr, evaluate=False), evaluate=False)


def calls_of(owner, name, monkeypatch):
    calls, function = [], getattr(owner, name)
    monkeypatch.setattr(owner, name, lambda *args: calls.append(args) or function(*args))
    _remembered._outcomes.cache_clear()
    return calls


def test_another_spelling_of_a_step_is_not_proved_again(monkeypatch):
    proofs = calls_of(_check, "prove", monkeypatch)
    left, terms = total(a[k] + x, k), (total(a[k], k), K * x)
    for right in (sp.Add(*terms), sp.Add(*terms[::-1], evaluate=False), padded(sp.Add(*terms))):
        assert check(left, right, []).verdict == "proved"
    assert len(proofs) == 1


def test_another_spelling_of_an_equation_is_not_deduced_again(monkeypatch):
    proofs = calls_of(consequence, "deduce", monkeypatch)
    for right in (y - 1, padded(y - 1)):
        assert check_consequence(sp.Eq(x, right), [sp.Eq(x + 1, y)], []).verdict == "proved"
    assert len(proofs) == 1
    assert check_consequence(sp.Eq(x, y - 1), [sp.Eq(x + 2, y)], []).verdict == "false"


def test_the_steps_of_a_chain_solve_their_givens_once_even_if_no_point_obeys_them(monkeypatch):
    sample._solutions.cache_clear()
    solved = calls_of(sample.GaussNewton, "solve", monkeypatch)
    given = [sp.Eq(x**2 + y**2, -1, evaluate=False)]
    assert check(x + y, y, given).verdict == "undecided"
    first = len(solved)
    assert check(x * y, y, given).verdict == "undecided"
    assert len(solved) == first > 0


PRODUCT = total(a[j], j) * total(b[k], k)
POSITIVE = sp.Symbol("x", positive=True)
TWINS = {
    "the index that binds": [(total(a[j] * b[i], j, k), PRODUCT, []) for i in (k, j)],
    "a limit": [(total(x, k, first=first), K * x, []) for first in (1, 2)],
    "a given": [(abs(x), x, [given]) for given in (x > 0, x < 0)],
    "a declaration": [(sp.Abs(v, evaluate=False), v, []) for v in (POSITIVE, x)],
    "an array's declaration": [
        (sp.Abs(c[k], evaluate=False), c[k], []) for c in (sp.IndexedBase("a", positive=True), a)
    ],
    "the variable that is set": [
        (sp.Subs(u + v, v, 1), sp.S(3), [sp.Eq(u, 2 * x)]) for v in (x, y)
    ],
    "an array": [(total(2 * c[k], k), 2 * total(a[k], k), []) for c in (a, b)],
}


@pytest.mark.parametrize("difference", TWINS)
def test_twins_keep_their_own_verdicts_in_either_order(difference):
    true, false = TWINS[difference]
    for order in ([true, false], [false, true]):
        _remembered._outcomes.cache_clear()
        for claim in order:
            assert check(*claim).verdict == ("proved" if claim is true else "false")
