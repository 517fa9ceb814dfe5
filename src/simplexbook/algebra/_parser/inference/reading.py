"""Settle every letter of one text, in order: its rank, its sizes, and what it depends on."""

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from typing import TYPE_CHECKING, NamedTuple

import sympy as sp

from ..._lowering.chance import Label
from ..declarations.rows import RELATION
from ..declarations.text import Substring
from . import dependence, lengths
from .fitting import Fitting, Formula
from .roles import Roles
from .sizes import Sizes
from .uses import TRANSPOSE

if TYPE_CHECKING:
    from ..declarations.phrases import Clause
    from ..declarations.table import SymbolTable

_BREAK = r"\n|\\\\|[⇒⟹⇔⟺]|<?=>|\\(?:implies|iff|Rightarrow|Leftrightarrow)\b"
_SIGN = re.compile(rf"{_BREAK}|{RELATION.pattern}|≈|\\approx")
_LAYOUT = re.compile(r"\#.*|\\(?:begin|end)\{(?!cases|.?matrix)[^{}]*\}(?:\{\d\})?|[&$]|\\q?quad\b")
_CASES = re.compile(r"\\begin\{(cases|.?matrix)\}.*?\\end\{\1\}", re.DOTALL)
_DERIVATIVE = re.compile(r"[∂∇]|partial|nabla|diff|Derivative|grad|hess|D\[")


class Choices(NamedTuple):
    """How a reading departs from the likeliest.

    It may take capitals for `matrices`, let a later line make a matrix `square`, take a letter that
    is differentiated for a `constant`, take another sum for the one whose `length` a letter is, or
    take the power of a matrix that need not be square to be `entrywise`, or take x_i for one of the
    `columns` of X.
    """

    matrices: bool = False
    square: bool = False
    constant: bool = False
    length: int = 0
    entrywise: bool = False
    columns: bool = False


class Reading:
    """One way to read the letters. `doubts` are the other ways that are plausible."""

    def __init__(
        self, table: "SymbolTable", clauses: Sequence["Clause"], working: str, choices: Choices
    ) -> None:
        self.table, self.clauses, self.choices = table, clauses, choices
        self.roles = roles = Roles(table, [*(clause.formula for clause in clauses), working])
        self.doubts = [Choices(matrices=True, square=True)] * roles.may_be_matrices()
        roles.has_matrices |= choices.matrices
        self.open_rows = roles.open_rows()
        self.doubts += [Choices(columns=True)] * bool(self.open_rows)
        table.columns |= dict.fromkeys(self.open_rows, choices.columns)
        for name in _row_biases(roles):
            table.add(Substring(name, 0), [sp.S.One, None])
        self.sizes = Sizes(roles)
        fitting = Fitting(self.sizes, [*self._givens(), *self._sides(working)])
        self.ranks = fitting.ranks()
        if roles.has_matrices or any(map(self._is_whole, self.ranks)):
            later, raised = fitting.join_sizes(self.ranks, choices.square, choices.entrywise)
            self.doubts += [Choices(square=True)] * later + [Choices(entrywise=True)] * raised
        has_slopes = table.dependent or _DERIVATIVE.search("\n".join(roles.texts))
        trees = (
            [tree for found in fitting.trees(self.ranks) for tree in found or ()]
            if has_slopes
            else []
        )
        self.lengths, is_doubtful = lengths.name_sizes(
            self.sizes, self.ranks, trees, choices.length
        )
        self.doubts += [Choices(length=1)] * is_doubtful
        self._names = self.sizes.with_usual_names(self.sizes.unnamed(self.ranks))
        table.symbols = self.sizes.symbols(self.ranks, self._names)
        self.given = self._read_givens()
        fixed = {fact.lhs for fact in self.given if fact.is_Equality}
        self.given += [fact for fact in _least_sizes(roles) if fact.lhs not in fixed]
        self.dependent, is_doubtful = dependence.variables(
            roles, trees, self.given, choices.constant
        )
        self.doubts += [Choices(constant=True)] * is_doubtful
        self.given += dependence.definitions(roles, self.dependent, tuple(self.given))
        for name in filter(roles.is_only_a_value, roles.functions):
            del table.symbols[f"{name}()"]

    def _is_whole(self, name: str) -> bool:
        return bool(self.ranks[name]) and any(
            not m.subscripts for m in self.roles.mentions.get(name, ())
        )

    def _order(self) -> list[int]:
        """The clauses' numbers. Functions are defined first, since others may call them."""
        functions = self.roles.functions
        return sorted(
            range(len(self.clauses)), key=lambda n: self.roles.heads.get(n) not in functions
        )

    def _givens(self) -> Iterator[Formula]:
        for n in self._order():
            yield Formula(
                partial(self._facts, n),
                self._names_in(n),
                defines=self.roles.heads.get(n) in self.roles.functions,
            )

    def _names_in(self, number: int | None) -> frozenset[str]:
        """The names in a formula, and in the definitions of functions."""
        roles = self.roles
        numbers = {number, *(n for n, name in roles.heads.items() if name in roles.functions)}
        return frozenset(
            name
            for name, found in roles.mentions.items()
            if any(m.formula in numbers for m in found)
        )

    def _facts(self, number: int) -> list[sp.Rel]:
        with self._parameters(number):
            return self.clauses[number].facts(self.table)

    @contextmanager
    def _parameters(self, number: int) -> Iterator[None]:
        """Inside a function's definition, a parameter may have a rank of its own."""
        symbols = self.table.symbols
        self.table.symbols = symbols | {
            name: _of_rank(
                symbols.get(name), name, self.roles.parameter_rank(name, number), self.sizes
            )
            for name in self.roles.parameters[number]
        }
        try:
            yield
        finally:
            self.table.symbols = symbols

    def _sides(self, working: str) -> Iterator[Formula]:
        """The sides of the working, roughly cut. One that cannot be read is only left unfitted."""
        text = _CASES.sub("?", _LAYOUT.sub(" ", working))
        text = re.sub(r"(?:\n|\\\\)\s*(?=[+*/]|-\s[^=\n]*(?:\n|$))", " ", text)
        pieces, signs = Substring(text, 0).split(_SIGN)
        rows = [row for row in re.split(_BREAK, text) if row.strip()]
        is_system = len(rows) > 1 and all(
            Substring(r.strip(), 0).split(_SIGN)[0][0].text and RELATION.search(r) for r in rows[:2]
        )
        count = 0
        for piece, before, after in zip(pieces, ["\n", *signs], [*signs, "\n"], strict=True):
            if piece.text:
                follows = not re.fullmatch(_BREAK, before) or bool(re.fullmatch(_BREAK, after))
                names = self._names_in(None) | self.roles.names_in(piece.text)
                read = partial(self._side, piece)
                yield Formula(read, names, follows and count > 0, fixed=count > is_system)
                count += 1

    def _side(self, piece: Substring) -> list[sp.Expr]:
        return [self.table.read(piece)]

    def final(self, size: sp.Expr) -> sp.Expr:
        return self._names.get(size := self.sizes.shapes.resolved(size), size)

    def _read_givens(self) -> list[sp.Rel]:
        table, facts = self.table, {}
        table.definitions = []
        for n in self._order():
            facts[n] = self._facts(n)
            table.definitions += [fact for fact in facts[n] if n in self.roles.heads]
        labels = [name for name in self.ranks if name in {*table.label_ranges, *self.roles.labels}]
        bounds = []
        for name in labels:
            low, high = self.sizes.label_range(name)
            label, high = table.symbols[name], self.final(high)
            one = [sp.Eq(label, Label(low, high), evaluate=False)]
            bounds += one if label.is_Symbol else [label >= low, label <= high]
        return list(dict.fromkeys(bounds + [fact for n in sorted(facts) for fact in facts[n]]))


