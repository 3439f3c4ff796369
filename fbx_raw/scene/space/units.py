"""Units and frame rates by name and as people type them, and the unit and up axis that each program has.

Enabling the add-on imports this module, so the codec is imported only where it is used.
"""

import math
import re
from typing import NamedTuple

from ...errors import FbxError

# Centimetres in one unit.
UNITS = {
    "mm": 0.1,
    "cm": 1.0,
    "dm": 10.0,
    "m": 100.0,
    "km": 100000.0,
    "in": 2.54,
    "ft": 30.48,
    "yd": 91.44,
    "mi": 160934.4,
}
UNIT_NAMES = {
    "mm": "millimeters",
    "cm": "centimeters",
    "dm": "decimeters",
    "m": "meters",
    "km": "kilometers",
    "in": "inches",
    "ft": "feet",
    "yd": "yards",
    "mi": "miles",
}
_UNIT_SPELLINGS = {
    spelling: unit for unit, name in UNIT_NAMES.items() for spelling in (unit, name, name.removesuffix("s"))
} | {"inch": "in", "foot": "ft"}

CUSTOM_TIME_MODE = 14
# By `TimeMode`. Mode 0 states no rate.
FRAME_RATES: dict[float, float] = {
    1: 120.0, 2: 100.0, 3: 60.0, 4: 50.0, 5: 48.0, 6: 30.0, 7: 30.0, 8: 29.97, 9: 29.97, 10: 25.0, 11: 24.0,
    12: 1000.0, 13: 23.976, 15: 96.0, 16: 72.0, 17: 59.94, 18: 119.88,
}  # fmt: skip
DROP_FRAME_MODES = (7, 8)
# With two modes that only some importers know; a custom rate says those to all.
_UNWRITTEN_MODES = (*DROP_FRAME_MODES, 12, 18)
_RATE_TOLERANCE = 0.005  # takes 23.98 and 24000/1001 as 23.976


def parse_unit(unit: str | float) -> float:
    """Centimetres in one unit, from its name or that number."""
    name = _symbol_of(unit) if isinstance(unit, str) else None
    return UNITS[name] if name else _positive(unit, f"a unit; use {', '.join(UNITS)} or a number of centimeters")


def parse_length(length: str) -> float:
    """In centimetres, from text such as `0.5mm`."""
    what, number = (
        "a length; use a number above 0 and its unit, such as 0.5mm",
        re.sub("[A-Za-z]*$", "", length.strip()),
    )
    unit = _symbol_of(length.strip()[len(number) :])
    return _positive(number if unit else "", what, length) * UNITS[unit]


def _symbol_of(name: str) -> str:
    return _UNIT_SPELLINGS.get(name.strip().lower().replace("metre", "meter"), "")


def unit_symbol(centimetres: float) -> str | None:
    # Some exporters pass the factor through a 32-bit real.
    return next((unit for unit, size in UNITS.items() if math.isclose(size, centimetres, rel_tol=1e-6)), None)


def describe_unit(centimetres: float) -> str:
    from ...codec.numbers import format_real

    symbol = unit_symbol(centimetres)
    return UNIT_NAMES[symbol] if symbol else f"{format_real(centimetres)} cm"


def describe_length(metres: float) -> str:
    unit = "km" if metres >= 10_000 else "m" if metres >= 0.1 or not metres else "cm" if metres >= 0.01 else "mm"
    number = metres * 100 / UNITS[unit]
    return f"{number:,.0f} {unit}" if 100 <= number < 1e9 else f"{number:.3g} {unit}"


def parse_frame_rate(rate: str | float) -> float:
    return _positive(rate, "a frame rate; use a number such as 30 or 29.97")


def is_same_rate(first: float, second: float) -> bool:
    return abs(first - second) < _RATE_TOLERANCE


def time_mode_for(rate: float) -> int:
    modes = (mode for mode, known in FRAME_RATES.items() if mode not in _UNWRITTEN_MODES and is_same_rate(known, rate))
    return int(next(modes, CUSTOM_TIME_MODE))


def _positive(given: str | float, what: str, whole: str = "") -> float:
    from ...codec.numbers import parse_number
    from ...codec.types import fit, is_number

    number = parse_number(given.strip()) if isinstance(given, str) else given
    if number is None or not is_number(number) or isinstance(number, bool) or not 0 < number < math.inf:
        hint = ", with a decimal point, not a comma" if "," in str(whole or given) else ""
        raise FbxError(f"`{whole or given}` is not {what}{hint}")
    return float(fit(number, "D"))


class Program(NamedTuple):
    title: str
    up: str
    unit: str


PROGRAMS = {
    "blender": Program("Blender", "Z", "m"),
    "max": Program("3ds Max", "Z", "in"),
    "maya": Program("Maya", "Y", "cm"),
    "motionbuilder": Program("MotionBuilder", "Y", "cm"),
    "revit": Program("Revit", "Z", "ft"),
}
ENGINES = {
    "unity": Program("Unity", "Y", "m"),
    "unreal": Program("Unreal", "Z", "cm"),
    "godot": Program("Godot 4.3+", "Y", "m"),
    "three.js": Program("three.js", "Y", "m"),
}
PRESETS = {"blender": PROGRAMS["blender"], **ENGINES, "maya": PROGRAMS["maya"], "max": PROGRAMS["max"]}
