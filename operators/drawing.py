"""Sending a picture to the graphics card. Shaders are declared so that OpenGL, Vulkan and Metal can all build them."""

from collections.abc import Callable, Iterable
from typing import Any, cast

import blf
import bpy
import gpu
import numpy as np
from bpy_extras.view3d_utils import location_3d_to_region_2d
from gpu_extras.batch import batch_for_shader
from mathutils import Matrix

from ..fbx_raw.codec.arrays import Array
from ..fbx_raw.view.preview.picture import Marks, Picture
from ..fbx_raw.view.preview.stage import Caption, Stage, kept_apart

Color = tuple[float, ...]

# Those of our own shaders are linear, and the rest are as on the screen.
_BONE, _SELECTED, _LIT = (0.42, 0.55, 0.72), (1.0, 0.36, 0.03), (1.0, 0.01, 0.2)
_LOOSE, _ON_PATH = (0.6, 0.6, 0.6), (0.07, 0.8, 0.45)
_PATH, _TEXT = (0.3, 0.9, 0.7, 1.0), (0.92, 0.92, 0.92, 1.0)
_STAGE = {
    "box": (1.0, 0.75, 0.3, 1.0),
    "person": _TEXT,
    "X": (1.0, 0.3, 0.35, 1.0),
    "Y": (0.55, 0.9, 0.15, 1.0),
    "Z": (0.3, 0.6, 1.0, 1.0),
}
_TEXT_PIXELS, _GAP_PIXELS, _DOT_PIXELS = 13, 5, 7

_TO_EYE = ("toEyeX", "toEyeY", "toEyeZ")  # rows, since a second whole matrix would pass the 128 bytes that are sure
# Each face is lit by its own slope on the screen, so that a pose needs no normals.
_SOLID = (
    """void main() {
        vec4 place = vec4(pos, 1.0);
        seen = vec3(dot(toEyeX, place), dot(toEyeY, place), dot(toEyeZ, place));
        gl_Position = toScreen * place;
    }""",
    """void main() {
        vec3 normal = normalize(cross(dFdx(seen), dFdy(seen)));
        float lit = dot(normal, vec3(0.37, 0.74, 0.56)) * (dot(normal, seen) < 0.0 ? 0.5 : -0.5) + 0.5;
        result = vec4(color.rgb * (0.1 + 0.9 * lit * lit * lit), color.a);
    }""",
)
_DOTS = (
    "void main() { gl_Position = toScreen * vec4(pos, 1.0); gl_PointSize = size; }",
    "void main() { result = color; }",
)

_gpu: Any = gpu  # the stubs give its functions no result


class Painter:
    """Keeps on the graphics card what has not changed since the last drawing."""

    def __init__(self) -> None:
        self._solid, self._dots = _shader(*_SOLID, is_solid=True), _shader(*_DOTS, is_solid=False)
        self._kept: dict[object, tuple[tuple[object, ...], Any]] = {}
        self._used: dict[object, tuple[tuple[object, ...], Any]] = {}

    def draw(self, picture: Picture, selected: Marks | None, lit: Marks | None, matrix: Array, bones: bool) -> None:
        """`matrix` leads from the file's space to Blender's."""
        state, meshes, to_eye = (
            _gpu.state,
            picture.meshes,
            np.array(_gpu.matrix.get_model_view_matrix(), float) @ matrix,
        )
        self._to_screen = Matrix((np.array(_gpu.matrix.get_projection_matrix(), float) @ to_eye).tolist())
        eye: Any = bpy.context.region_data
        if not eye.is_perspective:  # the rays are parallel, as from far behind the point that is looked at
            to_eye[2, 3] -= 11 * eye.view_distance
        self._to_eye = dict(zip(_TO_EYE, (to_eye / eye.view_distance).tolist(), strict=False))
        self._kept, self._used = self._used, {}
        points, joints = (
            self._reused((id(part), picture.frame), [part], lambda part=part: _vertices(part.points))  # type: ignore[misc]
            for part in (meshes, picture.bones)
        )
        state.blend_set("ALPHA")
        state.depth_test_set("LESS_EQUAL")
        for color, span in meshes.layers.items():
            state.depth_mask_set(color[3] == 1)
            self._paint(points, meshes.triangles, color, span)
        self._paint(points, meshes.loose_vertices, (*_LOOSE, 1), pixels=2)
        state.depth_mask_set(False)
        for marks, color, strength, pixels in (selected, _SELECTED, 0.85, 2), (lit, _LIT, 1.0, _DOT_PIXELS):
            # What lies behind something else shows faintly through it.
            for test, alpha in [("LESS_EQUAL", strength), ("GREATER", strength / 8)] if marks else []:
                state.depth_test_set(test)
                self._paint(points, marks.triangles, (*color, alpha))
            state.depth_test_set("NONE")
            if marks:
                self._paint(points, marks.vertices, (*color, 1), pixels=pixels)
        state.depth_test_set("LESS_EQUAL")
        self._draw_paths(picture, matrix)
        state.depth_mask_set(True)
        state.active_framebuffer_get().clear(depth=1.0)  # bones stand in front
        if bones:
            self._paint(joints, picture.bones.triangles, (*_BONE, 1))
        if selected:
            self._paint(joints, selected.bones, (*_SELECTED, 1))
            state.depth_test_set("NONE")
            self._paint_dots(picture.places_of(selected.origins), _SELECTED)
        state.depth_mask_set(False)
        state.depth_test_set("NONE")
        state.blend_set("NONE")

    def _draw_paths(self, picture: Picture, matrix: Array) -> None:
        to_ground = np.linalg.inv(matrix) @ np.diag([1, 1, 0, 1]) @ matrix
        for hips, path in picture.paths.items():
            flat = np.concatenate([picture.places_of([hips]), path]) @ to_ground[:3, :3].T
            _draw_lines("LINE_STRIP", flat[1:] @ matrix[:3, :3].T, _PATH, 2)
            self._paint_dots(flat[:1], _ON_PATH)

    def _paint_dots(self, places: Array, color: Color) -> None:
        self._paint(_vertices(places), np.arange(len(places), dtype=np.int32), (*color, 1), pixels=_DOT_PIXELS)

    def _paint(self, points: Any, indices: Array, color: Color, span: slice = slice(None), pixels: int = 0) -> None:
        """Triangles, or with `pixels` dots."""
        if not indices[span].size:
            return
        kind, shader = ("POINTS", self._dots) if pixels else ("TRIS", self._solid)
        key = id(indices), span.start
        chosen = self._reused(key, [indices], lambda: _gpu.types.GPUIndexBuf(type=kind, seq=indices[span]))
        batch = self._reused(
            (*key, id(points)), [indices, points], lambda: _gpu.types.GPUBatch(type=kind, buf=points, elem=chosen)
        )
        shader.bind()
        shader.uniform_float("toScreen", self._to_screen)
        shader.uniform_float("color", color)
        if pixels:
            shader.uniform_float("size", pixels * bpy.context.preferences.system.ui_scale)
        else:
            for name, row in self._to_eye.items():
                shader.uniform_float(name, row)
        _gpu.state.program_point_size_set(bool(pixels))
        batch.draw(shader)
        _gpu.state.program_point_size_set(False)

    def _reused(self, key: object, sources: Iterable[object], make: Callable[[], Any]) -> Any:
        """The sources are kept too, since the key has their ids."""
        self._used[key] = self._used.get(key) or self._kept.get(key) or (tuple(sources), make())
        return self._used[key][1]


