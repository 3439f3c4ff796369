"""The clock, shared by the jobs inside and outside Blender."""

import gc
import os
import shutil
import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path

CHECKOUT = Path(__file__).resolve().parent.parent
MOST_RUNS = 9
ENOUGH_SECONDS = 1.0


def copy_with_fsync(source: Path, target: Path) -> None:
    shutil.copyfile(source, target)
    with open(target, "r+b") as file:
        os.fsync(file.fileno())


def median_ms(job: Callable[[Path], object], scene: Path) -> float:
    """Each run gets a fresh copy of the scene, in an empty folder and in the page cache."""
    times: list[float] = []
    while len(times) < MOST_RUNS and sum(times) < ENOUGH_SECONDS:
        folder = scene.with_name("run")
        folder.mkdir()
        copy_with_fsync(scene, folder / scene.name)
        start = time.perf_counter()
        result = job(folder / scene.name)
        times.append(time.perf_counter() - start)
        del result  # freeing a tree is not part of any job
        shutil.rmtree(folder)
    return statistics.median(times) * 1000


def folder_ms(job: Callable[[], object], output: Path) -> float:
    """Each run gets an empty `output` folder. Freeing the documents is part of a loop over many."""
    times: list[float] = []
    while len(times) < MOST_RUNS and sum(times) < ENOUGH_SECONDS:
        shutil.rmtree(output)
        output.mkdir()
        gc.collect()
        start = time.perf_counter()
        job()
        times.append(time.perf_counter() - start)
    return statistics.median(times) * 1000


def run_process(command: list[object]) -> tuple[float, float]:
    """Milliseconds and peak MB. The latter comes from `time`, since a child of ours would start with our peak."""
    # An installed package has its bytecode cached, whatever this shell says.
    environment = os.environ | {"PYTHONDONTWRITEBYTECODE": ""}
    words, start = ["time", "-f", "%M", *map(str, command)], time.perf_counter()
    run = subprocess.run(words, cwd=CHECKOUT, env=environment, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE)
    assert run.returncode <= 1, run.stderr
    return (time.perf_counter() - start) * 1000, int(run.stderr.split()[-1]) / 1000


def run_command(arguments: list[str], path: Path) -> tuple[float, float]:
    return run_process([sys.executable, "-m", "fbx_raw", *arguments, path])
