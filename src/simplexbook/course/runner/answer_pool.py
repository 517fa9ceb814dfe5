"""Marking answer files on every core, each distinct answer once."""

import gc
import json
import multiprocessing
import os
import threading
from collections.abc import Callable, Mapping
from concurrent.futures import Future, as_completed
from contextlib import closing, suppress
from typing import Any

import psutil

from simplexbook.publish.errors import PublishError

from ..homework.answer_file import LONGEST_ANSWER, AnswerFile
from ..homework.source import Homework, Question
from ..homework.versions import normalised_id
from .pool import workers
from .results import QuestionResult, Result
from .sandbox.channel import Message
from .sandbox.limits import MOST_MEMORY
from .sandbox.process import SECONDS_TO_START, Process
from .sandbox.status import Stop

PART_MARKS = 0.5
# Every marker orders its sets alike, and remembers the formulas that a class has in common.
_ENVIRONMENT = {"PYTHONHASHSEED": "0", "SYMPY_CACHE_SIZE": "50000"}
_STOPS = {
    Stop.TIME: "the checker was stopped at the time limit",
    Stop.MEMORY: "the checker was stopped at the memory limit",
}


class Marker(Process):
    """Its time is the processor's, so a busy machine only delays it. It loads nothing of a lab."""

    def _context(self) -> Any:
        return multiprocessing.get_context("spawn")

    def _now(self) -> float:
        try:
            return sum(psutil.Process(self._pid).cpu_times()[:2])
        except psutil.Error:
            return 0

    def enforce_limits(self) -> None:
        with suppress(psutil.Error):
            if psutil.Process(self._pid).memory_info().rss > MOST_MEMORY:
                self._kill(Stop.MEMORY)


class _Markers:
    """A marker for each thread that asks. One that was stopped is replaced."""

    def __init__(self, seconds: float) -> None:
        self._seconds, self.cancelled = seconds, threading.Event()
        self._running: dict[int, Marker] = {}

    def ask(self, exercise: str, answer: str) -> Message:
        """A crash or a lack of memory may owe nothing to this answer, so a new marker tries too."""
        reply = self._ask_once(exercise, answer)
        is_unlucky = reply.get("stop") in (Stop.DIED, Stop.MEMORY)
        return self._ask_once(exercise, answer) if is_unlucky else reply

    def _ask_once(self, exercise: str, answer: str) -> Message:
        thread = threading.get_ident()
        if thread not in self._running:
            self._running[thread] = Marker("marker", None, self.cancelled)
            if self._running[thread].ask({"gc": gc.get_threshold()}, SECONDS_TO_START):
                raise PublishError("a Python process could not be started")
        reply = self._running[thread].ask({"exercise": exercise, "answer": answer}, self._seconds)
        if "stop" in reply:
            self._running.pop(thread).close()
        return reply

    def close(self) -> None:
        for marker in self._running.values():
            marker.close()


def mark_all(
    tasks: Mapping[str, tuple[Homework, AnswerFile]],
    seconds: float,
    jobs: int,
    finished: Callable[[str, Result], None],
) -> None:
    """Call `finished`, in this thread, as each file ends. Whatever is raised stops them all."""
    markers = _Markers(seconds)
    asked: dict[tuple[str, str], Future[Message]] = {}

    def reply_to(question: Question, file: AnswerFile) -> Future[Message]:
        if reply := _without_the_checker(question, file):
            (known := Future[Message]()).set_result(reply)
            return known
        exercise = json.dumps(question.data_at(file.version_of(question.name)))
        if (request := (exercise, file.typed(question.name))) not in asked:
            asked[request] = threads.submit(markers.ask, *request)
        return asked[request]

    with closing(markers), workers(jobs, markers.cancelled) as threads:
        os.environ.update(_ENVIRONMENT)
        # A key is a hash of the answers, so the order owes nothing to the files' names.
        replies = {
            key: [reply_to(question, file) for question in homework.questions]
            for key, (homework, file) in sorted(tasks.items())
        }
        waiting = {key: set(own) for key, own in replies.items()}
        for future in as_completed(set().union(*waiting.values())):
            future.result()
            for key in [key for key, own in waiting.items() if future in own]:
                waiting[key].remove(future)
                if not waiting[key]:
                    own = [each.result() for each in replies[key]]
                    finished(key, _result(tasks[key][0], own, seconds))


def _without_the_checker(question: Question, file: AnswerFile) -> Message | None:
    typed = file.typed(question.name)
    if not typed:
        return {"is_blank": True}
    if not file.is_text(question.name):
        reason = "the answer is not stored as text"
    elif len(typed) > LONGEST_ANSWER:
        reason = f"the answer has more than {LONGEST_ANSWER:,} characters"
    elif question.rounds and not normalised_id(file.student):
        reason = "the file has no ID, so the student's numbers are not known"
    else:
        return None
    return {"verdict": "unread", "reason": reason}


def _result(homework: Homework, replies: list[Message], seconds: float) -> Result:
    marks = {q.column: _mark(q, r) for q, r in zip(homework.questions, replies, strict=True)}
    is_timed_out = any(reply.get("stop") is Stop.TIME for reply in replies)
    return Result(marks, {}, {}, seconds if is_timed_out else None)


def _mark(question: Question, reply: Message) -> QuestionResult:
    if reply.get("is_blank"):
        return QuestionResult(0, question.marks, reason="not answered", is_blank=True)
    if "stop" in reply:
        reply = {"verdict": "unread", "reason": _STOPS.get(reply["stop"], "the checker crashed")}
    share = 1 if reply["verdict"] == "right" else PART_MARKS * reply.get("is_partly_right", False)
    return QuestionResult(
        round(share * question.marks, 2),
        question.marks,
        reason=reply["reason"],
        verdict=reply["verdict"],
        bad_line=reply.get("bad_line", ""),
    )
