"""Read scalars, indices, the entries of arrays, and δ."""

import unicodedata
from typing import TYPE_CHECKING

import sympy as sp

from ..._lowering.arrays import Array, Upper
from .. import written
from ..errors import Unreadable, between
from ..functions import BUILTINS
from ..grammar import Factor, Item
from ..scanner import unsupported
from ..vocabulary import range_of
from . import wholes
from .scope import IndexUse, unranged_index

if TYPE_CHECKING:
    from .expressions import FactorQueue, Reader


def unknown(reader: "Reader", factor: Factor) -> Unreadable:
    word = factor.token.word
    place = word if word and word.end - word.start > 2 else factor.token
    name = reader.typed(place)
    if (known := factor.value.lower()) in unsupported.NAMES:
        return unsupported.refusal(place, known)
    if factor.value.startswith("\\"):
        message = f"In this font, {name} is a symbol of its own, which is not known here."
        return Unreadable(place, message, "Write it in the plain font, if that is what is meant.")
    advice = reader.vocabulary.advice(name.lstrip("\\"), BUILTINS if len(name) > 2 else ())
    if len(name) == 1 and not name.isascii():
        name += f" ({unicodedata.name(name, 'a letter').lower()})"
    return Unreadable(place, f"The name {name} is not known here.", advice)


def bracket_after(run: "FactorQueue") -> Factor | None:
    """The next factor, if it is a bracket with no `*` or `/` before it."""
    found = run and run[0].kind == "GROUP" and not run[0].operator and run[0].value in "([{"
    return run[0] if found else None


def read(reader: "Reader", factor: Factor, run: "FactorQueue") -> tuple[sp.Expr, Factor]:
    vocabulary, name, bracket = reader.vocabulary, factor.value, bracket_after(run)
    is_array = factor.kind == "DELTA" or name in vocabulary.arrays
    is_whole = (
        is_array and factor.token.is_bold and not isinstance(vocabulary.scalars.get(name), Array)
    )
    is_scalar = reader.scope.is_scalar(name) and not is_whole
    if name in vocabulary.arrays and (lowered := wholes.with_upper_subscript(reader, factor)):
        value = _entry(reader, lowered)
        return (Upper(value) if vocabulary.has_matrices else value), lowered
    is_identity = name == "I" and "I" not in vocabulary.names and vocabulary.has_matrices
    if (is_array or is_identity) and not factor.subscripts:
        factor = _subscripts_from_exponent(reader, factor)
    if name in vocabulary.arrays and (entry := wholes.raised_entry(reader, factor)) is not None:
        return entry, factor._replace(marks="", exponent=None)
    if is_array and not is_scalar and factor.is_bare and bracket and _are_indices(reader, bracket):
        _check_no_subscript(run.popleft())
        factor = bracket._replace(kind=factor.kind, value=name, start=factor.start)
        return _entry(reader, factor._replace(subscripts=bracket.items)), factor
    if factor.subscripts and is_array:
        chained = run.popleft() if _is_chained(reader, factor, run) else None
        _check_no_subscript(chained)
        value = _entry(reader, factor, chained.items if chained else ())
        factor = chained or factor
    elif factor.subscripts and (is_scalar or name in vocabulary.functions):
        advice = f"Write {name} by itself."
        raise Unreadable(factor, f"{name} takes no subscript here.", advice)
    elif is_scalar and bracket and _is_own_argument(reader, factor, bracket):
        return _scalar(reader, factor), run.popleft()
    elif is_scalar:
        value = _scalar(reader, factor)
    elif is_array:
        value = wholes.array(reader, factor)
    elif is_identity:
        return wholes.identity(reader, factor), factor
    else:
        raise unknown(reader, factor)
    _check_not_called(reader, factor, run)
    return value, factor


def needs_a_subscript(reader: "Reader", name: Factor) -> Unreadable:
    message = f"{reader.typed(name.token)} needs a subscript."
    return Unreadable(name.token, message, _entry_advice(reader, name))


def _check_no_subscript(bracket: Factor | None) -> None:
    if bracket and bracket.subscripts:
        advice = "Put all the subscripts in one bracket, as in X[i, d]."
        raise Unreadable(bracket, "A further subscript is not expected here.", advice)


