"""A take's transforms at many times, and what other values for them would do in the world."""

from collections.abc import Iterator, Sequence

import numpy as np

from ...codec.arrays import Array
from ...progress import spans
from ..models import Model
from ..objects import SceneObject
from ..properties import ONE, ZERO
from ..space.decomposing import COLUMNS, SCALING
from ..space.transforms import affine, local_matrices, world_matrices
from .playback import Playback
from .takes import Take

_MATRICES_AT_ONCE = 1 << 15
_LEVER_TIMES = 24
_NUDGE = 1e-3


class _Posed(Playback):
    """With given values in the nine channels of each model."""

    def __init__(self, take: Take, seconds: Array, channels: Array) -> None:
        super().__init__(take, seconds)
        self._channels = channels

    def values_of(self, owners: Sequence[SceneObject], name: str, static: Array) -> Array:
        return self._channels[..., COLUMNS[name]] if name in COLUMNS else super().values_of(owners, name, static)


class Samples:
    """`models` are top down, each with its box from `hulls_of`. `channels` is models by times by 9."""

    def __init__(self, take: Take, models: list[Model], hulls: Array, seconds: Array) -> None:
        self._take, self._models, self._hulls, self._seconds = take, models, hulls, seconds
        rows: dict[Model | None, int] = {model: row for row, model in enumerate(models)}
        self.parents = [rows.get(model.parent, -1) for model in models]
        self.channels, playback = np.empty((len(models), seconds.size, 9)), Playback(take, seconds)
        for name, columns in COLUMNS.items():
            static = [model.props.vector(name, ONE if columns == SCALING else ZERO) for model in models]
            self.channels[..., columns] = playback.values_of(models, name, np.array(static, float))
        self._worlds = self._posed_worlds(np.arange(seconds.size, dtype=np.int64), self.channels)

    def distances(self, times: Array, channels: Array) -> Array:
        """Models by these times: how far any point that a model holds is moved, if the channels have those values."""
        found = np.empty(channels.shape[:2])
        for span in self._spans(times):
            changes = self._posed_worlds(times[span], channels[:, span]) - self._worlds[:, times[span]]
            corners = changes.reshape(len(changes), -1, 4) @ self._hulls
            found[:, span] = _longest(corners.reshape(*changes.shape[:3], -1))
        return found

    def levers(self) -> Array:
        """Models by 9: about how far a change of 1 in a channel moves the furthest point, in the worst pose."""
        times = np.unique(np.linspace(0, self._seconds.size - 1, _LEVER_TIMES).astype(np.int64))
        channels, parents = self.channels[:, times], np.array(self.parents, np.int64)
        worlds = np.nan_to_num(self._worlds[:, times], posinf=0, neginf=0)
        worlds = affine(worlds[..., :3], worlds[..., 3])
        above = np.where(parents[:, None, None, None] < 0, np.eye(4), worlds[parents])
        nudged = (
            local_matrices(self._models, self._posed(times, channels + nudge)) for nudge in _NUDGE * np.eye(10, 9, -1)
        )
        own, corners, inverses = next(nudged), worlds @ self._hulls[:, None], np.linalg.pinv(worlds)
        # What each channel does to a point in the world, and so to the corners of all that is below its model.
        effects = np.stack([(above @ (one - own) @ inverses)[..., :3, :] / _NUDGE for one in nudged], 1)
        levers, held = np.zeros((len(parents), 9)), np.arange(len(parents), dtype=np.int64)
        holders = held
        while held.size:
            np.maximum.at(levers, holders, _longest(effects[holders] @ corners[held, None]).max(2))
            held, holders = held[parents[holders] >= 0], parents[holders][parents[holders] >= 0]
        return levers

    def _posed(self, times: Array, channels: Array) -> Playback:
        return _Posed(self._take, self._seconds[times], channels.copy())

    def _posed_worlds(self, times: Array, channels: Array) -> Array:
        """Models by times by 3 by 4."""
        worlds, scene = np.empty((*channels.shape[:2], 3, 4)), self._take.scene
        for span in self._spans(times):
            worlds[:, span] = world_matrices(scene, self._models, self._posed(times[span], channels[:, span]))[:, :, :3]
        return worlds

    def _spans(self, times: Array) -> Iterator[slice]:
        return spans(times.size, _MATRICES_AT_ONCE // len(self._models) + 1)


def _longest(columns: Array) -> Array:
    return np.asarray(np.sqrt(np.einsum("...ij,...ij->...j", columns, columns).max(-1)))
