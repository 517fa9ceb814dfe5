"""The rounds that the book's numeric exercises draw, and those that were released."""

import json
import re
import tarfile
from fractions import Fraction
from itertools import accumulate
from math import asin, log, prod, sqrt
from statistics import geometric_mean

import numpy as np
import pytest
from book_exercises import EXERCISES, exercises_in
from books import REPOSITORY

from simplexbook.exercises._kinds.exercise import Exercise
from simplexbook.exercises._kinds.rounds import _short

COUNT = 200


def numbers_in(question):
    """The numbers that a reader sees. An exponent stands for its power."""
    words = re.sub(r"\d+\^\{-(\d+)\}", r"\1", question)
    return [float(Fraction(x)) for x in re.findall(r"(?<![\w.])-?\d+(?:[./]\d+)?", words)]


def closed(weights):
    return [weight / sum(weights) for weight in weights]


def clr(parts):
    return [log(part / geometric_mean(parts)) for part in parts]


def balance(question):
    parts = numbers_in(question.split("$")[1])
    m = int(numbers_in(question.split("balance of")[1].split("plus")[0])[-1])
    r = 3 if "other three" in question else len(numbers_in(question.split("against")[1]))
    weights = np.array([r] * m + [-m] * r)
    return weights @ np.log(parts[: m + r]) / np.linalg.norm(weights)


def top_p(*numbers):
    *given, temperature, share = numbers
    shares = closed([q ** (1 / temperature) for q in given])
    totals = list(accumulate(shares))
    assert min(abs(total - share) for total in totals) > 0.01
    last = next(k for k, total in enumerate(totals) if total >= share)
    return closed([q * (k <= last) for k, q in enumerate(shares)])


def stuck_total(millions, loss, _, bits):
    """Double the total until the gap above it is twice the loss."""
    total = loss
    while total * 2**-bits < 2 * loss:
        total *= 2
    return min(total, millions * 1e6 * loss)


def target(question):
    (gamma,) = numbers_in(question)
    return log(2 / gamma - 1) / sqrt(2) * (1 if "first" in question else -1)


def of_numbers(formula):
    return lambda question: formula(*numbers_in(question))


FORMULAS = {
    "1.1": lambda q, factor: factor * q / (factor * q + 1 - q),
    "2.1": lambda n, q: np.polynomial.polynomial.polypow([1 - q, q], int(n))[1],
    "3.1": lambda _, a, b, c, heat: closed([q ** (1 / heat) for q in (a, b, c)]),
    "4.4": lambda n, some, _: 4 * some / n - 2,
    "5.1": lambda classes, gamma: 1 - gamma * (classes - 1) / classes,
    "6.1": lambda *parts: clr(parts[:3]) + clr(parts[3:]),
    "8.1": lambda classes, lead: 1 - lead / (lead + classes - 1),
    "8.7": lambda a, b, q: 1 / (1 + (1 - q) * (1 - b) / (q * a)),
    "9.1": lambda v, s, t: [t / s / (1 / v + 1 / s), 1 / (1 / v + 1 / s)],
    "9.9": lambda *numbers: closed(np.add(numbers[:3], numbers[3:])),
    "10.1": lambda _, bits, *rest: -rest[-2] * log(2**-bits / 2),
    "10.4": stuck_total,
    "11.1": lambda *p: sum(w * log(w / q) for w, q in zip(p[:3], p[3:], strict=True)),
    "12.1": lambda n, some: sqrt(1 / some + 1 / (n - some)),
    "12.4": lambda a, b: 2 * abs(asin(sqrt(a / 100)) - asin(sqrt(b / 100))),
    "13.4": lambda n, a, b: np.linalg.norm(clr([10 ** (b - a), *[1] * int(n - 1)])),
    "14.1": lambda *given: prod(given) ** (-1 / len(given)),
    "14.4": top_p,
    "R.1": lambda n, total, factor, less: sum([factor * total / n - less] * int(n)),
}
ORACLES = {number: of_numbers(formula) for number, formula in FORMULAS.items()}
ORACLES |= {"7.1": target, "13.1": balance}


def test_every_exercise_with_other_numbers_draws_them():
    assert {n for n, data in EXERCISES.items() if len(data.get("rounds", ())) > 1} == set(ORACLES)


@pytest.mark.parametrize("number", ORACLES)
def test_hundreds_of_rounds_are_new_fair_and_right(number):
    data = EXERCISES[number]
    exercise, figures = Exercise._from_data(data), data["figures"]
    drawn = exercise._draw.first(COUNT)
    assert len({question for question, *_ in drawn}) == COUNT
    for question, expected, *_ in drawn:
        assert not re.search(r"\.\d{4}|\d{4}|np\.", question)
        np.testing.assert_allclose(np.ravel(expected), ORACLES[number](question), 1e-9, 1e-12)
        # Another processor may differ in the last few bits.
        stored = [_short(np.multiply(expected, 1 + e), figures) for e in (-2e-15, 2e-15)]
        assert stored[0] == stored[1], question

    # The stored rounds may come from another Python, and another machine.
    for posed, stored in zip(drawn, data["rounds"][data["fixed"] :], strict=False):
        assert (posed[0], _short(posed[1], figures)) == (stored["question"], stored["expected"])

    for exercise._round in range(10, COUNT, 38):
        posed = exercise._round_at(exercise._round)
        for values, why in [(posed["expected"], "Correct"), *posed["mistakes"]]:
            mark = exercise._check([float(f"{x:.{figures or 12}g}") for x in values])
            assert why.replace("$", "") in str(mark), posed["question"]


def test_released_rounds_keep_their_numbers_words_and_values():
    with tarfile.open(REPOSITORY / "tests/released/5c7ea31.tar.xz") as archive:
        chapters = [m for m in archive if re.fullmatch(r"chapters/.*\.ipynb", m.name)]
        cells = [cell for m in chapters for cell in json.load(archive.extractfile(m))["cells"]]
    released = [data for data in exercises_in(cells) if data["kind"] == "number"]
    assert sum(len(data["rounds"]) > 1 for data in released) == 16
    for data in released:
        rounds = EXERCISES[data["number"]]["rounds"]
        for n, old in enumerate(data["rounds"]):
            assert n == 0 or rounds[n]["question"] == old["question"]
            assert rounds[n]["expected"] == old["expected"]
            assert sorted(v for v, _ in rounds[n]["mistakes"]) == sorted(
                v for v, _ in old["mistakes"]
            )
