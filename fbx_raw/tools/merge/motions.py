"""Making the character's models move in a take as their twins do in the clip."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from ...codec.arrays import Array
from ...scene.animation.curves import Curve
from ...scene.animation.fitting import Fit, fit, transform_keys
from ...scene.animation.playback import Playback
from ...scene.animation.takes import Take
from ...scene.animation.tracks import AXES, Track, numbers_of_property
from ...scene.models import Model
from ...scene.objects import SceneObject
from ...scene.space.axis_map import IDENTITY, AxisMap
from ...scene.space.decomposing import COLUMNS, LocalSpace, channels_of, locals_under
from ...scene.space.reach import Reach
from ...scene.space.transforms import NO_PARENT_SCALE, PIVOTS, affine, local_matrices, world_matrices
from .matching import Rig
from .spaces import Link

POSITION, ROTATION, SCALE = COLUMNS
SPACE_PROPERTIES = ("PreRotation", "PostRotation", *PIVOTS)
_FLAT = 1e-4  # of a value: baked curves have noise


class Transfer(NamedTuple):
    """What becomes of one model's transform. Any other of its properties keeps the character's stored value."""

    link: Link
    copied: dict[str, AxisMap]  # the properties whose tracks come, with what converts them
    fitted: list[str]  # those that get new keys


class ClipTake:
    """A take of a clip, with its tracks by object and property."""

    def __init__(self, take: Take, stack: SceneObject) -> None:
        self.take, self.layers = take, stack.inputs("AnimationLayer")
        self.tracks: dict[SceneObject, dict[str, list[SceneObject]]] = {}
        for track in dict.fromkeys(track for layer in self.layers for track in layer.inputs("AnimationCurveNode")):
            for connection in track.outgoing:
                if connection.parent_property and (owner := connection.parent):
                    self.tracks.setdefault(owner, {}).setdefault(connection.parent_property, []).append(track)

    def has_keys(self, owner: SceneObject, names: Iterable[str] | None = None) -> bool:
        own = self.tracks.get(owner, {})
        tracks = (track for name in (own if names is None else names) for track in own.get(name, ()))
        times = (curve.node.find("KeyTime") for track in tracks for curve in track.inputs("AnimationCurve"))
        return any(node and (shape := node.array_shape) and shape[1] for node in times)

    def moves(self, model: Model, name: str) -> bool:
        """Whether the property ever leaves its stored value. Many exporters key all of them."""
        if name not in self.tracks.get(model, ()):
            return False
        stored = numbers_of_property(model, name)
        tolerance = _FLAT * max(*map(abs, stored), 1.0 if name == ROTATION else 0.1)
        curves = (one.curve for track in self.take.tracks(model, name) for one in track.channels)
        if not all(curve.is_flat(tolerance) for curve in curves):
            return True
        return bool(np.abs(Playback(self.take).values(model, name, stored) - stored).max() > tolerance)

    def transfer(self, link: Link, clip: Rig, character: Rig) -> Transfer:
        source, target, own = link.source, link.target, self.tracks.get(link.source, {})
        if not link.inherits_alike and not link.is_top:
            self._check_inherited_scale(link)
        carried = {name for name in COLUMNS for model in link.between if self.moves(model, name)}
        if not carried and all(link.stored_alike.values()) and set(link.changes.values()) == {IDENTITY}:
            return Transfer(link, {name: IDENTITY for name in own if name in COLUMNS or name in SPACE_PROPERTIES}, [])
        if any(self.moves(source, name) for name in SPACE_PROPERTIES):
            carried |= {POSITION, ROTATION}
        # A bone always turns as in the clip. Anything else does only if it moves, and a skinned mesh follows its bones.
        is_bone = source in clip.bones or source in clip.holders or target in character.bones
        follows = is_bone or (
            not (target.mesh and target.mesh.skins) and bool(carried or any(self.moves(source, one) for one in COLUMNS))
        )
        transfer = Transfer(link, {}, [])
        for name, change in link.changes.items():
            is_alike = link.stored_alike[name]
            is_carried = name in carried or (name == POSITION and carried and (link.is_top or is_alike or name in own))
            if follows and is_carried:
                transfer.fitted.append(name)
            elif change and is_alike and self._can_be_copied(link, name, change):
                transfer.copied.update({name: change} if name in own else {})
            elif follows and (name == ROTATION or self._is_animated(link, name, character)):
                if change and self._can_be_copied(link, name, change):
                    transfer.copied[name] = change
                else:
                    transfer.fitted.append(name)
        return transfer

    def _is_animated(self, link: Link, name: str, character: Rig) -> bool:
        """Keys that only repeat a bone's length are no animation, but those that hold the hips in a place are."""
        is_place = name == POSITION and link.target not in character.limbs
        return (is_place and self.has_keys(link.source, [name])) or self.moves(link.source, name)

    def _can_be_copied(self, link: Link, name: str, change: AxisMap) -> bool:
        if change == IDENTITY and link.stored_alike[name]:
            return True
        tracks = self.take.tracks(link.source, name)
        if change != IDENTITY:
            channels = [channel for track in tracks for channel in track.channels]
            curves = [self.take.scene.object_of(channel.curve.node) for channel in channels]
            if any(track.is_shared for track in tracks) or any(one and one.outgoing[1:] for one in curves):
                return False
            if any(channel.axis is None for channel in channels) or (name == SCALE and tracks[1:]):
                return False
        return link.stored_alike[name] or any(map(_replaces_stored_value, tracks))

    def _check_inherited_scale(self, link: Link) -> None:
        """The ways to inherit agree under a scale of 1, and two of them under any even scale."""
        parent = link.source.parent
        assert parent
        seconds = np.linspace(*self.take.span, 16) if SCALE in self.tracks.get(parent, ()) else 0
        scales = Playback(self.take, seconds).values(parent, SCALE, numbers_of_property(parent, SCALE))
        ways = [model.props.number("InheritType") for model in (link.source, link.target)]
        if np.abs(scales - (1 if NO_PARENT_SCALE in ways else scales[:, :1])).max() > 10 * _FLAT * np.abs(scales).max():
            raise link.source.node.error("its parent is scaled, and in the character it inherits scale in another way")

    def convert_copies(self, transfer: Transfer, take: Take) -> None:
        link = transfer.link
        for name, change in transfer.copied.items():
            for track in take.tracks(link.target, name) if change != IDENTITY else ():
                track.move_channels(change, numbers_of_property(link.source, name), Curve.scale)

    def fitted(self, transfer: Transfer, take: Take, reach: Reach) -> Fit:
        """Once the tracks that come as they are have been copied to `take`."""
        link, space = transfer.link, LocalSpace.of(transfer.link.target)
        is_fitted = np.repeat([name in transfer.fitted for name in COLUMNS], len(AXES))

        def motion(seconds: Array) -> Array:
            now = channels_of(link.target, Playback(take, seconds))
            return space.matrices(np.where(is_fitted, space.channels(self._converted(link, seconds), now), now))

        return fit(link.target, take, motion, transform_keys([*link.between, link.source], self.take), reach)

    def _converted(self, link: Link, seconds: Array) -> Array:
        """The local matrices that put the target where the source is."""
        playback, own = Playback(self.take, seconds), affine(np.linalg.inv(link.own.matrix))
        if not link.is_top:
            matrices = link.outer
            for local in local_matrices([*link.between, link.source], playback):
                matrices = matrices @ local
            return np.asarray(matrices @ own)
        parent = link.target.parent
        worlds = link.outer @ world_matrices(link.source.scene, [link.source], playback)[0] @ own
        return locals_under(link.target, parent, parent.world_matrix() @ worlds if parent else worlds, Playback())


def _replaces_stored_value(track: Track) -> bool:
    axes = {channel.axis for channel in track.channels if channel.curve.ticks.size}.union(track.stated_defaults)
    return len(axes - {None}) == len(AXES) and all(layer.is_base for layer in track.layers)
