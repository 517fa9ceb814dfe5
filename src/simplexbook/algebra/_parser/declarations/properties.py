"""What can be said of a name in words: its kind, its shape and its properties."""

import re
import unicodedata
from collections.abc import Callable, Iterator
from typing import NamedTuple

import sympy as sp
from sympy.core.symbol import Str

from ..._lowering.arrays import Array, Identity, MatrixProduct, Ones, Property, Transpose
from ..._lowering.trees import equal
from ..errors import Unreadable
from .table import Axis, SymbolTable
from .text import Substring

_ZERO, _ONE = sp.S.Zero, sp.S.One
_TIMES = r"\s*(?:[×*]|\\times(?![a-zA-Z])|-?by-?)\s*|\s+x\s+|(?<=\w)x(?=\w)"
_SIZE = r"(?:\([^()]+\)|\d+|[^\W\d_](?:_\{[^{}]*(?:\{[^{}]*\})?\}|_[^\W_]+|[₀-₉])?)"
_REALS = r"(?:ℝ|R|\\mathbb\s*\{?R\}?|\\R|\\mathbf\{R\})"
_IN = r"(?:in\s+|∈\s*|\\in\s*)"
_SYMMETRIC = r"(?:𝕊|S|\\math(?:bb|bf)\{S\})"
_PLUSES = r"_\{?\+\+?\}?"
_SHAPE = re.compile(
    rf"""{_IN}(?:Δ|\\Delta)\^\{{(?P<simplex>\w)\s*[-−]\s*1\}}
    | {_IN}{_SYMMETRIC}(?P<cone>{_PLUSES})?\^\{{?(?P<side>\w)\}}?(?P<cone_after>{_PLUSES})?
    | {_IN}?{_REALS}(?P<sign>_\{{?(?:\+\+?|(?:>|≥|\\geq?)\s*0)\}}?)?
        (?:\^\{{(?P<braced>(?:[^{{}}]|\{{(?:[^{{}}]|\{{[^{{}}]*\}})*\}})+)\}}
        | \^\((?P<round>.+?)\)(?![^\s,]) | \^(?P<plain>\S+)
        | (?P<raised>[ᴬ-ᵛⁿⁱ¹²³⁴-⁹ˣᶜ×]+) | (?![\w^]))
    | (?P<sizes>{_SIZE}(?:{_TIMES}){_SIZE})(?!\w)
    | (?:of\s+)?(?:length|size|dimension)\s+(?P<length>{_SIZE}(?:\s*[-+−]\s*\d+)?)(?!\w|{_TIMES})
    | (?P<count>{_SIZE})-(?:dimensional|(?=vector))""",
    re.VERBOSE,
)
_LAYOUT = re.compile(
    r""",|(?:an?|and|the|is|are|be|has|with|of|shape|size|real|column|any|both|all|arbitrary
    |not\s+necessarily\s+\w+|design|data|weight|input|feature|parameter|bias)\b(?![-\w])""",
    re.VERBOSE,
)
_EXAMPLE = "Write the like of X is n×D, x is a vector, A is symmetric, or rows of P sum to 1."


def _is(name: str) -> Callable[[sp.Expr], list[sp.Rel]]:
    return lambda array: [equal(array, Property(Str(name)))]


def _symmetric(a: sp.Expr) -> list[sp.Rel]:
    return [equal(a, Transpose(a))]


def _orthonormal(a: sp.Expr) -> list[sp.Rel]:
    return [equal(MatrixProduct(Transpose(a), a), Identity())]


def _compared(sign: str) -> Callable[[sp.Expr], list[sp.Rel]]:
    return lambda value: [sp.Rel(value, _ZERO, sign, evaluate=False)]


def sums_to_one(a: sp.Expr, by_rows: bool = False) -> list[sp.Rel]:
    """Each row of a matrix sums to 1, or all of a vector does."""
    if by_rows or (isinstance(a, Array) and len(a.args) == 3):
        return [equal(MatrixProduct(a, Ones()), Ones())]
    return [equal(MatrixProduct(Transpose(Ones()), a), _ONE)]


