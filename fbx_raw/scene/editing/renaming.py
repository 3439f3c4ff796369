"""Giving objects, takes, shapes and properties other names. What knows them by those names follows."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Mapping

from ...codec.schema import FIRST_VERSION_WITH_SHAPE_OBJECTS, holds_object_name
from ...errors import require
from ...escapes import escape
from ...progress import tracked
from ...tree.calls import NO_COMMAND, Call, named_path, recorded_edit
from ...tree.journal import Change
from ...tree.node import Node
from ..animation.takes import Take, take_file
from ..meshes import BlendShapeChannel, shape_channels_of
from ..objects import TOP_IDS, SceneObject, is_object, with_name, without_class
from ..properties import PROPERTY_LISTS, value_start
from ..scene import Scene

# In version 7 only these cite others by name.
_CITING_KINDS = (
    "Video",
    "Texture",
    "Audio",
    "Collection",
    "SelectionNode",
    "SelectionSet",
    "MotionBuilder_System",
    "MotionBuilder_Generic",
)
# Before version 7000. Poses and the switcher stand outside `Objects` before 6000.
_CITING_HOLDERS = ("Objects", "Connections", "Relations", "Takes", "Take", "Pose", "PoseNode", "Switcher")


def rename(scene: Scene, names: Mapping[SceneObject | Take, str]) -> None:
    require(names, Mapping, "`names`")
    objects, takes = {}, {}
    for one, name in names.items():
        scene.require_here(one, Take if isinstance(one, Take) else SceneObject, "what is renamed")
        require(name, str, "a name")
        if isinstance(one, Take):
            takes[one.name] = name
        elif name or one.kind != "Model":
            objects[scene.object_of(one.node) or one] = with_name(one.full_name, name)
        else:
            raise one.node.error("it would be left with no name")
    with scene.document.edit("Rename"):
        rename_takes(scene, takes)
        set_full_names(scene, objects)


def set_full_names(scene: Scene, names: dict[SceneObject, str]) -> None:
    """Give each its new `Class::Name`, all at once."""
    if names := {one: name for one, name in names.items() if name != one.full_name}:
        (first, first_name), *others = names.items()
        with recorded_edit(scene.document, "Rename", None if others else renaming_call(first, first_name)):
            _rename_objects(scene, _follow_shape_names(names) | names)


def renaming_call(one: SceneObject, full_name: str) -> Call | None:
    """What gives this object the name, and no other object. None if it has namesakes."""
    if not (one.name and named_path(one.node)):
        return None
    old, new = f"^{re.escape(one.name)}$", without_class(full_name).replace("\\", "\\\\")
    return "rename", {"old": escape(old), "new": escape(new), "regex": True, "kind": one.kind}


def shown_name(node: Node) -> str:
    """The name of an object, a take, a shape or a property, and otherwise that of the node itself."""
    if value_start(node) or _is_take(node) or _is_inner_shape(node):
        return str(node.values[0])
    return one.name if is_object(node) and (one := node.document.scene.object_of(node)) else node.name


def rename_node(node: Node, name: str) -> list[Change]:
    """Change what `shown_name` gives."""
    scene, old = node.document.scene, shown_name(node)
    with scene.document.edit("Rename") as changes:
        owner = scene.object_of(node)
        if name == old:
            pass
        elif value_start(node):
            _rename_property(node, name)
        elif _is_take(node):
            rename_takes(scene, {old: name})
        elif owner and owner.node is node:
            set_full_names(scene, {owner: with_name(owner.full_name, name)})
        elif owner and _is_inner_shape(node):
            _rename_shapes_in(owner, {old: name})
        else:
            node.name = name
    return changes


def rename_takes(scene: Scene, names: Mapping[str, str]) -> None:
    """Their stacks, their entries in `Takes`, and whatever says which is active."""
    if not names:
        return
    takes = {take.name: take.nodes for take in scene.takes}
    counts = Counter(names.get(name, name) for name in takes)
    call = ("takes", {"rename": [*map(escape, *names.items())]}) if len(names) == 1 else NO_COMMAND
    with recorded_edit(scene.document, "Rename", call):
        for old, new in names.items():
            if not new or counts[new] > 1:
                raise scene.document.error(f"two takes would be called `{new}`" if new else "a take needs a name")
            for node in takes[old]:
                at = node.types.index("S")
                node.values[at] = new if node.name == "Take" else with_name(node.values[at], new)
                for derived in node.find_all("FileName"):
                    if derived.values == [take_file(old)]:
                        derived.values[0] = take_file(new)
        for node in scene.takes.active_nodes:
            node.values[-1] = names.get(node.values[-1], node.values[-1])


def inner_shapes(scene: Scene) -> dict[SceneObject, list[str]]:
    """The names of the shapes that are no objects, by the mesh that they lie in."""
    holds_shapes = scene.has_sections and scene.document.version < FIRST_VERSION_WITH_SHAPE_OBJECTS
    objects = scene.objects() if holds_shapes else []
    meshes = (one for one in tracked(objects) if one.kind in ("Model", "Geometry"))
    return {mesh: [node.values[0] for node in mesh.node.children if _is_inner_shape(node)] for mesh in meshes}


def rename_inner_shapes(scene: Scene, replaced: Callable[[str], str]) -> None:
    for mesh, shapes in inner_shapes(scene).items():
        if names := {old: new for old in shapes if (new := replaced(old)) != old}:
            _rename_shapes_in(mesh, names)


def _rename_objects(scene: Scene, names: dict[SceneObject, str]) -> None:
    old_names = {one: one.full_name for one in names}
    involved = {*old_names.values(), *names.values()}
    namesakes = (one for name in {*map(without_class, involved)} for one in scene.find_all(name))
    kept = {one.full_name for one in namesakes if one not in names}.union(TOP_IDS[1:])
    if not scene.has_ids:
        counts = Counter([*kept, *dict(zip(old_names.values(), names.values(), strict=True)).values()])
        if clash := next((one for one, name in names.items() if counts[name] > 1), None):
            version = scene.document.version
            raise clash.node.error(
                f"another object would be called {names[clash]}, and version {version} knows objects by name"
            )
    _refuse_twin_bones(scene, names)
    # What cites a name that another object keeps stays with that one.
    leaving = {one: name for one, name in names.items() if old_names[one] not in kept}
    followed = {old_names[one]: name for one, name in leaving.items()}
    _rename_constraint_properties(scene, names)
    for node in tracked(scene.citing(followed, _holds_names if scene.has_ids else _holds_old_names)):
        values, parent_name = node.values, node.parent.name if node.parent else ""
        for at, value in enumerate(values):
            if isinstance(value, str) and value in followed and holds_object_name(parent_name, node.name, values, at):
                node.values[at] = followed[value]
    rename_takes(
        scene, {one.name: without_class(name) for one, name in leaving.items() if one.kind == "AnimationStack"}
    )
    for one, name in tracked(list(names.items())):
        one.node.values[one.node.types.index("S")] = name


def _refuse_twin_bones(scene: Scene, names: dict[SceneObject, str]) -> None:
    """Engines match skins and clips to bones by name. Those that had one name before may keep sharing it."""
    by_name: dict[str, list[SceneObject]] = {}
    for one, name in names.items():
        if one.kind == "Model":
            by_name.setdefault(without_class(name), []).append(one)
    for name, models in by_name.items():
        models += [one for one in scene.find_all(name) if one.kind == "Model" and one not in names]
        if models[1:] and len({model.name for model in models}) > 1:
            bones = {model.name: None for model in scene.models if model in models and model.acts_as_bone}
            if len(bones) > 1:
                cause = "the bones `{}` and `{}` would both be called `{}`"
                raise scene.document.error(cause.format(*list(bones)[:2], name))


def _follow_shape_names(names: dict[SceneObject, str]) -> dict[SceneObject, str]:
    """Renames the meshes' properties, and returns the new names of the channels and shapes that have to follow."""
    following: dict[SceneObject, str] = {}
    by_mesh: dict[SceneObject, dict[str, str]] = {}
    concerned = (other for one in names for other in (one.users() if one.subclass == "Shape" else [one]))
    for channel in dict.fromkeys(one for one in concerned if isinstance(one, BlendShapeChannel)):
        old, shapes = channel.shape_name(channel.name), channel.shapes
        shown = next((shape for shape in shapes if channel.shape_name(shape.name) == old), None)
        shown = shown or next(reversed(shapes), None)
        leader = channel if channel in names else shown
        if leader is None or leader not in names:
            continue
        new = channel.shape_name(without_class(names[leader]))
        if new == channel.shape_name(leader.name):  # only the deformer's part of it has changed
            continue
        for one in filter(None, (channel, shown)):
            following[one] = with_name(one.full_name, one.name.removesuffix(channel.shape_name(one.name)) + new)
        for mesh in (mesh for deformer in channel.users() for mesh in deformer.users()):
            by_mesh.setdefault(mesh, {})[old] = new
    for mesh, changed in by_mesh.items():
        _rename_shapes_in(mesh, changed, [channel.shape_name(channel.name) for channel in shape_channels_of(mesh)])
    return following


