"""Mark a reader's own steps from the first line of a book's derivation to its last."""

import json
from collections import Counter
from collections.abc import Sequence
from functools import lru_cache
from itertools import takewhile
from typing import Any, NamedTuple

import sympy as sp

from simplexbook.algebra._api import (
    Line,
    arrays,
    from_data,
    html_text,
    without_remarks,
    wrapping_math,
)

from .._feedback.argument import Argument
from .._feedback.forms import canonical, is_as_simple, length
from .._feedback.mark import Mark, arrived, as_read, said, with_notes, with_remarks
from .._feedback.minus_signs import settled
from .._feedback.reading import open_indices, read_answer, vocabulary_of
from .._feedback.report import failure, reading_of, unchecked_names
from .._feedback.steps import Trace, trace
from .._feedback.working import Chain
from .._kinds.symbols import symbols_of
from .entries import with_entries

_LEAP = "That was one leap. Add a step in between, and it counts as solved."
_NO_REASON = "the book gives no reason for this step"


class Attempt(NamedTuple):
    """`good` are the lines that lead on from the start. If it `is_open`, a line can go under it."""

    mark: Mark
    is_leap: bool = False
    good: Sequence[Line] = ()
    is_open: bool = True


class Practice:
    """A derivation to practise. `chain` is the JSON that a `Derivation` stores in its output."""

    def __init__(self, chain: str) -> None:
        data = json.loads(chain)
        with sp.evaluate(True):
            exprs = [from_data(line) for line in data["lines"]]
            self.given = [from_data(fact) for fact in data["given"]]
            free = open_indices(sp.Tuple(*exprs))
            typed = [from_data(symbol) for symbol in data.get("symbols", ())]
            names = typed or symbols_of(exprs, self.given)
            self.vocabulary = vocabulary_of(names, free, self.given, in_entries=not typed)
        self.lines = list(map(Line, exprs, data["as_written"], ["", *data["reasons"]]))

    def read(self, answer: str) -> list[Line]:
        return read_answer(without_remarks(answer)[0], self.vocabulary, self.given).lines

    def attempt(self, answer: str) -> Attempt:
        working, remarks = without_remarks(answer)
        found = self.follow(working)
        main = [found.written.lines[n - 1] for n in found.main[1:]]
        is_open = not found.fault and found.main[-1] == len(found.written.lines)
        return Attempt(with_remarks(self.mark(found), remarks), self.is_leap(found), main, is_open)

    def follow(self, answer: str) -> Trace:
        chain = Chain([self.lines[0].expr], self.given)
        return settled(
            lambda joined: read_answer(answer, self.vocabulary, self.given, joined),
            lambda written: trace(written, chain, self.has_arrived),
        )

    def mark(self, found: Trace) -> Mark:
        if found.fault:
            return failure(found, "the line that you start from")
        if not self.has_arrived(found.answer.expr):
            words = "Every line so far follows. Go on until you reach the last line as it is shown."
            return Mark("unfinished", [said(words)], reading_of(found))
        notes = [arrived(found.proved), *[said(_LEAP)] * self.is_leap(found)]
        return Mark("right", [*notes, *unchecked_names(found)], reading_of(found))

    def is_leap(self, found: Trace) -> bool:
        """Whether the reader gave only the last line, which is shown, of three steps or more."""
        lines = (found.written.lines[n - 1].expr for n in found.main[1:])
        steps = {canonical(line) for line in lines if not self.has_arrived(line)}
        return len(self.lines) > 3 and steps <= {canonical(self.lines[0].expr)}

    def has_arrived(self, line: sp.Expr) -> bool:
        """Whether `line` has the form of the book's last line, with no more left to work out."""
        return is_as_simple(line, self.lines[-1].expr)

    def next_line(self, lines: Sequence[Line]) -> Line:
        """The book's line after the one that the reader's last line most resembles."""
        if not lines:
            return self.lines[1]
        here, seen = lines[-1], {line.plain() for line in lines}

        def distance(n: int) -> tuple[int, int, int]:
            ours, theirs = _subexpressions(self.lines[n].expr), _subexpressions(here.expr)
            apart = (ours - theirs).total() + (theirs - ours).total()
            return apart, abs(length(self.lines[n].expr) - length(here.expr)), n

        nearest = min(range(len(self.lines)), key=distance)
        later = (line for line in self.lines[nearest + 1 :] if self._round_trip(line) not in seen)
        return next(later, self.lines[-1])

    def _round_trip(self, line: Line) -> str:
        """The line's text once printed and parsed again, to compare with what a reader typed."""
        return self.read(line.plain())[-1].plain()

    def revealed(self, line: Line) -> list[Line]:
        return [line._replace(sign="=")]


