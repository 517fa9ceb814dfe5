"""Replace random variables, expectations, sets and cases, once arrays are written in entries."""

from collections.abc import Sequence

import sympy as sp
from sympy.core.function import AppliedUndef

from .._language.cases import Above, Choice, Vanishes
from .._language.syntax import Boxed, Hidden, Unsupported
from . import chance
from .arrays import holds_notation
from .chance import Bernoulli, Categorical, Distribution, Independent, Multinoulli, OneOf
from .definitions import name, subscripts
from .expectations import LABEL, Expectations, Law, complement
from .trees import names_in, open_indices, product, rebuilt, rewritten, total

_WIDEST_SET = 12
_ONLY = sp.Idx("_", (1, 1))


def without_chance(
    lines: Sequence[sp.Expr], given: Sequence[sp.Rel]
) -> tuple[list[sp.Expr], list[sp.Rel]]:
    if not holds_notation(*lines, *given):
        return list(lines), list(given)
    variables = _Variables(given)
    taken = names_in(*lines, *given)
    expectations = Expectations(variables.laws, variables.groups, variables.others, taken)

    def lowered(expr: sp.Basic) -> sp.Basic:
        return _without_cases(variables.as_whole_numbers(expectations(expr)))

    lines, facts = list(map(lowered, lines)), list(map(lowered, variables.others))
    ranges = variables.ranges + [fact for law in expectations.named for fact in _ranges_of(law)]
    facts = list(dict.fromkeys([*facts, *map(lowered, ranges)]))
    return _with_boxed_labels(lines, facts, variables.whole)


def _with_boxed_labels(lines: list, given: list, whole: set[str]) -> tuple[list, list]:
    """A scalar subscript is read as an index, which ℓ = −log q_y may not hold. So y becomes y₁."""
    everything = sp.Tuple(*lines, *given)
    places = [s for entry in everything.atoms(sp.Indexed) for s in entry.indices]
    boxed = whole & names_in(*places, *everything.atoms(sp.KroneckerDelta))
    boxed &= names_in(*(fact for fact in given if isinstance(fact, sp.Eq)))

    def in_a_box(expr: sp.Basic) -> sp.Basic:
        is_bound = isinstance(expr, sp.Ge | sp.Le) and not open_indices(expr)
        at = _ONLY if is_bound else 1
        boxes = {sp.Symbol(n, integer=True): Boxed(n, integer=True)[at] for n in boxed}
        return rewritten(expr, boxes.get)

    return list(map(in_a_box, lines)), list(map(in_a_box, given))


class _Variables:
    """The givens, sorted. `ranges` say what values the variables and their parameters can take."""

    def __init__(self, given: Sequence[sp.Rel]) -> None:
        self.laws: dict[str, Law] = {}
        self.groups: list[set[str]] = []
        self.others: list[sp.Rel] = []
        self.ranges: list[sp.Rel] = []
        self.whole: set[str] = set()
        self._labels: dict[str, sp.Expr] = {}
        for fact in given:
            self._add(_as_a_law(fact, given, self.laws))
        for group in self.groups:
            group |= {name(self._labels[each]) for each in group & self._labels.keys()}

    def _add(self, fact: sp.Rel) -> None:
        variable, statement = fact.args
        if not isinstance(
            statement, Distribution | Independent | OneOf | chance.OneHot | chance.Label
        ):
            self.others.append(fact)
            return
        own = subscripts(variable)
        is_general = len({s for s in own if isinstance(s, sp.Idx)}) == len(own)
        if not (isinstance(variable, sp.Symbol | sp.Indexed) and is_general):
            raise Unsupported(f"{variable} is not a variable, or every member of a family")
        if stray := set(open_indices(statement)) - set(own):
            raise Unsupported(f"the distribution of {variable} has the index {min(stray, key=str)}")
        match statement:
            case Independent():
                self.groups.append({name(variable), *(word.name for word in statement.args)})
            case OneOf():
                self._one_of(variable, statement.args)
            case chance.Label():
                self._between(variable, *statement.args)
            case chance.OneHot():
                self._one_hot(variable, *statement.args)
            case Multinoulli():
                label = self._one_hot(variable, own[-1] if own else None)
                self._random(label, Categorical(total(statement.args[0], own[-1])))
            case Bernoulli():
                self._one_of(variable, statement.args[1:] or [sp.S.Zero, sp.S.One])
                self._random(variable, statement)
            case Categorical():
                self._between(variable, *statement.args[0].args[1][1:])
                self._random(variable, statement)

    def _random(self, variable: sp.Expr, distribution: Distribution) -> None:
        if name(variable) in self.laws:
            raise Unsupported(f"{name(variable)} is given two distributions")
        self.laws[name(variable)] = Law(variable, distribution)
        self.ranges += _ranges_of(distribution)

    def _between(self, variable: sp.Expr, least: sp.Expr, greatest: sp.Expr) -> None:
        self.whole.add(name(variable))
        self.ranges += [_rel(variable, least, ">="), _rel(variable, greatest, "<=")]

    def _one_of(self, variable: sp.Expr, values: Sequence[sp.Expr]) -> None:
        if not all(value.is_Integer for value in values) or max(values) - min(values) > _WIDEST_SET:
            raise Unsupported(f"a set must hold whole numbers within {_WIDEST_SET} of each other")
        self._between(variable, min(values), max(values))
        skipped = (n for n in range(min(values), max(values)) if sp.Integer(n) not in values)
        self.ranges += [_rel(variable, n, "!=") for n in skipped]

    def _one_hot(self, entry: sp.Expr, k: sp.Expr) -> sp.Expr:
        """yₖ = δ(k, c), for a new label c. Return the label."""
        if not isinstance(k, sp.Idx):
            raise Unsupported(f"{entry} is one number, and only a vector can be one-hot")
        if name(entry) not in self._labels:
            members = tuple(index for index in subscripts(entry) if index != k)
            labels = Hidden(name(entry) + LABEL, integer=True)
            self._labels[name(entry)] = labels[members or _ONLY]
            self._between(labels[members or _ONLY], k.lower, k.upper)
            hot = sp.KroneckerDelta(k, labels[members or 1], evaluate=False)
            self.others.append(_rel(entry, hot, "=="))
        return self._labels[name(entry)]

    def as_whole_numbers(self, expr: sp.Basic) -> sp.Basic:
        """Declare each variable that takes whole values to be an integer."""

        def whole(node: sp.Basic) -> sp.Basic | None:
            is_named = isinstance(node, sp.Symbol | sp.IndexedBase) and node.name in self.whole
            return type(node)(node.name, integer=True) if is_named and not node.is_integer else None

        return rewritten(expr, whole)


