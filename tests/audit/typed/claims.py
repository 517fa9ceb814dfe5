"""A typed claim is a few statements in Python's syntax. They are parsed, and never run.

| Written | Is |
|---|---|
| `a*b`, `a % b`, `a.T`, `a.I`, `a[j, k]` | a product, ⊙, a transpose, an inverse, an entry |
| `F = …`, `f = lambda z: …` | a definition |
| `g(a)`, `dg(a)`, `L = depends(z)` | unspecified functions: of each entry, or of all of z |
| `chi(u)` | an unspecified vector, each entry of which depends on all of u |
| `given(j != k)`, `independent()` | other givens, beside those in `letters.py` |
| `above(s*s == s)`, `root(s=0)` | an equation that is supposed, and one of its solutions |
| the last statement | the claim |
| `M1`, `V2`, … | a random formula from `HOLES`. The same name is the same formula |
"""

import ast
import re
from copy import deepcopy

from .letters import FAMILY, INDICES, LETTERS, SIZES
from .values import FOLDS

# No hole holds C, z, x or w, so these are for derivatives. MC and VZ hold C and z.
HOLES = {
    "M": "A; B; S; Lambda; Sigma; M0.T; M0*M0; M0+M0; V0*V0.T; diag(V0); M0%M0; A+a*eye(K); W.T*W",
    "V": "u; v; c; p; M0*V0; V0%V0; V0-V0; R0*V0; softmax(V0); exp(u); diag(M0); ones(K); W.T*mu",
    "R": "s; a; t; 2; inner(V0, V0); tr(M0); V0.T*V0; s*s-1; theta-s",
    "POS": "c; p; q; exp(u); softmax(v); c%q; c+h",
    "DIST": "p; q; softmax(u); softmax(A*v)",
    "NK": "Z; Y; X*W; beta*V0.T; Z*M0; softmax(Z); Z%Y",
    "MC": "C; C.T; M0*C; C*M0; C+M0; C.T*C; C%M0; C.I",
    "VZ": "z; M0*z; z%V0; exp(z); softmax(z); z-V0; tanh(z); g(z); sigma(A*z)",
}
DERIVATIVES = ("diff", "grad", "hess")
_SWAPS = [
    [ast.Add, ast.Sub],
    [ast.Mult, ast.Mod],
    [ast.LtE, ast.Lt, ast.GtE, ast.Eq],
    [ast.GtE, ast.Gt, ast.LtE, ast.Eq],
    [ast.Lt, ast.LtE, ast.Gt],
    [ast.Gt, ast.GtE, ast.Lt],
    [ast.Eq, ast.NotEq],
]
_RELATIVES = [
    ["Max", "Min", "Sum"],
    ["diff", "grad"],
    ["E", "Var"],
    ["norm", "norm1"],
    ["tr", "det"],
    ["exp", "sigma", "tanh", "relu", "abs"],
    ["g", "dg"],
]


def filled(template, rng, depth=0):
    chosen = {}

    def fill(hole):
        if hole[2] == "0" or hole[0] not in chosen:
            options = HOLES[hole[1]].split("; ")
            options = options if rng.random() < 0.5 - depth / 3 else options[:4]
            chosen[hole[0]] = f"({filled(rng.choice(options), rng, depth + 1)})"
        return chosen[hole[0]]

    return re.sub(rf"\b({'|'.join(HOLES)})(\d)\b", fill, template)


