"""A whole binary file, from another encoding or in another version."""

import struct
from collections.abc import Sequence

from ...errors import FbxError
from ...escapes import to_bytes
from ..records import Chunk, Content, Draft, Entry, Record, Removed
from ..rewriter import Rewriter
from ..source import Source
from ..stamps import USUAL_CREATION_TIME, footer_id, is_creation_time
from .encode import encode_new_values
from .footer import moved_footer, new_footer
from .layout import HEADER_SIZE, Layout, header_for
from .source import BinarySource, check_name


class BinaryRewriter(Rewriter):
    """From a binary source, values keep their bytes, and the file its byte order and footer."""

    def __init__(self, source: Source | None, version: int) -> None:
        super().__init__(source, version)
        self._binary = source if isinstance(source, BinarySource) else None
        self._out = bytearray(header_for(version, self._binary.layout.order if self._binary else "<"))
        self._layout = Layout(bytes(self._out[:HEADER_SIZE]))

    def write(self, lists: list[list[Entry]]) -> list[Chunk]:
        out, source = self._out, self._binary
        footer = source.lists[0].footer if source and source.encoding == "binary" else None
        for number, entries in enumerate(lists):
            start = len(out)
            try:
                self.write_entries(entries)
            except struct.error:
                raise FbxError(self._layout.too_large) from None
            out += self._layout.null_record
            if source and footer:
                out += moved_footer(source.data, self._layout, footer, len(out), 0, self.version)
                out += source.data[footer.end :]
            else:
                made_from = footer_id(self._creation_time(entries))
                out += new_footer(self._layout, made_from, self.version, len(out), start if number else None)
        return [out]

    def piece_of_record(self, record: Record, parent_name: str, depth: int) -> Chunk:
        if self._binary is None:
            return super().piece_of_record(record, parent_name, depth)
        count, start = self._binary.layout.values_of(self._binary.data, record)
        return self._without_end(to_bytes(record[0]), count, memoryview(self._binary.data)[start : record[2]])

    def piece(self, name: str, content: Content, parent_name: str, depth: int) -> Chunk:
        check_name(name)
        return self._without_end(name.encode(), *encode_new_values(self._layout, name, content, parent_name))

    def put_leaf(self, piece: Chunk) -> None:
        out, end = self._out, self._layout.end_offset
        out += end.pack(len(out) + end.size + len(piece))
        out += piece

    def put_block(self, piece: Chunk, name: str, children: Sequence[Entry], depth: int) -> None:
        out, start = self._out, len(self._out)
        self.put_leaf(piece)
        self.write_entries(children, name, depth + 1)
        out += self._layout.null_record
        self._layout.end_offset.pack_into(out, start, len(out))

    def _without_end(self, name: bytes, count: int, values: Chunk) -> bytes:
        return self._layout.record.pack(0, count, len(values), len(name))[self._layout.field_size :] + name + values

    def _creation_time(self, entries: list[Entry]) -> str:
        for entry in entries:
            if not isinstance(entry, Removed):
                record, name, content, _ = entry if isinstance(entry, Draft) else Draft(entry, entry[0], None, None)
                if name == "CreationTime":
                    content = content or (self.source.decode(record, "") if self.source and record else None)
                    if content and content.values and is_creation_time(content.values[0]):
                        return str(content.values[0])
        return USUAL_CREATION_TIME
