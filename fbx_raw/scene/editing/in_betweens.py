"""Giving each in-between shape a slider of its own, for programs that know one shape to a slider."""

import numpy as np

from ...codec.arrays import Array
from ...errors import FbxError
from ..animation.building import NewTrack, add_tracks, detach
from ..animation.keys import CUBIC, LINEAR, Keys
from ..animation.tracks import Layer
from ..arrays import numbers_in, set_array
from ..meshes import BlendShapeChannel
from ..objects import SceneObject
from ..standard_properties import ANIMATED_NUMBER
from .creating import add_connection, redirect

_PERCENT = "DeformPercent"
_BOUNDED = ("C", "R", "M")  # extrapolations that stay among the values of the keys
_PROBES, _HALVINGS = 16, 40


def can_separate(channel: BlendShapeChannel) -> bool:
    """Whether each shape has its own place on the slider, and no take blends several curves for it."""
    try:
        peaks = numbers_in(channel.node, "FullWeights")
        animation = _animation_of(channel)
    except FbxError:
        return False
    is_ordered = peaks.size == len(channel.shapes) and (np.diff(peaks) > 0).all() and peaks.all()
    is_bounded = all(keys.before.mode in _BOUNDED and keys.after.mode in _BOUNDED for _, keys in animation)
    tracks = channel.tracks.get(_PERCENT, [])
    is_unblended = all(len(track.layers) == 1 and track.layers[0].is_base for track in tracks)
    return bool(is_ordered and np.isfinite(peaks).all() and is_bounded and is_unblended)


def separate_in_betweens(channel: BlendShapeChannel) -> None:
    """The channel keeps its last shape. All are keyed so that together they deform the mesh as it did."""
    scene, shapes, peaks = channel.scene, channel.shapes, numbers_in(channel.node, "FullWeights").astype(np.float64)
    knots = np.sort(np.append(peaks, 0))
    animation = [(layer, _with_crossings(keys, knots)) for layer, keys in _animation_of(channel)]
    stated = channel.node.find(_PERCENT)
    percent = channel.props.number(_PERCENT, stated.values[0] if stated and stated.types == "D" else 0)
    for track in channel.tracks.get(_PERCENT, []):
        detach(track, channel, _PERCENT)
    tracks = []
    for shape, peak in zip(shapes, peaks, strict=True):
        own: SceneObject = channel
        if shape is not shapes[-1]:
            own = scene.create("Deformer", f"{channel.name}_{peak:g}", "BlendShapeChannel")
            for deformer in channel.users("Deformer"):
                add_connection(scene, own.id, deformer.id)
            for link in scene.connections_between(shape, channel):
                redirect(link, parent=own)
        heights = 100.0 * (knots == peak)
        weight = float(_along(np.array([percent], np.float64), knots, heights)[0][0])
        own.props.set(_PERCENT, [weight], ANIMATED_NUMBER)
        (own.node.find(_PERCENT) or own.node.add(_PERCENT)).set([weight], "D")
        set_array(own.node, "FullWeights", np.array([100], np.float64), "d")
        tracks += [NewTrack(layer, own, _PERCENT, [_mapped(keys, knots, heights)]) for layer, keys in animation]
    add_tracks(tracks)


def _animation_of(channel: BlendShapeChannel) -> list[tuple[Layer, Keys]]:
    curves = [(track, track.curve(None)) for track in channel.tracks.get(_PERCENT, [])]
    return [(layer, curve.keys) for track, curve in curves if curve and curve.ticks.size for layer in track.layers]


def _along(percents: Array, knots: Array, heights: Array) -> tuple[Array, Array]:
    """The height and the slope of the line through the knots, which goes on straight beyond a last shape."""
    piece = (knots.searchsorted(percents, "right") - 1).clip(0, knots.size - 2)
    slopes = (np.diff(heights) / np.diff(knots))[piece]
    slopes[((percents < 0) & (knots[0] == 0)) | ((percents > 0) & (knots[-1] == 0))] = 0
    return heights[piece] + (percents - knots[piece]) * slopes, slopes


def _with_crossings(keys: Keys, knots: Array) -> Keys:
    """The same curve, with a key wherever it passes a knot."""
    moving = np.flatnonzero(np.isin(keys.interpolations[:-1], (LINEAR, CUBIC)))
    seconds = keys.ticks / keys.ticks_per_second
    probes = np.linspace(seconds[moving], seconds[moving + 1], _PROBES + 1, axis=1)
    is_above = keys.at(probes.ravel()).reshape(probes.shape)[..., None] > knots
    segment, probe, knot = np.nonzero(is_above[:, :-1] != is_above[:, 1:])
    early, late, starts_above = probes[segment, probe], probes[segment, probe + 1], is_above[segment, probe, knot]
    for _ in range(_HALVINGS):
        middle = (early + late) / 2
        is_before = (keys.at(middle) > knots[knot]) == starts_above
        early, late = np.where(is_before, middle, early), np.where(is_before, late, middle)
    return keys.with_keys_at(np.unique(np.rint(late * keys.ticks_per_second)).astype(np.int64).tolist())


def _mapped(keys: Keys, knots: Array, heights: Array) -> Keys:
    """No segment may pass a knot, so that each is only shifted and scaled."""
    seconds = keys.ticks / keys.ticks_per_second
    middles = keys.at((seconds + np.append(seconds[1:], seconds[-1])) / 2)
    slopes = keys.slopes * _along(middles, knots, heights)[1][:, None]
    return keys._replace(values=_along(keys.values, knots, heights)[0], slopes=slopes)
