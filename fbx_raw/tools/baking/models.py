"""A model's transform, for its parent's changed space and its own."""

import re

from ...codec.arrays import Array
from ...scene.axis_map import IDENTITY, AxisMap, Vector
from ...scene.effective import ONE, ZERO
from ...scene.root_habit import ANGLE_NOISE, uniform_scale
from ...scene.rotations import ORDERS, angles_of, rotation_matrix
from ...scene.transforms import PIVOTS, Model
from .editor import Editor
from .stating import CHOICE, NUMBER, SWITCH, VECTOR

_ENDS = ("Min", "Max")
_LIMIT_OR_JOINT = re.compile("(Translation|Rotation|Scaling)M(in|ax)[XYZ]|PreferedAngle|RotationStiffness|M(in|ax)Damp")


def convert_model(
    model: Model, editor: Editor, parent: AxisMap, own: AxisMap, scaling_ratio: float, is_pushed: bool
) -> None:
    """`is_pushed` is for a root that loses its exporter's turn and scale, and with them their rounding."""
    scaling = own.unsigned.times(scaling_ratio)
    if scaling_ratio != 1 and editor.tracks.are_layered(editor.animated.get("Lcl Scaling", [])):
        raise model.owner.error("its scale is animated on several layers, which would each be rescaled")
    _convert_pivots(model, editor, parent, own, scaling_ratio)
    editor.map("Lcl Translation", parent)
    editor.map("Lcl Scaling", scaling, ONE)
    if is_pushed and uniform_scale(model.scaling) == 1:
        editor.put("Lcl Scaling", ONE, ONE, VECTOR)
    editor.map("GeometricTranslation", own)
    editor.map("GeometricScaling", own.unsigned, ONE)
    editor.turn_angles("GeometricRotation", own, own)
    _convert_rotation(model, editor, parent.turn, own.turn, ANGLE_NOISE if is_pushed else 1e-10)
    if any(map(_LIMIT_OR_JOINT.match, model.own)):
        _convert_joint(model, editor, parent, own, scaling)


def _convert_joint(model: Model, editor: Editor, parent: AxisMap, own: AxisMap, scaling: AxisMap) -> None:
    for name, change in ("Translation", parent), ("Rotation", own.turn), ("Scaling", scaling):
        if _is_limited(model, name):
            _convert_limits(editor, name, change)
    editor.map_by_axis("PreferedAngle{}", own.turn, head=NUMBER)
    editor.map_by_axis("RotationStiffness{}", own.unsigned, head=NUMBER)
    for name in "DampRange", "DampStrength":
        _convert_ends(editor, "{end}" + name + "{axis}", own, NUMBER)


def _convert_pivots(model: Model, editor: Editor, parent: AxisMap, own: AxisMap, scaling_ratio: float) -> None:
    if parent.turn == own.turn and scaling_ratio == 1:
        for name in PIVOTS:
            editor.map(name, parent)
        return
    if animated := next((name for name in PIVOTS if name in editor.animated), None):
        raise model.owner.error(f"its {animated} is animated, and cannot be converted without resampling")
    offset, pivot, scaling_offset, scaling_pivot = map(model.vector, PIVOTS)
    inner = own.turn.times(parent.factor)
    new_pivot, new_scaling_pivot = inner.of(pivot), inner.times(1 / scaling_ratio).of(scaling_pivot)
    new_offset = _less(parent.of(_plus(offset, pivot)), new_pivot)
    new_scaling_offset = _less(inner.of(_plus(scaling_offset, scaling_pivot)), new_scaling_pivot)
    for name, vector in zip(PIVOTS, (new_offset, new_pivot, new_scaling_offset, new_scaling_pivot), strict=True):
        editor.put(name, vector, ZERO, VECTOR)


