"""Deleting all that some models do not need, while they stay where they are."""

from contextlib import suppress

import numpy as np

from ...errors import FbxError
from ...options import models_or_nodes
from ...progress import tracked
from ...scene.animation.moving import Mover
from ...scene.editing.importing import with_needs
from ...scene.editing.reparenting import reparent
from ...scene.models import Model
from ...scene.objects import SceneObject
from ...scene.scene import Scene
from ...scene.skeletons import skeletons_in
from ...tree.display import some_names

_LISTS = ("Collection", "CollectionExclusive", "SelectionNode")  # such as display layers


def models_at(scene: Scene, path: str, all: bool) -> list[Model]:
    """`path` may also be their name."""
    models = []
    for node in models_or_nodes(scene.document, path, all):
        found = scene.object_of(node)
        model = found and found.node is node and scene.with_id(found.id)  # of twins, the one that connections mean
        if not isinstance(model, Model):
            raise node.error("only a model can be extracted")
        models.append(model)
    return models


def keep_only(scene: Scene, chosen: list[Model]) -> tuple[list[Model], list[str]]:
    """Returns those of the chosen models that are not below another, and the notes."""
    whole = _with_children(scene, chosen)
    tops = [model for model in whole if model.parent not in whole]
    helpers = dict.fromkeys(scene.top_down(_helpers_of(scene, whole)))
    kept = dict.fromkeys(scene.top_down([*whole, *helpers]))
    broken = [one for one in scene.objects("Constraint") if not kept.keys() >= set(one.inputs("Model"))]
    felt = [one.name for one in broken if not kept.keys().isdisjoint(one.inputs("Model"))]
    notes = [f"left out the constraints that need other models: {some_names(felt)}"] if felt else []
    for model in tracked([model for model in kept if model not in whole]):
        _empty(model)
    scene.delete([*broken, *(model for model in scene.models if model not in kept)])
    _lift(scene, tops, helpers)
    needed = scene.top_down([*whole, *helpers])
    scene.delete(_unneeded(scene, needed))
    if parents := [model.name for model in needed if model not in whole and model not in helpers]:
        notes.append(
            f"kept {some_names(parents)} above it, with nothing to show, so that it stands and moves as before"
        )
    return tops, notes


def _with_children(scene: Scene, chosen: list[Model]) -> dict[Model, None]:
    whole, tops = dict[Model, None](), set(chosen)
    for model in scene.top_down(scene.models):
        if model in tops or model.parent in whole:
            whole[model] = None
    return whole


def _helpers_of(scene: Scene, models: dict[Model, None]) -> list[Model]:
    """The rigs that they are part of, are skinned to or are moved by, and what they aim at."""
    skins = (skin for model in models for geometry in model.geometries for skin in geometry.inputs("Deformer", "Skin"))
    bones = {bone for skin in skins for cluster in skin.inputs() for bone in cluster.inputs("Model")}
    # One above them counts if it moves: Blender's Python importer connects a bone that has lost its siblings, and then
    # ignores its translation keys.
    bones |= {one for one in scene.top_down(list(models)) if one.is_bone and (one in models or one.is_animated())}
    links = (link for model in models for one in (model, *model.inputs("NodeAttribute")) for link in one.incoming)
    targets = [link.child for link in links if isinstance(link.child, Model) and not link.is_plain]
    return [*(_rigs_with(scene, bones) if bones else ()), *targets]


def _rigs_with(scene: Scene, bones: set[SceneObject]) -> dict[Model, None]:
    """Their skeletons, with what clips and engines expect there: chains without weights, sockets and end joints."""
    skeletons = skeletons_in(scene)
    skinned = {top for top, skeleton in skeletons.items() if any(bone.clusters for bone in skeleton)}
    tops = [top for top, skeleton in skeletons.items() if not bones.isdisjoint(skeleton)]
    armatures = {top.parent for top in tops if top.parent and top in skinned}
    tops += [top for top in skeletons if top.parent in armatures and top not in skinned]
    rigs = {bone: None for top in tops for bone in skeletons[top]}
    for model in scene.top_down(scene.models):
        if model.parent in rigs and model.subclass == "Null":
            rigs[model] = None
    return rigs


def _empty(model: Model) -> None:
    """For a model that stays only to carry others."""
    is_plain = model.is_bone or model.subclass == "Null"
    for link in model.incoming:
        kind = link.child and link.child.kind
        if kind in ("Geometry", "Material", "Texture") or (kind == "NodeAttribute" and not is_plain):
            link.node.remove()
    if not is_plain and model.node.types == "LSS":
        model.node.values[2] = "Null"


@np.errstate(all="ignore")
def _lift(scene: Scene, tops: list[Model], helpers: dict[Model, None]) -> None:
    """Move the models to the top of the hierarchy, unless that takes new keys or shear."""
    free: set[Model | None] = {None}
    for model in scene.top_down([top.parent for top in tops if top.parent]):
        if model.parent in free and model not in helpers and not model.is_animated():
            free.add(model)
    if lifted := [top for top in tops if top.parent and top.parent in free and top not in helpers]:
        with suppress(FbxError), scene.document.edit("Lift"):
            reparent(lifted, None, mover := Mover(scene))
            if mover.notes:
                raise FbxError("they would not move exactly as before")


def _unneeded(scene: Scene, models: list[Model]) -> list[SceneObject]:
    poses, constraints = scene.poses, scene.objects("Constraint")
    needed = with_needs([], {}, animation=True, also=[*models, *constraints, *poses])
    lists = {user for one in needed for user in one.users() if user.kind in _LISTS}
    needed |= lists | {user for one in lists for user in one.users() if user.kind in _LISTS}  # a selection is in a set
    return [one for one in scene.objects() if one not in needed and isinstance(one.id, int)]
