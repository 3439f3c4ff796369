import csv
import itertools
import os
import sys
from pathlib import Path

import builder
import pytest
from hypothesis import settings
from programs import Blender
from studio import studio

import fbx_raw
from fbx_raw.cli import main

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=120)
settings.load_profile("seeded")

WRITERS = {"binary": builder.to_binary, "ascii": builder.to_ascii}
_USER_NUMBERS = itertools.count()


def pytest_addoption(parser):
    parser.addoption("--no-skips", action="store_true", help="count a skipped test as a failure")


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item):
    report = yield
    if report.skipped and item.config.getoption("--no-skips"):
        report.outcome, report.longrepr = "failed", f"would be skipped: {report.longrepr[2]}"
    return report


def pytest_generate_tests(metafunc):
    if "blender" in metafunc.fixturenames:
        launchers = [path for path in os.environ.get("FBX_RAW_BLENDERS", "").split(os.pathsep) if path]
        ids = [Path(path).name for path in launchers] or ["none"]
        metafunc.parametrize("blender", launchers or [None], ids=ids, indirect=True, scope="session")


@pytest.fixture(scope="session")
def blender(request, tmp_path_factory):
    """A Blender with the built zip installed into a clean profile."""
    if request.param is None:
        pytest.skip("set FBX_RAW_BLENDERS to the paths of Blender 4.2 or later, separated as in PATH")
    installed = Blender(request.param, tmp_path_factory.mktemp("blender"))
    installed.install()
    return installed


@pytest.fixture(scope="session")
def corpus():
    """The rows of the corpus's index, each with its file's `path`."""
    folder = os.environ.get("FBX_RAW_CORPUS")
    if not folder:
        pytest.skip("set FBX_RAW_CORPUS to a folder of real FBX files with an INDEX.tsv")
    with open(Path(folder, "INDEX.tsv"), encoding="utf-8") as index:
        return [row | {"path": Path(folder, row["file"]).resolve()} for row in csv.DictReader(index, delimiter="\t")]


@pytest.fixture(autouse=True)
def user_folder(tmp_path_factory, monkeypatch):
    """Stands in for the user's own, where `scrub` keeps backups. It does not exist until something is put there."""
    folder = tmp_path_factory.getbasetemp() / f"user-{next(_USER_NUMBERS)}"
    for name in "LOCALAPPDATA", "XDG_DATA_HOME", *["HOME"] * (sys.platform == "darwin"):
        monkeypatch.setenv(name, str(folder))
    return folder


@pytest.fixture
def run(capsys):
    """Runs a command, and gives what it printed: its errors if it is to fail."""

    def run(*arguments, status=0):
        assert main(list(map(str, arguments))) == status
        captured = capsys.readouterr()
        assert "internal error" not in captured.err
        return captured.err if status == 2 else captured.out

    return run


@pytest.fixture(params=WRITERS)
def write(request):
    """The fixture writer of each encoding in turn."""
    return WRITERS[request.param]


@pytest.fixture
def doc(write):
    return fbx_raw.loads(write(builder.scene()))


@pytest.fixture
def file(write, tmp_path):
    path = tmp_path / "héro model.fbx"
    path.write_bytes(write(builder.scene()))
    return path


@pytest.fixture(params=[7400, 6100])
def hero(request, write, tmp_path):
    """The studio scene, opened from a folder of its own."""
    path = tmp_path / "project" / "héro.fbx"
    path.parent.mkdir()
    path.write_bytes(write(studio(request.param), request.param))
    return fbx_raw.load(path)
