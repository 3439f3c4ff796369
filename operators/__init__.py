"""Blender's operators and its command line: they gather input, call the core, and report."""

from typing import Any

import bpy

from . import edits, files, state

_CLASSES = (*files.CLASSES, *edits.CLASSES)
_command_handles: list[Any] = []


def register() -> None:
    state.register()
    for operator in _CLASSES:
        bpy.utils.register_class(operator)
    _command_handles.append(bpy.utils.register_cli_command("fbx_raw", _run_command))


def unregister() -> None:
    bpy.utils.unregister_cli_command(_command_handles.pop())
    for operator in reversed(_CLASSES):
        bpy.utils.unregister_class(operator)
    state.unregister()


def _run_command(arguments: list[str]) -> int:
    from ..fbx_raw.cli import main

    return main(arguments, use_threads=True)
