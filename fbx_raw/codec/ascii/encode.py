"""An ASCII node as text: written anew, or as the fewest changes to the tokens it has."""

from collections.abc import Container, Iterator
from itertools import repeat

from ...progress import tracked
from .. import schema
from ..arrays import Array
from ..inference import known_types
from ..number_text import NUMBERS_PER_LINE
from ..records import NO_VALUES, Content, Draft, Record, Splice
from ..types import keeps_value
from . import spelling, syntax
from .array_edits import ArrayEditor
from .decode import spells_bits
from .number_runs import number_spans
from .source import AsciiSource
from .spelling import Style

_COMMAS = dict.fromkeys("SR", b", ")  # by the type of the value that follows


def writer_for(name: str, content: Content, parent_name: str, version: int, style: Style) -> "ValueWriter":
    known = schema.array_code(name, version) if content.is_array else known_types(parent_name, name, content.values)
    return ValueWriter(name, content, version, style, needs_point=not known)


class ValueWriter:
    def __init__(self, name: str, content: Content, version: int, style: Style, needs_point: bool) -> None:
        """`needs_point` is for reals that nothing but their spelling marks as such."""
        self.name = name
        self.content = content
        self.version = version
        self.style = style
        self.needs_point = needs_point

    def text(self) -> bytes:
        """All that follows `Name: `."""
        if not self.content.is_array:
            return self._joined(self._tokens())
        (before, line_break, after), array = self.array_frame(), self.spelled(self.content.values[0])
        return (before and before % array.size) + spelling.numbers_text(array, self.needs_point, line_break) + after

    def template(self, gaps: Container[int]) -> bytes:
        """The text of values that are no array, for the `%` operator to fill in the tokens at these positions."""
        positions = range(len(self.content.types))
        return self._joined([b"%s" if at in gaps else self._token(at).replace(b"%", b"%%") for at in positions])

    def spelled(self, array: Array, stored_text: bytes = b"") -> Array:
        """An array of this node's type, as the numbers that are written for it."""
        as_bits = self.content.types == "f" and spells_bits(self.name, self.version, stored_text)
        return array.view("i4") if as_bits else array

    def array_frame(self) -> tuple[bytes, bytes, bytes]:
        """What comes before the numbers, with `%d` for their count; between their lines; and after them."""
        indent, step, line_end = self.style
        if self.version < schema.FIRST_VERSION_WITH_ARRAYS:
            return b"", self._line_break(is_run=True), b""
        return b"*%d {" + line_end + indent + step + b"a: ", self._line_break(is_run=False), line_end + indent + b"}"

    def _joined(self, tokens: list[bytes]) -> bytes:
        if self.content.types == "R" and self.name == "Content":
            return b"," + self.style.line_end + b" " + tokens[0]
        return tokens[0] + self._following(1, tokens[1:]) if tokens else b""

    def _line_break(self, is_run: bool) -> bytes:
        """An array breaks its lines after a comma, and a run before one."""
        indent, step, line_end = self.style
        return line_end + indent + step + b"," if is_run else b"," + line_end

    def splices(self, source: AsciiSource, record: Record, parent_name: str, arrays: ArrayEditor) -> Iterator[Splice]:
        data, body = source.data, record[2]
        old = source.stored_content(record, parent_name)
        start = syntax.matched(syntax.NAME, data, record[1]).end()
        if old.is_array and self.content.is_array:
            # A 32-bit real may be spelled as its bits, so its token says nothing in another type.
            tokens_carry_over = (old.types == "f") == (self.content.types == "f")
            if tokens_carry_over and old.values[0].size and self.content.values[0].size:
                yield from self._array_splices(data, start, body, old, arrays)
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

    def _tokens(self) -> list[bytes]:
        """The keys of an old curve each begin with their time, and where all have one form they make columns."""
        values, types, _ = self.content
        width = types.find("L", 1) if self.name == "Key" and "R" not in types else -1
        if width < 0 or types != types[:width] * (len(types) // width):
            return list(map(self._token, range(len(types))))
        tokens = [b""] * len(types)
        for at, code in enumerate(types[:width]):
            tokens[at::width] = spelling.value_tokens(list(values[at::width]), code, self.needs_point)
        return tokens

    def _token(self, position: int, like: bytes = b"") -> bytes:
        value, code = self.content.values[position], self.content.types[position]
        if code == "R":
            return spelling.raw_tokens(value, self.name, self.style)
        return spelling.value_token(value, code, self.needs_point, like)

    def _following(self, first: int, tokens: list[bytes]) -> bytes:
        """The tokens from this position on, each after its comma."""
        codes = self.content.types[first:]
        tokens = list(map(bytes.__add__, map(_COMMAS.get, codes, repeat(b",")), tokens))
        for at in range(NUMBERS_PER_LINE, len(tokens), NUMBERS_PER_LINE):
            tokens[at] = self._line_break(is_run=True) + tokens[at][1:]
        return b"".join(tokens)

    def _token_splices(self, data: bytes, spans: list[tuple[int, int]], old: Content) -> Iterator[Splice]:
        shared = min(len(spans), len(self.content.values))
        for position, (start, end) in enumerate(spans[:shared]):
            if not keeps_value(old, self.content, position):
                yield (
                    start,
                    end,
                    self._token(position, data[start:end] if old.types[position] == "S" else b""),
                )
        added = list(map(self._token, range(shared, len(self.content.types))))
        yield spans[shared - 1][1], spans[-1][1], self._following(shared, added)
        if data[spans[-1][1] : spans[-1][1] + 1].isalpha():
            yield spans[-1][1], spans[-1][1], b" "  # only a closing quote kept the next name apart

    def _array_splices(self, data: bytes, start: int, end: int, old: Content, arrays: ArrayEditor) -> Iterator[Splice]:
        before, after = old.values[0], self.content.values[0]
        opening = syntax.ARRAY_OPENING.match(data, start, end)
        if opening:
            if before.size != after.size:
                yield *opening.span("count"), b"%d" % after.size
            start, end = opening.end(), end - 1
        written = self.spelled(after, data[start:end] if old.types == "f" else b"")
        if before.size == after.size:
            yield from arrays.splices(slice(start, end), before, after, written, self.needs_point)
            return
        shared = min(before.size, after.size)
        shared_end, old_end = number_spans(data, start, end)[[shared - 1, -1], 1].tolist()
        yield from arrays.splices(
            slice(start, shared_end), before[:shared], after[:shared], written[:shared], self.needs_point
        )
        added = spelling.numbers_text(written[shared:], self.needs_point, self._line_break(is_run=not opening))
        yield shared_end, old_end, b"," + added if added else b""


def node_text(draft: Draft, parent_name: str, version: int, style: Style) -> bytes:
    """For a node that has no text in the source."""
    name = draft.name.encode() if syntax.PLAIN_NAME.fullmatch(draft.name) else syntax.quote(draft.name)
    text = name + b": " + writer_for(draft.name, draft.content or NO_VALUES, parent_name, version, style).text()
    return text if draft.children is None else text + block_text(draft, version, style)


def block_text(draft: Draft, version: int, style: Style) -> bytes:
    """A block in which every node is new."""
    inner = style.deeper()
    lines = [
        inner.indent + node_text(child, draft.name, version, inner)
        for child in tracked(draft.children or ())
        if isinstance(child, Draft)
    ]
    return style.line_end.join([b" {", *lines, style.indent + b"}"])
