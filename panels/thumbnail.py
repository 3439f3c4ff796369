"""A small picture of an embedded image."""

from typing import Any

import bpy

from ..fbx_raw.view import lazy
from ..operators.base import SidebarOperator
from ..operators.state import redraw
from .base import Layout, hint

_PIXELS = 256
_LARGEST_UNASKED_BYTES = 2 * 10**6  # Blender decodes an image in one go, and cannot be stopped


class _Picture:
    """The thumbnail on show. No other is kept."""

    previews: Any = None
    wanted: bytes | None = None
    shown: bytes | None = None
    size = (0, 0)


def draw(layout: Layout, data: bytes) -> None:
    if not lazy.is_image(data):
        return
    _Picture.wanted = data
    if _Picture.shown is not data:
        if len(data) > _LARGEST_UNASKED_BYTES:
            layout.operator("fbx_raw.show_image", icon="IMAGE_DATA")
        elif not bpy.app.timers.is_registered(_load):
            bpy.app.timers.register(_load)
    elif all(_Picture.size):
        layout.template_icon(_Picture.previews["picture"].icon_id, scale=6)
        hint(layout, "{} x {} pixels".format(*_Picture.size))
    else:
        hint(layout, "Blender cannot read this image")


def _load() -> None:
    """Blender decodes images only into a data-block, so one exists for the length of this call."""
    import numpy as np
    from bpy.utils import previews

    data = _Picture.shown = _Picture.wanted
    _Picture.size = (0, 0)
    _Picture.previews = previews.new() if _Picture.previews is None else _Picture.previews
    _Picture.previews.clear()
    image: Any = bpy.data.images.new(".FBX Raw thumbnail", 1, 1)
    try:
        image.pack(data=data, data_len=len(data or b""))
        image.source = "FILE"
        size = tuple(image.size)
        if all(size):
            width, height = (max(1, side * _PIXELS // max(size)) for side in size)
            image.scale(width, height)
            pixels = np.empty(width * height * 4, np.float32)
            image.pixels.foreach_get(pixels)
            preview = _Picture.previews.new("picture")
            preview.image_size = width, height
            preview.image_pixels_float.foreach_set(pixels.clip(0, 1))
            _Picture.size = size
    except RuntimeError:
        pass  # the panel says so
    finally:
        bpy.data.images.remove(image)
    redraw()


class FBXRAW_OT_show_image(SidebarOperator):
    """Decode this large image for a thumbnail. Blender waits until that is done"""

    bl_label = "Show Image"

    def act(self) -> None:
        if _Picture.wanted:
            _load()


def unregister() -> None:
    if bpy.app.timers.is_registered(_load):
        bpy.app.timers.unregister(_load)
    if _Picture.previews is not None:
        bpy.utils.previews.remove(_Picture.previews)
    _Picture.previews = _Picture.wanted = _Picture.shown = None
