"""Take the words, arrows and comments off a working, before any letter is declared."""

import re

from .asides import in_words, take_asides
from .page import ANY_SIGN, ROW, SIGN, SIGNS, SPACE, TEXT, Page, add_reason

_STACKED = re.compile(r"\\(?:over|under)set|\\stackrel")
_OVER_A_SIGN = re.compile(
    rf"(?:{_STACKED.pattern})\s*\{{(?P<words>(?:[^{{}}]|\{{[^{{}}]*\}})*)\}}\s*"
    rf"(?P<brace>\{{\s*)?(?P<sign>{ANY_SIGN})(?(brace)\s*\}})"
)
_ARROW = re.compile(
    r"""(?P<both><==?>|<->|[⇔⟺]|\\(?:iff|Leftrightarrow|Longleftrightarrow)\b|\biff\b)
    | (?P<either>(?<=\s)or(?=\s)|\\text\{\s*or\s*\}|\\(?:lor|vee)\b|∨)
    | (?<=[\w)}\]$])[ ]*(?:[ ](?:gives|yields)[ ]|\\text\{\s*(?:gives|yields)\s*\})(?=[^\n]*=)
    | ==?>|[⇒⟹∴]|\\(?:implies|Rightarrow|Longrightarrow|therefore)(?![a-zA-Z])
    | (?:--?>|[→⟶]|\\(?:long)?rightarrow\b)(?=[^\n]*=)""",
    re.VERBOSE,
)
_COMMENT = re.compile(r"(?:(?<!\\)#|(?<!\S)%(?= ?[a-zA-Z]{3}))(?P<words>[^\n]*)")
_NUMBERED = re.compile(
    r"(?:[ ]{3}|\t|\\q?quad)\s*\((?:\d+(?:\.\d+)*[a-z]?|\*+)\)[.,]?(?= *(?:\\\\|$))", re.M
)
_WHERE = re.compile(
    rf"{ROW}(?:(?:where|with) |{TEXT}\s*(?:where|with)\s*\}})(?P<words>(?:(?!\\\\|\\end)[^\n])+)"
)
_BETWEEN_EQUATIONS = re.compile(
    rf"""=(?:(?!\\\\)[^\n,;])*?(?P<words>(?:(?<!\\)[,;]|[ ]and[ ]|\\qquad)){SPACE}*+
    (?![^\n]*(?:\.\.|…|dots|\bto\b))(?=[^\n,;=\s][^\n,;]*=)""",
    re.VERBOSE,
)
_SO = r"(?:and[ ])?(?:so(?:[ ]that)?|thus|hence|therefore|then|giving|i\.e\.|that[ ]is)"
_SET = r"(?:now[ ])?(?:set(?:ting)?|suppose|assume|solve|let|define)"
_GIVES = r"(?:gives|yields|(?:we|to)[ ](?:get|have|obtain|find))"
_FLAT = r"(?:optimum|minimum|maximum|(?:stationary|critical)[ ]point)"
_EDGE = r"(?:boundary|threshold)"
_LOOSE = r"(?:not|approx|rough|large|small|constant|first|order|taylor)"
_LEAD = re.compile(
    rf"""(?i:(?:{_SO}|{_SET}|[a-z]{{3,}}ing|which|this|by|now)\b[^\n=<>:]*?(?::(?!=)|\b{_GIVES}\b:?)
    | (?:[a-z]{{3,}}ing|set)(?:[ ](?:[a-z]+|0))*?[ ](?:zero|0)(?:,|\.?(?=[ ]*(?:\n|$)))
    | (?:at|on)[ ](?:the|an?)[ ](?:[a-z]+[ ])?(?:{_FLAT}|{_EDGE})\b,?(?:[ ]{_SET}\b)?
    | (?:by|from|using|[a-z]{{3,}}ing)(?:[ ](?!{_LOOSE})[a-z']{{2,}})+,
    | the(?:[ ](?!{_LOOSE})[a-z]{{3,}}){{1,3}}[ ]is(?:[ ]at)?(?=[ ][^\n]*=|\s*$)
    | (?:{_SO}|{_SET}|{_GIVES}|[a-z]{{3,}}ing(?=,)|and)(?![a-z(_])[,:]?)""",
    re.VERBOSE,
)
_TYPESET = re.compile(rf"{TEXT}([^{{}}]*)\}}( ?\\?[^\W\d_]+:(?!=))?")
_GAP = re.compile(r"[ ,:]*\\q?quad\b")
_INDENT = re.compile(r"(?<=\n)(?:[ \t]*\\q?quad\b)++(?![ \t]*(?:[(\[]|\\(?:text|left|mbox)))")
_JOINING = re.compile(
    rf""",?\s*\\q?quad\s*{TEXT}\s*(?:(?P<so>{_SO}|which[ ]{_GIVES})|and|while|whereas),?\s*\}}
    {SPACE}*+(?=[^\n]*=)""",
    re.VERBOSE,
)
_OPENING = re.compile(rf"{ROW}|(?:,|\\q?quad\b){SPACE}*+(?=(?:{TEXT}\s*)?{_SO}\b)")
_BOLD = r"\\(?:mathbf|boldsymbol|bm)\s*"
_SCRIPT = r"(?:_\w|_\{[^{}]*\})?"
_SMALL_T = re.compile(rf"((?:{_BOLD}\{{?\\?[^\W\d_]+\}}?{_SCRIPT}|[)\]])\^\{{?)t(?![a-z])")
_VECTOR_TIMES = re.compile(
    rf"(?:{_BOLD}\{{?\\?[a-z]+\}}?{_SCRIPT}|[-+]\s*{_BOLD}\{{?\\?[a-z]+\}}?{_SCRIPT}\))"
    rf"\^(?:t|\{{t\}})\s*\(?{_BOLD}"
)
_OTHER_T = re.compile(r"(?<![a-zA-Z\\])t(?![a-z])|\^\{?T|\\top|\\intercal|ᵀ")
_STARRED = re.compile(r"(?<![a-zA-Z])([^\W\d_])\*\s*[=+)]")
_LAST_COLON = re.compile(r"(?m)(?<=[\w)}\]$]):(?=[ \t]*\n)")
_PARAMETERS = re.compile(
    r"(?:(?<![a-zA-Z])(?![pPIN])[^\W\d_]|\\ell|\\mathcal\{L\})(?:_\w)?\([^()=\n]*;[^()=\n]*\)"
)


