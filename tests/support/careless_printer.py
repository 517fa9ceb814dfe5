"""Random formulas, and a printer that leaves out their brackets as a person might.

A bracket is kept only where a convention in course/typing.md would give the text another meaning.
Nothing here imports the parser. A formula is a tuple: an operator, and then its parts.
"""

import math
from typing import NamedTuple

SIZE = 3
FAMILIES = {"log": "log", "sin": "trig", "cosh": "trig", "exp": "exp", "sqrt": "root"}
BIG = ("sum", "prod")
WEIGHTS = {"*": 4, "/": 3, "+": 1, "-": 1, "call": 3, "^": 3, "!": 1, "big": 2, "d": 1}


def random_formula(rng, depth, indices=()):
    if depth == 0:
        leaves = [("number", rng.choice([1, 2, 2, 3, 8])), ("name", rng.choice("xyn"))]
        return rng.choice(leaves + [("entry", rng.choice("pq"), index) for index in indices])

    def part(most=depth - 1):
        return random_formula(rng, rng.randint(0, most), indices)

    kind = rng.choices(list(WEIGHTS), list(WEIGHTS.values()))[0]
    if kind == "call":
        return "call", rng.choice(["log", *FAMILIES]), part()
    if kind == "^":
        raised = part() if rng.random() < 0.7 else ("minus", part())
        return "^", rng.choice([("e",), part(min(1, depth - 1))]), raised
    if kind == "!":
        return "!", rng.choice([("name", "n"), ("-", ("name", "n"), ("number", 1)), part()])
    if kind == "big" and len(indices) < 2:
        index = "kj"[len(indices)]
        entry = "entry", rng.choice("pq"), index
        other = random_formula(rng, rng.randint(0, depth - 1), (*indices, index))
        bodies = [entry, (rng.choice("**/-"), entry, other), ("*", other, entry)]
        return rng.choice(BIG), index, rng.choice(bodies)
    if kind == "d":
        return "d", rng.choice([part(), (rng.choice("*/"), ("^", ("name", "x"), part(0)), part())])
    return kind if kind in "*/+-" else "*", part(), part()


def value(formula, point):
    """The formula's value. `point` holds the names, the indices, and entries such as ("p", 1)."""
    kind, *parts = formula
    if kind in ("number", "name", "e"):
        return math.e if kind == "e" else point.get(parts[0], parts[0])
    if kind == "entry":
        return point[parts[0], point[parts[1]]]
    if kind == "call":
        return getattr(math, parts[0])(value(parts[1], point))
    if kind in BIG:
        terms = [value(parts[1], point | {parts[0]: t}) for t in range(1, SIZE + 1)]
        return sum(terms) if kind == "sum" else math.prod(terms)
    if kind == "d":
        return slope(lambda x: value(parts[0], point | {"x": x}), point["x"])
    a, b = (*(value(part, point) for part in parts), None)[:2]
    if b is None:
        return -a if kind == "minus" else math.gamma(a + 1)
    return math.pow(a, b) if kind == "^" else a / b if kind == "/" else _RING[kind](a, b)


_RING = {"+": lambda a, b: a + b, "-": lambda a, b: a - b, "*": lambda a, b: a * b}


def slope(function, x, step=1e-2):
    return (function(x + step) - function(x - step)) / (2 * step)


class Text(NamedTuple):
    """Printed text. `shape` is atom, factor, product or sum, and `head` says what it begins with.

    `joint` is the first (factor, glue, factor) of a product, and `open` lists the operators at the
    right-hand end that have no closing bracket.
    """

    text: str
    shape: str
    head: str
    joint: tuple = ()
    open: tuple = ()


STYLES = {
    "plain": {"times": ["", " ", " ", "*", " * "], "over": ["/", "/", " / "], "gap": [" "]},
    "latex": {"times": ["", " ", r"\,", r" \cdot "], "over": ["/", "/", " / "], "gap": [" "]},
    "python": {"times": ["*", " * "], "over": ["/", " / "], "gap": []},
    "unicode": {"times": ["", " ", "·", " · "], "over": ["/", "/", " ÷ "], "gap": [" "]},
}
_WORDS = {
    "latex": {"sum": r"\sum", "prod": r"\prod", "d": r"\frac{d}{dx}", "log": r"\ln"},
    "unicode": {"sum": "Σ", "prod": "Π", "d": "∂/∂x", "sqrt": "√"},
}
_SMALL = str.maketrans("kj1238-", "ₖⱼ¹²³⁸⁻")


