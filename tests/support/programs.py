"""Running the programs that judge our output, each in a process of its own."""

import json
import os
import pickle
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

CHECKOUT = Path(__file__).resolve().parents[2]
CHAIR = CHECKOUT / "examples" / "chair.fbx"
SCRIPTS = CHECKOUT / "tests" / "blender" / "in_blender"


class Blender:
    def __init__(self, launcher, folder):
        self.launcher = launcher
        self.folder = Path(folder)
        self.environment = os.environ | {"BLENDER_USER_RESOURCES": str(self.folder / "profile")}
        self.zip = self.folder / "fbx_raw.zip"

    def command(self, *arguments):
        return [self.launcher, *map(str, arguments)]

    def run(self, *arguments, status=0):
        result = subprocess.run(
            self.command(*arguments), env=self.environment, capture_output=True, encoding="utf-8", timeout=1500
        )
        assert result.returncode == status, result.stdout + result.stderr
        return result

    def install(self):
        self.run("--command", "extension", "build", "--source-dir", CHECKOUT, "--output-filepath", self.zip)
        self.run("--command", "extension", "install-file", "-r", "user_default", "--enable", self.zip)

    def script(self, path, request):
        """Run a script that reads a JSON request and writes a JSON answer, both named after `--`."""
        question, answer = self.folder / "request.json", self.folder / "answer.json"
        question.write_text(json.dumps(request, default=str))
        setup = f"import sys; sys.path.insert(0, {str(SCRIPTS)!r})"
        scripts = ["--python-expr", setup, "--python", SCRIPTS / path]
        self.run("--background", "--python-exit-code", 1, *scripts, "--", question, answer)
        return json.loads(answer.read_text())


def add_example_tool(package):
    """All that a new tool takes: its file and one line. `package` is a copy of `fbx_raw/`."""
    shutil.copy(CHECKOUT / "examples/tag.py", package / "tools")
    names, last = (package / "__init__.py").read_text("utf-8"), "import repair as repair\n"
    (package / "__init__.py").write_text(names.replace(last, last + "    from .tools.tag import tag as tag\n"), "utf-8")


def read_with_ufbx(paths, folder, as_scene=False, script="ufbx_reader.py"):
    """For each file, what the script makes of it."""
    pytest.importorskip("ufbx", reason="install the `peers` extra to compare with ufbx")
    answer = Path(folder, "ufbx.pickle")
    request = json.dumps(list(map(str, paths)))
    subprocess.run(
        [sys.executable, Path(__file__).with_name(script), answer, *["scene"] * as_scene],
        input=request,
        text=True,
        check=True,
    )
    return pickle.loads(answer.read_bytes())
