"""The interface that each encoding gives the tree, and copying from its bytes."""

import re
from abc import ABC, abstractmethod
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import lru_cache
from typing import TYPE_CHECKING, TypeAlias

from ..caching import cached_property
from ..errors import DamageError, FbxError
from ..progress import spans, tracked
from . import schema
from .records import MAX_DEPTH, Alike, Chunk, Content, Damage, Entry, Output, Quirk, Record, Splice, Value, record_of

if TYPE_CHECKING:
    from .arrays import Array
    from .bulk.index import Index
    from .key_lists import KeyColumns

_MEMO_RECORD_BYTES, _SMALL_RECORD_BYTES = 256, 8192
_MEMO_ENTRIES = 20_000
SMALLEST_INDEXED_BYTES = 1 << 17  # below this, starting numpy on it costs more than it saves
_MOST_NEEDLE_PARTS = 3

# Parts that must all be there, each in one of its spellings.
Needle: TypeAlias = tuple[tuple[bytes, ...], ...]

# Stored as it reads in both encodings: no escape, and not across the `::` where a binary name is turned round.
_VERBATIM_RUN = re.compile(r"[ !#-%'-9;-~]+")
_SPLICES_AT_ONCE = 1024
_MOST_JOINED_BYTES = 1 << 22


class Source(ABC):
    """A file's bytes, decoded on demand and never changed."""

    encoding: str
    version: int
    top_level: list[Record]
    main_count: int  # how many of `top_level` come before the second record list of old binary files
    damage: Sequence[Damage] = ()  # of `original`, where `data` has been rebuilt from it
    own_keys: Mapping[str, object] = {}  # what someone has added to a JSON file's outermost object
    splices_edits = True  # otherwise `render` writes every node anew, and so needs them all and takes no overwrites
    position_bytes = 0  # leading bytes of a record that depend on where it lies

    def __init__(self, data: bytes, file: str | None) -> None:
        self.data = data
        self.original = data  # the file itself, which records refer to in all encodings but JSON
        self.file = file
        self.indexes: dict[Record, Index | None] = {}  # those that have been asked for
        self._memos = defaultdict[str, dict[bytes, Content]](dict)  # by the parent's name

    @cached_property
    def dialect(self) -> object:
        """Equal for sources in which equal bytes mean equal values."""
        return (
            self.encoding,
            self.version,
            self.encoding != "ascii" and self.data[:27],
        )  # a binary header has the byte order

    @cached_property
    def placeless(self) -> bytes | bytearray:
        """`data`, changed so that equal records have equal bytes wherever they lie."""
        return self.data

    @property
    def fbx_encoding(self) -> str:
        """Whose nodes these are: binary files have a few that ASCII ones lack, and JSON holds either set."""
        return self.encoding

    @property
    def stated_version(self) -> int:
        """Binary files before version 6000 all say 3000 in their header, and the real one elsewhere."""
        return self.version

    def split(self, top_level: list[Entry]) -> list[list[Entry]]:
        """The entries by record list. A new node belongs to the list of the node before it."""
        if self.main_count == len(self.top_level):
            return [top_level]
        second = [record_of(entry) for entry in top_level].index(self.top_level[self.main_count])
        return [top_level[:second], top_level[second:]]

    def content(self, record: Record, parent_name: str) -> Content:
        """The record's values. Most small records repeat, so equal ones are decoded once and shared."""
        _, start, body, end = record
        if body - start > _MEMO_RECORD_BYTES or body < end:
            return self.decode(record, parent_name)
        memo, key = self._memos[parent_name], self.data[start + self.position_bytes : body]
        content = memo.get(key)
        if content is None:
            if len(memo) >= _MEMO_ENTRIES:
                memo.clear()
            content = memo[key] = self.decode(record, parent_name)
        return content

    def fill(
        self, contents: list[Content | None], records: "Sequence[Record | None] | Index", parent_name: str
    ) -> None:
        """As `content` for each of these siblings that has none yet, unless its values are large."""
        known, data, skipped, content = self._memos[parent_name].get, self.data, self.position_bytes, self.content
        for row in tracked(range(len(contents))):
            if not contents[row] and (record := records[row]):
                _, start, body, end = record
                if body - start <= _MEMO_RECORD_BYTES and body == end:
                    contents[row] = known(data[start + skipped : body]) or content(record, parent_name)
                elif body - start <= _SMALL_RECORD_BYTES:
                    contents[row] = content(record, parent_name)

    def index(self, section: Record) -> "Index | None":
        """Of all below a top-level record. None if that is little, or irregular or damaged; then use `children`."""
        if section not in self.indexes and section[3] - section[2] >= SMALLEST_INDEXED_BYTES:
            try:
                index = self.regular_index(section)
            except FbxError:
                index = None
            self.indexes[section] = index if index and index.depths.max() < MAX_DEPTH - 1 else None
        return self.indexes.get(section)

    def may_hold(self, start: int, end: int, needle: Needle, any_case: bool = False) -> bool:
        """False when no name or string in the span can hold the text that `needle_for` was given."""
        span = self.data[start:end].lower() if any_case else self.data[start:end]
        for spellings in needle:
            for spelling in spellings:
                if span.find(spelling) >= 0:
                    break
            else:
                return False
        return True

    def offsets_of(self, names: Sequence[bytes], marks: Sequence[bytes]) -> list[int]:
        """Sorted, with at least one in each record that has one of the names, or a mark in its strings or raw data."""
        return sorted(offset for mark in [*names, *marks] for offset in self._occurrences(mark))

    def _occurrences(self, mark: bytes) -> Iterator[int]:
        offset = self.data.find(mark)
        while offset >= 0:
            yield offset
            offset = self.data.find(mark, offset + 1)

    def is_bulk(self, record: Record) -> bool:
        """Whether the record holds an array or raw data, and so no string worth decoding it for."""
        name, _, body, end = record
        return body == end and bool(
            schema.array_code(name, self.version) or schema.holds_raw_data(name) or self.declared_array(record)
        )

    def shares_layout(self, other: "Source") -> bool:
        """Whether its records can be copied into the other as they are, but for their end offsets."""
        return False

    def check_arrays(self, index: "Index", records: list[Record]) -> None:
        """Raise for a damaged array below these records. Only for a source that `shares_layout`."""
        raise NotImplementedError

    def array_bytes(self, starts: "Array", code: str) -> list[bytes | None] | None:
        """Of the records that start there, in an encoding that stores arrays so. None for one that takes `decode`."""
        return None

    def has_comments(self) -> bool:
        """Apart from those that the SDK writes in every file."""
        return False

    def is_mistaken_for_binary(self, rendering: Callable[[], Output]) -> bool:
        """Whether some reader would take the edited file for that, which `without_comments` also prevents."""
        return False

    def without_comments(self, written: bytes) -> bytes:
        """`written` is a file in this encoding."""
        return written

    def check_bytes(self) -> None:  # noqa: B027
        """Once all has been decoded, raise for damage that this got past."""

    def quirks(self) -> Iterator[Quirk]:
        """Ask once all records have been read."""
        return iter(())

    def footer_fault(self) -> tuple[int, str] | None:
        """Where and how the footer is wrong, in an encoding that has one."""
        return None

    def has_sound_footer_id(self) -> bool:
        """Whether it follows from the file id and the creation time, in an encoding that has one."""
        return True

    def with_sound_footer(self, written: bytes) -> bytes:
        return written

    def error(self, offset: int, cause: str) -> DamageError:
        return DamageError(cause, file=self.file, place=self.place(offset))

    @abstractmethod
    def place(self, offset: int) -> str:
        """An offset as a person would look it up."""

    @abstractmethod
    def children(self, record: Record) -> list[Record]:
        """The records in the block of one that has a block."""

    @abstractmethod
    def first_children(self, record: Record, count: int) -> list[Record]:
        """At least so many, if there are."""

    @abstractmethod
    def regular_index(self, holder: Record) -> "Index | None": ...

    @abstractmethod
    def alike_among(self, index: "Index", rows: "Array") -> Iterator[tuple["Array", Alike]]:
        """The rows have one name and setting. Those that are not yielded have to be decoded one by one."""

    @abstractmethod
    def declared_array(self, record: Record) -> tuple[str, int] | None:
        """The type code and length of the record's array, where they are known without decoding it."""

    @abstractmethod
    def key_columns(self, record: Record) -> "KeyColumns | None":
        """Of a version 6 curve's `Key`, unless its keys differ in their letters."""

    @abstractmethod
    def check_name(self, name: str) -> None:
        """Raise unless importers can read a node of this name in this encoding."""

    @abstractmethod
    def storable(self, content: Content) -> Content:
        """The content as this encoding will hold it. Raises if it cannot."""

    @abstractmethod
    def overwrite(self, record: Record, old: tuple[Value, ...], new: tuple[Value, ...], codes: str) -> Splice | None:
        """For a record whose last values are these numbers, of known types. None if it takes a draft."""

    @abstractmethod
    def render(self, top_level: list[Entry], overwrites: list[Splice]) -> Output:
        """The file with these top-level entries. The overwrites lie in records that are otherwise untouched."""

    @abstractmethod
    def decode(self, record: Record, parent_name: str) -> Content:
        """The record's values, afresh."""


