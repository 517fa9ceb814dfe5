"""The cases that public.py times, in groups.

A group is a module with `cases(seed)`, which yields them and prepares none, and `report`, which
prints their results. `trial.py` says what a case is, and `report.py` prints the tables.
"""

import sys
from pathlib import Path

# The browser's cases use the tests' server, and their lists of the book's exercises.
sys.path.insert(0, str(Path(__file__).resolve().parents[2] / "tests" / "support"))

GROUPS = ["numeric", "estimators", "symbolic", "data", "figures", "commands", "checks"]
