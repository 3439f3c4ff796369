"""Showing the active file in a viewport with no data-block, and keeping Blender's view and timeline in step with it."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import TYPE_CHECKING, Any

import bpy
from bpy.app.handlers import persistent

from ..fbx_raw import FbxError
from ..fbx_raw.escapes import printable
from ..fbx_raw.view import lazy
from . import borrowing
from .running import keep_going
from .space import chosen_options
from .state import redraw, set_redraws_viewport, sidebar, workspace

if TYPE_CHECKING:
    from ..fbx_raw.codec.arrays import Array
    from ..fbx_raw.scene.animation.takes import Take
    from ..fbx_raw.scene.models import Model
    from ..fbx_raw.scene.space.boxes import Box
    from ..fbx_raw.view.preview.picture import Frames, MeshParts
    from ..fbx_raw.view.preview.stage import Stage
    from ..fbx_raw.view.preview.viewer import Viewer
    from .drawing import Painter

_Key = tuple[str, str, dict[str, bool], dict[str, Any]]  # the operator, key, modifiers and options

_KEYMAPS = (
    "3D View|3D View Tool: .*|Object Mode|Mesh|Curves?|Armature|Pose|Lattice|Metaball|Particle|Point Cloud"
    "|Sculpt( Curves)?|(Weight|Vertex|Image) Paint|Grease Pencil.*"
)
_CLICKS: list[_Key] = [("pick", "LEFTMOUSE", {}, {}), ("pick", "LEFTMOUSE", {"shift": True}, {"extend": True})]
_KEYS: list[_Key] = [
    ("viewport_key", "HOME", {}, {"action": "FRAME"}),
    ("viewport_key", "NUMPAD_PERIOD", {}, {"action": "FRAME_SELECTED"}),
    *(("viewport_key", key, {}, {"action": "DELETE"}) for key in ("DEL", "X")),
    ("viewport_key", "F2", {}, {"action": "RENAME"}),
    *(("viewport_key", "Z", {command: True}, {"action": "UNDO"}) for command in ("ctrl", "oskey")),
    *(("viewport_key", "Z", {command: True, "shift": True}, {"action": "REDO"}) for command in ("ctrl", "oskey")),
]


class _Shown:
    handlers: list[Any] = []
    keys: list[tuple[Any, Any]] = []
    viewer: "Viewer | None" = None
    painter: "Painter | None" = None
    matrix: "Array | None" = None  # from the file's space to Blender's
    stage: "Stage | None" = None
    has_bones = True
    framing = ""  # what is due once the picture is made: FIRST, which also turns the view, or AGAIN
    while_saving: tuple[list[Any], int] | None = None  # the views that were returned, and the frame


def is_shown() -> bool:
    return bool(_Shown.handlers)


def is_on() -> bool:
    """As the switch has it: in a viewport for that one, and elsewhere for any."""
    return is_here() if getattr(bpy.context.space_data, "type", "") == "VIEW_3D" else is_shown()


def has_bones() -> bool:
    return _Shown.has_bones


def current_viewer() -> "Viewer | None":
    """That of the active file, while it is shown."""
    file, viewer = workspace.active if is_shown() else None, _Shown.viewer
    if viewer and not (file and file.document is viewer.document):
        viewer.stop()
        _Shown.viewer = _Shown.stage = _Shown.matrix = None
    if file and not _Shown.viewer:
        from ..fbx_raw.view.preview.viewer import Viewer

        _Shown.viewer, _Shown.framing = Viewer(file.document, workspace.jobs), "FIRST"
    return _Shown.viewer


def show(wanted: bool) -> None:
    """In the viewport that the mouse is in, or else the largest. The file leaves any other."""
    if is_on() if wanted else not is_shown():
        return
    _hide()
    context: Any = bpy.context
    window = _window()
    areas = [area for area in window.screen.areas if area.type == "VIEW_3D"] if wanted else []
    if areas:
        area = context.area if context.area in areas else max(areas, key=lambda one: one.width * one.height)
        borrowing.borrow_view(window.workspace, area.spaces.active)
        for draw, moment in (_draw_file, "POST_VIEW"), (_draw_captions, "POST_PIXEL"):
            _Shown.handlers.append(bpy.types.SpaceView3D.draw_handler_add(draw, (), "WINDOW", moment))
        _bind_keys()
    set_redraws_viewport(is_shown())


def light_up(spots: "Sequence[MeshParts]") -> None:
    """Until the next edit. With none, what was lit goes out."""
    if spots:
        show(True)
    if viewer := current_viewer():
        viewer.light_up(spots)
        redraw()


def toggle_bones() -> None:
    _Shown.has_bones = not _Shown.has_bones


def show_take(take: "Take | None") -> None:
    """From its first frame. None is the rest pose, which gives the timeline back."""
    if viewer := current_viewer():
        viewer.show_take(take)
        if viewer.frames:
            borrowing.borrow_timeline(_window().scene, viewer.frames, viewer.frames.first)
        frame_all()


def frame_all() -> None:
    """As soon as the picture is made."""
    _Shown.framing = _Shown.framing or "AGAIN"
    _settle()


def frame_selected() -> None:
    """What a finding has lit up goes before the selection."""
    if (viewer := _update()) and viewer.picture:
        boxes = [viewer.picture.box_of(marks) for marks in (viewer.lit, viewer.selected) if marks]
        _frame(next(filter(None, boxes), None))


def model_under(event: bpy.types.Event) -> "Model | None":
    context: Any = bpy.context
    if not ((viewer := _update()) and viewer.picture) or _Shown.matrix is None:
        return None
    pixel = 2 / context.region.width, 2 / context.region.height
    spot = (event.mouse_region_x + 0.5) * pixel[0] - 1, (event.mouse_region_y + 0.5) * pixel[1] - 1
    to_screen = [list(row) for row in context.region_data.perspective_matrix] @ _Shown.matrix
    model = viewer.picture.model_at(to_screen, spot, pixel, _Shown.has_bones)
    return model if model and model.exists else None  # the picture may be from before an edit


def _hide() -> None:
    if not borrowing.has_timeline(None, frames=None):  # some timeline is borrowed
        set_playing(False)
    while _Shown.handlers:
        bpy.types.SpaceView3D.draw_handler_remove(_Shown.handlers.pop(), "WINDOW")
    while _Shown.keys:
        keymap, key = _Shown.keys.pop()
        keymap.keymap_items.remove(key)
    current_viewer()
    _Shown.painter = None
    borrowing.return_views()
    borrowing.return_timelines()


def _bind_keys() -> None:
    """The keys of a tool and of a mode come before those of the viewport, and would act on the hidden objects."""
    configs: Any = bpy.context.window_manager.keyconfigs
    for usual in configs.default.keymaps if configs.addon else ():
        if usual.is_modal or not re.fullmatch(_KEYMAPS, usual.name):
            continue
        keymap = configs.addon.keymaps.new(name=usual.name, space_type=usual.space_type)
        for operator, key, modifiers, options in _CLICKS if "Tool" in usual.name else _CLICKS + _KEYS:
            item = keymap.keymap_items.new(f"fbx_raw.{operator}", key, "PRESS", **modifiers)
            for option, value in options.items():
                setattr(item.properties, option, value)
            _Shown.keys.append((keymap, item))


def _views(window: Any) -> Iterator[tuple[Any, Any]]:
    """Those in this window that show the file, each with its area."""
    listed = borrowing.borrowed_views(window.workspace)
    return ((area, view) for area, view in listed if area.id_data == window.screen and area.spaces.active == view)


def _window() -> Any:
    """The one that shows the file, if any does. A timer has no window of its own."""
    windows = bpy.context.window_manager.windows
    return next((window for window in windows if any(_views(window))), bpy.context.window or windows[0])


def is_here() -> bool:
    """Whether the viewport that is being drawn, or that the mouse is in, shows the file."""
    return is_shown() and borrowing.is_borrowed(bpy.context.space_data)


def _scale() -> float:
    """Blender units in a metre."""
    units = _window().scene.unit_settings
    return 1.0 if units.system == "NONE" else 1 / units.scale_length


def _update() -> "Viewer | None":
    """Follow the file, its selection and the timeline."""
    viewer, file = current_viewer(), workspace.active
    if not (viewer and file) or workspace.jobs.foreground:
        return viewer
    frames = viewer.frames
    viewer.update(_window().scene.frame_current + (borrowing.frame_offset(frames) if frames else 0), file.selected)
    if viewer.is_current:
        with suppress(FbxError):  # the Axes page says what is wrong with its choices
            _place(file)
    keep_going()
    return viewer


def _place(file: "lazy.OpenFile") -> None:
    """On the Axes page the file stands beside a person, as it would import with that page's choices."""
    from ..fbx_raw.view.preview.stage import stage_for, to_blender

    is_measuring, space = workspace.section == "Axes", sidebar().space
    options = chosen_options(space) if is_measuring else {}
    predicted = lazy.predict_space(file.document.scene.settings, space.tool, options)
    matrix, stage = to_blender(predicted.frame, predicted.unit * _scale()), _Shown.stage if is_measuring else None
    if is_measuring and (measured := file.measured.get()):
        stage = stage_for(measured.box, *predicted) if measured.box else None
    if (matrix != _Shown.matrix).any() or (stage and not _Shown.stage):
        _Shown.framing = _Shown.framing or "AGAIN"
    _Shown.matrix, _Shown.stage = matrix, stage


