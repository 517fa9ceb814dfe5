"""Tell a side that could be a name, such as `L(w)` or `∂L/∂w`, from one that must be a formula.

A name is one letter or word, with its scripts and arguments. Before it may stand a derivative, and
then a minus sign, a logarithm or a Δ. Anything else is a formula, and is checked.
"""

import re
from typing import NamedTuple

from ..functions import BUILTINS
from ..inference.uses import BINDERS, GREEK, OF_ARRAYS, Use, bracketed, plain, uses_in
from ..left_sides import masked
from ..scanner.unsupported import NOTATIONS
from ..spelling import symbol_name

_PARTIAL = r"(?:∂|\\partial(?![a-z]))"
_ORDER = r"\^(?:\d|\{\d\})"
_VARIABLE = r"(?:\{[^{}]*(?:\{[^{}]*\}[^{}]*)*\}|\\[a-z]+\s*\{[^{}]*\}|\\[a-zA-Z]+|\w+(?=\s)|\w)"
_FRACTION = re.compile(r"\\[dt]?frac\s*(?=\{)")
_ABOVE = re.compile(rf"\s*{_PARTIAL}(?P<order>{_ORDER})?(?P<of>.*)")
_SLASH = re.compile(rf"(?P<above>[^/]+)/\s*(?P<below>(?:{_PARTIAL}\s*[^\s∂]+\s*)+)(?P<after>.*)")
_NABLA = re.compile(
    rf"""(?:∇|\\nabla|{_PARTIAL}(?=_)) (?P<first>{_ORDER})?
    (?:_(?P<below>{_VARIABLE}))? (?P<last>{_ORDER})? \s*""",
    re.VERBOSE,
)
_PREFIX = re.compile(r"\s*([-−]?\s*(?:\\?(?:log|ln)(?![a-z]{2}))?)\s*")
_INCREMENT = re.compile(r"(?:[Δδ]|\\[dD]elta(?![a-z])|d(?![a-zA-Z]))\s*(?=[^\W\d_]|\\)")
_PHRASE = re.compile(r"[a-zA-Z]{3,}(?: [a-zA-Z]{3,})+")
_TAG = re.compile(r"(?:\^(?:2|\{2\}|\{?(?:\\[a-z]+[ {])?(?!T)[a-zA-Z]{2,}\}*))?\s*")
_BAR = re.compile(r"[|‖∥∣]+|mid|Vert|parallel")

_OPERATORS = {*BUILTINS, *BINDERS, *OF_ARRAYS, *NOTATIONS} - {"lse", "Sigma", "Pi", "gamma", "psi"}
_OPERATORS |= {"e", "E", "I", "mathbbE", "mathbbV", "mathbbI", "Var", "var", "Cov", "cov", "Tr"}
_OPERATORS |= {"relu", "ReLU", "binom", "cases", "argmax", "argmin", "inf", "infty"}
# These letters and words compute something only if they have arguments.
_CALLS = re.compile(
    r"[sS]igma|Pi|[gG]amma|psi|grad|sgn|rank|vec|sup|a(?:rc)?(?:sin|cos|tan)h?|(?:cot|sec|csc)h?"
)
# Fisher or mutual information, and an error function.
_NO_OPERATOR = re.compile(
    r"I\((?:\w{2,}|[pq]|.+[;,].+)\)|E(?:(?:_\w+)?\((?:[wW]|theta|beta)(?:,\w+)*\))?"
)


class Form(NamedTuple):
    """`head` is a name's letter, or "" for the like of `p(y|x)`.

    A given can define a name that `is_formula`.
    """

    head: str
    is_formula: bool


class Derivative(NamedTuple):
    """What is differentiated, and in which variables. Any `order` above 1 is given as 2."""

    body: str
    variables: str
    order: int


