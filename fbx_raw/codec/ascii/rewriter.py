"""A whole ASCII file in the SDK's layout, from another encoding."""

from collections.abc import Sequence

from .. import schema
from ..inference import known_types
from ..number_text import TextOutput
from ..records import MAX_DEPTH, Chunk, Content, Draft, Entry, Removed
from ..rewriter import Rewriter
from ..source import Source
from . import spelling, syntax
from .encode import ValueWriter
from .source import check_name, literal_entity, with_letter_flags
from .spelling import Style

_RULE = b";" + b"-" * 66
_STYLES = [Style(b"\t" * depth, b"\t", b"\n") for depth in range(MAX_DEPTH + 1)]
_UNTYPED = "text has no type codes, so these values may read back with another type or precision"
_PACKED = "text before version 7200 cannot hold the tangent weights that are packed as a NaN"
_ENTITY = "text cannot hold a literal &quot;, &lf; or &cr;, so here they read back as a quote or a line end"


class AsciiRewriter(Rewriter):
    def __init__(self, source: Source | None, version: int) -> None:
        super().__init__(source, version)
        self._out = TextOutput(spelling.DIALECT)
        self._object_names = {0: b"Model::RootNode"}
        self._is_typed: dict[tuple[str, str, str, object], bool] = {}

    def write(self, lists: list[list[Entry]]) -> list[Chunk]:
        self._out.put(b"; FBX %s project file\n; %s\n\n" % (spelling.dotted(self.version), b"-" * 52))
        for entry in (entry for entries in lists for entry in entries if not isinstance(entry, Removed)):
            if heading := spelling.HEADINGS.get(entry.name if isinstance(entry, Draft) else entry[0]):
                self._out.put(b"\n%s\n%s\n\n" % (heading, _RULE))
            self.write_entries([entry])
        return self._out.finish()

    def piece(self, name: str, content: Content, parent_name: str, depth: int) -> Chunk:
        """It ends before the line end, where a block would open."""
        style, (values, types, _) = _STYLES[depth], content
        is_typed = self._reads_back_typed(name, content, parent_name)
        start = style.indent + name.encode() + b": "
        if content.is_array:
            if types in "fd" and not is_typed:
                # Widened, so that no digit depends on the type.
                return (
                    start + ValueWriter(name, Content((values[0].astype("f8"),), "d"), self.version, style, True).text()
                )
            writer = ValueWriter(name, content, self.version, style, False)
            if name == "KeyAttrDataFloat" and (writer.spelled_array() != writer.spelled_array()).any():
                self.remark(_PACKED, name)
            before, line_break, after = writer.array_frame()
            return self._out.array_piece(start + before, writer.spelled_array(), line_break, after and after + b" ")
        if "C" in types:
            content = with_letter_flags(content)
        if not is_typed:
            content = Content(content.values, types.replace("F", "D"))
        text = ValueWriter(name, content, self.version, style, not is_typed).text()
        if b"&" in text and literal_entity(content):
            self.remark(_ENTITY, name)
        if parent_name == "Objects" and types.startswith("LS"):
            self._object_names[values[0]] = syntax.quote(values[1])[1:-1]
        elif parent_name == "Connections" and types.count("L") == 2:
            ends = [self._object_names.get(value, b"") for value in values if isinstance(value, int)]
            start = b"\t\n\t;" + b", ".join(ends) + b"\n" + start
        return start + text

    def put_leaf(self, piece: Chunk) -> None:
        self._out.put(piece)
        self._out.put(b"\n")

    def put_block(self, piece: Chunk, name: str, children: Sequence[Entry], depth: int) -> None:
        self._out.put(piece)
        self._out.put(b" {\n")
        self.write_entries(children, name, depth + 1)
        self._out.put(_STYLES[depth].indent + b"}\n")
        self._out.tidy()

    def _reads_back_typed(self, name: str, content: Content, parent_name: str) -> bool:
        """Whether a reader finds these types in its table. The name is checked here too, once for each kind of node."""
        values, types, _ = content
        key = (parent_name, name, types, values[1] if name in schema.PROPERTY_HEADS and types[:2] == "SS" else None)
        is_typed = self._is_typed.get(key)
        if is_typed is None:
            check_name(name)
            known = (
                schema.array_code(name, self.version) if content.is_array else known_types(parent_name, name, values)
            )
            is_typed = self._is_typed[key] = known == types or not (
                types.strip("SC") or (types and schema.holds_raw_data(name))
            )
            # Text alone marks a 32-bit integer and a 64-bit real, if they do not stand side by side.
            numbers = set(types) - set("SC")
            is_guessable = known is None and numbers in ([{"D"}] if key[3] else [{"I"}, {"D"}, {"i"}, {"d"}])
            if not is_typed and not is_guessable:
                self.remark(_UNTYPED, name)
        return is_typed
