"""The values of one ASCII node as text: written anew, or as the fewest changes to the tokens it has."""

from collections.abc import Iterator
from typing import TypeAlias

from .. import schema
from ..arrays import changed_elements
from ..inference import known_types
from ..records import Content, Record
from ..types import keeps_value
from . import spelling, syntax
from .decode import spells_bits
from .number_runs import number_spans
from .source import AsciiSource
from .spelling import Style

# The source's bytes from a start to an end offset, and what replaces them.
Splice: TypeAlias = tuple[int, int, bytes]


class ValueWriter:
    def __init__(self, name: str, content: Content, parent_name: str, version: int, style: Style) -> None:
        self.name = name
        self.content = content
        self.parent_name = parent_name
        self.version = version
        self.style = style
        self.is_run = version < schema.FIRST_VERSION_WITH_ARRAYS
        if content.is_array:
            self.needs_point = not schema.array_code(name, version)
        else:
            self.needs_point = not known_types(parent_name, name, content.values)

    def text(self) -> bytes:
        """All that follows `Name: `."""
        content, style = self.content, self.style
        if content.types == "R" and self.name == "Content":
            return b"," + style.line_end + b" " + self._token(0)
        if not content.is_array:
            return self._token(0) + self._tokens_from(1) if content.values else b""
        as_bits = content.types == "f" and spells_bits(self.name, self.version, b"")
        numbers = spelling.wrapped(
            spelling.number_tokens(content.values[0], as_bits, self.needs_point), style, self.is_run
        )
        if self.is_run:
            return numbers
        lines = [
            b"*%d {" % content.values[0].size,
            style.deeper().indent + b"a: " + numbers,
            style.indent + b"}",
        ]
        return style.line_end.join(lines)

    def splices(self, source: AsciiSource, record: Record) -> Iterator[Splice]:
        data, body = source.data, record[2]
        old = source.content(record, self.parent_name)
        start = syntax.matched(syntax.NAME, data, record[1]).end()
        if old.is_array and self.content.is_array:
            # A 32-bit real may be spelled as its bits, so its token says nothing in another type.
            tokens_carry_over = (old.types == "f") == (self.content.types == "f")
            if tokens_carry_over and old.values[0].size and self.content.values[0].size:
                yield from self._array_splices(data, start, body, old)
                return
        elif old.values and self.content.values and not old.is_array and not self.content.is_array:
            spans = syntax.value_tokens(data, start, body)
            if old.types == "R":
                spans = [(spans[0][0], spans[-1][1])]
            yield from self._token_splices(data, spans, old)
            return
        if data[start : start + 1] == b" " and start == body and not data[start + 1 : start + 2].strip():
            yield start, start + 1, b" " + self.text()
        else:
            # The space keeps the last value apart from whatever follows on a cramped line.
            yield start, body, b" " + self.text() + (b" " if data[body : body + 1].strip() else b"")

    def _token(self, position: int, like: bytes = b"") -> bytes:
        value, code = self.content.values[position], self.content.types[position]
        if code == "R":
            return spelling.raw_tokens(value, self.name, self.style)
        return spelling.value_token(value, code, self.needs_point, like)

    def _tokens_from(self, first: int) -> bytes:
        types = self.content.types
        return b"".join(spelling.separator_before(types[at]) + self._token(at) for at in range(first, len(types)))

    def _token_splices(self, data: bytes, spans: list[tuple[int, int]], old: Content) -> Iterator[Splice]:
        shared = min(len(spans), len(self.content.values))
        for position, (start, end) in enumerate(spans[:shared]):
            if not keeps_value(old, self.content, position):
                yield (
                    start,
                    end,
                    self._token(position, data[start:end] if old.types[position] == "S" else b""),
                )
        yield spans[shared - 1][1], spans[-1][1], self._tokens_from(shared)
        if data[spans[-1][1] : spans[-1][1] + 1].isalpha():
            yield spans[-1][1], spans[-1][1], b" "  # only a closing quote kept the next name apart

    def _array_splices(self, data: bytes, start: int, end: int, old: Content) -> Iterator[Splice]:
        before, after = old.values[0], self.content.values[0]
        opening = syntax.ARRAY_OPENING.match(data, start, end)
        if opening:
            if before.size != after.size:
                yield *opening.span("count"), b"%d" % after.size
            start, end = opening.end(), end - 1
        as_bits = old.types == "f" and spells_bits(self.name, self.version, data[start:end])
        spans = number_spans(data, start, end)
        shared = min(before.size, after.size)
        changed = changed_elements(before[:shared], after[:shared])
        tokens = spelling.number_tokens(after[changed], as_bits, self.needs_point)
        yield from zip(spans[changed, 0].tolist(), spans[changed, 1].tolist(), tokens, strict=True)
        added = spelling.wrapped(
            spelling.number_tokens(after[shared:], as_bits, self.needs_point), self.style, not opening
        )
        yield int(spans[shared - 1, 1]), int(spans[-1, 1]), b"," + added if added else b""