def with_usual_transposes(*texts: str) -> tuple[str, ...]:
    r"""`\mathbf w^t \mathbf x` has a transpose, if the texts have no other t and no `^T`."""
    whole = "\n".join(texts)
    if not _VECTOR_TIMES.search(whole) or _OTHER_T.search(_SMALL_T.sub(" ", whole)):
        return texts
    return tuple(_SMALL_T.sub(r"\1T", text) for text in texts)


def with_stars_raised(*texts: str) -> tuple[str, ...]:
    """`w*` is w^*, if it stands before =, + or a closing bracket anywhere in the texts."""
    for letter in set(_STARRED.findall("\n".join(texts))):
        starred = rf"(?<![a-zA-Z]){letter}\*(?![*\w(])"
        texts = tuple(re.sub(starred, f"{letter}^*", text) for text in texts)
    return texts


def with_commas(text: str) -> str:
    """`L(w; x)` is `L(w, x)`. A probability or an information keeps its semicolon."""
    return _PARAMETERS.sub(lambda call: re.sub(r"(?<!\\);", ",", call[0]), text)


def read_page(text: str) -> Page:
    page = Page(text, text)
    marks = (_comments, _words_over_signs, _arrows, _numbers, _gaps)
    for take in (*marks, _wheres, _leading_words, take_asides, _commas, _colons):
        take(page)
    for match in SIGN.finditer(page.outline()):
        sign = next(sign for sign, typed in SIGNS.items() if re.fullmatch(typed, match[0]))
        page.signs.setdefault(match.start(), sign)
        if match[0] in ("≈", r"\approx"):
            page.hedges[page.next_formula(match.end())] = match[0]
    return page


