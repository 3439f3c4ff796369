"""Values in JSON that strict parsers accept, and back."""

import binascii
import math
import re
import struct
from typing import Any

from ...errors import FbxError
from ...escapes import to_bytes, to_text
from ..records import Value

_USUAL_NAN = struct.pack(">d", math.nan)
_NOT_FINITE = re.compile(r"-?inf|nan(:[0-9a-f]{16})?")


def to_json(value: Value) -> Any:
    """A value that is not an array."""
    if isinstance(value, float) and not math.isfinite(value):
        bits = struct.pack(">d", value)
        return str(value) if math.isinf(value) or bits == _USUAL_NAN else f"nan:{bits.hex()}"
    if isinstance(value, str) and not value.isascii() and re.search("[\ud800-\udfff]", value):
        value = to_bytes(value)  # a lone surrogate is no text to most parsers
    return {"base64": binascii.b2a_base64(value, newline=False).decode()} if isinstance(value, bytes) else value


def from_json(entry: Any, code: str) -> Value:
    """`code` may be that of the array which the entry is an element of. What does not fit it is left as it is."""
    if isinstance(entry, str) and code in "FDfd" and _NOT_FINITE.fullmatch(entry):
        return struct.unpack(">d", bytes.fromhex(entry[4:]))[0] if ":" in entry else float(entry)
    if isinstance(entry, dict) and isinstance(entry.get("base64"), str):
        try:
            raw = binascii.a2b_base64(entry["base64"], strict_mode=True)
        except ValueError:
            raise FbxError("its base64 text is not valid") from None
        return raw if code == "R" else to_text(raw)
    return entry


def single_nan(bits: int) -> str:
    """A 32-bit NaN in an array."""
    return "nan" if bits == 0x7FC00000 else f"nan:{bits:08x}"


def array_from_json(entry: Any, code: str) -> Value:
    if code not in "fd" or not isinstance(entry, list) or str not in set(map(type, entry)):
        return entry
    from ..arrays import fit_array

    is_packed = [
        code == "f" and isinstance(element, str) and re.fullmatch("nan:[0-9a-f]{8}", element) for element in entry
    ]
    array = fit_array(
        [0 if packed else from_json(element, code) for element, packed in zip(entry, is_packed, strict=True)], code
    ).copy()
    for index in (index for index, packed in enumerate(is_packed) if packed):
        array.view("u4")[index] = int(entry[index][4:], 16)
    return array
