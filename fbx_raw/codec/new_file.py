"""A binary file of which every node is new. Each is written as it comes, so they need not all exist at once."""

import struct
from collections.abc import Iterable
from typing import TypeAlias

from ..errors import FbxError
from ..progress import checkpoint
from .binary.encode import encode_new
from .binary.footer import new_footer
from .binary.layout import Layout, header_for
from .binary.source import check_name
from .records import MAX_DEPTH, NO_VALUES, TOO_DEEP, Content, Draft
from .stamps import STAMPS, USUAL_CREATION_TIME, footer_id, footer_id_after

# The fields of a `Draft`, but that its children may be an iterator.
NewNode: TypeAlias = tuple[object, str, Content | None, "Iterable[object] | None", object]
_REMEMBERED_BYTES = 256
_REMEMBERED_ENTRIES = 4096


def new_binary_file(lists: Iterable[Iterable[NewNode]], version: int, deflates: bool = True) -> bytes:
    """`lists` are the top-level lists, of which an old file has two."""
    writer = _Writer(version, deflates)
    out, layout = writer.out, writer.layout
    try:
        for number, nodes in enumerate(lists):
            start, stamps = len(out), []
            for node in nodes:
                writer.add([node], "", 0)
                stamps += [Draft(None, node[1], node[2], None)] if node[1] in STAMPS else []
            out += layout.null_record
            made_from = footer_id_after(stamps, None) or footer_id(USUAL_CREATION_TIME)
            out += new_footer(layout, made_from, version, len(out), start if number else None)
    except struct.error:
        raise FbxError(layout.too_large) from None
    return bytes(out)


class _Writer:
    def __init__(self, version: int, deflates: bool) -> None:
        self.out = bytearray(header_for(version, "<"))
        self.layout, self._deflates = Layout(bytes(self.out)), deflates
        # Most nodes repeat. The `Content` is kept with its bytes, so that no other gets its `id`.
        self._remembered: dict[int, tuple[Content | None, str, str, bytes]] = {}
        self._checked_names: set[str] = set()

    def add(self, nodes: Iterable[NewNode], parent_name: str, depth: int) -> None:
        out, recall, set_end = self.out, self._remembered.get, self.layout.end_offset.pack_into
        for _, name, content, children, _ in nodes:
            if depth >= MAX_DEPTH:
                raise FbxError(TOO_DEEP)
            start, known = len(out), recall(id(content))
            if known and known[1] == name and known[2] == parent_name:
                out += known[3]
            else:
                self._add_values(name, content, parent_name)
            if children is not None:
                self.add(children, name, depth + 1)  # type: ignore[arg-type]
                out += self.layout.null_record
            set_end(out, start, len(out))

    def _add_values(self, name: str, content: Content | None, parent_name: str) -> None:
        if name not in self._checked_names:
            check_name(name)
            self._checked_names.add(name)
        count, values = encode_new(self.layout, name, content or NO_VALUES, parent_name, self._deflates)
        head = self.layout.record.pack(0, count, len(values), len(stored_name := name.encode())) + stored_name
        self.out += head
        self.out += values
        if len(values) > _REMEMBERED_BYTES:
            checkpoint()
            return
        if len(self._remembered) >= _REMEMBERED_ENTRIES:
            checkpoint()
            self._remembered.clear()
        self._remembered[id(content)] = content, name, parent_name, head + values
