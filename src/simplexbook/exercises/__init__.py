"""Exercises: what is asked, how an answer is marked, and what the reader is told.

An exercise is declared once, in its chapter, and `check` marks an answer to it. A blank is written
`...`. Each check reports a blank and raises nothing, so "Run All" goes on.
"""

from ._checks import check_function, check_value, check_wrong_line, text_says
from ._feedback.own_working import check_working
from ._folding import solution
from ._kinds.algebra import Algebra
from ._kinds.choices import Choice, WrongLine
from ._kinds.code import Code
from ._kinds.exercise import check
from ._kinds.numbers import Number, fresh
from ._kinds.solve import Solve

__all__ = [
    "Algebra",
    "Choice",
    "Code",
    "Number",
    "Solve",
    "WrongLine",
    "check",
    "check_function",
    "check_value",
    "check_working",
    "check_wrong_line",
    "fresh",
    "solution",
    "text_says",
]
