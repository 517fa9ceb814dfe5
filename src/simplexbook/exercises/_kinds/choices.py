"""Exercises with a few possible answers. The reply to each is worked out in advance."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import partial
from itertools import groupby
from typing import Any, NamedTuple

import numpy as np
import sympy as sp
from sympy.core.parameters import global_parameters

from simplexbook.algebra._api import (
    Judge,
    Line,
    Status,
    as_expression,
    as_relations,
    check,
    claim_in_words,
    html_text,
    judge_text,
    preview,
    stated,
    stated_for,
    that_apply,
    wrapping_math,
)

from .._feedback.mark import Mark, Note, quoted, said, tell
from .._feedback.own_working import notes_on
from .._feedback.working import example_note
from .exercise import Exercise
from .typed import as_text

_DIGITS = {"zero": "0", "one": "1", "two": "2"}
_OPTIONAL = {"a", "the", "it", "they", "is", "are", "near", "about", "toward"}


class Choice(Exercise):
    """A prediction. `options` maps each answer to what its chooser is told, and one is `right`."""

    _kind = "choice"

    def __init__(
        self, number: str, options: Mapping[str, str], *, right: str, hints: Sequence[str]
    ) -> None:
        if right not in options:
            raise ValueError(f"right is {right!r}; pass one of the options {list(options)}")
        marks = {
            option: tell("right", f"Correct. {why}")
            if option == right
            else tell("wrong", f"Not yet. {why}")
            for option, why in options.items()
        }
        self._declare(number, hints, replies=_stored(marks))

    def _prompt(self) -> Note:
        *first, last = (f'"{reply["answer"]}"' for reply in self.data["replies"])
        return said(f"Answer {', '.join(first)} or {last}.")

    def _mark(self, answer: object) -> Mark:
        if isinstance(answer, bool | np.bool_):
            answer = "yes" if answer else "no"
        words = _words(str(answer))
        replies = self.data["replies"]
        found = [reply for reply in replies if _words(reply["answer"]) == words]
        found = found or [r for r in replies if _is_short_for(words, _words(r["answer"]))]
        return _restored(found[0]) if len(found) == 1 else Mark("unread", [self._prompt()])


class WrongLine(Exercise):
    """Find the first of `lines` that does not equal the one before. `why` says what it got wrong.

    `given` is as in a `Derivation`. Declare it inside `as_written()`, since the lines are shown.
    Or type `lines` and `given` as in the scratchpad. The lines may then also be joined by
    inequalities, or be equations under one another. `hints` open one at a time.
    """

    _kind = "wrong line"

    def __init__(
        self,
        number: str,
        lines: Sequence[sp.Expr | str] | str,
        given: Iterable[sp.Rel] | str = (),
        *,
        why: str,
        hints: Sequence[str] = (),
    ) -> None:
        is_typed = any(isinstance(line, str) for line in lines)
        shown = list((_typed_lines if is_typed else _sympy_lines)(lines, given))
        marks = {"1": tell("wrong", "Not yet: line 1 is only the starting point.")}
        for n, line in enumerate(shown[1:], start=2):
            marks[str(n)] = _mark_of_line(n, line, why, any(marks.values()))
        if not any(marks.values()):
            raise ValueError("lines has no wrong line: each one equals the one before")
        self._declare(
            number,
            hints,
            lines=[line.html for line in shown],
            plain=[line.plain for line in shown],
            replies=_stored(marks),
        )

    def _prompt(self) -> Note:
        return said(f"Answer with a line number, from 2 to {len(self.data['lines'])}.")

    def _read(self, answer: object) -> int | Mark:
        """The line's number, or why there is none."""
        typed = re.fullmatch(r"(?:line)?\s*#?\(?(\d+)(?:\.0?|\))?", str(answer).strip().lower())
        numbers = map(str, range(1, len(self.data["lines"]) + 1))
        return int(typed[1]) if typed and typed[1] in numbers else Mark("unread", [self._prompt()])

    def _mark(self, answer: object) -> Mark:
        line = self._read(answer)
        return line if isinstance(line, Mark) else _restored(self.data["replies"][line - 1])

    def __repr__(self) -> str:
        rows = (f"{n}. {line}" for n, line in enumerate(self.data["plain"], start=1))
        return "\n".join([*rows, super().__repr__()])

    def _repr_mimebundle_(self, **options: Any) -> dict[str, Any]:
        bundle = super()._repr_mimebundle_(**options)
        row = '<div style="display:flex;align-items:center;gap:.8em"><span>{}.</span>{}</div>'
        rows = "".join(row.format(*pair) for pair in enumerate(self.data["lines"], start=1))
        return bundle | {"text/html": f'<div class="derivation">{rows}</div>{bundle["text/html"]}'}


