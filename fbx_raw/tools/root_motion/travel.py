"""Holding the hips over one spot of the ground, or putting a root bone under them that travels in their stead."""

from functools import partial
from itertools import count

import numpy as np

from ...caching import cached_property
from ...codec.arrays import Array
from ...errors import NoMatchError
from ...progress import tracked
from ...scene.animation.fitting import Fit, frame_ticks, key_ticks, transform_keys
from ...scene.animation.keys import CUBIC, LONGEST_FRAME, Keys
from ...scene.animation.moving import ChannelMap, Mover
from ...scene.animation.playback import Playback
from ...scene.animation.takes import Take
from ...scene.editing.reparenting import add_root_bone
from ...scene.models import Model
from ...scene.scene import Scene
from ...scene.skeletons import find_hips, is_blender_armature, is_named_root, skeletons_in
from ...scene.space.decomposing import SCALING, LocalSpace, channels_of, inverted, locals_under
from ...scene.space.reach import largest_scales
from ...scene.space.rotations import quaternions_of, rotation_matrices
from ...scene.space.transforms import affine, local_matrices, world_matrices
from ...tree.display import some_names

# Shares of the scene's size.
_STILL = 1e-4
_NEAR = 0.05
_BETWEEN_KEYS = 8e-5  # no other error adds to this one, and a baked clip is to keep its keys on its frames

_SAME_FRAME = 1e-4  # seconds
_UPSIDE_DOWN = 0.5  # the cosine of half the tilt from which a body has no clear heading


class _Path:
    """Where a model goes in the world in one take, at the times of the keys that move it."""

    def __init__(self, model: Model, take: Take) -> None:
        scene, self._model, self._take = model.scene, model, take
        self.up, self.sources = scene.settings.up_axis, transform_keys(scene.top_down([model]), take)
        ticks = np.union1d(key_ticks(take, self.sources), take.tick_span[:1]).astype(np.int64)
        if any((keys.interpolations[:-1] == CUBIC).any() for keys in self.sources):
            ticks = _with_frames(ticks, take)
        self.seconds = ticks / scene.settings.ticks_per_second
        self.worlds = scene.world_matrices([model], take, self.seconds)[0]
        if not np.isfinite(self.worlds).all():
            raise model.node.error(f"it has no finite place in `{take.name}`")
        self.start = self.worlds[ticks.searchsorted(take.tick_span.start)]
        self.ground = np.arange(3, dtype=np.int64) != self.up
        self.travel = float(np.linalg.norm((self.worlds - self.start)[:, :3, 3] * self.ground, axis=1).max())

    @cached_property
    def stride(self) -> Array:
        """Over the ground, from the take's start to its end."""
        end = self._model.world_matrix(self._take, self._take.span[1])
        return np.asarray((end - self.start)[:3, 3] * self.ground)

    def headings(self) -> Array:
        """Degrees about the up axis since the take's start. They pass evenly through a somersault."""
        axes = self.worlds[:, :3, :3] / np.maximum(np.linalg.norm(self.worlds[:, :3, :3], axis=1)[:, None], 1e-30)
        start = self.start[:3, :3] / np.maximum(np.linalg.norm(self.start[:3, :3], axis=0), 1e-30)
        sines, cosines = quaternions_of(axes @ start.T)[:, [self.up, 3]].T
        is_clear = np.hypot(sines, cosines) >= _UPSIDE_DOWN
        degrees = np.degrees(np.unwrap(2 * np.arctan2(sines, cosines)[is_clear]))
        return np.asarray(np.interp(self.seconds, self.seconds[is_clear], degrees))


def _with_frames(ticks: Array, take: Take) -> Array:
    """With the take's frames where the keys are not baked."""
    frames, rate = frame_ticks(take), take.scene.settings.ticks_per_second
    after = ticks.searchsorted(frames).clip(1, ticks.size - 1)
    since, until = (frames - ticks[after - 1]) / rate, (ticks[after] - frames) / rate
    return np.union1d(ticks, frames[(np.minimum(since, until) > _SAME_FRAME) & (since + until > LONGEST_FRAME)])