def _rename_shapes_in(mesh: SceneObject, names: dict[str, str], channels: Iterable[str] = ()) -> None:
    """The shapes that it holds itself, and the properties through which shapes are animated."""
    inner, stated = list(filter(_is_inner_shape, mesh.node.children)), mesh.props.own
    counts = Counter(names.get(name, name) for name in {*stated, *channels, *(node.values[0] for node in inner)})
    for new in names.values():
        if not new or counts[new] > 1:
            raise mesh.node.error(
                f"two of its shapes or properties would be called `{new}`" if new else "a shape needs a name"
            )
    for node in inner + [node for old in names for node in stated.get(old, ())]:
        node.values[0] = names.get(node.values[0], node.values[0])
    _follow_property_names(mesh, names)


def _is_inner_shape(node: Node) -> bool:
    return node.name == "Shape" and node.types == "S" and not is_object(node)


def _is_take(node: Node) -> bool:
    return node.name == "Take" and node.types == "S"


def _holds_names(node: Node) -> bool:
    name = node.name
    return name == "Objects" or name in PROPERTY_LISTS or (name in _CITING_KINDS and is_object(node))


def _holds_old_names(node: Node) -> bool:
    if node.name in _CITING_HOLDERS or node.name in PROPERTY_LISTS or is_object(node):
        return True
    return node.holder is None and node.find("Pose") is not None


