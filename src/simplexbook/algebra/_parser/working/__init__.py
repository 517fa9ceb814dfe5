"""Read a working: chains of sides joined by =, ≤, <, ≥ or >, and equations under one another.

1. `words`  takes off the words and `asides`, and notes on a `page` where each stood
2. `names`  finds the first sides that only name their chain, among those with the `forms` of one
3. `drafts` adds what those define to the givens, or puts it in their place by `substitution`
4. `sides`  reads what is left, in the symbols that the givens declare or that are inferred
"""

from .drafts import draft
from .forms import is_a_derivative
from .page import Link
from .sides import Draft, Side, Statement, one_line, read_statements, relation, unnamed

__all__ = [
    "Draft",
    "Link",
    "Side",
    "Statement",
    "draft",
    "is_a_derivative",
    "one_line",
    "read_statements",
    "relation",
    "unnamed",
]
