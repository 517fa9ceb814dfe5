"""Refuse to call a step false where the writer may well mean something else by it."""

import re
from collections.abc import Collection, Iterator, Sequence
from itertools import product

import sympy as sp
from sympy.core.function import AppliedUndef

from .._advice import rounding
from .._inequalities import Ordering
from .._lowering.arrays import Array, Entry, Upper
from .._lowering.chance import (
    Covariance,
    Distribution,
    Drawn,
    Expectation,
    OneOf,
    Probability,
    Variance,
)
from .._lowering.slopes import slope_of, with_given_slopes
from .._lowering.trees import names_in, rewritten
from .._parser.inference.dependence import slopes
from .._parser.working import Side, Statement
from .._typesetter.layout import Line
from .steps import Finding

_MOMENTS = (Expectation, Variance, Covariance, Probability)
_AN_OPERATOR = re.compile(r"D_[A-Za-z][a-z]*")
_AN_ENTRY = re.compile(r"([a-zA-Z]+)_(?:[1-9][1-9,]*|[a-z])")
_A_FACT = re.compile(r"(?i)symmetr|\bsums?\b|normali[sz]|distribution|positive|negative|[=<>≥≤]")


def doubted(
    found: Finding, statement: Statement, known: Collection[str], undeclared: Collection[str]
) -> Finding:
    """`found` is a step of `statement`. The steps that hold have used the `known` names."""
    if found.outcome.verdict != "false":
        return found
    doubt = next(_in_words(found), "") or next(_in_letters(found, statement, known, undeclared), "")
    return found.undecided(doubt.removesuffix(".")) if doubt else found


def _in_words(found: Finding) -> Iterator[str]:
    """The step may be meant loosely, or rest on what a textbook says once and then leaves out."""
    sides = [found.left.expr, found.right.expr]
    if not isinstance(found.outcome, Ordering):
        yield from filter(None, [rounding(sides, found.outcome.comparisons)])
    if found.right.is_hedged:
        yield "it is not exact, and no approximation or open constant is checked"
    if found.missing and _A_FACT.search(found.right.reason):
        yield f"a reason is no given. {found.missing.advice}"
    if found.missing and found.missing.is_usual:
        yield f"it needs more than the givens say. {found.missing.advice}"


def _in_letters(
    found: Finding, statement: Statement, known: Collection[str], undeclared: Collection[str]
) -> Iterator[str]:
    """A counterexample takes each letter to be free, but the text may define it elsewhere."""
    left, right, guessed = found.left.expr, found.right.expr, {*undeclared}
    chain = statement.sides
    both, equations = sp.Tuple(left, right), [fact for fact in found.given if fact.is_Equality]
    entries = (entry for entry in both.atoms(sp.Indexed) if entry.rank == 1)
    marked = {f"{e.base}_{e.indices[0]}" for e in entries if e.base.name in guessed}
    for name in sorted(filter(_AN_OPERATOR.fullmatch, marked | (names_in(both) & guessed))):
        yield f"{name} may be a derivative. Write one with ∂, or declare D among the givens"
    whole = names_in(*sp.Tuple(both, *found.given).atoms(Array))
    for entry in map(_AN_ENTRY.fullmatch, sorted(names_in(both) & guessed)):
        if entry and entry[1] in whole & guessed and entry[0] not in whole & names_in(*equations):
            either = f"{entry[0]} may be an entry of {entry[1]}, or a name of its own"
            yield f"{either}. Declare the shapes among the givens"
    indexed = {entry.base.name for entry in sp.Tuple(both, *equations).atoms(sp.Indexed)}
    said = names_in(*(fact for fact in equations if not isinstance(fact.rhs, AppliedUndef)))
    for name in sorted((names_in(both) & guessed) - said):
        if name.endswith("_0") and name[:-2] in indexed & said:
            yield f"{name} may be an entry of {name[:-2]}. If it is, add a range such as j = 0..D"
    for head in (fact.lhs for fact in equations if isinstance(fact.lhs, sp.Indexed)):
        uses = {e for e in sp.Tuple(both, *equations).atoms(sp.Indexed) if e.base == head.base}
        is_special = names_in(*head.indices) and not sp.Tuple(*uses).atoms(sp.Idx)
        if is_special and len(uses) > 1:
            yield f"the given for {_shown(head)} may hold for every subscript. Give it a range"
    signed = {s.name for s in both.atoms(sp.Symbol) if re.fullmatch("[a-z]+_[-+]", s.name)}
    for name in sorted((signed & guessed) - whole - names_in(*found.given)):
        yield f"{name} may be a part of {name[:-2]}, as (x)_+ is. Declare it among the givens"
    is_recurrence = any(_shifts(fact) for fact in equations)
    if is_recurrence and _shifts(both) - _shifts(sp.Tuple(*equations)):
        yield "it may use a recurrence outside the range of its index. Give each term a letter"
    for body, variable in slopes([both]):
        if not _reached(variable, ()) & _reached(body, equations):
            yield f"nothing says how {_shown(body)} depends on {_shown(variable)}. Add a given"
    lowered = with_given_slopes([left, right], found.given)[0]
    stated = {slope_of(fact.lhs)[0] for fact in equations if slope_of(fact.lhs)[1]}
    for body, variables in map(slope_of, sp.preorder_traversal(sp.Tuple(*lowered))):
        if variables[1:] and body in stated:
            yield f"the given slope of {_shown(body)} may be about one point. Define {_shown(body)}"
    if found.kind == "step" and right == 0 and chain[2:] and any(slopes([chain[0].expr])):
        yield "it is not always 0. To solve for where it is, put an equation under it"
    unknown = guessed - {*known} - names_in(*found.given) - _sizes(both)
    is_first = found.kind == "step" and found.left == statement.sides[0]
    new = names_in(both) - (names_in(left) if is_first else set())
    means = {name for name in names_in(both) - names_in(*equations) if name.endswith("bar")}
    for name in sorted((new & unknown) | (means & guessed)):
        yield f"nothing says what {name} is. Define it among the givens"
    name, rest = _name(left), [side.expr for side in chain if side != found.left]
    is_a_head = is_first and not statement.name and chain[2:] and chain[0].line == chain[1].line
    if name and name not in names_in(*rest, *equations) and (is_a_head or name in unknown):
        yield f"nothing says what {_shown(left)} is. Define it among the givens"
    calls = sp.Tuple(left, *equations).atoms(AppliedUndef)
    defined = {fact.lhs.func for fact in equations}
    unspecified = {call.name for call in calls if call.func not in defined} & guessed
    before, after = (
        _reached(sp.Tuple(*(body for body, _ in slopes(exprs))), equations)
        for exprs in ([left], [right, *equations])
    )
    for name in sorted((before - after) & unspecified):
        yield f"nothing says what function {name} is. Define it among the givens"


