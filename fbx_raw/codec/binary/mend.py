"""Rebuilding a damaged binary file from the records that are whole.

Only the end offsets say which records have a block. Where one is wrong, that is guessed, and the result counts as
certain only if every block then closes where it should.
"""

from typing import NamedTuple

from ...errors import FbxError
from ...escapes import to_text
from ...progress import checkpoint
from .. import schema
from ..records import MAX_DEPTH, TOO_DEEP, Damage, Mended
from ..stamps import USUAL_CREATION_TIME, footer_id, is_creation_time
from ..types import ARRAY_DTYPES
from . import footer
from .arrays import true_size
from .inflation_limit import check_inflated_bytes, most_inflated_bytes
from .layout import HEADER_SIZE, Layout, is_sound_header
from .loose import Loose, checked_array, loose_record, next_landmark
from .source import may_end_unclosed

_BLOCKS_WITH_VALUES = ("Layer", "ObjectType", "PropertyTemplate", "Document", "SceneInfo", "Take", "Channel", "Shape")
_ONLY_AT_THE_TOP = ("Documents", "Definitions", "Objects", "Connections")
_TAIL_BYTES = 100
_MAGIC_AS_TEXT = [footer.MAGIC[:5].decode(name, "replace").encode() for name in ("latin-1", "cp1252", "utf-8")]


class _Open(NamedTuple):
    name: str
    start: int  # in the output
    origin: int
    stored_end: int


