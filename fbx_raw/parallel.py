"""Work that numpy or zlib does without the interpreter lock, on all cores."""

import os
from collections.abc import Callable, Iterable, Sequence
from contextvars import ContextVar
from typing import TypeVar

from .progress import spans

T = TypeVar("T")
R = TypeVar("R")

_MOST_THREADS = 8  # beyond this they only wait for the lock
_ITEMS_PER_THREAD = 4
_TASK_BYTES, _LARGEST_TASK_BYTES = 1 << 18, 1 << 21

sharing_processes = ContextVar("sharing_processes", default=1)  # those of a batch divide the cores


def mapped(function: Callable[[T], R], items: Sequence[T]) -> list[R]:
    """In rounds, so that every thread is idle at each checkpoint. All have ended on return."""
    if len(items) < 2:
        return list(map(function, items))
    threads = min((os.cpu_count() or 1) // sharing_processes.get(), _MOST_THREADS)
    if threads < 2:
        return [function(items[span.start]) for span in spans(len(items), 1)]
    from concurrent.futures import ThreadPoolExecutor

    with ThreadPoolExecutor(threads) as pool:
        rounds = spans(len(items), threads * _ITEMS_PER_THREAD)
        return [result for span in rounds for result in list(pool.map(function, items[span]))]


def mapped_by_size(function: Callable[[T], R], items: Sequence[T], sizes: Iterable[int]) -> list[R]:
    """Small items share a task. One of many bytes runs on this thread, where it has checkpoints and its own threads."""
    results: dict[int, R] = {}
    tasks: list[list[int]] = []
    room = 0
    for number, size in enumerate(sizes):
        if size > _LARGEST_TASK_BYTES:
            results[number] = function(items[number])
            continue
        if room <= 0:
            tasks.append([])
            room = _TASK_BYTES
        tasks[-1].append(number)
        room -= size
    for done in mapped(lambda task: {number: function(items[number]) for number in task}, tasks):
        results |= done
    return [results[number] for number in range(len(items))]
