"""Write out a formula at one size, as an ordinary SymPy expression or an array of numbers."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence

import numpy as np
import sympy as sp
from numpy.typing import ArrayLike, NDArray

from ._language.claim import Claim
from ._language.inputs import as_expression, as_relations
from ._language.syntax import (
    Greatest,
    OverRange,
    Partial,
    Prod,
    Side,
    Stuck,
    Total,
    Unsupported,
    name_of,
    nodes_of,
    walk,
)
from ._lowering.arrays import Array
from ._lowering.lower import lower
from ._prover.unfold import Unfolder, substitute
from ._search.arithmetic import Number, Undefined, arithmetic
from ._search.evaluate import Evaluator
from ._search.point import Entry, EvalPoint


def write_out(expr: sp.Expr, given: Iterable[sp.Rel] = (), **numbers: int) -> sp.Expr:
    """Replace definitions by their bodies, and sums by their terms, at the named sizes and indices.

    The definitions are those in `given`. The result holds nothing of this package, so SymPy can
    differentiate or simplify it unaided.

    >>> K, z, q = sp.Symbol("K", integer=True), sp.IndexedBase("z"), sp.IndexedBase("q")
    >>> j, k = sp.Idx("j", (1, K)), sp.Idx("k", (1, K))
    >>> write_out(q[j], [sp.Eq(q[j], z[j] / sp.Sum(z[k], k))], K=2, j=1)
    z[1]/(z[1] + z[2])
    """
    with sp.evaluate(True):
        expr, given = as_expression(expr, "expr"), as_relations(given)
        try:
            named = (size for size in Claim(expr, sp.S.Zero, given).sizes if size.name in numbers)
            sizes = (sp.Eq(size, numbers[size.name], evaluate=False) for size in named)
            claim = Claim(expr, sp.S.Zero, [*given, *sizes])
            indices = {i: sp.Integer(numbers[i.name]) for i in claim.indices if i.name in numbers}
            return _term_by_term(Unfolder(claim)(substitute(claim.left, indices)))
        except (Stuck, Unsupported) as error:
            raise ValueError(f"expr cannot be written out: {error}") from None


def _term_by_term(expr: sp.Basic) -> sp.Basic:
    if isinstance(expr, Partial):
        raise ValueError(f"{expr.args[0].func} has no definition, so give it one in `given`")
    if isinstance(expr, OverRange):
        index, body = expr.args
        if missing := sp.Tuple(index.lower, index.upper).free_symbols:
            name = min(map(str, missing))
            raise ValueError(f"a sum or product depends on {name}; pass a number, as in {name}=3")
        values = map(sp.Integer, range(index.lower, index.upper + 1))
        parts = (_term_by_term(substitute(body, {index: value})) for value in values)
        return {Total: sp.Add, Prod: sp.Mul, Greatest: sp.Max}[type(expr)](*parts)
    if isinstance(expr, sp.Idx | sp.IndexedBase) or not expr.args:
        return expr
    return (sp.sign if isinstance(expr, Side) else expr.func)(*map(_term_by_term, expr.args))


def tabulate(
    start: sp.Expr, result: sp.Expr, given: Sequence[sp.Rel], values: Mapping[str, ArrayLike]
) -> NDArray[np.float64]:
    """Evaluate `result` at 100 digits. Axes follow the free indices in the order they appear.

    The axes of a whole array come last. Its sizes may be left out of `values`.
    """
    with sp.evaluate(True):
        for whole in sp.Tuple(start, result, *given).atoms(Array):
            shape = np.shape(values.get(whole.args[0].name, 0))
            values = dict(zip(map(str, whole.args[1:]), shape, strict=False)) | dict(values)
        try:
            lowered = lower([start, result], given)
            claim = Claim(lowered.lines[0], lowered.lines[1], lowered.given)
            names = [index.name for index in claim.indices]
            last = [names.index(i.name) for i in lowered.indices if i.name in names]
            table = np.moveaxis(_tabulate(claim, values), last, range(-len(last), 0))
            return _with_repeats(table, lowered.indices, names, values)
        except Unsupported as error:
            raise ValueError(f"the result cannot be evaluated: {error}") from None


def _with_repeats(
    table: NDArray, indices: Sequence[sp.Idx], present: Sequence[str], values: Mapping
) -> NDArray[np.float64]:
    """Repeat the entries along each axis that the formula for an entry does not depend on."""
    for n, index in reversed(list(enumerate(indices, start=-len(indices)))):
        if index.name not in present:
            sizes = {s: _entry_of(_arrays(values), s.name, ()) for s in index.upper.free_symbols}
            table = np.expand_dims(table, n).repeat(int(index.upper.subs(sizes)), n)
    return table


def _arrays(values: Mapping[str, ArrayLike]) -> dict[str, NDArray[np.float64]]:
    return {name: np.asarray(value, dtype=np.float64) for name, value in values.items()}


def _tabulate(claim: Claim, values: Mapping[str, ArrayLike]) -> NDArray[np.float64]:
    arrays = _arrays(values)
    defined = claim.definitions.items()
    claim.definitions = {v: definition for v, definition in defined if name_of(v) not in arrays}
    for node in (node for expr in claim.expressions for node in walk(expr)):
        is_call = isinstance(node.func, sp.core.function.UndefinedFunction)
        if is_call and (node.func, len(node.args)) not in claim.definitions:
            raise ValueError(f"{node.func} has no definition, so the result has no value")
    if any(index.lower.is_infinite or index.upper.is_infinite for index in claim.indices):
        raise ValueError("a free index has no range; make it with sympy.Idx(name, (1, K))")
    mp = arithmetic(100)

    def look_up(entry: Entry) -> Number:
        return mp.mpf(_entry_of(arrays, name_of(entry[0]), entry[1]))

    sizes = {size: int(_entry_of(arrays, size.name, ())) for size in claim.sizes}
    _refuse_unused_entries(claim, arrays, sizes)
    evaluator, point = Evaluator(claim), EvalPoint(sizes, look_up, mp, step=mp.mpf(2) ** -70)
    scopes = list(evaluator.scopes(claim.indices, point, {}))
    shape = [len({scope[index] for scope in scopes}) for index in claim.indices]
    try:
        numbers = [float(evaluator.value(claim.right, point, scope)) for scope in scopes]
        return np.array(numbers).reshape(shape)
    except (Undefined, TypeError):
        raise ValueError("the result has no real value at these values") from None


def _refuse_unused_entries(
    claim: Claim, arrays: Mapping[str, NDArray], sizes: Mapping[sp.Symbol, int]
) -> None:
    """An axis whose subscripts all end at one size may be no longer than that."""
    ends = defaultdict(set)
    for entry in nodes_of(sp.Indexed, *claim.expressions):
        for axis, subscript in enumerate(entry.indices):
            ends[entry.base.name, axis].add(getattr(subscript, "upper", None))
    for (name, axis), (size, *others) in ends.items():
        shape = arrays[name].shape if name in arrays else ()
        if not others and size in sizes and shape[axis:] and shape[axis] > sizes[size]:
            raise ValueError(
                f"{name} has shape {shape}, but {size} is {sizes[size]}; "
                f"pass {size}={shape[axis]}, or a shorter {name}"
            )


def _entry_of(arrays: Mapping[str, NDArray], name: str, subscripts: tuple[int, ...]) -> float:
    if name not in arrays:
        raise ValueError(f"the result depends on {name}; pass it as {name}=...")
    shape = arrays[name].shape
    if len(shape) != len(subscripts) or not all(
        1 <= at <= length for at, length in zip(subscripts, shape, strict=True)
    ):
        raise ValueError(f"{name} has shape {shape}, and so no entry {name}{list(subscripts)}")
    return float(arrays[name][tuple(at - 1 for at in subscripts)])
