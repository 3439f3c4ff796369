"""The file header, and the byte order and field widths that follow from it."""

import struct
from collections.abc import Callable
from functools import lru_cache

from ..records import Record

MAGIC = b"Kaydara FBX Binary  \0"
HEADER_SIZE = 27
FIRST_64_BIT_VERSION = 7500
OLD_HEADER_VERSION = 3000

_FIRST_VERSION_IN_HEADER = 6000
_BYTE_ORDER_OFFSET = 22
_NUMBER_FORMATS = {"B": "B", "Z": "b", "Y": "h", "I": "i", "L": "q", "F": "f", "D": "d"}


def header_for(version: int, order: str) -> bytes:
    stated = OLD_HEADER_VERSION if version < _FIRST_VERSION_IN_HEADER else version
    return MAGIC + bytes([0x1A, order == ">"]) + struct.pack(order + "I", stated)


def is_sound_header(data: bytes) -> bool:
    return data.startswith(MAGIC) and data[_BYTE_ORDER_OFFSET] <= 1


@lru_cache(maxsize=256)
def numbers_form(order: str, codes: str) -> struct.Struct:
    """The form of a run of numbers that have their type codes before them."""
    return struct.Struct(order + "".join("B" + _NUMBER_FORMATS[code] for code in codes))


class Layout:
    def __init__(self, header: bytes, check_total: Callable[[], None] = lambda: None) -> None:
        """`check_total` is called before an array is inflated that is packed far tighter than usual."""
        self.check_total = check_total
        self.order = ">" if header[_BYTE_ORDER_OFFSET] else "<"
        self.u32 = struct.Struct(self.order + "I")
        self.version: int = self.u32.unpack_from(header, _BYTE_ORDER_OFFSET + 1)[0]
        self.field_size = 8 if self.version >= FIRST_64_BIT_VERSION else 4
        # End offset, value count, value bytes, name length.
        self.record = struct.Struct(self.order + ("QQQB" if self.field_size == 8 else "IIIB"))
        self.end_offset = struct.Struct(self.record.format[:2])
        self.too_large = f"the file would pass 4 GB, which version {self.version} cannot hold"
        self.null_record = bytes(self.record.size)
        # The usual `C` from after its end offset: all up to the child's id, that id, a type code, and the parent's id.
        self.connection = struct.Struct(f"{self.order}{self.record.size - self.field_size + 9}sqcq")
        # Element count, encoding, stored size.
        self.array = struct.Struct(self.order + "III")
        self.numbers = {code: struct.Struct(self.order + letter) for code, letter in _NUMBER_FORMATS.items()}

    def is_null_but_for_its_offset(self, data: bytes, position: int) -> bool:
        return data.startswith(self.null_record[self.field_size :], position + self.field_size)

    def placed_null(self, position: int) -> bytes:
        """High Fidelity gives a null record its own end offset, like any other record."""
        return self.record.pack(position + self.record.size, 0, 0, 0)

    def is_placed_null(self, data: bytes, position: int) -> bool:
        fields = data[position : position + self.record.size]
        return len(fields) == self.record.size and self.record.unpack(fields) == (position + len(fields), 0, 0, 0)

    def values_of(self, data: bytes, record: Record) -> tuple[int, int]:
        """How many values the record declares, and the offset where they start."""
        _, count, value_bytes, _ = self.record.unpack_from(data, record[1])
        return count, record[2] - value_bytes
