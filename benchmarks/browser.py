"""How long a reader waits for the browser's Python, and for a check of each of the book's answers.

python benchmarks/browser.py            in Chromium
python benchmarks/browser.py firefox
python benchmarks/browser.py --matrices    only the steps with matrices, in the scratchpad
"""

import argparse
import json
import os
import statistics
import sys
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

import psutil

from simplexbook.exercises._web.respond import respond
from simplexbook.publish.browser import chromium

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "tests" / "support"))

from book_exercises import EXERCISES
from firefox import firefox
from python_page import ASK, START, hosted, marking, write_page

VISITS = 5
# Each has its givens, and then its lines.
MATRIX_WORKINGS = [
    ("", "∇_w ‖X w - y‖^2", "∇_w (w^T X^T X w - 2 y^T X w + y^T y)", "2 X^T (X w - y)"),
    ("", "∇_x x^T A x", "A x + A^T x", "(A + A^T) x"),
    ("", "tr(A B C)", "tr(C A B)", "tr(B^T A^T C^T)"),
    ("Z = X W; Q = softmax(Z); P 1 = 1", "∇_W tr(P^T log Q)", "X^T (P - Q)", "X^T P - X^T Q"),
    ("q = softmax(z)", "∇^2_z logsumexp(z)", "∂q/∂z", "diag(q) - q q^T"),
    (
        "q = σ(X w)",
        "∇_w (-y^T log q - (1 - y)^T log(1 - q))",
        "X^T ((1 - y) ⊙ q - y ⊙ (1 - q))",
        "X^T (q - y)",
    ),
    ("q = σ(X w)", "∂/∂w (X^T (q - y))", "X^T diag(q ⊙ (1 - q)) X"),
    ("h = tanh(W x)", "∇_W v^T h", "(v ⊙ (1 - h ⊙ h)) x^T"),
    ("S is symmetric; S is invertible", "∇_m (x - m)^T S^-1 (x - m)", "-2 S^-1 (x - m)"),
    ("", "∇_W ‖X W - Y‖_F^2", "2 X^T (X W - Y)", "2 X^T X W - 2 X^T Y"),
]


@contextmanager
def chromium_page():
    with chromium() as browser:
        yield browser.new_page()


def answers(data):
    """The solution and the first known mistake."""
    if data["kind"] == "number":
        posed = data["rounds"][0]
        values = [posed["expected"], *(values for values, _ in posed["mistakes"][:1])]
        return [", ".join(map(str, numbers)) for numbers in values]
    if "replies" in data:
        replies = sorted(data["replies"], key=lambda reply: reply["verdict"] != "right")
        return [reply["answer"] for reply in replies[:2]]
    wrong = [text for text, _ in data["mistakes"][:1]]
    if data["kind"] == "code":
        wrong = [f"def {data['name']}{text[text.index('(') :]}" for text in wrong]
    return [data["solution"], *wrong]


def timed(function, *arguments):
    start = time.perf_counter()
    result = function(*arguments)
    return time.perf_counter() - start, result


def visit(page, address):
    page.goto(address)
    result = page.evaluate(START)
    assert "kind" not in result, result
    return result


def compare(page, kind):
    """Print a row, and return the numbers of the exercises whose reply is not the native one."""
    asked = [data for data in EXERCISES.values() if data["kind"] == kind]
    requests = [marking(data, answer) for data in asked for answer in answers(data)]
    if not requests:
        return []
    there, replies = zip(*(timed(page.evaluate, ASK, one) for one in requests), strict=True)
    here, native = zip(*(timed(respond, json.dumps(one)) for one in requests), strict=True)
    median = statistics.median(there)
    row = f"{len(there)} | {median:.2f} | {max(there):.2f} | {median / statistics.median(here):.1f}"
    print(f"| {kind} | {row} |", flush=True)
    return [
        request["exercise"]["number"]
        for request, reply, expected in zip(requests, replies, native, strict=True)
        if reply.get("verdict") != json.loads(expected)["verdict"]
    ]


def browser_seconds():
    """The processor time of this script's child processes, which other load changes little."""
    return sum(sum(child.cpu_times()[:2]) for child in psutil.Process().children(recursive=True))


def time_matrix_steps(page):
    """Ask for one more step at a time, as the scratchpad does. The last also compares the ends."""
    waits, works = [], []
    for given, *lines in MATRIX_WORKINGS:
        for steps in range(1, len(lines)):
            request = {"action": "scratchpad.check", "given": given, "answer": "\n= ".join(lines)}
            before = browser_seconds()
            wait, reply = timed(page.evaluate, ASK, request | {"steps": steps})
            waits.append(wait)
            works.append(browser_seconds() - before)
        assert reply["verdict"] == "right", reply
    print(f"| {len(waits)} steps with matrices | Median, s | Slowest, s |\n|---|---|---|")
    for name, seconds in (("wait", waits), ("processor time", works)):
        print(f"| {name} | {statistics.median(seconds):.2f} | {max(seconds):.2f} |")


def compare_answers(page):
    print("\n| Answers | Checks | Median, s | Slowest, s | Median over native |")
    print("|---|---|---|---|---|")
    kinds = ("algebra", "solve", "number", "code")
    differing = [number for kind in kinds for number in compare(page, kind)]
    print(f"\nVerdicts that differ from the native ones: {', '.join(differing) or 'none'}")


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    browsers = {"chromium": chromium_page, "firefox": firefox}
    parser.add_argument("browser", nargs="?", choices=browsers, default="chromium")
    parser.add_argument("--matrices", action="store_true")
    options = parser.parse_args()
    name = options.browser
    with (
        tempfile.TemporaryDirectory() as scratch,
        hosted(write_page(Path(scratch, "book"))) as server,
        browsers[name]() as page,
    ):
        first, *later = [
            visit(page, server.address) for _ in range(2 if options.matrices else 1 + VISITS)
        ]
        cached = statistics.median(result["seconds"] for result in later)
        print(f"{name}, {os.cpu_count()} cores: {first['progress'][-1]['total'] / 1e6:.1f} MB")
        print(f"Ready in {first['seconds']:.1f} s at first, and {cached:.1f} s from the cache\n")
        time_matrix_steps(page)
        if not options.matrices:
            compare_answers(page)
    if hasattr(os, "getloadavg"):
        print(f"Load over the last minute: {os.getloadavg()[0]:.1f}")


if __name__ == "__main__":
    main()
