"""How each construct is spelled, in LaTeX and in plain text. `printer` decides the brackets."""

import re
import unicodedata
from typing import ClassVar

import sympy as sp

_TALL = re.compile(r"\\(frac|binom|sum|prod|sqrt|left|begin)")
_NAME = re.compile(
    r"(?P<font>math(?:cal|scr|bb|frak|sf)(?=.))?(?P<stem>[^_^]+?)(?P<accent>bar|hat|tilde)?"
    r"(?:_(?P<lower>[^_^]+))?(?:\^(?P<upper>[^_^]+))?"
)
_PRIMED = re.compile(r"([a-z]+)prime")
_BOLD = re.compile(r"(?<=[a-zA-Z])bold(?=[_^]|$)")
_RAISED = re.compile(r"\^\{[^{}]*\}(?:_\{[^{}]*\})?$")
_CAPITALS = {"Sigma": "Σ", "Lambda": "Λ", "Phi": "Φ", "Psi": "Ψ", "Theta": "Θ", "Omega": "Ω"}
_PAIRS = {"⟨⟩": (r"\langle ", r"\rangle "), "‖‖": (r"\lVert ", r"\rVert ")}


class Latex:
    stacks = True
    signs: ClassVar = {"⊙": r"\odot", "∇": r"\nabla", "𝟏": r"\mathbf{1}", "I": r"\mathbf{I}"}

    def name(self, name: str, *, bold: bool = False) -> str:
        """Undo the spelling that `_parser/vocabulary.py` describes."""
        if unprimed := _PRIMED.fullmatch(name):
            return f"{{{self.primed(self.name(unprimed[1], bold=bold), 1)}}}"
        name, is_bold = _BOLD.subn("", name)
        parts, bold = _NAME.fullmatch(name), bold or bool(is_bold)
        if not parts or "\\" in name or not (bold or parts["font"] or parts["upper"]):
            spelled = sp.latex(sp.Symbol(name))
            return rf"\mathrm{{{spelled}}}" if spelled.isalpha() and len(spelled) > 1 else spelled
        stem = sp.latex(sp.Symbol(parts["stem"]))
        font = parts["font"] or bold * ("mathbf" if stem.isalpha() else "boldsymbol")
        for command in filter(None, (font, parts["accent"])):
            stem = rf"\{command}{{{stem}}}"
        stem = self.lowered(stem, self.name(parts["lower"])) if parts["lower"] else stem
        return f"{stem}^{{{parts['upper']}}}" if parts["upper"] else stem

    def words(self, text: str) -> str:
        return rf"\text{{{text}}}"

    def marked(self, base: str, sign: str) -> str:
        return self.power(base, {"ᵀ": r"\top", "⁻¹": "-1"}[sign])

    def upper(self, head: str, subscript: str) -> str:
        return self.power(head, f"({subscript})")

    def matrix(self, rows: list[list[str]]) -> str:
        return r"\begin{pmatrix}" + r" \\ ".join(map(" & ".join, rows)) + r"\end{pmatrix}"

    def letter(self, name: str) -> str:
        return f"\\{name}"

    def decimal(self, digits: str, exponent: int) -> str:
        return rf"{digits} \cdot 10^{{{exponent}}}" if exponent else digits

    def primed(self, head: str, order: int) -> str:
        return head + "'" * order

    def lowered(self, head: str, text: str) -> str:
        return f"{head}_{{{text}}}"

    def bar(self, text: str, where: str) -> str:
        return self.lowered(rf"\left.{text}\right|", where)

    def subscripted(self, head: str, subscripts: list[str]) -> str:
        short = all(len(subscript) == 1 for subscript in subscripts)
        joiner = "" if short and not any(map(str.isdigit, subscripts[:-1])) else ","
        head = f"{{{head}}}" if "_" in head else head
        return f"{head}_{{{joiner.join(subscripts)}}}"

    def brackets(self, text: str, pair: str = "()") -> str:
        left, right = _PAIRS.get(pair, (pair[0], pair[1]))
        if self.is_tall(text):
            return rf"\left{left}{text}\right{right}"
        return rf"\bigl{left}{text}\bigr{right}" if "(" in text else f"{left}{text}{right}"

    def is_tall(self, text: str) -> bool:
        return bool(_TALL.search(text))

    def call(self, head: str, arguments: str) -> str:
        inner = self.brackets(arguments)
        return head + (r"\!" if inner.startswith(r"\left") else "") + inner

    def operator(self, name: str) -> str:
        known = name in ("log", "exp", "sin", "cos", "tan", "sinh", "cosh", "tanh", "max", "min")
        known = known or name == "det"
        return f"\\{name}" if known else rf"\operatorname{{{name}}}"

    def times(self, left: str, right: str) -> str:
        if re.match(r"\d|\\frac\{[\d.]+\}\{[\d.]+\}", right):
            return rf"{left} \cdot {right}"
        spaced = right.startswith((r"\log", r"\exp", r"\sum", r"\prod", r"\left"))
        return f"{left} {right}" if spaced else rf"{left}\,{right}"

    def fraction(self, above: str, below: str) -> str:
        return rf"\frac{{{above}}}{{{below}}}"

    def power(self, base: str, exponent: str) -> str:
        return (f"{{{base}}}" if _RAISED.search(base) else base) + f"^{{{exponent}}}"

    def root(self, text: str) -> str:
        return rf"\sqrt{{{text}}}"

    def over_range(self, is_sum: bool, index: str, lower: str, upper: str) -> str:
        return (r"\sum" if is_sum else r"\prod") + f"_{{{index}={lower}}}^{{{upper}}}"

    def extreme(self, name: str, index: str, lower: str, upper: str) -> str:
        return rf"\{name}_{{{lower} \le {index} \le {upper}}}"

    def partial(self, order: int, text: str) -> str:
        return (r"\partial" + (f"^{{{order}}}" if order > 1 else "") + f" {text}").strip()

    def relation(self, operator: str) -> str:
        return {"==": "=", ">=": r"\ge", "<=": r"\le", "!=": r"\ne"}.get(operator, operator)

    def other(self, expr: sp.Basic) -> str:
        return sp.latex(expr)


