"""What the reader is told about an answer."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from html import escape
from typing import Literal, NamedTuple

from simplexbook.algebra._api import Line, Status, Unreadable, html_text, wrapping_math

Verdict = Literal["right", "wrong", "unfinished", "unread"]

_COLOURS = {"right": "#009e73", "wrong": "#d55e00", "unfinished": "#e69f00", "unread": "#8a8f98"}
_SIGNS = {
    "follows": ("✓", "follows"),
    "tested": ("≈", "tested, but not proved"),
    "supposed": ("supposed", "supposed, and not checked"),
    "fails": ("✗", "does not follow"),
    "unchecked": ("", ""),
}
_PRE = '<pre style="white-space:pre-wrap;margin:.2em 0">{}</pre>'
_ROW = "display:flex;align-items:center;gap:.8em"


class Note(NamedTuple):
    """A sentence in plain text, and in HTML."""

    text: str
    html: str


def said(words: str, plain: str | None = None) -> Note:
    """Make a note from the book's own text, in which dollar signs enclose mathematics."""
    return Note(plain or words.replace("$", ""), html_text(words))


def quoted(words: str) -> Note:
    """Make a note that may hold the reader's text, so it is escaped and never typeset."""
    return Note(words, f'<span class="tex2jax_ignore mathjax_ignore">{escape(words)}</span>')


def verbatim(text: str) -> Note:
    """Make a note that is shown as preformatted text."""
    return Note(text, _PRE.format(escape(text)))


def correct(is_proved: bool) -> Note:
    how = ", and proved" if is_proved else " at every size and point that was tried"
    return said(f"Correct{how}.")


def arrived(is_proved: bool) -> Note:
    how = "proved" if is_proved else "right at every size and point that was tried"
    return said(f"You have reached the last line, and every step is {how}.")


@dataclass(frozen=True, repr=False)
class Mark:
    """The result of marking. It is true if the answer is right, and shows itself in a notebook.

    `reading` holds each line as it was parsed, with whether it follows from the one before.
    `numbers` are those to show beside them, if they are not 1, 2, 3 and so on.
    """

    verdict: Verdict
    notes: Sequence[Note]
    reading: Sequence[tuple[Line, Status]] = ()
    numbers: Sequence[int] = ()

    def __bool__(self) -> bool:
        return self.verdict == "right"

    def __repr__(self) -> str:
        rows = [
            f"  {self._number(n)}{line.plain_row()}  {_SIGNS[status][0]}".rstrip()
            + f"  # {line.reason}" * bool(self.numbers and line.reason)
            for n, (line, status) in enumerate(self.reading, start=1)
        ]
        return "\n".join([*["Read as:"] * bool(rows), *rows, *(note.text for note in self.notes)])

    def _number(self, line: int) -> str:
        number = self.numbers[line - 1] if self.numbers else line
        return f"{number}. " if len(self.reading) > 1 else ""

    def reading_html(self) -> str:
        rows = []
        for n, (line, status) in enumerate(self.reading, start=1):
            sign, meaning = _SIGNS[status]
            mark = f'<span role="img" aria-label="{meaning}">{sign}</span>' if sign else ""
            label = f'<span style="opacity:.7;flex:none">{self._number(n) or "Read as"}</span>'
            math = wrapping_math(line.latex_row())
            if self.numbers and line.reason:
                reason = quoted(line.reason.replace("$", "")).html
                math += f'<small data-reason style="opacity:.8;flex:1 1 4em">{reason}</small>'
            rows.append(f'<div data-line="{status}" style="{_ROW}">{label}{math}{mark}</div>')
        return "".join(rows)

    def notes_html(self) -> str:
        return "".join(f'<div style="padding:.15em 0">{note.html}</div>' for note in self.notes)

    def _repr_html_(self) -> str:
        style = f"border-left:3px solid {_COLOURS[self.verdict]};padding:.2em .8em"
        body = self.reading_html() + self.notes_html()
        return f'<div class="derivation" style="{style}">{body}</div>'

    def to_data(self) -> dict[str, str]:
        return {
            "verdict": self.verdict,
            "reading": self.reading_html(),
            "html": self.notes_html(),
            "text": repr(self),
        }


def tell(verdict: Verdict, *words: str) -> Mark:
    """Make a mark from sentences of the book's own text."""
    return Mark(verdict, [said(sentence) for sentence in words])


def refused(reason: str) -> Mark:
    """Make a mark that decides nothing. `reason` may hold the reader's text."""
    return Mark("unread", [quoted(reason)])


def with_notes(mark: Mark, *notes: Note) -> Mark:
    return replace(mark, notes=[*mark.notes, *notes])


def with_remarks(mark: Mark, remarks: Sequence[str]) -> Mark:
    """Show the reader which of their words were set aside."""
    return with_notes(mark, *(quoted(f"Not marked: {remark}") for remark in remarks))


def as_read(lines: Sequence[Line]) -> Mark:
    """Show how the lines were read, before any is checked."""
    return Mark("unread", [], [(line, "unchecked") for line in lines])


def unread(error: Unreadable) -> Mark:
    """Report a parse error, and highlight its place in the reader's text."""
    start = error.text.rfind("\n", 0, error.start) + 1
    before, place = error.text[start : error.start][-40:], error.text[error.start : error.end][:80]
    after = re.match(r".{0,40}", error.text[error.end :])[0] if len(place) < 80 else ""  # type: ignore[index]
    marked = f"{escape(before)}<mark>{escape(place) or ' '}</mark>{escape(after)}"
    sentence, _, pointer = str(error).partition("\n")
    shown = Note(pointer, _PRE.format(marked))
    return Mark("unread", [quoted(sentence), *[shown] * bool(error.text.strip())])
