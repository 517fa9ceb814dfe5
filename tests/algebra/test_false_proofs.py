"""Empty ranges, negative limits, SymPy's own rewriting and captured names prove nothing false."""

from contextlib import suppress

import pytest
import sympy as sp
from sympy import Abs, Derivative, Eq, Max, Mod, Product, Subs, Sum, exp, floor, log

from simplexbook.algebra import Derivation, StepError, as_written, parse, write_out
from simplexbook.algebra._api import check, read_declarations
from simplexbook.algebra._language.claim import Claim
from simplexbook.algebra._language.syntax import Unsupported
from simplexbook.algebra._prover.prove import prove

K = sp.Symbol("K", integer=True, positive=True)
N = sp.Symbol("N", integer=True, nonnegative=True)
m, n, M = sp.symbols("m n M", integer=True)
below = sp.Symbol("below", integer=True, negative=True)
a, k, h = sp.Idx("a", (1, K - 1)), sp.Idx("k", (1, K)), sp.Idx("h", (1, N))
s, t, x, y = sp.symbols("s t x y", real=True)
u, v, z = (sp.IndexedBase(name, real=True) for name in "uvz")
B = sp.IndexedBase("B", integer=True)
f, g, G = sp.symbols("f g G", cls=sp.Function)
P = sp.Function("P", positive=True)
SCALED = [u[a] > 0, Eq(v[a], s * u[a]), v[a] > 0]
NESTED = [Eq(f(x), x + y), Eq(g(y), f(y))]


def signs_kept(low, high):
    return Sum(Abs(n), (n, low, high)), Sum(n, (n, low, high))


with as_written():
    ZERO = (x + 1) ** 2 - x**2 - 2 * x - 1
    FALSE = {
        "a sign from an empty range": (Abs(s), s, SCALED),
        "the same, in a logarithm": (log(s**2), 2 * log(s), SCALED),
        "the same, with no entry": (Abs(s), s, [Eq(v[h], s), v[h] > 0]),
        "the same, as a constraint's slope": (t, 0, [*SCALED, Eq(s * t, 0)]),
        "an index that cancels in a given": (s, 1, [Eq(s + u[a] - u[a], 1)]),
        "an index that divides out": (s, 1, [Eq(s * u[a] / u[a], 1)]),
        "a limit of at most 0": (*signs_kept(m, 0), [m <= 0]),
        "a limit of at most 2": (*signs_kept(m, 2), [m <= 2]),
        "a limit declared negative": (*signs_kept(below, 0), []),
        "a limit with no bound": (*signs_kept(m, 0), []),
        "a window": (*signs_kept(m, m + 2), []),
        "a limit that has no sign": (Sum(1, (n, 1, Abs(m))), m, []),
        "a real in a limit": (Sum(1, (n, 1, floor(x))), x, []),
        "a size set from another": (Sum(Abs(m - 1), k), K * (m - 1), [Eq(K, m + 1)]),
        "a label's lower bound": (Abs(B[k]) * z[B[k]], B[k] * z[B[k]], [B[k] >= m]),
        "a divisor in an empty sum": (Sum(z[h] / s, h), 1, [Eq(Sum(z[h], h), s)]),
        "the same, by a count": (Sum(1 / s, a), 1, [Eq(s + 1, K)]),
        "the same, behind a name": (Sum(z[h] / t, h), 1, [Eq(t, 2 * s), Eq(Sum(z[h], h), 2 * s)]),
        "a logarithm to base 0": (log(x, 0), 0, []),
        "a base that a given makes 1": (log(1, s), 0, [Eq(s, 1)]),
        "a nested Mod": (Mod(2 * Mod(m, 3), 5), Mod(2 * Mod(m, 3) ** 2, 5), []),
        "a nested Mod behind a name": (Mod(2 * s, 5), Mod(2 * s**2, 5), [Eq(s, Mod(m, 3))]),
        "0/0 in disguise": (ZERO / ZERO, 1, []),
        "0/0 by a given": (s / s, 1, [Eq(s, 0)]),
        "0 log 0": (0 * log(s), 0, [Eq(s, 0)]),
        "exp of log 0": (exp(log(ZERO)), 0, []),
        "1/∞ at a fixed size": (Sum(z[k], k) / (1 + 1 / (K - 2)), 0, [Eq(K, 2)]),
        "a product's slope at a zero": (
            Subs(Derivative(Product(B[n] + x, (n, 1, 2)), x), x, 0),
            B[1] * B[2] * (B[1] + B[2]),
            [B[n] >= 0, B[n] <= 1],
        ),
        "two kinks that cancel": (Subs(Derivative(Max(x, 0) - Max(-x, 0), x), x, 0), 0, []),
        "a declared sign that the definition lacks": (Abs(P(x)), x, [Eq(P(x), x)]),
        "a captured name": (g(3), 6, NESTED),
        "the same, two deep": (G(3), 6, [Eq(f(x), x + y), Eq(g(x), f(x)), Eq(G(y), g(y))]),
        "the same, by a scalar": (g(3), 6, [Eq(s, y), Eq(g(y), s + y)]),
        "the same, by an array": (g(3), 3 * K, [Eq(u[k], y), Eq(g(y), Sum(u[k], k))]),
    }
    TRUE = {
        "a sign from a range with a term": (Abs(s), s, [*SCALED, K >= 2]),
        "a sign at a free index": (Abs(v[a]), s * u[a], SCALED),
        "negative terms": (Sum(Abs(m), (n, m, 0)), m * (m - 1), [m <= 0]),
        "a count with an upper bound": (Sum(1 / M, (n, 1, M)), 1, [M <= 5]),
        "a divisor in a sum with a term": (Sum(z[k] / s, k), 1, [Eq(Sum(z[k], k), s)]),
        "a free divisor in an empty sum": (Sum(z[h] / s, h), Sum(z[h], h) / s, []),
        "a logarithm to a base": (log(8 * exp(x), 2), 3 + x / log(2), []),
        "a declared sign that the definition has": (Abs(P(x)), exp(x), [Eq(P(x), exp(x))]),
        "a factor that cancels": (s * t / s, t, []),
        "a name that is not captured": (g(3), 3 + y, NESTED),
        "the same, with a bound": (Abs(g(3)), 3 + y, [*NESTED, y > 0]),
        "a function at its own parameter": (g(y), 2 * y, [Eq(s, y), Eq(g(y), s + y)]),
    }


