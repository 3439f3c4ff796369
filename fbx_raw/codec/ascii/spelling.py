"""How the SDK spells values, for text that has to be written anew."""

import binascii
import re
from typing import NamedTuple

import numpy as np

from ...escapes import to_bytes
from ..arrays import Array
from ..number_text import Dialect, number_lines
from ..numbers import format_real
from ..records import Value
from ..types import ARRAY_DTYPES
from . import syntax

HEADINGS = {
    "Documents": b"; Documents Description",
    "Document": b"; Document Description",
    "References": b"; Document References",
    "Definitions": b"; Object definitions",
    "Objects": b"; Object properties",
    "Relations": b"; Object relations",
    "Connections": b"; Object connections",
    "Takes": b";Takes section",
    "Version5": b";Version 5 settings",
}
_NON_FINITE = {"inf": "1.#INF", "-inf": "-1.#INF", "nan": "1.#NAN"}
# Multiples of three, so that no piece but the last is padded and joining before decoding works too.
_RAW_PIECE_BYTES = {"BinaryData": 2688}
_USUAL_RAW_PIECE_BYTES = 524_286
_FEWEST_FOR_NUMPY = 200
_WHOLE_NUMBER = re.compile(rb"(?<![^,\s])-?[0-9]+(?![^,\s])")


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


def value_tokens(values: list[Value], code: str, needs_point: bool) -> list[bytes]:
    if code == "C":
        return list(map({flag: to_bytes(flag) for flag in set(values)}.__getitem__, values))
    if code not in "ILFD" or len(values) < _FEWEST_FOR_NUMPY:
        return [value_token(value, code, needs_point) for value in values]
    return numbers_text(np.array(values, ARRAY_DTYPES[code.lower()]), needs_point, b",").split(b",")


def raw_tokens(raw: bytes, name: str, style: Style) -> bytes:
    size = _RAW_PIECE_BYTES.get(name, _USUAL_RAW_PIECE_BYTES)
    pieces = (binascii.b2a_base64(raw[start : start + size], newline=False) for start in range(0, len(raw) or 1, size))
    return (b"," + style.line_end + b" ").join(b'"' + piece + b'"' for piece in pieces)


def numbers_text(array: Array, needs_point: bool, line_break: bytes) -> bytes:
    return _with_points(b"".join(number_lines(array, DIALECT, line_break)), array, needs_point)


def separated(array: Array, separators: Array, needs_point: bool) -> bytes:
    """With one of these bytes after each number."""
    return _with_points(DIALECT.text(array, separators), array, needs_point)


def _with_points(text: bytes, array: Array, needs_point: bool) -> bytes:
    return _WHOLE_NUMBER.sub(rb"\g<0>.0", text) if needs_point and array.dtype.kind == "f" else text


def dotted(version: int) -> bytes:
    """As the first comment has it: 7.5.0."""
    return b"%d.%d.%d" % (version // 1000, version // 100 % 10, version // 10 % 10)


def _real_token(number: float, single: bool, needs_point: bool = False) -> bytes:
    text = format_real(number, single)
    if needs_point and text.lstrip("-").isdigit():
        text += ".0"
    return _NON_FINITE.get(text, text).encode()


DIALECT = Dialect(_real_token, b"-0")
