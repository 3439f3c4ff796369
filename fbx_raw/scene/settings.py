"""What the header says about axes, unit and frame rate."""

import math

from ..codec.numbers import parse_number
from ..tree.document import Document
from ..tree.node import Node
from ..tree.old_settings import ignored_settings
from .axes import AXIS_PROPERTIES, DIRECTIONS, Direction, Frame
from .properties import own_values, properties_in_effect
from .quantities import CUSTOM_TIME_MODE, FRAME_RATES

AS_IMPORTERS_TAKE_IT = "importers ignore these settings: the SDK takes centimeters and +Y up, Blender meters and +Z up"


class Settings:
    """A reading of the document's `GlobalSettings`. Anything that is not stated, or makes no sense, is None."""

    def __init__(self, document: Document) -> None:
        self.document = document
        self.node = document.find("GlobalSettings") or document.find("Objects/GlobalSettings")
        self.properties = properties_in_effect(self.node) if self.node else {}

    @property
    def is_ignored(self) -> bool:
        """Whether it stands in a list that importers skip, so that they go by their defaults."""
        return bool(ignored_settings(self.document)) and not self.document.find("GlobalSettings/Properties70/P")

    @property
    def up(self) -> Direction | None:
        return self.direction("UpAxis")

    @property
    def frame(self) -> Frame | None:
        up, front, right = map(self.direction, AXIS_PROPERTIES)
        if up and front and right and len({up.axis, front.axis, right.axis}) == 3:
            return Frame(up, front, right)
        return None

    @property
    def states_axes(self) -> bool:
        return all(name in self.properties for name in AXIS_PROPERTIES)

    @property
    def unit(self) -> float | None:
        """Centimetres in one unit of the file."""
        return self.number("UnitScaleFactor")

    @property
    def frame_rate(self) -> float | None:
        mode = self.number("TimeMode")
        rate = self.number("CustomFrameRate") if mode == CUSTOM_TIME_MODE else FRAME_RATES.get(mode or 0)
        if rate is None and (node := self.old_frame_rate_node) and node.values:
            rate = parse_number(str(node.values[0]))
        return float(rate) if rate and 0 < rate < math.inf else None

    @property
    def old_frame_rate_node(self) -> Node | None:
        """Before version 7000 the rate is also, or only, a string here."""
        return self.document.find("Version5/Settings/FrameRate") or self.document.find("Settings/FrameRate")

    def number(self, name: str) -> float | None:
        if name not in self.properties:
            return None
        values = own_values(self.properties[name])
        return values[0] if values and isinstance(values[0], int | float) else None

    def direction(self, name: str) -> Direction | None:
        stated = (self.number(name), self.number(name + "Sign"))
        return next((direction for direction in DIRECTIONS if direction == stated), None)