def form_of(typed: str) -> Form | None:
    """None for what can only be a formula."""
    if _PHRASE.fullmatch(typed) and not {*typed.split()} & {*GREEK, *_OPERATORS}:
        return Form(symbol_name(typed), True)
    body, variables, order = _differentiated(typed)
    prefix = _PREFIX.match(body)
    assert prefix
    increment = _INCREMENT.match(body, prefix.end())
    use = _one_use(body[(increment or prefix).end() :])
    if not use or "." in masked(typed) or _is_in(variables, use):
        return None
    arguments = re.sub("[^,;]+", lambda part: symbol_name(part[0]), use.after)
    spelled = symbol_name(body[prefix.end() :].removesuffix(use.after))
    head = symbol_name(increment[0]) + use.stem if increment else use.stem
    marks = spelled.removeprefix(head)
    if _computes(head, marks, arguments):
        return None
    is_a_law = "=" in arguments or (";" in arguments and head in ("p", "P", "I"))
    if is_a_law or len(_BAR.findall(arguments)) == 1:
        return Form("", False)
    if not arguments.endswith((")", "]")) and arguments:  # an entry, as in clr(p)_i
        return Form("", False)
    is_a_variable = prefix[1] and not arguments and head not in ("L", "mathcalL", "ell")
    if is_a_variable or re.search(r"\w[-+−]", f"{symbol_name(use.lower)} {arguments}"):
        return None
    if order:
        return Form(head, False)
    is_tagged = re.fullmatch(r"\^?\*|_[^\W\d_]{3,}|\^\(?new\)?", marks)
    return Form(head + marks * bool(is_tagged), not (prefix[1] or re.search(r"'|\^2", marks)))


def is_a_derivative(typed: str) -> bool:
    return bool(_differentiated(typed).order)


def derivative(typed: str) -> Derivative:
    """The primes of `f''(x)` count towards its order."""
    found = _differentiated(typed)
    return found._replace(order=found.order + len(re.findall(r"['′]|\\prime", found.body)))


def _differentiated(typed: str) -> Derivative:
    text = plain(typed).strip()
    above = below = after = ""
    if nabla := _NABLA.match(text):
        body, variables, order = _differentiated(text[nabla.end() :])
        own = 1 + bool(nabla["first"] or nabla["last"])
        return Derivative(body, f"{nabla['below'] or ''} {variables}", order + own)
    if fraction := _FRACTION.match(text):
        above = bracketed(rest := text[fraction.end() :])
        below = bracketed(rest := rest[len(above) :].lstrip())
        above, below, after = above[1:-1], below[1:-1], rest[len(below) :]
    elif slash := _SLASH.fullmatch(masked(text)):
        above, below, after = (text[slice(*slash.span(n))] for n in (1, 2, 3))
    top = _ABOVE.fullmatch(above)
    if top and re.match(rf"\s*{_PARTIAL}", below) and not (top["of"].strip() and after.strip()):
        return Derivative((top["of"] + after).strip(), below, 1 + bool(top["order"]))
    return Derivative(text, "", 0)


def _one_use(text: str) -> Use | None:
    """The letter or word that `text` is. Its `after` holds its arguments, if it has any."""
    use = next(uses_in(text, re.findall(r"(?<![\\a-zA-Z])[a-zA-Z]+", text)), None)
    if not use or use.before.strip() or use.is_transposed or use.is_inverted:
        return None
    tag = _TAG.match(use.after)
    assert tag
    use.after = use.after[tag.end() :].strip()
    return use if re.fullmatch(r"\(#+\)(?:_\w|_\{#+\})?|\[#+\]|", masked(use.after)) else None


def _is_in(variables: str, use: Use) -> bool:
    """Whether what is differentiated holds its own variable, as in ∂x_i/∂x_j or ∂Ax/∂x."""
    letters = {use.stem, *(use.stem if len(use.stem) == 2 else "")}
    return any(
        variable.stem in letters and variable.upper == use.upper for variable in uses_in(variables)
    )


def _computes(head: str, marks: str, arguments: str) -> bool:
    """Whether this is a known function, a binomial coefficient, or a derivative as in D_x f(x)."""
    if head in _OPERATORS:
        return not _NO_OPERATOR.fullmatch(
            head + marks * (head == "E") * bool(arguments) + arguments
        )
    if head == "pi":
        return not marks + arguments
    if head == "C":
        return arguments.count(",") == 1
    if head == "D":
        return bool(marks[1:]) and marks[1:] in arguments
    return bool(arguments and _CALLS.fullmatch(head))