class CarelessPrinter:
    """Leaves out each bracket that it may with probability `carelessness`."""

    def __init__(self, rng, style, carelessness=0.8):
        self.rng, self.style, self.carelessness = rng, style, carelessness

    def __call__(self, formula):
        kind, *parts = formula
        if kind in ("number", "name", "e"):
            return Text(str(parts[0]) if parts else "e", "atom", kind)
        if kind == "entry":
            forms = {"python": "{}[{}]", "unicode": "{}" + parts[1].translate(_SMALL)}
            return Text(forms.get(self.style, "{}_{}").format(*parts), "atom", "name")
        methods = {"call": self.call, "^": self.power, "!": self.factorial, "d": self.derivative}
        if kind in methods:
            return methods[kind](*parts)
        if kind in BIG:
            return self.big(kind, *parts)
        return self.product(kind, *parts) if kind in "*/" else self.sum(kind, *parts)

    def pick(self, choices):
        return self.rng.choice(STYLES[self.style][choices])

    def omits(self):
        return self.rng.random() < self.carelessness

    def word(self, name):
        usual = {"d": "d/dx"}.get(name, "\\" * (self.style == "latex") + name)
        return _WORDS.get(self.style, {}).get(name, usual)

    def bracket(self, inner):
        sized = self.style == "latex" and self.rng.random() < 0.3
        return Text((r"\left({}\right)" if sized else "({})").format(inner.text), "atom", "group")

    def operand(self, operator, inner):
        """Bracket an operand, if a convention would end the operator inside it."""
        if inner.shape == "sum":
            goes_on = inner.text[:2] in ("1+", "1-") and inner.text[2:5] not in ("log", r"\ln")
            may_omit = goes_on and operator.kind in ("/", "^", "log", "sqrt") and inner.head == "1"
        else:
            may_omit = inner.shape != "product" or not _ends(operator, *inner.joint)
        return inner if may_omit and self.omits() else self.bracket(inner)

    def sum(self, sign, left, right):
        left, right = self(left), self(right)
        right = self.bracket(right) if right.shape == "sum" else right
        glue = self.rng.choice([sign, f" {sign} "])
        return Text(left.text + glue + right.text, "sum", "1" if left.text == "1" else left.head)

    def product(self, kind, left, right):
        left, right = self(left), self(right)
        glue = self.pick("times" if kind == "*" else "over")
        if kind == "/" and self.style == "latex" and self.rng.random() < 0.4:
            return Text(rf"\frac{{{left.text}}}{{{right.text}}}", "atom", "fraction")
        below = Operator("/", spaced=" " in glue)
        if kind == "/" and right.shape != "atom":
            right = self.operand(below, right)
        elif right.shape == "sum":
            right = self.bracket(right)
        if kind == "*" and right.head in ("number", "fraction") and not _is_explicit(glue):
            glue = " * "
        if glue == "·" and left.text[-1].isdecimal() and right.head == "number":
            glue = " · "  # 2·3 is also a decimal
        if glue == "" and left.text[-1].isalpha() and right.head not in ("name", "group"):
            glue = " "
        is_taken = any(_takes(operator, glue, right) for operator in left.open)
        if left.shape == "sum" or is_taken or (left.open and not self.omits()):
            left = self.bracket(left)
        joint = left.joint or (left, glue, right.joint[0] if right.joint else right)
        opened = (below,) * (kind == "/") + right.open
        return Text(left.text + glue + right.text, "product", left.head, joint, opened)

    def call(self, name, argument):
        inner, word = self(argument), self.word(name)
        if self.style == "python":
            return Text(f"np.{name}({inner.text})", "atom", name)
        if word == r"\sqrt":
            return Text(rf"\sqrt{{{inner.text}}}", "atom", name)
        operator = Operator(name, spaced=word != "√")
        shown = inner if inner.shape == "atom" and self.omits() else self.operand(operator, inner)
        if shown is not inner or (inner.head == "group" and name != "log"):
            return Text(word + self.bracket(inner).text, "factor", name)
        text = word + " " * operator.spaced + inner.text
        return Text(text, _as_factor(inner), name, open=(operator, *inner.open))

    def power(self, base, exponent):
        is_negative = exponent[0] == "minus"
        below, above = self(base), self(exponent[1] if is_negative else exponent)
        is_call = base[0] == "call" and not below.open and base[1] != "log"
        below = below if below.shape == "atom" or is_call else self.bracket(below)
        if is_negative:
            above = self.bracket(above) if above.shape == "sum" else above
            above = above._replace(text="-" + above.text)
        sign = "**" if self.style == "python" else "^"
        operator = Operator(sign, base=base[0], is_negative=is_negative)
        if self.style == "unicode" and above.text.lstrip("-").isdecimal():
            return Text(below.text + above.text.translate(_SMALL), "factor", below.head)
        shown = self.operand(operator, above)
        if shown is above:
            text = below.text + sign + above.text
            return Text(text, _as_factor(above), below.head, open=(operator, *above.open))
        shown = f"{{{above.text}}}" if self.style == "latex" else shown.text
        return Text(below.text + sign + shown, "factor", below.head)

    def factorial(self, argument):
        inner = self(argument)
        if self.style == "python":
            return Text(f"math.factorial({inner.text})", "atom", "factorial")
        is_power = argument[0] == "^" and argument[2][0] in ("name", "number", "entry")
        shown = inner if inner.shape == "atom" or (is_power and self.omits()) else None
        shown = shown or self.bracket(inner)
        return Text(shown.text + "!", "factor", shown.head)

    def big(self, kind, index, body):
        inner = self(body)
        if self.style == "python":
            return Text(
                f"sp.{'Sum' if kind == 'sum' else 'Product'}({inner.text}, {index})", "atom", kind
            )
        head = self.word(kind) + (
            index.translate(_SMALL) if self.style == "unicode" else f"_{index}"
        )
        is_closed = inner.shape == "sum" and body[2][-1] != index
        shown = self.bracket(inner) if is_closed or not self.omits() else inner
        opened = (Operator(kind), *shown.open)
        return Text(f"{head} {shown.text}", _as_factor(shown), kind, open=opened)

    def derivative(self, body):
        inner = self(body)
        if self.style == "python":
            return Text(f"sp.diff({inner.text}, x)", "atom", "d")
        if inner.shape == "sum" or not self.omits():
            return Text(f"{self.word('d')} [{inner.text}]", "factor", "d")
        opened = (
            Operator("d", base="" if set(inner.text) & set("xynpq") else "number"),
            *inner.open,
        )
        return Text(f"{self.word('d')} {inner.text}", "factor", "d", open=opened)


