"""The transforms of models that get one change of their parents' spaces, and one of their own."""

import re

import numpy as np

from ...codec.arrays import Array
from ...progress import tracked
from ...tree.node import Node
from ..arrays import stored_matrix
from ..properties import ONE, ZERO
from ..property_table import PropertyTable
from ..space.axis_map import IDENTITY, AxisMap, scaled
from ..space.root_transforms import ANGLE_NOISE, are_unscaled
from ..space.rotations import NOISE_DEGREES, ORDERS, angles_of, inverses, rotation_matrices
from ..space.transforms import PIVOTS, active_rotations_of, affine, have_rotation_space, rotation_orders
from ..standard_properties import CHOICE, NUMBER, SWITCH, VECTOR, Head
from .editor import Editor

_FOR_LIMITS = "RotationSpaceForLimitOnly"
_ENDS = ("Min", "Max")
_OF_THE_CHAIN = re.compile("Lcl |Geometric|InheritType|(Pre|Post)?Rotation|Scaling")
_LIMIT_OR_JOINT = re.compile("(Translation|Rotation|Scaling)M(in|ax)[XYZ]|PreferedAngle|RotationStiffness|M(in|ax)Damp")


def refuse_models(editor: Editor, parent: AxisMap, own: AxisMap, scaling_ratio: float) -> None:
    """Raise for what cannot be converted exactly, before anything is changed."""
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


def convert_models(editor: Editor, parent: AxisMap, own: AxisMap, scaling_ratio: float, is_pushed: bool) -> None:
    """For models that `refuse_models` has passed.

    `is_pushed` is for roots that lose their exporter's turn and scale, and with them their rounding.
    """
    models, scaling = editor.table, own.unsigned.times(scaling_ratio)
    for model in tracked(models.rows):
        for name, nodes in model.own.items():
            if len(nodes) > 1 and _OF_THE_CHAIN.match(name):
                model.drop_repeats(name)
    if not all(map(editor.is_absent, PIVOTS)):
        _convert_pivots(editor, parent, own, scaling_ratio)
    editor.map("Lcl Translation", parent)
    editor.map("Lcl Scaling", scaling, ONE)
    if is_pushed and (unscaled := editor.where(are_unscaled(models.vectors("Lcl Scaling", ONE)))):
        unscaled.put("Lcl Scaling", ONE, ONE, VECTOR)
    editor.map("GeometricTranslation", own)
    editor.map("GeometricScaling", own.unsigned, ONE)
    editor.turn_angles("GeometricRotation", own, own)
    if not parent.turn == own.turn == IDENTITY:
        _convert_rotations(editor, parent.turn, own.turn, ANGLE_NOISE if is_pushed else NOISE_DEGREES)
    if joints := editor.where(models.states(list(filter(_LIMIT_OR_JOINT.match, models.names)))):
        _convert_joints(joints, parent, own, scaling)


def convert_matrix(node: Node | None, outer: AxisMap, inner: AxisMap) -> None:
    """A matrix from the space that `inner` changes to the one that `outer` does."""
    matrix = stored_matrix(node)
    if node and matrix is not None and not outer == inner == IDENTITY:
        linear = outer.turn.matrix @ matrix[:3, :3] @ inner.turn.matrix.T
        new = affine(scaled(linear, outer.factor / inner.factor), outer.of(matrix[:3, 3].tolist()))
        node.values[0] = new.T.ravel()


def _convert_joints(editor: Editor, parent: AxisMap, own: AxisMap, scaling: AxisMap) -> None:
    for name, change in ("Translation", parent), ("Rotation", own.turn), ("Scaling", scaling):
        if limited := editor.where(_are_limited(editor.table, name)):
            _convert_limits(limited, name, change)
    editor.map_by_axis("PreferedAngle{}", own.turn, head=NUMBER)
    editor.map_by_axis("RotationStiffness{}", own.unsigned, head=NUMBER)
    for name in "DampRange", "DampStrength":
        _convert_ends(editor, [end + name + axis for end in _ENDS for axis in "XYZ"], own, NUMBER)


def _convert_pivots(editor: Editor, parent: AxisMap, own: AxisMap, scaling_ratio: float) -> None:
    if parent.turn == own.turn and scaling_ratio == 1:
        for name in PIVOTS:
            editor.map(name, parent)
        return
    offset, pivot, scaling_offset, scaling_pivot = map(editor.table.vectors, PIVOTS)
    inner = own.turn.times(parent.factor)
    new_pivot, new_scaling_pivot = inner.of_points(pivot), inner.times(1 / scaling_ratio).of_points(scaling_pivot)
    new_offset = parent.of_points(offset + pivot) - new_pivot
    new_scaling_offset = inner.of_points(scaling_offset + scaling_pivot) - new_scaling_pivot
    for name, vectors in zip(PIVOTS, (new_offset, new_pivot, new_scaling_offset, new_scaling_pivot), strict=True):
        editor.put(name, vectors, ZERO, VECTOR)


