"""`algebra`, `exercises` and `marking`. They have no rival, so each must give the expected verdict.

The checker remembers what it has decided, so its caches and SymPy's are emptied before each round.
"""

import math
from functools import partial

import numpy as np
import sympy as sp

from cases.report import print_table
from cases.trial import TENFOLD, USUAL, Afresh, Case, between
from cases.workings import WORKINGS, long_working
from simplexbook import algebra, exercises, marking
from simplexbook.algebra import Derivation

K = sp.Symbol("K", integer=True, positive=True)
j, k = sp.Idx("j", (1, K)), sp.Idx("k", (1, K))
z, q, S = sp.IndexedBase("z", real=True), sp.IndexedBase("q"), sp.Symbol("S")
a, x = sp.symbols("a x", positive=True)
SOFTMAX = [sp.Eq(q[k], sp.exp(z[k]) / S), sp.Eq(S, sp.Sum(sp.exp(z[k]), k))]
SLOPE = sp.Derivative(sp.log(S), z[j])


def call(function, *arguments, **options):
    return lambda: partial(function, *arguments, **options)


def verdict_is(verdict):
    return lambda mark: mark.verdict == verdict


def slope():
    return Derivation(SLOPE, SOFTMAX)


def false_step():
    try:
        slope().step(1 - q[j], "a slip")
    except algebra.StepError as error:
        return str(error)


def typed(kind):
    return Derivation.from_text(WORKINGS[kind].text(), WORKINGS[kind].given)


def shown(derivation):
    return derivation._repr_mimebundle_(), derivation._repr_html_(), derivation._repr_latex_()


def written():
    with algebra.as_written():
        return x + a - x


def assumed():
    algebra.assume(q[k] > 0, sp.Eq(sp.Sum(q[k], k), 1))
    algebra.assume()


def said():
    with exercises.text_says("nothing is amiss"):
        pass


def centred(x):
    return x - np.mean(x)


def inputs():
    return [(np.array([1.0, 3.0]),), (np.arange(7.0) ** 3,)]


def from_odds(wins, losses):
    if math.gcd(wins, losses) > 1:
        return None
    return f"The odds are {wins} to {losses}.", wins / (wins + losses), []


# Each kind's declaration, a right answer and a wrong one.
KINDS = {
    "Algebra": (
        {"problem": "d/dx (x e^(-x))", "solution": "(1 - x) e^(-x)"},
        ("e^(-x) - x e^(-x)", "e^(-x) + x e^(-x)"),
    ),
    "Solve": (
        {"equation": "h/θ = t/(1 - θ)", "unknown": "θ", "given": "0 < θ < 1; h, t > 0"}
        | {"solution": "θ = h/(h + t)"},
        ("θ = 1/(1 + t/h)", "θ = h/t"),
    ),
    "Number": (
        {"figures": 3, "pose": from_odds, "first": [(2, 1)]}
        | {"vary": {"wins": range(1, 20), "losses": range(2, 20)}},
        ("1 - 1/3", "0.7"),
    ),
    "WrongLine": ({"lines": ["2t - 4 = t", "t - 4 = 0", "t = -4"], "why": "The sign."}, ("3", "2")),
    "Choice": (
        {"options": {"convex": "It rises.", "concave": "Look."}, "right": "convex", "hints": []},
        ("convex", "concave"),
    ),
    "Code": ({"solution": centred, "cases": inputs, "hints": []}, (centred, lambda x: x)),
}


def declare(kind):
    return getattr(exercises, kind)("0.1", **KINDS[kind][0])


def after_declaring(kind, function, *arguments):
    declare(kind)
    return partial(function, "0.1", *arguments)


