"""Write a claim as a reader would type it, in LaTeX or in Unicode."""

import ast
import unicodedata

from .letters import FAMILY, INDICES, LETTERS
from .values import FOLDS

_SUM, _PRODUCT, _POWER, _ATOM = range(4)
_SIGNS = {
    ast.Eq: ("=", "="),
    ast.NotEq: (r"\ne", "≠"),
    ast.Lt: ("<", "<"),
    ast.LtE: (r"\le", "≤"),
    ast.Gt: (">", ">"),
    ast.GtE: (r"\ge", "≥"),
}
# Each has its rank, then its LaTeX and its Unicode. $0 and $1 stand for the arguments.
_CALLS = {
    "sqrt": (_POWER, r"\sqrt{$0}", "sqrt($0)"),
    "abs": (_ATOM, r"\left|$0\right|", "abs($0)"),
    "sigma": (_POWER, r"\sigma($0)", "σ($0)"),
    "g": (_POWER, "g($0)", "g($0)"),
    "chi": (_POWER, r"\chi($0)", "χ($0)"),
    "dg": (_POWER, "g'($0)", "g'($0)"),
    "norm": (_ATOM, r"\left\|$0\right\|", "‖$0‖"),
    "norm1": (_POWER, r"\left\|$0\right\|_1", "‖$0‖_1"),
    "frobenius": (_POWER, r"\left\|$0\right\|_F", "‖$0‖_F"),
    "inner": (_ATOM, r"\langle $0, $1 \rangle", "⟨$0, $1⟩"),
    "ones": (_ATOM, r"\mathbf{1}_$0", "1_$0"),
    "eye": (_POWER, "I_$0", "I_$0"),
    "binom": (_POWER, r"\binom{$0}{$1}", "binom($0, $1)"),
    "delta": (_POWER, r"\delta_{$0,$1}", "δ_{$0,$1}"),
    "Sum": (_SUM, r"\sum_{$0=1}^{$#} ($1)", "Σ_{$0=1}^{$#} ($1)"),
    "Prod": (_SUM, r"\prod_{$0=1}^{$#} ($1)", "Π_{$0=1}^{$#} ($1)"),
    "Max": (_SUM, r"\max_{$0} ($1)", "max_$0 ($1)"),
    "Min": (_SUM, r"\min_{$0} ($1)", "min_$0 ($1)"),
    "diff": (_SUM, r"\frac{\partial}{\partial $1} ($0)", "∂($0)/∂$1"),
    "grad": (_SUM, r"\nabla_{$1} ($0)", "∇_{$1} ($0)"),
    "hess": (_SUM, r"\nabla^2_{$1} ($0)", "∇²_{$1} ($0)"),
    "E": (_POWER, r"\mathbb{E}[$0]", "E[$0]"),
}
_BARE = {"ones": (_ATOM, r"\mathbf{1}", "𝟏"), "eye": (_ATOM, "I", "I")}


