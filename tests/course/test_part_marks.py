"""Part marks go to a sound step, and never to the question restated, padded or set among truths."""

import pytest

from simplexbook.exercises import Algebra, Number, Solve, WrongLine
from simplexbook.exercises._kinds.credit import credit_for, right_answer

LOSS = "y log q + (1 - y) log(1 - q)"
DECLARATIONS = {
    "slope": lambda: Algebra("1", f"d/dz ({LOSS})", "q = 1/(1 + e^(-z))", solution="y - q"),
    "softmax": lambda: Algebra(
        "1", "∂/∂z_j log S", "S = Σ_k e^(z_k); q_j = e^(z_j)/S", solution="q_j"
    ),
    "matrices": lambda: Algebra("1", "∇_w ‖X w - y‖^2", solution="2 X^T (X w - y)"),
    "odds": lambda: Algebra("1", "log(q/(1 - q))", "q = 1/(1 + e^(-z))", solution="z"),
    "bound": lambda: Algebra(
        "1", "x log x ≥ x - 1", "x > 0", solution="= -x log(1/x) \n ≥ -x (1/x - 1) \n = x - 1"
    ),
    "root": lambda: Solve(
        "1",
        "d/dθ (h log θ + t log(1 - θ)) = 0",
        "θ",
        "0 < θ < 1; h, t > 0",
        solution="θ = h/(h + t)",
    ),
    "ratio": lambda: Solve("1", "a/r = b/(1 - r)", "r", "a, b > 0", solution="r = a/(a + b)"),
    "number": lambda: Number("1", 2 / 3, figures=3),
    "exact": lambda: Number("1", [1 / 3, 2e-7], figures=None),
    "line": lambda: WrongLine("1", ["2t - 4 = t", "t - 4 = 0", "t = -4"], why="The sign."),
}
# Each answer is followed by its verdict, and by whether it earns part marks.
CASES = {
    "slope": [
        ("y - q", "right", False),
        ("q - y", "wrong", False),
        ("(y/q - (1 - y)/(1 - q)) dq/dz \n = q - y", "wrong", True),
        ("y (1 - q) - (1 - y) q \n = y + q", "wrong", True),
        ("y - q \n = q - y", "wrong", True),
        ("(y/q - (1 - y)/(1 - q)) dq/dz", "unfinished", True),
        ("q - y \n = y - q", "wrong", False),
        (f"d/dz ({LOSS})", "unfinished", False),
        (f"d/dz ({LOSS}) + z - z \n = 2 d/dz ({LOSS})/2 \n = q", "wrong", False),
        (f"d/dz (7 + {LOSS}) \n = q", "wrong", False),
        (f"d/dz log(exp({LOSS})) \n = q", "wrong", False),
        ("y d/dz log q + (1 - y) d/dz log(1 - q) \n = q", "wrong", False),
        ("d/dz (log(1 - σ(z)) (1 - y) + y log σ(z)) \n = q", "wrong", False),
        ("1 + 1 = 2 \n (1 - q)^2 = 1 - 2q + q^2 \n q", "wrong", False),
    ],
    "softmax": [
        ("(1/S) ∂S/∂z_j \n = 1/S", "wrong", True),
        ("∂/∂z_j log(Σ_k e^(z_k)) \n = 1/S", "wrong", False),
        ("-∂/∂z_j log(1/S) \n = 1/S", "wrong", False),
    ],
    "matrices": [
        ("∇_w (w^T X^T X w - 2 y^T X w + y^T y) \n = X^T X w - 2 X^T y", "wrong", True),
        ("∇_w ‖y - X w‖^2 \n = X^T (X w - y)", "wrong", False),
    ],
    "odds": [
        ("log q - log(1 - q) \n = -z", "wrong", True),
        ("log(q/(1 - q)) + z - z", "unread", False),
        ("log(e^z)", "right", False),
    ],
    "bound": [
        ("= -x log(1/x) \n ≥ x", "wrong", True),
        ("≥ x (1 - 1/x) \n = x - 1", "right", False),
        ("≥ x - 1", "unfinished", False),
        ("≥ -100 \n ≥ x", "wrong", False),
        ("≥ x log x - 1 \n ≥ x", "wrong", False),
        ("= x log x + x - x \n ≥ x - 1", "unread", False),
    ],
    "root": [
        ("h/θ - t/(1 - θ) = 0 \n θ = h/t", "wrong", True),
        ("h/θ = t/(1 - θ)", "unfinished", True),
        ("d/dθ (h log θ + t log(1 - θ)) = h/θ - t/(1 - θ) \n θ = h/t", "wrong", True),
        ("h d/dθ log θ = -t d/dθ log(1 - θ) \n θ = h/t", "wrong", False),
        ("h/θ + t/(1 - θ) = 0 \n θ = h/(h + t)", "wrong", False),
    ],
    "ratio": [
        ("a(1 - r) = b r \n r = a/b", "wrong", True),
        ("b/(1 - r) = a/r \n 2a/r + 1 = 2b/(1 - r) + 1 \n r = a/b", "wrong", False),
        ("a/r - b/(1 - r) = 0", "unfinished", False),
        ("exp(a/r) = exp(b/(1 - r))", "unfinished", False),
        ("0 = 0 \n r = r \n a(1 - r) = a - a r \n r = a/b", "wrong", False),
    ],
    "number": [("0.667", "right", False), ("0.67", "unfinished", True), ("0.6", "wrong", False)],
    "exact": [("1/3, 2/10^7", "right", False)],
    "line": [("3", "right", False), ("2", "wrong", False), ("the last", "unread", False)],
}


@pytest.mark.parametrize("name", CASES)
def test_only_a_sound_step_earns_part_marks(name):
    exercise = DECLARATIONS[name]()
    cases = [*CASES[name], (right_answer(exercise.data), "right", False)]
    credits = [(answer, credit_for(exercise, answer)) for answer, *_ in cases]
    assert [(answer, c.verdict, c.is_partly_right) for answer, c in credits] == cases


def test_the_first_bad_line_is_named_and_a_blank_is_known():
    exercise = DECLARATIONS["ratio"]()
    assert credit_for(exercise, "a(1 - r) = b r \n a = b r \n r = 7").bad_line == "a = b·r"
    assert credit_for(exercise, " \n").is_blank and not credit_for(exercise, "?").is_blank
