"""Writing every node of a file anew, in another encoding or version. No tree is built on the way."""

from abc import ABC, abstractmethod
from array import array
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from ..errors import FbxError
from ..progress import spans, tracked
from .arrays import Array
from .bulk.batches import results_for
from .bulk.index import Index
from .records import MAX_DEPTH, NO_VALUES, TOO_DEEP, Alike, Chunk, Draft, Entry, Record, Removed
from .source import Source

_MEMO_RECORD_BYTES = 2048
_MEMO_ENTRIES = 4096
_MOST_NAMED = 8
GUESSED = "the types of these values are not known, and were guessed from their spelling"
_PIECES_AT_ONCE = 20_000
_BULKY_PIECE_BYTES = 4096


class SpelledNodes(NamedTuple):
    """Nodes in file order, each spelled as a *piece*: its name and values."""

    pieces: list[Chunk]
    depths: Array
    has_block: Array

    @property
    def next_depths(self) -> Array:
        return np.append(self.depths[1:], 0)[: self.depths.size]


class Rewriter(ABC):
    """Walks the nodes. A subclass spells the pieces, and lays them out."""

    is_thread_safe = False

    def __init__(self, source: Source, version: int) -> None:
        self.source = source
        self.version = version
        self._remarks: dict[str, dict[str, None]] = {}
        self._memo: dict[tuple[str, int, bytes], Chunk] = {}
        self._pieces: list[Chunk] = []
        self._places = array("q")  # twice the depth, and 1 for a block

    @property
    def notes(self) -> list[str]:
        """What could not be carried over exactly, with the nodes it concerns."""
        return [
            f"{remark}: {', '.join(sorted(names)[:_MOST_NAMED])}{', ...' if len(names) > _MOST_NAMED else ''}"
            for remark, names in self._remarks.items()
        ]

    def remark(self, remark: str, name: str) -> None:
        self._remarks.setdefault(remark, {})[name] = None

    def spell_all(self, top_level: Sequence[Entry]) -> SpelledNodes:
        self._pieces, self._places = [], array("q")
        self._add_entries(top_level, "", 0)
        return SpelledNodes(self._pieces, *np.divmod(np.array(self._places, np.int64), 2))

    @abstractmethod
    def pieces(self, alike: Alike, parent_name: str, depth: int) -> Iterable[Chunk]: ...

    def piece_of_record(self, record: Record, parent_name: str, depth: int) -> Chunk:
        content = self.source.decode(record, parent_name)
        if content.guessed and content.types.strip("SC"):
            self.remark(GUESSED, record[0])
        (piece,) = self._pieces_like(record, Alike(record[0], content, {}), parent_name, depth)
        return piece

    def pieces_of_index(self, index: Index) -> list[Chunk]:
        def setting(row: int) -> tuple[str, int]:
            return index.parent_name(row), index.depths.item(row) + 1

        return results_for(
            self.source,
            index,
            np.arange(len(index), dtype=np.int64),
            lambda alike, row: self._pieces_like(index[row], alike, *setting(row)),
            lambda row: self.piece_of_record(index[row], *setting(row)),
            self.is_thread_safe,
        )

    def _pieces_like(self, record: Record, alike: Alike, parent_name: str, depth: int) -> Iterable[Chunk]:
        try:
            return self.pieces(alike, parent_name, depth)
        except FbxError as error:
            place = self.source.place(record[1])
            raise type(error)(f"{record[0]}: {error.cause}", file=self.source.file, place=place) from None

    def _add_entries(self, entries: Sequence[Entry], parent_name: str, depth: int) -> None:
        if entries and depth >= MAX_DEPTH:
            raise FbxError(TOO_DEEP)
        for entry in tracked(entries):
            if isinstance(entry, Draft):
                self._add_draft(entry, parent_name, depth)
            elif not isinstance(entry, Removed):
                self._add_record(entry, parent_name, depth)

    def _add_record(self, record: Record, parent_name: str, depth: int) -> None:
        source, (name, start, body, end) = self.source, record
        # Most small records repeat, and so do the key times of most curves.
        if body - start > _MEMO_RECORD_BYTES:
            piece = self.piece_of_record(record, parent_name, depth)
        elif known := self._memo.get(key := (parent_name, depth, source.data[start + source.position_bytes : body])):
            piece = known
        else:
            if len(self._memo) >= _MEMO_ENTRIES:
                self._memo.clear()
            piece = self._memo[key] = self.piece_of_record(record, parent_name, depth)
        self._pieces.append(piece)
        self._places.append(2 * depth + (body < end))
        if not depth and (index := source.index(record)):
            self._pieces += self.pieces_of_index(index)
            self._places.frombytes((2 * index.depths + 2 + (index.bodies < index.ends)).tobytes())
        elif body < end:
            self._add_entries(source.children(record), name, depth + 1)

    def _add_draft(self, draft: Draft, parent_name: str, depth: int) -> None:
        record, name, content, children, _ = draft
        if record:
            content = content or self.source.decode(record, parent_name)
            if children is None and record[2] < record[3]:
                children = list(self.source.children(record))
        self._pieces += self.pieces(Alike(name, content or NO_VALUES, {}), parent_name, depth)
        self._places.append(2 * depth + (children is not None))
        self._add_entries(children or (), name, depth + 1)


def laid_out(spelled: SpelledNodes, joint: Callable[[int, bool, int], bytes]) -> Iterator[Chunk]:
    """`joint` is what follows a piece, given its depth, whether it has a block, and the next piece's depth."""
    kinds = (spelled.depths * MAX_DEPTH + spelled.next_depths) * 2 + spelled.has_block
    joints = np.empty(kinds.max(initial=0) + 1, object)
    for kind in np.flatnonzero(np.bincount(kinds)).tolist():
        joints[kind] = joint(kind // 2 // MAX_DEPTH, bool(kind % 2), kind // 2 % MAX_DEPTH)
    for span in spans(kinds.size, _PIECES_AT_ONCE):
        pieces = spelled.pieces[span]
        parts = pieces * 2
        parts[0::2], parts[1::2] = pieces, joints[kinds[span]].tolist()
        # Joining pieces that are already long would only copy them.
        is_bulky = sum(map(len, pieces)) > _BULKY_PIECE_BYTES * len(pieces)
        yield from parts if is_bulky else [b"".join(parts)]