@lru_cache(maxsize=256)
def needle_for(text: str, any_case: bool = False) -> Needle:
    """What any record holding this text must contain."""
    runs: list[str] = sorted(_VERBATIM_RUN.findall(text), key=len, reverse=True)
    parts: list[tuple[bytes, ...]] = [
        ((run.lower() if any_case else run).encode(),) for run in runs[:_MOST_NEEDLE_PARTS]
    ]
    # Lowering bytes leaves these as they are, so each is looked for in all its cases.
    for letter in [letter for letter in text if not letter.isascii() and letter.isprintable()][:_MOST_NEEDLE_PARTS]:
        cases = {letter, letter.lower(), letter.upper(), letter.title()} if any_case else {letter}
        parts.append(tuple(case.encode().lower() if any_case else case.encode() for case in cases))
    return tuple(parts)


class Copier:
    """Copies spans of a source, with the numbers that were overwritten in them."""

    def __init__(self, data: bytes, overwrites: list[Splice]) -> None:
        self._view, self._overwrites = memoryview(data), sorted(overwrites)

    def chunks(self, start: int, end: int) -> Iterator[Chunk]:
        view, overwrites = self._view, self._overwrites
        inside = overwrites[bisect_left(overwrites, (start,)) : bisect_left(overwrites, (end,))]
        for span in spans(len(inside), _SPLICES_AT_ONCE):
            pieces: list[Chunk] = []
            first = start
            for offset, following, replacement in inside[span]:
                pieces += view[start:offset], replacement
                start = following
            # Small pieces are slow to write, and joining large ones would only copy them.
            yield from [b"".join(pieces)] if start - first < _MOST_JOINED_BYTES else pieces
        if start < end:
            yield view[start:end]
