"""The arrays of many nodes' children, end to end, for work that needs no Python call for each."""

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


def array_columns(holders: Sequence[Node], codes: Mapping[str, str]) -> list[Column]:
    """For each name and type code, of each holder's first child of that name. A damaged array raises."""
    table = holders[0].holder._indexed_table() if holders and holders[0].holder else None
    rows = np.array([node._row if node._table is table and not node._dirty else -1 for node in holders], np.int64)
    columns = []
    for name, code in codes.items():
        pieces = _stored_bytes(table, rows, name, code) if table else [None] * len(holders)
        for at in tracked([at for at, piece in enumerate(pieces) if piece is None]):
            child = next((child for child in holders[at].children if child.name == name), None)
            pieces[at] = child.content().values[0].tobytes() if child and child.types == code else b""
        numbers = np.frombuffer(b"".join(pieces), ARRAY_DTYPES[code])
        columns.append(Column(numbers, np.array(list(map(len, pieces)), np.int64) // numbers.itemsize))
    return columns


def _stored_bytes(table: IndexedTable, holders: Array, name: str, code: str) -> list[Any]:
    """None where the nodes have to be asked. Those are decoded together beforehand."""
    index, found = table.index, np.full(holders.size, None, object)
    named, children = index.rows_named(name)[::-1], np.full(len(index) + 1, -1, np.int64)
    children[index.parents[named]] = named
    rows = np.where(holders < 0, -1, children[holders])
    (known,) = (rows >= 0).nonzero()
    if (stored := table.document._source.array_bytes(index.starts[rows[known]], code)) is None:
        table.decode_small(np.sort(rows[known]))
    else:
        found[known] = np.array(stored, object)
    return list(found)
