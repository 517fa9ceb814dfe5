"""A claim: two sides, read together with what is given."""

from collections.abc import Iterable, Sequence

import sympy as sp
from sympy.core.function import AppliedUndef

from .bounds import assumed_bounds
from .clarity import refuse_ambiguous_changes, refuse_name_clashes
from .domains import replaced
from .floats import exact_values
from .givens import Fact, Givens
from .parameters import refuse_captures, rename_parameters
from .sizes import refuse_rounded_reals
from .syntax import NAMED, Unsupported, arguments_of, free_indices, nodes_of, variable_of
from .translate import standardize


class Claim(Givens):
    """The claim that `left` equals `right` at every size, index and point that `given` allows.

    `context` holds the earlier lines of a chain, which also say what is a size and what an index.
    """

    def __init__(
        self,
        left: sp.Expr,
        right: sp.Expr,
        given: Iterable[sp.Rel] = (),
        context: Sequence[sp.Expr] = (),
    ) -> None:
        given = list(given)
        scope = exact_values([left, right, *context, *given]) | _without_assumptions(given)
        placed = enumerate((left, right, *context), start=2 * len(given))
        lines = [standardize(line, scope, place) for place, line in placed]
        facts = [
            Fact(g, standardize(g.lhs, scope, 2 * n), standardize(g.rhs, scope, 2 * n + 1))
            for n, g in enumerate(given)
        ]
        refuse_name_clashes(lines, facts)
        lines, facts = _fix_whole_numbers(*_identify_indices(lines, facts))
        everything = [*lines, *_sides(facts)]
        ranges, of_labels = nodes_of(sp.Idx, *everything), _limits_of_labels(facts, everything)
        refuse_rounded_reals([*(end for i in ranges for end in (i.lower, i.upper)), *of_labels])
        sizes = sorted(nodes_of(sp.Symbol, *ranges, *of_labels), key=str)
        if context:
            _refuse_new_sizes(sizes, lines[2:], facts)
        labels = map(variable_of, nodes_of(sp.Indexed, *_subscripts(everything), *ranges))
        super().__init__(sizes, labels, _lengths(ranges, of_labels, facts))

        lines, self.facts = self._with_indices(lines, facts)
        self.left, self.right, *self.context = lines
        self.indices = free_indices(self.left, self.right)
        self.apart = [gap for gap in self.apart if set(free_indices(gap)) <= set(self.indices)]
        self._refuse_cancelled_indices()
        self._refuse_margins_on_functions()
        refuse_ambiguous_changes(self, (self.left, self.right, *_sides(self.facts)))
        self.facts = rename_parameters(self, self.facts)
        self.expressions = (self.left, self.right, *_sides(self.facts))
        refuse_captures(self, self.expressions)

    def _refuse_margins_on_functions(self) -> None:
        for call in nodes_of(AppliedUndef, *(margin.gap for margin in self.margins)):
            if variable_of(call) not in self.definitions:
                raise Unsupported(
                    f"a bound on {call} could be about that value alone, or about every value of "
                    f"{call.func}; give that value a letter of its own"
                )

    def _refuse_cancelled_indices(self) -> None:
        """s + u[a] − u[a] > 0 says nothing of s where the range of a is empty."""
        for written, lhs, rhs in self.facts:
            kept = {index.name for index in nodes_of(sp.Idx, lhs, rhs)}
            kept |= {
                v.name for s in nodes_of(sp.Subs, written) for v in nodes_of(sp.Idx, s.args[1])
            }
            for index in nodes_of(sp.Idx, written):
                if index.name not in kept and not _is_never_empty(index):
                    raise Unsupported(
                        f"the index {index} cancels out of the given {written}, "
                        "and its range may be empty; write the given without it"
                    )

    def _with_indices(
        self, lines: list[sp.Expr], facts: list[Fact]
    ) -> tuple[list[sp.Expr], list[Fact]]:
        """Add the facts to the givens, and turn each Symbol that serves as an index into an Idx."""
        in_equations = nodes_of(sp.Symbol, *_sides(f for f in facts if f.written.rel_op == "=="))
        in_deltas = nodes_of(sp.Symbol, *nodes_of(sp.KroneckerDelta, *lines))
        free = [s for s in in_deltas if s.is_integer and s not in in_equations]
        free += nodes_of(sp.Symbol, *_subscripts(lines))
        own = [self._own_indices(fact) for fact in facts]
        plain = set(free).union(*own) - set(self.sizes)

        labels, self.labels = self.labels, self.labels | {(symbol, 0) for symbol in plain}
        bounds = [fact for fact in facts if fact.written.rel_op not in ("==", "!=")]
        on_scalars = [fact for fact in bounds if not self._own_indices(fact)]
        for fact in on_scalars:
            self.add(fact)
        index = {symbol: self._as_index(symbol) for symbol in plain}
        self.labels = labels | {(s, 0) for s in plain if self._ends_hold_a_size(s)}

        read = []
        for fact, symbols in zip(facts, own, strict=True):
            if fact not in on_scalars:
                fact = fact.replaced({s: index[s] for s in (*free, *symbols) if s in plain})
                self.add(fact)
            read.append(fact)
        return [line.xreplace({s: index[s] for s in free if s in plain}) for line in lines], read

    def _own_indices(self, fact: Fact) -> list[sp.Symbol]:
        arguments = fact.lhs.args if isinstance(fact.lhs, AppliedUndef) else ()
        whole = [a for a in arguments if isinstance(a, sp.Symbol) and a.is_integer]
        return [*whole, *nodes_of(sp.Symbol, *_subscripts([fact.lhs, fact.rhs]))]

    def _ends_hold_a_size(self, symbol: sp.Symbol) -> bool:
        return not all(end.is_number for end in self.bounds((symbol, 0)).integers())

    def _as_index(self, symbol: sp.Symbol) -> sp.Idx:
        bounds = self.bounds((symbol, 0))
        if bounds.nonzero:
            raise Unsupported(f"the index {symbol} skips 0; give it a range with sympy.Idx")
        return sp.Idx(sp.Symbol(symbol.name, integer=True), bounds.integers())


