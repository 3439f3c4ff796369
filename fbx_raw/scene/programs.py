"""The space that each authoring program models in, and that each program imports cleanly."""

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
_ENGINES = {
    "unity": Program("Unity", "Y", "m"),
    "unreal": Program("Unreal", "Z", "cm"),
    "godot": Program("Godot 4.3+", "Y", "m"),
    "three.js": Program("three.js", "Y", "m"),
}
PRESETS = {"blender": PROGRAMS["blender"], **_ENGINES, "maya": PROGRAMS["maya"], "max": PROGRAMS["max"]}


def find_program(name: str) -> Program:
    key = _key(name)
    if key.startswith(tuple(_ENGINES)):
        raise FbxError(
            f"`{name}` is an engine, and labelling a correct file for one would turn or resize it; "
            f"name the program it was made in ({', '.join(PROGRAMS)}), or use `bake --preset`"
        )
    if key not in PROGRAMS:
        raise FbxError(f"`{name}` is not a known program; use {', '.join(PROGRAMS)}")
    return PROGRAMS[key]


def find_preset(name: str) -> Program:
    if _key(name) not in PRESETS:
        raise FbxError(f"`{name}` is not a preset; use {', '.join(PRESETS)}")
    return PRESETS[_key(name)]


def _key(name: str) -> str:
    return str(name).lower().replace(" ", "").removeprefix("3ds").replace("threejs", "three.js")