def _least_sizes(roles: Roles) -> list[sp.Rel]:
    """A text that holds z_3 has K ≥ 3, and one that holds z_{K-1} has K ≥ 2."""
    least: dict[sp.Expr, int] = {}
    for name, found in roles.mentions.items():
        axes = getattr(roles.table.symbols.get(name), "indices", ())
        for script, axis in (pair for m in found for pair in zip(m.subscripts, axes, strict=False)):
            shift, size = axis.upper.as_coeff_Add()
            if size.is_Symbol and (back := re.fullmatch(rf"{size} ?[-−] ?(\d)", script)):
                least[size] = max(least.get(size, 1), int(axis.lower) + int(back[1]))
            elif size.is_Symbol and script.isdigit():
                least[size] = max(least.get(size, 1), int(script) - int(shift))
    return [sp.Ge(size, n, evaluate=False) for size, n in least.items() if n > 1]


def _row_biases(roles: Roles) -> list[str]:
    """The b of Z = XW + b is a row if the working sums a gradient's rows as 𝟏ᵀ ∂L/∂Z."""
    is_summed = re.search(
        rf"1\}}?(?:{TRANSPOSE.pattern})[\s(]*(?:\\frac\{{)?(?:∂|\\partial)", roles.texts[-1]
    )
    return [
        name
        for name, found in roles.mentions.items()
        if is_summed and name[0] == "b" and name not in roles.table.stated
        if any(re.search(r"W\S*\s*\+\s*$", mention.use.before) for mention in found)
    ]


def _of_rank(known: object, name: str, rank: int, sizes: Sizes) -> sp.Expr:
    """A parameter is a scalar, or has the last axes of the array with its name."""
    if not rank:
        return sp.Symbol(name, real=True)
    if isinstance(known, sp.Indexed) and known.rank >= rank:
        return known.base[known.indices[-rank:]]
    return sizes.symbols({name: rank})[name]
