"""The CPU time and the memory of `read_table`, against `pandas.read_csv` and the file's size.

python benchmarks/tables.py [ROWS]
"""

import sys
import tempfile
import time
import timeit
import tracemalloc
import warnings
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

from simplexbook.datasets import read_table


def tables(rows):
    """Each table's name and cells, and the options that write and read it."""
    rng = np.random.default_rng(0)
    exact = pd.DataFrame(rng.normal(size=(rows, 9))).add_prefix("x")
    exact["kind"] = rng.choice(["setosa", "versicolor", "virginica"], rows)
    numeric = exact.round(6)
    yield "numeric", numeric, {}
    yield "17 digits", exact, {}
    mixed = numeric.assign(
        x6=rng.choice(["Nord", "Süd", "Ost", "West", ""], rows),
        x7=rng.choice(["first visit", "second visit", "follow-up"], rows),
        x8=rng.integers(0, 5000, rows),
    )
    for name in ("x0", "x1", "kind"):
        mixed[name] = mixed[name].mask(rng.random(rows) < 0.02)
    yield "mixed", mixed, {"sep": ";", "decimal": ","}
    words = ["a", "bird", "was", "seen", "near", "the", "old", "nest,", "early", "late", "wet"]
    yield "free text", numeric.assign(note=list(map(" ".join, rng.choice(words, (rows, 8))))), {}
    answers = {f"x{k}": rng.choice(["yes", "no", "maybe", "often"], rows) for k in range(9)}
    yield "categories", numeric.assign(**answers), {}
    prices = [f"${price:,.2f}" for price in rng.uniform(0, 1e5, rows)]
    yield "a column of prices", numeric.assign(x0=prices), {}
    wide = pd.DataFrame(rng.normal(size=(500, 500)).round(6)).add_prefix("x")
    yield "500 × 500", wide.assign(kind=rng.choice(["a", "b"], 500)), {}


def main(rows=200_000):
    warnings.simplefilter("ignore", UserWarning)
    print("| Table | File | `read_csv` | `read_table` | Ratio | Peak memory |\n" + "|---" * 6 + "|")
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "table.csv")
        for name, table, options in tables(rows):
            table.to_csv(path, index=False, **options)
            calls = partial(pd.read_csv, path, **options), partial(read_table, path, "kind")
            rounds = [
                [timeit.timeit(call, timer=time.process_time, number=1) for call in calls]
                for _ in range(5)
            ]
            theirs, ours = np.min(rounds, axis=0)
            tracemalloc.start()
            read_table(path, "kind")
            peak, size = tracemalloc.get_traced_memory()[1], path.stat().st_size
            tracemalloc.stop()
            print(
                f"| {name} | {size / 1e6:.0f} MB | {theirs:.3f} s | {ours:.3f} s "
                f"| {ours / theirs:.1f} | {peak / size:.1f} × the file |"
            )


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
