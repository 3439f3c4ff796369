"""A mesh's layers cite its UV sets, colors and other elements by number, and importers stop at the first gap."""

from bisect import bisect_left
from collections.abc import Iterable
from typing import NamedTuple

from ..tree.node import Node
from ..tree.saving.drafts import snapshot

_UV = "LayerElementUV"
_MADE_FOR_UV = ("LayerElementTangent", "LayerElementBinormal")  # for the set in their own layer


class _Entry(NamedTuple):
    node: Node
    level: int  # which of the layers it is in
    kind: str
    number: Node


def remove_layer_elements(nodes: Iterable[Node]) -> None:
    """Those among the nodes go, and the later ones of their kind move up."""
    by_mesh: dict[Node, list[Node]] = {}
    for node in nodes:
        if _is_element(node) and node.parent and node.exists:
            by_mesh.setdefault(node.parent, []).append(node)
    for mesh, doomed in by_mesh.items():
        _remove(mesh, set(doomed))


def _is_element(node: Node) -> bool:
    return node.name.startswith("LayerElement") and node.types == "I"


def _remove(mesh: Node, doomed: set[Node]) -> None:
    layers, elements = mesh.find_all("Layer"), list(filter(_is_element, mesh.children))
    entries = [
        _Entry(node, level, kind.values[0], number)
        for level, layer in enumerate(layers)
        for node in layer.find_all("LayerElement")
        if (kind := node.find("Type")) and (number := node.find("TypedIndex")) and kind.types + number.types == "SI"
    ]
    bare = _vacated(entries, _freed(elements, doomed)).get(_UV, [])
    unused = {_cited(entry) for entry in entries if entry.kind in _MADE_FOR_UV and entry.level in bare}
    unused -= {_cited(entry) for entry in entries if entry.level not in bare}
    doomed |= {node for node in elements if (node.name, node.values[0]) in unused}
    freed = _freed(elements, doomed)
    vacated = _vacated(entries, freed) | dict.fromkeys(_MADE_FOR_UV, bare)
    for node in elements:
        if node in doomed:
            node.remove()
        else:
            node.values[0] -= bisect_left(freed.get(node.name, []), node.values[0])
    for entry in entries:
        numbers, levels = freed.get(entry.kind, []), vacated.get(entry.kind, [])
        if entry.number.values[0] in numbers or entry.level in levels:
            entry.node.remove()
            continue
        entry.number.values[0] -= bisect_left(numbers, entry.number.values[0])
        if steps := bisect_left(levels, entry.level):
            layers[entry.level - steps].add_drafts([snapshot(entry.node)])
            entry.node.remove()
    while len(layers) > 1 and not layers[-1].find("LayerElement"):
        layers.pop().remove()


def _cited(entry: _Entry) -> tuple[str, int]:
    return entry.kind, entry.number.values[0]


def _freed(elements: list[Node], doomed: set[Node]) -> dict[str, list[int]]:
    """By kind, the numbers that no element will have."""
    kept = {(node.name, node.values[0]) for node in elements if node not in doomed}
    return _by_kind({(node.name, node.values[0]) for node in doomed} - kept)


def _vacated(entries: list[_Entry], freed: dict[str, list[int]]) -> dict[str, list[int]]:
    """By kind, the layers that lose their only element of it."""
    kept = {(entry.kind, entry.level) for entry in entries if entry.number.values[0] not in freed.get(entry.kind, [])}
    return _by_kind({(entry.kind, entry.level) for entry in entries} - kept)


def _by_kind(pairs: set[tuple[str, int]]) -> dict[str, list[int]]:
    found: dict[str, list[int]] = {}
    for kind, number in sorted(pairs):
        found.setdefault(kind, []).append(number)
    return found
