r"""The names that a text may use, and what each stands for.

A symbol's name is its font, its letter, its accent, its lower tag and its upper tag, in that order
and with no backslash or brace. Bold, an arrow and upright type are left out. `spelling.symbol_name`
spells one from text.

    \mathbf{x}, \vec x  x        \hat{\boldsymbol\beta}  betahat    \mathcal{L}  mathcalL
    μ₁, \mu_{1}         mu_1     w_{\text{ML}}           w_ML       Σ, \Sigma    Sigma
    W^{[1]}             W^[1]    W^{(2)}                 W^(2)      w^\star      w^*

Where one text has both m and a bold m for different things, the bold one is mbold.
An index is no tag: x^{(i)} and x_i are a row or an entry of the array x.
"""

import copy
import difflib
import re
import unicodedata
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial

import sympy as sp
from sympy.core.function import AppliedUndef

from .._lowering.arrays import Array, Image, Ones
from .._lowering.calls import defined_name
from .._lowering.forms import Forms
from .._lowering.trees import names_in

Range = tuple[sp.Expr, sp.Expr]

SIGMOIDS = ("sigmoid", "logistic", "expit")
_EPSILONS = ("epsilon", "varepsilon", "eps")


def letter_name(letter: str) -> str:
    """Spell a Greek letter as SymPy does: γ is gamma, and Θ is Theta."""
    match = re.fullmatch(r"GREEK (SMALL|CAPITAL) LETTER (\w+)", unicodedata.name(letter, ""))
    if match is None:
        return "ell" if letter == "ℓ" else letter
    name = match[2].lower().replace("lamda", "lambda")
    return name if match[1] == "SMALL" else name.capitalize()


