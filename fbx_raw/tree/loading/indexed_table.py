"""All the nodes of a large section, found in one go."""

from collections.abc import Iterable, Iterator
from itertools import chain

import numpy as np

from ...caching import cached_property
from ...codec.arrays import Array
from ...codec.bulk.batches import results_for
from ...codec.bulk.index import Index
from ...codec.bulk.repeats import LONGEST_BYTES
from ...codec.records import Alike, Content
from ...errors import FbxError
from ...progress import spans
from ..lookup.children import ChildList
from ..node import Node
from .collector import collector_paused
from .node_table import NodeTable

_NODES_AT_ONCE = 1 << 14


class IndexedTable(NodeTable):
    def __init__(self, section: Node, index: Index) -> None:
        """The nodes that have been read already move here."""
        super().__init__(section.document, section, len(index))
        self.index = self.records = index
        self.section = section
        self.samples: list[tuple[Alike, int]] = []  # each with one of its rows
        self._is_done = np.zeros(len(index), bool)
        self.top_rows = np.flatnonzero(index.depths == 0)
        if section._child_list:
            self._take_over(section._child_list, self.top_rows.tolist())
        else:
            section._child_list = ChildList(self._made(self.top_rows.tolist()))

    @cached_property
    def names(self) -> list[str]:  # type: ignore[override]
        return self.index.names

    @cached_property
    def _parents(self) -> memoryview:
        return self.index.parents.data

    def parent_of(self, row: int) -> Node | None:
        parent = self._parents[row]
        return self.holder if parent < 0 else self.nodes[parent] or self.nodes_at([parent])[0]

    def depth_of(self, row: int) -> int:
        return self.depth + int(self.index.depths.item(row))

    def has_block(self, row: int) -> bool:
        return self.index.has_block(row)

    def stored_parent_name(self, row: int) -> str:
        return self.index.parent_name(row)

    def children_of(self, node: Node) -> list[Node]:
        return self.nodes_at(self.index.children(node._row))

    def all_below(self, node: Node) -> Iterator[Node]:
        """In file order, as the source has them."""
        rows = self.rows_under(node)
        if len(rows) < _NODES_AT_ONCE:
            return iter(self.nodes_at(rows))
        return chain.from_iterable(self._made(rows[span]) for span in spans(len(rows), _NODES_AT_ONCE))

    def rows_under(self, node: Node) -> range:
        return (
            range(len(self.index)) if node is self.holder else range(node._row + 1, self.index.afters.item(node._row))
        )

    def rows_below(self, nodes: list[Node]) -> Array:
        if self.holder in nodes:
            return np.arange(len(self.index), dtype=np.int64)
        rows = [node._row for node in nodes]
        return self.index.rows_between(self.index.bodies[rows], self.index.ends[rows])

    def decode_small(self, rows: Array) -> list[Node]:
        """Returns the nodes that are large or damaged, and so are still to be decoded."""
        source, index, decoded = self.document._source, self.index, self.decoded

        def of_alike(alike: Alike, row: int) -> Iterator[Content]:
            self.samples.append((alike, row))
            return alike.contents()

        def of_row(row: int) -> Content | None:
            try:
                content = decoded[row] or source.decode(index[row], index.parent_name(row))
            except FbxError:
                return None
            self.samples.append((Alike(index.names[row], content, {}), row))
            return content

        rows = rows[~self._is_done[rows]]
        is_large = index.bodies[rows] - index.starts[rows] > LONGEST_BYTES
        small = rows[~is_large]
        with collector_paused():
            contents = results_for(source, index, small, of_alike, of_row)
            if small.size == len(index):
                decoded[:] = contents
            else:
                for row, content in zip(small.tolist(), contents, strict=True):
                    decoded[row] = content
        self._is_done[small] = True if all(contents) else list(map(bool, contents))
        return self.nodes_at(rows[~self._is_done[rows]].tolist())

    def child_contents(self, node: Node) -> Iterable[tuple[str, Content]]:
        if node._dirty:
            return super().child_contents(node)
        names, decoded = self.names, self.decoded
        return [(names[row], decoded[row] or self.decode(row)) for row in self.index.children(node._row)]

    def _made(self, rows: Iterable[int]) -> list[Node]:
        with collector_paused():
            return self.nodes_at(rows)

    def _take_over(self, children: ChildList, rows: Iterable[int]) -> None:
        stored = [node for node in children.nodes if node._record] if children.edited else children.nodes
        for node, row in zip(stored, rows, strict=True):
            self.nodes[row], self.decoded[row] = node, node._decoded
            node._table, node._row = self, row
            if node._child_list:
                self._take_over(node._child_list, self.index.children(row))
