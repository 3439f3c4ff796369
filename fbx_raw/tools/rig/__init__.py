"""Making a skeleton and its skins fit for an engine."""

from typing import Annotated

from ...errors import FbxError
from ...options import Name, Switch, Whole
from ...tool import Changes, Document, Tool


def _check(drop_leaves: bool, root: str | None, max_weights: int | None, bind_pose: bool) -> None:
    if root is not None and not root.strip():
        raise FbxError("the root needs a name")
    if root and root.lower().endswith(".fbx"):
        raise FbxError(f"the root's name seems to be missing, since `{root}` is a file's")
    if not (drop_leaves or root or max_weights or bind_pose):
        raise FbxError("say what to do: drop tip bones, add a root, limit the weights or rebuild the bind pose")


@Tool(example="rig --drop-leaves --root root --max-weights 4 hero.fbx", label="Edit Rig", check=_check)
def rig(
    document: Document,
    *,
    drop_leaves: Annotated[
        bool, Switch("remove the weightless bones that are named as ends, such as Hand_end")
    ] = False,
    root: Annotated[str | None, Name("put one root bone of this name above all others", "NAME")] = None,
    max_weights: Annotated[
        int | None, Whole("keep only this many of each vertex's weights, the largest", lowest=1)
    ] = None,
    bind_pose: Annotated[bool, Switch("rebuild a complete bind pose from the skins")] = False,
) -> Changes:
    """Drop tip bones, add a root bone, limit skin weights or rebuild the bind pose."""
    from .bind_poses import rebuild_bind_poses
    from .leaves import drop_end_bones
    from .root import give_one_root
    from .weights import limit_weights

    scene, changes = document.scene, Changes()
    scene.require_ids("editing a rig")
    # In this order, no step leaves work for an earlier one.
    if root:
        changes.notes += give_one_root(scene, root)
    if max_weights:
        changes.notes += limit_weights(scene, max_weights)
    if drop_leaves:
        changes.notes += drop_end_bones(scene)
    if bind_pose:
        changes.notes += rebuild_bind_poses(scene)
    return changes
