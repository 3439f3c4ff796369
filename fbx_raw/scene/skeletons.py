"""Finding the parts of a skeleton, by their names and by its structure."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import TYPE_CHECKING

from ..progress import tracked
from .objects import plain_text

if TYPE_CHECKING:
    from .models import Model
    from .scene import Scene

LANDMARKS = {
    "hips": r"hips?|pelvis",
    "head": r"head",
    "left": r"(left|l)(upleg|upperleg|thigh)|(upleg|upperleg|thigh)(left|l)",
    "right": r"(right|r)(upleg|upperleg|thigh)|(upleg|upperleg|thigh)(right|r)",
    "left_foot": r"(left|l)(foot|ankle)|(foot|ankle)(left|l)",
    "right_foot": r"(right|r)(foot|ankle)|(foot|ankle)(right|r)",
}
_WAISTS = ("waist", "cog")
_RIG_PREFIX = re.compile(r".*[:|]|^(bip|character|mixamorig|def|cc.?base)[0-9]*", re.IGNORECASE)


def landmarks_in(models: Sequence[Model]) -> dict[str, Model]:
    """The first bone that is named as each part of a body."""
    pattern = "|".join(f"(?P<{landmark}>{names})" for landmark, names in LANDMARKS.items())
    bones: dict[str, Model] = {}
    for bone in (model for model in tracked(models) if model.is_bone):
        if (match := re.fullmatch(pattern, _bare_name(bone))) and match.lastgroup:
            bones.setdefault(match.lastgroup, bone)
    return bones


def skeletons_in(scene: Scene) -> dict[Model, list[Model]]:
    """By each bone that has none above it, all bones from it down, each after its parent."""
    tops: dict[Model | None, Model] = {}
    skeletons: dict[Model, list[Model]] = {}
    for model in scene.top_down(scene.models):
        is_bone = model.acts_as_bone
        if top := tops.get(model.parent) or (model if is_bone else None):
            tops[model] = top
            if is_bone:
                skeletons.setdefault(top, []).append(model)
    return skeletons


def find_hips(scene: Scene) -> list[Model]:
    """Those of each skeleton whose bones are named as a body's. If there is none, those of the largest skeleton."""
    skeletons = sorted(skeletons_in(scene).values(), key=len, reverse=True)
    named = [hips for bones in skeletons if (hips := _named_hips(bones))]
    return named or [_first_fork(bones) for bones in skeletons[:1]]


def is_named_root(model: Model) -> bool:
    return _bare_name(model) in ("root", "reference", "rootmotion", "rootbone", "rootjoint", "boneroot")


def is_blender_armature(model: Model) -> bool:
    """Unreal makes a bone of every empty above a skeleton, except of this one."""
    is_top_empty = model.parent is None and model.subclass == "Null"
    return is_top_empty and model.name.lower() == "armature" and model.scene.settings.is_from_blender


def _named_hips(bones: list[Model]) -> Model | None:
    """In some rigs the pelvis carries only the legs, so this is the lowest bone that carries the head as well."""
    parts = landmarks_in(bones)
    if not ("hips" in parts or ("left" in parts and "right" in parts)):
        return None
    lineages = [bones[0].scene.top_down([parts[name]]) for name in ("hips", "head", "left", "right") if name in parts]
    shared = [one for one in lineages[0] if one in bones and all(one in lineage for lineage in lineages)]
    return parts["hips"] if "hips" in parts and is_named_root(shared[-1]) else shared[-1]


def _first_fork(bones: list[Model]) -> Model:
    """The highest bone from which several limbs start, or that is named as a waist, other than a root."""
    limbs = {bone.parent for bone in bones}.intersection(bones)
    body = [bone for bone in bones if not is_named_root(bone)] or bones
    forks = (bone for bone in body if len(limbs.intersection(bone.children)) > 1 or _bare_name(bone) in _WAISTS)
    return next(forks, body[0])


def _bare_name(bone: Model) -> str:
    return re.sub("[^a-z]", "", _RIG_PREFIX.sub("", plain_text(bone.name)).lower())
