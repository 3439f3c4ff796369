"""What the codec and the tree hand each other."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import repeat
from typing import TYPE_CHECKING, Any, NamedTuple, TypeAlias

if TYPE_CHECKING:
    from .arrays import Array
    from .source import Source

# An int, float, str, bytes or read-only numpy array; the node's type codes say which.
Value: TypeAlias = Any

# A node in the source: its name, where it starts, where its values end, and where it ends. It has a block
# when the last two differ. A plain tuple, because a large file makes hundreds of thousands.
Record: TypeAlias = tuple[str, int, int, int]

Chunk: TypeAlias = bytes | bytearray | memoryview

# The source's bytes from a start to an end offset, and what replaces them.
Splice: TypeAlias = tuple[int, int, bytes]
# A whole file in pieces. It can be iterated more than once.
Output: TypeAlias = Iterable[Chunk]

# Real files stay under 15 levels. The limit lets code recurse over a tree.
MAX_DEPTH = 128
TOO_DEEP = f"nodes are nested more than {MAX_DEPTH} levels deep"

_LONG_ARRAY = 1024
_SAMPLED_STEP = 37  # a sample soon shows an array that has changed throughout


class Content(NamedTuple):
    """A node's values with their binary type codes."""

    values: tuple[Value, ...]
    types: str
    guessed: bool = False  # nothing but the spelling of the values says which types they have

    @property
    def is_array(self) -> bool:
        return len(self.types) == 1 and self.types.islower()


NO_VALUES = Content((), "")
# From all three fields at once, in a third of the time that the class takes.
content_from: Callable[[tuple[tuple[Value, ...], str, bool]], Content] = partial(tuple.__new__, Content)


class Alike(NamedTuple):
    """Records of one name and the same types. With no `columns`, it stands for a single record."""

    name: str
    content: Content  # of one of them
    columns: dict[int, list[Value]]  # by position, each record's own value where they may differ

    @property
    def size(self) -> int:
        return len(next(iter(self.columns.values()))) if self.columns else 1

    def column(self, position: int) -> list[Value]:
        return self.columns.get(position) or [self.content.values[position]] * self.size

    def contents(self) -> Iterator[Content]:
        if not self.columns:
            return iter([self.content])
        rows = zip(*map(self.column, range(len(self.content.types))), strict=True)
        return map(tuple.__new__, repeat(Content), zip(rows, repeat(self.content.types), repeat(self.content.guessed)))


class Patch(NamedTuple):
    """A few elements of a long array, which are kept in place of a copy of it."""

    indices: Value
    elements: Value

    @staticmethod
    def between(old: Content, new: Content) -> Patch | None:
        """None unless both are long arrays of one type and length that mostly agree."""
        if not (new.is_array and old.types == new.types and old.values[0].size == new.values[0].size >= _LONG_ARRAY):
            return None
        from .arrays import changed_elements

        sparse = slice(None, None, _SAMPLED_STEP)
        if 2 * changed_elements(old.values[0][sparse], new.values[0][sparse]).size > new.values[0][sparse].size:
            return None
        indices = changed_elements(old.values[0], new.values[0])
        return Patch(indices, new.values[0][indices]) if indices.size < new.values[0].size // 8 else None

    def applied_to(self, content: Content) -> Content:
        array = content.values[0].copy()
        array[self.indices] = self.elements
        array.flags.writeable = False
        return content._replace(values=(array,))


class Removed(NamedTuple):
    """A node of the source that is to be left out."""

    record: Record


class StoredBlock(NamedTuple):
    """All that is below a record of another binary file with the same layout, to be copied without decoding."""

    source: Source
    record: Record
    starts: Array  # of all records in the record's section, at least


class Draft(NamedTuple):
    """A node that is new or edited, or that has such a node below it."""

    record: Record | None  # None for a new node
    name: str
    content: Content | None  # None while the values are those of the source
    children: list[Entry] | None  # None while the block is that of the source, or a new node has none
    stored: StoredBlock | None = None  # a new node's block, in place of `children`


Entry: TypeAlias = Record | Draft | Removed
draft_from: Callable[[tuple[None, str, Content | None, list[Entry] | None, StoredBlock | None]], Draft]
draft_from = partial(tuple.__new__, Draft)  # as `content_from`


def record_of(entry: Entry) -> Record | None:
    return entry.record if isinstance(entry, (Draft, Removed)) else entry


class Quirk(NamedTuple):
    """A way of storing sound nodes that some importer cannot read."""

    kind: str
    offset: int
    text: str


class Damage(NamedTuple):
    """What was wrong with a file's container, as found while rebuilding it."""

    code: str
    place: str  # in the damaged file
    text: str
    is_lost: bool  # otherwise the rebuilt file has it right, with certainty
    holder: int = -1  # where in the rebuilt file the node starts that lost a part


class Mended(NamedTuple):
    data: bytes  # empty if nothing survives
    damage: list[Damage]
