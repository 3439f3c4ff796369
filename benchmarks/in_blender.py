"""Times the API, the operators and Blender's own parser and writer, all in one Blender process."""

import gc
import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path

import bpy
from bl_ext.user_default.fbx_raw import fbx_raw
from bl_ext.user_default.fbx_raw.fbx_raw.codec.detect import open_source
from bl_ext.user_default.fbx_raw.fbx_raw.tree.saving import files
from exchange import answer, request
from importers import IMPORTERS
from io_scene_fbx import encode_bin, parse_fbx

sys.path.insert(0, str(Path(__file__).parent))

from jobs import JOBS, Job, filled
from timing import copy_with_fsync, median_ms

OPERATORS = bpy.ops.fbx_raw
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


def options_of(job: Job, scene: Path) -> dict[str, object]:
    return {name: filled(value, scene) for name, value in (job.options or {}).items()}


def through_api(job: Job, scene: Path, path: Path) -> object:
    document = fbx_raw.load(path)
    if job.words[0] == "find":
        return document, [node.path for node in document.search(job.words[1])]
    if job.words[0] == "diff":
        return document, fbx_raw.diff(fbx_raw.load(filled(job.words[1], scene)), document)
    result = getattr(fbx_raw, job.tool)(document, **options_of(job, scene))
    if job.saves:
        document.save()
    return document, result


def through_operators(job: Job, scene: Path, path: Path) -> None:
    OPERATORS.open(filepath=str(path))
    if job.words[0] == "diff":
        OPERATORS.diff(filepath=filled(job.words[1], scene))
    else:
        getattr(OPERATORS, job.tool)(**options_of(job, scene))
    if job.saves:
        OPERATORS.save()
    while OPERATORS.close.poll():
        OPERATORS.close()


def index(path: Path) -> object:
    """What a walk, the tools and a conversion start from: the name, depth and place of each node, as columns."""
    source = open_source(files.read(path), None)
    return [found.names for found in map(source.index, source.top_level) if found]


def decode(path: Path) -> object:
    document = fbx_raw.load(path)
    document.preload()
    for node in document.walk():
        node.values  # noqa: B018
    return document


def import_and_export(path: Path) -> None:
    """With the faster importer, and the default options."""
    bpy.ops.wm.read_homefile(use_empty=True)
    IMPORTERS.get("native", IMPORTERS["python"])(filepath=str(path))
    bpy.ops.export_scene.fbx(filepath=str(path))


def timed(job: Callable[[Path], object], scene: Path) -> float:
    gc.collect()
    return median_ms(job, scene)


def times_for(scene: Path) -> dict[str, list[float | None]]:
    times: dict[str, list[float | None]] = {}
    for name, job in JOBS.items():
        has_operator = job.words[0] not in ("info", "find")
        times[name] = [
            timed(partial(through_api, job, scene), scene),
            timed(partial(through_operators, job, scene), scene) if has_operator else None,
        ]
    others = {
        "Index every node": index,
        "Walk every node": lambda path: list(fbx_raw.load(path).walk()),
        "Decode every value": decode,
        "*Copy with fsync*": lambda path: copy_with_fsync(path, path.with_name("copy")),
    }
    if "binary" in scene.stem:
        others["*`parse_fbx`*"] = lambda path: parse_fbx.parse(str(path))
        others["*`parse_fbx` + `encode_bin`*"] = peer_edit
    times |= {name: [timed(job, scene)] for name, job in others.items()}
    if "binary" in scene.stem:
        times["*Import and export*"] = [timed(import_and_export, scene)]
        bpy.ops.wm.read_homefile(use_empty=True)
    return times


answer({path.stem: times_for(path) for path in map(Path, request)})