def _shown(expr: sp.Expr) -> str:
    return Line(expr, True).plain()


def _shifts(expr: sp.Basic) -> set[sp.Expr]:
    """The subscripts such as t − 1."""
    return {i for entry in expr.atoms(sp.Indexed, Entry) for i in entry.args[1:] if i.is_Add}


def _sizes(expr: sp.Basic) -> set[str]:
    """The names of the indices and sizes."""
    return names_in(
        *expr.atoms(sp.Idx), *(n for array in expr.atoms(Array) for n in array.args[1:])
    )


def _reached(expr: sp.Expr, equations: Sequence[sp.Rel]) -> set[str]:
    """The variables in `expr`, and in the definitions that it uses, however indirectly."""
    names = names_in(expr) - _sizes(expr)
    for _, fact in product(equations, equations):
        names |= names_in(fact) - _sizes(fact) if names & names_in(fact.lhs) else set()
    return names


def doubted_constants(
    found: Finding, sides: Sequence[Side], undeclared: Collection[str]
) -> Finding:
    """The b of E[b] may be meant as random, unless it also stands outside an expectation."""
    moments = sp.Tuple(found.left.expr, found.right.expr).atoms(*_MOMENTS)
    if found.status == "unchecked" or not moments:
        return found
    given = names_in(*found.given)
    outside = names_in(*(rewritten(side.expr, _without_a_moment) for side in sides))
    for moment in (moment for moment in moments if not moment.has(Drawn)):
        own = names_in(moment.args[0]) - names_in(*moment.atoms(sp.Idx))
        if not own & _random(found.given) and (unknown := own & {*undeclared} - given - outside):
            name = min(unknown)
            return found.undecided(
                f"{name} could be random, or a constant. "
                f"Add a given such as {name} ~ Bernoulli(…), or “{name} is a scalar”"
            )
    return found


def doubted_probabilities(found: Finding, sides: Sequence[Side], supposes: bool) -> Finding:
    """P(A) and P(¬A) are unrelated numbers here, and P(ω_i) is one number whatever i is."""
    own = [found.left, found.right, *(sides if supposes else ())]
    claim = sp.Tuple(*(side.expr for side in own), *found.given)
    names = sorted(name for name in names_in(claim) if name.startswith(("P(", "p(")))
    if names and found.outcome.verdict == "false":
        return found.undecided(
            "it may need a law of probability, and each probability is read only as an unknown "
            "number. Add the law to the givens"
        )
    if names and supposes and claim.atoms(sp.Idx):
        return found.undecided(f"{names[0]} may vary with a subscript. Give it a letter, as in q_i")
    return found


def _without_a_moment(node: sp.Basic) -> sp.Basic | None:
    return sp.S.One if isinstance(node, _MOMENTS) else None


def _random(given: Sequence[sp.Rel]) -> set[str]:
    """The names that have a distribution, and those that are defined from them."""
    names = names_in(*(fact.lhs for fact in given if isinstance(fact.rhs, Distribution | OneOf)))
    for _ in given:
        names |= names_in(*(fact.lhs for fact in given if names & names_in(fact.rhs)))
    return names


def _name(expr: sp.Expr) -> str:
    """The name of a side that is one variable or one call, with or without a minus sign."""
    if expr.is_Mul and len(expr.args) == 2 and expr.args[0] == -1:
        expr = expr.args[1]
    if isinstance(expr, Array | Upper):
        return _name(expr.args[0])
    if isinstance(expr, sp.Indexed):
        return expr.base.name
    return expr.name if isinstance(expr, sp.Symbol | sp.IndexedBase | AppliedUndef) else ""
