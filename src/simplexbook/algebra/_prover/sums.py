"""The rules for sums and products over a range whose length is a symbol."""

from functools import reduce
from itertools import permutations

import sympy as sp

from .._language.expansion import expanded
from .._language.syntax import Stuck
from .atoms import OVER_A_RANGE, Atoms, unused_index
from .rational import factored, partial_fractions, substituted, terms
from .rules import Renaming, Rules

_LONGEST_WRITTEN_OUT = 12
_MOST_INDICES_REORDERED = 4
_NEAR = frozenset(map(sp.Integer, range(-2, 3)))


class SumRules(Rules):
    """`Rules`, plus sums and products.

    A sum's index is shifted so that its least subscript is the index itself, or with `from_one`, so
    that it starts at 1. With `ranges`, a first or last term is split off or added to bring the
    sum's range nearer to one of them.
    """

    def __init__(
        self, atoms: Atoms, ranges: frozenset[tuple] = frozenset(), from_one: bool = False
    ) -> None:
        super().__init__(atoms)
        self.ranges, self.from_one = ranges, from_one
        self._summed: dict[tuple[sp.Idx, sp.Expr], sp.Expr] = {}

    def total(self, index: sp.Idx, body: sp.Expr) -> sp.Expr:
        """Sum term by term. Nested sums take the order that leaves the fewest sums in an atom."""
        result = sp.S.Zero
        for term in terms(body):
            outside, inside = self._split(term, index)
            indices, flat = self._flatten([index], inside)
            if len(indices) > _MOST_INDICES_REORDERED:
                indices, flat = [index], inside
            results = (
                reduce(lambda inner, i: self._sum(i, inner), order, flat)
                for order in permutations(indices)
            )
            result += outside * self._shallowest(list(dict.fromkeys(results)))
        return result

    def _shallowest(self, forms: list[sp.Expr]) -> sp.Expr:
        return min(forms, key=lambda f: (self.atoms.depth(f), str(f))) if forms[1:] else forms[0]

    def prod(self, index: sp.Idx, body: sp.Expr) -> sp.Expr:
        """Π u = exp(Σ log u) for each positive factor u."""
        length = self._length(index)
        if length.is_Integer and length <= _LONGEST_WRITTEN_OUT:
            return sp.Mul(*(self.rename(body, {index: index.lower + n}) for n in range(length)))
        result = sp.S.One
        for base, power in self.factors(body):
            if self.atoms.is_positive(base):
                result *= self.exp(self.total(index, power * self.log(base)))
            elif not power.is_Integer:
                raise Stuck("a root inside a product")
            elif index in self.atoms.indices(base):
                result *= self._make_atom("prod", index, base) ** power
            else:
                result *= self.power(base, power * length)
        return result

    def greatest(self, index: sp.Idx, body: sp.Expr) -> sp.Expr:
        """max (a·u + c) = a·max u + c for constants a > 0 and c, and max eᵘ = exp(max u)."""
        if not (self.atoms.is_real(body) and self.atoms.never_negative(self._length(index) - 1)):
            raise Stuck("a maximum that may have no value")
        inside = sp.Add(*(term for term in terms(body) if index in self.atoms.indices(term)))
        outside = sp.Add(*terms(body)) - inside
        if inside == 0:
            return outside
        scale, varying = self._split(factored(inside), index)
        if scale != 1 and self.atoms.is_positive(scale):
            return outside + scale * self._make_atom("greatest", index, sp.Add(*terms(varying)))
        if [inside] == self.atoms.inside(inside, "exp"):
            return outside + self.exp(self.greatest(index, *self.atoms[inside].args))
        return outside + self._make_atom("greatest", index, inside)

    def _length(self, index: sp.Idx) -> sp.Expr:
        length = expanded(index.upper - index.lower + 1)
        if self.atoms.inside(index.args[1]) or not self.atoms.never_negative(length):
            raise Stuck("a range that may run backwards")
        return length

    def _split(self, term: sp.Expr, index: sp.Idx) -> tuple[sp.Expr, sp.Expr]:
        """Take out the factors that lack the index. An empty sum is 0 even if they are 1/0."""
        factors = sp.Mul.make_args(term)
        inside = [factor for factor in factors if index in self.atoms.indices(factor)]
        outside = sp.Mul(*(factor for factor in factors if factor not in inside))
        if not self.atoms.has_a_value(index) and self.atoms.may_lack_value(outside):
            raise Stuck("a factor that may have no value, in a sum that may be empty")
        return outside, sp.Mul(*inside)

    def _flatten(self, indices: list[sp.Idx], term: sp.Expr) -> tuple[list[sp.Idx], sp.Expr]:
        """Turn Σ_i a_i (Σ_k b_ik) into one sum over the pair (i, k)."""
        for factor in sp.Mul.make_args(term):
            symbol, power = factor.as_base_exp()
            if [symbol] != self.atoms.inside(symbol, "total") or not power.is_Integer or power < 1:
                continue
            inner, body = self.atoms[symbol].args
            outer = set(indices)
            if outer & self.atoms.indices(symbol) and not outer & inner.atoms(sp.Idx) - {inner}:
                fresh = unused_index(inner.lower, inner.upper, self.atoms.indices(term) | outer)
                opened = term / symbol * self.rename(body, {inner: fresh})
                return self._flatten([*indices, fresh], opened)
        return indices, term

    def _sum(self, index: sp.Idx, body: sp.Expr) -> sp.Expr:
        if (index, body) not in self._summed:
            self._summed[index, body] = self._sum_once(index, body)
        return self._summed[index, body]

    def _sum_once(self, index: sp.Idx, body: sp.Expr) -> sp.Expr:
        length, lower = self._length(index), index.lower
        if length.is_Integer and length <= _LONGEST_WRITTEN_OUT:
            return sp.Add(*(self.rename(body, {index: lower + n}) for n in range(length)))
        for delta in self.atoms.inside(body, "delta"):
            value = self.solve_delta(self.atoms[delta].args[0], index)
            if value is not None and self.atoms.covers([index], [value]):
                on, off = (substituted(body, {delta: v}) for v in (1, 0))
                return self._sum(index, off) + self.rename(on - off, {index: value})
        for indicator in self.atoms.indicators(body):
            if self.atoms[indicator].kind != "delta":
                on, off = (substituted(body, {indicator: v}) for v in (1, 0))
                body = indicator * on + (1 - indicator) * off
        varying = [s for s in self.atoms.inside(body) if index in self.atoms.indices(s)]
        parts = (part for term in terms(body) for part in partial_fractions(term, varying))
        result = sp.S.Zero
        for part in sp.Add.make_args(sp.Add(*parts)):
            outside, inside = self._split(part, index)
            result += outside * (length if inside == 1 else self._align(index, inside))
        return result

    def _align(self, index: sp.Idx, term: sp.Expr) -> sp.Expr:
        """Bring sums of one term over nearly the same range to the same range."""
        lower, upper = index.lower, index.upper

        def over(start: sp.Expr, end: sp.Expr, shift: sp.Expr = sp.S.Zero) -> tuple:
            other = unused_index(start, end, self.atoms.indices(term))
            return other, self.rename(term, {index: other - shift})

        if shift := self._shift(index, term):
            return self._sum(*over(lower + shift, upper + shift, shift))
        near = [(a - lower, b - upper) for a, b in self.ranges]
        near = [(a, b) for a, b in near if a in _NEAR and b in _NEAR]
        if any(b < 0 for _, b in near) and self.atoms.has_a_value(index):
            return self._sum(*over(lower, upper - 1)) + self.rename(term, {index: upper})
        earliest = min((a for a, _ in near), default=0)
        if any(a for a, _ in near) and not self.atoms.may_lack_value(
            over(lower + earliest, upper)[1]
        ):
            if earliest < 0:
                return self._sum(*over(lower - 1, upper)) - self.rename(term, {index: lower - 1})
        elif any(a > 0 for a, _ in near) and self.atoms.has_a_value(index):
            return self._sum(*over(lower + 1, upper)) + self.rename(term, {index: lower})
        return self._make_atom("total", index, term)

    def _shift(self, index: sp.Idx, term: sp.Expr) -> sp.Expr:
        if self.from_one:
            return 1 - index.lower
        offsets = (subscript - index for subscript in self.atoms.subscripts(term))
        return min((offset for offset in offsets if offset.is_Integer), default=sp.S.Zero)

    def _make_atom(self, kind: str, index: sp.Idx, body: sp.Expr) -> sp.Expr:
        """Make the atom for a sum or product. Its index is renamed, so equal sums are one atom."""
        standard = unused_index(index.lower, index.upper, self.atoms.indices(body) - {index})
        if standard != index:
            again = self._sum if kind == "total" else getattr(self, kind)
            return again(standard, self.rename(body, {index: standard}))
        positive = self.atoms.is_positive(body)
        return self.atoms.symbol(
            kind,
            None,
            index,
            body,
            real=self.atoms.is_real(body),
            nonnegative=self.atoms.is_positive(body, strictly=False),
            positive=positive and self.atoms.has_a_value(index),
        )

    def _rebuild(self, symbol: sp.Symbol, renaming: Renaming, everything: bool) -> sp.Expr:
        atom = self.atoms[symbol]
        if atom.kind not in OVER_A_RANGE:
            return super()._rebuild(symbol, renaming, everything)
        index, body = atom.args
        kept = self.atoms.indices(symbol).difference(renaming)
        taken = kept.union(*map(self.atoms.indices, renaming.values()))
        lower, upper = index.args[1].xreplace(renaming)
        fresh = unused_index(lower, upper, taken)
        body = self.rename(body, {**renaming, index: fresh}, everything)
        return getattr(self, atom.kind)(fresh, body)
