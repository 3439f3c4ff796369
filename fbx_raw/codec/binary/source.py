"""Reading the records of a binary file, one child list at a time."""

import math
import re
import struct
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, NamedTuple

from ...caching import cached_property
from ...errors import FbxError
from ...escapes import to_text
from ...progress import checkpoint
from ..records import Alike, Content, Entry, Output, Quirk, Record, Splice, Value, content_from
from ..schema import FIRST_VERSION_WITH_ARRAYS
from ..source import Source
from ..stamps import USUAL_CREATION_TIME, footer_id, footer_id_after
from ..types import ARRAY_DTYPES
from .decode import NAME_SEPARATOR, decode_values, key_columns
from .footer import LONGEST, Footer, find_footer, footer_version, moved_footer, new_footer
from .footer import MAGIC as FOOTER_MAGIC
from .layout import HEADER_SIZE, MAGIC, OLD_HEADER_VERSION, Layout, is_sound_header, numbers_form

if TYPE_CHECKING:
    from ..arrays import Array
    from ..bulk.index import Index
    from ..key_lists import KeyColumns

_BYTES_PER_CHECKPOINT = 1 << 14  # a few hundred small records
_CONTENT_NAME = re.compile(b"\x07Content(?=R)")
_LONGEST_NAME_BYTES = 255
_SMALLEST_SIFTED_BYTES = 1 << 14  # below this, few marks lie in numbers by chance
_NAMELESS_KINDS = frozenset(("AnimationCurve", "AnimationCurveNode", "NodeAttribute"))
_LARGEST_VALUE_BYTES = 2**32 - 1


class TopList(NamedTuple):
    """A top-level list of records. Before version 7000 a file has two."""

    start: int
    records: list[Record]
    records_end: int
    is_closed: bool  # by a null record
    footer: Footer | None


def may_end_unclosed(top_level_names: Sequence[str]) -> bool:
    """Some writers stop after their last record. Unlike a cut file, theirs has the section that comes late."""
    return "Connections" in top_level_names or "Summary" in top_level_names


def check_name(name: str) -> None:
    if not name.isprintable() or not 0 < len(name.encode()) <= _LONGEST_NAME_BYTES:
        raise FbxError(f"a node's name is 1 to {_LONGEST_NAME_BYTES} bytes of printable text")


class _Names(dict[bytes, str]):
    def __missing__(self, raw: bytes) -> str:
        name = self[raw] = to_text(raw)
        return name


