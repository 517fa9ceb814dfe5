"""Find each use of a letter in a text, before it is known what any letter means.

This only gathers evidence. A letter that is missed here is not declared, so the parser refuses it.
"""

import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from itertools import accumulate

from ..scanner import spellings, unsupported
from ..scanner.characters import plain_characters
from ..spelling import symbol_name
from ..vocabulary import letter_name

GREEK = {letter_name(chr(code)) for code in (*range(0x391, 0x3AA), *range(0x3B1, 0x3CA))} | {"ell"}
GREEK -= {name for name in GREEK if not name.isascii()}
OF_ARRAYS = {"softmax", "logsumexp", "lse", "diag", "norm", "dot", "tr", "trace", "det", "inv"}
BINDERS = {"sum", "prod", "product", "max", "min", "Sigma", "Pi", "forall"}
_OTHER_WORDS = "grad hess hessian nabla var cov relu binom if else otherwise for in range from over"
_WORDS = {*spellings.WORDS, *OF_ARRAYS, *_OTHER_WORDS.split()}
_STYLES = "|".join([*spellings.FONTS, *filter(str.isascii, spellings.ACCENTS)])
_BOLD = re.compile(rf"\\(?:{'|'.join(spellings.BOLD_FONTS)})(?![a-zA-Z])")
_NO_LETTERS = re.compile(
    r"""\#.* | \\(?:begin|end|tag|label)\{[^{}]*\} | \\text\w*\{[^{}]*\s[^{}]*\} | (?<=\d)[eE]-?\d
    | \b(?:sp|sympy|np|numpy|linalg|math|torch|sb|scipy|special)\. | \\[,;:! ]
    | (?:(?<=[‖∥|])|(?<=Vert))_(?:F\b|\{F\})
    | \\(?:left|right|[bB]igg?[lr]?|(?:no)?limits)(?![a-zA-Z])""",
    re.VERBOSE,
)
_D = r"(?:\\(?:mathrm|text|operatorname)\{d\}|d)"
_LEIBNIZ = re.compile(
    rf"""\\[dt]?frac\s*\{{\s*{_D}(?:[^{{}}]|\{{(?:[^{{}}]|\{{[^{{}}]*\}})*\}})*\}}\s*\{{\s*{_D}
        (?:[^{{}}]|\{{[^{{}}]*\}})+\}}
    | (?<![a-zA-Z\\_]){_D}(?:[^\s/=+\-(]|\([^()]*\))*\s*/\s*\(?{_D}\s?[^\s=+\-)]+""",
    re.VERBOSE,
)
_ATOM = re.compile(
    rf"(?P<styles>(?:\\(?:{_STYLES})(?![a-zA-Z])\s*\{{?\s*)*)"
    r"(?:\\(?P<command>[a-zA-Z]+)|(?P<run>[a-zA-Z]+)|(?P<sign>[^\W\d_]|[∑∏∇∀]))"
)
_SIGNS = {"∑": "sum", "∏": "prod", "∇": "nabla", "∀": "forall"}
_UPRIGHT_T = r"\\(?:mathsf|mathrm|rm|text|sf)(?:\s*\{T\}|\s+T)|\\intercal|(?<=[\w)\]])\.T\b"
_EVENT = re.compile(
    r"(?:\\mathbf\s*(?:P|\{P\})\s*(?=\(|\\\{)|(?<![a-zA-Z\\])P(?=\\\{))(?=.[^()]*?[=<>≤≥≠])"
)
_T = r"(?:T|\\top\s?|⊤)"
TRANSPOSE = re.compile(rf"\^\s*(?:\{{\s*-?{_T}\s*\}}|{_T})|⊤|\\top\s?")
_INVERSE = re.compile(r"\^\s*[{(]?\s*[-−]\s*1(?!\d)[})]?")
LAYER = re.compile(r"(?:[lL]|\\ell)(?: ?[-+] ?1)?")
_UPPER = re.compile(
    r"\^(?:\{\s*(?:\([^()]*\)|\[[^\[\]]*\]|\*|\\star|\\ast)\s*\}|\[\w\]|\*|\\star|\\ast|\([\di]\))"
    rf"|\^(?:[lL](?![no])|\\ell\b|\{{{LAYER.pattern}\}})"
    r"|\^\{(?:old|new|\\(?:text|mathrm)\{(?:old|new)\})\}"
)
_POWER = re.compile(r"\^(?:\d|\{\d\})(?=_)")
_LOWER = re.compile(
    r"\\[a-zA-Z]+(?:\{[^{}]*\})?|[^\W_]_(?:[^\W_]|\{[^{}]*\})|[-+](?!\w)|[a-z](?=e\^)"
    r"|(?:\d+|[A-Z])(?=[a-hu-z](?![a-z]))|\d+(?=[A-Z])"  # W_1x and S_Bw are products
    r"|[^\W_]+?(?=[^\W_]_|[\W_]|$)"
)


@dataclass
class Use:
    """One letter or word, as it was typed. `lower` and `upper` are its scripts, if it has them.

    `word` is the run of letters that it was cut from. `before` and `after` are the text round it.
    """

    stem: str
    before: str
    word: str = ""
    after: str = ""
    lower: str = ""
    upper: str = ""
    arguments: str | None = None
    is_word: bool = False
    is_bold: bool = False
    has_arrow: bool = False
    is_transposed: bool = False
    is_inverted: bool = False
    is_primed: bool = False
    is_numbered: bool = False


