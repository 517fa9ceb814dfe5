"""Find the given that a failed step lacks: a range, a symmetry, or that probabilities sum to 1."""

from collections.abc import Callable, Iterator, Sequence
from itertools import combinations, islice
from typing import NamedTuple

import sympy as sp
from sympy.core.function import AppliedUndef

from ._lowering.arrays import Array, MatrixProduct, Ones, Transpose, Upper
from ._lowering.trees import names_in, open_indices, total
from ._typesetter.layout import Line

_MOST_TRIES = 3
_PROBABILITIES = ("p", "q", "y", "t", "w", "pi", "P", "Q", "Y", "T")
_SYMMETRIC = ("Sigma", "Lambda", "S", "K", "H")
_POSITIVE = ("p", "q", "n", "N", "sigma", "lambda", "eta", "tau", "epsilon")

Facts = tuple[sp.Rel, ...]


class Missing(NamedTuple):
    """With these `facts` among the givens, the step holds.

    They are `implied` if they only say that the step's logarithms and roots are real. Textbooks
    leave that out, so such a step is unfinished, and not wrong. Nor is it wrong if the facts are
    what its letters usually stand for, such as a symmetric Σ: then it `is_usual`.
    """

    facts: Facts
    implied: bool = False
    is_usual: bool = False

    @property
    def typed(self) -> str:
        return "; ".join(Line(fact, as_written=True).plain() for fact in self.facts)

    @property
    def advice(self) -> str:
        """A clause about the step if the facts are implied, and else a sentence."""
        if self.implied:
            where = "holds only where its logarithms and roots are real"
            return f"{where}. Add “{self.typed}” to the givens"
        return f"It does hold if “{self.typed}”. If you mean that, add it to the givens."


def missing_given(
    sides: Sequence[sp.Expr], given: Sequence[sp.Rel], holds: Callable[[Facts], bool]
) -> Missing | None:
    """`holds(facts)` checks the step again, with `facts` added to the givens."""
    used = sp.Tuple(*sides, *_definitions(sides, given))
    real = tuple(fact for fact in dict.fromkeys(_domain(used)) if fact not in given)
    simple = tuple(fact for fact in real if len(names_in(fact) - _index_names(fact)) == 1)
    for facts in dict.fromkeys([tuple(filter(_is_linear, simple)), real]):
        if facts and holds(facts):
            return Missing(facts, implied=True)
    defined = {fact.lhs for fact in given if isinstance(fact, sp.Eq)}
    usual = tuple(fact for fact in dict.fromkeys(_usual(used, defined)) if fact not in given)
    if usual and holds(usual):
        for fact in usual:
            fewer = tuple(other for other in usual if other != fact)
            usual = fewer if fewer and holds(fewer) else usual
        return Missing(usual, is_usual=True)
    least = (fact for fact in given if isinstance(fact, sp.Ge) and _is_a_size(fact.lhs))
    exact = tuple(sp.Eq(*fact.args) for fact in least if fact.rhs.is_Integer)
    if exact and holds(exact):  # the numbered entries may be all that there are
        return Missing(exact, is_usual=True)
    guesses = (facts for facts in _guesses(used, defined) if not set(facts) <= {*given, *usual})
    return next((Missing(facts) for facts in islice(guesses, _MOST_TRIES) if holds(facts)), None)


def _definitions(sides: Sequence[sp.Expr], given: Sequence[sp.Rel]) -> list[sp.Expr]:
    """The values of the scalars and arrays that the sides use, however indirectly."""
    values: list[sp.Expr] = []
    for _ in given:
        names = names_in(*sides, *values)
        values = [
            fact.rhs
            for fact in given
            if isinstance(fact, sp.Eq) and (_is_variable(fact.lhs) or fact.lhs.is_Function)
            if names_in(fact.lhs) - _index_names(fact.lhs) <= names
        ]
    return values


def _index_names(expr: sp.Basic) -> set[str]:
    sizes = (size for array in expr.atoms(Array) for size in array.args[1:])
    return names_in(*expr.atoms(sp.Idx), *sizes)


def _is_variable(expr: sp.Basic) -> bool:
    return isinstance(expr, sp.Symbol | sp.Indexed | Array | Upper) and not expr.is_integer


def _is_a_size(expr: sp.Basic) -> bool:
    return bool(expr.is_Symbol and expr.is_integer and expr.is_positive)


