"""A constraint's offsets, vectors and per-axis switches."""

from functools import partial

import numpy as np

from ..converting.editor import Editor
from ..properties import ONE
from ..space.axis_map import IDENTITY, AxisMap
from ..space.rotations import angles_of, rotation_matrices
from .plan import Plan, constrained_models

KNOWN = (
    "Parent-Child",
    "Position From Positions",
    "Rotation From Rotations",
    "Scale From Scales",
    "Aim",
    "Single Chain IK",
)

_UP_OBJECTS_ROTATION = 2  # a `WorldUpType`


def convert_constraint(editor: Editor, plan: Plan) -> None:
    """The editor has this one object."""
    (constraint,) = editor.objects
    models = partial(constrained_models, constraint)
    driven, sources = next(iter(models("constrained object", "effector")), None), models("source")
    if driven is None:
        return
    own, parent, kind = plan.changes[driven], plan.changes[driven.parent], constraint.subclass
    if kind == "Parent-Child":
        _convert_parent_offsets(editor, [(source.name, plan.changes[source]) for source in sources], own)
        editor.map_by_axis("AffectTranslation{}", parent.unsigned, 1)
        editor.map_by_axis("AffectRotation{}", own.unsigned, 1)
        editor.map_by_axis("AffectScaling{}", own.unsigned)
        return
    if kind == "Position From Positions":
        editor.map("Translation", parent)
    elif kind == "Rotation From Rotations":
        editor.turn_angles("Rotation", plan.changes[sources[0]] if sources else own, own)
    elif kind == "Scale From Scales":
        editor.map("Scaling", own.unsigned, ONE)
    elif kind == "Aim":
        holders = models("world up object") if constraint.props.number("WorldUpType") == _UP_OBJECTS_ROTATION else []
        editor.map("AimVector", own.turn, (1.0, 0.0, 0.0))
        editor.map("UpVector", own.turn, (0.0, 1.0, 0.0))
        editor.map("WorldUpVector", (plan.changes[holders[0]] if holders else plan.world).turn, (0.0, 1.0, 0.0))
        editor.turn_angles("RotationOffset", own, own)
    else:
        editor.map("PoleVector", parent, (0.0, 1.0, 0.0))
        return
    editor.map_by_axis("Affect{}", (parent if kind == "Position From Positions" else own).unsigned, 1)


def _convert_parent_offsets(editor: Editor, sources: list[tuple[str, AxisMap]], own: AxisMap) -> None:
    """An offset is the transform of a child of its source."""
    (constraint,) = editor.objects
    for name, source in sources:
        editor.map(f"{name}.Offset T", source)
        editor.turn_angles(f"{name}.Offset R", source, own)
        if constraint.props.node(f"{name}.Offset S") or source.factor != own.factor:
            editor.map(f"{name}.Offset S", own.unsigned.times(source.factor / own.factor), ONE)
    # Before version 7000 they are repeated here: rotation, translation and scaling for each source.
    repeated = constraint.node.find("Offset")
    if repeated and repeated.array_shape and repeated.array_shape[1] == 9 * len(sources):
        rows = repeated.values[0].reshape(-1, 3, 3).tolist()
        for (_, source), row in zip(sources, rows, strict=True):
            if not source.turn == own.turn == IDENTITY:
                turned = source.turn.matrix @ rotation_matrices(np.array(row[:1], float)) @ own.turn.matrix.T
                row[0] = angles_of(turned)[0].tolist()
            row[1:] = source.of(row[1]), own.unsigned.times(source.factor / own.factor).of(row[2])
        repeated.values[0] = rows