class Printer:
    """With `brackets`, every product is bracketed. With `terse`, sizes are left to be inferred."""

    def __init__(self, claim, latex, brackets=False, terse=False):
        self.claim, self.latex, self.brackets = claim, latex, brackets
        self.terse = terse and len(claim.sizes) == 1

    def either(self, latex, unicode):
        return latex if self.latex else unicode

    def working(self):
        above = [self.relation(call.args[0]) for call in self.claim.above]
        return ("\n" + self.either(r"\Rightarrow ", "⇒ ")).join(
            [*above, self.relation(self.claim.relation)]
        )

    def given(self):
        claim = self.claim
        rows = [f"{index} = 1..{size}" for index, size in INDICES.items() if index in claim.names]
        rows += [row for name in claim.letters for row in self._declarations(name)]
        rows += [self.relation(call.args[0]) for call in claim.given]
        for name, body in claim.definitions.items():
            if isinstance(body, ast.Lambda):
                name += f"({', '.join(self.letter(p.arg) for p in body.args.args)})"
            if isinstance(body, ast.Call) and body.func.id == "depends":
                rows.append(f"{name} is a function of {self(body.args[0])}")
            else:
                rows.append(f"{name} = {self(getattr(body, 'body', body))}")
        if claim.independent:
            random = [self.letter(name) for name in claim.letters if LETTERS[name].law]
            rows.append(f"{' and '.join(random)} are independent")
        return "\n".join(rows)

    def _declarations(self, name):
        letter, typed = LETTERS[name], self.letter(name)
        if name == FAMILY:
            yield f"{typed}^{{(i)}} ∈ R^D"
        elif letter.shape and not letter.law:
            kind = "a vector" if len(letter.shape) == 1 else "a matrix"
            sized = f"{typed} ∈ R^{{{'×'.join(letter.shape)}}}"
            yield f"{typed} is {kind}" if self.terse and "K" not in self.claim.names else sized
        elif not letter.law and not letter.given:
            yield f"{typed} is a scalar"
        yield from [letter.given.replace("@", typed)] * bool(letter.given)

    def letter(self, name):
        if len(name) == 1:
            return name
        case = "CAPITAL" if name[0].isupper() else "SMALL"
        greek = unicodedata.lookup(f"GREEK {case} LETTER {name.upper().replace('MB', 'M')}")
        return self.either(f"\\{name}", greek)

    def relation(self, node):
        if isinstance(node, ast.BoolOp):
            return " or ".join(map(self.relation, node.values))
        sign = self.either(*_SIGNS[type(node.ops[0])])
        return f"{self(node.left)} {sign} {self(node.comparators[0])}"

    def __call__(self, node, least=_SUM):
        rank, text = self._ranked(node)
        return text if rank >= least else f"({text})"

    def _ranked(self, node):
        match node:
            case ast.Constant(number):
                return _POWER, str(number)
            case ast.Name(name):
                return _ATOM, self.letter(name)
            case ast.UnaryOp(_, inside):
                return _SUM, f"-{self(inside, _PRODUCT)}"
            case ast.BinOp(left, op, right):
                return self._operation(left, op, right)
            case ast.Attribute(inside, "T"):
                return _POWER, self(inside, _ATOM) + self.either(r"^\top", "ᵀ")
            case ast.Attribute(inside, "I"):
                return _POWER, self(inside, _ATOM) + self.either("^{-1}", "⁻¹")
            case ast.Subscript(inside, picked):
                first, *rest = map(self, getattr(picked, "elts", [picked]))
                if getattr(inside, "id", "") == FAMILY:
                    return _POWER, f"{self(inside)}^{{({first})}}" + "".join(f"_{r}" for r in rest)
                return _POWER, f"{self(inside, _ATOM)}_{{{','.join([first, *rest])}}}"
            case ast.Compare():
                return _POWER, f"[{self.relation(node)}]"
            case ast.IfExp(test, body, otherwise):
                rows = rf"{self(body)} & \text{{if }} {self.relation(test)} \\ {self(otherwise)}"
                return _SUM, rf"\begin{{cases}} {rows} & \text{{otherwise}} \end{{cases}}"
        return self._call(node.func.id, node.args)

    def _operation(self, left, op, right):
        match op:
            case ast.Add() | ast.Sub():
                is_sum = isinstance(left, ast.BinOp)
                first = self(left, _SUM if is_sum else _PRODUCT)
                return _SUM, f"{first} {'-+'[isinstance(op, ast.Add)]} {self(right, _PRODUCT)}"
            case ast.Mult():
                is_run = isinstance(getattr(left, "op", None), ast.Mult) and not self.brackets
                gap = self.either(r" \cdot ", "·") if isinstance(right, ast.Constant) else " "
                return _PRODUCT, self(left, _PRODUCT if is_run else _POWER) + gap + self(
                    right, _POWER
                )
            case ast.Mod():
                sign = self.either(r"\odot", "⊙")
                return _PRODUCT, f"{self(left, _POWER)} {sign} {self(right, _POWER)}"
            case ast.Div() if self.latex:
                return _POWER, rf"\frac{{{self(left)}}}{{{self(right)}}}"
            case ast.Div():
                return _PRODUCT, f"({self(left)})/({self(right)})"
        return _POWER, f"{self(left, _ATOM)}^{{{self(right)}}}"

    def _call(self, name, args):
        parts = [self.relation(a) if name == "P" else self(a) for a in args]
        if name not in _CALLS:
            is_plain = len(name) == 1 or not self.latex
            return _POWER, (
                name if is_plain else rf"\operatorname{{{name}}}"
            ) + f"({', '.join(parts)})"
        rank, *forms = (_CALLS | _BARE if self.terse else _CALLS)[name]
        text = self.either(*forms).replace("$#", INDICES[parts[0]] if name in FOLDS else "")
        for position, part in enumerate(parts):
            text = text.replace(f"${position}", part)
        return rank, text
