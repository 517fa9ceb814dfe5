"""The data sets, and `read_table` against pandas' `read_csv` on two tables of tables.py."""

import tempfile
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
from tables import tables

from cases.report import print_table, speed_up
from cases.trial import SMALL, TENFOLD, USUAL, Case, Trial, between
from simplexbook import datasets

LOADERS = "anes96 digits forensic_glass gpt2_logits penguins skye_lavas yeast"


def same_column(ours, frame):
    """Whether the column x2 agrees, in the rows that have no gap in a number or the label."""
    complete = frame.dropna(subset=[*frame.select_dtypes("number"), "kind"])
    return np.allclose(ours[0]["x2"], complete["x2"])


def reading(path, kind, rows):
    table, options = next(rest for name, *rest in tables(rows) if name == kind)
    table.to_csv(path, index=False, **options)
    rivals = {"read_csv": partial(pd.read_csv, path, **options)}
    return Trial(partial(datasets.read_table, path, "kind"), rivals, same_column)


def cases(seed):
    for name in LOADERS.split():
        yield Case(f"datasets.{name}", "", "Time", SMALL, partial(Trial, getattr(datasets, name)))
    rng = np.random.default_rng(seed)
    usual = between(rng, 50_000, 100_000)
    with tempfile.TemporaryDirectory() as folder:
        for size, rows in [(SMALL, between(rng, 100, 1000)), (USUAL, usual), (TENFOLD, 10 * usual)]:
            for kind in ("numeric", "mixed"):
                trial = partial(reading, Path(folder, "table.csv"), kind, rows)
                yield Case("datasets.read_table", kind, f"{rows:,} rows", size, trial)


def report(results):
    read = {case: result for case, result in results.items() if result.rival}
    print_table("Speed-up over `read_csv`:", read, lambda _, result: 1 / result.speed_up, speed_up)
    print_table("CPU time to load:", {case: r for case, r in results.items() if case not in read})
