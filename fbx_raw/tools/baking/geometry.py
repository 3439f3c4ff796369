"""Points, directions and bind matrices."""

import numpy as np

from ...scene.axis_map import IDENTITY, AxisMap, scaled
from ...scene.effective import ZERO
from ...scene.meaning import cited_object
from ...scene.objects import subclass_of
from ...scene.surfaces import parts_of
from ...scene.transforms import Transforms, affine, stored_matrix
from ...tree.node import Node
from .editor import Editor
from .plan import Plan
from .stating import VECTOR

_DIRECTIONS = ("Normals", "Tangents", "Binormals")


def convert_geometry(holder: Node, editor: Editor, change: AxisMap) -> None:
    """`holder` is a `Geometry`, or before version 7000 a model."""
    if change == IDENTITY:
        return
    if holder.find("DracoMesh"):
        raise holder.error("its mesh is compressed with Draco, which FBX Raw cannot read")
    _convert_arrays(holder, change)
    dimension = holder.find("Dimension")
    if dimension and dimension.values == [2] and change.sources[2] != 2:
        dimension.values[0] = 3  # the flat curve has left the XY plane
    properties = editor.properties
    corners = [change.of(properties.vector(name)) for name in ("BBoxMin", "BBoxMax")]
    for name, choose in ("BBoxMin", min), ("BBoxMax", max):
        editor.put(name, list(map(choose, *corners)), ZERO, VECTOR)


def _convert_arrays(holder: Node, change: AxisMap) -> None:
    for node in holder.children:
        if node.name == "Shape" or node.name.startswith("LayerElement"):
            _convert_arrays(node, change)
        elif node.name in ("Vertices", "Points", *_DIRECTIONS):
            own_change = change.turn if node.name in _DIRECTIONS else change
            if own_change == IDENTITY or not node.types:
                continue
            if not node.array_shape:
                raise node.error("it should be an array")
            is_weighted = node.name == "Points" and subclass_of(holder) != "Line"
            with np.errstate(all="ignore"):
                node.values[0] = own_change.of_rows(node.values[0], 4 if is_weighted else 3)


def convert_cluster(cluster: Node, plan: Plan, transforms: Transforms) -> None:
    bone = next(iter(parts_of(transforms.network, cluster, "Model")), None)
    rig = bone
    while rig and transforms.model(rig).is_bone and subclass_of(rig) != "Root":
        rig = transforms.model(rig).parent
    _convert_matrix(cluster.find("Transform"), plan.change_of(bone), plan.change_of(cluster))
    _convert_matrix(cluster.find("TransformLink"), plan.scene, plan.change_of(bone))
    _convert_matrix(cluster.find("TransformAssociateModel"), plan.scene, plan.changes[rig])


def convert_pose(pose: Node, plan: Plan, transforms: Transforms) -> None:
    for entry in pose.find_all("PoseNode"):
        cited, local = cited_object(entry), entry.find("Local")
        node = None if cited is None else transforms.network.graph.objects.get(cited)
        is_local = node and node.name == "Model" and local and local.values not in ([0], ["F"], ["N"], ["\0"])
        outer = plan.changes[transforms.model(node).parent] if node and is_local else plan.scene
        _convert_matrix(entry.find("Matrix"), outer, plan.change_of(node))


def _convert_matrix(node: Node | None, outer: AxisMap, inner: AxisMap) -> None:
    """A matrix from the space that `inner` changes to the one that `outer` does."""
    matrix = stored_matrix(node)
    if node and matrix is not None and not outer == inner == IDENTITY:
        linear = outer.turn.matrix @ matrix[:3, :3] @ inner.turn.matrix.T
        new = affine(scaled(linear, outer.factor / inner.factor), outer.of(matrix[:3, 3].tolist()))
        node.values[0] = new.T.ravel()
