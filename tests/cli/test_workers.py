"""A folder on several cores gives what it gives on one."""

import json
import os
import shutil
import subprocess
import sys
from types import SimpleNamespace
from unittest.mock import Mock

import pytest
from builder import to_binary
from programs import CHAIR, CHECKOUT
from studio import studio

from fbx_raw.batch import Batch, pace
from fbx_raw.batch.pace import Pace

# Workers start as on Windows, and as soon as the first files are done.
PROGRAM = """
import multiprocessing, sys
from fbx_raw.batch import pace
from fbx_raw.cli import main

if __name__ == "__main__":
    multiprocessing.set_start_method("spawn")
    pace.Pace.workers_after = lambda self, done: 2 if done >= 2 else 1
    sys.exit(main())
"""


def fill(folder, data, count=6):
    folder.mkdir(parents=True)
    for number in range(count):
        (folder / f"{number}.fbx").write_bytes(data)
    return folder


def contents(folder):
    return {path.relative_to(folder): path.is_file() and path.read_bytes() for path in folder.rglob("*")}


def test_workers_that_take_over_write_and_print_the_same(tmp_path):
    (fill(tmp_path / "in", CHAIR.read_bytes()) / "3.fbx").write_text("no FBX")
    (tmp_path / "program.py").write_text(PROGRAM)
    seen = []
    for jobs in [], ["--jobs", "1"]:
        command = [sys.executable, "program.py", "bake", "--unit", "mm", "--json", "in", "-o", "out", *jobs]
        run = subprocess.run(command, cwd=tmp_path, env=os.environ | {"PYTHONPATH": str(CHECKOUT)}, capture_output=True)
        seen.append((run.returncode, json.loads(run.stdout), contents(tmp_path / "out")))
        shutil.rmtree(tmp_path / "out")
    assert seen[0] == seen[1] and len(seen[0][2]) == 5


def test_the_images_of_a_failed_file_are_taken_back_with_several_jobs(tmp_path):
    for path in fill(tmp_path / "in", to_binary(studio()), 2).iterdir():
        path.chmod(0o444)
    options, files = {"unembed": True, "extract": str(tmp_path / "images")}, [str(tmp_path / "in")]
    results = list(Batch("textures", options, files).run(2, use_threads=True))
    assert all("read-only" in result.error for result in results) and not (tmp_path / "images").exists()


def test_the_folders_made_for_failed_files_go_at_the_end(tmp_path, monkeypatch):
    def full(descriptor):
        raise OSError(28, "No space left")

    fill(tmp_path / "in" / "deep", CHAIR.read_bytes())
    monkeypatch.setattr(os, "fsync", full)
    batch = Batch("fix", {"unit": "mm"}, [str(tmp_path / "in")], output=str(tmp_path / "out"))
    assert {result.outcome for result in batch.run(2, use_threads=True)} == {"failed"}
    assert not (tmp_path / "out").exists()


@pytest.mark.parametrize(("source", "workers"), [("in", 1), ("in/1.fbx", 1), ("other.fbx", 4)])
def test_files_that_a_step_reads_are_rewritten_one_at_a_time(tmp_path, source, workers):
    folder = fill(tmp_path / "in", CHAIR.read_bytes())
    shutil.copy(CHAIR, tmp_path / "other.fbx")
    (recipe := tmp_path / "recipe.toml").write_text(f'version = 1\nstep = [{{command = "merge", from = "{source}"}}]')
    assert Batch("apply", {"recipe": recipe}, [str(folder)])._workers(4)(0) == workers


@pytest.mark.parametrize(
    ("seconds_a_file", "free_bytes", "workers"), [(0.001, 2**34, 1), (10, 2**34, 8), (10, 320_000_000, 3)]
)
def test_there_are_as_many_workers_as_time_and_memory_allow(tmp_path, monkeypatch, seconds_a_file, free_bytes, workers):
    assert pace._free_memory() > 2**26
    monkeypatch.setattr(pace, "_free_memory", lambda: free_bytes)
    monkeypatch.setattr(pace, "time", SimpleNamespace(perf_counter=iter([0, 5, 5 + seconds_a_file, 99]).__next__))
    monkeypatch.setattr(os, "sched_getaffinity", lambda _process: range(8), raising=False)
    monkeypatch.setattr(os, "cpu_count", lambda: 8)
    folder = Pace(list(map(str, fill(tmp_path / "in", b"small", 20).iterdir())))
    assert [folder.workers_after(done) for done in range(3)] == [1, 1, workers]
    monkeypatch.setattr("multiprocessing.Lock", Mock(side_effect=OSError(38, "Function not implemented")))
    assert folder.workers_after(2) == 1


def test_a_run_lists_a_folder_once_and_still_finds_every_backup(tmp_path, monkeypatch):
    folder, listed = fill(tmp_path / "in", CHAIR.read_bytes()), []
    (folder / "4.fbx.7~").write_text("old")
    monkeypatch.setattr(os, "listdir", lambda path, listdir=os.listdir: listed.append(path) or listdir(path))
    for _ in Batch("scrub", {}, [str(folder)]).run():
        if not (folder / "seen").exists():
            for name in "seen", "5.fbx~", "5.fbx.2~":
                (folder / name).write_text("made during the run")
    assert len(listed) == 1 and not list(folder.glob("*~"))
