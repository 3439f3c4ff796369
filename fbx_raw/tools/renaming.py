"""Giving nodes other names, in the sense that people mean it. What knows them by those names follows."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator

from ..codec.schema import holds_object_name
from ..escapes import escape
from ..progress import tracked
from ..scene.animation.takes import take_file
from ..scene.graph import ROOTS, Graph, end_positions, graph_of
from ..scene.hierarchy import Hierarchy
from ..scene.network import Network
from ..scene.objects import (
    FIRST_VERSION_WITH_IDS,
    full_names,
    identity_of,
    is_object,
    name_of,
    name_position,
    stated_subclass,
    with_name,
    without_class,
)
from ..scene.properties import properties_of, value_start
from ..scene.shapes import CHANNEL, SHAPE, channels_of, meshes_of, shape_name, shapes_of
from ..scene.skins import is_bone
from ..tree.calls import Call, named_path, recorded_edit
from ..tree.document import Document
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
# Before version 7000. Poses and the switcher stand outside `Objects` before 6000.
_CITING_PATHS = ("Connections/*", "Relations/*", "Takes/Take/*", "*/Pose/PoseNode/Node", "Switcher/CameraIndexName")
_FIRST_VERSION_WITH_CHANNELS = 7200  # before it, a mesh holds its shapes itself


def renaming_call(node: Node, name: str) -> Call | None:
    """What gives this object the name, and no other object. None if it has namesakes."""
    if not (name_of(node) and named_path(node)):
        return None
    old, new = f"^{re.escape(name_of(node))}$", name.replace("\\", "\\\\")
    return "rename", {"old": escape(old), "new": escape(new), "regex": True, "kind": node.name}


def shown_name(node: Node) -> str:
    """The name of an object, a take, a shape or a property, and otherwise that of the node itself."""
    if value_start(node) or _is_take(node) or _is_inner_shape(node):
        return str(node.values[0])
    return node.name if name_position(node) is None else name_of(node)


def rename_node(node: Node, name: str) -> list[Change]:
    """Change what `shown_name` gives."""
    document, old, position = node.document, shown_name(node), name_position(node)
    call = ("takes", {"rename": [escape(old), escape(name)]}) if _is_take(node) else None
    with recorded_edit(document, "Rename", call) as changes:
        if name == old:
            pass
        elif value_start(node):
            _rename_property(node, name)
        elif _is_take(node):
            rename_takes(document, {old: name})
        elif position is not None:
            rename_objects(document, {node: with_name(node.values[position], name)})
        elif _is_inner_shape(node) and node.parent:
            _rename_shapes_in(node.parent, {old: name}, graph_of(document))
        else:
            node.name = name
    return changes


def rename_objects(document: Document, names: dict[Node, str]) -> None:
    """Give each its new `Class::Name`, all at once."""
    names = {node: name for node, name in names.items() if name != node.values[node.types.index("S")]}
    if not names:
        return
    (first, first_name), *others = names.items()
    with recorded_edit(document, "Rename", None if others else renaming_call(first, without_class(first_name))):
        _rename_objects(document, _follow_shape_names(document, names) | names)


def _rename_objects(document: Document, names: dict[Node, str]) -> None:
    objects = full_names(document)
    old_names = {node: node.values[node.types.index("S")] for node in names}
    kept = {name for node, name in objects.items() if node not in names}
    if document.version < FIRST_VERSION_WITH_IDS:
        counts = Counter([*kept, *ROOTS, *dict(zip(map(old_names.get, names), names.values(), strict=True)).values()])
        if clash := next((node for node, name in names.items() if counts[name] > 1), None):
            raise clash.error(
                f"another object would be called {names[clash]}, and version {document.version} knows objects by name"
            )
    _refuse_twin_bones(document, objects, names)
    # What cites a name that another object keeps stays with that one.
    followed = {
        old_names[node]: name
        for node, name in names.items()
        if old_names[node] not in kept and old_names[node] not in ROOTS
    }
    _rename_constraint_properties(document, names)
    stacks = {
        name_of(node): without_class(name)
        for node, name in names.items()
        if node.name == "AnimationStack" and old_names[node] not in kept
    }
    for node in tracked(list(_citing_nodes(document, list(objects)))):
        values, parent_name = node.values, node.parent.name if node.parent else ""
        for at, value in enumerate(values):
            if isinstance(value, str) and value in followed and holds_object_name(parent_name, node.name, values, at):
                node.values[at] = followed[value]
    rename_takes(document, stacks)
    for node, name in tracked(list(names.items())):
        node.values[node.types.index("S")] = name


def _refuse_twin_bones(document: Document, objects: dict[Node, str], names: dict[Node, str]) -> None:
    """Engines match skins and clips to bones by name. Those that had one name before may keep sharing it."""
    by_name: dict[str, list[Node]] = {without_class(name): [] for node, name in names.items() if node.name == "Model"}
    for node, name in objects.items() if by_name else ():
        if (namesakes := by_name.get(without_class(names.get(node, name)))) is not None and node.name == "Model":
            namesakes.append(node)
    merged = {name: nodes for name, nodes in by_name.items() if nodes[1:] and len(set(map(name_of, nodes))) > 1}
    if not merged:
        return
    hierarchy = Hierarchy(Network(document))
    for name, nodes in merged.items():
        bones = {name_of(node): None for node in nodes if node in hierarchy.models and is_bone(hierarchy, node)}
        if len(bones) > 1:
            raise document.error("the bones `{}` and `{}` would both be called `{}`".format(*list(bones)[:2], name))


def _follow_shape_names(document: Document, names: dict[Node, str]) -> dict[Node, str]:
    """Renames the meshes' properties, and returns the new names of the channels and shapes that have to follow."""
    renamed = [node for node in names if stated_subclass(node) in (CHANNEL, SHAPE)]
    if not renamed:
        return {}
    network, following = Network(document), dict[Node, str]()
    by_mesh: dict[Node, dict[str, str]] = {}
    channels = (
        channel for node in renamed for channel in (channels_of(network, node) if node.name == "Geometry" else [node])
    )
    for channel in dict.fromkeys(channels):
        old, shapes = shape_name(name_of(channel), channel, network), shapes_of(network, channel)
        shown = next((shape for shape in shapes if shape_name(name_of(shape), channel, network) == old), None)
        shown = shown or next(reversed(shapes), None)
        leader = channel if channel in names else shown
        if leader is None or leader not in names:
            continue
        new = shape_name(without_class(names[leader]), channel, network)
        if new == shape_name(name_of(leader), channel, network):  # only the deformer's part of it has changed
            continue
        for node in filter(None, (channel, shown)):
            prefix = name_of(node).removesuffix(shape_name(name_of(node), channel, network))
            following[node] = with_name(node.values[node.types.index("S")], prefix + new)
        for mesh in meshes_of(network, channel):
            by_mesh.setdefault(mesh, {})[old] = new
    for mesh, changed in by_mesh.items():
        _rename_shapes_in(mesh, changed, network.graph, _channel_names(network, mesh))
    return following


