"""Listing, renaming, dropping and splitting takes."""

import gc
import os
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Annotated, NamedTuple

from ..errors import FbxError, NoMatchError
from ..escapes import escape
from ..options import Folder, Group, Name
from ..progress import checkpoint
from ..scene.editing.renaming import rename_takes
from ..scene.media import lost_texture_notes
from ..scene.media.paths import safe_name
from ..scene.objects import preloaded_objects
from ..tool import Changes, Report, Tool, or_lists
from ..tree.document import Document, PathLike, dumps
from ..tree.loading.collector import collector_paused
from ..tree.lookup.paths import Pattern
from ..tree.saving import backups, files

Names = str | Sequence[str] | None

_RENAME = Group(
    "give takes another name; {file} in NEW is the file's name",
    {
        "rename": Name("the take's name; * is a wildcard", "OLD"),
        "rename_to": Name("its new name; {file} is the file's", "NEW", label="To"),
    },
    what="the old name and the new one",
)


class TakeInfo(NamedTuple):
    name: str
    seconds: float
    frames: float | None  # None where the file states no frame rate
    is_active: bool
    start_seconds: float
    start_frame: float | None
    is_from_keys: bool  # the file states no length, so the span is that of the keys


def takes_in(document: Document) -> list[TakeInfo]:
    scene, found = document.scene, []
    clock, active = scene.settings.clock, {node.values[-1] for node in scene.takes.active_nodes}
    per_frame = clock.ticks_per_frame
    for take in scene.takes:
        start, stop, is_from_keys = take.tick_span
        seconds, start_seconds = (ticks / clock.ticks_per_second for ticks in (stop - start, start))
        frames, start_frame = (round(ticks / per_frame, 3) if per_frame else None for ticks in (stop - start, start))
        found.append(
            TakeInfo(take.name, seconds, frames, take.name in active, start_seconds, start_frame, is_from_keys)
        )
    return found


def take_line(take: TakeInfo) -> str:
    return f"{escape(take.name)}: {', '.join(take_facts(take))}"


def take_facts(take: TakeInfo) -> list[str]:
    seconds, start = _seconds(take.seconds), _seconds(take.start_seconds)
    facts = [seconds if take.frames is None else f"{take.frames:g} frames ({seconds})"]
    if take.is_from_keys:
        facts = [f"keys span {facts[0]}", "but the file states no length"]
    if take.start_seconds:
        facts.append(
            f"starts at {start}" if take.start_frame is None else f"starts at frame {take.start_frame:g} ({start})"
        )
    if take.is_active:
        facts.append("active")
    return facts


def _seconds(seconds: float) -> str:
    return f"{seconds:.3g} s" if abs(seconds) < 100 else f"{seconds:.0f} s"


def _report(found: list[TakeInfo]) -> Report:
    return Report(list(map(take_line, found)), {"takes": [take._asdict() for take in found]})


@or_lists(takes_in)
@Tool(example='takes --rename "*" "{file}" hero.fbx', label="Edit Takes", report=_report)
def takes(
    document: Document,
    *,
    rename: Annotated[Sequence[str] | None, _RENAME] = None,
    keep: Annotated[
        Names, Name("drop all other takes; * is a wildcard", "NAME", what="a take's name", repeats=True)
    ] = None,
    drop: Annotated[
        Names, Name("drop this take, with its layers and curves", "NAME", what="a take's name", repeats=True)
    ] = None,
    split: Annotated[PathLike | None, Folder("write one file for each take to this folder", receives="clips")] = None,
    dry_run: bool = False,
    backup: bool = True,
    optional: bool = False,
) -> Changes:
    """List, rename, drop or split animation takes.

    With no option, the takes. Otherwise it keeps and drops, renames, and then writes one file for each take.
    """
    stem = document.path.stem if document.path else None
    if keep or drop:
        preloaded_objects(document)  # deleting needs them all, and in one go they are listed faster too
    kept = _matching(document, keep or "*", optional or not keep)
    dropped = set(document.scene.takes.names) - set(kept) if kept else set()
    _drop(document, dropped | set(_matching(document, drop or (), optional)))
    # A wildcard and a split mean the takes that are kept, so they must not fall on others.
    is_passed_over = optional and not kept
    if rename and not (is_passed_over and "*" in rename[0]):
        if "{file}" in rename[1] and stem is None:
            raise FbxError("this document was made from bytes, so there is no name for {file}")
        new = rename[1].replace("{file}", stem or "")
        rename_takes(document.scene, dict.fromkeys(_matching(document, rename[0], optional), new))
    splits = not is_passed_over and (document.scene.takes.names or not optional)
    clips = _split(document, Path(split), stem or "take", dry_run, backup) if split and splits else {}
    lost = lost_texture_notes(document, next(iter(clips))) if clips else []
    return Changes(notes=[*clips.values(), *lost], clips=clips)


def _matching(document: Document, patterns: str | Sequence[str], optional: bool) -> list[str]:
    names, found = document.scene.takes.names, []
    for pattern in [patterns] if isinstance(patterns, str) else patterns:
        matches = [pattern] if pattern in names else list(filter(Pattern(tuple(pattern.split("*"))).matches, names))
        if not (matches or optional):
            listed = ", ".join(f"`{name}`" for name in names[:10]) or "none"
            raise document.error(f"no take matches `{pattern}`; it has {listed}", NoMatchError)
        found += matches
    return found


def _drop(document: Document, names: set[str]) -> None:
    if names:
        document.scene.delete([node for take in document.scene.takes if take.name in names for node in take.nodes])


def _split(document: Document, folder: Path, stem: str, dry_run: bool, backup: bool) -> dict[Path, str]:
    """As `NAME@TAKE.fbx`, which Unity takes for a clip of NAME. Returns a note on each."""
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
    return notes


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
    preloaded_objects(document)
    _drop(document, set(document.scene.takes.names) - set(names))
    for active in document.scene.takes.active_nodes:
        active.values[-1] = names[0]
    return dumps(document)
