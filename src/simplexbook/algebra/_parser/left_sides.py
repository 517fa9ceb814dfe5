"""Find where each equation begins, and whether its left side is a new name.

This works on the characters, since a name such as `KL(w‖q)` need not be valid as a formula.
"""

import re
import unicodedata
from collections.abc import Collection, Iterator
from itertools import accumulate
from typing import NamedTuple

import sympy as sp

from .errors import Span, Unreadable
from .functions import BUILTINS
from .reader.vectors import CALLS
from .scanner import scan
from .scanner.spellings import ARRAY_WORDS
from .vocabulary import Vocabulary, letter_name

_LAYOUT = r"(?:[ \t\r$&]|\\(?:q?quad|displaystyle|[ ,;])|\\begin\{\#*\})*+"
_ROW = rf"(?:^|\n|\\\\){_LAYOUT}"
_EQUALS = r"(?:[:=]?=|[≈≡]|\\approx|\\equiv)(?!>)"
_LINKS = r"so|then|thus|hence|therefore|let|and|where|with|since"
_OPENING = re.compile(
    rf"""{_ROW}(?P<words>(?:(?:{_LINKS})\b[,:]?[ ]|(?:final[ ])?(?:answer|result|solution)[ ]?:(?!=)
        |∴|\\therefore\b))""",
    re.VERBOSE | re.IGNORECASE,
)
_IN_WORDS = re.compile(
    rf"""{_ROW}(?:(?P<it>(?:it[ ]is|(?:I|we)[ ]get|(?:which|this)[ ]gives)[ ])
        | the(?:[ ][^\W\d_]+){{1,3}}?(?P<is>[ ](?:is|equals)[ ])
        | (?:[^\W\d_]+[ ]){{0,2}}[^\W\d_]{{3,}}(?P<colon>:)(?=[ ]))""",
    re.VERBOSE | re.IGNORECASE,
)
_ARROW = re.compile(rf"{_ROW}(?P<words>=>|[⇒⟹]|\\implies\b|\\Rightarrow\b)(?=[^\n]*=)")
_CLAUSE = re.compile(r"(?:,\s*+(?:\\q?quad\s*+)?|[ \t])(?:where|with|since)[ \t](?=[^\n]*=)")
_IN_TEXT = re.compile(rf"\\text\{{(?P<word>\s*(?:{_LINKS})\s*)\}}", re.IGNORECASE)
_BOXED = re.compile(rf"{_ROW}(?P<box>\\boxed\{{)#*\}}(?=[ \t$.]*(?:\n|$))")
_SEPARATOR = re.compile(
    r"=[^\n,;]*(?<!\\)(?P<words>[,;]|[ ]and(?=[ ]))(?![^\n]*(?:\.\.|…|dots|\bto\b))(?=[^\n,;]*=)"
)
_LEFT = re.compile(rf"{_LAYOUT}(?P<name>[^\n=≈≡&$]{{1,80}}?)(?:\s|[&$]|\\\\)*+{_EQUALS}")

_FONT = re.compile(r"\\(?:math[a-z]{2,4}|boldsymbol|text(?:rm|it|bf)?|operatorname)\s*\{([^{}]*)\}")
_OWN_FONT = re.compile(r"\\math(?:cal|scr)\s*\{?(\w)(?:(?<=\{\w)\})?")
_ACCENT = re.compile(r"\\(?:wide)?(bar|overline|hat|tilde)\s*(?:\{\s*(\\?\w+)\s*\}|(\\?[^\W_]+))")
_ACCENTS = {"\u0304": "bar", "\u0305": "bar", "\u0302": "hat", "\u0303": "tilde"}
_ADJECTIVES = re.compile(
    r"^(?:(?:the|final|new|posterior|expected|squared|fisher)\s+(?=\w))+", re.I
)
_SCRIPT = r"(?:\{\#+\}|[^\W_]+)"
_NAME = re.compile(
    rf"""(?P<head>[^\W\d_]+)
    (?P<marks>(?:\d|'|\^?\*|\^\{{\#+\}}|\^(?:2|[^\W\d_]{{3,}})|_{_SCRIPT})*+)
    (?P<arguments>\(\#+\)|\[\#+\])?""",
    re.VERBOSE,
)
_BELOW = r"(?:[d∂] ?[^\W\d_]+(?:_\w+|_\{[\w, ]+\}|\[[\w, ]+\])?(?:\^\{?\d\}?)? ?){1,3}"
_ABOVE = r"[d∂](?:\^\{?\d\}?)? ?"
_DERIVATIVES = [
    re.compile(pattern)
    for pattern in (
        rf"{_ABOVE}/{_BELOW} (?P<of>.+)",
        rf"{_ABOVE}(?P<of>.+)/{_BELOW}",
        rf"frac\{{{_ABOVE}\}}\{{{_BELOW}\}} ?(?P<of>.+)",
        rf"frac\{{{_ABOVE}(?P<of>.+)\}}\{{{_BELOW}\}}",
        r"[∂∇]_(?:\w+ |\{[\w{}]+\} ?)(?P<of>.+)",
    )
]
_OPERATOR_ALONE = re.compile(r"[d∂]/[d∂][^\W\d_](?:_\w)?")
_HYPHEN = re.compile(r"(?i)(?:(?<=\bcross)|(?<=\blog))[- ](?=entropy|likelihood|loss|odds|ratio)")
_LEADS_TO = re.compile(rf"{_ROW}(?P<name>[^\n=]+?) *(?P<sign>→|->|\\to\b| by | is | tends to )")
_TAGS = {"new", "old", "next", "final", "post", "posterior", "best", "opt", "biased", "hat"}
_SLOPE_OF = re.compile(r"[dD](\w+?)(?:d\w+)?|(\w+?)(?:prime|dot)")
_LABELS = {"E", "diff", "derivative", "sum", "Sum", "Sigma", "Delta", "cost"}


