"""A very large binary file, read in place by a command that ends at once, so that memory stays small."""

import mmap
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import cast

from ...codec.detect import is_binary
from ...progress import listener
from ..document import Document, load
from ..saving.files import Mapping

SMALLEST_MAPPED_BYTES = 1 << 27


@contextmanager
def briefly_loaded(path: str) -> Iterator[Document]:
    """Windows cannot replace a mapped file, so there it is read whole."""
    if sys.platform == "win32" or not (os.path.isfile(path) and os.path.getsize(path) >= SMALLEST_MAPPED_BYTES):
        yield load(path)
        return
    with open(path, "rb") as file:
        data = Mapping(file.fileno(), 0, access=mmap.ACCESS_READ)
        data.stamp = Mapping.stamp_of(os.fstat(file.fileno()))
    if not is_binary(data[:100]):
        yield load(path)
        return
    # Pages that were read would otherwise count as ours until the end.
    heard = listener.set(lambda _fraction: data.madvise(mmap.MADV_DONTNEED))
    try:
        yield Document(cast("bytes", data), path)
    finally:
        listener.reset(heard)
