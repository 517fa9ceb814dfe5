"""Print whole vectors and matrices, and what is made of them."""

from typing import TYPE_CHECKING

import sympy as sp

from .._lowering import arrays
from .._lowering.forms import Form, Forms
from .fragment import Fragment, Precedence

if TYPE_CHECKING:
    from .printer import Printer

PRODUCTS = (arrays.MatrixProduct, arrays.Hadamard)
FORMS = Forms()
_CALLS = {
    arrays.Trace: "tr",
    arrays.Determinant: "det",
    arrays.Diagonal: "diag",
    arrays.Softmax: "softmax",
    arrays.LogSumExp: "logsumexp",
}


def fragment(printer: "Printer", expr: sp.Basic) -> Fragment | None:
    """Return None if `expr` is not one of the nodes of `_lowering.arrays`."""
    notation = printer.notation
    match expr:
        case arrays.MatrixProduct():
            return _product(printer, list(expr.args))
        case arrays.Hadamard():
            factors = (printer.at_least(Precedence.FRACTION, factor) for factor in expr.args)
            return Fragment(f" {notation.signs['⊙']} ".join(factors), Precedence.OPEN)
        case arrays.Transpose() | arrays.Inverse():
            return Fragment(_raised(printer, expr), Precedence.POWER)
        case arrays.Gradient() | arrays.Hessian():
            sign = notation.lowered(notation.signs["∇"], printer(expr.args[1]))
            sign = notation.power(sign, "2") if isinstance(expr, arrays.Hessian) else sign
            is_open = isinstance(expr.args[0], sp.Sum | sp.Product | sp.log)
            body = printer.at_least(Precedence.OPEN if is_open else Precedence.ATOM, expr.args[0])
            return Fragment(f"{sign} {body}", Precedence.OPEN)
    text = _atom(printer, expr)
    return None if text is None else Fragment(text, Precedence.ATOM)


def _product(printer: "Printer", factors: list[sp.Expr]) -> Fragment:
    """Two columns stand side by side with no dot, which would make their inner product."""
    for n in range(1, len(factors)):
        left, right = arrays.MatrixProduct(*factors[:n]), factors[n]
        if FORMS.of(left) is FORMS.of(right) is Form.COLUMN:
            texts = (printer.at_least(Precedence.ATOM, factor) for factor in factors)
            return Fragment(" ".join(texts), Precedence.PRODUCT)
    return printer.side_by_side(factors)


def _raised(printer: "Printer", expr: sp.Expr) -> str:
    notation, (base,) = printer.notation, expr.args
    if isinstance(expr, arrays.Inverse) and FORMS.of(base) is not Form.MATRIX:
        return notation.call(notation.operator("inv"), printer(base))
    sign = "ᵀ" if isinstance(expr, arrays.Transpose) else "⁻¹"
    return notation.marked(printer.at_least(Precedence.ATOM, base), sign)


def _atom(printer: "Printer", expr: sp.Basic) -> str | None:
    notation = printer.notation
    match expr:
        case arrays.Array():
            return notation.name(expr.args[0].name, bold=True)
        case arrays.Ones() | arrays.Identity():
            sign = notation.signs["𝟏" if isinstance(expr, arrays.Ones) else "I"]
            return notation.lowered(sign, printer(*expr.args)) if expr.args else sign
        case arrays.InnerProduct():
            return notation.brackets(", ".join(map(printer, expr.args)), "⟨⟩")
        case arrays.Norm():
            bars, order = notation.brackets(printer(expr.args[0]), "‖‖"), expr.args[1]
            return bars if order == 2 else notation.lowered(bars, str(order))
        case arrays.Entry() if isinstance(expr.args[0], arrays.Array):
            return notation.subscripted(_head(printer, expr), list(map(printer, expr.args[1:])))
        case arrays.Entry():
            whole, is_call = printer(expr.args[0]), isinstance(expr.args[0], (*_CALLS,))
            head = whole if is_call else notation.brackets(whole)
            return notation.lowered(head, ", ".join(map(printer, expr.args[1:])))
        case arrays.Upper():
            first, *others = map(printer, expr.args[0].args[1:])
            head = notation.upper(_head(printer, expr.args[0]), first)
            return notation.lowered(head, ", ".join(others)) if others else head
        case arrays.Image():
            return notation.call(printer(expr.args[0]), ", ".join(map(printer, expr.args[1:])))
        case sp.Abs() if FORMS.is_array(expr):
            return notation.call(notation.operator("abs"), printer(expr.args[0]))
    if type(expr) in _CALLS:
        return notation.call(notation.operator(_CALLS[type(expr)]), printer(expr.args[0]))
    return None


def _head(printer: "Printer", entry: sp.Expr) -> str:
    """The name of an entry or a row, which is bold only for a row."""
    whole = entry.args[0]
    if isinstance(whole, sp.IndexedBase):
        return printer.notation.name(whole.name)
    if isinstance(whole, arrays.Array):
        return printer.notation.name(whole.args[0].name, bold=FORMS.is_array(entry))
    return printer.notation.brackets(printer(whole))
