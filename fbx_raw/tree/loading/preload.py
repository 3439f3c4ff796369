"""Decoding many nodes at once."""

from __future__ import annotations

from collections.abc import Container, Iterable, Iterator, Sequence
from itertools import chain
from typing import TYPE_CHECKING

from ...codec.records import Alike, Record
from ...codec.source import SMALLEST_INDEXED_BYTES
from ...parallel import mapped
from ...progress import checkpoint, listener, spans, tracked
from ..node import Node
from .collector import collector_paused

if TYPE_CHECKING:
    from ..document import Document

_SMALLEST_THREADED_BYTES = 8192  # below this, handing the interpreter lock around costs more than it saves
_MANY_NODES, _MANY_CHILDREN = 400, 6000
_ROWS_AT_ONCE = 1 << 14


def preload(nodes: Sequence[Node]) -> None:
    """All that is below these nodes of one document. Large values go to threads, which have ended on return."""
    large: list[Node] = []
    with collector_paused():
        if len(nodes) >= _MANY_NODES:
            for holder in filter(None, {node._table.holder for node in nodes}):
                holder._indexed_table()
        waiting, by_section = list(nodes), dict[Node, list[Node]]()
        while waiting:
            node = waiting.pop()
            if section := node if node._indexed_table() else node._table.section:
                by_section.setdefault(section, []).append(node)
                continue
            for child in tracked(_with_small_values(node)):
                record = child._table.records[child._row]
                if child._dirty or (record and record[2] < record[3]):
                    waiting.append(child)
                if not child._table.decoded[child._row]:
                    large.append(child)
            checkpoint()
        for section, members in by_section.items():
            if table := section._indexed_table():
                large += [node for node in table.decode_small(table.rows_below(members)) if node.exists]
    # A thread has no checkpoints, so a host that wants to pause gets them one by one.
    for node in large:
        if listener.get() or node.stored_size < _SMALLEST_THREADED_BYTES:
            node._source_content()
    mapped(Node._source_content, [node for node in large if node._decoded is None])


def preload_if_many(nodes: Sequence[Node]) -> None:
    """For a few, reading each part when it is needed is as quick."""
    if len(nodes) >= _MANY_NODES:
        preload(nodes)


def preloaded_children(holder: Node) -> list[Node]:
    """Their own values are decoded together. One that is large or damaged waits until it is read."""
    record = holder._record
    is_large = record and record[3] - record[2] >= SMALLEST_INDEXED_BYTES
    if record and is_large and _has_many_children(holder, record) and (table := holder._indexed_table()):
        table.decode_small(table.top_rows)
    return _with_small_values(holder)


def _has_many_children(holder: Node, record: Record) -> bool:
    """So many that an index of all below it pays for them alone. The first ones stand for the rest."""
    if holder._child_list:
        return len(holder._child_list.nodes) >= _MANY_CHILDREN
    first = holder.document._source.first_children(record, _MANY_NODES)
    return len(first) >= _MANY_NODES and len(first) * (record[3] - record[2]) >= _MANY_CHILDREN * (
        first[-1][3] - record[2]
    )


def _with_small_values(holder: Node) -> list[Node]:
    children = holder.children
    if children and not children[0]._table.section:
        children[0]._table.decode_small_rows()
    return children


def with_repeats_below(section: Node, names: Container[str]) -> list[Node]:
    """At least those of its children that have two grandchildren of these names with the same first value."""
    if section._dirty or not (table := section._indexed_table()):
        return section.children
    index, seen, found = table.index, set(), dict[int, None]()
    rows = (index.depths == 2).nonzero()[0]
    all_names, decoded = table.names, table.decoded
    for span in spans(rows.size, _ROWS_AT_ONCE):
        for row, child in zip(rows[span].tolist(), index.parents[index.parents[rows[span]]].tolist(), strict=True):
            if all_names[row] in names:
                values, types, _ = decoded[row] or table.decode(row)
                if (key := (child, types[:1] == "S" and values[0])) in seen:
                    found[child] = None
                seen.add(key)
    return table.nodes_at(found)


def nodes_named(document: Document, names: Container[str]) -> Iterator[Node]:
    """At any depth, in file order. In a large section no other nodes are made."""
    for section in document.children:
        if not section._dirty and (table := section._indexed_table()):
            below: Iterable[Node] = table.nodes_at(row for row, name in enumerate(table.names) if name in names)
        else:
            below = section.walk()
        yield from (node for node in chain([section], below) if node.name in names)


def samples_of(document: Document) -> Iterator[tuple[Alike, Node]]:
    """All values, without many of their repeats and with those that are alike together. Each comes with one node."""
    for section in document.children:
        nodes: Iterable[Node] = section.walk()
        if not section._dirty and (table := section._indexed_table()):
            nodes = table.decode_small(table.rows_below([section]))
            yield from zip(
                (alike for alike, _ in table.samples), table.nodes_at(row for _, row in table.samples), strict=True
            )
        for node in {(node.name, id(node.content())): node for node in chain([section], nodes)}.values():
            yield Alike(node.name, node.content(), {}), node
