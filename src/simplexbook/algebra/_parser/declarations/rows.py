"""Cut the givens into clauses, each of which says one thing."""

import re
from collections.abc import Iterator

from ..errors import Span, Unreadable
from .text import Substring

RELATION = re.compile(
    r"(?<!_\{)(?:[<>=:!]=|[<>=≤≥≠≜≔≡]|\\(?:[lg]eq?|neq?|[lg]t|triangleq|coloneqq|equiv)(?![a-zA-Z]))"
)
ELLIPSIS = r"(?:\.\.\.?|…|⋯|\\[lc]?dots[c]?)"
_LAYOUT = re.compile(
    r"\$|(?<!\\)\\[,;:! ()\[\]]|\\q?quad\b|(?<=\s)[.,](?=\s*$)|(?<![.\d])\.(?=\s*$)", re.M
)
_WORDS = re.compile(r"\\text(?:rm|it)?\{(\s[^{}]*|[^{}]*\s[^{}]*|and|where|with|for|is|are)\}")
_CASES = re.compile(r"(?s)(?P<begin>\\begin\{d?cases\})(?P<rows>.*?)(?P<end>\\end\{d?cases\})")
_COLUMN = re.compile(r"(\\begin\{[pb]matrix\})((?:(?!\\end)[^&])+)(\\end\{[pb]matrix\})")
_LINK = r"\b(?:and|where|with|such\ that|subject\ to)\b|\bs\.t\."
_FIRST_WORDS = re.compile(
    rf"(?i)(?:(?:let|suppose|assume|given|define|here|{_LINK})(?:\ that)?\s+)*", re.X
)
_QUANTIFIER = r"\bfor\s+(?:all|each|every|any)\b|\\forall|∀"
_MARK = re.compile(
    rf"(?:,\s*)?(?:{_LINK}|(?={_QUANTIFIER})|\bfor\b(?=[^=∈]*(?:=|∈|\\in).*{ELLIPSIS}))|,", re.X
)
_VERB = re.compile(
    rf"{RELATION.pattern}|[∈~∼:≻⪰≽]|\\(?:in|sim|succ|succeq)(?![a-zA-Z])|{_QUANTIFIER}"
    r"|\s(?:is|are|be|in|has|have|sums?\ to|i\.?i\.?d\.?|independent|symmetric|invertible)(?!\w)"
)

_RANGE_IN_BRACKETS = re.compile(
    rf"(?<=\s)\(([a-z](?:,\s*[a-z])?\s*=\s*\d[\d\s,]*{ELLIPSIS}[^()]*)\)"
)
_QUANTIFIED = re.compile(rf"(?m)((?:^|;)\s*(?:{_QUANTIFIER})\s*[a-z](?:,\s*[a-z](?=:))?)[:,](?!=)")


_LISTED_DIAGONAL = re.compile(
    rf"""(?P<opening>diag\}}?\s*(?:\\left)?\()\s*(?P<first>[^,;=]+),(?:[^,;=]+2[^,;=]*,)?
    \s*{ELLIPSIS}\s*,?\s*(?P<last>[^,;=]+)""",
    re.VERBOSE,
)
_FIRST_SUBSCRIPT = re.compile(r"_(?:1|\{1\})(?!\d)")


def _with_diagonals_indexed(text: str) -> tuple[str, list[Substring]]:
    """Spell diag(w_1, …, w_N) as diag(w_r), at the same length, and give the range of r."""
    ranges: list[Substring] = []
    letters = (letter for letter in "rstuvabc" if not re.search(rf"(?:\b|_){letter}\b", text))

    def indexed(listed: re.Match) -> str:
        first = listed["first"].strip()
        parts = map(re.escape, _FIRST_SUBSCRIPT.split(first))
        last = re.match(r"_(?:([a-zA-Z])|\{([a-zA-Z])\})".join(parts), listed["last"])
        sizes = set(filter(None, last.groups())) if last else set()
        if not (last and len(sizes) == 1 and (letter := next(letters, ""))):
            return listed[0]
        ranges.append(Substring(f"{letter} = 1..{sizes.pop()}", listed.start("first")))
        entry = listed["opening"] + _FIRST_SUBSCRIPT.sub(f"_{letter}", first)
        return entry + listed["last"][last.end() :].rjust(len(listed[0]) - len(entry))

    return _LISTED_DIAGONAL.sub(indexed, text), ranges


