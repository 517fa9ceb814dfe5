"""Workings with few givens or none: their verdicts, and the givens that they are told to add."""

import re

import pytest

from simplexbook.exercises import check_working


@pytest.mark.parametrize(
    ("given", "left", "right", "slip"),
    [
        ("h = tanh(U x); s = v^T h", "∂s/∂U", "(v ⊙ (1 - h ⊙ h)) x^T", "(v ⊙ (1 - h ⊙ h)) x"),
        ("z = Wx + b", "∂L/∂x", "W^T ∂L/∂z", "W ∂L/∂z"),
        ("z_j = sum_i w_ji x_i", "∂E/∂w_ji", "∂E/∂z_j x_i", "∂E/∂z_j"),
        ("", "tr(L M N)", "tr(N L M)", "tr(M L N)"),
        ("", "‖x - x_i‖^2", "x^T x - 2 x^T x_i + x_i^T x_i", "x^T x + x_i^T x_i"),
        ("", "X^T X", "sum_i x_i x_i^T", "2 sum_i x_i x_i^T"),
        ("h(x) = σ(θ^T x)", "∇_θ log h(x^{(i)})", "(1 - h(x^{(i)})) x^{(i)}", "x^{(i)}"),
        ("q_k = exp(z_k)/sum_j exp(z_j); L = -log q_y", "∂L/∂z_k", "q_k - δ_{ky}", "q_k - 1"),
        ("P is n×n; rows of P sum to 1", "1^T P 1", "n", "1"),
        ("sum_k m_k = N", "sum_k (m_k + 1)", "N + K", "2N"),
        ("Z = XW + b", "∂L/∂b", "sum_i ∂L/∂Z_i", "sum_i (∂L/∂Z_i)^T"),
        ("", "TP*FN", "FN*TP", "FN*FN"),
    ],
)
def test_a_slip_is_not_mended_by_reading_the_letters_otherwise(given, left, right, slip):
    assert check_working(f"{left}\n= {right}", given).verdict == "right"
    assert check_working(f"{left}\n= {slip}", given).verdict == "wrong"


@pytest.mark.parametrize(
    "working",
    [
        "AB = BA",
        "x + dy/dx = x",
        "2 sigmod(z) = 2/(1 + exp(-z))",
        "Φ(x) + Φ(-x) = 1",
        "(x + Δx)^2 - x^2 = 2 x Δx + Δx^2",
    ],
)
def test_a_doubtful_reading_gets_no_verdict(working):
    assert check_working(working).verdict == "unread"


@pytest.mark.parametrize(
    ("working", "verdict"),
    [
        ("log(xy) = log x + log y", "unfinished"),
        ("log(q/(1 - q)) = log q - log(1 - q)", "unfinished"),
        ("log prod_i p_i = sum_i log p_i", "unfinished"),
        ("sqrt(x^2) = x", "wrong"),
        ("∇_x x^T A x = 2 A x", "wrong"),
        ("sum_k p_k (z_k + c) = c + sum_k p_k z_k", "unread"),
        ("(diag(q) - q q^T) 1 = 0", "unread"),
        ("x^T Σ^{-1} μ = μ^T Σ^{-1} x", "unread"),
        ("sqrt(σ^2/n) = σ/sqrt(n)", "unread"),
    ],
)
def test_the_given_that_a_step_lacks_can_be_typed(working, verdict):
    mark = check_working(working)
    assert mark.verdict == verdict
    (given,) = re.findall("“(.*?)”", str(mark))
    assert check_working(working, given).verdict == "right"


def test_no_given_is_offered_for_a_step_that_none_would_mend():
    mark = check_working("log(xy) = log x - log y")
    assert mark.verdict == "wrong"
    assert "givens" not in str(mark)
