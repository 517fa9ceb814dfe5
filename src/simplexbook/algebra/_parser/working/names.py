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
from ..inference.probabilities import unknown_probabilities, without_probabilities
from ..inference.uses import plain, uses_in
from ..left_sides import masked, overwritten
from ..scanner.probabilities import PROBABILITY
from ..spelling import symbol_name
from ..vocabulary import Vocabulary
from .forms import derivative, form_of, is_a_derivative
from .page import SIGN, Page
from .substitution import EVENT, spaced, written_out
from .words import read_page

_LAYOUT = r"(?:[\s$&]|\\(?:q?quad|displaystyle|[ ,;])|\\(?:begin|end)\{\#*\}|\\\\)*+"
_FIRST = re.compile(
    rf"(?:^|\n|\\\\){_LAYOUT}(?P<name>(?:(?!{SIGN.pattern}|\\\\)[^\n&$]){{1,80}}?){_LAYOUT}"
    rf"(?P<sign>{SIGN.pattern})"
)
_NEW_ROW = re.compile(rf"(?:\n|\\\\){_LAYOUT}(?![+*/]|{SIGN.pattern})(?=[^\n]*(?:{SIGN.pattern}))")
_CALL = re.compile(
    r"(?:\\(?!l[on])[a-zA-Z]+(?:\{#+\})?|(?<![\\a-zA-Z])[^\W\d_]+)(?:_(?:\w+|\{#+\}))?(?:\\left)?\(#+\)"
)
_LAST = re.compile(
    rf"(?P<sign>=:|[≡≜]|\\(?:equiv|triangleq)\b) *(?P<name>[^\n=<>&$]{{1,40}}?)\.?{_LAYOUT}\Z"
)
_ASSIGNS = (":=", "←", r"\leftarrow", r"\gets")
_UPDATE = re.compile(r"(?P<head>[^\W\d_]+)[_^]\(?(?:[a-z]|tau)\+1\)?")
_KNOWN_PROBABILITY = re.compile(rf"{PROBABILITY.pattern} \s*=\s*[\d./]+\s*(?:[;,\n]|$)", re.VERBOSE)
_MOMENT = re.compile(r"(?<![a-zA-Z])(?:E|[Vv]ar|[Cc]ov)\}?\s*[\[(]")
_SIDE = re.compile(r"(?:(?!\\\\)[^=\n])+")
_UNDER_NABLA = re.compile(r"(?:∇|\\nabla)\s*$")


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
        form = form_of(page.formulas[slice(*match.span("name"))])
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
        if len(_letters(head)) == 1 and not _NEW_ROW.search(outline, match.end()):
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
    if not (form := form_of(page.formulas[slice(*match.span("name"))])):
        return None
    name = Name(Span(*match.span("name")), Span(*match.span("sign")), match.end(), *form)
    return name if is_new(name, page, given) else None


def _is_event(name: Name, page: Page) -> bool:
    """P(y = 1) and V(y) have meanings of their own where the givens say what values y takes."""
    typed = page.formulas[slice(*name.place)]
    is_event = EVENT.fullmatch(symbol_name(typed)) and re.search(r"[=≠<>≤≥]|\\[nlg]e", typed)
    return bool(is_event or re.match(r"V[(\[]|E_\S+\(", typed))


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
    if PROBABILITY.fullmatch(typed.strip()) and _KNOWN_PROBABILITY.search(plain(given)):
        return False  # the laws of probability may fix it already
    if without_probabilities(typed, unknown_probabilities(given, so_far)).strip() == "2":
        return False
    if not name.head or is_overloaded(page.formulas[start:end], f"{given}\n{page.text}"):
        again = repeats(page.formulas[start:end], page, end)
        return all(place.start >= name.end for place in again)
    known = Vocabulary(read_declarations(given, so_far).symbols)
    own = symbol_name(re.sub(r"(?<=[^\W\d_])(?=\d)", "_", typed.split("(")[0]))
    if re.fullmatch(rf"{re.escape(name.head)}_\w", own):  # R_0 is new beside R_1
        return not {name.head, own} & known.names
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


def is_used(name: Name, later: str) -> bool:
    """Whether the `later` lines may hold the name's letter."""
    later = re.sub(r"\\(?:left|right|frac|partial)|log|exp|sum|ln", " ", later)
    stem = re.sub(
        r"^math[a-z]+(?=[A-Z])|(?<=.)(?:hat|bar|tilde)$", "", re.split(r"[_^*]", name.head)[0]
    )
    return any(stem in symbol_name(word) for word in re.findall(r"\w+", later))


