"""Thumbnails and graphs, as preview icons, which are no part of the user's file."""

import os
from pathlib import Path
from typing import Any

import bpy

from ..fbx_raw.view import lazy
from ..operators.base import SidebarOperator
from ..operators.state import redraw

Layout = bpy.types.UILayout

_PIXELS = 256
_MOST_KEPT = 12
_LARGEST_UNASKED_BYTES = 8 * 10**6  # Blender decodes an embedded image in one go, and cannot be stopped
_SIDE_MARGINS = 2.4  # in rows, between a graph and the region's edges


class _Pictures:
    previews: Any = None
    # By embedded image, or by file and time, the one shown last at the end: its preview's name, and a word on its size.
    known: dict[object, tuple[str, str]] = {}
    wanted: dict[bytes, None] = {}  # embedded images that were drawn, and are not decoded yet
    graph: object = None
    count = 0


def draw_thumbnail(layout: Layout, image: bytes | Path | None, rows: float) -> str:
    """A square that keeps its room while it is empty. Returns the image's size or fault, where that is known."""
    name, size = _embedded(image) if isinstance(image, bytes) else _from_file(image) if image else ("", "")
    if name in _previews():
        layout.template_icon(_previews()[name].icon_id, scale=rows)
    elif isinstance(image, bytes) and image in _Pictures.wanted and len(image) > _LARGEST_UNASKED_BYTES:
        cell = layout.row()
        cell.scale_x, cell.scale_y, cell.alignment = rows, rows, "CENTER"
        cell.operator("fbx_raw.show_images", text="", icon="IMAGE_DATA")
    else:
        layout.template_icon(0, scale=rows)
    return size


def draw_graph(layout: Layout, pixels: Any) -> None:
    """An icon is square, so the graph is its top part, and the rest is clear and lies under what follows."""
    import numpy as np

    height, width, _ = pixels.shape
    preview = _previews().get("graph") or _previews().new("graph")
    if _Pictures.graph is not pixels:
        _Pictures.graph = pixels
        _fill(preview, np.pad(pixels, ((width - height, 0), (0, 0), (0, 0))))
    context = bpy.context
    side = min(context.region.width / context.preferences.system.ui_scale / 20 - _SIDE_MARGINS, 12)
    holder = layout.column()
    holder.ui_units_y = side * height / width + 0.2
    holder.template_icon(preview.icon_id, scale=side)


def _previews() -> Any:
    if _Pictures.previews is None:
        from bpy.utils import previews

        _Pictures.previews = previews.new()
    return _Pictures.previews


def _fill(preview: Any, pixels: Any) -> None:
    preview.image_size = pixels.shape[1::-1]
    preview.image_pixels_float.foreach_set(pixels.ravel())


def _recalled(key: object) -> tuple[str, str] | None:
    if found := _Pictures.known.pop(key, None):
        _Pictures.known[key] = found
    return found


def _new_name(key: object, size: str) -> str:
    while len(_Pictures.known) >= _MOST_KEPT:
        oldest, _ = _Pictures.known.pop(next(iter(_Pictures.known)))
        if oldest in _previews():
            del _previews()[oldest]
    _Pictures.count += 1
    _Pictures.known[key] = str(_Pictures.count), size
    return str(_Pictures.count)


def _from_file(path: Path) -> tuple[str, str]:
    """Blender reads it in the background."""
    key = path, lazy.files.stamp(path)
    if not (found := _recalled(key)):
        found = _new_name(key, ""), ""
        _previews().load(found[0], os.fspath(path), "IMAGE")
    return found


def _embedded(data: bytes) -> tuple[str, str]:
    if found := _recalled(data):
        return found
    if lazy.is_image(data):
        _Pictures.wanted = dict.fromkeys([*_Pictures.wanted, data][-_MOST_KEPT:])
        if len(data) <= _LARGEST_UNASKED_BYTES and not bpy.app.timers.is_registered(_decode_next):
            bpy.app.timers.register(_decode_next)
    return "", ""


def _decode_next() -> None:
    """One between two redraws, which ask for the next."""
    small = [data for data in _Pictures.wanted if len(data) <= _LARGEST_UNASKED_BYTES]
    for data in small[-1:]:
        _decode(data)
    redraw()


def _decode(data: bytes) -> None:
    """Blender decodes bytes only into a data-block, so one exists for the length of this call."""
    import numpy as np

    del _Pictures.wanted[data]
    image: Any = bpy.data.images.new(".FBX Raw thumbnail", 1, 1)
    try:
        image.pack(data=data, data_len=len(data))
        image.source = "FILE"
        size = tuple(image.size)
        width, height = (max(1, side * _PIXELS // max(*size, 1)) for side in size)
        image.scale(width, height)  # raises unless the image could be read
        pixels = np.empty((height, width, 4), np.float32)
        image.pixels.foreach_get(pixels.ravel())
        _fill(_previews().new(_new_name(data, "{} x {} pixels".format(*size))), pixels.clip(0, 1))
    except RuntimeError:
        _new_name(data, "unreadable")
    finally:
        bpy.data.images.remove(image)


class FBXRAW_OT_show_images(SidebarOperator):
    """This image is large. Decode it for a thumbnail; Blender waits until that is done"""

    bl_label = "Show Image"

    def act(self) -> None:
        for data in list(_Pictures.wanted):
            _decode(data)


def unregister() -> None:
    if bpy.app.timers.is_registered(_decode_next):
        bpy.app.timers.unregister(_decode_next)
    if _Pictures.previews is not None:
        bpy.utils.previews.remove(_Pictures.previews)
    _Pictures.previews = _Pictures.graph = None
    _Pictures.known, _Pictures.wanted = {}, {}
