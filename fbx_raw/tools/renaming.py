"""Giving nodes other names, in the sense that people mean it. What knows them by those names follows."""

import re
from collections import Counter
from collections.abc import Iterator

from ..codec.schema import holds_object_name
from ..errors import FbxError, require
from ..progress import tracked
from ..scene.graph import ROOTS, Graph, end_positions, graph_of
from ..scene.objects import (
    FIRST_VERSION_WITH_IDS,
    full_names,
    identity_of,
    is_object,
    name_of,
    name_position,
    subclass_of,
    with_name,
    without_class,
)
from ..scene.properties import properties_of, value_start
from ..scene.takes import active_take_nodes, take_nodes
from ..tree.document import Document
from ..tree.extent import has_slow_values
from ..tree.journal import Change
from ..tree.node import Node

# In version 7 only these cite others by name.
_CITING_KINDS = (
    "Texture",
    "Video",
    "Audio",
    "Collection",
    "SelectionNode",
    "SelectionSet",
    "MotionBuilder_System",
    "MotionBuilder_Generic",
)


def rename(document: Document, old: str, new: str, *, regex: bool = False, kind: str | None = None) -> list[Change]:
    """Replace text in the names of all objects, or of those whose node name or subclass is `kind`."""
    require(document, Document, "the document")
    pattern = rename_pattern(old, new, regex)
    wanted = None if kind is None else str(kind).strip().lower()
    names: dict[Node, str] = {}
    for node, full_name in tracked(list(full_names(document).items())):
        name = without_class(full_name)
        if not (name and pattern.search(name)) or node.name == "SceneInfo":
            continue
        if wanted in (None, node.name.lower(), subclass_of(node).lower()):
            changed = pattern.sub(new if regex else lambda _: new, name)
            if not changed and node.name == "Model":
                raise node.error("it would be left with no name")
            names[node] = with_name(full_name, changed)
    with document.edit("Rename", ("rename", {"old": old, "new": new, "regex": regex, "kind": kind})) as changes:
        rename_objects(document, names)
    return changes


def rename_pattern(old: str, new: str, regex: bool = False) -> re.Pattern[str]:
    for text in old, new:
        require(text, str, "a name")
    if not old:
        raise FbxError("give the text to replace")
    try:
        pattern = re.compile(old if regex else re.escape(old))
        pattern.sub(new if regex else "", "")
    except (re.error, IndexError, OverflowError, RecursionError) as error:
        raise FbxError(f"the regular expression or its replacement is not valid: {error}") from None
    return pattern


def shown_name(node: Node) -> str:
    """The name of an object, a take or a property, and otherwise that of the node itself."""
    if value_start(node) or _is_take(node):
        return str(node.values[0])
    return node.name if name_position(node) is None else name_of(node)


def rename_node(node: Node, name: str) -> list[Change]:
    """Change what `shown_name` gives."""
    document, old, position = node.document, shown_name(node), name_position(node)
    call = ("takes", {"rename": [old, name]}) if _is_take(node) else None
    with document.edit("Rename", call) as changes:
        if name == old:
            pass
        elif value_start(node):
            _rename_property(node, name)
        elif _is_take(node):
            rename_takes(document, {old: name})
        elif position is not None:
            rename_objects(document, {node: with_name(node.values[position], name)})
        else:
            node.name = name
    return changes


