"""Working on several files side by side, and stopping so that every file that was rewritten is reported."""

import atexit
import gc
import os
import signal
import sys
import threading
from collections import deque
from collections.abc import Callable, Generator, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from types import SimpleNamespace
from typing import TYPE_CHECKING, Any, TypeAlias, TypeVar

from ..parallel import sharing_processes
from ..tree.rollback import unwanted_folders

if TYPE_CHECKING:
    from concurrent.futures import Future

F = TypeVar("F")  # a file
R = TypeVar("R")  # its result
_Share: TypeAlias = tuple[list[R | None], list[Path]]  # a worker's results, and the folders made for files that failed

_MOST_WORKERS = 61  # Windows allows no more
_SHARES_AHEAD = 16  # for each worker, so that results do not pile up before a slow reader
_LOST = "a worker process was ended, perhaps for lack of memory; try a lower --jobs"
_POLL_SECONDS = 0.1  # on Windows, Ctrl-C does not end a wait
# Its `value` is set once no further file is to be written. With worker processes it lies in shared memory.
_stop: Any = SimpleNamespace(value=False)


def take_over_process() -> None:
    """For a process of our own. Searching live trees, and freeing the last at exit, would take a third of the time."""
    gc.disable()
    atexit.register(gc.freeze)
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # our matrices are small, and its threads spin while they wait


def free_previous_document() -> None:
    """A tree is full of cycles, so only the cycle collector frees it."""
    if not gc.isenabled():
        gc.collect(1)  # all that was made since the last call is still in the two young generations


def give_up_if_stopped() -> None:
    if _stop.value:
        raise KeyboardInterrupt


def results_of(
    work: Callable[[F], R], files: list[F], workers_after: Callable[[int], int], use_threads: bool, writes: bool
) -> Generator[R | OSError | None, None, None]:
    """A result for each file, in their order: an error if its worker was lost, None if an interruption left it.

    `workers_after` is given how many files are done. Once it says more than one, those get the rest.
    """
    global _stop
    _stop = SimpleNamespace(value=False)
    if len(files) == 1 and not writes:
        yield work(files[0])
        return
    with _hearing_interruptions(writes, _interrupt):
        for done, file in enumerate(files):
            workers = min(workers_after(done), len(files) - done, _MOST_WORKERS)
            if workers > 1 and not _stop.value:
                break
            yield from _each(work, [file])
        else:
            return
    yield from _side_by_side(work, files[done:], workers, use_threads, writes)


def _each(work: Callable[[F], R], files: list[F]) -> list[R | None]:
    results: list[R | None] = [None] * len(files)
    with suppress(KeyboardInterrupt):
        for position, file in enumerate(files):
            give_up_if_stopped()
            results[position] = work(file)
        return results
    _stop.value = True
    return results


def _each_in_worker(work: Callable[[F], R], files: list[F]) -> _Share[R]:
    unwanted_folders.set(folders := list[Path]())
    return _each(work, files), folders


def _side_by_side(
    work: Callable[[F], R], files: list[F], workers: int, use_threads: bool, writes: bool
) -> Iterator[R | OSError | None]:
    global _stop
    import multiprocessing
    from concurrent.futures import BrokenExecutor, Executor, ProcessPoolExecutor, ThreadPoolExecutor

    if use_threads:
        pool: Executor = ThreadPoolExecutor(workers)
    else:
        _stop = multiprocessing.RawValue("b", _stop.value)
        pool = ProcessPoolExecutor(workers, initializer=_start_worker, initargs=(_stop, workers))
    others = set(multiprocessing.active_children())

    def end_workers() -> None:
        for worker in set(multiprocessing.active_children()) - others:
            worker.kill()

    # A file that is written is handed over alone, so that its result is not lost with a worker that is ended.
    size = 1 if writes else max(1, min(8, len(files) // (8 * workers)))
    shares = [files[start : start + size] for start in range(0, len(files), size)]
    unsent, sent, folders = deque(shares), deque["Future[_Share[R]]"](), list[Path]()
    with _hearing_interruptions(writes, _interrupt if use_threads else end_workers):
        try:
            for share in shares:
                with suppress(BrokenExecutor):
                    while unsent and len(sent) < _SHARES_AHEAD * workers:
                        sent.append(pool.submit(_each_in_worker, work, unsent.popleft()))
                if answer := _awaited(sent.popleft()) if sent else None:
                    folders += answer[1]
                    yield from answer[0]
                else:
                    yield from [None if _stop.value else OSError(_LOST)] * len(share)
        finally:
            _stop.value = True
            pool.shutdown(cancel_futures=True)
            for folder in sorted(folders, reverse=True):
                with suppress(OSError):  # another file has come to lie in it
                    folder.rmdir()


def _awaited(future: "Future[R]") -> R | None:
    """None if its worker was lost."""
    from concurrent.futures import BrokenExecutor

    while True:
        try:
            return future.result(_POLL_SECONDS)
        except TimeoutError:
            continue
        except BrokenExecutor:
            return None


def _start_worker(stop: Any, workers: int) -> None:
    global _stop
    _stop = stop
    sharing_processes.set(workers)
    take_over_process()
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the whole group gets Ctrl-C, but it is the parent's to act on
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    threading.Thread(target=_end_with_parent, daemon=True).start()


def _end_with_parent() -> None:
    import multiprocessing

    parent = multiprocessing.parent_process()
    assert parent
    parent.join()
    _stop.value = True
    os._exit(2)


def _interrupt() -> None:
    raise KeyboardInterrupt


@contextmanager
def _hearing_interruptions(writes: bool, stop_at_once: Callable[[], None]) -> Iterator[None]:
    """The first lets a save that has begun end. The second does not wait, and the third is the system's again."""
    usual: dict[int, Any] = {signal.SIGINT: signal.default_int_handler, signal.SIGTERM: signal.SIG_DFL}
    is_main = threading.current_thread() is threading.main_thread()
    heard = [number for number in usual if is_main and signal.getsignal(number) == usual[number]]

    def hear(number: int, _frame: object) -> None:
        is_urgent, _stop.value = _stop.value or not writes, True
        if is_urgent:
            signal.signal(number, signal.SIG_DFL)
            stop_at_once()
        elif sys.stderr.isatty():
            os.write(sys.stderr.fileno(), b"\nstopping; Ctrl-C again does not wait for the files in work\n")

    for number in heard:
        signal.signal(number, hear)
    try:
        yield
    finally:
        for number in heard:
            signal.signal(number, usual[number])
