"""Write an expectation as a finite sum. Every array has been written in entries by now."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import product as choices
from typing import NamedTuple

import sympy as sp
from sympy.core.function import AppliedUndef

from .._language.syntax import Unsupported
from .chance import Bernoulli, Distribution, Drawn, Expectation
from .definitions import Definitions, binds, is_in_range, name, subscripts
from .trees import open_indices, product, rebuilt, rewritten, total

LABEL = "#"  # after the name of a one-hot vector, for the class that it stands for
_MOST_VARIABLES = 4
_MOST_TERMS = 64


class Law(NamedTuple):
    """`variable` is y or y[i]. A `Categorical` holds Σₖ pₖ, whose sum only binds k."""

    variable: sp.Expr
    distribution: Distribution


class _Term(NamedTuple):
    """The sum of `body` over `indices`."""

    body: sp.Expr
    indices: tuple[sp.Idx, ...] = ()


def complement(x: sp.Expr) -> sp.Expr:
    return _sum([sp.S.One, product([sp.S.NegativeOne, x])])


class Expectations:
    """Calling it replaces each expectation in an expression, the innermost first.

    `groups` are the sets of names that are given to be independent.
    """

    def __init__(
        self, laws: Mapping[str, Law], groups: list[set[str]], given: list[sp.Rel], taken: set[str]
    ) -> None:
        self.laws, self.groups, self.known = laws, groups, Definitions(given, taken, self)
        self.named: list[Distribution] = []  # those met in a subscript, as in E_{y∼q}

    def __call__(self, expr: sp.Basic) -> sp.Basic:
        return rewritten(expr, lambda e: self._mean(e) if isinstance(e, Expectation) else None)

    def _mean(self, expectation: sp.Expr) -> sp.Expr:
        body, *notes = expectation.args
        body, drawn = self(body), [note for note in notes if isinstance(note, Drawn)]
        if (
            self.known.reached(sp.Tuple(*(note for note in notes if note not in drawn)))
            & self.laws.keys()
        ):
            raise Unsupported("the checker has no rule for conditioning on a random variable")
        self.named += [law for note in drawn for law in note.args[1:]]
        if len(drawn) == 1 and (weighted := self._over_an_index(body, *drawn[0].args)):
            return weighted
        over = dict(law for each in drawn for law in self._drawn(*each.args)) or self.laws
        laws = {**self.laws, **over}
        if not (random := self.known.reached(body) & laws.keys()) and not laws:
            example = min((s.name for s in body.free_symbols if s.is_Symbol), default="y")
            raise Unsupported(
                f"nothing in this expectation is declared to be random; add a given such as "
                f"{example} ~ Bernoulli(q) or {example} ~ Categorical(p)"
            )
        self._refuse_ties(body, laws)
        body = self.known.inlined(body, set(laws))
        if drawn and (held := random - over.keys()):
            self._require_independent(held | (random & over.keys()))
        terms = self._terms(body, over)
        return _sum([_summed(self._averaged(term.body, over), term.indices) for term in terms])

    def _over_an_index(self, body: sp.Expr, word: sp.Basic, *law: sp.Expr) -> sp.Expr | None:
        """E_{k∼p}[zₖ] is Σₖ pₖ zₖ."""
        index = next((i for i in open_indices(body) if i.name == word.name), None)
        if index is None or not law or isinstance(law[0], Bernoulli):
            return None
        weight, (own, *ends) = law[0].args[0].args
        if tuple(ends) != (index.lower, index.upper):
            raise Unsupported(f"{index} and its distribution have different ranges")
        return total(product([self.known.substituted(weight, {own: index}), body]), index)

    def _drawn(self, word: sp.Basic, *stated: Distribution) -> list[tuple[str, Law]]:
        """The laws that a subscript picks: E_y, E_{y∼q}, or E_q for the variable drawn from q."""
        own = word.name + LABEL * (word.name + LABEL in self.laws)
        if stated:
            known = self.laws.get(own)
            variable = known.variable if known else sp.Symbol(own)
            if known and isinstance(known.distribution, Bernoulli) != (type(*stated) is Bernoulli):
                raise Unsupported(f"{word.name} is declared with another kind of distribution")
            return [(own, Law(variable, *stated))]
        if own in self.laws:
            return [(own, self.laws[own])]
        found = [
            (n, law) for n, law in self.laws.items() if word.name in self.known.reached(law[1])
        ]
        if not found:
            raise Unsupported(
                f"{word.name} is not declared to be random; add a given such as "
                f"{word.name} ~ Bernoulli(q)"
            )
        return found

    def _refuse_ties(self, body: sp.Expr, laws: Mapping[str, Law]) -> None:
        """With x + y = 1, x is random if y is. Only a definition says how."""
        for fact in self.known.equations:
            tied = self.known.reached(
                rewritten(fact, lambda e: sp.S.One if type(e) is Expectation else None)
            )
            if fact not in self.known.definitions.values() and tied & laws.keys():
                raise Unsupported(
                    f"a given ties the random variable {min(tied & laws.keys())} to something "
                    "else; write that as a definition, with one new name on its left"
                )
        for each in self.known.reached(body) & laws.keys():
            if each in self.known.definitions:
                raise Unsupported(f"{each} has both a distribution and a definition")
            if others := self.known.reached(laws[each].distribution) & laws.keys():
                raise Unsupported(
                    f"the distribution of {each} depends on the random variable {min(others)}, "
                    "and the checker has no rule for that"
                )

    def _terms(self, expr: sp.Expr, laws: Mapping[str, Law]) -> list[_Term]:
        """Multiply out, until no sum in a term runs over random variables."""
        uses = _uses(expr, laws)
        if len(uses) < 2 and not _is_captured(expr, laws):
            return [_Term(expr)]
        if expr.is_Add:
            return [term for part in expr.args for term in self._terms(part, laws)]
        if expr.is_Mul or (expr.is_Pow and expr.exp in range(1, _MOST_VARIABLES + 1)):
            factors = expr.args if expr.is_Mul else [expr.base] * int(expr.exp)
            parts = [self._terms(factor, laws) for factor in factors]
            if sp.prod(map(len, parts)) > _MOST_TERMS:
                raise Unsupported("this expectation has too many terms to multiply out")
            return [
                _Term(product([t.body for t in each]), sum((t.indices for t in each), ()))
                for each in choices(*parts)
            ]
        if isinstance(expr, sp.Sum) and not any(_uses(limit, laws) for limit in expr.args[1:]):
            body, (index, *_) = self.known.substituted(expr, {}).args
            return [_Term(t.body, (*t.indices, index)) for t in self._terms(body, laws)]
        if isinstance(expr, sp.Derivative):
            inner, *by = expr.args
            return [t._replace(body=rebuilt(expr, [t.body, *by])) for t in self._terms(inner, laws)]
        if _is_captured(expr, laws):
            raise Unsupported(
                "over a family of random variables, the checker can take expectations only of "
                "sums, and of their products and powers up to the fourth"
            )
        return [_Term(expr)]

    def _averaged(self, body: sp.Expr, laws: Mapping[str, Law]) -> sp.Expr:
        uses = _uses(body, laws)
        if len(uses) > _MOST_VARIABLES:
            raise Unsupported(f"a term has more than {_MOST_VARIABLES} random variables in it")
        if len(uses) > 1:
            self._require_independent(set(map(name, uses)))
        return self._over(body, uses, {}, laws)

    def _require_independent(self, names: set[str]) -> None:
        if not any(names <= group for group in self.groups):
            shown = sorted(each.removesuffix(LABEL) for each in names)
            listed = " and ".join(shown) if len(shown) > 1 else f"the {shown[0]}_i"
            raise Unsupported(
                f"it depends on whether {listed} are independent; if they are, add the given "
                f'"{listed} are independent"'
            )

    def _over(
        self, body: sp.Expr, uses: Sequence[sp.Expr], drawn: dict, laws: Mapping[str, Law]
    ) -> sp.Expr:
        """Sum over each use in turn. yⱼ has the value of an earlier yᵢ if j = i, or else is new."""
        if not uses:
            return self.known.substituted(body, drawn)
        (use, *rest), law = uses, laws[name(uses[0])]
        new: list[sp.Expr] = []
        same = []
        for earlier, value in drawn.items():
            if name(earlier) == name(use):
                pairs = zip(subscripts(earlier), subscripts(use), strict=True)
                hit = product([sp.KroneckerDelta(a, b, evaluate=False) for a, b in pairs])
                same.append(
                    product([*new, hit, self._over(body, rest, drawn | {use: value}, laws)])
                )
                new.append(complement(hit))
        outcomes = [
            _summed(product([chance, self._over(body, rest, drawn | {use: value}, laws)]), indices)
            for value, chance, indices in self._outcomes(use, law)
        ]
        return _sum([*same, product([*new, _sum(outcomes)])])

    def _outcomes(self, use: sp.Expr, law: Law) -> Iterator[tuple[sp.Expr, sp.Expr, tuple]]:
        """Yield each value, its probability, and the indices to sum it over."""
        own, passed = subscripts(law.variable), subscripts(use)
        if len(own) != len(passed) or not all(map(is_in_range, passed, own)):
            raise Unsupported(f"{use} may not be one of the declared random variables")
        chance = self.known.substituted(
            law.distribution.args[0], dict(zip(own, passed, strict=True))
        )
        if isinstance(law.distribution, Bernoulli):
            hit, miss = law.distribution.args[1:] or (sp.S.One, sp.S.Zero)
            yield hit, chance, ()
            yield miss, complement(chance), ()
        else:
            chance, (index, *_) = chance.args
            yield index, chance, (index,)


def _uses(expr: sp.Basic, laws: Mapping[str, Law]) -> list[sp.Expr]:
    if name(expr) in laws and not isinstance(expr, AppliedUndef):
        return [expr]
    parts = subscripts(expr) if isinstance(expr, sp.Indexed | sp.Idx) else expr.args
    return list(dict.fromkeys(use for part in parts for use in _uses(part, laws)))


def _is_captured(expr: sp.Basic, laws: Mapping[str, Law]) -> bool:
    """Whether a sum or the like in `expr` runs over a random variable's subscript."""
    binders = (n for n in sp.preorder_traversal(expr) if len(n.args) > 1 and binds(n))
    return any(
        use.has(limit[0])
        for node in binders
        for limit in node.args[1:]
        for use in _uses(node, laws)
    )


def _sum(terms: Sequence[sp.Expr]) -> sp.Expr:
    return sp.Add(*terms, evaluate=False)


def _summed(body: sp.Expr, indices: Sequence[sp.Idx]) -> sp.Expr:
    for index in indices:
        body = total(body, index)
    return body
