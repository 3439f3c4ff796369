"""The steps of optimizing in their order, and what each of them saved."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress

from ...scene.scene import Scene
from ...scene.space.units import parse_length
from ...tree.display import byte_size, counted
from ...tree.document import Document
from .dropping import drop, in_dropping_order
from .objects import remove_unused, share_images, share_meshes
from .spare_keys import remove_spare_keys

_LOSSLESS = (
    ("unused objects", remove_unused, "object"),
    ("meshes stored twice", share_meshes, "duplicate"),
    ("images stored twice", share_images, "duplicate"),
    ("keys that add nothing", remove_spare_keys, "key"),
)


class _GrownError(Exception):
    """Leaves an undo step as a failure does, which takes it back."""


class _Savings:
    """Measured on the bytes that saving would write."""

    def __init__(self, document: Document) -> None:
        self._document = document
        self._first = self._size = document.written_size()
        self.lines: dict[str, str] = {}  # by cause, for those that changed something

    @contextmanager
    def of(self, cause: str, *, may_grow: bool = False) -> Iterator[list[str]]:
        """The edits in the block are taken back if the file grows by them. The list takes details for the report."""
        revision, details = self._document.revision, list[str]()
        with suppress(_GrownError), self._document.edit(cause):
            yield details
            if revision != self._document.revision:
                if (size := self._document.written_size()) > self._size and not may_grow:
                    raise _GrownError
                told = f" ({', '.join(details)})" if details else ""
                self.lines[cause], self._size = f"{cause}: {counted(self._size - size, 'byte')}{told}", size

    def notes(self) -> list[str]:
        if not self.lines:
            return ["found nothing to save"]
        saved, sizes = self._first - self._size, f"from {byte_size(self._first)} to {byte_size(self._size)}"
        return [f"saved {counted(saved, 'byte')} ({saved / self._first:.0%}), {sizes}", *self.lines.values()]


def optimize_scene(scene: Scene, kinds: Sequence[str], tolerance: str | None) -> list[str]:
    savings, notes = _Savings(scene.document), list[str]()
    had_models = bool(kinds and scene.models)
    for kind in in_dropping_order(kinds):
        with savings.of(cause := f"dropped {kind}", may_grow=True):
            notes += drop(scene, kind)
        notes += [] if cause in savings.lines else [f"found no {kind} to drop"]
    if had_models and not scene.models:
        notes.append("no model is left, and Godot does not load such a file")
    for cause, work, noun in _LOSSLESS:
        with savings.of(cause) as details:
            details.append(counted(work(scene), noun))
    if tolerance:
        notes += _thin(scene, parse_length(tolerance) / scene.settings.usable_unit, savings)
    with savings.of("uncompressed arrays"):
        scene.document.compress_arrays()
    return savings.notes() + notes


def _thin(scene: Scene, tolerance: float, savings: _Savings) -> list[str]:
    from .thinning import Thinner

    thinner, before = Thinner(scene, tolerance), sum(take.key_count for take in scene.takes)
    with savings.of("thinned keys") as details:
        thinner.thin()
        remove_spare_keys(scene)  # from the channels that are now held still
        lost = before - sum(take.key_count for take in scene.takes)
        details += (
            f"{lost:,} of {counted(before, 'key')}",
            f"moving points by up to {scene.settings.describe_distance(thinner.error)}",
        )
    return thinner.notes
