"""The prover's atoms: the pieces of an expression that are not sums of products or quotients.

Each entry, delta, exponential, logarithm and sum becomes one SymPy symbol, and equal pieces become
the same symbol. What is left is a rational function, and those can be compared exactly.
"""

import random
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from itertools import count

import sympy as sp

from .._language.bounds import Bounds
from .._language.claim import Claim
from .._language.syntax import Variable, arguments_of, variable_of, variables_in
from .rational import factored

OVER_A_RANGE = ("total", "prod", "greatest")


@dataclass(frozen=True)
class Atom:
    """`kind` is entry, call, delta, zero, step, exp, log, gamma, total (a sum), prod or greatest.

    `head` is an entry's variable, a call's function or a gamma's order, and otherwise None.
    """

    kind: str
    head: object
    args: tuple[sp.Expr, ...]


class Atoms:
    """The table of one proof's atoms, and what is known of their indices and signs."""

    def __init__(self, claim: Claim) -> None:
        self.claim, self._covers = claim, cache(claim.covers)
        self._never_negative, self.has_a_value = (
            cache(claim.never_negative),
            cache(claim.has_a_value),
        )
        sides = (side for constraint in claim.constraints for side in constraint[1:])
        self._constrained = claim.reach(variables_in(*sides, *(m.gap for m in claim.margins)))
        self._known_positive: list[tuple[sp.Expr, bool, frozenset[sp.Idx]]] = []
        self.kinks: set[sp.Expr] = set()
        self._signs: dict[tuple[sp.Expr, bool], bool] = {}
        self._bounds: dict[sp.Symbol, Bounds] = {}
        self._integers: dict[sp.Symbol, sp.Expr] = {}
        self._symbols: dict[Atom, sp.Symbol] = {}
        self._atoms: dict[sp.Symbol, Atom] = {}
        self._indices: dict[sp.Expr, frozenset[sp.Idx]] = {}

    def __getitem__(self, symbol: sp.Symbol) -> Atom:
        return self._atoms[symbol]

    def symbol(self, kind: str, head: object, *args: sp.Expr, **known: bool) -> sp.Symbol:
        """Return the symbol for an atom. A sum or product has its index as its first argument."""
        atom = Atom(kind, head, args)
        if atom not in self._symbols:
            facts = {fact: True for fact, holds in known.items() if holds}
            symbol = sp.Symbol(f"@{len(self._atoms):05}", **facts)
            indices = frozenset().union(*map(self.indices, args))
            self._indices[symbol] = indices - {args[0]} if kind in OVER_A_RANGE else indices
            self._symbols[atom], self._atoms[symbol] = symbol, atom
        return self._symbols[atom]

    def entry(self, variable: Variable, subscripts: Sequence[sp.Expr]) -> sp.Symbol:
        """Return the symbol for a scalar or an entry, and record the bounds that hold for it."""
        if (known := self._symbols.get(Atom("entry", variable, tuple(subscripts)))) is not None:
            return known
        places = tuple(subscript.xreplace(self._integers) for subscript in subscripts)
        bounds, whole = self.claim.bounds(variable, places), self.claim.is_whole(variable)
        nonnegative = bounds.lower.is_number and bool(bounds.lower >= 0)
        positive = nonnegative and (bounds.lower != 0 or bounds.lower_open)
        facts = {"real": True, "integer": whole, "nonnegative": nonnegative, "positive": positive}
        symbol = self.symbol("entry", variable, *subscripts, **facts)
        self._bounds[symbol] = Bounds(*bounds.integers(), False, False) if whole else bounds
        if whole:
            self._integers[symbol] = variable[0][places] if places else variable[0]
        return symbol

    def never_negative(self, expr: sp.Expr) -> bool:
        return self._never_negative(expr.xreplace(self._integers))

    def covers(self, indices: Sequence[sp.Idx], values: Sequence[sp.Expr]) -> bool:
        return self._covers(tuple(indices), tuple(v.xreplace(self._integers) for v in values))

    def is_whole(self, expr: sp.Expr) -> bool:
        return self.claim.is_whole_form(expr.xreplace(self._integers))

    def indicators(self, expr: sp.Expr) -> list[sp.Symbol]:
        """List the outermost atoms that are 0 or 1: deltas, step functions and 0/1 entries."""
        zero_or_one = Bounds(sp.S.Zero, sp.S.One, False, False)
        return [
            symbol
            for symbol in self.inside(expr)
            if self[symbol].kind in ("delta", "zero", "step")
            or (symbol in self._integers and self._bounds[symbol] == zero_or_one)
        ]

    def is_a_sign(self, entry: sp.Symbol) -> bool:
        """Tell whether an entry is −1 or 1."""
        if self._bounds[entry] != Bounds(sp.S.NegativeOne, sp.S.One, False, False):
            return False
        use = self._integers.get(entry)
        return use is not None and self.claim.bounds(variable_of(use), arguments_of(use)).nonzero

    def inside(self, expr: sp.Expr, kind: str | None = None) -> list[sp.Symbol]:
        """List the atoms that are not nested in another atom, in order of creation."""
        found = (symbol for symbol in _leaves(expr) if symbol in self._atoms)
        return [symbol for symbol in found if kind is None or kind == self[symbol].kind]

    def indices(self, expr: sp.Expr) -> frozenset[sp.Idx]:
        """Return the free indices, with those that their ranges mention."""
        if (found := self._indices.get(expr)) is None:
            inner = (self._indices[symbol] for symbol in self.inside(expr))
            found = self._indices[expr] = frozenset(expr.atoms(sp.Idx)).union(*inner)
        return found

    def subscripts(self, expr: sp.Expr) -> set[sp.Expr]:
        """Return every subscript, such as j, j + 1 or K, that holds no bound index."""
        found: set[sp.Expr] = set()
        for symbol in self.inside(expr):
            atom = self[symbol]
            inner = map(self.subscripts, atom.args)
            every = set(atom.args) if atom.kind == "entry" else set().union(*inner)
            found |= {s for s in every if self.indices(s) <= self._indices[symbol]}
        return found

    def recurs(self, symbol: sp.Symbol, expr: sp.Expr) -> bool:
        """Whether `symbol` is an entry that a sum in `expr` runs over, as v is in v − Pv.

        A rule that replaced it by the rest of `expr` would never end.
        """

        def holds(part: sp.Expr, in_sum: bool) -> bool:
            return any(
                (in_sum and atom.kind == "entry" and atom.head == self[symbol].head)
                or any(holds(arg, in_sum or atom.kind == "total") for arg in atom.args)
                for atom in map(self.__getitem__, self.inside(part))
            )

        return self[symbol].kind == "entry" and holds(expr, False)

    def bound_indices(self) -> list[sp.Idx]:
        return [atom.args[0] for atom in self._symbols if atom.kind == "total"]

    def depth(self, expr: sp.Expr) -> int:
        """Return the largest number of sums that any one atom holds."""
        return max((self._sums_in(symbol) for symbol in self.inside(expr)), default=0)

    def _sums_in(self, symbol: sp.Symbol) -> int:
        atom = self[symbol]
        inner = sum(self._sums_in(s) for arg in atom.args for s in self.inside(arg))
        return inner + (atom.kind == "total")

    def is_real(self, expr: sp.Expr) -> bool:
        return all(symbol.is_real for symbol in self.inside(expr))

    def is_positive(self, expr: sp.Expr, strictly: bool = True) -> bool:
        """Tell whether `expr` is certain to be positive, or if not `strictly`, at least 0."""
        if (expr, strictly) not in self._signs:
            self._signs[expr, strictly] = self._has_evident_sign(expr, strictly) or any(
                (strictly <= strict and self._has_evident_sign(factored(expr / known), strictly))
                or self._has_evident_sign(factored(expr - known), strictly > strict)
                for known, strict, needed in self._known_positive
                if needed <= self.indices(expr) and known.free_symbols & expr.free_symbols
            )
        return self._signs[expr, strictly]

    def learn_positive(
        self, exprs: Sequence[sp.Expr], indices: Sequence[sp.Idx], strictly: bool = True
    ) -> None:
        """Record that each expression is positive, or at least 0, at all values of `indices`.

        Over an empty range that says nothing. So if a range may be empty, the fact is used only for
        an expression that holds its index, and that therefore exists only if the index does.
        """
        needed = frozenset(index for index in indices if not self.has_a_value(index))
        new = [expr for expr in exprs if not self.is_positive(expr, strictly)]
        self._known_positive += [(expr, strictly, needed) for expr in new]
        self._signs.clear()

    def _has_evident_sign(self, expr: sp.Expr, strictly: bool) -> bool:
        """Decide the sign by writing each bounded quantity in terms of a positive t.

        For 0 < q < 1 that is q = t/(1 + t). The result is positive if, once expanded, its numerator
        and denominator have no minus signs.
        """
        if expr.is_positive or not self.is_real(expr):
            return bool(expr.is_positive)
        if self.never_negative(expr - int(strictly)):
            return True
        for indicator in self.indicators(expr)[:1]:
            cases = (
                sp.sympify(expr.xreplace({indicator: sp.Integer(v)}), strict=True) for v in (0, 1)
            )
            return all(self._has_evident_sign(case, strictly) for case in cases)
        leaves = enumerate(_leaves(expr))
        parametrized = {leaf: self._parametrized(leaf, f"@t{n}") for n, leaf in leaves}
        return _has_no_minus_signs(expr.xreplace(parametrized), strictly)

    def _parametrized(self, leaf: sp.Expr, name: str) -> sp.Expr:
        if isinstance(leaf, sp.Idx):
            unbounded = sp.Symbol(name, real=True)
            return _parametrize_interval(Bounds(leaf.lower, sp.oo, False), unbounded, name)
        if leaf in self.claim.sizes:
            ends = self.claim.bounds((leaf, 0)).integers()
            return _parametrize_interval(Bounds(*ends, False, False), leaf, name)
        return _parametrize_interval(self._bounds.get(leaf, Bounds()), leaf, name)

    def may_lack_value(self, expr: sp.Expr) -> bool:
        """Tell whether `expr` may be undefined: a divisor may be 0 for some size or index.

        Only divisors that hold an integer, a sum or a variable of a constraint count. Any other is
        0 only on a set of measure zero, where an identity holds by continuity.
        """
        divisors = [power.base for power in expr.atoms(sp.Pow) if power.exp.is_negative]
        for symbol in self.inside(expr):
            atom = self[symbol]
            if atom.kind != "entry" and any(map(self.may_lack_value, atom.args)):
                return True
            divisors += (
                atom.args if atom.kind in ("log", "call", "gamma") and not symbol.is_real else ()
            )
        return any(
            self._may_stay_zero(divisor)
            and not (self.is_positive(divisor) or self.is_positive(-divisor))
            for divisor in divisors
        )

    def _may_stay_zero(self, expr: sp.Expr) -> bool:
        atoms = self.inside(expr)
        return bool(expr.free_symbols - set(atoms)) or any(
            self[s].kind in (*OVER_A_RANGE, "delta", "zero", "step", "call")
            or s in self._integers
            or (self[s].kind == "entry" and self[s].head in self._constrained)
            or (self[s].kind != "entry" and any(map(self._may_stay_zero, self[s].args)))
            for s in atoms
        )


