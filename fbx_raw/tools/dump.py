"""What a file means, as text that stays the same from one export to the next."""

from collections.abc import Iterator, Mapping

from ..codec.records import Value
from ..escapes import printable
from ..progress import tracked
from ..scene.fingerprints import Fingerprints, digest_of, stable_text
from ..scene.meaning import cited_object, meant_children, meant_content, sections_of, sibling_key
from ..scene.network import MISSING, Network
from ..scene.properties import own_values, value_start
from ..tool import Report, Tool
from ..tree.display import counted, quoted
from ..tree.document import Document
from ..tree.header import OLD_TICKS_PER_SECOND, ticks_per_second
from ..tree.node import Node

_INDENT = "  "
_VALUES_PER_LINE = 16


class _Numbered(Network):
    """Twins that differ get numbers that go by their content, and so do not depend on their order."""

    def __init__(self, document: Document) -> None:
        super().__init__(document)
        prints, by_title = Fingerprints(self), dict[str, list[Node]]()
        for node in tracked(self.objects):
            by_title.setdefault(self.title(node), []).append(node)
        self._numbers: dict[Node | str, str] = {}
        for twins in (twins for twins in by_title.values() if len(twins) > 1):
            contents = {node: (prints.own(node), prints.below(node)) for node in twins}
            ranks = {content: rank for rank, content in enumerate(sorted(set(contents.values())), 1)}
            self._numbers |= {node: f" #{ranks[contents[node]]}" for node in twins if len(ranks) > 1}

    def numbered_title(self, end: Node | str) -> str:
        return self.title(end) + self._numbers.get(end, "")


def _report(found: str) -> Report:
    lines = found.split("\n")[:-1]
    return Report(lines, {"lines": lines}, is_block=True)


@Tool(example="dump hero.fbx", label="Dump", report=_report, pauses_collector=True)
def dump(document: Document) -> str:
    """Print a file as stable text, for git diff.

    It leaves out what `diff` ignores, and has everything in an order that the file's own does not affect.
    """
    network = _Numbered(document)
    rate = ticks_per_second(document)
    lines = [] if rate == OLD_TICKS_PER_SECOND else [f"Ticks in a second: {rate}"]
    lines += _list_lines(sections_of(document), network, "")
    for block in sorted(list(_object_lines(node, network)) for node in tracked(network.objects)):
        lines += block
    return "".join(f"{printable(line)}\n" for line in lines)


def _object_lines(node: Node, network: _Numbered) -> Iterator[str]:
    subclass = ", ".join(filter(None, map(stable_text, meant_content(node).values)))
    yield network.numbered_title(node) + (f" ({subclass})" if subclass else "")
    ties = [
        " ".join(filter(None, [child, "->", network.numbered_title(other), parent]))
        for other, (child, parent) in network.parents(node)
    ]
    yield from (_INDENT + tie for tie in sorted(ties))
    if len(order := network.ordered_children(node)) > 1:
        names = (network.numbered_title(part).removeprefix(part.name).lstrip() for part in order)
        yield f"{_INDENT}{order[0].name} order: {', '.join(names)}"
    stated = [child for child in meant_children(node) if not _is_default(child, network.defaults(node).nodes)]
    yield from _list_lines(stated, network, _INDENT)


def _is_default(node: Node, defaults: Mapping[str, Node]) -> bool:
    start = value_start(node)
    default = defaults.get(node.values[0]) if start else None
    return default is not None and own_values(default) == own_values(node)


def _list_lines(nodes: list[Node], network: _Numbered, indent: str) -> list[str]:
    """Namesakes that nothing tells apart keep their order, which may be their meaning."""
    blocks = [(node, list(_node_lines(node, network, indent))) for node in tracked(nodes)]
    blocks.sort(
        key=lambda block: (
            block[0].name,
            "\n".join(block[1]) if block[0].name == "PoseNode" else str(sibling_key(block[0])),
        )
    )
    return [line for _, lines in blocks for line in lines]


def _node_lines(node: Node, network: _Numbered, indent: str) -> Iterator[str]:
    if node.name == "Node" and (identity := cited_object(node)) is not None:
        cited = network.graph.objects.get(identity)
        yield f"{indent}Node: {network.numbered_title(cited if cited and cited in network.names else MISSING)}"
        return
    values, start = meant_content(node).values, value_start(node)
    name = f"{values[0]} ({', '.join(filter(None, values[1:start]))})" if start else node.name
    texts = [_text(value) for value in values[start:]]
    rows = [", ".join(texts[at : at + _VALUES_PER_LINE]) for at in range(0, len(texts), _VALUES_PER_LINE)]
    yield f"{indent}{name}: {''.join(rows[:1])}".rstrip()
    yield from (indent + 2 * _INDENT + row for row in rows[1:])
    yield from _list_lines(meant_children(node), network, indent + _INDENT)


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
