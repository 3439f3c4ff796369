"""The `Key` list of a version 6 curve as columns, where all keys have the same letters, as in baked motion."""

import re
from itertools import chain, repeat
from typing import NamedTuple

import numpy as np

from .arrays import Array
from .records import Content

# A key's letters, with `#` for each number: its time and value, then perhaps two slopes and its weights.
_USUAL_FORM = re.compile(r"##(?:L|C[sn]?|U(?:a|[sb]##)(?:n|[rl]#|a##)?)").fullmatch
_FIRST_KEY = re.compile(rb"[^A-DF-Z]*[A-DF-Z][^A-DF-Z]*").match  # and the second up to its capital letter
_TEXT_BYTES = b"0123456789+-.eE, \t\r\nLCUsnabrl"
_STORED_DTYPES = {"L": "i8", "D": "f8", "F": "f4", "C": "u1"}
_MOST_STORED_BYTES = 64  # of one key


class KeyColumns(NamedTuple):
    form: str
    types: str  # of one key
    numbers: list[Array]  # a column for each `#` of the form

    def content(self) -> Content:
        numbers = iter(self.numbers)
        columns = [next(numbers).tolist() if mark == "#" else repeat(mark) for mark in self.form]
        return Content(tuple(chain.from_iterable(zip(*columns, strict=False))), self.types * self.numbers[0].size)


def stored_columns(stored: bytes, count: int, order: str) -> KeyColumns | None:
    """From the bytes of `count` binary values. Each key begins with its time, which is its only `L`."""
    size, form, codes = 0, "", dict[int, str]()
    while size < min(len(stored), _MOST_STORED_BYTES) and (code := chr(stored[size])) in ("CDF" if size else "L"):
        codes[size] = code
        form += stored[size + 1 : size + 2].decode("latin-1").replace("#", "?") if code == "C" else "#"
        size += 1 + int(_STORED_DTYPES[code][1])
    keys, rest = divmod(len(stored), size or 1)
    if rest or count != keys * len(codes) or not _USUAL_FORM(form):
        return None
    marks = [*codes, *(offset + 1 for offset, code in codes.items() if code == "C")]
    if any(stored[offset::size] != stored[offset : offset + 1] * keys for offset in marks):
        return None
    numbers: list[Array] = [
        np.ndarray(keys, order + _STORED_DTYPES[code], stored, offset + 1, (size,))
        for offset, code in codes.items()
        if code != "C"
    ]
    return KeyColumns(form, "".join(codes.values()), numbers)


def spelled_columns(text: bytes) -> KeyColumns | None:
    if text.translate(None, _TEXT_BYTES) or not (first := _FIRST_KEY(text)):
        return None
    words = text.split(b",")
    width = len(words) if first.end() == len(text) else first[0].count(b",") - 2
    form = "".join(
        word.decode() if len(word) == 1 and word.isalpha() else "#" for word in map(bytes.strip, words[:width])
    )
    if not _USUAL_FORM(form) or len(words) % width:
        return None
    keys, numbers = len(words) // width, []
    try:
        for at, mark in enumerate(form):
            if mark == "#":
                numbers.append(np.fromiter(map(float if at else int, words[at::width]), "f8" if at else "i8", keys))
            elif any(word.strip() != mark.encode() for word in set(words[at::width])):
                return None
    except (ValueError, OverflowError):
        return None
    return KeyColumns(form, "L" + "".join("D" if mark == "#" else "C" for mark in form[1:]), numbers)
