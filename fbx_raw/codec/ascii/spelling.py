"""How the SDK spells values, for text that has to be written anew."""

import binascii
from typing import NamedTuple

import numpy as np

from ...escapes import to_bytes
from ...progress import tracked
from ..arrays import Array
from ..numbers import format_real
from ..records import Value
from . import syntax

_NON_FINITE = {"inf": "1.#INF", "-inf": "-1.#INF", "nan": "1.#NAN"}
# Multiples of three, so that no piece but the last is padded and joining before decoding works too.
_RAW_PIECE_BYTES = {"BinaryData": 2688}
_USUAL_RAW_PIECE_BYTES = 524_286
_NUMBERS_PER_LINE = 96


class Style(NamedTuple):
    """The white space around a node."""

    indent: bytes
    step: bytes  # one more level of indentation
    line_end: bytes  # a space where the node shares its line

    def deeper(self) -> "Style":
        return self._replace(indent=self.indent + self.step)


def value_token(value: Value, code: str, needs_point: bool, like: bytes = b"") -> bytes:
    """`needs_point` is for a real that nothing but its spelling marks as one."""
    if code == "S":
        return syntax.quote(value, like)
    if code == "C":
        return to_bytes(value)
    return _real_token(value, code == "F", needs_point) if code in "FD" else b"%d" % value


def separator_before(code: str) -> bytes:
    return b", " if code in "SR" else b","


def raw_tokens(raw: bytes, name: str, style: Style) -> bytes:
    size = _RAW_PIECE_BYTES.get(name, _USUAL_RAW_PIECE_BYTES)
    pieces = (binascii.b2a_base64(raw[start : start + size], newline=False) for start in range(0, len(raw) or 1, size))
    return (b"," + style.line_end + b" ").join(b'"' + piece + b'"' for piece in pieces)


def number_tokens(array: Array, as_bits: bool, needs_point: bool) -> list[bytes]:
    if as_bits:
        array = array.view(np.int32)
    if array.dtype.kind != "f":
        return [b"%d" % number for number in tracked(array.tolist())]
    single = array.itemsize == 4
    return [_real_token(number, single, needs_point) for number in tracked(array.tolist())]


def wrapped(tokens: list[bytes], style: Style, is_run: bool) -> bytes:
    """An array breaks its lines after a comma, and a run before one."""
    lines = (b",".join(tokens[start : start + _NUMBERS_PER_LINE]) for start in range(0, len(tokens), _NUMBERS_PER_LINE))
    return (style.line_end + style.deeper().indent + b"," if is_run else b"," + style.line_end).join(lines)


def _real_token(number: float, single: bool, needs_point: bool) -> bytes:
    text = format_real(number, single)
    if needs_point and text.lstrip("-").isdigit():
        text += ".0"
    return _NON_FINITE.get(text, text).encode()
