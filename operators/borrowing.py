"""Borrowing the user's viewport and timeline, and putting back all that was changed in them.

The user's values are noted on the workspace and on the scene themselves. That way they follow Blender's undo, and are
still there in a file that Blender wrote unasked, such as an autosave.
"""

import math
from collections.abc import Iterable, Iterator
from itertools import product
from typing import TYPE_CHECKING, Any

import bpy

from ..fbx_raw.view import lazy

if TYPE_CHECKING:
    from ..fbx_raw.scene.space.boxes import Box
    from ..fbx_raw.view.preview.picture import Frames

Values = dict[str, Any]  # by the path of each property

_NOTE = "fbx_raw_borrowed"
# A viewport takes no note, so it is marked by an odd value of an idle setting, which both halves keep if it is split.
_MARKED, _MARK = "tracks_display_size", 0.203125
_VIEW = [
    *(f"region_3d.view_{name}" for name in ("perspective", "location", "rotation", "distance")),
    *("region_3d.is_orthographic_side_view", "clip_start", "clip_end"),
]
_RATE = ["render.fps", "render.fps_base"]
_TIMELINE = ["use_preview_range", "frame_preview_start", "frame_preview_end", *_RATE, "sync_mode", "frame_current"]
_FROM_THE_FRONT = (1.3, 0.0, -0.4)  # a little from above and from the side, in radians
_HALF_SENSOR = 36  # millimetres, of a viewport's lens
_MARGIN = 1.15
_LAST_FRAME = 1_000_000  # about the last that Blender counts


def is_borrowed(view: Any) -> bool:
    return getattr(view, _MARKED, None) == _MARK


def borrowed_views(workspace: Any) -> Iterator[tuple[Any, Any]]:
    """Each with its area."""
    areas = (area for screen in workspace.screens for area in screen.areas) if _NOTE in workspace else ()
    return ((area, view) for area in areas for view in area.spaces if is_borrowed(view))


def borrow_view(workspace: Any, view: Any) -> None:
    """Hide the user's objects in this one viewport, which also keeps them from being selected or deleted there."""
    hidden: Values = {**dict.fromkeys(_kinds(view), False), _MARKED: _MARK}
    if _NOTE not in workspace:
        workspace[_NOTE] = lazy.json.dumps(_read(view, [*_VIEW, *hidden]))
    _write(view, hidden)


def return_views() -> list[tuple[Any, Any, Values]]:
    """Returns what `borrow_again` takes."""
    returned = []
    for workspace in bpy.data.workspaces:
        for _, view in list(borrowed_views(workspace)):
            returned.append((workspace, view, _read(view, [*_VIEW, *_kinds(view)])))
            _write(view, lazy.json.loads(workspace[_NOTE]))
        workspace.pop(_NOTE, None)
    return returned


def borrow_again(returned: list[tuple[Any, Any, Values]]) -> None:
    for workspace, view, values in returned:
        borrow_view(workspace, view)
        _write(view, values)


def look_at(area: Any, view: Any, box: "Box", whole: "Box", from_front: bool) -> None:
    """Fill the view with the box, and clip nothing of `whole`."""
    from mathutils import Euler, Vector

    eye, radius = view.region_3d, math.dist(*box) / 2 or math.dist(*whole) / 20 or 1.0
    if from_front or eye.view_perspective == "CAMERA":
        eye.view_perspective, eye.is_orthographic_side_view = "PERSP", False
        eye.view_rotation = Euler(_FROM_THE_FRONT).to_quaternion()
    sidebar = next(region.width for region in area.regions if region.type == "UI")  # which may lie over the view
    room = min(area.height, max(area.width - 2 * sidebar, area.width / 3))
    slope = _HALF_SENSOR / view.lens * max(room, 1) / max(area.width, area.height, 1)
    middle = eye.view_location = (Vector(box[0]) + Vector(box[1])) / 2
    corners = (eye.view_rotation.inverted() @ (Vector(one) - middle) for one in product(*zip(*box, strict=True)))
    eye.view_distance = max(1.2 * radius, *(z + _MARGIN * max(abs(x), abs(y)) / slope for x, y, z in corners))
    view.clip_start, view.clip_end = radius / 100, 50 * max(radius, math.dist(*whole))


def frame_offset(frames: "Frames") -> int:
    """The take's frame less the timeline's: 0, unless the take lies beyond the timeline, as one with a timecode can."""
    return frames.first if max(-frames.first, frames.last) > _LAST_FRAME else 0


def has_timeline(scene: Any, frames: "Frames | None") -> bool:
    """Whether just this scene's timeline is set to these frames. None asks whether all are the user's."""
    held = {one: lazy.json.loads(one[_NOTE])["frames"] for one in _borrowed_scenes()}
    return held == ({scene: list(frames)} if frames else {})


def borrow_timeline(scene: Any, frames: "Frames", frame: int) -> None:
    """The take becomes the preview range, at its own rate."""
    return_timelines()
    scene[_NOTE] = lazy.json.dumps({"frames": frames, "values": _read(scene, _TIMELINE)})
    first, last = (min(end - frame_offset(frames), _LAST_FRAME) for end in frames[:2])
    rate = min(math.ceil(frames.rate), 1000)
    values = [True, first, last, rate, rate / frames.rate, "FRAME_DROP"]
    _write(scene, dict(zip(_TIMELINE, values, strict=False)))
    scene.frame_set(frame if first <= frame <= last else first)


def return_timelines() -> None:
    for scene in _borrowed_scenes():
        scene.use_preview_range = True  # while it is off, setting one end of the range resets the other
        _write(scene, dict(reversed(lazy.json.loads(scene.pop(_NOTE))["values"].items())))


def return_frame_rates() -> None:
    """Only those, and until the timeline is borrowed anew."""
    for scene in _borrowed_scenes():
        values = lazy.json.loads(scene[_NOTE])["values"]
        scene[_NOTE] = lazy.json.dumps({"frames": [], "values": values})
        _write(scene, {path: values[path] for path in _RATE})


def _borrowed_scenes() -> list[Any]:
    return [scene for scene in bpy.data.scenes if scene.get(_NOTE)]


def _kinds(view: Any) -> list[str]:
    return [name for name in view.bl_rna.properties.keys() if name.startswith("show_object_viewport_")]  # noqa: SIM118


def _read(owner: Any, paths: Iterable[str]) -> Values:
    values = {path: owner.path_resolve(path) for path in paths}
    return {path: value if isinstance(value, str | int | float) else list(value) for path, value in values.items()}


def _write(owner: Any, values: Values) -> None:
    for path, value in values.items():
        holder, _, name = path.rpartition(".")
        setattr(owner.path_resolve(holder) if holder else owner, name, value)