def _convert_rotation(model: Model, editor: Editor, parent: AxisMap, own: AxisMap, noise: float) -> None:
    if parent == own == IDENTITY:
        return
    order, is_active = model.order, model.has_rotation_space
    if "RotationOrder" in editor.animated or not 0 <= order < len(ORDERS):
        raise model.owner.error("its rotation order is animated or spheric, and cannot be converted without resampling")
    has_sides = is_active and any(
        model.vector(name) != ZERO or name in editor.animated for name in ("PreRotation", "PostRotation")
    )
    if order == 0 and not has_sides and not _is_limited(model, "Rotation") and editor.is_still("Lcl Rotation"):
        before = _rotation_with_dormant_parts(model)
        editor.turn_angles("Lcl Rotation", parent, own, noise)
        if before is not None:
            # Some importers read them all the same. They get the same scene too, by way of `PreRotation`.
            editor.turn_angles("PostRotation", own, own)
            editor.put("RotationOrder", [0], [0], CHOICE)
            rest = rotation_matrix(model.vector("Lcl Rotation")) @ rotation_matrix(model.vector("PostRotation")).T
            editor.put("PreRotation", angles_of(parent.matrix @ before @ own.matrix.T @ rest.T), ZERO, VECTOR)
        return
    # A turn about an axis becomes a turn about another, so each curve only moves to another channel.
    new_order = ORDERS.index(tuple(own.sources.index(axis) for axis in ORDERS[order]))  # type: ignore[arg-type]
    editor.map("Lcl Rotation", own)
    if not is_active and (new_order or parent != own):
        _wake_rotation_space(editor)
    if model.has_rotation_space:
        editor.put("RotationOrder", [new_order], [0], CHOICE)
    editor.turn_angles("PreRotation", parent, own, noise)
    editor.turn_angles("PostRotation", own, own)


def _rotation_with_dormant_parts(model: Model) -> Array | None:
    """None if nothing lies dormant."""
    before, after, order = model.vector("PreRotation"), model.vector("PostRotation"), int(model.number("RotationOrder"))
    if before == after == ZERO and order == 0:
        return None
    own = rotation_matrix(model.vector("Lcl Rotation"), order if 0 <= order < len(ORDERS) else 0)
    rotation: Array = rotation_matrix(before) @ own @ rotation_matrix(after).T
    return rotation


def _wake_rotation_space(editor: Editor) -> None:
    """What lay dormant must not wake with it."""
    for name in "PreRotation", "PostRotation":
        editor.replace(name, lambda _: ZERO)
    if not editor.properties.number("RotationActive"):
        for name in (f"Rotation{end}{axis}" for end in _ENDS for axis in "XYZ"):
            editor.put(name, [0], [0], SWITCH)
    editor.put("RotationSpaceForLimitOnly", [0], [0], SWITCH)
    editor.put("RotationActive", [1], [0], SWITCH)


def _is_limited(model: Model, name: str) -> bool:
    return any(model.number(flag) for end in _ENDS for axis in "XYZ" if (flag := name + end + axis) in model.own)


def _convert_limits(editor: Editor, name: str, change: AxisMap) -> None:
    """On a negated axis the least becomes the greatest."""
    usual = [ZERO, ONE if name == "Scaling" else ZERO]
    ends = [change.of(editor.properties.vector(name + end, default)) for end, default in zip(_ENDS, usual, strict=True)]
    for index, end in enumerate(_ENDS):
        editor.put(
            name + end, [ends[index ^ (sign < 0)][axis] for axis, sign in enumerate(change.signs)], usual[index], VECTOR
        )
    _convert_ends(editor, name + "{end}{axis}", change, SWITCH)


def _convert_ends(editor: Editor, pattern: str, change: AxisMap, head: tuple[str, str, str]) -> None:
    """Six properties without a sign, one for each end of each axis."""
    properties = editor.properties
    names = [[pattern.format(end=end, axis=axis) for axis in "XYZ"] for end in _ENDS]
    if any(name in properties.own for row in names for name in row):
        old = [[properties.number(name) for name in row] for row in names]
        for index, row in enumerate(names):
            for name, source, sign in zip(row, change.sources, change.signs, strict=True):
                editor.put(name, [old[index ^ (sign < 0)][source]], [0], head)


def _plus(first: Vector, second: Vector) -> Vector:
    return tuple(one + other for one, other in zip(first, second, strict=True))


def _less(first: Vector, second: Vector) -> Vector:
    return tuple(one - other + 0.0 for one, other in zip(first, second, strict=True))
