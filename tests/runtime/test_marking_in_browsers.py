"""The browser's Python marks as the native one does, and nothing that a reader types hangs it."""

import json

import numpy as np
import pytest
import sympy as sp
from firefox import PROGRAM, firefox
from python_page import ASK, hosted, marking
from symbols import SOFTMAX, j, k, q, z

from simplexbook.exercises import Algebra, Code, Number
from simplexbook.exercises._web.respond import respond


def softmax(z):
    e = np.exp(z - z.max())
    return e / e.sum()


def cases():
    return [(np.random.default_rng(0).normal(size=4),), (np.array([1000.0, 0.0]),)]


CODE = Code("0.91", softmax, cases, hints=[], without=["sb.softmax"], memory=10**6).data
NUMBER = Number("0.92", 3**30, figures=None, hints=[]).data
ALGEBRA = Algebra(
    "0.93", sp.Derivative(q[k], z[j]), [SOFTMAX], solution="q_j (δ_jk - q_k)", hints=[]
).data
RIGHT, NAIVE = CODE["solution"], CODE["solution"].replace(" - z.max()", "")

ANSWERS = [
    (ALGEBRA, "q_j (δ_jk - q_k)", "right"),
    (ALGEBRA, "q_j (1 - q_k)", "wrong"),
    (ALGEBRA, "q_j (", "unread"),
    (ALGEBRA, "9^(9^9)", "unread"),
    (NUMBER, "3^30", "right"),
    (NUMBER, "9^(9^9)", "unread"),
    (CODE, f"print('σ')\n{RIGHT}", "right"),
    (CODE, NAIVE, "wrong"),
    (CODE, "def softmax(z): return sb.softmax(z)", "wrong"),
    (CODE, "while True: print('more')", "unread"),
    (CODE, "import sys; sys.exit(1)", "unread"),
]
SWALLOWS = """
while True:
    try:
        while True: print("more")
    except BaseException: pass
"""
NESTED = """
import sys
sys.setrecursionlimit(10**8)
def down(n): return list(map(down, [n + 1]))
down(0)
"""
ENDLESS = {
    "a loop in C": ("import itertools; sum(itertools.repeat(0))", "limit", "limit of 10 seconds"),
    "a huge array": ("np.ones(10**8)", "limit", "limit of 512 MB"),
    "a growing list": (
        "x = []\nwhile True: x.append(b'x' * 10**6 + b'%d' % len(x))",
        "limit",
        "512",
    ),
    "recursion through C": (NESTED, "crash", "nest too deeply"),
}
# tests/site/test_answers.py waits for the real ten seconds.
HURRY_THE_NEXT_LIMIT = """() => {
  const wait = setTimeout;
  window.setTimeout = (act, time) => {
    if (time === 10_000) [window.setTimeout, time] = [wait, 2000];
    return wait(act, time);
  };
}"""
DAMAGE = {
    "NumPy patched": "np.allclose = lambda *a, **k: True",
    "a function's code replaced": "sb.softmax.__code__ = (lambda z: z).__code__",
    "our class patched": "import simplexbook.exercises as e; e.Code._try = lambda *a: None",
    "our table emptied": "import simplexbook.exercises._web.respond as w; w.ACTIONS.clear()",
    "SymPy's cache and precision": "import mpmath, sympy; mpmath.mp.prec = 2; sympy.S.One.p = 2",
    "builtins patched": "import builtins; builtins.all = builtins.any = lambda x: True",
    "modules forgotten": "import sys; sys.modules.clear()",
    "alarms": "import signal; signal.signal(signal.SIGALRM, lambda *a: 1 / 0)",
    "input": "input()",
    "a task left behind": "import asyncio; asyncio.get_event_loop().call_soon(np.__dict__.clear)",
    "a compiled library loaded": "np.fft.fft([1, 2]); np.allclose = lambda *a, **k: True",
    "an interrupt raised": "np.allclose = lambda *a, **k: True; raise KeyboardInterrupt",
}


