"""A working that is both typeset and checked."""

import json
import re
from collections.abc import Iterable, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass
from functools import partial
from typing import Any, Literal, Self

import numpy as np
import sympy as sp
from numpy.typing import ArrayLike, NDArray
from sympy.core.function import AppliedUndef
from sympy.core.parameters import global_parameters

from ._advice import remedies, rounding
from ._check import Outcome, check
from ._explain import BLANK, Feedback, diagnose
from ._explicit import tabulate
from ._language.inputs import as_expression, as_relations
from ._parser import Vocabulary
from ._parser.working import Side, Statement, one_line
from ._portable import to_data
from ._ranges import stated, stated_for, that_apply
from ._result import Box, Claim, claim_of
from ._typesetter.layout import Line, html_chain, latex_chain, plain_chain
from ._typesetter.notation import PLAIN
from ._understood import understood
from ._working import Finding, Judge, Judged, judge, judge_text, preview

_VERDICTS = {"follows": "proved", "tested": "tested", "supposed": "supposed"}


def as_written() -> AbstractContextManager:
    """Keep SymPy from sorting or cancelling the expressions that are built inside a `with` block.

    >>> x, y = sp.symbols("x y")
    >>> with as_written():
    ...     d = Derivation(y + x - y).step(x, "cancel")
    >>> d
      y + x - y
    = x    [cancel; proved]
    """
    return sp.evaluate(False)


class StepError(ValueError):
    """A step is false, or can be neither proved nor evaluated."""

    _shown = False

    def _render_traceback_(self) -> list[str]:
        """In a notebook, typeset the explanation in place of a traceback."""
        from IPython import get_ipython
        from IPython.display import display

        # IPython asks twice: for the page, and for its history.
        if hasattr(get_ipython(), "kernel") and not self._shown:
            self._shown = True
            display(*self.args)
        return f"StepError: {self}".splitlines()


@dataclass(frozen=True)
class Step:
    """One line of a derivation: `proved` for every size, or `tested` at several.

    In a working, an equation may also be `supposed`, and a name `defined`.
    """

    expr: sp.Expr
    reason: str
    verdict: Literal["proved", "tested", "supposed", "defined"]


