"""One zlib stream, from parts that are deflated on all cores."""

import struct
import zlib
from functools import partial

from ...parallel import mapped

_LEVEL, _HEADER = 1, b"\x78\x01"  # as in the SDK
_PART_BYTES = 1 << 19
_WINDOW_BYTES = 1 << zlib.MAX_WBITS
_ADLER_MODULUS = 65521

# A part has to end on a whole byte, which takes a stored block. zlib's is empty, but after one that is shorter than
# its 8 bytes of read-ahead, ufbx before 0.21.1 (as in Blender 5's importer) loses the rest of those. So ours has data.
_SEAM_BYTES = 16
_SEAM_LENGTHS = struct.pack("<HH", _SEAM_BYTES, _SEAM_BYTES ^ 0xFFFF)


def deflated(raw: memoryview) -> bytes:
    """The result does not depend on the number of cores."""
    starts = range(0, len(raw) or 1, _PART_BYTES)
    pieces, low, high = [_HEADER], 1, 0
    for start, (piece, checksum) in zip(starts, mapped(partial(_part, raw), starts), strict=True):
        pieces.append(piece)
        # Adler-32 is a sum of the bytes and a sum of those sums, which for each part began at 1 rather than at `low`.
        high += (checksum >> 16) + (low - 1) * min(_PART_BYTES, len(raw) - start)
        low += (checksum & 0xFFFF) - 1
    return b"".join([*pieces, struct.pack(">HH", high % _ADLER_MODULUS, low % _ADLER_MODULUS)])


def _part(raw: memoryview, start: int) -> tuple[bytes, int]:
    """Its blocks and its checksum."""
    own = raw[start : start + _PART_BYTES]
    stream = zlib.compressobj(_LEVEL, wbits=-zlib.MAX_WBITS, zdict=raw[max(0, start - _WINDOW_BYTES) : start])
    if start + _PART_BYTES >= len(raw):
        return stream.compress(own) + stream.flush(), zlib.adler32(own)
    # A sync flush that happens to fill the output buffer repeats its empty block, so all else is flushed before it.
    blocks = [stream.compress(own[:-_SEAM_BYTES]), stream.flush(zlib.Z_BLOCK)]
    seam_start = stream.flush(zlib.Z_SYNC_FLUSH)[: -len(_SEAM_LENGTHS)]
    return b"".join([*blocks, seam_start, _SEAM_LENGTHS, own[-_SEAM_BYTES:]]), zlib.adler32(own)
