"""Put a name's value in its place, as text, where no given can define that name."""

import re
from collections.abc import Sequence

from ..errors import Span, Unreadable
from ..inference.uses import bracketed, plain, uses_in
from ..lines import reading
from ..spelling import symbol_name

EVENT = re.compile(r"(?:p|P|Pr|Prob|mathbbP)\W.*")
_LETTER = re.compile(r"\w|\\[a-z]+")
_BETWEEN_ARGUMENTS = re.compile(r",|\\?\|+|[‖∥]|\\(?:Vert|parallel)")


def written_out(text: str, places: Sequence[Span], value: str) -> str:
    for start, end in reversed(places):
        text = f"{text[:start]}({value}){text[end:]}"
    return text


def with_cases(text: str, typed: str, value: str) -> str:
    """Write out `P(y = 1 | x)` as a case of `P(y = k | x)`, and `KL(q‖p)` of `KL(p‖q)`."""
    before = "=" if EVENT.fullmatch(symbol_name(typed)) else "_" * (")_" in typed)
    if not before:
        return _with_calls(text, typed, value)
    start, *rest = re.split(rf"{before} *([ijklc])(?![a-zA-Z])", typed, maxsplit=1)
    if not rest or re.search(rf"(?:sum|prod|[Σ∑Π∏])_\{{?{rest[0]}", value):
        return text
    case = rf"(?<![a-zA-Z]){spaced(start)} *{before} *([\djklcK]) *{spaced(rest[1])}"
    return re.sub(case, lambda found: _applied(value, {rest[0]: found[1]}), text)


def _with_calls(text: str, typed: str, value: str) -> str:
    stem = re.split(r"(?:\\left)?\(", typed)[0]
    letters = _arguments(bracketed(typed[typed.index("(") :])) if "(" in typed else []
    if not letters or not all(re.fullmatch("[a-zA-Z]", letter) for letter in letters):
        return text
    calls = re.finditer(rf"(?<![a-zA-Z]){spaced(stem)}(?:\\left)?(?=\()", text)
    for call in reversed(list(calls)):
        bracket = bracketed(text[call.end() :])
        if len(passed := _arguments(bracket)) == len(letters):
            place = Span(call.start(), call.end() + len(bracket))
            uses = [use for use in uses_in(plain(value)) if use.stem in letters]
            are_letters = all(map(_LETTER.fullmatch, passed))
            if any(len(use.word) > 1 or (use.lower and not are_letters) for use in uses):
                with reading(text):
                    message = f"It is not clear how this follows from {typed.strip()}."
                    raise Unreadable(place, message, "Write it out.")
            instance = _applied(value, dict(zip(letters, passed, strict=True)))
            text = text[: place.start] + instance + text[place.end :]
    return text


def _arguments(bracket: str) -> list[str]:
    inside = re.sub(r"\\[,;! ]|\\right$", " ", bracket[1:-1])
    return [part.strip() for part in _BETWEEN_ARGUMENTS.split(inside)]


def _applied(value: str, passed: dict[str, str]) -> str:
    def argument(letter: re.Match) -> str:
        new = passed[letter[0]]
        return new if _LETTER.fullmatch(new) else f"({new})"

    return "(" + re.sub(rf"(?<![a-zA-Z\\])[{''.join(passed)}](?![a-zA-Z])", argument, value) + ")"


def spaced(typed: str) -> str:
    return "[ ]*".join(map(re.escape, re.findall(r"\S", typed)))
