"""What the benchmarks share: one thread, contenders that take turns, and Markdown tables."""

import argparse
import math
import os
import platform
import time
from pathlib import Path

OURS, COPY = ("ours", ""), ("copy", "")
HOPELESS = 1.5  # a form this many times slower than the fastest peer sits out after two rounds


def limit_threads(threads, pin=True):
    """Call this before importing any numerical library: most size their pools as they load."""
    for prefix in ["SIMPLEXBOOK", "NUMBA", "OMP", "OPENBLAS", "MKL"]:
        os.environ[f"{prefix}_NUM_THREADS"] = str(threads)
    os.environ["VECLIB_MAXIMUM_THREADS"] = os.environ["PJRT_NPROC"] = str(threads)
    if pin and hasattr(os, "sched_setaffinity"):
        os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[-threads:])


def keep_freed_memory():
    """Once it has freed a block this large, glibc reuses smaller ones and does not unmap them.

    Otherwise a peer's temporary arrays would cost it page faults, in some cases and not in others.
    """
    bytearray(31 * 2**20)


def best_time(call, clock=time.perf_counter, at_least=0.003):
    """The quickest of as many calls as fill `at_least` seconds, freeing the output included."""
    best, deadline = float("inf"), clock() + at_least
    while True:
        start = clock()
        call()
        end = clock()
        best = min(best, end - start)
        if end >= deadline:
            return best


def fastest(seconds):
    """The key of the fastest peer, or None."""
    return min((key for key in seconds if key not in (OURS, COPY)), key=seconds.get, default=None)


def race(calls, rounds, pause, clock):
    """Each call's best time. They take turns, and each round starts with a different one."""
    seconds, running = dict.fromkeys(calls, float("inf")), list(calls)
    for done in range(1, rounds + 1):
        for key in running:
            time.sleep(pause)
            seconds[key] = min(seconds[key], best_time(calls[key], clock))
        limit = seconds.get(fastest(seconds), math.inf) * HOPELESS * (2 if done == 1 else 1)
        rotated = running[1:] + running[:1]
        running = [key for key in rotated if key in (OURS, COPY) or seconds[key] < limit]
    return seconds


def duration(seconds):
    scale, unit = (1, "s") if seconds >= 0.1 else (1e3, "ms") if seconds >= 1e-4 else (1e6, "µs")
    shown = seconds * scale
    return f"{shown:.{2 if shown < 1 else 1 if shown < 10 else 0}f} {unit}"


def row(*cells):
    print("| " + " | ".join(cells) + " |", flush=True)


def header(*cells):
    print()
    row(*cells)
    print("|" + "---|" * len(cells), flush=True)


def processor():
    info = Path("/proc/cpuinfo")
    lines = info.read_text().splitlines() if info.exists() else []
    models = [line.partition(":")[2].strip() for line in lines if line.startswith("model name")]
    return models[0] if models else platform.processor() or platform.machine()


def positive(text):
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError(f"{text!r} is not a whole number of at least 1")
    return int(text)
