"""Mistakes with sums, indices, deltas and the rules of differentiation."""

from collections.abc import Iterator, Sequence
from itertools import combinations, islice

import sympy as sp
from sympy.core.function import AppliedUndef

from ..reading import open_indices
from .hypothesis import Hypothesis
from .trees import replace_at, subexpressions

_SUM_DROPPED = "A sum was dropped: this is one term, for one @."


def of_structure(
    answer: sp.Expr, right: list[sp.Expr], given: Sequence[sp.Rel]
) -> Iterator[Hypothesis]:
    """Yield the candidates. The formulas must be flattened."""
    free = open_indices(right[0])
    for index in open_indices(answer):
        if index not in free and index.lower is not None:
            yield Hypothesis(sp.Sum(answer, index), _SUM_DROPPED, index, repair=True)
            words = "The index is wrong: @ is not the one asked about."
            for other in free:
                yield Hypothesis(answer.xreplace({index: other}), words, index, repair=True)
    for one, other in combinations(free, 2):
        swapped = answer.xreplace({one: other, other: one})
        yield Hypothesis(swapped, f"The indices ${one}$ and ${other}$ are swapped.", repair=True)
    for form in right:
        for derivative in sorted(form.atoms(sp.Derivative), key=str):
            yield from _of_a_derivative(form, derivative, answer, given)
            yield from _of_indirect_dependence(form, derivative, given)
        for total in sorted(form.atoms(sp.Sum), key=str):
            yield from _of_a_sum(form, total, free)
        yield from _of_deltas(form)
    for index in free:
        if index.lower is not None and right[-1].has(index):
            words = "There is a sum too many: only one @ was asked about."
            yield Hypothesis(sp.Sum(right[-1], index), words, index, loose=True)


def _of_a_derivative(
    form: sp.Expr, derivative: sp.Derivative, answer: sp.Expr, given: Sequence[sp.Rel]
) -> Iterator[Hypothesis]:
    """Mistakes in differentiating: not done, or a part of the chain, sum or product rule lost."""
    by = derivative.variables[-1]
    once_less = (
        sp.Derivative(derivative.expr, *derivative.variables[:-1])
        if derivative.derivative_count > 1
        else derivative.expr
    )
    undone = form.xreplace({derivative: once_less})
    yield Hypothesis(undone, "It still has to be differentiated in @.", by, loose=True)
    bodies = [
        derivative.expr,
        *(g.rhs for g in given if isinstance(g, sp.Eq) and not isinstance(g.lhs, AppliedUndef)),
    ]
    inner = [part for body in bodies for _, part in islice(subexpressions(body), 1, None)]
    for part in islice(dict.fromkeys(inner), 16):
        if not part.is_number and part != by and set(open_indices(part)) <= set(open_indices(form)):
            words = "The chain rule needs one more factor: the derivative of @."
            yield Hypothesis(answer * sp.Derivative(part, by), words, part, repair=True, loose=True)
    for term in derivative.expr.args if derivative.expr.is_Add else ():
        rest = sp.Derivative(derivative.expr - term, *derivative.variables)
        yield Hypothesis(
            form.xreplace({derivative: rest}), "The derivative of the term @ is missing.", term
        )
    varying = [factor for factor in sp.Mul.make_args(derivative.expr) if not factor.is_number]
    words = "The product rule has another term: only @ was differentiated."
    for factor in varying if len(varying) > 1 else ():
        one_term = derivative.expr / factor * sp.Derivative(factor, by)
        yield Hypothesis(form.xreplace({derivative: one_term}), words, factor)


