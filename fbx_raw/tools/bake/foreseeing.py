"""Keeping `check` and `repair` from advising a push down that `bake` would refuse."""

import numpy as np

from ...errors import FbxError
from ...scene.faults import Fault
from ...scene.faults.effects import Cure
from ...scene.space.axis_map import IDENTITY
from ...scene.space.root_transforms import Roots, exporter_transform
from ...tree.document import Document, dumps, loads
from . import bake

_APPLY = Cure("apply the roots' rotation and scale where it was made, and export again")


def with_sure_push_down(document: Document, faults: list[Fault]) -> list[Fault]:
    """The faults, with other advice for turned roots where a push down would be refused or do nothing."""
    turned = next((fault for fault in faults if fault.code == "turned-roots" and not fault.cure), None)
    if turned is None or _can_push_down(document):
        return faults
    return [fault._replace(cure=_APPLY) if fault is turned else fault for fault in faults]


@np.errstate(all="ignore")
def _can_push_down(document: Document) -> bool:
    from .conversion import removable_transform  # most files never need the converter

    scene = document.scene
    roots = Roots.read(scene)
    if removable_transform(scene, roots, exporter_transform(roots, scene.settings)) != IDENTITY:
        return True
    try:  # whether shared curves can be converted shows only in doing it
        return bool(bake(loads(dumps(document)), push_down=True))
    except FbxError:
        return False
