"""Find the cause of a wrong step.

A relation between the two values, such as a factor of 2, is stated as a fact. Any other cause is a
guess. It is named only if it gives the reader's values, and no other slip of its kind does.
"""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from contextvars import ContextVar
from itertools import chain

import sympy as sp

from simplexbook.algebra._api import LIMITS, Unsupported, deadline, holds_notation, lower

from ..mark import Note, said
from .details import repairs, slips
from .evidence import Evidence
from .false_laws import of_laws
from .hypothesis import Hypothesis
from .matrices import agrees, of_matrices
from .structure import of_structure
from .trees import flattened, has_factors_that_cancel, has_like_terms, same_text

__all__ = ["cause", "flattened", "is_sought"]

# Marking homework turns this off. A cause changes no verdict, and takes most of the time.
is_sought = ContextVar("is_sought", default=True)

_SECONDS = 6.0
# A candidate mistake can make a formula that has no value, and SymPy then refuses to build it.
_NO_VALUE = (Unsupported, ArithmeticError, ValueError)


def cause(
    answer: sp.Expr,
    right: Sequence[sp.Expr],
    given: Sequence[sp.Rel],
    known: Sequence[tuple[sp.Expr, str]] = (),
) -> Note | None:
    """Return the cause of a wrong `answer`, or None if no single one is found in time.

    `right` holds the line that the step starts from, and any other right forms, the simplest last.
    `known` pairs the author's wrong formulas with causes. All are as they were written.
    """
    if not is_sought.get():
        return None
    with suppress(*LIMITS, *_NO_VALUE), deadline(_SECONDS), sp.evaluate(True):
        declared = [Hypothesis(expr, words) for expr, words in known]
        if holds_notation(answer, *right):
            return _in_whole_arrays(answer, right, given, declared)
        given = lower([answer], given).given
        if typed := [one for one in declared if same_text(one.expr, answer)]:
            return typed[0].note()
        evidence = Evidence(answer, right, given)
        if not evidence.differs():
            return None
        if words := evidence.of_values():
            return said(words)
        for hypotheses in _candidates(evidence, declared):
            if len(notes := {one.note() for one in hypotheses}) == 1:
                return notes.pop()
        if evidence.is_wrongly_constant():
            return said("Yours comes to a constant, and the right value varies.")
    return None


def _in_whole_arrays(
    answer: sp.Expr, right: Sequence[sp.Expr], given: Sequence[sp.Rel], declared: list[Hypothesis]
) -> Note | None:
    """The slips of scalar algebra are not sought, since they would be named in entries."""
    fitting = [one for one in declared if one.expr == answer or agrees(one.expr, answer, given)]
    for hypotheses in chain([fitting], of_matrices(answer, right, given)):
        if len(notes := {one.note() for one in hypotheses}) == 1:
            return notes.pop()
    lowered = lower([answer, right[0]], given)
    evidence = Evidence(lowered.lines[0], lowered.lines[1:], lowered.given)
    return said(words) if evidence.differs() and (words := evidence.of_values()) else None


def _candidates(evidence: Evidence, declared: list[Hypothesis]) -> Iterator[list[Hypothesis]]:
    """Yield the mistakes of each kind that fit, beginning with the kind that is surest.

    A slip that gives the reader's own text comes before one that only gives its value.
    """
    answer, right = evidence.answer, evidence.right
    mended = list(repairs(answer, right))
    yield [one for one in mended if any(same_text(one.expr, form) for form in right)]
    habits = list(of_laws(right))
    # Once factors are cancelled, the text may match a slip in a form that the reader never wrote.
    made = () if has_factors_that_cancel(answer) else slips(right)
    if has_like_terms(answer):
        yield evidence.written(habits)
        yield evidence.written(made) or evidence.written(mended)
        return
    yield evidence.fitting(_loosely(one for one in declared if not has_like_terms(one.expr)))
    habits += of_structure(evidence.yours, list(map(flattened, right)), evidence.given)
    written = evidence.written(habits)
    yield [one for one in written if same_text(one.expr, answer)]
    repaired = evidence.fitting(one for one in mended if not one.needs_text)
    slipped = evidence.written(made)
    if not repaired:
        yield written
    yield slipped or repaired or evidence.fitting(_loosely(habits))


def _loosely(hypotheses: Iterable[Hypothesis]) -> list[Hypothesis]:
    """Keep those that a value can point to. Too many slips come to 0 or 1 for those to count."""
    return [one._replace(loose=True) for one in hypotheses if not one.needs_text]
