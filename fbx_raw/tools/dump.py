"""A file as stable text."""

from collections.abc import Callable, Mapping
from functools import lru_cache, partial
from operator import call, itemgetter
from typing import TypeAlias

from ..codec.records import Value
from ..codec.types import ARRAY_DTYPES, INTEGER_CODES, REAL_CODES
from ..errors import FbxError
from ..escapes import printable
from ..progress import tracked
from ..scene.meaning import (
    MISSING,
    Fingerprints,
    digest_of,
    meant_children,
    meant_content,
    meant_start,
    ordered_inputs,
    parent_end,
    respelled,
    sections_of,
    sibling_key,
    stable_text,
)
from ..scene.models import cited_id
from ..scene.objects import SceneObject, plain_text
from ..scene.properties import value_start
from ..scene.scene import Scene
from ..scene.titles import Titles
from ..tool import Report, Tool
from ..tree.display import counted, quoted
from ..tree.document import Document
from ..tree.header import OLD_TICKS_PER_SECOND, ticks_per_second
from ..tree.loading.damaged import examined
from ..tree.node import Node
from ..tree.saving import files

_INDENT = "  "
_VALUES_PER_LINE = 16
_REMEMBERED_VALUES = 1 << 12
_PRINTABLE_BYTES = bytes(range(32, 127))

# What a node sorts by among its siblings, and its lines.
_Block: TypeAlias = tuple[tuple[str, str], list[str]]


def _report(found: str) -> Report:
    lines = found.split("\n")[:-1]
    return Report(lines, {"lines": lines}, is_block=True)


def _report_unreadable(path: str, error: FbxError) -> Report:
    """git gives up on a whole log at the first failure. The hash lets it show that such a file has changed."""
    return _report(_as_text([f"Unreadable: {error.cause}", f"File: {_bytes_text(files.read(path))}"]))


@Tool(
    example="dump hero.fbx",
    label="Dump",
    report=_report,
    report_unreadable=_report_unreadable,
    reads="damaged",
    pauses_collector=True,
)
def dump(document: Document) -> str:
    """Print a file as stable text, for git diff.

    It leaves out what `diff` ignores, and sorts the rest, so that the order in the file does not matter.
    The text of a damaged file starts with the damage, and goes on with what survives.
    """
    document = examined(document)
    damage = [f"Damaged: {entry.place}: {entry.text}" for entry in document.damage]
    return _as_text(damage + _Dump(document.scene).lines())


def _as_text(lines: list[str]) -> str:
    text = "".join(lines)
    is_plain = text.isascii() and not text.encode().translate(None, _PRINTABLE_BYTES)
    return "\n".join([*(lines if is_plain else map(printable, lines)), ""])


