"""Inserting or deleting a token changes the reading or causes a refusal, unless it is layout."""

import random
import re
from pathlib import Path

import pytest
import sympy as sp
from symbols import F, X, d, gamma, i, j, k, p, q, sigma, u, v, z

from simplexbook.algebra._parser import Unreadable, Vocabulary, read_lines
from simplexbook.algebra._parser.scanner import spellings, unsupported

VOCABULARY = Vocabulary([z[k], p[k], q[k], X[i, d], j, u, v, gamma, sigma, F, sp.Symbol("w_1")])

# The tokens of each formula have spaces between them. A space that is typed is written ␣.
FORMULAS = r"""2 u ( 1 - v ) / 3 + γ ^ 2 ; \frac { u } { v + 1 } \sqrt [ 3 ] { γ } - \sqrt { 2 }
    ; \sum _ { k = 1 } ^ K q _ k ( z _ k - 2 ) ; Σ _ k δ _ { j k } z _ { k + 1 } + d F ( u ) / d u
    ; sum ( q [ k ] * X [ i ] [ d ] , ( k , 1 , K ) ) ; \log _ 2 ( u ) + max ( u , v ) - | v | + K !
    ; ∂ ^ 2 q _ k / ( ∂ z _ j ∂ z _ k ) ; \left. σ ' ( 2 u ) \right| _ { u = 0 } + w _ 1
    ; diff ( F ( u ) , u , 2 ) - e ^ { - u } ; ‖ q - p ‖ ^ 2 + softmax ( z ) [ j ] + 5 %
    ; np.exp ( z - p ) .sum() + q @ p + dot ( p , z ) ; [ j = k ] + 1 _ { j = k } + delta ( j , k )
    ; { u \over v } + \frac { d } { d u } [ u v ] ; Π _ k ( q _ k ) + Subs ( F ( u ) , u , 3 )
    ; sum ( q [ k ] ␣for␣k␣in␣range( K ) )"""
FORMULAS = [formula.split() for formula in re.split(r"\s;\s", FORMULAS)]
LAYOUT = r"""␣ $ ` \, \; \: \! \␣ \( \) \[ \] \left \right \big \Big \bigg \Bigg \limits \nolimits
    \displaystyle \textstyle \boxed \nonumber \notag \tag{3} \label{a}
    \begin{align} \end{align} \begin{alignat}{2} \end{alignat}""".split()  # noqa: SIM905
OTHERS = r"""u j k q 2 0.5 e E π δ Σ log sqrt T w ² ₖ ½ ̄ ① 𝔼 ℒ 𝐮 ″ _k ^2 _2 (u) (3) [j] [2] {2}
    *- /- /u
    \mathbb \mathcal \mathbf \bar \hat \vec \dot \text{if} \text{(3)} \mathbb{1} np. .sum() .real
    \begin{vmatrix} \begin{cases} \begin{pmatrix} \end{pmatrix} \cancel
    \phantom{u} \n ? " zero""".split()  # noqa: SIM905
SIGNS = sorted({*spellings.SIGNS, *unsupported.NOTATIONS} - {r"\quad", r"\qquad"})


def tree(expr):
    """The expression as it was written, with nothing sorted or simplified."""
    return (type(expr), *map(tree, expr.args)) if expr.args else str(expr)


def reading(tokens):
    """Every line of the reading, or None for a refusal."""
    ended = (f"{token} " if re.search(r"\\[a-zA-Z]+$", token) else token for token in tokens)
    try:
        working = read_lines("".join(ended).replace("␣", " "), VOCABULARY)
    except Unreadable:
        return None
    return [tree(line.expr) for line in working.lines]


def is_optional(token, before, after):
    """Whether course/typing.md says that this sign may be left out in this place."""
    kind, value = spellings.SIGNS.get(token, ("", ""))
    is_first = before in ("", *"+-*/@=^,([{|‖", "!=", r"\over", r"\left.") or "range" in before
    return (
        value in ("*", "·")
        or (value == "+" and (is_first or after in ("+", "-")))
        or (kind == "SUB" and before in ("q", "z", "X", "w", "δ", "delta", "]", ")", "1"))
        or (kind == "COMMA" and (before, after) == ("j", "k"))
        or (kind in ("STOP", "COMMA", "SEMICOLON") and not after)
        or (value == "=" and not (before and after))
        or (token == "&" and bool({before, after} & {"", *"+-*/@=^", "!="}))
        or (token == r"\left." and after == "σ")
        or token == "~"
    )


def is_another_spelling(token, before, after):
    """Whether the edit gives another spelling of the same thing, such as `==` or `np.exp`."""
    return (
        (token in (":", "=") and "=" in (before, after))
        or (token == "np." and after.isalpha() and (len(after) > 1 or after == "e"))
        or (token in (r"\mathbf", r"\vec") and after in VOCABULARY.arrays)
        or (token == r"\mathbf" and after.isdigit())
        or (token in (r"\mathbb", r"\mathcal") and (before, after) == ("+", "1"))
        or (token, before) in (("[2]", r"\sqrt"), ("_2", "‖"))
    )


def edits(tokens):
    """Each way to delete or insert one token: the result, the token, and its neighbours."""
    padded = ["", *tokens, ""]
    for n, token in enumerate(tokens):
        yield tokens[:n] + tokens[n + 1 :], token, padded[n], padded[n + 2]
    for n in range(len(tokens) + 1):
        for token in (*SIGNS, *OTHERS):
            yield [*tokens[:n], token, *tokens[n:]], token, padded[n], padded[n + 1]


def unnoticed(tokens, chosen):
    """The edits that leave the reading as it was, although their token should count."""
    original = reading(tokens)
    assert original
    return [
        "".join(edited)
        for edited, *place in chosen
        if not (is_optional(*place) or is_another_spelling(*place)) and reading(edited) == original
    ]


@pytest.mark.parametrize("tokens", FORMULAS, ids=" ".join)
def test_every_token_counts(tokens):
    every = list(edits(tokens))
    chosen = every[: len(tokens)] + random.Random(len(every)).sample(every, 50)
    assert unnoticed(tokens, chosen) == []


@pytest.mark.parametrize("layout", LAYOUT)
def test_layout_changes_nothing_and_is_documented(layout):
    tokens = ["2", "u", "+", r"\frac{u}{v}", "-", "(", "1", "-", "v", ")"]
    for n in (0, 3, 5, len(tokens)):
        assert reading([*tokens[:n], layout, *tokens[n:]]) == reading(tokens)
    manual = (Path(__file__).parents[3] / "course" / "typing.md").read_text(encoding="utf-8")
    name = re.sub(r"\\(?:begin|end)\{(\w+)\}.*|\{.*", r"\1", layout).replace("␣", " ")
    assert name in manual.partition("## Pure layout")[2].partition("\n## ")[0]
