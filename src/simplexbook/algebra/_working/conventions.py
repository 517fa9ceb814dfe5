"""What other texts mean by the same signs. A working that holds their way is not called wrong."""

import re
from collections.abc import Callable, Iterator, Sequence

import sympy as sp

from .._lowering.arrays import Diagonal, Gradient, Hadamard, InnerProduct, MatrixProduct, Transpose
from .._lowering.forms import Form, Forms
from .._lowering.trees import rebuilt
from .._parser.working import Statement

Rule = Callable[[sp.Basic], sp.Basic | None]
_form = Forms().of


def _slope(node: sp.Basic) -> Form | None:
    """The form of what is differentiated, if this is a first derivative in a vector."""
    if isinstance(node, sp.Derivative) and len(node.args) == 2 and node.args[1][1] == 1:
        return _form(node.args[0]) if _form(node.args[1][0]) is Form.COLUMN else None
    is_gradient = isinstance(node, Gradient) and _form(node.args[1]) is Form.COLUMN
    return _form(node.args[0]) if is_gradient else None


def _numerator_layout(node: sp.Basic) -> sp.Basic | None:
    is_turned = _slope(node) and (_slope(node) is Form.SCALAR or isinstance(node, Gradient))
    return Transpose(node) if is_turned else None


def _other_jacobian(node: sp.Basic) -> sp.Basic | None:
    return Transpose(node) if _slope(node) is Form.COLUMN else None


def _slopes_of_entries(node: sp.Basic) -> sp.Basic | None:
    return Diagonal(node) if _slope(node) is Form.COLUMN else None


def _entrywise(node: sp.Basic) -> sp.Basic | None:
    forms = {*map(_form, node.args)} if isinstance(node, MatrixProduct) else set()
    return Hadamard(*node.args) if forms - {Form.SCALAR} == {Form.COLUMN} else None


def _squared_length(node: sp.Basic) -> sp.Basic | None:
    is_square = node.is_Pow and node.exp == 2 and _form(node.base) is Form.COLUMN
    return InnerProduct(node.base, node.base) if is_square else None


_CONVENTIONS: dict[Rule, str] = {
    _other_jacobian: "a Jacobian is transposed. Here ∂y/∂x has a row for each entry of y",
    _numerator_layout: "a gradient is a row. Here it is a column, and ∂f/∂x^T is the row",
    _entrywise: "vectors side by side are multiplied entry by entry. Write ⊙ for that",
    _squared_length: "a vector's square is its squared length. Write ‖x‖^2 for that",
    _slopes_of_entries: "∂y/∂x is a vector of slopes. Here it is a matrix, so write diag(…)",
}


def rereadings(statements: Sequence[Statement], text: str) -> Iterator[tuple[list[Statement], str]]:
    """The statements under each convention that changes them, and what that convention is."""
    has_the_sign = re.search(r"[⊙∘]|\\odot|\\circ", text)
    for rule, words in _CONVENTIONS.items():
        other = [
            one._replace(sides=tuple(s._replace(expr=_read(s.expr, rule)) for s in one.sides))
            for one in statements
        ]
        if other != list(statements) and not (rule is _entrywise and has_the_sign):
            yield other, words


def _read(expr: sp.Basic, rule: Rule) -> sp.Basic:
    node = rebuilt(expr, [_read(arg, rule) for arg in expr.args])
    return node if (new := rule(node)) is None else new
