"""Numbers as text, for ASCII files and for people alike."""

import re
import struct

_INTEGER = re.compile(r"[+-]?[0-9]{1,30}")
_REAL = re.compile(r"[+-]?(?:(?:[0-9]+(?:\.[0-9]*)?|\.[0-9]+)(?:e[+-]?[0-9]+)?|inf|infinity|nan)", re.I | re.A)
_C_RUNTIME_SPELLING = re.compile(r"([+-]?)(?:[0-9]\.#(?:(inf)|ind|[qs]?nan)[0-9]*|nan\(\w*\))", re.I | re.A)
_FLOAT32 = struct.Struct("<f")


def parse_number(word: str) -> int | float | None:
    if _INTEGER.fullmatch(word):
        # Only a real has a negative zero.
        return int(word) or (-0.0 if word[0] == "-" else 0)
    if _REAL.fullmatch(word):
        return float(word)
    if match := _C_RUNTIME_SPELLING.fullmatch(word):
        return float(match[1] + ("inf" if match[2] else "nan"))
    return None


def format_real(number: float, single: bool = False) -> str:
    """The shortest digits that read back as the same 64-bit real, or 32-bit if `single`."""
    return repr(shortest_single(number) if single else number).removesuffix(".0")


def shortest_single(number: float) -> float:
    """The real with the fewest digits that rounds to the same 32 bits."""
    bits = _FLOAT32.pack(number)
    for digits in (6, 7, 8):
        candidate = float(f"{number:.{digits}g}")
        if abs(candidate) < 3.4028235677e38 and _FLOAT32.pack(candidate) == bits:
            return candidate
    return float(f"{number:.9g}")
