"""Removing the tip bones that only mark where their parent ends.

Only its name tells such a bone from a socket or an IK target. In a clip without a skin, it also has to hold still.
"""

import re

import numpy as np

from ...progress import tracked
from ...scene.meshes import Cluster
from ...scene.models import BONE_CLASSES, Model
from ...scene.scene import Scene
from ...scene.skeletons import skeletons_in
from ...tree.display import counted, some_names

# As in Blender's `Hand_end`, 3ds Max's `HeadNub`, motion capture's `End Site` and Mixamo's `LeftHandThumb4`.
_END_NAME = re.compile(
    r"((?<![A-Za-z])(?i:end|nub|leaf)|End|Nub)(?i:.?site)?([\W_]+[LRlr])?[\W_\d]*$|Hand(Thumb|Index|Middle|Ring|Pinky)4$"
)
_LISTING_KINDS = ("Collection", "CollectionExclusive", "SelectionNode", "Container")
_STILL = 0.01  # degrees or units: baked keys carry this much noise


def drop_end_bones(scene: Scene) -> list[str]:
    """Returns the notes. Children are judged first, so `Hand_end` follows `Hand_end_end` in the same run."""
    ends: dict[Model, None] = {}
    kept = []
    for bones in skeletons_in(scene).values():
        weighted = {bone for bone in tracked(bones) if any(cluster.weights[1].any() for cluster in bone.clusters)}
        for bone in tracked(bones[:0:-1]):
            if (
                bone in weighted
                or not bone.is_bone
                or any(one not in ends for one in bone.children)
                or _is_in_use(bone)
            ):
                continue
            if _END_NAME.search(bone.name) and (weighted or _is_still(bone)):
                ends[bone] = None
            else:
                kept.append(bone.name)
    dropped = [bone.name for bone in reversed(ends)]
    scene.delete(ends)
    notes = [f"dropped {counted(len(ends), 'tip bone')}: {some_names(dropped)}" if ends else "no tip bone to drop"]
    if kept:
        notes.append(
            f"kept {counted(len(kept), 'tip bone')} that a game or another file's skin may use: "
            f'{some_names(kept[::-1])}; `remove "Objects/Model[NAME]"` takes one out'
        )
    return notes


def _is_in_use(bone: Model) -> bool:
    """Whether it holds a mesh, camera or light, or a constraint or another model refers to it."""
    for one in bone.inputs():
        is_own = one.kind == "NodeAttribute" and one.subclass in BONE_CLASSES
        if not (is_own or one.kind == "AnimationCurveNode" or one in bone.children):
            return True
    users = (connection.parent for connection in bone.outgoing if connection is not bone.parent_connection)
    return any(one and not isinstance(one, Cluster) and one.kind not in _LISTING_KINDS for one in users)


def _is_still(bone: Model) -> bool:
    tracks = (track for listed in bone.tracks.values() for track in listed)
    curves = (curve.values for track in tracks for _, curve, _ in track.channels)
    return all(np.ptp(values) <= _STILL for values in curves if values.size)