class _Shown(NamedTuple):
    """A line to choose. `evidence` shows that it fails."""

    html: str
    plain: str
    status: Status
    evidence: Sequence[Note] = ()


def _sympy_lines(lines: Any, given: Any) -> Iterator[_Shown]:
    shown = [Line(as_expression(line, "line"), not global_parameters.evaluate) for line in lines]
    exprs, facts = [line.expr for line in shown], as_relations(given)
    facts += that_apply(stated(), exprs, facts)
    for n, line in enumerate(shown, start=1):
        typeset = wrapping_math(line.latex_terms()), line.plain()
        if n == 1 or (outcome := check(line.expr, exprs[n - 2], facts)).holds:
            yield _Shown(*typeset, "follows")
        elif outcome.verdict == "undecided":
            raise ValueError(f"line {n} can be neither proved nor evaluated: {outcome.obstacle}")
        else:
            example = example_note(outcome, [f"line {n} is", f"line {n - 1} is"])
            yield _Shown(*typeset, "fails", [example])


def _typed_lines(lines: Any, given: Any) -> Iterator[_Shown]:
    working = "\n".join(filter(str.strip, as_text("lines", lines).splitlines()))
    given = as_text("given", given)
    ranges = stated_for(preview(working, given).declared.symbols)
    found, _, question, _ = judge_text(working, given, partial(Judge, ranges=ranges))
    if question:
        raise ValueError(question)
    for n, (number, rows) in enumerate(groupby(found.rows(), lambda row: row.number), start=1):
        parts = [row.line for row in rows]
        own = [f for f in found.findings if f.right.line == number]
        bad = next((f for f in own if f.is_bad), None)
        if bad and (bad.status == "unchecked" or n == 1):
            words = claim_in_words(bad, found.statements)[0]
            raise ValueError(f"{words}; the wrong line has to be false, and after the first")
        if n != number:
            raise ValueError(f"line {n} has no step of its own; give each step one line")
        reason = "; ".join(filter(None, (part.reason for part in parts)))
        html = wrapping_math([term for part in parts for term in part.latex_row()])
        html += f"<small>{html_text(reason)}</small>" * bool(reason)
        plain = " ".join(map(Line.plain_row, parts)) + f"  # {reason}" * bool(reason)
        if bad:
            notes = list(notes_on(bad, found, with_cause=False))
            yield _Shown(html, plain, "fails", notes[1:] or [quoted(f"{bad.outcome.obstacle}.")])
        else:
            is_claim = own and all(f.status != "supposed" for f in own)
            yield _Shown(html, plain, "follows" if is_claim else "supposed")


def _mark_of_line(n: int, line: _Shown, why: str, found: bool) -> Mark:
    """The reply to choosing line `n`. `found` says whether an earlier line is wrong."""
    if line.status == "supposed":
        return tell("wrong", f"Not yet: line {n} is supposed or defined, so it claims nothing.")
    if line.status == "follows":
        return tell("wrong", f"Not yet: line {n} does follow from line {n - 1}.")
    if found:
        return tell("wrong", "Not yet: that line is wrong, but so is an earlier one.")
    return Mark("right", [said(f"Correct: line {n} does not follow. {why}"), *line.evidence])


def _words(text: str) -> list[str]:
    """Split into words, numbers and signs. Only quotes, commas and a final stop are left out."""
    plain = text.lower().strip().rstrip(".!").replace("towards", "toward")
    plain = re.sub(r"\b(?:zero|one|two)\b", lambda word: _DIGITS[word[0]], plain)
    return re.findall(r"\d*\.?\d+|[^\W\d]+|[^\s,\"'`$“”‘’]", plain)


def _is_short_for(words: list[str], option: list[str]) -> bool:
    """Whether `words` end `option`, and what they leave out cannot change its meaning."""
    return bool(words) and option[-len(words) :] == words and {*option[: -len(words)]} <= _OPTIONAL


def _stored(marks: Mapping[str, Mark]) -> list[dict[str, Any]]:
    return [
        {"answer": answer, "notes": [list(note) for note in mark.notes], **mark.to_data()}
        for answer, mark in marks.items()
    ]


def _restored(reply: Mapping[str, Any]) -> Mark:
    return Mark(reply["verdict"], [Note(*note) for note in reply["notes"]])
