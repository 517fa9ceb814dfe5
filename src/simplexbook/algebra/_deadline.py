"""Stop a computation that runs too long, in any thread and on any platform.

The time is the processor's, so a busy machine only delays a check. A browser has no such clock, and
counts the time that passes. One operation on huge integers cannot be stopped: see `magnitude`.
"""

import ctypes
import math
import signal
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from functools import partial
from types import FrameType

# Python discards an exception that strikes in a finaliser, so one try is not enough.
_SECONDS_BETWEEN_TRIES = 0.1
_SHORTEST_WAIT = 0.02
_of_this_thread = threading.local()


class OutOfTime(BaseException):
    """Not an `Exception`, so that no handler inside SymPy swallows it."""


LIMITS = (OutOfTime, RecursionError, MemoryError)
"""What stops a computation for a reason outside its input, so that it says nothing of the input."""


def deadline(seconds: float) -> AbstractContextManager[None]:
    """Raise `OutOfTime` inside the block once the time is up."""
    return (_by_alarms if sys.platform == "emscripten" else _by_thread)(seconds)


@contextmanager
def _by_alarms(seconds: float) -> Iterator[None]:
    """For Pyodide, which has no threads. The site's worker sends SIGALRM four times a second."""
    end, outer = time.monotonic() + seconds, signal.getsignal(signal.SIGALRM)

    def interrupt(number: int, frame: FrameType | None) -> None:
        if time.monotonic() > end:
            raise OutOfTime
        if callable(outer):
            outer(number, frame)

    try:
        signal.signal(signal.SIGALRM, interrupt)
        yield
    finally:
        end = math.inf  # or an alarm could strike in the next line, and leave the handler in place
        signal.signal(signal.SIGALRM, outer)


def _processor_clock() -> Callable[[], float]:
    """The seconds that this thread has worked. Outside Linux, the whole process is counted."""
    if sys.platform == "linux":
        return partial(time.clock_gettime, time.pthread_getcpuclockid(threading.get_ident()))
    return time.process_time


@contextmanager
def _by_thread(seconds: float) -> Iterator[None]:
    """A timer thread raises the exception in this thread, through CPython's C API.

    A thread that is starting has its parent's identifier. If it got the parent's exception, the
    parent would wait for it for ever. So nested deadlines share a lock, and start under it.
    """
    thread = ctypes.c_ulong(threading.get_ident())
    lock = vars(_of_this_thread).setdefault("lock", threading.Lock())
    finished, clock = threading.Event(), _processor_clock()
    end = clock() + seconds

    def interrupt() -> None:
        wait = seconds
        while not finished.wait(wait):
            with lock:
                if not finished.is_set() and (wait := end - clock()) <= 0:
                    wait = _SECONDS_BETWEEN_TRIES
                    ctypes.pythonapi.PyThreadState_SetAsyncExc(thread, ctypes.py_object(OutOfTime))
            wait = max(wait, _SHORTEST_WAIT)

    try:
        with lock:
            threading.Thread(target=interrupt, daemon=True).start()
        yield
    finally:
        try:
            with lock:
                finished.set()
        finally:
            finished.set()  # the exception may have struck just above
