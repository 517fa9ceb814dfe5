"""Apply functions, with or without brackets."""

import re
from functools import partial
from typing import TYPE_CHECKING

import sympy as sp
from sympy.core.function import AppliedUndef, UndefinedFunction

from .. import written
from ..errors import Unreadable, between
from ..functions import BUILTINS
from ..grammar import Factor, Item
from . import names, reach, wholes

if TYPE_CHECKING:
    from .expressions import FactorQueue, Reader

MAX_ORDER = 9


def is_call(reader: "Reader", head: Factor, run: "FactorQueue") -> bool:
    """Whether `head` is a function that is applied here.

    One name may be both a function and a scalar or array. Then `z(i, θ)` and `z_i(θ)` are calls,
    and `z(1 - q)` is a product or is refused.
    """
    vocabulary, name, bracket = reader.vocabulary, head.value, names.bracket_after(run)
    if head.kind == "FUNCTION":
        return True
    if head.kind != "NAME" or name not in vocabulary.functions or name in reader.scope.bound:
        return False
    is_array = name in vocabulary.arrays
    if isinstance(vocabulary.functions[name], partial):
        return True
    if not is_array and not reader.scope.is_scalar(name):
        return True
    if bracket is None:
        return False
    if len(bracket.items) > 1 or head.marks or _is_whole_array(reader, bracket.items[0]):
        return True
    if bracket.start != head.end or head.exponent:
        return False
    if bracket.items[0].name or is_array:
        return bool(bracket.items[0].name)
    is_a_value = isinstance(vocabulary.definitions.get(vocabulary.scalars.get(name)), AppliedUndef)
    if name == "sigma" and is_a_value and reader.typed(head.token) not in reader.typed(bracket):
        return True
    message = f"{name} is both a number and a function here, so this could be a product."
    advice = f"Write {name}*(…) for a product, or {name}[…] for the function."
    if bracket.value == "(":
        raise Unreadable(between(head, bracket), message, advice)
    return True


def _is_whole_array(reader: "Reader", item: Item) -> bool:
    return item.name in reader.vocabulary.arrays and not reader.scope.is_scalar(item.name)


def read(reader: "Reader", head: Factor, run: "FactorQueue") -> tuple[sp.Expr, Factor]:
    head, name = names.with_subscript_on_base(head), reader.typed(head.token)
    bracket = names.bracket_after(run)
    _check_not_inverted(reader, head)
    if (
        not run
        or run[0].operator
        or run[0].kind == "AT"
        or not (bracket or head.kind == "FUNCTION")
    ):
        advice = f"Write {name}(…), with the argument in the brackets."
        raise Unreadable(head, f"{name} is a function, and needs an argument.", advice)
    if bracket:
        last, items = run.popleft(), bracket.items
        reach.check_call(reader, head, bracket, run)
        items = _base_last(name, bracket) if head.value == "log" else items
        arguments = [_argument(reader, head, item) for item in items]
    else:
        last, arguments = (
            head._replace(marks="", exponent=None, subscripts=()),
            [reach.argument(reader, head, run)],
        )
    order, exponent = _order_and_exponent(reader, head)
    value = _primed(reader, head, arguments, order) if order else _apply(reader, head, arguments)
    value = wholes.subscripted(reader, value, last)
    return (value if exponent is None else written.power(value, exponent)), last


def _check_not_inverted(reader: "Reader", head: Factor) -> None:
    raised = reader.text[head.token.end : head.end]
    if re.search(r"(?:(?:\^|\*\*)[\s({]*[-−]\s*1[\s)}]*|⁻¹)$", raised):
        name = reader.typed(head.token)
        message = f"This could be the inverse of {name}, which cannot be checked, or 1 over {name}."
        advice = f"Write 1/{name}(x), or name the inverse: the sigmoid's is logit(x)."
        raise Unreadable(head, message, advice)


def _base_last(name: str, bracket: Factor) -> tuple[Item, ...]:
    """Python writes `log(x, 2)`, and Mathematica `Log[2, x]`. A mixture could be either."""
    if len(bracket.items) == 2 and (name == "Log") != (bracket.value == "["):
        raise Unreadable(bracket, "Either of these could be the base.", "Write it as log_2(x).")
    return bracket.items[::-1] if name == "Log" else bracket.items


