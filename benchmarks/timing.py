"""The clock, shared by the jobs inside and outside Blender."""

import os
import shutil
import statistics
import time
from collections.abc import Callable
from pathlib import Path


def copy_with_fsync(source: Path, target: Path) -> None:
    shutil.copyfile(source, target)
    with open(target, "r+b") as file:
        os.fsync(file.fileno())


def median_ms(job: Callable[[Path], object], scene: Path, runs: int) -> float:
    """Each run gets a fresh copy of the scene, in an empty folder and in the page cache."""
    times = []
    for _ in range(runs):
        folder = scene.with_name("run")
        folder.mkdir()
        copy_with_fsync(scene, folder / scene.name)
        start = time.perf_counter()
        result = job(folder / scene.name)
        times.append(time.perf_counter() - start)
        del result  # freeing a tree is not part of any job
        shutil.rmtree(folder)
    return statistics.median(times) * 1000
