"""Define what is called or differentiated and has no definition: σ, and a loss such as L."""

from collections.abc import Iterator, Mapping, Sequence

import sympy as sp
from sympy.core.function import AppliedUndef

from ..._lowering.arrays import Array, Entry, Gradient, Hessian, Upper
from ..._lowering.trees import names_in
from ..declarations.text import Substring
from ..functions import sigmoid
from .roles import Roles


def _name(expr: sp.Basic) -> str:
    """The name that this is, with any subscripts, or "" for any other expression."""
    while isinstance(expr, Array | Entry | Upper | sp.Indexed):
        expr = expr.args[0]
    return expr.name if isinstance(expr, sp.Symbol | sp.IndexedBase) else ""


def slopes(trees: Sequence[sp.Basic]) -> Iterator[tuple[sp.Expr, sp.Expr]]:
    """Each expression that is differentiated, with a variable that it is differentiated in."""
    for node in (node for tree in trees for node in sp.preorder_traversal(tree)):
        if isinstance(node, Gradient | Hessian):
            yield node.args
        elif isinstance(node, sp.Derivative):
            yield from ((node.args[0], variable) for variable, _ in node.args[1:])


def variables(
    roles: Roles, trees: Sequence[sp.Basic], given: Sequence[sp.Rel], as_constants: bool
) -> tuple[dict[str, list[str]], bool]:
    """What each differentiated letter with no definition depends on, and if one may be constant.

    With Z = XW, a loss that is differentiated in W and in Z depends on W through Z alone.
    """
    table = roles.table
    inputs = {
        _name(fact.lhs): names_in(fact.rhs)
        for fact in given
        if isinstance(fact, sp.Eq) and not names_in(fact.rhs) & {_name(fact.lhs)}
    }
    pairs = [(_name(body), _name(variable)) for body, variable in slopes(trees)]
    found: dict[str, list[str]] = {}
    for name, variable in dict.fromkeys(pairs):
        is_known = name in {
            *table.constants,
            *table.dependent,
            *roles.heads.values(),
            *roles.functions,
        }
        is_upstream = name in {variable, *_reached(variable, inputs | found)}
        if name and variable and not (is_known or is_upstream):
            found.setdefault(name, []).append(variable)
    doubtful = {name for name, by in found.items() if len(by) == 1} - {by for _, by in pairs}
    doubtful -= {"L", "J", "E", "ell", "mathcalL"}
    graph = inputs | found | table.dependent
    direct = {
        name: [one for one in by if not any(one in _reached(other, graph) for other in by)]
        for name, by in found.items()
        if not (as_constants and name in doubtful)
    }
    return table.dependent | direct, bool(doubtful)


def _reached(name: str, inputs: Mapping) -> set[str]:
    reached = set(inputs.get(name, ()))
    for _ in inputs:
        reached |= {further for one in reached for further in inputs.get(one, ())}
    return reached


def definitions(
    roles: Roles, dependent: Mapping[str, Sequence[str]], given: Sequence[sp.Rel]
) -> Iterator[sp.Rel]:
    """σ is the sigmoid, L is L(Z), J beside J(θ) is J(θ), and x_i is row i of X."""
    symbols = roles.table.symbols
    for name in sigmoids(roles):
        u = sp.Symbol(
            next(
                n
                for n in ("u", "xi", "zeta")
                if not isinstance(symbols.get(n), sp.Indexed | sp.Idx)
            ),
            real=True,
        )
        yield sp.Eq(sp.Function(name)(u), sigmoid(u), evaluate=False)
    for name, by in dependent.items():
        value = symbols[name]
        arguments = [getattr(symbols[one], "base", symbols[one]) for one in by]
        call = sp.Function(name)(*getattr(value, "indices", ()), *arguments)
        yield sp.Eq(value, call, evaluate=False)
    for name in sorted(roles.functions & symbols.keys() - roles.images):
        heads = [f.lhs for f in given if isinstance(f.lhs, AppliedUndef) and f.lhs.name == name]
        call = next((m.use.arguments for m in roles.mentions[name] if m.use.arguments), "")
        if heads or call:
            value = heads[0] if heads else roles.table.read(Substring(f"{name}({call})", 0))
            yield sp.Eq(symbols[name], value, evaluate=False)
    for row, matrix in roles.rows().items():
        if getattr(symbols.get(row), "rank", 0) == 2 == getattr(symbols.get(matrix), "rank", 0):
            indices = symbols[row].indices[:: -1 if roles.table.columns.get(row) else 1]
            entries = symbols[row], symbols[matrix].base[indices]
            yield sp.Eq(*entries[:: -1 if row in roles.heads.values() else 1], evaluate=False)


def sigmoids(roles: Roles) -> list[str]:
    undefined = roles.functions - {*roles.table.stated, *roles.heads.values()}
    return sorted(undefined & {"sigma"} | roles.table.sigmoids)
