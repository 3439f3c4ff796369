"""Taking back what the journal does not hold, such as the files that a tool wrote, when the work around it fails."""

from collections.abc import Callable
from contextlib import suppress
from contextvars import ContextVar
from pathlib import Path
from typing import NamedTuple


class _Effect(NamedTuple):
    take_back: Callable[[], object]
    confirm: Callable[[], object] | None


_effects: ContextVar[list[_Effect] | None] = ContextVar("effects", default=None)

# Set while several files are worked on at once: a folder is taken back only at the end, as another may need it.
unwanted_folders: ContextVar[list[Path] | None] = ContextVar("unwanted_folders", default=None)


class AllOrNothing:
    """A `with` block. Nested ones become part of the outermost; one that fails takes back only its own effects."""

    __slots__ = ("_earlier", "_list", "_outer")

    def __enter__(self) -> None:
        self._outer = _effects.get()
        self._list = [] if self._outer is None else self._outer
        self._earlier = self._list[-1] if self._list else None
        _effects.set(self._list)

    def __exit__(self, kind: object, error: BaseException | None, traceback: object) -> None:
        while error and self._list and self._list[-1] is not self._earlier:
            with suppress(OSError):  # the first failure is the one to report
                self._list.pop().take_back()
        if self._outer is None:
            if self._list:
                settle()
            _effects.set(None)


def on_failure(take_back: Callable[[], object], *, confirm: Callable[[], object] | None = None) -> None:
    """`confirm` is called instead once the effect is there to stay."""
    with AllOrNothing():
        effects = _effects.get()
        assert effects is not None
        effects.append(_Effect(take_back, confirm))


def settle() -> None:
    """All effects so far stay, as they must once a saved file may refer to them."""
    effects = _effects.get()
    while effects:
        if confirm := effects.pop().confirm:
            with suppress(OSError):
                confirm()