def _argument(reader: "Reader", head: Factor, item: Item) -> sp.Expr:
    """An unspecified function of a whole array is a scalar, and takes the array's base."""
    vocabulary = reader.vocabulary
    function = vocabulary.functions.get(head.value) if head.kind == "NAME" else None
    is_known = vocabulary.has_matrices and (function in vocabulary.heads or head.marks)
    if isinstance(function, UndefinedFunction) and not is_known and _is_whole_array(reader, item):
        return vocabulary.arrays[item.name]
    return reader.expression(item)


def _order_and_exponent(reader: "Reader", head: Factor) -> tuple[int, sp.Expr | None]:
    """`f''(x)` and `ψ^{(2)}(x)` are derivatives, and `log^2 x` is a power."""
    order, raised = len(head.marks), head.exponent
    if head.marks.strip("'") or order > MAX_ORDER:
        raise Unreadable(head, "These marks have no meaning here.", "Remove them.")
    if raised is None:
        return order, None
    exponent = reader.expression(Item.of(raised))
    inner = raised.items[0].run if raised.value == "{" else (raised,)
    if exponent.is_Integer and exponent > 0:
        if not (inner and inner[0].value == "("):
            return order, exponent
        if head.value == "psi" and order + exponent <= MAX_ORDER:
            return order + int(exponent), None
    name = reader.typed(head.token)
    message = "This could be a power, an inverse or a derivative."
    raise Unreadable(head, message, f"Write a power after the argument, as in {name}(x)^2.")


def _primed(reader: "Reader", head: Factor, arguments: list[sp.Expr], order: int) -> sp.Expr:
    (point, *others) = arguments
    is_of_arrays = reader.vocabulary.functions.get(head.value) in reader.forms.results
    if others or is_of_arrays or isinstance(point, sp.IndexedBase):
        message = "A prime needs a function of one number."
        raise Unreadable(head, message, "Write the derivative as d/dz (…).")
    if head.kind == "FUNCTION" and head.value == "psi" and not head.subscripts:
        return sp.polygamma(order, point, evaluate=False)
    # With f(x) = a x², the prime of f'(a) does not vary the a in the definition.
    function = reader.vocabulary.functions.get(head.value)
    is_own = point in getattr(reader.vocabulary.heads.get(function), "args", ())
    fixed = set() if is_own else reader.vocabulary.held_fixed(function)
    is_a_variable = isinstance(point, sp.Symbol | sp.Indexed)
    is_free = is_a_variable and not fixed & reader.vocabulary.names_under(point)
    variable = point if is_free else sp.Dummy("xi", real=True)
    slope = written.derivative(_apply(reader, head, [variable]), [(variable, order)])
    return slope if variable is point else written.evaluated_at(slope, {variable: point})


def _subscript(reader: "Reader", head: Factor, item: Item) -> sp.Expr:
    """The i of `z_i(θ)`, or the θ of `h_θ(x)`."""
    is_parameter = reader.vocabulary.has_matrices and _is_whole_array(reader, item)
    return _argument(reader, head, item) if is_parameter else names.whole_number(reader, item)


def _apply(reader: "Reader", head: Factor, arguments: list[sp.Expr]) -> sp.Expr:
    name = reader.typed(head.token)
    if head.kind == "NAME":
        items = names.separate(reader, head.subscripts, set()) if head.subscripts else []
        arguments = [*(_subscript(reader, head, item) for item in items), *arguments]
        function = reader.vocabulary.functions[head.value]
        try:
            if isinstance(function, sp.FunctionClass):
                return function(*arguments, evaluate=False)
            with sp.evaluate(False):
                return function(*arguments)
        except TypeError:
            message = f"{name} cannot take these arguments."
            raise Unreadable(head, message, "Check how many it takes.") from None
    if head.subscripts:
        if head.value not in ("log", "root"):
            advice = f"Write {name}(…), with its arguments in the brackets."
            raise Unreadable(head, f"{name} takes no subscript.", advice)
        arguments = [*arguments, reader.only(head.subscripts)]
    build, counts = BUILTINS[head.value]
    if len(arguments) not in counts:
        message = f"{name} cannot take {len(arguments)} argument{'s' * (len(arguments) > 1)}."
        raise Unreadable(head, message, f"Give it {counts[0]}, and write decimals with a point.")
    if head.value == "integer" and not arguments[0].is_Integer:
        raise Unreadable(head, "Rounding cannot be checked.", f"Give {name} a whole number.")
    if head.value in ("square", "pow", "power") and reader.forms.is_array(arguments[0]):
        base, exponent = build(*arguments).args
        return wholes.power(reader, base, exponent, head)
    return build(*arguments)
