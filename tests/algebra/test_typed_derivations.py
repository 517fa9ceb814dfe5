import json

import numpy as np
import pytest
import sympy as sp

from simplexbook.algebra import Derivation, StepError, assume
from simplexbook.algebra._portable import from_data

MIME = "application/vnd.simplexbook.derivation+json"
SOLVED = "a/r - b/(1-r) = 0  # set the slope to 0\na(1-r) = b r\n⇒ r = a/(a+b)  # collect $r$"


def test_a_chain_shows_its_signs_and_reasons_in_each_format():
    chain = Derivation.from_text(
        "L = (x-1)^2\n= x^2 - 2x + 1  # expand $x$\n>= 1 - 2x", label="1.2"
    )
    assert repr(chain).splitlines() == [
        "  L = (x - 1)^2    (1.2)",
        "= x^2 - 2·x + 1    [expand x; proved]",
        "≥ 1 - 2·x    [proved]",
    ]
    assert r"&\ge 1 - 2" in chain._repr_latex_()
    assert r"\quad \ge 1" in chain._repr_html_()


def test_a_run_of_equations_is_stored_with_its_signs():
    run = Derivation.from_text(SOLVED, "0 < r < 1; a > 0; b > 0")
    stored = run._repr_mimebundle_()[MIME]
    chain = json.loads(stored["chain"])
    assert (stored["verdicts"], chain["signs"]) == (["proved", "proved"], ["", "=>"])
    assert from_data(chain["lines"][-1]) == run.result
    assert run.evaluate(a=1, b=3) == 0.25
    assert run._repr_html_().count("✓") == 2


def test_a_false_line_is_named_by_its_number_and_reason():
    with pytest.raises(StepError, match=r"Line 3 \(add\) does not hold"):
        Derivation.from_text("x + x\n= 2x\n= 3x  # add")


def test_a_step_may_be_text_and_a_false_one_adds_nothing():
    x = sp.Symbol("x", real=True)
    chain = Derivation(x * (x + 2) + 1).step("(x + 1)^2", "factor").step("≥ 0", "a square")
    with pytest.raises(StepError):
        chain.step("> 0", "strictly")
    assert [step.verdict for step in chain.steps] == ["proved", "proved"]
    assert chain.result == 0


def test_a_matrix_is_evaluated_and_its_shape_is_listed_once():
    chain = Derivation.from_text("∇_W tr(P^T log Q)\n= X^T (P - Q)", "Q = softmax(X W); P 1 = 1")
    rng = np.random.default_rng(0)
    X, W, P = rng.normal(size=(4, 2)), rng.normal(size=(2, 3)), rng.dirichlet([1, 1, 1], 4)
    Q = np.exp(X @ W) / np.exp(X @ W).sum(axis=1, keepdims=True)
    np.testing.assert_allclose(chain.evaluate(X=X, W=W, P=P), X.T @ (P - Q), atol=1e-12)
    assert repr(chain).count("ℝ^(n×D)") == 1


def test_the_axes_of_a_result_are_those_of_the_matrix():
    A, u = np.arange(6.0).reshape(2, 3), np.array([1.0, 2.0])
    transposed = Derivation.from_text("A^T", "A is m×n")
    np.testing.assert_array_equal(transposed.evaluate(A=A), A.T)
    repeated = Derivation.from_text("A - A + u 1^T\n= u 1^T", "A is m×n; u in R^m")
    np.testing.assert_array_equal(repeated.evaluate(A=A, u=u), np.outer(u, np.ones(3)))


def test_a_chapters_range_is_taken_where_a_step_needs_it():
    q = sp.Symbol("q", real=True)
    with pytest.raises(StepError, match="to the givens"):
        Derivation.from_text("log(q^2) = 2 log q")
    assume(q > 0)
    try:
        assert Derivation.from_text("log(q^2) = 2 log q").given == (q > 0,)
        assert Derivation.from_text("q + q = 2q").given == ()
    finally:
        assume()


def test_evaluating_drops_no_entry():
    total = Derivation.from_text("sum_k z_k = sum_j z_j", "j, k = 1..K")
    assert total.evaluate(K=3, z=[1, 2, 4]) == 7
    with pytest.raises(ValueError, match=r"z has shape \(3,\), but K is 2"):
        total.evaluate(K=2, z=[1, 2, 4])
