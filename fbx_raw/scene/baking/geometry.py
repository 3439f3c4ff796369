"""Points, directions and bind matrices."""

import numpy as np

from ...progress import tracked
from ...tree.node import Node
from ..arrays import children_by_name
from ..converting.editor import Editor
from ..converting.models import convert_matrix
from ..meshes import Cluster
from ..models import Model, Pose
from ..properties import ZERO
from ..space.axis_map import IDENTITY, AxisMap
from ..standard_properties import VECTOR
from .plan import Plan

_DIRECTIONS = ("Normals", "Tangents", "Binormals")
_CORNERS = ("BBoxMin", "BBoxMax")


def convert_geometries(editor: Editor, change: AxisMap) -> None:
    """The editor's objects are among the scene's `geometries`."""
    if change == IDENTITY:
        return
    for geometry in tracked(editor.objects):
        _convert_arrays(geometry.node, change, geometry.subclass == "Line")
        dimension = children_by_name(geometry.node).get("Dimension")
        if dimension and dimension.values == [2] and change.sources[2] != 2:
            dimension.values[0] = 3  # the flat curve has left the XY plane
    if not all(map(editor.is_absent, _CORNERS)):
        corners = [change.of_points(editor.table.vectors(name)) for name in _CORNERS]
        for name, choose in zip(_CORNERS, (np.minimum, np.maximum), strict=True):
            editor.put(name, choose(*corners), ZERO, VECTOR)


def _convert_arrays(holder: Node, change: AxisMap, is_line: bool = False) -> None:
    for node in holder.children:
        if node.name == "Shape" or node.name.startswith("LayerElement"):
            _convert_arrays(node, change)
        elif node.name in ("Vertices", "Points", *_DIRECTIONS):
            own_change = change.turn if node.name in _DIRECTIONS else change
            if own_change == IDENTITY or not node.types:
                continue
            if not node.array_shape:
                raise node.error("it should be an array")
            is_weighted = node.name == "Points" and not is_line
            node.values[0] = own_change.of_rows(node.values[0], 4 if is_weighted else 3)


def convert_cluster(cluster: Cluster, plan: Plan) -> None:
    rig = bone = cluster.bone
    while rig and rig.is_bone and rig.subclass != "Root":
        rig = rig.parent
    nodes = children_by_name(cluster.node)
    convert_matrix(nodes.get("Transform"), plan.change_of(bone), plan.change_of(cluster))
    convert_matrix(nodes.get("TransformLink"), plan.world, plan.change_of(bone))
    convert_matrix(nodes.get("TransformAssociateModel"), plan.world, plan.changes[rig])


def convert_pose(pose: Pose, plan: Plan) -> None:
    for entry, posed in pose.entries.items():
        outer = plan.changes[posed.parent] if pose.is_local(entry) and isinstance(posed, Model) else plan.world
        convert_matrix(entry.find("Matrix"), outer, plan.change_of(posed))
