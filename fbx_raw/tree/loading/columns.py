"""One child of each of many objects, or its numbers end to end, with no Python call for each of the other children."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from ...codec.arrays import Array
from ...codec.types import ARRAY_DTYPES
from ...progress import tracked
from ..node import Node
from .indexed_table import IndexedTable


class Column(NamedTuple):
    numbers: Array
    counts: Array  # for each holder; 0 if it has no such child, or that is no array of the type


def children_named(holders: Sequence[Node], name: str) -> list[Node | None]:
    """The first of each holder."""
    table, rows = _rows_of(holders)
    rows = _child_rows(table, rows, name) if table else rows
    made = iter(table.nodes_at(rows[rows >= 0].tolist()) if table else ())
    pairs = zip(tracked(holders), rows.tolist(), strict=True)
    return [_child(holder, name) if row < 0 else next(made) for holder, row in pairs]


def array_columns(holders: Sequence[Node], codes: Mapping[str, str]) -> list[Column]:
    """For each name and type code, of each holder's first child of that name. A damaged array raises."""
    (table, rows), columns = _rows_of(holders), []
    for name, code in codes.items():
        pieces: list[Any] = (
            _stored_bytes(table, _child_rows(table, rows, name), code) if table else [None] * len(holders)
        )
        for at in tracked([at for at, piece in enumerate(pieces) if piece is None]):
            child = _child(holders[at], name)
            pieces[at] = child.content().values[0].tobytes() if child and child.types == code else b""
        numbers = np.frombuffer(b"".join(pieces), ARRAY_DTYPES[code])
        columns.append(Column(numbers, np.array(list(map(len, pieces)), np.int64) // numbers.itemsize))
    return columns


def _rows_of(holders: Sequence[Node]) -> tuple[IndexedTable | None, Array]:
    """The table of their section, if it has one, and their rows in it. That is -1 for one that has been edited."""
    table = holders[0].holder._indexed_table() if holders and holders[0].holder else None
    return table, np.array(
        [node._row if node._table is table and not node._dirty else -1 for node in holders], np.int64
    )


def _child_rows(table: IndexedTable, holders: Array, name: str) -> Array:
    return np.where(holders < 0, -1, table.index.first_children_named(name)[holders])


def _child(holder: Node, name: str) -> Node | None:
    return next((child for child in holder.children if child.name == name), None)


def _stored_bytes(table: IndexedTable, rows: Array, code: str) -> list[Any]:
    """None where the nodes have to be asked. Those are decoded together beforehand."""
    found, (known,) = np.full(rows.size, None, object), (rows >= 0).nonzero()
    if (stored := table.document._source.array_bytes(table.index.starts[rows[known]], code)) is None:
        table.decode_small(np.sort(rows[known]))
    else:
        found[known] = np.array(stored, object)
    return list(found)
