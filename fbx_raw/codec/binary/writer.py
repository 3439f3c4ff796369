"""Writing a binary file: untouched spans are copied, and only drafts are encoded."""

import struct
from collections.abc import Callable, Iterator
from itertools import groupby
from typing import TypeAlias, cast

from ...errors import FbxError
from ...escapes import to_bytes
from ..records import NO_VALUES, Chunk, Draft, Entry, Output, Removed, Splice, StoredBlock, record_of
from ..source import Copier
from ..stamps import STAMPS, footer_id_after
from .encode import Encoded, encode_arrays, encode_values, stored_encoding
from .footer import moved_footer
from .layout import HEADER_SIZE
from .source import BinarySource, TopList, may_end_unclosed

# A record as its end offset, the bytes before its ids, the ids, and the bytes after them.
_Form: TypeAlias = tuple[struct.Struct, bytes, bytes]


def render(source: BinarySource, top_level: list[Entry], overwrites: list[Splice]) -> Output:
    writer = _Writer(source, overwrites)
    writer.encode_arrays(top_level)
    writer.copy(0, HEADER_SIZE)
    copied = 0
    for top_list, entries in zip(source.lists, source.split(top_level), strict=False):
        copied = writer.top_list(top_list, entries)
    writer.copy(copied, len(source.data))
    if not (writer.moved or writer.copied_blocks):
        return writer.chunks
    from ..bulk.binary_offsets import ShiftedOutput

    return ShiftedOutput(source, writer.chunks, writer.moved, writer.copied_blocks)


def _new_footer_id(source: BinarySource, entries: list[Entry]) -> bytes:
    """Empty unless the file id or the creation time was edited."""
    is_stale = any(isinstance(entry, Draft) and entry.name in STAMPS and entry.content for entry in entries)
    return footer_id_after(entries, source) if is_stale else b""


def _with_arrays(entries: list[Entry]) -> Iterator[Draft]:
    for entry in entries:
        if isinstance(entry, Draft):
            if entry.content and entry.content.is_array:
                yield entry
            if entry.children:
                yield from _with_arrays(entry.children)


def _is_plain(entry: Entry) -> bool:
    """Whether it is a new connection, or a new object with a stored block."""
    if type(entry) is not Draft or entry[0] or entry[3] is not None or not entry[2]:
        return False
    return entry[2][1] == "LSS" if entry[4] else entry[2][1] in ("SLL", "SLLS")


