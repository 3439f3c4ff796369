"""What the header says about axes, unit, time and the program that wrote the file."""

import math
from typing import NamedTuple

from ..codec.numbers import format_real, parse_number
from ..tree.document import Document
from ..tree.header import OLD_TICKS_PER_SECOND, adopt_settings, ignored_settings, ticks_per_second
from ..tree.node import Node
from .editing.definitions import count_objects
from .properties import own_values, value_start
from .space.axes import AXIS_PROPERTIES, DIRECTIONS, Direction, Frame, right_handed, usual_front
from .space.units import CUSTOM_TIME_MODE, FRAME_RATES, is_same_rate, time_mode_for
from .standard_properties import CHOICE, INTEGER, NUMBER, Head

AS_IMPORTERS_TAKE_IT = "importers ignore these settings: the SDK takes centimeters and +Y up, Blender meters and +Z up"
LATEST_TICK = 2**62  # so that the difference of two times fits 64 bits as well
_NODES_BEFORE_SETTINGS = ("FBXHeaderExtension", "FileId", "CreationTime", "Creator")
_TIME_NODES = ("LocalTime", "ReferenceTime", "TimeLineStartTime", "TimeLineStopTime", "Key", "KeyTime")


class Clock(NamedTuple):
    """A file counts times in ticks."""

    ticks_per_second: int = OLD_TICKS_PER_SECOND
    frame_rate: float | None = None

    @property
    def ticks_per_frame(self) -> float | None:
        if self.frame_rate is None or not 1e-6 < self.frame_rate < 1e6:
            return None
        # 29.97 and its kin stand for a whole rate times 1000/1001.
        whole = round(self.frame_rate * 1.001)
        if whole % 6 == 0 and whole > 0 and abs(self.frame_rate * 1.001 - whole) < 0.001:
            return self.ticks_per_second * 1001 / (whole * 1000)
        return self.ticks_per_second / self.frame_rate