def _without_assumptions(given: Sequence[sp.Rel]) -> dict[sp.Basic, sp.Expr]:
    """A defined function is what its body says. Declared positive, f(x) = x would give |x| = x."""
    return {
        fact.lhs.func: sp.Function(fact.lhs.name)
        for fact in given
        if isinstance(fact, sp.Eq) and isinstance(fact.lhs, AppliedUndef)
        if all(isinstance(arg, (sp.Symbol, sp.Idx)) for arg in fact.lhs.args)
        if not fact.rhs.has(fact.lhs.func)
    }


def _sides(facts: Iterable[Fact]) -> list[sp.Expr]:
    return [side for fact in facts for side in (fact.lhs, fact.rhs)]


def _is_never_empty(index: sp.Idx) -> bool:
    return index.lower is None or bool((index.upper - index.lower).is_extended_nonnegative)


def _lengths(ranges: list[sp.Idx], of_labels: list[sp.Expr], facts: list[Fact]) -> list[sp.Expr]:
    """List the lengths of the ranges. In y[i] ≤ K, K is the length of the labels' range."""
    bounds = [fact for fact in facts if fact.written.rel_op != "=="]
    greater = [fact.lhs if fact.written.rel_op[0] == ">" else fact.rhs for fact in bounds]
    finite = [i for i in ranges if not (i.lower.is_infinite or i.upper.is_infinite)]
    lengths = [sp.expand(index.upper - index.lower + 1) for index in finite]
    return [*lengths, *(limit for limit in of_labels if limit in greater)]


def _subscripts(exprs: Iterable[sp.Expr]) -> list[sp.Expr]:
    return [s for entry in nodes_of(sp.Indexed, *exprs) for s in arguments_of(entry)]


