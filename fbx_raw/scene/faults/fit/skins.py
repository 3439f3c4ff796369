"""A skin's weights and its bind pose."""

from collections.abc import Iterator
from functools import partial

import numpy as np

from ....codec.arrays import Array
from ....progress import tracked
from ...bind_poses import bind_poses_in, is_valid_pose
from ...meshes import Mesh, Skin
from ...models import Model
from ...scene import Scene
from ...skeletons import skeletons_in
from .. import Fault, Spot
from ..effects import Cure
from .rules import FIT

_SUM_NOISE = 0.01


def weight_faults(scene: Scene, target: str | None) -> Iterator[Fault]:
    most = FIT["many-weights"].limit_in(target)
    for mesh in tracked([mesh for mesh in scene.meshes if mesh.skins and mesh.vertex_count]):
        skins = {skin: _weights(mesh, skin) for skin in mesh.skins}
        for skin in (skin for skin, (vertices, _) in skins.items() if not vertices.size):
            yield Fault("empty-skin", mesh.node, "no bone moves a vertex", partial(scene.delete, skin))
        vertices, weights = map(np.concatenate, zip(*skins.values(), strict=True))
        if not vertices.size:
            continue
        counts, sums = (np.bincount(vertices, each, mesh.vertex_count) for each in (None, weights))
        if counts.max() > most:
            cure = Cure(f"Limit Weights to {most}", "rig", {"max_weights": most})
            yield _at_vertices("many-weights", mesh, counts > most, f"up to {counts.max()} weights")._replace(cure=cure)
        if not counts.all() and (is_loose := (counts == 0) & _are_in_faces(mesh)).any():
            yield _at_vertices("unweighted-vertices", mesh, is_loose, "no weight")
        if len(skins) == 1 and (is_off := (counts > 0) & (np.abs(sums - 1) > _SUM_NOISE)).any():
            fault = _at_vertices("weight-sums", mesh, is_off, f"a sum such as {sums[is_off][0]:.3g}")
            (skin,) = skins
            yield fault._replace(mend=partial(_normalize, skin, is_off, sums) if skin.is_normalized else None)


def bind_pose_faults(scene: Scene, target: str | None) -> Iterator[Fault]:
    poses = list(bind_poses_in(scene).values())
    skeletons = {bone: bones for bones in skeletons_in(scene).values() for bone in bones}
    missing: dict[Model, None] = {}
    for skin in tracked(scene.skins):
        bones = [bone for cluster in skin.clusters if (bone := cluster.bone)]
        if not (bones and (models := skin.models)):
            continue
        if not (valid := [pose for pose in poses if is_valid_pose(skin, models, pose, allowed=1e-4)]):
            text = "no bind pose agrees with its skin" if poses else "the file has no bind pose"
            yield Fault("bind-pose", models[0].node, text)
            continue
        lineage = scene.top_down([*bones, *skeletons[bones[0]]])
        missing |= {model: None for model in lineage if not any(model in pose for pose in valid)}
    yield from (Fault("bind-pose/bones", model.node, "no valid pose lists it") for model in missing)


def _weights(mesh: Mesh, skin: Skin) -> tuple[Array, Array]:
    """The vertex and the amount of each weight that moves something."""
    stored = [cluster.weights for cluster in skin.clusters if cluster.bone] or [(np.empty(0, np.int64), np.empty(0))]
    vertices, weights = map(np.concatenate, zip(*stored, strict=True))
    moves = (weights > 0) & (vertices >= 0) & (vertices < mesh.vertex_count)
    return vertices[moves], weights[moves]


def _are_in_faces(mesh: Mesh) -> Array:
    return np.isin(np.arange(mesh.vertex_count, dtype=np.int64), mesh.corner_vertices)


def _at_vertices(code: str, mesh: Mesh, are_concerned: Array, what: str) -> Fault:
    vertices = np.flatnonzero(are_concerned)
    text = f"{vertices.size:,} {'vertex has' if vertices.size == 1 else 'vertices have'} {what}"
    return Fault(code, mesh.node, text, spot=Spot(mesh, vertices[:0], vertices))


def _normalize(skin: Skin, is_off: Array, sums: Array) -> None:
    divisors = np.where(is_off, sums, 1)
    for cluster in skin.clusters:
        indices, weights = cluster.weights
        if is_off.take(indices, mode="clip").any():
            cluster.store_weights(indices, weights / divisors.take(indices, mode="clip"))
