"""What cannot be converted exactly, found before anything is changed."""

import numpy as np

from ...progress import tracked
from ...scene.network import Network
from ...scene.objects import subclass_of
from ...scene.parts import children_by_name
from ...scene.space.axis_map import IDENTITY, AxisMap
from ...scene.space.rotations import ORDERS
from ...scene.space.transforms import PIVOTS, rotation_orders
from .editor import Editor
from .plan import Plan

_SPATIAL_KINDS = ("Model", "Geometry", "Deformer", "AnimationCurveNode", "AnimationCurve")


def refuse_what_is_out_of_reach(network: Network, plan: Plan) -> None:
    graph = network.graph
    for node in graph.of_kind("Deformer"):
        if subclass_of(node) == "VertexCacheDeformer" and plan.change_of(node) != IDENTITY:
            raise node.error("the points of a vertex cache are in another file, which would no longer fit")
    for node in tracked(graph.of_kind("Geometry")):
        if "DracoMesh" in children_by_name(node) and plan.change_of(node) != IDENTITY:
            raise node.error("its mesh is compressed with Draco, which FBX Raw cannot read")
    if not graph.has_twins:
        return
    is_uniform = len(set(plan.changes.values())) == 1
    for node, identity in graph.identities.items():
        # Where every object gets the same change, it does not matter which of two a connection means.
        is_twin = graph.objects[identity] is not node and node.name in _SPATIAL_KINDS
        if is_twin and not (is_uniform and not node.name.startswith("Animation")):
            raise node.error("another object has the same id or name, so it is unclear which one connections mean")


def refuse_models(editor: Editor, parent: AxisMap, own: AxisMap, scaling_ratio: float) -> None:
    if scaling_ratio != 1:
        cause = "its scale is animated on several layers, which would each be rescaled"
        editor.refuse(editor.are_layered("Lcl Scaling"), cause)
    if parent.turn != own.turn or scaling_ratio != 1:
        for name in PIVOTS:
            editor.refuse_resampling(editor.are_animated(name), name)
    if not parent.turn == own.turn == IDENTITY:
        editor.refuse(
            editor.are_animated("RotationOrder") | ~np.isin(rotation_orders(editor.table), range(len(ORDERS))),
            "its rotation order is animated or spheric, and cannot be converted without resampling",
        )
        editor.refuse(
            editor.are_flattened(),
            "its scale is 0 on one or two axes, where Blender's Python importer guesses a rotation, "
            "and would guess another; make that 0.0001",
        )
        editor.refuse_resampling(editor.are_moving("PreRotation"), "PreRotation")
        editor.refuse_resampling(editor.are_moving("PostRotation"), "PostRotation")
    if own.turn != IDENTITY:
        editor.refuse_resampling(editor.are_moving("GeometricRotation"), "GeometricRotation")


def refuse_layered_roots(editor: Editor, departure: AxisMap) -> None:
    """The SDK converts a scene by changing its roots, and gets their later layers wrong.

    `departure` is the part of the bake that such an importer has to take back.
    """
    cause = (
        "it is a root that is animated on several layers, which the Autodesk SDK misplaces when it converts axes "
        "or units; merge the layers, or put it below a still parent, and export again"
    )
    if departure != IDENTITY:
        editor.refuse(editor.are_layered("Lcl Translation"), cause)
    if departure.factor != 1:
        editor.refuse(editor.are_layered("Lcl Scaling"), cause)
