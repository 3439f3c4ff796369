"""Checkpoints in long work, where a host may show progress, pause, or cancel by raising `Cancelled`."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from typing import TypeVar

T = TypeVar("T")

ITEMS_PER_CHECKPOINT = 256

# Given the share of the current stage that is done, or None where that is unknown.
listener: ContextVar[Callable[[float | None], None] | None] = ContextVar("listener", default=None)


class Cancelled(BaseException):
    """Not an `Exception`, so that nothing on the way out takes it for a fault in the file."""


def checkpoint(done: int = 0, total: int = 0) -> None:
    if hear := listener.get():
        hear(done / total if total else None)


@contextmanager
def uninterrupted() -> Iterator[None]:
    """For work that must not be paused or cancelled half-way."""
    heard = listener.set(None)
    try:
        yield
    finally:
        listener.reset(heard)


def tracked(items: Sequence[T]) -> Iterable[T]:
    """The items, with checkpoints between them if there are many."""
    return _in_batches(items) if len(items) > ITEMS_PER_CHECKPOINT and listener.get() else items


def spans(total: int, size: int) -> Iterator[slice]:
    """Slices that cover `total` items, with a checkpoint between each two."""
    for start in range(0, total, size):
        if start:
            checkpoint(start, total)
        yield slice(start, start + size)


def _in_batches(items: Sequence[T]) -> Iterator[T]:
    for span in spans(len(items), ITEMS_PER_CHECKPOINT):
        yield from items[span]
