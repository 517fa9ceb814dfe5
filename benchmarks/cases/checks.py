"""Each kind of check in Chromium, from the page's request to its Python's reply.

A request is sent once, since the checker remembers it. The seed picks the book's exercises and
derivations. browser.py marks all of them, and cells.py times the cells that run on a page.
"""

import random
import tempfile
from contextlib import ExitStack
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path
from statistics import median

import browser
from book_exercises import EXERCISES
from browser import answers
from odd_requests import chains
from python_page import ASK, hosted, marking, write_page

from cases.report import print_waits
from cases.trial import USUAL, Case, Result
from cases.workings import WORKINGS, long_working
from simplexbook.exercises._kinds.exercise import Exercise
from simplexbook.exercises._web.practice import Practice
from simplexbook.exercises._web.unmarked import public_part

SAMPLE = 6  # exercises of each kind, and derivations


@dataclass
class Calls:
    """Each call waits for the browser, and returns a complaint or None."""

    calls: list

    def measure(self, rounds, with_memory):
        waits, works, complaints = [], [], []
        for call in self.calls:
            before = browser.browser_seconds()
            wait, complaint = browser.timed(call)
            waits.append(wait)
            works.append(browser.browser_seconds() - before)
            complaints += [complaint] if complaint else []
        return Result(median(works), disagreeing=complaints, waits=waits)


def ask(page, request, verdict):
    reply = page.evaluate(ASK, request)
    if "kind" in reply or verdict not in (None, reply.get("verdict")):
        return f"{request.get('answer')!r} got {reply.get('verdict') or reply['message']}"
    return None


def asking(page_of, requests):
    return Calls([partial(ask, page_of(), *pair) for pair in requests()])


def marked(chosen):
    for data in chosen:
        right, *wrong = answers(data)
        yield marking(data, right), "right"
        yield from ((marking(data, answer), None) for answer in wrong)


def read(chosen):
    return [({"action": "read", "exercise": d, "answer": d["solution"]}, None) for d in chosen]


def posed(chosen):
    return [({"action": "pose", "exercise": data, "round": 20}, None) for data in chosen]


def as_homework(chosen):
    for data in chosen:
        request = {"exercise": public_part(Exercise._from_data(data)), "answer": answers(data)[0]}
        yield request | {"action": "homework.read"}, None


def practised(action, chosen):
    for chain in chosen:
        answer = {"answer": Practice(chain).lines[1].plain_row()}
        yield {"action": action, "chain": chain} | (answer if "entries" not in action else {}), None


def stepped(given, text, verdict):
    """One more step at a time, as the scratchpad asks. A supposed equation is a step too."""
    request = {"action": "scratchpad.check", "given": given, "answer": text}
    last = text.count("\n") + text.startswith("set ")
    return [(request | {"steps": n}, verdict if n == last else None) for n in range(1, last + 1)]


def of_kind(working):
    return [pair for v in ("right", "wrong") for pair in stepped(working.given, working.text(v), v)]


def of_scratchpad(action):
    return [
        ({"action": action, "given": w.given, "answer": w.text()}, None) for w in WORKINGS.values()
    ]


def requests(rng):
    """Each action, its way, and what makes its requests with the verdicts that they should get."""

    def sample(wanted):
        found = [data for data in EXERCISES.values() if wanted(data)]
        return rng.sample(found, min(SAMPLE, len(found)))

    yield "scratchpad.read", "", partial(of_scratchpad, "scratchpad.read")
    for kind, working in WORKINGS.items():
        yield "scratchpad.check", kind, partial(of_kind, working)
    yield "scratchpad.check", "20 lines", partial(stepped, "x > 0", long_working(19), "right")
    yield "scratchpad.export", "", partial(of_scratchpad, "scratchpad.export")
    yield "read", "", partial(read, sample(lambda data: data["kind"] in ("algebra", "solve")))
    for kind in sorted({data["kind"] for data in EXERCISES.values()}):
        yield "mark", kind, partial(marked, sample(lambda data, kind=kind: data["kind"] == kind))
    yield "pose", "", partial(posed, sample(lambda data: data.get("pose")))
    unmarked = sample(lambda data: data["kind"] not in ("code", "choice"))
    yield "homework.read", "", partial(as_homework, unmarked)
    chosen = rng.sample(chains(), 4 * SAMPLE)
    for n, action in enumerate(["read", "entries", "mark", "help"]):
        yield f"practice.{action}", "", partial(practised, f"practice.{action}", chosen[n::4])


def cases(seed):
    @cache
    def opened():
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()), "book")
        server = stack.enter_context(hosted(write_page(folder)))
        page = stack.enter_context(browser.chromium_page())
        browser.visit(page, server.address)
        return page, server.address

    def start(page, address):
        browser.visit(page, address)

    with ExitStack() as stack:
        yield Case("start", "from the cache", "", USUAL, lambda: Calls([partial(start, *opened())]))
        for action, way, make in requests(random.Random(seed)):
            yield Case(action, way, "", USUAL, partial(asking, lambda: opened()[0], make))


def report(results):
    print_waits("In Chromium:", results)