def clauses(text: str) -> Iterator[Substring]:
    """Rows end at `;` or a line break. In a row, a comma, "and" or "where" may begin a clause."""
    text, ranges = _with_diagonals_indexed(text)
    yield from ranges
    blank = _WORDS.sub(lambda words: f"{words[1]} ".rjust(len(words[0])), text)
    blank = _RANGE_IN_BRACKETS.sub(r",\1 ", blank)
    blank = _QUANTIFIED.sub(r"\1;", blank)
    blank = _COLUMN.sub(_as_a_list, blank)
    blank = _CASES.sub(_on_one_row, blank)
    whole = Substring(_LAYOUT.sub(lambda layout: " " * len(layout[0]), blank), 0)
    for line in re.finditer(r"(?:(?!\\\\)[^\n])+|\\\\", whole.text):
        for row in whole.part(*line.span()).split(";")[0] if line[0] != "\\\\" else ():
            for clause in _clauses_of(row) if row.text else ():
                first = _FIRST_WORDS.match(clause.text).end()  # type: ignore[union-attr]
                yield clause.part(first, len(clause.text))


def _as_a_list(column: re.Match) -> str:
    """Spell a column of entries as `(a, b)`, at the same length."""
    entries = column[2].replace("\n", " ").replace("\\\\", ", ")
    return "(".rjust(len(column[1])) + entries + ")".ljust(len(column[3]))


def _on_one_row(cases: re.Match) -> str:
    r"""Spell `\begin{cases} a \\ b \end{cases}` as `cases(a; b)`, at the same length."""
    rows = re.sub(r"\\q?quad\b", lambda gap: "&".ljust(len(gap[0])), cases["rows"])
    rows = rows.replace("\n", " ").replace("\\\\", "; ")
    return "cases(".rjust(len(cases["begin"])) + rows + ")".ljust(len(cases["end"]))


def _clauses_of(row: Substring) -> Iterator[Substring]:
    parts, start = [part for part in row.split(_MARK)[0] if part.text] or [row], 0
    for n, part in enumerate(parts[1:], start=1):
        before = row.part(start, parts[n - 1].end - row.start)
        if _VERB.search(before.text) and _begins_a_clause(before, parts[n:]):
            _refuse_a_condition(before, part)
            yield before
            start = part.start - row.start
    yield row.part(start, len(row.text))


def _begins_a_clause(before: Substring, parts: list[Substring]) -> bool:
    """`0 < a, b < 1` and `i = 1, …, n` are one clause each, and `a > 0, b, c > 1` is two."""
    first = parts[0].text
    if re.match(rf"{ELLIPSIS}|\d+$", first) or re.search(rf"{ELLIPSIS}$", before.text):
        return False
    if re.match(
        r"(?:is|has|applied|symmetric|invertible|positive|diagonal|independent|written|not)\b",
        first,
    ):
        return False
    verb = next((part for part in parts if _VERB.search(part.text)), None)
    if verb is None:
        return False
    is_open = re.fullmatch(r"[-\d.]+\s*(?:<=?|≤|\\leq?)\s*[^\s<>=≤≥]+", before.text)
    return not (
        is_open and re.fullmatch(r"[^\d\s][^\s<>=≤≥]*\s*(?:<=?|≤|\\leq?)\s*[\d.]+", verb.text)
    )


def _refuse_a_condition(before: Substring, clause: Substring) -> None:
    """In `A_ij = 0, i ≠ j`, the end limits that one equation, which a given cannot do."""
    test = re.fullmatch(rf"([a-z])\s*(?:{RELATION.pattern})\s*([a-z])", clause.text)
    scripts = "".join(re.findall(r"_\{[^{}]*\}|_\w+|\[[^\[\]]*\]|[ᵢⱼₖ]", before.text))
    scripts = scripts.translate(str.maketrans("ᵢⱼₖ", "ijk"))
    if test and test[1] in scripts and test[2] in scripts:
        message = "A given cannot hold for only some values of its subscripts."
        advice = "Write it with δ, as in A_ij = delta_ij a_i, or put the test in a row of its own."
        raise Unreadable(Span(clause.start, clause.end), message, advice)
