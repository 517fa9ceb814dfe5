"""The tables of spellings: pure layout, signs, words, fonts and environments."""

import re

from ..functions import BUILTINS

# All that the scanner drops. course/typing.md gives the same list.
LAYOUT = r"""[^\S\n\r\v\f\x1c-\x1f\x85\u2028\u2029] | [$`\u200b\u2061\u2062\ufeff]
    | \\[ ,;:!()\[\]]
    | \\(?:left(?!\.)|right|[bB]igg?[lrm]?|(?:no)?limits|(?:display|text)style|nonumber|notag|boxed)
        (?![a-zA-Z])
    | \\(?:tag|label)\{[^{}]*\}
    | \\(?:begin|end)\{(?:equation|align|aligned|gather|gathered|split|multline|eqnarray)\*?\}
    | \\begin\{align(?:ed)?at\*?\}\s*\{\d+\} | \\end\{align(?:ed)?at\*?\}"""


def _table(*rows: tuple[str, str, str]) -> dict[str, tuple[str, str]]:
    return {text: (kind, value) for kind, value, texts in rows for text in texts.split()}


SIGNS = _table(
    ("SIGN", "+", "+"),
    ("SIGN", "-", "- − – — ‐"),
    ("OPERATOR", "*", r"* × ∗ ⋆ \times \ast \star"),
    ("OPERATOR", "·", r"· ∙ ⋅ • \cdot \bullet"),
    ("OPERATOR", "⊙", r"⊙ ∘ ○ \odot \circ .*"),
    ("OPERATOR", "/", r"/ ./ ÷ ∕ ⁄ ⊘ \div \oslash"),
    ("OPERATOR", "@", "@"),
    ("CARET", "^", "^ ** ˆ"),
    ("SUB", "_", "_"),
    ("COMMA", ",", ","),
    ("SEMICOLON", ";", ";"),
    ("TAB", "&", "&"),
    ("GAP", "", r"\quad \qquad"),
    ("RELATION", "=", r"= == := ≈ ≡ ≜ ≔ ≝ \approx \equiv \triangleq \coloneqq"),
    ("RELATION", "!=", r"!= ≠ \ne \neq"),
    ("COMPARISON", "<", r"< \lt"),
    ("COMPARISON", ">", r"> \gt"),
    ("COMPARISON", "<=", r"<= ≤ ⩽ \le \leq \leqslant"),
    ("COMPARISON", ">=", r">= ≥ ⩾ \ge \geq \geqslant"),
    ("COMPARISON", "~", r"~ ∼ \sim"),
    ("COMPARISON", r"\mid", r"\mid"),
    ("CLAUSE", "and", r"∧ \land \wedge"),
    ("CLAUSE", "or", r"∨ \lor \vee"),
    ("TO", "..", r".. ... ⋯ \ldots \dots \cdots"),
    ("MARK", "'", r"' ′ ’ \prime"),
    ("MARK", "ᵀ", r"⊤ ⊺ \top \intercal .T"),
    ("MARK", "!", "!"),
    ("MARK", "%", r"% \%"),
    ("OPEN", "(", "("),
    ("OPEN", "[", r"[ ⟦ \lbrack"),
    ("OPEN", "{", r"{ \{ \lbrace"),
    ("OPEN", ".", r"\left."),
    ("OPEN", "⟨", r"⟨ 〈 \langle"),
    ("CLOSE", "⟩", r"⟩ 〉 \rangle"),
    ("CLOSE", ")", ")"),
    ("CLOSE", "]", r"] ⟧ \rbrack"),
    ("CLOSE", "}", r"} \} \rbrace"),
    ("BAR", "|", r"| ∣ \vert"),
    ("BAR", "||", r"‖ ∥ \| \Vert"),
    ("LEFT_BAR", "|", r"\lvert"),
    ("LEFT_BAR", "||", r"\lVert"),
    ("RIGHT_BAR", "|", r"\rvert"),
    ("RIGHT_BAR", "||", r"\rVert"),
    ("STOP", ".", "."),
    ("FRAC", "", r"\frac \dfrac \tfrac \cfrac"),
    ("OVER", "", r"\over"),
    ("FRAC", "binom", r"\binom \dbinom \tbinom"),
    ("OVER", "binom", r"\choose"),
    ("ROOT", "sqrt", r"\sqrt"),
    ("FUNCTION", "sqrt", "√"),
    ("FUNCTION", "cbrt", "∛"),
    ("BIG", "Σ", r"∑ \sum"),
    ("BIG", "Π", r"∏ \prod"),
    ("PARTIAL", "∂", r"∂ \partial"),
    ("NABLA", "∇", r"∇ \nabla"),
)
LETTERS = _table(
    ("BIG", "Σ", "Sigma"),
    ("BIG", "Π", "Pi"),
    ("FUNCTION", "gamma", "Gamma"),
    ("NAME", "gamma", "gamma"),
    ("NAME", "Delta", "Delta"),
)
WORDS = {name: ("FUNCTION", name) for name in BUILTINS} | _table(
    ("BIG", "sum", "sum summation"),
    ("BIG", "prod", "prod product"),
    ("CONSTANT", "pi", "pi"),
    ("DELTA", "delta", "delta kroneckerdelta"),
    ("CALCULUS", "diff", "diff derivative"),
    ("CALCULUS", "subs", "subs"),
    ("PARTIAL", "∂", "partial"),
    ("FRAC", "", "frac"),
    ("NUMBER", "0", "zero"),
)
# These are words only where they act on something, so that `grad` may still name an answer.
ARRAY_WORDS = _table(
    ("FUNCTION", "tr", "tr Tr trace Trace"),
    ("FUNCTION", "diag", "diag Diag"),
    ("FUNCTION", "det", "det Det"),
    ("FUNCTION", "inv", "inv"),
    ("NABLA", "∇", "grad nabla"),
)
LIBRARY = (
    WORDS
    | ARRAY_WORDS
    | _table(
        ("CONSTANT", "e", "e"),
        ("FUNCTION", "sympify", "s"),
        *(("NAME", name, name) for name in ("dot", "norm", "softmax", "logsumexp")),
    )
)
KEYWORDS = ("to", "of", "over", "from", "for")
# The words of a definition by cases, and what each stands for.
CLAUSES = {word: word for word in ("cases", "if", "otherwise", "else", "and", "or")}
CLAUSES |= {"for": "if", "when": "if", "elsewhere": "otherwise", "o.w.": "otherwise"}

