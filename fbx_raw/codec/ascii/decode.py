"""The values of one ASCII node, typed as they would be in a binary file."""

import binascii
import re
from contextlib import suppress

import numpy as np

from ...errors import FbxError
from ...escapes import to_bytes, to_text
from ...progress import tracked
from .. import schema
from ..arrays import Array, fit_array, guess_array_code, read_only
from ..inference import read_content
from ..numbers import parse_number
from ..records import Content, Record, Value
from ..types import Flag
from . import syntax
from .number_runs import NotANumberError, parse_run

_PLAIN_REAL = re.compile(rb"-?[0-9]+\.[0-9]+").fullmatch


class BadValueError(Exception):
    """`cause` finishes a sentence that starts with the node's name."""

    def __init__(self, offset: int, cause: str) -> None:
        self.offset = offset
        self.cause = cause


def decode_values(data: bytes, record: Record, parent_name: str, version: int) -> Content:
    name, start, body, end = record
    values_start = syntax.matched(syntax.NAME, data, start).end()
    known_code = schema.array_code(name, version)
    if opening := syntax.ARRAY_OPENING.match(data, values_start, body):
        try:
            content = _array(data, opening.end(), body - 1, known_code, name, version)
        except NotANumberError as error:
            raise BadValueError(error.offset, f"has `{error.word}` among its numbers") from None
        if content.values[0].size != int(opening["count"]):
            raise BadValueError(start, f"declares {int(opening['count'])} numbers but has {content.values[0].size}")
        return content
    if known_code and version < schema.FIRST_VERSION_WITH_ARRAYS and body == end:
        with suppress(NotANumberError):
            return _array(data, values_start, body, known_code, name, version)

    values = [parse_token(token) for token in tracked(syntax.TOKEN.findall(data, values_start, body)) if token]
    if values and schema.holds_raw_data(name) and (raw := _from_base64(values)) is not None:
        return Content((raw,), "R")
    return read_content(parent_name, name, values)


def parse_token(token: bytes) -> Value:
    if token.startswith(b'"'):
        return syntax.unquote(token)
    if _PLAIN_REAL(token):
        return float(token)
    word = to_text(token)
    number = parse_number(word)
    if number is not None:
        return number
    return Flag(word) if len(token) == 1 else word


def spells_bits(name: str, version: int, text: bytes) -> bool:
    """Whether these 32-bit reals are written as the integers that have the same bits."""
    return (
        name == "KeyAttrDataFloat"
        and version >= schema.FIRST_VERSION_WITH_KEY_BITS
        and b"." not in syntax.COMMENT.sub(b"", text)
    )


def _array(data: bytes, start: int, end: int, known_code: str | None, name: str, version: int) -> Content:
    if known_code == "f" and spells_bits(name, version, data[start:end]):
        bits = parse_run(data, start, end, reals=False)
        if bits.dtype.kind == "i":
            return Content((read_only(bits.astype(np.uint32).view(np.float32)),), "f")
    numbers = parse_run(data, start, end, reals=known_code in ("d", "f"))
    if known_code == "d":
        return Content((read_only(numbers),), "d")
    if known_code:
        with suppress(FbxError):
            return Content((fit_array(numbers, known_code),), known_code)
    return _guessed_array(numbers)


def _guessed_array(numbers: Array) -> Content:
    code = guess_array_code(numbers)
    if code == "l" and np.array_equal(numbers.astype(np.int32), numbers):
        code = "i"
    return Content((fit_array(numbers, code),), code, guessed=True)


def _from_base64(pieces: list[Value]) -> bytes | None:
    if not all(isinstance(piece, str) for piece in pieces):
        return None
    # The SDK pads each piece; other writers cut one stream anywhere.
    if any(len(piece) % 4 for piece in pieces):
        pieces = ["".join("".join(pieces).split())]
    try:
        return b"".join(binascii.a2b_base64(to_bytes(piece), strict_mode=True) for piece in pieces)
    except binascii.Error:
        return None
