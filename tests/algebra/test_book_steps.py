"""The book's own steps: nearly all are proved, and corrupting any of them is noticed."""

import json
import random
from itertools import takewhile

import numpy as np
import pytest
import sympy as sp
from book_steps import (
    CHAPTERS,
    MIME,
    steps_in,
    steps_of,
    stored_derivations,
    stored_outputs,
    verdicts_of,
)
from explicit import OVER_A_RANGE, largest_gap

from simplexbook.algebra import Derivation, _remembered
from simplexbook.algebra._check import check
from simplexbook.algebra._equations import check_consequence
from simplexbook.algebra._inequalities import check_inequality
from simplexbook.algebra._language.claim import Claim
from simplexbook.algebra._language.syntax import Unsupported
from simplexbook.algebra._lowering.arrays import (
    Array,
    Hadamard,
    Identity,
    MatrixProduct,
    Notation,
    Ones,
    Transpose,
    Upper,
    holds_notation,
)
from simplexbook.algebra._lowering.chance import Cases, Indicator, Probability
from simplexbook.algebra._lowering.lower import lower
from simplexbook.algebra._portable import from_data
from simplexbook.algebra._prover.prove import prove
from simplexbook.algebra._search.search import Search
from simplexbook.algebra._typesetter.layout import Line

by_chapter = pytest.mark.parametrize("path", CHAPTERS, ids=lambda path: path.stem)

# The sigmoid's slope, the three gradients, the softmax's shift, Jacobian and Hessian, the CLR's
# zero sum and inverse, and the ILR's isometry.
MUST_BE_PROVED = {"1.2", "1.5", "2.3", "3.6", "3.1", "3.4", "3.8", "6.3", "6.4", "6.8"}
PRODUCTS = (MatrixProduct, Hadamard)
LEAVES = (sp.Indexed, sp.Idx, sp.IndexedBase, sp.KroneckerDelta, Array, Ones, Identity, Upper)
LEAVES += (Indicator, Probability, Cases)


def checked(stored):
    return [verdict for verdict in verdicts_of(stored) if verdict in ("proved", "tested")]


def test_nearly_every_step_is_proved():
    derivations = [d for path in CHAPTERS for d in stored_derivations(path)]
    verdicts = [verdict for d in derivations for verdict in checked(d)]
    assert verdicts.count("proved") >= 0.9 * len(verdicts) >= 0.9 * 120
    assert {d["label"] for d in derivations if "tested" not in checked(d)} >= MUST_BE_PROVED


@by_chapter
def test_every_step_on_the_page_is_collected(path):
    """The cases of “x = 0 or x = 3” have a mark each, and are one step."""
    derivations = stored_derivations(path)
    cases = sum(json.loads(d["chain"]).get("signs", []).count("or") for d in derivations)
    assert len(steps_of(path)) + cases == sum(len(checked(d)) for d in derivations)


def places(expr, route=()):
    """Yield each operand, with the route to it. Limits and variables of derivatives stay."""
    yield route, expr
    if not isinstance(expr, LEAVES):
        has_one = isinstance(expr, (*OVER_A_RANGE, sp.Derivative, Notation))
        operands = expr.args[:1] if has_one and not isinstance(expr, PRODUCTS) else expr.args
        for position, arg in enumerate(operands):
            yield from places(arg, (*route, position))


def put(expr, route, new):
    if not route:
        return new
    args = list(expr.args)
    args[route[0]] = put(args[route[0]], route[1:], new)
    return expr.func(*args)


def mutants(step, rng):
    """One of each kind that applies: a sign, an index or a transpose, a dropped term or factor."""
    indices = sorted(sp.Tuple(step.left, step.right).atoms(sp.Idx), key=str)
    kinds = {"sign": [], "index": [], "term": [], "factor": []}
    for route, node in places(step.right):
        if not isinstance(node, sp.Idx | sp.IndexedBase):
            kinds["sign"].append((route, sp.Mul(-1, node, evaluate=False)))
        if isinstance(node, sp.Indexed | sp.KroneckerDelta):
            for old in sorted(node.atoms(sp.Idx), key=str):
                others = [new for new in indices if new != old and new.upper == old.upper]
                kinds["index"] += [
                    (route, node.xreplace({old: new})) for new in others or [sp.S.One]
                ]
        if isinstance(node, Transpose):
            kinds["index"].append((route, node.args[0]))
        if node.is_Add or node.is_Mul or isinstance(node, PRODUCTS):
            kept = (
                node.args[:m] + node.args[m + 1 :] for m, arg in enumerate(node.args) if arg != 1
            )
            kinds["term" if node.is_Add else "factor"] += [
                (route, node.func(*k) if k[1:] else k[0]) for k in kept
            ]
    found = [put(step.right, *rng.choice(options)) for options in kinds.values() if options]
    return [mutant for mutant in found if not mutant.has(sp.zoo, sp.nan)]