def _comments(page: Page) -> None:
    """A comment with a line to itself belongs to the next line."""
    comments = list(_COMMENT.finditer(page.text))
    for match in comments:
        page.write(*match.span())
    for match in comments:
        is_alone = not page.text[: match.start()].rpartition("\n")[2].strip()
        place = page.next_formula(match.end()) if is_alone else match.start()
        add_reason(page, place, match["words"].strip())


def _words_over_signs(page: Page) -> None:
    r"""`\overset{!}{=}` sets two sides equal. Anything else over a sign is a reason."""
    for match in _OVER_A_SIGN.finditer(page.formulas):
        page.write(*match.span(), match["sign"])
        if (words := in_words(match["words"])) in ("!", "set"):
            page.signs[match.start()] = "set"
        else:
            add_reason(page, page.next_formula(match.end()), words)


def _arrows(page: Page) -> None:
    outline = page.outline()
    for match in _ARROW.finditer(page.formulas):
        is_a_verb = re.search("gives|yields", match[0])
        is_first = is_a_verb and "=" not in outline[: match.start()].rpartition("\n")[2]
        if outline[match.start()] == "#" or is_first:
            continue
        page.write(*match.span(), "\n")
        page.links[match.start()] = "or" if match["either"] else "<=>" if match["both"] else "=>"
        before = re.search(rf",?{SPACE}*$", page.formulas[: match.start()])
        page.write(before.start() if before else match.start(), match.start())


def _numbers(page: Page) -> None:
    """An equation's number, set well apart at the end of its line, is shown as a reason."""
    for match in _NUMBERED.finditer(page.formulas):
        add_reason(page, match.start(), match[0][match[0].index("(") :].rstrip(".,"))
        page.write(*match.span())


def _gaps(page: Page) -> None:
    """A gap begins no aside at the start of a line, after an arrow, or round "and" or "so"."""
    for match in _INDENT.finditer(page.formulas):
        page.write(*match.span())
    outline = page.outline()
    for match in _JOINING.finditer(page.formulas):
        if outline[match.start()] != "#":
            page.write(*match.span(), "\n")
            page.links |= {match.start(): "=>"} if match["so"] else {}


def _wheres(page: Page) -> None:
    """A line that begins with `where` is a condition on the line above."""
    for match in _WHERE.finditer(page.formulas):
        page.conditions[match.start()] = match["words"].strip(" .,$&")
        page.write(*match.span())


def _commas(page: Page) -> None:
    """Begin a row between two equations on one line."""
    for match in _BETWEEN_EQUATIONS.finditer(page.outline()):
        page.write(match.start("words"), match.end(), "\n")


def _colons(page: Page) -> None:
    """A colon at the end of a line leads to the next, as in `Setting ∂ℓ/∂v = 0:`."""
    for match in _LAST_COLON.finditer(page.formulas):
        page.write(*match.span())


def _leading_words(page: Page) -> None:
    """Take off `so`, `set`, `solving for θ:` and the like."""
    for opening in _OPENING.finditer(page.outline()):
        start = opening.end()
        typeset = _TYPESET.match(page.formulas, start)
        typed = typeset[1].strip() + (typeset[2] or "") if typeset else ""
        lead = _LEAD.match(typed + "\n") if typeset else _LEAD.match(page.formulas, start)
        if not lead or len(lead[0]) < len(typed.strip(" ,:")):
            continue
        words = lead[0].strip(" ,:.")
        gap = _GAP.match(page.formulas, (typeset or lead).end())
        page.write(opening.start(), (gap or typeset or lead).end(), "\n")
        if re.search(rf"(?i)\b(?:set|equat)\w*\b.*\b(?:zero|0)\b|^at .*{_FLAT}", words):
            page.links[start] = "zero"
        elif re.match(rf"(?i)(?:at|on) .*{_EDGE}", words):
            page.links[start] = "set"
        elif words.lower() not in ("and", "let", "define"):
            page.links[start] = "set" if re.fullmatch(f"(?i){_SET}", words) else "=>"
        if not re.fullmatch(f"(?i){_SO}|{_SET}|{_GIVES}|and", words):
            add_reason(page, page.next_formula(start), words)