class Vocabulary:
    """One name may be a scalar, an array and a function at once.

    An entry such as `X[i, d]` among the `symbols` declares its array and its indices, and says how
    many subscripts the array takes and over what they run. An alias is a further name for an
    expression, an array or a function. A Σ with no index never sums over one of the `free` indices.
    A scalar that is `given` in terms of an array may be written as a function of it, like H(w).

    An array with no subscript is the whole array. `in_entries`, it may stand only in a sum such as
    ‖z‖ or `p @ z`, which is written out. A function takes whole arrays if it is defined in `given`,
    or is among the `symbols` as f(Array(…)), which is a scalar, or as g(u), which acts entry by
    entry. Any other is an unspecified scalar function of the array that it is applied to.
    """

    labels: Sequence[str] = ()  # names of the answer, which may stand before an equals sign
    ones = Ones()  # what a 𝟏 with no size stands for

    def __init__(
        self,
        symbols: Iterable[object] = (),
        aliases: Mapping[str, object] | None = None,
        free: Iterable[sp.Idx] = (),
        given: Iterable[sp.Basic] = (),
        *,
        in_entries: bool = False,
    ) -> None:
        self.scalars: dict[str, sp.Expr] = {}
        self.indices: dict[str, sp.Idx] = {}
        self.arrays: dict[str, sp.IndexedBase] = {}
        self.functions: dict[str, Callable[..., sp.Expr]] = {}
        self.entries: dict[sp.IndexedBase, list[tuple[sp.Expr, ...]]] = {}
        self.free = {spelled(index) for index in free}
        self.in_entries = in_entries
        self.heads: dict[sp.FunctionClass, sp.Expr] = {}  # a function, applied to its parameters
        self.definitions = {fact.lhs: fact.rhs for fact in given if isinstance(fact, sp.Eq)}
        self.defined_by = {
            spelled(left): set(map(spelled, right.atoms(sp.IndexedBase)))
            for left, right in self.definitions.items()
            if left.is_Symbol
        }
        if isinstance(symbols, str | sp.Basic) or not isinstance(symbols, Iterable):
            raise TypeError(f"symbols is {symbols!r}; pass a list of SymPy symbols")
        for symbol in symbols:
            self._declare(symbol)
        for name, meaning in (aliases or {}).items():
            self._table(meaning)[spelled(name)] = meaning
        self.scalars = self._epsilon_respelled() | self.scalars
        if "sigma" in self.functions:
            self.functions = dict.fromkeys(SIGMOIDS, self.functions["sigma"]) | self.functions
        self.names = {*self.scalars, *self.indices, *self.arrays, *self.functions}
        self.stems = {re.split("[_^]", name)[0] for name in self.names if {*name} & {*"_^"}}
        self.heads |= {
            left.func: left for left in self.definitions if isinstance(left, AppliedUndef)
        }
        self.forms = Forms(
            {
                function: self.definitions.get(head, sp.S.One)
                for function, head in self.heads.items()
                if head.has(Array) or self.definitions.get(head, head).has(Array)
            }
        )

    @property
    def is_numerical(self) -> bool:
        """Whether there are no symbols, so that a text can only be a number or a list."""
        return not (self.scalars or self.arrays or self.indices)

    @property
    def has_matrices(self) -> bool:
        """Whether a text may hold whole vectors and matrices."""
        return bool(self.arrays) and not self.in_entries

    def _epsilon_respelled(self) -> dict[str, sp.Expr]:
        found = [self.scalars[name] for name in _EPSILONS if name in self.scalars]
        return dict.fromkeys(_EPSILONS, found[0]) if len(found) == 1 else {}

    def _table(self, meaning: object) -> dict:
        if isinstance(meaning, sp.Idx):
            return self.indices
        if isinstance(meaning, sp.IndexedBase):
            return self.arrays
        is_function = callable(meaning) and not isinstance(meaning, sp.Symbol)
        return self.functions if is_function else self.scalars

    def _declare(self, symbol: object) -> None:
        if isinstance(symbol, sp.Indexed):
            self.entries.setdefault(symbol.base, []).append(tuple(symbol.indices))
            for part in (symbol.base, *symbol.atoms(sp.Idx)):
                self._declare(part)
        elif isinstance(symbol, Array):  # what a bare x means beside the vectors x_i
            self.scalars[spelled(symbol.args[0])] = symbol
        elif isinstance(symbol, Image):
            self.functions[spelled(symbol.args[0].args[0])] = partial(Image, symbol.args[0])
        elif isinstance(symbol, Ones):
            self.ones = symbol
        elif isinstance(symbol, AppliedUndef):
            self._declare(symbol.func)
            if not any(isinstance(arg, sp.IndexedBase) for arg in symbol.args):
                self.heads[symbol.func] = symbol
        elif isinstance(symbol, sp.Symbol | sp.Idx | sp.IndexedBase | sp.FunctionClass):
            self._table(symbol)[spelled(symbol)] = symbol
            for bound in range_of(symbol) or ():
                for size in bound.free_symbols:
                    self._table(size).setdefault(spelled(size), size)
        else:
            raise TypeError(
                f"symbols holds {symbol!r}; pass Symbols, IndexedBases, Idxs, Functions, "
                "or entries such as X[i, d]"
            )

    def with_indices(self, indices: dict[str, sp.Idx]) -> "Vocabulary":
        other = copy.copy(self)
        other.indices, other.names = indices, self.names | set(indices)
        return other

    def counts(self, array: sp.IndexedBase) -> set[int]:
        """The numbers of subscripts that an array is known to take."""
        shaped = {len(array.shape)} if array.shape else set()
        return {len(entry) for entry in self.entries.get(array, ())} | shaped

    def ranges(self, entry: sp.Indexed, slot: int) -> set[Range]:
        """What one subscript of an entry is known to run over."""
        usual = [e[slot] for e in self.entries.get(entry.base, ()) if len(e) == entry.rank]
        found = {bounds for index in usual if (bounds := range_of(index))}
        return found or ({(sp.S.One, entry.base.shape[slot])} if entry.base.shape else set())

    def axes(self, array: sp.IndexedBase) -> list[Range]:
        """What each subscript runs over, or nothing if that is in doubt.

        In entries, an array declared with no entry is a vector, if all the indices run alike.
        """
        rank, *others = self.counts(array) or {1}
        slots = [self.ranges(array[(1,) * rank], slot) for slot in range(rank)]
        if self.in_entries and slots == [set()]:
            slots = [set(filter(None, map(range_of, self.indices.values())))]
        is_clear = not others and all(len(ranges) == 1 for ranges in slots)
        return [ranges.pop() for ranges in slots] if is_clear else []

    def arrays_under(self, expr: sp.Basic) -> set[sp.IndexedBase]:
        """The arrays in `expr`, and in the definitions of the names that it uses."""
        return set().union(*(part.atoms(sp.IndexedBase) for part in self._with_definitions(expr)))

    def held_fixed(self, function: object) -> set[str]:
        """The names that a function's definition uses besides its parameters."""
        head = self.heads.get(function)
        body = self.definitions.get(head, sp.S.One)
        return self.names_under(body) - names_in(*getattr(head, "args", ()))

    def names_under(self, expr: sp.Basic) -> set[str]:
        """The variables in `expr`, and in the definitions of the names that it uses."""
        parts = sp.Tuple(*self._with_definitions(expr))
        return names_in(parts) - names_in(*parts.atoms(sp.Idx)) - {f.name for f in self.heads}

    def _with_definitions(self, expr: sp.Basic) -> set[sp.Basic]:
        reached = {expr}
        for _ in self.definitions:
            names = names_in(*reached)
            reached |= {v for left, v in self.definitions.items() if defined_name(left) in names}
        return reached

    def example(self, name: str) -> str:
        """An entry of the array, as it could be typed."""
        usual = self.entries.get(self.arrays[name], [(next(iter(self.indices), 1),)])[0]
        return f"{name}[{', '.join(map(str, usual))}]"

    def advice(self, unknown: str, others: Iterable[str] = ()) -> str:
        """Suggest what to type in place of an unknown name."""
        names = sorted(self.names - {*SIGMOIDS, *_EPSILONS[1:]})
        if self.is_numerical:
            names = []
        close = [name for name in names if name.lower() == unknown.lower()]
        for candidates in (names, others):
            close += difflib.get_close_matches(unknown, candidates, 1, 0.7)
        if close:
            return f"Did you mean {close[0]}?"
        return f"The names here are {', '.join(names)}." if names else "Use numbers only."


def range_of(index: object) -> Range | None:
    ranged = isinstance(index, sp.Idx) and index.lower is not None
    return (index.lower, index.upper) if ranged else None  # type: ignore[attr-defined]


def spelled(symbol: object) -> str:
    return "".join(letter_name(char) for char in str(symbol) if char not in "\\{}")
