"""Givens that make a variable random, or keep it to a few values."""

import re
from collections.abc import Iterator

import sympy as sp
from sympy.core.symbol import Str

from ..._lowering import chance
from ..._lowering.trees import equal
from ..errors import Unreadable
from ..inference.uses import plain, uses_in
from .properties import subjects
from .rows import ELLIPSIS
from .table import SymbolTable
from .text import Substring

_FONT = r"\\(?:math\w+|text\w*|operatorname|rm)\s*\{?\s*"
_IID = r"(?:(?:mutually\s+)?independent(?:ly)?|i\.?\s?i\.?\s?d\.?|ind(?:ep)?\b\.?)"
_SAYS_IID = rf"(?:(?:{_FONT})?{_IID}\}}?)"
_SIM = r"(?:[~∼]|\\sim(?![a-zA-Z]))"
_DRAWN = rf"""(?:{_SIM}(?:[_^]\{{?{_SAYS_IID}\}}?)?
    | \\(?:overset|stackrel)\{{{_SAYS_IID}\}}\{{?{_SIM}\}}?)"""
_KNOWN = "|".join(chance.DISTRIBUTIONS)
DISTRIBUTION = rf"""(?:each\s+)?(?P<names>[^=~∼|]+?)
    (?:\s*+(?:\||\\mid\b)[^=~∼]{{1,40}}?)?
    (?P<verb>(?>\s++(?:is|are|be|an?|drawn|from|{_SAYS_IID}|one-hot)(?![^\s~∼\\])
        | \s*+{_DRAWN} | \s*+{_SAYS_IID}(?=\s)){{1,8}}) \s*+
    (?:{_FONT})?(?P<kind>{_KNOWN})\s*\}}?\s*(?:\\left)?\(
    (?:(?P=names)\s*(?:\||\\mid\b))?
    (?P<parameter>.+?) (?:\\right)?\) (?P<words>[^()]*(?:\([^()]*\))?)"""
IN_WORDS = rf"""(?:each\s+)?(?P<names>[^=~∼|]+?)
    (?P<verb>(?>\s++(?:is|are|be|has|have|an?|{_SAYS_IID}|one-hot)(?!\S)){{1,8}})
    \s+ (?P<kind>{_KNOWN})
    (?:\s+(?:random|variables?|distribution|trials?))* \s+with\s+
    (?:parameter|mean|(?:success\s+)?probabilit(?:y|ies)) \s+ (?P<parameter>[^,]+) (?P<words>.*)"""
OTHER_DISTRIBUTION = rf"""[^=]+?(?:{_DRAWN}|\s{_IID}\s)\s*
    (?:(?:{_IID}|and|identically|distributed|drawn|from|with|as|an?|the)\s+)*(?P<kind>[^\s(]+).*"""
INDEPENDENCE = rf"""(?:(?:all\s+)?(?:the\s+)?(?P<names>[^=~∼]+?)\s+)??(?:(?:are|is|all)\s++){{0,3}}
    {_IID}
    (?:\s+of\s+(?P<others>.+))?"""
PERPENDICULAR = r"(?P<names>[^=]+?)\s*(?:⫫|\\perp\\!\\!\\!\\perp|\\perp\s*\\perp)\s*(?P<others>.+)"
SET = r"""(?:each\s+)?(?P<names>[^=∈]+?)\s*(?:
      (?:∈|\\in(?![a-zA-Z])|\sin\s)\s*(?:\\left)?\\?\{(?P<values>(?:[-+−±\d\s,]|\\pm)+?)(?:\\right)?\\?\}
      (?:\^\{?(?P<length>\w+)\}?)?
    | =\s*(?P<both>(?:±|\\pm)\s*\d+))"""
