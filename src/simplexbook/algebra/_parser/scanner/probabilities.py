"""Find the like of `P(D | +)` and `p(x|C_1)`, each of which may be the name of one number."""

import re

PROBABILITY = re.compile(
    r"""(?<![a-zA-Z\\_^])
    (?P<head>\\(?:mathbb|mathrm|mathsf|text)\s*(?:\{Pr?\}|P) | \\?Pr | [Pp])
    \s?(?:\\left)?\( (?P<event>[^()\n^$%&\#]{1,80}?) (?:\\right)?\)
    (?![_'′]|\^\{?(?:T|\\top))""",
    re.VERBOSE,
)
# Under any of these, a probability would have to vary with the letters in it.
VARIES = re.compile(
    r"""(?i:sum|prod|max|min|partial|nabla|diff|deriv|grad|hess|subs|var(?![a-z])|cov|depend)
    | [Σ∑Π∏∂∇ⅆ∀] | \\(?:Sigma|Pi|forall) | (?<![a-zA-Z])[EVD]\}?\s*(?:\\[a-zA-Z]+)?[\[(_]
    | \\math(?:bb|bf)\s*\{?E | (?:/\s*\(?|\}\s*\{)\s*(?:\\\w+\{)?d | (?:\||vert)\s*_""",
    re.VERBOSE,
)
_SPELLINGS = (
    (r"\\(?:mathbf|boldsymbol|bm|mathrm|text)(?![a-z])\s*(?:\{([^{}]*)\})?", r"\1"),
    (r"\\(?:mid|vert)(?![a-z])|∣", "|"),
    (r"\b(?:not\b|(?<=\\)(?:neg|lnot)\b)", "¬"),
    (r"\\(?=¬)|\\[ ,;:!]", ""),
    (r"_(\w)", r"_{\1}"),
    (r"(?<![a-zA-Z])\s+|\s+(?![a-zA-Z])", ""),
)


def probability_name(found: re.Match) -> str:
    r"""`\Pr(\mathbf x \mid C_1)` is `P(x|C_{1})`. A small p stays small."""
    event = found["event"]
    for pattern, spelling in _SPELLINGS:
        event = re.sub(pattern, spelling, event)
    return f"{'p' if found['head'] == 'p' else 'P'}({event})"
