"""Whole commands on folders of real files, beside Blender's import, or its import and export, of the same files."""

import compileall
import csv
import os
import shutil
from collections.abc import Iterable, Iterator
from pathlib import Path

import numpy as np
from builder import to_binary
from jobs import FOLDER_JOBS, RECIPE, Job
from programs import Blender
from scenes import motion_capture
from studio import studio
from timing import CHECKOUT, folder_ms, run_command

import fbx_raw

SIZES = range(100_000, 4_200_000)
TEST_SUITES = ("ufbx/", "assimp/")  # their scenes were made to try an importer
SMALL_FILES = 1000


def reported_files(corpus: Path) -> list[Path]:
    """Every second by size. The others are for profiling, so that nothing is tuned to what is reported."""
    with open(corpus / "INDEX.tsv", encoding="utf-8") as index:
        entries = [entry for entry in csv.DictReader(index, delimiter="\t") if entry["status"] == "ok"]
    paths = [corpus / entry["file"] for entry in entries if not entry["file"].startswith(TEST_SUITES)]
    return [path for size, path in sorted((path.stat().st_size, path) for path in paths) if size in SIZES][1::2]


def _commonest_clip(paths: list[Path]) -> Path:
    """The file whose animated models the most others have too."""
    scenes = {path: fbx_raw.load(path).scene for path in paths}
    names = [{model.name for model in scene.models} for scene in scenes.values()]
    animated = {path: {model.name for model in scene.models if model.tracks} for path, scene in scenes.items()}
    clips = [path for path in paths if animated[path] and scenes[path].has_ids]
    return max(clips, key=lambda path: sum(animated[path] <= others for others in names))


def _filled(folder: Path, files: Iterable[tuple[str, bytes]]) -> Path:
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir()
    for name, data in files:
        (folder / name).write_bytes(data)
    return folder


def _rows_for(blender: Blender, files: Path, jobs: dict[str, Job]) -> Iterator[list[str]]:
    """A job is timed on the files that it does not refuse, and so is Blender."""
    output = files.with_name("output")
    times = blender.script(Path(__file__).with_name("folders_in_blender.py"), [files, output, jobs])
    for title, job in jobs.items():
        names, *ours, theirs = times[title]
        taken = _filled(files.with_name("taken"), ((name, (files / name).read_bytes()) for name in names))
        for cores in ["--jobs", "1"], []:
            words = [*job.words, *cores, *["-o", str(output)] * job.saves]
            ours.append(folder_ms(lambda: run_command(words, taken), output))  # noqa: B023
        cells = [f"{one:,.0f} ({theirs / one:.{1 + (theirs < one)}f})" if one else "-" for one in ours]
        peer = "import and export" if job.saves else "import"
        yield [title, f"{len(names):,}", *cells, f"*{theirs:,.0f}, {peer}*"]


def rows(blender: Blender, folder: Path) -> Iterator[list[str]]:
    compileall.compile_dir(CHECKOUT / "fbx_raw", quiet=1)  # as installing does, since a slow job is run only once
    paths = reported_files(Path(os.environ["FBX_RAW_CORPUS"]))
    yield ["ms (times as fast as Blender)", "Files", "API", "Operators", "`--jobs 1`", "Command line", "*Blender*"]
    files = _filled(folder / "real", ((f"{path.parent.name} {path.name}", path.read_bytes()) for path in paths))
    clip = str(_commonest_clip(paths))
    merge = Job(["merge", "--from", clip], "merge", {"from_": clip})
    yield from _rows_for(blender, files, FOLDER_JOBS | {"`merge` of one clip": merge})

    (recipe := folder / "recipe.toml").write_text(RECIPE)
    apply = Job(["apply", str(recipe)], "apply", {"recipe": str(recipe)})
    small = {"a triangle": studio(), "22 bones and a take": motion_capture(np.random.default_rng(1), 22, 1)}
    for name, nodes in small.items():
        data = to_binary(nodes)
        files = _filled(folder / "small", ((f"{number}.fbx", data) for number in range(SMALL_FILES)))
        yield from _rows_for(blender, files, {f"A recipe on files of {name} ({len(data) / 1000:.0f} kB)": apply})
