"""Giving one node another name, in the sense that people mean it. What knows it by that name follows."""

from ..codec.schema import holds_object_name
from ..errors import FbxError
from ..scene.graph import ROOTS, Graph, end_positions
from ..scene.objects import (
    FIRST_VERSION_WITH_IDS,
    identity_of,
    is_object,
    name_of,
    name_position,
    objects_in,
    with_name,
    without_class,
)
from ..scene.properties import properties_of, value_start
from ..tree.document import Document
from ..tree.journal import Change
from ..tree.node import Node


def shown_name(node: Node) -> str:
    """The name of an object, a take or a property, and otherwise that of the node itself."""
    if value_start(node) or _is_take(node):
        return str(node.values[0])
    return node.name if name_position(node) is None else name_of(node)


def rename_node(node: Node, name: str) -> list[Change]:
    """Change what `shown_name` gives."""
    with node.document.edit("Rename") as changes:
        if name == shown_name(node):
            pass
        elif value_start(node):
            _rename_property(node, name)
        elif _is_take(node):
            rename_take(node.document, shown_name(node), name)
        elif (position := name_position(node)) is not None:
            rename_object(node, with_name(node.values[position], name))
        else:
            node.name = name
    return changes


def rename_object(node: Node, full_name: str) -> None:
    document, position = node.document, node.types.index("S")
    old, new = node.values[position], without_class(full_name)
    if full_name == old:
        return
    with document.edit("Rename"):
        if document.version < FIRST_VERSION_WITH_IDS:
            _rename_citations(node, old, full_name)
        elif node.name == "AnimationStack" and name_of(node) != new and len(_stacks(document, name_of(node))) == 1:
            rename_take(document, name_of(node), new)
        node.values[position] = full_name


def rename_take(document: Document, old: str, new: str) -> None:
    """Its stack, its entry in `Takes`, and whatever says that it is the active one."""
    takes = [
        node for node in document.find_all("Takes/Take") + document.find_all("Summary/Takes/Take") if _is_take(node)
    ]
    if not new or _stacks(document, new) or any(node.values[0] == new for node in takes):
        raise FbxError(f"there is already a take called `{new}`" if new else "a take needs a name")
    for stack in _stacks(document, old):
        stack.values[1] = with_name(stack.values[1], new)
    active = ("Takes/Current", "Summary/Takes/Current", "Documents/Document/Properties70/P[ActiveAnimStackName]")
    for node in takes + [node for path in active for node in document.find_all(path)]:
        if node.types[-1:] == "S" and node.values[-1] == old:
            node.values[-1] = new


def _stacks(document: Document, name: str) -> list[Node]:
    return [
        node for node in document.find_all("Objects/AnimationStack") if name_position(node) and name_of(node) == name
    ]


def _is_take(node: Node) -> bool:
    return node.name == "Take" and node.types == "S"


def _rename_citations(node: Node, old: str, new: str) -> None:
    document = node.document
    others = [identity_of(other) for other in objects_in(document) if other is not node]
    if new in others or new in ROOTS:
        raise node.error(f"another object is called {new}, and version {document.version} knows objects by name")
    # What cites a name that two objects had stays with the other.
    for citing in [] if old in others or old in ROOTS else list(document.search(old, match_case=True)):
        values, parent_name = citing.values, citing.parent.name if citing.parent else ""
        for at, value in enumerate(values):
            if isinstance(value, str) and value == old and holds_object_name(parent_name, citing.name, values, at):
                citing.values[at] = new


def _rename_property(node: Node, name: str) -> None:
    old, owner = node.values[0], node.parent and node.parent.parent
    stated = properties_of(owner) if owner else {}
    if not name or name in stated:
        raise node.error(f"there is already a property called `{name}`" if name else "a property needs a name")
    node.values[0] = name
    if not (owner and is_object(owner)) or len(stated.get(old, ())) > 1:
        return
    identity = identity_of(owner)
    graph = Graph(node.document)
    for link in graph.outgoing(owner) + graph.incoming(owner):
        values = link.node.values
        for end in end_positions(link.node) or ():
            if values[end] == identity and values[0][end > 1 :][:1] == "P" and values[end + 1 : end + 2] == [old]:
                link.node.values[end + 1] = name
    for channel in node.document.find_all("Takes/Take/*/Channel"):
        if channel.values == [old] and channel.parent and channel.parent.values == [identity]:
            channel.values[0] = name