def _is_own_argument(reader: "Reader", factor: Factor, bracket: Factor) -> bool:
    """Whether this is `H(w)` or `L(w, b)`, for a scalar that is defined from w. It means H."""
    vocabulary, inside = reader.vocabulary, {item.name for item in bracket.items}
    arrays = (inside & vocabulary.arrays.keys()) - vocabulary.scalars.keys()
    defined_by = vocabulary.defined_by.get(factor.value, set())
    is_own = inside == defined_by if vocabulary.in_entries else arrays <= defined_by
    is_plain = factor.is_bare and not bracket.subscripts and inside <= vocabulary.names
    return is_plain and is_own and bool(arrays)


def _check_not_called(reader: "Reader", factor: Factor, run: "FactorQueue") -> None:
    """Refuse `q(z)` where q is not a function, since it was probably not meant as q·z."""
    bracket = bracket_after(run)
    if not bracket or bracket.start != factor.end or factor.exponent or factor.marks:
        return
    if bracket.marks == "ᵀ":
        return
    argument = bracket.items[0]
    if argument.name or (len(argument.run) == 1 and argument.run[0].kind == "NUMBER"):
        name, inside = reader.typed(factor), reader.typed(bracket.items[0])
        message = f"{name} is not a function here."
        advice = f"Write {name} by itself, or {name}*{inside} for a product."
        raise Unreadable(between(factor, bracket), message, advice)


def _are_indices(reader: "Reader", bracket: Factor) -> bool:
    """Whether a bracket holds only lone indices and numbers, as in `delta(j, k)`."""
    known = reader.vocabulary.names - {*reader.vocabulary.indices, *reader.scope.bound}
    whole = {name for name, scalar in reader.vocabulary.scalars.items() if scalar.is_integer}
    return len(bracket.items) > 1 or all(
        (item.name and item.name not in known - whole)
        or (len(item.run) == 1 and item.run[0].kind == "NUMBER" and item.run[0].is_bare)
        for item in bracket.items
    )


def _is_chained(reader: "Reader", factor: Factor, run: "FactorQueue") -> bool:
    """Whether a second pair of square brackets holds more subscripts, as in `X[i][d]`."""
    bracket = bracket_after(run)
    if not bracket or bracket.value != "[" or bracket.start != factor.end or factor.exponent:
        return False
    return reader.typed(factor).endswith("]") and _are_indices(reader, bracket)


def _subscripts_from_exponent(reader: "Reader", factor: Factor) -> Factor:
    """In `q^2_j` the subscript is q's, and in `q^z_j` it is z's."""
    exponent = factor.exponent
    if exponent is None or (exponent.kind == "NAME" and exponent.value in reader.vocabulary.arrays):
        return factor
    return with_subscript_on_base(factor)


def with_subscript_on_base(factor: Factor) -> Factor:
    """Move a subscript that was typed after the exponent to the base."""
    if factor.exponent is None or factor.subscripts:
        return factor
    exponent = factor.exponent._replace(subscripts=())
    return factor._replace(subscripts=factor.exponent.subscripts, exponent=exponent)


def _scalar(reader: "Reader", factor: Factor) -> sp.Expr:
    if factor.value in reader.scope.bound:
        return reader.scope.bound[factor.value]
    if factor.value in reader.vocabulary.scalars:
        return reader.vocabulary.scalars[factor.value]
    reader.scope.record_uses([IndexUse(factor)])
    return reader.vocabulary.indices[factor.value]


def _entry(reader: "Reader", factor: Factor, further: tuple[Item, ...] = ()) -> sp.Expr:
    """An entry, or a row if there are too few subscripts. δ_jk is Kronecker's, if δ is a vector."""
    vocabulary = reader.vocabulary
    array = None if factor.kind == "DELTA" else vocabulary.arrays[factor.value]
    counts = {2} if array is None else vocabulary.counts(array)
    items = separate(reader, factor.subscripts + further, counts)
    if array is None or (factor.value == "delta" and len(items) == 2 and counts == {1}):
        indices = [whole_number(reader, item) for item in items]
        _check_count(reader, factor, len(indices), {2})
        return written.delta(*indices)
    is_part = len(items) < min(counts, default=0) or any(map(wholes.is_colon, items))
    if is_part and vocabulary.has_matrices and vocabulary.axes(array):
        whole = wholes.array(reader, factor)
        return wholes.subscripted(reader, whole, factor._replace(subscripts=tuple(items)))
    _check_count(reader, factor, len(items), counts)
    usual = array[(1,) * len(items)]
    ranges = [frozenset(vocabulary.ranges(usual, slot)) for slot in range(len(items))]
    return array[tuple(subscripts(reader, items, ranges))]


