"""Times jobs on a folder through the API and the operators, and Blender's own import and export of each file."""

import statistics
import sys
import time
from functools import partial
from pathlib import Path

import bpy
from bl_ext.user_default.fbx_raw import fbx_raw
from exchange import answer, request
from importers import IMPORTERS

sys.path.insert(0, str(Path(__file__).parent))

from jobs import Job
from timing import folder_ms

OPERATORS = bpy.ops.fbx_raw
IMPORT = IMPORTERS.get("native", IMPORTERS["python"])
FOLDER, OUTPUT, JOBS = Path(request[0]), Path(request[1]), {title: Job(*job) for title, job in request[2].items()}
MOST_FOR_BLENDER = 100  # the rest of a larger folder counts as their mean


def through_api(job: Job, paths: list[Path]) -> None:
    options = dict(job.options or {})
    if job.tool == "apply":
        options["recipe"] = fbx_raw.load_recipe(options["recipe"])
    for path in paths:
        document = fbx_raw.load(path)
        result = getattr(fbx_raw, job.tool)(document, **options)
        if job.saves:
            (result if isinstance(result, fbx_raw.Document) else document).save(OUTPUT / path.name)


def through_operators(job: Job, paths: list[Path]) -> None:
    for path in paths:
        OPERATORS.open(filepath=str(path))
        getattr(OPERATORS, job.tool)(**job.options or {})
        if job.saves:
            OPERATORS.save_as(filepath=str(OUTPUT / path.name))
        OPERATORS.close()


def is_taken(job: Job, path: Path) -> bool:
    if job.tool == "convert" and fbx_raw.load(path).encoding == job.words[-1]:
        return False
    try:
        through_api(job, [path])
    except fbx_raw.FbxError:
        return False
    return True


def blender_ms(path: Path) -> tuple[float, float]:
    """The import alone; and emptying the scene, the import and the export, as a loop over files needs them."""
    start = time.perf_counter()
    bpy.ops.wm.read_homefile(use_empty=True)
    emptied = time.perf_counter()
    IMPORT(filepath=str(path))
    imported = time.perf_counter()
    bpy.ops.export_scene.fbx(filepath=str(OUTPUT / path.name))
    return (imported - emptied) * 1000, (time.perf_counter() - start) * 1000


def figures(job: Job) -> list[object]:
    paths = [path for path in PATHS if is_taken(job, path)] if len(PATHS) <= MOST_FOR_BLENDER else PATHS
    api = folder_ms(partial(through_api, job, paths), OUTPUT)
    operators = folder_ms(partial(through_operators, job, paths), OUTPUT) if job.tool in dir(OPERATORS) else None
    theirs = statistics.mean(PEER[path][job.saves] for path in paths if path in PEER) * len(paths)
    return [[path.name for path in paths], api, operators, theirs]


PATHS = sorted(FOLDER.iterdir())
OUTPUT.mkdir(exist_ok=True)
blender_ms(PATHS[0])  # which loads the exporter, as trying each file loads our tools
PEER = {path: blender_ms(path) for path in PATHS[:MOST_FOR_BLENDER]}
bpy.ops.wm.read_homefile(use_empty=True)
answer({title: figures(job) for title, job in JOBS.items()})