class _Dump:
    def __init__(self, scene: Scene) -> None:
        self._scene = scene
        self._titles = _numbered_titles(scene)
        # Most leaves repeat, and equal ones share their content.
        self._leaves: dict[tuple[str, str, int], _Block] = {}
        self._spellings: dict[str, Callable[[Value], str]] = {  # by type code
            **dict.fromkeys(INTEGER_CODES, str),
            **dict.fromkeys(REAL_CODES, lru_cache(_REMEMBERED_VALUES)(stable_text)),
            **dict.fromkeys(ARRAY_DTYPES, _array_text),
            **{code: lru_cache(_REMEMBERED_VALUES)(partial(_quoted, code)) for code in "SC"},
            "R": _bytes_text,
        }

    def lines(self) -> list[str]:
        rate = ticks_per_second(self._scene.document)
        lines = [] if rate == OLD_TICKS_PER_SECOND else [f"Ticks in a second: {rate}"]
        lines += self._list_lines(sections_of(self._scene.document), "")
        for block in sorted(map(self._object_lines, tracked(list(self._titles)))):
            lines += block
        return lines

    def _title(self, end: SceneObject | str) -> str:
        return end if isinstance(end, str) else self._titles[end]

    def _object_lines(self, one: SceneObject) -> list[str]:
        subclass = ", ".join(filter(None, map(stable_text, meant_content(one.node).values)))
        connections = [
            (out.child_property, "->", self._title(parent_end(out)), out.parent_property) for out in one.outgoing
        ]
        lines = [self._titles[one] + (f" ({subclass})" if subclass else "")]
        lines += sorted([_INDENT + " ".join(filter(None, words)) for words in connections])
        if len(order := ordered_inputs(one)) > 1:
            names = (self._title(part).removeprefix(part.kind).lstrip() for part in order)
            lines.append(f"{_INDENT}{order[0].kind} order: {', '.join(names)}")
        stated = meant_children(one.node)
        if defaults := one.props.defaults:
            stated = [node for node in stated if not _is_default(node, defaults)]
        return lines + self._list_lines(stated, _INDENT)

    def _list_lines(self, nodes: list[Node], indent: str) -> list[str]:
        """Namesakes that nothing tells apart keep their order, which may be their meaning."""
        blocks, leaves = [], self._leaves
        for node in tracked(nodes):
            name = node.name
            if not indent or name == "Node" or node.has_children:  # these depend on more than their own values
                blocks.append(self._block(node, indent))
            else:
                key = indent, name, id(node.content())
                blocks.append(leaves.get(key) or leaves.setdefault(key, self._block(node, indent)))
        blocks.sort(key=itemgetter(0))
        return [line for _, lines in blocks for line in lines]

    def _block(self, node: Node, indent: str) -> _Block:
        name = node.name
        if name == "Node" and (object_id := cited_id(node)) is not None:
            lines = [f"{indent}Node: {self._title(self._scene.with_id(object_id) or MISSING)}"]
        else:
            lines = self._own_lines(node, indent)
            if node.has_children:
                lines += self._list_lines(meant_children(node), indent + _INDENT)
        return (name, "\n".join(lines) if name == "PoseNode" else str(sibling_key(node))), lines

    def _own_lines(self, node: Node, indent: str) -> list[str]:
        (values, types, _), name = node.content(), node.name
        if start := value_start(node):
            name, *others = map(plain_text, values[:start])
            name = f"{name} ({', '.join(filter(None, others))})"
        start = start or meant_start(node)
        texts = list(map(call, map(self._spellings.__getitem__, types[start:]), values[start:]))
        lines = [f"{indent}{name}: {', '.join(texts[:_VALUES_PER_LINE])}".rstrip()]
        for at in range(_VALUES_PER_LINE, len(texts), _VALUES_PER_LINE):
            lines.append(indent + 2 * _INDENT + ", ".join(texts[at : at + _VALUES_PER_LINE]))
        return lines


def _numbered_titles(scene: Scene) -> dict[SceneObject, str]:
    """Objects of one title that differ get numbers that go by their content, and so do not depend on their order."""
    titles, numbered = Titles(scene), dict[SceneObject, str]()
    prints = Fingerprints(titles)
    for title, group in titles.grouped(scene.objects()).items():
        contents = {one: (prints.own(one), prints.below(one)) for one in group} if len(group) > 1 else {}
        ranks = {content: rank for rank, content in enumerate(sorted(set(contents.values())), 1)}
        numbered |= {one: f"{title} #{ranks[contents[one]]}" if len(ranks) > 1 else title for one in group}
    return numbered


def _is_default(node: Node, defaults: Mapping[str, Node]) -> bool:
    values = node.content().values
    default = defaults.get(values[0]) if (start := value_start(node)) else None
    return default is not None and default.content().values[value_start(default) :] == values[start:]


def _quoted(code: str, text: str) -> str:
    return quoted(respelled(text, code))


def _bytes_text(data: bytes) -> str:
    return f"{counted(len(data), 'byte')}, hash {digest_of(data)}"


def _array_text(array: Value) -> str:
    numbers = array[array == array] if array.dtype.kind == "f" else array
    spread = ""
    if numbers.size:  # `min` and `max` take several times as long to start
        spread = f", {stable_text(numbers.item(numbers.argmin()))} to {stable_text(numbers.item(numbers.argmax()))}"
    return f"{counted(array.size, 'number')}{spread}, hash {digest_of(array)}"