class BinarySource(Source):
    encoding = "binary"

    def __init__(self, data: bytes, file: str | None) -> None:
        super().__init__(data, file)
        if len(data) < HEADER_SIZE:
            raise self.error(len(data), "the file is cut short inside its header")
        if not is_sound_header(data):
            raise self.error(
                len(MAGIC) - 1,
                "the header is damaged, as happens when a binary file is saved or sent as text",
            )
        self.layout = Layout(data[:HEADER_SIZE], self._check_total)
        self.version = self.layout.version
        self.position_bytes = self.layout.field_size
        self._names = _Names()
        self._alike: dict[tuple[bytes, bytes], Content] = {}  # by the bytes around the ids
        self.record_starts: Array | None = None  # of all records, once they have been looked for
        self._unclosed: list[Record] = []  # the blocks met so far that have no null record of their own
        self._endless: set[int] = set()  # and the leaves that have no end offset
        self._placed_nulls: set[int] = set()  # and the null records that have one

        self.lists = [self._top_list(HEADER_SIZE)]
        footer = self.lists[0].footer
        if footer and self.version < FIRST_VERSION_WITH_ARRAYS and self._starts_second_list(footer.end):
            self.lists.append(self._top_list(footer.end))
        self.top_level = [record for top_list in self.lists for record in top_list.records]
        self.main_count = len(self.lists[0].records)

    @property
    def stated_version(self) -> int:
        footer = self.lists[0].footer
        stated = footer_version(self.data, self.layout, footer) if footer and self.version == OLD_HEADER_VERSION else 0
        return stated if OLD_HEADER_VERSION < stated < 6000 else self.version

    @cached_property
    def placeless(self) -> bytes | bytearray:
        from ..bulk.binary_index import with_relative_ends

        return with_relative_ends(self)

    def offsets_of(self, names: Sequence[bytes], marks: Sequence[bytes]) -> list[int]:
        if len(self.data) < _SMALLEST_SIFTED_BYTES:
            return super().offsets_of(names, marks)
        from ..bulk.binary_marks import records_holding

        return records_holding(self, names, marks)

    def place(self, offset: int) -> str:
        return f"byte {offset}"

    def children(self, record: Record) -> list[Record]:
        records = self.records_between(record[2], record[3])
        rest, null = records[-1][3] if records else record[2], self.layout.null_record
        if rest == record[3] and records:
            self._unclosed.append(record)
        # A null record before the block's end hides what follows, or closes a child that has lost its end offset.
        if record[3] - rest > len(null) and (
            self.data[rest : min(record[3], rest + 3 * len(null))] != 2 * null
            or not all(self.layout.end_offset.unpack_from(self.data, child[1])[0] for child in records)
        ):
            raise self._bad_record(record[1], record[3], record[3])
        return records

    def first_children(self, record: Record, count: int) -> list[Record]:
        return self.records_between(record[2], record[3], count)

    def regular_index(self, holder: Record) -> "Index | None":
        from ..bulk.binary_index import index_of

        return index_of(self, holder)

    def alike_among(self, index: "Index", rows: "Array") -> Iterator[tuple["Array", Alike]]:
        from ..bulk.binary_alike import alike_among

        return alike_among(self, index, rows)

    def shares_layout(self, other: Source) -> bool:
        if not (isinstance(other, BinarySource) and self.encoding == other.encoding == "binary"):
            return False
        has_arrays = min(self.version, other.version) >= FIRST_VERSION_WITH_ARRAYS
        return has_arrays and self.layout.record.format == other.layout.record.format

    def check_arrays(self, index: "Index", records: list[Record]) -> None:
        from ..bulk.binary_alike import doubtful_arrays

        for row in doubtful_arrays(self, index, records).tolist():
            self.decode(index[row], index.parent_name(row))

    def array_bytes(self, starts: "Array", code: str) -> list[bytes | None]:
        from ..bulk.binary_arrays import array_bytes

        return array_bytes(self, starts, code)

    def declared_array(self, record: Record) -> tuple[str, int] | None:
        count, start = self.layout.values_of(self.data, record)
        if count != 1 or record[2] - start <= self.layout.array.size or chr(self.data[start]) not in ARRAY_DTYPES:
            return None
        return chr(self.data[start]), self.layout.array.unpack_from(self.data, start + 1)[0]

    def key_columns(self, record: Record) -> "KeyColumns | None":
        return key_columns(self.data, self.layout, record)

    def check_name(self, name: str) -> None:
        check_name(name)

    def storable(self, content: Content) -> Content:
        if "R" in content.types and any(
            isinstance(value, bytes) and len(value) > _LARGEST_VALUE_BYTES for value in content.values
        ):
            raise FbxError("a binary file cannot hold a value of 4 GB or more")
        return content._replace(guessed=False) if content.guessed else content

    def check_bytes(self) -> None:
        # This is how a leaf reads whose end offset takes in the nodes after it.
        for _, start, _, end in self._unclosed[:1]:
            raise self._bad_record(start, end, end)

    def quirks(self) -> Iterator[Quirk]:
        first, size = self.lists[0], len(self.data)
        if self.layout.order != "<":
            yield Quirk("byte-order", 0, "its numbers are stored big-endian")
        elif self._endless:
            yield Quirk("endless-node", min(self._endless), "a node does not say where it ends")
        elif self._placed_nulls or not first.is_closed:
            yield Quirk("list-end", min(self._placed_nulls, default=size), "a list of nodes does not end in zeros")
        for name, _, body, end in first.records:
            is_unturned = name == "Objects" and self.data.find(NAME_SEPARATOR.encode(), body, end) < 0
            if is_unturned and (offset := self.data.find(b"Model::", body, end)) >= 0:
                yield Quirk("names", offset, "its objects' names have their class in front")
        for content in _CONTENT_NAME.finditer(self.data):
            start = content.start() + 1 - self.layout.record.size
            end, count, value_bytes, _ = self.layout.record.unpack_from(self.data, start)
            if count > 1 and end == content.end() + value_bytes:
                yield Quirk("pieces", start, f"an embedded file is stored in {count:,} pieces")
        # three.js takes a fixed number of last bytes for the footer, and all before them for nodes.
        footer_start = size - LONGEST
        if len(self.lists) == 1 and first.records_end + self.layout.record.size < footer_start:
            yield Quirk("tail", first.records_end, "other bytes follow its footer")
        elif any(name in ("Objects", "Connections") and start >= footer_start for name, start, _, _ in first.records):
            yield Quirk("tail", first.records_end, "its last nodes stand where the footer should")

    def footer_fault(self) -> tuple[int, str] | None:
        first = self.lists[0]
        if first.footer is None:
            return first.records_end, "the footer is missing or cut short"
        stated = footer_version(self.data, self.layout, first.footer)
        if stated != self.stated_version:
            return first.footer.start, f"the footer says version {stated}, and the header {self.version}"
        return None

    def has_sound_footer_id(self) -> bool:
        first = self.lists[0]
        wanted = footer_id_after(first.records, self)
        return bool(wanted) and self.data.startswith(wanted, first.records_end + self.layout.record.size)

    def with_sound_footer(self, written: bytes) -> bytes:
        from ..bulk.binary_offsets import with_plain_nulls

        source = BinarySource(written, self.file)
        if source.has_sound_footer_id() and not source.footer_fault():
            return written
        first, layout, written = source.lists[0], source.layout, with_plain_nulls(source)
        made_from, end = footer_id_after(first.records, source) or footer_id(USUAL_CREATION_TIME), first.records_end
        if first.footer:
            moved = moved_footer(written, layout, first.footer, first.footer.start, 0, source.stated_version)
            return written[: first.footer.start] + made_from + moved[len(made_from) :] + written[first.footer.end :]
        end += layout.record.size
        # What is too long to be the remains of a footer is not ours to drop.
        rest = written[end:] if len(written) - end > LONGEST else b""
        return (
            written[: first.records_end]
            + layout.null_record
            + new_footer(layout, made_from, source.version, end, None)
            + rest
        )

    def overwrite(self, record: Record, old: tuple[Value, ...], new: tuple[Value, ...], codes: str) -> Splice | None:
        form, fields = numbers_form(self.layout.order, codes), list(new) * 2
        fields[::2], fields[1::2] = codes.encode(), new
        return record[2] - form.size, record[2], form.pack(*fields)

    def render(self, top_level: list[Entry], overwrites: list[Splice]) -> Output:
        from .writer import render

        return render(self, top_level, overwrites)

    def records_between(self, position: int, limit: int, most: float = math.inf) -> list[Record]:
        """Follow sibling links up to a null record or the limit, or to somewhat past `most` records."""
        data, names = self.data, self._names
        unpack, head_size = self.layout.record.unpack_from, self.layout.record.size
        records: list[Record] = []
        last_start = limit - head_size
        while position <= last_start and len(records) < most:
            if records:
                checkpoint(position - records[0][1], limit - records[0][1])
            pause = min(last_start, position + _BYTES_PER_CHECKPOINT)
            while position <= pause:
                end, _, value_bytes, name_length = unpack(data, position)
                name_start = position + head_size
                body = name_start + name_length + value_bytes
                if not body <= end <= limit:
                    if end == 0 and name_length == 0:
                        return records
                    if end != 0 or body > limit or not value_bytes:
                        raise self._bad_record(position, max(end, body), limit)
                    end = body  # Maya has written a leaf with no end offset
                    self._endless.add(position)
                elif not name_length and self.layout.is_placed_null(data, position):
                    self._placed_nulls.add(position)
                    return records
                records.append((names[data[name_start : name_start + name_length]], position, body, end))
                position = end
        if position > last_start and any(data[position:limit]):
            raise self._bad_record(position, position + head_size, limit)
        return records

    def content(self, record: Record, parent_name: str) -> Content:
        """Objects and connections repeat but for their ids, so only those are read from each."""
        _, start, body, _ = record
        data, layout, first = self.data, self.layout, start + self.position_bytes
        if parent_name == "Connections" and body - first >= layout.connection.size:
            head, child, code, parent = layout.connection.unpack_from(data, first)
            key = head, code + data[first + layout.connection.size : body]
            if known := self._alike.get(key):
                values, types, _ = known
                return content_from(((values[0], child, parent) + values[3:], types, False))  # noqa: RUF005
            content = self.decode(record, parent_name)
            is_usual = content.types in ("SLL", "SLLS") and record[0] == "C" and content.values[0] in ("OO", "OP")
        elif parent_name == "Objects" and record[0] in _NAMELESS_KINDS:
            at = start + layout.record.size + len(record[0]) + 1
            key = data[first:at], data[at + 8 : body]
            if known := self._alike.get(key):
                return content_from((layout.numbers["L"].unpack_from(data, at) + known[0][1:], "LSS", False))
            content = self.decode(record, parent_name)
            is_usual = content.types == "LSS"
        else:
            return Source.content(self, record, parent_name)
        if is_usual:
            self._alike[key] = content
        return content

    def decode(self, record: Record, parent_name: str) -> Content:
        try:
            return decode_values(self.data, self.layout, record, parent_name)
        except FbxError as error:
            raise self.error(record[1], f"{record[0]} {error.cause}") from None

    @cached_property
    def _declared_bytes(self) -> int:
        from .inflation_limit import declared_bytes

        return declared_bytes(self)

    def _check_total(self) -> None:
        from .inflation_limit import check_inflated_bytes

        try:
            check_inflated_bytes(self._declared_bytes, len(self.original))
        except FbxError as error:
            raise FbxError(f"is not read, as {error.cause}") from None

    def _top_list(self, start: int) -> TopList:
        records = self.records_between(start, len(self.data))
        records_end = records[-1][3] if records else start
        list_end = records_end + self.layout.record.size
        is_closed = list_end <= len(self.data)
        if not is_closed and not may_end_unclosed([record[0] for record in records]):
            raise self.error(len(self.data), "the file is cut short before the end of its top-level nodes")
        footer = find_footer(self.data, list_end)
        if (
            footer is None
            and len(self.data) - list_end > LONGEST
            and (
                self.data.find(FOOTER_MAGIC, list_end + LONGEST) >= 0
                or not may_end_unclosed([record[0] for record in records])
            )
        ):
            raise self.error(records_end, "the file is damaged: its nodes end here, long before it does")
        return TopList(start, records, records_end, is_closed, footer)

    def _starts_second_list(self, position: int) -> bool:
        """Whether a named record follows the footer, rather than stray bytes."""
        try:
            end, _, value_bytes, name_length = self.layout.record.unpack_from(self.data, position)
        except struct.error:
            return False
        name_start = position + self.layout.record.size
        name = self.data[name_start : name_start + name_length]
        is_whole = name_start + name_length + value_bytes <= end <= len(self.data)
        return bool(name) and (is_whole or name in (b"FileId", b"Summary"))

    def _bad_record(self, position: int, needed_end: int, limit: int) -> FbxError:
        size = len(self.data)
        name_start = position + self.layout.record.size
        name = to_text(self.data[name_start : name_start + self.data[name_start - 1]]) if name_start < size else ""
        node = f"the node {name}" if name.isidentifier() else "a node"
        if limit == size and needed_end > size and (name.isidentifier() or name_start >= size):
            cause = f"the file is cut short: {node}, which starts at byte {position}, needs {needed_end} bytes"
            return self.error(size, cause)
        return self.error(position, f"the file is damaged: the end offset and the lengths of {node} disagree")
