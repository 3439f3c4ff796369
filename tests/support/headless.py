"""Checks of the operators that run both in Blender and in `bpy` on Windows. `run` takes a script and its request."""

from pathlib import PureWindowsPath

import builder
from programs import CHAIR
from robot import checker_png
from studio import studio


def check_operators(run, folder, drive=""):
    (folder / "clips").mkdir()
    (folder / "clips/hero.fbx").write_bytes(builder.to_binary(studio()))
    (folder / "old.fbx").write_bytes(builder.to_ascii(studio(6100), 6100))
    (folder / "chair.fbx").write_bytes(CHAIR.read_bytes())
    assert run("use_operators.py", f"{drive}{folder / 'chair.fbx'}") == "done"


def check_importing(run, folder, drive=""):
    (folder / "mäps/maps").mkdir(parents=True)
    (folder / "mäps/maps/bumps.png").write_bytes(checker_png())
    forms = [(write, version) for write in (builder.to_binary, builder.to_ascii) for version in (7400, 6100)]
    files = {
        folder / f"mäps/héro {at}.FBX": write(studio(version), version) for at, (write, version) in enumerate(forms)
    }
    for path, data in files.items():
        path.write_bytes(data)
    for objects, images in run("import_into_scene.py", [f"{drive}{path}" for path in files]):
        assert {"Body", "Crown"} < set(objects) and "Hat" not in objects
        assert images["skin.png"][:2] == [True, True] and images["bumps.png"][:2] == [False, True], images
        assert PureWindowsPath(images["bumps.png"][2]) == PureWindowsPath(f"{drive}{folder}/mäps/maps/bumps.png")
    assert all(path.read_bytes() == data for path, data in files.items())
