"""Directions, and the frame that three of them make."""

import re
from typing import NamedTuple

from ...errors import FbxError

# The header properties for up, front and right, in this order; each has a twin that ends in `Sign`.
AXIS_PROPERTIES = ("UpAxis", "FrontAxis", "CoordAxis")


class Direction(NamedTuple):
    axis: int  # 0 X, 1 Y, 2 Z
    sign: int

    def __str__(self) -> str:
        return ("+" if self.sign > 0 else "-") + "XYZ"[self.axis]


class Frame(NamedTuple):
    up: Direction
    front: Direction  # where a model faces
    right: Direction  # of someone who looks at its front

    @property
    def is_right_handed(self) -> bool:
        return self == right_handed(self.up, self.front)


DIRECTIONS = [Direction(axis, sign) for axis in range(3) for sign in (1, -1)]
USUAL_FRAME = Frame(Direction(1, 1), Direction(2, 1), Direction(0, 1))


def parse_direction(text: str) -> Direction:
    match = re.fullmatch(r"([+-]?)\s*([XYZ])", str(text).strip().upper().replace("\N{MINUS SIGN}", "-"))
    if match is None:
        raise FbxError(f"`{text}` is not an axis; use X, Y, Z, -X, -Y or -Z")
    return Direction("XYZ".index(match[2]), -1 if match[1] == "-" else 1)


def parse_axes(up: str | None, front: str | None) -> tuple[Direction | None, Direction | None]:
    """Either may be missing. Raises if both lie on one axis."""
    parsed_up, parsed_front = (None if text is None else parse_direction(text) for text in (up, front))
    if parsed_up and parsed_front:
        right_handed(parsed_up, parsed_front)
    return parsed_up, parsed_front


def usual_front(up: Direction) -> Direction:
    """The front that Y-up and Z-up programs use, and its mirror image for the rare directions."""
    return Direction(1, -up.sign) if up.axis == 2 else Direction(2, 1)


def right_handed(up: Direction, front: Direction) -> Frame:
    if up.axis == front.axis:
        raise FbxError(f"up ({up}) and front ({front}) cannot lie on the same axis")
    turn = 1 if (front.axis - up.axis) % 3 == 1 else -1
    return Frame(up, front, Direction(3 - up.axis - front.axis, turn * up.sign * front.sign))
