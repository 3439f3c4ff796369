"""A whole file as JSON, one node a line."""

import json
from collections.abc import Sequence

import numpy as np

from ..arrays import Array
from ..number_text import Dialect, TextOutput
from ..numbers import format_real
from ..records import Chunk, Content, Entry, Value
from ..rewriter import Rewriter
from ..source import Source
from .values import single_nan, to_json

FORMAT = 1
LIST_KEYS = ("nodes", "second_list")

_encode = json.JSONEncoder(ensure_ascii=False, allow_nan=False).encode


def _real(number: float, single: bool) -> bytes:
    # Most parsers read `-0` as the integer, which has no sign.
    is_plain = number != 0 and np.isfinite(number)
    return (format_real(number, single) if is_plain else _encode(to_json(number))).encode()


class JsonRewriter(Rewriter):
    def __init__(self, source: Source | None, version: int) -> None:
        super().__init__(source, version)
        self._out = TextOutput(Dialect(_real, b"-0.0"))
        self._separator = b"\n"

    def write(self, lists: list[list[Entry]]) -> list[Chunk]:
        made_from = self.source.fbx_encoding if self.source else "ascii"
        head = {"format": "fbx-raw", "format_version": FORMAT, "version": self.version, "made_from": made_from}
        self._out.put(_encode(head).removesuffix("}").encode())
        for key, entries in zip(LIST_KEYS, lists, strict=False):
            self._out.put(b', "%s": [' % key.encode())
            self._separator = b"\n"
            self.write_entries(entries)
            self._out.put(b"\n]")
        self._out.put(b"}\n")
        return self._out.finish()

    def piece(self, name: str, content: Content, parent_name: str, depth: int) -> Chunk:
        """It ends inside the list of children."""
        start = b"%s[%s, " % (b"\t" * depth, _encode(to_json(name)).encode())
        end = b', "%s", [' % content.types.encode()
        if not content.is_array:
            return start + _encode(list(map(to_json, content.values))).encode() + end
        array = content.values[0]
        if content.types == "f" and np.isnan(array).any():
            return start + _encode([_singles(array)]).encode() + end
        return self._out.array_piece(start + b"[[", array, b",\n", b"]]" + end)

    def put_leaf(self, piece: Chunk) -> None:
        self._open(piece)
        self._out.put(b"]]")

    def put_block(self, piece: Chunk, name: str, children: Sequence[Entry], depth: int) -> None:
        self._open(piece)
        self._separator = b"\n"
        self.write_entries(children, name, depth + 1)
        self._out.put(b"]]" if self._separator == b"\n" else b"\n" + b"\t" * depth + b"]]")
        self._separator = b",\n"
        self._out.tidy()

    def _open(self, piece: Chunk) -> None:
        self._out.put(self._separator)
        self._out.put(piece)
        self._separator = b",\n"


def _singles(array: Array) -> list[Value]:
    """Key attributes pack integers into 32-bit reals, and widening such a NaN could change its bits."""
    with np.errstate(invalid="ignore"):
        pairs = zip(array.tolist(), array.view("u4").tolist(), strict=True)
        return [to_json(number) if number == number else single_nan(bits) for number, bits in pairs]
