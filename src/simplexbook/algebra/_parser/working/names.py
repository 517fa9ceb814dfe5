"""Find the first sides that only name their chain, as in `L = …` or `KL(p‖q) = …`.

A name makes no claim. So a first side is one only if neither the givens, nor the lines above, nor
its own chain use it. A later line may use it, and it then stands for the side after it.
"""

import re
from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from ..._lowering.chance import Distribution, OneOf, Probability
from ..._lowering.trees import names_in
from ..declarations import read_declarations
from ..errors import Span, Unreadable
from ..functions import BUILTINS
from ..inference.probabilities import unknown_probabilities, without_probabilities
from ..inference.uses import plain
from ..left_sides import derivative_of, masked, overwritten
from ..spelling import symbol_name
from ..vocabulary import Vocabulary
from .page import SIGN, Page
from .words import read_page

_LAYOUT = r"(?:[\s$&]|\\(?:q?quad|displaystyle|[ ,;])|\\(?:begin|end)\{\#*\}|\\\\)*+"
_FIRST = re.compile(
    rf"(?:^|\n|\\\\){_LAYOUT}(?P<name>(?:(?!{SIGN.pattern}|\\\\)[^\n&$]){{1,80}}?){_LAYOUT}"
    rf"(?P<sign>{SIGN.pattern})"
)
_NEW_ROW = re.compile(rf"(?:\n|\\\\){_LAYOUT}(?![+*/-]|{SIGN.pattern})(?=[^\n]*(?:{SIGN.pattern}))")
_NAME = re.compile(
    r"""(?P<prefix>[-−]?(?:log|ln)?)(?P<head>[^\W\d_]+)
    (?P<marks>(?:\d|'|\^?\*|\^(?:\(\#+\)|\[\#+\]|2|(?!T)[^\W\d_]{3,})|_[^\W_]+(?:,[^\W_]+)?)*+)
    (?P<arguments>\(\#+\)|\[\#+\])?""",
    re.VERBOSE,
)
_OF_ARRAYS = re.compile(
    r"\\(?:nabla|langle|top|intercal|odot|circ)"
    r"|^\W*(?:[a-z]+\{)?(?:[tT]r|det|diag|logsumexp|grad_)(?![a-z])"
)
_CALL = re.compile(
    r"(?:\\(?!l[on])[a-zA-Z]+(?:\{#+\})?|(?<![\\a-zA-Z])[^\W\d_]+)(?:_(?:\w+|\{#+\}))?(?:\\left)?\(#+\)"
)
_LAST = re.compile(
    rf"(?P<sign>=:|[≡≜]|\\(?:equiv|triangleq)\b) *(?P<name>[^\n=<>&$]{{1,40}}?)\.?{_LAYOUT}\Z"
)
_ASSIGNS = (":=", "←", r"\leftarrow", r"\gets")
_BAR = re.compile(r"[|‖∥∣]+|mid|Vert|parallel")
_GRADIENT = re.compile(r"^(?:∇|\\nabla)\s*(\\?[^\W\d_].*)")
_BINOMIAL = re.compile(r"binom|choose|C\([^,]*,[^,]*\)")
# Fisher or mutual information, and an error function.
_NO_OPERATOR = re.compile(r"I\((?:\w{2,}|[pq]|.+;.+)\)|E(?:\((?:[wW]|theta|beta)(?:,\w+)*\))?")
_UPDATE = re.compile(r"(?P<head>[^\W\d_]+)[_^]\(?(?:[a-z]|tau)\+1\)?")
_OPERATORS = {*BUILTINS, "e", "E", "I", "pi", "mathbbE", "mathbbV", "Var", "var", "Cov", "cov"}
_OPERATORS |= {"tr", "Tr", "trace", "det", "diag", "norm", "softmax", "logsumexp", "relu", "ReLU"}
_OPERATORS |= {"sum", "prod", "sigmoid", "grad", "binom", "dot", "cases", "mathbbI"}
_ACTS = re.compile(
    r"[𝔼𝕍𝟙𝕀]|\\math(?:bb|bf)\s*\{?[EV1]|(?:\\\w+\{)?(?:E|[Vv]ar|[Cc]ov)\}?\s*\\[bB]ig"
)
_COMPUTES = re.compile(
    r"\\(?:[dt]?frac|cdot|times)(?![a-z])|^\\?(?:sqrt|exp|sum|prod|(?:sin|cos|tan)h?)(?![a-z_])|\be\^"
    r"|^[Σ∑Π∏]_\S+ +\S|(?<!\\)!|^(?![dΔδ])[^\W\d_](?:_\w|_\{\w+\})?"
    r"(?: +\\?|\\(?!left|[bB]ig|prime))[^\W\d_]"
    r"|^(?![dΔδ])(?:[^\W\d_]|\\(?:alpha|beta|gamma|eta|theta|[lL]ambda|mu|Sigma)) +[^\W\d_]$"
)
# What is differentiated has lost its backslashes.
_SEVERAL = re.compile(
    r"(?<![a-zA-Z])(?:[dt]?frac|cdot|times|top|intercal|odot|circ|langle|T\})(?![a-z])"
    r"|(?:\b(?!log |ln |math|bold|bm |hat |bar |tilde |vec |script)\w+ +|[}\d])"
    r"(?!left|right)[^\W\d_]"
)
_UNCHECKED = re.compile(
    r"[∫∬∮]|(?<![a-zA-Z])(?:[io]?int(?:egra(?:l|te))?|lim(?:it|sup|inf)?|sup|inf"
    r"|l?floor|l?ceil|round|a(?:rc)?(?:sin|cos|tan)h?|(?:cot|sec|csc)h?|sgn|rank"
    r"|vec(?=\}?\())(?![a-zA-Z])|(?:Γ|\\Gamma)(?:\\left)?\("
)
_EVENT = re.compile(r"(?:p|P|Pr|Prob|mathbbP)\W.*")


