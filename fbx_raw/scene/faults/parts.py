"""Objects that lack a part, or have one in a form, that Blender's Python importer or three.js counts on."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial

import numpy as np

from ...codec.arrays import Array
from ...errors import FbxError
from ...progress import tracked
from ...tree.node import Node
from ..arrays import arrays_in, children_by_name, set_array
from ..editing.in_betweens import can_separate, separate_in_betweens
from ..meshes import BlendShapeChannel, Cluster
from ..models import Model, Pose
from ..objects import SceneObject, without_class
from ..scene import Scene
from . import Fault

# By kind, or by the subclass where Blender reads only some of a kind: the classes that a name may have.
_CLASSES = {
    "Model": ("Model::",),
    "Material": ("Material::",),
    "Texture": ("Texture::", "Video::"),
    "Video": ("Video::", "Texture::"),
    "AnimationStack": ("AnimStack::",),
    "AnimationLayer": ("AnimLayer::",),
    "Geometry": ("Geometry::",),
    "NodeAttribute": ("NodeAttribute::",),
}
_READ_SUBCLASSES = {"Geometry": ("Mesh", "Shape"), "NodeAttribute": ("Camera", "Light")}
_PATHS = ("RelativeFilename", "FileName", "Filename")
_FULL_PERCENT = np.array([100], np.float64)


def part_faults(scene: Scene) -> Iterator[Fault]:
    yield from _name_faults(scene)
    for definition in scene.document.find_all("Definitions/ObjectType"):
        for template in definition.find_all("PropertyTemplate"):
            if not definition.types == template.types == "S":
                mend = (
                    partial(template.set, ["Unnamed"], "S") if (definition.types, template.types) == ("S", "") else None
                )
                yield Fault("unnamed-class", template, "the template does not say what it is for", mend)
    for material in tracked(scene.materials):
        stated = material.node.find("ShadingModel")
        if not (stated.types == "S" if stated else "ShadingModel" in material.props.own) and _is_linked(material):
            model = str(material.props.get("ShadingModel") or "phong").lower()
            add = _adding(material.node, "ShadingModel", model)
            yield Fault("incomplete-material", material.node, "it does not name its shading model", add)
    for medium in tracked(scene.objects("Video") + scene.objects("Texture")):
        yield from _medium_faults(medium)
    for deformer in tracked(scene.objects("Deformer")):
        if isinstance(deformer, Cluster) and deformer.skin:
            yield from _cluster_faults(deformer)
        elif isinstance(deformer, BlendShapeChannel) and deformer.users("Deformer"):
            yield from _channel_faults(deformer)
    for pose in scene.poses:
        yield from _pose_faults(pose) if pose.subclass == "BindPose" else ()


def _is_linked(one: SceneObject) -> bool:
    return bool(one.outgoing or one.incoming)


def _adding(holder: Node, name: str, text: str) -> Callable[[], object]:
    def add() -> None:
        if node := holder.find(name):
            node.set([text], "S")
        else:
            holder.add(name, [text], "S")

    return add


def _name_faults(scene: Scene) -> Iterator[Fault]:
    for kind, classes in _CLASSES.items():
        for one in tracked(scene.objects(kind)):
            if one.full_name.startswith(classes) or one.subclass not in _READ_SUBCLASSES.get(kind, [one.subclass]):
                continue
            mend = partial(one.node.values.__setitem__, 1, classes[0] + without_class(one.full_name))
            yield Fault("unnamed-class", one.node, f"its name `{one.full_name}` lacks `{classes[0]}`", mend)


def _medium_faults(medium: SceneObject) -> Iterator[Fault]:
    nodes = children_by_name(medium.node)
    paths = {name: node.values[0] for name in _PATHS if (node := nodes.get(name)) and node.types == "S"}
    for name in _PATHS:
        if name not in paths and (node := nodes.get(name)) and node.types:
            yield Fault("incomplete-texture/blender", node, f"its {name} is not one text")
            return
    needed = "FileName" if medium.kind == "Texture" else "Filename"
    if needed not in paths and (medium.kind == "Texture" or not paths.get("RelativeFilename")):
        add = _adding(medium.node, needed, next(filter(None, paths.values()), ""))
        yield Fault("incomplete-texture", medium.node, f"it has no {needed}", add)
    if (content := nodes.get("Content")) and content.types not in ("", "R"):
        mend = content.remove if content.types == "S" and content.values == [""] else None
        yield Fault("incomplete-texture/blender", content, "its embedded file is stored as text", mend)


def _cluster_faults(cluster: Cluster) -> Iterator[Fault]:
    nodes = children_by_name(cluster.node)
    for name in "Transform", "TransformLink", "TransformAssociateModel":
        if (node := nodes.get(name)) and not node.array_shape:  # a wrong size is a fault of its own
            yield Fault(
                "incomplete-skin/" + ("link" if name == "TransformLink" else "matrix"),
                node,
                f"its {name} is no matrix",
            )
    if "TransformLink" not in nodes:
        matrix = _bind_matrix(cluster)
        mend = None if matrix is None else partial(set_array, cluster.node, "TransformLink", matrix.T.ravel(), "d")
        yield Fault("incomplete-skin", cluster.node, "it does not say where its bone was when it was bound", mend)
    if "Indexes" in nodes and "Weights" not in nodes and nodes["Indexes"].array_shape == ("i", 0):
        yield Fault("incomplete-skin", cluster.node, "it lacks its empty list of weights", nodes["Indexes"].remove)


def _bind_matrix(cluster: Cluster) -> Array | None:
    """Where the bone must have been, for the mesh to have been bound at its own place."""
    meshes = cluster.skin.users("Geometry") if cluster.skin else []
    model = next((model for mesh in meshes for model in mesh.users() if isinstance(model, Model)), None)
    with suppress(np.linalg.LinAlgError, FbxError):
        if model and np.isfinite(matrix := model.world_matrix() @ np.linalg.inv(cluster.mesh_to_bone)).all():
            return np.asarray(matrix)
    return None


def _channel_faults(channel: BlendShapeChannel) -> Iterator[Fault]:
    shapes, full = list(dict.fromkeys(channel.shapes)), arrays_in(channel.node).get("FullWeights")
    if len(shapes) > 1:
        adapt = partial(_separate, channel) if can_separate(channel) else None
        code = "in-between-shapes" if adapt else "in-between-shapes/unclear"
        yield Fault(code, channel.node, f"one slider moves through {len(shapes)} shapes", adapt=adapt)
    elif shapes and not (full and full.values[0].size):
        mend = partial(set_array, channel.node, "FullWeights", _FULL_PERCENT, "d")
        code = "incomplete-shape/blender" if channel.node.find("FullWeights") else "incomplete-shape"
        yield Fault(code, channel.node, "it does not say at which weight its shape is whole", mend)
    if (percent := channel.node.find("DeformPercent")) and percent.types[:1] in ("S", "R"):
        yield Fault("incomplete-shape/blender", percent, "its weight is not a number")


def _separate(channel: BlendShapeChannel) -> str:
    separate_in_betweens(channel)
    return "gave each in-between shape a slider of its own, keyed so that the mesh moves as before"


def _pose_faults(pose: Pose) -> Iterator[Fault]:
    entries = pose.node.find_all("PoseNode")
    count = pose.node.find("NbPoseNodes")
    if count and not entries and count.values not in ([], [0]):
        yield Fault("incomplete-pose/three.js", count, "it counts entries, and has none", partial(count.set, [0]))
    for entry in tracked(entries):
        nodes = children_by_name(entry)
        cited, matrix = nodes.get("Node"), nodes.get("Matrix")
        if cited and cited.types == "I":
            yield Fault("incomplete-pose/blender", cited, "its id has 32 bits", partial(cited.set, cited.values, "L"))
        elif not (cited and cited.types == "L"):
            yield Fault("incomplete-pose/blender", entry, "an entry names no model", partial(_drop_entry, entry))
        elif not (matrix and matrix.types):
            code = "incomplete-pose" if matrix else "incomplete-pose/three.js"
            yield Fault(code, entry, "an entry has no matrix", partial(_drop_entry, entry))


def _drop_entry(entry: Node) -> None:
    if pose := entry.parent:
        entry.remove()
        for count in pose.find_all("NbPoseNodes"):
            count.set([len(pose.find_all("PoseNode"))])
