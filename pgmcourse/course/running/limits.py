"""What a notebook's process may use, and the watch that ends it when it has used more."""

import re
import sys
import threading
import time
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import psutil

from .._family import end_family, family_of

DISK_BYTES = 100_000_000
_MOST_FILES, _MOST_THREADS = 1000, 64
_LOOK_SECONDS = 0.05
_TOO_MUCH = f"wrote more than {DISK_BYTES / 1e6:g} MB, or more than {_MOST_FILES:,} files"


@dataclass(frozen=True)
class Limits:
    """`seconds` is for each step: so much processor time, and as much again asleep."""

    seconds: float = 30
    memory_gb: float = 2
    isolate: bool = True


class Watch:
    """Time spent waiting for a processor counts for nothing, so a busy machine costs nobody a mark."""

    def __init__(self, pid: int, scratch: Path, limits: Limits) -> None:
        self._process, self._scratch, self._limits = psutil.Process(pid), scratch, limits
        self._turn, self._ended = threading.Lock(), threading.Event()
        self._allowed, self._worked, self._slept = float("inf"), 0.0, 0.0
        self._began = self._worked
        self.offence = ""
        threading.Thread(target=self._keep_looking, daemon=True).start()

    def begin_step(self, seconds: float) -> None:
        with self._turn:
            self._allowed, self._began, self._slept = seconds, self._worked, 0

    def end_step(self) -> float:
        """The seconds that it took. One more look makes the verdict independent of when the others fell."""
        self._look(0)
        with self._turn:
            self._allowed = float("inf")
            return self._worked - self._began + self._slept

    def end(self) -> None:
        self._ended.set()
        with suppress(psutil.Error):
            if self._limits.isolate:  # it can have no children
                self._process.kill()
            else:
                end_family(self._process, str(self._scratch))

    def wait_until_gone(self) -> None:
        with suppress(psutil.Error):
            while self._process.is_running() and self._process.status() != psutil.STATUS_ZOMBIE:
                time.sleep(0.002)

    def _keep_looking(self) -> None:
        while not self._ended.wait(_LOOK_SECONDS):
            self._look(_LOOK_SECONDS)

    def _look(self, since_last: float) -> None:
        with self._turn, suppress(psutil.Error):
            self.offence = self.offence or self._offence(since_last)
        if self.offence:
            self.end()

    def _offence(self, since_last: float) -> str:
        family = [self._process] if self._limits.isolate else family_of(self._process)
        worked = memory = threads = 0
        for process in family:
            with suppress(psutil.Error, OSError), process.oneshot():
                worked += sum(process.cpu_times()[:4])
                memory, threads = memory + _peak_memory(process), threads + process.num_threads()
        # Only Linux tells a process that sleeps from one that waits for a processor.
        if worked <= self._worked and (self._process.status() != "running" or sys.platform != "linux"):
            self._slept += since_last
        self._worked = max(worked, self._worked)
        if self._worked - self._began > self._allowed:
            return f"ran for more than {self._allowed:g} s"
        if self._slept > self._allowed:
            return f"ran for more than {self._allowed:g} s, asleep or waiting"
        if memory > self._limits.memory_gb * 1e9:
            return f"used more than {self._limits.memory_gb:g} GB of memory"
        if threads > _MOST_THREADS:
            return f"started more than {_MOST_THREADS} threads or processes"
        if _bytes_written(self._process) > DISK_BYTES:
            return _TOO_MUCH
        return _too_much_in(self._scratch)


def _peak_memory(process: psutil.Process) -> int:
    if sys.platform == "linux":
        peak = re.search(rb"^VmHWM:\s*(\d+) kB", Path(f"/proc/{process.pid}/status").read_bytes(), re.M)
        return 1024 * int(peak[1]) if peak else 0
    memory = process.memory_info()
    return getattr(memory, "peak_wset", memory.rss)


def _bytes_written(process: psutil.Process) -> int:
    """This finds the files that have no name in any folder."""
    return process.io_counters().write_bytes if psutil.LINUX and hasattr(process, "io_counters") else 0


def _too_much_in(scratch: Path) -> str:
    paths, size = [scratch], 0
    for path in paths:
        try:
            if path.is_dir() and not path.is_symlink():
                paths += path.iterdir()
            size += path.lstat().st_size
        except (FileNotFoundError, NotADirectoryError):
            continue
        except OSError:
            return "made a folder whose size cannot be measured"
        if size > DISK_BYTES or len(paths) > _MOST_FILES:
            return _TOO_MUCH
    return ""
