"""Listing, cutting, renaming, dropping and splitting takes."""

import math
from collections.abc import Sequence
from contextlib import suppress
from typing import TYPE_CHECKING, Annotated, Any, NamedTuple

from ...errors import FbxError
from ...escapes import escape
from ...options import Folder, Group, Name, Real
from ...scene.space.units import describe_length
from ...tool import Changes, Document, PathLike, Report, Tool, or_lists

if TYPE_CHECKING:
    from ...scene.animation.takes import Take
    from ...scene.models import Model

Names = str | Sequence[str] | None

_CUT = Group(
    "add a take with these frames of the active one; it starts at frame 0",
    {
        "cut": Name("the new take's name", "NAME"),
        "cut_first": Real("its first frame in the active take", "FIRST", label="First Frame"),
        "cut_last": Real("its last frame", "LAST", label="Last Frame"),
    },
    what="a name, a first frame and a last one",
    repeats=True,
)
_RENAME = Group(
    "give takes another name; {file} in it is the file's name",
    {
        "rename": Name("the take's name; * is a wildcard", "OLD"),
        "rename_to": Name("its new name; {file} is the file's", "NEW", label="To"),
    },
    what="the old name and the new one",
)


class TakeInfo(NamedTuple):
    """One take, as `takes` lists it."""

    name: str
    seconds: float
    frames: float | None  # None where the file states no frame rate
    is_active: bool
    start_seconds: float
    start_frame: float | None
    is_from_keys: bool  # the file states no length, so the span is that of the keys
    keys: int  # in all its curves
    travel: float | None  # meters over the ground between the hips' first place and their last; None with no skeleton


def takes_in(document: Document) -> list[TakeInfo]:
    from ...scene.skeletons import find_hips

    scene, found = document.scene, []
    clock, active = scene.settings.clock, {node.values[-1] for node in scene.takes.active_nodes}
    per_frame = clock.ticks_per_frame
    hips = None
    with suppress(FbxError):  # a damaged hierarchy is no reason not to list the takes
        hips = next(iter(find_hips(scene)), None) if scene.takes and scene.has_sections else None
    for take in scene.takes:
        start, stop, is_from_keys = take.tick_span
        seconds, start_seconds = (ticks / clock.ticks_per_second for ticks in (stop - start, start))
        frames, start_frame = (round(ticks / per_frame, 3) if per_frame else None for ticks in (stop - start, start))
        timing = seconds, frames, take.name in active, start_seconds, start_frame, is_from_keys
        keys = take.key_count
        travel = None if hips is None else _travel(hips, take, start_seconds, seconds) if keys else 0.0
        found.append(TakeInfo(take.name, *timing, keys, travel))
    return found


def _travel(hips: "Model", take: "Take", start: float, seconds: float) -> float | None:
    import numpy as np

    settings = hips.scene.settings
    try:
        with np.errstate(all="ignore"):
            first, last = hips.world_matrix(take, [start, start + seconds])[:, :3, 3].tolist()
    except FbxError:
        return None
    first[settings.up_axis] = last[settings.up_axis] = 0
    meters = math.dist(first, last) * settings.usable_unit / 100
    return round(meters, 4) if math.isfinite(meters) else None


def take_line(take: TakeInfo) -> str:
    return f"{escape(take.name)}: {', '.join(take_facts(take))}"


def take_facts(take: TakeInfo) -> list[str]:
    seconds, start = _seconds(take.seconds), _seconds(take.start_seconds)
    facts = [seconds if take.frames is None else f"{take.frames:g} frame{'' if take.frames == 1 else 's'} ({seconds})"]
    if take.is_from_keys:
        facts = [f"keys span {facts[0]}", "but the file states no length"]
    if take.start_seconds:
        facts.append(
            f"starts at {start}" if take.start_frame is None else f"starts at frame {take.start_frame:g} ({start})"
        )
    facts.append(f"{take.keys:,} keys" if take.keys > 1 else "1 key" if take.keys else "no keys")
    if take.keys and take.travel is not None:
        facts.append(f"travels {describe_length(take.travel)}" if take.travel >= 0.001 else "ends where it starts")
    if take.is_active:
        facts.append("active")
    return facts


def _seconds(seconds: float) -> str:
    return f"{seconds:.3g} s" if abs(seconds) < 100 else f"{seconds:.0f} s"


def _report(found: list[TakeInfo]) -> Report:
    return Report(list(map(take_line, found)), {"takes": [take._asdict() for take in found]})


@or_lists(takes_in)
@Tool(example='takes --rename "*" "{file}" hero.fbx', label="Edit Takes", pauses_collector=True, report=_report)
def takes(
    document: Document,
    *,
    cut: Annotated[Sequence[Any] | None, _CUT] = None,
    rename: Annotated[Sequence[str] | None, _RENAME] = None,
    keep: Annotated[
        Names, Name("keep this take and drop the others; * is a wildcard", "NAME", what="a take's name", repeats=True)
    ] = None,
    drop: Annotated[
        Names, Name("drop this take, with its layers and curves", "NAME", what="a take's name", repeats=True)
    ] = None,
    split: Annotated[PathLike | None, Folder("write one file for each take to this folder", receives="clips")] = None,
    dry_run: bool = False,
    backup: bool = True,
    optional: bool = False,
) -> Changes:
    """List, cut, rename, drop or split animation takes.

    With no option, it lists the takes. Several options are applied in this order: cut, keep and drop, rename, split.
    A take that is cut in the same call is never dropped.
    """
    from ...scene.editing.renaming import rename_takes

    scene, stem = document.scene, document.path.stem if document.path else None
    if keep or drop:
        scene.read()  # deleting needs them all, and once they are read together the takes are listed faster too
    notes, cuts = [], [cut] if cut and isinstance(cut[0], str) else cut or []
    if cuts and (scene.takes or not optional):
        from .cutting import cut_takes

        notes = cut_takes(scene, cuts)
    kept = set(scene.takes.matching(keep or "*", optional or not keep))
    dropped = set(scene.takes.matching(drop or (), optional))
    older = [take for take in scene.takes if all(take.name != name for name, _, _ in cuts)]
    if doomed := [take for take in older if take.name in dropped or (kept and take.name not in kept)]:
        scene.delete(node for take in doomed for node in take.nodes)
    # A wildcard and a split mean the takes that are kept, so they must not fall on others.
    is_passed_over = optional and not kept
    if rename and not (is_passed_over and "*" in rename[0]):
        if "{file}" in rename[1] and stem is None:
            raise FbxError("this document was made from bytes, so there is no name for {file}")
        new = rename[1].replace("{file}", stem or "")
        rename_takes(scene, dict.fromkeys(scene.takes.matching(rename[0], optional), new))
    if not split or is_passed_over or (optional and not scene.takes):
        return Changes(notes=notes)
    from .splitting import split_takes

    changes = split_takes(document, split, stem or "take", dry_run, backup)
    changes.notes[:0] = notes
    return changes
