"""Keeping the preview's labels from covering each other."""

from collections.abc import Iterable
from typing import NamedTuple


class Caption(NamedTuple):
    """In pixels."""

    left: int
    bottom: int
    width: int


def kept_apart(captions: Iterable[Caption], height: int) -> list[Caption]:
    """Each moves up or down just far enough to clear those before it."""
    placed: list[Caption] = []
    for left, bottom, width in captions:
        taken = [other.bottom for other in placed if -width < left - other.left < other.width]
        levels = [bottom, *(level + step for level in taken for step in (height, -height))]
        free = [level for level in levels if all(abs(level - other) >= height for other in taken)]
        _, nearest = min((abs(level - bottom), level) for level in free)
        placed.append(Caption(left, nearest, width))
    return placed
