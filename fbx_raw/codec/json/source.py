"""Reading JSON. It is turned into a binary file in memory, which the tree then reads like any other."""

import json
from typing import Any

from ...errors import FbxError
from ...progress import tracked
from .. import schema
from ..binary.rewriter import BinaryRewriter
from ..binary.source import BinarySource, check_name
from ..records import MAX_DEPTH, TOO_DEEP, Content, Draft, Entry, Output, Splice, Value
from ..types import ARRAY_DTYPES, fit_all
from .rewriter import FORMAT, HEAD_KEYS, LAST_VERSION, LIST_KEYS, JsonRewriter
from .values import array_from_json, from_json


class JsonSource(BinarySource):
    encoding = "json"
    splices_edits = False

    def __init__(self, text: bytes, file: str | None) -> None:
        try:
            top = _parsed(text)
            data = b"".join(_as_binary(top))
        except FbxError as error:
            raise FbxError(error.cause, file=file, place=error.place) from None
        super().__init__(data, file)
        self.original = text
        self._made_from = "binary" if top.get("made_from") == "binary" else "ascii"
        self.own_keys = {key: value for key, value in top.items() if key not in HEAD_KEYS}

    @property
    def fbx_encoding(self) -> str:
        return self._made_from

    def place(self, offset: int) -> str:
        return f"byte {offset} of its binary form"

    def has_comments(self) -> bool:
        return bool(self.own_keys)

    def without_comments(self, written: bytes) -> bytes:
        source = JsonSource(written, self.file)
        source.own_keys = {}
        return b"".join(source.render(list(source.top_level), []))

    def render(self, top_level: list[Entry], overwrites: list[Splice]) -> Output:
        return JsonRewriter(self, self.stated_version).write(self.split(top_level))


def _parsed(text: bytes) -> Any:
    try:
        return json.loads(text)
    except json.JSONDecodeError as error:
        raise FbxError(
            f"the JSON is not valid: {error.msg}", place=f"line {error.lineno}, column {error.colno}"
        ) from None
    except ValueError as error:
        raise FbxError(f"the JSON is not valid: {error}") from None
    except RecursionError:
        raise FbxError(TOO_DEEP) from None


def _as_binary(top: Any) -> list[Any]:
    if not isinstance(top, dict) or top.get("format") != "fbx-raw":
        raise FbxError("this is not an FBX file but JSON of another kind", place="byte 0")
    if top.get("format_version") != FORMAT:
        raise FbxError(f"this JSON's `format_version` is not {FORMAT}, so it may need a later FBX Raw")
    version = top.get("version")
    if type(version) is not int or not 0 < version <= LAST_VERSION or LIST_KEYS[0] not in top:
        raise FbxError("this JSON needs a `version`, such as 7400, and `nodes`")
    keys = LIST_KEYS if version < schema.FIRST_VERSION_WITH_ARRAYS and top.get(LIST_KEYS[1]) else LIST_KEYS[:1]
    return BinaryRewriter(None, version).write([_drafts(top.pop(key), key, "", 0) for key in keys])


def _drafts(nodes: Any, place: str, parent_name: str, depth: int) -> list[Entry]:
    if not isinstance(nodes, list):
        raise FbxError("nodes are given as a list", place=place)
    if nodes and depth >= MAX_DEPTH:
        raise FbxError(TOO_DEEP)
    drafts: list[Entry] = []
    for index, node in enumerate(tracked(nodes)):
        try:
            name, content = _name_and_content(node)
        except FbxError as error:
            raise FbxError(error.cause, place=f"{place}, node {index}") from None
        # JSON does not tell an empty block from none, so they go where the SDK puts them.
        has_block = node[3] != [] or (schema.needs_block(parent_name, name, content.values) and not content.is_array)
        if has_block and content.is_array:
            raise FbxError("a node that holds an array cannot have children", place=f"{place}/{name}")
        drafts.append(
            Draft(None, name, content, _drafts(node[3], f"{place}/{name}", name, depth + 1) if has_block else None)
        )
        node.clear()  # numbers take several times the memory as Python objects
    return drafts


def _name_and_content(node: Any) -> tuple[str, Content]:
    if not (isinstance(node, list) and len(node) == 4 and list(map(type, node[:3])) == [str, list, str]):
        raise FbxError("a node is [name, values, types, children]")
    name, entries, types, _ = node
    check_name(name)
    values: list[Value] = [
        array_from_json(entry, code) if code in ARRAY_DTYPES else from_json(entry, code)
        for entry, code in zip(entries, types, strict=False)
    ]
    return name, Content(fit_all(values + entries[len(values) :], types), types)
