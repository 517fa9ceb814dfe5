"""Grading on every core."""

import os
import threading
from collections.abc import Callable, Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor, as_completed
from contextlib import closing, contextmanager

from ..inbox.submissions import Submission
from ..labs.lab import Lab
from .process_pair import ProcessPair
from .results import Result
from .sandbox.confinement import Confinement
from .sandbox.process import process_settings

Task = tuple[Lab, Submission]


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


@contextmanager
def workers(jobs: int, cancelled: threading.Event) -> Iterator[ThreadPoolExecutor]:
    """Threads that may start processes. However the block ends, it stops them all."""
    threads = ThreadPoolExecutor(jobs)
    with process_settings():
        try:
            yield threads
        finally:
            cancelled.set()
            threads.shutdown(cancel_futures=True)


def run_all(
    tasks: Mapping[str, Task],
    seconds: float,
    jobs: int,
    confinement: Confinement | None,
    finished: Callable[[str, Result], None],
) -> None:
    """Call `finished`, in this thread, as each task ends. Whatever is raised stops them all."""
    # It imports SymPy and IPython, for which a run with no notebook should not wait.
    from .attempt import Attempt

    cancelled = threading.Event()

    def attempt(lab: Lab, submission: Submission) -> Result:
        with closing(ProcessPair(lab, seconds, confinement, cancelled)) as processes:
            return Attempt(lab, submission, processes).run()

    with workers(jobs, cancelled) as threads:
        keys = {threads.submit(attempt, *task): key for key, task in tasks.items()}
        for future in as_completed(keys):
            finished(keys[future], future.result())
