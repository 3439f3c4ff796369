"""When takes start and end, and how their keys lie."""

import math
from collections.abc import Iterator
from functools import partial
from itertools import islice

import numpy as np

from ....progress import tracked
from ....tree.display import counted
from ...animation.curves import Curve
from ...animation.groups import grouped
from ...animation.keys import LINEAR, Keys
from ...animation.takes import Take
from ...animation.timing import Frames
from ...arrays import middle
from ...scene import Scene
from ...space.units import FRAME_RATES
from .. import Fault
from ..effects import Cure

_UNREAL_RATE = 30
_SAMPLED_CURVES = 12  # in a baked take, all that move have the same times
_BAKED_KEYS = 8
_ROUNDING = 0.05  # of a frame: adding the rest of one for this little would make a loop stutter
_STRAIGHT = 0.02  # of a curve's range, a quarter of the way between two keys


def time_faults(scene: Scene, target: str | None) -> Iterator[Fault]:
    frames, played = Frames(scene.settings.clock), 0
    for take in tracked(list(scene.takes)):
        if not any(curve.ticks.size for curve in _curves_of(take)):
            yield _fault("empty-take", take, "nothing moves in it", Cure("Drop the Take", "takes", {"drop": take.name}))
            continue
        played += 1
        yield from _span_faults(take, frames)
        if (rate := _rate_of_keys(take)) and rate > 1.2 * (scene.settings.frame_rate or math.inf):
            text = f"it has {rate:g} keys a second, and the file states {scene.settings.frame_rate:g} fps"
            yield _fault("fine-keys", take, text, Cure(f"State {rate:g} fps", "fix", {"fps": round(rate, 3)}))
        if len(layers := take.layers) > 1 and (count := sum(bool(layer.tracks) for layer in layers)) > 1:
            yield _fault("layered-take", take, f"it has {count:,} layers")
    if played > 1:
        yield Fault("several-takes", None, f"it has {played:,} takes")


def curved_keys(scene: Scene, target: str | None) -> Iterator[Fault]:
    rate = round(scene.settings.frame_rate or 0, 3) or _UNREAL_RATE
    for take in tracked(list(scene.takes)):
        if any(_is_curved(group.keys, 1.5 / rate) for group in tracked(grouped(_curves_of(take)))):
            cure = Cure("Put a Key on Every Frame", "retime", {"take": take.name, "resample": rate})
            yield _fault("curved-keys", take, "it does not move evenly between its keys", cure)


def _span_faults(take: Take, frames: Frames) -> Iterator[Fault]:
    (start, stop, is_from_keys), rate = take.tick_span, take.scene.settings.ticks_per_second
    first, length, seconds = frames.number(start), frames.number(stop - start), stop / rate - start / rate
    if is_from_keys:
        fault = _fault("take-without-length", take, f"its keys span {seconds:.3g} s")
        yield fault._replace(mend=partial(take.set_tick_span, round(start), round(stop)))
    # Many programs count frames from 1. Those that show the pause also play the keys before the stated start.
    if first > 1 and (earliest := min(first, frames.number(_first_moving_tick(take)))) > 1:
        cure = Cure("Start at Frame 0", "retime", {"take": take.name, "start": first - earliest})
        yield _fault("late-take", take, f"it starts at frame {earliest:g}", cure)
    if not length.is_integer():
        whole = max(math.ceil(length - _ROUNDING), 1)
        cure = Cure("End on a Whole Frame", "retime", {"take": take.name, "trim": (first, first + whole)})
        yield _fault("part-frame-take", take, f"it lasts {length:g} frames", cure)
    elif not (sampled := round(seconds * _UNREAL_RATE, 3)).is_integer():
        cure = Cure("Resample at 30 fps", "retime", {"resample": _UNREAL_RATE})
        yield _fault("part-frame-take/30", take, f"its {counted(int(length), 'frame')} would be {sampled:g}", cure)


def _curves_of(take: Take) -> Iterator[Curve]:
    return (channel.curve for layer in take.layers for track in layer.tracks for channel in track.channels)


def _first_moving_tick(take: Take) -> float:
    moving = (curve for curve in _curves_of(take) if curve.ticks.size and not curve.is_flat(0))
    return min((int(curve.ticks[0]) for curve in moving), default=take.tick_span[0])


def _rate_of_keys(take: Take) -> float | None:
    """If its curves are baked, and at one of the usual frame rates."""
    baked = (
        times for curve in islice(_curves_of(take), 20 * _SAMPLED_CURVES) if (times := curve.times).size >= _BAKED_KEYS
    )
    steps = [np.diff(times) for times in islice(baked, _SAMPLED_CURVES)]
    if not steps or not (step := middle(np.concatenate(steps))) > 0:
        return None
    rate = min(FRAME_RATES.values(), key=lambda rate: abs(rate * step - 1))
    return rate if abs(rate * step - 1) < 1e-4 else None


def _is_curved(keys: Keys, shortest: float) -> bool:
    """Between keys that are a frame apart, nobody sees how a curve goes."""
    times = keys.ticks / keys.ticks_per_second
    (gaps,) = ((keys.interpolations[:-1] != LINEAR) & (np.diff(times) > shortest)).nonzero()
    if not gaps.size:
        return False
    values = keys.values.reshape(-1, times.size)
    straight = 0.75 * values[:, gaps] + 0.25 * values[:, gaps + 1]
    misses = np.abs(keys.at(0.75 * times[gaps] + 0.25 * times[gaps + 1]) - straight)
    return bool((misses > np.maximum(_STRAIGHT * np.ptp(values, axis=1, keepdims=True), 1e-3)).any())


def _fault(code: str, take: Take, text: str, cure: Cure | None = None) -> Fault:
    return Fault(code, take.node, text, name=take.name, cure=cure)