def is_built_on(name: Name, page: Page, given: str) -> bool:
    """Whether a later line differentiates this derivative again, or uses it in the chain rule."""
    own = derivative(page.formulas[slice(*name.place)])
    places = _SIDE.finditer(page.outline(), name.end)
    later = (page.formulas[slice(*place.span())].strip(" &") for place in places)
    orders = [derivative(side).order for side in later if (form_of(side) or [""])[0] == name.head]
    defined = {
        symbol_name(left).split("_")[0]
        for left in re.findall(r"(?:^|[;\n])\s*([^=;\n∂/]+)=", f"{given}\n{page.formulas}")
    }
    is_inner = any(variable.stem in defined for variable in uses_in(own.variables))
    return own.order == 1 and any(order > 1 or (order and is_inner) for order in orders)


def repeats(typed: str, page: Page, start: int = 0) -> list[Span]:
    """The places from `start` on where a name that is no formula is spelled again, in any way."""
    same = re.compile(rf"(?<![a-zA-Z]){spaced(typed)}(?:(?<=[)\]])|(?![\w(]))").finditer(
        page.formulas, start
    )
    calls = _CALL.finditer(masked(page.formulas), start)
    places = {Span(*match.span()) for match in (*same, *calls)}
    places |= {name.place for name in first_sides(page) if name.place.start >= start}
    found = sorted(place for place in places if _key(page.formulas[slice(*place)]) == _key(typed))
    found = [
        place
        for place in found
        if not _UNDER_NABLA.search(page.formulas, 0, place.start) or not is_a_derivative(typed)
    ]
    found = sorted({*found, *_without_arguments(typed, page, start)})
    return [place for n, place in enumerate(found) if not n or place.start >= found[n - 1].end]


def _without_arguments(typed: str, page: Page, start: int) -> Iterator[Span]:
    """Under `KL(p‖q) = …`, the KL of `∂KL/∂q_k` is the same name."""
    stem, _, arguments = re.sub(r"\\left|\\right", "", typed).partition("(")
    if arguments and not is_a_derivative(typed):
        varied = (
            r"(?:∂|\\partial|(?<![a-zA-Z\\])d)(?:\^\{?2\}?|²)?(?:\s|\\,)*(?:\\?(?:log|ln)\s*)??"
        )
        bare = re.compile(rf"{varied}(?P<stem>{spaced(stem)})(?=\s*[/}}])")
        yield from (Span(*match.span("stem")) for match in bare.finditer(page.formulas, start))


def _key(typed: str) -> str:
    """What all spellings of a name share, such as `KL(p||q)` and `\\mathrm{KL}(p \\| q)`."""
    typed = re.sub(r"\\(?:mid|Vert|parallel|\|)|[‖∥∣]|\|\|", "|", typed)
    if is_a_derivative(typed):
        typed = re.sub(r"\\(?:[dt]?frac|partial|nabla)|[∂∇/_]|(?<![a-zA-Z\\])d(?=\S)", " ", typed)
        return "∂" + "".join(sorted(symbol_name(typed)))
    return symbol_name(typed)


def given_names(given: str, working: str) -> Iterator[tuple[str, str, str]]:
    """The name and value of each given such as `KL(p‖q) = …`, whose name is no formula.

    With them come the other givens, where that name is written out.
    """
    for row in re.finditer(r"[^;\n]+", masked(given)):
        page = read_page(given[slice(*row.span())])
        name = next(first_sides(page), None)
        if not name:
            continue
        typed, value = page.formulas[slice(*name.place)], value_of(name, page)
        if name.head and not is_overloaded(typed, f"{given}\n{working}"):
            continue
        if _is_event(name, page) and (_MOMENT.search(plain(working)) or _holds(given, "", OneOf)):
            continue
        rest = overwritten(given, Span(*row.span()))
        rest = written_out(rest, repeats(typed, Page(rest, rest)), value)
        if name.head or is_new(name, page, rest):
            yield typed, value, rest


def is_overloaded(typed: str, text: str) -> bool:
    """Whether this is the like of H(p, q), in a text that also defines H(p)."""
    stem, _, arguments = typed.partition("(")
    single = rf"(?:^|[;\n])[\s$&]*{spaced(stem)}\([^,()]+\)[\s&]*="
    return "," in arguments and bool(re.search(single, text))


def value_of(name: Name, page: Page) -> str:
    """The side that a name stands for, on one line."""
    typed = page.formulas[slice(*name.value)]
    for layout in re.finditer(r"\\\\|&|\\end\{#+\}", page.outline()[slice(*name.value)]):
        typed = overwritten(typed, Span(*layout.span()))
    return " ".join(typed.split()).rstrip(" .,$")