def _draw_file() -> None:
    if not is_here():
        return
    from . import drawing

    viewer = _update()
    if viewer and viewer.picture and _Shown.matrix is not None:
        _Shown.painter = _Shown.painter or drawing.Painter()
        _Shown.painter.draw(viewer.picture, viewer.selected, viewer.lit, _Shown.matrix, _Shown.has_bones)
    if _Shown.stage:
        drawing.draw_stage(_Shown.stage, _scale())
    if not (viewer and _has_timeline()) or (_Shown.framing and viewer.is_current):
        _settle_soon()


def _draw_captions() -> None:
    if is_here() and (viewer := _Shown.viewer) and (file := workspace.active):
        from .drawing import draw_captions

        status = [*viewer.status, f"Showing {file.name}. Your own objects are hidden in this view."]
        draw_captions([printable(line) for line in status], _Shown.stage, _scale())


def _wanted_frames() -> "Frames | None":
    return _Shown.viewer.frames if _Shown.viewer else None


def _has_timeline() -> bool:
    return bpy.app.is_job_running("RENDER") or borrowing.has_timeline(_window().scene, _wanted_frames())


def _settle_soon() -> None:
    if not bpy.app.timers.is_registered(_settle):
        bpy.app.timers.register(_settle)


def _settle() -> None:
    """Make the changes that are not allowed while drawing."""
    if not workspace.active:
        show(False)
    viewer, scene = _update(), _window().scene
    if not _has_timeline():
        if frames := _wanted_frames():
            borrowing.borrow_timeline(scene, frames, scene.frame_current)
        else:
            set_playing(False)
            borrowing.return_timelines()
    if viewer and viewer.is_current and _Shown.framing:
        _frame(from_front=_Shown.framing == "FIRST")
        _Shown.framing = ""


