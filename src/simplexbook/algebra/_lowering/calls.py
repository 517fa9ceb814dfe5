"""Write out the functions of whole arrays, since the checker's own functions take scalars."""

from collections.abc import Sequence

import sympy as sp
from sympy.core.function import AppliedUndef

from .._language.syntax import Unsupported
from .arrays import Array, Entry, Gradient, Hessian, holds_notation
from .chance import Covariance, Distribution, Expectation, Probability, Variance
from .trees import names_in, open_indices, product, rebuilt, rewritten

_DEEPEST = 8


class Calls:
    """The definitions such as f(x) = xᵀAx among the givens. `others` holds the remaining givens."""

    def __init__(self, given: Sequence[sp.Rel]) -> None:
        self.given = given
        self.definitions: dict[sp.FunctionClass, sp.Rel] = {}
        for fact in filter(_defines_a_function, given):
            names = {function.name for function in self.definitions}
            if holds_notation(fact) or names & names_in(fact.rhs):
                self.definitions.setdefault(fact.lhs.func, fact)
        self.others = [fact for fact in given if fact not in self.definitions.values()]

    def written_out(self, expr: sp.Basic, depth: int = 0) -> sp.Basic:
        def body_of(call: sp.Basic) -> sp.Basic | None:
            if call.func not in self.definitions:
                return None
            if depth > _DEEPEST:
                raise Unsupported(f"{call.func} is defined in terms of itself")
            arguments = [self.written_out(arg, depth) for arg in call.args]
            head, body = self.definitions[call.func].args
            return self._applied(head, self.written_out(body, depth + 1), arguments)

        return rewritten(expr, body_of) if self.definitions else expr

    def _applied(self, head: sp.Expr, body: sp.Expr, arguments: list[sp.Expr]) -> sp.Expr:
        if len(arguments) != len(head.args):
            raise Unsupported(f"{head.func} is called with the wrong number of arguments")
        pairs = zip(head.args, arguments, strict=True)
        values = {
            p: product([a, p]) if a == 0 and type(p) is Array else a for p, a in pairs if p != a
        }
        self._refuse_hidden_uses(head, body, values)
        self._refuse_random_arguments(head, body, values)
        entries = {(p.args[0], len(p.args) - 1): a for p, a in values.items() if type(p) is Array}
        values |= _renamed_indices(body, head, list(values.values()))

        def value(node: sp.Basic) -> sp.Basic | None:
            if isinstance(node, sp.Indexed) and (node.base, node.rank) in entries:
                subscripts = (rewritten(index, value) for index in node.indices)
                return Entry(entries[node.base, node.rank], *subscripts)
            if isinstance(node, sp.IndexedBase) and any(node == base for base, _ in entries):
                raise Unsupported(f"{head.func} passes all of {node} to an unspecified function")
            if isinstance(node, sp.Indexed):
                return rebuilt(node, [node.base, *(rewritten(i, value) for i in node.indices)])
            return values.get(node)

        return rewritten(body, value)

    def _refuse_random_arguments(self, head: sp.Expr, body: sp.Expr, values: dict) -> None:
        """With f(y) = y − E[y], the y in E is no parameter. Nor may E capture a random argument."""
        if not (values and body.has(Expectation, Variance, Covariance, Probability)):
            return
        random = {defined_name(f.lhs) for f in self.others if isinstance(f.rhs, Distribution)}
        for _ in self.others:
            random |= {defined_name(f.lhs) for f in self.others if names_in(f.rhs) & random}
        if shared := sorted(random & names_in(*values, *values.values())):
            raise Unsupported(
                f"{head.func} holds an expectation, and {shared[0]} is both random and its "
                "argument; write the expectation out"
            )

    def _refuse_hidden_uses(self, head: sp.Expr, body: sp.Expr, values: dict) -> None:
        """With q = softmax(z) and f(z) = log q₁, it is unclear whether q changes in f(2z)."""
        changed = {(p.args[0] if isinstance(p, Array) else p).name for p in values}
        if changed and body.has(sp.Derivative, sp.Subs, Gradient, Hessian):
            raise Unsupported(f"{head.func} holds a derivative, so keep to its own arguments")
        equations = [fact for fact in self.others if isinstance(fact, sp.Eq)]
        reached = names_in(body) - changed
        for _ in equations:
            for fact in equations:
                if defined_name(fact.lhs) in reached and not _defines_a_function(fact):
                    reached |= names_in(fact.rhs) - {i.name for i in fact.lhs.atoms(sp.Idx)}
                elif defined_name(fact.lhs) in reached:
                    reached |= names_in(fact.rhs) - names_in(*fact.lhs.args)
        if shared := sorted(changed & reached):
            raise Unsupported(
                f"{head.func} depends on {shared[0]} through another definition, so it is unclear "
                "what changes with its argument; write that definition out"
            )


def _defines_a_function(fact: sp.Rel) -> bool:
    head = fact.lhs
    if not (isinstance(fact, sp.Eq) and isinstance(head, AppliedUndef)):
        return False
    is_general = all(isinstance(arg, sp.Symbol | sp.Idx | Array) for arg in head.args)
    is_closed = set(open_indices(fact.rhs)) <= set(head.args)
    is_new = len(set(head.args)) == len(head.args) and not fact.rhs.has(head.func)
    return is_general and is_closed and is_new


def defined_name(left_side: sp.Expr) -> str:
    """The name that a left side defines: q for q, q_k, q⁽ⁱ⁾ or q(z)."""
    while left_side.args and not isinstance(left_side, AppliedUndef):
        left_side = left_side.args[0]
    return getattr(left_side, "name", "")


def _renamed_indices(body: sp.Expr, head: sp.Expr, arguments: list[sp.Expr]) -> dict:
    """New names for the body's own indices, where a sum would capture one in an argument."""
    passed, taken = names_in(*arguments), names_in(body, *arguments)
    renamed = {}
    for index in sorted(body.atoms(sp.Idx) - set(head.args), key=str):
        if (name := index.name) in passed:
            while name in taken:
                name += "'"
            taken.add(name)
            renamed[index] = sp.Idx(name, (index.lower, index.upper))
    return renamed
