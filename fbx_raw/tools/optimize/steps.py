"""The steps of optimizing in their order, and what each of them saved."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial

from ...scene.scene import Scene
from ...tree.display import byte_size, counted
from ...tree.document import Document
from .objects import remove_unused, share_images, share_meshes
from .spare_keys import remove_spare_keys

_LAST = ("nulls",)  # since dropping other kinds can leave some empty


class _NoGain(Exception):  # noqa: N818
    """Leaves an undo step as a failure does, which takes it back."""


class _Savings:
    """Measured on the bytes that saving would write."""

    def __init__(self, document: Document) -> None:
        self._document = document
        self._first = self._size = document.written_size()
        self._lines: list[str] = []

    def step(self, cause: str, work: Callable[[], int | None], noun: str = "", is_asked_for: bool = False) -> bool:
        """Returns whether the work changed anything. Unless it `is_asked_for`, it is taken back if the file grows."""
        with suppress(_NoGain), self._document.edit(cause):
            revision, count = self._document.revision, work()
            if revision == self._document.revision:
                return False
            if (size := self._document.written_size()) > self._size and not is_asked_for:
                raise _NoGain
            self._lines.append(
                f"{cause}: {counted(self._size - size, 'byte')}" + (f" ({counted(count, noun)})" if count else "")
            )
            self._size = size
            return True
        return False

    def notes(self) -> list[str]:
        if not self._lines:
            return ["found nothing to save"]
        saved, sizes = self._first - self._size, f"from {byte_size(self._first)} to {byte_size(self._size)}"
        return [f"saved {counted(saved, 'byte')} ({saved / self._first:.0%}), {sizes}", *self._lines]


def optimize_scene(scene: Scene, kinds: Sequence[str]) -> list[str]:
    savings, notes = _Savings(scene.document), list[str]()
    for kind in sorted(dict.fromkeys(kinds), key=_LAST.__contains__):
        from .dropping import drop

        if not savings.step(f"dropped {kind}", lambda kind=kind: notes.extend(drop(scene, kind)), is_asked_for=True):  # type: ignore[misc]
            notes.append(f"found no {kind} to drop")
    savings.step("unused objects", partial(remove_unused, scene), "object")
    savings.step("meshes stored twice", partial(share_meshes, scene), "duplicate")
    savings.step("images stored twice", partial(share_images, scene), "duplicate")
    savings.step("keys that add nothing", partial(remove_spare_keys, scene), "key")
    savings.step("uncompressed arrays", scene.document.compress_arrays)
    return savings.notes() + notes
