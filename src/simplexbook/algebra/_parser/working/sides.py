"""Read the sides of a working, and group them into statements."""

import re
from collections.abc import Collection, Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

import sympy as sp

from ..errors import Span, Unreadable, refuse_if_too_long
from ..lines import nothing_typed, read_line, reading, sides
from ..rows import rows
from ..scanner import Token
from ..tokens import tokenize
from ..vocabulary import Vocabulary
from .page import SIGN, Link, Page
from .words import read_page

_MOST_SIDES = 40
_EITHER_SIGN = re.compile(
    r"(?m)^([^=\n#]*?)([^=\n#⇒]*=[^=\n#]*?)(?:±|\\pm\b|\+/-)([^=\n#±]*?)(?= *(?:#|\\\\|$))"
)


class Side(NamedTuple):
    """An expression, which begins at `start` in the text, on the typed `line`.

    `sign` stands before it: "=", "<=", "<", ">=" or ">", or "" on a first side. It `is_set` equal
    to the side before it by `\\overset{!}{=}`. `conditions` are typed beside it, and are read as
    `given`, for its statement alone. It `is_hedged` by ≈, or by words that may limit its claim.
    """

    expr: sp.Expr
    line: int
    start: int = 0
    sign: str = ""
    reason: str = ""
    is_set: bool = False
    conditions: tuple[str, ...] = ()
    as_written: bool = True
    is_hedged: bool = False
    given: tuple[sp.Rel, ...] = ()


def relation(left: Side, right: Side) -> sp.Rel:
    return sp.Rel(left.expr, right.expr, "==" if right.sign == "=" else right.sign, evaluate=False)


class Statement(NamedTuple):
    """A chain of sides, or one equation. `name` is as it was typed, and makes no claim."""

    sides: tuple[Side, ...]
    link: Link = ""
    name: str = ""


class Draft(NamedTuple):
    """A working whose words and names are known, and whose letters are yet to be declared.

    `given` also holds what the working defines. `names` are keyed by their places.
    """

    page: Page
    given: str
    names: dict[int, str]

    @property
    def doubts(self) -> list[int]:
        """The places of the minus signs that may go on with the line above, or begin a new side."""
        return [place for place, is_joined in self._minuses() if is_joined is None]

    def _minuses(self) -> Iterator[tuple[int, bool | None]]:
        """Where sides begin with a sign, a line without one goes on with the line above."""
        outline = self.page.outline()
        space = r"(?:[\s&$]|\\q?quad\b|\\[ ,;])*+"
        has_signs = re.search(rf"(?:\n|\\\\){space}(?:{SIGN.pattern})", outline)
        for match in re.finditer(rf"(?:\n|\\\\){space}([-−–])((?:(?!\\\\)[^\n])*)", outline):
            if SIGN.search(match[2]):
                yield match.start(1), False if SIGN.search(outline, 0, match.start()) else None
            elif re.match(rf"\s*+(?:\\\\)?{space}(?:{SIGN.pattern})", outline[match.end() :]):
                yield match.start(1), None if SIGN.search(outline, 0, match.start()) else True
            else:
                yield match.start(1), True if has_signs else None

    def read(
        self, vocabulary: Vocabulary, joined: Collection[int] | None = None
    ) -> list[Statement]:
        """The minus signs in `joined` go on with the line above. None goes by their spacing."""
        text = self.page.text
        if joined is None:
            joined = [place for place in self.doubts if text[place + 1 : place + 2] == " "]
        joined = [*joined, *(place for place, is_joined in self._minuses() if is_joined)]
        with reading(text):
            found, _ = rows(tokenize(self.page.with_equals_signs(), vocabulary), joined)
            if not found:
                raise nothing_typed(text)
            return self._with_words(_with_choices(list(self._statements(found, vocabulary))))

    def _statements(self, found: list[list[Token]], vocabulary: Vocabulary) -> Iterator[Statement]:
        """An equation under an equation begins a statement. Any other row goes on with a chain."""
        statement, count, end, was_equation = None, 0, 0, False
        for row in found:
            parts = sides(row)
            if not parts[-1] or not all(parts[1:]):
                raise Unreadable(row[-1], "Nothing follows this.", "Finish the line, or remove it.")
            if (count := count + len(parts)) > _MOST_SIDES:
                raise _too_long(row[0])
            links = [link for at, link in self.page.links.items() if end <= at <= row[0].start]
            name = self.names.get(row[0].start, "")
            if links and statement and len(parts) == 1:
                advice = "Join equal expressions with =, and equations with an arrow."
                raise Unreadable(
                    row[0], "No equation follows the arrow or word before this.", advice
                )
            if not statement or links or name or (was_equation and len(parts) > 1):
                yield from [statement] if statement else []
                statement = Statement((), max(links, key=len, default=""), name)
            for part in filter(None, parts[bool(name) :]):
                side = self._side(part, vocabulary, end if statement.sides else None)
                statement, end = statement._replace(sides=(*statement.sides, side)), part[-1].end
            was_equation = len(parts) > 1
        yield from [statement] if statement else []

    def _side(self, tokens: list[Token], vocabulary: Vocabulary, after: int | None) -> Side:
        expr, start, _ = read_line(self.page.text, tokens, vocabulary)
        if after is None:
            return Side(expr, self.page.line(start), start)
        sign = next((sign for at, sign in self.page.signs.items() if after <= at < start), "=")
        return Side(expr, self.page.line(start), start, sign.replace("set", "="), "", sign == "set")

    def _with_words(self, statements: Sequence[Statement]) -> list[Statement]:
        starts = [side.start for statement in statements for side in statement.sides]
        ends = dict(pairwise([*starts, len(self.page.text) + 1]))

        def beside(side: Side, table: dict[int, str]) -> tuple[str, ...]:
            start = side.start if side.start > starts[0] else 0
            return tuple(table[at] for at in sorted(table) if start <= at < ends[side.start])

        def worded(side: Side) -> Side:
            conditions = beside(side, self.page.conditions)
            words = [*beside(side, self.page.reasons), *(f"for {_shown(c)}" for c in conditions)]
            reason = "; ".join(filter(None, words))
            is_hedged = bool(beside(side, self.page.hedges))
            return side._replace(reason=reason, conditions=conditions, is_hedged=is_hedged)

        return [one._replace(sides=tuple(map(worded, one.sides))) for one in statements]


