"""Jupyter kernels for an author's own notebooks, as `slides` and `refresh` run them."""

import asyncio
import os
import subprocess
import sys
import tempfile
from collections.abc import AsyncIterator, Awaitable, Callable, Iterable
from contextlib import asynccontextmanager
from pathlib import Path
from typing import Any, TypeVar

import nbformat
import psutil
from jupyter_client.kernelspec import KernelSpec
from jupyter_client.manager import AsyncKernelManager
from nbclient import NotebookClient
from nbclient.exceptions import DeadKernelError
from nbformat import NotebookNode
from tqdm import tqdm

from ._errors import CourseError
from ._family import FAMILY_VARIABLE, end_family

_STARTUP_SECONDS = 120
_AUTHOR_CELL_SECONDS = 600

Item = TypeVar("Item")
Result = TypeVar("Result")


class KernelLost(Exception):
    """The code ran out of time, or killed its kernel. Nothing more can run there."""


class _ThisPython(AsyncKernelManager):
    """Starts the interpreter that runs the command, whatever kernels the machine or the notebook name."""

    @property
    def kernel_spec(self) -> KernelSpec:
        start = [sys.executable, "-m", "ipykernel_launcher", "-f", "{connection_file}"]
        return KernelSpec(argv=[*start, "--HistoryManager.enabled=False"], language="python")


class _Client(NotebookClient):
    """Works through a cell's output only when the kernel has replied.

    nbclient answers an `Output` widget on the socket where it waits for that reply. A ZeroMQ socket
    signals an arrival once, and a send can use the signal up, so the wait would never end.
    """

    def __init__(self, manager: AsyncKernelManager) -> None:
        super().__init__(nbformat.v4.new_notebook(), km=manager, allow_errors=True, record_timing=False)
        self._held: list[dict[str, Any]] = []

    async def run(self, cell: NotebookNode) -> None:
        position, self._held = len(self.nb.cells), []
        self.nb.cells.append(cell)
        await self.async_execute_cell(cell, position)
        for message in self._held:
            super().process_message(message, cell, position)

    def process_message(self, msg: dict[str, Any], cell: NotebookNode, cell_index: int) -> None:
        if msg["msg_type"] == "status":
            super().process_message(msg, cell, cell_index)
        else:
            self._held.append(msg)


class Kernel:
    """A running kernel."""

    def __init__(self, client: _Client) -> None:
        self._client = client

    async def run(self, source: str, timeout: float) -> list[NotebookNode]:
        """Run code and return its outputs, among them its error if it raised one."""
        cell = nbformat.v4.new_code_cell(source)
        try:
            async with asyncio.timeout(timeout) as clock:
                await self._client.run(cell)
        except (TimeoutError, DeadKernelError):
            # nbclient reports any cancellation as a dead kernel: the clock's, and Ctrl-C's too.
            if (task := asyncio.current_task()) and task.cancelling():
                raise asyncio.CancelledError from None
            raise KernelLost(
                f"ran for more than {timeout:g} s" if clock.expired() else "killed the kernel"
            ) from None
        return cell.outputs

    async def run_notebook(self, notebook: NotebookNode, path: Path) -> AsyncIterator[NotebookNode]:
        """Run an author's notebook, yielding each code cell with its fresh outputs. An error is fatal."""
        for number, cell in enumerate(notebook.cells, 1):
            if cell.cell_type != "code":
                continue
            try:
                cell.outputs = await self.run(cell.source, _AUTHOR_CELL_SECONDS)
            except KernelLost as lost:
                raise CourseError(f"{path}: cell {number} {lost}") from None
            if (error := error_in(cell.outputs)) and "raises-exception" not in cell.metadata.get("tags", []):
                raise CourseError(f"{path}: cell {number} raised {error}")
            yield cell


def error_in(outputs: list[NotebookNode]) -> str | None:
    """The first error among a cell's outputs, in one line."""
    for output in outputs:
        if output.output_type == "error":
            return " ".join(f"{output.ename}: {output.evalue}".split())[:300]
    return None


@asynccontextmanager
async def launch(folder: Path) -> AsyncIterator[Kernel]:
    """A fresh kernel that works in `folder`. On leaving, it is killed with the processes that it started."""
    with tempfile.TemporaryDirectory(prefix="pgm-kernel-", ignore_cleanup_errors=True) as private:
        manager = _ThisPython(connection_file=str(Path(private, "connection.json")))
        client = _Client(manager)
        # An IPython folder of its own keeps the user's start-up files from changing the results.
        settings = {"IPYTHONDIR": private, "MPLBACKEND": "module://matplotlib_inline.backend_inline"}
        settings |= {"PGMCOURSE_QUIET": "1", FAMILY_VARIABLE: private}
        variables, process = {**os.environ, **settings}, None
        try:
            silent = subprocess.DEVNULL
            await manager.start_kernel(cwd=str(folder), env=variables, stdout=silent, stderr=silent)
            if manager.provisioner:
                process = psutil.Process((await manager.provisioner.get_provisioner_info())["pid"])
            client.kc = manager.client()
            client.kc.start_channels(hb=False)
            try:
                await client.kc.wait_for_ready(timeout=_STARTUP_SECONDS)
            except RuntimeError as error:
                raise CourseError(f"could not start a Python kernel: {error}") from None
            client.kc.allow_stdin = False
            yield Kernel(client)
        finally:
            if process:
                end_family(process, private)
            if client.kc is not None:
                client.kc.stop_channels()
            if manager.has_kernel:
                await manager.shutdown_kernel(now=True)


def for_each(
    work: Callable[[Item], Awaitable[Result]], items: Iterable[Item], jobs: int | None = None
) -> list[Result]:
    """The results of `work` on each item, in order, with at most `jobs` (default: the cores) at a time."""
    listed = list(items)

    async def run_all() -> list[Result]:
        slots = asyncio.Semaphore(jobs or os.cpu_count() or 1)

        errors: list[Exception] = []

        # After an error nothing new starts, but what is running finishes and closes its kernel.
        async def run_one(item: Item) -> Any:
            async with slots:
                try:
                    return None if errors else await work(item)
                except Exception as error:
                    errors.append(error)
                finally:
                    progress.update()

        results = await asyncio.gather(*map(run_one, listed))
        if errors:
            raise errors[0]
        return results

    # ZeroMQ needs a selector loop, which is not the default on Windows.
    with (
        tqdm(total=len(listed), unit="notebook", leave=False, disable=None) as progress,
        asyncio.Runner(loop_factory=asyncio.SelectorEventLoop) as runner,
    ):
        return runner.run(run_all())
