"""Decide a claim: a quick search for a counterexample, then a proof, then a thorough search."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from typing import Literal, NamedTuple

import sympy as sp

from ._deadline import LIMITS, deadline
from ._language.claim import Claim
from ._language.syntax import Unsupported
from ._lowering.lower import Lowered, lower
from ._lowering.shapes import ShapeError
from ._prover.prove import prove
from ._remembered import as_read, once
from ._search.search import Comparison, Search
from ._search.trials import first_trials
from ._typesetter.layout import Line

SECONDS_PER_STAGE = 8.0
_FEWEST_COMPARISONS = 8


@dataclass(frozen=True)
class Outcome:
    """The result of a check.

    A false claim has `comparisons`, and the first is the counterexample to show. An undecided one
    has an `obstacle`: a clause for the user that says why. So has a misshapen one, in which the
    shapes of arrays do not fit. It is `stopped` if a limit of time or memory struck, so that
    another try could end differently, and it must not be cached.
    """

    verdict: Literal["proved", "tested", "false", "misshapen", "undecided"]
    comparisons: Sequence[Comparison] = ()
    obstacle: str = ""
    stopped: bool = False

    @property
    def holds(self) -> bool:
        return self.verdict in ("proved", "tested")


class Method(NamedTuple):
    """How one kind of claim is searched and proved."""

    search: Callable[[Claim], Search]
    prove: Callable[[Claim], bool]


_STOPPED = Outcome("undecided", (), "it is too large to check in the time allowed", stopped=True)


def check(
    left: sp.Expr,
    right: sp.Expr,
    given: Sequence[sp.Rel],
    context: Sequence[sp.Expr] = (),
    *,
    is_answer: bool = False,
    follows: bool = False,
    method: Method | None = None,
) -> Outcome:
    """Decide whether `left` equals `right`, wherever both have a value.

    `context` holds the earlier lines of a chain. With `is_answer`, `left` is refused if it is
    undefined at some index where `right` is defined. With `follows`, the claim is a consequence of
    proved steps, so the quick search runs and the prover does not. A `method` decides some other
    relation than equality.
    """
    with sp.evaluate(True):
        try:
            with deadline(SECONDS_PER_STAGE):
                lowered = lower([left, right], given)
                scalars = list(filter(lowered.leaves_alone, context))
                claim = Claim(lowered.lines[0], lowered.lines[1], lowered.given, scalars)
            follows = follows and not _has_other_indices(context, left, right)
            decide = partial(_outcome, claim, lowered, is_answer, follows)
            if method:
                return decide(method)
            key = check, as_read(claim), is_answer, follows
            return once(key, lambda: decide(Method(Search, prove)))
        except ShapeError as error:
            return Outcome("misshapen", obstacle=str(error))
        except Unsupported as error:
            return Outcome("undecided", obstacle=str(error))
        except LIMITS:
            return _STOPPED


def _outcome(
    claim: Claim, lowered: Lowered, is_answer: bool, follows: bool, method: Method
) -> Outcome:
    with deadline(SECONDS_PER_STAGE):
        search = method.search(claim)
        agreed = search.try_small_cases() and search.find_a_point()
    if agreed and (obstacle := _lack_of_value(search, is_answer)):
        return Outcome("undecided", obstacle=obstacle)
    return _decide(search, lowered, follows, method) if agreed else _refutation(search)


def _has_other_indices(lines: Sequence[sp.Expr], *ends: sp.Expr) -> bool:
    """Whether a line has a free index that the ends lack. Its range could be empty."""
    others = sp.Tuple(*lines).free_symbols - sp.Tuple(*ends).free_symbols
    return any(isinstance(symbol, sp.Idx) for symbol in others)


def _decide(search: Search, lowered: Lowered, follows: bool, method: Method) -> Outcome:
    """If the prover is stopped, only a counterexample decides: more time might find a proof."""
    proved = None
    with suppress(*LIMITS), deadline(SECONDS_PER_STAGE):
        proved = follows or any(map(method.prove, lowered.for_proof(search.claim)))
    if proved:
        return Outcome("proved")
    with deadline(2 * SECONDS_PER_STAGE):
        agreed = search.try_hard_cases()
    if not agreed:
        return _refutation(search)
    if proved is None:
        return _STOPPED
    if len(search.comparisons) < _FEWEST_COMPARISONS:
        return Outcome("undecided", obstacle="no proof was found, and too few points to test it at")
    for size in search.claim.sizes:
        is_free = search.claim.bounds((size, 0)).integers()[1] > 1
        if is_free and all(comparison.sizes[size] == 1 for comparison in search.comparisons):
            return Outcome("undecided", obstacle=f"the givens were met only where {size} = 1")
    return Outcome("tested")


def _refutation(search: Search) -> Outcome:
    """The claim is already refuted. The time is for finding a rounder counterexample."""
    with suppress(*LIMITS), deadline(SECONDS_PER_STAGE / 2):
        return Outcome("false", [search.counterexample(), *search.comparisons])
    first = next(comparison for comparison in search.comparisons if not comparison.agree)
    return Outcome("false", [first, *search.comparisons], stopped=True)


def _lack_of_value(search: Search, is_answer: bool) -> str:
    """Say why too little was compared to accept the claim, or return "".

    If no point obeys the givens and gives both sides a value, any claim is vacuously true.
    """
    if not search.points_found:
        facts = "; ".join(Line(fact.written).plain() for fact in search.claim.facts)
        return f"too few points obey the givens, since none was found for: {facts}"
    if not search.comparisons:
        return "at no point that obeys the givens do both sides have a value"
    gaps = dict(reversed(search.left_gaps))
    small, _, larger, _ = first_trials(search.claim)
    if is_answer and small in gaps and larger in gaps:
        place = ", ".join(
            f"{index} = {value}" for index, value in sorted(gaps[small].items(), key=str)
        )
        return f"it has no value{' at ' * bool(place)}{place}, where the expected one has"
    return ""
