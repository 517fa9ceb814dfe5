"""Read sums of terms, products, quotients and powers."""

from collections import deque
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import sympy as sp

from ..._lowering.forms import Forms
from .. import written
from ..errors import HasSpan, Unreadable, between
from ..grammar import Factor, Item
from ..vocabulary import Vocabulary
from . import calculus, chance, gradients, names, primaries, products, reach, sums, wholes
from .conventions import Piece
from .scope import Scope

FactorQueue = deque[Factor]
# For a factor inside another operator, the indices of the products around it. Otherwise None.
Enclosed = tuple[sp.Idx, ...] | None


def read_items(text: str, items: tuple[Item, ...], vocabulary: Vocabulary) -> sp.Expr:
    """Read one line's tree: an expression, perhaps followed by limits such as `, k=1 to K`."""
    has_limits = len(items) == 2 and items[1].last is not None
    scope = Scope(vocabulary, items[1] if has_limits else None)
    reader = Reader(text, scope)
    with scope.collecting_uses() as uses:
        expr = reader.only(items[:1] if has_limits else items)
    if scope.trailing_limits:
        advice = "Write a sum as sum_{k=1}^K (…)."
        raise Unreadable(scope.trailing_limits, "These limits belong to no sum.", advice)
    for use in uses:
        if use.factor.value not in vocabulary.indices:
            raise names.unknown(reader, use.factor)
    for whole, name in scope.wholes if vocabulary.in_entries else ():
        if expr.has(whole):
            raise names.needs_a_subscript(reader, name)
    return expr


