"""Blender's operators and its command line: they gather input, call the core, and report."""

from typing import Any

import bpy
from bpy.props import PointerProperty

# Importing a module declares its classes, and `widgets` imports all that have a property group.
from . import (  # noqa: F401
    browse,
    files,
    importing,
    models,
    nodes,
    payloads,
    preview,
    running,
    saving,
    state,
    tools,
    tree,
    viewport,
    widgets,
)
from .base import CLASSES

tools.declare_missing_operators()
_REGISTERED = [*CLASSES, files.FBXRAW_FH_drop, running.FBXRAW_OT_wait, running.FBXRAW_OT_cancel]
_command_handles: list[Any] = []


def register() -> None:
    state.register()
    for registered in _REGISTERED:
        bpy.utils.register_class(registered)
    setattr(bpy.types.WindowManager, "fbx_raw", PointerProperty(type=widgets.FBXRAW_PG_sidebar))  # noqa: B010
    tree.bind_keys()
    preview.register()
    _command_handles.append(bpy.utils.register_cli_command("fbx_raw", _run_command))


def unregister() -> None:
    preview.unregister()
    tree.unbind_keys()
    state.unregister()
    running.unregister()
    bpy.utils.unregister_cli_command(_command_handles.pop())
    for manager in bpy.data.window_managers:
        manager.property_unset("fbx_raw")
    delattr(bpy.types.WindowManager, "fbx_raw")
    for registered in reversed(_REGISTERED):
        bpy.utils.unregister_class(registered)


def _run_command(arguments: list[str]) -> int:
    from ..fbx_raw.cli import main

    return main(arguments, use_threads=True)
