"""Refuse ambiguous claims: one name with two meanings, or an unclear derivative or substitution."""

import re
import unicodedata
from collections.abc import Iterable, Sequence

import sympy as sp
from sympy.core.function import AppliedUndef

from .domains import is_guard
from .givens import Fact, Givens
from .syntax import (
    NAMED,
    At,
    Diff,
    Hidden,
    Prod,
    Total,
    Unsupported,
    Variable,
    arguments_of,
    free_indices,
    is_call,
    name_of,
    nodes_of,
    variable_of,
    variables_in,
)


def refuse_name_clashes(lines: Sequence[sp.Expr], facts: Sequence[Fact]) -> None:
    """Each name has one meaning, except that a given has its own indices and parameters."""
    shared = _names_in(*lines)
    for _, lhs, rhs in facts:
        own = {(index, 0) for index in free_indices(lhs, rhs)}
        if isinstance(lhs, AppliedUndef):
            own |= {(argument, 0) for argument in lhs.args}
        _refuse_two_meanings(_names_in(lhs, rhs))
        shared |= _names_in(lhs, rhs) - own
    _refuse_two_meanings(shared)


def _names_in(*exprs: sp.Expr) -> set[Variable]:
    stand_ins = {(at.args[1], 0) for at in nodes_of(At, *exprs) if at.args[1].is_Dummy}
    return (variables_in(*exprs) | {(index, 0) for index in free_indices(*exprs)}) - stand_ins


def _refuse_two_meanings(variables: Iterable[Variable]) -> None:
    meanings: dict[tuple[str, int, bool], Variable] = {}
    for variable in variables:
        key = name_of(variable), variable[1], is_call(variable)
        if meanings.setdefault(key, variable) != variable:
            raise Unsupported(
                f"two different symbols are both called {key[0]}; use one of them throughout"
            )


def refuse_ambiguous_changes(givens: Givens, exprs: Sequence[sp.Expr]) -> None:
    """Refuse a derivative or substitution if it is unclear which other variables stay fixed."""
    for variable, definition in givens.definitions.items():
        if is_call(variable):
            inner = givens.reach(variables_in(definition.body))
            _refuse_two_meanings(inner | {(p, 0) for p in definition.parameters})
    arrays = set(nodes_of(sp.IndexedBase, *exprs))
    if defined := arrays & {head for head, _ in givens.definitions}:
        raise Unsupported(f"{min(map(str, defined))} has a definition, so pass its entries")
    for change in nodes_of((Diff, At), *exprs):
        body, by = change.args[:2]
        if not isinstance(by, NAMED) or givens.is_whole(variable_of(by)):
            kind = "a size" if by in givens.sizes else "a whole number"
            remedy = "has no derivative" if isinstance(change, Diff) else "is set with Eq, not Subs"
            raise Unsupported(f"{by} is {kind}, and so {remedy}")
        if isinstance(change, At) and isinstance(by, sp.Indexed) and by.base in arrays:
            raise Unsupported(f"{by} cannot be set, because a function takes all of {by.base}")
        action = "derivative in" if isinstance(change, Diff) else "substitution for"
        if reason := _ambiguity(givens, body, by):
            raise Unsupported(f"the {action} {name_of(variable_of(by))} is ambiguous, {reason}")


def _ambiguity(givens: Givens, body: sp.Expr, by: sp.Expr) -> str | None:
    """Say why varying `by` in `body` is ambiguous, or return None if it is not."""
    variable = variable_of(by)
    uses = [use for use in nodes_of(NAMED, body) if variable_of(use) == variable]
    others = variables_in(body.xreplace(dict.fromkeys(uses, sp.Dummy())))
    others = givens.reach(others, stop=variable)
    arrays = nodes_of(sp.IndexedBase, body, *_bodies(givens, others - {variable}))
    reached = bool(uses) or variable in others or variable[0] in arrays
    others = {v for v in others - {variable} if v[0] not in givens.sizes}
    sources = givens.needs(variable)
    for other in sorted(others, key=name_of):
        name = name_of(other)
        if other in sources and not is_call(other):
            return f"because its expression also holds {name}, from which that is defined"
        if _look_alike(other, variable) and not (
            reached and other[1] != variable[1] and _same_name(other, variable)
        ):
            return f"because two different symbols are both called {name}"
        twins = (v for v in givens.definitions if v != other and _look_alike(v, other))
        if other not in givens.definitions and any(
            other not in givens.needs(twin)
            and variable in givens.needs(twin) | _parameters(givens, twin)
            for twin in twins
        ):
            return f"because two different symbols are both called {name}, and only one is defined"
    if is_call(variable) and not _always_called_alike(givens, body, by, others):
        return "because it is called with different arguments"
    whole = [body, *_bodies(givens, others)]
    ties = [tie for tie in givens.constraints if not _has_a_multiplier(tie, whole)]
    if _coupling_constraint(givens, ties, variable, others):
        return (
            "because an equation among the givens ties another variable to it; "
            "write that as a definition, with the variable alone on the left and plain indices"
        )
    return None


