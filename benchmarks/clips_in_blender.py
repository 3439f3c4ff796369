"""Times merging and root motion through the API, the operators and Blender's own importer and exporter."""

import gc
import shutil
import statistics
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import bpy
import numpy as np
from bl_ext.user_default.fbx_raw import fbx_raw
from exchange import answer, request
from importers import IMPORTERS

OPERATORS = bpy.ops.fbx_raw
IMPORT = IMPORTERS.get("native", IMPORTERS["python"])
HERO, CLIPS, MORE_CLIPS = map(Path, request)
OUTPUT = HERO.with_name("output")


def through_api(tool: str, paths: list[Path], **options: object) -> object:
    for path in paths:
        document = fbx_raw.load(path)
        getattr(fbx_raw, tool)(document, **options)
        document.save(OUTPUT / path.name)
    return document


def through_operators(tool: str, paths: list[Path], **options: object) -> None:
    for path in paths:
        OPERATORS.open(filepath=str(path))
        getattr(OPERATORS, tool)(**options)
        OPERATORS.save_as(filepath=str(OUTPUT / path.name))
        OPERATORS.close()


def imported(path: Path) -> tuple[Any, set[Any]]:
    """The armature, and all new objects."""
    earlier = set(bpy.data.objects)
    IMPORT(filepath=str(path))
    objects = set(bpy.data.objects) - earlier
    return next(one for one in objects if one.type == "ARMATURE"), objects


def export(path: Path) -> None:
    bpy.ops.export_scene.fbx(filepath=str(OUTPUT / path.name), add_leaf_bones=False)


def merge_in_blender() -> None:
    """The exporter writes each action that suits an animated armature as a take."""
    imported(HERO)[0].animation_data_create()
    for path in sorted(CLIPS.iterdir()):
        armature, objects = imported(path)
        action = armature.animation_data.action
        action.name, action.use_fake_user = path.stem, True
        bpy.data.batch_remove(objects)
    export(HERO)


def curve_of(armature: Any, bone: str, axis: int) -> Any:
    action, path = armature.animation_data.action, f'pose.bones["{bone}"].location'
    if hasattr(action, "fcurve_ensure_for_datablock"):
        return action.fcurve_ensure_for_datablock(armature, path, index=axis)
    return action.fcurves.find(path, index=axis) or action.fcurves.new(path, index=axis)


def extract_in_blender() -> None:
    """As little as will do: the root gets the hips' axes and their curves over the ground, and no heading."""
    for path in sorted(CLIPS.iterdir()):
        armature, _ = imported(path)
        bpy.context.view_layer.objects.active = armature
        bpy.ops.object.mode_set(mode="EDIT")
        hips, root = armature.data.edit_bones["mixamorig:Hips"], armature.data.edit_bones.new("Root")
        root.tail, root.roll, hips.parent = hips.vector, hips.roll, root
        bpy.ops.object.mode_set(mode="OBJECT")
        for axis in 0, 2:
            old, new = (curve_of(armature, bone, axis).keyframe_points for bone in ("mixamorig:Hips", "Root"))
            old.foreach_get("co", keys := np.empty(2 * len(old), np.float32))
            new.add(len(old))
            new.foreach_set("co", keys)
            old.clear()
        export(path)
        bpy.data.batch_remove([*bpy.data.objects, *bpy.data.armatures, *bpy.data.actions])


def median_ms(job: Callable[[], object], runs: int) -> float:
    times = []
    for _ in range(runs):
        bpy.ops.wm.read_homefile(use_empty=True)
        OUTPUT.mkdir()
        gc.collect()
        start = time.perf_counter()
        result = job()
        times.append(time.perf_counter() - start)
        del result  # freeing a tree is not part of any job
        shutil.rmtree(OUTPUT)
    return statistics.median(times) * 1000


def figures(peer: Callable[[], None] | None, tool: str, paths: list[Path], **options: object) -> list[float | None]:
    ours = [median_ms(partial(way, tool, paths, **options), 3) for way in (through_api, through_operators)]
    return [*ours, median_ms(peer, 1) if peer else None]


answer(
    {
        "merge": figures(merge_in_blender, "merge", [HERO], from_=str(CLIPS)),
        "more": figures(None, "merge", [HERO], from_=str(MORE_CLIPS)),
        "root motion": figures(extract_in_blender, "root_motion", sorted(CLIPS.iterdir()), extract=True),
    }
)
