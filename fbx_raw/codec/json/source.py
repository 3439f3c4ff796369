"""Reading JSON. It is turned into a binary file in memory, which the tree then reads like any other."""

from collections.abc import Iterator
from typing import Any

from ...errors import FbxError
from .. import schema
from ..binary.source import BinarySource, check_name
from ..new_file import NewNode, new_binary_file
from ..records import TOO_DEEP, Content, Entry, Output, Splice, Value
from ..types import ARRAY_DTYPES, fit_all
from .reader import NODE_FORM, Reader
from .rewriter import FORMAT, HEAD_KEYS, LAST_VERSION, LIST_KEYS, JsonRewriter
from .values import array_from_json, from_json


class JsonSource(BinarySource):
    encoding = "json"
    splices_edits = False

    def __init__(self, text: bytes, file: str | None) -> None:
        try:
            top, data = _read(text)
        except RecursionError:
            raise FbxError(TOO_DEEP, file=file) from None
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


def _read(text: bytes) -> tuple[dict[str, Any], bytes]:
    """The outermost object without its nodes, and those as a binary file."""
    reader, top, starts, data = Reader(text), dict[str, Any](), dict[str, int](), b""
    for key in reader.keys():  # noqa: SIM118
        if key in ("version", LIST_KEYS[0]):
            data = b""
        if key not in LIST_KEYS:
            top[key] = reader.value()
            continue
        starts[key] = reader.position
        # As a rule the version stands before the nodes, and then one pass is enough.
        if key == LIST_KEYS[0] and not _head_fault(top) and not _has_two_lists(top):
            data = new_binary_file([_new_nodes(reader.nodes(), key, "")], top["version"])
        else:
            _skip(reader.nodes())
    if fault := _head_fault(top, LIST_KEYS[0] in starts):
        raise fault
    if LIST_KEYS[1] in starts and not _has_two_lists(top):
        top[LIST_KEYS[1]] = Reader(text, starts[LIST_KEYS[1]]).value()  # which makes it one of the user's own keys
    if not data:
        lists = {
            key: Reader(text, starts[key]).nodes() for key in LIST_KEYS[: 1 + _has_two_lists(top)] if key in starts
        }
        filled = [_new_nodes(nodes, key, "") for key, nodes in lists.items() if nodes or key == LIST_KEYS[0]]
        data = new_binary_file(filled, top["version"])
    return top, data


def _head_fault(top: dict[str, Any], has_nodes: bool = True) -> FbxError | None:
    if top.get("format") != "fbx-raw":
        return FbxError("this is not an FBX file but JSON of another kind", place="byte 0")
    if top.get("format_version") != FORMAT:
        return FbxError(f"this JSON's `format_version` is not {FORMAT}, so it may need a later FBX Raw")
    if type(version := top.get("version")) is not int or not 0 < version <= LAST_VERSION or not has_nodes:
        return FbxError("this JSON needs a `version`, such as 7400, and `nodes`")
    return None


def _has_two_lists(top: dict[str, Any]) -> bool:
    return bool(top["version"] < schema.FIRST_VERSION_WITH_ARRAYS)


def _skip(nodes: Any) -> None:
    for node in nodes if isinstance(nodes, Iterator) else ():
        if isinstance(node, list) and node:
            _skip(node[-1])


def _new_nodes(nodes: Any, place: str, parent_name: str) -> Iterator[NewNode]:
    if not isinstance(nodes, list | Iterator):
        raise FbxError("nodes are given as a list", place=place)
    for index, node in enumerate(nodes):
        try:
            name, content = _name_and_content(node)
        except FbxError as error:
            raise FbxError(error.cause, place=f"{place}, node {index}") from None
        # JSON does not tell an empty block from none, so they go where the SDK puts them.
        has_block = node[3] != [] or (schema.needs_block(parent_name, name, content.values) and not content.is_array)
        if has_block and content.is_array:
            raise FbxError("a node that holds an array cannot have children", place=f"{place}/{name}")
        yield None, name, content, _new_nodes(node[3], f"{place}/{name}", name) if has_block else None, None


def _name_and_content(node: Any) -> tuple[str, Content]:
    if not (isinstance(node, list) and len(node) == 4 and list(map(type, node[:3])) == [str, list, str]):
        raise FbxError(NODE_FORM)
    name, entries, types, _ = node
    check_name(name)
    values: list[Value] = [
        array_from_json(entry, code) if code in ARRAY_DTYPES else from_json(entry, code)
        for entry, code in zip(entries, types, strict=False)
    ]
    return name, Content(fit_all(values + entries[len(values) :], types), types)
