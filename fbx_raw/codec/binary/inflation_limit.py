"""The limit on what a file's arrays inflate to. zlib packs a thousandfold, so a small file could fill memory."""

import numpy as np

from ...errors import TooLargeError
from ..bulk.binary_index import all_records, array_codes, fields_in, value_spans
from ..types import ARRAY_DTYPES
from .arrays import BEST_DEFLATE_RATIO, DEFLATED, ORDINARY_RATIO
from .source import BinarySource

FREE_BYTES = 1 << 28
_ITEM_SIZES = np.array([np.dtype(ARRAY_DTYPES.get(chr(octet), "V0")).itemsize for octet in range(256)], np.int64)


def most_inflated_bytes(file_size: int) -> int:
    return FREE_BYTES + ORDINARY_RATIO * file_size


def check_inflated_bytes(total: int, file_size: int) -> None:
    if total > (limit := most_inflated_bytes(file_size)):
        raise TooLargeError(f"the arrays inflate to more than {limit:,} bytes, the limit for a file of this size")


def declared_bytes(source: BinarySource) -> int:
    """Of all deflated arrays. 0 for a file that is too small to pass the limit."""
    if BEST_DEFLATE_RATIO * len(source.data) <= most_inflated_bytes(len(source.original)):
        return 0
    starts = all_records(source)
    firsts, bodies = value_spans(source, starts)
    codes = array_codes(source, starts, firsts, bodies)
    rows, words = np.flatnonzero(codes), fields_in(source.data, np.dtype(source.layout.u32.format))
    headers = firsts[rows] + 1
    sizes = words[headers].astype(np.int64) * _ITEM_SIZES[codes[rows]]
    is_possible = (words[headers + 4] == DEFLATED) & (sizes <= BEST_DEFLATE_RATIO * (bodies - firsts)[rows])
    return int(sizes[is_possible].sum())
