"""What all operators share. No operator has the UNDO option, since a document keeps its own history."""

import os
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, get_args

import bpy
from bpy import props

from ..fbx_raw import FbxError
from ..fbx_raw.escapes import printable
from ..fbx_raw.view import lazy
from .running import Outcome, Result, Task, popup_lines, start
from .state import workspace

# Otherwise Blender fills in an option that a script leaves out from the previous call.
FRESH: Any = {"SKIP_SAVE"}
HIDDEN: Any = {"HIDDEN", "SKIP_SAVE"}
_DIALOG_WIDTH = 380
_MOST_SHOWN = 30
_MOST_SUMMARIZED = 10_000  # more would hold Blender up; the Changes page sums them up in a job
Items = list[tuple[str, str, str]]
_shown_items: dict[object, Items] = {}
CLASSES: list[Any] = []  # the classes to register; a property group comes before the one that points to it
_PROPERTIES: dict[object, Any] = {
    bool: props.BoolProperty,
    int: props.IntProperty,
    float: props.FloatProperty,
    str: props.StringProperty,
    list[float]: props.FloatVectorProperty,
}


def parameter(name: str = "", description: str = "", **settings: object) -> Any:
    """A property of an operator or a group, declared like a dataclass's field: `row: int = parameter(min=0)`."""
    return _Parameter({"name": name, "description": description, "options": FRESH} | settings)


class _Parameter(dict[str, Any]):
    """The keywords for one of Blender's property functions."""

    def as_property(self, hint: Any) -> Any:
        if "items" in self:
            return props.EnumProperty(**self)
        if hint in _PROPERTIES:
            return _PROPERTIES[hint](**self)
        members = get_args(hint)
        return props.CollectionProperty(type=members[0], **self) if members else props.PointerProperty(type=hint)


class HasParameters:
    """Moves each `parameter` into the annotations, where Blender looks for properties and mypy wants types."""

    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        for name, settings in list(vars(cls).items()):
            if isinstance(settings, _Parameter):
                cls.__annotations__[name] = settings.as_property(cls.__annotations__[name])
                delattr(cls, name)
        if cls.__name__.startswith("FBXRAW_"):
            CLASSES.append(cls)


class Operator(HasParameters, bpy.types.Operator):
    """The class `FBXRAW_OT_save` is `bpy.ops.fbx_raw.save`. It has either a `task` or an `act`."""

    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        cls.bl_idname = cls.__name__.replace("FBXRAW_OT_", "fbx_raw.")

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        obstacle = "FBX Raw is busy; Esc cancels" if workspace.jobs.foreground else cls.obstacle()
        if obstacle:
            cls.poll_message_set(obstacle)
        return not obstacle

    @classmethod
    def obstacle(cls) -> str:
        """Why the operator cannot be used now."""
        return ""

    def task(self) -> Task:
        """The work, with every option already read: the operator may be gone by the time that it runs."""
        return Task(self.bl_label, lambda: None, lambda _result: self.act())

    def act(self) -> None:
        """An action that takes no time, and may touch `bpy`."""

    def execute(self, context: bpy.types.Context) -> Result:
        try:
            # A script's call has to be complete when it returns.
            outcome = start(self.task(), may_pause=self.options.is_invoke)
        except Exception as error:
            outcome = Outcome.of_failure(error)
        return outcome.report_through(self)

    def ask(self, title: str, confirm_text: str, width: int = _DIALOG_WIDTH) -> Result:
        """Ask for the options first, starting in the first field."""
        manager: Any = bpy.context.window_manager
        manager.invoke_props_dialog(self, width=width, title=title, confirm_text=confirm_text, translate=False)
        return {"RUNNING_MODAL"}

    def warn(self, event: bpy.types.Event, title: str, confirm_text: str, message: str = "") -> Result:
        manager: Any = bpy.context.window_manager
        manager.invoke_confirm(self, event, title=title, message=message, confirm_text=confirm_text, icon="WARNING")
        return {"RUNNING_MODAL"}

    def browse(self) -> Result:
        bpy.context.window_manager.fileselect_add(self)
        return {"RUNNING_MODAL"}


