"""Give each axis and each index a size, and make the symbols.

Every size starts as one of its own, and two are joined only if something forces it. One that was
not typed is named last, by its usual letter.
"""

from collections.abc import Iterator, Mapping
from itertools import chain, count, product
from string import ascii_lowercase
from typing import Any

import sympy as sp

from ..._lowering.arrays import Array, Image
from ..._lowering.shapes import Shapes
from .roles import Roles
from .uses import uses_in

ONE = sp.S.One
_USUAL = {"i": "nN", "j": "DK", "n": "N"}
_ROWS, _SPARE = "nNmM", "DKMNnmHRS"


def size_named(name: str) -> sp.Symbol:
    return sp.Symbol(name, integer=True, positive=True)


class Sizes:
    """The sizes that the subscripts and limits in the text force, before any formula is read."""

    def __init__(self, roles: Roles) -> None:
        self.roles, self.table = roles, roles.table
        self.shapes = Shapes()
        self.named = {name: size_named(name) for name in sorted(roles.sizes)}
        self.letters: dict[tuple[str, int], list[str]] = {}
        self._from_declarations()
        self.is_all_declared = False
        self._from_defaults()
        for name, found in roles.mentions.items():
            for mention in found:
                for axis, subscript in enumerate(mention.subscripts):
                    self._from_subscript(name, axis, subscript)
        for (row, matrix), axis in product(roles.rows().items(), range(2)):
            along = 1 - axis if self.table.columns.get(row) else axis
            self.shapes.unify(self.of_axis(row, axis), self.of_axis(matrix, along))
        for first, *others in filter(None, roles.joined):
            for other in others if {first, *others} <= roles.limits.keys() else ():
                self.shapes.unify(self.of_index(first), self.of_index(other))

    def _unknown(self, label: str) -> sp.Symbol:
        self.shapes.flexible.add(size := size_named(f"#{label}"))
        return size

    def of_index(self, letter: str) -> sp.Expr:
        return bounds[1] if (bounds := self.table.indices.get(letter)) else self._unknown(letter)

    def of_axis(self, name: str, axis: int) -> sp.Expr:
        return self._unknown(f"{name}{axis}")

    def _from_declarations(self) -> None:
        for letter, limits in self.roles.limits.items():
            for limit in (text for text in limits if text in self.named or text.isdigit()):
                self.shapes.unify(self.of_index(letter), self.named.get(limit) or sp.Integer(limit))
        for name, stated in self.table.stated.items():
            for axis, said in enumerate(stated.axes):
                if isinstance(said, str):
                    self._from_subscript(name, axis, said)
                elif said is not None:
                    self.shapes.unify(self.of_axis(name, axis), said)
        for name in self.table.squares & self.table.stated.keys():
            last = len(self.table.stated[name].axes) - 1
            self.shapes.unify(self.of_axis(name, last), self.of_axis(name, last - 1))

    def _from_defaults(self) -> None:
        """Where the givens declare every name, a subscript runs to K, or to n if it is i."""
        roles, stated = self.roles, self.table.stated
        subjects = {name: found[0] for name, found in roles.subjects().items()}
        listed = [axis for said in stated.values() for axis in said.axes if isinstance(axis, str)]
        letters = listed + [s for m in subjects.values() for s in m.subscripts if s in roles.limits]
        ends = {s: "n" if s == "i" else "K" for s in letters if not self.table.indices.get(s)}
        known = {*stated, *subjects, *self.table.sizes, *ends.values(), *roles.parameter_names()}
        if not {*roles.mentions, *roles.sizes} <= known or any(
            s.is_whole or (s.is_integer and not s.axes) for s in stated.values()
        ):
            return
        self.is_all_declared = True
        for letter, end in ends.items():
            if any(mention.subscripts for mention in roles.mentions.get(end, ())):
                continue
            is_fixed = letter in listed or end in {*roles.letters, *roles.sizes, *stated}
            size = (
                self.named.setdefault(end, size_named(end))
                if is_fixed
                else self._unknown(f"={end}")
            )
            self.shapes.unify(self.of_index(letter), size)

    def _from_subscript(self, name: str, axis: int, subscript: str) -> None:
        if subscript in self.roles.limits:
            self.letters.setdefault((name, axis), []).append(subscript)
            self.shapes.unify(self.of_axis(name, axis), self.of_index(subscript))
        if subscript[:1] in self.roles.ends:
            self.shapes.unify(self.of_axis(name, axis), self.named[subscript[0]])
        for label in (use.stem for use in uses_in(subscript) if use.stem in self.roles.labels):
            self.shapes.unify(self.of_axis(name, axis), self.label_range(label)[1])

    def label_range(self, name: str) -> tuple[sp.Expr, sp.Expr]:
        return self.table.label_ranges.get(name) or (ONE, self._unknown(f"{name}="))

    def symbols(self, ranks: Mapping[str, int], sizes: Mapping | None = None) -> dict[str, Any]:
        """The symbols, by name. `sizes` gives the final size for each that is still unknown."""
        roles, sizes = self.roles, sizes or {}

        def final(size: sp.Expr) -> sp.Expr:
            return sizes.get(size := self.shapes.resolved(size), size)

        is_whole = roles.has_matrices or self.is_all_declared
        from_zero = {final(self.of_index(letter)) for letter in roles.from_zero if not is_whole}
        indices = {
            letter: sp.Idx(
                letter,
                self.table.indices.get(letter)
                or (
                    int(final(self.of_index(letter)) not in from_zero),
                    final(self.of_index(letter)),
                ),
            )
            for letter in roles.limits
        }
        symbols: dict[str, Any] = indices | self.table.ones | self.table.probabilities
        for name, rank in ranks.items():
            stated = self.table.stated.get(name)
            entry: list[sp.Idx] = []
            for axis in range(rank):
                said = stated.axes[axis] if stated and stated.axes else None
                size = ONE if said == ONE else final(self.of_axis(name, axis))
                entry.append(self._index(self.letters.get((name, axis), []), size, indices, entry))
            kind = "integer" if name in roles.labels or (stated and stated.is_integer) else "real"
            if rank:
                symbols[name] = sp.IndexedBase(name, **{kind: True})[tuple(entry)]
            elif name not in self.named:
                symbols[name] = sp.Symbol(name, **{kind: True})
            if roles.is_also_a_vector(name, rank):
                symbols[f"{name} "] = Array(symbols[name].base, entry[-1].upper)
            if rank and roles.is_also_a_scalar(name) and name not in self.named:
                symbols[f"{name} "] = sp.Symbol(name, real=True)
        functions = {
            *roles.functions,
            *(n for n, s in self.table.stated.items() if s.kind == "function"),
        }
        symbols |= {f"{name}()": sp.Function(name) for name in sorted(functions)}
        for name in filter(roles.acts_on_entries, sorted(functions)):
            symbols[f"{name}()"] = sp.Function(name)(sp.Symbol("u", real=True))
        for name in roles.images & symbols.keys():
            symbols[f"{name}()"] = Image(Array(symbols[name].base, symbols[name].indices[0].upper))
        spanned = sp.Tuple(*(index.upper for index in indices.values())).free_symbols
        return symbols | {f"{n}=": size for n, size in self.named.items() if size not in spanned}

    def _index(self, typed: list[str], size: sp.Expr, indices: dict, taken: list) -> sp.Idx:
        """An index for an axis: one that was typed there, one of that size, or a new letter."""
        fitting = [indices[letter] for letter in typed if indices[letter].upper == size]
        fitting.sort(key=lambda index: index.lower != 1)
        fitting += [i for i in indices.values() if (i.lower, i.upper) == (1, size)]
        if index := next((index for index in fitting if index not in taken), None):
            return index
        used = {*indices, *self.roles.letters, *self.table.stated, *self.named, "e", "d", "o"}
        used |= {str(part) for i in indices.values() for part in i.upper.free_symbols} | {str(size)}
        first = {"K": "k", "D": "j"}.get(str(size), "i")
        letters = chain(first, "ijklrst", ascii_lowercase, map("i{}".format, count(1)))
        letter = next(letter for letter in letters if letter not in used | set("nm"))
        return indices.setdefault(letter, sp.Idx(letter, (1, size)))

    def unnamed(self, ranks: Mapping[str, int]) -> dict[sp.Expr, str]:
        """Each size that has no name yet, with the letters that are usual for it."""
        found: dict[sp.Expr, str] = {}
        for size, letters in self._usual(ranks):
            if (size := self.shapes.resolved(size)) in self.shapes.flexible:
                found[size] = found.get(size, "") + letters
        return found

    def _usual(self, ranks: Mapping[str, int]) -> Iterator[tuple[sp.Expr, str]]:
        for end in "nK":
            if (default := size_named(f"#={end}")) in self.shapes.flexible:
                yield default, end
        for letter in sorted(self.roles.limits, key=lambda letter: letter == "j"):
            yield (
                self.of_index(letter),
                _ROWS if letter == "i" else _USUAL.get(letter, letter.upper()),
            )
        for name, rank in sorted(ranks.items(), key=lambda item: item[0] != "X"):
            is_data = name in ("X", "x", "Phi") and rank == 2
            for axis in range(rank):
                usual = (
                    (_ROWS, "Dd")[axis]
                    if is_data
                    else "K" * (name in ("p", "q", "P", "Q") and axis == rank - 1)
                )
                yield self.of_axis(name, axis), usual
        yield from ((self.label_range(label)[1], "K") for label in sorted(self.roles.labels))

    def with_usual_names(self, unnamed: Mapping[sp.Expr, str]) -> dict[sp.Expr, sp.Expr]:
        used = {*self.roles.letters, *self.roles.limits, *self.table.stated, *self.named, *"TIE"}
        names = {}
        for size, usual in sorted(unnamed.items(), key=lambda item: not item[1]):
            letters = chain(usual, _SPARE, map("n_{}".format, count(1)))
            used.add(name := next(letter for letter in letters if letter not in used))
            names[size] = size_named(name)
        return names
