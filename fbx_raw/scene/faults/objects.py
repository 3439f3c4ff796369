"""Objects and how they hang together: ids, connections, counts, a model's attribute and a texture's file."""

from collections.abc import Iterator
from functools import partial
from itertools import zip_longest

from ...codec.records import Value
from ...codec.types import same_content
from ...progress import tracked
from ...tree.display import counted
from ...tree.document import Document
from ...tree.node import Node
from ..editing.definitions import ESSENTIAL_KINDS, define_all, true_counts, undefined_objects
from ..media import textures_in
from ..meshes import Cluster
from ..objects import TOP_IDS, SceneObject, missing_ids
from ..properties import property_lists
from ..scene import Scene
from ..standard_properties import INTEGER
from . import Fault

_MOST_NAMED = 5
_ATTRIBUTE_INDEX = "DefaultAttributeIndex"


def connection_faults(scene: Scene) -> Iterator[Fault]:
    twins = list(_twin_faults(scene))
    yield from twins
    # With twins about, a dangling connection may be the only clue to the id that one of them should have.
    are_clues = any(fault.code == "duplicate-id" for fault in twins)
    missing = sorted(missing_ids(scene), key=str)
    dangling = {connection.node: cited for cited in missing for connection in scene.connections_of(cited)}
    for node, cited in dangling.items():
        if node.name != "Children":
            mend = None if are_clues else node.remove
            yield Fault("dangling-connection", node, f"no object is known as {cited}", mend)
    yield from _cycles(scene)
    yield from _unclear_connections(scene)


def definition_faults(document: Document) -> Iterator[Fault]:
    yield from list(_missing_sections(document)) or list(_undefined_kinds(document)) or _wrong_counts(document)


def attribute_faults(scene: Scene) -> Iterator[Fault]:
    """Models that do not name their mesh as the attribute to show, or whose surface is trimmed."""
    models = list(dict.fromkeys(model for geometry in scene.objects("Geometry") for model in geometry.users("Model")))
    if blank := [model for model in tracked(models) if _attribute_index(model) == -1]:
        text = f"the {_ATTRIBUTE_INDEX} of {counted(len(blank), 'model')} is missing or -1"
        yield Fault("no-default-attribute", blank[0].node, text, partial(_show_first_attribute, blank))
    for model in models:
        if model.subclass == "TrimNurbsSurface":
            yield Fault("trimmed-surface", model.node, "it is a trimmed surface, and no mesh")


def texture_faults(document: Document) -> Iterator[Fault]:
    for texture in textures_in(document) if document.path else ():
        if texture.status == "missing":
            yield Fault("missing-texture", texture.node, f"{texture.relative_path or texture.path} is not found")


def _twin_faults(scene: Scene) -> Iterator[Fault]:
    firsts = {twin: first for first, *others in scene.twins for twin in others}
    for twin in filter(firsts.__contains__, scene.objects()) if firsts else ():
        first = firsts[twin].node
        if _have_same_content(first, twin.node):
            yield Fault("repeated-object", twin.node, "it is stored more than once")
        elif isinstance(twin.id, int) or twin.kind == "Model" or _is_connected_in_several_ways(twin):
            case = "/mesh" if twin.kind in ("Model", "Geometry") and twin.subclass == "Mesh" else ""
            yield Fault("duplicate-id" + case, twin.node, f"it shares {twin.id} with {first.path}")
    named = {one.node for one in scene.objects()}
    for node in scene.object_nodes():
        if node not in named and node.types.startswith(("L", "I")) and (owner := scene.with_id(node.values[0])):
            yield Fault("duplicate-id", node, f"it shares {owner.id} with {owner.node.path}")


def _is_connected_in_several_ways(twin: SceneObject) -> bool:
    connections = twin.outgoing + twin.incoming
    return len({(one.child_id, one.parent_id, one.properties) for one in connections}) > 1