_REMARK = re.compile(
    rf"""(?:[\s,()]|{_SAYS_IID}|one-hot|1-of-K|(?:written|encoded|coded|represented|as|an?|in|is|are|and
    |all|vectors?|encoding|labels?|random|variables?)\b)*""",
    re.VERBOSE,
)
_LIST = re.compile(
    rf"""(?P<stem>[^_,^₁]+)(?:_\{{?1\}}?|₁|(?P<upper>\^\{{\(1\)\}}))\s*,
    (?:[^,]*[2₂]\)?\}}?\s*,)?\s*{ELLIPSIS}\s*,?\s*
    (?P=stem)(?:_\{{?(?P<size>\w+)\}}?|(?P<small>[ₙₘₖ])|\^\{{\((?P<above>\w+)\)\}})""",
    re.VERBOSE,
)


def _listed(table: SymbolTable, names: Substring) -> tuple[str, sp.Expr] | None:
    """The X and the n of `X_1, …, X_n`."""
    if not (match := _LIST.fullmatch(names.text)):
        return None
    size = match["size"] or match["above"] or "nmk"["ₙₘₖ".index(match["small"])]
    return match["stem"].strip(), table.size(Substring(size, names.start))


def _members(table: SymbolTable, names: Substring) -> list[Substring]:
    """Each variable. `X_1, …, X_n` is the family X_i."""
    if not (found := _listed(table, names)):
        return subjects(names)
    stem, size = found
    whole = (sp.S.One, size)
    letter = next(i for i in "ijlrst" if table.indices.get(i) in (None, whole))
    table.add_index(names, letter, whole)
    return [Substring(f"{stem}_{letter}", names.start)]


def declare(
    table: SymbolTable, names: Substring, kind: Substring, parameter: Substring, **said: Substring
) -> None:
    words = said["words"]
    if (end := _REMARK.match(words.text).end()) < len(words.text):  # type: ignore[union-attr]
        advice = 'After a distribution, write only "independent" or "one-hot".'
        raise Unreadable(words.part(end, len(words.text)), "This is not understood here.", advice)
    is_coin = chance.DISTRIBUTIONS[kind.text] is chance.Bernoulli
    if found := _listed(table, parameter):
        if is_coin:
            raise Unreadable(
                parameter, "Bernoulli takes one number.", "Write y_i ~ Bernoulli(q_i)."
            )
        table.add(Substring(found[0], parameter.start), [found[1]])
    elif table.is_name(parameter) and table.name(parameter)[2] is None:
        name, own, _ = table.name(parameter)
        if not is_coin and name not in table.stated:
            table.add(parameter, [None])
        elif is_coin and not own and not _is_vector(table, parameter):
            table.add(parameter)
    for piece in _members(table, names):
        if bounds := table.indices.pop(name := table.name(piece)[0], None):
            table.label_ranges[name] = bounds
        is_said = re.search("one-hot|1-of-K|vector", said["verb"].text + words.text)
        is_vector = bool(is_said) or _is_vector(table, piece)
        if not (is_coin or is_vector or name in table.label_ranges or _is_label(table, piece)):
            is_vector = _is_whole(table, parameter) or bool(re.search(r"[Cc]ov|diag", table.text))
        is_stated = name in table.stated and table.stated[name].is_whole
        table.add(piece, [None] * bool(is_vector or is_stated), integer=not is_vector)
        table.random.append(name)
        if name in table.label_ranges and not is_coin and table.is_name(parameter):
            table.add(parameter, [table.label_ranges[name][1]])


def _is_vector(table: SymbolTable, piece: Substring) -> bool:
    """Whether some use is bold, is transposed, or has a further subscript."""
    name, own, _ = table.name(piece)
    for use in (use for use in uses_in(plain(table.text)) if use.stem == name):
        scripts = re.findall(r"[^\W_]", use.lower + use.upper * use.upper.startswith("("))
        if use.is_bold or use.has_arrow or use.is_transposed or len(scripts) > len(own):
            return True
    return bool(re.search(rf"\b{re.escape(piece.text)}\s+is\s+(?:an?\s+)?one-hot", table.text))


