"""Reading the nodes of an ASCII file, one child list at a time."""

import re
from collections.abc import Callable, Iterator
from functools import cache, partial
from itertools import compress
from weakref import WeakValueDictionary

from ...errors import FbxError
from ...escapes import to_text
from ...progress import ITEMS_PER_CHECKPOINT, checkpoint
from ..arrays import Array
from ..bulk.index import Index
from ..key_lists import KeyColumns, spelled_columns
from ..records import Alike, Content, Entry, Output, Quirk, Record, Splice, Value
from ..schema import SECTIONS, array_code
from ..source import Source
from ..types import same_value
from . import syntax
from .braces import Braces, UnbalancedError
from .commas import is_written_with_commas
from .decode import BadValueError, decode_values
from .spelling import value_token
from .syntax import Lines

_HEADER_COMMENT = re.compile(rb";\s*FBX\s+([0-9]{1,2})\.([0-9])\.([0-9])")
_BARE_NUMBERS = re.compile(rb"(?:,[-+.0-9eE]+)+").fullmatch
BLANKED = bytes(64)  # what a failing drive or download leaves
_USUAL_VERSION = 7400
_FLAG_LETTERS = {"\0": "F", "\1": "T"}  # Blender writes these bytes, which text has no way to spell


class AsciiSource(Source):
    encoding = "ascii"

    def __init__(self, data: bytes, file: str | None, fragment_version: int | None = None) -> None:
        """With `fragment_version`, the text is some nodes for a document of that version, not a whole file."""
        super().__init__(data, file)
        self._lines = Lines(data)
        self._arrays_in_use: WeakValueDictionary[Record, Array] = WeakValueDictionary()
        self._is_whole_file = fragment_version is None
        self._has_commas = cache(partial(is_written_with_commas, data))
        start, end = text_span(data)
        first_token = syntax.matched(syntax.GAP, data, start).end()
        comment = self.version_comment = _HEADER_COMMENT.search(data, 0, first_token)
        if not (fragment_version or starts_as_fbx(data) or (syntax.NAME.match(data, start) and b"{" in data)):
            raise self.error(first_token, "this is not an FBX file: it has no binary header and no ASCII FBX nodes")
        try:
            self.braces = Braces(data)
        except UnbalancedError as error:
            raise self._unbalanced(error.offset) from None
        self.top_level = self._records_between(start, end)
        self.main_count = len(self.top_level)
        self.version = fragment_version or _USUAL_VERSION
        if self._is_whole_file:
            if not self.top_level:
                raise self.error(len(data), "the file is cut short before its first node")
            name, _, body, _ = self.top_level[-1]
            if name in SECTIONS and data[body - 1 : body + 3].rstrip(b" ") == b":":
                raise self.error(len(data), f"the file is cut short before the block of {name}")
            self.version = self._stated_version(comment)

    def place(self, offset: int) -> str:
        return line_place(self._lines, offset)

    def children(self, record: Record) -> list[Record]:
        return self._records_between(self.block_start(record), record[3] - 1)

    def first_children(self, record: Record, count: int) -> list[Record]:
        return self._records_between(self.block_start(record), record[3] - 1, count)

    def regular_index(self, holder: Record) -> Index | None:
        from ..bulk.ascii_index import index_of

        return index_of(self, holder)

    def alike_among(self, index: Index, rows: Array) -> Iterator[tuple[Array, Alike]]:
        from ..bulk.ascii_alike import alike_among

        return alike_among(self, index, rows)

    def block_start(self, record: Record) -> int:
        """The offset after the record's opening brace."""
        return syntax.matched(syntax.GAP, self.data, record[2]).end() + 1

    def declared_array(self, record: Record) -> tuple[str, int] | None:
        code = array_code(record[0], self.version)
        if code is None:
            return None
        values_start = syntax.matched(syntax.NAME, self.data, record[1]).end()
        opening = syntax.ARRAY_OPENING.match(self.data, values_start, record[2])
        return (code, int(opening["count"])) if opening else None

    def key_columns(self, record: Record) -> KeyColumns | None:
        return spelled_columns(self.data[syntax.matched(syntax.NAME, self.data, record[1]).end() : record[2]])

    def check_name(self, name: str) -> None:
        check_name(name)

    def storable(self, content: Content) -> Content:
        if entity := literal_entity(content):
            character = syntax.unquote(b'"%s"' % entity.encode())
            raise FbxError(f"an ASCII file cannot hold the text {entity}, which reads as {character!r}")
        return with_letter_flags(content)

    def check_bytes(self) -> None:
        if (offset := self.data.find(BLANKED, 0, text_span(self.data)[1])) >= 0:
            raise self.error(offset, "a stretch of the text has been overwritten with zeros")

    def quirks(self) -> Iterator[Quirk]:
        from .quirks import quirks_in

        return quirks_in(self.data, [start for _, start, body, end in self.top_level if body == end])

    def has_comments(self) -> bool:
        from .comments import telling_comments

        return any(telling_comments(self.original))

    def is_mistaken_for_binary(self, rendering: Callable[[], Output]) -> bool:
        from .comments import SAMPLED_BYTES, is_taken_for_binary

        start, chunks = b"", iter(rendering())
        while len(start) < SAMPLED_BYTES and (chunk := next(chunks, None)) is not None:
            start += chunk[:SAMPLED_BYTES]
        return is_taken_for_binary(start)

    def without_comments(self, written: bytes) -> bytes:
        from .comments import without_comments

        return without_comments(written)

    def overwrite(self, record: Record, old: tuple[Value, ...], new: tuple[Value, ...], codes: str) -> Splice | None:
        before, *words = self.data[record[1] : record[2]].rsplit(b",", len(codes))
        if (
            len(words) < len(codes)
            or not _BARE_NUMBERS(self.data, record[1] + len(before), record[2])
            or b";" in before
        ):
            return None
        for at, code in enumerate(codes):
            if not same_value(old[at], new[at]):
                words[at] = value_token(new[at], code, needs_point=False)
        return record[1] + len(before) + 1, record[2], b",".join(words)

    def render(self, top_level: list[Entry], overwrites: list[Splice]) -> Output:
        from .writer import render

        return render(self, top_level, overwrites, self.version)

    def decode(self, record: Record, parent_name: str) -> Content:
        try:
            content = decode_values(self.data, record, parent_name, self.version, self._has_commas)
        except BadValueError as error:
            raise self.error(error.offset, f"{record[0]} {error.cause}") from None
        if content.types.islower() and not content.guessed:
            self._arrays_in_use[record] = content.values[0]
        return content

    def stored_content(self, record: Record, parent_name: str) -> Content:
        """As `content`, but an array that the tree still has is not parsed a second time."""
        if (array := self._arrays_in_use.get(record)) is not None:
            return Content((array,), str(array_code(record[0], self.version)))
        return self.content(record, parent_name)

    def _records_between(self, position: int, limit: int, most: int = -1) -> list[Record]:
        data, match_node, closing = self.data, syntax.NODE.match, self.braces.closing
        records: list[Record] = []
        while node := match_node(data, position, limit):
            body = position = node.end()
            if node.lastgroup == "count":
                body = position = closing(position - 1) + 1
            elif node.lastgroup == "block":
                body, position = node.end("values"), closing(position - 1) + 1
            name = node["name"]
            records.append(
                (syntax.unquote(name) if name[0] == 34 else to_text(name), node.start("name"), body, position)
            )
            if len(records) == most:
                return records
            if not len(records) % ITEMS_PER_CHECKPOINT:
                checkpoint(position - records[0][1], limit - records[0][1])
        stray = syntax.matched(syntax.GAP, data, position).end()
        if stray < limit:
            found = to_text(data[stray : stray + 20].split()[0])
            if stray + len(found) >= len(data) and self._is_whole_file:
                raise self.error(stray, f"the file is cut short at `{found}`")
            raise self.error(stray, f"expected a node's name and a colon, but found `{found}`")
        return records

    def _stated_version(self, comment: re.Match[bytes] | None) -> int:
        for header in self.top_level:
            if header[0] == "FBXHeaderExtension" and header[2] < header[3]:
                for record in self.children(header):
                    content = self.content(record, header[0]) if record[0] == "FBXVersion" else None
                    if content and content.types == "I":
                        return int(content.values[0])
        if comment:
            return int(comment[1] + comment[2] + comment[3]) * 10
        return guessed_version(self.data)

    def _unbalanced(self, offset: int) -> FbxError:
        mark = self.data[offset : offset + 1]
        if mark == b"}":
            return self.error(offset, "this closing brace has no opening one")
        what = "string" if mark == b'"' else "block"
        cause = f"the text is cut short or damaged: the {what} that opens at {self.place(offset)} never closes"
        return self.error(len(self.data), cause)


