"""Generates the scenes, times each job on them, and prints Markdown tables.

python benchmarks/run.py BLENDER [--seed N] [--encoding binary|ascii]
"""

import argparse
import json
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

import numpy as np

HERE = Path(__file__).resolve().parent
sys.path.insert(0, str(HERE.parent / "tests"))

from builder import to_ascii, to_binary  # noqa: E402
from programs import Blender  # noqa: E402
from scenes import SCENES  # noqa: E402
from timing import median_ms  # noqa: E402
from windows import play, virtual_screen  # noqa: E402

WRITERS = {"binary": to_binary, "ascii": to_ascii}
PROCESSES = {
    "Fix: command line": ["-m", "fbx_raw", "fix", "--up", "Z", "--unit", "m"],
    "Lengthen a string: command line": ["-m", "fbx_raw", "set", "FBXHeaderExtension/Creator", "Fixture and more"],
    '`python -c "import numpy"`': ["-c", "import numpy"],
}


def run_process(command: list[Any], scene: Path) -> bytes:
    # An installed package has its bytecode cached, whatever this shell says.
    environment = os.environ | {"PYTHONDONTWRITEBYTECODE": "", "PYTHONPYCACHEPREFIX": str(scene.with_name("bytecode"))}
    return subprocess.run(command, cwd=HERE.parent, env=environment, check=True, capture_output=True).stderr


def process_ms(arguments: list[str], scene: Path) -> float:
    return median_ms(lambda path: run_process([sys.executable, *arguments, path], scene), scene, 9)


def conversions(scene: Path, encoding: str) -> dict[str, float]:
    """Into the other encoding, as whole processes: milliseconds, and peak memory in MB."""
    output, is_text = scene.with_name("converted.fbx"), encoding == "ascii"
    ours = [sys.executable, "-m", "fbx_raw", "convert", "--to", "binary" if is_text else "ascii", "-o", output, scene]
    programs = {"Convert: command line": ours}
    if shutil.which("assimp"):
        programs["`assimp export`"] = ["assimp", "export", scene, output, "-ffbx" if is_text else "-ffbxa"]
    figures = {}
    for name, command in programs.items():
        figures[name] = median_ms(lambda _, command=command: run_process(command, scene), scene, 3)
        # By `time`, since a child of this large process would start with its peak.
        figures[f"{name}, peak MB"] = int(run_process(["time", "-f", "%M", *command], scene).split()[-1]) / 1000
        figures[f"{name}, output MB"] = output.stat().st_size / 1e6
    return figures


def print_table(encoding: str, scenes: list[Path], results: dict[str, dict[str, float]]) -> None:
    titles = [
        f"{scene.stem.split('_')[0]}, {scene.stat().st_size / 1e6:.{2 if scene.stat().st_size < 1e6 else 0}f} MB"
        for scene in scenes
    ]
    print(f"\n| {encoding}, ms | {' | '.join(titles)} |\n|---|{'--:|' * len(scenes)}")
    for job in results[scenes[0].stem]:
        times = [results[scene.stem][job] for scene in scenes]
        print(f"| {job} | {' | '.join(f'{time:,.1f}' if time < 10 else f'{time:,.0f}' for time in times)} |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("blender")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--encoding", choices=WRITERS)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        blender = Blender(options.blender, folder)
        blender.install()
        for encoding in [options.encoding] if options.encoding else WRITERS:
            scenes = [Path(folder, f"{name}_{encoding}.fbx") for name in SCENES]
            for scene, make in zip(scenes, SCENES.values(), strict=True):
                scene.write_bytes(WRITERS[encoding](make(np.random.default_rng(options.seed))))
            results = blender.script(HERE / "in_blender.py", scenes)
            with virtual_screen() as display:
                play(blender, display, HERE / "in_window.py", Path(folder), *scenes)
            in_window = json.loads(Path(folder, "window.json").read_text())
            for scene in scenes:
                results[scene.stem] |= in_window[scene.stem]
                results[scene.stem] |= {name: process_ms(arguments, scene) for name, arguments in PROCESSES.items()}
                results[scene.stem] |= conversions(scene, encoding)
            print_table(encoding, scenes, results)


if __name__ == "__main__":
    main()
