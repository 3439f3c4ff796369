"""A file as stable text."""

from collections.abc import Iterator, Mapping

from ..codec.records import Value
from ..errors import FbxError
from ..escapes import printable
from ..progress import tracked
from ..scene.meaning import (
    MISSING,
    Fingerprints,
    digest_of,
    meant_children,
    meant_content,
    ordered_inputs,
    parent_end,
    sections_of,
    sibling_key,
    stable_text,
)
from ..scene.models import cited_id
from ..scene.objects import SceneObject
from ..scene.properties import own_values, value_start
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


def _report(found: str) -> Report:
    lines = found.split("\n")[:-1]
    return Report(lines, {"lines": lines}, is_block=True)


def _report_unreadable(path: str, error: FbxError) -> Report:
    """git gives up on a whole log at the first failure. The hash lets it show that such a file has changed."""
    return _report(_as_text([f"Unreadable: {error.cause}", f"File: {_text(files.read(path))}"]))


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

    It leaves out what `diff` ignores, and has everything in an order that the file's own does not affect.
    The text of a damaged file starts with the damage, and goes on with what survives.
    """
    document = examined(document)
    damage = [f"Damaged: {entry.place}: {entry.text}" for entry in document.damage]
    return _as_text(damage + _Dump(document.scene).lines())


def _as_text(lines: list[str]) -> str:
    return "".join(f"{printable(line)}\n" for line in lines)


class _Dump:
    def __init__(self, scene: Scene) -> None:
        self._scene = scene
        self._titles = _numbered_titles(scene)

    def lines(self) -> list[str]:
        rate = ticks_per_second(self._scene.document)
        lines = [] if rate == OLD_TICKS_PER_SECOND else [f"Ticks in a second: {rate}"]
        lines += self._list_lines(sections_of(self._scene.document), "")
        for block in sorted(list(self._object_lines(one)) for one in tracked(list(self._titles))):
            lines += block
        return lines

    def _title(self, end: SceneObject | str) -> str:
        return end if isinstance(end, str) else self._titles[end]

    def _object_lines(self, one: SceneObject) -> Iterator[str]:
        subclass = ", ".join(filter(None, map(stable_text, meant_content(one.node).values)))
        yield self._title(one) + (f" ({subclass})" if subclass else "")
        connections = [
            (out.child_property, "->", self._title(parent_end(out)), out.parent_property) for out in one.outgoing
        ]
        yield from sorted(_INDENT + " ".join(filter(None, words)) for words in connections)
        if len(order := ordered_inputs(one)) > 1:
            names = (self._title(part).removeprefix(part.kind).lstrip() for part in order)
            yield f"{_INDENT}{order[0].kind} order: {', '.join(names)}"
        defaults = one.props.defaults
        stated = [node for node in meant_children(one.node) if not _is_default(node, defaults)]
        yield from self._list_lines(stated, _INDENT)

    def _list_lines(self, nodes: list[Node], indent: str) -> list[str]:
        """Namesakes that nothing tells apart keep their order, which may be their meaning."""
        blocks = []
        for node in tracked(nodes):
            lines = list(self._node_lines(node, indent))
            blocks.append(((node.name, "\n".join(lines) if node.name == "PoseNode" else str(sibling_key(node))), lines))
        return [line for _, lines in sorted(blocks, key=lambda block: block[0]) for line in lines]

    def _node_lines(self, node: Node, indent: str) -> Iterator[str]:
        if node.name == "Node" and (object_id := cited_id(node)) is not None:
            yield f"{indent}Node: {self._title(self._scene.with_id(object_id) or MISSING)}"
            return
        values, start = meant_content(node).values, value_start(node)
        name = f"{values[0]} ({', '.join(filter(None, values[1:start]))})" if start else node.name
        texts = [_text(value) for value in values[start:]]
        rows = [", ".join(texts[at : at + _VALUES_PER_LINE]) for at in range(0, len(texts), _VALUES_PER_LINE)]
        yield f"{indent}{name}: {''.join(rows[:1])}".rstrip()
        yield from (indent + 2 * _INDENT + row for row in rows[1:])
        yield from self._list_lines(meant_children(node), indent + _INDENT)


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
    start = value_start(node)
    default = defaults.get(node.values[0]) if start else None
    return default is not None and own_values(default) == own_values(node)


def _text(value: Value) -> str:
    if isinstance(value, str):
        return quoted(value)
    if isinstance(value, int | float):
        return stable_text(value)
    if isinstance(value, bytes):
        return f"{counted(len(value), 'byte')}, hash {digest_of(value)}"
    numbers = value[value == value]
    spread = f", {stable_text(numbers.min().item())} to {stable_text(numbers.max().item())}" if numbers.size else ""
    return f"{counted(value.size, 'number')}{spread}, hash {digest_of(value)}"
