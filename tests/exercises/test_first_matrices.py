"""Answers to the exercises of chapters 1 to 3 in matrices, equations and inequalities."""

import pytest
from book_exercises import mark

RIGHT = [
    ("1.7", "m - n σ(z) = 0\nσ(z) = m/n\nz = log m - log(n - m)"),
    ("1.7", r"z = \ln\frac{m}{n-m}"),
    ("1.7", "m = n e^z/(1 + e^z)\nz = -log(n/m - 1)"),
    ("1.8", "Xᵀ(p − q) − αθ"),
    ("1.8", "X.T @ (p - q) - alpha*theta"),
    ("1.8", r"X^\top p - X^\top \sigma(X\theta) - \alpha\theta"),
    ("1.9", "= q - q^2\n= 1/4 - (2q - 1)^2/4\n<= 1/4"),
    ("1.9", "q(1-q) ≤ ((q + 1 - q)/2)^2 = 1/4"),
    ("2.7", "X^T P diag(w) - X^T Q diag(w)"),
    ("2.7", r"X^\top (P-Q) \operatorname{diag}(w)"),
    ("2.7", "(diag(w) (P - Q)^T X)^T"),
    ("3.7", "Theta (p - q)"),
    ("3.7", r"\Theta p - \Theta \operatorname{softmax}(\Theta^\top x)"),
    ("3.8", "2 s^2 log r = (x-a)^2 - (x-b)^2\nx = (2 s^2 ln(r) + b^2 - a^2)/(2(b - a))"),
    ("3.8", r"x = \frac{a+b}{2} - \frac{s^2 \log r}{a-b}"),
]
WRONG = [
    ("1.7", "z = log((m + n)/m)"),
    ("1.8", "X (p - q) - α θ"),
    ("1.9", "= 1/4 + (q - 1/2)^2\n<= 1/4"),
    ("2.7", "diag(w) X^T (P - Q)"),
    ("3.7", "Θ^T (p - q)"),
    ("3.7", "p - q"),
    ("3.8", "x = (a + b)/2 + s log(r)/(b - a)"),
]
UNFINISHED = [
    ("1.7", "e^z = m/(n - m)"),
    ("1.8", "∇_θ ℓ - α θ"),
    ("1.9", "<= 1/4"),
    ("2.7", "Σ_i X_i (p_i - q_i)^T diag(w)"),
]
CASES = {"right": RIGHT, "wrong": WRONG, "unfinished": UNFINISHED}


@pytest.mark.parametrize(
    ("verdict", "number", "answer"),
    [(verdict, *case) for verdict, cases in CASES.items() for case in cases],
)
def test_the_answer_gets_its_verdict(verdict, number, answer):
    feedback = mark(number, answer)
    assert feedback.verdict == verdict, feedback
