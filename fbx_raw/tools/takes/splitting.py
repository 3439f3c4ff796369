"""Writing each take as a file of its own."""

import gc
import os
from collections.abc import Iterator
from pathlib import Path

from ...errors import FbxError
from ...progress import checkpoint
from ...scene.media import lost_texture_notes
from ...scene.media.paths import safe_name
from ...tool import Changes
from ...tree.document import Document, PathLike, dumps
from ...tree.loading.collector import collector_paused
from ...tree.saving import backups, files


def split_takes(document: Document, folder: PathLike, stem: str, dry_run: bool, backup: bool) -> Changes:
    """As `NAME@TAKE.fbx`, which Unity takes for a clip of NAME."""
    folder = Path(folder)
    ending = ".json" if document.encoding == "json" else ".fbx"
    paths = {name: folder / (safe_name(f"{stem}@{name}") + ending) for name in document.scene.takes.names}
    if not paths:
        raise document.error("it has no takes to split")
    if len({str(path).casefold() for path in paths.values()}) < len(paths):
        raise document.error("two of its takes would get one file name; rename one first")
    if blocking := next((above for above in (folder, *folder.parents) if os.path.isfile(above)), None):
        raise FbxError("this is a file, and the clips need a folder", file=os.fspath(blocking))
    notes, is_private = dict.fromkeys(paths.values(), ""), document.keeps_backups_apart
    for done, (name, clip) in enumerate(_clips(document)):
        checkpoint(done, len(paths))
        path = paths[name]
        is_replacing = not files.holds(path, [clip]) and files.check_writable(path, makes_folder=True)
        notes[path] = f"{'would write' if dry_run else 'wrote'} {os.fspath(path)}"
        if is_replacing and backup:
            place = f" in {backups.private_folder(files.real_path(path))}" if is_private else ""
            notes[path] += f", keeping the previous file as a backup{place}"
        if not dry_run:
            files.make_folder(folder)
            files.overwrite(path, [clip], backup=backup, source=document.path, is_private=is_private)
    return Changes(notes=[*notes.values(), *lost_texture_notes(document, next(iter(notes)))], clips=notes)


def _clips(document: Document) -> Iterator[tuple[str, bytes]]:
    """Halving the takes again and again, so that no clip costs as much as the whole file."""
    waiting = [(document.scene.takes.names, dumps(document))]
    while waiting:
        names, data = waiting.pop()
        halves = filter(None, (names[len(names) // 2 :], names[: len(names) // 2]))
        for half in halves:
            with collector_paused():
                part = _with_only(Document(data, document.path), half)
                gc.collect(0)  # a document is full of cycles, and this one is all that is new
            if len(half) > 1:
                waiting.append((half, part))
            else:
                yield half[0], part


def _with_only(document: Document, names: list[str]) -> bytes:
    scene = document.scene
    scene.objects()  # read together, which is quicker
    scene.delete(node for take in scene.takes if take.name not in names for node in take.nodes)
    for active in scene.takes.active_nodes:
        active.values[-1] = names[0]
    return dumps(document)