class Derivation:
    """A chain of equalities, each checked as it is added. `from_text` also takes other workings.

    `given` holds definitions, constraints and bounds. `label`, such as "3.2", numbers the chain,
    and gives it the anchor `eq-3-2`.

    >>> z, sigma = sp.Symbol("z", real=True), sp.Function("sigma")
    >>> sigmoid = sp.Eq(sigma(z), 1 / (1 + sp.exp(-z)))
    >>> d = Derivation(sigma(-z), given=[sigmoid]).step(1 - sigma(z), "symmetry")
    >>> d.result, d.steps[-1].verdict
    (1 - sigma(z), 'proved')
    """

    def __init__(
        self, start: sp.Expr, given: Iterable[sp.Rel] = (), *, label: str | None = None
    ) -> None:
        if label is not None and not re.fullmatch(r"[A-Za-z0-9]+(\.[A-Za-z0-9]+)*", str(label)):
            raise ValueError(f"label is {label!r}; use letters, digits and dots, as in '3.2'")
        first = Side(as_expression(start, "start"), 1, as_written=not global_parameters.evaluate)
        self.given = as_relations(given)
        self.label = None if label is None else str(label)
        self._found = Judged([Statement((first,))])
        self._ranges = stated()
        self._symbols: list[Any] = []

    @classmethod
    def from_text(cls, working: str, given: str = "", *, label: str | None = None) -> Self:
        r"""Check a working that is typed as in the scratchpad, or raise `StepError`.

        It may hold matrices, inequalities, and equations under one another. A reason follows `#`.
        Text that cannot be read raises a ValueError that points at the place.

        >>> Derivation.from_text("(x - 1)^2 \n = x^2 - 2x + 1  # expand", given="x")
          (x - 1)^2
        = x^2 - 2·x + 1    [expand; proved]
        """
        made = cls(sp.S.Zero, label=label)
        made._ranges = stated_for(preview(working, given).declared.symbols)
        found, declared, question, _ = judge_text(working, given, made._judge)
        if question:
            raise StepError(Feedback(False, question))
        made.given, made._symbols = tuple(declared.given), declared.symbols
        return made._accept(found)

    @property
    def start(self) -> sp.Expr:
        """The first line."""
        return self._lines()[0].expr

    @property
    def steps(self) -> tuple[Step, ...]:
        """The lines after the first."""
        return tuple(Step(x.expr, x.reason, x.verdict) for x in self._lines()[1:])  # type: ignore[arg-type]

    @property
    def result(self) -> sp.Expr:
        """The last line."""
        return self._lines()[-1].expr

    def step(self, expr: sp.Expr | str, reason: str) -> Self:
        """Add the line `= expr`, or raise `StepError` and add nothing.

        `expr` may be text in the derivation's own letters, which may begin with another sign, such
        as ≤, or be a whole equation.
        """
        if not isinstance(reason, str) or not reason.strip():
            raise ValueError(f"reason is {reason!r}; say in a few words why the step holds")
        *above, last = self._found.statements
        if isinstance(expr, str):
            added = one_line(expr, Vocabulary(self._symbols or self._own_symbols()))
        else:
            side = Side(as_expression(expr, "expr"), 0, as_written=not global_parameters.evaluate)
            added = Statement((side._replace(sign="="),))
        after = last.sides[-1]
        sides = [side._replace(line=after.line + 1, start=after.start + 1) for side in added.sides]
        sides[-1] = sides[-1]._replace(reason=reason)
        name = f"Step {len(self.steps) + 1} ({reason.replace('$', '')})"
        if sides[0].sign:
            statements = [*above, last._replace(sides=(*last.sides, *sides))]
        else:
            statements = [*above, last, added._replace(sides=tuple(sides))]
        return self._accept(judge(statements, self._judge(self.given), known=self._found), name)

    def evaluate(self, **values: ArrayLike) -> NDArray[np.float64]:
        """Compute the result, given each size and variable by name, with one axis per free index.

        Subscripts count from 1, so z[1] is the first entry of the array passed as `z`. A vector
        or a matrix has axes of its own, which come last. An equation gives its right side.

        >>> K, z = sp.Symbol("K", integer=True), sp.IndexedBase("z")
        >>> j, k = sp.Idx("j", (1, K)), sp.Idx("k", (1, K))
        >>> Derivation(z[j] / sp.Sum(z[k], k)).evaluate(K=2, z=[1, 3])
        array([0.25, 0.75])
        """
        sides = self._found.statements[-1].sides
        first = sides[0] if len(self._found.statements) == 1 else sides[-1]
        return tabulate(first.expr, sides[-1].expr, self.given, values)

    def boxed(self, before: str, *more: "str | Derivation") -> Box:
        """A box for a notebook, with the words `before`, this derivation's ends, and `more`.

        `more` is further words and derivations, in the order to be shown. Words are Markdown.

        >>> Derivation.from_text("(x - 1)^2 = x^2 - 2x + 1", label="1.1").boxed("For any x,")
        Result.
        For any x,
          (x - 1)^2 = x^2 - 2·x + 1
        Proved in (1.1).
        """
        return Box([x if isinstance(x, str) else _claim(x) for x in (before, self, *more)])

    def _judge(self, given: tuple[sp.Rel, ...]) -> Judge:
        return Judge(given, self._ranges, equal=check)

    def _accept(self, found: Judged, name: str = "") -> Self:
        if fault := next((finding for finding in found.findings if finding.is_bad), None):
            raise _step_error(name, fault, found)
        needed = (r for f in found.findings for r in f.given if r in self._ranges)
        self.given += tuple(fact for fact in dict.fromkeys(needed) if fact not in self.given)
        self._found = found
        return self

    def _exprs(self) -> list[sp.Expr]:
        return [side.expr for side in self._found.sides]

    def _own_symbols(self) -> list[Any]:
        kinds = (sp.Symbol, sp.Idx, sp.Indexed, AppliedUndef)
        parts = sp.Tuple(*self._exprs(), *self.given).atoms(*kinds)
        labels = {part.base.label for part in parts if isinstance(part, sp.Indexed)}
        labels |= {part.label for part in parts if isinstance(part, sp.Idx)}
        return sorted(parts - labels, key=str)

    def _lines(self) -> list[Line]:
        return [
            line._replace(verdict=_VERDICTS.get(status, "defined" if n else ""))
            for n, (line, status, _) in enumerate(self._found.rows())
        ]

    def __repr__(self) -> str:
        return plain_chain(self._lines(), understood(self._exprs(), self.given), self.label)

    def _repr_latex_(self) -> str:
        return latex_chain(self._lines(), self.label)

    def _repr_html_(self) -> str:
        return html_chain(self._lines(), understood(self._exprs(), self.given), self.label)

    def _repr_mimebundle_(self, **_: Any) -> dict[str, Any]:
        summary = {"label": self.label, "verdicts": [step.verdict for step in self.steps]}
        if verdict := self._lines()[0].verdict:
            summary["first"] = verdict
        if self.label and (claim := claim_of(self._found, self.label)):
            summary["result"] = claim.latex()
        return {"application/vnd.simplexbook.derivation+json": summary | self._for_practice()}

    def _for_practice(self) -> dict[str, Any]:
        """The chain as one JSON text, for a page on which a reader can try it.

        It has `symbols` if it was typed. Unless it is one chain of equalities, it has `signs`, one
        for each step, with what is `supposed` and the `goal`. With no goal it cannot be tried.
        """
        ranges, lines = that_apply(self._ranges, self._exprs(), self.given), self._lines()
        signs = [line.sign for line in lines[1:]]
        conditions = dict.fromkeys(fact for side in self._found.sides for fact in side.given)
        try:
            chain = {
                "lines": [to_data(line.expr) for line in lines],
                "as_written": [line.as_written for line in lines],
                "reasons": [step.reason for step in self.steps],
                "given": [to_data(fact) for fact in (*self.given, *conditions, *ranges)],
            }
            if conditions and len(self._found.statements) > 1:
                return {}  # each holds for its own statement, and two may contradict each other
            if set(signs) - {"="} or self._found.supposed:
                if not (goal := self._found.conclusion):
                    return {}
                chain |= {"signs": signs, "goal": list(map(to_data, goal))}
                chain |= {"supposed": list(map(to_data, self._found.supposed))}
            chain |= {"symbols": list(map(to_data, self._symbols))} if self._symbols else {}
        except ValueError:
            return {}
        return {"chain": json.dumps(chain, ensure_ascii=False, separators=(",", ":"))}


