"""New takes from ranges of frames of the active one."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from ...errors import NoMatchError
from ...progress import checkpoint, tracked
from ...scene.animation.groups import grouped
from ...scene.animation.timing import Frames, own_curves, trim_curves
from ...scene.scene import Scene


@np.errstate(all="ignore")  # a value that is not finite stays so
def cut_takes(scene: Scene, cuts: Sequence[Sequence[Any]]) -> list[str]:
    """Returns notes. A new take starts at 0, since Godot and three.js begin a later one with a pause."""
    scene.require_ids("cutting a take")
    if not scene.takes:
        raise scene.document.error("it has no take to cut from", NoMatchError)
    # As importers do, where the file marks none.
    source, clock = scene.takes.active or scene.takes[0], scene.settings.clock
    frames = Frames(clock)
    notes = list(frames.notes)
    if not any(track.channels for layer in source.layers for track in layer.tracks):
        raise scene.document.error(f"its active take, `{source.name}`, has no keys; `keep` the one to cut from first")
    for done, (name, *numbers) in enumerate(cuts):
        checkpoint(done, len(cuts))
        first, last = frames.tick_range(*numbers)
        curves = own_curves([scene.takes.add(name, 0, (last - first) / clock.ticks_per_second, source.layers)])
        notes.append(f"`{name}` has {frames.describe(first, last)} of `{source.name}`, and starts at frame 0")
        notes += trim_curves(curves, first, last, source, frames)
        for group in tracked(grouped(curves)):
            group.retime(first, 0)
    return notes + frames.length_notes(frames.tick(last) - frames.tick(first) for _, first, last in cuts)
