"""The value of a tree at a point. Derivatives are central differences, and E is a finite sum."""

import ast
import math
import operator
from decimal import Decimal
from itertools import pairwise, product

import numpy as np

from . import matrices as mx
from .letters import INDICES, LABEL, LETTERS, ONE_HOT
from .matrices import NEGLIGIBLE, ONE, alike, is_scalar, matrix, require

STEP = Decimal("1e-22")
ORDERS = {
    ast.Eq: operator.eq,
    ast.NotEq: operator.ne,
    ast.Lt: operator.lt,
    ast.LtE: operator.le,
    ast.Gt: operator.gt,
    ast.GtE: operator.ge,
}
OPERATORS = {
    ast.Add: lambda a, b: operator.add(*alike(a, b)),
    ast.Sub: lambda a, b: operator.sub(*alike(a, b)),
    ast.Mod: lambda a, b: operator.mul(*alike(a, b)),
    ast.Div: lambda a, b: operator.truediv(*alike(a, mx.cleaned(b))),
    ast.Mult: mx.times,
    ast.Pow: lambda a, n: np.linalg.matrix_power(a, int(n.item())) if len(a) == len(a.T) else a**n,
}
FUNCTIONS = {
    "exp": np.exp,
    "log": mx.log,
    "sqrt": lambda a: np.sqrt(mx.cleaned(a)),
    "abs": abs,
    "sigma": lambda a: 1 / (1 + np.exp(-a)),
    "tanh": lambda a: 1 - 2 / (1 + np.exp(2 * a)),
    "relu": lambda a: (a + abs(a)) / 2,
    "g": lambda a: a**3 / 7 - a * a / 3 + np.exp(a / 5),
    "dg": lambda a: 3 * a * a / 7 - 2 * a / 3 + np.exp(a / 5) / 5,
    "chi": lambda a: np.exp(np.cumsum(a)[::-1].reshape(a.shape) / 9) + a * a.sum() / 5,
    "depends": lambda a: matrix(np.exp(np.cumsum(a) / 9).sum() + (a * a).sum() ** 2 / 30),
    "max": lambda a, b: np.maximum(*alike(a, b)),
    "tr": lambda a: matrix(mx.square(a).trace()),
    "det": mx.determinant,
    "diag": mx.diag,
    "norm": lambda a: np.sqrt(matrix((a * a).sum())),
    "frobenius": lambda a: np.sqrt(matrix((a * a).sum())),
    "norm1": lambda a: matrix(abs(a).sum()),
    "inner": lambda a, b: require(a.shape == b.shape) or matrix((a * b).sum()),
    "softmax": lambda a: np.exp(a) / mx.sum_of_exponentials(a),
    "logsumexp": lambda a: mx.log(mx.sum_of_exponentials(a)),
    "ones": lambda size: matrix([[1]] * int(size.item())),
    "eye": lambda size: mx.eye(int(size.item())),
    "binom": lambda n, k: matrix(math.comb(_whole(n), _whole(k))),
    "delta": lambda j, k: matrix(int(j.item() == k.item())),
}
FOLDS = {"Sum": sum, "Prod": math.prod, "Max": max, "Min": min}


def _whole(a):
    if a.item() < 0 or a.item() % 1:
        raise ArithmeticError
    return int(a.item())


