"""Exercises, plain checks and labs judge values alike, and name the kind of a difference."""

import numpy as np
import pytest
from scipy.special import softmax

from simplexbook.algebra._api import find_pattern
from simplexbook.exercises import Code, Number, check, check_function, check_value
from simplexbook.exercises._feedback.values import compare_within
from simplexbook.marking import NotYet, expect_result


def passes_a_lab(answer, expected):
    try:
        expect_result(lambda: answer, [], expected)
    except NotYet:
        return False
    return True


def passes_an_exercise(answer, expected):
    def same(values):
        return values

    def cases():
        return []

    exercise = Code("0.9", same, cases, hints=[])
    exercise.data["cases"] = f"def cases():\n    return [(np.array({expected}, float),)]"
    return bool(check("0.9", lambda _: answer))


@pytest.mark.parametrize(
    ("answer", "expected", "passes"),
    [
        ([1, 0], [1, 1e-8], False),
        ([1, 2e-8], [1, 1e-8], False),
        ([1, -1e-7], [1, 1e-7], False),
        ([1e6, 0], [1e6, 0.01], False),
        ([1, 1e-8 + 1e-16], [1, 1e-8], True),
        ([1, 1e-16], [1, 0], True),
        ([1, 0], [1, -3e-17], True),
        ([1e-15, 0], [0, 0], True),
        (np.array([1 + 5j, 2]), [1, 2], False),
        (np.array([1 + 1e-17j, 2]), [1, 2], True),
        ([1, 10**400], [1, 2], False),
    ],
)
def test_every_check_gives_the_same_verdict(answer, expected, passes):
    assert passes_a_lab(answer, expected) is passes
    assert passes_an_exercise(answer, expected) is passes
    assert bool(check_value(answer, expected)) is passes
    assert bool(check_function(lambda: answer, lambda: expected, ())) is passes


@pytest.mark.parametrize("answer", [np.complex128(1 + 5j), 10**400], ids=["complex", "huge"])
def test_a_number_that_no_float_holds_is_not_marked(answer):
    Number("0.9", 1, figures=3)
    assert check("0.9", answer).verdict == "unread"


def test_a_loose_tolerance_accepts_rounded_decimals():
    assert check_value([0.67, 0.17, 0.17], [2 / 3, 1 / 6, 1 / 6], tolerance=0.01)
    assert check_value([1, 0], [0.998, 0.002], tolerance=0.01)


@pytest.mark.parametrize(
    ("answer", "expected", "kind"),
    [
        ([-np.inf, np.nan, 1], [-np.inf, np.nan, 1], None),
        ([-1e300, 1], [-np.inf, 1], "entry"),
        ([np.inf, 1], [2, 1], "not finite"),
        ([-1, -2, -4], [1, 2, 4], "sign"),
        ([3, 6, 12], [1, 2, 4], "factor"),
        ([4, 1, 2], [2, 4, 1], "order"),
        ([2, 3, 5], [1, 2, 4], "offset"),
        ([1, 2, 5], [1, 2, 4], "entry"),
        (0.5, 1, "too small"),
    ],
)
def test_a_difference_has_a_kind(answer, expected, kind):
    difference = compare_within(answer, expected, 1e-9)
    assert (difference and difference.kind) == kind


def test_a_list_that_is_nearly_right_is_not_called_out_of_order():
    Number("0.9", [1.234, 5.678], figures=3, hints=[])
    assert "number 2 is the first" in str(check("0.9", "1.23, 5.66"))
    assert "sign" in str(check("0.9", "-1.23, -5.68"))


@pytest.mark.parametrize(
    ("change", "kind"),
    [
        (lambda w: -w, "sign"),
        (lambda w: 2 * w / 3, "factor"),
        (lambda w: w + 2, "offset"),
        (lambda w: 1 / w, "reciprocal"),
        (lambda w: 1 - w, "complement"),
        (lambda w: w**0.5, "square root"),
        (lambda w: w**2, None),
        (lambda w: 1j * w, None),
        (lambda w: w, None),
    ],
)
def test_a_pattern_in_two_formulas_has_a_kind(change, kind):
    pattern = find_pattern([(change(w), w) for w in (0.2, 0.7, 3.0)], 1e-9, 1e-13)
    assert (pattern and pattern.kind) == kind


def test_a_reference_from_finite_differences_passes_though_some_entries_are_tiny():
    def jacobian_times(logits, vector):
        return softmax(logits) * (vector - softmax(logits) @ vector)

    def by_differences(logits, vector):
        return (softmax(logits + 1e-5 * vector) - softmax(logits - 1e-5 * vector)) / 2e-5

    cases = [tuple(np.random.default_rng(seed).normal(size=(2, 500))) for seed in range(20)]
    assert check_function(jacobian_times, by_differences, *cases, tolerance=1e-6)
