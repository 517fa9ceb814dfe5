"""Decide whether the probabilities of a text can each be read as one unknown number."""

import re

import sympy as sp

from ..declarations.text import Substring
from ..scanner.probabilities import PROBABILITY, VARIES, probability_name
from ..vocabulary import spelled
from .uses import plain, uses_in

_HAS_A_LAW = re.compile(r"[~∼±]|\\(?:sim|pm)\b|(?:∈|in)\s*\\?\{|Ber|Cat|Multi|one-hot")
_ARITHMETIC = re.compile(r"[\w}]\s*[-+−*/]|\\frac")
_RELATION = re.compile(r"[=<>≤≥≠]|\\(?:[lg]eq?|neq?)\b|(?:∈|\\in)\s*[(\[]")


def unknown_probabilities(given: str, working: str) -> dict[str, sp.Symbol]:
    """They can if no distribution is given, and nothing makes the letters in them vary."""
    if not PROBABILITY.search(text := plain(f"{given}\n{working}")):
        return {}
    rest, rows = PROBABILITY.sub(" 2 ", text), Substring(plain(given), 0).split(r"[;\n]")[0]
    if VARIES.search(rest) or _HAS_A_LAW.search(given) or any(_is_a_rule(r.text) for r in rows):
        return {}
    letters = _letters(rest)
    names = [
        name
        for name in map(probability_name, PROBABILITY.finditer(text))
        if name.count("|") == 1 or not (name[0] in letters or _ARITHMETIC.search(name))
    ]
    return {spelled(name): sp.Symbol(name, nonnegative=True) for name in names}


def without_probabilities(text: str, names: dict[str, sp.Symbol]) -> str:
    """A `plain` text with a number in place of each, so that their letters are not inferred."""
    return PROBABILITY.sub(lambda p: " 2 " if spelled(probability_name(p)) in names else p[0], text)


def _is_a_rule(row: str) -> bool:
    """`p(x) = 2x` and `g_i = log P(ω_i)` hold for every x or i, and `p(x)` declares a function."""
    events, rest = [p["event"] for p in PROBABILITY.finditer(row)], PROBABILITY.sub(" 2 ", row)
    return bool(
        events and (_letters(" ".join(events)) & _letters(rest) or not _RELATION.search(rest))
    )


def _letters(text: str) -> set[str]:
    uses = list(uses_in(text))
    scripts = " ".join(f"{use.lower} {use.upper}" for use in uses)
    return {use.stem for use in uses if not use.is_word} | set(re.findall("[a-zA-Z]", scripts))
