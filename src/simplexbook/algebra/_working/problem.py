"""An equation to be solved for one unknown, and what makes an answer to it complete."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import takewhile
from typing import Literal

import sympy as sp

from .._equations import SLOPES, Consequence, Equation, check_consequence, variables_of_sides
from .._parser import Vocabulary
from .._parser.declarations import read_declarations
from .._parser.working import Side, Statement, relation, unnamed
from .._parser.working.estimates import bare_words, without_estimates
from .judged import Judged
from .statements import judge
from .steps import Judge, remembered

Remainder = Literal["", "not alone", "on both sides", "a derivative", "another unknown"]


@dataclass(eq=False)
class SolutionReader:
    """Reads an answer. Of the equation it knows only the symbols and the `words`."""

    words: Sequence[str]
    given_text: str
    vocabulary: Vocabulary
    unknown: sp.Expr

    def _plain(self, answer: str) -> str:
        lines = without_estimates(" ".join(self.words) + "\n" + answer, self.given_text)[0]
        return lines.partition("\n")[2]

    def read(self, answer: str) -> list[Statement]:
        """An answer supposes nothing, whatever its words. A lone formula is the unknown's value."""
        read = unnamed(self._plain(answer)).read(self.vocabulary)
        first, *rest = read[0].sides
        is_alone = not rest or rest[0].line > first.line
        if len(read) == 1 and is_alone and not self._is_unknown(first.expr):
            lead = Side(self.unknown, first.line, -1)
            read = [Statement((lead, first._replace(sign="="), *rest))]
        return [
            Statement(
                tuple(side._replace(is_set=False, conditions=()) for side in one.sides),
                one.link if one.link in ("or", "<=>") else "=>",
            )
            for one in read
        ]

    def _is_unknown(self, expr: sp.Expr) -> bool:
        """θ_j is as good as θ_k, and θ_1 is not."""
        if not (isinstance(expr, sp.Indexed) and isinstance(self.unknown, sp.Indexed)):
            return expr == self.unknown
        patterns = [
            [
                (i.args[1:], entry.indices.index(i)) if isinstance(i, sp.Idx) else i
                for i in entry.indices
            ]
            for entry in (expr, self.unknown)
        ]
        return expr.base == self.unknown.base and patterns[0] == patterns[1]


class Problem(SolutionReader):
    """`equation` is supposed, and is the only thing that is. All four arguments are text.

    The letters are declared by `given`, or by their use in the equation and the `solution`.
    """

    def __init__(self, equation: str, unknown: str, given: str, solution: str) -> None:
        self.words, self.given_text = bare_words(equation), given
        formulas = unnamed(f"{equation.strip()}\n{self._plain(solution)}").page.formulas
        self.declared = read_declarations(given, formulas)
        self.given = tuple(self.declared.given)
        self.vocabulary = Vocabulary(self.declared.symbols, given=self.given)
        self.statements = unnamed(equation).read(self.vocabulary)
        if any([side.sign for side in one.sides] != ["", "="] for one in self.statements):
            raise ValueError(f"equation is {equation!r}; write one equals sign on each line")
        self.equations = tuple(relation(*one.sides) for one in self.statements)
        self.unknown = unnamed(unknown).read(self.vocabulary)[0].sides[0].expr
        self._sought = self._depends_on(self.unknown)
        if len(self._sought) != 1 or not self._sought <= self._depends_on_all(self.equations):
            raise ValueError(f"unknown is {unknown!r}; name one letter of the equation")
        self._solution = self.result(self.read(solution))

    def judge(self, answer: Sequence[Statement]) -> Judged:
        found = judge(answer, Judge(self.given, is_answer=True), above=self.equations)
        refusal = "it does not always hold, and an answer cannot suppose anything"
        findings = [f.undecided(refusal) if f.status == "supposed" else f for f in found.findings]
        return found._replace(findings=findings)

    def result(self, answer: Sequence[Statement]) -> list[sp.Eq]:
        """The ends of the last statement, or of each of the last cases, with the unknown first."""
        others = len(list(takewhile(lambda one: one.link == "or", reversed(answer))))
        found = []
        for one in answer[-1 - others :]:
            exprs = [side.expr for side in one.sides]
            if any(side.sign != "=" for side in one.sides[1:]):
                exprs = [sp.S.Zero]
            alone = next(filter(self._is_unknown, exprs), exprs[0])
            value = exprs[0] if alone == exprs[-1] else exprs[-1]
            found.append(sp.Eq(alone, value, evaluate=False))
        return found

    def remainder(self, result: Sequence[sp.Eq]) -> Remainder:
        """What is left to do. A letter that the solution has got rid of, as λ, must go too."""
        for equation in result:
            used = self._depends_on(equation.rhs)
            if not self._is_unknown(equation.lhs):
                return "not alone"
            if used & self._sought:
                return "on both sides"
            if equation.rhs.has(*SLOPES):
                return "a derivative"
            if used - self._depends_on_all(self._solution):
                return "another unknown"
        return ""

    def converse(self, result: Sequence[sp.Eq]) -> Consequence:
        """Whether the result satisfies the equation.

        If that holds another unknown, such as λ, the solution stands in for it.
        """
        is_closed = self._depends_on_all(self.equations) <= self._depends_on_all(self._solution)
        targets = self.equations if is_closed else [_either(self._solution)]
        outcomes = [
            remembered(check_consequence, target, (case,), self.given)
            for case in result
            for target in targets
        ]
        return min(outcomes, key=lambda outcome: (outcome.holds, outcome.verdict == "proved"))

    def is_same(self, one: Sequence[sp.Eq], other: Sequence[sp.Eq]) -> bool:
        """Whether each follows from the other."""
        pair = _either(one), _either(other)
        return all(
            remembered(check_consequence, a, (b,), self.given).holds for a, b in (pair, pair[::-1])
        )

    def _depends_on(self, expr: sp.Expr) -> set[str]:
        return self._depends_on_all([sp.Eq(expr, expr, evaluate=False)])

    def _depends_on_all(self, equations: Sequence[sp.Eq]) -> set[str]:
        sides = (side for one in equations for side in variables_of_sides(one, self.given))
        return {head.name for side in sides for head, _ in side}


def _either(cases: Sequence[sp.Eq]) -> Equation:
    return sp.Or(*cases, evaluate=False) if cases[1:] else cases[0]
