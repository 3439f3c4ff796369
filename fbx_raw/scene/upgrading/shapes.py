"""Blend shapes as objects. Before version 7200 they are parts of their mesh, with a property each for their weight."""

from collections.abc import Sequence

import numpy as np

from ...codec.records import Draft, Value
from ...codec.types import is_number
from ...tree.saving.drafts import snapshot
from ..editing.creating import section_of, unused_id
from ..editing.definitions import count_objects
from ..objects import SceneObject
from ..properties import own_values
from ..scene import Scene
from ..standard_properties import ANIMATED_NUMBER
from .nodes import block, leaf, parts_of

DEFORM_PERCENT = "DeformPercent"
_VERSION = leaf("Version", "I", 100)


def deformer_parts() -> list[Draft]:
    return [_VERSION]


def channel_parts(percent: float) -> list[Draft]:
    return [
        _VERSION,
        block("Properties70", [leaf("P", "SSSSD", DEFORM_PERCENT, *ANIMATED_NUMBER, percent)]),
        leaf(DEFORM_PERCENT, "D", percent),
        leaf("FullWeights", "d", np.array([100], np.float64)),
    ]


def shape_parts(shape: Draft) -> list[Draft]:
    return [_VERSION, *(part for part in parts_of(shape) if part.name != "Version")]


def percent_in(values: Sequence[Value]) -> float:
    return float(values[0]) if values and is_number(values[0]) else 0.0


def make_shapes_objects(scene: Scene) -> None:
    """For a file of version 7000 or 7100."""
    for mesh in scene.objects("Geometry"):
        if not (shapes := mesh.node.find_all("Shape")):
            continue
        deformer = _added(scene, "Deformer", f"Deformer::{mesh.name}", "BlendShape", deformer_parts(), mesh)
        for shape in shapes:
            name = str(next(iter(shape.values), ""))
            stated = mesh.props.own.get(name, [])
            parts = channel_parts(percent_in(own_values(stated[-1]) if stated else ()))
            channel = _added(scene, "Deformer", f"SubDeformer::{name}", "BlendShapeChannel", parts, deformer)
            _added(scene, "Geometry", f"Geometry::{name}", "Shape", shape_parts(snapshot(shape)), channel)
            shape.remove()
            for link in mesh.incoming:
                if link.parent_property == name and link.child and link.child.kind == "AnimationCurveNode":
                    link.node.set([*link.node.values[:2], channel.id, DEFORM_PERCENT])
                    _rename_channel(link.child, f"d|{name}")


def _rename_channel(track: SceneObject, old: str) -> None:
    track.name = DEFORM_PERCENT
    for node in track.props.own.get(old, []).copy():
        node.values[0] = f"d|{DEFORM_PERCENT}"
    for link in track.incoming:
        if link.parent_property == old:
            link.node.values[-1] = f"d|{DEFORM_PERCENT}"


def _added(
    scene: Scene, kind: str, full_name: str, subclass: str, parts: list[Draft], parent: SceneObject
) -> SceneObject:
    nodes = section_of(scene, "Objects").add_drafts([block(kind, parts, "LSS", unused_id(scene), full_name, subclass)])
    count_objects(scene.document, nodes, 1)
    added = scene.object_of(nodes[0])
    assert added
    scene.connect(added, parent)
    return added
