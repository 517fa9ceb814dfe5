"""What two threads gain the kernels, and what compiling them costs a new process.

.venv/bin/python benchmarks/costs.py
"""

import os
import subprocess
import sys
import tempfile
from functools import partial

from kernels import FUNCTIONS
from peers import inputs
from timing import best_time, header, row

import simplexbook

LARGE = 5_000_000, 10
FIRST_CALL = """
import time, numpy as np, simplexbook as sb
x, labels = np.full({shape}, 0.5), np.zeros({shape}[0], int)
more = {{"cat": [labels], "ber": [x], "con": [x.shape[1] + 1]}}.get("{name}"[:3], [])
sb.{name}(x, *more)
print(time.process_time())
"""


def gain_of_two_threads(name):
    call = partial(getattr(simplexbook, name), *inputs(name, LARGE, "float64"))
    times = {"1": [], "2": []}
    for _ in range(9):
        for threads, found in times.items():
            os.environ["SIMPLEXBOOK_NUM_THREADS"] = threads
            found.append(best_time(call))
    return min(times["1"]) / min(times["2"])


def first_calls(name, shape):
    """CPU seconds to start Python, import and call: with an empty cache, then with a full one."""
    with tempfile.TemporaryDirectory() as cache:
        for _ in range(2):
            command = [sys.executable, "-c", FIRST_CALL.format(name=name, shape=shape)]
            yield float(
                subprocess.check_output(command, env=os.environ | {"NUMBA_CACHE_DIR": cache})
            )


if __name__ == "__main__":
    header("", "Two threads", "Cold, s", "Warm, s", "Cold at K = 60, s")
    for name in FUNCTIONS:
        gain = gain_of_two_threads(name)
        starts = [*first_calls(name, (100, 3)), max(first_calls(name, (10_000, 60)))]
        row(f"`{name}`", f"{gain:.2f}×", *(f"{seconds:.1f}" for seconds in starts))