def hips_of(scene: Scene, name: str | None) -> Model:
    if name:
        models = scene.models
        found = [one for one in models if one.name == name]
        found = found or [one for one in models if one.name.rpartition(":")[2] == name]
        found = found or [
            one for one in models if name.lower() in (one.name.lower(), one.name.rpartition(":")[2].lower())
        ]
    else:
        found = find_hips(scene)
    if not found:
        cause = f"no bone is called `{name}`" if name else "it has no skeleton; name what travels with `bone` (--bone)"
        raise scene.document.error(cause, NoMatchError)
    if len(found) > 1:
        listed = some_names([one.name for one in found])
        raise scene.document.error(
            f"several bones could be the hips: {listed}; give `bone` (--bone) a name that only one has"
        )
    return found[0]


@np.errstate(all="ignore")
def remove_travel(hips: Model, takes: list[Take], keeps_sway: bool) -> list[str]:
    """Bones above the hips are held too, from the top down, so that a root bone does not walk off alone."""
    mover, changed = Mover(hips.scene), set()
    for bone in (one for one in hips.scene.top_down([hips]) if one.acts_as_bone or one is hips):
        for take in tracked(takes):
            path = _Path(bone, take)
            if keeps_sway:
                if np.linalg.norm(path.stride) > _STILL * mover.reach.size and take.span[1] > take.span[0]:
                    ends = Keys.linear(hips.scene.settings.ticks_per_second, take.span, [0.0, 1.0])
                    mover.plan(LocalSpace.of(bone), take, partial(_steadied, bone, path, ends), [*path.sources, ends])
                    changed.add(take)
            elif path.travel > _STILL * mover.reach.size:
                placement = partial(_held, bone, path)
                mover.plan(LocalSpace.of(bone), take, placement, path.sources, _holding_map(bone, take, path))
                changed.add(take)
        mover.write()
    return mover.notes if changed else [f"`{hips.name}` does not travel"]


def _held(bone: Model, path: _Path, playback: Playback) -> Array:
    drift = (world_matrices(bone.scene, [bone], playback)[0] - path.start)[:, :3, 3:] * path.ground[:, None]
    return _moved_back(bone, drift, playback)


def _steadied(bone: Model, path: _Path, shares: Keys, playback: Playback) -> Array:
    """Without the even travel from the take's start to its end."""
    return _moved_back(bone, shares.at(playback.seconds)[:, None, None] * path.stride[:, None], playback)


def _moved_back(bone: Model, drift: Array, playback: Playback) -> Array:
    """The bone's local matrices, less a shift in the world that is times by 3 by 1."""
    matrices: Array = local_matrices([bone], playback)[0]
    if parent := bone.parent:
        drift = inverted(world_matrices(bone.scene, [parent], playback)[0], parent)[:, :3, :3] @ drift
    matrices[:, :3, 3:] -= drift
    return matrices


def _holding_map(bone: Model, take: Take, path: _Path) -> ChannelMap:
    """What holds a bone whose parent is still: of its translation, only the part along the up axis goes on changing."""
    start, parent = Playback(take, take.span[0]), bone.parent
    rising = np.diag(~path.ground).astype(np.float64)
    if parent:
        above = world_matrices(bone.scene, [parent], start)[0, 0]
        rising = inverted(above, parent)[:3, :3] @ rising @ above[:3, :3]
    change = ChannelMap.of(affine(rising))
    (first,) = channels_of(bone, start)
    return change._replace(offset=first - change.linear @ first)