def _frame(part: "Box | None" = None, from_front: bool = False) -> None:
    from ..fbx_raw.view.preview.stage import box_through

    picture, matrix = _Shown.viewer and _Shown.viewer.picture, _Shown.matrix
    if not (picture and picture.box) or matrix is None:
        return
    whole = box_through(matrix, picture.box)
    if _Shown.stage:
        low, high = (tuple(_scale() * part for part in corner) for corner in _Shown.stage.box)
        whole = low, high
    for area, view in _views(_window()):
        borrowing.look_at(area, view, box_through(matrix, part) if part else whole, whole, from_front)


def is_playing() -> bool:
    return any(window.screen.is_animation_playing for window in bpy.context.window_manager.windows)


def set_playing(wanted: bool) -> None:
    if wanted != is_playing() and not bpy.app.background:
        with bpy.context.temp_override(window=_window()):
            bpy.ops.screen.animation_play()


@persistent  # type: ignore[untyped-decorator]
def _before_saving(*_arguments: object) -> None:
    if is_shown():
        _Shown.while_saving = borrowing.return_views(), _window().scene.frame_current
        borrowing.return_timelines()


@persistent  # type: ignore[untyped-decorator]
def _after_saving(*_arguments: object) -> None:
    if _Shown.while_saving:
        (views, frame), _Shown.while_saving = _Shown.while_saving, None
        borrowing.borrow_again(views)
        if frames := _wanted_frames():
            borrowing.borrow_timeline(_window().scene, frames, frame)


@persistent  # type: ignore[untyped-decorator]
def _before_rendering(*_arguments: object) -> None:
    """A movie must have the user's own frame rate."""
    borrowing.return_frame_rates()


@persistent  # type: ignore[untyped-decorator]
def _after_undo(*_arguments: object) -> None:
    """A step of Blender's may be from a time when the timeline was borrowed."""
    if not _wanted_frames():
        borrowing.return_timelines()


@persistent  # type: ignore[untyped-decorator]
def _around_loading(*_arguments: object) -> None:
    """Afterwards too, since an autosave may have been written while the file was on show."""
    _hide()
    set_redraws_viewport(False)


_HANDLERS = {
    "save_pre": _before_saving,
    "save_post": _after_saving,
    "save_post_fail": _after_saving,
    "render_init": _before_rendering,
    "undo_post": _after_undo,
    "redo_post": _after_undo,
    "load_pre": _around_loading,
    "load_post": _around_loading,
}


def register() -> None:
    for moment, handler in _HANDLERS.items():
        getattr(bpy.app.handlers, moment).append(handler)


def unregister() -> None:
    show(False)
    if bpy.app.timers.is_registered(_settle):
        bpy.app.timers.unregister(_settle)
    for moment, handler in _HANDLERS.items():
        getattr(bpy.app.handlers, moment).remove(handler)