class Plain(Latex):
    stacks = False
    signs: ClassVar = {sign: sign for sign in Latex.signs}

    def words(self, text: str) -> str:
        return text

    def marked(self, base: str, sign: str) -> str:
        return base + sign

    def upper(self, head: str, subscript: str) -> str:
        return f"{head}^{{({subscript})}}"

    def name(self, name: str, *, bold: bool = False) -> str:
        if unprimed := _PRIMED.fullmatch(name):
            return self.primed(self.name(unprimed[1]), 1)
        if parts := _BOLD.split(name)[1:]:
            letter = self.name(name.partition("bold")[0], bold=True)
            return rf"\mathbf{{{letter}}}{parts[0]}"
        if bold and name in _CAPITALS:
            return _CAPITALS[name]
        if name == "ell":
            return "ℓ"
        name = re.sub(r"(?<=\^)(\w+[-+]1)$", r"{\1}", name)
        try:
            return unicodedata.lookup(f"GREEK SMALL LETTER {name}") if name.islower() else name
        except KeyError:
            return name

    def matrix(self, rows: list[list[str]]) -> str:
        return f"({'; '.join(map(', '.join, rows))})"

    def letter(self, name: str) -> str:
        return {"Gamma": "Γ", "psi": "ψ"}[name]

    def decimal(self, digits: str, exponent: int) -> str:
        return f"{digits}e{exponent}" if exponent else digits

    def bar(self, text: str, where: str) -> str:
        return self.lowered(f"{text}|", where)

    def subscripted(self, head: str, subscripts: list[str]) -> str:
        return f"{head}[{', '.join(subscripts)}]"

    def brackets(self, text: str, pair: str = "()") -> str:
        return f"({text})" if pair == "[]" else pair[0] + text + pair[1]

    def operator(self, name: str) -> str:
        return name

    def times(self, left: str, right: str) -> str:
        return f"{left}·{right}"

    def fraction(self, above: str, below: str) -> str:
        return f"{above}/{below}"

    def power(self, base: str, exponent: str) -> str:
        return f"{base}^{exponent}"

    def root(self, text: str) -> str:
        return f"sqrt({text})"

    def over_range(self, is_sum: bool, index: str, lower: str, upper: str) -> str:
        return ("Σ" if is_sum else "Π") + f"[{index}={lower}..{upper}]"

    def extreme(self, name: str, index: str, lower: str, upper: str) -> str:
        return f"{name}[{index}={lower}..{upper}]"

    def partial(self, order: int, text: str) -> str:
        return "∂" + (f"^{order}" if order > 1 else "") + text

    def relation(self, operator: str) -> str:
        return "=" if operator == "==" else operator

    def other(self, expr: sp.Basic) -> str:
        return sp.sstr(expr)


LATEX, PLAIN = Latex(), Plain()