class FileOperator(Operator):
    """Acts on the active file."""

    if TYPE_CHECKING:  # Blender evaluates a class's annotations, even quoted ones
        _pinned: tuple[lazy.OpenFile, lazy.Node | None] | None
    # The main window stays usable under a file browser, so what was chosen when that opened is remembered.
    _pinned = None

    def browse(self) -> Result:
        self._pinned = self.file, self.file.node
        return super().browse()

    @classmethod
    def obstacle(cls) -> str:
        return "" if workspace.active else "No FBX file is open"

    @property
    def file(self) -> "lazy.OpenFile":
        file = self._pinned[0] if self._pinned else workspace.active
        if file is None or file not in workspace.files:
            raise FbxError("the FBX file has been closed or reloaded")
        return workspace.activate(file)

    def edit(self, work: "Callable[[], list[lazy.Change]]", selects_added: bool = False) -> Task:
        file, told = self.file, self.told

        def finish(changes: "list[lazy.Change]") -> str:
            added = [change.node for change in changes if change.kind == "add" and change.node.exists]
            if selects_added and added:
                # Where a list of properties had to be made first, the property is what was asked for.
                file.go_to(next((node for node in added if not node.name.startswith("Properties")), added[0]))
            if selects_added and added and file.node and len(changes) > 1:
                done = f"Added {lazy.title_of(file.node)}"
            elif len(changes) > _MOST_SUMMARIZED:
                done = f"Made {lazy.counted(len(changes), 'change')}"
            else:
                done = lazy.in_brief(changes) or "Nothing to change"
            return "\n".join(map(printable, told(done, getattr(changes, "notes", []))))

        return Task(self.bl_label, work, finish)

    @staticmethod
    def told(done: str, notes: list[str]) -> list[str]:
        """The lines of the message after an edit. Only its start is in view."""
        return [done, *notes]


class SidebarOperator(FileOperator):
    """Makes sense only as a button in the sidebar, so Blender's search leaves it out."""

    bl_options = {"INTERNAL"}


class NodeOperator(SidebarOperator):
    """Acts on the selected node."""

    @classmethod
    def obstacle(cls) -> str:
        return super().obstacle() or ("" if workspace.active.node else "No node is selected")

    @property
    def node(self) -> "lazy.Node":
        selected = self.file.node
        node = self._pinned[1] if self._pinned else selected
        if node is None or not node.exists:
            raise FbxError("no node is selected")
        return node


class ChoosesFile(Operator):
    filepath: str = parameter("File Path", subtype="FILE_PATH")

    def invoke(self, context: bpy.types.Context, event: bpy.types.Event) -> Result:
        return self.browse()

    def chosen_path(self) -> str:
        if not self.filepath:
            raise FbxError("no file was given")
        return bpy.path.abspath(self.filepath)


class WritesFile(ChoosesFile, FileOperator):
    check_existing: bool = parameter(default=True, options={"HIDDEN"})

    def invoke(self, context: bpy.types.Context, event: bpy.types.Event) -> Result:
        folder = os.path.dirname(str(self.file.document.path))
        self.filepath = self.filepath or os.path.join(folder, self.suggested_name())
        return self.browse()

    def suggested_name(self) -> str:
        """What the file browser suggests, in the FBX file's folder."""
        raise NotImplementedError

    def ensure_ending(self, wanted: str, replaced: tuple[str, ...]) -> bool:
        """For `check`, which Blender calls as the name or an option changes in the file browser."""
        stem, ending = os.path.splitext(self.filepath)
        if ending.lower() == wanted or not os.path.basename(self.filepath):
            return False
        self.filepath = (stem if ending.lower() in replaced else self.filepath) + wanted
        return True


def show_lines(title: str, lines: list[str]) -> str:
    """In a pop-up, since the sidebar has room for two lines. The Info editor gets them all."""
    shown = [part for line in lines[:_MOST_SHOWN] for part in popup_lines(lazy.in_sidebar_words(line))]

    def draw(menu: Any, _context: Any) -> None:
        for line in shown[:_MOST_SHOWN]:
            menu.layout.label(text=line, translate=False)
        if lines[_MOST_SHOWN:] or shown[_MOST_SHOWN:]:
            menu.layout.label(text="The rest is in the Info editor")

    bpy.context.window_manager.popup_menu(draw, title=title)
    return "\n".join(lines)


def kept_alive(drop_down: object, items: Items) -> Items:
    """For a drop-down whose items a function lists. Blender holds no reference to their strings."""
    if _shown_items.get(drop_down) != items:
        _shown_items[drop_down] = items
    return _shown_items[drop_down]
