"""The steps of retiming in their order, and the notes on them."""

from collections.abc import Sequence

import numpy as np

from ...progress import checkpoint, tracked
from ...scene.animation.groups import grouped
from ...scene.animation.takes import Take
from ...scene.animation.timing import Frames, own_curves, trim_curves
from ...scene.scene import Scene
from ...scene.settings import LATEST_TICK
from ...scene.space.units import parse_frame_rate
from ...tree.display import first_few


@np.errstate(all="ignore")  # a value that is not finite stays so
def retime_takes(
    scene: Scene,
    names: set[str],
    trim: Sequence[float] | None,
    start: float | None,
    speed: float,
    resample: str | float | None,
) -> list[str]:
    frames, resampler = Frames(scene.settings.clock), None
    notes = list(frames.notes) if trim or start else []
    if resample:
        from .resampling import Resampler

        resampler = Resampler(scene, parse_frame_rate(resample), frames.ticks_per_frame, speed)
    # Takes with one span change alike, and so can go on sharing curves.
    by_span: dict[tuple[float, float], list[Take]] = {}
    new_spans: dict[Take, tuple[int, int]] = {}
    for take in scene.takes:
        if take.name in names:
            by_span.setdefault(take.tick_span[:2], []).append(take)
    for done, (span, takes) in enumerate(by_span.items()):
        checkpoint(done, len(by_span))
        first, last = frames.tick_range(*trim) if trim else map(round, span)
        new_first = first if start is None else frames.tick(start)
        new_span = new_first, new_first + round((last - first) / speed)
        if new_span[1] > LATEST_TICK:
            raise scene.document.error(f"`{takes[0].name}` would end beyond the times that a file can hold")
        if not (trim or resampler or speed != 1 or new_first != first):
            continue
        curves = own_curves(takes)
        if trim:
            notes += trim_curves(
                curves, first, last, takes[0], frames, "; `take` chooses one take" if len(names) > 1 else ""
            )
        for group in tracked(grouped(curves)) if speed != 1 or new_first != first else ():
            group.retime(first, new_first, speed)
        if resampler:
            new_span = resampler.resample(takes, curves, *new_span)
        for take in takes if new_span != span else ():
            take.set_tick_span(*new_span)
            new_spans[take] = new_span
    notes += _span_notes(new_spans, Frames(scene.settings.clock))
    return notes + (resampler.notes(len(scene.takes) - len(names)) if resampler else [])


def _span_notes(spans: dict[Take, tuple[int, int]], frames: Frames) -> list[str]:
    by_span: dict[str, list[str]] = {}
    for take, span in spans.items():
        by_span.setdefault(frames.describe(*span), []).append(f"`{take.name}`")
    notes = [
        f"{first_few(names, 5)} now {'have' if len(names) > 1 else 'has'} {span}" for span, names in by_span.items()
    ]
    return notes + frames.length_notes(stop - start for start, stop in spans.values())
