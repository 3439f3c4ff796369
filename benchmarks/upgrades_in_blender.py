"""Times the upgrade of one file through the API and the operators, and Blender's own import and export of it."""

import sys
from pathlib import Path

import bpy
from bl_ext.user_default.fbx_raw import fbx_raw
from exchange import answer, request

sys.path.insert(0, str(Path(__file__).parent))

from timing import median_ms

OPERATORS = bpy.ops.fbx_raw


def through_api(path: Path) -> object:
    document = fbx_raw.load(path)
    fbx_raw.convert(document, to="binary", version=7400)
    document.save()
    return document


def through_operators(path: Path) -> None:
    OPERATORS.open(filepath=str(path))
    OPERATORS.convert(to="binary", version=7400)
    OPERATORS.save()
    OPERATORS.close()


def import_and_export(path: Path) -> None:
    """Only the native importer reads version 6."""
    bpy.ops.wm.read_homefile(use_empty=True)
    bpy.ops.wm.fbx_import(filepath=str(path))
    bpy.ops.export_scene.fbx(filepath=str(path))


answer([median_ms(job, Path(request)) for job in (through_api, through_operators, import_and_export)])
