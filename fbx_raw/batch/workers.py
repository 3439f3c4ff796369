"""Working on several files side by side, and stopping so that every file that was rewritten is reported."""

import atexit
import gc
import os
import signal
import sys
import threading
from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import contextmanager, suppress
from types import SimpleNamespace
from typing import TYPE_CHECKING, Any, TypeVar

from ..tree.rollback import shares_disk

if TYPE_CHECKING:
    from concurrent.futures import Future

F = TypeVar("F")  # a file
R = TypeVar("R")  # its result

_MOST_WORKERS = 61  # Windows allows no more
_POLL_SECONDS = 0.1  # on Windows, Ctrl-C does not end a wait
# Its `value` is set once no further file is to be written. With worker processes it lies in shared memory.
_stop: Any = SimpleNamespace(value=False)


def take_over_collector() -> None:
    """For a process of our own. Searching live trees, and freeing the last at exit, would take a third of the time."""
    gc.disable()
    atexit.register(gc.freeze)


def free_previous_document() -> None:
    """A tree is full of cycles, so only the cycle collector frees it."""
    if not gc.isenabled():
        gc.collect(1)  # all that was made since the last call is still in the two young generations


def give_up_if_stopped() -> None:
    if _stop.value:
        raise KeyboardInterrupt


def results_of(
    work: Callable[[F], R], files: list[F], jobs: int, use_threads: bool, writes: bool
) -> Generator[R | OSError | None, None, None]:
    """A result for each file, in their order: an error if its worker was lost, None if an interruption left it."""
    global _stop
    workers, _stop = min(jobs, len(files), _MOST_WORKERS), SimpleNamespace(value=False)
    if len(files) == 1 and not writes:
        yield work(files[0])
    elif workers > 1:
        yield from _side_by_side(work, files, workers, use_threads, writes)
    else:
        with _hearing_interruptions(writes, _interrupt):
            yield from (result for file in files for result in _each(work, [file]))


def _each(work: Callable[[F], R], files: list[F], is_worker: bool = False) -> list[R | None]:
    if is_worker:
        shares_disk.set(True)
    results: list[R | None] = [None] * len(files)
    with suppress(KeyboardInterrupt):
        for position, file in enumerate(files):
            give_up_if_stopped()
            results[position] = work(file)
        return results
    _stop.value = True
    return results


def _side_by_side(
    work: Callable[[F], R], files: list[F], workers: int, use_threads: bool, writes: bool
) -> Iterator[R | OSError | None]:
    global _stop
    import multiprocessing
    from concurrent.futures import Executor, ProcessPoolExecutor, ThreadPoolExecutor

    if use_threads:
        pool: Executor = ThreadPoolExecutor(workers)
    else:
        _stop = multiprocessing.RawValue("b", False)
        pool = ProcessPoolExecutor(workers, initializer=_start_worker, initargs=(_stop,))
    others = set(multiprocessing.active_children())

    def end_workers() -> None:
        for worker in set(multiprocessing.active_children()) - others:
            worker.kill()

    # A file that is written is handed over alone, so that its result is not lost with a worker that is ended.
    size = 1 if writes else max(1, min(8, len(files) // (8 * workers)))
    shares = [files[start : start + size] for start in range(0, len(files), size)]
    with _hearing_interruptions(writes, _interrupt if use_threads else end_workers):
        try:
            futures = [pool.submit(_each, work, share, True) for share in shares]
            futures.reverse()
            for share in shares:
                yield from _awaited(futures.pop(), len(share))
        finally:
            _stop.value = True
            pool.shutdown(cancel_futures=True)


def _awaited(future: "Future[list[R | None]]", count: int) -> Sequence[R | OSError | None]:
    from concurrent.futures import BrokenExecutor

    while True:
        try:
            return future.result(_POLL_SECONDS)
        except TimeoutError:
            continue
        except BrokenExecutor:
            error = OSError("a worker process was ended, perhaps for lack of memory; try a lower --jobs")
            return [None if _stop.value else error] * count


def _start_worker(stop: Any) -> None:
    global _stop
    _stop = stop
    take_over_collector()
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
