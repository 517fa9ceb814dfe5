"""Rounds that are drawn from `pose` and `vary`."""

import json

import numpy as np
import pytest

from simplexbook.exercises import Number, check, fresh
from simplexbook.exercises._kinds.exercise import Exercise
from simplexbook.exercises._kinds.rounds import _short

OUTSIDE = 2


def quotient(a, b):
    if a == 5:
        return None
    return f"{a} over {b}", a / b, [(a - b, "That is the difference.")]


def echo(value):
    return repr(value), 1, []


def declared(pose=quotient, **options):
    options.setdefault("vary", {"a": range(2, 7), "b": [0, 2, 3]})
    return Number("drawn", figures=3, pose=pose, **options)


def questions(exercise, count):
    return [exercise._round_at(n)["question"] for n in range(count)]


def test_each_fair_point_comes_once_and_then_they_come_again():
    found = questions(declared(), 14)
    # 4 over 2 is also 4 minus 2.
    fair = {f"{a} over {b}" for a in (2, 3, 4, 6) for b in (2, 3)} - {"4 over 2"}
    assert set(found[:7]) == fair
    assert found[7:] == found[:7]


def test_the_order_never_changes():
    """Saved progress and answer files name a round by its number."""
    found = questions(declared(echo, vary={"value": range(1000)}), 6)
    assert found == ["305", "634", "775", "384", "742", "608"]


def test_a_round_is_the_same_from_stored_data_and_in_any_order():
    exercise = declared(vary={"b": range(2, 30), "a": range(2, 30)})
    loaded = Exercise._from_data(json.loads(json.dumps(exercise.data, sort_keys=True)))
    backwards = [loaded._round_at(n) for n in (40, 9, 1)]
    assert backwards[::-1] == [exercise._round_at(n) for n in (1, 9, 40)]


def test_values_are_plain_and_keep_their_types():
    values = [np.arange(0.1, 0.35, 0.1)[2], 2.0, np.int64(2), (1, np.float64(0.5)), 1 / 3]
    found = questions(declared(echo, vary={"value": values}), 5)
    assert set(found) == {"0.3", "2.0", "2", "(1, 0.5)", repr(1 / 3)}


def test_fixed_rounds_come_first_and_the_answer_in_the_text_is_not_drawn():
    found = questions(declared(first=[(2, 2), (6, 2)]), 12)
    assert found[:2] == ["2 over 2", "6 over 2"]
    assert set(found[2:]) == {"2 over 3", "3 over 2", "4 over 3", "6 over 3"}
    both = declared(expected=9, fresh=[("Written.", 8, [])], first=[(6, 2)])
    assert questions(both, 3) == ["", "Written.", "6 over 2"]


def test_a_notebook_draws_marks_and_goes_back():
    exercise = declared(first=[(2, 3)], vary={"a": range(7, 99), "b": [3]})
    assert "2 over 3" not in exercise._repr_mimebundle_()["text/html"]
    posed = [str(fresh("drawn")) for _ in range(20)]
    assert len(set(posed)) == 20
    assert check("drawn", posed[-1].replace("over", "/"))
    assert "Back" in str(fresh("drawn", 0))
    assert check("drawn", 0.667)
    assert str(fresh("drawn", 7)) == posed[6]
    with pytest.raises(ValueError, match="from 0"):
        fresh("drawn", -1)


def test_a_first_round_that_is_drawn_shows_its_question():
    exercise = declared()
    (question,) = questions(exercise, 1)
    assert question in exercise._repr_mimebundle_()["text/html"]
    assert str(fresh("drawn", 0)) == question


def test_a_tie_is_stored_alike_whatever_its_last_bit():
    assert len({_short(np.nextafter(163.125, side), 3)[0] for side in (0, 200)}) == 1


def uses_a_global(a, b):
    return "", OUTSIDE, []


def has_no_question(a, b):
    return a, []


def changes_size(a, b):
    return f"{a}", [a] * a, []


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"vary": {"a": [5], "b": range(9)}}, "none of 9 values"),
        ({"vary": {"a": [5] * 999, "b": range(999)}}, "none of 10,000 values"),
        ({"vary": {"a": [], "b": [1]}}, "none of 0 values"),
        ({"vary": {"a": [1]}}, "pose fails for .*'b'"),
        ({"vary": {"a": {1, 2}, "b": [1]}}, "a list or a range"),
        ({"vary": {"a": 2, "b": [1]}}, "a list or a range"),
        ({"vary": {"a": [np.log], "b": [1]}}, "vary holds"),
        ({"vary": None}, "go together"),
        ({"first": [(5, 1)]}, "rejects"),
        ({"first": [0.5]}, "tuple"),
        ({"mistakes": [(1, "Why.")]}, "expected is missing"),
        ({"pose": lambda a, b: None}, "def"),
        ({"pose": uses_a_global}, "only np, sb and math.*OUTSIDE"),
        ({"pose": has_no_question}, "must return"),
        ({"pose": changes_size}, "as many numbers"),
    ],
)
def test_a_faulty_declaration_says_what_is_wrong(options, words):
    with pytest.raises((TypeError, ValueError), match=words):
        declared(**options)