class Word(NamedTuple):
    """A word for a name of this `rank`, or of any if it is None, and the facts it stands for."""

    pattern: str
    rank: int | None = None
    facts: Callable[[sp.Expr], list[sp.Rel]] = lambda _: []
    is_square: bool = False
    is_array: bool = False
    is_constant: bool = False
    is_integer: bool = False


def _on_the_simplex(p: sp.Expr) -> list[sp.Rel]:
    return [*_compared(">=")(p), *sums_to_one(p)]


def _definite(name: str) -> Callable[[sp.Expr], list[sp.Rel]]:
    return lambda a: [*_symmetric(a), *_is(name)(a)]


def _orthogonal(q: sp.Expr) -> list[sp.Rel]:
    return [*_orthonormal(q), equal(MatrixProduct(q, Transpose(q)), Identity())]


_ABOVE_ZERO = r"(?:≻|\\succ)\s*0"
_NOT_BELOW_ZERO = r"(?:[⪰≽]|\\succeq)\s*0"
_POSITIVE = (
    r"(?:strictly\s+)?positive(?:\s+(?:diagonal\s+)?(?:entries|elements))?(?![-\s]+(?:semi|def))"
)
WORDS = (
    Word(r"number\s+of\s+(?:[a-z]+\s)??[a-z]+s", 0, _compared(">"), is_integer=True),
    Word(rf"natural\s+numbers?|{_IN}(?:[ℕN]|\\mathbb\{{N\}})", 0, _compared(">="), is_integer=True),
    Word(rf"integers?|whole\s+numbers?|{_IN}(?:[ℤZ]|\\mathbb\{{Z\}})", 0, is_integer=True),
    Word(r"scalars?|numbers?|reals", 0),
    Word(r"constants?|fixed", is_constant=True),
    Word(r"(?:probability\s+)?distributions?|probability\s+vectors?", 1, _on_the_simplex),
    Word(r"(?:on|in)\s+the\s+(?:probability\s+)?simplex", 1, _on_the_simplex),
    Word(r"unit\s+vectors?", 1, lambda u: [equal(MatrixProduct(Transpose(u), u), _ONE)]),
    Word(r"vectors?", 1),
    Word(r"matrix|matrices", 2),
    Word(r"square", 2, is_square=True),
    Word(r"symmetric", 2, _symmetric, True),
    Word(rf"positive[-\s]+definite|S?PD|{_ABOVE_ZERO}", 2, _definite("positive definite"), True),
    Word(rf"positive[-\s]+semi-?definite|PSD|covariance|{_NOT_BELOW_ZERO}", 2,
         _definite("positive semidefinite"), True),
    Word(r"invertible|non-?singular", 2, _is("invertible"), True),
    Word(rf"diagonal(?:\s+matrix)?,?\s+(?:with|and)\s+{_POSITIVE}", 2,
         lambda d: [*_is("diagonal")(d), *_definite("positive definite")(d)], True),
    Word(r"diagonal", 2, _is("diagonal"), True),
    Word(r"idempotent", 2, lambda a: [equal(MatrixProduct(a, a), a)], True),
    Word(r"orthonormal\s+columns", 2, _orthonormal),
    Word(r"orthogonal(?!\s+(?:vectors|to))", 2, _orthogonal, True),
    Word(r"full\s+column\s+rank", 2, lambda x: _is("invertible")(MatrixProduct(Transpose(x), x))),
    Word(r"one-hot\s+rows", 2, _is("one-hot")),
    Word(r"row-stochastic", 2, _on_the_simplex),
    Word(r"one-hot(?:\s+encoded)?", None, _is("one-hot"), is_array=True),
    Word(r"sums?\s+to\s+(?:1|one)", None, sums_to_one, is_array=True),
    Word(_POSITIVE, None, _compared(">")),
    Word(r"non-?negative(?:\s+entries)?", None, _compared(">=")),
    Word(r"non-?zero", None, _compared("!=")),
)  # fmt: skip
FIRST_WORD = rf"(?:{'|'.join(word.pattern for word in WORDS)})(?![-\w])"


