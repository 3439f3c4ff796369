"""Listing, renaming, dropping and splitting takes."""

import os
from collections.abc import Iterable, Sequence
from pathlib import Path

from ..errors import FbxError, NoMatchError, require
from ..progress import tracked
from ..scene.media import media_of
from ..scene.network import Network
from ..scene.objects import preloaded_objects
from ..scene.stored_paths import safe_name
from ..scene.takes import Take, active_take_nodes, take_nodes, takes_in
from ..tree import files
from ..tree.document import Document, PathLike
from ..tree.journal import Changes
from ..tree.paths import Pattern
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
) -> list[Take] | Changes:
    """With no option, the takes. Otherwise it keeps and drops, renames, and then writes one file for each take.

    Names may hold `*`, and `{file}` in the new name is the file's own. `dry_run` writes no file.
    """
    require(document, Document, "the document")
    if not (rename or keep or drop or split):
        return takes_in(document)
    check_takes(rename=rename, keep=keep, drop=drop)
    stem = document.path.stem if document.path else None
    call = ("takes", {"rename": rename, "keep": keep, "drop": drop})
    if keep or drop:
        preloaded_objects(document)  # deleting needs them all, and in one go they are listed faster too
    with document.edit("Edit Takes", call) as changes:
        dropped = set(take_nodes(document)) - set(_matching(document, keep)) if keep else set()
        _drop(document, dropped | set(_matching(document, drop or ())))
        if rename:
            if "{file}" in rename[1] and stem is None:
                raise FbxError("this document was made from bytes, so there is no name for {file}")
            rename_takes(
                document, dict.fromkeys(_matching(document, rename[0]), rename[1].replace("{file}", stem or ""))
            )
        notes = _split(document, Path(split), stem or "take", dry_run) if split else []
    return Changes(changes, notes)


def check_takes(*, rename: object = None, keep: Names = None, drop: Names = None, split: object = None) -> None:
    for name in (name for names in (keep, drop) if isinstance(names, list | tuple) for name in names):
        require(name, str, "a take's name")
    if rename is not None and not (isinstance(rename, list | tuple) and [type(name) for name in rename] == [str, str]):
        raise FbxError("`rename` takes the old name and the new one")


def _matching(document: Document, patterns: str | Sequence[str]) -> list[str]:
    names, found = list(take_nodes(document)), []
    for pattern in [patterns] if isinstance(patterns, str) else patterns:
        matches = [pattern] if pattern in names else list(filter(Pattern(tuple(pattern.split("*"))).matches, names))
        if not matches:
            listed = ", ".join(f"`{name}`" for name in names[:10]) or "none"
            raise document.error(f"no take matches `{pattern}`; it has {listed}", NoMatchError)
        found += matches
    return found


def _drop(document: Document, names: set[str]) -> None:
    if names:
        delete(document, [node for name, nodes in take_nodes(document).items() if name in names for node in nodes])


def clip_paths(stem: str, take_names: Iterable[str], folder: PathLike, ending: str) -> dict[str, Path]:
    """By take: `NAME@TAKE.fbx`, which Unity takes for a clip of NAME."""
    return {name: Path(folder, safe_name(f"{stem}@{name}") + ending) for name in take_names}


def _split(document: Document, folder: Path, stem: str, dry_run: bool) -> list[str]:
    ending = ".json" if document.encoding == "json" else ".fbx"
    paths = clip_paths(stem, take_nodes(document), folder, ending)
    if not paths:
        raise document.error("it has no takes to split")
    if len({str(path).casefold() for path in paths.values()}) < len(paths):
        raise document.error("two of its takes would get one file name; rename one first")
    for name, path in tracked(list(paths.items())) if not dry_run else ():
        files.make_folder(folder)
        copy = document.copy()
        _drop(copy, set(paths) - {name})
        for active in active_take_nodes(copy):
            active.values[-1] = name
        copy.save_over(path)
    notes = [f"{'would write' if dry_run else 'wrote'} {os.fspath(path)}" for path in paths.values()]
    found = [medium for medium in media_of(Network(document)) if medium.file_on_disk(document.path)]
    if not all(medium.content or medium.file_on_disk(folder.absolute() / stem) for medium in found):
        notes.append("from that folder their textures are not found; `textures --search` mends that")
    return notes
