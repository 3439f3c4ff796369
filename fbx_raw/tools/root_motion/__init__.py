"""Taking a character's travel out of its takes, or moving it to a root bone."""

from typing import Annotated

from ...errors import FbxError
from ...options import Name, Switch
from ...tool import Changes, Document, Tool


def _check(in_place: bool, extract: bool, keep_sway: bool) -> None:
    if in_place == extract:
        raise FbxError("give either `in_place` (--in-place) or `extract` (--extract)")
    if keep_sway and extract:
        raise FbxError("`keep_sway` (--keep-sway) goes with `in_place` (--in-place)")


@Tool(example="root-motion --extract hero.fbx", label="Root Motion", check=_check, pauses_collector=True)
def root_motion(
    document: Document,
    *,
    in_place: Annotated[bool, Switch("take out the hips' travel over the ground")] = False,
    extract: Annotated[bool, Switch("move travel and heading to a root bone, which is added if there is none")] = False,
    keep_sway: Annotated[bool, Switch("when playing in place, keep the hips' sideways sway")] = False,
    bone: Annotated[
        str | None, Name("the name of the hips, for a skeleton in which they are not found", "NAME")
    ] = None,
    take: Annotated[str | None, Name("change only this take", "NAME")] = None,
) -> Changes:
    """Make takes play in place, or move their travel to a root bone."""
    from ...scene.skeletons import landmarks_in
    from .travel import extract_travel, hips_of, remove_travel

    scene = document.scene
    scene.require_ids("root motion")
    takes = [scene.takes[take]] if take else list(scene.takes)
    hips = hips_of(scene, bone)
    notes = [] if bone or "hips" in landmarks_in([hips]) else [f"took `{hips.name}` for the hips; `bone` names another"]
    return Changes(notes=notes + (remove_travel(hips, takes, keep_sway) if in_place else extract_travel(hips, takes)))
