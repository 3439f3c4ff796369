"""Adding the takes of other files to a character."""

import gc
import os
from collections.abc import Iterator, Sequence
from typing import Annotated

from ...errors import FbxError
from ...options import OtherDocument
from ...tool import Changes, Document, PathLike, Tool

_CLIPS = OtherDocument("a file whose takes to add, or a folder of such files", "CLIP", repeats=True)


def _check_clips(from_: object) -> None:
    if from_ in ("", []) or (isinstance(from_, list) and "" in from_):
        raise FbxError("`from` takes a clip's file, or a folder of clips")


@Tool(example="merge --from clips hero.fbx", label="Merge Clips", check=_check_clips)
def merge(
    document: Document,
    *,
    from_: Annotated[Document | PathLike | Sequence[Document | PathLike], _CLIPS],
    destination: PathLike | None = None,
) -> Changes:
    """Add the takes of clip files to a character whose bones have the same names.

    A take is named after its file if its own name is in use, or is a stock name such as `mixamo.com`.
    The clips are only read.
    """
    from ...progress import checkpoint
    from ...tree.document import load
    from ...tree.loading.collector import collector_paused
    from .merging import Merger

    document.scene.require_ids("merging takes")
    given = from_ if isinstance(from_, Sequence) and not isinstance(from_, str) else [from_]
    clips = [clip for one in given for clip in _clips_in(one, document, destination)]
    host_collects = gc.isenabled()
    with collector_paused():
        merger = Merger(document.scene)
        for done, clip in enumerate(clips):
            checkpoint(done, len(clips))
            merger.add(load(clip) if isinstance(clip, str | os.PathLike) else clip)
            if host_collects:
                gc.collect(0)  # a document is full of cycles, and is quickest to free while it is new
    return Changes(notes=merger.notes)


def _clips_in(
    given: Document | PathLike, character: Document, destination: PathLike | None
) -> Iterator[Document | PathLike]:
    from ...tree.saving.files import fbx_files, identity

    if given is character:
        raise character.error("its takes cannot be merged into itself")
    if not (isinstance(given, str) and os.path.isdir(given)):
        yield given
        return
    own = {identity(path) for path in (character.path, destination) if path}
    errors: list[OSError] = []
    paths = [path for path in fbx_files(given, None, errors) if identity(path) not in own]
    for error in errors:
        raise FbxError(f"the folder cannot be read: {error.strerror}", file=error.filename)
    if not paths:
        raise FbxError("there is no clip in this folder", file=given)
    yield from paths