def _of_indirect_dependence(
    form: sp.Expr, derivative: sp.Derivative, given: Sequence[sp.Rel]
) -> Iterator[Hypothesis]:
    """Mistakes that forget that an entry such as the softmax's q_k depends on every z_j."""
    by = derivative.variables[-1]
    for entry in sorted(derivative.expr.atoms(sp.Indexed), key=str):
        only = ""
        if isinstance(by, sp.Indexed) and entry.rank == by.rank == 1:
            (own,), (other,) = entry.indices, by.indices
            if own != other and own in open_indices(derivative.expr):
                only = f"Only the case ${other} = {own}$ was kept. "
                kept = form.xreplace({derivative: sp.KroneckerDelta(own, other) * derivative})
                yield Hypothesis(kept, f"{only}The other slopes of @ are not 0.", entry)
        for meaning, total in _sums_defining(entry, given):
            held = sp.Dummy("S", positive=True)
            body = derivative.expr.xreplace({entry: meaning.xreplace({total: held})})
            partial = sp.Subs(sp.Derivative(body, *derivative.variables), held, total)
            words = f"{only}The sum in the definition of @ was held constant, but it moves too."
            yield Hypothesis(form.xreplace({derivative: partial}), words, entry)


def _sums_defining(entry: sp.Indexed, given: Sequence[sp.Rel]) -> Iterator[tuple[sp.Expr, sp.Expr]]:
    """Yield the entry's definition, paired with each sum in it or symbol defined as a sum."""
    facts = [fact for fact in given if isinstance(fact, sp.Eq)]
    named = {fact.lhs for fact in facts if fact.lhs.is_Symbol and fact.rhs.has(sp.Sum)}
    for fact in facts:
        if isinstance(fact.lhs, sp.Indexed) and fact.lhs.base == entry.base:
            totals = fact.rhs.atoms(sp.Sum) | (fact.rhs.atoms(sp.Symbol) & named)
            closed = [total for total in sorted(totals, key=str) if not open_indices(total)]
            renamed = dict(zip(fact.lhs.indices, entry.indices, strict=False))
            meaning = fact.rhs.xreplace(renamed | {total: total for total in closed})
            yield from ((meaning, total) for total in closed)


def _of_deltas(form: sp.Expr) -> Iterator[Hypothesis]:
    """Mistakes that take a Kronecker delta for 1 or for 0."""
    for path, part in subexpressions(form):
        if isinstance(part, sp.KroneckerDelta):
            case = "${} = {}$".format(*part.args)
            words = f"A delta was taken to be 1, which holds only where {case}."
            yield Hypothesis(replace_at(form, path, sp.S.One), words)
            if set(open_indices(part)) <= set(open_indices(form)):
                words = f"The case {case} needs a term of its own, which is missing."
                yield Hypothesis(replace_at(form, path, sp.S.Zero), words)


def _of_a_sum(form: sp.Expr, total: sp.Sum, free: Sequence[sp.Idx]) -> Iterator[Hypothesis]:
    """Mistakes in summing: one term kept, entries taken to add up to 1, a constant added once."""
    (index, lower, upper), *outer = total.limits

    def instead(term: sp.Expr) -> sp.Expr:
        return form.xreplace({total: sp.Sum(term, *outer) if outer else term})

    for other in free:
        words = f"Only the term ${index} = {other}$ of a sum was kept, and the others are not 0."
        yield Hypothesis(instead(total.function.xreplace({index: other})), words, loose=True)
    yield Hypothesis(instead(total.function), _SUM_DROPPED, index)
    terms = sp.Add.make_args(
        sp.expand_mul(total.function).replace(lambda e: e.is_Pow and e.exp == 2, sp.expand)
    )
    for term in terms:
        scale, entry = term.as_coeff_Mul()
        if isinstance(entry, sp.Indexed) and entry.indices == (index,):
            rest = sp.Sum(total.function - term, (index, lower, upper))
            words = "The entries @ were taken to add up to 1, and here they need not."
            yield Hypothesis(instead(rest + scale), words, entry)
    constant = sp.Add(*(term for term in terms if index not in open_indices(term)))
    if constant != 0:
        once = sp.Sum(total.function - constant, (index, lower, upper)) + constant
        words = "A term with no @ in it is counted once, but the sum adds it every time."
        yield Hypothesis(instead(once), words, index)
