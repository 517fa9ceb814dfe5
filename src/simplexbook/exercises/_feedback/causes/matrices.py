"""The usual slips with vectors and matrices, each found by undoing it in the reader's line."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import pairwise

import numpy as np
import sympy as sp

from simplexbook.algebra._api import (
    SCALAR,
    Shapes,
    Unsupported,
    arrays,
    check,
    fingerprints,
    holds_notation,
    lower,
    with_args,
)

from ..limit import finished
from .hypothesis import Hypothesis

_LAYOUT = (
    "You used the other layout, so yours is the transpose. Here a gradient has the shape of its "
    "variable, and a Jacobian has a row for each output."
)
_DERIVATIVES = (sp.Derivative, arrays.Gradient)
_FACTORS = (arrays.Array, arrays.Entry, arrays.Upper, arrays.Inverse, sp.Add, sp.Derivative)


def of_matrices(
    answer: sp.Expr, right: Sequence[sp.Expr], given: Sequence[sp.Rel]
) -> Iterator[list[Hypothesis]]:
    """Yield the slips whose repair makes `answer` right, first the layout, and then the others."""
    if any(form.has(*_DERIVATIVES) for form in right):
        flipped = Hypothesis(arrays.Transpose(answer), _LAYOUT)
        yield [flipped] * agrees(flipped.expr, right[0], given)
    yield [one for one in _repairs(answer) if agrees(one.expr, right[0], given)]


def agrees(one: sp.Expr, other: sp.Expr, given: Sequence[sp.Rel]) -> bool:
    """Whether two lines are equal at a few points, and a quick search finds no counterexample."""
    with suppress(Unsupported):
        lowered = lower([one, other], given)
        ours, theirs = fingerprints(lowered.lines, lowered.given)
        both = np.isfinite(ours) & np.isfinite(theirs)
        if np.allclose(ours[both], theirs[both], 1e-9, 1e-12):
            return finished(check(one, other, given, follows=True)).holds
    return False


def _repairs(expr: sp.Expr) -> Iterator[Hypothesis]:
    """Change one part of `expr`, in each of the ways that undo a usual slip."""
    yield from _repairs_at_top(expr)
    if isinstance(expr, arrays.Array | arrays.Image) or not holds_notation(expr):
        return
    is_operator = isinstance(expr, (sp.Sum, sp.Product, arrays.Entry, *_DERIVATIVES))
    for n, part in enumerate(expr.args[:1] if is_operator else expr.args):
        for one in _repairs(part):
            is_transposed_twice = type(expr) is type(one.expr) is arrays.Transpose
            if not is_transposed_twice:
                yield one._replace(expr=_replaced(expr, n, n + 1, one.expr))


def _repairs_at_top(expr: sp.Expr) -> Iterator[Hypothesis]:
    if isinstance(expr, arrays.Transpose):
        yield Hypothesis(expr.args[0], "@ should not be transposed.", expr.args[0])
    elif isinstance(expr, (*_FACTORS, arrays.Image)) and not _is_scalar(expr):
        yield Hypothesis(arrays.Transpose(expr), "A transpose is missing on @.", expr)
    if isinstance(expr, arrays.Hadamard):
        words = "In @, the entrywise product ⊙ stands where a matrix product is needed."
        yield Hypothesis(arrays.MatrixProduct(*expr.args), words, expr)
        if len(expr.args) == 2:
            left, right = expr.args
            for pair in ((left, arrays.Transpose(right)), (arrays.Transpose(left), right)):
                yield Hypothesis(arrays.MatrixProduct(*pair), words, expr)
    if isinstance(expr, arrays.MatrixProduct):
        yield from _of_a_product(expr)
    if isinstance(expr, sp.Add):
        for n, term in enumerate(expr.args):
            if _is_scalar(term) and not _is_scalar(expr):
                scaled = sp.Mul(term, arrays.Identity(), evaluate=False)
                words = "A scalar is added to a matrix, where that scalar times $I$ is needed."
                yield Hypothesis(_replaced(expr, n, n + 1, scaled), words)


def _of_a_product(product: sp.Expr) -> Iterator[Hypothesis]:
    factors = product.args
    order = "The factors of @ are in the wrong order."
    places = [n for n, factor in enumerate(factors) if not _is_scalar(factor)]
    if len(places) > 2:
        yield Hypothesis(arrays.MatrixProduct(*factors[::-1]), order, product)
    for m, n in pairwise(places):
        left, right, between = factors[m], factors[n], factors[m + 1 : n]
        pair = arrays.MatrixProduct(left, right)
        if left == arrays.Transpose(right) or right == arrays.Transpose(left):
            mended = [(right, left)]
        elif isinstance(left, arrays.Transpose) != isinstance(right, arrays.Transpose):
            mended = [(_flipped(left), _flipped(right)), (_flipped(right), _flipped(left))]
            mended += [(right, left)]
        else:
            mended = [(right, left)]
        for first, second in mended:
            new = _replaced(product, m, n + 1, *between, first, second)
            was, now = _is_scalar(pair), _is_scalar(arrays.MatrixProduct(first, second))
            if was != now:
                kinds = "an inner product, which is a scalar", "an outer product, which is a matrix"
                yield Hypothesis(new, f"@ is {kinds[now]}. It should be {kinds[was]}.", pair)
            elif (first, second) == (right, left):
                yield Hypothesis(new, order, product)
            else:
                yield Hypothesis(new, "In @, the transpose is on the wrong factor.", pair)
        entrywise = _replaced(product, m, n + 1, *between, arrays.Hadamard(left, right))
        yield Hypothesis(entrywise, "@ should be the entrywise product, written with ⊙.", pair)


def _flipped(factor: sp.Expr) -> sp.Expr:
    return factor.args[0] if isinstance(factor, arrays.Transpose) else arrays.Transpose(factor)


def _replaced(expr: sp.Expr, start: int, end: int, *parts: sp.Expr) -> sp.Expr:
    return with_args(expr, [*expr.args[:start], *parts, *expr.args[end:]])


def _is_scalar(expr: sp.Expr) -> bool:
    with suppress(Unsupported):
        return Shapes().of(expr) == SCALAR
    return False
