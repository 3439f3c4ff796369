"""Decoding a whole document at once."""

import os
from concurrent.futures import ThreadPoolExecutor

from .collector import collector_paused
from .node import Node

_SMALLEST_THREADED_BYTES = 8192  # below this, handing the interpreter lock around costs more than it saves


def preload(root: Node) -> None:
    """Large values go to threads, since zlib lets them run side by side. All have ended on return."""
    large = []
    with collector_paused():
        for node in root.walk():
            record = node._record
            if record and record[2] - record[1] >= _SMALLEST_THREADED_BYTES:
                large.append(node)
            else:
                node._source_content()
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        for _ in pool.map(Node._source_content, large):
            pass
