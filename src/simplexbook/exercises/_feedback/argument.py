"""Mark a reader's way from a start to a goal, by inequalities or by a run of equations."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import sympy as sp

from simplexbook.algebra._api import (
    Finding,
    Judge,
    Judged,
    Line,
    Outcome,
    Statement,
    Vocabulary,
    WorkingSide,
    check_consequence,
    judge,
    read_statements,
    relation,
)

from .forms import is_as_simple, same_form
from .limit import finished
from .mark import Mark, arrived, said
from .own_working import all_notes, shown
from .reading import with_backslashes

_IMPLIES = {"<": ("<", "<="), "<=": ("<=",), "==": ("==",)}


class Argument(NamedTuple):
    """`start` is an expression or an equation. `goal` has a relation for each case of the end.

    The reader may suppose only what follows from that which is `supposed`.
    """

    start: sp.Basic
    goal: Sequence[sp.Rel]
    given: Sequence[sp.Rel]
    vocabulary: Vocabulary
    supposed: Sequence[sp.Rel] = ()

    def drafted(self, answer: str) -> Judged:
        """The reader's statements under the start, which is line 0. Nothing is checked."""
        first, *others = read_statements(with_backslashes(answer), self.vocabulary)
        is_equation = isinstance(self.start, sp.Rel)
        sides = [WorkingSide(self.start, 0, -2)]
        if is_equation:
            sign = self.start.rel_op.replace("==", "=")
            sides = [WorkingSide(self.start.lhs, 0, -2), WorkingSide(self.start.rhs, 0, -1, sign)]
        start = Statement(tuple(sides), "set" if self.start in self.supposed else "")
        head, *rest = first.sides
        if head.sign or not (rest or head.expr == self.start):
            head = head._replace(sign=head.sign or "=")
            statements = [start._replace(sides=(*sides, head, *rest))]
        else:
            statements = [start] * is_equation + [first]
        for statement in others:
            *above, last = statements
            goes_on = same_form(statement.sides[0].expr, last.sides[-1].expr)
            if goes_on and not (statement.link or self.supposed):
                statements = [*above, last._replace(sides=last.sides + statement.sides[1:])]
            else:
                statements.append(statement)
        return Judged(statements)

    def read(self, answer: str) -> list[Line]:
        return [row.line for row in self.drafted(answer).rows() if row.number]

    def follow(self, answer: str) -> Judged:
        """Check the lines, up to the first that fails."""
        statements = self.drafted(answer).statements
        while (found := self._judged(statements)).fault and self._may_be_set(fault := found.fault):
            statements = [
                one._replace(sides=tuple(_set(x) if x == fault.right else x for x in one.sides))
                for one in statements
            ]
        return found

    def _judged(self, statements: Sequence[Statement]) -> Judged:
        by, findings = Judge(tuple(self.given), is_answer=True), []
        for finding in judge(statements, replace(by)).findings:
            if finding.status == "supposed" and not self._is_allowed(finding):
                outcome = self._from_the_supposed(finding)
                left, sign, right = finding.left, finding.sign, finding.right
                finding = (
                    by.finding("equation", left, sign, right, outcome)
                    if outcome
                    else by.step([left, right])
                )
            finished(finding.outcome)
            findings.append(finding)
            if finding.is_bad:
                break
        return Judged(statements, findings)

    def _may_be_set(self, fault: Finding) -> bool:
        """A false identity may be what the book supposes, with no word to say so."""
        return fault.kind == "step" and not fault.right.is_set and self._is_allowed(fault)

    def _is_allowed(self, finding: Finding) -> bool:
        claim = relation(finding.left, finding.right)
        if any(_says(fact, claim) for fact in self.supposed):
            return True
        return bool((outcome := self._from_the_supposed(finding)) and outcome.holds)

    def _from_the_supposed(self, finding: Finding) -> Outcome | None:
        equations = [fact for fact in self.supposed if isinstance(fact, sp.Eq)]
        if not equations or finding.sign != "=":
            return None
        return check_consequence(relation(finding.left, finding.right), equations, self.given)

    def has_arrived(self, found: Judged) -> bool:
        ends = found.conclusion
        return len(ends) == len(self.goal) and all(
            any(_says(end, goal) for end in ends) for goal in self.goal
        )

    def is_leap(self, found: Judged) -> bool:
        """Whether the reader typed nothing but the start and the goal."""
        known = [part for end in (self.start, *self.goal) for part in _sides(end)]
        return all(any(same_form(side.expr, part) for part in known) for side in found.sides)

    def mark(self, found: Judged) -> Mark:
        notes = all_notes(found)
        if found.fault:
            return shown(found, found.verdict, *notes)
        if not self.has_arrived(found):
            goal = [Line(goal, as_written=True) for goal in self.goal]
            words = "Every line so far holds. Go on until you have shown that {}."
            note = said(
                words.format(" or ".join(f"${line.latex()}$" for line in goal)),
                words.format(" or ".join(map(Line.plain, goal))),
            )
            return shown(found, "unfinished", note, *notes)
        return shown(found, "right", arrived(found.is_proved), *notes)


def _set(side: WorkingSide) -> WorkingSide:
    return side._replace(is_set=True)


def _sides(line: sp.Basic) -> Sequence[sp.Expr]:
    return line.args if isinstance(line, sp.Rel) else [line]


def _says(claim: sp.Rel, goal: sp.Rel) -> bool:
    """Whether `claim` is `goal`, or its strict form, read in either direction."""
    (sign, *ours), (wanted, *theirs) = _ascending(claim), _ascending(goal)
    orders = [ours, ours[::-1]] if sign == "==" else [ours]
    return wanted in _IMPLIES[sign] and any(all(map(is_as_simple, x, theirs)) for x in orders)


def _ascending(claim: sp.Rel) -> tuple[str, sp.Expr, sp.Expr]:
    left, right = claim.args[::-1] if ">" in claim.rel_op else claim.args
    return claim.rel_op.replace(">", "<"), left, right
