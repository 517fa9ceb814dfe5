"""What is deduced from a given derivative must hold for a real function with that derivative."""

from itertools import product

import mpmath
import pytest
import sympy as sp

from simplexbook.exercises._feedback.own_working import checked

JACOBIAN = "∂p_k/∂z_j = p_k (δ_{kj} - p_j); p_k > 0"
POINT = (0.3, -0.8, 1.1)
BODIES = ["p_1", "p_2", "log(p_1)", "p_1*p_3", "p_1/p_2", "p_2*z_2"]
SLOPES = ["-p_1*p_2", "p_2*(1 - p_2)", "-p_2", "-2*p_1*p_2*p_3", "-p_1/p_2", "p_2*(1 - p_2)*z_2"]


def value(formula, *logits):
    total = sum(map(mpmath.exp, logits))
    known = {f"z_{k}": z for k, z in enumerate(logits, 1)}
    known |= {f"p_{k}": mpmath.exp(z) / total for k, z in enumerate(logits, 1)}
    return sp.lambdify(list(known), sp.sympify(formula), "mpmath")(*known.values())


@pytest.mark.parametrize(("body", "slope"), list(product(BODIES, SLOPES)))
def test_a_verdict_from_the_softmaxs_jacobian_agrees_with_the_softmax(body, slope):
    true = mpmath.diff(lambda z: value(body, POINT[0], z, POINT[2]), POINT[1])
    is_true = mpmath.almosteq(true, value(slope, *POINT), 1e-9)
    verdict = checked(f"∂/∂z_2 ({body}) = {slope}", JACOBIAN).found.verdict
    # The chain rule through p leaves out a body's own z, so such a body gets no verdict.
    assert verdict == ("unread" if "z" in body else "right" if is_true else "wrong")
