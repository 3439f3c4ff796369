"""What was wrong with a file's container, as found while rebuilding it."""

from typing import NamedTuple


class Damage(NamedTuple):
    code: str
    place: str  # in the damaged file
    text: str
    is_lost: bool  # otherwise the rebuilt file has it right, with certainty
    holder: int = -1  # where in the rebuilt file the node starts that lost a part


class Mended(NamedTuple):
    data: bytes  # empty if nothing survives
    damage: list[Damage]
