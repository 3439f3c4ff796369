"""A whole file as JSON, one node a line."""

import json
import re

import numpy as np

from ...errors import FbxError
from ..arrays import Array
from ..binary.source import check_name
from ..number_text import ArraySpeller, Dialect
from ..numbers import format_real
from ..records import Alike, Chunk, Content, Entry, Value
from ..rewriter import Rewriter, SpelledNodes, laid_out
from ..source import Source
from ..types import fit_all
from .values import single_nan, to_json

FORMAT = 1
LAST_VERSION = 99_999
HEAD_KEYS = ("format", "format_version", "version", "made_from")
LIST_KEYS = ("nodes", "second_list")

_PLAIN_CODES = frozenset("SILDR")  # whatever a file has of these reads back
_ARRAY_END = re.compile(rb', "[a-z]", \[\Z')
_encode = json.JSONEncoder(ensure_ascii=False, allow_nan=False).encode


def _real(number: float, single: bool) -> bytes:
    # Most parsers read `-0` as the integer, which has no sign.
    is_plain = number != 0 and np.isfinite(number)
    return (format_real(number, single) if is_plain else _encode(to_json(number))).encode()


class JsonRewriter(Rewriter):
    def __init__(self, source: Source, version: int) -> None:
        super().__init__(source, version)
        self._arrays = ArraySpeller(Dialect(_real, b"-0.0"))

    def write(self, lists: list[list[Entry]]) -> list[Chunk]:
        made_from = self.source.fbx_encoding
        if not 0 < self.version <= LAST_VERSION:
            raise FbxError(f"its version is {self.version}, which no FBX file has")
        head = dict[str, object](zip(HEAD_KEYS, ("fbx-raw", FORMAT, self.version, made_from), strict=True))
        head.update(self.source.own_keys)
        chunks: list[Chunk] = [json.dumps(head).removesuffix("}").encode()]
        for key, entries in zip(LIST_KEYS, lists, strict=False):
            spelled = self.spell_all(entries)
            self._arrays.finish()
            _check_arrays(spelled)
            chunks += [b', "%s": [\n' % key.encode(), *laid_out(spelled, _joint)]
            chunks[-1] = bytes(chunks[-1]).removesuffix(b"\n").removesuffix(b",") + b"\n]"
        return [*chunks, b"}\n"]

    def pieces(self, alike: Alike, parent_name: str, depth: int) -> list[Chunk]:
        check_name(alike.name)
        if not alike.content.is_array and not _PLAIN_CODES.issuperset(alike.content.types):
            fit_all(alike.content.values, alike.content.types)  # as reading it back will
        start = b"%s[%s, " % (b"\t" * depth, _encode(alike.name).encode())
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


def _check_arrays(spelled: SpelledNodes) -> None:
    for row in np.flatnonzero(spelled.next_depths > spelled.depths).tolist():
        if _ARRAY_END.search(spelled.pieces[row][-8:]):
            raise FbxError("a node holds an array and has children, which the JSON form does not allow")


def _joint(depth: int, has_block: bool, next_depth: int) -> bytes:
    closings = [b"\n" + b"\t" * level + b"]]" for level in reversed(range(next_depth, depth))]
    return b"\n" if next_depth > depth else b"".join([b"]]", *closings, b",\n"])


def _singles(array: Array) -> list[Value]:
    """Key attributes pack integers into 32-bit reals, and widening such a NaN could change its bits."""
    with np.errstate(invalid="ignore"):
        pairs = zip(array.tolist(), array.view("u4").tolist(), strict=True)
        return [to_json(number) if number == number else single_nan(bits) for number, bits in pairs]
