"""Changing when takes happen: the curves that are theirs to change, and trimming them to a range of frames."""

import math
from collections.abc import Iterable, Sequence
from operator import attrgetter

from ...codec.records import NO_VALUES, Content, Draft
from ...errors import FbxError
from ...progress import tracked
from ...tree.saving.drafts import snapshot
from ..editing.creating import redirect, section_of, unused_id
from ..editing.definitions import count_objects
from ..objects import SceneObject
from ..scene import Scene
from ..settings import LATEST_TICK, Clock
from .curves import Curve
from .groups import CurveGroup, grouped
from .takes import Take

_PARTS = ("AnimationLayer", "AnimationCurveNode", "AnimationCurve")
_HOLDERS = ("AnimationStack", *_PARTS)
_USUAL_FRAME_RATE = 30


class Frames:
    """A file's frames. If it states no rate they are those of the SDK and ufbx, which `notes` then says."""

    def __init__(self, clock: Clock) -> None:
        self.ticks_per_frame = clock.ticks_per_frame or clock.ticks_per_second / _USUAL_FRAME_RATE
        guess = f"the file states no frame rate, so frames are counted at {_USUAL_FRAME_RATE} fps"
        self.notes = [] if clock.ticks_per_frame else [guess]

    def tick(self, frame: float) -> int:
        if not math.isfinite(frame):
            raise FbxError("a frame has to be a finite number")
        if not abs(frame) < LATEST_TICK / self.ticks_per_frame:
            raise FbxError("a frame lies beyond the times that a file can hold")
        return round(frame * self.ticks_per_frame)

    def tick_range(self, first: float, last: float) -> tuple[int, int]:
        start, stop = self.tick(first), self.tick(last)
        if stop < start:
            raise FbxError(f"the last frame, {last:g}, comes before the first, {first:g}")
        return start, stop

    def number(self, tick: float) -> float:
        return round(tick / self.ticks_per_frame, 3) + 0.0

    def length_notes(self, lengths: Iterable[int]) -> list[str]:
        """For takes that last so many ticks."""
        if all(self.number(ticks).is_integer() for ticks in lengths):
            return []
        return ["Unreal imports only takes that last a whole number of frames; resampling makes them so"]

    def describe(self, start: float, stop: float) -> str:
        return f"frames {self.number(start):.10g} to {self.number(stop):.10g}"


def own_curves(takes: Sequence[Take]) -> list[Curve]:
    """All curves of these takes, each once. What they share with other takes is copied first, and so is theirs."""
    scene = takes[0].scene
    stacks = [stack for take in takes for node in take.nodes if (stack := scene.object_of(node))]
    members = _with_parts(stacks)
    lent = [one for one in members if any(user.kind in _HOLDERS and user not in members for user in one.users())]
    copies = _copy(scene, _with_parts(lent), members) if lent else {}
    rate = scene.settings.ticks_per_second
    return [Curve(copies.get(one, one).node, rate) for one in members if one.kind == "AnimationCurve"]


def trim_curves(
    curves: Sequence[Curve], first: int, last: int, take: Take, frames: Frames, advice: str = ""
) -> list[str]:
    """To a range of ticks in `take`. Returns a note if the range is more than the take has."""
    start, stop = map(frames.number, span := take.tick_span[:2])
    for group in tracked(groups := grouped(curves)):
        group.trim(first, last)
    moving = [ticks for group in groups if (ticks := group.ticks).size > 1]
    extent = f"`{take.name}`, which has {frames.describe(*span)}"
    if groups and not moving and (frames.number(last) < start or frames.number(first) > stop):
        raise take.scene.document.error(f"{frames.describe(first, last)} lie outside {extent}{advice}")
    # Most importers take a clip's length from its keys, so some curve has to reach each end.
    if not ({first, last} <= {int(tick) for ticks in moving for tick in ticks[[0, -1]]}):
        for curve in _longest_track(take.scene, [curve for curve in curves if curve.ticks.size]):
            CurveGroup([curve]).revise(curve.keys.held_to(first, last))
    is_beyond = frames.number(first) < start or frames.number(last) > stop
    return [f"{frames.describe(first, last)} reach beyond {extent}"] if groups and is_beyond else []


def _longest_track(scene: Scene, curves: list[Curve]) -> list[Curve]:
    """The curves of one track, since three.js needs the same key times on them. Every importer reads a transform's."""

    def track_of(curve: Curve) -> SceneObject | None:
        found = scene.object_of(curve.node)
        return next(iter(found.users("AnimationCurveNode")), None) if found else None

    tracks = {curve: track for curve in curves if (track := track_of(curve))}
    longest = max(tracks, key=lambda curve: (tracks[curve].name in ("T", "R", "S"), curve.ticks.size), default=None)
    return [curve for curve, track in tracks.items() if longest and track is tracks[longest]]


def _with_parts(holders: list[SceneObject]) -> dict[SceneObject, None]:
    found, level = dict.fromkeys(holders), holders
    while level:
        parts = (part for one in tracked(level) for part in one.inputs() if part.kind in _PARTS)
        level = list(dict.fromkeys(part for part in parts if part not in found))
        found.update(dict.fromkeys(level))
    return found


def _copy(
    scene: Scene, originals: dict[SceneObject, None], members: dict[SceneObject, None]
) -> dict[SceneObject, SceneObject]:
    """The copies animate what the originals do, and take their places among `members`."""
    ids, drafts = {one: unused_id(scene) for one in originals}, []
    for one in tracked(list(originals)):
        draft = snapshot(one.node)
        values, types, _ = draft.content or NO_VALUES
        drafts.append(draft._replace(content=Content((ids[one], *values[1:]), "L" + types[1:])))
    nodes = section_of(scene, "Objects").add_drafts(drafts)
    count_objects(scene.document, nodes, 1)
    copies = {one: copy for one, copy in zip(originals, map(scene.object_of, nodes), strict=True) if copy}
    links = []
    # In the file's order, which is that of the layers.
    for link in tracked(sorted((link for one in originals for link in one.outgoing), key=attrgetter("_rank"))):
        if not (link.child and link.parent):
            continue
        if link.parent in copies or link.parent.kind not in _HOLDERS:
            cited = list(link.node.values)
            for position, end in zip(link.id_positions, (link.child, link.parent), strict=True):
                cited[position] = ids.get(end, end.id)
            links.append(Draft(None, "C", Content(tuple(cited), link.node.types.replace("I", "L")), None))
        elif link.parent in members:
            redirect(link, child=copies[link.child])
    if links:
        section_of(scene, "Connections").add_drafts(links)
    return copies
