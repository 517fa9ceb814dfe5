"""A point: the sizes, and a number for each scalar and entry."""

from collections.abc import Callable, Hashable, Mapping
from dataclasses import dataclass, field, replace
from functools import lru_cache
from typing import Any

import mpmath
import sympy as sp

from .._language.syntax import Variable
from .arithmetic import Number, OutOfReach

IndexValues = Mapping[sp.Idx, int]
Entry = tuple[Variable, tuple[int, ...]]


@lru_cache(maxsize=4096, typed=True)
def intern(key: Hashable) -> Any:
    """Return one shared object for equal keys, since dictionaries compare by identity first."""
    return key


@dataclass
class Trace:
    """What is recorded during an evaluation. `span` and `landmarks` are recorded unless None.

    `terms_left` is the remaining budget of summed terms. `span` is the largest |log₂|x|| of any
    intermediate value. `landmarks` maps (expression, is it a kink) to the values that the
    expression took: see `kinks`.
    """

    terms_left: float = float("inf")
    span: int | None = None
    landmarks: dict[tuple[sp.Expr, bool], list[Number]] | None = None

    def spend(self, terms: int) -> None:
        self.terms_left -= terms
        if self.terms_left < 0:
            raise OutOfReach


@dataclass
class EvalPoint:
    """The sizes and values at which an expression is evaluated.

    `look_up` gives an entry's value, unless a substitution has put it in `fixed`. `step` is the h
    of a central difference, and `offsets` holds the multiples of h now added to entries. `known`
    caches results.
    """

    sizes: Mapping[sp.Symbol, int]
    look_up: Callable[[Entry], Number]
    mp: mpmath.MPContext
    step: Number
    trace: Trace = field(default_factory=Trace)
    fixed: Mapping[Entry, Number] = field(default_factory=dict)
    offsets: Mapping[Entry, Number] = field(default_factory=dict)
    known: dict[Hashable, Number] = field(default_factory=dict, init=False)
    _neighbours: dict[Entry, tuple["EvalPoint", "EvalPoint"]] = field(
        default_factory=dict, init=False
    )

    def at(self, values: Mapping[Entry, Number]) -> "EvalPoint":
        offsets = {entry: offset for entry, offset in self.offsets.items() if entry not in values}
        return replace(self, fixed={**self.fixed, **values}, offsets=offsets) if values else self

    def neighbours(self, entry: Entry) -> tuple["EvalPoint", "EvalPoint"]:
        """Return the points one step up and one step down."""
        if entry not in self._neighbours:
            so_far = self.offsets.get(entry, 0)
            up, down = ({**self.offsets, entry: so_far + step} for step in (self.step, -self.step))
            self._neighbours[entry] = replace(self, offsets=up), replace(self, offsets=down)
        return self._neighbours[entry]
