"""Limit the time of a whole reply, however many lines and checks it takes."""

from collections.abc import Callable
from typing import TypeVar

from simplexbook.algebra._api import LIMITS, Outcome, OutOfTime, Unsupported, deadline

from .mark import Mark, refused, tell

T = TypeVar("T")

SECONDS_PER_REPLY = 25.0
_TOO_LARGE = "This is too large to check in the time allowed. Try smaller or fewer steps."


def in_time(reply: Callable[[], T]) -> T | Mark:
    """Return `reply()`, or a mark that decides nothing if a limit stops it."""
    try:
        with deadline(SECONDS_PER_REPLY):
            return reply()
    except LIMITS:
        return tell("unread", _TOO_LARGE)
    except Unsupported as error:
        return refused(f"This cannot be checked: {error}.")


def finished(outcome: Outcome) -> Outcome:
    """Give up the reply if a limit left `outcome` undecided, so that nothing is drawn from it."""
    if outcome.stopped and outcome.verdict == "undecided":
        raise OutOfTime
    return outcome
