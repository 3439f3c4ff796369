"""Blender's sliders and color pickers, which hold 32-bit numbers and report every move of the mouse."""

import math
import time
from collections.abc import Callable, Sequence

from ...codec.types import fit
from ...tree.document import Document

_LARGEST_SINGLE = 3.4e38


def as_singles(numbers: Sequence[float]) -> list[float]:
    """The numbers as Blender's fields hold them. A field would cut the many decimals of a tiny negative one."""
    shown = (round(one, 3) + 0.0 if -0.001 < one < 0 else one if one == one else 0.0 for one in numbers)
    return [fit(max(-_LARGEST_SINGLE, min(one, _LARGEST_SINGLE)), "F") for one in shown]


def _is_untouched(shown: float, picked: float) -> bool:
    """Tabbing through a field enters its number with six decimals. A whole number is taken as meant."""
    return picked == shown or (picked != round(picked, 0) and math.isclose(picked, shown, rel_tol=0, abs_tol=6e-7))


class Drag:
    """The moves of one field make one undo step, and a number that the field only rounded keeps its exact value."""

    def __init__(self, document: Document) -> None:
        self._document = document
        self._latest: tuple[str, int] | None = None  # the field, and the document's revision after its last move
        self._time = 0.0
        self._original: Sequence[float] = ()
        self._has_step = False

    def move(
        self,
        field: str,
        picked: Sequence[float],
        read: Callable[[], Sequence[float]],
        write: Callable[[list[float]], object],
        longest_pause: float = math.inf,
    ) -> None:
        """A move that comes more than `longest_pause` seconds after the last one is a new undo step."""
        document = self._document
        if self._latest != (field, document.revision):
            self._original = read()
        elif self._has_step and document.modified and time.monotonic() - self._time <= longest_pause:
            document.retract()
        numbers = [
            old if _is_untouched(shown, new) else float(f"{new:.7g}")
            for old, shown, new in zip(self._original, as_singles(self._original), picked, strict=True)
        ]
        steps = len(document.steps)
        if numbers != list(read()):
            write(numbers)
        self._latest, self._time = (field, document.revision), time.monotonic()
        self._has_step = len(document.steps) > steps
