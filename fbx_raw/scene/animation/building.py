"""Adding many tracks and curves in one pass, and replacing the curves of a track."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from ...codec.arrays import fit_array
from ...codec.records import Content, Draft, Entry, Value
from ...progress import tracked
from ...tree.loading.collector import collector_paused
from ..editing.creating import section_of, unused_id
from ..editing.definitions import count_objects
from ..objects import ObjectId, SceneObject
from ..scene import Scene
from ..standard_properties import ANIMATED_NUMBER
from .curves import EXTRAPOLATIONS, stored_arrays
from .keys import Extrapolation, Keys
from .tracks import AXES, DEFAULT_NAMES, KEY_VERSION, Layer, Track, track_name


class NewTrack(NamedTuple):
    layer: Layer
    owner: SceneObject
    property: str
    curves: Sequence[Keys]  # for X, Y and Z, or for the property's one number; each has a key


def add_tracks(tracks: Sequence[NewTrack]) -> None:
    """For properties that have no track in that layer yet."""
    if not tracks:
        return
    scene = tracks[0].owner.scene
    scene.require_ids("adding animation")
    objects, connections, rate = [], [], scene.settings.ticks_per_second
    with collector_paused():
        for layer, owner, property, curves in tracked(tracks):
            track_id = unused_id(scene)
            channels = dict(zip(DEFAULT_NAMES if len(curves) > 1 else [f"d|{property}"], curves, strict=True))
            defaults: list[Entry] = [
                _draft("P", "SSSSD", name, *ANIMATED_NUMBER, float(keys.values[0])) for name, keys in channels.items()
            ]
            head = _draft("AnimationCurveNode", "LSS", track_id, f"AnimCurveNode::{track_name(property)}", "")
            objects.append(head._replace(children=[_draft("Properties70", "")._replace(children=defaults)]))
            connections.append(_draft("C", "SLL", "OO", track_id, layer.node.values[0]))
            connections.append(_connection(track_id, owner.id, property))
            for name, keys in channels.items():
                curve_id = unused_id(scene)
                objects.append(_curve(curve_id, keys, rate))
                connections.append(_connection(curve_id, track_id, name))
        _add(scene, objects, connections)


def replace_curves(track: Track, curves: Mapping[int, Keys]) -> None:
    """By axis. A curve that other channels use too stays theirs."""
    scene, objects, connections = track.scene, [], []
    for axis, keys in curves.items():
        if axis in track.stated_defaults:
            track.props.set(DEFAULT_NAMES[axis], [float(keys.values[0])])
        links = [one.connection for one in track.channels if one.axis == axis and one.connection]
        if (curve := track.curve(AXES[axis])) and (last := links[-1].child) and len(last.outgoing) == 1:
            curve.keys = keys
            continue
        for link in links:
            link.node.remove()
        curve_id = unused_id(scene)
        objects.append(_curve(curve_id, keys, scene.settings.ticks_per_second))
        connections.append(_connection(curve_id, track.node.values[0], DEFAULT_NAMES[axis]))
    if objects:
        _add(scene, objects, connections)


def detach(track: Track, owner: SceneObject, property: str) -> None:
    """End the track's hold on a property. It is deleted if it animates nothing else."""
    if len(track.layers) > 1:
        raise track.node.error("it is in several layers, so it cannot be changed for one of them")
    if track.is_shared and (shared := track.scene_object):
        track.scene.disconnect(shared, owner, property)
    else:
        track.scene.delete([track.node])


def _add(scene: Scene, objects: list[Draft], connections: list[Draft]) -> None:
    with scene.document.edit("Add Tracks"):
        count_objects(scene.document, section_of(scene, "Objects").add_drafts(objects), 1)
        section_of(scene, "Connections").add_drafts(connections)


def _curve(curve_id: int, keys: Keys, ticks_per_second: int) -> Draft:
    parts: list[Entry] = [_draft("Default", "D", float(keys.values[0])), _draft("KeyVer", "I", KEY_VERSION)]
    parts += [_draft(name, code, fit_array(array, code)) for name, array, code in stored_arrays(keys, ticks_per_second)]
    for name, end in zip(EXTRAPOLATIONS, (keys.before, keys.after), strict=True):
        if end != Extrapolation():
            stated: list[Entry] = [_draft("Type", "C", end.mode), _draft("Repetition", "I", end.cycles)]
            parts.append(_draft(name, "")._replace(children=stated))
    return _draft("AnimationCurve", "LSS", curve_id, "AnimCurve::", "")._replace(children=parts)


def _connection(child: int, parent: ObjectId | None, property: str) -> Draft:
    return _draft("C", "SLLS", "OP", child, parent, property)


def _draft(name: str, types: str, *values: Value) -> Draft:
    return Draft(None, name, Content(values, types), None)