class NewName(NamedTuple):
    """A name that was typed as `text[start:end]`. All spellings of it have one `spelling`."""

    spelling: str
    start: int
    end: int


def one_equation_a_row(text: str, vocabulary: Vocabulary) -> str:
    """Start a row at each `where …` and between two equations, and blank a row's opening `so`.

    `the slope is …` and `slope: …` get an equals sign. The result is as long as `text`, so that
    places in one are places in the other.
    """
    text = _IN_TEXT.sub(lambda match: match["word"].center(len(match[0])), text)
    for match in _BOXED.finditer(masked(text)):
        text = overwritten(text, Span(*match.span("box")), "")
        text = overwritten(text, Span(match.end() - 1, match.end()), "")
    for match in _CLAUSE.finditer(masked(text)):
        text = overwritten(text, Span(*match.span()), "\n")
    for match in _SEPARATOR.finditer(masked(text)):
        text = overwritten(text, Span(*match.span("words")), "\n")
    for pattern in (_ARROW, _OPENING, _OPENING):
        for match in pattern.finditer(masked(text)):
            if not set(match["words"].strip()) <= vocabulary.names:
                text = overwritten(text, Span(*match.span("words")), "")
    text = re.sub(r", which (?:is|equals) ", lambda words: " =".ljust(len(words[0])), text)
    for match in _LEADS_TO.finditer(masked(text)):
        if is_a_label(text[slice(*match.span("name"))], vocabulary):
            text = overwritten(text, Span(*match.span("sign")), "=")
    for match in _IN_WORDS.finditer(masked(text)):
        place = Span(*match.span(match.lastgroup or 0))
        text = overwritten(text, place, "" if match["it"] else "=")
    return text


def overwritten(text: str, place: Span | NewName, new: str = "") -> str:
    return text[: place.start] + new.ljust(place.end - place.start) + text[place.end :]


def new_names(text: str, vocabulary: Vocabulary, defined: Collection[str]) -> Iterator[NewName]:
    """Find the new names that begin rows, each followed by an equals sign."""
    hidden = masked(text)
    for row in re.finditer(r"^|\n|\\\\", hidden):
        position = row.end()
        while left := _LEFT.match(hidden, position):
            typed, position = text[left.start("name") : left.end("name")], left.end()
            if not is_new_name(typed, vocabulary, defined):
                break
            spelling = re.sub(r"[\s{}]", "", _plain(typed))
            yield NewName("".join(map(letter_name, spelling)), *left.span("name"))


