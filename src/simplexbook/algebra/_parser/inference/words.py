"""Tell a product of letters from a word, so that `sigmod` is not read as s·i·g·m·o·d."""

import re
from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import replace
from string import ascii_lowercase

from ..scanner import spellings, unsupported
from .places import begins_definition, is_an_array, is_called
from .uses import GREEK, OF_ARRAYS, TRANSPOSE, Use, uses_in

_WORDS_OF_TWO = {
    *["as", "at", "be", "do", "if", "in", "is", "it", "no", "of", "on", "or", "so", "to", "we"]
}
_DEFINED_WORD = re.compile(
    r"""(?:\\(?:mathrm|text|operatorname)\{)?([a-zA-Z]{2,20})\}?
    (?:\d|_\w+|_\{[^{}]*\})?(?:\([^()]*\))?\s*(?::?=|[<>≤≥≜≡]|\\(?:[lg]eq?|triangleq|equiv))""",
    re.VERBOSE,
)
# With a sign on each side, a word in upright type is no operator, tag or unit.
_UPRIGHT_OPERAND = re.compile(
    r"""(?:^|[-+−=<>≤≥(/*·]|(?<![_^])\{|\\(?:[lg]eq?|cdot|times|ln|log))\s*
    \\(?:mathrm|mathit|text(?:rm|it)?)\{(?!d.\}|[cC]o?n?st)([a-zA-Z]{2,20})\}
    (?=\s*(?:$|[-+−=<>≤≥)}/*·]|\\(?:[lg]eq?|cdot|times)\b))""",
    re.VERBOSE | re.MULTILINE,
)
_ABBREVIATION = re.compile(r"(?<![a-zA-Z_\\])(?:lamb?|lmbda|eps)(?![a-zA-Z])")
_RESERVED = {*spellings.WORDS, *spellings.CLAUSES, *unsupported.NOTATIONS, *OF_ARRAYS}


def defined_words(texts: Sequence[str], stated: Collection[str]) -> set[str]:
    """`loss = …` defines a word, but `AB = I` is a product if A and B are used elsewhere."""
    counts = set(re.findall(r"(?<![a-zA-Z_])[TF][PN](?![a-zA-Z])", " ".join(texts)))
    found = counts if len(counts) > 1 else set()
    found |= set(_ABBREVIATION.findall(" ".join(texts)))
    upright = _UPRIGHT_OPERAND.findall("\n".join(texts))
    found |= {
        w for w in upright if w.lower() not in _RESERVED and not spellings.FOREIGN.fullmatch(w)
    }
    for head in map(_DEFINED_WORD.match, texts[:-1]):
        if head and head[1] not in ("exp", "log", "ln", "sqrt", "sum", "prod", "abs", "diff"):
            uses = [use for other in texts for use in uses_in(other)]
            others = {use.stem for use in uses if use.word != head[1]} | {*stated}
            is_call = head[1].lower() in {*OF_ARRAYS, "var", "cov", "max", "min"} - {"lse"}
            found |= set() if is_call or set(head[1]) <= others else {head[1]}
    return found


def factors_apart(texts: Sequence[str], stated: Collection[str]) -> list[str]:
    """`S_bw` is a product if S_b is declared, or if w is transposed somewhere."""
    vectors = {
        use.stem for text in texts for use in uses_in(text) if use.is_transposed and not use.lower
    }

    def parted(found: re.Match) -> str:
        is_product = found[1] in stated or found[2] in vectors
        return f"{found[1]} {found[2]}" if is_product and found[0] not in stated else found[0]

    return [re.sub(r"(\w_[a-zA-Z])([a-zA-Z])(?![a-zA-Z])", parted, text) for text in texts]


def bold_names(text: str) -> set[str]:
    r"""In `m_1 = \mathbf w^T \mathbf m_1`, the bold m is a name of its own, `mbold`.

    One line has it both bold and plain, with the same scripts, and the plain one is never an array.
    """
    rows = [list(uses_in(row)) for row in re.split(r"[;\n]|\s(?:is|are|has|be|in)\s", text)]
    plain = [[u for u in row if not u.is_bold and len(u.word) < 2] for row in rows]
    arrays = {u.stem for row in plain for u in row if is_an_array(u) or u.is_inverted}
    limits = re.findall(r"=\s*1\}?\^\{?([A-Z])", text)
    return {
        f"{use.stem}bold"
        for row, others in zip(rows, plain, strict=True)
        for use in row
        if use.is_bold and not use.is_word and use.stem not in {*arrays, "I"}
        if use.stem in limits
        or any(
            (u.stem, u.lower, u.upper) == (use.stem, use.lower, use.upper)
            for u in others
            if not re.search(r"(?:∂|partial)\s*$", u.before)
        )
    }


def primed_names(given: str, working: str) -> set[str]:
    """w′ is a second vector if a given defines it, or if the text transposes with a T."""
    has_t = TRANSPOSE.search(text := f"{given}\n{working}")
    return {
        f"{use.stem}prime"
        for row in re.split(r"[;,\n]|\b(?:let|where|and|with)\b", text if has_t else given)
        for use in uses_in(row)
        if use.is_primed and use.stem.islower() and use.arguments is None
        if has_t or begins_definition(replace(use, is_primed=False))
    }


def believed(uses: list[list[Use]], words: set[str], stated: Collection[str]) -> list[list[Use]]:
    """Leave out the letters of a run such as `sigmod` or `where`, which is likely a word."""
    every = [use for found in uses for use in found]
    runs: dict[str, list[Use]] = defaultdict(list)
    for use in every:
        runs[use.word if use.word not in words | GREEK else ""].append(use)
    short = {run for run in runs if len(run) < 3 and run not in _WORDS_OF_TWO}
    alone = {use.stem for run in runs if len(run) < 2 for use in runs[run]}
    short -= {run for run in short if run and is_called(runs[run]) and not alone & set(run)}
    known = {use.stem for run in short for use in runs[run]} | {*stated}

    def is_product(run: str) -> bool:
        pieces = {use.stem for use in runs[run]}
        if len(pieces) == 1 or run in short:
            return True
        if any(use.is_word for use in runs[run]):
            return len(pieces) == 2 and runs[run][0].is_word and run[-1] in "xyz"
        is_reordered = any(other != run and sorted(other) == sorted(run) for other in runs)
        is_likely = len(pieces - known) < 2 and not re.search("[aeiou]", run)
        in_order = run.lower() in ascii_lowercase or is_reordered
        return len(run) > 2 and (in_order or (is_likely and not is_called(runs[run])))

    products = set(filter(is_product, runs)) | words | GREEK
    return [
        [use for use in found if use.is_word or use.word in products or use.stem in known]
        for found in uses
    ]
