"""Tell a reason or a condition at the end of a line from a part of its formula."""

import re
from collections.abc import Iterator

from ..left_sides import masked
from .page import ANY_SIGN, SPACE, TEXT, Page, add_reason

_TAG = r"\\nonumber|\\notag|\\(?:tag|label)\{\#*\}"
_END = rf"(?={SPACE}*+(?:{_TAG}|\s){{0,80}}?(?:\\\\|\\end\b|\\\]|\n|$))"
_ASIDE = re.compile(
    rf"""(?: (?:(?<![ \t&$~])[,.]?{SPACE}{{0,80}}?(?:&&|\\q?quad\b)|,(?={SPACE}*\\text)){SPACE}*+
               (?P<typeset>(?:{TEXT}|[(\[]|\\left[(\[]|\\because\b|(?<=quad\ ))[^\n&]*?)
        | (?<=\S)[ \t]+(?P<bracketed>\(\#+\)|\[\#+\])
        | (?<=[^\s,]),?[ \t]+(?P<clause>(?:{TEXT}\#+\}}|[a-z]{{2,14}}[ ]|∀)[^\n]*?)
    )[.,]?{_END}""",
    re.VERBOSE,
)
_WHY = re.compile(
    r"(?i)\W*(?:by|since|because|[a-z]{2,}ing(?= [a-z]{2})|using|as|from[ ](?!\w\s*=)|∵)(?![a-z])"
)
_IF = re.compile(
    r"(?i)\W*(?P<word>for(?: (?:all|every|each|any))?|forall|if|when(?:ever)?|where|with|given"
    r"|provided(?: that)?|assuming(?: that)?|as long as|∀)(?![a-z])\s*"
)
_HEDGE = re.compile(
    r"(?i)\b(?:if|iff|when(?:ever)?|unless|provided|assum\w+|otherwise|except|up to|approx\w*"
    r"|(?:drop|ignor|omit|neglect)\w*|taylor|order|for (?:large|small))\b"
)
_OPERATION = re.compile(r"(?i)\W*(?:plus|minus|times|or|not|const\w*\W*$|otherwise)\b")
_BEFORE_A_TEST = re.compile(r"(?:(?<![\w^])(?:[1I𝟙𝕀Pℙ]\}?|Pr|cases)|\\(?:cdot|times|odot))$")
_EQUALITY_CASE = re.compile(r"(?i)\W*(?:with )?equality\b")
_ENGLISH = re.compile(
    r"(?i)(?<![\\a-z])(?!sqrt|sigm|soft|logs|logi|diag|trace|norm|tanh|sinh|cosh|relu|prod|grad\b"
    r"|alpha|beta|gamma|delta|theta|lambda|omega|kappa|eps|zeta|frac|binom|digamma|lgamma)"
    r"(?=[a-z]*[aeiou])[a-z]{4,}|AM[-–]GM"
)
_LIMITS = r"\w+ ?(?:=.*(?:\.\.|…|dots|\bto\b|[,:])|in )"
_PROSE = re.compile(
    r"[^\W\d_]{2}[^()^_*/+]*|a [a-z]{3}.*|(?:[a-z]{2,} ){3}.*|\w (?:is|are|has) [a-z ]+"
)


def take_asides(page: Page) -> None:
    """Take off a reason or a condition that ends a line. What may be neither is left to be read."""
    for match in _candidates(page):
        typed = page.formulas[slice(*match.span(match.lastgroup or 0))]
        words = in_words(typed)
        if _is_a_reason(words, typed, match.lastgroup):
            add_reason(page, match.start(), words)
            page.hedges |= {match.start(): hedge for hedge in _HEDGE.findall(words)}
        elif condition := _condition(
            words.replace("$", ""), "typeset" if _is_set_apart(page, match) else match.lastgroup
        ):
            page.conditions[match.start()] = condition
        else:
            continue
        page.write(*match.span())


def _candidates(page: Page) -> Iterator[re.Match]:
    outline, position = page.outline(), 0
    while match := _ASIDE.search(outline, position):
        position = match.start() + 1
        if page.formulas[match.start() : match.end()].strip():
            yield match


def _is_a_reason(words: str, typed: str, kind: str | None) -> bool:
    if _EQUALITY_CASE.match(words):
        return True
    if _IF.match(words) or _OPERATION.match(words):
        return False
    if _WHY.match(words):
        return kind != "clause" or not words.startswith("from")
    is_text = kind == "typeset" and re.match(rf"(?:\\left)?[(\[]?\s*{TEXT}", typed)
    return bool(
        is_text or (kind == "bracketed" and _PROSE.fullmatch(words) and _ENGLISH.search(words))
    )


def _condition(words: str, kind: str | None) -> str:
    """What follows `for`, `if` or `where`, or an inequality that stands apart: `\\quad (x > 0)`."""
    if start := _IF.match(words):
        rest = words[start.end() :]
        is_a_limit = kind == "clause" and start["word"] == "for" and re.match(_LIMITS, rest)
        return "" if is_a_limit or "otherwise" in rest else rest
    is_apart = kind == "typeset" and not re.match(ANY_SIGN, words) and "cases" not in words
    outside = re.sub(r"(?:[Σ∑Π∏]|sum|prod)_\w+=", "", masked(words))
    return words if is_apart and re.search(rf"{ANY_SIGN}|≠|\\neq?\b", outside) else ""


def _is_set_apart(page: Page, match: re.Match) -> bool:
    """Whether a line ends in a term, a space and a round bracket: `-q_j q_k (j ≠ k)`."""
    is_round = match["bracketed"] and match["bracketed"].startswith("(")
    before = page.formulas[: match.start()]
    return bool(is_round and re.search(r"[\w)\]}]$", before) and not _BEFORE_A_TEST.search(before))


def in_words(typed: str) -> str:
    r"""`(\text{since } x > 0)` is `since $x > 0$`."""
    typed = re.sub(r"\\(?:left|right)(?=[()\[\]])", "", typed).replace(r"\because", "because")
    typed = _unbracketed(typed.strip())
    parts = re.split(rf"{TEXT}((?:[^{{}}]|\{{[^{{}}]*\}})*)\}}", typed)
    if len(parts) > 1:
        parts[::2] = (f" ${p.strip()}$ " if p.strip(" ()[].,") else p for p in parts[::2])
    return _unbracketed(" ".join("".join(parts).split()))


def _unbracketed(text: str) -> str:
    return text[1:-1].strip() if re.fullmatch(r"[(\[]#+[)\]]", masked(text)) else text
