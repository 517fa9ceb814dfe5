"""Work out what each side of a working claims, and check every claim.

A step is first taken as an identity. One that is none may be supposed, or follow from what is.
"""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import islice, takewhile

import sympy as sp

from .._check import Outcome
from .._equations import SLOPES, check_consequence, role_of
from .._language.syntax import Unsupported
from .._lowering.lower import lower
from .._lowering.shapes import ShapeError
from .._lowering.trees import names_in
from .._parser.working import Side, Statement, is_a_derivative, relation
from .doubts import doubted, doubted_constants, doubted_probabilities
from .judged import Judged
from .steps import Finding, Judge, remembered


def judge(
    statements: Sequence[Statement],
    by: Judge,
    most: int | None = None,
    known: Judged | None = None,
    above: Sequence[sp.Eq] = (),
) -> Judged:
    """Check the first `most` steps, even after a false one. A chain's ends count as no step.

    The steps that are `known` to hold are not checked again. The equations `above` are supposed.
    """
    steps = sum(len(statement.sides) - 1 for statement in statements)
    found = _Walk(statements, by, known.findings if known else (), above).findings()
    if most is None or most >= steps:
        return Judged(statements, list(found))
    return Judged(statements, list(islice((f for f in found if f.kind != "ends"), most)), True)


