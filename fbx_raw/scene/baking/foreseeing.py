"""Whether a push down would work, for the tools that advise one."""

import numpy as np

from ...errors import FbxError
from ..converting.tracks import TrackChanges, has_shared_tracks
from ..scene import Scene
from ..space.axis_map import IDENTITY, AxisMap
from ..space.root_transforms import Roots
from .conversion import convert_scene, convertible_groups
from .plan import Push, plan_for


def removable_transform(scene: Scene, roots: Roots, pushed: AxisMap) -> AxisMap:
    """What a push down would take off the roots, without trying it. Nothing, if it could be refused."""
    if _shows_only_in_trying(scene):
        return IDENTITY
    try:
        plan = plan_for(scene, IDENTITY, Push(roots, pushed))
        convertible_groups(scene, plan, TrackChanges(), IDENTITY)
    except FbxError:
        return IDENTITY
    changes = {plan.changes[model] for model in roots.models}
    turn = pushed.turn if any(change.turn != IDENTITY for change in changes) else IDENTITY
    return turn.times(pushed.factor if any(change.factor != 1 for change in changes) else 1)


@np.errstate(all="ignore")
def can_push_down(scene: Scene, roots: Roots, pushed: AxisMap) -> bool:
    if not _shows_only_in_trying(scene):
        return removable_transform(scene, roots, pushed) != IDENTITY
    unit = scene.settings.usable_unit
    try:
        convert_scene((copy := scene.document.copy()).scene, IDENTITY, True, (unit, unit), False)
    except FbxError:
        return False
    return bool(copy.changes)


def _shows_only_in_trying(scene: Scene) -> bool:
    return has_shared_tracks(scene) or any(constraint.tracks for constraint in scene.objects("Constraint"))