def _channel_names(network: Network, mesh: Node) -> Iterator[str]:
    for deformer, _ in network.children(mesh):
        for channel, _ in network.children(deformer) if isinstance(deformer, Node) else ():
            if isinstance(channel, Node) and stated_subclass(channel) == CHANNEL:
                yield shape_name(name_of(channel), channel, network)


def rename_inner_shapes(document: Document, replaced: Callable[[str], str]) -> None:
    if document.version >= _FIRST_VERSION_WITH_CHANNELS:
        return
    by_mesh: dict[Node, dict[str, str]] = {}
    for node in filter(
        _is_inner_shape, document.find_all("Objects/Model/Shape") + document.find_all("Objects/Geometry/Shape")
    ):
        if node.parent and (new := replaced(node.values[0])) != node.values[0]:
            by_mesh.setdefault(node.parent, {})[node.values[0]] = new
    if by_mesh:
        graph = graph_of(document)
        for mesh, names in by_mesh.items():
            _rename_shapes_in(mesh, names, graph)


def _rename_shapes_in(mesh: Node, names: dict[str, str], graph: Graph, channels: Iterable[str] = ()) -> None:
    """The shapes that it holds itself, and the properties through which shapes are animated."""
    inner, stated = list(filter(_is_inner_shape, mesh.children)), properties_of(mesh)
    counts = Counter(names.get(name, name) for name in {*stated, *channels, *(node.values[0] for node in inner)})
    for new in names.values():
        if not new or counts[new] > 1:
            raise mesh.error(
                f"two of its shapes or properties would be called `{new}`" if new else "a shape needs a name"
            )
    for node in inner:
        node.values[0] = names.get(node.values[0], node.values[0])
    for node in (node for old in names for node in stated.get(old, ())):
        node.values[0] = names[node.values[0]]
    _follow_property_names(mesh, names, graph)


def _is_inner_shape(node: Node) -> bool:
    return node.name == SHAPE and node.types == "S" and not is_object(node)


def rename_takes(document: Document, names: dict[str, str]) -> None:
    """Their stacks, their entries in `Takes`, and whatever says which is active."""
    takes = {take.name: take.nodes for take in document.scene.takes} if names else {}
    counts = Counter(names.get(name, name) for name in takes)
    for old, new in names.items():
        if not new or counts[new] > 1:
            raise document.error(f"two takes would be called `{new}`" if new else "a take needs a name")
        for node in takes[old]:
            at = node.types.index("S")
            node.values[at] = new if node.name == "Take" else with_name(node.values[at], new)
            for derived in node.find_all("FileName"):
                if derived.values == [take_file(old)]:
                    derived.values[0] = take_file(new)
    for node in document.scene.takes.active_nodes if names else ():
        node.values[-1] = names.get(node.values[-1], node.values[-1])


def _is_take(node: Node) -> bool:
    return node.name == "Take" and node.types == "S"


def _citing_nodes(document: Document, objects: list[Node]) -> Iterator[Node]:
    has_ids = document.version >= FIRST_VERSION_WITH_IDS
    for path in () if has_ids else _CITING_PATHS:
        yield from document.find_all(path)
    for owner in objects:
        if not has_ids or owner.name in _CITING_KINDS:
            yield from (node for node in owner.children if not node.has_slow_values)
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
    if owner and is_object(owner) and len(stated.get(old, ())) <= 1:
        _follow_property_names(owner, {old: name}, graph or graph_of(node.document))


def _follow_property_names(owner: Node, names: dict[str, str], graph: Graph) -> None:
    identity = identity_of(owner)
    for link in dict.fromkeys(graph.outgoing(owner) + graph.incoming(owner)):
        values = link.node.values
        for end in end_positions(link.node) or ():
            old = next(iter(values[end + 1 :]), None)
            if values[end] == identity and values[0][end > 1 :][:1] == "P" and old in names:
                link.node.values[end + 1] = names[old]
    for track in owner.document.find_all("Takes/Take/*"):
        for channel in track.find_all("Channel") if track.types == "S" and track.values == [identity] else ():
            if channel.types == "S" and channel.values[0] in names:
                channel.values[0] = names[channel.values[0]]
