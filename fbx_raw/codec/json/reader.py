"""Reading JSON a window at a time, since as Python's objects all of it would take ten times its size."""

import codecs
import json
import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

import numpy as np

from ...errors import FbxError
from ...progress import checkpoint
from ..arrays import Array, fit_array
from ..records import MAX_DEPTH, TOO_DEEP
from ..types import ARRAY_DTYPES
from .values import array_from_json

NODE_FORM = "a node is [name, values, types, children]"
WINDOW_BYTES = 1 << 17

_SPACE = r"[ \t\r\n]*"
_GAP = re.compile(_SPACE.encode()).match
_COMMA = re.compile(f"{_SPACE},{_SPACE}").match
_FILLED_LIST = re.compile(rf"{_SPACE}\[{_SPACE}[^\] \t\r\n]".encode()).match
_ARRAY_START = re.compile(rf"{_SPACE}\[{_SPACE}\[".encode()).match
_ARRAY_END = re.compile(rf'\]{_SPACE}\](?={_SPACE},{_SPACE}"([{"".join(ARRAY_DTYPES)}])")'.encode()).match
_decode = json.JSONDecoder().raw_decode


class Reader:
    """Python's parser reads all that fits in a window, and words the errors. This steps over what holds those parts."""

    def __init__(self, text: bytes, position: int = 0) -> None:
        self._text = text
        self.position = position or len(codecs.BOM_UTF8) * text.startswith(codecs.BOM_UTF8)

    def keys(self) -> Iterator[str]:
        """Of the outermost object. The caller reads each one's value."""
        self._after(b"{")
        is_first = True
        while not self._takes(b"}"):
            if not (is_first or self._takes(b",")) or not isinstance(key := self.value(), str):
                raise self._error()
            self._after(b":")
            is_first = False
            yield key
        if self._skip_gap() < len(self._text):
            raise self._error()

    def nodes(self, depth: int = 0) -> Any:
        """A list that is not empty comes as an iterator, and so do the children of its large nodes."""
        if depth > MAX_DEPTH:
            raise FbxError(TOO_DEEP)
        return self._each_node(depth) if _FILLED_LIST(self._text, self.position) else self.value()

    def value(self) -> Any:
        size = 256
        while not (found := self._values_within(size, most=1)):
            if self.position + size >= len(self._text):
                raise self._error()
            size *= 4
        return found[0]

    def _each_node(self, depth: int) -> Iterator[Any]:
        self._after(b"[")
        while True:
            checkpoint(self.position, len(self._text))
            if small := self._values_within(WINDOW_BYTES):
                yield from small
            else:
                name = self._after(b"[").value()
                values = self._after(b",")._array() or self.value()
                yield [name, values, self._after(b",").value(), self._after(b",").nodes(depth + 1)]
                self._after(b"]")
            if self._takes(b"]"):
                return
            self._after(b",")

    def _values_within(self, size: int, most: int = -1) -> list[Any]:
        """Those that follow with commas between them, as far as they are whole in so many bytes."""
        start, found, at, end = self._skip_gap(), list[Any](), 0, 0
        with suppress(ValueError):
            window, _ = codecs.utf_8_decode(self._text[start : start + size], "surrogatepass", False)
            with suppress(ValueError):
                while len(found) != most:
                    value, stop = _decode(window, at)
                    if stop + 2 >= len(window) and start + size < len(self._text):
                        break  # it may be the start of a number
                    found.append(value)
                    if not (comma := _COMMA(window, end := stop)):
                        break
                    at = comma.end()
            self.position += len(window[:end].encode("utf-8", "surrogatepass"))
        return found

    def _array(self) -> list[Array] | None:
        """The values of a node that holds a sound array."""
        text, opening = self._text, _ARRAY_START(self._text, self.position)
        if not (opening and (closing := _ARRAY_END(text, max(0, end := text.find(b"]", opening.end()))))):
            return None
        start, code, parts = opening.end(), closing[1].decode(), []
        while start <= end:
            checkpoint(start, len(text))
            stop = comma if (comma := text.find(b",", start + WINDOW_BYTES, end)) >= 0 else end
            try:
                parts.append(fit_array(array_from_json(json.loads(b"[%s]" % text[start:stop]), code), code))
            except (ValueError, FbxError):
                return None
            if not parts[-1].size:
                return None
            start = stop + 1
        self.position = closing.end()
        return [np.concatenate(parts)]

    def _skip_gap(self) -> int:
        gap = _GAP(self._text, self.position)
        assert gap
        self.position = gap.end()
        return self.position

    def _takes(self, mark: bytes) -> bool:
        is_next = self._text.startswith(mark, self._skip_gap())
        self.position += is_next
        return is_next

    def _after(self, mark: bytes) -> "Reader":
        if not self._takes(mark):
            raise self._error()
        return self

    def _error(self) -> FbxError:
        try:
            json.loads(self._text)
        except json.JSONDecodeError as error:
            return FbxError(f"the JSON is not valid: {error.msg}", place=f"line {error.lineno}, column {error.colno}")
        except ValueError as error:
            return FbxError(f"the JSON is not valid: {error}")
        return FbxError(NODE_FORM, place=f"byte {self.position}")