class ArgumentPractice(Practice):
    """A derivation that holds inequalities, or equations under one another."""

    def __init__(self, chain: str) -> None:
        super().__init__(chain)
        data = json.loads(chain)
        signs = zip(self.lines, ["", *data["signs"]], strict=True)
        self.lines = [line._replace(sign=sign) for line, sign in signs]
        goal, supposed = (list(map(from_data, data[key])) for key in ("goal", "supposed"))
        self.argument = Argument(self.lines[0].expr, goal, self.given, self.vocabulary, supposed)

    def read(self, answer: str) -> list[Line]:
        return self.argument.read(answer)

    def attempt(self, answer: str) -> Attempt:
        found = self.argument.follow(answer)
        mark = self.argument.mark(found)
        is_leap = len(self.lines) > 3 and self.argument.is_leap(found)
        if mark and is_leap:
            mark = with_notes(mark, said(_LEAP))
        stop = found.fault.right.line if found.fault else float("inf")
        good = [row.line for row in found.rows() if 0 < row.number < stop]
        return Attempt(mark, is_leap, good, not found.fault)

    def revealed(self, line: Line) -> list[Line]:
        """The cases of “x = 0 or x = 3” hold only together."""
        n = self.lines.index(line)
        while self.lines[n].sign == "or":
            n -= 1
        return [self.lines[n], *takewhile(lambda other: other.sign == "or", self.lines[n + 1 :])]

    def _round_trip(self, line: Line) -> str:
        return line.plain()


def _subexpressions(expr: sp.Expr) -> Counter[sp.Basic]:
    """Count each subexpression of the canonical form."""
    walk = sp.preorder_traversal(canonical(expr))
    parts: Counter[sp.Basic] = Counter()
    for part in walk:
        parts[part] += 1
        if isinstance(part, (sp.Idx, sp.Indexed, arrays.Array)):
            walk.skip()
    return parts


@lru_cache(maxsize=32)
def _cached_practice(chain: str) -> Practice:
    return (ArgumentPractice if "goal" in json.loads(chain) else Practice)(chain)


def read(chain: str, answer: str) -> dict[str, str]:
    return as_read(_cached_practice(chain).read(answer)).to_data()


def entries(chain: str) -> dict[str, Any]:
    """The book's own lines, `unfolded`."""
    practice = _cached_practice(chain)
    return with_entries(as_read(practice.lines), practice.given)


def mark(chain: str, answer: str) -> dict[str, Any]:
    """The mark, and `leap`, which keeps a right answer from counting as solved."""
    practice = _cached_practice(chain)
    attempt = practice.attempt(answer)
    return with_entries(attempt.mark, practice.given) | {"leap": attempt.is_leap}


def help_with(chain: str, answer: str) -> dict[str, Any]:
    """Give a `hint` and the book's next `line`, to come after the reader's last correct line.

    `typed` is that line with its sign, as text. It `fits` if it can be added under `answer`.
    """
    practice = _cached_practice(chain)
    so_far, _, good, is_open = practice.attempt(answer) if answer.strip() else Attempt(as_read([]))
    lines = practice.revealed(practice.next_line(good))
    statuses = [status for _, status in so_far.reading]
    numbers = [*(so_far.numbers or range(1, len(statuses) + 1))]
    number = numbers[statuses.index("fails")] if "fails" in statuses else max([0, *numbers]) + 1
    reason = "; ".join(filter(None, (line.reason for line in lines))) or _NO_REASON
    return {
        "verdict": so_far.verdict,
        "hint": f"For line {number}: <em>{html_text(reason)}</em>",
        "line": wrapping_math([term for line in lines for term in line.latex_row()]),
        "typed": " ".join(map(Line.plain_row, lines)),
        "fits": is_open,
    }
