"""The real sidebar, in a real window on a virtual screen."""

import os
import shutil
import subprocess
import time

import pytest
from programs import CHAIR, SCRIPTS

import fbx_raw

WIDTH, HEIGHT = 900, 1400


@pytest.fixture
def display():
    if not (shutil.which("Xvfb") and shutil.which("import")):
        pytest.skip("install Xvfb and ImageMagick to drive the real sidebar")
    reader, writer = os.pipe()
    command = ["Xvfb", "-displayfd", str(writer), "-nolisten", "tcp", "-screen", "0", f"{WIDTH}x{HEIGHT}x24"]
    with subprocess.Popen(command, pass_fds=[writer]) as server, open(reader) as number:
        os.close(writer)
        yield f":{number.readline().strip()}"
        server.terminate()


def test_the_main_job_by_clicks_and_keys(blender, display, tmp_path):
    model = shutil.copy(CHAIR, tmp_path)
    environment = blender.environment | {"DISPLAY": display}
    window = ["--enable-event-simulate", "--window-geometry", 0, 0, WIDTH, HEIGHT]
    command = blender.command(*window, "--python", SCRIPTS / "click_through.py", "--", model, tmp_path)
    deadline = time.monotonic() + 900
    with open(tmp_path / "log", "w") as log, subprocess.Popen(command, env=environment, stdout=log, stderr=log) as run:
        while run.poll() is None and time.monotonic() < deadline:
            time.sleep(0.1)
            for marker in tmp_path.glob("*.wanted"):
                if area := marker.read_text():
                    picture = marker.with_suffix(".png")
                    subprocess.run(["import", "-window", "root", "-crop", area, picture], env=environment, check=True)
                    marker.unlink()
        run.kill()
    output = (tmp_path / "log").read_text()
    assert run.returncode == 0 and "Traceback" not in output, output

    expected = fbx_raw.load(CHAIR)
    fbx_raw.fix(expected, up="Z", unit="cm")
    expected.find("Creator").values[0] = "Typed here"
    assert (tmp_path / "chair.fbx").read_bytes() == (tmp_path / "copy.fbx").read_bytes() == fbx_raw.dumps(expected)
    assert (tmp_path / "chair.fbx~").read_bytes() == CHAIR.read_bytes()