def _ranges_of(distribution: Distribution) -> list[sp.Rel]:
    """Probabilities lie in [0, 1], and add up to 1. No given can bound one call of a function."""
    parameter = distribution.args[0]
    if parameter.has(AppliedUndef):
        return []
    if isinstance(distribution, Bernoulli):
        return [_rel(parameter, 0, ">="), _rel(parameter, 1, "<=")]
    return [_rel(parameter.args[0], 0, ">="), _rel(parameter, 1, "==")]


def _as_a_law(fact: sp.Rel, given: Sequence[sp.Rel], laws: dict[str, Law]) -> sp.Rel:
    """P(y = 1) = q gives the distribution of a y that takes two values. So does E[y] = q."""
    if not (event := _event(fact, given)):
        return fact
    variable, value = event
    stated = [other.rhs for other in given if other.lhs == variable]
    if name(variable) in laws or any(isinstance(said, Distribution) for said in stated):
        return fact
    sets = [set(said.args) for said in stated if isinstance(said, OneOf)] or [
        {value, other[1]}
        for rest in given
        if (other := _event(rest, given)) and other[0] == variable
        if (fact.rhs + rest.rhs).doit().expand() == 1 and other[1] != value
    ]
    if len(sets) != 1 or len(sets[0]) != 2 or value not in sets[0]:
        raise Unsupported(
            f"one probability does not say what else {variable} can be; "
            f"add a given such as {variable} ∈ {{0, 1}}"
        )
    return _rel(variable, Bernoulli(fact.rhs, value, *sets[0] - {value}), "==")


def _event(fact: sp.Rel, given: Sequence[sp.Rel]) -> tuple[sp.Expr, sp.Expr] | None:
    """The variable and the value whose probability this given states."""
    if not (fact.is_Equality and isinstance(fact.lhs, chance.Expectation)):
        return None
    inside = fact.lhs.args[0]
    if isinstance(inside, chance.Indicator) and inside.args[0].is_Equality:
        return inside.args[0].args
    sets = (other.rhs for other in given if other.lhs == inside and isinstance(other.rhs, OneOf))
    return (inside, sp.S.One) if any(set(values.args) == {0, 1} for values in sets) else None


def _rel(left: sp.Expr, right: sp.Expr | int, operator: str) -> sp.Rel:
    return sp.Rel(left, right, operator, evaluate=False)


def _without_cases(expr: sp.Basic) -> sp.Basic:
    def lowered(node: sp.Basic) -> sp.Basic | None:
        if not isinstance(node, chance.Relu | chance.Indicator | chance.Cases):
            return None
        parts = list(map(_without_cases, node.args))
        if isinstance(node, chance.Relu):
            return rebuilt(sp.Max(*sp.symbols("a b")), [sp.S.Zero, *parts])
        return _test(*parts) if isinstance(node, chance.Indicator) else _choice(parts)

    return rewritten(expr, lowered)


def _choice(parts: list[sp.Basic]) -> sp.Expr:
    values, conditions = parts[::2], parts[1::2]
    tests = list(map(_test, conditions))
    covered = _any([_test(condition, with_edge=True) for condition in conditions])
    if len(values) > len(tests):
        covered, tests = sp.S.One, [*tests, complement(_any(tests))]
    pairs = zip(tests, values, strict=True)
    return Choice(covered, *(part for pair in pairs for part in pair), evaluate=False)


def _any(tests: list[sp.Expr]) -> sp.Expr:
    return complement(product(list(map(complement, tests))))


def _test(condition: sp.Basic, with_edge: bool = False) -> sp.Expr:
    """1 where the condition holds, and 0 elsewhere. `with_edge` takes a real z > 0 as z ≥ 0."""
    if isinstance(condition, chance.Both | chance.Either):
        tests = [_test(part, with_edge) for part in condition.args]
        return product(tests) if isinstance(condition, chance.Both) else _any(tests)
    sign, (left, right) = condition.rel_op, condition.args
    if sign in ("==", "!="):
        is_equal = Vanishes(_minus(left, right), evaluate=False)
        return is_equal if sign == "==" else complement(is_equal)
    low, high = (left, right) if sign[0] == "<" else (right, left)
    if len(sign) == 2 or (with_edge and not (low.is_integer and high.is_integer)):
        return complement(Above(_minus(low, high), evaluate=False))
    return Above(_minus(high, low), evaluate=False)


def _minus(left: sp.Expr, right: sp.Expr) -> sp.Expr:
    return sp.Add(left, product([sp.S.NegativeOne, right]), evaluate=False)
