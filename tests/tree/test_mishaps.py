"""Real processes that are killed, run out of room, or save at once. The file is always a whole old or new one."""

import itertools
import subprocess
import sys

import pytest
from programs import CHECKOUT

from fbx_raw import dumps, fix, info, load

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals and limits")
START = "import os, sys, fbx_raw; document = fbx_raw.load(sys.argv[1]); fbx_raw.fix(document, unit=sys.argv[2])\n"
KILLED = """
calls = iter(range(int(sys.argv[3]), -1, -1))
def watch(frame, event, function):
    if event == "c_return" and frame.f_code.co_filename.endswith("files.py") and not next(calls):
        os.kill(os.getpid(), 9)
sys.setprofile(watch)
document.save()
"""
OUT_OF_ROOM = """
import resource, signal
signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
resource.setrlimit(resource.RLIMIT_FSIZE, (500, resource.RLIM_INFINITY))
try:
    document.save()
except fbx_raw.FbxError as error:
    print(error)
resource.setrlimit(resource.RLIMIT_FSIZE, (resource.RLIM_INFINITY,) * 2)
document.save(sys.argv[3])
"""
AT_ONCE = """
print(flush=True), input()
try:
    document.save()
except fbx_raw.FbxError:
    sys.exit(3)
"""


def command(script, *arguments):
    return [sys.executable, "-c", START + script, *map(str, arguments)]


def fixed(file, unit):
    document = load(file)
    fix(document, unit=unit)
    return dumps(document)


@pytest.mark.parametrize("write", ["binary"], indirect=True)
def test_killed_after_each_call_of_a_save(file):
    old, new, seen = file.read_bytes(), fixed(file, "m"), set()
    for step in itertools.count():
        file.unlink()
        file.write_bytes(old)
        status = subprocess.run(command(KILLED, file, "m", step), cwd=CHECKOUT).returncode
        seen.add((status, {old: "old", new: "new"}[file.read_bytes()]))
        assert all(backup.read_bytes() == old for backup in file.parent.glob("*~"))
        if status == 0:
            break
    assert seen == {(-9, "old"), (-9, "new"), (0, "new")}


def test_out_of_room_the_edits_can_be_saved_elsewhere(file):
    old, other = file.read_bytes(), file.with_name("other.fbx")
    run = subprocess.run(command(OUT_OF_ROOM, file, "m", other), cwd=CHECKOUT, capture_output=True, check=True)
    assert b"cannot be saved" in run.stdout and file.read_bytes() == old
    assert set(file.parent.iterdir()) == {file, other} and info(load(other)).unit == 100


def test_of_two_saves_at_once_one_wins_and_the_other_is_told(file):
    old, wanted = file.read_bytes(), [fixed(file, unit) for unit in ("m", "km")]
    for _ in range(5):
        file.unlink()
        file.write_bytes(old)
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "cwd": CHECKOUT, "bufsize": 0}
        runs = [subprocess.Popen(command(AT_ONCE, file, unit), **pipes) for unit in ("m", "km")]
        for run in runs:
            run.stdout.readline()
        for run in runs:
            run.stdin.write(b"\n")
        statuses = [run.communicate() and run.returncode for run in runs]
        assert sorted(statuses) == [0, 3] and file.read_bytes() == wanted[statuses.index(0)]