def _bodies(givens: Givens, variables: set[Variable]) -> list[sp.Expr]:
    return [givens.definitions[v].body for v in variables & givens.definitions.keys()]


def _parameters(givens: Givens, variable: Variable) -> set[Variable]:
    return {(parameter, 0) for parameter in givens.definitions[variable].parameters}


def _same_name(one: Variable, other: Variable) -> bool:
    return name_of(one) == name_of(other)


def _look_alike(one: Variable, other: Variable) -> bool:
    """Tell whether two variables print alike, as θ and theta do, or z_1 and an entry of z."""
    names = [_spelled_out(name_of(variable)) for variable in (one, other)]
    if one[1] == other[1]:
        return names[0].replace("_", "") == names[1].replace("_", "")
    array, scalar = names if one[1] > other[1] else names[::-1]
    return bool(re.fullmatch(rf"{re.escape(array)}(_(?!0$).+|\d+)?", scalar))


def _spelled_out(name: str) -> str:
    words = unicodedata.name(name[0], "").split() if name else []
    greek = words[:3] == ["GREEK", "SMALL", "LETTER"]
    return re.sub(r"[\\{}]", "", words[-1].lower() + name[1:] if greek else name)


def _always_called_alike(givens: Givens, body: sp.Expr, by: sp.Expr, others: set[Variable]) -> bool:
    def real_arguments(call: sp.Expr) -> list[sp.Expr | None]:
        return [None if argument.is_integer else argument for argument in call.args]

    variable = variable_of(by)
    in_functions = _bodies(givens, set(filter(is_call, others)))
    changes = nodes_of(At, body, *_bodies(givens, others))
    rebound = [*in_functions, *(change for change in changes if not is_guard(change))]
    calls = nodes_of(AppliedUndef, body, *_bodies(givens, others))
    return variable not in givens.reach(variables_in(*rebound)) and all(
        real_arguments(call) == real_arguments(by) for call in calls if call.func == by.func
    )


def _has_a_multiplier(constraint: Fact, exprs: list[sp.Expr]) -> bool:
    """Whether λ (lhs − rhs) is a term. In a Lagrangian, the variables are varied one at a time."""

    def spelled(expr: sp.Expr) -> list[str]:  # each sum has an index of its own
        return sorted(re.sub(r"\b_\w+", "_", str(term)) for term in sp.Add.make_args(expr))

    gap = constraint.lhs - constraint.rhs
    either_sign = spelled(gap), spelled(-gap)
    return any(
        {*term.args} & term.free_symbols - gap.free_symbols
        and any(spelled(factor) in either_sign for factor in term.args)
        for term in nodes_of(sp.Mul, *exprs)
    )


def _coupling_constraint(
    givens: Givens, ties: list[Fact], variable: Variable, others: set[Variable]
) -> Fact | None:
    """Find one of the `ties` through which one of the `others` may depend on `variable`."""
    moving = {variable}
    while tie := next((t for t in ties if moving & _depends_on(givens, t[1:], variable)), None):
        ties.remove(tie)
        lone_entry = isinstance(tie.lhs, NAMED) and variable_of(tie.lhs) == variable
        if lone_entry and variable in _depends_on(givens, [tie.rhs], variable):
            return tie
        moving |= _unknowns(givens, tie)
        if moving & others:
            return tie
    return None


def _depends_on(givens: Givens, exprs: Iterable[sp.Expr], stop: Variable) -> set[Variable]:
    return givens.reach(variables_in(*exprs), stop)


def _unknowns(givens: Givens, constraint: Fact) -> set[Variable]:
    """Return the variables that stand outside every sum, and that no definition covers.

    A property, such as symmetry, defines its matrix from a hidden one, which is then the unknown.
    """
    sums = dict.fromkeys(nodes_of((Total, Prod), *constraint[1:]), sp.Dummy())
    found = set()
    for use in nodes_of(NAMED, *(side.xreplace(sums) for side in constraint[1:])):
        sources = givens.needs(variable_of(use)) - givens.definitions.keys()
        found |= {source for source in sources if isinstance(source[0], Hidden)}
        definition = givens.definitions.get(variable_of(use))
        if not (definition and givens.covers(definition.parameters, arguments_of(use))):
            found.add(variable_of(use))
    return {variable for variable in found if variable[0] not in givens.sizes}
