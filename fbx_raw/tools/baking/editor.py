"""Changing an object's properties together with their animation."""

from collections.abc import Callable, Sequence

from ...scene.axis_map import IDENTITY, AxisMap, Vector, scaled
from ...scene.effective import ZERO, Effective
from ...scene.rotations import angles_of, rotation_matrix
from .stating import NUMBER, SWITCH, VECTOR, Head, state
from .tracks import Tracks


class Editor:
    def __init__(self, properties: Effective, tracks: Tracks) -> None:
        self.properties = properties
        self.tracks = tracks
        self.animated = tracks.of(properties.owner)

    def put(self, name: str, numbers: Sequence[float], usual: Sequence[float], head: Head) -> None:
        """Nothing is written if that is what the property already comes to."""
        if self.properties.vector(name, tuple(usual)) != tuple(numbers):
            state(self.properties, name, numbers, (name, "", "A") if name.startswith("Lcl ") else head)

    def map(self, name: str, change: AxisMap, usual: Vector = ZERO) -> None:
        old = self.properties.vector(name, usual)
        if change != IDENTITY and old != ZERO:
            self.put(name, change.of(old), usual, VECTOR)
        for track in self.animated.get(name, ()):
            self.tracks.map(track, change, old)

    def scale(self, name: str, factor: float, usual: float | None = None) -> None:
        """With no `usual` value, a property that the file does not state stays so."""
        if factor == 1:
            return
        if usual is not None or self.properties.node(name):
            self.put(name, [scaled(self.properties.number(name, usual or 0), factor)], [usual or 0], NUMBER)
        for track in self.animated.get(name, ()):
            self.tracks.scale(track, factor)

    def is_still(self, name: str, usual: Vector = ZERO) -> bool:
        """Whether each take holds the vector at one value, so that any function of it can be applied."""
        if name not in self.animated:
            return True
        tracks, static = self.animated[name], self.properties.vector(name, usual)
        return not self.tracks.are_layered(tracks) and all(self.tracks.constant(track, static) for track in tracks)

    def replace(self, name: str, function: Callable[[Vector], Vector]) -> None:
        if not self.is_still(name):
            raise self.properties.owner.error(f"its {name} is animated, and cannot be converted without resampling")
        old = self.properties.vector(name)
        self.put(name, function(old), ZERO, VECTOR)
        for track in self.animated.get(name, ()):
            self.tracks.set_constant(track, function(self.tracks.constant(track, old) or old))

    def turn_angles(self, name: str, outer: AxisMap, inner: AxisMap, noise: float = 1e-10) -> None:
        """XYZ angles of a rotation from the space that `inner` changes to the one that `outer` does."""
        outer, inner = outer.turn, inner.turn

        def turned(angles: Vector) -> Vector:
            if outer == inner and angles.count(0) >= 2:  # a turn about one axis stays one, of any size
                return inner.of(angles)
            return angles_of(outer.matrix @ rotation_matrix(angles) @ inner.matrix.T, noise)

        is_absent = self.properties.vector(name) == ZERO and name not in self.animated
        if outer != inner or not (inner == IDENTITY or is_absent):
            self.replace(name, turned)

    def map_by_axis(self, pattern: str, change: AxisMap, usual: float = 0, head: Head = SWITCH) -> None:
        """Three properties, whose names have X, Y and Z at the `{}`."""
        names = [pattern.format(letter) for letter in "XYZ"]
        old = [self.properties.number(name, usual) for name in names]
        if change != IDENTITY and any(old):
            for name, value in zip(names, change.of(old), strict=True):
                self.put(name, [value], [usual], head)
