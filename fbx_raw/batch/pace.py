"""How many worker processes a folder gets when the user has not said."""

import os
import sys
import time
from collections.abc import Sequence
from contextlib import suppress
from itertools import accumulate
from pathlib import Path

_OVERHEAD_BYTES = 100_000  # any file takes about as long as this many bytes do
_MEMORY_PER_BYTE, _MEMORY_PER_WORKER = 25, 50_000_000  # at the peak of the hungriest tools
# The work that each worker must have to pay for its start. A forked one has every module loaded already.
_SECONDS_PER_WORKER = 0.04 if sys.platform == "linux" and sys.version_info < (3, 14) else 0.3


class Pace:
    """The first files are done by this process, and their time foretells that of the rest."""

    def __init__(self, paths: Sequence[str]) -> None:
        sizes = [os.path.getsize(path) if os.path.isfile(path) else 0 for path in paths]
        self._work = [0, *accumulate(size + _OVERHEAD_BYTES for size in sizes)]
        room = _free_memory() // 2 // (_MEMORY_PER_WORKER + _MEMORY_PER_BYTE * max(sizes))
        cores = len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1
        self._most_workers, self._start = min(cores, room), 0.0

    def workers_after(self, done: int) -> int:
        """Ask after each file. The first says nothing, since its time is mostly that of importing modules."""
        if done < 2:
            self._start = time.perf_counter()
            return 1
        work, seconds = self._work, time.perf_counter() - self._start
        seconds_left = seconds * (work[-1] - work[done]) / (work[done] - work[1])
        workers = min(self._most_workers, int(seconds_left / _SECONDS_PER_WORKER))
        return workers if workers > 1 and _has_semaphores() else 1


def _has_semaphores() -> bool:
    """Workers need them, and some sandboxes have none."""
    import multiprocessing

    with suppress(ImportError, OSError):
        return bool(multiprocessing.Lock())
    return False


def _free_memory() -> int:
    """In bytes. Of macOS and Linux only the total is known here, and half of it is taken to be free."""
    if sys.platform == "win32":
        import ctypes

        status = (ctypes.c_uint64 * 8)(64)  # a MEMORYSTATUSEX, which starts with its own size
        ctypes.windll.kernel32.GlobalMemoryStatusEx(status)
        return int(status[2])
    total = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE")
    with suppress(OSError, ValueError):  # a container may have less
        total = min(total, int(Path("/sys/fs/cgroup/memory.max").read_text("ascii")))
    return total // 2
