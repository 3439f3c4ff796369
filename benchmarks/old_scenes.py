"""Seeded scenes of version 6100, laid out as the SDK writes them: every model spells out some seventy properties."""

from functools import partial

import numpy as np
from builder import N, block, definitions, header, leaf, prop, settings
from numpy.random import Generator

VERSION = 6100
_FRAME_TICKS = 1_539_538_600
_property = partial(prop, version=VERSION)
_KINDS, _ENDS = ("Translation", "Rotation", "Scaling"), ("Min", "Max")
_VECTORS = ["RotationOffset", "RotationPivot", "ScalingOffset", "ScalingPivot", "PreRotation", "PostRotation"]
_VECTORS += ["GeometricTranslation", "GeometricRotation", *(kind + end for kind in _KINDS for end in _ENDS)]
_SWITCHES = ["TranslationActive", "RotationActive", "ScalingActive", "RotationSpaceForLimitOnly", "Freeze", "LODBox"]
_SWITCHES += [kind + end + axis for kind in _KINDS for end in _ENDS for axis in "XYZ"]
_NUMBERS = [
    "RotationStiffness",
    "PreferedAngle",
    *(f"{end}Damp{kind}" for end in _ENDS for kind in ("Range", "Strength")),
]
_USUAL = [
    *(_property(name, "Vector3D", "DDD", 0.0, 0.0, 0.0) for name in _VECTORS),
    *(_property(name, "bool", "I", 0) for name in _SWITCHES),
    *(_property(name + axis, "double", "D", 0.0) for name in _NUMBERS for axis in "XYZ"),
    *(_property(name, "enum", "I", 0) for name in ("QuaternionInterpolate", "RotationOrder")),
    *(_property(name, "object", "") for name in ("LookAtProperty", "UpVectorProperty")),
    _property("GeometricScaling", "Vector3D", "DDD", 1.0, 1.0, 1.0),
    _property("InheritType", "enum", "I", 1),
    _property("Show", "bool", "I", 1),
    _property("DefaultAttributeIndex", "int", "I", 0),
]


def _model(random: Generator, number: int, subclass: str, parts: list[N]) -> N:
    transform = {"Translation": random.normal(size=3), "Rotation": random.normal(size=3), "Scaling": np.ones(3)}
    properties = [
        *_USUAL,
        *(_property(f"Lcl {name}", f"Lcl {name}", "DDD", *one.tolist(), flags="A+") for name, one in transform.items()),
        _property("Visibility", "Visibility", "D", 1.0, flags="A+"),
        _property("Color", "ColorRGB", "DDD", 0.8, 0.8, 0.8, flags="N"),
    ]
    usual = [leaf("MultiLayer", "I", 0), leaf("MultiTake", "I", 0), leaf("Shading", "C", "T")]
    children = [
        leaf("Version", "I", 232),
        block("Properties60", *properties),
        *usual,
        leaf("Culling", "S", "CullingOff"),
    ]
    attribute = leaf("NodeAttributeName", "O", f"{'Geometry' if subclass == 'Mesh' else 'NodeAttribute'}::Part{number}")
    return N("Model", "OS", (_name(number), subclass), [*children, *parts, attribute])


def _name(number: int) -> str:
    return f"Model::Thing{number}" if number else "Model::Scene"


