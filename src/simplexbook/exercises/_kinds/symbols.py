"""The symbols that a reader may use in an exercise, and the sentence that lists them."""

from collections.abc import Iterable, Sequence
from typing import Any

import sympy as sp
from sympy.core.function import AppliedUndef

from simplexbook.algebra._api import Line, understood

from .._feedback.mark import Note, said
from .._feedback.reading import names_in


def symbols_of(
    lines: Sequence[sp.Expr], given: Sequence[sp.Rel], more: Iterable[Any] = ()
) -> list[Any]:
    """List the symbols that a reader may use, leaving out the x of a given f(x) = ...."""
    names = names_in([*lines, *more])
    for fact in given:
        own = fact.lhs.args if isinstance(fact.lhs, AppliedUndef) else ()
        names += [name for name in names_in([fact]) if name not in own]
    with_entries = {name.base for name in names if isinstance(name, sp.Indexed)}
    return [name for name in dict.fromkeys(names) if name not in with_entries]


def symbols_named(names: Sequence[Any]) -> list[Line]:
    """Name each symbol once, and an array by one of its entries."""
    shown = {
        getattr(name, "base", name): name
        for name in reversed(names)
        if not isinstance(name, sp.Idx)
    }
    lines = (
        Line(sp.Symbol(n.name) if isinstance(n, sp.FunctionClass) else n) for n in shown.values()
    )
    return sorted(lines, key=lambda line: line.plain().lower())


def symbols_note(
    names: Sequence[Any],
    wholes: Iterable[sp.Expr] = (),
    words: str = "Type one line, or one line for each step.",
) -> Note:
    """List the `names`. The arrays among `wholes` come first, with their shapes."""
    bases = {name.base for name in names if isinstance(name, sp.Indexed)}
    wholes = sorted((whole for whole in wholes if whole.args[0] in bases), key=str)
    shapes = understood(wholes, []) if wholes else []
    named = {whole.args[0] for whole in wholes}
    lines = symbols_named([name for name in names if getattr(name, "base", name) not in named])
    if not (lines or shapes):
        return said(words)
    html = [*(x.html() for x in shapes), *(said(f"${x.latex()}$").html for x in lines)]
    lead, comma = f"{words} You may use", "; " if shapes else ", "
    plain = comma.join([*(x.plain() for x in shapes), *map(Line.plain, lines)])
    return Note(f"{lead} {plain}.", f"{lead} {comma.join(html)}.")
