"""What the codec and the tree hand each other."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any, NamedTuple, TypeAlias

# An int, float, str, bytes or read-only numpy array; the node's type codes say which.
Value: TypeAlias = Any

# A node in the source: its name, where it starts, where its values end, and where it ends. It has a block
# when the last two differ. A plain tuple, because a large file makes hundreds of thousands.
Record: TypeAlias = tuple[str, int, int, int]

Chunk: TypeAlias = bytes | bytearray | memoryview

# A whole file in pieces. It can be iterated more than once.
Output: TypeAlias = Iterable[Chunk]

# Real files stay under 15 levels. The limit lets code recurse over a tree.
MAX_DEPTH = 128
TOO_DEEP = f"nodes are nested more than {MAX_DEPTH} levels deep"


class Content(NamedTuple):
    """A node's values with their binary type codes."""

    values: tuple[Value, ...]
    types: str
    guessed: bool = False  # nothing but the spelling of the values says which types they have

    @property
    def is_array(self) -> bool:
        return len(self.types) == 1 and self.types.islower()


NO_VALUES = Content((), "")


class Removed(NamedTuple):
    """A node of the source that is to be left out."""

    record: Record


class Draft(NamedTuple):
    """A node that is new or edited, or that has such a node below it."""

    record: Record | None  # None for a new node
    name: str
    content: Content | None  # None while the values are those of the source
    children: list[Entry] | None  # None while the block is that of the source, or a new node has none


Entry: TypeAlias = Record | Draft | Removed


def record_of(entry: Entry) -> Record | None:
    return entry.record if isinstance(entry, (Draft, Removed)) else entry
