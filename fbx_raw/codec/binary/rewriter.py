"""A whole binary file, from another encoding or in another version."""

import struct
from collections.abc import Iterable

import numpy as np

from ...errors import FbxError
from ...escapes import to_bytes
from ...progress import tracked
from ..bulk.binary_index import fields_in
from ..bulk.index import Index, rows_after
from ..records import Alike, Chunk, Entry, Record
from ..rewriter import Rewriter, SpelledNodes, laid_out
from ..source import Source
from ..stamps import USUAL_CREATION_TIME, footer_id, footer_id_after
from .encode import encode_new_values
from .footer import moved_footer, new_footer
from .layout import Layout, header_for
from .source import BinarySource, check_name


class BinaryRewriter(Rewriter):
    """From a binary source, values keep their bytes, and the file its byte order and footer."""

    is_thread_safe = True

    def __init__(self, source: Source, version: int) -> None:
        super().__init__(source, version)
        self._binary = source if isinstance(source, BinarySource) else None
        self._header = header_for(version, self._binary.layout.order if self._binary else "<")
        self._layout = Layout(self._header)

    def write(self, lists: list[list[Entry]]) -> list[Chunk]:
        source, chunks = self._binary, list[Chunk]([self._header])
        footer = source.lists[0].footer if source and source.encoding == "binary" else None
        for number, entries in enumerate(lists):
            start = sum(map(len, chunks))
            try:
                chunks.append(self._laid_out(self.spell_all(entries), start))
            except struct.error:
                raise FbxError(self._layout.too_large) from None
            end = start + len(chunks[-1])
            if source and footer:
                chunks += [
                    moved_footer(source.data, self._layout, footer, end, 0, self.version),
                    source.data[footer.end :],
                ]
            else:
                made_from = footer_id_after(entries, self.source) or footer_id(USUAL_CREATION_TIME)
                chunks.append(new_footer(self._layout, made_from, self.version, end, start if number else None))
        return chunks

    def pieces(self, alike: Alike, parent_name: str, depth: int) -> Iterable[Chunk]:
        check_name(alike.name)
        if "Z" in alike.content.types and self.source.encoding == "ascii":
            # three.js reads the text, but no file with an 8-bit value. The SDK takes a wider one just the same.
            alike = alike._replace(content=alike.content._replace(types=alike.content.types.replace("Z", "I")))
        name, stored = alike.name.encode(), encode_new_values(self._layout, alike, parent_name)
        return [self._record(name, count, values) for count, values in stored]

    def piece_of_record(self, record: Record, parent_name: str, depth: int) -> Chunk:
        if self._binary is None:
            return super().piece_of_record(record, parent_name, depth)
        count, start = self._binary.layout.values_of(self._binary.data, record)
        return self._record(to_bytes(record[0]), count, memoryview(self._binary.data)[start : record[2]])

    def pieces_of_index(self, index: Index) -> list[Chunk]:
        if self._binary is None:
            return super().pieces_of_index(index)
        return [self.piece_of_record(index[row], "", 0) for row in tracked(range(len(index)))]

    def _record(self, name: bytes, count: int, values: Chunk) -> bytes:
        """Without its end offset."""
        return self._layout.record.pack(0, count, len(values), len(name)) + name + values

    def _laid_out(self, spelled: SpelledNodes, start: int) -> bytearray:
        """The list with its closing null record, for this place in the file."""
        null, (pieces, depths, has_block) = self._layout.null_record, spelled
        closed = depths + has_block - spelled.next_depths  # how many blocks end after each piece
        out = bytearray().join(
            [*laid_out(spelled, lambda depth, block, following: null * (depth + block - following)), null]
        )
        if start + len(out) >= 1 << 8 * self._layout.field_size:
            raise FbxError(self._layout.too_large)
        offsets = np.append(0, np.cumsum(np.fromiter(map(len, pieces), np.int64) + closed * len(null), dtype=np.int64))
        afters = rows_after(depths)
        ends = start + offsets[afters] - (depths - np.append(depths, 0)[afters]) * len(null)
        fields_in(out, np.dtype(self._layout.end_offset.format))[offsets[:-1]] = ends
        return out