def plain(text: str) -> str:
    """Spell out Unicode forms, and leave out what holds no names, such as the d's of dy/dx."""
    text = "".join(char for char, _ in plain_characters(text))
    text = _NO_LETTERS.sub(lambda found: " " * (found[0][1:2] not in "lrbB"), text)
    text = _EVENT.sub(r"\\mathbb{P}", re.sub(_UPRIGHT_T, r"\\top ", text))
    differential = rf"(?<![a-zA-Z\\_]){_D}(?!elta)"
    return _LEIBNIZ.sub(lambda found: re.sub(differential, "∂", found[0]), text)


def bracketed(text: str) -> str:
    """The bracket that begins `text`, with its contents."""
    depths = accumulate((char in "([{") - (char in ")]}") for char in text)
    return text[: next((n + 1 for n, depth in enumerate(depths) if depth <= 0), len(text))]


def uses_in(text: str, names: Collection[str] = ()) -> Iterator[Use]:
    """The uses in a `plain` text. A run of letters is cut into `names`, known words and letters."""
    position = 0
    while atom := _ATOM.search(text, position):
        styles, run = atom["styles"], atom["run"] or ""
        is_whole = any(f"\\{font}" in styles for font in spellings.UPRIGHT_FONTS)
        if styles and run and not is_whole and not styles.rstrip().endswith("{"):
            run = run[0]
        end = atom.start("run") + len(run) if run else atom.end()
        single = atom["command"] or _SIGNS.get(atom["sign"], atom["sign"])
        *others, last = [single] if single else [run] if is_whole else _cut(run, names)
        closers = re.compile(rf"(?:\s*\}}){{0,{styles.count('{')}}}[\u0300-\u036f\u20d7]*")
        position = closers.match(text, end).end()  # type: ignore[union-attr]
        marks, before = text[end:position], text[: atom.start()]
        for n, letter in enumerate(others):
            use = _use(styles, letter, "", before + "".join(others[:n]), run, names)
            use.after = "".join(others[n + 1 :]) + last + text[end:]
            yield use
        use = _use(styles, last, marks, before + "".join(others), run, names)
        position = _read_scripts(use, text, position)
        if use.is_primed and f"{use.stem}prime" in names:
            use.stem, use.is_primed = f"{use.stem}prime", False
        yield use


def _use(styles: str, core: str, marks: str, before: str, run: str, names: Collection[str]) -> Use:
    letter = symbol_name(f"\\{core}" if core.startswith("var") else core) or core
    is_name = len(letter) == 1 or letter in GREEK or letter in names
    is_name |= bool(re.fullmatch("[a-zA-Z](?:hat|bar|tilde)", letter))
    stem = symbol_name(f"{styles} \\{letter} {marks}") if is_name else letter.lower()
    is_bold = bool(_BOLD.search(styles))
    return Use(
        f"{stem}bold" if is_bold and f"{stem}bold" in names else stem,
        before,
        run,
        is_word=not is_name,
        is_bold=is_bold,
        has_arrow="\\vec" in styles or "\u20d7" in marks,
    )


def _cut(run: str, names: Collection[str]) -> list[str]:
    if run in (*names, *spellings.KEYWORDS) or run.lower() in unsupported.NOTATIONS:
        return [run]
    pieces: list[str] = []
    while run:
        found = [name for name in (*names, *GREEK) if run.startswith(name)]
        found += [run[: len(word)] for word in _WORDS if run.lower().startswith(word)]
        foreign = spellings.FOREIGN.match(run)
        pieces.append(max([*found, run[0], foreign[0] if foreign else ""], key=len))
        run = run[len(pieces[-1]) :]
    return pieces


def _read_scripts(use: Use, text: str, position: int) -> int:
    """Note what follows a letter, and return where the next letter may begin."""
    if not use.is_word and (number := re.match(r"\d{1,2}(?![\d.])", text[position:])):
        use.lower, use.is_numbered = number[0], True
        position += number.end()
    elif accent := re.match("_(hat|bar|tilde)", text[position:]):
        use.stem += accent[1]
        position += accent.end()
    while length := _read_script(use, text[position:]):
        position += length
    use.after = text[position:]
    if use.after.startswith("(") or (use.is_word and use.after.startswith(("[", "{"))):
        use.arguments = bracketed(use.after)[1:-1]
    return position


def _read_script(use: Use, rest: str) -> int:
    is_binder = use.stem in BINDERS and (use.is_word or "=" in use.lower)
    if rest.startswith("_") and not use.lower:
        found = _script(rest[1:])
        found = found[0] if use.stem == "nabla" and re.match("[a-z][A-Z]", found) else found
        use.lower = found[1:-1].strip() if found.startswith(("{", "(", "[")) else found
        return len(found) + 1
    if is_binder and rest.startswith("^") and not use.upper:
        found = bracketed(rest[1:]) if rest[1:2] in "{(" else rest[1:2]
        use.upper = found.strip("{}()")
        return len(found) + 1
    if use.is_word:
        return 0
    if use.stem not in ("E", "mathbbE") and (entry := re.match(_ENTRY, rest)):
        use.lower = ",".join(filter(None, [use.lower, entry[1]]))
        return entry.end()
    for pattern, mark in _MARKS:
        if match := pattern.match(rest):
            vars(use)[mark] = match[0][1:].strip("{} ") if mark == "upper" else True
            return match.end()
    return power.end() if (power := _POWER.match(rest)) else 0


def _script(rest: str) -> str:
    if rest.startswith(("{", "(", "[")):
        return bracketed(rest)
    return found[0] if (found := _LOWER.match(rest)) else ""


_ENTRY = re.compile(r"\[(\s*[a-zA-Z](?:\[[a-z]\])?\s*(?:,\s*[a-zA-Z]\s*)*)\]")
_MARKS = (
    (TRANSPOSE, "is_transposed"),
    (_INVERSE, "is_inverted"),
    (_UPPER, "upper"),
    (re.compile(r"['′’]|\^\\prime|\^\{\\prime\}"), "is_primed"),
)