def subscripts(reader: "Reader", items: list[Item], axes: list[frozenset]) -> list[sp.Expr]:
    """Read subscripts. An index that is a whole subscript is known to run over that axis."""
    with reader.scope.collecting_uses() as uses:
        indices = [whole_number(reader, item) for item in items]
        for item, index, ranges in zip(items, indices, axes, strict=True):
            _check_in_range(reader, item, index, ranges)
            uses[:] = [
                IndexUse(use.factor, ranges) if item.name and use.factor is item.run[0] else use
                for use in uses
            ]
    return indices


def _check_count(reader: "Reader", factor: Factor, count: int, counts: set[int]) -> None:
    if counts and count not in counts:
        wanted = " or ".join(map(str, sorted(counts)))
        message = f"{factor.value} takes {wanted} subscript{'s' * (wanted != '1')} here."
        raise Unreadable(factor, message, _entry_advice(reader, factor))


def _entry_advice(reader: "Reader", array: Factor) -> str:
    example = "delta[j, k]" if array.kind == "DELTA" else reader.vocabulary.example(array.value)
    return f"Write an entry, such as {example}."


def _check_in_range(reader: "Reader", item: Item, index: sp.Expr, ranges: frozenset) -> None:
    declared = filter(None, map(range_of, reader.vocabulary.indices.values()))
    lowest = min((low for low, _ in ranges or declared if low.is_Integer), default=1)
    first = index.lower if ranges and range_of(index) else index
    if first.is_Integer and first < lowest:
        message = f"Subscripts count from {lowest} here."
        raise Unreadable(item, message, f"The first entry has the subscript {lowest}.")


def separate(reader: "Reader", items: tuple[Item, ...], counts: set[int]) -> list[Item]:
    """Split subscripts that have no commas between them, as in `z_{ik}` and `V_{12}`.

    `counts` holds the numbers of subscripts that the array may take.
    """
    run = items[0].run
    if len(items) > 1 or not run or any(factor.operator for factor in run):
        return list(items)
    first = run[0]
    if len(run) == 1:
        digits = first.is_bare and first.value.isdigit() and counts == {len(first.value)}
        return [Item.of(first._replace(value=d)) for d in first.value] if digits else list(items)
    if first.kind == "NUMBER" and not counts:
        message = "This could be a product, or two subscripts."
        raise Unreadable(items[0], message, "Put * or a comma after the number.")
    return list(items) if first.kind == "NUMBER" and counts == {1} else [Item.of(f) for f in run]


def whole_number(reader: "Reader", item: Item) -> sp.Expr:
    """Read a subscript or a limit. A letter that is not declared may yet be bound by a sum."""
    scope, vocabulary = reader.scope, reader.vocabulary
    letters = [
        factor
        for term in item.terms
        for factor in term.factors
        if factor.kind == "NAME" and factor.is_bare and factor.value not in scope.bound
        if factor.value in vocabulary.indices or factor.value not in vocabulary.names
    ]
    scope.record_uses(map(IndexUse, letters))
    indices = {f.value: vocabulary.indices.get(f.value) or unranged_index(f.value) for f in letters}
    with scope.binding(indices):
        value = _canonical(reader.expression(item))
    if value is None:
        advice = "Use an index or a whole number, such as k, 1 or K - 1."
        raise Unreadable(item, f"{reader.typed(item)} cannot be a subscript or a limit.", advice)
    return value


def _canonical(expr: sp.Expr) -> sp.Expr | None:
    """Put a subscript such as 1 + k in SymPy's order, so that equal subscripts compare equal.

    Return None unless it is linear, with whole-number terms.
    """
    if expr.is_Add or expr.is_Mul:
        parts = [_canonical(arg) for arg in expr.args]
        linear = expr.is_Add or sum(not arg.is_Integer for arg in expr.args) < 2
        return expr.func(*parts) if linear and None not in parts else None
    if isinstance(expr, Upper):
        return _canonical(expr.args[0])
    if isinstance(expr, sp.Indexed | sp.Idx | sp.Integer):
        return expr
    return expr if expr.is_Symbol and (expr.is_integer or expr.is_real is None) else None


def indicator(reader: "Reader", items: tuple[Item, ...]) -> sp.Expr:
    """[j = k] is δ_jk, and [j ≠ k] is 1 − δ_jk."""
    test = items[0]
    if len(items) > 1 or test.right is None or test.last:
        raise Unreadable(test, "This is not expected here.", "Write a test as [j = k].")
    delta = written.delta(whole_number(reader, test.left), whole_number(reader, test.right))
    return delta if test.relation == "=" else written.minus(sp.S.One, delta)
