"""Decide whether an equation follows: a quick search, then a proof, then a thorough search."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import product
from typing import Literal

import sympy as sp

from .._check import SECONDS_PER_STAGE, Outcome
from .._deadline import LIMITS, deadline
from .._explain import counterexample, place_of
from .._language.syntax import Greatest, Hidden, Prod, Total, Unsupported, nodes_of, variables_in
from .._lowering.arrays import Inverse
from .._lowering.shapes import ShapeError
from .._remembered import as_read, once
from .._search.search import Comparison
from .._typesetter.layout import Line
from .._typesetter.notation import LATEX, Latex
from .deduce import deduce, newly_assumed
from .solutions import Branch, factors, starts, variables
from .system import Equation, System, inverses

_FEWEST_SOLUTIONS = 8
_MOST_STARTS = 14


@dataclass(frozen=True)
class Consequence(Outcome):
    """The outcome for an equation under others.

    A false one has a `slip`. It is "lost root" if the equation holds at some solutions and not at
    `root`, where `cancelled`, if known, is 0. A true one may have gained the solution `root`.
    It holds only where the `divisors` are not 0, the `positives` are positive, and the matrices in
    `inverted` are invertible.
    """

    slip: Literal["", "does not follow", "lost root", "gained root"] = ""
    root: Comparison | None = None
    cancelled: sp.Expr | None = None
    divisors: Sequence[sp.Expr] = ()
    positives: Sequence[sp.Expr] = ()
    inverted: Sequence[sp.Expr] = ()

    @property
    def has_gained(self) -> bool:
        return self.holds and self.root is not None

    def sentences(self, notation: Latex) -> list[str]:
        """What to tell the reader. In LaTeX, the mathematics stands between dollar signs."""

        def math(expr: sp.Expr) -> str:
            return f"${Line(expr).latex()}$" if notation is LATEX else Line(expr).plain()

        place = place_of(self.root, notation) if self.root else ""
        if self.slip == "lost root":
            said = [f"A solution is lost: at {place} the equations above hold, but not this one."]
            if self.cancelled is not None:
                said.append(f"You can divide by {math(self.cancelled)} only where it is not 0.")
            return said
        if self.slip == "gained root":
            return [f"⇔ claims both ways, but {place} solves this and not the equation above."]
        if self.slip:
            names = ["the left side is", "and the right side is"]
            return [counterexample(self.comparisons, names, notation)]
        needs = [f"{math(divisor)} is not 0" for divisor in self.divisors]
        needs += [f"{math(part)} is positive" for part in self.positives]
        needs += [f"{math(matrix)} is invertible" for matrix in self.inverted]
        said = [f"This assumes that {' and '.join(needs)}."] if needs else []
        if self.has_gained:
            said.append(f"A solution is gained: {place} solves this, but not the equation above.")
        return said


_STOPPED = Consequence("undecided", (), "it is too large to check in the time allowed", True)


def check_consequence(
    equation: Equation, above: Sequence[Equation], given: Sequence[sp.Rel]
) -> Consequence:
    """Decide whether `equation` holds at every real solution of `above` that `given` allows.

    An equation with a free index holds for every value of it. Points where a line has no value are
    left out, unless that loses a whole root. `Or` of equations stands for x = 0 or x = 3.
    """
    with sp.evaluate(True):
        try:
            system = System(equation, above, given)
            result = once((_decide, as_read(system.claim)), lambda: _decide(system))
            if result.holds:
                with suppress(*LIMITS, Unsupported), deadline(SECONDS_PER_STAGE):
                    result = _with_remarks(result, system, equation, above, given)
            return result
        except ShapeError as error:
            return Consequence("misshapen", obstacle=str(error))
        except Unsupported as error:
            return Consequence("undecided", obstacle=str(error))
        except LIMITS:
            return _STOPPED


def can_hold(equations: Sequence[Equation], given: Sequence[sp.Rel]) -> bool:
    """Whether a point is found that obeys the equations. It may raise what a check catches."""
    with sp.evaluate(True), deadline(SECONDS_PER_STAGE):
        return any(branch.points for branch in _explored(System(equations[-1], equations, given)))


def _explored(system: System) -> list[Branch]:
    """Find a few solutions in general, and a few of each factor."""
    trials = starts(system.claim)
    branches = [Branch(system, factor) for factor in [*factors(system), None]]
    for branch in branches:
        branch.visit(trials[:4], most=1 if branch.factor is None and system.claim.sizes else 2)
    for trial, branch in product(trials[1:_MOST_STARTS], branches):
        if not any(other.comparisons for other in branches):
            branch.visit([trial], most=_FEWEST_SOLUTIONS)
    return branches


def _decide(system: System) -> Consequence:
    with deadline(SECONDS_PER_STAGE):
        branches = _explored(system)
    if not any(branch.points for branch in branches):
        return Consequence(
            "undecided", obstacle="no point was found that obeys the equations above"
        )
    if not any(branch.comparisons for branch in branches):
        return Consequence("undecided", obstacle="it has no value where the equations above hold")
    if refutation := _refutation(branches):
        return refutation
    proved = None
    with suppress(*LIMITS), deadline(SECONDS_PER_STAGE):
        proved = any(deduce(*reading) for reading in system.for_proof())
    if proved:
        return Consequence("proved")
    with deadline(2 * SECONDS_PER_STAGE):
        trials = starts(system.claim)
        most = _FEWEST_SOLUTIONS + 4 if system.claim.sizes else len(trials)
        for branch in branches:
            branch.visit(trials, most if branch.factor is None else _FEWEST_SOLUTIONS)
        corners = [Branch(system, use) for use in variables(system)]
        for corner in corners:
            corner.visit(trials[:2], most=1)
    if refutation := _refutation([*branches, *(c for c in corners if c.is_refuted)]):
        return refutation
    if proved is None:
        return _STOPPED
    if sum(bool(found) for branch in branches for _, found in branch.points) < _FEWEST_SOLUTIONS:
        return Consequence(
            "undecided", obstacle="no proof was found, and too few solutions to test"
        )
    return Consequence("tested")


def _refutation(branches: Sequence[Branch]) -> Consequence | None:
    """A counterexample, or else a factor at whose roots the equation never has a value."""
    refuted = [branch for branch in branches if branch.is_refuted]
    if not refuted:
        for branch in branches:
            if root := branch.lost_root():
                return Consequence(
                    "false", slip="lost root", root=root, cancelled=_cancelled(branch)
                )
        return None
    branch = refuted[0]
    wrong, stopped = next(c for c in branch.comparisons if not c.agree), True
    with suppress(*LIMITS), deadline(SECONDS_PER_STAGE / 2):
        wrong = branch.counterexample()
        if not any(map(Branch.has_agreed, branches)) and not branch.claim.sizes:
            branches[-1].compare_at(starts(branch.claim)[:4])
        if not _is_real(wrong):
            branch.compare_at(starts(branch.claim)[:_MOST_STARTS])
            found = (c for _, comparisons in branch.points for c in comparisons)
            wrong = next((c for c in found if _is_real(c) and not c.agree), wrong)
        stopped = False
    if not _is_real(wrong) and len(wrong.values) > 1:
        obstacle = "a logarithm or a root in it may not be real; give the signs of its variables"
        return Consequence("undecided", obstacle=obstacle, stopped=stopped)
    comparisons = [wrong, *branch.comparisons]
    if not any(map(Branch.has_agreed, branches)):
        return Consequence("false", comparisons, slip="does not follow")
    return Consequence(
        "false", comparisons, slip="lost root", root=wrong, cancelled=_cancelled(branch)
    )


def _is_real(comparison: Comparison) -> bool:
    return not (comparison.left.imag or comparison.right.imag)


def _cancelled(branch: Branch) -> sp.Expr | None:
    """The branch's factor, if the reader can see it above."""
    is_written = branch.factor is not None and sp.Tuple(*branch.claim.context).has(branch.factor)
    return _as_written(branch.factor) if is_written else None