@dataclass(frozen=True)
class Reader:
    """Recursive descent over the tree: expression, product, factor, primary.

    A `run` is the queue of a term's factors that are still unread. Each rule takes from its front
    as many as it reaches over. All other state is in `scope`.
    """

    text: str
    scope: Scope

    @property
    def vocabulary(self) -> Vocabulary:
        return self.scope.vocabulary

    @property
    def forms(self) -> Forms:
        return self.vocabulary.forms

    def typed(self, place: HasSpan) -> str:
        """The text that the user typed for a token, factor or item."""
        return self.text[place.start : place.end].strip()

    def only(self, items: tuple[Item, ...]) -> sp.Expr:
        """Read a comma-separated list that must hold exactly one expression."""
        if len(items) > 1:
            advice = "Give one expression, and write decimals with a point, as in 0.5."
            raise Unreadable(between(items[0], items[1]), "A comma is not expected here.", advice)
        return self.expression(items[0])

    def expression(self, item: Item) -> sp.Expr:
        if item.relation:
            advice = "Give one expression, with no equals sign."
            raise Unreadable(item, "An equation is not expected here.", advice)
        terms: list[sp.Expr] = []
        typed = sums.signed_bodies(item.terms)
        with self.scope.collecting_uses() as earlier, self.scope.collecting_open_sums() as opened:
            for number, (minuses, factors) in enumerate(typed):
                earlier_sums = list(opened)
                with self.scope.collecting_uses() as uses:
                    term = self.joined(self.pieces(deque(factors), before=terms))
                    sums.check_reach(self, earlier_sums, earlier, uses, typed[number:])
                if minuses > 2:
                    raise Unreadable(factors[0], "Too many signs come before this.", "Use one.")
                for _ in range(minuses):
                    term = written.negative(term)
                terms.append(term)
        reach.check_signs(self, typed)
        return written.plus(terms)

    def pieces(
        self, run: FactorQueue, before: Iterable[sp.Expr] | None = None, enclosed: Enclosed = None
    ) -> Iterator[Piece]:
        """Read the factors of one term, for as long as the caller asks for more.

        `before` holds the earlier terms, so that an evaluation bar `|_{z=0}` can be refused if it
        might cover them too. If it is None, this is the body of a Σ or a derivative, and reading
        stops in front of such a bar.
        """
        done: list[Piece] = []
        while run and (run[0].kind != "AT" or not done):
            if done and run[0].operator in ("", "@") and self._is_ones_after(done[-1], run):
                run[0] = run[0]._replace(token=run[0].token._replace(is_bold=True))
            if done and not run[0].operator:
                self.check_side_by_side(done[-1].first, run[0])
            divides = bool(done) and run[0].operator == "/"
            piece = self.piece(run, () if divides else enclosed)
            if run and run[0].kind == "AT" and before is not None:
                end, earlier = run[0].end, [*before, *(other.value for other in done)]
                piece = Piece(piece.first, end, calculus.at_bar(self, piece.value, run, earlier))
            done.append(piece)
            if divides:
                reach.check_denominator(self, done, run)
            yield piece

    def _is_ones_after(self, piece: Piece, run: FactorQueue) -> bool:
        """Whether `run` begins with the plain 1 of `P 1`, `(γ/K) 1` or `c 1 μᵀ`."""
        is_scaled = self.vocabulary.has_matrices and piece.first.kind in ("GROUP", "FRAC")
        return run[0][:2] == ("NUMBER", "1") and (
            is_scaled or self.forms.is_array(piece.value) or any("ᵀ" in f.marks for f in run)
        )

    def joined(self, pieces: Iterable[Piece]) -> sp.Expr:
        return products.joined(self, list(pieces))

    def check_side_by_side(self, left: Factor, right: Factor) -> None:
        r"""Refuse `x 2` and the mixed number `1 \frac{1}{2}`, where no operator joins the two."""
        if wholes.is_ones(self, right, ()):
            return
        parts = [item.run for item in (*right.items, *right.below)]
        numeric = right.kind == "FRAC" and all(len(p) == 1 and p[0].kind == "NUMBER" for p in parts)
        if right.kind == "NUMBER" or (numeric and left.kind == "NUMBER" and left.is_bare):
            message = f"Nothing says how {self.typed(right)} is joined to what comes before it."
            raise Unreadable(right, message, "Put *, + or ^ before it.")

    def piece(self, run: FactorQueue, enclosed: Enclosed = None) -> Piece:
        """Read the first factor of `run`, with any later ones that it acts on."""
        ahead, first = list(run), run[0]
        with self.scope.nested(first):
            if (value := calculus.leibniz(self, run)) is None:
                run.popleft()
                if first.kind == "BIG":
                    value = sums.read(self, first, run, enclosed)
                elif first.kind == "NABLA":
                    value = gradients.read(self, first, run)
                else:
                    value = self.with_suffixes(first, *primaries.read(self, first, run), run)
        last = ahead[len(ahead) - len(run) - 1]
        return Piece(first, last.end, written.negative(value) if first.negated else value)

    begins_derivative = staticmethod(calculus.begins_derivative)

    def group(self, group: Factor) -> sp.Expr:
        """Read `(…)`, `|x|`, the Iverson bracket `[j = k]`, `(AB)_{ij}` or `[…]_{z=0}`."""
        is_test = group.items[0].relation
        if is_test and group.value == "[" and len(group.items) == 1:
            value = chance.indicator(chance.comparison(self, group.items[0]))
        else:
            value = names.indicator(self, group.items) if is_test else self.only(group.items)
        if group.value == "|":
            value = wholes.between_bars(self, value, group)
        if group.subscripts and not group.subscripts[0].relation and self.forms.is_array(value):
            return wholes.subscripted(self, value, group)
        return calculus.at(self, value, group) if group.subscripts else value

    def with_suffixes(
        self, first: Factor, value: sp.Expr, last: Factor, run: FactorQueue
    ) -> sp.Expr:
        """`value` was typed from `first` to `last`. Apply its marks, and then its exponent."""
        if last.kind == "FRAC":
            reach.check_fraction(self, last, run)
        value, last = wholes.with_transposes(self, value, last, run)
        value = self._with_postfix(value, last)
        if last.exponent is None:
            return value
        return wholes.power(self, value, reach.exponent(self, first, last, value, run), last)

    def _with_postfix(self, value: sp.Expr, factor: Factor) -> sp.Expr:
        if factor.marks == "!":
            return sp.factorial(value, evaluate=False)
        if factor.marks == "%" and factor.kind == "NUMBER":
            return written.over(value, sp.Integer(100))
        if factor.marks:
            advice = "Write a derivative as df/dz, or as d/dz (…)."
            message = f"The meaning of {factor.marks} is not clear here."
            raise Unreadable(factor, message, advice if "'" in factor.marks else "Remove it.")
        return value
