"""Put a name's value in its place, as text, where no given can define that name."""

import re
from collections.abc import Sequence

from ..errors import Span
from ..inference.uses import plain, uses_in
from ..spelling import symbol_name

EVENT = re.compile(r"(?:p|P|Pr|Prob|mathbbP)\W.*")
_LONE_LETTER = r"(?<![a-zA-Z\\])({})(?![a-zA-Z])"


def written_out(text: str, places: Sequence[Span], value: str) -> str:
    for start, end in reversed(places):
        text = f"{text[:start]}({value}){text[end:]}"
    return text


def with_cases(text: str, typed: str, value: str) -> str:
    """Write out `P(y = 1 | x)` as a case of `P(y = k | x)`, and `KL(q‖p)` of `KL(p‖q)`."""
    stem, bracket, arguments = typed.partition("(")
    before = "=" if EVENT.fullmatch(symbol_name(typed)) else "_" * (")_" in typed)
    pattern = rf"{before} *([ijklc])(?![a-zA-Z])" if before else _LONE_LETTER.format("[a-zA-Z]")
    parts = re.split(pattern, arguments)
    letters, bound = parts[1::2], re.findall(r"(?:sum|prod|[Σ∑Π∏])_\{?(\w)", value)
    lone = re.compile(_LONE_LETTER.format("|".join(letters)))
    uses = [use for use in uses_in(plain(value)) if use.stem in letters]
    if not letters or {*letters} & {*bound} or any(len(use.word) > 1 for use in uses):
        return text
    slot = rf" *{before} *([\djklcK]) *" if before else " *([a-zA-Z]) *"
    case = rf"(?<![a-zA-Z]){spaced(stem + bracket)} *" + slot.join(map(spaced, parts[::2]))

    def instance(found: re.Match) -> str:
        passed = dict(zip(letters, found.groups(), strict=True))
        return f"({lone.sub(lambda letter: passed[letter[1]], value)})"

    return re.sub(case, instance, text)


def spaced(typed: str) -> str:
    return "[ ]*".join(map(re.escape, re.findall(r"\S", typed)))
