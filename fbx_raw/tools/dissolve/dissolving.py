"""Handing a model's children and skin weights to its parent, and deleting it."""

import numpy as np

from ...codec.arrays import Array
from ...progress import tracked
from ...scene.animation.moving import Mover
from ...scene.animation.tracks import TRANSFORM_TRACKS
from ...scene.editing.reparenting import reparent
from ...scene.models import BONE_CLASSES, Model
from ...scene.properties import value_start
from ...scene.scene import Scene
from ...tree.node import Node

_EMPTY_CLASSES = BONE_CLASSES | {"Null", "Marker", ""}
_SAMPLES = 12  # of each take, for how far vertices move
_UNSEEN = 1e-5  # of the scene's size


@np.errstate(all="ignore")
def dissolve_models(scene: Scene, nodes: list[Node]) -> list[str]:
    """Returns the notes."""
    chosen = {_dissolvable(scene, node): None for node in nodes}
    notes = [note for model in chosen for note in _losses(model)]
    skinned = list({mesh: None for model in chosen for mesh in _meshes_to_hand_over(model, chosen)})
    mover, before = Mover(scene), _sampled_points(scene, skinned)
    heirs: dict[Model | None, Model | None] = {}
    for model in tracked([one for one in scene.top_down(list(chosen)) if one in chosen]):
        heirs[model] = heirs.get(model.parent, model.parent)
        reparent([child for child in model.children if child not in chosen], heirs[model], mover)
    scene.delete(chosen)
    moves = (
        np.linalg.norm(new - old, axis=-1) for old, new in zip(before, _sampled_points(scene, skinned), strict=True)
    )
    if (distance := max((float(one.max(initial=0)) for one in moves), default=0)) > _UNSEEN * mover.reach.size:
        about = scene.settings.describe_distance(distance)
        notes.append(f"skin weights went to the bone above, which moves differently: vertices shift by about {about}")
    elif skinned:
        notes.append("skin weights went to the bone above")
    return notes + mover.notes


def _dissolvable(scene: Scene, node: Node) -> Model:
    model = scene.object_of(node)
    if not (isinstance(model, Model) and model.node is node):
        raise node.error("only a model can be dissolved")
    for held in model.inputs("Geometry") + model.inputs("NodeAttribute"):
        if held.kind == "Geometry" or held.subclass not in _EMPTY_CLASSES:
            raise node.error(
                f"its {held.subclass or held.kind} would be lost; only an empty or a bone can be dissolved"
            )
    for connection in model.outgoing + model.incoming:
        other = connection.child if connection.parent is model else connection.parent
        is_target = other and other.kind in ("Model", "NodeAttribute") and other is connection.parent
        if other and (other.kind == "Constraint" or (is_target and not connection.is_plain)):
            raise node.error(f"the {other.kind} `{other.name}` depends on it; remove that first")
    return model


def _losses(model: Model) -> list[str]:
    """What a model has besides its transform goes with it."""
    names = [name for name, nodes in model.props.own.items() if "U" in nodes[-1].values[value_start(nodes[-1]) - 1]]
    for name, tracks in model.tracks.items():
        curves = (channel.curve for track in tracks for channel in track.channels)
        if name not in TRANSFORM_TRACKS.values() and not all(curve.is_flat(0) for curve in curves):
            names.append(name)
    if model.is_off("Visibility"):
        names.append("Visibility")
    listed = ", ".join(f"`{name}`" for name in dict.fromkeys(names))
    return [f"`{model.name}` took these properties along: {listed}"] if names else []


def _meshes_to_hand_over(bone: Model, chosen: dict[Model, None]) -> list[Model]:
    """The models whose vertices have weights on the bone."""
    skins = [skin for cluster in bone.clusters if cluster.weights[1].any() and (skin := cluster.skin)]
    if skins and not any(one.acts_as_bone and one not in chosen for one in bone.scene.top_down([bone])):
        raise bone.node.error("it has skin weights, and no bone above it is left to take them")
    users = (user for skin in skins for geometry in skin.users() for user in geometry.users())
    return [user for user in users if isinstance(user, Model)]


def _sampled_points(scene: Scene, models: list[Model]) -> list[Array]:
    if not models:
        return []
    samples = scene.world_points(models)
    for take in tracked(list(scene.takes)):
        samples += scene.world_points(models, take, np.linspace(*take.span, _SAMPLES))
    return [points.astype(np.float32) for points in samples]
