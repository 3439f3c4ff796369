"""Making a file of some of a scene's models."""

from collections.abc import Sequence
from typing import Annotated

from ...errors import FbxError
from ...options import All, Choice, NodePath
from ...tool import Changes, Document, PathLike, Tool

_ORIGINS = {"base": "Base", "center": "Center"}


def _check_output(files: list[str], output: str | None, dry_run: bool) -> None:
    from ...tree.saving.files import identity

    if not dry_run and (output is None or identity(output) in map(identity, files)):
        raise FbxError("extract leaves out all other models, so it needs a new file or folder: give -o PATH")


@Tool(
    example="extract Cube --origin base -o cube.fbx hero.fbx",
    label="Extract",
    check_batch=_check_output,
    pauses_collector=True,
)
def extract(
    document: Document,
    path: Annotated[
        str | Sequence[str], NodePath("the name or the path of the model to keep", metavar="MODEL", repeats=True)
    ],
    *,
    all: All = False,
    origin: Annotated[
        str | None,
        Choice(
            "base or center: put the pivot there, and move the model to the origin", "PLACE", _ORIGINS, what="a place"
        ),
    ] = None,
    destination: PathLike | None = None,
) -> Changes:
    """Write models to a file of their own, with their children, materials, skeleton and takes.

    In a script, the document loses everything else, so save it under another name.
    """
    from ...scene.media import keep_files_found
    from .keeping import keep_only, models_at
    from .origin import move_to_origin

    scene = document.scene
    scene.require_ids("extracting models")
    paths = [path] if isinstance(path, str) else path
    if not paths:
        raise FbxError("give a model to extract")
    tops, notes = keep_only(scene, [model for one in paths for model in models_at(scene, one, all)])
    if origin:
        notes += move_to_origin(scene, tops, is_base=origin == "base")
    if destination:
        keep_files_found(document, destination)
    return Changes(notes=notes)