class _Writer:
    def __init__(self, source: BinarySource, overwrites: list[Splice]) -> None:
        self.source = source
        self.layout = source.layout
        self.view = memoryview(source.data)
        self.copier = Copier(source.data, overwrites)
        self.chunks: list[Chunk] = []
        self.size = 0
        self.arrays: dict[int, Encoded] = {}  # by the `id` of their drafts
        # Runs of whole sibling records that were copied to another offset: start, end, distance.
        self.moved: list[tuple[int, int, int]] = []
        self.forms: dict[object, _Form] = {}
        self.copied_blocks: list[tuple[StoredBlock, int]] = []  # each with the offset where it starts here

    def encode_arrays(self, top_level: list[Entry]) -> None:
        """Ahead of the rest, so that they are deflated side by side. One that many nodes share is deflated once."""
        drafts = list(_with_arrays(top_level))
        keys = [(id(draft.content), stored_encoding(self.source, draft)) for draft in drafts]
        distinct = dict(zip(keys, drafts, strict=True))
        encoded = encode_arrays(
            lambda draft: encode_values(self.source, draft, ""),
            list(distinct.values()),
            [(draft.content or NO_VALUES).values[0] for draft in distinct.values()],
        )
        by_key = dict(zip(distinct, encoded, strict=True))
        self.arrays = {id(draft): by_key[key] for draft, key in zip(drafts, keys, strict=True)}

    def emit(self, chunk: Chunk) -> None:
        self.chunks.append(chunk)
        self.size += len(chunk)

    def copy(self, start: int, end: int) -> None:
        if start < end:
            self.chunks += self.copier.chunks(start, end)
            self.size += end - start

    def copy_records(self, start: int, end: int) -> None:
        if start < end and start != self.size:
            self.moved.append((start, end, self.size - start))
        self.copy(start, end)

    def copy_to_null(self, start: int, end: int, copy: Callable[[int, int], None]) -> None:
        """A span that ends a list. If its null record has an end offset, that moves along."""
        null = end - self.layout.record.size
        if start <= null and self.layout.is_placed_null(self.source.data, null):
            copy(start, null)
            self.emit(self.layout.placed_null(self.size))
        else:
            copy(start, end)

    def top_list(self, top_list: TopList, entries: list[Entry]) -> int:
        """Write the list and its footer, and return how far into the source that reaches."""
        list_start = self.size
        self.entries(entries, "")
        self.check_offset()
        if not top_list.is_closed:
            kept = [entry for entry in entries if not isinstance(entry, Removed)]
            if not may_end_unclosed([entry.name if isinstance(entry, Draft) else entry[0] for entry in kept]):
                self.emit(self.layout.null_record)
            return top_list.records_end
        growth = (self.size - list_start) - (top_list.records_end - top_list.start)
        footer, list_end = top_list.footer, top_list.records_end + self.layout.record.size
        self.copy_to_null(top_list.records_end, list_end, self.copy)
        if footer is None:
            return list_end
        moved = moved_footer(self.source.data, self.layout, footer, self.size, growth)
        new_id = _new_footer_id(self.source, entries)
        self.emit(new_id + moved[len(new_id) :])
        return footer.end

    def entries(self, entries: list[Entry], parent_name: str) -> None:
        run_start = run_end = 0
        for is_plain, group in groupby(entries, _is_plain):
            if is_plain:
                self.copy_records(run_start, run_end)
                run_start = run_end = 0
                self.plain_drafts(cast("list[Draft]", list(group)), parent_name)
                continue
            for entry in group:
                if isinstance(entry, (Draft, Removed)):
                    self.copy_records(run_start, run_end)
                    run_start = run_end = 0
                    if isinstance(entry, Draft):
                        self.draft(entry, parent_name)
                else:
                    run_start = run_start or entry[1]
                    run_end = entry[3]
        self.copy_records(run_start, run_end)

    def plain_drafts(self, drafts: list[Draft], parent_name: str) -> None:
        """New objects and connections repeat but for their ids, so each kind is encoded once."""
        size, chunks, forms = self.size, list[Chunk](), self.forms
        try:
            for draft in drafts:
                _, name, content, _, block = draft
                values, types, _ = content or NO_VALUES
                key = (parent_name, name, types, values[1:] if block else (values[0], *values[3:]))
                form, before, after = forms.get(key) or forms.setdefault(key, self.form_of(draft, parent_name))
                size += form.size
                if block:
                    self.copied_blocks.append((block, size))
                    _, _, body, end = block.record
                    size += end - body
                    chunks += form.pack(size, before, values[0], after), block.source.data[body:end]
                else:
                    chunks.append(form.pack(size, before, values[1], b"L", values[2], after))
        except struct.error:
            raise FbxError(self.layout.too_large, file=self.source.file) from None
        self.emit(b"".join(chunks))

    def form_of(self, draft: Draft, parent_name: str) -> _Form:
        layout, name = self.layout, to_bytes(draft.name)
        count, values = encode_values(self.source, draft, parent_name)
        head = layout.record.pack(0, count, len(values), len(name))[layout.field_size :] + name
        first, ids = (1, "q") if draft.stored else (6 + layout.u32.unpack_from(values, 1)[0], "qcq")
        before, after = head + values[:first], values[first + struct.calcsize(layout.order + ids) :]
        return struct.Struct(f"{layout.end_offset.format}{len(before)}s{ids}{len(after)}s"), before, after

    def draft(self, draft: Draft, parent_name: str) -> None:
        _, start, body, end = draft.record or ("", 0, 0, 0)
        stored_end, count, value_bytes, _ = self.layout.record.unpack_from(self.view, start) if start else (1, 0, 0, 0)
        values: Chunk = self.view[body - value_bytes : body]
        if draft.content or not draft.record:
            count, values = self.arrays.get(id(draft)) or encode_values(self.source, draft, parent_name)
        name = to_bytes(draft.name)
        head = bytearray(self.layout.record.size) + name
        self.emit(head)
        self.emit(values)

        if block := draft.stored:
            self.copied_blocks.append((block, self.size))
            self.emit(block.source.data[block.record[2] : block.record[3]])
        elif draft.children is None:
            self.copy_to_null(body, end, self.copy_records)
        else:
            self.entries(draft.children, draft.name)
            if body == end:
                self.emit(self.layout.null_record)
            else:
                last_record = next(filter(None, map(record_of, reversed(draft.children))), None)
                self.copy_to_null(last_record[3] if last_record else body, end, self.copy)
        self.check_offset()
        keeps_missing_end = stored_end == 0 and draft.children is None
        self.layout.record.pack_into(head, 0, 0 if keeps_missing_end else self.size, count, len(values), len(name))

    def check_offset(self) -> None:
        if self.size >= 1 << 8 * self.layout.field_size:
            raise FbxError(self.layout.too_large, file=self.source.file)