def _with_remarks(
    result: Consequence,
    system: System,
    equation: Equation,
    above: Sequence[Equation],
    given: Sequence[sp.Rel],
) -> Consequence:
    """Add what the equation newly divides by, and a root that it has gained."""
    claim = system.claim
    divisors, positives = newly_assumed(claim, system.above)
    known = sp.Tuple(*above, *given, *inverses(given)).atoms(Inverse)
    result = replace(
        result,
        divisors=[*filter(None, map(_as_written, divisors))],
        positives=[*filter(None, map(_as_written, positives))],
        inverted=[node.args[0] for node in sorted(equation.atoms(Inverse) - known, key=str)],
    )
    if not above or claim.sizes:
        return result
    if variables_in(claim.left, claim.right) != variables_in(*system.above[len(above) - 1][1:]):
        return result
    back = System(above[-1], [equation], given)
    converse = once((_refutation, as_read(back.claim)), lambda: _refutation(_explored(back)))
    return replace(result, root=converse.root) if converse else result


def _as_written(expr: sp.Expr) -> sp.Expr | None:
    """Put SymPy's sums back, for the page. An inverse's entry has no name that could be shown."""
    if expr.has(Hidden, Greatest):
        return None
    for index in nodes_of(sp.Idx, expr):
        expr = expr.xreplace({index: sp.Idx(index.name, (index.lower, index.upper))})
    for node, kind in ((Total, sp.Sum), (Prod, sp.Product)):
        expr = expr.replace(node, lambda i, body, kind=kind: kind(body, (i, i.lower, i.upper)))
    return expr