def mend(data: bytes) -> Mended:
    def transfer(text: str, is_lost: bool = True) -> Damage:
        return Damage("text-transfer", "byte 0", f"it was saved or sent as text: {text}", is_lost)

    if len(data) < HEADER_SIZE:
        return Mended(b"", [Damage("cut-off", f"byte {len(data)}", "the file is cut short inside its header", True)])
    if not is_sound_header(data):
        damage = transfer("its NULs have become spaces, or are gone") if b"\0" not in data else None
        return Mended(b"", [damage or Damage("damaged", "byte 20", "the header is damaged", True)])
    if b"\r\n" in data and data.count(b"\n") == data.count(b"\r\n"):
        # Every length and offset fitting again proves that exactly the added bytes were taken out.
        undone = _Mender(shortened := data.replace(b"\r\n", b"\n")).run()
        if not undone.damage:
            return Mended(shortened, [transfer("each line feed has gained a carriage return", False)])
    else:
        undone = None
    mender = _Mender(data)
    found = mender.run()
    if undone and len(undone.data) > len(found.data):
        return Mended(
            undone.data, [transfer("its line ends were changed, and not all can be put back"), *undone.damage]
        )
    if not any(entry.is_lost for entry in found.damage):
        return found
    signs = {
        "its line feeds have become carriage returns": b"\n" not in data and b"\r" in data and footer.MAGIC in data,
        "its bytes were converted to UTF-8": any(sign in data[-_TAIL_BYTES:] for sign in _MAGIC_AS_TEXT),
        "it lacks a few bytes and has no CRLF, so carriage returns were probably dropped": b"\r\n" not in data
        and 0 < mender.drifts[0] <= min(data.count(b"\n"), 2 + len(data) // 2000),
    }
    found.damage[:0] = [transfer(text) for text, is_seen in signs.items() if is_seen][:1]
    return found


class _Mender:
    def __init__(self, data: bytes) -> None:
        self.data, self.layout = data, Layout(data[:HEADER_SIZE])
        self.out = bytearray(data[:HEADER_SIZE])
        self.open: list[_Open] = []
        self.damage: list[Damage] = []
        self.wrong: list[tuple[int, str]] = []  # the records whose offsets or lengths are
        self.drifts = [0, 0]  # how far off the end offsets of the last leaves were
        self.settled_drift: int | None = 0  # None after something that explains any change in it
        self.last_leaf = (0, 0, -1)  # its drift, where it lay, and the start of a holder that may have lost a part
        self.has_block: dict[tuple[str, str], bool] = {}
        self.top_names: list[str] = []
        self.unsettled = -1  # the last object, unless it closed where it said it would
        self.last_section = -1  # where the last top-level node starts, if it has a block
        self.creation_time = USUAL_CREATION_TIME
        self.array_bytes = 0

    def run(self) -> Mended:
        old = footer.find_footer(self.data, self.read_list(HEADER_SIZE))
        version = footer.footer_version(self.data, self.layout, old) if old else self.layout.version
        self.end_list(version, None)
        if (
            old
            and self.layout.version < schema.FIRST_VERSION_WITH_ARRAYS
            and loose_record(self.data, self.layout, old.end)
        ):
            start, known = len(self.out), len(self.damage)
            self.read_list(old.end)
            self.end_list(version, start)
            if len(self.damage) > known:
                del self.out[start:], self.damage[known:]
                text = "the summary after the footer, which only repeats the file, is cut short or damaged"
                self.note("damaged", old.end, text, False)
        if self.wrong:
            position, name = min(self.wrong)
            others = f" and {len(self.wrong) - 1:,} other nodes" if len(self.wrong) > 1 else ""
            self.note("offsets", position, f"the end offset and the lengths of {name}{others} disagree", False)
        return Mended(bytes(self.out), self.damage)

    def read_list(self, position: int) -> int:
        """Returns where it ends."""
        data, null = self.data, self.layout.null_record
        while True:
            checkpoint(position, len(data))
            is_null = data.startswith(null, position) or self.is_placed_null(position)
            if is_null and self.open and not self.is_blanked(position):
                position += len(null)
                self.close(position)
            elif is_null and not self.open and footer.find_footer(data, position + len(null)):
                return position + len(null)
            elif record := loose_record(data, self.layout, position):
                self.put(record, position)
                position = record.body
            elif landmark := next_landmark(data, self.layout, position):
                self.note_loss("damaged", position, f"the {landmark[0] - position:,} bytes from here cannot be read")
                position = self.resume(*landmark)
            else:
                return self.give_up(position, is_null)

    def is_due(self, position: int) -> bool:
        """Whether the innermost block says that its null record is here."""
        return self.open[-1].stored_end - position - self.layout.record.size in self.drifts

    def is_blanked(self, position: int) -> bool:
        """Whether these are more zeros than could close the open blocks, at a place where none should."""
        zeros = self.layout.null_record * (len(self.open) + 2)
        return not self.is_due(position) and self.data.startswith(zeros, position)

    def is_placed_null(self, position: int) -> bool:
        """Or one whose end offset is stale, where a block or the file ends."""
        layout = self.layout
        return layout.is_null_but_for_its_offset(self.data, position) and (
            layout.is_placed_null(self.data, position)
            or (self.is_due(position) if self.open else position + layout.record.size == len(self.data))
        )

    def give_up(self, position: int, is_null: bool) -> int:
        rest = self.data[position:]
        has_footer = footer.MAGIC in rest
        is_whole = not self.open and may_end_unclosed(self.top_names) and (is_null or not rest.strip(b"\0"))
        if has_footer and not (is_whole and len(rest) < 2 * footer.LONGEST):
            self.note_loss("damaged", position, "the nodes from here on cannot be read")
        elif not is_whole:
            self.note_loss("cut-off", position, "the file is cut short")
        return len(self.data)

    def put(self, record: Loose, position: int) -> None:
        name, values, out = to_text(record.name), record.values, self.out
        if self.open and name in _ONLY_AT_THE_TOP and not record.value_count:
            self.note_loss("damaged", position, f"a block has not ended where {name} starts")
            self.resume(position, "")
        has_block = self.judge(record, name)
        if record.has_wrong_lengths:
            self.settled_drift = None
        if not has_block:
            self.watch_for_gap(record, position)
        if record.has_wrong_lengths or not (has_block or record.stored_end in (0, record.body)):
            self.wrong.append((position, name))
        if values is None:
            self.note("bad-value", position, f"{name} has values that cannot be read", True, self.open[-1:])
        elif record.value_count == 1 and chr(values[0]) in ARRAY_DTYPES:
            values, cause = checked_array(values, self.layout, self.measure(values))
            if cause:
                code = "bad-value" if values is None else "array-count"
                self.note(code, position, f"{name} {cause}", values is None, self.open[-1:])
        if not self.open:
            self.top_names.append(name)
            self.last_section = len(out) if has_block else -1
            if name == "CreationTime" and values and is_creation_time(to_text(values[5:])):
                self.creation_time = to_text(values[5:])
        if has_block:
            self.open.append(_Open(name, len(out), position, record.stored_end))
            self.unsettled = len(out) if len(self.open) == 2 else self.unsettled
            if len(self.open) > MAX_DEPTH:
                raise FbxError(TOO_DEEP, place=f"byte {position}")
        if values is not None or has_block:
            self.write(record.name, record.value_count if values else 0, values or b"")

    def measure(self, array: bytes) -> int | None:
        size = true_size(array, self.layout, 1, most_inflated_bytes(len(self.data)) + 1)
        self.array_bytes += size or 0
        check_inflated_bytes(self.array_bytes, len(self.data))
        return size

    def watch_for_gap(self, record: Loose, position: int) -> None:
        """When two leaves agree that the file has become shorter by a record or more, one may be missing."""
        drift, (last_drift, last_position, holder) = record.stored_end - record.body, self.last_leaf
        if drift == last_drift and not record.has_wrong_lengths:
            missing = 0 if self.settled_drift is None else drift - self.settled_drift
            if missing >= self.layout.record.size:
                text = f"{missing:,} bytes are missing here, going by the offsets"
                self.damage.append(Damage("damaged", f"byte {last_position}", text, True, holder))
            self.settled_drift = drift
        # A string may only have been shortened.
        is_suspect = self.open and not (record.values or b"S").startswith(b"S")
        self.last_leaf = drift, position, self.open[-1].start if is_suspect else -1

    def judge(self, record: Loose, name: str) -> bool:
        """Whether the record has a block."""
        parent_name, null = self.open[-1].name if self.open else "", self.layout.null_record
        drift, key = record.stored_end - record.body, (parent_name, name)
        if drift in (0, *self.drifts):
            self.has_block[key] = False
        elif any(drift >= shift + len(null) and self.ends_with_null(record, shift) for shift in self.drifts):
            self.has_block[key] = True
        elif key not in self.has_block:
            is_holder = name.startswith(_BLOCKS_WITH_VALUES) and name not in ("LayerType", "DocumentPath")
            return self.follow(
                drift, is_holder or schema.needs_block(parent_name, name, [""] if record.value_count else [])
            )
        return self.follow(drift, self.has_block[key])

    def ends_with_null(self, record: Loose, shift: int) -> bool:
        start = record.stored_end - self.layout.record.size
        return self.data.startswith((self.layout.null_record, self.layout.placed_null(start)), start - shift)

    def follow(self, drift: int, has_block: bool) -> bool:
        if not has_block and drift != self.drifts[0]:
            self.drifts = [drift, self.drifts[0]]
        return has_block

    def write(self, name: bytes, count: int, values: bytes) -> None:
        end = len(self.out) + self.layout.record.size + len(name) + len(values)
        self.out += self.layout.record.pack(end, count, len(values), len(name)) + name + values

    def close(self, position: int | None = None) -> None:
        block = self.open.pop()
        self.out += self.layout.null_record
        self.layout.end_offset.pack_into(self.out, block.start, len(self.out))
        if position is not None and position != block.stored_end:
            self.wrong.append((block.origin, block.name))
        if position is not None and block.start == self.unsettled and block.stored_end - position in self.drifts:
            self.unsettled = -1

    def resume(self, position: int, section: str) -> int:
        while self.open and [block.name for block in self.open] != [section]:
            self.close()
        if section and not self.open:
            self.reopen(section)
        return position

    def reopen(self, section: str) -> None:
        """Go on with the last section if it is that one, which stray zeros have closed, or else start it."""
        if self.last_section > 0 and self.top_names[-1] == section:
            del self.out[-self.layout.record.size :]
        else:
            self.last_section = len(self.out)
            self.write(section.encode(), 0, b"")
            self.top_names.append(section)
        self.open.append(_Open(section, self.last_section, 0, 0))

    def end_list(self, version: int, second_list_start: int | None) -> None:
        while self.open:
            self.close()
        self.out += self.layout.null_record
        made_from = footer_id(self.creation_time)
        self.out += footer.new_footer(self.layout, made_from, version, len(self.out), second_list_start)

    def note_loss(self, code: str, position: int, text: str) -> None:
        inside = f", inside {'/'.join(block.name for block in self.open)}" if self.open else ""
        self.damage.append(Damage(code, f"byte {position}", text + inside, True, self.unsettled))
        self.unsettled, self.settled_drift = -1, None

    def note(self, code: str, position: int, text: str, is_lost: bool, holders: list[_Open] | None = None) -> None:
        self.damage.append(Damage(code, f"byte {position}", text, is_lost, holders[0].start if holders else -1))