@pytest.mark.parametrize(("left", "right", "given"), FALSE.values(), ids=FALSE)
def test_a_false_step_is_refused_and_the_prover_alone_gives_no_proof(left, right, given):
    with pytest.raises(StepError):
        Derivation(left, given).step(right, "why")
    # A claim with no value anywhere is vacuously true. The search is what refuses it.
    if "have a value" not in check(left, sp.S(right), given).obstacle:
        with suppress(Unsupported):
            assert not prove(Claim(left, sp.S(right), given))


@pytest.mark.parametrize(("left", "right", "given"), TRUE.values(), ids=TRUE)
def test_its_true_neighbour_is_proved(left, right, given):
    assert Derivation(left, given).step(right, "why").steps[-1].verdict == "proved"


@pytest.mark.parametrize(
    ("left", "wrong", "right", "declared"),
    [
        ("abs(s)", "s", "sqrt(s^2)", "a = 1..K-1; s; u_a > 0; y_a = s u_a; y_a > 0"),
        ("sum_a z_a/s", "1", "sum_a (2 z_a)/(2 s)", "a = 1..K-1; z_a; s; sum_a z_a = s"),
        ("log_b(x)", "0", "ln(x)/ln(b)", "x; b"),
        ("g(3)", "6", "3 + y", "y; f(x) = x + y; g(y) = f(y)"),
    ],
)
def test_typed_text_gets_the_same_verdicts(left, wrong, right, declared):
    symbols, given, *_ = read_declarations(declared)
    assert check(parse(left, symbols), parse(wrong, symbols), given).verdict == "false"
    assert check(parse(left, symbols), parse(right, symbols), given).holds


@pytest.mark.parametrize("shift", range(3))
def test_a_chain_cannot_pass_through_a_line_that_needs_a_range_to_have_a_term(shift):
    given = [u[a] > 0, Eq(v[a], (s + shift) * u[a]), v[a] > 0]
    chain = Derivation(Abs(s + shift), given).step(v[a] / u[a], "true wherever a exists")
    with pytest.raises(StepError, match="set against the first line"):
        chain.step(s + shift, "cancel")


def test_a_sum_of_its_index_alone_depends_on_its_size():
    assert check(Sum(k, k) + 1, K * (K + 1) / 2 + 1, []).verdict == "tested"
    assert check(Max(Sum(k, k), 400), sp.Integer(400), []).verdict == "false"


def test_a_typed_logarithm_to_base_0_has_no_value():
    assert check(parse("log_0(x)", [x]), sp.S.Zero, []).verdict == "undecided"


def test_a_formula_is_written_out_in_sympys_own_functions():
    step = sp.Piecewise((1, x > 0), (0, True))
    assert write_out(step * Sum(floor(z[k]), k), K=2) == step * (floor(z[1]) + floor(z[2]))