class Settings:
    """The document's `GlobalSettings`. Anything that is not stated, or makes no sense, is None.

    The `set_` methods change what the header says, and no vertex or key.
    """

    def __init__(self, document: Document) -> None:
        self.document = document
        self._found: tuple[int, Node | None] = -1, None

    @property
    def node(self) -> Node | None:
        document = self.document
        if node := document.find("GlobalSettings"):
            return node
        # Before version 7000 it stands after all the objects, so it is looked for as seldom as can be.
        revision, node = self._found
        if not (node.exists and node.name == "GlobalSettings" if node else revision == document.revision):
            self._found = document.revision, document.find("Objects/GlobalSettings")
        return self._found[1]

    @property
    def is_missing(self) -> bool:
        """Before version 7000 a file may do without."""
        return self.document.scene.has_ids and self.node is None

    @property
    def is_ignored(self) -> bool:
        """Whether it stands in a list that importers skip, so that they go by their defaults."""
        return bool(ignored_settings(self.document)) and not self.document.find("GlobalSettings/Properties70/P")

    @property
    def up(self) -> Direction | None:
        return self.direction("UpAxis")

    @property
    def up_axis(self) -> int:
        """0 for X, 1 for Y or 2 for Z. Importers take Y if the file is silent."""
        return up.axis if (up := self.up) else 1

    @property
    def frame(self) -> Frame | None:
        """The directions of up, front and right."""
        up, front, right = map(self.direction, AXIS_PROPERTIES)
        if up and front and right and len({up.axis, front.axis, right.axis}) == 3:
            return Frame(up, front, right)
        return None

    @property
    def states_axes(self) -> bool:
        return all(map(self.property_node, AXIS_PROPERTIES))

    @property
    def unit(self) -> float | None:
        """Centimetres in one unit of the file."""
        return self.number("UnitScaleFactor")

    @property
    def usable_unit(self) -> float:
        """Importers take a missing or senseless unit for centimetres."""
        return float(unit) if (unit := self.unit) and 0 < unit < math.inf else 1.0

    def describe_distance(self, distance: float) -> str:
        """A distance in the file's unit as notes give it, such as `0.04 mm`."""
        millimetres = distance * self.usable_unit * 10
        return f"{max(millimetres, 0.001):.2g} mm" if millimetres < 10 else f"{millimetres:,.0f} mm"

    @property
    def frame_rate(self) -> float | None:
        mode = self.number("TimeMode")
        rate = self.number("CustomFrameRate") if mode == CUSTOM_TIME_MODE else FRAME_RATES.get(mode or 0)
        if rate is None and (node := self._old_frame_rate_node()) and node.values:
            rate = parse_number(str(node.values[0]))
        return float(rate) if rate and 0 < rate < math.inf else None

    @property
    def ticks_per_second(self) -> int:
        return ticks_per_second(self.document)

    @property
    def clock(self) -> Clock:
        return Clock(self.ticks_per_second, self.frame_rate)

    @property
    def exporter(self) -> str | None:
        return _text(self.document.find("FBXHeaderExtension/Creator") or self.document.find("Creator"))

    @property
    def application(self) -> str | None:
        nodes = map(self._info_node, ["Original|ApplicationName", "Original|ApplicationVersion"])
        return " ".join(filter(None, map(_text, nodes))) or None

    @property
    def exported_path(self) -> str | None:
        """Where the exporter wrote the file."""
        return _text(self._info_node("DocumentUrl"))

    def _info_node(self, name: str) -> Node | None:
        about = self.document.find("FBXHeaderExtension/SceneInfo") or self.document.find("Objects/SceneInfo")
        return self.document.scene.properties_of(about).node(name) if about else None

    @property
    def is_from_blender(self) -> bool:
        """Blender's old ASCII exporter claims to be the SDK in the header, but not at the top level."""
        return any("Blender" in (text or "") for text in (self.exporter, _text(self.document.find("Creator"))))

    def property_node(self, name: str) -> Node | None:
        node = self.node
        return node and self.document.scene.properties_of(node).node(name)

    def number(self, name: str) -> float | None:
        values = own_values(node) if (node := self.property_node(name)) else []
        return values[0] if values and isinstance(values[0], int | float) else None

    def direction(self, name: str) -> Direction | None:
        stated = (self.number(name), self.number(name + "Sign"))
        return next((direction for direction in DIRECTIONS if direction == stated), None)

    def frame_with(self, up: Direction | None, front: Direction | None) -> Frame:
        """Right-handed, and like the file's own in what is not given."""
        up = up or self.up
        if up is None:
            raise self.document.error("the file states no up axis, so give that along with the front")
        current = self.frame
        front = front or (current.front if current and current.up == up else usual_front(up))
        if front.axis == up.axis:
            raise self.document.error(f"the front cannot be {front} while up is {up}; give the up axis as well")
        return right_handed(up, front)

    def adopt(self) -> list[str]:
        """Make settings count that importers ignore. Returns a note if there were any."""
        return adopt_settings(self.document)

    def set_frame(self, frame: Frame) -> None:
        with self.document.edit("Set Axes"):
            for name, direction in zip(AXIS_PROPERTIES, frame, strict=True):
                self._set(name, INTEGER, direction.axis)
                self._set(name + "Sign", INTEGER, direction.sign)

    def set_unit(self, centimetres: float) -> None:
        with self.document.edit("Set Unit"):
            self._set("UnitScaleFactor", NUMBER, centimetres)

    def set_frame_rate(self, rate: float) -> None:
        mode, old_mode = time_mode_for(rate), self.number("TimeMode")
        rate = FRAME_RATES.get(mode, rate)
        with self.document.edit("Set Frame Rate"):
            # Two modes can have one rate, as with drop-frame timecode; then the file's choice stands.
            if not (old_mode in FRAME_RATES and is_same_rate(FRAME_RATES[old_mode], rate)):
                self._set("TimeMode", CHOICE, mode)
                if mode == CUSTOM_TIME_MODE:
                    self._set("CustomFrameRate", NUMBER, rate)
            if old_node := self._old_frame_rate_node():
                old_node.set([format_real(rate)], "S")

    def _old_frame_rate_node(self) -> Node | None:
        """Before version 7000 the rate is also, or only, a string here."""
        return self.document.find("Version5/Settings/FrameRate") or self.document.find("Settings/FrameRate")

    def _set(self, name: str, head: Head, value: float) -> None:
        self.document.scene.properties_of(self.node or self._add_node()).set(name, [value], head)

    def _add_node(self) -> Node:
        document = self.document
        if document.scene.has_ids:
            names = [node.name for node in document.children]
            index = next((at for at, name in enumerate(names) if name not in _NODES_BEFORE_SETTINGS), None)
            node = document.add("GlobalSettings", index=index)
        else:
            node = (document.find("Objects") or document.add("Objects")).add("GlobalSettings")
            count_objects(document, [node], 1)
        node.add("Version", [1000])
        return node


def is_time(node: Node, position: int) -> bool:
    """Whether the value at this position, or each element of the array there, is a time."""
    if node.types[position] not in "Ll":
        return False
    return bool(node.values[1] == "KTime") if value_start(node) else node.name in _TIME_NODES


def _text(node: Node | None) -> str | None:
    return next((value for value in own_values(node) if isinstance(value, str)), None) if node else None
