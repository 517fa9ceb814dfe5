"""Exercises whose answer is a formula, in one line or several."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any

import sympy as sp
from sympy.core.function import AppliedUndef

from simplexbook.algebra._api import (
    Line,
    Unreadable,
    arrays,
    as_expression,
    as_relations,
    from_data,
    preview,
    read_statements,
    relation,
    stated,
    stated_for,
    that_apply,
    to_data,
    without_remarks,
)

from .._feedback.argument import Argument
from .._feedback.forms import same_form
from .._feedback.limit import in_time
from .._feedback.mark import Mark, Note, correct, refused, said, tell, unread, with_remarks
from .._feedback.minus_signs import settled
from .._feedback.reading import (
    NotAlgebra,
    Written,
    open_indices,
    read_answer,
    refuse_index_for_size,
    vocabulary_of,
)
from .._feedback.report import failure, reading_of, unchecked_names
from .._feedback.steps import Trace, trace
from .._feedback.undone import UNDONE, left_undone, matches
from .._feedback.working import Chain
from .exercise import Exercise
from .symbols import symbols_note, symbols_of
from .typed import as_text, part_of


class Algebra(Exercise):
    """The answer equals `problem`, where `given` holds, and is worked out as far as `solution`.

    `solution` and the wrong answers in `mistakes` are typed as a reader would type them. The
    reader may use the symbols of the problem and the givens, and any further `symbols`. `without`
    maps what a finished answer may not hold (a symbol, an array, an expression, or a function
    such as `sympy.Sum`) to what remains to be done. The expressions in `allowed` are let through.
    `names` holds labels for the answer that look like formulas, such as `new - old`.

    If `problem` is text in the scratchpad's syntax, so are `given` and `symbols`, and undeclared
    letters are inferred. `without` and `allowed` may hold text, such as "sum", "Z" or "log Q".
    A problem such as "A ≤ B" asks for a chain from A to B, and `solution` is one.

    >>> from simplexbook.exercises import check
    >>> _ = Algebra("0.2", "∇_w ‖X w - y‖^2", solution="2 X^T (X w - y)", hints=[])
    >>> check("0.2", "2 X^T X w - 2 X^T y").verdict
    'right'
    """

    _kind = "algebra"

    def __init__(
        self,
        number: str,
        problem: sp.Expr | str,
        given: Iterable[sp.Rel] | str = (),
        *,
        solution: str,
        hints: Sequence[str] = (),
        mistakes: Mapping[str, str] = {},
        without: Mapping[Any, str] = {},
        allowed: Sequence[sp.Expr | str] = (),
        symbols: Iterable[Any] = (),
        names: Sequence[str] = (),
    ) -> None:
        for name, texts in (("names", names), ("allowed", allowed)):
            if isinstance(texts, str):
                raise TypeError(f"{name} is one string; pass a list of them")
        if is_typed := isinstance(problem, str):
            declarations = f"{as_text('given', given)}\n{as_text('symbols', symbols)}".strip()
            problem, facts, usable, undone = _from_text(problem, declarations, solution)
            ranges, allowed = stated_for(usable), [*allowed, *undone]
        else:
            problem, facts = as_expression(problem, "problem"), as_relations(given)
            usable, ranges = symbols_of([problem], facts, symbols), stated()
        if isinstance(problem, sp.Rel) and (mistakes or without):
            raise ValueError("problem is an inequality, which takes no mistakes and no without")
        facts += that_apply(
            ranges, [problem, *(n for n in usable if isinstance(n, sp.Expr))], facts
        )
        known = vocabulary_of(usable, open_indices(problem), facts, in_entries=not is_typed)
        self._declare(
            number,
            hints,
            problem=to_data(problem),
            given=list(map(to_data, facts)),
            symbols=list(map(to_data, usable)),
            solution=solution,
            mistakes=[[text, why] for text, why in mistakes.items()],
            without=[[to_data(part_of(part, known)), why] for part, why in without.items()],
            allowed=[to_data(part_of(part, known)) for part in allowed],
            **({"names": list(names)} if names else {}),
            **({"typed": True} if is_typed else {}),
        )

    def _load(self) -> None:
        with sp.evaluate(True):
            self._problem = from_data(self.data["problem"])
            self._given = [from_data(fact) for fact in self.data["given"]]
            self._names = [from_data(name) for name in self.data["symbols"]]
            self._free = open_indices(self._problem)
            self._vocabulary = vocabulary_of(
                self._names, self._free, self._given, in_entries="typed" not in self.data
            )
            self._vocabulary.labels = self.data.get("names", ())

    def _prompt(self) -> Note:
        names = [name for name in self._names if name not in self._unlisted()]
        if "typed" not in self.data:
            return symbols_note(names)
        lines = [line.expr for line in self._read(self.data["solution"])]
        wholes = sp.Tuple(self._problem, *self._given, *lines).atoms(arrays.Array)
        names = [name.func if isinstance(name, AppliedUndef) else name for name in names]
        if isinstance(self._problem, sp.Rel):
            words = "Type a chain from one side to the other. Begin each line with its sign."
            return symbols_note(names, wholes, words)
        return symbols_note(names, wholes)

    @cached_property
    def _argument(self) -> Argument:
        return Argument(self._problem.lhs, [self._problem], self._given, self._vocabulary)

    def _unlisted(self) -> list[Any]:
        barred = [from_data(part) for part, _ in self.data["without"]]
        return [name for name in self._names if any(matches(name, part) for part in barred)]

    def _read(self, answer: object) -> list[Line]:
        if isinstance(self._problem, sp.Rel):
            return self._argument.read(str(answer))
        return read_answer(_and_remarks(answer)[0], self._vocabulary, self._given).lines

    def _mark(self, answer: object) -> Mark:
        if isinstance(self._problem, sp.Rel):
            return in_time(lambda: self._mark_chain(answer))
        working, remarks = _and_remarks(answer)
        return with_remarks(in_time(lambda: self._mark_working(working)), remarks)

    def _mark_chain(self, answer: object) -> Mark:
        """The inequality alone is the question, unless the solution has no step in between."""
        if not isinstance(answer, str):
            return tell("unread", "Give the chain as one text, in quotes.")
        try:
            found = self._argument.follow(answer)
        except Unreadable as error:
            return unread(error)
        mark, solution = self._argument.mark(found), self._argument.drafted(self.data["solution"])
        if mark and self._argument.is_leap(found) and not self._argument.is_leap(solution):
            words = said("True, but that was one leap. Add a step in between.")
            return replace(mark, verdict="unfinished", notes=[words])
        return mark

    def _trace(self, answer: object) -> Trace:
        def read(joined: frozenset[int] | None) -> Written:
            return read_answer(answer, self._vocabulary, self._given, joined)

        def judge(written: Written) -> Trace:
            chain = Chain([self._problem], self._given, self._forms, self._mistakes)
            return trace(written, chain, self._is_finished, self._unlisted())

        return settled(read, judge)

    def _mark_working(self, answer: object) -> Mark:
        try:
            found = self._trace(answer)
            if found.fault:
                refuse_index_for_size(found.written.lines, self._free)
                return failure(found)
        except Unreadable as error:
            return unread(error)
        except NotAlgebra as error:
            return refused(str(error))
        if remaining := self._remaining(found.answer.expr):
            words = f"Equal so far, but not finished. {remaining}"
            return Mark("unfinished", [said(words)], reading_of(found))
        return Mark("right", [correct(found.proved), *unchecked_names(found)], reading_of(found))

    def _is_finished(self, line: sp.Expr) -> bool:
        return self._remaining(line) is None

    def _solution(self) -> sp.Expr:
        return self._read(self.data["solution"])[-1].expr

    @cached_property
    def _forms(self) -> list[sp.Expr]:
        return [self._problem, self._solution()]

    @cached_property
    def _mistakes(self) -> list[tuple[sp.Expr, str]]:
        return [(self._read(text)[-1].expr, why) for text, why in self.data["mistakes"]]

    def _remaining(self, last: sp.Expr) -> str | None:
        """Say what is still to be worked out in a right last line, or return None."""
        with sp.evaluate(True):
            without = {from_data(part): why for part, why in self.data["without"]}
            allowed = map(from_data, self.data["allowed"])
            if (why := left_undone(last, without, allowed)) is not None:
                return why
            problem, solution = self._forms
            if same_form(last, problem) and not same_form(solution, problem):
                return "This is the question itself."
        return None


def _from_text(problem: str, given: str, solution: str) -> tuple[Any, tuple, list[Any], list[Any]]:
    """The problem, its givens, its symbols, and what the solution itself leaves undone."""
    problem, solution = as_text("problem", problem), as_text("solution", solution)
    signed = solution if re.match(r"\s*(?:[=<>≤≥]|\\[lg]e)", solution) else f"= {solution}"
    symbols, facts, *_ = preview(f"{problem}\n{signed}", given).declared
    vocabulary = vocabulary_of(symbols, [], facts, in_entries=False)
    (first, *rest), *others = (one.sides for one in read_statements(problem, vocabulary))
    if others or rest[1:] or (rest and rest[0].sign == "="):
        raise ValueError(f"problem is {problem!r}; pass one expression, or one inequality")
    if rest:
        return relation(first, *rest), tuple(facts), symbols, []
    last = read_answer(_and_remarks(solution)[0], vocabulary, facts).lines[-1].expr
    undone = [part for part in sp.preorder_traversal(last) if isinstance(part, tuple(UNDONE))]
    return first.expr, tuple(facts), symbols, undone


def _and_remarks(answer: object) -> tuple[object, list[str]]:
    return without_remarks(answer) if isinstance(answer, str) else (answer, [])
