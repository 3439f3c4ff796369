"""Bringing a clip's takes into the character, naming them, and noting what stayed behind."""

import re
from collections.abc import Iterator
from contextlib import suppress

import numpy as np

from ...caching import cached_property
from ...progress import checkpoint
from ...scene.animation.building import NewTrack, add_tracks
from ...scene.animation.curves import Curve
from ...scene.animation.fitting import write_fits
from ...scene.animation.takes import Take
from ...scene.animation.tracks import AXES, Track
from ...scene.editing.copying import unused_name
from ...scene.editing.importing import copy_take
from ...scene.models import Model
from ...scene.objects import SceneObject, Slot
from ...scene.properties import ZERO
from ...scene.scene import Scene
from ...scene.space.decomposing import COLUMNS, NOISE
from ...scene.space.reach import Reach
from ...scene.space.units import is_same_rate
from ...scene.standard_properties import ANIMATED_NUMBER
from ...tree.display import counted, some_names
from ...tree.document import Document
from .matching import Rig, matched_parts, matched_shapes, refuse, unshared_bones
from .motions import POSITION, SPACE_PROPERTIES, ClipTake
from .spaces import RestPose, Spaces

# Blender puts a name that it has imported between those of the object and the layer.
_STOCK_NAME = re.compile(r"(.*\|)?(mixamo\.com|Take ?\d+|Unreal Take|Default Take|Scene)(\.\d+)?(\|.*)?|", re.I | re.S)
_SIMILAR_SIZES = (0.8, 1.25)


class _AlreadyThereError(Exception):
    """Takes back a take that has turned out to be a copy."""


class Merger:
    """Adds clips to one character."""

    @np.errstate(all="ignore")
    def __init__(self, scene: Scene) -> None:
        self._scene, self._rig = scene, Rig(scene)
        self._rest, self._names = RestPose(self._rig), set(scene.takes.names)
        self._remarks: dict[str, dict[str, None]] = {}  # each with the clips that it is about
        self._fitted: set[Model] = set()
        self._error = 0.0
        self._spaces: Spaces | None = None  # the latest that was worked out
        self._file = ""  # the name of the clip in work

    @property
    def notes(self) -> list[str]:
        notes = [f"{some_names(list(files), most=2)}: {remark}" for remark, files in self._remarks.items()]
        if self._fitted:
            distance = self._scene.settings.describe_distance(self._error)
            noun = "bone" if self._fitted <= self._rig.bones else "model"
            notes.append(f"wrote new keys for {counted(len(self._fitted), noun)}, within {distance} of the clips")
        return notes

    @cached_property
    def _reach(self) -> Reach:
        return Reach(self._scene)

    @np.errstate(all="ignore")
    def add(self, document: Document) -> None:
        clip, self._file = document.scene, document.path.name if document.path else "a clip"
        if clip.can_be_upgraded:
            clip = clip.upgraded()[0].scene
        clip.require_ids("merging takes")
        takes = []
        for take in clip.read().takes:
            found = ClipTake(take, stack) if (stack := take.scene_object) else None
            if found and any(map(found.has_keys, found.tracks)):
                takes.append(found)
            else:
                self._remark(f"passed over `{take.name}`, which has no keys")
        if not takes:
            if not clip.takes:
                self._remark("passed over, with no takes")
            return
        rig = Rig(clip)
        if not (spaces := self._spaces and self._spaces.reused_for(rig)):
            spaces = self._spaces = Spaces(RestPose(rig), self._rest)
        for one in takes:
            self._add_take(one, rig, spaces, document.path.stem if document.path else "", is_alone=len(takes) == 1)
        self._remark_on(rig, spaces)

    def _remark(self, remark: str) -> None:
        self._remarks.setdefault(remark, {})[self._file] = None

    def _remark_on(self, clip: Rig, spaces: Spaces) -> None:
        if names := [model.name for model in clip.models if model in clip.bones and model not in spaces.pairs]:
            self._remark(f"the character lacks {counted(len(names), 'bone')}: {some_names(names, most=len(names))}")
        for ratio in spaces.size_ratios:
            if not _SIMILAR_SIZES[0] <= ratio <= _SIMILAR_SIZES[1]:
                self._remark(f"the skeleton is {ratio:.3g} times the character's size, and its travel was not adjusted")
        theirs, ours = clip.scene.settings.frame_rate, self._scene.settings.frame_rate
        if theirs and ours and not is_same_rate(theirs, ours):
            self._remark(f"the keys keep their times at {theirs:g} fps, and the character has {ours:g} fps")

    def _add_take(self, source: ClipTake, clip: Rig, spaces: Spaces, stem: str, is_alone: bool) -> None:
        own_name, takes = source.take.name, self._scene.takes
        is_stock, origin = _STOCK_NAME.fullmatch(own_name), f"Merged from {self._file}"
        after_file = stem if stem and (is_alone or is_stock) else f"{stem} {own_name}".strip() or "Take"
        name = after_file if is_stock or own_name in self._names else own_name
        # The names that an earlier run can have given it. Its own may also be that of another take that is alike.
        earlier = [one for one in self._names if re.fullmatch(r"(\.\d{3,})?", one.removeprefix(after_file))]
        if own_name in self._names and takes[own_name].props.get("Description") == origin:
            earlier.append(own_name)
        if is_numbered := name in self._names:
            name = unused_name(name, self._names.__contains__)
        with suppress(_AlreadyThereError), self._scene.document.edit("Merge Take"):
            take, fitted, error = self._copy(source, clip, spaces, name)
            for other in sorted(earlier):
                if _are_alike(take, takes[other]):
                    self._remark("passed over a take that was merged before")
                    raise _AlreadyThereError
            if name == own_name != after_file:
                take.props.set("Description", [origin], ("KString", "", ""))
            if is_numbered:
                self._remark(f"another take is called `{after_file}`, so this one is `{name}`")
            self._names.add(name)
            self._fitted.update(fitted)
            self._error = max(self._error, error)

    def _copy(self, source: ClipTake, clip: Rig, spaces: Spaces, name: str) -> tuple[Take, list[Model], float]:
        """The new take, the models that got new keys in it, and the greatest error of those."""
        transfers = [source.transfer(link, clip, self._rig) for link in spaces.links]
        slots = {(link.source, name): (link.target, name) for link, copied, _ in transfers for name in copied}
        others, renamed = self._other_slots(source, clip, spaces)
        brings_keys = renamed or any(source.has_keys(owner, [name]) for owner, name in slots | others)
        keyed = (link for link in spaces.links for one in (link.source, *link.between) if source.has_keys(one, COLUMNS))
        first_keyed = None if brings_keys else next(keyed, None)
        if not (brings_keys or first_keyed):
            refuse(clip, unshared_bones(clip, self._rig, spaces.pairs))
        take = copy_take(self._scene, source.take, name, slots | others)
        add_tracks(list(_shape_tracks(source, take, renamed)))
        fits = []
        for transfer in transfers:
            source.convert_copies(transfer, take)
            if transfer.fitted:
                checkpoint()
                fits.append(source.fitted(transfer, take, self._reach))
        write_fits(fits)
        if first_keyed and not take.key_count:  # it holds the rest pose, and importers drop a take without keys
            for axis, value in zip(AXES, first_keyed.target.props.vector(POSITION), strict=True):
                take.set_curve(first_keyed.target, POSITION, axis, take.span, [value, value])
        fits = [fit for fit in fits if not fit.unchanged.all()]
        return take, [fit.space.model for fit in fits], max((fit.error for fit in fits), default=0)

    def _other_slots(
        self, source: ClipTake, clip: Rig, spaces: Spaces
    ) -> tuple[dict[Slot, Slot], list[tuple[Slot, Slot]]]:
        """For all but transforms: the tracks that come as they are, and the blend shapes that need new ones."""
        slots, renamed, lost, settled = dict[Slot, Slot](), [], [], set[Slot]()
        for shape, twins in matched_shapes(clip, self._rig):
            settled.update(shape.slots)
            if slot := next((slot for slot in shape.slots if source.has_keys(slot[0], slot[1:])), None):
                for twin in twins:
                    if slot not in slots and slot[1] == twin.slots[0][1]:
                        slots[slot] = twin.slots[0]
                    else:
                        renamed.append((slot, twin.slots[0]))
                lost += [] if twins else [shape.name]
        carriers = {model for link in spaces.links for model in link.between}
        for owner, tracks in source.tracks.items():
            is_model = isinstance(owner, Model)
            here = (
                spaces.pairs.get(owner) if isinstance(owner, Model) else matched_parts(self._rig, spaces.pairs, owner)
            )
            for name in tracks if owner not in source.layers else ():
                is_transform = is_model and (name in COLUMNS or name in SPACE_PROPERTIES)
                if (is_transform and (here or owner in carriers)) or (owner, name) in settled:
                    continue
                if here and name in here.props:
                    slots[owner, name] = here, name
                elif (here or owner not in clip.bones) and source.has_keys(owner, [name]):
                    lost.append(f"{owner.name}.{name}" if here else owner.name or owner.kind)
        if lost:
            self._remark(f"left out the animation of what the character lacks: {some_names(list(dict.fromkeys(lost)))}")
        return slots, renamed


