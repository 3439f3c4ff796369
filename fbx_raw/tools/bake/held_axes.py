"""Models that an importer would show differently if their own axes changed. They keep them, as cameras do."""

from ...progress import tracked
from ...scene.hierarchy import Hierarchy
from ...tree.node import Node
from .tracks import Tracks

_LAYERED = "its rotation is blended from layers, which the Autodesk SDK does differently in another rotation order"
_COLLAPSED = "a scale fades to 0, where Blender's Python importer guesses a rotation by the model's axes"


def held_axes(hierarchy: Hierarchy, tracks: Tracks) -> dict[Node, str]:
    """With the reason for each."""
    held = {}
    for node, model in tracked(list(hierarchy.models.items())):
        animated = tracks.of(node)
        if tracks.are_blended_as_rotations(animated.get("Lcl Rotation", [])):
            held[node] = _LAYERED
        # Blender takes a bone relative to its rest pose, and a bone with a parent keeps its axes anyway.
        elif not (model.is_bone and model.parent) and any(map(tracks.fades_to_zero, animated.get("Lcl Scaling", []))):
            held[node] = _COLLAPSED
            if model.parent:  # or this model would take the turn
                held[model.parent] = _COLLAPSED
    return held
