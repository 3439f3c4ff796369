"""Running a scenario in a real Blender window on a virtual screen."""

import os
import subprocess
import time
from contextlib import contextmanager

from programs import SCRIPTS

WIDTH, HEIGHT = 1600, 1000


@contextmanager
def virtual_screen():
    reader, writer = os.pipe()
    command = ["Xvfb", "-displayfd", str(writer), "-nolisten", "tcp", "-screen", "0", f"{WIDTH}x{HEIGHT}x24"]
    with subprocess.Popen(command, pass_fds=[writer]) as server, open(reader) as number:
        os.close(writer)
        try:
            yield f":{number.readline().strip()}"
        finally:
            server.terminate()


def play(blender, display, scenario, folder, *arguments):
    """Takes the screenshots that the scenario asks for, and returns what Blender printed."""
    environment = blender.environment | {"DISPLAY": display}
    window = ["--enable-event-simulate", "--window-geometry", 0, 0, WIDTH, HEIGHT]
    setup = f"import sys; sys.path.insert(0, {str(SCRIPTS)!r})"
    scripts = ["--python-exit-code", 1, "--python-expr", setup, "--python", SCRIPTS / scenario]
    command = blender.command(*window, *scripts, "--", folder, *arguments)
    deadline = time.monotonic() + 600
    with open(folder / "log", "w") as log, subprocess.Popen(command, env=environment, stdout=log, stderr=log) as run:
        while run.poll() is None and time.monotonic() < deadline:
            time.sleep(0.05)
            for marker in folder.glob("*.wanted"):
                if area := marker.read_text():
                    crop = ["-crop", area, "+repage", marker.with_suffix(".png")]
                    subprocess.run(["import", "-window", "root", *crop], env=environment, check=True)
                    marker.unlink()
        run.kill()
    output = (folder / "log").read_text()
    assert run.returncode == 0 and "Traceback" not in output, output
    return output
