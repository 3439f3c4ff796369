"""Raw bytes as rows of hexadecimal."""

from typing import NamedTuple

BYTES_PER_ROW = 8
BYTES_PER_PAGE = 8 * BYTES_PER_ROW


class HexRow(NamedTuple):
    offset: str
    digits: str
    characters: str


def hex_rows(data: bytes, span: slice) -> list[HexRow]:
    rows = []
    for offset in range(span.start, span.stop, BYTES_PER_ROW):
        part = data[offset : offset + BYTES_PER_ROW]
        characters = "".join(chr(byte) if 32 <= byte < 127 else "." for byte in part)
        rows.append(HexRow(str(offset), part.hex(" "), characters))
    return rows