def is_new_name(typed: str, vocabulary: Vocabulary, defined: Collection[str] = ()) -> bool:
    """Whether this is one new name, or a derivative of one, and so says nothing of known symbols.

    A known letter makes a new name with a tag, as in `a_new`. Unless it is `defined` in terms of
    other symbols, a prime or a star does too, and on a scalar so does any subscript.
    """
    plain = _HYPHEN.sub("", _plain(typed))
    if is_a_label(typed, vocabulary) or _OPERATOR_ALONE.fullmatch(plain):
        return True
    derivative = _derivative_of(plain)
    plain = derivative or _ADJECTIVES.sub("", plain)
    if not (name := _NAME.fullmatch(masked(plain))):
        return False
    head = "".join(map(letter_name, name["head"]))
    marks, arguments = (plain[slice(*name.span(part))] for part in ("marks", "arguments"))
    if head in ARRAY_WORDS.keys() - vocabulary.names and vocabulary.has_matrices and arguments:
        return False
    if head in _LABELS - vocabulary.names:
        is_summed = re.match(r"_\w(?!\w)|_\{\w\}|_\{.*=", marks)
        return head == "E" or not (arguments or derivative or is_summed)
    if head in vocabulary.functions:
        is_sigmoid_by_default = not isinstance(vocabulary.functions[head], sp.FunctionClass)
        return is_sigmoid_by_default and head == "sigma" and "^" in marks and not arguments
    if head in vocabulary.stems and f"{head}_{marks.strip('_{}')}" in vocabulary.names:
        return False
    if head in vocabulary.names:
        # An index has no value to make a claim about, so its letter is free to be a name.
        if head not in vocabulary.scalars and head not in vocabulary.arrays:
            return "^" not in marks
        return not derivative and _is_marked_as_new(head, marks, vocabulary, defined)
    could_multiply = len(head) == 1 and re.search(r"[^(\[=\s]\s*[-+−]", arguments)
    return not could_multiply and _is_new_word(name["head"], vocabulary)


def _derivative_of(typed: str) -> str:
    """What is differentiated, as `L` is in `∂L/∂w`, or "" if this is no derivative."""
    found = next(filter(None, (shape.fullmatch(_plain(typed)) for shape in _DERIVATIVES)), None)
    return found["of"].strip() if found else ""


def is_a_label(typed: str, vocabulary: Vocabulary) -> bool:
    """Whether the exercise declares this as a name of its answer, as it may `new - old`."""
    return _label(typed) in map(_label, vocabulary.labels)


def _label(typed: str) -> str:
    plain = re.sub(r"cdot|[\s{}*·]", "", _plain(typed.replace("\\|", "|")).replace("−", "-"))
    plain = "".join(map(letter_name, re.sub(r"[‖|]+|[lr]?Vert", "|", plain)))
    return re.sub(r"^[A-Z](?=[a-z])", lambda first: first[0].lower(), plain)


def _is_marked_as_new(
    head: str, marks: str, vocabulary: Vocabulary, defined: Collection[str]
) -> bool:
    has_tag = not _TAGS.isdisjoint(re.findall(r"[a-z]+", marks))
    signs = "'*" if head in vocabulary.arrays else "'*_"
    return has_tag or (head not in defined and any(sign in marks for sign in signs))


def _is_new_word(word: str, vocabulary: Vocabulary) -> bool:
    """`KL` and `slope` hold an unknown letter. `uv`, `logx` and `dqdz` may be formulas."""
    if word in ("e", "π") or word in (*BUILTINS, *CALLS):
        return False
    if word[:3] in ("min", "max"):  # with no brackets, these take no argument
        return True
    if word[:-1] in BUILTINS:
        return False
    slope = _SLOPE_OF.fullmatch("".join(map(letter_name, word)))
    if slope and (slope[1] or slope[2]) in vocabulary.names:
        return False
    try:
        tokens = scan(word, vocabulary)
    except Unreadable:
        return True
    return any(token.kind == "NAME" and token.value not in vocabulary.names for token in tokens)


def _plain(name: str) -> str:
    r"""Spell a name without LaTeX's markup, and with `zₖ` as `z_k` and `\bar z` as zbar."""
    name = re.sub(r"[₀-ₜᵢ-ᵪⱼ]+", r"_\g<0>", name).replace("²", "^2").replace("**", "^")
    name = "".join(c if c == "ℓ" else unicodedata.normalize("NFKD", c) for c in name)
    name = _OWN_FONT.sub(r"script\1", name)
    name = _FONT.sub(r"\1", re.sub(r"\\(?:left|right|[bB]igg?[lr]?)\b|\\[ ,;!]", "", name))
    name = _ACCENT.sub(lambda m: (m[2] or m[3]) + m[1].replace("overline", "bar"), name)
    name = re.sub(r"\^?\{\\prime\}|\^?\\prime|[′’]", "'", name)
    name = re.sub(r"\\[dt]frac", "frac", name.replace(r"\partial", "∂").replace(r"\nabla", "∇"))
    name = "".join(_ACCENTS.get(char, char) for char in name.replace("\\", ""))
    return re.sub(r"\s*/\s*", "/", " ".join(name.split()))


def masked(text: str) -> str:
    r"""Put # for whatever brackets hold, and spaces for the `\(` and `\[` round a formula."""
    text = re.sub(r"(?<!\\)\\[()\[\]]", "  ", text)
    depths = accumulate((char in "([{") - (char in ")]}") for char in text)
    held = (depth - (char in "([{") > 0 for char, depth in zip(text, depths, strict=True))
    return "".join("#" if is_held else char for char, is_held in zip(text, held, strict=True))
