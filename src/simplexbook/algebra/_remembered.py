"""Decide a claim once, however often it is asked and however it is spelled."""

from collections.abc import Callable, Hashable
from functools import lru_cache
from typing import Any, TypeVar

import sympy as sp

from ._language.claim import Claim
from ._language.syntax import OverRange, walk

T = TypeVar("T")


def once(key: Hashable, decide: Callable[[], T]) -> T:
    """`decide()`, worked out once for each `key`, unless a limit stops it."""
    if known := _outcomes(key):
        return known[0]
    outcome = decide()
    if not getattr(outcome, "stopped", False):
        known.append(outcome)
    return outcome


@lru_cache(maxsize=8192)
def _outcomes(key: Hashable) -> list[Any]:
    """A list that is empty for a new key."""
    return []


def as_read(claim: Claim) -> Hashable:
    """All that the search and the prover see of a claim. It is the same for a + b and 2(b + a)/2.

    Each reading binds new indices, so these are numbered in the order in which they are bound.
    """
    bound: dict[sp.Basic, Hashable] = {}

    def head(node: sp.Basic) -> Hashable:
        if isinstance(node, OverRange):
            bound.setdefault(node.args[0].label, (node.args[0].name, len(bound)))
        if isinstance(node, sp.Idx):
            return sp.Idx, bound.get(node.label, node.label), len(node.args)
        if isinstance(node, sp.Indexed):
            return node.base, node.rank
        is_leaf = isinstance(node, sp.IndexedBase) or not node.args
        return node if is_leaf else (node.func, len(node.args))

    return (
        tuple(head(node) for expr in claim.expressions for node in walk(expr)),
        tuple(fact.written for fact in claim.facts),
        tuple((variable, *limits) for variable, limits in claim.limits.items()),
        tuple(claim.sizes),
        frozenset(claim.labels),
        claim.lengths,
    )
