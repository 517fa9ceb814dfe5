"""Sweep the number of classes K, timing our functions beside other libraries and a plain copy.

python -m pip install -r benchmarks/requirements.txt
python benchmarks/kernels.py
python benchmarks/kernels.py --only softmax ilr --classes 40 777 --entries 5000000 --details

It prints the table of docs/speed.md. Every answer is checked against NumPy's in float64, and the
exit status is 1 if one of ours differs.
"""

import argparse
import platform
import sys
import time
from dataclasses import dataclass
from functools import partial
from importlib.metadata import distributions
from statistics import geometric_mean
from typing import NamedTuple

from timing import (
    COPY,
    OURS,
    duration,
    fastest,
    header,
    keep_freed_memory,
    limit_threads,
    positive,
    processor,
    race,
    row,
)

FUNCTIONS = [
    "softmax",
    "log_softmax",
    "categorical_loglik_and_grad",
    "bernoulli_loglik_and_grad",
    "ilr",
    "ilr_inv",
    "continuous_to_label",
]
MASKABLE = FUNCTIONS[:3]
# Both sides of each change of layout, at 60 and 120, and rows that fill their last lanes or do not.
CLASSES = [2, 3, 10, 40, 64, 100, 130, 161, 256, 777, 1000, 50_257]
DTYPES = ["float64", "float32"]
CLEAR_LEAD, NEAR_COPY = 1.5, 1.3
CLOSEST = 3  # how many of the narrowest leads to spell out


class Case(NamedTuple):
    name: str
    classes: int
    dtype: str

    def __str__(self):
        return f"{self.name}, K = {self.classes:,}, {self.dtype}"


@dataclass
class Result:
    seconds: dict[tuple[str, str], float]
    disagreeing: list[tuple[str, str]]

    @property
    def speed_up(self):
        return self.seconds[fastest(self.seconds)] / self.seconds[OURS]

    @property
    def copies(self):
        return self.seconds[OURS] / self.seconds[COPY]

    def __str__(self):
        peer = fastest(self.seconds)
        return (
            f"{self.speed_up:.2f}× as fast as {label(peer)}, {duration(self.seconds[OURS])} "
            f"against {duration(self.seconds[peer])}; {self.copies:.2f} times a copy"
        )


def measure(case, libraries, options):
    import peers

    import simplexbook

    shape = max(1, round(options.entries / case.classes)), case.classes
    arguments = peers.inputs(case.name, shape, case.dtype, options.masked)
    ours = partial(getattr(simplexbook, case.name), *arguments)
    calls = {
        (library, form): call
        for library, forms in libraries.items()
        for form, call in forms(case.name, *arguments).items()
    }
    calls[OURS] = ours
    wanted = peers.reference(case.name, *arguments)
    wrong = [
        key
        for key, call in calls.items()
        if not peers.agree(call(), wanted, case.dtype, key == OURS)
    ]
    calls[COPY] = arguments[0].copy
    # A library's idle threads spin for a while, which would slow the next contender.
    pause = 0.03 if options.threads > 1 else 0
    clock = time.process_time if options.cpu_time else time.perf_counter
    return Result(race(calls, options.rounds, pause, clock), wrong)


def label(key):
    library, form = key
    return f"{library} ({form})" if form else library


def print_setting(options, missing):
    packages = ["numba", "numpy", "scipy", "scikit-learn", "scikit-bio", "torch", "jax"]
    found = [next(iter(distributions(name=package)), None) for package in packages]
    clock = "CPU" if options.cpu_time else "elapsed"
    print(
        f"{processor()}. Threads: {options.threads}. About {options.entries:,} entries in each "
        f"array. Best {clock} time of {options.rounds} rounds."
    )
    versions = ", ".join(f"{package.name} {package.version}" for package in found if package)
    print(f"Python {platform.python_version()}, {versions}.")
    for library, package in missing.items():
        print(f"{library} is missing, so is not timed. Install it: python -m pip install {package}")


def print_summary(results, names):
    means = [
        [
            geometric_mean(r.speed_up for c, r in results.items() if (c.name, c.dtype) == (name, d))
            for d in DTYPES
        ]
        for name in names
    ]
    row("mean", *(" / ".join(f"{mean:.1f}" for mean in pair) for pair in means))
    mean = geometric_mean(result.speed_up for result in results.values())
    close = [result for result in results.values() if result.speed_up < CLEAR_LEAD]
    at_floor = sum(result.copies <= NEAR_COPY for result in close)
    print(
        f"\nThe geometric mean of all {len(results)} cases is **{mean:.2f}×**. Below "
        f"{CLEAR_LEAD}×: {len(close)}, with {at_floor} of them within\n{NEAR_COPY} times a plain "
        "copy of the input. The lowest:"
    )
    print_cases(dict(sorted(results.items(), key=lambda item: item[1].speed_up)[:CLOSEST]))


def print_cases(results):
    print("", *(f"- {case}: {result}" for case, result in results.items()), sep="\n")


def classes(text):
    if positive(text) < 2:
        raise argparse.ArgumentTypeError("a row needs at least 2 classes")
    return int(text)


def read_options():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    add = parser.add_argument
    add("--only", nargs="+", choices=FUNCTIONS, metavar="NAME", help="%(choices)s")
    add("--classes", nargs="+", type=classes, default=CLASSES, metavar="K", help="%(default)s")
    add("--entries", type=positive, default=1_000_000, metavar="N", help="default: %(default)s")
    add("--rounds", type=positive, default=5, metavar="N", help="default: %(default)s")
    add("--threads", type=positive, default=1, metavar="N", help="default: %(default)s")
    add("--masked", action="store_true", help="put a logit of -inf in each row")
    add("--without-numba", action="store_true", help="time the back end of plain NumPy")
    add("--cpu-time", action="store_true", help="for a busy machine: leave out time spent waiting")
    add("--details", action="store_true", help="list every case's times and fastest peer")
    options = parser.parse_args()
    options.only = options.only or (MASKABLE if options.masked else FUNCTIONS)
    if options.masked and not set(options.only) <= set(MASKABLE):
        parser.error(f"--masked applies only to {', '.join(MASKABLE)}")
    return options


def main():
    options, start = read_options(), time.perf_counter()
    limit_threads(options.threads)
    keep_freed_memory()
    if options.without_numba:
        sys.modules["numba"] = None
    import peers

    libraries, missing = peers.libraries(options.threads)
    print_setting(options, missing)
    print(f"\nSpeed-up over the fastest peer, {' / '.join(DTYPES)}:")
    header("K", *(f"`{name}`" for name in options.only))
    results = {}
    for K in options.classes:
        pairs = [[Case(name, K, dtype) for dtype in DTYPES] for name in options.only]
        results |= {case: measure(case, libraries, options) for pair in pairs for case in pair}
        row(f"{K:,}", *(" / ".join(f"{results[c].speed_up:.2f}" for c in pair) for pair in pairs))
    print_summary(results, options.only)
    if options.details:
        print_cases(results)
    wrong = [(case, key) for case, result in results.items() for key in result.disagreeing]
    print(f"\nAnswers that differ from NumPy's in float64: {len(wrong)}.")
    for case, key in wrong:
        print(f"- {case}: {label(key)}")
    seconds = f"{time.perf_counter() - start:.0f} s, and {time.process_time():.0f} s of CPU time"
    print(f"This took {seconds}.")
    sys.exit(any(key == OURS for _, key in wrong))


if __name__ == "__main__":
    main()
