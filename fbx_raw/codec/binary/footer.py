"""The footer after a top-level record list: an id, zeros up to an alignment, the version, and a magic."""

from typing import NamedTuple

from .layout import Layout

MAGIC = bytes.fromhex("f85a8c6adef5d97eece90ce3758f290b")
_ID_SIZE = 16
_TAIL_SIZE = 4 + 120 + len(MAGIC)  # from the version to the end
LONGEST = _ID_SIZE + 20 + _TAIL_SIZE
_SDK_END, _BLENDER_END = 0, 12  # where each layout ends, modulo 16


class Footer(NamedTuple):
    start: int
    end: int


def find_footer(data: bytes, start: int) -> Footer | None:
    magic = data.find(MAGIC, start + _ID_SIZE + _TAIL_SIZE - len(MAGIC), start + LONGEST)
    return Footer(start, magic + len(MAGIC)) if magic >= 0 else None


def footer_version(data: bytes, layout: Layout, footer: Footer) -> int:
    return int(layout.u32.unpack_from(data, footer.end - _TAIL_SIZE)[0])


def new_footer(layout: Layout, footer_id: bytes, version: int, start: int, second_list_start: int | None) -> bytes:
    """In the SDK's layout."""
    zeros = bytes(16 - (start + _ID_SIZE) % 16)
    distance = 0 if second_list_start is None else start + _ID_SIZE + len(zeros) - second_list_start
    return footer_id + zeros + layout.u32.pack(distance) + layout.u32.pack(version) + bytes(120) + MAGIC


def moved_footer(
    data: bytes, layout: Layout, footer: Footer, new_start: int, list_growth: int, version: int | None = None
) -> bytes:
    """The footer for another place in the file, after a list that grew by `list_growth` bytes."""
    version_offset = footer.end - _TAIL_SIZE
    padding = data[footer.start + _ID_SIZE : version_offset]
    tail = layout.u32.pack(version or footer_version(data, layout, footer)) + data[version_offset + 4 : footer.end]
    if len(padding) < 4:
        return data[footer.start : version_offset] + tail
    zeros, last_word = padding[:-4], layout.u32.unpack(padding[-4:])[0]
    moved = (new_start - footer.start) % 16
    # A footer that another tool left unaligned or filled has no layout to keep up.
    if moved and footer.end % 16 in (_SDK_END, _BLENDER_END) and not any(zeros):
        zeros = bytes((len(zeros) - moved) % 16 or 16)
    if last_word and layout.version < 7000:
        # After the second list, this word is its distance from the start of that list.
        last_word = (last_word + list_growth + len(zeros) + 4 - len(padding)) % 2**32
    footer_id = data[footer.start : footer.start + _ID_SIZE]
    return footer_id + zeros + layout.u32.pack(last_word) + tail
