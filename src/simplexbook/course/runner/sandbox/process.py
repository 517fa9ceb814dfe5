"""A process that answers requests, and may print without end, hang, die or pass a limit."""

import errno
import multiprocessing
import os
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from importlib import import_module
from multiprocessing.connection import wait
from typing import Any

from simplexbook.publish.errors import PublishError

from . import limits
from .channel import Channel, Garbled, Message
from .confinement import Confinement, kill_with_this_process
from .status import Stop

LEAST_ROOM = 5_000_000
SECONDS_TO_START = 300
_RUNNER = "simplexbook.course.runner"
_SECONDS_BETWEEN_LOOKS = 0.05

# On Linux the libraries are imported once, in a server that then forks. That is unsafe on macOS.
if sys.platform == "linux":
    _CONTEXT = multiprocessing.get_context("forkserver")
    _CONTEXT.set_forkserver_preload([f"{_RUNNER}.preload"])
else:
    _CONTEXT = multiprocessing.get_context("spawn")
# Each process has one core, and must not import a student's random.py from the current folder.
_ENVIRONMENT = {
    "OMP_NUM_THREADS": "1",
    "JOBLIB_MULTIPROCESSING": "0",
    "MPLBACKEND": "agg",
    "PYTHONSAFEPATH": "1",
}
# How the names of the variables begin that Python and its libraries may need in order to load.
_INHERITED = ("HOME", "LANG", "LC_", "LD_", "MPL", "OPENBLAS_", "PATH", "PYTHON", "TMPDIR", "XDG_")


class Cancelled(Exception):
    """The run is over, and nobody waits for this result."""


class Process:
    """Runs `serve(channel)` of a module in `runner`, in an empty temporary folder.

    Once `stop` is set, the process has been killed.
    """

    def __init__(
        self, module: str, confinement: Confinement | None, cancelled: threading.Event
    ) -> None:
        # A notebook that could not write its files would be blamed for it.
        if shutil.disk_usage(tempfile.gettempdir()).free < LEAST_ROOM:
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC), tempfile.gettempdir())
        self.stop: Stop | None = None
        self._is_confined, self._cancelled, self._deadline = bool(confinement), cancelled, 0.0
        self._folder = tempfile.mkdtemp()
        self._end, theirs = socket.socketpair()
        self._end.settimeout(_SECONDS_BETWEEN_LOOKS)
        self._channel = Channel(self._end, self._give_up_if_due)
        self._child = self._context().Process(
            target=_main, args=(module, theirs, self._folder, confinement)
        )
        try:
            with theirs:
                self._child.start()
        except EOFError as error:
            raise PublishError("a Python process could not be started") from error
        self._pid = self._child.pid or 0
        self._tether = kill_with_this_process(self._pid) if confinement else ()
        self._watcher = threading.Thread(target=self._watch, daemon=True)
        self._watcher.start()

    def ask(self, request: Message, seconds: float) -> Message:
        """The reply, or else one that says why none came."""
        self._deadline, reply = self._now() + seconds, {}
        try:
            self._channel.send(request)
            reply = self._channel.receive()
        except Garbled:
            self._kill(Stop.PIPE)
        except (OSError, EOFError):
            self._kill(Stop.DIED)
        if self._cancelled.is_set():
            raise Cancelled
        if self._is_confined and reply.get("ran out of") in (Stop.MEMORY, Stop.DISK):
            self._kill(Stop(reply["ran out of"]))
        return {"stop": self.stop} if self.stop else reply

    def enforce_limits(self) -> None:
        if self._is_confined and (limit := limits.limit_passed(self._pid, self._folder)):
            self._kill(limit)

    def running_descendants(self) -> int:
        return limits.running_descendants(self._pid) if self._is_confined else 0

    def close(self) -> None:
        self._kill(Stop.DIED)
        self._watcher.join()
        self._child.join()
        self._child.close()
        self._end.close()
        for descriptor in self._tether:
            os.close(descriptor)
        _remove(self._folder)

    def _context(self) -> Any:
        return _CONTEXT

    def _now(self) -> float:
        return time.monotonic()

    def _watch(self) -> None:
        """Enforce the limits until the process ends. Its children may run between requests."""
        while not wait([self._child.sentinel], _SECONDS_BETWEEN_LOOKS):
            self.enforce_limits()
        self._kill(Stop.DIED)

    def _give_up_if_due(self) -> None:
        if self._now() > self._deadline or self._cancelled.is_set():
            self._kill(Stop.TIME)
        if self.stop:
            raise EOFError

    def _kill(self, reason: Stop) -> None:
        if self.stop:
            return
        self.stop = reason
        if sys.platform != "win32":
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(self._pid, signal.SIGKILL)
        self._child.kill()


@contextmanager
def process_settings() -> Iterator[None]:
    """Processes are to be started inside this block, since they inherit our environment.

    On Linux they inherit little of it: a key or a password would stay in their memory.
    """
    before = dict(os.environ)
    if sys.platform == "linux":
        for name in [name for name in before if not name.startswith(_INHERITED)]:
            del os.environ[name]
    os.environ.update(_ENVIRONMENT)
    try:
        yield
    finally:
        os.environ.clear()
        os.environ.update(before)


def _remove(folder: str) -> None:
    with suppress(RecursionError):
        shutil.rmtree(folder, ignore_errors=True)
    if os.path.lexists(folder) and sys.platform != "win32":
        # Unlike rmtree, these cope with unreadable folders and with any depth.
        for command in (["chmod", "-R", "u+rwx"], ["rm", "-rf"]):
            subprocess.run([*command, folder], capture_output=True)


def _main(module: str, end: socket.socket, folder: str, confinement: Confinement | None) -> None:
    if sys.platform != "win32":
        os.setsid()
    os.chdir(folder)
    nowhere = os.open(os.devnull, os.O_RDWR)
    for descriptor in (0, 1, 2):
        os.dup2(nowhere, descriptor)
    sys.stdout = sys.stderr = os.fdopen(nowhere, "w", encoding="utf-8", errors="replace")
    end.set_inheritable(False)
    serve = import_module(f"{_RUNNER}.{module}").serve
    if confinement:
        confinement.enter(folder, end.fileno())
    else:
        threading.Thread(target=_end_with_the_grader, daemon=True).start()
    serve(Channel(end))


def _end_with_the_grader() -> None:
    if grader := multiprocessing.parent_process():
        grader.join()
        os._exit(1)