def _cycles(scene: Scene) -> Iterator[Fault]:
    """Cycles among objects of one kind. Through a skin, a bone may well be connected to its own child."""
    parents: dict[SceneObject, list[SceneObject]] = {}
    for connection in tracked(scene.connections):
        child, above = connection.child, connection.parent
        if child and above and child.kind == above.kind and connection.is_plain:
            parents.setdefault(child, []).append(above)
    done: set[SceneObject] = set()
    for start in parents:
        trail = {} if start in done else {start: iter(parents[start])}
        while trail:
            last = next(reversed(trail))
            parent = next(trail[last], None)
            if parent is None:
                done.add(last)
                trail.popitem()
            elif parent in trail:
                through = "" if parent is last else f", by way of {last.name}"
                yield Fault("parent-cycle", parent.node, f"it is its own parent{through}")
            elif parent in parents and parent not in done:
                trail[parent] = iter(parents[parent])


def _unclear_connections(scene: Scene) -> Iterator[Fault]:
    later_twins = {twin for _, *others in scene.twins for twin in others}  # they have the connections of the first
    for one in tracked([one for one in scene.objects() if one not in later_twins]):
        if one.kind == "Model" and len(outgoing := one.outgoing) > 1:
            parents = {
                up.parent_id
                for up in outgoing
                if up.is_plain and (up.parent_id in TOP_IDS or (up.parent and up.parent.kind == "Model"))
            }
            if len(parents) > 1:
                yield Fault("several-parents", one.node, f"it has {len(parents)} parents")
        elif isinstance(one, Cluster) and not one.bone:
            yield Fault("loose-cluster", one.node, "no bone is connected to it", adapt=partial(_drop_cluster, one))


def _drop_cluster(cluster: Cluster) -> str:
    cluster.scene.delete([cluster])
    return "removed weights that had no bone, and so did nothing"


def _have_same_content(first: Node, second: Node) -> bool:
    return all(
        one and other and one.name == other.name and same_content(one.content(), other.content())
        for one, other in zip_longest([first, *first.walk()], [second, *second.walk()])
    )


def _missing_sections(document: Document) -> Iterator[Fault]:
    if document.scene.has_sections and not document.damage:
        for section, sign in ("Objects", "Definitions/ObjectType[Model]"), ("Connections", "Objects/Model"):
            if not document.find(section) and document.find(sign):
                text = f"it has no {section}, as if it were cut short"
                yield Fault("missing-section", None, text, place="its end", is_lost=section == "Connections")


def _undefined_kinds(document: Document) -> Iterator[Fault]:
    by_code: dict[str, list[str]] = {}
    for kind, nodes in undefined_objects(document).items():
        # Only before version 7000 are the settings an object, and dropped like one.
        code = "undefined-kind" if kind.startswith((*ESSENTIAL_KINDS, "GlobalSettings")) else "undefined-extra"
        by_code.setdefault(code, []).append(f"{len(nodes):,} {kind}")
    for code, kinds in by_code.items():
        text = f"the file's list of object types lacks {', '.join(kinds[:_MOST_NAMED])}"
        yield Fault(code, document.find("Definitions"), text, partial(define_all, document))


def _wrong_counts(document: Document) -> Iterator[Fault]:
    wrong = {node: count for node, count in true_counts(document).items() if node.values != [count]}
    if wrong:
        kinds = [node.parent.values[0] if node.parent and node.parent.values else "the total" for node in wrong]
        texts = [
            f"{kind} is {node.values[0]} instead of {wrong[node]}" for kind, node in zip(kinds, wrong, strict=True)
        ]
        text = ", ".join(texts[:_MOST_NAMED])
        yield Fault("definition-count", next(iter(wrong)), text, partial(define_all, document))


def _attribute_index(model: SceneObject) -> Value:
    """Read without `props`, which would make a node for each property."""
    for holder in property_lists(model.node):
        for _, (values, types, _) in holder.child_contents():
            if types[:1] == "S" and values[0] == _ATTRIBUTE_INDEX:
                return values[-1]
    default = model.props.defaults.get(_ATTRIBUTE_INDEX)
    return default.values[-1] if default else -1


def _show_first_attribute(models: list[SceneObject]) -> None:
    for model in tracked(models):
        model.props.set(_ATTRIBUTE_INDEX, [0], INTEGER)