@np.errstate(all="ignore")
def extract_travel(hips: Model, takes: list[Take]) -> list[str]:
    mover, notes = Mover(hips.scene), []
    size, root = mover.reach.size, _existing_root(hips, mover.reach.size)
    if not root:
        names = {model.name.lower() for model in hips.scene.models}
        name = next(name for number in count() if (name := f"root{number or ''}") not in names)
        root = add_root_bone(name, _top_bones(hips), mover)
        notes.append(f"added the bone `{name}` above `{root.children[0].name}`")
    if (above := root.parent) and not is_blender_armature(above):
        notes.append(f"Unreal takes `{above.name}` for the root bone; `dissolve` takes it out")
    for take in tracked(takes):
        path = _Path(hips, take)
        headings = path.headings()
        if path.travel <= _STILL * size and np.radians(np.abs(headings).max()) <= _STILL:
            continue
        roots = hips.scene.world_matrices([root], take, path.seconds)[0]
        if _carries(root, roots, path, size):
            notes.append(f"`{root.name}` has the travel of `{take.name}` already")
        else:
            _plan_extraction(root, take, path, headings, mover)
    mover.write()
    return notes + mover.notes


def _existing_root(hips: Model, size: float) -> Model | None:
    """The highest bone above the hips, if it is named as a root or lies on the ground, and no vertex follows it."""
    top = next((one for one in hips.scene.top_down([hips])[:-1] if one.acts_as_bone), None)
    if not top or any(cluster.weights[1].any() for cluster in top.clusters):
        return None
    own, of_hips = np.abs(hips.scene.world_matrices([top, hips])[:, hips.scene.settings.up_axis, 3])
    return top if is_named_root(top) or own <= min(_NEAR * size, of_hips / 2) else None


def _top_bones(hips: Model) -> list[Model]:
    """That of the hips, and those of other skeletons that move the same skins."""
    lineage, skeletons = hips.scene.top_down([hips]), skeletons_in(hips.scene)
    skins = {top: {cluster.skin for bone in bones for cluster in bone.clusters} for top, bones in skeletons.items()}
    own = next((one for one in lineage if one in skeletons), hips)
    return [own, *(top for top in skins if top is not own and not skins[top].isdisjoint(skins.get(own, ())))]


def _carries(root: Model, roots: Array, path: _Path, size: float) -> bool:
    """Whether the root moves, and the hips stay above it but for their sway. Such a motion is made with care."""
    moves = np.ptp(roots, axis=0)
    if np.linalg.norm(moves[:3, 3]) <= _STILL * size and largest_scales(moves) <= _STILL * largest_scales(roots[0]):
        return False
    offsets = np.linalg.norm((path.worlds - roots)[:, :3, 3] * path.ground, axis=1)
    return bool(np.ptp(offsets) <= 4 * _NEAR * size and abs(offsets[-1] - offsets[0]) <= _NEAR * size)


def _plan_extraction(root: Model, take: Take, path: _Path, headings: Array, mover: Mover) -> None:
    scene = root.scene
    start = scene.world_matrices([root], take, take.span[0])[0]
    scales = channels_of(root, Playback(take, path.seconds))[:, SCALING]
    if np.ptp(scales) > _STILL * np.abs(scales).max():
        raise root.node.error(f"its scale is uneven or animated in `{take.name}`, so it cannot take the travel")
    places = np.where(path.ground, path.worlds[:, :3, 3], start[:3, 3])

    def placement(playback: Playback) -> Array:
        angles = np.interp(playback.seconds, path.seconds, headings)[:, None] * ~path.ground
        between = np.stack([np.interp(playback.seconds, path.seconds, column) for column in places.T], 1)
        return locals_under(root, root.parent, affine(rotation_matrices(angles) @ start[:3, :3], between), playback)

    times = Keys.linear(scene.settings.ticks_per_second, path.seconds, headings)
    fitted = mover.plan(LocalSpace.of(root), take, placement, [times])
    assert fitted
    for child in root.children:
        sources = [fitted.keys(0), *transform_keys([root, child], take)]
        mover.plan(LocalSpace.of(child), take, partial(_left_behind, child, fitted), sources, tolerance=_BETWEEN_KEYS)


def _left_behind(child: Model, root: Fit, playback: Playback) -> Array:
    """The child's local matrices that undo the root's new motion."""
    old, own = local_matrices([root.space.model, child], playback)
    return np.asarray(inverted(root.matrices(playback.seconds), root.space.model) @ old @ own)
