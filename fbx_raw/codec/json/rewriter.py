"""A whole file as JSON, one node a line."""

import json

import numpy as np

from ..arrays import Array
from ..number_text import ArraySpeller, Dialect
from ..numbers import format_real
from ..outline import laid_out
from ..records import Alike, Chunk, Content, Entry, Value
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
        self._arrays = ArraySpeller(Dialect(_real, b"-0.0"))

    def write(self, lists: list[list[Entry]]) -> list[Chunk]:
        made_from = self.source.fbx_encoding if self.source else "ascii"
        head = {"format": "fbx-raw", "format_version": FORMAT, "version": self.version, "made_from": made_from}
        chunks: list[Chunk] = [_encode(head).removesuffix("}").encode()]
        for key, entries in zip(LIST_KEYS, lists, strict=False):
            outline = self.outline_of(entries)
            self._arrays.finish()
            chunks += [b', "%s": [\n' % key.encode(), *laid_out(outline, _joint)]
            chunks[-1] = bytes(chunks[-1]).removesuffix(b"\n").removesuffix(b",") + b"\n]"
        return [*chunks, b"}\n"]

    def pieces(self, alike: Alike, parent_name: str, depth: int) -> list[Chunk]:
        start = b"%s[%s, " % (b"\t" * depth, _encode(to_json(alike.name)).encode())
        return [self._piece(start, content) for content in alike.contents()]

    def _piece(self, start: bytes, content: Content) -> Chunk:
        """It ends inside the list of children."""
        end = b', "%s", [' % content.types.encode()
        if not content.is_array:
            return start + _encode(list(map(to_json, content.values))).encode() + end
        array = content.values[0]
        if content.types == "f" and np.isnan(array).any():
            return start + _encode([_singles(array)]).encode() + end
        return self._arrays.piece(start + b"[[", array, b",\n", b"]]" + end)


def _joint(depth: int, has_block: bool, next_depth: int) -> bytes:
    closings = [b"\n" + b"\t" * level + b"]]" for level in reversed(range(next_depth, depth))]
    return b"\n" if next_depth > depth else b"".join([b"]]", *closings, b",\n"])


def _singles(array: Array) -> list[Value]:
    """Key attributes pack integers into 32-bit reals, and widening such a NaN could change its bits."""
    with np.errstate(invalid="ignore"):
        pairs = zip(array.tolist(), array.view("u4").tolist(), strict=True)
        return [to_json(number) if number == number else single_nan(bits) for number, bits in pairs]