def until_refuted(search, trials, samples=Search._samples):
    return samples(search, takewhile(lambda _: search._refuted is None, trials))


def verdict_on(step):
    left, right, given, sign, supposed = step
    if supposed:
        above = [sp.Eq(*pair, evaluate=False) for pair in supposed]
        return check_consequence(sp.Eq(left, right, evaluate=False), above, given).verdict
    return (
        check(left, right, given) if sign == "=" else check_inequality(left, sign, right, given)
    ).verdict


def has_a_proof(step):
    """What the prover says of an identity, without the search's veto."""
    lowered = lower(step[:2], step.given)
    return any(map(prove, lowered.for_proof(Claim(*lowered.lines, lowered.given))))


def gap_of(step):
    """Products of matrices are long when written out, so they are tried at size 2."""
    try:
        entries = step.in_entries()
    except Unsupported:
        return np.inf
    return largest_gap(*entries, size=2 if holds_notation(*step[:2], *step.given) else 3)


@by_chapter
def test_each_mutant_that_differs_in_value_is_refused(path, monkeypatch):
    # On a busy machine, a true mutant that has no proof would run out of time.
    monkeypatch.setattr("simplexbook.algebra._check.SECONDS_PER_STAGE", 120)
    rng, refused = random.Random(path.stem), 0
    for step in steps_of(path):
        for mutant in (step._replace(right=right) for right in mutants(step, rng)):
            # One counterexample settles most verdicts. More serve only the message.
            with monkeypatch.context() as hasty:
                hasty.setattr(Search, "_samples", until_refuted)
                hasty.setattr(Search, "counterexample", lambda search: search.comparisons[0])
                verdict = verdict_on(mutant)
            _remembered._outcomes.cache_clear()
            if verdict == "undecided":  # The first counterexample may not have been real.
                verdict = verdict_on(mutant)
            if verdict in ("proved", "tested"):
                assert gap_of(mutant) < 1e-9, (step, mutant.right)
            elif verdict == "undecided":
                assert not np.isfinite(gap_of(mutant)), (step, mutant.right)
            else:
                refused += 1
                if verdict == "false" and step.sign == "=":
                    assert not has_a_proof(mutant), (step, mutant.right)
    assert refused >= len(steps_of(path))


@by_chapter
def test_sympy_alone_agrees_with_each_step_and_notices_a_shift(path):
    for step in steps_of(path):
        assert gap_of(step) < 1e-9, step
    first = next(step for step in steps_of(path) if step.sign == "=")
    assert gap_of(first._replace(right=first.right + 1e-6)) > 1e-9


@pytest.mark.parametrize(
    ("working", "given"),
    [
        ("∇_w ‖X w - y‖^2 = 2 X^T (X w - y)", "X is n×D"),
        ("set X^T X w = X^T y \n w = (X^T X)^{-1} X^T y", "X is n×D"),
        ("d/dq (h log q + log(1 - q)) = h/q - 1/(1 - q) = 0 \n q = h/(h + 1)", "0 < q < 1; h > 0"),
        ("solve x^2 = 3x \n x = 0 or x = 3", ""),
        ("x^2 ≥ x", "x > 1"),
        ("logsumexp(z) ≥ max_k z_k", "z is a vector of length K"),
        ("∇_W sum_i sum_k relu(X W)_{ik} = X^T 1[X W > 0]", "X is n×D; W is D×K"),
        ("Cov(y) = diag(q) - q q^T", "y ~ Multinoulli(q)"),
        ("sum_i sum_k δ_{k,y_i} log q_{ik} = sum_i log q_{i,y_i}", "y_i in 1..K"),
    ],
)
def test_the_oracle_tells_right_from_wrong_in_each_kind_of_step(working, given):
    step = steps_in(Derivation.from_text(working, given)._repr_mimebundle_()[MIME])[-1]
    assert gap_of(step) < 1e-9
    assert gap_of(step._replace(right=step.right + 10)) > 1


@by_chapter
def test_the_lines_that_are_stored_as_data_are_those_on_the_page(path):
    for data in stored_outputs(path):
        chain = json.loads(data[MIME]["chain"])
        rows = "".join(data["text/plain"]).splitlines()
        for line, as_written, row in zip(chain["lines"], chain["as_written"], rows, strict=False):
            assert Line(from_data(line), as_written).plain() in row
