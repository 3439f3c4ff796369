"""An array as pages of rows, with its range, and raw bytes as rows of hexadecimal."""

from typing import NamedTuple

from ...progress import spans
from ...scene.editing.typed_values import assign_text, parse_value
from ...scene.settings import Clock, is_time
from ...tree import display
from ...tree.node import Node
from ..labels import rounded, rounded_to_fit, seconds_and_frames, time_text

ROWS_PER_PAGE = 8
BYTES_PER_ROW = 8
BYTES_PER_PAGE = ROWS_PER_PAGE * BYTES_PER_ROW

_ELEMENTS_AT_ONCE = 1 << 17


class ArrayRow(NamedTuple):
    number: int
    cells: list[tuple[int, str]]  # each element's index, and its text, rounded


def array_rows(node: Node, span: slice, width: int, characters: int, clock: Clock) -> list[ArrayRow]:
    """`characters` is the room in a cell."""
    are_times = is_time(node, 0)
    room = min(characters, 9 if node.types == "f" else 16)  # further digits would be noise
    cells = [
        (index, time_text(element, clock) if are_times else rounded_to_fit(element, room))
        for index, element in enumerate(node.values[0][span].tolist(), span.start)
    ]
    return [ArrayRow(cells[at][0] // width, cells[at : at + width]) for at in range(0, len(cells), width)]


def element_text(node: Node, index: int) -> str:
    """The element with all its digits."""
    return display.plain(node.values[0][index].item(), node.types)


def enter_element(node: Node, index: int, text: str) -> None:
    parse_value(node, text, "D")  # refuses `2,5`, which would be two elements
    assign_text(node, text, index)


class Statistics(NamedTuple):
    limits: tuple[float, ...]  # the least and greatest finite element, if there is one
    non_finite: int
    first_non_finite: int


def range_text(node: Node, statistics: Statistics, clock: Clock) -> str:
    if is_time(node, 0):
        return " to ".join(f"{seconds_and_frames(int(limit), clock)[0]} s" for limit in statistics.limits) or "none"
    return " to ".join(map(rounded, statistics.limits)) or "none"


def statistics_of(node: Node) -> Statistics:
    import numpy as np

    array = node.values[0]
    limits, non_finite, first = [], 0, 0
    for span in spans(array.size, _ELEMENTS_AT_ONCE):
        part = array[span]
        is_finite = np.isfinite(part)
        if not is_finite.all():
            first = first if non_finite else span.start + int(is_finite.argmin())
            part = part[is_finite]
            non_finite += is_finite.size - part.size
        if part.size:
            limits += [part.min().item(), part.max().item()]
    return Statistics((min(limits), max(limits)) if limits else (), non_finite, first)


class HexRow(NamedTuple):
    offset: str
    digits: str
    characters: str


def hex_rows(data: bytes, span: slice) -> list[HexRow]:
    rows = []
    for offset in range(span.start, span.stop, BYTES_PER_ROW):
        part = data[offset : offset + BYTES_PER_ROW]
        characters = "".join(chr(byte) if 32 <= byte < 127 else "." for byte in part)
        rows.append(HexRow(str(offset), part.hex(" "), characters))
    return rows
