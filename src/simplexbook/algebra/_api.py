"""All that the rest of the package may import from the algebra, beside its public names."""

from ._advice import rounding
from ._check import Outcome, check
from ._deadline import LIMITS, OutOfTime, deadline
from ._derivation import judge_answer
from ._equations import check_consequence
from ._explain import BLANK, Feedback, counterexample, where_they_agree
from ._language.expansion import expanded
from ._language.extremes import Extreme
from ._language.floats import exact_values
from ._language.inputs import as_expression, as_relations
from ._language.magnitude import built
from ._language.syntax import Unsupported
from ._language.translate import standardize
from ._lowering import arrays, chance
from ._lowering.arrays import holds_notation
from ._lowering.lower import lower
from ._lowering.shapes import SCALAR, Shapes
from ._lowering.trees import rebuilt as with_args
from ._parser import Unreadable, Vocabulary, read_lines, read_numbers
from ._parser.declarations import Declared, read_declarations
from ._parser.equations import read_expression
from ._parser.errors import Span
from ._parser.functions import sigmoid
from ._parser.left_sides import is_new_name
from ._parser.numbers import Naming, ParsedArray, Side, Working, value_of
from ._parser.remarks import without_remarks
from ._parser.spelling import symbol_name
from ._parser.working import Side as WorkingSide
from ._parser.working import Statement, read_statements, relation
from ._patterns import find_pattern
from ._portable import from_data, to_data
from ._ranges import stated, stated_for, that_apply
from ._remembered import once
from ._search.fingerprints import fingerprints
from ._typesetter.layout import Line, html_given, html_text, latex_row, wrapping_math
from ._typesetter.notation import LATEX, PLAIN
from ._understood import html_in_entries, understood
from ._working import (
    Checked,
    Finding,
    Judge,
    Judged,
    Problem,
    SolutionReader,
    Status,
    claim_in_words,
    judge,
    judge_text,
    preview,
)
from ._working.minus_signs import Joined, best_joined, minus_refusal

__all__ = [
    "BLANK",
    "LATEX",
    "LIMITS",
    "PLAIN",
    "SCALAR",
    "Checked",
    "Declared",
    "Extreme",
    "Feedback",
    "Finding",
    "Joined",
    "Judge",
    "Judged",
    "Line",
    "Naming",
    "OutOfTime",
    "Outcome",
    "ParsedArray",
    "Problem",
    "Shapes",
    "Side",
    "SolutionReader",
    "Span",
    "Statement",
    "Status",
    "Unreadable",
    "Unsupported",
    "Vocabulary",
    "Working",
    "WorkingSide",
    "arrays",
    "as_expression",
    "as_relations",
    "best_joined",
    "built",
    "chance",
    "check",
    "check_consequence",
    "claim_in_words",
    "counterexample",
    "deadline",
    "exact_values",
    "expanded",
    "find_pattern",
    "fingerprints",
    "from_data",
    "holds_notation",
    "html_given",
    "html_in_entries",
    "html_text",
    "is_new_name",
    "judge",
    "judge_answer",
    "judge_text",
    "latex_row",
    "lower",
    "minus_refusal",
    "once",
    "preview",
    "read_declarations",
    "read_expression",
    "read_lines",
    "read_numbers",
    "read_statements",
    "relation",
    "rounding",
    "sigmoid",
    "standardize",
    "stated",
    "stated_for",
    "symbol_name",
    "that_apply",
    "to_data",
    "understood",
    "value_of",
    "where_they_agree",
    "with_args",
    "without_remarks",
    "wrapping_math",
]
