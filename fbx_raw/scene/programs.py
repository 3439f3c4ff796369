"""The space that each authoring program models in."""

from typing import NamedTuple

from ..errors import FbxError


class Program(NamedTuple):
    title: str
    up: str
    unit: str


PROGRAMS = {
    "blender": Program("Blender", "Z", "m"),
    "max": Program("3ds Max", "Z", "in"),
    "maya": Program("Maya", "Y", "cm"),
    "motionbuilder": Program("MotionBuilder", "Y", "cm"),
    "revit": Program("Revit", "Z", "ft"),
}
_ENGINES = ("unity", "unreal", "godot", "three.js", "threejs")


def find_program(name: str) -> Program:
    key = str(name).lower().replace(" ", "").removeprefix("3ds")
    if key.startswith(_ENGINES):
        raise FbxError(
            f"`{name}` is an engine, and labelling a correct file for one would turn or resize it; "
            f"name the program it was made in: {', '.join(PROGRAMS)}"
        )
    if key not in PROGRAMS:
        raise FbxError(f"`{name}` is not a known program; use {', '.join(PROGRAMS)}")
    return PROGRAMS[key]