def _limits_of_labels(facts: list[Fact], exprs: list[sp.Expr]) -> list[sp.Expr]:
    """In y[i] ≤ K, and in m ≤ K where m is a subscript, K is a size."""
    subscripts = nodes_of(sp.Symbol, *_subscripts(exprs))
    pairs = [p for f in facts if f.written.rel_op[0] in "<>" for p in (f[1:], f[:0:-1])]
    return [
        limit
        for use, limit in pairs
        if (isinstance(use, sp.Indexed) and use.is_integer) or use in subscripts
        if not limit.has(sp.Indexed, sp.Idx)
        if all(s.is_integer and s not in subscripts for s in nodes_of(NAMED, limit))
    ]


def _refuse_new_sizes(sizes: list[sp.Symbol], earlier: list[sp.Expr], facts: list[Fact]) -> None:
    """Refuse a line that uses n as a size, if earlier lines took a given p[n] = 1 for every n."""
    before = [*earlier, *_sides(facts)]
    known = nodes_of(sp.Symbol, *nodes_of(sp.Idx, *before), *_limits_of_labels(facts, before))
    for symbol in nodes_of(sp.Symbol, *_subscripts(_sides(facts))):
        if symbol in sizes and symbol not in known:
            raise Unsupported(
                f"a given holds for every {symbol}, so {symbol} cannot be a limit too"
            )


def _identify_indices(lines: list[sp.Expr], facts: list[Fact]) -> tuple[list[sp.Expr], list[Fact]]:
    """The given j = k, like j ≠ k, speaks of the free indices of the lines."""
    pairs = [f for f in facts if isinstance(f.lhs, sp.Idx) and isinstance(f.rhs, sp.Idx)]
    same = [f for f in pairs if f.written.rel_op == "==" and f.lhs.args[1] == f.rhs.args[1]]
    if len(same) != 1 or len(pairs) > 1:
        return lines, facts
    lines = [replaced(line, {same[0].lhs: same[0].rhs}) for line in lines]
    return lines, [Fact(f.written, sp.S.Zero, sp.S.Zero) if f in same else f for f in facts]


def _fix_whole_numbers(lines: list[sp.Expr], facts: list[Fact]) -> tuple[list[sp.Expr], list[Fact]]:
    """Apply each given that sets a size or a plain subscript, such as K = 2, everywhere."""
    for position in range(len(facts)):
        written, symbol, value = facts[position]
        if written.rel_op != "==" or not isinstance(symbol, sp.Symbol) or value.has(symbol, sp.Idx):
            continue
        everything = [*lines, *_sides(facts)]
        if symbol in nodes_of(sp.Symbol, *nodes_of(sp.Idx, *everything), *_subscripts(everything)):
            least, greatest = assumed_bounds(symbol).integers()
            whole = value.is_Integer and least <= value <= greatest
            if value.is_integer is False or (value.is_number and not whole):
                raise Unsupported(f"the given {written} contradicts {symbol}'s use as a count")
            inherited = _inherited_bound(facts[position], nodes_of(sp.Idx, *everything))
            lines = [replaced(line, {symbol: value}) for line in lines]
            facts = [*(fact.replaced({symbol: value}) for fact in facts), *inherited]
    return lines, facts


def _inherited_bound(fact: Fact, ranges: list[sp.Idx]) -> list[Fact]:
    """In K = m + 1, m takes the place of the size K. It starts from 0, and not from 1."""
    written, size, value = fact
    sizes = nodes_of(sp.Symbol, *ranges)
    new = [symbol for symbol in nodes_of(sp.Symbol, value) if symbol not in sizes]
    for symbol in new:
        if symbol.is_real and not symbol.is_integer and value.coeff(symbol) not in (1, -1):
            raise Unsupported(f"the given {written} sets a count, so declare {symbol} an integer")
    if size not in sizes or len(new) != 1:
        return []
    offset, slope = value.coeff(new[0], 0), value.coeff(new[0])
    if not (offset.is_Rational and slope.is_Rational and value == slope * new[0] + offset):
        return []
    least = Givens([size], (), _lengths(ranges, [], [])).bounds((size, 0)).integers()[0]
    if least.is_infinite:
        return []
    end = (least - offset) / slope
    return [Fact((sp.Ge if slope > 0 else sp.Le)(new[0], end, evaluate=False), new[0], end)]
