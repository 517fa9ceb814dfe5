"""Time everything that tests/public_api.txt lists, and print the worst gap first.

python benchmarks/public.py numeric estimators
python benchmarks/public.py numeric --only logit "ilr*" --sizes small usual --seed 3 --details
python benchmarks/public.py estimators --only "ILRClassifier.*" "*.fit"

The shapes are drawn from the seed. A call runs on one thread, and is timed in CPU seconds. The exit
status is 1 if an answer differs from a rival's, or a verdict from the expected one.
"""

import argparse
import io
import platform
import sys
import time
import warnings
from contextlib import redirect_stdout
from dataclasses import replace
from fnmatch import fnmatchcase
from importlib import import_module

from cases import GROUPS
from timing import keep_freed_memory, limit_threads, positive, processor


def read_options():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    add, sizes = parser.add_argument, ["small", "usual", "tenfold"]
    add("groups", nargs="+", choices=GROUPS, metavar="GROUP", help="%(choices)s")
    add("--only", nargs="+", default=["*"], metavar="NAME", help="a name's end; * is a wildcard")
    add("--sizes", nargs="+", choices=sizes, default=sizes, metavar="SIZE", help="%(choices)s")
    add("--seed", type=positive, default=1, metavar="N", help="default: %(default)s")
    add("--rounds", type=positive, default=5, metavar="N", help="default: %(default)s")
    add("--details", action="store_true", help="print each case's times and rival as it ends")
    return parser.parse_args()


def is_chosen(case, options):
    is_named = any(fnmatchcase(f".{case.name}", f"*[. ]{pattern}") for pattern in options.only)
    return is_named and case.size in options.sizes


def measure(group, options):
    from cases.report import describe

    results = {}
    for case in group.cases(options.seed):
        if is_chosen(case, options):
            with redirect_stdout(io.StringIO()):
                result = case.prepare().measure(options.rounds, case.size == "tenfold")
            # The key lets go of the case's arrays and fitted models.
            results[replace(case, prepare=None)] = result
            if options.details:
                print(describe(case, result), flush=True)
    return results


def main():
    options, start, results = read_options(), time.perf_counter(), {}
    limit_threads(1, pin=False)
    keep_freed_memory()
    print(f"{processor()}, Python {platform.python_version()}, seed {options.seed}.")
    for name in options.groups:
        group = import_module(f"cases.{name}")
        with warnings.catch_warnings(action="ignore"):
            found = measure(group, options)
        group.report(found)
        results |= found
    if not results:
        sys.exit(f"No case of {', '.join(options.groups)} has such a name and size.")
    wrong = [(case, rival) for case, result in results.items() for rival in result.disagreeing]
    print(f"\nAnswers that differ: {len(wrong)}.")
    for case, rival in wrong:
        print(f"- {case.name} {case.way}; {case.setting}: {rival}")
    print(f"This took {time.perf_counter() - start:.0f} s.")
    sys.exit(bool(wrong))


if __name__ == "__main__":
    main()
