"""Settle how a typed working is to be read, and judge it."""

from collections.abc import Callable, Collection
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

import sympy as sp

from .._check import check
from .._lowering.slopes import slope_of
from .._parser import Unreadable, Vocabulary
from .._parser.declarations import Declared, read_declarations, readings
from .._parser.working import Draft, Side, Statement, draft
from .._parser.working.estimates import without_estimates
from .conventions import rereadings
from .judged import Judged
from .minus_signs import Joined, best_joined
from .statements import judge
from .steps import Judge

JudgeFor = Callable[[tuple[sp.Rel, ...]], Judge]

_draft = lru_cache(maxsize=8)(draft)


class Checked(NamedTuple):
    """What was `found` in a typed working, with its letters read as `declared`.

    If another reading would get another verdict, nothing is found, and there is a `question`.
    Either of the `choices`, added to the givens, answers it.
    """

    found: Judged
    declared: Declared
    question: str = ""
    choices: tuple[str, ...] = ()


def preview(working: str, given: str = "") -> Checked:
    """The likeliest reading, with nothing checked."""
    drafted = _draft(working, given)
    declared = read_declarations(drafted.given, drafted.page.formulas)
    return Checked(Judged(_statements(drafted, declared, None)), declared)


def judge_text(working: str, given: str, judge_for: JudgeFor, most: int | None = None) -> Checked:
    """`judge_for` makes a judge from the givens. `most` is as in `judge`."""
    plain, first = without_estimates(working, given)
    with suppress(Unreadable):
        if first and _supposes(checked := _judge_as_typed(plain, given, judge_for, None), first):
            return checked if most is None else _judge_as_typed(plain, given, judge_for, most)
    return _judge_as_typed(working, given, judge_for, most)


def _supposes(checked: Checked, line: int) -> bool:
    """Whether something is being solved by that line, so that θ̂ there is the θ above it."""
    solving = (f for f in checked.found.findings if f.kind == "equation")
    return any(finding.right.line <= line for finding in solving)


def _judge_as_typed(working: str, given: str, judge_for: JudgeFor, most: int | None) -> Checked:
    drafted = _draft(working, given)
    declared, *others = readings(drafted.given, drafted.page.formulas)
    found = _settled(drafted, declared, judge_for, most)

    def quietly(given: tuple[sp.Rel, ...]) -> Judge:
        """Under a wrong working, it matters only whether another reading is right."""
        return replace(judge_for(given), advises=found.verdict == "right")

    for other in others if found.verdict in ("right", "wrong") and not found.more else ():
        with suppress(Unreadable):
            is_tried = found.fault or not other.is_unlikely
            if is_tried and _is_overturned(found, _settled(drafted, other, quietly, None)):
                question = _question(found, declared, other)
                return Checked(Judged(found.statements), declared, *question)
    is_wrong = found.verdict == "wrong" and not found.more
    for statements, words in rereadings(found.statements, working + given) if is_wrong else ():
        if _is_overturned(found, judge(statements, quietly(tuple(declared.given)))):
            line = found.fault and found.fault.right.line
            doubt = f"Line {line} holds only if {words}."
            return Checked(Judged(found.statements), declared, doubt)
    return Checked(found, declared)


def _is_overturned(found: Judged, other: Judged) -> bool:
    """A reading in which the shapes do not fit is not what the writer of a right working meant."""
    if found.fault:
        so_far = [f for f in other.findings if f.right.start <= _failing(found)]
        return bool(so_far) and not any(finding.is_bad for finding in so_far)
    fits = all(finding.outcome.verdict != "misshapen" for finding in other.findings)
    return fits and other.verdict == "wrong"


def _question(found: Judged, declared: Declared, other: Declared) -> tuple[str, tuple[str, ...]]:
    ours, theirs = ([x.declaration for x in one.inferred] for one in (declared, other))
    if ours == theirs:
        ours, theirs = map(_matrices, (declared, other))
    cases = [
        "; ".join(words for words in one if words not in rest)
        for one, rest in ((ours, theirs), (theirs, ours))
    ]
    right, wrong = (x or "nothing more" for x in cases[:: 1 if found.verdict == "right" else -1])
    return (
        f"Which do you mean? This is right given “{right}”, and wrong given “{wrong}”. "
        "Add the one that you mean to the givens."
    ), tuple(filter(None, cases))


def _matrices(declared: Declared) -> list[str]:
    matrices = (s for s in declared.symbols if isinstance(s, sp.Indexed) and s.rank == 2)
    return [f"{m.base} is {m.indices[0].upper}×{m.indices[1].upper}" for m in matrices]


def _statements(
    drafted: Draft, declared: Declared, joined: Collection[int] | None
) -> list[Statement]:
    def with_givens(side: Side) -> Side:
        if not side.conditions:
            return side
        more = read_declarations(
            "\n".join([drafted.given, *side.conditions]), drafted.page.formulas
        )
        return side._replace(given=tuple(fact for fact in more.given if fact not in declared.given))

    read = drafted.read(Vocabulary(declared.symbols, given=declared.given), joined)
    return [one._replace(sides=tuple(map(with_givens, one.sides))) for one in read]


def _settled(drafted: Draft, declared: Declared, judge_for: JudgeFor, most: int | None) -> Judged:
    """If no way to read the minus signs holds, take the one that gets furthest, or the preview."""

    def judged(joined: Collection[int], most: int | None = None) -> Judged:
        by = judge_for(_without_known_slopes(tuple(declared.given)))
        by.undeclared = {letter.name for letter in declared.inferred}
        return judge(_statements(drafted, declared, joined), by, most)

    def holds(found: Judged, joined: Joined) -> bool:
        return not found.fault and bool(found.findings or not joined)

    def beside(found: Judged, _: Joined) -> list[int]:
        starts = [side.start for side in found.sides if side.start >= _failing(found)]
        return [place for place in starts[:2] if place in drafted.doubts]

    def rank(found: Judged, _: Joined) -> tuple[int, bool]:
        return _failing(found), found.statements == _statements(drafted, declared, None)

    if not drafted.doubts:
        return judged((), most)
    return judged(best_joined(drafted.page.text, judged, holds, beside, rank)[1], most)


@lru_cache(maxsize=8)
def _without_known_slopes(given: tuple[sp.Rel, ...]) -> tuple[sp.Rel, ...]:
    """Beside a formula for σ, σ′ = σ(1 − σ) says nothing, and the search cannot solve it."""
    slopes = [fact for fact in given if fact.is_Equality and slope_of(fact.lhs)[1]]
    others = [fact for fact in given if fact not in slopes]
    known = [fact for fact in slopes if check(fact.lhs, fact.rhs, others).verdict == "proved"]
    return tuple(fact for fact in given if fact not in known)


def _failing(found: Judged) -> int:
    return found.fault.right.start if found.fault else -1
