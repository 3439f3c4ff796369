"""Points, directions and bind matrices."""

import numpy as np

from ...progress import tracked
from ...scene.effective import ZERO
from ...scene.hierarchy import Hierarchy
from ...scene.models import cited_id
from ...scene.objects import subclass_of
from ...scene.parts import children_by_name, parts_of, stored_matrix
from ...scene.space.axis_map import IDENTITY, AxisMap, scaled
from ...scene.space.transforms import affine
from ...tree.node import Node
from .editor import Editor
from .plan import Plan
from .stating import VECTOR

_DIRECTIONS = ("Normals", "Tangents", "Binormals")
_CORNERS = ("BBoxMin", "BBoxMax")


def convert_geometries(editor: Editor, change: AxisMap) -> None:
    """The editor's objects are `Geometry`s, or before version 7000 models."""
    if change == IDENTITY:
        return
    for geometry in tracked(editor.table.rows):
        nodes = children_by_name(geometry.owner)
        _convert_arrays(geometry.owner, change)
        dimension = nodes.get("Dimension")
        if dimension and dimension.values == [2] and change.sources[2] != 2:
            dimension.values[0] = 3  # the flat curve has left the XY plane
    if not all(map(editor.is_absent, _CORNERS)):
        corners = [change.of_points(editor.table.vectors(name)) for name in _CORNERS]
        for name, choose in zip(_CORNERS, (np.minimum, np.maximum), strict=True):
            editor.put(name, choose(*corners), ZERO, VECTOR)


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
            node.values[0] = own_change.of_rows(node.values[0], 4 if is_weighted else 3)


def convert_cluster(cluster: Node, plan: Plan, hierarchy: Hierarchy) -> None:
    bone = next(iter(parts_of(hierarchy.network, cluster, "Model")), None)
    rig, nodes = bone, children_by_name(cluster)
    while rig and hierarchy.models[rig].is_bone and hierarchy.models[rig].subclass != "Root":
        rig = hierarchy.models[rig].parent
    _convert_matrix(nodes.get("Transform"), plan.change_of(bone), plan.change_of(cluster))
    _convert_matrix(nodes.get("TransformLink"), plan.scene, plan.change_of(bone))
    _convert_matrix(nodes.get("TransformAssociateModel"), plan.scene, plan.changes[rig])


def convert_pose(pose: Node, plan: Plan, hierarchy: Hierarchy) -> None:
    for entry in pose.find_all("PoseNode"):
        cited, local = cited_id(entry), entry.find("Local")
        node = None if cited is None else hierarchy.network.graph.objects.get(cited)
        is_local = node and node.name == "Model" and local and local.values not in ([0], ["F"], ["N"], ["\0"])
        outer = plan.changes[hierarchy.models[node].parent] if node and is_local else plan.scene
        _convert_matrix(entry.find("Matrix"), outer, plan.change_of(node))


def _convert_matrix(node: Node | None, outer: AxisMap, inner: AxisMap) -> None:
    """A matrix from the space that `inner` changes to the one that `outer` does."""
    matrix = stored_matrix(node)
    if node and matrix is not None and not outer == inner == IDENTITY:
        linear = outer.turn.matrix @ matrix[:3, :3] @ inner.turn.matrix.T
        new = affine(scaled(linear, outer.factor / inner.factor), outer.of(matrix[:3, 3].tolist()))
        node.values[0] = new.T.ravel()