def _grid(random: Generator, side: int) -> list[N]:
    x, y = np.meshgrid(np.arange(side), np.arange(side))
    points = np.stack([x, y, np.zeros_like(x)], axis=-1) + random.normal(scale=0.1, size=(side, side, 3))
    corner = (y[:-1, :-1] * side + x[:-1, :-1]).ravel()
    quads = np.stack([corner, corner + 1, corner + side + 1, ~(corner + side)], axis=-1).ravel()
    normals = random.normal((0, 0, 1), 0.1, (side * side, 3))
    normals /= np.linalg.norm(normals, axis=1, keepdims=True)
    uvs = [
        leaf("UV", "d", (points[..., :2] / side).ravel().astype("f4")),
        leaf("UVIndex", "i", np.maximum(quads, ~quads)),
    ]
    elements = {
        "LayerElementNormal": ("ByVertice", "Direct", [leaf("Normals", "d", normals.ravel().astype("f4"))]),
        "LayerElementUV": ("ByPolygonVertex", "IndexToDirect", uvs),
    }
    parts = [leaf("Vertices", "d", points.ravel().astype("f4")), leaf("PolygonVertexIndex", "i", quads)]
    parts.append(leaf("GeometryVersion", "I", 124))
    for name, (mapping, reference, arrays) in elements.items():
        kinds = [leaf("MappingInformationType", "S", mapping), leaf("ReferenceInformationType", "S", reference)]
        parts.append(N(name, "I", (0,), [leaf("Version", "I", 101), leaf("Name", "S", ""), *kinds, *arrays]))
    entries = [block("LayerElement", leaf("Type", "S", name), leaf("TypedIndex", "I", 0)) for name in elements]
    return [*parts, N("Layer", "I", (0,), [leaf("Version", "I", 100), *entries])]


def _file(models: list[N], parents: list[int], takes: list[N]) -> list[N]:
    links = [leaf("Connect", "SOO", "OO", _name(at), _name(parent)) for at, parent in enumerate(parents, 1)]
    objects = [*models, settings(VERSION)]
    sections = [block("Objects", *objects), block("Connections", *links)]
    return [*header(VERSION), definitions(objects), *sections, block("Takes", leaf("Current", "S", "Take0"), *takes)]


def scan(random: Generator) -> list[N]:
    """One mesh of half a million quads, with normals and texture coordinates."""
    return _file([_model(random, 1, "Mesh", _grid(random, 708))], [0], [])


def level(random: Generator, count: int = 4000) -> list[N]:
    """Each model has a small mesh of its own."""
    return _file([_model(random, at, "Mesh", _grid(random, 4)) for at in range(1, count + 1)], [0] * count, [])


def _channel(random: Generator, name: str, frames: int, is_cubic: bool) -> N:
    values = random.normal(size=frames).cumsum().astype("f4")
    slopes = np.append(np.gradient(values) * 30, 0).astype("f4").tolist()
    keys: list[object] = []
    for at, value in enumerate(values.tolist()):
        keys += [at * _FRAME_TICKS, value, *(("U", "s", *slopes[at : at + 2], "n") if is_cubic else "L")]
    stated = [leaf("Default", "D", 0.0), leaf("KeyVer", "I", 4005), leaf("KeyCount", "I", frames)]
    listed = leaf("Key", ("LDCCDDC" if is_cubic else "LDC") * frames, *keys)
    return N("Channel", "S", (name,), [*stated, listed, leaf("Color", "DDD", 1.0, 1.0, 1.0)])


def motion_capture(random: Generator, bone_count: int = 65, take_count: int = 6, frames: int = 300) -> list[N]:
    """A key on every frame: linear in half of the takes, and with stated tangents in the others."""
    bones, takes = range(1, bone_count + 1), []
    for take in range(take_count):
        entries = [leaf(name, "LL", 0, (frames - 1) * _FRAME_TICKS) for name in ("LocalTime", "ReferenceTime")]
        for bone in bones:
            tracks = [
                N("Channel", "S", (track,), [_channel(random, axis, frames, bool(take % 2)) for axis in "XYZ"])
                for track in "TRS"
            ]
            parts = [leaf("Version", "D", 1.1), N("Channel", "S", ("Transform",), tracks)]
            entries.append(N("Model", "O", (_name(bone),), parts))
        takes.append(N("Take", "S", (f"Take{take}",), entries))
    models = [_model(random, bone, "LimbNode", [leaf("TypeFlags", "S", "Skeleton")]) for bone in bones]
    return _file(models, [bone // 2 for bone in bones], takes)


OLD_SCENES = {"scan": scan, "level": level, "mocap": motion_capture}
