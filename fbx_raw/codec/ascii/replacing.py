"""Replacing many numbers of an array at once, keeping all the text between them."""

import numpy as np

from ..arrays import Array


def with_numbers_replaced(data: bytes, spans: Array, numbers: bytes) -> bytes:
    """The text from the first span to the last, with one of the comma-separated numbers in place of each."""
    new = np.frombuffer(numbers, np.uint8)
    is_comma = new == ord(",")
    lengths = np.diff(spans.ravel())  # of a number, of the gap after it, and so on
    is_number = np.arange(lengths.size, dtype=np.int64) % 2 == 0
    gaps = np.frombuffer(data, np.uint8)[spans[0, 0] : spans[-1, 1]][np.repeat(~is_number, lengths)]
    lengths[::2] = np.diff(np.flatnonzero(is_comma), prepend=-1, append=new.size) - 1
    is_new = np.repeat(is_number, lengths)
    text = np.empty(is_new.size, np.uint8)
    text[is_new], text[~is_new] = new[~is_comma], gaps
    return text.tobytes()