def check_name(name: str) -> None:
    # A quoted name can be read, but makes ufbx, and so Blender, refuse the whole file.
    if not syntax.PLAIN_NAME.fullmatch(name):
        raise FbxError("a node's name in an ASCII file is a letter and up to 254 letters, digits, `_` or `-`")


def with_letter_flags(content: Content) -> Content:
    flags = "C" in content.types and "".join(compress(content.values, map("C".__eq__, content.types)))
    if not flags or (flags.isascii() and flags.isalpha()):
        return content
    values = list(content.values)
    for position, code in enumerate(content.types):
        if code == "C":
            flag = values[position] = _FLAG_LETTERS.get(values[position], values[position])
            if not (flag.isascii() and flag.isalpha()):
                raise FbxError(f"a flag in an ASCII file is a letter, not {flag!r}")
    return content._replace(values=tuple(values))


def literal_entity(content: Content) -> str | None:
    """An escape that one of the strings holds as plain text, and that would not read back so."""
    strings = [value for value in content.values if isinstance(value, str) and "&" in value]
    if not strings:
        return None
    return next((entity for entity in syntax.ESCAPES.values() if any(entity in text for text in strings)), None)


def text_span(data: bytes) -> tuple[int, int]:
    """Without a byte order mark, and the NULs or Ctrl-Z that old tools end a text file with."""
    return len(syntax.BOM) * data.startswith(syntax.BOM), len(data.rstrip(b"\0\x1a"))


def starts_as_fbx(data: bytes) -> bool:
    first_token = syntax.matched(syntax.GAP, data, text_span(data)[0]).end()
    return bool(_HEADER_COMMENT.search(data, 0, first_token)) or data.startswith(b"FBXHeader", first_token)


def guessed_version(data: bytes) -> int:
    return 6100 if b"Properties60" in data else _USUAL_VERSION


def line_place(lines: Lines, offset: int) -> str:
    return "line {}, column {}".format(*lines.locate(offset))