def of_algebra():
    """Each name, way, what sets the call up, and perhaps a test of its answer."""
    yield "Derivation", "", call(slope)
    yield "Derivation.step", "SymPy", lambda: partial(slope().step, q[j], "chain rule")
    yield "Derivation.step", "text", lambda: partial(slope().step, "q_j", "chain rule")
    yield "Derivation.boxed", "", lambda: partial(typed("sums").boxed, "For any z,")
    yield "Derivation", "displayed", lambda: partial(shown, typed("matrices"))
    yield "StepError", "a false step", call(false_step), bool
    yield "as_written", "", call(written)
    yield "assume", "", call(assumed)
    yield "check_answer", "right", call(algebra.check_answer, q[j], SLOPE, SOFTMAX), bool
    yield (
        "check_answer",
        "wrong",
        call(algebra.check_answer, -q[j], SLOPE, SOFTMAX),
        lambda f: not f,
    )
    for kind in WORKINGS:
        yield "Derivation.from_text", kind, call(typed, kind)


def of_exercises():
    for kind, (_, answers) in KINDS.items():
        yield kind, "", call(declare, kind)
        for verdict, answer in zip(("right", "wrong"), answers, strict=True):
            set_up = partial(after_declaring, kind, exercises.check, answer)
            yield "check", f"{kind}, {verdict}", set_up, verdict_is(verdict)
    for kind, working in WORKINGS.items():
        for verdict in ("right", "wrong"):
            set_up = call(exercises.check_working, working.text(verdict), working.given)
            yield "check_working", f"{kind}, {verdict}", set_up, verdict_is(verdict)
    lines = [x * (x + 1), x**2 + x, x**2]
    yield "check_wrong_line", "", call(exercises.check_wrong_line, 3, lines), bool
    yield "fresh", "", partial(after_declaring, "Number", exercises.fresh)
    yield "solution", "", call(exercises.solution, "0.1")
    yield "text_says", "", call(said)


def of_marking():
    yield "expect_formula", "", call(marking.expect_formula, q[j], SLOPE, SOFTMAX)
    yield "expect_root", "", call(marking.expect_root, 1 / a, sp.Eq(a * x, 1), x)


def that_grow(rng, scale):
    """Each full name, way and so on, for an input that `scale` makes larger."""
    n, values = scale * between(rng, 5, 10), rng.normal(size=scale * between(rng, 50_000, 100_000))
    terms = " + ".join(f"{power} x^{power}" for power in range(n))
    at = {"X": rng.normal(size=(n, 3)), "W": rng.normal(size=(3, 4)), "P": np.full((n, 4), 0.25)}
    yield "algebra.parse", "5 to 10 terms", call(algebra.parse, terms, [x])
    yield "algebra.write_out", "K of 5 to 10", call(algebra.write_out, q[j], SOFTMAX, K=n, j=1)
    name = "algebra.Derivation.evaluate"
    yield name, "K of 5 to 10", call(Derivation(q[j], SOFTMAX).evaluate, K=n, z=values[:n])
    yield name, "matrices of 5 to 10 rows", lambda: partial(typed("matrices").evaluate, **at)
    set_up = call(exercises.check_working, long_working(2 * scale - 1), "x > 0")
    yield "exercises.check_working", "2 lines", set_up, verdict_is("right")
    way = "50,000 to 100,000 numbers"
    yield "exercises.check_value", way, call(exercises.check_value, values, values), bool
    set_up = call(exercises.check_function, centred, centred, (values,))
    yield "exercises.check_function", way, set_up, bool
    yield "marking.expect_result", way, call(marking.expect_result, np.negative, [values], -values)


def cases(seed):
    modules = {"algebra": of_algebra, "exercises": of_exercises, "marking": of_marking}
    for module, calls in modules.items():
        for name, way, *parts in calls():
            yield Case(f"{module}.{name}", way, "Usual", USUAL, partial(Afresh, *parts))
    for setting, size, scale in [("Usual", USUAL, 1), ("Ten times", TENFOLD, 10)]:
        for name, way, *parts in that_grow(np.random.default_rng(seed), scale):
            yield Case(name, way, setting, size, partial(Afresh, *parts))


def report(results):
    print_table("CPU time, with nothing remembered:", results)
