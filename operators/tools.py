"""A tool's operator and its dialog, made from its declaration."""

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import partial
from typing import TYPE_CHECKING, Any, ClassVar

import bpy
from bpy.props import BoolProperty, CollectionProperty, EnumProperty, FloatProperty, IntProperty, StringProperty

from ..fbx_raw import FbxError
from ..fbx_raw.escapes import escape, printable
from ..fbx_raw.options import Axis, Choice, File, Folder, Group, Name, Option, OtherDocument, Real, Switch, Text, Whole
from ..fbx_raw.scene.space.axes import DIRECTIONS
from ..fbx_raw.tool import Tool
from ..fbx_raw.tools import NAMES, tool_named
from ..fbx_raw.view import lazy
from .base import FRESH, HIDDEN, FileOperator, Items, parameter, show_lines
from .running import Result, Task
from .state import workspace

if TYPE_CHECKING:
    from ..fbx_raw import Document
    from ..fbx_raw.scene.faults.effects import Cure

# Importing these only to learn that they edit nothing would make enabling the add-on a fifth slower.
_KNOWN_TO_READ = ("info", "tree", "get", "find", "measure", "diff", "dump")
EDITING_TOOLS = [tool_named(name) for name in NAMES if name not in _KNOWN_TO_READ and tool_named(name).edits]

_NOT_SET = "NOT_SET"
_DRY_RUN = Switch("show what would change, and change nothing").bound("dry_run", False)
_DIALOG_WIDTH, _DIALOG_CHARACTERS, _BROWSER_CHARACTERS = 500, 84, 32
_MOST_LINES = 8
_BROWSED = (Folder, OtherDocument)  # what a button asks for with the file browser
_LABEL_SHARE = 0.2  # of a row's width


