"""Blender's operators and its command line: they gather input, call the core, and report."""

from typing import Any

import bpy
from bpy.props import PointerProperty

from . import (
    browse,
    comparing,
    editors,
    files,
    nodes,
    payloads,
    preview,
    recipes,
    running,
    saving,
    space,
    state,
    tools,
    widgets,
)

_WITH_GROUPS = (editors, space, comparing, recipes, widgets)  # a property group goes before the one that points to it
_MODULES = (*_WITH_GROUPS, preview, running, files, saving, nodes, payloads, browse, tools)
_CLASSES: list[Any] = [
    value
    for module in _MODULES
    for name, value in vars(module).items()
    if name.startswith("FBXRAW_") and value.__module__ == module.__name__
]
_CLASSES += tools.tool_operators(_CLASSES)
_command_handles: list[Any] = []


def register() -> None:
    state.register()
    for registered in _CLASSES:
        bpy.utils.register_class(registered)
    setattr(bpy.types.WindowManager, "fbx_raw", PointerProperty(type=widgets.FBXRAW_PG_sidebar))  # noqa: B010
    _command_handles.append(bpy.utils.register_cli_command("fbx_raw", _run_command))


def unregister() -> None:
    preview.show(False)
    state.unregister()
    running.unregister()
    bpy.utils.unregister_cli_command(_command_handles.pop())
    for manager in bpy.data.window_managers:
        manager.property_unset("fbx_raw")
    delattr(bpy.types.WindowManager, "fbx_raw")
    for registered in reversed(_CLASSES):
        bpy.utils.unregister_class(registered)


def _run_command(arguments: list[str]) -> int:
    from ..fbx_raw.cli import main

    return main(arguments, use_threads=True)