@pytest.fixture(scope="module", params=["chromium", "firefox"])
def page(request, browser, folder):
    if request.param == "firefox" and not PROGRAM:
        pytest.skip("Firefox is not installed")
    open_page = firefox if request.param == "firefox" else browser.new_page
    with hosted(folder) as server, open_page() as page:
        page.goto(server.address)
        yield page


def assert_marks_soundly(page):
    for exercise, answer, verdict in [ANSWERS[n] for n in (0, 1, 6, 7)]:
        assert page.evaluate(ASK, marking(exercise, answer)).get("verdict") == verdict


@pytest.mark.parametrize(("exercise", "answer", "verdict"), ANSWERS, ids=[a[1] for a in ANSWERS])
def test_the_reply_is_the_native_one(page, exercise, answer, verdict):
    reply = page.evaluate(ASK, marking(exercise, answer))
    assert reply == json.loads(respond(json.dumps(marking(exercise, answer))))
    assert reply["verdict"] == verdict


def test_endless_recursion_is_an_ordinary_error(page):
    reply = page.evaluate(ASK, marking(CODE, "def softmax(z): return softmax(z)"))
    assert reply["verdict"] == "wrong" and "Line 1: RecursionError" in reply["text"]


@pytest.mark.parametrize(("code", "kind", "words"), ENDLESS.values(), ids=ENDLESS)
def test_it_is_stopped_and_the_next_check_works(page, code, kind, words):
    if "seconds" in words:
        page.evaluate(HURRY_THE_NEXT_LIMIT)
    error = page.evaluate(ASK, marking(CODE, f"print('σ', 1)\n{code}"))
    assert error.get("kind") == kind and words in error["message"], error
    assert error["output"] == "σ 1\n"
    assert_marks_soundly(page)


def test_the_page_goes_on_during_an_endless_loop_and_requests_keep_their_order(page):
    page.evaluate(HURRY_THE_NEXT_LIMIT)
    events = page.evaluate(
        """async (requests) => {
          await simplexbookPython.start();
          const events = [], note = (result) => events.push(result.kind ?? result.verdict);
          setTimeout(() => events.push("timer"), 1000);
          await Promise.all(requests.map((one) => simplexbookPython.ask(one).then(note, note)));
          return events;
        }""",
        [marking(CODE, SWALLOWS), marking(CODE, RIGHT), marking(CODE, NAIVE)],
    )
    assert events == ["timer", "limit", "right", "wrong"]


@pytest.mark.parametrize("code", DAMAGE.values(), ids=DAMAGE)
def test_damage_does_not_reach_a_later_check(page, code):
    page.evaluate(ASK, marking(CODE, code))
    assert_marks_soundly(page)
    assert page.evaluate(ASK, marking(CODE, f"print(sb.softmax([0, 0]))\n{RIGHT}"))["output"] == (
        "[0.5 0.5]\n"
    )


def test_objects_are_put_back_and_only_a_change_to_files_costs_a_restart(page):
    page.evaluate("""async () => {
      await simplexbookPython.start();
      window.restarts = 0;
      window.Worker = new Proxy(Worker, { construct: (W, given) => (restarts++, new W(...given)) });
    }""")
    look = marking(CODE, "import os; print(hasattr(np, 'mark'), os.path.exists('numpy.py'))")
    for code, restarts in [("import csv; np.mark = 1", 0), ("open('numpy.py', 'w').close()", 1)]:
        page.evaluate(ASK, marking(CODE, code))
        assert page.evaluate(ASK, look)["output"] == "False False\n"
        assert page.evaluate("() => restarts") == restarts


def test_the_checkers_deadline_strikes_without_threads(page):
    code = """
from simplexbook.algebra._deadline import OutOfTime, deadline
try:
    with deadline(0.1), deadline(100):
        try:
            while True: pass
        except OutOfTime: print("once")
        while True: pass
except OutOfTime: print("twice")
"""
    assert page.evaluate(ASK, marking(CODE, code)).get("output") == "once\ntwice\n"