class ToolOperator(FileOperator):
    """A subclass names its `tool`, and gets a property for each option.

    A button that sets no property opens the dialog, one that sets `asks` asks for that option alone, and any other
    runs at once.
    """

    tool: ClassVar[Tool]
    asks: str = parameter(options=HIDDEN)
    also: str = parameter(options=HIDDEN)  # more names for the option that repeats, one on each line
    directory: str = parameter(subtype="DIR_PATH", options=HIDDEN)
    filter_folder: bool = parameter(default=True, options={"HIDDEN"})

    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        tool, properties = cls.tool, cls.__annotations__
        cls.bl_label, cls.bl_description = tool.label, tool.summary.removesuffix(".")
        if any(isinstance(option, OtherDocument) for option in tool.options.values()):
            properties["files"] = CollectionProperty(type=bpy.types.OperatorFileListElement, options=HIDDEN)
            properties["filter_glob"] = StringProperty(default="*.fbx;*.json", options={"HIDDEN"})
        for option in (*tool.options.values(), _DRY_RUN):
            for part in _parts_of(option):
                properties[part.name] = _property_for(part)
                if field := _field_for(part):
                    properties[f"{part.name}_field"] = field

    @classmethod
    def description(cls, context: bpy.types.Context | None, properties: Any) -> str:
        """A button for one action of several says what that does."""
        options = cls.tool.options.values()
        chosen = [one for one in options if one.name == properties.asks or getattr(properties, one.name, None)]
        is_action = len(chosen) == 1 and (cls.tool.listing or isinstance(chosen[0], Switch))
        return tooltip(chosen[0]) if is_action else cls.bl_description

    @property
    def asked(self) -> Option | None:
        return self.tool.options.get(self.asks)

    def invoke(self, context: bpy.types.Context, event: bpy.types.Event) -> Result:
        if isinstance(self.asked, _BROWSED):
            self.directory = os.path.dirname(str(self.file.document.path))
            return self.browse()
        if self.asked:
            return self.ask(self.bl_label, "Apply", _DIALOG_WIDTH)
        names = [part.name for option in (*self.tool.options.values(), _DRY_RUN) for part in _parts_of(option)]
        if any(map(self.properties.is_property_set, names)):
            return self.execute(context)
        return self.ask(self.bl_label, "Run", _DIALOG_WIDTH)

    def draw(self, context: bpy.types.Context) -> None:
        layout: Any = self.layout
        is_browsing = isinstance(self.asked, _BROWSED)  # the file browser has the option's field
        about = f"{tooltip(self.asked)}." if self.asked else self.tool.summary
        _lines(layout, about, _BROWSER_CHARACTERS if is_browsing else _DIALOG_CHARACTERS)
        shown = [self.asked] if self.asked else list(self.tool.options.values())
        for option in () if is_browsing else shown:
            column, parts = layout.column(align=True), _parts_of(option)
            # Typing starts in the first empty field of the first option, or else in its last.
            start = next((part for part in parts if self._given(part) is None), parts[-1])
            for part in parts:
                self._draw_field(column, part, is_focused=option is shown[0] and part is start)
        self._draw_field(layout, _DRY_RUN, is_focused=False)

    def _draw_field(self, layout: Any, part: Option, is_focused: bool) -> None:
        """Blender's own `use_property_split` would lose the focus."""
        row, is_switch = layout.split(factor=_LABEL_SHARE), isinstance(part, Switch)
        label = row.row()
        label.alignment = "RIGHT"
        label.label(text="" if is_switch else part.label)
        row.activate_init = is_focused and not (is_switch or menu_items(part) or _offers_names(part))
        text = part.label if is_switch else ""
        row.prop(self.properties, self._property_of(part), text=text, placeholder=part.hint or part.help)
        if part is not _DRY_RUN and not self.asked and (is_switch or part.hint or menu_items(part)):
            _explain(layout, part)

    def task(self) -> Task:
        tool, document = self.tool, self.file.document
        options = {name: self.value_of(option) for name, option in tool.options.items()}
        if tool.only_reads(options):
            work = _report
        elif self.properties.dry_run:
            work = _dry_run
        else:
            return self.edit(partial(tool.run, document, options))
        finish = partial(show_lines, self.bl_label) if self.options.is_invoke else "\n".join
        return Task(self.bl_label, partial(work, tool, document, options), finish)

    def value_of(self, option: Option) -> Any:
        """The value as the tool takes it. None if the option was not given."""
        values = list(map(self._given, _parts_of(option)))
        if isinstance(option, Group):
            if values[0] is None and (any(values) or option is self.asked):
                raise FbxError(f"give the text to {option.key}")
            return None if values[0] is None else option.typed(["" if one is None else one for one in values])
        given = (name for name, one in self.tool.options.items() if self._given(_parts_of(one)[0]) is not None)
        if values[0] is None and option.is_needed(given):
            # A name may be empty, and so may a value if that is meant.
            if isinstance(option, Name) or (isinstance(option, Text) and self.properties.is_property_set(option.name)):
                return ""
            raise FbxError(f"no {option.key} was given")
        is_repeated = self.also and option.repeats and values[0] is not None
        return option.typed([values[0], *self.also.split("\n")] if is_repeated else values[0])

    def _given(self, part: Option) -> Any:
        is_browsed = part is self.asked and isinstance(part, _BROWSED)
        if is_browsed and (names := [file.name for file in getattr(self.properties, "files", ()) if file.name]):
            paths = [os.path.join(bpy.path.abspath(self.directory), name) for name in names]
            return paths if part.repeats else paths[0]
        value = getattr(self.properties, "directory" if is_browsed else self._property_of(part))
        if value in ("", _NOT_SET):
            return None
        if isinstance(value, float):  # Blender has rounded it to 32 bits
            return lazy.shortest_single(value)
        return bpy.path.abspath(value) if isinstance(part, File) else value

    def _property_of(self, part: Option) -> str:
        """The name of the dialog's field, unless there is none or the caller has set the option itself."""
        field = f"{part.name}_field"
        return (
            field if hasattr(self.properties, field) and not self.properties.is_property_set(part.name) else part.name
        )


def _explain(layout: Any, part: Option) -> None:
    """For a field that cannot show its help as a placeholder."""
    row = layout.split(factor=_LABEL_SHARE)
    row.label()
    _lines(row, lazy.capitalized(part.help), int(_DIALOG_CHARACTERS * (1 - _LABEL_SHARE)))


def _lines(layout: Any, text: str, characters: int) -> None:
    column = layout.column(align=True)
    column.scale_y = 0.85
    for line in lazy.wrap(text, lambda line: len(line) <= characters, _MOST_LINES):
        column.label(text=line)


class FBXRAW_OT_measure(FileOperator):
    """Report the scene's size, which way it stands, and what looks wrong"""

    bl_label = "Measure FBX"

    def task(self) -> Task:
        return Task(self.bl_label, partial(_report, tool_named("measure"), self.file.document, {}), "\n".join)


def declare_missing_operators() -> None:
    """For the editing tools that have none written by hand."""
    covered = [operator.tool for operator in ToolOperator.__subclasses__()]
    for tool in EDITING_TOOLS:
        if tool not in covered:
            type(f"FBXRAW_OT_{tool.function.__name__}", (ToolOperator,), {"tool": tool})


