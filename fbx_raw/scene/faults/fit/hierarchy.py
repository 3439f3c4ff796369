"""What stands at the top of the hierarchy and of skeletons, and how meshes sit on their pivots."""

from collections.abc import Iterator

from ....progress import tracked
from ....tree.display import some_names
from ...models import Model
from ...properties import ONE, ZERO
from ...scene import Scene
from ...skeletons import is_blender_armature
from ...space.axis_map import IDENTITY
from ...space.root_transforms import Roots, exporter_transform
from .. import Fault
from ..effects import Cure

_NO_OFFSET = {"GeometricTranslation": ZERO, "GeometricRotation": ZERO, "GeometricScaling": ONE}


def skeleton_root_faults(scene: Scene, target: str | None) -> Iterator[Fault]:
    bones_by_mesh = {
        mesh: [bone for skin in mesh.skins for cluster in skin.clusters if (bone := cluster.bone)]
        for mesh in tracked(scene.meshes if scene.skins else [])
    }
    root_of: dict[Model, Model] = {}
    for model in scene.top_down([bone for bones in bones_by_mesh.values() for bone in bones]):
        root_of[model] = root_of[model.parent] if model.parent and _is_bone_to_unreal(model.parent) else model
    all_roots: dict[Model, None] = {}
    for mesh, bones in bones_by_mesh.items():
        all_roots |= (roots := dict.fromkeys(root_of[bone] for bone in bones))
        if len(roots) > 1:
            yield Fault("several-roots", mesh.node, f"its bones hang from {some_names([one.name for one in roots])}")
    for root in (root for root in all_roots if root.subclass == "Null" and not root.acts_as_bone):
        # Without it, several bones would be roots.
        if sum(child in root_of for child in root.children) == 1:
            cure = Cure("Dissolve the Empty", "dissolve", {"path": root.node.path}, positional=1)
            yield Fault("extra-root", root.node, "it is no bone, but has the skeleton below it", cure=cure)


def turned_roots(scene: Scene, target: str | None) -> Iterator[Fault]:
    roots = Roots.read(scene)
    if roots.models and (shared := exporter_transform(roots, scene.settings)) != IDENTITY:
        from ...baking.foreseeing import can_push_down  # most files never need the converter

        parts = ["a turn"] * (shared.turn != IDENTITY) + [f"a scale of {shared.factor:g}"] * (shared.factor != 1)
        text = f"the exporter has put {' and '.join(parts)} on the roots"
        cure = Cure("apply the roots' rotation and scale where it was made, and export again")
        fault = Fault("turned-roots", roots.models[0].node, text)
        yield fault if can_push_down(scene, roots, shared) else fault._replace(cure=cure)
    for model, scaling in zip(roots.models, roots.scalings, strict=True):
        if scaling.prod() < 0:
            cure = Cure("apply its scale where it was made, and export again")
            yield Fault("turned-roots", model.node, "a negative scale mirrors it", cure=cure)


def offsets(scene: Scene, target: str | None) -> Iterator[Fault]:
    for model in tracked(scene.models):
        if model.mesh and _offset_of(model) != tuple(_NO_OFFSET.values()):
            yield Fault("geometric-offset", model.node, "it has a geometric transform")


def instance_offsets(scene: Scene, target: str | None) -> Iterator[Fault]:
    for mesh in tracked(scene.meshes):
        if len(models := mesh.models) > 1 and len(set(map(_offset_of, models))) > 1:
            yield Fault("geometric-offset/instances", mesh.node, f"its {len(models):,} instances differ")


def _offset_of(model: Model) -> tuple[tuple[float, ...], ...]:
    return tuple(tuple(round(part, 4) for part in model.props.vector(*usual)) for usual in _NO_OFFSET.items())


def _is_bone_to_unreal(model: Model) -> bool:
    """Whether its search for a skeleton's root goes on up to this model."""
    if mesh := model.mesh:
        return not mesh.skins
    return model.is_bone or (model.subclass == "Null" and not is_blender_armature(model))
