"""Type codes: what each can hold, and fitting a value to one without wrapping or truncating it."""

import math
import struct
import sys
from collections.abc import Sequence
from itertools import repeat
from numbers import Integral, Real

from ..errors import FbxError
from ..escapes import to_bytes, to_text
from .records import Content, Value

ARRAY_DTYPES = {"i": "i4", "l": "i8", "f": "f4", "d": "f8", "b": "u1", "c": "u1"}
INTEGER_CODES = "BZYIL"
REAL_CODES = "FD"
NUMBER_CODES = INTEGER_CODES + REAL_CODES
_INTEGER_RANGES = {
    "B": (0, 1),
    "Z": (-(2**7), 2**7 - 1),
    "Y": (-(2**15), 2**15 - 1),
    "I": (-(2**31), 2**31 - 1),
    "L": (-(2**63), 2**63 - 1),
}
_DESCRIPTIONS = {
    "B": "a boolean",
    "Z": "an 8-bit integer",
    "Y": "a 16-bit integer",
    "I": "a 32-bit integer",
    "L": "a 64-bit integer",
    "F": "a 32-bit real",
    "D": "a 64-bit real",
    "C": "a one-character flag",
    "S": "a string",
    "R": "raw bytes",
}
_ONLY_REALS = frozenset([float])
_FLOAT32 = struct.Struct("<f")


class Flag(str):
    """A letter that stood in ASCII text without quotes."""

    __slots__ = ()


def is_number(value: Value) -> bool:
    if isinstance(value, int | float):
        return True
    # No value is numpy's while numpy is not loaded, and loading it is slow.
    numpy = sys.modules.get("numpy")
    return isinstance(value, Real) or (numpy is not None and isinstance(value, numpy.bool_))


def is_rounded_integer(value: Value) -> bool:
    """Whether this is an integer beyond those that a 64-bit real holds every one of."""
    return isinstance(value, Integral) and abs(int(value)) > 2**53


def is_sequence(value: Value) -> bool:
    return isinstance(value, list | tuple | range) or (hasattr(value, "dtype") and value.ndim > 0)


def is_same_kind(value: Value, code: str) -> bool:
    """Whether the value is the sort of thing that the code stores, leaving aside whether it is in range."""
    if code in NUMBER_CODES:
        return is_number(value)
    if code == "S":
        return isinstance(value, str) and not isinstance(value, Flag)
    if code == "C":
        return isinstance(value, str)
    if code == "R":
        return isinstance(value, bytes | bytearray | memoryview)
    return is_sequence(value)


def is_unsigned_byte(values: Sequence[Value]) -> bool:
    """`Z` is signed, except in a property whose type says otherwise."""
    return len(values) > 1 and isinstance(values[1], str) and values[1] == "UByte"


def fit_all(values: Sequence[Value], types: str, among: Sequence[Value] = ()) -> tuple[Value, ...]:
    """`among` is all of the node's values, if these are only some."""
    if len(types) != len(values):
        raise FbxError(f"there are {len(values)} values but {len(types)} type codes")
    if not types.strip("D") and _ONLY_REALS.issuperset(map(type, values)):  # as most are, and these need no check
        return tuple(values)
    if len(types) > 1 and not types.isupper():
        raise FbxError("an array must be its node's only value")
    return tuple(map(fit, values, types, repeat("Z" in types and is_unsigned_byte(among or values))))


def fit(value: Value, code: str, unsigned_byte: bool = False) -> Value:
    """The value as the code stores it. Reals are rounded; anything else that does not fit is an error."""
    kind = type(value)
    if (code == "D" and kind is float) or (code == "S" and kind is str and value.isascii()):
        return value
    if kind is int and code in ("I", "L") and _INTEGER_RANGES[code][0] <= value <= _INTEGER_RANGES[code][1]:
        return value
    if code in ARRAY_DTYPES:
        from .arrays import fit_array

        return fit_array(value, code)
    if code not in _DESCRIPTIONS:
        raise FbxError(f"{code!r} is not a type code; the codes are {' '.join(_DESCRIPTIONS | ARRAY_DTYPES)}")
    if not is_same_kind(value, code):
        raise misfit(value, code, "is not")
    if code in REAL_CODES:
        try:
            return _FLOAT32.unpack(_FLOAT32.pack(float(value)))[0] if code == "F" else float(value)
        except OverflowError:
            raise misfit(value, code, "is too large for") from None
    if code in INTEGER_CODES:
        return _fit_integer(value, code, *((0, 255) if code == "Z" and unsigned_byte else _INTEGER_RANGES[code]))
    return bytes(value) if code == "R" else _fit_string(value, code)


def guess_code(value: Value) -> str:
    """The type of a value about which nothing else is known."""
    if isinstance(value, str):
        return "C" if isinstance(value, Flag) else "S"
    if is_number(value):
        if isinstance(value, Real) and not isinstance(value, Integral):
            return "D"
        return next((code for code in "IL" if _INTEGER_RANGES[code][0] <= value <= _INTEGER_RANGES[code][1]), "D")
    if is_same_kind(value, "R"):
        return "R"
    if is_sequence(value):
        from .arrays import guess_array_code

        return guess_array_code(value)
    raise FbxError(f"FBX holds numbers, strings, bytes and arrays of numbers, not {type(value).__name__}")


def same_value(first: Value, second: Value) -> bool:
    """Equality of two values of one type code, where NaN equals NaN and -0 differs from 0."""
    if first is second:
        return True
    if isinstance(first, float):
        return bool(first == second) if first and first == first else repr(first) == repr(second)
    if isinstance(first, int | str | bytes):
        return bool(first == second)
    from .arrays import changed_elements

    return first.size == second.size and not changed_elements(first, second).size


def same_content(first: Content, second: Content) -> bool:
    if first.types != second.types or (first.types and not same_value(first.values[-1], second.values[-1])):
        return False  # an edit mostly shows in the last value
    return all(map(same_value, first.values[:-1], second.values[:-1]))


def keeps_value(old: Content, new: Content, position: int) -> bool:
    """Whether the value at this position of `new` can keep the bytes it has in `old`."""
    return old.types[position : position + 1] == new.types[position] and same_value(
        old.values[position], new.values[position]
    )


def misfit(value: Value, code: str, complaint: str) -> FbxError:
    if isinstance(value, int) and value.bit_length() > 128:
        shown = "the number"
    elif is_number(value):
        shown = str(value)
    else:
        shown = repr(value[:40]) if isinstance(value, str) else f"a value of type {type(value).__name__}"
    return FbxError(f"{shown} {complaint} {_DESCRIPTIONS[code]}")


def _fit_integer(value: Value, code: str, lowest: int, highest: int) -> int:
    if not isinstance(value, Integral) and not (math.isfinite(value) and value == int(value)):
        raise misfit(value, code, "is not a whole number, and the value is")
    if not lowest <= int(value) <= highest:
        raise misfit(value, code, f"is outside the range {lowest} to {highest} of")
    return int(value)


def _fit_string(value: str, code: str) -> str:
    try:
        raw = to_bytes(value)
    except UnicodeEncodeError:
        raise misfit(value, code, "has a lone surrogate, so it cannot be") from None
    if code == "C" and len(raw) != 1:
        raise misfit(value, code, "is not")
    return to_text(raw)
