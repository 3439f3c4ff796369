"""Working on several files side by side, and stopping so that every file that was rewritten is reported."""

import os
import sys
from collections.abc import Callable, Generator, Iterator
from contextlib import contextmanager, suppress
from typing import TYPE_CHECKING, Any, TypeAlias

from ..errors import describe_failure
from ..tree.rollback import shares_disk
from .command import FAILED, Report
from .memory import take_over_collector
from .targets import Target

if TYPE_CHECKING:
    from concurrent.futures import Future
    from ctypes import c_bool

Work: TypeAlias = Callable[[Target], Report]

_MOST_WORKERS = 61  # Windows allows no more
_POLL_SECONDS = 0.1  # on Windows, Ctrl-C does not end a wait


class _Stop:
    """Set once no further file is to be written. Worker processes have one in shared memory in its place."""

    value = False


_stop: "_Stop | c_bool" = _Stop()


def give_up_if_stopped() -> None:
    if _stop.value:
        raise KeyboardInterrupt


def reports_of(
    work: Work, targets: list[Target], jobs: int, use_threads: bool, writes: bool
) -> Generator[Report | None, None, None]:
    """One for each target, in their order. None for a file that an interruption left as it was."""
    global _stop
    workers, _stop = min(jobs, len(targets), _MOST_WORKERS), _Stop()
    if len(targets) == 1 and not writes:
        yield work(targets[0])
    elif workers > 1:
        yield from _side_by_side(work, targets, workers, use_threads, writes)
    else:
        with _hearing_interruptions(writes, _interrupt):
            yield from (report for target in targets for report in _each(work, [target]))


def _each(work: Work, targets: list[Target], is_worker: bool = False) -> list[Report | None]:
    if is_worker:
        shares_disk.set(True)
    reports: list[Report | None] = [None] * len(targets)
    with suppress(KeyboardInterrupt):
        for position, target in enumerate(targets):
            give_up_if_stopped()
            reports[position] = work(target)
        return reports
    _stop.value = True
    return reports


def _side_by_side(
    work: Work, targets: list[Target], workers: int, use_threads: bool, writes: bool
) -> Iterator[Report | None]:
    global _stop
    import multiprocessing
    from concurrent.futures import Executor, ProcessPoolExecutor, ThreadPoolExecutor

    if use_threads:
        pool: Executor = ThreadPoolExecutor(workers)
    else:
        from ctypes import c_bool

        _stop = multiprocessing.RawValue(c_bool, False)
        pool = ProcessPoolExecutor(workers, initializer=_start_worker, initargs=(_stop,))
    others = set(multiprocessing.active_children())

    def end_workers() -> None:
        for worker in set(multiprocessing.active_children()) - others:
            worker.kill()

    # A file that is written is handed over alone, so that its report is not lost with a worker that is ended.
    size = 1 if writes else max(1, min(8, len(targets) // (8 * workers)))
    shares = [targets[start : start + size] for start in range(0, len(targets), size)]
    with _hearing_interruptions(writes, _interrupt if use_threads else end_workers):
        try:
            futures = [pool.submit(_each, work, share, True) for share in shares]
            futures.reverse()
            for share in shares:
                yield from _awaited(futures.pop(), share)
        finally:
            _stop.value = True
            pool.shutdown(cancel_futures=True)


def _awaited(future: "Future[list[Report | None]]", share: list[Target]) -> list[Report | None]:
    from concurrent.futures import BrokenExecutor

    while True:
        try:
            return future.result(_POLL_SECONDS)
        except TimeoutError:
            continue
        except BrokenExecutor:
            error = OSError("a worker process was ended, perhaps for lack of memory; try a lower --jobs")
            failures = [Report([], {"error": describe_failure(error, target.file)}, FAILED) for target in share]
            return [None if _stop.value else failure for failure in failures]


def _start_worker(stop: "c_bool") -> None:
    global _stop
    import signal
    import threading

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
    os._exit(FAILED)


def _interrupt() -> None:
    raise KeyboardInterrupt


@contextmanager
def _hearing_interruptions(writes: bool, stop_at_once: Callable[[], None]) -> Iterator[None]:
    """The first lets a save that has begun end. The second does not wait, and the third is the system's again."""
    import signal
    import threading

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
