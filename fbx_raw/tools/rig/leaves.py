"""Removing end bones, which exporters add only to give the last bone of a chain its length.

Having no weights does not make an end bone: no socket or IK bone has any, nor any bone of a clip.
"""

import re

import numpy as np

from ...progress import tracked
from ...scene.meshes import Cluster
from ...scene.models import BONE_CLASSES, Model
from ...scene.scene import Scene
from ...tree.display import counted, some_names

# As in Blender's `Hand_end`, 3ds Max's `HeadNub`, motion capture's `End Site` and Mixamo's `LeftHandThumb4`.
_END_NAME = re.compile(
    r"((?<![A-Za-z])(?i:end|nub|leaf)|End|Nub)(?i:.?site)?([\W_]+[LRlr])?[\W_\d]*$|Hand(Thumb|Index|Middle|Ring|Pinky)4$"
)
_HELPER_NAME = re.compile(r"(?<![A-Za-z])ik|IK|(?i:socket|attach|slot|weapon|prop|target|pole|twist)")
_LISTING_KINDS = ("Collection", "CollectionExclusive", "SelectionNode", "Container")
_STILL = 0.01  # degrees or units: baked keys carry this much noise
_MOST_SIDEWAYS = 0.01  # of a bone's length


def drop_end_bones(scene: Scene) -> list[str]:
    """Returns the notes. Children are judged first, so `Hand_end` follows `Hand_end_end` in the same run."""
    bones = [model for model in scene.top_down(scene.models) if model.is_bone]
    weighted = {bone for bone in tracked(bones) if any(cluster.weights[1].any() for cluster in bone.clusters)}
    ends: dict[Model, None] = {}
    kept = []
    for bone in tracked(bones[::-1]):
        if bone in weighted or any(child not in ends for child in bone.children) or _is_in_use(bone):
            continue
        parent = bone.parent
        if not (parent and parent.acts_as_bone):
            continue
        is_named = _END_NAME.search(bone.name) and (weighted or _is_still(bone))
        if is_named or (parent in weighted and _only_extends(parent, bone)):
            ends[bone] = None
        elif weighted:
            kept.append(bone.name)
    dropped = [bone.name for bone in reversed(ends)]
    scene.delete(ends)
    notes = [f"dropped {counted(len(ends), 'tip bone')}: {some_names(dropped)}" if ends else "no tip bone to drop"]
    if unnamed := [name for name in dropped if not _END_NAME.search(name)]:
        notes.append(f"known as tips by their place alone, so check that nothing attaches to {some_names(unnamed)}")
    if kept:
        share = counted(len(kept), "weightless tip")
        notes.append(f"kept {share} that may be a socket, an IK bone or a real joint: {some_names(kept[::-1])}")
    return notes


def _is_in_use(bone: Model) -> bool:
    """Whether it holds a mesh, camera or light, or a constraint or another model refers to it."""
    for one in bone.inputs():
        is_own = one.kind == "NodeAttribute" and one.subclass in BONE_CLASSES
        if not (is_own or one.kind == "AnimationCurveNode" or one in bone.children):
            return True
    users = (connection.parent for connection in bone.outgoing if connection is not bone.parent_connection)
    return any(one and not isinstance(one, Cluster) and one.kind not in _LISTING_KINDS for one in users)


def _only_extends(parent: Model, bone: Model) -> bool:
    """Whether the bone is the chain's one continuation, straight along an axis, and does nothing there."""
    siblings = [child for child in parent.children if child is not bone and child.is_bone]
    if _HELPER_NAME.search(bone.name) or not all(_END_NAME.search(one.name) for one in siblings):
        return False
    _, sideways, length = np.sort(np.abs(bone.local_matrix()[:3, 3]))
    return bool(sideways < _MOST_SIDEWAYS * length) and _is_still(bone)


def _is_still(bone: Model) -> bool:
    tracks = (track for listed in bone.tracks.values() for track in listed)
    curves = (curve.values for track in tracks for _, curve, _ in track.channels)
    return all(np.ptp(values) <= _STILL for values in curves if values.size)
