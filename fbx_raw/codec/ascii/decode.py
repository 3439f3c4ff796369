"""The values of one ASCII node, typed as they would be in a binary file."""

import binascii
import re
from collections.abc import Callable
from contextlib import suppress

import numpy as np

from ...errors import FbxError
from ...escapes import to_bytes, to_text
from ...progress import tracked
from .. import schema
from ..arrays import Array, fit_array, guess_array_code, read_only
from ..inference import read_content
from ..key_lists import spelled_columns
from ..numbers import parse_number
from ..records import Content, Record, Value
from ..types import Flag
from . import commas, syntax
from .number_runs import NotANumberError, parse_run

_PLAIN_REAL = re.compile(rb"-?[0-9]+\.[0-9]+").fullmatch
_BEFORE_NUMBERS = re.compile(rb'.*"\s*,', re.DOTALL)
_SPLIT_ENDINGS = ("DDDD", "SDD", "FFFF", "SFF")  # the types of a property that may have too many numbers
_COMMAS = "has too many numbers, as if it were written with decimal commas"


class BadValueError(Exception):
    """`cause` finishes a sentence that starts with the node's name."""

    def __init__(self, offset: int, cause: str) -> None:
        self.offset = offset
        self.cause = cause


class CountError(BadValueError):
    """The count at `span` should be `count`."""

    def __init__(self, offset: int, cause: str, span: tuple[int, int], count: int) -> None:
        super().__init__(offset, cause)
        self.span = span
        self.count = count


class CommaError(CountError):
    """The text at `span` should be `count` numbers, or 0 if nothing says how many."""


def decode_values(
    data: bytes, record: Record, parent_name: str, version: int, has_commas: Callable[[], bool]
) -> Content:
    """`has_commas` says whether the file as a whole is written with decimal commas."""
    name, start, body, end = record
    values_start = syntax.matched(syntax.NAME, data, start).end()
    known_code = schema.array_code(name, version)
    if opening := syntax.ARRAY_OPENING.match(data, values_start, body):
        return _counted_array(data, record, opening, known_code, version, has_commas)
    if known_code and version < schema.FIRST_VERSION_WITH_ARRAYS and body == end:
        with suppress(NotANumberError):
            content = decode_array(data, values_start, body, known_code, name, version)
            count = 16 if name in schema.MATRICES and 16 < content.values[0].size <= 32 else 0
            if count or (known_code in "fd" and commas.is_split(data[values_start:body], has_commas)):
                raise CommaError(start, _COMMAS, (values_start, body), count)
            return content
    if name == "Key" and (keys := spelled_columns(data[values_start:body])):
        return keys.content()
    values = [parse_token(token) for token in tracked(syntax.TOKEN.findall(data, values_start, body)) if token]
    if values and schema.holds_raw_data(name) and (raw := _from_base64(values)) is not None:
        return Content((raw,), "R")
    content = read_content(parent_name, name, values)
    has_no_count = content.guessed or name in commas.UNCOUNTED
    if has_no_count or content.types.endswith(_SPLIT_ENDINGS):
        numbers_start = _BEFORE_NUMBERS.match(data, values_start, body)
        span = numbers_start.end() if numbers_start else values_start, body
        count, text = commas.count_if_split(parent_name, name, values), data[slice(*span)]
        may_have_alpha = count == 3 and content.types.endswith("SDDDD") and "Color" in values[1]
        if count and ((commas.may_be_split(text) and not may_have_alpha) or has_commas()):
            raise CommaError(start, _COMMAS, span, count)
        if has_no_count and commas.is_split(text, has_commas):
            raise CommaError(start, _COMMAS, span, 0)
    return content


def _counted_array(
    data: bytes,
    record: Record,
    opening: re.Match[bytes],
    code: str | None,
    version: int,
    has_commas: Callable[[], bool],
) -> Content:
    name, start, body, _ = record
    span, declared = (opening.end(), body - 1), int(opening["count"])
    try:
        content = decode_array(data, *span, code, name, version)
    except NotANumberError as error:
        raise BadValueError(error.offset, f"has `{error.word}` among its numbers") from None
    size = content.values[0].size
    if size == declared:
        return content
    cause = f"declares {declared} numbers but has {size}"
    has_room = declared < size <= 2 * declared and code in (None, "f", "d")
    if has_room and (commas.is_likely_split(data[slice(*span)]) or has_commas()):
        raise CommaError(start, f"{cause}, as if it were written with decimal commas", span, declared)
    raise CountError(start, cause, opening.span("count"), size)


def parse_token(token: bytes) -> Value:
    if token.startswith(b'"'):
        return syntax.unquote(token)
    if _PLAIN_REAL(token):
        return float(token)
    if token.isdigit() and len(token) < 20:
        return int(token)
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


def decode_array(data: bytes, start: int, end: int, known_code: str | None, name: str, version: int) -> Content:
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