def _parts(words: Substring) -> Iterator[Word | re.Match]:
    """Read all of a description, or refuse the first word that is not known."""
    position = 0
    while (rest := words.part(position, len(words.text))).text:
        found = ((word, re.match(rf"(?:{word.pattern})(?![-\w])", rest.text)) for word in WORDS)
        word, match = next(((w, m) for w, m in found if m), (None, _SHAPE.match(rest.text)))
        if match:
            yield word or match
        elif not (match := _LAYOUT.match(rest.text)):
            unknown = rest.part(0, len(rest.text.split()[0]))
            raise Unreadable(unknown, f"The word {unknown.text} is not understood here.", _EXAMPLE)
        position = rest.start - words.start + match.end()


def _axes(table: SymbolTable, shape: re.Match, place: Substring) -> list[Axis]:
    typed = shape.groupdict() | dict.fromkeys(["sign", "cone", "cone_after"])
    text = (
        f"{shape['side']}×{shape['side']}"
        if shape["side"]
        else "".join(filter(None, typed.values()))
    )
    if shape["raised"]:
        text = unicodedata.normalize("NFKC", text)
    sizes = [
        table.size(Substring(size.strip(), place.start)) for size in re.split(_TIMES, text) if size
    ]
    return sizes[:1] if sizes[1:] == [1] else sizes


def declare(
    table: SymbolTable, names: Substring, words: Substring, rows: Substring | None = None
) -> None:
    """Declare each name's shape. A property may also be said of a formula, such as XᵀX."""
    parts = list(_parts(words))
    said = [part for part in parts if isinstance(part, Word)]
    shapes = [_axes(table, part, words) for part in parts if isinstance(part, re.Match)]
    ranks = {word.rank for word in said if word.rank is not None} | set(map(len, shapes))
    if len(ranks) > 1 or len(shapes) > 1 or (rows and ranks - {1}):
        raise Unreadable(words, "These do not describe one shape.", _EXAMPLE)
    if not parts and "real" not in words.text:
        raise Unreadable(words, "This does not say what the name is.", _EXAMPLE)
    ranks = ranks if parts else {0}
    axes = [None] * bool(rows) + (shapes[0] if shapes else [None] * max(ranks, default=bool(rows)))
    is_constant = any(word.is_constant for word in said)
    for piece in subjects(names):
        if not table.is_name(piece) and not shapes and any(word.facts(sp.Dummy()) for word in said):
            continue
        if ranks or rows:
            name = table.add(piece, axes, integer=any(word.is_integer for word in said))
        else:
            name = table.name(piece)[0]
            table.arrays |= {name} if any(word.is_array for word in said) else set()
        table.constants |= {name} if is_constant else set()
        table.squares |= {name} if any(word.is_square for word in said) else set()


def state(
    table: SymbolTable, names: Substring, words: Substring, rows: Substring | None = None
) -> Iterator[sp.Rel]:
    for part in _parts(words):
        if facts := part.facts if isinstance(part, Word) else _facts_of_a_set(part):
            yield from (fact for piece in subjects(names) for fact in facts(table.read(piece)))


def _facts_of_a_set(shape: re.Match) -> Callable[[sp.Expr], list[sp.Rel]] | None:
    """What it means to be in Δ, S, S₊, S₊₊, R₊ or R₊₊."""
    if shape["side"]:
        pluses = (shape["cone"] or shape["cone_after"] or "").count("+")
        return (_symmetric, _definite("positive semidefinite"), _definite("positive definite"))[
            pluses
        ]
    if sign := shape["sign"]:
        return _compared(">" if "++" in sign or ">" in sign else ">=")
    return _on_the_simplex if shape["simplex"] else None


def subjects(names: Substring) -> list[Substring]:
    return names.split(r",\s*and\b|,|\sand\s")[0]
