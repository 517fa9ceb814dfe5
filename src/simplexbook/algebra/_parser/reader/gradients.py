"""Read ∇ and ∇², and the derivatives in a transposed vector."""

from collections import deque
from typing import TYPE_CHECKING

import sympy as sp
from sympy.core.function import AppliedUndef

from ..._lowering.arrays import Array, Entry, Gradient, Hessian, Transpose, Upper
from ..._lowering.calls import defined_name
from ..._lowering.forms import Form
from ..._lowering.trees import names_in
from ..errors import Unreadable, between
from ..grammar import Factor
from . import calculus, names, wholes

if TYPE_CHECKING:
    from .expressions import FactorQueue, Reader

_HOW = "Name its variable, as in ∇_w f."


def read(reader: "Reader", head: Factor, run: "FactorQueue") -> sp.Expr:
    """Read `∇_w f`, `∇f(w)`, `∇²f` or `∇∇f`. In `∇f(w)ᵀ d`, the gradient is transposed."""
    head = names.with_subscript_on_base(head)
    if not reader.vocabulary.has_matrices:
        advice = "Write one entry of it, as in ∂f/∂z_j."
        raise Unreadable(head.token, "A gradient needs a whole vector or matrix.", advice)
    order = calculus.order_of(reader, head)
    if run and run[0].kind == "NABLA" and order == 1 and _repeats(reader, head, run[0]):
        head, order = head._replace(subscripts=run.popleft().subscripts or head.subscripts), 2
    if order > 2 or head.marks or len(head.subscripts) > 1:
        raise Unreadable(head, "This gradient is not understood.", "Write ∇_w f or ∇²_w f.")
    body = _lone_function(reader, head, run)
    is_transposed = isinstance(body, Transpose)
    body = calculus.read_operand(reader, head, run) if body is None else body
    body = body.args[0] if is_transposed else body
    if head.subscripts:
        may_be_a_row = order == 1 and not reader.forms.is_array(body)
        variable = calculus.read_variable(reader, head.subscripts[0], may_be_a_row)
    else:
        variable = _only_variable(reader, head, body)
        _check_not_held(reader, head, body, variable)
    if isinstance(variable, Transpose):
        variable, is_transposed = variable.args[0], not is_transposed
    variable = _at_its_point(reader, head, body, variable)
    value = (Gradient if order == 1 else Hessian)(body, variable)
    return Transpose(value) if is_transposed else value


def _at_its_point(reader: "Reader", head: Factor, body: sp.Expr, variable: sp.Expr) -> sp.Expr:
    """`∇_θ J(θ₀)` is the gradient of J at θ₀, which does not depend on θ."""
    vocabulary = reader.vocabulary
    usual = vocabulary.heads.get(body.func, body)
    if not isinstance(body, AppliedUndef) or variable not in usual.args[: len(body.args)]:
        return variable
    point = body.args[usual.args.index(variable)]
    if not isinstance(variable, Array) or variable.args[0] in vocabulary.arrays_under(point):
        return variable
    if not isinstance(point, Array | Entry | Upper) or sum(arg.has(point) for arg in body.args) > 1:
        advice = "Give the point a name of its own, or write the gradient out."
        raise Unreadable(head, "A gradient at this point cannot be checked.", advice)
    _check_not_held(reader, head, body, point)
    return point


def _check_not_held(reader: "Reader", head: Factor, body: sp.Expr, point: sp.Expr) -> None:
    """With f(x) = aᵀx, a gradient in a would also vary the a in the definition."""
    if defined_name(point) in reader.vocabulary.held_fixed(body.func) & names_in(body):
        advice = "Its definition holds that point too, so write the gradient out."
        raise Unreadable(head, "A gradient at this point cannot be checked.", advice)


def _repeats(reader: "Reader", head: Factor, second: Factor) -> bool:
    typed = {tuple(map(reader.typed, sign.subscripts)) for sign in (head, second)}
    return not (second.operator or second.exponent or second.marks) and len(typed - {()}) < 2


def _lone_function(reader: "Reader", head: Factor, run: "FactorQueue") -> sp.Expr | None:
    """Read the f(w) of `∇f(w) xᵀ`, where more could not be under ∇, since it is not a scalar."""
    if not run or run[0].kind != "NAME" or run[0].operator:
        return None
    if run[0].marks == "ᵀ" and run[0].value in reader.vocabulary.scalars:
        return Transpose(reader.piece(deque([run.popleft()._replace(marks="")])).value)
    rest = deque(run)
    piece = reader.piece(rest)
    value = piece.value
    inner = value.args[0] if isinstance(value, Transpose) or value.is_Pow else value
    if not isinstance(inner, sp.Symbol | AppliedUndef) or reader.forms.is_array(inner):
        return None
    if value.is_Pow and value.exp == -1:
        message = "This could be the inverse of the derivative, or the derivative of the inverse."
        raise Unreadable(between(head, piece), message, "Put brackets round what is inverted.")
    if value.is_Pow or not (isinstance(value, Transpose) or _is_beyond(reader, rest)):
        return None
    run.clear()
    run += rest
    return value


def _is_beyond(reader: "Reader", rest: "FactorQueue") -> bool:
    """Whether `rest` begins with a derivative, or with an array that begins no scalar product."""
    if not rest or rest[0].kind == "AT" or rest[0].operator == "/":
        return False
    if reader.begins_derivative(rest):
        return True
    after = deque(rest)
    form = reader.forms.of(reader.piece(after).value)
    return form in (Form.COLUMN, Form.MATRIX) or (form is Form.ROW and not after)


def _only_variable(reader: "Reader", head: Factor, body: sp.Expr) -> sp.Expr:
    """The array that a function is applied to, or else the only one that the body depends on."""
    definition = reader.vocabulary.definitions.get(body)
    body = definition if isinstance(definition, AppliedUndef) else body
    if isinstance(body, AppliedUndef):
        found = {_whole(reader, head, arg) for arg in body.args}
        found = {arg for arg in found if isinstance(arg, Array | Entry | Upper)}
        usual = reader.vocabulary.heads.get(body.func)
        is_own = len(body.args) == 1 or (usual is not None and usual.args == body.args)
        found = found if is_own else set()
    else:
        bases = reader.vocabulary.arrays_under(body)
        found = {_whole(reader, head, base) for base in bases} if len(bases) == 1 else set()
    if len(found) != 1:
        raise Unreadable(head, "It is not clear what this gradient is taken in.", _HOW)
    return found.pop()


def _whole(reader: "Reader", head: Factor, arg: sp.Basic) -> sp.Basic:
    is_base = isinstance(arg, sp.IndexedBase)
    return wholes.array(reader, head._replace(kind="NAME", value=arg.name)) if is_base else arg
