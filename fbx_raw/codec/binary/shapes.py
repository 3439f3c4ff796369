"""Records that differ only in their numbers, as most properties and connections do, are read with one `unpack`."""

import re
import struct
from typing import TypeAlias

from ..records import Content, Record, Value, content_from
from .decode import decode_values, read_values
from .layout import Layout

_LONGEST_BYTES = 512
_MOST_SHAPES = 20_000
_MOST_FORMS = 8  # of one name and length
_NUMBERS_AMID_STRINGS = re.compile("S*([ILFD]+)S*")

# By all the bytes around the numbers: the values before them, those after them, and the types.
_Shapes: TypeAlias = dict[tuple[bytes, ...], tuple[tuple[Value, ...], tuple[Value, ...], str]]


class ShapeReader:
    def __init__(self, data: bytes, layout: Layout) -> None:
        self._data, self._layout, self._skipped = data, layout, layout.field_size
        self._forms: dict[tuple[str, str, int], list[tuple[struct.Struct, _Shapes]]] = {}
        self._room = _MOST_SHAPES

    def decode(self, record: Record, parent_name: str) -> Content:
        """The same as `decode_values`."""
        name, start, body, _ = record
        for form, shapes in self._forms.get((parent_name, name, body - start), ()):
            fields = form.unpack_from(self._data, start + self._skipped)
            if shape := shapes.get(fields[::2]):
                return content_from((shape[0] + fields[1::2] + shape[1], shape[2], False))
        content = decode_values(self._data, self._layout, record, parent_name)
        # Each object has a name of its own, so its shape would never come again.
        if self._room and parent_name != "Objects" and body - start <= _LONGEST_BYTES and content.types.isupper():
            self._learn(record, parent_name, content)
        return content

    def _learn(self, record: Record, parent_name: str, content: Content) -> None:
        match = _NUMBERS_AMID_STRINGS.fullmatch(content.types)
        if match is None:
            return
        name, start, body, _ = record
        ends = read_values(self._data, self._layout, record, parent_name)[2]
        letters, position = self._layout.order, start + self._skipped
        for code, end in zip(match[1], ends[match.start(1) :], strict=False):
            number = self._layout.numbers[code]
            letters, position = f"{letters}{end - number.size - position}s{number.format[1]}", end
        letters += f"{body - position}s"
        forms = self._forms.setdefault((parent_name, name, body - start), [])
        if len(forms) < _MOST_FORMS and all(form.format != letters for form, _ in forms):
            forms.append((struct.Struct(letters), {}))
        for form, shapes in forms:
            if form.format == letters:
                around = form.unpack_from(self._data, start + self._skipped)[::2]
                shapes[around] = content.values[: match.start(1)], content.values[match.end(1) :], content.types
        self._room -= 1