def _claim(derivation: Derivation) -> Claim:
    if not isinstance(derivation, Derivation):
        raise TypeError(f"a box holds words and derivations, not {derivation!r}")
    if claim := claim_of(derivation._found, derivation.label):
        return claim
    raise ValueError("there is no result to box: end in a checked step, and do not mix ≤ with ≥")


def _step_error(name: str, fault: Finding, found: Judged) -> StepError:
    """`name` is what to call the step, if not by its typed line."""
    reason = fault.right.reason
    name = name or f"Line {fault.right.line}" + f" ({reason.replace('$', '')})" * bool(reason)
    names = ("first", "last") if fault.kind == "ends" else ("left", "right")
    name += ", set against the first line," * (fault.kind == "ends")
    lines = [Line(side.expr, side.as_written) for side in (fault.left, fault.right)]
    sides = list(zip(names, lines, strict=True))[fault.kind == "shape" :]
    false, undecided = f"{name} does not hold", f"{name} can be neither proved nor evaluated"
    if fault.kind == "equation" or fault.sign != "=" or fault.remarks:
        why = fault.outcome.obstacle
        headline = (false if fault.status == "fails" else undecided) + f": {why}" * bool(why)
        shown = () if fault.kind == "equation" else fault.outcome.comparisons
        return StepError(Feedback(False, f"{headline}.", sides, shown, fault.sentences(PLAIN)))
    return StepError(refusal(fault.outcome, sides, fault.given, false, undecided, reason))


def refusal(
    outcome: Outcome,
    sides: list[tuple[str, Line]],
    given: Sequence[sp.Rel],
    false: str,
    undecided: str,
    reason: str = "",
) -> Feedback:
    """Explain a failed check. The headline is `false` or `undecided`, according to the verdict."""
    if outcome.verdict == "undecided":
        return Feedback(False, f"{undecided}: {outcome.obstacle}.", sides)
    if outcome.verdict == "misshapen":
        return Feedback(False, f"{false}: {outcome.obstacle}.", sides)
    exprs, comparisons = [line.expr for _, line in sides], outcome.comparisons
    if rounded := rounding(exprs, comparisons):
        return Feedback(False, f"{false}. {rounded}", sides, comparisons)
    notes = [*diagnose(comparisons), *remedies(exprs, given, comparisons[0], reason)]
    return Feedback(False, f"{false}.", sides, comparisons, notes)


def check_answer(
    answer: sp.Expr, expected: sp.Expr | Derivation, given: Iterable[sp.Rel] = ()
) -> Feedback:
    """Say whether `answer` equals `expected`, in any form, and show a counterexample if not.

    The result is true for a correct answer. `given` is as in a `Derivation`. `expected` may be
    one, whose givens then apply too. An answer that is still `...` is reported as blank. If the
    answer is right only within the ranges from `assume`, the result names them.

    >>> z = sp.Symbol("z", real=True)
    >>> check_answer(sp.exp(-z), sp.Derivative(sp.exp(-z), z))  # doctest: +ELLIPSIS
    Not yet: your answer differs from the expected one.
      yours: exp(-z)
      expected: ∂/∂z exp(-z)
    Counterexample at z = ...
    The two differ only by a sign.
    """
    return judge_answer(answer, expected, given, stated())


def judge_answer(
    answer: sp.Expr,
    expected: sp.Expr | Derivation,
    given: Iterable[sp.Rel] = (),
    ranges: Sequence[sp.Rel] = (),
) -> Feedback:
    """`check_answer` as a function of its arguments alone, which `assume` does not reach."""
    given = as_relations(given)
    if isinstance(expected, Derivation):
        expected, given = expected.result, (*expected.given, *given)
    if answer is ... or answer is None:
        return BLANK
    lines = Line(as_expression(answer, "answer")), Line(as_expression(expected, "expected"))
    by = Judge(given, ranges, equal=partial(check, is_answer=True))
    outcome = by.within_ranges(lines[0].expr, "=", lines[1].expr)
    needed = by.given[len(given) :]
    if outcome.holds:
        proved = outcome.verdict == "proved"
        how = ", and proved" if proved else " at every size and point that was tried"
        assumed = "; ".join(Line(fact).plain() for fact in needed)
        return Feedback(True, f"Correct{how}." + f" This assumes {assumed}." * bool(needed))
    return refusal(
        outcome,
        [("yours", lines[0]), ("expected", lines[1])],
        (*given, *needed),
        "Not yet: your answer differs from the expected one",
        "Your answer can be neither proved nor evaluated",
    )
