"""The file format of unsaved edits: one line of JSON, then the bytes of its arrays and raw values.

Files that users have must stay readable, so a change here needs a new `FORMAT` and a reader for the old one.
"""

import json
from typing import Any, NamedTuple

from ...codec.records import NO_VALUES, Chunk, Content, Draft, Entry, Patch, Value
from ...codec.types import ARRAY_DTYPES, fit_all
from ...errors import FbxError
from ...tree.saving.unsaved import UnsavedEdit

FORMAT = 1


class StoredEdits(NamedTuple):
    file: str
    digest: str  # the SHA-256 of the file that the edits apply to
    time: float  # in seconds since 1970
    edits: list[UnsavedEdit]


def encode(stored: StoredEdits) -> list[Chunk]:
    writer = _Writer()
    edits = [writer.edit(edit) for edit in stored.edits]
    head = {"format": FORMAT, "file": stored.file, "sha256": stored.digest, "time": stored.time, "edits": edits}
    return [json.dumps(head).encode(), b"\n", *writer.bulk]


def decode(data: bytes) -> StoredEdits:
    line, _, bulk = data.partition(b"\n")
    try:
        head = json.loads(line)
        if head["format"] > FORMAT:
            raise FbxError("they were stored by a later version of FBX Raw")
        edits = [_Reader(bulk).edit(edit) for edit in head["edits"]]
        return StoredEdits(head["file"], head["sha256"], float(head["time"]), edits)
    except (ValueError, LookupError, TypeError, RecursionError):
        raise FbxError("the file that holds them is damaged") from None


class _Writer:
    def __init__(self) -> None:
        self.bulk: list[Chunk] = []
        self._size = 0

    def edit(self, edit: UnsavedEdit) -> dict[str, Any]:
        patch = edit.patch
        entries = {
            "at": edit.address,
            "name": edit.name,
            "content": edit.content and self._content(edit.content),
            "patch": patch and {"indices": self._array(patch.indices), "elements": self._array(patch.elements)},
            "remove": edit.removed or None,
            "insert": edit.inserted and self._node(edit.inserted),
        }
        return {key: entry for key, entry in entries.items() if entry is not None}

    def _node(self, draft: Draft) -> dict[str, Any]:
        below = [self._node(child) for child in draft.children or () if isinstance(child, Draft)]
        children = None if draft.children is None else below
        return {"name": draft.name, "content": self._content(draft.content or NO_VALUES), "children": children}

    def _content(self, content: Content) -> dict[str, Any]:
        values = [
            self._array(value) if code in ARRAY_DTYPES else self._bytes(value) if code == "R" else value
            for value, code in zip(content.values, content.types, strict=True)
        ]
        return {"values": values, "types": content.types, "guessed": content.guessed}

    def _array(self, array: Value) -> dict[str, Any]:
        return {"dtype": array.dtype.str} | self._bytes(memoryview(array.view("u1")))

    def _bytes(self, data: Chunk) -> dict[str, Any]:
        self.bulk.append(data)
        self._size += len(data)
        return {"start": self._size - len(data), "length": len(data)}


class _Reader:
    def __init__(self, bulk: bytes) -> None:
        self._bulk = bulk

    def edit(self, entry: dict[str, Any]) -> UnsavedEdit:
        patch = entry.get("patch")
        return UnsavedEdit(
            tuple(map(int, entry["at"])),
            entry.get("name"),
            self._content(entry["content"]) if "content" in entry else None,
            Patch(self._value(patch["indices"]), self._value(patch["elements"])) if patch else None,
            bool(entry.get("remove")),
            self._node(entry["insert"]) if "insert" in entry else None,
        )

    def _node(self, entry: dict[str, Any]) -> Draft:
        children: list[Entry] | None = entry["children"] and [self._node(child) for child in entry["children"]]
        return Draft(None, entry["name"], self._content(entry["content"]), children)

    def _content(self, entry: dict[str, Any]) -> Content:
        values = [self._value(value) for value in entry["values"]]
        return Content(fit_all(values, entry["types"]), entry["types"], entry["guessed"])

    def _value(self, entry: Any) -> Value:
        if not isinstance(entry, dict):
            return entry
        data = self._bulk[entry["start"] : entry["start"] + entry["length"]]
        if len(data) != entry["length"]:
            raise ValueError
        if "dtype" not in entry:
            return data
        import numpy as np

        return np.frombuffer(data, entry["dtype"])