class Operator(NamedTuple):
    """`base` is the kind of an exponent's base, or "number" for the derivative of a number."""

    kind: str
    spaced: bool = False
    base: str = ""
    is_negative: bool = False


def _as_factor(operand):
    """An operator on a sum with no brackets is set apart as a sum is."""
    return "sum" if operand.shape == "sum" else "factor"


def _is_explicit(glue):
    return glue.strip() not in ("", r"\,")


def _takes(operator, glue, right):
    """Whether course/typing.md says that an open derivative goes on past `glue`."""
    is_firm = operator.base == "number" or right.head == "number" or not _is_explicit(glue)
    return operator.kind == "d" and is_firm


def _ends(operator, left, glue, right):
    """Whether course/typing.md says that an operator on `left` stops before `glue` and `right`."""
    is_spaced, sign = " " in glue or "\\" in glue, glue.strip()
    is_quotient = sign in ("/", "÷")
    is_product = _is_explicit(glue) and not is_quotient
    is_apart = is_spaced or not operator.spaced
    if operator.kind == "/":
        if _is_explicit(glue):
            return is_apart
        is_number = not any(name in left.text.replace("exp", "") for name in "xypq")
        is_set_off = left.head == "group" or (is_number and right.head != "name")
        return right.head in BIG or (is_spaced and is_set_off)
    if operator.kind in FAMILIES:
        is_alike = FAMILIES.get(right.head) == FAMILIES[operator.kind]
        is_root_of_number = operator.kind == "sqrt" and left.head == "number" and glue != ""
        is_closed = is_product or left.head == "group" or is_root_of_number
        return is_alike or right.head == "d" or (is_closed and is_apart)
    if is_spaced or (left.head == "group" and not operator.is_negative):
        return True
    is_exponential = operator.base in ("e", "number")
    if operator.kind == "**":
        return not (is_quotient and left.text == "1")
    if is_quotient:
        is_usual = left.text == "1" or (left.text, right.text) in (("3", "2"), ("2", "3"))
        is_usual |= operator.base != "e" and left.head == "name" and right.text == "2"
        return not (is_usual or (operator.is_negative and right.head not in (*BIG, "group")))
    if is_product:
        return not (operator.base == "e" and left.head == "number")
    if right.head not in ("name", "group"):
        return True
    is_plain_name = right.head == "name" and right.shape == "atom"
    return not is_exponential if left.head == "number" else not is_plain_name
