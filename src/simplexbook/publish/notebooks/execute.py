"""Running notebooks side by side, each in a kernel of this very interpreter."""

import asyncio
import os
from collections.abc import AsyncIterator, Callable, Sequence
from contextlib import asynccontextmanager
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path

import zmq
from jupyter_client.kernelspec import KernelSpecManager
from jupyter_client.manager import AsyncKernelManager
from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError, DeadKernelError
from nbformat import NotebookNode

from ..errors import PublishError, uncoloured
from ..files import scratch_folder
from ..progress import Board
from .files import code_cells, role_of
from .kernels import with_own_ports
from .plan import store_plan
from .recorder import starter
from .records import Record, read_log

SECONDS_TO_START = 300
# A chapter's kernel takes about half a gigabyte, and a shared hub has more cores than memory.
_MOST_KERNELS = 4


@dataclass(frozen=True)
class Run:
    """A notebook that was read from `path`, and what to do once it has its outputs.

    `keep_values` is given the cells' records, and the temporary folder that has their values.
    """

    notebook: NotebookNode
    path: Path
    label: str
    when_done: Callable[[], None]
    keep_values: Callable[[list[Record], Path], None] = lambda *_: None


def execute(runs: Sequence[Run]) -> None:
    """Fill in each notebook's outputs, running in its folder. The first failure stops them all."""
    if not runs:
        return
    # The first import on a machine announces a font search, which must not land in an output.
    import_module("matplotlib.font_manager")
    # Windows' usual event loop cannot watch a kernel's sockets, and warns of it.
    with asyncio.Runner(loop_factory=asyncio.SelectorEventLoop) as runner, Board() as board:
        try:
            runner.run(_execute_all(runs, board))
        except ExceptionGroup as failures:
            raise failures.exceptions[0] from None


async def _execute_all(runs: Sequence[Run], board: Board) -> None:
    waiting = iter(runs)

    async def work() -> None:
        for run in waiting:
            await _execute_one(run, board)

    async with asyncio.TaskGroup() as workers:
        for _ in range(min(os.cpu_count() or 1, _MOST_KERNELS)):
            workers.create_task(work())


async def _execute_one(run: Run, board: Board) -> None:
    for cell in code_cells(run.notebook):
        cell.outputs, cell.execution_count = [], None
    total = len(run.notebook.cells)
    board.show(run.label, f"{run.path.stem}, starting")
    with scratch_folder() as recorded:
        async with _kernel(run) as client:
            assert client.kc
            request = client.kc.execute(starter(recorded), silent=True)
            await client.async_wait_for_reply(request)
            for index in range(total):
                board.show(run.label, f"{run.path.stem}, cell {index + 1} of {total}")
                await _execute_cell(client, index, run.path)
        records = read_log(run.notebook, recorded)
        store_plan(run.notebook, records)
        run.keep_values(records, recorded)
    run.when_done()
    board.finish(run.label)


@asynccontextmanager
async def _kernel(run: Run) -> AsyncIterator[NotebookClient]:
    manager = _manager()
    client = NotebookClient(run.notebook, manager, record_timing=False)
    client.reset_execution_trackers()
    with scratch_folder() as profile:
        try:
            await _start(client, manager, run.path, profile)
            yield client
        finally:
            if client.kc:
                client.kc.stop_channels()
            if manager.has_kernel:
                await manager.shutdown_kernel(now=True)
            else:
                await manager.cleanup_resources()


async def _start(
    client: NotebookClient, manager: AsyncKernelManager, path: Path, profile: Path
) -> None:
    try:
        await client.async_start_new_kernel(cwd=str(path.parent), env=_environment(profile))
        client.kc = manager.client()
        # No cell can ask for input, and the manager polls the process, so needs no heartbeat.
        client.kc.start_channels(stdin=False, hb=False)
        await client.kc.wait_for_ready(SECONDS_TO_START)
    except RuntimeError as error:
        raise PublishError(
            f"the kernel for {path.name} did not start ({error}). "
            "If the machine is busy, the same command carries on later."
        ) from error


def _manager() -> AsyncKernelManager:
    """A manager that ignores installed kernel specs, so that "python3" is this interpreter."""
    manager = AsyncKernelManager(
        kernel_name="python3",
        kernel_spec_manager=KernelSpecManager(kernel_dirs=[]),
        transport_encryption="auto" if zmq.has("curve") else "disabled",
    )
    return with_own_ports(manager, SECONDS_TO_START)


def _environment(profile: Path) -> dict[str, str]:
    """A kernel's environment: ours, without the user's IPython profile or Matplotlib back end.

    BLAS gets one thread, since its idle threads spin and would slow the other kernels.
    """
    inline = "module://matplotlib_inline.backend_inline"
    return {"OMP_NUM_THREADS": "1", **os.environ, "IPYTHONDIR": str(profile), "MPLBACKEND": inline}


async def _execute_cell(client: NotebookClient, index: int, path: Path) -> None:
    cell = client.nb.cells[index]
    place = f"{path.name}, cell {index + 1}"
    try:
        await client.async_execute_cell(cell, index, execution_count=client.code_cells_executed + 1)
    except CellExecutionError as error:
        lines = [line for output in cell.outputs for line in output.get("traceback", [])]
        trace = uncoloured("\n".join(lines))
        raise PublishError(f"{place} failed with {error.ename}:\n\n{trace}") from error
    except DeadKernelError as error:
        # nbclient takes any cancellation for the kernel's death.
        if (task := asyncio.current_task()) and task.cancelling():
            raise asyncio.CancelledError from None
        raise PublishError(f"{place} ended the kernel:\n\n{cell.source}") from error
    if notes := [
        out.data["text/plain"] for out in cell.get("outputs", []) if role_of(out) == "untrue"
    ]:
        raise PublishError("\n\n".join([f"{place} no longer fits its text:", *notes]))
