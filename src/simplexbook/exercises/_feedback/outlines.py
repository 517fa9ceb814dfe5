"""Tell a line that only restates a formula from one that works on it.

A line restates a formula if crossing out parts of the line leaves that formula. The two are known
to be equal, so the comparison can be coarse: an outline has no signs, numerical factors,
subscripts, transposes or order, and each name that the givens define is written out.
"""

from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from typing import NamedTuple

import sympy as sp
from sympy.core.function import AppliedUndef

from simplexbook.algebra._api import arrays, chance

from .reading import name_of

_PRODUCTS = (sp.Mul, arrays.MatrixProduct, arrays.Hadamard, arrays.InnerProduct)
_SLOPES = (sp.Derivative, arrays.Gradient, arrays.Hessian)
_TOTALS = (sp.Sum, arrays.Trace, chance.Expectation)


class Outline(NamedTuple):
    """An operation and its operands, or a name. A derivative is taken `by` a name."""

    head: str
    parts: tuple["Outline", ...] = ()
    by: str = ""


_NUMBER, _NOTHING = Outline("number"), Outline("+")


def restates(line: sp.Basic, formula: sp.Basic, given: Sequence[sp.Rel] = ()) -> bool:
    """Whether `line` holds `formula`, perhaps with a derivative or a sum taken term by term."""
    whole, part = outline(line, given), outline(formula, given)
    return _holds(whole, part) or _holds(_spread(whole), _spread(part))


def outline(formula: sp.Basic, given: Sequence[sp.Rel] = ()) -> Outline:
    """An equation's outline is that of the sum of its sides."""
    names = (sp.Symbol, sp.Indexed, arrays.Array, AppliedUndef)
    facts = [f for f in given if isinstance(f, sp.Eq) and not isinstance(f.rhs, arrays.Property)]
    return _outline(formula, {_name(f.lhs): f for f in facts if isinstance(f.lhs, names)})


def _name(expr: sp.Basic) -> str:
    return expr.func.__name__ if isinstance(expr, AppliedUndef) else name_of(expr)


def _outline(expr: sp.Basic, meanings: Mapping[str, sp.Eq | Outline]) -> Outline:
    def of(parts: Iterable[sp.Basic]) -> list[Outline]:
        return [_outline(part, meanings) for part in parts]

    if isinstance(expr, sp.Symbol | sp.Indexed | arrays.Array | AppliedUndef):
        return _written_out(expr, of(expr.args) if expr.is_Function else [], meanings)
    if isinstance(expr, sp.Idx | arrays.Ones | arrays.Identity):
        return Outline(type(expr).__name__)
    if not expr.args:
        return _NOTHING if expr == 0 else _NUMBER
    if isinstance(expr, arrays.Transpose | arrays.Upper | arrays.Entry):
        return of(expr.args[:1])[0]
    if isinstance(expr, (sp.Add, sp.Eq, *_PRODUCTS)):
        return _joined("*" if isinstance(expr, _PRODUCTS) else "+", of(expr.args))
    if isinstance(expr, arrays.Inverse):
        return _reciprocal(*of(expr.args))
    if expr.is_Pow and expr.base is sp.E:
        return Outline("exp", tuple(of([expr.exp])))
    if expr.is_Pow and (power := expr.exp.doit() if expr.exp.is_number else expr.exp).is_Integer:
        product = _joined("*", of([expr.base]) * min(abs(int(power)), 3))
        return _reciprocal(product) if power < 0 else product
    if isinstance(expr, _SLOPES):
        by = expr.variables[0] if isinstance(expr, sp.Derivative) else expr.args[1]
        return Outline("slope", tuple(of(expr.args[:1])), _name(by))
    if isinstance(expr, (*_TOTALS, sp.Product, arrays.Norm)):
        head = "total" if isinstance(expr, _TOTALS) else type(expr).__name__
        return Outline(head, tuple(of(expr.args[:1])))
    return Outline(type(expr).__name__, tuple(of(expr.args)))


def _written_out(
    expr: sp.Basic, arguments: list[Outline], meanings: Mapping[str, sp.Eq | Outline]
) -> Outline:
    name = _name(expr)
    meaning = meanings.get(name, Outline(name, tuple(arguments)))
    if isinstance(meaning, Outline):
        return meaning
    others = {other: known for other, known in meanings.items() if other != name}
    own = dict(zip(map(_name, meaning.lhs.args), arguments, strict=False))
    return _outline(meaning.rhs, others | own)


def _joined(head: str, parts: Iterable[Outline]) -> Outline:
    flat = [x for part in parts for x in (part.parts if part.head == head else [part])]
    kept = sorted(x for x in flat if head == "+" or x.head != "number")
    if len(kept) == 1:
        return kept[0]
    return Outline(head, tuple(kept)) if kept or head == "+" else _NUMBER


def _reciprocal(of: Outline) -> Outline:
    if of.head == "*":
        return _joined("*", map(_reciprocal, of.parts))
    return of if of.head in ("number", "exp") else Outline("1/", (of,))


def _spread(whole: Outline) -> Outline:
    """Take each derivative and total term by term, and constant factors out of a derivative."""
    parts = tuple(map(_spread, whole.parts))
    if whole.head in ("+", "*"):
        return _joined(whole.head, parts)
    if whole.head not in ("slope", "total"):
        return whole._replace(parts=parts)
    (inner,) = parts
    if inner.head == "+" or (whole.head, inner.head) == ("slope", "total"):
        terms = [_spread(whole._replace(parts=(term,))) for term in inner.parts]
        return _joined("+", terms) if inner.head == "+" else _spread(Outline("total", tuple(terms)))
    factors = inner.parts if (whole.head, inner.head) == ("slope", "*") else ()
    varying = [factor for factor in factors if _mentions(factor, whole.by)]
    if 0 < len(varying) < len(factors):
        rest = _spread(whole._replace(parts=(_joined("*", varying),)))
        return _joined("*", [*(factor for factor in factors if factor not in varying), rest])
    return whole._replace(parts=parts)


def _mentions(whole: Outline, name: str) -> bool:
    return whole.head == name or any(_mentions(part, name) for part in whole.parts)


def _holds(whole: Outline, part: Outline) -> bool:
    """Tree inclusion, in any order: whether deleting nodes of `whole` can leave `part`."""

    @cache
    def is_rooted_at(node: Outline, wanted: Outline) -> bool:
        everything = frozenset(range(len(wanted.parts)))
        return node.head == wanted.head and everything in found_under(node, wanted)

    @cache
    def found_under(node: Outline, wanted: Outline) -> set[frozenset[int]]:
        """The largest sets of the operands of `wanted` that lie side by side below `node`."""
        sets = {frozenset[int]()}
        for child in node.parts:
            own = {frozenset([n]) for n, x in enumerate(wanted.parts) if is_rooted_at(child, x)}
            sets = {a | b for a in sets for b in own | found_under(child, wanted)}
            sets = {a for a in sets if not any(a < b for b in sets)}
        return sets

    return is_rooted_at(Outline("", (whole,)), Outline("", (part,)))
