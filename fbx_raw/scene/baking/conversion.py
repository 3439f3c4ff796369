"""Converting a whole scene: what is refused, the order of the work, and notes on what had to be left."""

from collections import defaultdict

from ...codec.schema import PROPERTY_HEADS
from ...progress import tracked
from ...tree.display import first_few
from ...tree.node import Node
from ..arrays import children_by_name
from ..converting.editor import Editor
from ..converting.models import convert_models, refuse_layered_roots, refuse_models
from ..converting.tracks import TrackChanges
from ..meshes import Cluster
from ..models import Model
from ..objects import SceneObject, plain_text
from ..scene import Scene
from ..space.axis_map import IDENTITY, AxisMap
from ..space.root_transforms import Roots, are_near, are_uniform, are_unscaled, exporter_transform
from ..space.rotations import UNTURNED
from ..titles import Titles
from . import constraints
from .attributes import convert_attributes
from .geometry import convert_cluster, convert_geometries, convert_pose
from .plan import Plan, Push, plan_for

_SPATIAL_KINDS = ("Model", "Geometry", "Deformer", "AnimationCurveNode", "AnimationCurve")
_MOST_NAMES = 5
# Models that are converted together agree in being roots, their parents' change, their own, and their scaling ratio.
_Group = tuple[tuple[bool, AxisMap, AxisMap, float], Editor]


def convert_scene(
    scene: Scene, world: AxisMap, push_down: bool, units: tuple[float, float], ends_y_up: bool
) -> list[str]:
    """`world` is the change of world space, and `units` are the old and the new. Returns the notes."""
    scene.preload("Model")
    roots = Roots.read(scene) if push_down else None
    pushed = exporter_transform(roots, scene.settings) if roots else IDENTITY
    if world == pushed == IDENTITY:
        return _leftover_notes(roots, {}, push_down) if roots else []
    scene.preload("AnimationCurveNode")
    plan, changes = plan_for(scene, world, roots and Push(roots, pushed)), TrackChanges()
    # The SDK's own space is Y up, in centimetres.
    departure = (IDENTITY if ends_y_up else world.turn).times(1 if units[1] == 1 else world.factor)
    for (is_root, parent, own, scaling_ratio), editor in tracked(convertible_groups(scene, plan, changes, departure)):
        convert_models(editor, parent, own, scaling_ratio, is_root and pushed != IDENTITY)
    trims = {curve for boundary in scene.objects("Geometry", "Boundary") for curve in boundary.inputs()}
    for own, geometries in _alike_data([one for one in scene.geometries if one not in trims], plan):
        convert_geometries(Editor(geometries, changes), own)
    is_from_blender = scene.settings.is_from_blender
    for own, attributes in _alike_data(scene.attributes, plan):
        convert_attributes(Editor(attributes, changes), world, own, units, is_from_blender)
    for deformer in tracked(scene.objects("Deformer")):
        if isinstance(deformer, Cluster):
            convert_cluster(deformer, plan)
    for pose in tracked(scene.poses):
        convert_pose(pose, plan)
    for constraint in tracked(scene.objects("Constraint")):
        if constraint.subclass in constraints.KNOWN:
            constraints.convert_constraint(Editor([constraint], changes), plan)
    notes = _leftover_notes(Roots.read(scene), plan.held, push_down) if push_down or plan.held else []
    return notes + _unconverted_notes(scene)


def convertible_groups(scene: Scene, plan: Plan, changes: TrackChanges, departure: AxisMap) -> list[_Group]:
    """All the models, or a refusal before anything is changed."""
    _refuse_what_is_out_of_reach(scene, plan)
    alike = defaultdict(list)
    for model in tracked(scene.models):
        above = model.parent
        alike[above is None, plan.changes[above], plan.changes[model], plan.scaling_ratios[model]].append(model)
    groups = [(likeness, Editor(models, changes)) for likeness, models in alike.items()]
    for (is_root, parent, own, scaling_ratio), editor in tracked(groups):
        refuse_models(editor, parent, own, scaling_ratio)
        if is_root:
            refuse_layered_roots(editor, departure)
    return groups


def _alike_data(objects: list[SceneObject], plan: Plan) -> list[tuple[AxisMap, list[SceneObject]]]:
    """In groups of one change, kind and subclass."""
    groups = defaultdict(list)
    for one in tracked(objects):
        groups[plan.change_of(one), one.kind, one.subclass].append(one)
    return [(change, members) for (change, _, _), members in groups.items()]


def _refuse_what_is_out_of_reach(scene: Scene, plan: Plan) -> None:
    for cache in scene.objects("Deformer", "VertexCacheDeformer"):
        if plan.change_of(cache) != IDENTITY:
            raise cache.node.error("the points of a vertex cache are in another file, which would no longer fit")
    for geometry in tracked(scene.objects("Geometry")):
        if "DracoMesh" in children_by_name(geometry.node) and plan.change_of(geometry) != IDENTITY:
            raise geometry.node.error("its mesh is compressed with Draco, which FBX Raw cannot read")
    twins = [one for group in scene.twins for one in group[1:] if one.kind in _SPATIAL_KINDS]
    # Where every object gets the same change, it does not matter which of two a connection means.
    if twins and len(set(plan.changes.values())) == 1:
        twins = [one for one in twins if one.kind.startswith("Animation")]
    if twins:
        raise twins[0].node.error("another object has the same id or name, so it is unclear which one connections mean")


def _unconverted_notes(scene: Scene) -> list[str]:
    rigs, titles = scene.objects("Constraint") + scene.objects("Character"), Titles(scene)
    notes = [
        f"{titles.of(rig)} is of a kind whose offsets are not documented, and was left as it is"
        for rig in rigs
        if rig.subclass not in constraints.KNOWN
    ]
    names = {
        name: None
        for model in tracked(scene.models)
        for name, nodes in model.props.own.items()
        if not name.startswith("Lcl ") and _is_users_real(nodes[0])
    }
    if names:
        listed = first_few(list(names), _MOST_NAMES)
        notes.append(f"custom properties were left as they are, in case any is a length or a direction: {listed}")
    return notes


def _is_users_real(node: Node) -> bool:
    (values, types, _), start = node.content(), PROPERTY_HEADS[node.name]
    return "U" in values[start - 1] and types[start:][:1] in ("D", "F") and "Color" not in values[1]


def _leftover_notes(roots: Roots, held: dict[Model, str], is_pushed: bool) -> list[str]:
    """What stays on the roots after the bake, and why. Without a push down, only a turn that the bake put there."""
    models, rotations, scalings = roots
    names = defaultdict(list)
    for model, is_unturned, is_unscaled, is_uniform, is_mirrored in zip(
        models,
        are_near(rotations, UNTURNED).tolist(),
        are_unscaled(scalings).tolist(),
        are_uniform(scalings).tolist(),
        (scalings.prod(1) < 0).tolist(),
        strict=True,
    ):
        left = []
        if not is_unturned and model in held:
            left.append(("a rotation", held[model]))
        elif not is_unturned and is_pushed and not model.is_aimed:
            left.append(("a rotation", "only a quarter or half turn that the roots share is pushed down"))
        if is_pushed and is_mirrored:
            left.append(("a mirroring scale", "a bake does not turn faces inside out; apply it before you export"))
        elif is_pushed and not is_unscaled:
            kind = "a scale that the roots share" if is_uniform else "a positive scale that is the same on all axes"
            left.append(("a scale", f"only {kind} is pushed down"))
        for leftover in left:
            names[leftover].append(plain_text(model.name))
    return [f"{what} stays on {first_few(some, _MOST_NAMES)}, since {why}" for (what, why), some in names.items()]
