"""Mixamo's bone names, and those of Unreal's mannequin."""

import re
from collections import Counter

from ...errors import NoMatchError
from ...scene.objects import SceneObject
from ...tree.display import counted, some_names
from .selection import Selection, refuse_collisions

_LIMBS = {
    "Shoulder": "clavicle",
    "Arm": "upperarm",
    "ForeArm": "lowerarm",
    "Hand": "hand",
    "UpLeg": "thigh",
    "Leg": "calf",
    "Foot": "foot",
    "ToeBase": "ball",
} | {
    f"Hand{finger}{joint}": f"{finger.lower()}_0{joint}"
    for finger in ("Thumb", "Index", "Middle", "Ring", "Pinky")
    for joint in (1, 2, 3)
}
MANNEQUIN = {
    "Hips": "pelvis",
    "Spine": "spine_01",
    "Spine1": "spine_02",
    "Spine2": "spine_03",
    "Neck": "neck_01",
    "Head": "head",
} | {side + old: f"{new}_{side[0].lower()}" for side in ("Left", "Right") for old, new in _LIMBS.items()}

_MIXAMO_PREFIX = r"(?:.*:)?mixamorig\d*[:_ .]?"
_KNOWN_BONE = re.compile(f"({_MIXAMO_PREFIX}|.*[^A-Za-z]|)({'|'.join(MANNEQUIN)})")


def rename_bones(selection: Selection) -> list[str]:
    """Returns the notes. A bone that the mannequin lacks only loses the prefix."""
    scene = selection.scene
    bones = [model for model in scene.models if model.acts_as_bone and model in selection]
    done = {bone.name for bone in bones}.intersection(MANNEQUIN.values())
    # Besides Mixamo's own, only the skeleton's most common prefix counts: `IK_LeftFoot` is not the foot.
    counts = Counter(match[1] for bone in bones if (match := _KNOWN_BONE.fullmatch(bone.name)))
    most = max([len(done), *counts.values()])
    if not most:
        raise scene.document.error("no bone has one of Mixamo's names, such as `mixamorig:Hips`", NoMatchError)
    common = sorted((prefix for prefix, count in counts.items() if count == most), key=len, reverse=True)
    prefix = re.compile("|".join([_MIXAMO_PREFIX, *map(re.escape, common)]))
    plain = {bone: bone.name[match.end() :] for bone in bones if (match := prefix.match(bone.name))}
    names: dict[SceneObject, str] = {bone: MANNEQUIN.get(name, name) for bone, name in plain.items() if name}
    refuse_collisions(scene, names)
    scene.rename(names)
    return _notes([bone.name for bone in bones], [model.name for model in scene.models])


def _notes(bones: list[str], models: list[str]) -> list[str]:
    notes, wanted, present = [], set(MANNEQUIN.values()), set(bones)
    if missing := [old for old, new in MANNEQUIN.items() if new not in present]:
        notes.append(f"{len(missing)} of {len(MANNEQUIN)} rows matched nothing: {some_names(missing)}")
    if others := [name for name in bones if name not in wanted and name != "root"]:
        notes.append(f"the map has no name for {counted(len(others), 'bone')}: {some_names(others)}")
    if clashing := [name for name in models if name not in wanted and name.lower() in wanted & present]:
        notes.append(f"Unreal ignores case, and will number a bone unless you rename {some_names(clashing)}")
    return notes