def rename_objects(document: Document, names: dict[Node, str]) -> None:
    """Give each its new `Class::Name`, all at once."""
    old_names = {node: node.values[node.types.index("S")] for node in names}
    names = {node: name for node, name in names.items() if name != old_names[node]}
    if not names:
        return
    objects = full_names(document)
    kept = {name for node, name in objects.items() if node not in names}
    if document.version < FIRST_VERSION_WITH_IDS:
        counts = Counter([*kept, *ROOTS, *dict(zip(map(old_names.get, names), names.values(), strict=True)).values()])
        if clash := next((node for node, name in names.items() if counts[name] > 1), None):
            raise clash.error(
                f"another object would be called {names[clash]}, and version {document.version} knows objects by name"
            )
    # What cites a name that another object keeps stays with that one.
    followed = {
        old_names[node]: name
        for node, name in names.items()
        if old_names[node] not in kept and old_names[node] not in ROOTS
    }
    with document.edit("Rename"):
        _rename_constraint_properties(document, names)
        stacks = {
            name_of(node): without_class(name)
            for node, name in names.items()
            if node.name == "AnimationStack" and old_names[node] not in kept
        }
        for node in tracked(list(_citing_nodes(document, list(objects)))):
            values, parent_name = node.values, node.parent.name if node.parent else ""
            for at, value in enumerate(values):
                if (
                    isinstance(value, str)
                    and value in followed
                    and holds_object_name(parent_name, node.name, values, at)
                ):
                    node.values[at] = followed[value]
        rename_takes(document, stacks)
        for node, name in tracked(list(names.items())):
            node.values[node.types.index("S")] = name


def rename_takes(document: Document, names: dict[str, str]) -> None:
    """Their stacks, their entries in `Takes`, and whatever says which is active."""
    takes = take_nodes(document) if names else {}
    counts = Counter(names.get(name, name) for name in takes)
    for old, new in names.items():
        if not new or counts[new] > 1:
            raise document.error(f"two takes would be called `{new}`" if new else "a take needs a name")
        for node in takes[old]:
            at = node.types.index("S")
            node.values[at] = new if node.name == "Take" else with_name(node.values[at], new)
            for derived in node.find_all("FileName"):
                if derived.values == [_take_file(old)]:
                    derived.values[0] = _take_file(new)
    for node in active_take_nodes(document) if names else ():
        node.values[-1] = names.get(node.values[-1], node.values[-1])


def _take_file(name: str) -> str:
    return name.replace(" ", "_") + ".tak"


def _is_take(node: Node) -> bool:
    return node.name == "Take" and node.types == "S"


def _citing_nodes(document: Document, objects: list[Node]) -> Iterator[Node]:
    has_ids = document.version >= FIRST_VERSION_WITH_IDS
    for path in () if has_ids else ("Connections/*", "Relations/*", "Takes/Take/*", "Objects/Pose/PoseNode/Node"):
        yield from document.find_all(path)
    for owner in objects:
        if not has_ids or owner.name in _CITING_KINDS:
            yield from (node for node in owner.children if not has_slow_values(node))
            yield from properties_of(owner).get("MoBuObjectFullName", ())


def _rename_constraint_properties(document: Document, names: dict[Node, str]) -> None:
    """A constraint calls a source's weight and offsets `Name.Weight`, `Name.Offset T` and so on."""
    constraints = document.find_all("Objects/Constraint")
    if not constraints:
        return
    graph = graph_of(document)
    for constraint in constraints:
        sources = [graph.objects.get(link.child) for link in graph.incoming(constraint)]
        changed = {name_of(source): without_class(names[source]) for source in sources if source in names and source}
        for name, nodes in properties_of(constraint).items():
            source, dot, rest = name.rpartition(".")
            if dot and source in changed and changed[source] != source:
                _rename_property(nodes[0], f"{changed[source]}.{rest}", graph)


def _rename_property(node: Node, name: str, graph: Graph | None = None) -> None:
    old, owner = node.values[0], node.parent and node.parent.parent
    stated = properties_of(owner) if owner else {}
    if not name or name in stated:
        raise node.error(f"there is already a property called `{name}`" if name else "a property needs a name")
    node.values[0] = name
    if not (owner and is_object(owner)) or len(stated.get(old, ())) > 1:
        return
    identity, graph = identity_of(owner), graph or graph_of(node.document)
    for link in graph.outgoing(owner) + graph.incoming(owner):
        values = link.node.values
        for end in end_positions(link.node) or ():
            if values[end] == identity and values[0][end > 1 :][:1] == "P" and values[end + 1 : end + 2] == [old]:
                link.node.values[end + 1] = name
    for channel in node.document.find_all("Takes/Take/*/Channel"):
        if channel.values == [old] and channel.parent and channel.parent.values == [identity]:
            channel.values[0] = name
