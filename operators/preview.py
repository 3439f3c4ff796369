"""Drawing the active file's wireframe in the viewport, with no data-block."""

from contextlib import suppress
from typing import TYPE_CHECKING, Any, cast

import bpy

from ..fbx_raw import FbxError
from ..fbx_raw.view import lazy
from .base import SidebarOperator
from .running import keep_going
from .space import chosen_options
from .state import set_redraws_viewport, sidebar, workspace

if TYPE_CHECKING:
    from ..fbx_raw.view.preview.stage import Stage

_WIREFRAME_COLOR = (0.45, 0.8, 1.0, 0.6)
_FROM_THE_FRONT = (1.3, 0.0, -0.4)  # a little from above and from the side, in radians
_TEXT_PIXELS = 13
_GAP_PIXELS = 5
_COLORS = {
    "box": (1.0, 0.75, 0.3, 1.0),
    "person": (0.92, 0.92, 0.92, 1.0),
    "X": (1.0, 0.3, 0.35, 1.0),
    "Y": (0.55, 0.9, 0.15, 1.0),
    "Z": (0.3, 0.6, 1.0, 1.0),
}


class _Drawing:
    handlers: list[Any] = []
    wireframe: object = None
    batch: Any = None  # of the wireframe, which is sent to the graphics card once


def is_shown() -> bool:
    return bool(_Drawing.handlers)


def show(wanted: bool) -> None:
    view = bpy.types.SpaceView3D
    while _Drawing.handlers:
        view.draw_handler_remove(_Drawing.handlers.pop(), "WINDOW")
    _Drawing.wireframe = _Drawing.batch = None
    for draw, moment in [(_draw_lines, "POST_VIEW"), (_draw_labels, "POST_PIXEL")] if wanted else []:
        _Drawing.handlers.append(view.draw_handler_add(draw, (), "WINDOW", moment))
    set_redraws_viewport(wanted)


def current_stage() -> "Stage | None":
    from ..fbx_raw.view.preview.stage import stage_for

    file, space = workspace.active, sidebar().space
    measured = file.measured.get() if file else None
    keep_going()
    if file and measured and measured.measurement.box:
        with suppress(FbxError):  # the panel says what is wrong with the choices
            predicted = lazy.predict_space(file.document.scene.settings, space.tool, chosen_options(space))
            return stage_for(measured.measurement.box, *predicted)
    return None


def _scale() -> float:
    """Blender units in a metre."""
    units = bpy.context.scene.unit_settings
    return 1.0 if units.system == "NONE" else 1 / units.scale_length


def _draw_lines() -> None:
    import gpu
    from gpu_extras.batch import batch_for_shader
    from mathutils import Matrix

    stage, measured = current_stage(), workspace.active and workspace.active.measured.peek()
    if not (stage and measured):
        return
    state, matrix = cast(Any, gpu.state), cast(Any, gpu.matrix)  # the stubs give their functions no result
    shader: Any = gpu.shader.from_builtin("POLYLINE_UNIFORM_COLOR")

    def draw(batch: Any, color: tuple[float, ...], width: float) -> None:
        shader.uniform_float("viewportSize", state.viewport_get()[2:])
        shader.uniform_float("lineWidth", width * bpy.context.preferences.system.ui_scale)
        shader.uniform_float("color", color)
        batch.draw(shader)

    if _Drawing.wireframe is not measured.wireframe:
        _Drawing.batch = batch_for_shader(shader, "LINES", {"pos": measured.wireframe})
        _Drawing.wireframe = measured.wireframe
    state.blend_set("ALPHA")
    with matrix.push_pop():
        matrix.scale_uniform(_scale())
        with matrix.push_pop():
            matrix.multiply_matrix(Matrix(stage.matrix.tolist()))
            draw(_Drawing.batch, _WIREFRAME_COLOR, 1)
        for name, ends in stage.lines.items():
            draw(batch_for_shader(shader, "LINES", {"pos": ends}), _COLORS[name], 1 if name == "box" else 2)
    state.blend_set("NONE")


def _draw_labels() -> None:
    import blf
    from bpy_extras.view3d_utils import location_3d_to_region_2d

    from ..fbx_raw.view.preview.stage import Caption, kept_apart

    context: Any = bpy.context
    stage, ui_scale = current_stage(), context.preferences.system.ui_scale
    blf.size(0, _TEXT_PIXELS * ui_scale)
    gap = round(_GAP_PIXELS * ui_scale)
    shown, captions = [], []
    for name, place, text in stage.labels if stage else ():
        if spot := location_3d_to_region_2d(context.region, context.region_data, [part * _scale() for part in place]):
            width, _ = cast(Any, blf).dimensions(0, text)
            shown.append((text, _COLORS[name]))
            captions.append(Caption(round(spot.x) + gap, round(spot.y) + gap, round(width) + gap))
    blf.enable(0, blf.SHADOW)
    blf.shadow(0, 5, 0, 0, 0, 1)
    line_height = round(_TEXT_PIXELS * ui_scale) + gap
    for (text, color), caption in zip(shown, kept_apart(captions, line_height), strict=True):
        blf.position(0, caption.left, caption.bottom, 0)
        blf.color(0, *color)
        blf.draw(0, text)
    blf.disable(0, blf.SHADOW)


class FBXRAW_OT_frame_preview(SidebarOperator):
    """Move the view to show the whole preview"""

    bl_label = "Frame"

    def act(self) -> None:
        from mathutils import Euler

        view: Any = bpy.context.space_data
        if (stage := current_stage()) and view and view.type == "VIEW_3D":
            scale = _scale()
            view.region_3d.view_location = [part * scale for part in stage.centre]
            view.region_3d.view_distance = 1.6 * stage.extent * scale
            view.region_3d.view_rotation = Euler(_FROM_THE_FRONT).to_quaternion()
            if view.region_3d.view_perspective == "CAMERA":
                view.region_3d.view_perspective = "PERSP"