def _is_linear(fact: sp.Rel) -> bool:
    return not fact.has(sp.Pow, sp.Function, sp.Sum, sp.Product)


def _domain(expr: sp.Basic) -> Iterator[sp.Rel]:
    """A logarithm's argument is positive, and so is the base of a power that may be no integer."""
    for node in sp.preorder_traversal(expr):
        is_root = node.is_Pow and not node.exp.doit().is_integer
        inside = node.args[0] if isinstance(node, sp.log) or is_root else sp.S.One
        if inside.is_number or inside.has(AppliedUndef) or inside.is_positive:
            continue
        sign = ">=" if is_root and node.exp.is_number and node.exp.doit().is_positive else ">"
        first, *rest = sp.Add.make_args(inside)
        if first == 1 and len(rest) == 1 and _is_variable(-rest[0].doit()):
            yield sp.Rel(-rest[0].doit(), first, sign.replace(">", "<"), evaluate=False)
        else:
            yield sp.Rel(inside, sp.S.Zero, sign, evaluate=False)


def _symmetries(expr: sp.Basic, defined: set[sp.Expr]) -> dict[str, sp.Rel]:
    arrays = sorted(expr.atoms(Array) - defined, key=str)
    squares = [a for a in arrays if len(a.args) == 3 and a.args[1] == a.args[2]]
    return {a.args[0].name: sp.Eq(a, Transpose(a), evaluate=False) for a in squares}


def _guesses(expr: sp.Basic, defined: set[sp.Expr]) -> Iterator[Facts]:
    """Symmetric matrices, and variables that are not negative."""
    symmetries = tuple(_symmetries(expr, defined).values())
    yield from combinations(symmetries, 1)
    yield from [symmetries] * (len(symmetries) > 1)
    signed = [n for n in expr.atoms(sp.Abs, sp.Pow) if not (n.is_Pow and n.exp.doit().is_integer)]
    inside = (node for part in signed for node in _variables(part.args[0]))
    if variables := sorted(set(inside), key=str):
        yield tuple(sp.Ge(variable, 0, evaluate=False) for variable in variables)


def _usual(expr: sp.Basic, defined: set[sp.Expr]) -> Iterator[sp.Rel]:
    """A covariance is symmetric, a scale or a factor in a log is positive, and p sums to 1."""
    for name, symmetry in _symmetries(expr, defined).items():
        yield from [symmetry] * (name.partition("_")[0] in _SYMMETRIC)
    for scalar in sorted(expr.free_symbols - defined, key=str):
        if scalar.is_Symbol and scalar.is_real and not scalar.is_integer:
            yield from [sp.Gt(scalar, 0, evaluate=False)] * (scalar.name in _POSITIVE)
            yield from [sp.Lt(scalar, 1, evaluate=False)] * (scalar.name in ("p", "q"))
    for factor in (part for fact in _domain(expr) for part in sp.Mul.make_args(fact.lhs)):
        factor = factor.base if factor.is_Pow and factor.exp == -1 else factor
        if _is_variable(factor) and factor not in defined:
            yield sp.Gt(factor, 0, evaluate=False)
    arrays = sorted(expr.atoms(Array) - defined, key=str)
    for array in (a for a in arrays if a.args[0].name in _PROBABILITIES and expr.has(Ones)):
        rows = array if len(array.args) == 3 else Transpose(array)
        ones = Ones() if len(array.args) == 3 else sp.S.One
        yield sp.Eq(MatrixProduct(rows, Ones()), ones, evaluate=False)
    summed = {index for node in expr.atoms(sp.Sum) for index in node.variables}
    entries = [e for e in expr.atoms(sp.Indexed) if e.indices[-1] in summed & {*open_indices(e)}]
    taken = names_in(*(head for head in defined if _is_variable(head)))
    named = {e.base.name: e for e in sorted(entries, key=str) if e.base.name not in taken}
    for entry in (named[name] for name in _PROBABILITIES if name in named):
        yield sp.Eq(total(entry, entry.indices[-1]), 1, evaluate=False)


def _variables(expr: sp.Basic) -> Iterator[sp.Expr]:
    if _is_variable(expr):
        yield expr
    elif not isinstance(expr, sp.Idx | sp.Sum):
        yield from (variable for arg in expr.args for variable in _variables(arg))