class Name(NamedTuple):
    """The name at `place` stands for the side at `value`. Its chain ends at `end`.

    Its `head` is its letter, or "" for the like of `p(y|x)`. A given can define one that
    `is_formula`.
    """

    place: Span
    value: Span
    end: int
    head: str
    is_formula: bool


def first_sides(page: Page) -> Iterator[Name]:
    """The first sides that have the form of a name."""
    outline = page.outline()
    for match in _FIRST.finditer(outline):
        form = _form(page.formulas[slice(*match.span("name"))])
        if form and page.signs.get(match.start("sign")) == "=":
            below = _NEW_ROW.search(outline, match.end())
            end = below.start() if below else len(outline)
            after = SIGN.search(outline, match.end(), end)
            value = Span(match.end(), after.start() if after else end)
            yield Name(Span(*match.span("name")), value, end, *form)


def updates(page: Page, given: str) -> Iterator[tuple[Span, str]]:
    """The place and name that begin a last chain such as `w ← w - η g` or `w_{t+1} = w_t - η g`.

    It is the variable's next value, unless the givens or the lines above define that variable.
    """
    outline = page.outline()
    for match in _FIRST.finditer(outline):
        spelled = symbol_name(page.formulas[slice(*match.span("name"))])
        is_assigned = match["sign"] in _ASSIGNS and spelled.isalpha()
        head = update["head"] if (update := _UPDATE.fullmatch(spelled)) else spelled * is_assigned
        if head and not _NEW_ROW.search(outline, match.end()):
            facts = read_declarations(given, page.formulas).given
            defined = names_in(*(fact.lhs for fact in facts if fact.rel_op == "=="))
            if not defined & {head, spelled}:
                place = Span(*match.span("name"))
                yield place, page.formulas[slice(*place)] + " ←" * (not update)


def closing_name(page: Page, given: str) -> Name | None:
    """A new name that ends the working, after a sign that defines. Its `value` is that sign."""
    match = _LAST.search(page.outline())
    if not match or len(page.signs) < 2:
        return None
    if not (form := _form(page.formulas[slice(*match.span("name"))])):
        return None
    name = Name(Span(*match.span("name")), Span(*match.span("sign")), match.end(), *form)
    return name if is_new(name, page, given) else None


