"""Decoding many nodes at once."""

from collections.abc import Sequence

from ..parallel import mapped
from ..progress import checkpoint, listener, tracked
from .collector import collector_paused
from .node import Node

_SMALLEST_THREADED_BYTES = 8192  # below this, handing the interpreter lock around costs more than it saves


def preload(nodes: Sequence[Node]) -> None:
    """All that is below these nodes of one document. Large values go to threads, which have ended on return."""
    if not nodes:
        return
    large, waiting, content = [], list(nodes), nodes[0]._document._source.content
    with collector_paused():
        while waiting:
            parent = waiting.pop()
            parent_name = parent._record[0] if parent._record else ""
            for node in tracked(parent.children):
                record = node._record
                if node._dirty or (record and record[2] < record[3]):
                    waiting.append(node)
                if record and node._decoded is None:
                    if record[2] - record[1] < _SMALLEST_THREADED_BYTES:
                        node._decoded = content(record, parent_name)
                    else:
                        large.append(node)
            checkpoint()
    # A thread has no checkpoints, so a host that wants to pause gets them one by one.
    if listener.get():
        for node in large:
            node._source_content()
    else:
        mapped(Node._source_content, large)
