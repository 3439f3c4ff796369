"""Times, which a file counts in ticks."""

from typing import NamedTuple

from ..tree.document import Document
from ..tree.node import Node
from .properties import value_start
from .settings import Settings

_OLD_RATE, _NEW_RATE = 46_186_158_000, 141_120_000
_OLD_RATE_MARK = 127
_FIRST_HEADER_WITH_MARK = 1004
_FIRST_VERSION_WITH_NEW_RATE = 8000
_TIME_NODES = ("LocalTime", "ReferenceTime", "TimeLineStartTime", "TimeLineStopTime", "Key", "KeyTime")


class Clock(NamedTuple):
    ticks_per_second: int
    frame_rate: float | None

    @property
    def ticks_per_frame(self) -> float | None:
        if self.frame_rate is None:
            return None
        # 29.97 and its kin stand for a whole rate times 1000/1001.
        whole = round(self.frame_rate * 1.001)
        is_television = whole % 6 == 0 and whole > 0 and abs(self.frame_rate * 1.001 - whole) < 0.001
        return (
            self.ticks_per_second * 1001 / (whole * 1000) if is_television else self.ticks_per_second / self.frame_rate
        )


USUAL_CLOCK = Clock(_OLD_RATE, None)


def clock_of(document: Document) -> Clock:
    header_version, mark = (
        node.values[0] if node and node.types in ("I", "L") else None
        for node in map(
            document.find, ("FBXHeaderExtension/FBXHeaderVersion", "FBXHeaderExtension/OtherFlags/TCDefinition")
        )
    )
    if mark is not None and (header_version or 0) >= _FIRST_HEADER_WITH_MARK:
        is_old = mark == _OLD_RATE_MARK
    else:
        is_old = document.version < _FIRST_VERSION_WITH_NEW_RATE
    return Clock(_OLD_RATE if is_old else _NEW_RATE, Settings(document).frame_rate)


def is_time(node: Node, position: int) -> bool:
    """Whether the value at this position, or each element of the array there, is a time."""
    if node.types[position] not in "Ll":
        return False
    return bool(node.values[1] == "KTime") if value_start(node) else node.name in _TIME_NODES
