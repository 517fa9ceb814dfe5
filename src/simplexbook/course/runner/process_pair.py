"""The two processes that grade one notebook, and the passing of calls between them."""

import threading
import time

from simplexbook.publish.errors import PublishError

from ..labs.lab import Lab
from .sandbox.channel import Message
from .sandbox.confinement import Confinement
from .sandbox.process import SECONDS_TO_START, Process
from .sandbox.status import RunStatus, Stop

_SECONDS_TO_STOP = 10
_LEAST_SECONDS_TO_COMPARE = 60


class ProcessPair:
    """A student's process and an examiner, for one notebook only.

    A check runs in the examiner. When it calls the student's function, we pass the call to the
    student's process, and the result back. A process that is stopped is replaced on next use.
    """

    def __init__(
        self, lab: Lab, seconds: float, confinement: Confinement | None, cancelled: threading.Event
    ) -> None:
        self.seconds = seconds
        self._lab, self._confinement, self._cancelled = lab, confinement, cancelled
        self._examiner: Process | None = None
        self._student: Process | None = None
        self._history: list[Message] = []

    def run(self, cell: str, name: str, what: str = "all") -> RunStatus:
        """Run a cell. If it is stopped, run just its imports and definitions that call nothing."""
        request = {"cell": cell, "name": name, "run": what}
        outcome = RunStatus.of(self._ask_student(request, self.seconds))
        if not outcome.stop:
            self._history.append(request)
        elif what != "quick definitions":
            self.run(cell, name, "quick definitions")
        return outcome

    def check(self, code: str, *, afresh: bool = False) -> RunStatus:
        """Run a check in the examiner. Unless `afresh`, it keeps the last check's variables."""
        examiner = self._running_examiner()
        left, patience = self.seconds, max(self.seconds, _LEAST_SECONDS_TO_COMPARE)
        message = examiner.ask({"check": code, "afresh": afresh}, patience)
        while "call" in message:
            self._running_student()
            start = time.monotonic()
            answer = self._ask_student(message, left) if left > 0 else {"stop": Stop.TIME}
            left -= time.monotonic() - start
            message = examiner.ask(answer, patience)
        if examiner.stop:
            examiner.close()
            self._examiner = None
            return RunStatus("Undecided", "the grader could not finish comparing this answer")
        return RunStatus.of(message)

    def processes_left_running(self) -> int:
        return self._student.running_descendants() if self._student else 0

    def close(self) -> None:
        for process in filter(None, (self._student, self._examiner)):
            process.close()

    def _ask_student(self, request: Message, seconds: float) -> Message:
        student, grace = self._running_student(), min(self.seconds, _SECONDS_TO_STOP)
        reply = student.ask(request | {"seconds": seconds}, seconds + grace)
        # Looking at once puts the blame on this request, and not on the next.
        student.enforce_limits()
        if stop := student.stop:
            student.close()
            self._student = None
            return {"stop": stop}
        return reply

    def _running_student(self) -> Process:
        """The student's process. A new one gets the lab's set-up, and then every cell so far."""
        while not (student := self._student):
            self._student = Process("student", self._confinement, self._cancelled)
            setup = {"cell": self._lab.setup, "name": "the set-up", "run": "all"}
            self._set_up(self._student, setup | {"seconds": SECONDS_TO_START})
            for request in self._history:
                self._ask_student(request, self.seconds)
                if not self._student:
                    self._history.remove(request)
                    break
        return student

    def _running_examiner(self) -> Process:
        if not self._examiner:
            self._examiner = Process("examiner", self._confinement, self._cancelled)
            self._set_up(self._examiner, {"setup": self._lab.setup})
        return self._examiner

    def _set_up(self, process: Process, request: Message) -> None:
        if (outcome := RunStatus.of(process.ask(request, SECONDS_TO_START))).succeeded:
            return
        cause = f"{outcome.error}: {outcome.message}" if outcome.error else "They were stopped"
        confined = ". Without --unconfined, they can use none of your files" * bool(
            self._confinement
        )
        raise PublishError(
            f"{self._lab.name} cannot be graded: its own read-only cells fail here. "
            f"{cause}{confined}"
        )
