"""Which top-level nodes are read through an index. numpy is loaded only for those."""

from __future__ import annotations

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from .indexed_shelf import IndexedShelf
    from .node import Node


def indexed(section: Node) -> IndexedShelf | None:
    """None for a node that is not at the top level, or whose block has no index."""
    document = section._shelf.document
    if section._shelf.holder is not document._root or section._record is None:
        return None
    index = document._source.index(section._record)
    # Asked only now, since other work may have got there while this was paused at a checkpoint.
    if index and section not in document._indexed:
        from .indexed_shelf import IndexedShelf

        document._indexed[section] = IndexedShelf(section, index)
    return document._indexed.get(section)
