"""What the source says about nodes that were read together. A node is only a row of such a table, plus its edits."""

from __future__ import annotations

from collections.abc import Iterable
from contextlib import suppress
from typing import TYPE_CHECKING

from ...codec.records import MAX_DEPTH, NO_VALUES, TOO_DEEP, Content, Record, StoredBlock
from ...errors import FbxError
from ...progress import tracked
from ..journal import State
from ..node import Node
from .collector import collector_paused

if TYPE_CHECKING:
    from ...codec.bulk.index import Index
    from ..document import Document

_LARGE_BLOCK_BYTES = 1 << 16


class NodeTable:
    """One node's children, or some nodes that have no record."""

    records: list[Record] | list[None] | Index
    names: list[str]
    section: Node | None = None  # if this has all that is below it
    is_unpacked = False  # from a stored block

    def __init__(self, document: Document, holder: Node | None, size: int) -> None:
        self.document, self.holder = document, holder
        self.depth = holder._depth() + 1 if holder else 0
        self.decoded: list[Content | None] = [None] * size
        self.nodes: list[Node | None] = [None] * size
        document._tables.append(self)

    def release(self) -> None:
        for node in filter(None, self.nodes):
            node._child_list = None
        vars(self).clear()

    def nodes_at(self, rows: Iterable[int]) -> list[Node]:
        """A node is made when first asked for, and only here."""
        nodes, found = self.nodes, []
        for row in rows:
            node = nodes[row]
            if node is None:
                node = nodes[row] = Node()  # calling an `__init__` would double the time
                node._table = self
                node._row = row
                node._state = node._edited = node._child_list = None
                node._dirty = False
            found.append(node)
        return found

    def parent_of(self, row: int) -> Node | None:
        return self.holder

    def depth_of(self, row: int) -> int:
        return self.depth

    def has_block(self, row: int) -> bool:
        record = self.records[row]
        return record is not None and record[2] < record[3]

    def stored_parent_name(self, row: int) -> str:
        record = self.holder and self.holder._record
        return record[0] if record else ""

    def decode(self, row: int) -> Content:
        record, source = self.records[row], self.document._source
        content = self.decoded[row] = source.content(record, self.stored_parent_name(row)) if record else NO_VALUES
        return content

    def decode_small_rows(self) -> None:
        """One that is damaged raises only when it is read, and so do those after it."""
        with suppress(FbxError):
            self.document._source.fill(self.decoded, self.records, self.stored_parent_name(0))

    def children_of(self, node: Node) -> list[Node]:
        record, source = self.records[node._row], self.document._source
        if record is None:
            block = node._state and node._state.block
            return _unpacked(node, block) if isinstance(block, StoredBlock) else []
        if record[2] == record[3]:
            return []
        if record[3] - record[2] < _LARGE_BLOCK_BYTES:
            return self._listed(node, source.children(record))
        with collector_paused():
            return self._listed(node, source.children(record))

    def child_contents(self, node: Node) -> Iterable[tuple[str, Content]]:
        return [(child.name, child.content()) for child in node.children]

    def new_children(self, parent: Node, count: int) -> list[Node]:
        """With no record and no state, and not yet in the parent's list."""
        table = NodeTable(self.document, parent, count)
        table.records, table.names = [None] * count, [""] * count
        return table.nodes_at(range(count))

    def _listed(self, parent: Node, records: list[Record]) -> list[Node]:
        if records and self.depth >= MAX_DEPTH:
            raise self.document._source.error(records[0][1], TOO_DEEP)
        return nodes_of(parent, records)


def nodes_of(parent: Node, records: list[Record]) -> list[Node]:
    table = NodeTable(parent._table.document, parent, len(records))
    table.records, table.names = records, [record[0] for record in records]
    return table.nodes_at(tracked(range(len(records))))


def _unpacked(parent: Node, block: StoredBlock) -> list[Node]:
    """The children are as if they had been added along with their parent."""
    source, records = block.source, block.source.children(block.record)
    nodes = parent._table.new_children(parent, len(records))
    for node, record in zip(nodes, records, strict=True):
        node._edited, node._dirty, node._table.is_unpacked = source.content(record, block.record[0]), True, True
        below = record[2] < record[3] and block._replace(record=record)
        node._state = State(record[0], node._edited, present=True, block=below)
    return nodes


def lone_node(document: Document, parent: Node | None, name: str = "", content: Content | None = None) -> Node:
    table = NodeTable(document, parent, 1)
    table.records, table.names, table.decoded[0] = [None], [name], content
    return table.nodes_at([0])[0]