class _Walk:
    """Goes through the statements in order. `above` holds the equations that are no identities."""

    def __init__(
        self,
        statements: Sequence[Statement],
        by: Judge,
        known: Sequence[Finding],
        above: Sequence[sp.Eq],
    ) -> None:
        self.statements, self.by = statements, by
        self.known = {f.right: f for f in known if f.kind == "step" and f.status != "supposed"}
        self.above: list[sp.Basic] = list(above)
        self.supposed: dict[sp.Basic, int] = dict.fromkeys(above, 0)  # with its line
        self.used: set[str] = set()
        self.has_a_gap = False
        self.flat: set[sp.Basic | str] = set()  # the derivatives that are set to 0

    def findings(self) -> Iterator[Finding]:
        for n, statement in enumerate(self.statements):
            below = self.statements[n + 1 :]
            cases = [statement, *takewhile(lambda other: other.link == "or", below)]
            if statement.link == "zero" and n:
                self._set_to_zero(self.statements[n - 1])
            if statement.link != "or":
                conditions = [fact for side in statement.sides for fact in side.given]
                with self.by.also_given(conditions):
                    yield from self._cases(cases) if cases[1:] else self._chain(statement, below)

    def _set_to_zero(self, statement: Statement) -> None:
        """Under ℓ = …, the words “set the derivative to zero” do not set ℓ to 0."""
        exprs = [side.expr for side in statement.sides]
        is_a_slope = sp.Tuple(*exprs).has(*SLOPES) or is_a_derivative(statement.name)
        if exprs[-1] != 0 and is_a_slope:
            self.above.append(sp.Eq(exprs[-1], 0, evaluate=False))
            self.used |= names_in(*exprs)

    def _cases(self, cases: Sequence[Statement]) -> Iterator[Finding]:
        """x = 0 or x = 3."""
        if self.above and all(len(case.sides) == 2 and case.sides[1].sign == "=" for case in cases):
            either = sp.Or(*(relation(*case.sides) for case in cases), evaluate=False)
            found = self._consequence(either, *cases[0].sides)
            found = doubted_probabilities(
                found, [s for c in self.statements for s in c.sides], True
            )
        else:
            obstacle = "“or” can only join the solutions of an equation above, as in x = 0 or x = 3"
            left, right = cases[0].sides[0], cases[0].sides[-1]
            found = self.by.finding("step", left, "=", right, Outcome("undecided", (), obstacle))
        yield from (found._replace(right=case.sides[-1]) for case in cases)

    def _chain(self, statement: Statement, below: Sequence[Statement]) -> Iterator[Finding]:
        """A side whose own shapes do not fit is compared with neither neighbour."""
        chain: list[Side] = []
        found = []
        for side in statement.sides:
            chain.append(side)
            if side not in self.known and (misshapen := self._shape_of(side)):
                found.append(misshapen._replace(left=chain[-2:][0], sign=side.sign))
                chain.clear()
            elif len(chain) > 1:
                step = self.known.get(side) or self._step(chain, statement, below)
                found.append(self._doubted(step, statement))
                self._note_a_gap(found[-1], statement)
            else:
                continue
            yield found[-1]
        statuses = {finding.status for finding in found if finding.kind == "step"}
        if all(finding.kind == "step" for finding in found) and statuses <= {"follows", "tested"}:
            yield from filter(None, [self.by.ends(chain, statuses == {"follows"})])

    def _note_a_gap(self, found: Finding, statement: Statement) -> None:
        """The lines below may rest on an equation that could not be checked."""
        is_an_equation = len(statement.sides) == 2 or 0 in (found.left.expr, found.right.expr)
        if found.status == "unchecked" and found.sign == "=" and is_an_equation:
            self.has_a_gap |= relation(found.left, found.right) not in self.above

    def _shape_of(self, side: Side) -> Finding | None:
        with suppress(Unsupported):
            try:
                lower([side.expr], self.by.given)
            except ShapeError as error:
                return self.by.finding(
                    "shape", side, "", side, Outcome("misshapen", (), str(error))
                )
        return None

    def _step(self, chain: list[Side], statement: Statement, below: Sequence[Statement]) -> Finding:
        found, (left, right) = self.by.step(chain), chain[-2:]
        if not found.is_bad or found.outcome.stopped or found.outcome.verdict == "misshapen":
            return found
        is_last = right == statement.sides[-1]
        is_set = right.is_set or (statement.link == "set" and is_last)
        if not (is_set or self.above):
            found = self.by.with_missing_given(found, chain)
        if found.lacks_a_range:
            return found
        if right.sign != "=":
            return self._inequality(found, is_set, below if len(statement.sides) == 2 else ())
        is_alone = len(statement.sides) == 2 and not statement.name
        is_an_end = (is_last and right.expr == 0) or (len(chain) == 2 and left.expr == 0)
        if statement.link == "zero" and not self.above and not is_an_end:
            return found.undecided("the derivative that is set to 0 has to stand above it")
        if statement.link == "zero" and is_an_end:
            is_set = not self.above or self.above[-1] == relation(left, right)
        slope = _slope_in(statement) if is_an_end else None
        is_set |= bool(slope and self.flat and slope not in self.flat and not statement.link)
        role = "supposed" if is_set else "claimed"
        if not is_set and (is_alone or is_an_end):
            role = self._role(found, statement, below)
        if role == "claimed" and self.above and (is_alone or is_an_end) and not statement.link:
            role = self._role_in_a_system(left, right, below)
        if role != "claimed":
            beside = [fact for side in statement.sides for fact in side.given if fact.is_Equality]
            self.flat |= {slope} if slope else set()
            self.above += [*beside, relation(left, right)]
            self.supposed[self.above[-1]] = right.line
            if role == "late":
                return found.undecided(
                    "it does not follow from the lines above. If it is a further condition, "
                    "write “suppose” before it"
                )
            if role == "unclear":
                return found.undecided("it does not always hold. To solve it, begin with “solve”")
            return found._replace(status="supposed", kind="equation", remarks=())
        if not self.above:
            return found
        found = self._consequence(relation(left, right), left, right)
        if statement.link == "<=>" and getattr(found.outcome, "has_gained", False):
            outcome = replace(found.outcome, verdict="false", slip="gained root")  # type: ignore[call-arg]
            return found._replace(status="fails", outcome=outcome)
        return found

    def _doubted(self, found: Finding, statement: Statement) -> Finding:
        if self.by.undeclared is None:
            return found
        is_solving = found.kind == "equation" or found.left == statement.sides[0]
        if self.has_a_gap and found.outcome.verdict == "false" and is_solving:
            return found.undecided("it may rest on an equation above that could not be checked")
        sides = [side for one in self.statements for side in one.sides]
        found = doubted_constants(found, sides, self.by.undeclared)
        found = doubted_probabilities(found, sides, bool(self.above or self.by.supposed))
        self.used |= set() if found.is_bad else names_in(found.left.expr, found.right.expr)
        return doubted(found, statement, self.used, self.by.undeclared)

    def _role_in_a_system(self, left: Side, right: Side, below: Sequence[Statement]) -> str:
        """An equation that does not follow may be a further condition, as under x + y = 3.

        It is supposed if it comes straight after another, and the next new line needs both.
        """
        equation, above = relation(left, right), tuple(self.above)

        def follows(claim: sp.Basic, *premises: sp.Basic) -> Outcome:
            return remembered(check_consequence, claim, premises, self.by.given)

        if follows(equation, *above).verdict != "false":
            return "claimed"
        if self.supposed.get(above[-1]) == left.line:
            return "supposed"
        role = "supposed" if above[-1] in self.supposed else "late"
        for one in takewhile(lambda one: [s.sign for s in one.sides[1:2]] == ["="], below):
            later = relation(*one.sides[:2])
            if follows(later, *above).verdict != "false":
                continue
            if follows(later, equation).verdict != "false":
                role = "late"
            elif follows(later, *above, equation).holds:
                return role
            else:
                break
        letters = names_in(equation) - names_in(*equation.atoms(sp.Idx))
        return "late" if below and letters - names_in(*above, *self.by.given) else "claimed"

    def _consequence(self, equation: sp.Basic, left: Side, right: Side) -> Finding:
        """After a false equation, the next is set against that one alone."""
        outcome = remembered(check_consequence, equation, tuple(self.above), self.by.given)
        self.above = [equation] if outcome.verdict == "false" else [*self.above, equation]
        return self.by.finding("equation", left, "=", right, outcome)

    def _role(self, found: Finding, statement: Statement, below: Sequence[Statement]) -> str:
        """Whether an equation that is no identity is the start of something to be solved."""
        later = (
            relation(*one.sides[n - 1 : n + 1])
            for one in below
            for n in range(1, len(one.sides))
            if one.link != "set" and one.sides[n].sign == "="
            if self.by.step(one.sides[: n + 1]).is_bad
        )
        is_drawn = self.above and statement.link in ("=>", "<=>")
        equation = relation(found.left, found.right)
        return "claimed" if is_drawn else role_of(equation, self.above, later, self.by.given)

    def _needs_support(self, statement: Statement) -> bool:
        """Whether the first step of a statement is no identity."""
        return len(statement.sides) > 1 and self.by.step(statement.sides[:2]).is_bad

    def _inequality(self, found: Finding, is_set: bool, below: Sequence[Statement]) -> Finding:
        """One that fails in general may be supposed, or may rest on a supposed equation."""
        may_be_solved = (
            below
            and getattr(found.outcome, "slip", "") == "fails"
            and below[0].sides[-1].sign not in ("", "=")
            and self._needs_support(below[0])
        )
        if is_set or (may_be_solved and below[0].link == "<=>" and not self.by.supposed):
            self.by.suppose(relation(found.left, found.right))
            return found._replace(status="supposed", remarks=())
        if self.above:
            return found.undecided("an inequality is checked against the givens, not the equations")
        if may_be_solved and not self.by.supposed:
            self.by.suppose(relation(found.left, found.right))
            return found.undecided(
                "it does not always hold. To assume it, write “suppose” before it"
            )
        return found


def _slope_in(statement: Statement) -> sp.Basic | str | None:
    """The derivative that begins a statement, or its name."""
    first = statement.sides[0].expr
    if is_a_derivative(statement.name):
        return statement.name
    return first if isinstance(first, SLOPES) else None
