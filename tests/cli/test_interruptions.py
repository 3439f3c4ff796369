"""A run over a folder that gets Ctrl-C or is killed."""

import json
import os
import select
import signal
import subprocess
import sys

import pytest
from programs import CHAIR, CHECKOUT

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals")

# Work on the file named 05 says that it has begun, and goes on once the test lets it. Workers import this script too.
PROGRAM = """
import os, sys, time
from fbx_raw.cli import main
from fbx_raw.tool import Tool

def held_up(tool, document, options):
    if document.path.stem >= "05":
        os.write(2, b"begun\\n")
        while not (document.path.parent / "go").exists():
            time.sleep(0.01)
    return run(tool, document, options)

run, Tool.run = Tool.run, held_up
if __name__ == "__main__":
    sys.exit(main())
"""


@pytest.fixture
def start(tmp_path):
    def start(jobs):
        command = [sys.executable, tmp_path / "program.py", "fix", "--unit", "mm", "--json", f"--jobs={jobs}", tmp_path]
        started.append(
            subprocess.Popen(
                command,
                env=os.environ | {"PYTHONPATH": str(CHECKOUT)},
                stdout=subprocess.PIPE,
                stderr=subprocess.PIPE,
                bufsize=0,
                start_new_session=True,
                preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),  # a background job ignores it
            )
        )
        assert [started[0].stderr.readline() for _ in range(jobs)] == [b"begun\n"] * jobs
        return started[0]

    started = []
    (tmp_path / "program.py").write_text(PROGRAM)
    for number in range(30):
        (tmp_path / f"{number:02}.fbx").write_bytes(CHAIR.read_bytes())
    yield start
    (tmp_path / "go").touch()
    with started[0] as process:
        process.kill()


def rewritten(folder):
    return sorted(str(path) for path in folder.glob("*.fbx") if path.read_bytes() != CHAIR.read_bytes())


def assert_all_is_reported(process, folder):
    output, errors = process.communicate(timeout=60)
    entries = json.loads(output)
    assert len(entries) == 30 and [entry["file"] for entry in entries if entry.get("written")] == rewritten(folder)
    assert (process.returncode, len(rewritten(folder))) == (2, 5)
    assert errors == b"fbx-raw: interrupted; 5 files: 5 changed, 0 unchanged, 0 failed; 25 not reached\n"


def signal_and_wait(process, number):
    """Ctrl-C reaches the whole group. The process has a moment to hear it, in which it must not end."""
    (os.killpg if number == signal.SIGINT else os.kill)(process.pid, number)
    assert not select.select([process.stderr], [], [], 1)[0]


@pytest.mark.parametrize("jobs", [1, 2])
@pytest.mark.parametrize("number", ["SIGINT", "SIGTERM"])
def test_an_interrupted_run_writes_no_more_and_reports_what_it_wrote(start, tmp_path, jobs, number):
    process = start(jobs)
    signal_and_wait(process, getattr(signal, number))
    (tmp_path / "go").touch()
    assert_all_is_reported(process, tmp_path)


@pytest.mark.parametrize("jobs", [1, 2])
def test_a_second_interruption_does_not_wait(start, tmp_path, jobs):
    process = start(jobs)
    signal_and_wait(process, signal.SIGINT)
    os.killpg(process.pid, signal.SIGINT)
    assert_all_is_reported(process, tmp_path)


def test_the_workers_end_with_a_run_that_is_killed(start, tmp_path):
    process = start(2)
    process.kill()
    process.communicate(timeout=60)  # the pipes close only when the last worker has gone
    assert len(rewritten(tmp_path)) == 5


def test_the_files_of_a_lost_worker_are_reported_as_failed(tmp_path):
    dying = PROGRAM.replace("    return run(tool, document, options)", "    os._exit(1)")
    (tmp_path / "program.py").write_text(dying.replace('>= "05"', '== "a"'))  # so both files are in work by then
    for name in "ab":
        (tmp_path / f"{name}.fbx").write_bytes(CHAIR.read_bytes())
    command = [sys.executable, tmp_path / "program.py", "fix", "--unit", "mm", "--jobs=2", tmp_path]
    result = subprocess.run(command, env=os.environ | {"PYTHONPATH": str(CHECKOUT)}, capture_output=True, text=True)
    assert result.returncode == 2 and "2 failed" in result.stderr
    assert result.stderr.count(".fbx: a worker process was ended") == 2
