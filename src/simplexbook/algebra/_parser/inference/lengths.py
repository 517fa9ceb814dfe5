"""Find the sum or axis whose length a letter in a formula is, as in `1/N` or `log K`."""

import re
from collections.abc import Iterator, Mapping, Sequence

import sympy as sp

from ..._lowering.trees import names_in
from .dependence import slopes
from .places import AS_A_NUMBER
from .sizes import Sizes, size_named

_LETTERS = "nNKDdmMCVT"
_ALWAYS = "nNK"
_NEXT_SUM = re.compile(r"[\s)}*·]*(?:\\cdot\s*)?(?:\\?sum|Σ|∑|\\?prod|∏)_\{?\s*([a-z])")


def name_sizes(
    sizes: Sizes, ranks: Mapping[str, int], trees: Sequence[sp.Basic], choice: int
) -> tuple[list[str], bool]:
    """Make such letters sizes, and return them, and whether one could be read otherwise."""
    varied = {name for slope in slopes(trees) for name in names_in(slope[1])}
    varied |= {body.name for body, _ in slopes(trees) if body.is_Symbol}
    found: list[str] = []
    is_doubtful = False
    letters = [
        letter for letter in _LETTERS if letter not in varied and _may_be(sizes, ranks, letter)
    ]
    for is_sure in (True, False):
        for letter in (letter for letter in letters if letter not in found):
            unnamed = sizes.unnamed(ranks)
            options = list(_plain_owners(sizes, unnamed, letter))[:1]
            if not is_sure and (letter in _ALWAYS or _is_a_divisor(sizes, letter)):
                options = list(unnamed)
            elif (
                not is_sure
                and unnamed
                and not found
                and (letter in "CDMV" or _is_a_factor(sizes, letter))
            ):
                options, is_doubtful = list(unnamed)[:choice], True
            if options:
                is_doubtful |= len(options) > 1
                sizes.named[letter] = size_named(letter)
                sizes.shapes.unify(options[min(choice, len(options) - 1)], size_named(letter))
                found.append(letter)
    return found, is_doubtful


def _may_be(sizes: Sizes, ranks: Mapping[str, int], letter: str) -> bool:
    roles = sizes.roles
    reals = {name for name, stated in roles.table.stated.items() if not stated.is_integer}
    counts = {text[0] for text in roles.texts[:-1] if re.fullmatch(r"[KDnN]\s*=\s*[1-9]\d*", text)}
    is_taken = letter in {*reals, *sizes.named, *roles.heads.values()} - counts
    is_taken |= any(
        re.search(rf"(?:sum|Σ|∑)[^=]*(?:=\d[^=]*)?=\s*{letter}$", t) for t in roles.texts[:-1]
    )
    return (
        ranks.get(letter) == 0
        and not is_taken
        and letter in roles.mentions
        and not sizes.is_all_declared
    )


def _is_a_divisor(sizes: Sizes, letter: str) -> bool:
    uses = [mention.use for mention in sizes.roles.mentions[letter]]
    return letter not in "CTV" and any(AS_A_NUMBER.search(use.before) for use in uses)


def _is_a_factor(sizes: Sizes, letter: str) -> bool:
    """Whether a term begins with the letter, as `m μ` does, which could stand for Σ_i μ."""
    uses = [mention.use for mention in sizes.roles.mentions[letter]]
    return all(re.search(r"[-−+=]\s*$", u.before) and re.match(r"\s*[\w\\]", u.after) for u in uses)


def _plain_owners(sizes: Sizes, unnamed: Mapping[sp.Expr, str], letter: str) -> Iterator[sp.Expr]:
    """The letter is its index's capital, or divides a sum, or is the usual one for an axis."""
    roles = sizes.roles
    indices = [letter.lower()] * letter.isupper()
    for use in (mention.use for mention in roles.mentions[letter]):
        is_over = AS_A_NUMBER.search(use.before) and letter not in "CTV"
        indices += [found[1]] if is_over and (found := _NEXT_SUM.match(use.after)) else []
    owners = [sizes.shapes.resolved(sizes.of_index(i)) for i in indices if i in roles.limits]
    if letter in _ALWAYS or _is_a_divisor(sizes, letter):
        owners += [size for size, usual in unnamed.items() if letter in usual]
    return (size for size in owners if size in unnamed)
