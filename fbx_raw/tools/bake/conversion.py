"""Every object of a document, for a change of world space and a push down."""

from collections import defaultdict
from typing import NamedTuple

from ...codec.schema import PROPERTY_HEADS
from ...errors import FbxError
from ...progress import tracked
from ...scene.effective import Effective
from ...scene.hierarchy import Hierarchy, Model
from ...scene.network import Network
from ...scene.objects import FIRST_VERSION_WITH_IDS, subclass_of
from ...scene.property_table import PropertyTable
from ...scene.space.axis_map import IDENTITY, AxisMap
from ...scene.space.root_transforms import Roots, root_habit
from ...tree.document import Document
from ...tree.loading.preload import preload
from ...tree.node import Node
from . import constraints
from .attributes import convert_attributes
from .editor import Editor
from .geometry import convert_cluster, convert_geometries, convert_pose
from .leftovers import leftover_notes, some_names
from .models import convert_models
from .plan import Plan, Push, plan_for
from .refusals import refuse_layered_roots, refuse_models, refuse_what_is_out_of_reach
from .tracks import Tracks


def convert_scene(
    document: Document, scene: AxisMap, push_down: bool, units: tuple[float, float], ends_y_up: bool
) -> list[str]:
    """Returns notes on what had to be left as it is. `units` are the old and the new."""
    network = Network(document)
    hierarchy, tracks, from_blender = Hierarchy(network), Tracks(network), document.scene.settings.is_from_blender
    roots = Roots.read(hierarchy.roots()) if push_down else None
    pushed = root_habit(roots, from_blender) if roots else IDENTITY
    if scene == pushed == IDENTITY:
        return leftover_notes(roots, {}, push_down) if roots else []
    preload(network.graph.of_kind("AnimationCurveNode"))
    plan = plan_for(hierarchy, tracks, scene, roots and Push(roots, pushed))
    # The SDK's own space is Y up, in centimetres.
    departure = (IDENTITY if ends_y_up else scene.turn).times(1 if units[1] == 1 else scene.factor)
    for (_, is_root, parent, own, scaling_ratio), editor in tracked(_convertible(hierarchy, tracks, plan, departure)):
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
    notes = leftover_notes(Roots.read(hierarchy.roots()), plan.held, push_down) if push_down or plan.held else []
    return notes + _notes(hierarchy)


def removable_habit(hierarchy: Hierarchy, push: Push) -> AxisMap:
    """What a push down would take off the roots, without trying it. Nothing, if it could be refused."""
    tracks = Tracks(hierarchy.network)
    # Whether these can be converted shows only in doing it.
    if tracks.has_shared() or any(map(tracks.of, hierarchy.network.graph.of_kind("Constraint"))):
        return IDENTITY
    try:
        plan = plan_for(hierarchy, tracks, IDENTITY, push)
        _convertible(hierarchy, tracks, plan, IDENTITY)
    except FbxError:
        return IDENTITY
    changes = {plan.changes[model.owner] for model in push.roots.models}
    turn = push.habit.turn if any(change.turn != IDENTITY for change in changes) else IDENTITY
    return turn.times(push.habit.factor if any(change.factor != 1 for change in changes) else 1)


class _Likeness(NamedTuple):
    """Models that agree in this are converted together."""

    subclass: str  # only before version 7000, where it says what lies in the model
    is_root: bool
    parent: AxisMap
    own: AxisMap
    scaling_ratio: float


def _convertible(
    hierarchy: Hierarchy, tracks: Tracks, plan: Plan, departure: AxisMap
) -> list[tuple[_Likeness, Editor]]:
    """All the models, or a refusal."""
    refuse_what_is_out_of_reach(hierarchy.network, plan)
    groups = [(likeness, Editor(PropertyTable(models), tracks)) for likeness, models in _alike_models(hierarchy, plan)]
    for (_, is_root, parent, own, scaling_ratio), editor in tracked(groups):
        refuse_models(editor, parent, own, scaling_ratio)
        if is_root:
            refuse_layered_roots(editor, departure)
    return groups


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
        listed = some_names(list(names))
        notes.append(f"custom properties were left as they are, in case any is a length or a direction: {listed}")
    return notes


def _is_users_real(node: Node) -> bool:
    (values, types, _), start = node.content(), PROPERTY_HEADS[node.name]
    return "U" in values[start - 1] and types[start:][:1] in ("D", "F") and "Color" not in values[1]
