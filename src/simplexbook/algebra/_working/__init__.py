"""Judge a working, for the scratchpad, `check_working` and `Derivation` alike.

`steps` decides one step, `statements` says what each side of a working claims, and `text` settles
how a typed working is to be read.
"""

from .judged import Judged, Row
from .problem import Problem, SolutionReader
from .statements import judge
from .steps import Finding, Judge, Status
from .text import Checked, judge_text, preview
from .words import claim_in_words

__all__ = [
    "Checked",
    "Finding",
    "Judge",
    "Judged",
    "Problem",
    "Row",
    "SolutionReader",
    "Status",
    "claim_in_words",
    "judge",
    "judge_text",
    "preview",
]