def _form(typed: str) -> tuple[str, bool] | None:
    """The `head` and `is_formula` of a name, or None for what can only be a formula."""
    if _ACTS.match(typed) or _UNCHECKED.search(typed) or "ᵀ" in typed:
        return None
    derived = derivative_of(typed) or "".join(_GRADIENT.findall(typed))
    if derived and _is_of_its_own_variable(typed, derived):
        return None
    spaced = derivative_of(re.sub(r"(?<=[\w}])(?=\\)", " ", typed)) or derived
    if _COMPUTES.search((derived or typed).split("(")[0]) or _SEVERAL.search(spaced.split("(")[0]):
        return None
    spelled = symbol_name(re.sub("^script", "mathcal", derived) or typed)
    name = _NAME.fullmatch(masked(spelled))
    if not name or re.search("argm(?:ax|in)", spelled):
        return None
    if _OF_ARRAYS.search(derived or typed) or _BINOMIAL.search(typed):
        return None
    head, marks, prefix = name["head"], spelled[slice(*name.span("marks"))], name["prefix"]
    arguments = spelled[slice(*name.span("arguments"))]
    if head in _OPERATORS and not _NO_OPERATOR.fullmatch(head + arguments):
        return None
    if head == "D" and marks[1:] and marks[1:] in arguments:
        return None
    if re.search("[;=]", arguments) or len(_BAR.findall(arguments)) == 1:
        return "", False
    is_a_variable = prefix and not arguments and head not in ("L", "mathcalL", "ell")
    if is_a_variable or re.search(r"\w[-+−]", arguments) or (head == "sigma" and arguments):
        return None
    is_formula = not (derived or prefix or re.search(r"'|\^2", marks))
    return head + _tag(marks) * (not derived), is_formula


def _is_of_its_own_variable(typed: str, derived: str) -> bool:
    """Whether a power or a product of the variable is differentiated, as in `d/dx x^2`."""
    body = re.match(r"(\w)(?:\^\{?\d|\w$|_\w\w_)", derived)
    return bool(
        body and re.search(rf"(?:/d|\{{d|partial |[∂∇]_?|nabla_\{{?){body[1]}(?![a-z])", typed)
    )


def _tag(marks: str) -> str:
    """The part of `marks` that makes another symbol of a letter, as in `w^*` or `θ_ML`."""
    return marks if re.fullmatch(r"\^?\*|_[^\W\d_]{3,}|\^\(?new\)?", marks) else ""


def _is_event(name: Name, page: Page) -> bool:
    """P(y = 1) and V(y) have meanings of their own where the givens say what values y takes."""
    typed = page.formulas[slice(*name.place)]
    is_event = _EVENT.fullmatch(symbol_name(typed)) and re.search(r"[=≠<>≤≥]|\\[nlg]e", typed)
    return bool(is_event or re.match(r"V[(\[]", typed))


def _holds(given: str, working: str, *kinds: type) -> bool:
    with suppress(Unreadable):
        return any(fact.has(*kinds) for fact in read_declarations(given, working).given)
    return False


def _is_a_product(name: Name, page: Page) -> bool:
    """`a x` is a product. So is `ax`, if a later line has one of its letters alone on the left."""
    typed = page.formulas[slice(*name.place)].strip()
    if re.fullmatch(r"(?![dΔδ])[^\W\d_](?:_\w)?(?: +[^\W\d_](?:_\w)?)+", typed):
        return True
    letter = r"(?:\\[a-zA-Z]+\b|[^\W\d_])"
    typed = re.sub(r"\\(?:mathbf|boldsymbol|bm|vec)\b|[{}]", " ", typed)
    pair = re.fullmatch(rf"\s*(?!d)({letter})\s*({letter})\s*", typed)
    later = {symbol_name(match["name"]) for match in _FIRST.finditer(page.formulas, name.end)}
    return bool(pair and later & set(map(symbol_name, pair.groups())))


def _is_kroneckers(name: Name, page: Page) -> bool:
    """δ_jk may name an error signal, but not in δ_jk = 0."""
    is_delta = re.fullmatch(r"delta_\w,?\w", symbol_name(page.formulas[slice(*name.place)]))
    return bool(is_delta) and value_of(name, page) in ("0", "1")


