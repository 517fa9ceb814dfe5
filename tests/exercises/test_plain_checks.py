"""Feedback from the checks that need no declared exercise."""

import re

import numpy as np
import pytest
import sympy as sp

from simplexbook.exercises import check_function, check_value, check_wrong_line

x = sp.Symbol("x")


@pytest.mark.parametrize(
    ("answer", "expected", "remark"),
    [
        (..., 1, "Not answered"),
        (2, 1, "too large"),
        (-1, 1, "sign"),
        ([2, 4], [1, 2], "2 times"),
        ([1, 3], [1, 2], r"entry is at \[1\]"),
        ([[1, 2]], [1, 2], "shape"),
        ([np.nan, 2], [1, 2], "overflow"),
        ("one", 1, "expected numbers"),
        ("higher", "same", "think again"),
        (1e-3, 0, "too large"),
    ],
)
def test_a_wrong_value_gets_a_remark(answer, expected, remark):
    feedback = check_value(answer, expected)
    assert not feedback
    assert re.search(remark, str(feedback))


@pytest.mark.parametrize(
    ("answer", "expected"), [(" Same ", "same"), (sp.Rational(4, 9), 4 / 9), ((1, 2), [1, 2])]
)
def test_a_right_value_is_accepted_in_any_form(answer, expected):
    assert check_value(answer, expected)


def test_a_function_that_raises_or_changes_its_input_harms_nothing():
    def clumsy(values):
        values[:] = 0
        return values[5]

    values = np.ones(2)
    assert "raised IndexError" in str(check_function(clumsy, np.sum, (values,)))
    assert values.tolist() == [1, 1]
    assert check_function(sum, np.sum, (values,))
    assert "Not answered" in str(check_function(lambda _: ..., np.sum, (values,)))


def test_only_the_first_wrong_line_is_accepted():
    lines = [x * (x + 1), x**2 + x, x**2, x]
    accepted = [n for n in (..., 1, 2, 3, 4, 5, "3") if check_wrong_line(n, lines)]
    assert accepted == [3]
    assert check_wrong_line(np.int64(3), lines)
