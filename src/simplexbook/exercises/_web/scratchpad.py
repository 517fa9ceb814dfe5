"""Read, check and export a working of the reader's own.

A reply about a working holds `inferred`, which has the fields of `Inferred` for each letter that
was not declared, and `suggested`, the rows that the reader may want to add to the givens.
"""

from typing import Any

import sympy as sp

from simplexbook.algebra._api import (
    Checked,
    Line,
    Unreadable,
    html_given,
    latex_row,
    preview,
    read_declarations,
    understood,
)

from .._feedback.mark import Mark, as_read, said
from .._feedback.own_working import checked, mark_of, shown
from .._kinds.symbols import symbols_named
from .entries import with_entries


def read(given: str, answer: str | None = None, beside: str = "") -> dict[str, Any]:
    """Typeset the working, or with none, the givens. The working `beside` them gives shapes."""
    if answer is not None:
        result = preview(answer, given)
        return _reply(shown(result.found), result)
    try:
        declared = preview(beside, given).declared
    except Unreadable:
        declared = read_declarations(given)
    names = [name for name in declared.symbols if isinstance(name, sp.Expr)] or [sp.S.Zero]
    words = said(", ".join(f"${line.latex()}$" for line in symbols_named(declared.symbols)))
    facts = html_given(understood(names, declared.given))
    return as_read([]).to_data() | {"reading": f"<div>{words.html}</div>{facts}"}


def check(given: str, answer: str, steps: int) -> dict[str, Any]:
    """Check the first `steps` steps, even after a false one, and say if there are `more`."""
    result = checked(answer, given, steps)
    mark = mark_of(result._replace(declared=result.declared._replace(inferred=())))
    return _reply(mark, result) | {"more": result.found.more}


def _reply(mark: Mark, result: Checked) -> dict[str, Any]:
    missing = (finding.missing.typed for finding in result.found.findings if finding.missing)
    return with_entries(mark, result.declared.given) | {
        "inferred": [letter._asdict() for letter in result.declared.inferred],
        "suggested": list(dict.fromkeys([*missing, *result.choices])),
    }


def export(given: str, answer: str) -> dict[str, str]:
    """Write the working as `latex`, and as `python` that builds a `Derivation`."""
    found, declared, *_ = checked(answer, given, 0)
    rows = " \\\\\n".join(latex_row(row.line) for row in found.rows())
    facts = ", ".join(f"${Line(fact, as_written=True).latex()}$" for fact in declared.given)
    latex = f"\\begin{{align*}}\n{rows}\n\\end{{align*}}\n" + f"given {facts}.\n" * bool(facts)
    python = (
        "from simplexbook.algebra import Derivation\n\n"
        f"chain = Derivation.from_text(\n    {_literal(answer)},\n    given={_literal(given)},\n)\n"
        "chain\n"
    )
    return {"latex": latex, "python": python}


def _literal(text: str) -> str:
    """A Python string that shows `text` line by line, as it was typed, where that is possible."""
    is_plain = '"' not in text and text.replace("\n", "").isprintable()
    return f'r"""\n{text}\n    """' if is_plain and ("\n" in text or "\\" in text) else repr(text)
