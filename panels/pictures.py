"""Thumbnails and graphs, as preview icons, which are no part of the user's file."""

import os
from pathlib import Path
from typing import Any

import bpy

from ..fbx_raw.view import lazy
from ..operators.base import SidebarOperator
from ..operators.state import ROW_PIXELS, redraw
from .base import Layout, panel_pixels

_Source = bytes | tuple[Path, object]  # an embedded image, or a file with the stamp that it had

_PIXELS = 256
_MOST_KEPT = 12
_LARGEST_UNASKED_BYTES = 8 * 10**6  # Blender decodes an embedded image in one go, and cannot be stopped
_WIDEST_GRAPH = 12  # in rows; a wider one would be too high


class _Pictures:
    previews: Any = None
    known: dict[_Source, tuple[str, str]] = {}  # its preview's name and its size, with the one shown last at the end
    wanted: list[_Source] = []  # drawn, and not decoded yet
    graph: object = None
    count = 0


def draw_thumbnail(layout: Layout, image: bytes | Path | None, rows: float) -> str:
    """A square that keeps its room while it is empty. Returns the image's size or fault, where that is known."""
    source = (image, lazy.files.stamp(image)) if isinstance(image, Path) else image
    name, size = _picture_of(source) if source else ("", "")
    if name in _previews():
        layout.template_icon(_previews()[name].icon_id, scale=rows)
    elif source in _Pictures.wanted and _is_large(source):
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
    side, holder = min(panel_pixels() / ROW_PIXELS, _WIDEST_GRAPH), layout.column()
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


def _picture_of(source: _Source) -> tuple[str, str]:
    """As in `known`. Both are empty until it is there."""
    if source in _Pictures.known:
        _Pictures.known[source] = _Pictures.known.pop(source)
    # Blender reads a file's thumbnail in the background, but 5.2 makes none of a TGA.
    elif isinstance(source, tuple) and source[0].suffix.lower() != ".tga":
        _previews().load(_new_name(source, ""), os.fspath(source[0]), "IMAGE")
    elif isinstance(source, tuple) or lazy.is_image(source):
        _Pictures.wanted = list(dict.fromkeys([*_Pictures.wanted, source]))[-_MOST_KEPT:]
        if not (_is_large(source) or bpy.app.timers.is_registered(_decode_next)):
            bpy.app.timers.register(_decode_next)
    return _Pictures.known.get(source, ("", ""))


def _is_large(source: _Source | None) -> bool:
    return isinstance(source, bytes) and len(source) > _LARGEST_UNASKED_BYTES


def _new_name(source: _Source, size: str) -> str:
    while len(_Pictures.known) >= _MOST_KEPT:
        oldest, _ = _Pictures.known.pop(next(iter(_Pictures.known)))
        if oldest in _previews():
            del _previews()[oldest]
    _Pictures.count += 1
    _Pictures.known[source] = str(_Pictures.count), size
    return str(_Pictures.count)


def _decode_next() -> None:
    """One between two redraws, which ask for the next."""
    for source in [source for source in _Pictures.wanted if not _is_large(source)][-1:]:
        _decode(source)
    redraw()


def _decode(source: _Source) -> None:
    """Blender decodes only into a data-block, so one exists for the length of this call."""
    import numpy as np

    _Pictures.wanted.remove(source)
    image: Any = bpy.data.images.new(".FBX Raw thumbnail", 1, 1)
    try:
        if isinstance(source, bytes):
            image.pack(data=source, data_len=len(source))
        else:
            image.filepath = os.fspath(source[0])
        image.source = "FILE"
        size = tuple(image.size)
        width, height = (max(1, side * _PIXELS // max(*size, 1)) for side in size)
        image.scale(width, height)  # raises unless the image could be read
        pixels = np.empty((height, width, 4), np.float32)
        image.pixels.foreach_get(pixels.ravel())
        _fill(_previews().new(_new_name(source, "{} x {} pixels".format(*size))), pixels.clip(0, 1))
    except RuntimeError:
        _new_name(source, "unreadable")
    finally:
        bpy.data.images.remove(image)


class FBXRAW_OT_show_images(SidebarOperator):
    """This image is large. Decode it and any others that wait; Blender waits until that is done"""

    bl_label = "Show Image"

    def act(self) -> None:
        for source in _Pictures.wanted.copy():
            _decode(source)


def unregister() -> None:
    if bpy.app.timers.is_registered(_decode_next):
        bpy.app.timers.unregister(_decode_next)
    if _Pictures.previews is not None:
        bpy.utils.previews.remove(_Pictures.previews)
    _Pictures.previews = _Pictures.graph = None
    _Pictures.known, _Pictures.wanted = {}, []
