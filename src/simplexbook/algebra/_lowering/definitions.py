"""Write out the definitions that depend on a random variable, so that it can be given a value."""

from collections.abc import Callable, Mapping

import sympy as sp
from sympy.core.function import AppliedUndef

from .._language.syntax import Unsupported
from .trees import names_in, open_indices, rebuilt, rewritten


def name(use: sp.Basic) -> str:
    """The name of a scalar, an index, an entry or a call, and otherwise ""."""
    named = isinstance(use, sp.Symbol | sp.Idx | AppliedUndef)
    return use.base.name if isinstance(use, sp.Indexed) else use.name if named else ""


def subscripts(use: sp.Expr) -> tuple[sp.Expr, ...]:
    return tuple(use.indices) if isinstance(use, sp.Indexed) else ()


def is_in_range(subscript: sp.Expr, own: sp.Idx) -> bool:
    if isinstance(subscript, sp.Idx):
        is_short_enough = subscript.upper == own.upper or (own.upper - subscript.upper).is_positive
        return bool((subscript.lower - own.lower).is_nonnegative and is_short_enough)
    is_beyond = (own.upper - subscript).is_negative or (subscript - own.lower).is_negative
    return subscript == own.upper or (subscript.is_Integer and not is_beyond)


class Definitions:
    """`averaged` replaces the expectations in a body. New indices avoid the `taken` names."""

    def __init__(self, given: list[sp.Rel], taken: set[str], averaged: Callable) -> None:
        self.taken, self.averaged = set(taken), averaged
        self.equations = [fact for fact in given if isinstance(fact, sp.Eq)]
        self.definitions: dict[str, sp.Rel] = {}
        for fact in filter(_is_definition, self.equations):
            self.definitions.setdefault(name(fact.lhs), fact)
        self._open: list[str] = []

    def reached(self, expr: sp.Basic, seen: frozenset[str] = frozenset()) -> set[str]:
        """The names in `expr`, and those that they are defined from."""
        found = names_in(expr)
        for each in (found & self.definitions.keys()) - seen:
            head, body = self.definitions[each].args
            own = names_in(*head.args) if isinstance(head, AppliedUndef) else set()
            found |= self.reached(body, seen | {each}) - own
        return found

    def inlined(self, expr: sp.Basic, random: set[str]) -> sp.Basic:
        """Write out each definition that depends on a random variable."""

        def written_out(node: sp.Basic) -> sp.Basic | None:
            if isinstance(node, sp.Derivative | sp.Subs):
                changed = node.args[1] if isinstance(node, sp.Subs) else sp.Tuple(*node.args[1:])
                for by in changed:
                    by = by[0] if isinstance(by, sp.Tuple) else by
                    if self.reached(sp.Symbol(name(by))) & random:
                        raise Unsupported(f"{name(by)} is random, so it cannot be varied in E")
            if isinstance(node, sp.IndexedBase) and self.reached(node) & random:
                raise Unsupported(f"{node} is random, so write the function of it out in entries")
            if isinstance(node, sp.Indexed) and name(node) not in self.definitions:
                return rebuilt(node, [node.base, *(self.inlined(s, random) for s in node.indices)])
            if name(node) not in self.definitions or name(node) in self._open:
                return None
            head, body = self.definitions[name(node)].args
            own = head.args if isinstance(head, AppliedUndef) else subscripts(head)
            passed = node.args if isinstance(node, AppliedUndef) else subscripts(node)
            passed = [self.inlined(argument, random) for argument in passed]
            if not (self.reached(body) - names_in(*own)) & random:
                return rebuilt(node, [*node.args[: len(node.args) - len(passed)], *passed])
            if type(head) is not type(node) or len(own) != len(passed):
                raise Unsupported(f"two different symbols are both called {name(node)}")
            values = {p: a for p, a in zip(own, passed, strict=True) if p != a}
            self._open.append(name(node))
            body = self.inlined(self.averaged(body), random)
            self._open.pop()
            hidden = [self.reached(sp.Symbol(n)) - {n} for n in names_in(body)]
            if any(p.is_Symbol and any(p.name in names for names in hidden) for p in values):
                raise Unsupported(f"write out the definitions that {name(node)} is built from")
            return self.substituted(body, values)

        return rewritten(expr, written_out)

    def fresh(self, index: sp.Idx) -> sp.Idx:
        label = index.name
        while label in self.taken:
            label += "'"
        self.taken.add(label)
        return sp.Idx(label, (index.lower, index.upper))

    def substituted(self, expr: sp.Basic, values: Mapping[sp.Basic, sp.Expr]) -> sp.Basic:
        """Substitute for free uses. Each sum gets a new index, so that it captures nothing."""

        def value(node: sp.Basic) -> sp.Basic | None:
            if node in values:
                return values[node]
            if not (len(node.args) > 1 and binds(node)):
                return None
            body, *inner, (index, *ends) = node.args
            ends = [self.substituted(end, values) for end in ends]
            new = self.fresh(sp.Idx(index.name, tuple(ends)))
            inside = self.substituted(
                rebuilt(node, [body, *inner]) if inner else body, {**values, index: new}
            )
            return rebuilt(node, [inside, sp.Tuple(new, *ends)])

        return rewritten(expr, value)


def _is_definition(fact: sp.Rel) -> bool:
    head = fact.lhs
    own = head.args if isinstance(head, AppliedUndef) else subscripts(head)
    is_general = all(isinstance(a, sp.Idx | sp.Symbol) for a in own) and len(set(own)) == len(own)
    is_closed = set(open_indices(fact.rhs)) <= set(own)
    return bool(name(head)) and is_general and is_closed and name(head) not in names_in(fact.rhs)


def binds(node: sp.Basic) -> bool:
    """Whether it is a sum, a product or a maximum: a body followed by (index, lower, upper)."""
    return (
        isinstance(node, sp.Expr)
        and all(isinstance(limit, sp.Tuple) and len(limit) == 3 for limit in node.args[1:])
        and not isinstance(node, sp.Subs)
    )