def _shape_tracks(source: ClipTake, take: Take, slots: list[tuple[Slot, Slot]]) -> Iterator[NewTrack]:
    for (owner, name), (twin, twin_name) in slots:
        if twin_name not in twin.props:
            twin.props.append(twin_name, ANIMATED_NUMBER, [0.0])
        for layer, new_layer in zip(source.take.layers, take.layers, strict=True):
            curves = [channel.curve for channel in track.channels] if (track := layer.track(owner, name)) else []
            if curves and curves[-1].ticks.size:
                yield NewTrack(new_layer, twin, twin_name, [curves[-1].keys])


def _are_alike(first: Take, second: Take) -> bool:
    if first.tick_span != second.tick_span:
        return False
    ours, theirs = _tracks_of(first), _tracks_of(second)
    return ours.keys() == theirs.keys() and all(_play_alike(track, theirs[key]) for key, track in ours.items())


def _tracks_of(take: Take) -> dict[tuple[int, SceneObject | None, str], Track]:
    """By layer, object and property. That of a layer's own property has no object."""
    return {
        (level, None if connection.parent.kind == "AnimationLayer" else connection.parent, name): track
        for level, layer in enumerate(take.layers)
        for track in layer.tracks
        if (found := track.scene_object)
        for connection in found.outgoing
        if connection.parent and (name := connection.parent_property)
    }


def _play_alike(first: Track, second: Track) -> bool:
    ours, theirs = ({axis: curve for axis, curve, _ in track.channels} for track in (first, second))
    if ours.keys() != theirs.keys() or not np.allclose(first.defaults(ZERO), second.defaults(ZERO), NOISE, NOISE):
        return False
    return all(_have_same_keys(curve, theirs[axis]) for axis, curve in ours.items())


def _have_same_keys(first: Curve, second: Curve) -> bool:
    """A text file may have rounded the values."""
    ours, theirs = first.keys, second.keys
    old, new = (np.column_stack([one.values, one.interpolations, one.slopes, one.weights]) for one in (ours, theirs))
    return np.array_equal(ours.ticks, theirs.ticks) and np.allclose(old, new, NOISE, equal_nan=True)
