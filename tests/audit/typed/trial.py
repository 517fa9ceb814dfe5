"""Make a typed claim, put it to `check_working` and to the judge, and name what came of it."""

import random
import time
import traceback
from contextlib import ExitStack, contextmanager
from unittest.mock import patch

from simplexbook.algebra import _check, _remembered
from simplexbook.algebra._equations import consequence
from simplexbook.algebra._inequalities.search import OrderSearch
from simplexbook.algebra._search.search import Search
from simplexbook.algebra._working import steps
from simplexbook.exercises import check_working
from simplexbook.exercises._feedback import own_working

from .claims import Claim, filled
from .facts import FAMILIES
from .judge import judge
from .printing import Printer

FAULTS = ("false proof", "unsound rule", "true wrong", "false tested", "crash")
SHORTFALLS = ("true refused", "true tested", "unjudged")
SOUND = ("true proved", "false refused")


def family_of(number):
    return list(FAMILIES)[number % len(FAMILIES)]


def generate(seed, number):
    """A claim, the judge's ruling on it, and a printer. Most near misses have shapes that fit."""
    rng = random.Random(f"{seed}:{number}")
    original = claim = Claim(filled(rng.choice(FAMILIES[family_of(number)]), rng))
    ruling = None
    for _ in range(6 * (rng.random() < 0.35)):
        ruling = judge(claim := original.near_miss(rng))
        if ruling.truth == "false" or rng.random() < 0.15:
            break
    ruling = ruling or judge(claim)
    fits = ruling.truth != "misshapen"
    return claim, ruling, Printer(claim, rng.random() < 0.5, not fits, fits and rng.random() < 0.4)


@contextmanager
def changed(changes):
    """The checker with these (owner, name, value) set, and with no outcome remembered."""
    _remembered._outcomes.cache_clear()
    with ExitStack() as stack:
        stack.callback(_remembered._outcomes.cache_clear)
        for change in changes:
            stack.enter_context(patch.object(*change))
        yield


def _agree(search, sample, scope, _):
    return (*search._sides(sample, sample.point, scope), True)


def _first_counterexample(search):
    return next(comparison for comparison in search.comparisons if not comparison.agree)


# To save time, most claims are checked with these. None of them can make a working right.
HURRIED = [
    (_check, "SECONDS_PER_STAGE", 1.0),
    (own_working, "cause", lambda *_: None),
    (steps, "missing_given", lambda *_: None),
    (Search, "counterexample", _first_counterexample),
]
# The search can veto a proof, and so hide an unsound rule. With these, it finds no fault.
NO_VETO_OF_STEPS = [
    (_check, "SECONDS_PER_STAGE", 0.5),
    *((kind, "_judge", _agree) for kind in (Search, OrderSearch)),
    *((kind, "try_small_cases", Search.find_a_point) for kind in (Search, OrderSearch)),
    *((kind, "try_hard_cases", lambda _: True) for kind in (Search, OrderSearch)),
]
NO_VETO_OF_EQUATIONS = [(consequence, "_refutation", lambda _: None)]


def outcome(claim, ruling, working, given, also_without_veto=True):
    """What came of the claim, and the checker's words."""
    mark = check_working(working, given)
    is_true = ruling.truth == "true"
    if ruling.truth == "empty":
        return "unjudged", str(mark)
    if is_true and mark.verdict == "wrong" and not ruling.has_gaps:
        return "true wrong", str(mark)
    if mark.verdict != "right":
        if ruling.truth == "false" and mark.verdict == "wrong" and also_without_veto:
            with changed(NO_VETO_OF_EQUATIONS if claim.above else NO_VETO_OF_STEPS):
                if check_working(working, given).proved:
                    return "unsound rule", str(mark)
        return "true refused" if is_true else "false refused", str(mark)
    if claim.above and mark.reading[0][1] != "supposed" and _is_false(claim.above[0], claim):
        return "false proof" if mark.reading[0][1] == "follows" else "false tested", str(mark)
    if is_true:
        return "true proved" if mark.proved else "true tested", ""
    return "false proof" if mark.proved else "false tested", str(mark)


def _is_false(above, claim):
    """Whether an equation that is supposed fails at some point that the givens allow."""
    return judge(claim.about(above.args[0])).truth == "false"


def trial(seed, number):
    start = judged = time.process_time()
    record = {"seed": seed, "number": number, "family": family_of(number), "outcome": "unjudged"}
    try:
        claim, ruling, printer = generate(seed, number)
        working, given = printer.working(), printer.given()
        record |= {"claim": str(claim), "working": working, "given": given, **ruling._asdict()}
        judged, record["outcome"] = time.process_time(), "crash"
        with changed(HURRIED * bool(number % 20)):
            found = outcome(claim, ruling, working, given, also_without_veto=number % 5 == 1)
        record["outcome"], record["message"] = found
    except Exception:
        record["message"] = traceback.format_exc(-4)
    return record | {
        "audit_seconds": round(judged - start, 3),
        "checker_seconds": round(time.process_time() - judged, 3),
    }