def _convert_rotations(editor: Editor, parent: AxisMap, own: AxisMap, noise: float) -> None:
    models = editor.table
    if for_limits := editor.where(models.numbers(_FOR_LIMITS) != 0):
        _drop_space_for_limits(for_limits)
    is_active, stated_orders = have_rotation_space(models), np.trunc(models.numbers("RotationOrder"))
    # A bound rotation cannot simply be given new XYZ angles.
    has_extras, is_bound = stated_orders != 0, _are_limited(models, "Rotation")
    for name in "PreRotation", "PostRotation":
        if not editor.is_absent(name):
            has_extras |= models.vectors(name).any(1)
            is_bound |= is_active & editor.are_animated(name)
    is_bound |= is_active & has_extras
    if unbound := editor.where(~is_bound):
        is_bound[~is_bound] = unbound.are_moving("Lcl Rotation")
    if plain := editor.where(~is_bound & ~has_extras):
        plain.turn_angles("Lcl Rotation", parent, own, noise)
    if dormant := editor.where(~is_bound & has_extras):
        _turn_with_dormant_parts(dormant, parent, own, noise)
    if bound := editor.where(is_bound):
        _move_channels(bound, rotation_orders(bound.table).astype(np.int64), parent, own, noise)


def _drop_space_for_limits(editor: Editor) -> None:
    """The SDK cannot turn a root whose rotation space is for limits only. With no limits, that is the same as none."""
    editor.refuse(
        _are_limited(editor.table, "Rotation") & (editor.table.numbers("RotationActive") != 0),
        "its rotation is limited in a space of its own, which the Autodesk SDK would read differently on other axes",
    )
    editor.put(_FOR_LIMITS, [0], (0,), SWITCH)
    editor.put("RotationActive", [0], (0,), SWITCH)


def _turn_with_dormant_parts(editor: Editor, parent: AxisMap, own: AxisMap, noise: float) -> None:
    """Some importers read them all the same. They get the same scene too, by way of `PreRotation`."""
    models = editor.table
    wanted = parent.matrix @ active_rotations_of(models) @ own.matrix.T
    editor.turn_angles("Lcl Rotation", parent, own, noise)
    editor.turn_angles("PostRotation", own, own)
    editor.put("RotationOrder", [0], (0,), CHOICE)
    turns, after = (rotation_matrices(models.vectors(name)) for name in ("Lcl Rotation", "PostRotation"))
    editor.put("PreRotation", angles_of(wanted @ inverses(turns @ inverses(after))), ZERO, VECTOR)


def _move_channels(editor: Editor, orders: Array, parent: AxisMap, own: AxisMap, noise: float) -> None:
    """A turn about an axis becomes a turn about another, so each curve only moves to another channel."""
    moved = [(own.sources.index(x), own.sources.index(y), own.sources.index(z)) for x, y, z in ORDERS]
    new_orders = np.array(list(map(ORDERS.index, moved)), np.int64)[orders]
    is_active = have_rotation_space(editor.table)
    editor.map("Lcl Rotation", own)
    needs_space = is_active | (new_orders != 0) | (parent != own)
    if woken := editor.where(needs_space & ~is_active):
        _wake_rotation_space(woken)
    if spaced := editor.where(needs_space):
        spaced.put("RotationOrder", new_orders[needs_space, None], (0,), CHOICE)
    editor.turn_angles("PreRotation", parent, own, noise)
    editor.turn_angles("PostRotation", own, own)


def _wake_rotation_space(editor: Editor) -> None:
    """What lay dormant must not wake with it."""
    for name in "PreRotation", "PostRotation":
        editor.replace(name, np.zeros_like)
    editor.replace_columns(_limit_flags("Rotation"), np.zeros_like, 0, SWITCH)
    editor.put("RotationActive", [1], (0,), SWITCH)


def _limit_flags(name: str) -> list[str]:
    return [name + end + axis for end in _ENDS for axis in "XYZ"]


def _are_limited(models: PropertyTable, name: str) -> Array:
    """Which models have a limit switched on by a flag of their own."""
    flags = [flag for flag in _limit_flags(name) if flag in models.names]
    if not flags:
        return np.zeros(len(models.rows), bool)
    return np.array(
        [any(model.number(flag) for flag in flags if flag in model.own) for model in tracked(models.rows)], bool
    )


def _convert_limits(editor: Editor, name: str, change: AxisMap) -> None:
    """On a negated axis the least becomes the greatest."""
    usual_greatest, is_negated = ONE if name == "Scaling" else ZERO, np.array(change.signs, np.int64) < 0
    least = change.of_points(editor.table.vectors(name + "Min"))
    greatest = change.of_points(editor.table.vectors(name + "Max", usual_greatest))
    editor.put(name + "Min", np.where(is_negated, greatest, least), ZERO, VECTOR)
    editor.put(name + "Max", np.where(is_negated, least, greatest), usual_greatest, VECTOR)
    _convert_ends(editor, _limit_flags(name), change, SWITCH)


def _convert_ends(editor: Editor, names: list[str], change: AxisMap, head: Head) -> None:
    """Six properties without a sign: one for each axis at its least, and then at its greatest."""
    if limited := editor.where(editor.table.states(names)):
        axes = list(zip(change.sources, change.signs, strict=True))
        sources = [3 * (end ^ (sign < 0)) + source for end in (0, 1) for source, sign in axes]
        limited.replace_columns(names, lambda old: old[:, sources], 0, head)
