"""On Windows Python with numpy 1, as most users have it. The launcher sees this machine's paths."""

import json
import os
import re
import subprocess
import zipfile
from concurrent.futures import ThreadPoolExecutor

import builder
import numpy as np
import pytest
from headless import check_importing, check_operators
from programs import CHECKOUT, SCRIPTS

import fbx_raw

# Why a test may be skipped there: it needs another system, or a program that runs beside that Python and not in it.
ELSEWHERE = re.compile(r"POSIX|not mapped there|FBX_RAW_(?!CORPUS)|ufbx|git and bash")


@pytest.fixture
def windows_python(tmp_path):
    launcher = os.environ.get("FBX_RAW_WINDOWS_PYTHON")
    if not launcher:
        pytest.skip("set FBX_RAW_WINDOWS_PYTHON to a launcher of Windows Python with numpy 1, pytest and bpy")

    def run(*arguments):
        kept = {name: value for name, value in os.environ.items() if not re.match("FBX_RAW_(?!CORPUS)|PYTEST_", name)}
        result = subprocess.run(
            [launcher, *map(str, arguments)],
            cwd=CHECKOUT,
            env=kept | {"BLENDER_USER_RESOURCES": f"Z:{tmp_path / 'profile'}"},
            stdin=subprocess.DEVNULL,
            capture_output=True,
            encoding="utf-8",
            errors="replace",
            timeout=3000,
        )
        assert result.returncode == 0, result.stdout[-20_000:] + result.stderr[-5_000:]
        return result.stdout

    return run


@pytest.fixture
def in_bpy(windows_python, tmp_path):
    def run(script, request):
        archive, question, answer = (tmp_path / name for name in ("fbx_raw.zip", "request.json", "answer.json"))
        sources = [path for folder in ("fbx_raw", "operators", "panels") for path in (CHECKOUT / folder).rglob("*.py")]
        with zipfile.ZipFile(archive, "w") as packed:
            for path in *sources, CHECKOUT / "__init__.py", CHECKOUT / "blender_manifest.toml":
                packed.write(path, path.relative_to(CHECKOUT))
        question.write_text(json.dumps(request))
        windows_python(SCRIPTS / "on_windows.py", f"Z:{archive}", SCRIPTS / script, "--", question, answer)
        return json.loads(answer.read_text())

    return run


def test_the_cores_tests_pass(windows_python, tmp_path):
    def run(half):
        options = ["-q", "--tb=short", "-p", "no:cacheprovider", f"--basetemp=Z:{tmp_path / half}"]
        return windows_python("-m", "pytest", *options, *(files[0::2] if half == "first" else files[1::2]))

    # The other tests on the corpus edit every real file only to hand it to a program that is not there.
    files = sorted(
        path.relative_to(CHECKOUT).as_posix()
        for path in CHECKOUT.glob("tests/**/test_*.py")
        if not path.match("test_*_corpus.py")
    )
    with ThreadPoolExecutor(2) as pool:
        output = "".join(pool.map(run, ["first", "second"]))
    assert sum(map(int, re.findall(r"(\d+) passed", output))) > 1500
    assert [line for line in output.splitlines() if line.startswith("SKIPPED") and not ELSEWHERE.search(line)] == []


def test_open_fix_bake_and_save_as_give_the_numbers_that_they_give_here(in_bpy, tmp_path):
    scene, points = builder.scene(), np.random.default_rng(1).normal(0, 50, 30_000).round(4)
    scene[-2].children[0].children[0] = builder.leaf("Vertices", "d", points)
    sources = {tmp_path / "tëxt.fbx": builder.to_ascii(scene), tmp_path / "bïnary.FBX": builder.to_binary(scene)}
    for path, data in sources.items():
        path.write_bytes(data)
    request = [(f"Z:{path}", f"Z:{path.with_stem(path.stem + ' baked')}") for path in sources]
    assert in_bpy("fix_and_bake.py", request) == ["win32", 4, [4, 2]]
    expected = points.reshape(-1, 3)[:, [0, 2, 1]] * [0.0254, 0.0254, -0.0254]
    for path in sources:
        baked = fbx_raw.load(path.with_stem(path.stem + " baked"))
        assert baked.find("**/Vertices").values[0] == pytest.approx(expected.ravel(), rel=1e-12)
        assert (fbx_raw.info(baked).up, fbx_raw.info(baked).unit) == ("+Y", 100)


def test_import_into_scene(in_bpy, tmp_path):
    check_importing(in_bpy, tmp_path, "Z:")


def test_every_operator_works(in_bpy, tmp_path):
    check_operators(in_bpy, tmp_path, "Z:")
