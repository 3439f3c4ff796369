"""Work that numpy or zlib does without the interpreter lock, on all cores."""

import os
from collections.abc import Callable, Sequence
from typing import TypeVar

from .progress import spans

T = TypeVar("T")
R = TypeVar("R")

_MOST_THREADS = 8  # beyond this they only wait for the lock
_ITEMS_PER_THREAD = 4


def mapped(function: Callable[[T], R], items: Sequence[T]) -> list[R]:
    """In rounds, so that every thread is idle at each checkpoint. All have ended on return."""
    if len(items) < 2:
        return list(map(function, items))
    from concurrent.futures import ThreadPoolExecutor

    threads = min(os.cpu_count() or 1, _MOST_THREADS)
    with ThreadPoolExecutor(threads) as pool:
        rounds = spans(len(items), threads * _ITEMS_PER_THREAD)
        return [result for span in rounds for result in list(pool.map(function, items[span]))]
