"""A seeded character and its clips, laid out as Mixamo's are: 65 bones, and a file for each take."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
from builder import N, block, definitions, header, leaf, prop, settings, to_binary
from numpy.random import Generator

FRAME = 1_539_538_600  # ticks, at 30 frames a second
_SIDE = 100  # of the grid of vertices that the character has for a body


def _chains() -> Iterator[tuple[str | None, tuple[float, float, float], list[str]]]:
    """The parent, the step from each bone to the next, and the bones."""
    yield None, (0, 100, 0), ["Hips"]
    yield "Hips", (0, 12, 0), ["Spine", "Spine1", "Spine2", "Neck", "Head", "HeadTop_End"]
    for side, sign in ("Left", 1), ("Right", -1):
        yield "Spine2", (sign * 16, 0, 0), [side + name for name in ("Shoulder", "Arm", "ForeArm", "Hand")]
        for spread, finger in enumerate(("Thumb", "Index", "Middle", "Ring", "Pinky")):
            yield f"{side}Hand", (sign * 3, 0, 1 - spread / 2), [f"{side}Hand{finger}{joint}" for joint in "1234"]
        yield "Hips", (sign * 3, -20, 0), [side + name for name in ("UpLeg", "Leg", "Foot", "ToeBase", "Toe_End")]


BONES = {
    name: (parent, step)
    for first, step, names in _chains()
    for parent, name in zip([first, *names], names, strict=False)
}


def _settings() -> N:
    usual = settings()
    usual.children[1].children[-2] = prop("TimeMode", "enum", "I", 6)  # 30 frames a second
    return usual


class _File:
    """Starts with the skeleton."""

    def __init__(self) -> None:
        self.objects, self.connections, self.ids = list[N](), list[N](), {None: 0}
        for name, (parent, step) in BONES.items():
            properties = block(
                "Properties70",
                prop("RotationActive", "bool", "I", 1),
                prop("InheritType", "enum", "I", 1),
                prop("DefaultAttributeIndex", "int", "I", 0),
                prop("Lcl Translation", "Lcl Translation", "DDD", *map(float, step), flags="A+"),
            )
            parts = leaf("Version", "I", 232), properties, leaf("Shading", "C", "Y"), leaf("Culling", "S", "CullingOff")
            self.ids[name] = self.add("Model", f"Model::mixamorig:{name}", "LimbNode", self.ids[parent], *parts)
            self.add("NodeAttribute", "NodeAttribute::", "LimbNode", self.ids[name], leaf("TypeFlags", "S", "Skeleton"))

    def add(self, kind: str, name: str, subclass: str, parent: int | None, *children: N, feeds: str = "") -> int:
        number = 10**9 + len(self.objects)
        self.objects.append(N(kind, "LOS", (number, name, subclass), list(children)))
        if parent is not None:
            self.connect(number, parent, feeds)
        return number

    def connect(self, child: int, parent: int, feeds: str = "") -> None:
        ends = ("SLLS", "OP", child, parent, feeds) if feeds else ("SLL", "OO", child, parent)
        self.connections.append(leaf("C", *ends))

    def written(self, *takes: N) -> bytes:
        objects, connections = block("Objects", *self.objects), block("Connections", *self.connections)
        section = block("Takes", leaf("Current", "S", ""), *takes)
        nodes = [*header(), _settings(), definitions(self.objects), objects, connections, section]
        return to_binary(nodes, deflated_from=128)


def _position(name: str | None) -> np.ndarray:
    return _position(BONES[name][0]) + BONES[name][1] if name else np.zeros(3)


def character(random: Generator) -> bytes:
    """Ten thousand vertices, each of which follows one bone."""
    file, (x, y) = _File(), np.meshgrid(np.arange(_SIDE, dtype=np.int64), np.arange(_SIDE, dtype=np.int64))
    points = np.stack([x - _SIDE / 2, y * 1.8, random.normal(size=x.shape)], axis=-1)
    corner = (y[:-1, :-1] * _SIDE + x[:-1, :-1]).ravel()
    quads = np.stack([corner, corner + 1, corner + _SIDE + 1, ~(corner + _SIDE)], axis=-1)
    arrays = leaf("Vertices", "d", points.ravel()), leaf("PolygonVertexIndex", "i", quads.ravel())
    properties = block("Properties70", prop("DefaultAttributeIndex", "int", "I", 0))
    body = file.add("Model", "Model::Body", "Mesh", 0, leaf("Version", "I", 232), properties)
    mesh = file.add("Geometry", "Geometry::Body", "Mesh", body, *arrays, leaf("GeometryVersion", "I", 124))
    skin = file.add("Deformer", "Deformer::Body", "Skin", mesh, leaf("Version", "I", 101))
    for name, vertices in zip(BONES, np.array_split(np.arange(x.size, dtype=np.int64), len(BONES)), strict=True):
        bind = np.eye(4)
        bind[3, :3] = _position(name)
        weights = leaf("Indexes", "i", vertices), leaf("Weights", "d", np.ones(vertices.size))
        matrices = leaf("Transform", "d", np.linalg.inv(bind).ravel()), leaf("TransformLink", "d", bind.ravel())
        file.connect(file.ids[name], file.add("Deformer", f"SubDeformer::{name}", "Cluster", skin, *weights, *matrices))
    return file.written()


def clip(random: Generator) -> bytes:
    """Two to four seconds, in which every bone turns and the hips walk ahead, with keys on every frame."""
    file, ticks = _File(), np.arange(random.integers(61, 122), dtype=np.int64) * FRAME
    stops = [prop(name, "KTime", "L", int(ticks[-1])) for name in ("LocalStop", "ReferenceStop")]
    stack = file.add("AnimationStack", "AnimStack::mixamo.com", "", None, block("Properties70", *stops))
    layer = file.add("AnimationLayer", "AnimLayer::Layer0", "", stack)
    for bone, name in [("Hips", "Lcl Translation"), *((bone, "Lcl Rotation") for bone in BONES)]:
        values = random.normal(size=(ticks.size, 3)).cumsum(0)
        if name == "Lcl Translation":
            values = values / 4 + BONES[bone][1] + np.outer(ticks / FRAME, (0, 0, 4))
        firsts = [prop(f"d|{axis}", "Number", "D", at, flags="A") for axis, at in zip("XYZ", values[0], strict=True)]
        track = file.add("AnimationCurveNode", f"AnimCurveNode::{name[4]}", "", layer, block("Properties70", *firsts))
        file.connect(track, file.ids[bone], name)
        for axis, column in zip("XYZ", values.T, strict=True):
            keys = [
                leaf("Default", "D", 0.0),
                leaf("KeyVer", "I", 4009),
                leaf("KeyTime", "l", ticks),
                leaf("KeyValueFloat", "f", column),
                leaf("KeyAttrFlags", "i", [24836]),
                leaf("KeyAttrDataFloat", "f", [0, 0, 0, 0]),
                leaf("KeyAttrRefCount", "i", [ticks.size]),
            ]
            file.add("AnimationCurve", "AnimCurve::", "", track, *keys, feeds=f"d|{axis}")
    spans = [leaf(name, "LL", 0, int(ticks[-1])) for name in ("LocalTime", "ReferenceTime")]
    return file.written(N("Take", "S", ("mixamo.com",), [leaf("FileName", "S", "mixamo.com.tak"), *spans]))


def write_all(folder: Path, count: int, seed: int) -> tuple[Path, Path]:
    """The character's file, and the folder of clips."""
    random, hero, clips = np.random.default_rng(seed), folder / "hero.fbx", folder / f"clips{count}"
    hero.write_bytes(character(random))
    clips.mkdir()
    for number in range(count):
        (clips / f"Clip{number:03}.fbx").write_bytes(clip(random))
    return hero, clips
