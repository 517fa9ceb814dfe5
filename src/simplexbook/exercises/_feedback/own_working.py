"""Tell the reader what was found in a working of their own."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import sympy as sp

from simplexbook.algebra._api import (
    LATEX,
    PLAIN,
    Checked,
    Declared,
    Finding,
    Judge,
    Judged,
    Unreadable,
    claim_in_words,
    html_given,
    judge_text,
    understood,
    where_they_agree,
)

from .causes import cause
from .causes.matrices import of_matrices
from .limit import finished, in_time
from .mark import Mark, Note, quoted, said, unread
from .reading import with_backslashes
from .working import example_note


@dataclass(frozen=True, repr=False)
class WorkingMark(Mark):
    """The mark for a working. It is `proved` if every step is. `line` is the first bad one."""

    proved: bool = False
    line: int | None = None


def check_working(working: str, given: str = "") -> WorkingMark:
    r"""Check a working of your own, as the scratchpad does. The result is true if it is right.

    `given` holds the givens, as text. Letters that it does not declare are inferred.

    The `verdict` is "right", "wrong", "unfinished" (there is no step yet) or "unread". It is
    `proved` if every step is proved. `line` is the first bad line, counted from 1, or None.

    >>> mark = check_working("(a + b)^2 \n = (a + b)(a + b) \n = a^2 + b^2")
    >>> mark.verdict, mark.line
    ('wrong', 3)
    """
    for name, text in (("working", working), ("given", given)):
        if not isinstance(text, str):
            raise TypeError(f"{name} is {text!r}, of type {type(text).__name__}; pass a string")
    try:
        mark = in_time(lambda: mark_of(checked(working, given)))
    except Unreadable as error:
        mark = unread(error)
    return mark if isinstance(mark, WorkingMark) else WorkingMark(**vars(mark))


def checked(working: str, given: str, most: int | None = None) -> Checked:
    reader = partial(Judge, is_answer=True)
    result = judge_text(with_backslashes(working), with_backslashes(given), reader, most)
    findings = _with_shapes_doubted(result.found.findings, result.declared)
    return result._replace(found=result.found._replace(findings=findings))


def _with_shapes_doubted(findings: Sequence[Finding], declared: Declared) -> list[Finding]:
    """Inferred shapes that do not fit may have been misread, unless a usual slip explains it.

    Then nothing is called wrong. Under an equation that is being solved, they have fitted so far.
    """
    first = next((f for f in findings if f.status in ("fails", "supposed")), None)
    if not first or first.outcome.verdict != "misshapen":
        return list(findings)
    left, right = first.left.expr, first.right.expr
    guessed = {letter.name for letter in declared.inferred if letter.kind not in ("index", "size")}
    names = ", ".join(sorted(guessed & {str(s) for s in sp.Tuple(left, right).atoms(sp.Symbol)}))
    if not names or (left != right and any(of_matrices(right, [left], first.given))):
        return list(findings)
    doubt = first.undecided(f"{first.outcome.obstacle}. Correct it, or declare {names}")
    later = "it depends on how the line above is read"
    return [
        doubt if f is first else f.undecided(later) if f.status == "fails" else f for f in findings
    ]


def shown(found: Judged, verdict: Any = "unread", *notes: Note, **more: Any) -> WorkingMark:
    """A mark that shows each row of `found`, under the number of its typed line."""
    rows = [row for row in found.rows() if row.number]
    reading = [(row.line, row.status) for row in rows]
    return WorkingMark(verdict, notes, reading, [row.number for row in rows], **more)


def mark_of(result: Checked) -> WorkingMark:
    found, declared, question, _ = result
    if found.more or question:
        return shown(found, "unread", *[quoted(question)] * bool(question))
    notes = [*map(said, _summary(found)), *all_notes(found), *map(said, _cautions(found))]
    if inferred := "; ".join(letter.declaration for letter in declared.inferred):
        notes.append(quoted(f"Taken from how the letters are used: {inferred}."))
    if facts := html_given(understood([side.expr for side in found.sides], declared.given)):
        notes.append(Note("", facts))
    line = found.fault.right.line if found.fault else None
    return shown(found, found.verdict, *notes, proved=found.is_proved, line=line)


def all_notes(found: Judged) -> list[Note]:
    for finding in found.findings:
        finished(finding.outcome)
    return list(dict.fromkeys(note for each in found.findings for note in notes_on(each, found)))


def _summary(found: Judged) -> Iterator[str]:
    if found.fault:
        return
    if found.verdict == "unfinished" and len(found.sides) == 1 and not found.statements[0].name:
        yield "That is one line. Add another under it, which you think is equal to it."
    elif found.verdict == "unfinished":
        yield "The last line claims nothing that can be checked. Add one that you think follows."
    elif found.is_proved:
        yield "Every step is proved, for every size."
    elif found.verdict == "right":
        words = "A line marked ≈ is not proved, but agrees at every size and point that was tried."
        yield f"No step fails. {words}"


def _cautions(found: Judged) -> Iterator[str]:
    """Say what has not been checked, and what does not follow."""
    for finding in found.findings:
        if finding.status == "supposed":
            yield (
                f"Line {finding.right.line} does not always hold. It is supposed, "
                "and the lines under it are checked only where it does."
            )
    for statement in found.statements:
        if statement.name:
            yield (
                f"Line {statement.sides[0].line} begins with a name that nothing defines, "
                "so its first equals sign is taken as a definition, and is not checked."
            )
    for statement in found.mixed:
        yield (
            f"The chain from line {statement.sides[0].line} to line {statement.sides[-1].line} "
            "holds both ≤ and ≥, so it says nothing about how its two ends compare."
        )


def notes_on(finding: Finding, found: Judged, with_cause: bool = True) -> Iterator[Note]:
    outcome, (headline, names) = finding.outcome, claim_in_words(finding, found.statements)
    if finding.is_bad:
        yield quoted(f"Not yet: {headline}." if finding.status == "fails" else f"L{headline[1:]}.")
    lead = f"Line {finding.right.line}: " * (not finding.is_bad)
    for words, plain in zip(*map(finding.sentences, (LATEX, PLAIN)), strict=True):
        yield said(lead + words, lead + plain)
    if finding.status != "fails" or finding.kind == "equation":
        return
    if finding.sign == "=":
        left, right = finding.left.expr, finding.right.expr
        is_step = finding.kind in ("step", "shape") and finding.left != finding.right
        why = cause(right, [left], finding.given) if is_step and with_cause else None
        yield from [why] if why else ()
        if outcome.comparisons and not why:
            yield from map(said, where_they_agree(outcome.comparisons))
    if outcome.comparisons:
        first, second = names[::-1] if finding.sign == "=" else names
        yield example_note(outcome, [f"{first} is", f"and {second} is"])
