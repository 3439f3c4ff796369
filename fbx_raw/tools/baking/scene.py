"""Every object of a document, for a change of world space and a push down."""

from collections import defaultdict
from typing import NamedTuple

from ...codec.schema import PROPERTY_HEADS
from ...progress import tracked
from ...scene.axis_map import IDENTITY, AxisMap
from ...scene.effective import Effective
from ...scene.hierarchy import Hierarchy, Model
from ...scene.network import Network
from ...scene.objects import FIRST_VERSION_WITH_IDS, subclass_of
from ...scene.property_table import PropertyTable
from ...scene.root_habit import Roots, root_habit
from ...tree.document import Document
from ...tree.node import Node
from ...tree.quick import content_of
from ..info import is_from_blender
from . import constraints
from .attributes import convert_attributes
from .editor import Editor
from .geometry import convert_cluster, convert_geometries, convert_pose
from .models import convert_models
from .plan import Plan, Push, plan_for
from .tracks import Tracks

_SPATIAL_KINDS = ("Model", "Geometry", "Deformer", "AnimationCurveNode", "AnimationCurve")


def convert_scene(document: Document, scene: AxisMap, push_down: bool, units: tuple[float, float]) -> list[str]:
    """Returns notes on what had to be left as it is. `units` are the old and the new."""
    network = Network(document)
    hierarchy, tracks, from_blender = Hierarchy(network), Tracks(network), is_from_blender(document)
    roots = Roots.read(hierarchy.roots()) if push_down else None
    pushed = root_habit(roots, from_blender) if roots else IDENTITY
    if scene == pushed == IDENTITY:
        return []
    plan = plan_for(hierarchy, tracks, scene, roots and Push(roots, pushed))
    _refuse_what_is_out_of_reach(network, plan)
    for (_, is_root, parent, own, scaling_ratio), models in tracked(_alike_models(hierarchy, plan)):
        editor = Editor(PropertyTable(models), tracks)
        convert_models(editor, parent, own, scaling_ratio, is_root and pushed != IDENTITY)
        if document.version < FIRST_VERSION_WITH_IDS:  # which keeps a model's mesh and attributes inside it
            convert_geometries(editor, own)
            convert_attributes(editor, scene, own, units, from_blender)
    for (kind, _, own), nodes in tracked(list(_alike_data(network, plan).items())):
        editor = _editor_of(nodes, network, tracks)
        if kind == "Geometry":
            convert_geometries(editor, own)
        else:
            convert_attributes(editor, scene, own, units, from_blender)
    for node in tracked(network.graph.of_kind("Deformer", "Pose", "Constraint")):
        if node.name == "Pose":
            convert_pose(node, plan, hierarchy)
        elif node.name == "Deformer" and subclass_of(node) == "Cluster":
            convert_cluster(node, plan, hierarchy)
        elif node.name == "Constraint" and subclass_of(node) in constraints.KNOWN:
            constraints.convert_constraint(_editor_of([node], network, tracks), plan, hierarchy)
    return _notes(hierarchy)


class _Likeness(NamedTuple):
    """Models that agree in this are converted together."""

    subclass: str  # only before version 7000, where it says what lies in the model
    is_root: bool
    parent: AxisMap
    own: AxisMap
    scaling_ratio: float


def _alike_models(hierarchy: Hierarchy, plan: Plan) -> list[tuple[_Likeness, list[Model]]]:
    groups, changes = defaultdict(list), plan.changes
    is_old = hierarchy.network.document.version < FIRST_VERSION_WITH_IDS
    for model in tracked(list(hierarchy.models.values())):
        node, parent, subclass = model.owner, model.parent, model.subclass if is_old else ""
        groups[subclass, parent is None, changes[parent], changes[node], plan.scaling_ratios[node]].append(model)
    return [(_Likeness(*likeness), models) for likeness, models in groups.items()]


def _alike_data(network: Network, plan: Plan) -> dict[tuple[str, str, AxisMap], list[Node]]:
    """By kind, subclass and change."""
    groups = defaultdict(list)
    for node in tracked(network.graph.of_kind("Geometry", "NodeAttribute")):
        if node.name == "NodeAttribute" or not _is_trim(node, network):
            groups[node.name, subclass_of(node), plan.change_of(node)].append(node)
    return groups


def _editor_of(nodes: list[Node], network: Network, tracks: Tracks) -> Editor:
    defaults = network.defaults(nodes[0])
    return Editor(PropertyTable([Effective(node, defaults) for node in tracked(nodes)]), tracks)


def _is_trim(geometry: Node, network: Network) -> bool:
    return any(isinstance(other, Node) and subclass_of(other) == "Boundary" for other, _ in network.parents(geometry))


def _refuse_what_is_out_of_reach(network: Network, plan: Plan) -> None:
    graph = network.graph
    for node in graph.of_kind("Deformer"):
        if subclass_of(node) == "VertexCacheDeformer" and plan.change_of(node) != IDENTITY:
            raise node.error("the points of a vertex cache are in another file, which would no longer fit")
    if not graph.has_twins:
        return
    is_uniform = len(set(plan.changes.values())) == 1
    for node, identity in graph.identities.items():
        # Where every object gets the same change, it does not matter which of two a connection means.
        is_twin = graph.objects[identity] is not node and node.name in _SPATIAL_KINDS
        if is_twin and not (is_uniform and not node.name.startswith("Animation")):
            raise node.error("another object has the same id or name, so it is unclear which one connections mean")


def _notes(hierarchy: Hierarchy) -> list[str]:
    network = hierarchy.network
    rigs = [
        node for node in network.graph.of_kind("Constraint", "Character") if subclass_of(node) not in constraints.KNOWN
    ]
    models = tracked(list(hierarchy.models.values()))
    names = {
        name: None
        for model in models
        for name, nodes in model.own.items()
        if not name.startswith("Lcl ") and _is_users_real(nodes[0])
    }
    notes = [
        f"{network.title(node)} is of a kind whose offsets are not documented, and was left as it is" for node in rigs
    ]
    if names:
        listed = ", ".join(list(names)[:5]) + ", ..." * (len(names) > 5)
        notes.append(f"custom properties were left as they are, in case any is a length or a direction: {listed}")
    return notes


def _is_users_real(node: Node) -> bool:
    (values, types, _), start = content_of(node), PROPERTY_HEADS[node.name]
    return "U" in values[start - 1] and types[start:][:1] in ("D", "F") and "Color" not in values[1]
