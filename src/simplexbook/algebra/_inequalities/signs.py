"""The signs that need no lemma: those of sums and products, and those that the claim implies."""

from collections.abc import Sequence
from contextlib import suppress

import sympy as sp

from .._language.cases import Choice
from .._language.syntax import OverRange, Stuck, arguments_of
from .._prover.atoms import Atoms
from .._prover.normal import learn_sign, normal_form
from .._prover.rational import substituted
from .._prover.sums import SumRules


class Signs(Atoms):
    """`Atoms` that also combine several known signs, and use both ends of a closed interval."""

    def is_positive(self, expr: sp.Expr, strictly: bool = True) -> bool:
        if expr.is_Mul and all(self.is_positive(factor, strictly) for factor in expr.args):
            return True
        if expr.is_Pow and expr.exp.is_Rational and self.is_positive(expr.base):
            return True
        if [expr] == self.inside(expr, "log") and self.is_positive(
            self[expr].args[0] - 1, strictly
        ):
            return True
        by_terms = expr.is_Add and all(self.is_positive(term, False) for term in expr.args)
        if by_terms and (not strictly or any(map(self.is_positive, expr.args))):
            return True
        return super().is_positive(expr, strictly)

    def _has_evident_sign(self, expr: sp.Expr, strictly: bool) -> bool:
        """If 0 ≤ t ≤ 1, then t is 1, or is u/(1 + u) for some u ≥ 0."""
        for leaf in self.inside(expr, "entry"):
            ends, u = self._bounds[leaf], sp.Dummy(nonnegative=True)
            if not (ends.lower_open or ends.upper_open or leaf.is_integer):
                with suppress(Stuck):
                    values = ends.upper, (ends.lower + ends.upper * u) / (1 + u)
                    cases = (substituted(expr, {leaf: value}) for value in values)
                    return all(self._has_evident_sign(case, strictly) for case in cases)
        return super()._has_evident_sign(expr, strictly)

    def has_value(self, expr: sp.Expr) -> bool:
        """Whether `expr` is real, and none of its divisors can be 0."""
        powers = (
            power for power in expr.atoms(sp.Pow) if not power.exp.is_Integer or power.exp < 0
        )
        return self.is_real(expr) and all(
            self.is_positive(base) or (exponent.is_Integer and self.is_positive(-base))
            for base, exponent in (power.args for power in powers)
        )

    def under_logs(self) -> list[sp.Expr]:
        return [atom.args[0] for atom in self._symbols if atom.kind == "log"]

    def known(self, indices: frozenset[sp.Idx]) -> list[sp.Expr]:
        """What was learned to be at least 0, and holds no other index than these."""
        return [e for e, _, needed in self._known_positive if needed | self.indices(e) <= indices]


def learn_domain(rules: SumRules, expr: sp.Basic, bound: Sequence[sp.Idx] = ()) -> None:
    """Where `expr` has a real value, each logarithm outside a case has a positive argument."""
    if isinstance(expr, OverRange):
        learn_domain(rules, expr.args[1], [*bound, expr.args[0]])
    elif not isinstance(expr, sp.Idx | sp.IndexedBase | Choice):
        for part in arguments_of(expr):
            learn_domain(rules, part, bound)
    if isinstance(expr, sp.log):
        factors = sp.Mul.make_args(expr.args[0])
        factors = [1 / factor if factor.as_base_exp()[1] == -1 else factor for factor in factors]
        unknown = [f for f in factors if not rules.atoms.is_positive(normal_form(f, rules), False)]
        for part in factors if len(unknown) < 2 else expr.args:
            if not rules.atoms.is_positive(normal_form(part, rules)):
                learn_sign(rules, part, True, bound)
