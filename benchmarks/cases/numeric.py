"""The numeric functions, on arrays and frames, against plain NumPy and SciPy and against a copy."""

from functools import partial
from statistics import geometric_mean, median
from typing import NamedTuple

import numpy as np
import pandas as pd
import peers

import simplexbook
from cases.plain import JOBS, Draw
from cases.report import print_table, print_worst, speed_up
from cases.trial import SMALL, TENFOLD, USUAL, Case, Trial, between

LEAD, NEAR_COPY, SMALL_CALL = 1.3, 1.3, 15e-6
OF_LABELS = ("one_hot", "smooth_labels", "label_to_continuous")
BASES = ("helmert_basis", "balance_basis")


class Setting(NamedTuple):
    size: str
    rows: int
    classes: int
    form: str = ""  # "float32", "frame", or neither: an array of float64

    def __str__(self):
        return f"{self.rows:,} × {self.classes:,} {self.form}".strip()


def settings(seed):
    """A small shape, three of about a million entries, and the middle one ten times as tall."""
    rng = np.random.default_rng(seed)
    small = Setting(SMALL, between(rng, 8, 64), between(rng, 3, 12))
    widths = [between(rng, *ends) for ends in [(2, 5), (6, 60), (61, 1000)]]
    few, some, many = (Setting(USUAL, between(rng, 700_000, 1_400_000) // K, K) for K in widths)
    return [
        *(small, small._replace(form="frame"), few, some, many),
        *(some._replace(form="float32"), some._replace(form="frame")),
        some._replace(size=TENFOLD, rows=10 * some.rows),
    ]


def applies(name, setting, middle):
    """Labels and bases have one precision, and a basis has no rows to trade for classes."""
    if name in BASES and setting.size != SMALL and setting.classes != middle:
        return False
    if name == "helmert_basis":
        return not setting.form
    return setting.form != "float32" or name not in OF_LABELS + BASES


def as_frame(array):
    if array.ndim == 2:
        return pd.DataFrame(array).add_prefix("part ")
    return pd.Series(array) if array.ndim == 1 else array


def prepare(seed, name, job_of, setting):
    dtype = "float32" if setting.form == "float32" else "float64"
    job = job_of(Draw(seed, setting.rows, setting.classes, dtype))
    given = [as_frame(a) if setting.form == "frame" else a for a in job.arrays]
    arrays = [np.asarray(each) for each in given]
    ours = partial(getattr(simplexbook, name), *given, **job.settings)
    answer = ours()
    output = np.asarray(answer[1] if isinstance(answer, tuple) else answer)
    largest = max([*arrays, output], key=lambda array: array.nbytes)
    agree = partial(peers.agree, dtype=dtype, is_ours=job.sign < 0)
    return Trial(ours, job.rivals(*arrays), agree, partial(largest.copy, "K"))


def cases(seed):
    drawn = settings(seed)
    for setting in drawn:
        for (name, way), job_of in JOBS.items():
            if applies(name, setting, middle=drawn[-1].classes):
                trial = partial(prepare, seed, name, job_of, setting)
                yield Case(name, way, str(setting), setting.size, trial)


def gap(case, result):
    if case.size == SMALL:
        return result.seconds / SMALL_CALL
    return min(LEAD / result.speed_up, result.copies / NEAR_COPY)


def cell(case, result):
    if case.size == SMALL:
        return f"{result.seconds * 1e6:.0f} µs"
    return speed_up(case, result) + "*" * (result.copies <= NEAR_COPY)


def report(results):
    title = f"Speed-up over the fastest plain rival; * is within {NEAR_COPY} times a copy:"
    print_table(title, results, gap, cell)
    if large := [result for case, result in results.items() if case.size != SMALL]:
        leads = [result.speed_up for result in large if result.speed_up >= LEAD]
        at_floor = sum(r.speed_up < LEAD and r.copies <= NEAR_COPY for r in large)
        mean = f", with a geometric mean of **{geometric_mean(leads):.2f}×**" if leads else ""
        print(
            f"\nOf {len(large)} large cases, {len(leads)} are at least {LEAD}× as fast{mean}. "
            f"Another {at_floor} are within {NEAR_COPY} times a copy, and "
            f"**{len(large) - len(leads) - at_floor}** are neither. The geometric mean of all is "
            f"{geometric_mean(result.speed_up for result in large):.2f}×."
        )
    if small := [result.seconds for case, result in results.items() if case.size == SMALL]:
        print(
            f"\nOf {len(small)} small calls, **{sum(each > SMALL_CALL for each in small)}** take "
            f"over {SMALL_CALL * 1e6:.0f} µs. The median is {median(small) * 1e6:.1f} µs."
        )
    print_worst(results, gap)
