"""Read the givens: ranges, shapes, properties, definitions, constraints and bounds.

`rows` cuts them into clauses, and `phrases` reads each. `inference` works out the other letters.
"""

from functools import lru_cache
from typing import Any, NamedTuple

import sympy as sp

from ..errors import refuse_if_too_long
from ..inference.reading import Choices, Reading
from ..inference.shown import Inferred, shown
from ..lines import reading
from .phrases import Clause
from .rows import clauses
from .table import SymbolTable

_MOST_READINGS = 4


class Declared(NamedTuple):
    """The `symbols`, in the form that `parse` takes, and the relations among them.

    `inferred` says how each letter that was not declared has been read. A reading that
    `is_unlikely` is tried only if the working is wrong in the likeliest.
    """

    symbols: list[Any]
    given: list[sp.Rel]
    inferred: tuple[Inferred, ...] = ()
    is_unlikely: bool = False


def read_declarations(given: str, working: str = "") -> Declared:
    """The rows may come in any order. A letter that they do not declare is inferred from its use.

    >>> read_declarations("z_k; S = sum_k z_k; 0 < x < 1").given
    [Eq(S, Sum(z[k], (k, 1, K))), 0 < x, x < 1]
    >>> [letter.declaration for letter in read_declarations("", "X^T X w").inferred]
    ['X is n×D', 'w ∈ R^D']
    """
    return _read(given, working, Choices())[0]


def readings(given: str, working: str = "") -> list[Declared]:
    """Each plausible way to read the letters, with the likeliest first. Most texts have one."""
    first, doubts = _read(given, working, Choices())
    return [first, *(_read(given, working, doubt)[0] for doubt in doubts[: _MOST_READINGS - 1])]


def _read(given: str, working: str, choices: Choices) -> tuple[Declared, list[Choices]]:
    for text in (given, working):
        with reading(text):
            refuse_if_too_long(text)
    declared, doubts = _cached(given, working, choices)
    symbols, facts = list(declared.symbols), list(declared.given)
    return Declared(symbols, facts, declared.inferred, choices.columns), doubts


@lru_cache(maxsize=32)
def _cached(given: str, working: str, choices: Choices) -> tuple[Declared, list[Choices]]:
    with reading(given):
        table, found = SymbolTable(given, working), list(map(Clause.of, clauses(given)))
        for phrase, groups in sorted(found, key=lambda clause: clause.turn):
            phrase.declare(table, **groups)
        letters = Reading(table, found, working, choices)
        return Declared(list(table.symbols.values()), letters.given, shown(letters)), letters.doubts