def draw_stage(stage: Stage, scale: float) -> None:
    _gpu.state.blend_set("ALPHA")
    for name, ends in stage.lines.items():
        _draw_lines("LINES", np.array(ends, float) * scale, _STAGE[name], 1 if name == "box" else 2)
    _gpu.state.blend_set("NONE")


def draw_captions(status: list[str], stage: Stage | None, scale: float) -> None:
    """The stage's labels, and the lines of `status` in the lower left corner."""
    context: Any = bpy.context
    ui_scale = context.preferences.system.ui_scale
    blf.size(0, _TEXT_PIXELS * ui_scale)
    gap = round(_GAP_PIXELS * ui_scale)
    line_height = round(_TEXT_PIXELS * ui_scale) + gap
    shown = [(text, _TEXT, 2 * gap, gap + row * line_height) for row, text in enumerate(reversed(status))]
    for name, place, text in stage.labels if stage else ():
        if spot := location_3d_to_region_2d(context.region, context.region_data, [part * scale for part in place]):
            shown.append((text, _STAGE[name], round(spot.x), round(spot.y)))
    captions = [
        Caption(x + gap, y + gap, round(cast(Any, blf).dimensions(0, text)[0]) + gap) for text, _, x, y in shown
    ]
    blf.enable(0, blf.SHADOW)
    blf.shadow(0, 5, 0, 0, 0, 1)
    for (text, color, _, _), caption in zip(shown, kept_apart(captions, line_height), strict=True):
        blf.position(0, caption.left, caption.bottom, 0)
        blf.color(0, *color)
        blf.draw(0, text)
    blf.disable(0, blf.SHADOW)


def _draw_lines(kind: Any, places: Array, color: Color, width: float) -> None:
    shader = _gpu.shader.from_builtin("POLYLINE_UNIFORM_COLOR")
    shader.uniform_float("viewportSize", _gpu.state.viewport_get()[2:])
    shader.uniform_float("lineWidth", width * bpy.context.preferences.system.ui_scale)
    shader.uniform_float("color", color)
    batch: Any = batch_for_shader(shader, kind, {"pos": np.ascontiguousarray(places, np.float32)})
    batch.draw(shader)


def _vertices(points: Array) -> Any:
    if not points.size:
        return None
    layout = _gpu.types.GPUVertFormat()
    layout.attr_add(id="pos", comp_type="F32", len=3, fetch_mode="FLOAT")
    buffer = _gpu.types.GPUVertBuf(layout, len(points))
    buffer.attr_fill("pos", np.ascontiguousarray(points, np.float32))
    return buffer


def _shader(vertex: str, fragment: str, is_solid: bool) -> Any:
    info = _gpu.types.GPUShaderCreateInfo()
    info.vertex_in(0, "VEC3", "pos")
    info.fragment_out(0, "VEC4", "result")
    info.push_constant("MAT4", "toScreen")
    info.push_constant("VEC4", "color")
    if is_solid:
        between = _gpu.types.GPUStageInterfaceInfo("fbx_raw_solid")
        between.smooth("VEC3", "seen")
        info.vertex_out(between)
        for name in _TO_EYE:
            info.push_constant("VEC4", name)
    else:
        info.push_constant("FLOAT", "size")
    info.vertex_source(vertex)
    info.fragment_source(fragment)
    return _gpu.shader.create_from_info(info)
