"""A whole ASCII file in the SDK's layout, from another encoding."""

from collections.abc import Iterable
from itertools import repeat

from ...errors import FbxError
from .. import schema
from ..inference import known_types
from ..number_text import ArraySpeller
from ..records import MAX_DEPTH, Alike, Chunk, Content, Entry
from ..rewriter import Rewriter, laid_out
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
    def __init__(self, source: Source, version: int) -> None:
        super().__init__(source, version)
        self._arrays = ArraySpeller(spelling.DIALECT)
        self._object_names = {0: b"Model::RootNode"}
        self._names_by_token: dict[bytes, str] = {}  # before version 7000
        self._is_typed: dict[tuple[str, str, str, object], bool] = {}

    def write(self, lists: list[list[Entry]]) -> list[Chunk]:
        spelled = self.spell_all([entry for entries in lists for entry in entries])
        self._arrays.finish()
        return [
            b"; FBX %s project file\n; %s\n\n" % (spelling.dotted(self.version), b"-" * 52),
            *laid_out(spelled, _joint),
        ]

    def pieces(self, alike: Alike, parent_name: str, depth: int) -> Iterable[Chunk]:
        """A piece ends before the line end, where a block would open."""
        (name, content, columns), style = alike, _STYLES[depth]
        is_typed, start = self._reads_back_typed(name, content, parent_name), style.indent + name.encode() + b": "
        if not depth and name in spelling.HEADINGS:
            start = b"\n%s\n%s\n\n" % (spelling.HEADINGS[name], _RULE) + start
        if content.is_array:
            return self._array_pieces(alike, start, style, is_typed)
        content = with_letter_flags(content)
        if not is_typed:
            content = Content(content.values, content.types.replace("F", "D"))
        writer = ValueWriter(name, content, self.version, style, not is_typed)
        template = start + (writer.template(columns) if columns else writer.text().replace(b"%", b"%%"))
        if b"&" in template and literal_entity(content):
            self.remark(_ENTITY, name)
        tokens = {at: spelling.value_tokens(column, content.types[at], not is_typed) for at, column in columns.items()}
        if parent_name == "Objects" and content.types.startswith("LS"):
            self._note_objects(alike, tokens.get(1) or [syntax.quote(content.values[1])])
        elif parent_name == "Objects" and content.types.startswith("S"):
            self._keep_apart(alike.column(0))
        fillers = list(tokens.values())
        if parent_name == "Connections" and content.types.count("L") == 2:
            ends = [alike.column(at) for at, value in enumerate(content.values) if isinstance(value, int)]
            fillers[:0] = [list(map(self._object_names.get, end, repeat(b""))) for end in ends]
            template = b"\t\n\t;" + b", ".join([b"%s"] * len(ends)) + b"\n" + template
        return map(template.__mod__, zip(*fillers, strict=True) if fillers else [()])

    def _array_pieces(self, alike: Alike, start: bytes, style: Style, is_typed: bool) -> list[Chunk]:
        name, arrays = alike.name, alike.column(0)
        if alike.content.types in "fd" and not is_typed:
            # Widened, so that no digit depends on the type.
            wide = [Content((array.astype("f8"),), "d") for array in arrays]
            return [start + ValueWriter(name, content, self.version, style, True).text() for content in wide]
        writer = ValueWriter(name, alike.content, self.version, style, False)
        (before, line_break, after), pieces = writer.array_frame(), []
        for array in arrays:
            spelled = writer.spelled(array)
            if name == "KeyAttrDataFloat" and spelled is array and (array != array).any():
                self.remark(_PACKED, name)
            opening = start + (before and before % array.size)
            pieces.append(self._arrays.piece(opening, spelled, line_break, after and after + b" "))
        return pieces

    def _note_objects(self, alike: Alike, name_tokens: list[bytes]) -> None:
        self._object_names.update(zip(alike.column(0), [token[1:-1] for token in name_tokens], strict=True))
        if literal_entity(Content(("\0".join(alike.column(1)),), "S")):
            self.remark(_ENTITY, alike.name)

    def _keep_apart(self, names: list[str]) -> None:
        for name in names:
            if (other := self._names_by_token.setdefault(syntax.quote(name), name)) != name:
                raise FbxError(
                    f"text would give `{other}` and `{name}` one name, and one would be lost; rename it first"
                )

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


def _joint(depth: int, has_block: bool, next_depth: int) -> bytes:
    closings = [style.indent + b"}\n" for style in reversed(_STYLES[next_depth : depth + has_block])]
    return b"".join([b" {\n" if has_block else b"\n", *closings])