# Known to mean something else, so never read as a product of their letters.
FOREIGN = re.compile(
    r"""(?i: alpha|beta|gamma|epsilon|zeta|eta|theta|kappa|lambda|rho|sigma|tau|phi|chi|omega
        | softmax|logsumexp|argmax|argmin|mean
        | (?:var|cov|std|det|inf|infinity|oo|nan|dot|norm|ell|[a-z]?(?:bar|hat|tilde)
          | a(?:rc?)?(?:sinh|cosh|cot|sec|csc)|sec|csc|cosec|coth?|sinc|erfc|sgn|relu
          | and|are|but|not|the|then|thus|hence|since|when|where|with|times|plus|minus
          )(?![a-z]))
    | (?<=[\w)\]}]\ )(?:as|at|by|in|is|or|so)(?=\ [\w(\\])
    | (?:Pr(?:ob)?|Ber(?:n|noulli)?|Cat(?:egorical)?|Multinoulli)(?=[(\[])
    | (?:[A-Z][a-z]+){2,}(?=[(\[])""",
    re.VERBOSE,
)

UPRIGHT_FONTS = ("mathrm", "rm", "sf", "mathit", "text", "textrm", "textit", "operatorname")
BOLD_FONTS = ("mathbf", "boldsymbol", "bm", "pmb", "textbf")
FONTS = (*UPRIGHT_FONTS, *BOLD_FONTS, "vec", "mathbb", "mathcal", "mathscr", "mathfrak", "mathsf")
ACCENTS = {
    **dict.fromkeys(("bar", "overline", "\u0304", "\u0305"), "bar"),
    **dict.fromkeys(("hat", "widehat", "\u0302"), "hat"),
    **dict.fromkeys(("tilde", "widetilde", "\u0303"), "tilde"),
}