def button_for(cure: "Cure") -> tuple[str, dict[str, Any]]:
    """The operator and its properties."""
    tool, asked = tool_named(cure.tool), cure.asked
    properties = {"asks": asked[0]} if asked else {"also": "\n".join(map(escape, cure.also))} if cure.also else {}
    for key, value in cure.options.items():
        parts = _parts_of(tool.options[key])
        for part, one in zip(parts, value if len(parts) > 1 else [value], strict=True) if key not in asked else ():
            properties[part.name] = escape(one) if isinstance(part, Name) else one
    return tool.function.__name__, properties if len(asked) < 2 else {}


def tooltip(option: Option) -> str:
    return option.help[0].upper() + option.help[1:].replace("`", "") + (f": {option.hint}" if option.hint else "")


def menu_items(option: Option) -> Items:
    """Empty unless the option is one of a few values."""
    if isinstance(option, Axis):
        return [(str(direction), str(direction), f"The {direction} axis") for direction in DIRECTIONS]
    return [(key, title, "") for key, title in option.choices.items()] if isinstance(option, Choice) else []


def _property_for(option: Option) -> Any:
    """The property that a script sets. A choice is text, so that the tool takes any spelling of it."""
    common: dict[str, Any] = {"name": option.label, "description": tooltip(option), "options": FRESH}
    if isinstance(option, Switch):
        return BoolProperty(default=bool(option.default), **common)
    if isinstance(option, Real):
        return FloatProperty(precision=6, **common)
    return IntProperty(**common) if isinstance(option, Whole) else StringProperty(**common)


def _field_for(option: Option) -> Any:
    """The dialog's own property, where a script's would not do: a menu, a picker, or a number that can be empty."""
    common: dict[str, Any] = {"name": option.label, "description": tooltip(option), "options": HIDDEN}
    if items := menu_items(option):
        if isinstance(option, Choice) and option.default:
            return EnumProperty(items=items, default=option.default, **common)
        return EnumProperty(items=[(_NOT_SET, "Not Set", ""), *items], **common)
    if isinstance(option, File):
        return StringProperty(subtype="DIR_PATH" if isinstance(option, Folder) else "FILE_PATH", **common)
    if _offers_names(option):
        return StringProperty(search=lambda _self, _context, _text: _names_for(option), **common)
    return StringProperty(**common) if isinstance(option, Whole | Real) else None


def _offers_names(option: Option) -> bool:
    return isinstance(option, Name) and option.name in ("take", "bone")


def _names_for(option: Option) -> list[str]:
    """What a field offers: the file's bones or its takes."""
    scene = workspace.active and workspace.active.scene.peek()
    if not scene:
        return []
    names = [model.name for model in scene.models if model.is_bone] if option.name == "bone" else scene.takes.names
    return list(map(escape, names))


def _parts_of(option: Option) -> list[Option]:
    """Blender has no property for a pair of values, so each gets its own."""
    return list(option.parts.values()) if isinstance(option, Group) else [option]


class _TakenBack(Exception):  # noqa: N818
    """Leaves an undo step as a failure does, which takes all of it back and keeps what can be redone."""


@contextmanager
def taken_back(document: "Document", label: str) -> Iterator[None]:
    """The edits in this block last only until its end."""
    with suppress(_TakenBack), document.edit(label):
        yield
        raise _TakenBack


def _dry_run(tool: Tool, document: "Document", options: dict[str, Any]) -> list[str]:
    with taken_back(document, tool.label):
        changes = tool.run(document, options | {"dry_run": True})
        lines = [*map(str, lazy.summarized(changes)), *map(printable, changes.notes)]
    return [f"Dry run: would make {lazy.counted(len(changes), 'change')}", *lines]


def _report(tool: Tool, document: "Document", options: dict[str, Any]) -> list[str]:
    report = tool.report_on(tool.run(document, options), document, options)
    return [*filter(None, [report.note]), *report.lines]


class FBXRAW_OT_check(ToolOperator):
    tool = tool_named("check")


class FBXRAW_OT_optimize(ToolOperator):
    tool = tool_named("optimize")

    @staticmethod
    def told(done: str, notes: list[str]) -> list[str]:
        """The bytes that were saved come first."""
        return [*notes, done]


class FBXRAW_OT_convert(ToolOperator):
    tool = tool_named("convert")

    def value_of(self, option: Option) -> Any:
        """Version 0, the property's default, keeps the version, as in `save_as`."""
        return super().value_of(option) or None
