"""Times, which a file counts in ticks."""

from typing import NamedTuple

from ..tree.document import Document
from ..tree.header import OLD_TICKS_PER_SECOND, ticks_per_second
from ..tree.node import Node
from .properties import value_start
from .settings import Settings

_TIME_NODES = ("LocalTime", "ReferenceTime", "TimeLineStartTime", "TimeLineStopTime", "Key", "KeyTime")


class Clock(NamedTuple):
    ticks_per_second: int
    frame_rate: float | None

    @property
    def ticks_per_frame(self) -> float | None:
        if self.frame_rate is None or not 1e-6 < self.frame_rate < 1e6:
            return None
        # 29.97 and its kin stand for a whole rate times 1000/1001.
        whole = round(self.frame_rate * 1.001)
        is_television = whole % 6 == 0 and whole > 0 and abs(self.frame_rate * 1.001 - whole) < 0.001
        return (
            self.ticks_per_second * 1001 / (whole * 1000) if is_television else self.ticks_per_second / self.frame_rate
        )


USUAL_CLOCK = Clock(OLD_TICKS_PER_SECOND, None)


def clock_of(document: Document) -> Clock:
    return Clock(ticks_per_second(document), Settings(document).frame_rate)


def is_time(node: Node, position: int) -> bool:
    """Whether the value at this position, or each element of the array there, is a time."""
    if node.types[position] not in "Ll":
        return False
    return bool(node.values[1] == "KTime") if value_start(node) else node.name in _TIME_NODES
