"""Decide one step of a chain, or compare the chain's ends."""

from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

import sympy as sp

from .._check import Outcome, check
from .._equations import Consequence
from .._inequalities import Ordering, check_inequality
from .._missing import Missing, missing_given
from .._parser.working import Side
from .._ranges import that_apply
from .._remembered import once
from .._typesetter.notation import Latex

Status = Literal["follows", "tested", "supposed", "fails", "unchecked"]

_STATUSES: dict[str, Status] = {
    "proved": "follows",
    "tested": "tested",
    "false": "fails",
    "misshapen": "fails",
    "undecided": "unchecked",
}


class Finding(NamedTuple):
    """What is known of the claim `left` `sign` `right`, under `given`.

    Its `kind` is a "step" of a chain, a chain's "ends", the "shape" of `right` alone, or an
    "equation" that rests on those above it. `remarks` are plain sentences for the reader.
    A false step would hold with the givens that are `missing`.
    """

    status: Status
    kind: Literal["step", "ends", "shape", "equation"]
    left: Side
    sign: str
    right: Side
    outcome: Outcome
    given: tuple[sp.Rel, ...]
    remarks: tuple[str, ...] = ()
    missing: Missing | None = None

    @property
    def lacks_a_range(self) -> bool:
        """Whether the step holds wherever its logarithms and roots are real."""
        return bool(self.missing and self.missing.implied)

    def sentences(self, notation: Latex) -> list[str]:
        """In LaTeX, the mathematics stands between dollar signs."""
        own = self.outcome.sentences(notation) if isinstance(self.outcome, Consequence) else []
        return [*own, *self.remarks]

    def undecided(self, obstacle: str) -> "Finding":
        return self._replace(
            status="unchecked", outcome=Outcome("undecided", (), obstacle), remarks=()
        )

    @property
    def is_bad(self) -> bool:
        return self.status in ("fails", "unchecked")


def implied_sign(signs: Sequence[str]) -> str:
    """The sign between the ends of a chain, or "" if it mixes ≤ and ≥."""
    ways = {sign[0] for sign in signs} - {"="}
    if len(ways) != 1:
        return "" if ways else "="
    return way if (way := ways.pop()) in signs else f"{way}="


@dataclass
class Judge:
    """Decides claims under `given`, which takes in those of the `ranges` that a claim needs.

    For a reader, `is_answer` is as in `check`, and outcomes are remembered, so that adding a line
    checks no earlier one again. A working that was typed has `undeclared` letters, or none, and
    only such a working is told which given it lacks, if the judge `advises`.
    """

    given: tuple[sp.Rel, ...]
    ranges: Sequence[sp.Rel] = ()
    is_answer: bool = False
    equal: Callable[..., Outcome] = check
    supposed: bool = False
    undeclared: Collection[str] | None = None
    advises: bool = True

    def suppose(self, inequality: sp.Rel) -> None:
        self.given, self.supposed = (*self.given, inequality), True

    @contextmanager
    def also_given(self, facts: Sequence[sp.Rel]) -> Iterator[None]:
        self.given = (*self.given, *facts)
        yield
        self.given = tuple(fact for fact in self.given if fact not in facts)

    def step(self, chain: Sequence[Side]) -> Finding:
        """Check the last side of `chain` against the one before."""
        left, right = chain[-2:]
        context = tuple(side.expr for side in chain[:-1])
        outcome = self.within_ranges(left.expr, right.sign, right.expr, context)
        return self.finding("step", left, right.sign, right, outcome)

    def with_missing_given(self, found: Finding, chain: Sequence[Side]) -> Finding:
        """Tell a reader which given would make a false step hold."""
        left, right = found.left.expr, found.right.expr
        context = tuple(side.expr for side in chain[:-1])

        def holds(facts: tuple[sp.Rel, ...]) -> bool:
            return self.decide(left, found.sign, right, (*self.given, *facts), context).holds

        if found.status != "fails" or self.undeclared is None or not self.advises:
            return found
        if not (missing := missing_given([left, right], self.given, holds)):
            return found
        if missing.implied:
            return found.undecided(missing.advice)._replace(missing=missing)
        return found._replace(remarks=(*found.remarks, missing.advice), missing=missing)

    def ends(self, chain: Sequence[Side], is_proved: bool) -> Finding | None:
        """Two sides can each equal a third, and still differ where the third has no value.

        The steps hold, so equal ends get only the quick search.
        """
        first, last = chain[0], chain[-1]
        if len(chain) < 3 or not (sign := implied_sign([side.sign for side in chain[1:]])):
            return None
        context = tuple(side.expr for side in chain[:-1])
        outcome = self.decide(first.expr, sign, last.expr, self.given, context, follows=True)
        if outcome.holds and not is_proved:
            outcome = Outcome("tested")
        return self.finding("ends", first, sign, last, outcome)

    def finding(self, kind: Any, left: Side, sign: str, right: Side, outcome: Outcome) -> Finding:
        has_a_slip = isinstance(outcome, Ordering) and outcome.slip in ("reversed", "tie")
        remarks = (outcome.sentence,) if has_a_slip else ()  # type: ignore[attr-defined]
        status = _STATUSES[outcome.verdict]
        return Finding(status, kind, left, sign, right, outcome, self.given, remarks)

    def within_ranges(
        self, left: sp.Expr, sign: str, right: sp.Expr, context: tuple[sp.Expr, ...] = ()
    ) -> Outcome:
        outcome = self.decide(left, sign, right, self.given, context)
        ranges = that_apply(self.ranges, [left, right], self.given)
        if outcome.verdict != "proved" and ranges:
            within = self.decide(left, sign, right, (*self.given, *ranges), context)
            if within.verdict != "tested" or not outcome.holds:
                self.given = (*self.given, *ranges)
                return within
        return outcome

    def decide(
        self,
        left: sp.Expr,
        sign: str,
        right: sp.Expr,
        given: tuple[sp.Rel, ...],
        context: tuple[sp.Expr, ...] = (),
        **options: bool,
    ) -> Outcome:
        if sign != "=":
            return remembered(check_inequality, left, sign, right, given, context)
        if self.is_answer:
            return remembered(self.equal, right, left, given, context, is_answer=True, **options)
        return self.equal(left, right, given, context, **options)


def remembered(decide: Callable[..., Any], *claim: object, **options: bool) -> Any:
    """`decide(*claim)`, worked out once, unless a limit stops it."""
    return once((decide, claim, *options.items()), lambda: decide(*claim, **options))