def is_new(name: Name, page: Page, given: str) -> bool:
    """Whether the givens, the lines above and the name's own chain all do without it."""
    if _is_event(name, page) and _holds(given, page.formulas, Distribution, Probability):
        return False
    if _is_a_product(name, page) or _is_kroneckers(name, page):
        return False
    start, end = name.place
    so_far = page.formulas[:start] + "0".ljust(end - start) + page.formulas[end : name.end]
    typed = plain(page.formulas[start:end])
    if without_probabilities(typed, unknown_probabilities(given, so_far)).strip() == "2":
        return False
    if not name.head:
        return True
    known = Vocabulary(read_declarations(given, so_far).symbols)
    names, letters = known.names | known.stems, _letters(name.head)
    *factors, last = re.split(
        r"(?<=[^\W_]|\})(?: +|(?=\\))", page.formulas[start:end].split("(")[0]
    )
    if {name.head, f"{name.head}prime"} & names:
        return False
    if last and factors and symbol_name(factors[0]) in names:
        return False
    is_unknown = [letter not in names for letter in letters]
    has_arguments = page.formulas[end - 1] in ")]"
    return any(is_unknown) if has_arguments or len(letters) > 2 else all(is_unknown)


def _letters(head: str) -> list[str]:
    """`xy` may be a product. `theta`, `mathcalL` and `yhat` are one letter each."""
    is_one = len(head) > 3 or head in ("mu", "nu", "xi", "eta", "rho", "tau", "phi", "psi", "ell")
    return [head] if is_one else list(head)


def is_used(name: Name, page: Page) -> bool:
    """Whether a later line may hold the name's letter."""
    later = re.sub(r"\\(?:left|right|frac|partial)|log|exp|sum|ln", " ", page.formulas[name.end :])
    stem = re.sub(
        r"^math[a-z]+(?=[A-Z])|(?<=.)(?:hat|bar|tilde)$", "", re.split(r"[_^*]", name.head)[0]
    )
    return any(stem in symbol_name(word) for word in re.findall(r"\w+", later))


def repeats(typed: str, page: Page, start: int = 0) -> list[Span]:
    """The places from `start` on where a name that is no formula is spelled again, in any way."""
    spaced = r"[ ]*".join(map(re.escape, re.findall(r"\S", typed)))
    same = re.compile(rf"(?<![a-zA-Z]){spaced}(?![\w(])").finditer(page.formulas, start)
    calls = _CALL.finditer(masked(page.formulas), start)
    places = {Span(*match.span()) for match in (*same, *calls)}
    places |= {name.place for name in first_sides(page) if name.place.start >= start}
    found = sorted(place for place in places if _key(page.formulas[slice(*place)]) == _key(typed))
    return [place for n, place in enumerate(found) if not n or place.start >= found[n - 1].end]


def _key(typed: str) -> str:
    """What all spellings of a name share, such as `KL(p||q)` and `\\mathrm{KL}(p \\| q)`."""
    typed = re.sub(r"\\(?:mid|Vert|parallel|\|)|[‖∥∣]|\|\|", "|", typed)
    if derivative_of(typed):
        typed = re.sub(r"\\(?:[dt]?frac|partial|nabla)|[∂∇/_]|(?<![a-zA-Z\\])d(?=\S)", " ", typed)
        return "∂" + "".join(sorted(symbol_name(typed)))
    return symbol_name(typed)


def given_names(given: str) -> Iterator[tuple[Span, str, str]]:
    """The place, name and value of each given such as `KL(p‖q) = …`, whose name is no formula."""
    for row in re.finditer(r"[^;\n]+", masked(given)):
        page = read_page(given[slice(*row.span())])
        name = next(first_sides(page), None)
        if name and _is_event(name, page) and _holds(given, "", OneOf):
            continue
        if name and not name.head and is_new(name, page, given.replace(page.text, "")):
            yield Span(*row.span()), page.formulas[slice(*name.place)], value_of(name, page)


def value_of(name: Name, page: Page) -> str:
    """The side that a name stands for, on one line."""
    typed = page.formulas[slice(*name.value)]
    for layout in re.finditer(r"\\\\|&|\\end\{#+\}", page.outline()[slice(*name.value)]):
        typed = overwritten(typed, Span(*layout.span()))
    return " ".join(typed.split()).rstrip(" .,$")
