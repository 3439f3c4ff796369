"""Listing, renaming, dropping and splitting takes."""

import gc
import os
from collections.abc import Iterator, Sequence
from pathlib import Path

from ..errors import FbxError, NoMatchError, require
from ..progress import checkpoint
from ..scene.media import lost_texture_notes
from ..scene.objects import preloaded_objects
from ..scene.stored_paths import safe_name
from ..scene.takes import Take, active_take_nodes, take_nodes, takes_in
from ..tree.document import Document, PathLike, dumps
from ..tree.journal import Changes
from ..tree.loading.collector import collector_paused
from ..tree.lookup.paths import Pattern
from ..tree.saving import backups, files
from .calls import recorded_edit
from .deleting import delete
from .renaming import rename_takes

Names = str | Sequence[str] | None


def takes(
    document: Document,
    *,
    rename: Sequence[str] | None = None,
    keep: Names = None,
    drop: Names = None,
    split: PathLike | None = None,
    dry_run: bool = False,
    backup: bool = True,
    optional: bool = False,
) -> list[Take] | Changes:
    """With no option, the takes. Otherwise it keeps and drops, renames, and then writes one file for each take.

    Names may hold `*`, and `{file}` in the new name is the file's own. `dry_run` writes no file, and `backup` keeps
    any file that a clip replaces. With `optional`, a name that matches nothing is passed over.
    """
    require(document, Document, "the document")
    if not (rename or keep or drop or split):
        return takes_in(document)
    check_takes(rename=rename, keep=keep, drop=drop)
    stem = document.path.stem if document.path else None
    folder = os.path.abspath(split) if split else None
    call = ("takes", {"rename": rename, "keep": keep, "drop": drop, "split": folder, "optional": optional})
    if keep or drop:
        preloaded_objects(document)  # deleting needs them all, and in one go they are listed faster too
    with recorded_edit(document, "Edit Takes", call, exports=bool(split) and not dry_run) as changes:
        kept = _matching(document, keep or "*", optional or not keep)
        dropped = set(take_nodes(document)) - set(kept) if kept else set()
        _drop(document, dropped | set(_matching(document, drop or (), optional)))
        # A wildcard and a split mean the takes that are kept, so they must not fall on others.
        is_passed_over = optional and not kept
        if rename and not (is_passed_over and "*" in rename[0]):
            if "{file}" in rename[1] and stem is None:
                raise FbxError("this document was made from bytes, so there is no name for {file}")
            new = rename[1].replace("{file}", stem or "")
            rename_takes(document, dict.fromkeys(_matching(document, rename[0], optional), new))
        splits = not is_passed_over and (take_nodes(document) or not optional)
        clips = _split(document, Path(split), stem or "take", dry_run, backup) if split and splits else {}
    lost = lost_texture_notes(document, next(iter(clips))) if clips else []
    return Changes(changes, [*clips.values(), *lost], clips)


def check_takes(*, rename: object = None, keep: Names = None, drop: Names = None, split: object = None) -> None:
    for name in (name for names in (keep, drop) if isinstance(names, list | tuple) for name in names):
        require(name, str, "a take's name")
    if rename is not None and not (isinstance(rename, list | tuple) and [type(name) for name in rename] == [str, str]):
        raise FbxError("`rename` takes the old name and the new one")


def _matching(document: Document, patterns: str | Sequence[str], optional: bool) -> list[str]:
    names, found = list(take_nodes(document)), []
    for pattern in [patterns] if isinstance(patterns, str) else patterns:
        matches = [pattern] if pattern in names else list(filter(Pattern(tuple(pattern.split("*"))).matches, names))
        if not (matches or optional):
            listed = ", ".join(f"`{name}`" for name in names[:10]) or "none"
            raise document.error(f"no take matches `{pattern}`; it has {listed}", NoMatchError)
        found += matches
    return found


def _drop(document: Document, names: set[str]) -> None:
    if names:
        delete(document, [node for name, nodes in take_nodes(document).items() if name in names for node in nodes])


def _split(document: Document, folder: Path, stem: str, dry_run: bool, backup: bool) -> dict[Path, str]:
    """As `NAME@TAKE.fbx`, which Unity takes for a clip of NAME. Returns a note on each."""
    ending = ".json" if document.encoding == "json" else ".fbx"
    paths = {name: folder / (safe_name(f"{stem}@{name}") + ending) for name in take_nodes(document)}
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
    return notes


def _clips(document: Document) -> Iterator[tuple[str, bytes]]:
    """Halving the takes again and again, so that no clip costs as much as the whole file."""
    waiting = [(list(take_nodes(document)), dumps(document))]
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
    preloaded_objects(document)
    _drop(document, set(take_nodes(document)) - set(names))
    for active in active_take_nodes(document):
        active.values[-1] = names[0]
    return dumps(document)
