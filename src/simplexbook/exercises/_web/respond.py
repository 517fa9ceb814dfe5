"""Answer a web page's requests, with the same objects that mark in a notebook."""

import io
import json
from collections.abc import Callable
from contextlib import redirect_stderr, redirect_stdout
from functools import lru_cache, partial
from typing import Any

from simplexbook.algebra._api import Unreadable

from .._feedback.limit import in_time
from .._feedback.mark import Mark, as_read, refused, unread
from .._feedback.reading import NotAlgebra
from .._kinds.algebra import Algebra
from .._kinds.code import Code
from .._kinds.exercise import Exercise
from .._kinds.numbers import Number
from .._kinds.solve import Solve
from . import practice as _practice
from . import scratchpad as _scratchpad
from . import unmarked as _unmarked
from .entries import with_entries

LONGEST_ANSWER = 20_000


class _Output(io.StringIO):
    def __init__(self, echo: Callable[[str], object]) -> None:
        super().__init__()
        self._echo = echo

    def write(self, text: str) -> int:
        self._echo(text)
        return super().write(text)


def respond(request: str, echo: Callable[[str], object] = lambda text: None) -> str:
    """Take a JSON object with an `action`, and return one with the reply.

    A reader's code has no time limit here, because the page stops it. What it prints is passed to
    `echo` at once, and is also the `output` of the reply to a "mark".
    """
    fields = json.loads(request)
    name = fields.pop("action")
    action = partial(ACTIONS[name], **fields)
    runs_code = fields.get("exercise", {}).get("kind") == Code._kind
    try:
        with redirect_stdout(output := _Output(echo)), redirect_stderr(output):
            reply = action() if runs_code else in_time(action)
    except Unreadable as error:
        reply = unread(error)
    except NotAlgebra as error:
        reply = refused(str(error))
    data = reply.to_data() if isinstance(reply, Mark) else reply
    return json.dumps(data | {"output": output.getvalue()} if name == "mark" else data)


def _mark(exercise: dict[str, Any], answer: str, round: int = 0) -> dict[str, Any]:
    """Reply with `verdict`, `reading`, `html` and `text`."""
    if len(answer) > LONGEST_ANSWER:
        return refused(f"An answer may have {LONGEST_ANSWER:,} characters.").to_data()
    asked = _loaded(json.dumps(exercise))
    if isinstance(asked, Number):
        asked._round = round
    mark = asked._check(answer)
    return (
        with_entries(mark, asked._given) if isinstance(asked, Algebra | Solve) else mark.to_data()
    )


def _read(exercise: dict[str, Any], answer: str) -> dict[str, str]:
    """Typeset algebra as it is being typed, or say why it cannot be read. Nothing is checked."""
    asked = _loaded(json.dumps(exercise))
    if isinstance(asked, Solve):
        return asked._preview(answer).to_data()
    assert isinstance(asked, Algebra)
    return as_read(asked._read(answer)).to_data()


def _pose(exercise: dict[str, Any], round: int) -> dict[str, Any]:
    """Reply with a round of a numeric exercise, as the page holds its first few."""
    asked = _loaded(json.dumps(exercise))
    assert isinstance(asked, Number)
    return asked._round_at(round)


@lru_cache(maxsize=32)
def _loaded(data: str) -> Exercise:
    return Exercise._from_data(json.loads(data))


ACTIONS: dict[str, Callable[..., dict[str, Any]]] = {
    "mark": _mark,
    "read": _read,
    "pose": _pose,
    "homework.read": _unmarked.read,
    "practice.read": _practice.read,
    "practice.entries": _practice.entries,
    "practice.mark": _practice.mark,
    "practice.help": _practice.help_with,
    "scratchpad.read": _scratchpad.read,
    "scratchpad.check": _scratchpad.check,
    "scratchpad.export": _scratchpad.export,
}
