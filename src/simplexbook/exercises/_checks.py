"""Checks that need no declared exercise, and the call that holds a text to its numbers."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import pairwise

import numpy as np
import sympy as sp
from numpy.typing import ArrayLike

from simplexbook.algebra import check_answer
from simplexbook.algebra._api import BLANK, Feedback

from ._feedback.values import compare_within


@contextmanager
def text_says(claim: str) -> Iterator[None]:
    """Hold a chapter's text to its numbers, by the assertions inside this `with` block.

    `claim` ends the sentence "The text says that". If the block fails, as it may once a reader has
    changed a cell above, a note says so and the notebook goes on. That note stops a build.
    """
    try:
        yield
    except Exception as error:
        from IPython.display import display

        found = "does not hold for"
        if not isinstance(error, AssertionError):
            found = f"could not be checked ({type(error).__name__}: {error}) with"
        note = (
            f"The text says that {claim}. That was about the book's own numbers, "
            f"and {found} the ones in this notebook now."
        )
        display({"text/plain": note}, raw=True, metadata={"simplexbook": "untrue"})


def check_value(answer: object, expected: object, *, tolerance: float = 1e-9) -> Feedback:
    """Compare a number, an array or a word with the expected one, without giving that away.

    Numbers may differ by `tolerance` times the size of the largest expected one, or of 1 if all
    of those are 0. An entry below a thousandth of the largest is allowed less, down to a thousandth
    as much, so that it cannot be left out.

    >>> check_value([-0.5, 0.5], [0.5, -0.5])
    Not yet: the sign is wrong.
    """
    if answer is ... or answer is None:
        return BLANK
    if difference := compare_within(answer, expected, tolerance):
        return Feedback(False, f"Not yet: {difference.message}.")
    return Feedback(True, "Correct.")


def check_function(
    function: Callable[..., ArrayLike],
    reference: Callable[..., ArrayLike],
    *cases: tuple,
    tolerance: float = 1e-9,
) -> Feedback:
    """Call `function` and `reference` with each tuple of arguments, and compare what they return.

    The results may differ by `tolerance`, as in `check_value`.

    >>> check_function(lambda x: x + x, lambda x: x * x, (2,), (3,))
    Not yet: in case 2, it is too small.
    """
    if not cases:
        raise ValueError("cases is empty; pass at least one tuple of arguments")
    for number, arguments in enumerate(cases, start=1):
        expected = np.asarray(reference(*arguments), dtype=float)
        copies = (a.copy() if isinstance(a, np.ndarray) else a for a in arguments)
        try:
            with np.errstate(all="ignore"):
                answer = function(*copies)
        except Exception as error:
            cause = f"{type(error).__name__}: {error}"
            return Feedback(False, f"Not yet: in case {number}, your function raised {cause}")
        if answer is ... or answer is None:
            return BLANK
        if difference := compare_within(answer, expected, tolerance):
            return Feedback(False, f"Not yet: in case {number}, {difference.message}.")
    return Feedback(True, "Correct, in every case tried.")


def check_wrong_line(
    answer: object, lines: Sequence[sp.Expr], given: Iterable[sp.Rel] = ()
) -> Feedback:
    """Check that line number `answer`, counting from 1, is the first that does not follow.

    `given` is as in a `Derivation`.

    >>> x = sp.Symbol("x")
    >>> check_wrong_line(2, [x * (x + 1), x**2 + x, x**2])
    Not yet: line 2 does follow from line 1.
    """
    if answer is ... or answer is None:
        return BLANK
    if not isinstance(answer, int | np.integer) or not 2 <= answer <= len(lines):
        return Feedback(False, f"Answer with a line number from 2 to {len(lines)}.")
    given = list(given)
    *earlier, chosen = (check_answer(b, a, given) for a, b in pairwise(lines[: int(answer)]))
    if chosen:
        return Feedback(False, f"Not yet: line {answer} does follow from line {answer - 1}.")
    if not all(earlier):
        return Feedback(False, "Not yet: that line is wrong, but so is an earlier one.")
    (_, wrong), (_, before) = chosen.sides
    sides = [(f"line {answer}", wrong), (f"line {answer - 1}", before)]
    return Feedback(
        True, f"Correct: line {answer} does not follow.", sides, chosen.comparisons, chosen.notes
    )
