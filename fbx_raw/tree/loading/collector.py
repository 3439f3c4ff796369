"""When Python's cycle collector runs. It goes by the number of objects, which suits a document badly."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager
from weakref import WeakSet

from ...codec.source import Source

_SMALLEST_NOTED_BYTES, _MOST_UNCOLLECTED_BYTES = 1 << 20, 1 << 28
_sources_since_collection: WeakSet[Source] = WeakSet()


def note_source(source: Source) -> None:
    """A document is few objects but many bytes, so a loop over large files would pile up dozens of dropped ones."""
    if len(source.data) < _SMALLEST_NOTED_BYTES or not gc.isenabled():
        return
    if sum(len(other.data) for other in _sources_since_collection.copy()) > _MOST_UNCOLLECTED_BYTES:
        gc.collect()
        _sources_since_collection.clear()
    _sources_since_collection.add(source)


@contextmanager
def collector_paused() -> Iterator[None]:
    """It finds nothing in a tree that is being built, yet takes a third of the time."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()