class Point:
    """`known` holds the letters' values. A letter that is known overrides its definition.

    Random variables that are not `independent` all rise and fall together.
    """

    def __init__(self, known, definitions, independent):
        self.known, self.definitions, self.independent = known, definitions, independent

    def at(self, **values):
        return Point(self.known | values, self.definitions, self.independent)

    def __call__(self, node):
        match node:
            case ast.Constant(number):
                return matrix(number)
            case ast.Name(name):
                return self.known[name] if name in self.known else self(self.definitions[name])
            case ast.UnaryOp(_, inside):
                return -self(inside)
            case ast.BinOp(left, op, right):
                return OPERATORS[type(op)](self(left), self(right))
            case ast.Attribute(inside, "T"):
                return self(inside).T
            case ast.Attribute(inside, "I"):
                return mx.inverse(self(inside))
            case ast.Subscript(inside):
                return self(inside)[self._place(node)].reshape(-1, 1)
            case ast.Compare():
                return matrix(int(self.holds(node)))
            case ast.IfExp(test, body, otherwise):
                return self(body if self.holds(test) else otherwise)
            case ast.Call(ast.Name(name), args) if name in FUNCTIONS:
                return FUNCTIONS[name](*map(self, args))
            case ast.Call(ast.Name(name), [index, body]) if name in FOLDS:
                count = int(self.known[INDICES[index.id]].item())
                terms = [self.at(**{index.id: matrix(n + 1)})(body) for n in range(count)]
                require(name == "Sum" or is_scalar(terms[0]))
                return FOLDS[name](terms)
            case ast.Call(ast.Name(name), args) if name in self.definitions:
                function = self.definitions[name]
                names = (parameter.arg for parameter in function.args.args)
                passed = dict(zip(names, map(self, args), strict=True))
                require(all(value.shape == self.known[n].shape for n, value in passed.items()))
                return self.at(**passed)(function.body)
        return getattr(self, f"_{node.func.id.lower()}")(*node.args)

    def holds(self, relation):
        """Whether it holds in every entry. A plain number stands for an array full of it."""
        if isinstance(relation, ast.BoolOp):
            return any(map(self.holds, relation.values))
        sides = relation.left, *relation.comparators
        left, right = map(self, sides)
        require(left.shape == right.shape or any(isinstance(s, ast.Constant) for s in sides))
        gap, scale = left - right, 1 + abs(left) + abs(right)
        gap = np.where(abs(gap) < NEGLIGIBLE * scale, 0, gap)
        return bool(ORDERS[type(relation.ops[0])](gap, 0).all())

    def _place(self, entry):
        """Slices for an entry of a vector or a matrix, or for a row."""
        shape = self(entry.value).shape
        at = [self(index) for index in getattr(entry.slice, "elts", [entry.slice])]
        require(all(map(is_scalar, at)))
        at = [0] * (shape[0] == 1 < shape[1]) + [_whole(n) - 1 for n in at]
        require(len(at) <= 2 and all(0 <= n < size for n, size in zip(at, shape, strict=False)))
        return tuple(slice(n, n + 1) for n in at)

    def _slopes(self, value, variable):
        """The derivative of `value(point)` in each entry of a letter, or in one entry."""
        name = variable if isinstance(variable, ast.Name) else variable.value
        here = self(name)
        places = np.ndindex(here.shape) if name is variable else [self._place(variable)]
        for place in places:
            step = 0 * here
            step[place] = STEP
            ahead, behind = (value(self.at(**{name.id: here + way * step})) for way in (1, -1))
            yield (ahead - behind) / (2 * STEP)

    def _derivative(self, value, variable, flip=False):
        """A gradient has its variable's shape, and a Jacobian has a row for each output."""
        slopes, by = list(self._slopes(value, variable)), self(variable)
        if is_scalar(by):
            return slopes[0]
        if is_scalar(slopes[0]):
            return np.array(slopes).reshape(by.shape)
        require(1 in by.shape and 1 in slopes[0].shape)
        jacobian = np.hstack([slope.reshape(-1, 1) for slope in slopes])
        return jacobian.T if flip or len(slopes[0]) == 1 else jacobian

    def _diff(self, body, variable):
        return self._derivative(lambda point: point(body), variable)

    def _grad(self, body, variable):
        return self._derivative(lambda point: point(body), variable, flip=True)

    def _hess(self, body, variable):
        return self._derivative(lambda point: point._diff(body, variable), variable)

    def _e(self, body):
        return sum(chance * point(body) for chance, point in self._worlds())

    _p = _e

    def _cov(self, a, b):
        means = self._e(a), self._e(b)
        return sum(c * mx.times(w(a) - means[0], (w(b) - means[1]).T) for c, w in self._worlds())

    def _var(self, a):
        return self._cov(a, a)

    def _worlds(self):
        """Each variable is a function of a uniform number: its own, or one for them all."""
        names = [name for name in self.known if name in LETTERS and LETTERS[name].law]
        cuts = {(name, n): ends for name in names for n, ends in enumerate(self._cuts(name))}
        sources = [[key] for key in cuts] if self.independent else [list(cuts)]
        pieces = [
            [
                (high - low, {key: sum(cut <= low for cut in cuts[key]) for key in keys})
                for low, high in pairwise(sorted({0, ONE}.union(*(cuts[key] for key in keys))))
            ]
            for keys in sources
        ]
        for world in product(*pieces):
            drawn = {key: outcome for _, part in world for key, outcome in part.items()}
            values = {name: self.outcome(name, drawn) for name in names}
            yield math.prod(chance for chance, _ in world), self.at(**values)

    def _cuts(self, name):
        chances = self.known[LETTERS[name].law].ravel()
        return [np.cumsum(chances)[:-1]] if name in (LABEL, ONE_HOT) else [[1 - c] for c in chances]

    def outcome(self, name, drawn):
        count = len(self.known[LETTERS[name].law])
        if name in (LABEL, ONE_HOT):
            label = drawn[name, 0]
            return matrix(label + 1) if name == LABEL else mx.eye(count)[:, [label]]
        return matrix([[drawn[name, n]] for n in range(count)])
