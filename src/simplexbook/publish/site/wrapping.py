"""Cutting a displayed formula into parts, so that a browser can wrap it. MathJax 3 cannot."""

import re
from collections.abc import Iterator
from html import escape

from docutils import nodes

from .markup import raw_html

_TOKEN = re.compile(r"\\[a-zA-Z]+|\\.|\S")
_GROUPS = {"{": 1, r"\left": 1, r"\begin": 1, "}": -1, r"\right": -1, r"\end": -1}
_BRACKETS = {"(": 1, "[": 1, r"\lVert": 1, ")": -1, "]": -1, r"\rVert": -1}
_GAPS = {r"\quad", r"\qquad"}
_RELATIONS = {"=", "<", ">", r"\le", r"\leq", r"\ge", r"\geq", r"\approx", r"\leftarrow"}
_SIGNS = {"+", "-"}
_BEFORE_A_TERM = {"", "(", "[", "^", "_", r"\not", *_GAPS, *_RELATIONS, *_SIGNS}


def _breaks(latex: str) -> Iterator[tuple[int, int]]:
    """Each place where a line may end, after its cost: a gap, a relation, then a + or a −."""
    groups, brackets, before = 0, 0, ""
    for token in _TOKEN.finditer(latex):
        if not groups and before not in _BEFORE_A_TERM:
            for cost, kind in enumerate((_GAPS, _RELATIONS, _SIGNS)):
                if token[0] in kind and (before != "," or kind is _GAPS):
                    yield 3 * brackets + cost, token.start()
        groups += _GROUPS.get(before := token[0], 0)
        brackets += _BRACKETS.get(before, 0)


def _parts(latex: str, breaks: list[tuple[int, int]], start: int, end: int) -> str:
    """Nested spans, cut at the cheapest places first, which is where a browser then wraps."""
    inside = [(cost, at) for cost, at in breaks if start < at < end]
    if not inside:
        part = "{}" * bool(start) + latex[start:end]
        return rf'<span class="math">\(\displaystyle {escape(part)}\)</span>'
    cuts = [at for cost, at in inside if cost == min(inside)[0]]
    spans = zip([start, *cuts], [*cuts, end], strict=True)
    return f"<span>{''.join(_parts(latex, inside, *span) for span in spans)}</span>"


def wrap_formulas(place: nodes.Element) -> None:
    """A formula with a number or with rows of its own is left as it is."""
    for block in list(place.findall(nodes.math_block)):
        latex = block.astext().strip()
        if not (block["ids"] or re.search(r"\\\\|\\tag", latex)):
            parts = _parts(latex, list(_breaks(latex)), 0, len(latex))
            block.replace_self(raw_html(f'<div class="formula">{parts}</div>'))