@lru_cache(maxsize=4096)
def _leaves(expr: sp.Expr) -> tuple[sp.Expr, ...]:
    return tuple(sorted(expr.free_symbols, key=lambda leaf: leaf.name))


@lru_cache(maxsize=4096)
def _has_no_minus_signs(expr: sp.Expr, strictly: bool) -> bool:
    """Expanding is slow, so a few points are tried first. They can only deny a sign."""
    leaves, source = _leaves(expr), random.Random(0)

    def drawn(t: sp.Expr) -> sp.Rational:
        way = 1 if t.is_nonnegative else source.choice((-1, 1))
        return sp.Rational(way * source.randint(1, 12), 1 if t.is_integer else source.randint(1, 9))

    for _ in range(4):
        if (value := expr.xreplace({t: drawn(t) for t in leaves})).is_Rational and value < 0:
            return False
    top, bottom = sp.fraction(sp.together(expr))
    ratio = sp.expand(top) / sp.expand(bottom)
    return bool(ratio.is_positive if strictly else ratio.is_nonnegative)


def _parametrize_interval(bounds: Bounds, unbounded: sp.Expr, name: str) -> sp.Expr:
    """Parametrize the interval by t ≥ 0 or t > 0. With no finite end, return `unbounded`."""
    lower, upper = (end if end.is_number else sp.oo for end in (bounds.lower, bounds.upper))
    if lower.is_finite and upper.is_finite and (bounds.lower_open or bounds.upper_open):
        t = _parameter(name, bounds.lower_open and bounds.upper_open)
        return (lower + upper * t) / (1 + t) if bounds.upper_open else (lower * t + upper) / (1 + t)
    if lower.is_finite:
        return lower + _parameter(name, bounds.lower_open)
    return upper - _parameter(name, bounds.upper_open) if upper.is_finite else unbounded


def _parameter(name: str, strictly: bool) -> sp.Symbol:
    return sp.Symbol(name, positive=True) if strictly else sp.Symbol(name, nonnegative=True)


@lru_cache(maxsize=1024)
def unused_index(lower: sp.Expr, upper: sp.Expr, taken: frozenset[sp.Idx]) -> sp.Idx:
    """Return the first of the standard indices #0, #1, … whose name is not taken."""
    labels = {index.label for index in taken.union(lower.atoms(sp.Idx), upper.atoms(sp.Idx))}
    standard = (sp.Symbol(f"#{level}", integer=True) for level in count())
    return sp.Idx(next(label for label in standard if label not in labels), (lower, upper))
