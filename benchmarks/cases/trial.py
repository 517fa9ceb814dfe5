"""A case, the trial that it prepares, and the result of timing that."""

import sys
import time
import tracemalloc
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial

import numpy as np
from sympy.core.cache import clear_cache
from timing import COPY, OURS, best_time, fastest, race

SMALL, USUAL, TENFOLD = SIZES = "small", "usual", "tenfold"
PATIENCE = 2  # seconds; a case whose rounds would take longer gets fewer
BATCH = 20  # calls between two readings of the clock, if a call takes microseconds


@dataclass
class Result:
    seconds: float
    rival: str | None = None
    rival_seconds: float | None = None
    copy_seconds: float | None = None
    peak_bytes: int | None = None
    disagreeing: list[str] = field(default_factory=list)
    waits: list[float] = field(default_factory=list)  # elapsed seconds, for another process

    @property
    def speed_up(self):
        return self.rival_seconds / self.seconds

    @property
    def copies(self):
        return self.seconds / self.copy_seconds


@dataclass
class Trial:
    """Calls without arguments. `agree` takes our answer and a rival's."""

    ours: Callable
    rivals: dict[str, Callable] = field(default_factory=dict)
    agree: Callable | None = None
    copy: Callable | None = None

    def disagreeing(self):
        answer = self.ours()
        return [name for name, rival in self.rivals.items() if not self.agree(answer, rival())]

    def measure(self, rounds, with_memory):
        """The best CPU times. Comparing the answers comes first, and does any compiling."""
        disagreeing = self.disagreeing()
        calls = {OURS: self.ours, **self.rivals} | ({COPY: self.copy} if self.copy else {})
        first = {key: best_time(call, time.process_time, 0) for key, call in calls.items()}
        batch = BATCH if first[OURS] < 1e-4 else 1
        more = min(rounds - 1, int(PATIENCE / sum(first.values())))
        batches = {key: partial(repeat, call, batch) for key, call in calls.items()}
        later = race(batches, more, 0, time.process_time)
        seconds = {key: min(first[key], later[key] / batch) for key in calls}
        rival, peak = fastest(seconds), peak_bytes(self.ours) if with_memory else None
        return Result(
            seconds[OURS], rival, seconds.get(rival), seconds.get(COPY), peak, disagreeing
        )


@dataclass
class Afresh:
    """For a call that would be remembered, or that uses up its input. `set_up` returns the call."""

    set_up: Callable
    is_expected: Callable = lambda answer: True

    def disagreeing(self):
        return [] if self.is_expected(self.set_up()()) else ["the expected verdict"]

    def ready(self):
        forget()
        return self.set_up()

    def measure(self, rounds, with_memory):
        disagreeing, times = self.disagreeing(), []
        while len(times) < rounds and sum(times) < PATIENCE:
            times.append(best_time(self.ready(), time.process_time, 0))
        peak = peak_bytes(self.ready()) if with_memory else None
        return Result(min(times), peak_bytes=peak, disagreeing=disagreeing)


@dataclass(frozen=True)
class Case:
    """`name` is as in tests/public_api.txt, without "simplexbook." and the signature.

    `way` tells apart the rows of one name, and `setting` heads the column. `also` holds the other
    pinned names that the call runs. `prepare` returns a `Trial`, or anything with its `measure`.
    """

    name: str
    way: str
    setting: str
    size: str
    prepare: Callable
    also: tuple[str, ...] = ()


def forget():
    """Empty SymPy's cache and our bounded ones. The others hold tables, such as the grammar."""
    clear_cache()
    for name, module in list(sys.modules.items()):
        for value in vars(module).values() if name.startswith("simplexbook.") else ():
            if hasattr(value, "cache_clear") and value.cache_info().maxsize:
                value.cache_clear()


def repeat(call, times):
    for _ in range(times):
        call()


def peak_bytes(call):
    """The most memory that a call holds at once, its result included, as Python traces it."""
    tracemalloc.start()
    try:
        call()
        return tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()


def between(rng, low, high):
    """A whole number from `low` to `high`, whose logarithm is uniform."""
    return int(np.exp(rng.uniform(np.log(low), np.log(high + 1))))
