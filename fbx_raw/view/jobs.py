"""Long work, done a few milliseconds at a time between redraws.

A job has a thread only so that it can stop at a checkpoint and go on later. The thread runs solely while its
caller waits inside `advance`, so it never runs beside Blender or another job. Work must not touch `bpy`.
"""

import gc
import threading
import time
from collections.abc import Callable
from typing import Any, Generic, TypeVar

from ..errors import FbxError, describe_failure
from ..progress import Cancelled, listener

T = TypeVar("T")

_FIRST_SLICE_SECONDS = 0.004  # enough for all that a small file needs, so nothing flickers


class Job(Generic[T]):
    def __init__(self, label: str, work: Callable[[], T]) -> None:
        self.label = label
        self.fraction = 0.0
        self.is_over = False
        self.is_cancelled = False
        self.result: T | None = None
        self.error: Exception | None = None
        self._work = work
        self._deadline = 0.0
        self._collects = True
        self._thread: threading.Thread | None = None
        self._may_run, self._has_stopped = threading.Semaphore(0), threading.Semaphore(0)

    def run(self) -> None:
        """Do all the work now, without a thread."""
        try:
            self.result = self._work()
        except Cancelled:
            pass
        except Exception as error:
            self.error = error
        self.is_over = True

    def advance(self, seconds: float) -> None:
        """Run up to the first checkpoint after this long."""
        self._deadline = time.monotonic() + seconds
        host_collects = gc.isenabled()
        if self._thread:
            _set_collecting(self._collects)
            self._may_run.release()
        else:
            self._thread = threading.Thread(target=self._run_in_thread, name="FBX Raw job", daemon=True)
            self._thread.start()
        self._has_stopped.acquire()
        # Work may have paused the cycle collector, which the whole process shares.
        self._collects = gc.isenabled()
        _set_collecting(host_collects)
        if self.is_over:
            self._thread.join()

    def cancel(self) -> None:
        if not self.is_over:
            self.is_cancelled = True
            self.advance(0)

    def _run_in_thread(self) -> None:
        listener.set(self._at_checkpoint)
        try:
            if not self.is_cancelled:
                self.run()
        finally:
            self.is_over = True
            self._has_stopped.release()

    def _at_checkpoint(self, fraction: float | None) -> None:
        if fraction is not None:
            self.fraction = fraction
        if time.monotonic() < self._deadline:
            return
        self._has_stopped.release()
        self._may_run.acquire()
        if self.is_cancelled:
            listener.set(None)  # cleaning up must not be stopped in its turn
            raise Cancelled


def _set_collecting(is_on: bool) -> None:
    (gc.enable if is_on else gc.disable)()


class Jobs:
    """One foreground job, which the user asked for and which may edit, or else any number of read-only preparations."""

    def __init__(self) -> None:
        self.may_pause = False  # until a host says that it will call `advance`, each job runs to its end
        self.foreground: Job[Any] | None = None
        self.stopped: set[Job[Any]] = set()  # preparations that stay cancelled until `resume`
        self._preparations: list[Job[Any]] = []

    @property
    def current(self) -> Job[Any] | None:
        """The newest preparation goes first, since it is what the user is looking at; slow ones wait."""
        self._preparations = [job for job in self._preparations if not job.is_over]
        return self.foreground or (self._preparations[-1] if self._preparations else None)

    def start_foreground(self, job: Job[Any], seconds: float) -> None:
        self.foreground = job
        self.advance(seconds)

    def start_preparation(self, job: Job[Any], is_slow: bool = False) -> None:
        if self.may_pause:
            self._preparations.insert(0 if is_slow else len(self._preparations), job)
            job.advance(_FIRST_SLICE_SECONDS)
        else:
            job.run()

    def advance(self, seconds: float) -> None:
        if job := self.current:
            job.advance(seconds)
            if job is self.foreground and job.is_over:
                self.foreground = None

    def cancel(self) -> None:
        """Cancel the foreground job if there is one, and otherwise every preparation."""
        if self.foreground:
            self.foreground.cancel()
            self.foreground = None
            return
        while job := self.current:
            job.cancel()
            self.stopped.add(job)

    def resume(self) -> None:
        self.stopped.clear()


class Deferred(Generic[T]):
    """A result that is worked out when first asked for, and is None until then."""

    def __init__(self, jobs: Jobs, label: str, work: Callable[[], T], is_slow: bool = False) -> None:
        self.label = label
        self._is_slow = is_slow
        self._jobs = jobs
        self._work = work
        self._job: Job[T] | None = None

    def get(self) -> T | None:
        is_due = self._job is None or (self._job.is_cancelled and not self.is_stopped)
        if is_due and not self._jobs.foreground:
            self._job = Job(self.label, self._work)
            self._jobs.start_preparation(self._job, self._is_slow)
        return self.peek()

    def peek(self) -> T | None:
        """The result, if there is one. No work is started."""
        return self._job.result if self._job else None

    @property
    def is_stopped(self) -> bool:
        return self._job in self._jobs.stopped

    @property
    def problem(self) -> str:
        return without_file(self._job.error) if self._job and self._job.error else ""

    def reset(self) -> None:
        if self._job:
            self._job.cancel()
        self._job = None


def without_file(error: Exception) -> str:
    """An error's message without the file's name, which the sidebar shows already."""
    return str(FbxError(error.cause, place=error.place)) if isinstance(error, FbxError) else describe_failure(error)