def _is_label(table: SymbolTable, piece: Substring) -> bool:
    """Whether it is a subscript, or is compared with something inside a bracket."""
    text, typed, sign = plain(table.text), re.escape(plain(piece.text)), r"(?:=|≠|!=|\\neq?)"
    return bool(
        re.search(
            rf"(?<!E)(?<!E\}})_\{{?{typed}(?![a-z])|[(\[{{]\s*(?:{typed}\s*{sign}|[^\s()]+\s*{sign}\s*{typed})",
            text,
        )
    )


def _is_whole(table: SymbolTable, parameter: Substring) -> bool:
    """Whether the vector of probabilities is also used with no subscript, as in E[y] = p."""
    if not table.is_name(parameter) or parameter.text.endswith(")"):
        return table.text.count(parameter.text) > 1
    uses = (use for use in uses_in(plain(table.text)) if use.stem == table.name(parameter)[0])
    bare = (use for use in uses if not use.lower and len(use.word) < 3)
    return any(not re.match(r"\s*(?:\\right)?[)=}]", use.after) for use in bare)


def state(
    table: SymbolTable, names: Substring, kind: Substring, parameter: Substring, **said: Substring
) -> Iterator[sp.Rel]:
    if found := _listed(table, parameter):
        parameter = Substring(found[0], parameter.start)
    law, members = chance.DISTRIBUTIONS[kind.text], _members(table, names)
    for variable in map(table.read, members):
        is_one_hot = law is chance.Categorical and table.vocabulary().forms.is_array(variable)
        yield equal(variable, (chance.Multinoulli if is_one_hot else law)(table.read(parameter)))
    if re.search(_IID, said["verb"].text + " " + said["words"].text):
        is_lone = len(members) == 1 and not table.stated[table.name(members[0])[0]].axes
        yield from independent(table, *[names] * (not is_lone))


def independent(
    table: SymbolTable, names: Substring | None = None, others: Substring | None = None
) -> Iterator[sp.Rel]:
    """With no names, it is said of every random variable."""
    pieces = [piece for part in (names, others) if part for piece in _members(table, part)]
    found = [table.name(piece)[0] for piece in pieces] or table.random
    for piece, name in zip(pieces, found, strict=False):
        if name not in table.random and not (
            name in table.stated and table.stated[name].is_integer
        ):
            advice = f"Add a given such as {piece.text} ~ Bernoulli(q)."
            raise Unreadable(piece, f"{piece.text} is not declared to be random.", advice)
    if found:
        yield equal(table.symbols[found[0]], chance.Independent(*map(Str, found[1:])))


def refuse(_: SymbolTable, kind: Substring) -> None:
    advice = "A random variable may be Bernoulli(q) or Categorical(p)."
    name = re.sub(rf"{_FONT}|[{{}}\\]", "", kind.text)
    raise Unreadable(kind, f"The distribution {name} cannot be checked.", advice)


def declare_set(
    table: SymbolTable, names: Substring, length: Substring | None = None, **_: Substring
) -> None:
    for piece in _members(table, names):
        if length or table.name(piece)[1] or not _is_vector(table, piece):
            table.add(piece, [table.size(length)] if length else [], integer=True)


def state_set(table: SymbolTable, names: Substring, **said: Substring) -> Iterator[sp.Rel]:
    typed = said.get("values") or said["both"]
    text = re.sub(r"(?:±|\\pm)\s*(\d+)", r"-\1,\1", typed.text).replace("−", "-")
    if not re.fullmatch(r"(?:\s*[-+]?\s*\d{1,4}\s*(?:,(?!$)|$))+", text):
        raise Unreadable(typed, "This is not a list of whole numbers.", "Write y ∈ {0, 1}.")
    values = [sp.Integer("".join(value.split())) for value in text.split(",")]
    yield from (equal(table.read(piece), chance.OneOf(*values)) for piece in _members(table, names))
