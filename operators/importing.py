"""Import into Scene, the one operator that adds to the user's scene."""

import os
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

import bpy

from ..fbx_raw import FbxError
from ..fbx_raw.escapes import printable
from ..fbx_raw.view import lazy
from . import preview
from .base import FileOperator
from .running import Task

if TYPE_CHECKING:
    from ..fbx_raw.view.importing import Importable

_FIRST_WITH_NATIVE_IMPORTER = (5, 0)  # in its File menu


class FBXRAW_OT_import_scene(FileOperator):
    """Import the file into the Blender scene as it is now, with your unsaved edits. Blender's Undo takes that back"""

    bl_label = "Import into Scene"

    def task(self) -> Task:
        import tempfile

        from ..fbx_raw.view.importing import importable

        document, temporary = self.file.document, Path(tempfile.gettempdir()).resolve()
        name = f"{document.path.stem if document.path else 'scene'}.fbx"
        run = partial(_run, _importer(), temporary, name)
        return Task("Preparing the import", partial(importable, document, temporary), run)


def _importer() -> Any:
    operators: Any = bpy.ops
    if bpy.app.version >= _FIRST_WITH_NATIVE_IMPORTER and "fbx_import" in dir(operators.wm):
        return operators.wm.fbx_import
    if "fbx" not in dir(operators.import_scene):
        raise FbxError("Blender's own importer is switched off; enable the add-on FBX format in the Preferences")
    return lambda filepath: operators.import_scene.fbx(filepath=filepath, use_image_search=False)


def _run(importer: Any, temporary: Path, name: str, made: "Importable") -> str:
    """The step of undo is made here, since the operator may have ended while the copy was being repaired."""
    import tempfile

    from ..fbx_raw.tree.display import first_few

    preview.show(False)  # it hides the scene's objects
    if bpy.context.mode != "OBJECT":
        bpy.ops.object.mode_set(mode="OBJECT")
    before = set(bpy.data.objects)
    with tempfile.TemporaryDirectory(prefix="fbx_raw_", dir=temporary, ignore_cleanup_errors=True) as folder:
        path = Path(folder, name)
        path.write_bytes(made.data)
        try:
            importer(filepath=str(path))
        except RuntimeError as error:
            cause = [line for line in str(error).splitlines() if line.strip() and not line.startswith("Location")][-1]
            raise FbxError(f"Blender's importer failed: {printable(cause.removeprefix('Error: '))}") from None
        finally:
            _lead_images_past(path.parent)
            bpy.ops.ed.undo_push(message=FBXRAW_OT_import_scene.bl_label)
    done = f"Imported {lazy.counted(len(set(bpy.data.objects) - before), 'object')}"
    return (
        printable(f"{done}; textures not found: {first_few(made.missing_textures, 3)}")
        if made.missing_textures
        else done
    )


def _lead_images_past(folder: Path) -> None:
    """A path that goes into the temporary folder and out again would end with that folder."""
    for image in bpy.data.images:
        if folder.name in image.filepath_raw:
            image.filepath_raw = os.path.normpath(bpy.path.abspath(image.filepath_raw))
            for packed in image.packed_files:
                packed.filepath = image.filepath_raw
