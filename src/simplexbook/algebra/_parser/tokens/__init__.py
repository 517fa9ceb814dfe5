"""Rewrite the tokens into the few forms that the grammar knows. `RULES` gives the order."""

from collections.abc import Callable

from ..scanner import Token, scan
from ..vocabulary import Vocabulary
from . import arrays, brackets, conditions, doubts, extremes, latex, python, subscripts
from .brackets import at, closing

__all__ = ["at", "closing", "tokenize"]

# Each rule returns a list or raises Unreadable. They run in this order.
RULES: tuple[Callable[[list[Token], Vocabulary], list[Token]], ...] = (
    doubts.resolve_pi,  # first, while every name is still one that was typed
    arrays.join_sign_tags,  # before bars are paired: one that follows a sign would open
    conditions.cases_as_calls,
    conditions.bars_as_calls,
    latex.matrices_as_lists,  # this and the next add brackets, so they come before the pairing
    subscripts.brace_worded_limits,
    doubts.drop_gaps,
    brackets.pair_brackets,  # every later rule relies on matched brackets
    extremes.extremes_as_operators,
    extremes.chains_as_limits,  # before the next, which would read 1 ≤ k as a test
    conditions.tests_as_calls,
    conditions.positive_parts,
    arrays.resolve_sigmas,  # before the next, for the T of Σ_{t=1}^T
    arrays.join_primes,
    arrays.transposes_as_marks,
    arrays.join_upper_tags,
    arrays.join_zero_tags,
    arrays.lower_tags_first,
    doubts.refuse_remainders,
    doubts.refuse_dots,
    doubts.refuse_doubtful_numbers,
    doubts.refuse_doubtful_bases,
    python.methods_as_calls,
    python.loops_as_limits,  # looks for q[k] as it was typed, so it comes before brace_subscripts
    latex.overs_as_fractions,
    latex.brace_arguments,
    conditions.binomials_as_calls,
    subscripts.brace_subscripts,
    doubts.refuse_equation_numbers,  # looks for where a factor begins
)


def tokenize(text: str, vocabulary: Vocabulary) -> list[Token]:
    tokens = scan(text, vocabulary)
    for rule in RULES:
        tokens = rule(tokens, vocabulary)
    return tokens