class Claim:
    def __init__(self, source):
        self.tree = ast.parse(source)
        *others, last = self.tree.body
        self.relation = last.value
        self.definitions = {s.targets[0].id: s.value for s in others if isinstance(s, ast.Assign)}
        calls = [s.value for s in others if isinstance(s, ast.Expr)]
        self.given, self.above, self.roots, self.independent = (
            [call for call in calls if call.func.id == name]
            for name in ("given", "above", "root", "independent")
        )
        self.names = {node.id for node in ast.walk(self.tree) if isinstance(node, ast.Name)}
        self.names |= {node.arg for node in ast.walk(self.tree) if isinstance(node, ast.arg)}
        for _ in range(2):
            self.names |= {n for x in self.names & LETTERS.keys() for n in LETTERS[x].needs.split()}
        self.letters = sorted(self.names & LETTERS.keys())
        self.sizes = {size for name in self.letters for size in LETTERS[name].shape}
        self.sizes |= {INDICES.get(name, name) for name in self.names} & set(SIZES)

    def __str__(self):
        return ast.unparse(self.tree).replace("\n", "; ")

    def about(self, relation):
        """Another claim under the same givens, with no equation above it."""
        solving = [*self.above, *self.roots]
        kept = [statement for statement in self.tree.body[:-1] if statement.value not in solving]
        return Claim(ast.unparse([*kept, ast.Expr(relation)]))

    def near_miss(self, rng):
        """The claim with one slip in it, or without one of its givens."""
        tree = deepcopy(self.tree)
        optional = [*self.given, *self.independent]
        if optional and rng.random() < 0.35:
            dropped = rng.choice(optional)
            return Claim(ast.unparse([s for s in self.tree.body if s.value is not dropped]))
        relation = tree.body[-1].value
        slips = [(node, new) for node in _changeable(relation) for new in _slips(node, rng)]
        if rng.random() < 0.25 and (letters := sorted(_plain_letters(relation))):
            old = rng.choice(letters)
            return Claim(re.sub(rf"\b{old}\b", _relative(old, rng), str(self)))
        old, new = rng.choice(slips)

        class Slip(ast.NodeTransformer):
            def visit(self, node):
                return new if node is old else self.generic_visit(node)

        return Claim(ast.unparse(Slip().visit(tree)))


def free_indices(node):
    if isinstance(node, ast.Call) and node.func.id in FOLDS:
        return free_indices(node.args[1]) - {node.args[0].id}
    own = {node.id} & INDICES.keys() if isinstance(node, ast.Name) else set()
    return own.union(*map(free_indices, ast.iter_child_nodes(node)))


def _plain_letters(node):
    names = {part.id for part in ast.walk(node) if isinstance(part, ast.Name)} & LETTERS.keys()
    return {name for name in names if not LETTERS[name].law and name != FAMILY}


def _relative(name, rng):
    """Another letter of the same kind and shape, whatever its givens."""
    if name in INDICES:
        return rng.choice([other for other in INDICES if INDICES[other] == INDICES[name]])
    alike = [n for n, x in LETTERS.items() if x.shape == LETTERS[name].shape and not x.law]
    return rng.choice([other for other in alike if other != FAMILY])


def _changeable(node):
    """Each part, but for a bound index, a derivative's variable, a size and an exponent."""
    yield node
    match node:
        case ast.Call(ast.Name(name), args):
            inside = args[1:] if name in FOLDS else args[:1] if name in DERIVATIVES else args
            parts = [] if name in ("ones", "eye") else inside
        case ast.BinOp(base, ast.Pow()):
            parts = [base]
        case _:
            parts = [part for part in ast.iter_child_nodes(node) if isinstance(part, ast.expr)]
    for part in parts:
        yield from _changeable(part)


def _slips(node, rng):
    def swapped(op):
        return [new() for row in _SWAPS if row[0] is type(op) for new in row[1:]]

    match node:
        case ast.Compare(left, [op], right) if not isinstance(op, ast.Eq):
            yield from (ast.Compare(left, [new], right) for new in swapped(op) * 2)
        case ast.BoolOp(_, choices):
            yield from choices * 2
        case ast.BinOp(left, op, right) if not isinstance(op, ast.Pow):
            yield from (ast.BinOp(left, new, right) for new in swapped(op))
            yield rng.choice([left, right])
            yield from [ast.BinOp(right, op, left)] * isinstance(op, ast.Mult | ast.Sub | ast.Div)
        case ast.Attribute(inside) | ast.UnaryOp(_, inside):
            yield from [inside] * 2
        case ast.Tuple(subscripts):
            yield ast.Tuple(subscripts[::-1])
        case ast.Constant(number):
            yield ast.Constant(number + 1)
        case ast.Call(ast.Name(name), args):
            others = [other for row in _RELATIVES if name in row for other in row if other != name]
            yield from (ast.Call(ast.Name(other), args, []) for other in others[:2])
        case ast.Name(name) if name in INDICES or _plain_letters(node):
            yield ast.Name(_relative(name, rng))
            yield from [ast.Attribute(node, "T")] * (name in ("A", "B", "C", "Q"))
