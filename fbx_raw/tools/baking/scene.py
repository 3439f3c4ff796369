"""Every object of a document, for a change of world space and a push down."""

from ...progress import tracked
from ...scene.axis_map import IDENTITY, AxisMap
from ...scene.effective import Effective
from ...scene.network import Network
from ...scene.objects import FIRST_VERSION_WITH_IDS, subclass_of
from ...scene.properties import value_start
from ...scene.root_habit import root_habit
from ...scene.transforms import Transforms
from ...tree.document import Document
from ...tree.node import Node
from ..info import is_from_blender
from . import constraints
from .attributes import convert_attribute
from .editor import Editor
from .geometry import convert_cluster, convert_geometry, convert_pose
from .models import convert_model
from .plan import Plan, plan_for
from .tracks import Tracks

_SPATIAL_KINDS = ("Model", "Geometry", "Deformer", "AnimationCurveNode", "AnimationCurve")


def convert_scene(document: Document, scene: AxisMap, push_down: bool, units: tuple[float, float]) -> list[str]:
    """Returns notes on what had to be left as it is. `units` are the old and the new."""
    network = Network(document)
    transforms, tracks, from_blender = Transforms(network), Tracks(network), is_from_blender(document)
    pushed = root_habit(transforms.roots(), from_blender) if push_down else IDENTITY
    if scene == pushed == IDENTITY:
        return []
    plan = plan_for(transforms, tracks, scene, pushed if push_down else None)
    _refuse_what_is_out_of_reach(network, plan)
    for node in tracked(network.objects):
        subclass, own = subclass_of(node), plan.change_of(node)
        if node.name == "Model":
            model = transforms.model(node)
            editor, is_pushed = Editor(model, tracks), model.parent is None and pushed != IDENTITY
            convert_model(model, editor, plan.changes[model.parent], own, plan.scaling_ratios[node], is_pushed)
            if document.version < FIRST_VERSION_WITH_IDS:  # which keeps a model's mesh and attributes inside it
                convert_geometry(node, editor, own)
                convert_attribute(editor, scene, own, units, from_blender)
        elif node.name in ("Geometry", "NodeAttribute") or (
            node.name == "Constraint" and subclass in constraints.KNOWN
        ):
            editor = Editor(Effective(node, network.defaults(node)), tracks)
            if node.name == "NodeAttribute":
                convert_attribute(editor, scene, own, units, from_blender)
            elif node.name == "Constraint":
                constraints.convert_constraint(editor, plan, transforms)
            elif not _is_trim(node, network):
                convert_geometry(node, editor, own)
        elif node.name == "Deformer" and subclass == "Cluster":
            convert_cluster(node, plan, transforms)
        elif node.name == "Pose":
            convert_pose(node, plan, transforms)
    return _notes(network, transforms)


def _is_trim(geometry: Node, network: Network) -> bool:
    return any(isinstance(other, Node) and subclass_of(other) == "Boundary" for other, _ in network.parents(geometry))


def _refuse_what_is_out_of_reach(network: Network, plan: Plan) -> None:
    is_uniform = len(set(plan.changes.values())) == 1
    for node, identity in network.graph.identities.items():
        if subclass_of(node) == "VertexCacheDeformer" and plan.change_of(node) != IDENTITY:
            raise node.error("the points of a vertex cache are in another file, which would no longer fit")
        # Where every object gets the same change, it does not matter which of two a connection means.
        is_twin = network.graph.objects[identity] is not node and node.name in _SPATIAL_KINDS
        if is_twin and not (is_uniform and not node.name.startswith("Animation")):
            raise node.error("another object has the same id or name, so it is unclear which one connections mean")


def _notes(network: Network, transforms: Transforms) -> list[str]:
    rigs = [
        node
        for node in network.objects
        if node.name in ("Constraint", "Character") and subclass_of(node) not in constraints.KNOWN
    ]
    models = map(transforms.model, transforms.nodes)
    names = {name: None for model in models for name, (node, *_) in model.own.items() if _is_users_real(node)}
    notes = [
        f"{network.title(node)} is of a kind whose offsets are not documented, and was left as it is" for node in rigs
    ]
    if names:
        listed = ", ".join(list(names)[:5]) + ", ..." * (len(names) > 5)
        notes.append(f"custom properties were left as they are, in case any is a length or a direction: {listed}")
    return notes


def _is_users_real(node: Node) -> bool:
    start = value_start(node)
    return "U" in node.values[start - 1] and node.types[start:][:1] in ("D", "F") and "Color" not in node.values[1]
