"""Changing the properties of many objects in one way, together with their animation."""

from collections.abc import Callable, Iterable, Sequence
from itertools import compress

import numpy as np

from ...codec.arrays import Array
from ...progress import tracked
from ..animation.tracks import Track
from ..objects import SceneObject
from ..properties import ONE, ZERO
from ..property_table import PropertyTable
from ..space.axis_map import IDENTITY, AxisMap, Vector, scaled
from ..space.rotations import NOISE_DEGREES, angles_of, rotation_matrices
from ..standard_properties import NUMBER, SWITCH, VECTOR, Head
from .tracks import TrackChanges, are_layered, constant_of, flattens


class Editor:
    """Edits objects that share a template. Arrays have a row for each object."""

    def __init__(
        self, objects: Sequence[SceneObject], changes: TrackChanges, table: PropertyTable | None = None
    ) -> None:
        self.objects, self._changes = objects, changes
        self.table = table or PropertyTable([one.props for one in tracked(objects)])
        self._animated: dict[str, dict[int, list[Track]]] = {}  # by property and row
        for row, one in enumerate(tracked(objects)):
            for name, tracks in one.tracks.items():
                self._animated.setdefault(name, {})[row] = tracks

    def where(self, chosen: Array) -> "Editor | None":
        """An editor of the chosen objects, or None if there are none."""
        if chosen.all():
            return self
        objects = list(compress(self.objects, chosen.tolist()))
        return Editor(objects, self._changes, self.table.where(chosen)) if objects else None

    def refuse(self, chosen: Array, cause: str) -> None:
        if chosen.any():
            raise self.objects[int(chosen.argmax())].node.error(cause)

    def refuse_resampling(self, chosen: Array, name: str) -> None:
        self.refuse(chosen, f"its {name} is animated, and cannot be converted without resampling")

    def is_absent(self, name: str) -> bool:
        """True proves the vector zero for all objects at all times."""
        return name not in self._animated and self.table.shared(name) == ZERO

    def are_animated(self, name: str) -> Array:
        return self._marked(self._animated.get(name, ()))

    def are_layered(self, name: str) -> Array:
        animated = self._animated.get(name, {})
        return self._marked(row for row, tracks in animated.items() if are_layered(tracks))

    def are_flattened(self) -> Array:
        """Scaled to a plane or a line, at rest or at a key."""
        is_zero = self.table.vectors("Lcl Scaling", ONE) == 0
        rows = (row for row, track in self._tracks_of("Lcl Scaling") if flattens(track))
        are_flat: Array = self._marked(rows) | (is_zero.any(1) & ~is_zero.all(1))
        return are_flat

    def are_moving(self, name: str) -> Array:
        """Where not, each take holds the vector at one value, so that any function of it can be applied."""
        is_moving = self.are_layered(name)
        for row, tracks in tracked(list(self._animated.get(name, {}).items())):
            static = self.table.rows[row].vector(name)
            is_moving[row] = is_moving[row] or not all(constant_of(track, static) for track in tracks)
        return is_moving

    def put(self, name: str, numbers: Sequence[float] | Array, usual: Vector, head: Head) -> None:
        """A row for each object, or one for all. Nothing is written where the property already comes to it."""
        old = self.table.vectors(name, usual)
        self._write(name, old, np.full(old.shape, numbers, float), head)

    def map(self, name: str, change: AxisMap, usual: Vector = ZERO) -> None:
        shared = self.table.shared(name, usual)
        if shared and name not in self._animated and (shared == ZERO or change.of(shared) == shared):
            return
        old = self.table.vectors(name, usual)
        if change != IDENTITY:
            self._write(name, old, change.of_points(old), VECTOR)
        for row, track in self._tracks_of(name):
            self._changes.map(track, change, old[row].tolist())

    def scale(self, name: str, factor: float, usual: float = 0) -> None:
        """With no `usual` value, a property that the file does not state stays so."""
        if factor == 1:
            return
        if self.table.shared(name, (usual,)) != (0,):
            old = self.table.vectors(name, (usual,))
            self._write(name, old, scaled(old, factor), NUMBER)
        for _, track in self._tracks_of(name):
            self._changes.scale(track, factor)

    def replace(self, name: str, function: Callable[[Array], Array]) -> None:
        if name in self._animated:
            self.refuse_resampling(self.are_moving(name), name)
        old = self.table.vectors(name)
        self._write(name, old, function(old), VECTOR)
        constants = [(track, constant_of(track, old[row].tolist())) for row, track in self._tracks_of(name)]
        if constants:
            new = function(np.array([values for _, values in constants], float)).tolist()
            for (track, _), values in zip(tracked(constants), new, strict=True):
                self._changes.set_constant(track, values)

    def turn_angles(self, name: str, outer: AxisMap, inner: AxisMap, noise: float = NOISE_DEGREES) -> None:
        """XYZ angles of a rotation from the space that `inner` changes to the one that `outer` does."""
        outer, inner = outer.turn, inner.turn

        def turned(angles: Array) -> Array:
            # A turn about one axis stays one, of any size.
            new, is_mixed = inner.of_points(angles), ((angles != 0).sum(1) > 1) | (outer != inner)
            if is_mixed.any():
                new[is_mixed] = angles_of(outer.matrix @ rotation_matrices(angles[is_mixed]) @ inner.matrix.T, noise)
            return new

        if outer != inner or not (inner == IDENTITY or self.is_absent(name)):
            self.replace(name, turned)

    def map_by_axis(self, pattern: str, change: AxisMap, usual: float = 0, head: Head = SWITCH) -> None:
        """Three properties, whose names have X, Y and Z at the `{}`."""
        if change != IDENTITY:
            self.replace_columns([pattern.format(letter) for letter in "XYZ"], change.of_points, usual, head)

    def replace_columns(self, names: list[str], function: Callable[[Array], Array], usual: float, head: Head) -> None:
        """Properties of one number that trade places. Their animation stays."""
        old = self.table.columns(names, usual)
        if old.any():
            new = function(old)
            for column in (new != old).any(0).nonzero()[0].tolist():
                self._write(names[column], old[:, column, None], new[:, column, None], head)

    def _write(self, name: str, old: Array, new: Array, head: Head) -> None:
        (changed,) = (new != old).any(1).nonzero()
        if changed.size:
            self.table.names.add(name)
            rows, head = self.table.rows, (name, "", "A") if name.startswith("Lcl ") else head
            for row, numbers in zip(tracked(changed.tolist()), new[changed].tolist(), strict=True):
                rows[row].set(name, numbers, head)

    def _tracks_of(self, name: str) -> Iterable[tuple[int, Track]]:
        return tracked([(row, track) for row, tracks in self._animated.get(name, {}).items() for track in tracks])

    def _marked(self, rows: Iterable[int]) -> Array:
        is_marked = np.zeros(len(self.objects), bool)
        is_marked[list(rows)] = True
        return is_marked
