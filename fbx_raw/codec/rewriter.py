"""Writing every node of a file anew, in another encoding or version. No tree is built on the way."""

from abc import ABC, abstractmethod
from collections.abc import Sequence

from ..errors import FbxError
from ..progress import tracked
from .records import MAX_DEPTH, NO_VALUES, TOO_DEEP, Chunk, Content, Draft, Entry, Record, Removed
from .source import Source

_MEMO_RECORD_BYTES = 2048
_MEMO_ENTRIES = 4096
_MOST_NAMED = 8
_EDITS = (Draft, Removed)

GUESSED = "the types of these values are not known, and were guessed from their spelling"


class Rewriter(ABC):
    """Walks the nodes. A subclass spells each one's name and values as a *piece*, and puts the pieces in place."""

    def __init__(self, source: Source | None, version: int) -> None:
        """There is no `source` if every entry is a new node."""
        self.source = source
        self.version = version
        self._remarks: dict[str, dict[str, None]] = {}
        self._memo: dict[tuple[str, int, bytes], Chunk] = {}

    @property
    def notes(self) -> list[str]:
        """What could not be carried over exactly, with the nodes it concerns."""
        return [
            f"{remark}: {', '.join(list(names)[:_MOST_NAMED])}{', ...' if len(names) > _MOST_NAMED else ''}"
            for remark, names in self._remarks.items()
        ]

    def remark(self, remark: str, name: str) -> None:
        self._remarks.setdefault(remark, {})[name] = None

    def write_entries(self, entries: Sequence[Entry], parent_name: str = "", depth: int = 0) -> None:
        if entries and depth >= MAX_DEPTH:
            raise FbxError(TOO_DEEP)
        source, memo, put_leaf = self.source, self._memo, self.put_leaf
        data, skipped = (source.data, source.position_bytes) if source else (b"", 0)
        for entry in tracked(entries):
            if isinstance(entry, _EDITS):
                if isinstance(entry, Draft):
                    self._write_draft(entry, parent_name, depth)
                continue
            assert source
            name, start, body, end = entry
            # Most small records repeat, and so do the key times of most curves.
            if body - start > _MEMO_RECORD_BYTES:
                piece = self.piece_of_record(entry, parent_name, depth)
            elif (known := memo.get(key := (parent_name, depth, data[start + skipped : body]))) is not None:
                piece = known
            else:
                if len(memo) >= _MEMO_ENTRIES:
                    memo.clear()
                piece = memo[key] = self.piece_of_record(entry, parent_name, depth)
            if body == end:
                put_leaf(piece)
            else:
                self.put_block(piece, name, source.children(entry), depth)

    def piece_of_record(self, record: Record, parent_name: str, depth: int) -> Chunk:
        assert self.source
        content = self.source.decode(record, parent_name)
        if content.guessed and content.types.strip("SC"):
            self.remark(GUESSED, record[0])
        try:
            return self.piece(record[0], content, parent_name, depth)
        except FbxError as error:
            raise self.source.error(record[1], f"{record[0]}: {error.cause}") from None

    @abstractmethod
    def piece(self, name: str, content: Content, parent_name: str, depth: int) -> Chunk: ...

    @abstractmethod
    def put_leaf(self, piece: Chunk) -> None: ...

    @abstractmethod
    def put_block(self, piece: Chunk, name: str, children: Sequence[Entry], depth: int) -> None: ...

    def _write_draft(self, draft: Draft, parent_name: str, depth: int) -> None:
        record, name, content, children = draft
        if record and self.source:
            content = content or self.source.decode(record, parent_name)
            if children is None and record[2] < record[3]:
                children = list(self.source.children(record))
        piece = self.piece(name, content or NO_VALUES, parent_name, depth)
        if children is None:
            self.put_leaf(piece)
        else:
            self.put_block(piece, name, children, depth)
