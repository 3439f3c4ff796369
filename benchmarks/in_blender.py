"""Times the API, the operators and Blender's own parser and writer, all in one Blender process."""

import gc
import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path

import bpy
from bl_ext.user_default.fbx_raw import fbx_raw
from exchange import answer, request
from importers import IMPORTERS
from io_scene_fbx import encode_bin, parse_fbx

sys.path.insert(0, str(Path(__file__).parent))

from timing import copy_with_fsync, median_ms

# The method of `encode_bin.FBXElem` for each type code.
ADDERS = {
    "C": "char", "I": "int32", "L": "int64", "F": "float32", "D": "float64", "S": "string", "R": "bytes",
    "i": "int32_array", "l": "int64_array", "f": "float32_array", "d": "float64_array",
}  # fmt: skip
ADD = {ord(code): getattr(encode_bin.FBXElem, f"add_{name}") for code, name in ADDERS.items()}


def rebuilt(element: parse_fbx.FBXElem) -> encode_bin.FBXElem:
    copy = encode_bin.FBXElem(element.id)
    for code, value in zip(element.props_type, element.props, strict=True):
        ADD[code](copy, value)
    copy.elems = [rebuilt(child) for child in element.elems]
    return copy


def peer_edit(path: Path) -> object:
    root, version = parse_fbx.parse(str(path))
    settings = next(element for element in root.elems if element.id == b"GlobalSettings")
    next(entry for entry in settings.elems[1].elems if entry.props[0] == b"UnitScaleFactor").props[4] = 100.0
    with encode_bin.FBXElem.enable_multithreading_cm():
        output = rebuilt(root)
    encode_bin.write(str(path), output, version)
    return root, output


def api_fix(path: Path) -> object:
    document = fbx_raw.load(path)
    fbx_raw.fix(document, up="Z", unit="m")
    document.save()
    return document


def api_lengthen(path: Path) -> object:
    document = fbx_raw.load(path)
    document.find("FBXHeaderExtension/Creator").values[0] += " and more"
    document.save()
    return document


def api_rename(path: Path) -> object:
    document = fbx_raw.load(path)
    document.find("Objects/Model[Last]").values[1] = "Model::A longer name"
    document.save()
    return document


def api_decode(path: Path) -> object:
    document = fbx_raw.load(path)
    document.preload()
    for node in document.walk():
        node.values  # noqa: B018
    return document


def api_diff(path: Path) -> object:
    """Both files are read, and every record of the second has moved."""
    edited = fbx_raw.load(path)
    edited.find("FBXHeaderExtension/Creator").values[0] += " and more"
    return fbx_raw.diff(fbx_raw.load(path), fbx_raw.loads(fbx_raw.dumps(edited)))


def api_bake(path: Path) -> object:
    document = fbx_raw.load(path)
    fbx_raw.bake(document, up="Z", unit="m")
    document.save()
    return document


def import_and_export(importer: Callable[..., object], path: Path) -> None:
    importer(filepath=str(path))
    bpy.ops.export_scene.fbx(filepath=str(path), bake_anim=False)


def operator_fix(path: Path) -> None:
    bpy.ops.fbx_raw.open(filepath=str(path))
    bpy.ops.fbx_raw.fix(up="Z", unit="m")
    bpy.ops.fbx_raw.save()
    bpy.ops.fbx_raw.close()


JOBS = {
    "Copy with fsync": lambda path: copy_with_fsync(path, path.with_name("copy")),
    "Fix: API": api_fix,
    "Fix: operators": operator_fix,
    "Lengthen a string: API": api_lengthen,
    "Rename an object: API": api_rename,
    "`info`: API": lambda path: fbx_raw.info(fbx_raw.load(path)),
    "`search`: API": lambda path: [node.path for node in fbx_raw.load(path).search("Thing1234")],
}
SLOW_JOBS = {
    "Walk every node: API": lambda path: list(fbx_raw.load(path).walk()),
    "Decode every value: API": api_decode,
    "`diff` after an edit: API": api_diff,
    "`measure`: API": lambda path: fbx_raw.measure(fbx_raw.load(path)),
    "Bake axes and unit, and save: API": api_bake,
}
PEERS = {"`parse_fbx`": lambda path: parse_fbx.parse(str(path)), "`parse_fbx` + `encode_bin`": peer_edit}

results = {}
for scene in map(Path, request):
    results[scene.stem] = times = {}
    for jobs, runs in (JOBS, 9), (SLOW_JOBS, 3), (PEERS if "binary" in scene.stem else {}, 3):
        for name, job in jobs.items():
            gc.collect()
            times[name] = median_ms(job, scene, runs)
    for name, importer in IMPORTERS.items() if "binary" in scene.stem else ():
        times[f"Import ({name}) and export"] = median_ms(partial(import_and_export, importer), scene, 1)
        bpy.ops.wm.read_homefile(use_empty=True)
answer(results)
