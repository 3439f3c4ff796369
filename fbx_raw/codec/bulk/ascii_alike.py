"""Many ASCII nodes at once: one is decoded, and those that differ from it only in numbers are read by its pattern."""

import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import compress

import numpy as np

from ...errors import FbxError
from ...escapes import to_text
from .. import schema
from ..arrays import Array
from ..ascii import commas, syntax
from ..ascii.decode import decode_array, spells_bits
from ..ascii.number_runs import INTEGER_BYTES, NotANumberError
from ..ascii.source import AsciiSource
from ..inference import known_types
from ..records import Alike, Content, Value
from .batches import FEWEST_ALIKE
from .index import Index

_NUMBER_BYTES = b"0123456789+-.eE"
_MOST_VALUES = 16
# An integer of these patterns is always in range.
_FREE_TOKENS: dict[str, tuple[bytes, Callable[[bytes], Value]]] = {
    "I": (rb"(-?[0-9]{1,9})", int),
    "L": (rb"(-?[0-9]{1,18})", int),
    "D": (rb"([-+.0-9eE]+)", float),
    "S": (rb'"([^"&]*)"', to_text),
}
_ARRAY_OPENING = re.compile(rb"[\w-]+: \*([0-9]{1,9}) \{\s*a:")
_FENCE = 1_234_567  # stands between arrays that are parsed as one, and fits every type but a byte


def alike_among(source: AsciiSource, index: Index, rows: Array) -> Iterator[tuple[Array, Alike]]:
    record, parent_name = index[int(rows[0])], index.parent_name(int(rows[0]))
    texts = [
        source.data[start:body]
        for start, body in zip(index.starts[rows].tolist(), index.bodies[rows].tolist(), strict=True)
    ]
    if code := schema.array_code(record[0], source.version):
        with suppress(NotANumberError):
            yield from _arrays(record[0], code, source.version, rows, texts)
        return
    by_key: dict[bytes, list[int]] = {}
    for number, text in enumerate(texts):
        key = text[text.rfind(b",") :] if parent_name == "Objects" else text.translate(None, _NUMBER_BYTES)
        by_key.setdefault(key, []).append(number)
    for numbers in by_key.values():
        if len(numbers) >= FEWEST_ALIKE:
            with suppress(FbxError, ValueError):
                yield from _shape(source, index, rows[numbers], [texts[number] for number in numbers])


def _shape(source: AsciiSource, index: Index, rows: Array, texts: list[bytes]) -> Iterator[tuple[Array, Alike]]:
    sample = rows.size // 2
    record, parent_name, text = index[int(rows[sample])], index.parent_name(int(rows[sample])), texts[sample]
    content = source.decode(record, parent_name)
    free = [at for at, code in enumerate(content.types) if code in "ILD" or (at == 1 and parent_name == "Objects")]
    if not (free and _types_hold(parent_name, record[0], content)):
        return
    tokens, pattern, copied = syntax.value_tokens(text, syntax.matched(syntax.NAME, text, 0).end(), len(text)), b"", 0
    for at in free:
        pattern += re.escape(text[copied : tokens[at][0]]) + _FREE_TOKENS[content.types[at]][0]
        copied = tokens[at][1]
    matches = list(map(re.compile(pattern + re.escape(text[copied:])).fullmatch, texts))
    if found := list(map(re.Match.groups, filter(None, matches))):
        columns = {
            at: list(map(_FREE_TOKENS[content.types[at]][1], words))
            for at, words in zip(free, zip(*found, strict=True), strict=True)
        }
        yield rows[np.fromiter(map(bool, matches), bool)], Alike(record[0], content, columns)


def _types_hold(parent_name: str, name: str, content: Content) -> bool:
    """Whether any other numbers would be read with these types too, and with no suspicion of decimal commas."""
    values, types, guessed = content
    if guessed or len(types) > _MOST_VALUES or types.strip("SILD") or name in commas.UNCOUNTED:
        return False
    whole = [0 if code == "D" else value for value, code in zip(values, types, strict=True)]
    return known_types(parent_name, name, whole) == types and not commas.count_if_split(parent_name, name, values)


def _arrays(name: str, code: str, version: int, rows: Array, texts: list[bytes]) -> Iterator[tuple[Array, Alike]]:
    """The arrays are parsed as one, and each count is right if all the fences stand where the counts put them."""
    openings = list(map(_ARRAY_OPENING.match, texts))
    runs = [text[opening.end() : -1] for text, opening in zip(texts, openings, strict=True) if opening]
    counts = np.array([int(opening[1]) for opening in openings if opening], np.int64)
    if code in "bc" or not runs:
        return
    is_bits = [spells_bits(name, version, run) for run in runs] if spells_bits(name, version, b"") else [False]
    joined = (b",%d," % _FENCE).join([*runs, b""])
    # One real would make all the numbers reals, which cannot hold every 64-bit integer.
    if len(set(is_bits)) > 1 or b";" in joined or (code == "l" and joined.translate(None, INTEGER_BYTES)):
        return
    content = decode_array(joined, 0, len(joined), code, name, version)
    numbers, fences = content.values[0], np.cumsum(counts + 1, dtype=np.int64) - 1
    spelled = numbers.view(np.int32) if is_bits[0] and content.types == "f" else numbers
    if (
        not content.guessed
        and numbers.size == fences[-1] + 1
        and np.array_equal(np.flatnonzero(spelled == _FENCE), fences)
    ):
        arrays = [numbers[end - count : end] for end, count in zip(fences.tolist(), counts.tolist(), strict=True)]
        members = np.fromiter(compress(rows.tolist(), openings), np.int64)
        yield members, Alike(name, Content((arrays[0],), code), {0: arrays})
