"""Where a node lies in the file as it was opened, and how much work it is to read."""

from collections.abc import Sequence

from ..codec.schema import holds_raw_data
from .document import Document
from .node import Node
from .query import possibly_holding

_QUICK_BYTES = 1 << 15  # about a millisecond of the slowest decoding


def size_of(node: Node) -> int:
    """With the nodes below it; 0 for a node that was added."""
    record = node._record
    return record[3] - record[1] if record else 0


def as_written(document: Document) -> tuple[Document, int]:
    """A document whose nodes have the sizes that this one's edits give them, and its whole size."""
    written = document._as_written() if document._has_edits() else document
    return written, len(written._source.data)


def place_of(node: Node) -> str | None:
    """A byte offset, or a line and column; None for a node that was added."""
    return node.document._source.place(node._record[1]) if node._record else None


def declared_array(node: Node) -> tuple[str, int] | None:
    """The type code and length that an undecoded array states."""
    return node._declared_array()


def marked_nodes(document: Document, names: Sequence[str], marks: Sequence[bytes]) -> list[Node]:
    return list(possibly_holding(document._root, names, marks))


def holds_array(node: Node) -> bool:
    """Without decoding one that the file has under a name that is known for it."""
    record = node._record
    is_bulk = record and not node._edited and node.document._source.is_bulk(record)
    return not holds_raw_data(node.name) if is_bulk else node._content().is_array


def has_slow_values(node: Node) -> bool:
    record = node._record
    if record is None or node._decoded or node._edited:
        return False
    declared = node._declared_array()
    return record[2] - record[1] > _QUICK_BYTES or bool(declared and declared[1] > _QUICK_BYTES)


def has_slow_children(node: Node) -> bool:
    record = node._record
    return record is not None and node._child_list is None and record[3] - record[2] > _QUICK_BYTES


def nearest_existing(node: Node) -> Node | None:
    """The node, or the lowest one above it that has not been removed."""
    return next((above for above in node._lineage() if above._parent and above.exists), None)


def holder_of(node: Node) -> Node | None:
    """The parent, even of a node that has been removed."""
    parent = node._parent
    return parent if parent and parent._shelf.holder else None


def have_same_bytes(first: Node, second: Node, below: bool = False) -> bool:
    """True proves their values equal, or all the nodes `below` them, without decoding. False proves nothing."""
    one, other = first._shelf.records[first._row], second._shelf.records[second._row]
    source, other_source = first._shelf.document._source, second._shelf.document._source
    if not (one and other) or first._dirty or second._dirty or source.dialect != other_source.dialect:
        return False
    if below:
        start, end, other_start, other_end = one[2], one[3], other[2], other[3]
    else:
        start, end, other_start, other_end = (
            one[1] + source.position_bytes,
            one[2],
            other[1] + source.position_bytes,
            other[2],
        )
    if end - start != other_end - other_start:
        return False
    return source.data.startswith(memoryview(other_source.data)[other_start:other_end], start) or (
        below and source.placeless.startswith(memoryview(other_source.placeless)[other_start:other_end], start)
    )