def _rename_constraint_properties(scene: Scene, names: dict[SceneObject, str]) -> None:
    """A constraint calls a source's weight and offsets `Name.Weight`, `Name.Offset T` and so on."""
    sources = names if scene.objects("Constraint") else ()  # most files have none, and need no connections read
    for constraint in dict.fromkeys(user for source in sources for user in source.users("Constraint")):
        changed = {source.name: without_class(names[source]) for source in constraint.inputs() if source in names}
        for name, nodes in list(constraint.props.own.items()):
            source, dot, rest = name.rpartition(".")
            if dot and changed.get(source, source) != source:
                _rename_property(nodes[0], f"{changed[source]}.{rest}")


def _rename_property(node: Node, name: str) -> None:
    scene, old, holder = node.document.scene, node.values[0], node.parent and node.parent.parent
    stated = scene.properties_of(holder).own if holder else {}
    if not name or name in stated:
        raise node.error(f"there is already a property called `{name}`" if name else "a property needs a name")
    node.values[0] = name
    if holder and is_object(holder) and len(stated.get(old, ())) <= 1 and (owner := scene.object_of(holder)):
        _follow_property_names(owner, {old: name})


def _follow_property_names(owner: SceneObject, names: dict[str, str]) -> None:
    for connection in dict.fromkeys(owner.outgoing + owner.incoming):
        ends = (connection.child_id, connection.child_property), (connection.parent_id, connection.parent_property)
        for position, (end, name) in zip(connection.id_positions, ends, strict=True):
            if end == owner.id and name and name in names:
                connection.node.values[position + 1] = names[name]
    for entry in owner.scene.document.find_all("Takes/Take/*"):
        for channel in entry.find_all("Channel") if entry.types == "S" and entry.values == [owner.id] else ():
            if channel.types == "S" and channel.values[0] in names:
                channel.values[0] = names[channel.values[0]]