def unnamed(text: str) -> Draft:
    """Take the words off a working in which every side is a formula."""
    with reading(text):
        refuse_if_too_long(text)
        page = read_page(_EITHER_SIGN.sub(_both_signs, text))
        if len(page.signs) > _MOST_SIDES:
            raise _too_long(Span(0, len(text)))
    return Draft(page, "", {})


def _too_long(place: Span | Token) -> Unreadable:
    return Unreadable(place, f"A working may have {_MOST_SIDES} sides.", "Take longer steps.")


def read_statements(text: str, vocabulary: Vocabulary) -> list[Statement]:
    """Read lines to go under a working, in its letters. The first side keeps a sign before it."""
    with reading(text):
        refuse_if_too_long(text)
    page = read_page(text)
    statement, *others = Draft(page, "", {}).read(vocabulary)
    first, *rest = statement.sides
    sign = next((sign for at, sign in page.signs.items() if at < first.start), "")
    first = first._replace(sign=sign.replace("set", "="), is_set=sign == "set")
    return [statement._replace(sides=(first, *rest)), *others]


def one_line(text: str, vocabulary: Vocabulary) -> Statement:
    """Read a line to go under a working. Unless it is an equation, its first side has a sign."""
    statement, *others = read_statements(text, vocabulary)
    if others:
        with reading(text):
            place = Span(start := others[0].sides[0].start, start + 1)
            raise Unreadable(place, "A second equation begins here.", "Add one at a time.")
    first, *rest = statement.sides
    sign = first.sign or ("" if rest else "=")
    return statement._replace(sides=(first._replace(sign=sign), *rest))


def _shown(condition: str) -> str:
    return f"${condition}$" if "\\" in condition else condition


def _with_choices(statements: list[Statement]) -> list[Statement]:
    """On one line, x = 0, x = 3 lists the roots: it is x = 0 or x = 3."""
    for n, (before, one) in enumerate(pairwise(statements), start=1):
        first, other = one.sides[0], before.sides[0]
        is_again = first.expr.is_Symbol and (first.expr, first.line) == (other.expr, other.line)
        if is_again and not one.link and [side.sign for side in one.sides] == ["", "="]:
            statements[n] = one._replace(link="or")
    return statements


def _both_signs(match: re.Match) -> str:
    """x = ±2 is x = +2 or x = -2."""
    lead, before, after = match.groups()
    again = re.sub(r"^\s*(?:\\(?:implies|Rightarrow|iff)|so|hence|thus)\b|&", "", before)
    return f"{lead}{before}+{after} or {again}-{after}"
