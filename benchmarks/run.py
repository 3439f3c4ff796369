"""Generates the scenes, times each job on them beside its peers, and prints Markdown tables.

python benchmarks/run.py BLENDER [--seed N] [--only TABLE...]

The table `folders` takes real files from the corpus that FBX_RAW_CORPUS names.
"""

import argparse
import json
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Iterable, Iterator
from pathlib import Path

import numpy as np

HERE = Path(__file__).resolve().parent
sys.path[:0] = [str(HERE.parent / "tests" / "support"), str(HERE.parent)]

import clips  # noqa: E402
import folders  # noqa: E402
import huge  # noqa: E402
import scaling  # noqa: E402
import upgrades  # noqa: E402
from builder import to_ascii, to_binary  # noqa: E402
from jobs import CREATOR, JOBS, filled  # noqa: E402
from programs import Blender  # noqa: E402
from scenes import SCENES  # noqa: E402
from timing import median_ms, run_process  # noqa: E402
from windows import play, virtual_screen  # noqa: E402

import fbx_raw  # noqa: E402

WRITERS = {"binary": to_binary, "ascii": to_ascii}
TABLES = [*WRITERS, "sidebar", "others", "folders", "clips", "upgrades", "huge", "scaling"]
# The binding can crash when it frees a scene, so the process leaves at once.
UFBX = """import os, sys, time, ufbx
start = time.perf_counter(); scene = ufbx.load_file(sys.argv[1], retain_dom=True)
print((time.perf_counter() - start) * 1000, flush=True); os._exit(0)"""
ENABLE = """import addon_utils, time
start = time.perf_counter(); addon_utils.enable("bl_ext.user_default.fbx_raw")
print("ms", (time.perf_counter() - start) * 1000, "ms")"""


def shown(figure: float | None) -> str:
    return "-" if figure is None else f"{figure:,.1f}" if figure < 10 else f"{figure:,.0f}"


def print_table(rows: Iterable[list[str]]) -> None:
    head, *body = rows
    lines = [head, ["---", *["--:"] * (len(head) - 1)], *body]
    print("\n" + "\n".join(f"| {' | '.join(line)} |" for line in lines), flush=True)


def write_scenes(folder: Path, encoding: str, seed: int) -> list[Path]:
    scenes = [folder / f"{name}_{encoding}.fbx" for name in SCENES]
    for scene, make in zip(scenes, SCENES.values(), strict=True):
        if not scene.exists():
            scene.write_bytes(WRITERS[encoding](make(np.random.default_rng(seed))))
            moved = fbx_raw.load(scene)
            moved.find(CREATOR).values[0] += " again"
            moved.find("Objects/Model/*/P[Lcl Translation]").values[4] += 1
            moved.save(scene.with_suffix(".moved"))
    return scenes


def process_cell(command: list[object], scene: Path) -> str:
    """The file's path goes last."""
    peaks: list[float] = []
    milliseconds = median_ms(lambda path: peaks.append(run_process([*command, path])[1]), scene)
    return f"{shown(milliseconds)} ({max(peaks):,.0f})"


def cells_for(scene: Path, in_blender: dict[str, list[float | None]]) -> dict[str, str]:
    cells = {name: " / ".join(map(shown, figures)) for name, figures in in_blender.items()}
    for name, job in JOBS.items():
        words = [filled(word, scene) for word in job.words]
        cells[name] += " / " + process_cell([sys.executable, "-m", "fbx_raw", *words], scene)
    loads = [subprocess.run([sys.executable, "-c", UFBX, scene], capture_output=True).stdout for _ in range(3)]
    cells["*ufbx*"] = shown(statistics.median(map(float, loads))) if all(loads) else "-"
    if shutil.which("assimp"):
        export = f'assimp export "$0" "$0.fbx" {"-ffbxa" if "binary" in scene.stem else "-ffbx"}'
        cells["*`assimp export`*"] = process_cell(["sh", "-c", export], scene)
    return cells


def scene_rows(blender: Blender, encoding: str, scenes: list[Path]) -> Iterator[list[str]]:
    sizes = [scene.stat().st_size / 1e6 for scene in scenes]
    yield [encoding, *(f"{name}, {size:.{2 * (size < 1)}f} MB" for name, size in zip(SCENES, sizes, strict=True))]
    in_blender = blender.script(HERE / "in_blender.py", scenes)
    columns = [cells_for(scene, in_blender[scene.stem]) for scene in scenes]
    yield from ([name, *(column[name] for column in columns)] for name in columns[0])


def sidebar_rows(blender: Blender, folder: Path, scenes: list[Path]) -> Iterator[list[str]]:
    yield ["binary / ASCII", *SCENES]
    with virtual_screen() as display:
        play(blender, display, HERE / "in_window.py", folder, *scenes)
    times = json.loads((folder / "window.json").read_text())
    for job in times[scenes[0].stem]:
        yield [job, *(" / ".join(shown(times[f"{name}_{kind}"][job]) for kind in WRITERS) for name in SCENES)]


def other_rows(blender: Blender) -> Iterator[list[str]]:
    yield ["Job", "ms"]
    blender.environment |= {"PYTHONDONTWRITEBYTECODE": ""}
    starts = [blender.run("--background", "--factory-startup", "--python-expr", ENABLE).stdout for _ in range(5)]
    yield ["Enabling the add-on", shown(statistics.median(float(text.split("ms ")[1].split()[0]) for text in starts))]
    numpy_times = [run_process([sys.executable, "-c", "import numpy"])[0] for _ in range(9)]
    yield ['*`python -c "import numpy"`*', shown(statistics.median(numpy_times))]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("blender")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--only", nargs="+", choices=TABLES, default=TABLES)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        os.environ["XDG_DATA_HOME"] = name  # for the backups of scrubbed files
        folder, blender = Path(name), Blender(options.blender, name)
        blender.install()
        for table in dict.fromkeys(options.only):
            (own := folder / table).mkdir()  # only the scenes are shared between tables
            if table in WRITERS:
                print_table(scene_rows(blender, table, write_scenes(folder, table, options.seed)))
            elif table == "sidebar":
                scenes = [scene for encoding in WRITERS for scene in write_scenes(folder, encoding, options.seed)]
                print_table(sidebar_rows(blender, folder, scenes))
            elif table == "clips":
                print_table(clips.rows(blender, own, options.seed))
            elif table == "upgrades":
                print_table(upgrades.rows(blender, own, options.seed))
            elif table == "folders":
                print_table(folders.rows(blender, own))
            elif table == "others":
                print_table(other_rows(blender))
            else:
                print_table(huge.rows(own) if table == "huge" else scaling.rows())


if __name__ == "__main__":
    main()
