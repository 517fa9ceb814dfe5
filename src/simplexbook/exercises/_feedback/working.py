"""Compare two lines of working, and say why they differ."""

from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

import sympy as sp

from simplexbook.algebra._api import (
    LATEX,
    PLAIN,
    Outcome,
    check,
    counterexample,
    once,
    rounding,
    where_they_agree,
)

from .causes import cause, is_sought
from .forms import same_form
from .limit import finished
from .mark import Note, Verdict, quoted, said


class Chain(NamedTuple):
    """Formulas that should all be equal where `given` holds. The first is the starting point.

    `forms` are other forms of the first, the simplest last. `mistakes` are wrong ones, with causes.
    """

    exprs: Sequence[sp.Expr]
    given: Sequence[sp.Rel]
    forms: Sequence[sp.Expr] = ()
    mistakes: Sequence[tuple[sp.Expr, str]] = ()

    def compare(self, n: int, before: int, follows: bool = False) -> Outcome:
        """Check formula `n` against formula `before`. `follows` is as in the algebra's `check`."""
        exprs = tuple(self.exprs[: n + 1])
        decide = partial(
            check, exprs[n], exprs[before], self.given, exprs[:n], is_answer=True, follows=follows
        )
        # So adding a line does not even read an earlier step again.
        return finished(once((Chain, exprs, before, tuple(self.given), follows), decide))

    def against_problem(self, n: int, follows: bool = False) -> Outcome:
        """Check formula `n` against the first, with no other formula to narrow their ranges."""
        return self._replace(exprs=[self.exprs[0], self.exprs[n]]).compare(1, 0, follows)

    def explain(
        self,
        outcome: Outcome,
        n: int,
        before: int,
        name: str,
        other: str | None,
        is_step: bool = True,
    ) -> tuple[Verdict, list[Note]]:
        """Say why formula `n`, called `name`, does not equal formula `before`, called `other`.

        `other` is None for an exercise's problem, which the reader is never shown. A cause is
        sought only if the one formula `is_step` from the other.
        """
        line = self.exprs[n]
        if outcome.verdict == "undecided":
            return "unread", [quoted(f"{name.capitalize()} cannot be checked: {outcome.obstacle}.")]
        if outcome.verdict == "misshapen":
            words = f"Not yet: in {name}, the shapes do not fit. {outcome.obstacle}."
            found = self._cause(n, before) if is_step and n != before else None
            return "wrong", [quoted(words), *filter(None, [found])]
        if rounded := rounding([line], outcome.comparisons):
            return "unread", [quoted(rounded)]
        headline = said(f"Not yet: {name} does not equal {other or 'what was asked for'}.")
        found = self._cause(n, before) if is_step else None
        causes = [found] if found else map(said, where_they_agree(outcome.comparisons))
        names = [f"{name} is", f"and {other} is" if other else "and should be"]
        shown = outcome if other or not is_sought.get() else self._against_solution(line, outcome)
        return "wrong", [headline, *causes, example_note(shown, names)]

    def _cause(self, n: int, before: int) -> Note | None:
        """The solution and the known mistakes bear only on a step that starts from the problem."""
        start = self.exprs[before]
        if before and not same_form(start, self.exprs[0]):
            return cause(self.exprs[n], [start], self.given)
        forms = list(dict.fromkeys([*self.forms, start]))
        return cause(self.exprs[n], forms, self.given, self.mistakes)

    def _against_solution(self, line: sp.Expr, outcome: Outcome) -> Outcome:
        """Find the counterexample against the solution, if the problem has extra symbols."""
        solution = self.forms[-1] if self.forms else self.exprs[0]
        if self.exprs[0].free_symbols <= sp.Tuple(line, solution).free_symbols:
            return outcome
        simpler = check(line, solution, self.given, is_answer=True)
        return simpler if simpler.verdict == outcome.verdict else outcome


def example_note(outcome: Outcome, names: Sequence[str]) -> Note:
    return said(
        *(counterexample(outcome.comparisons, names, notation) for notation in (LATEX, PLAIN))
    )
