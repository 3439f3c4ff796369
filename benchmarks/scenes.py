"""Seeded scenes in the shapes that strain an FBX tool differently."""

import itertools

import numpy as np
from builder import N, block, header, leaf, prop, settings
from numpy.random import Generator


def _file(objects: list[N], connections: list[N]) -> list[N]:
    last = N("Model", "LOS", (10**9, "Model::Last", "Null"), [])  # the longest way for a look-up by name
    stacks = [node for node in objects if node.name == "AnimationStack"]
    objects = [*objects, *[N("AnimationStack", "LOS", (10**9 + 1, "AnimStack::Take0", ""), [])] * (not stacks), last]
    for number in range(10**9 + 2, 10**9 + 22):
        path = leaf("RelativeFilename", "S", f"C:\\Users\\someone\\maps\\{number}.png")
        objects.insert(-1, N("Texture", "LOS", (number, f"Texture::Map{number}", ""), [path]))
    return [*header(), settings(), block("Objects", *objects), block("Connections", *connections)]


def _model(random: Generator, number: int, subclass: str = "Mesh") -> N:
    properties = [
        prop(f"Lcl {name}", f"Lcl {name}", "DDD", *random.normal(size=3).tolist(), flags="A")
        for name in ("Translation", "Rotation", "Scaling")
    ]
    properties += [prop("InheritType", "enum", "I", 1), prop("DefaultAttributeIndex", "int", "I", 0)]
    children = [leaf("Version", "I", 232), block("Properties70", *properties), leaf("Shading", "C", "T")]
    return N(
        "Model", "LOS", (number, f"Model::Thing{number}", subclass), [*children, leaf("Culling", "S", "CullingOff")]
    )


def _mesh(random: Generator, number: int, side: int, with_normals: bool) -> N:
    """A bumpy grid, with the single precision that real coordinates have passed through."""
    x, y = np.meshgrid(np.arange(side), np.arange(side))
    points = np.stack([x, y, np.zeros_like(x)], axis=-1) + random.normal(scale=0.1, size=(side, side, 3))
    corner = (y[:-1, :-1] * side + x[:-1, :-1]).ravel()
    quads = np.stack([corner, corner + 1, corner + side + 1, ~(corner + side)], axis=-1)
    normals = block("LayerElementNormal", leaf("Normals", "d", random.normal(size=points.size).astype("f4")))
    arrays = [leaf("Vertices", "d", points.ravel().astype("f4")), leaf("PolygonVertexIndex", "i", quads.ravel())]
    return N("Geometry", "LOS", (number, f"Geometry::Mesh{number}", "Mesh"), arrays + [normals] * with_normals)


def _single_mesh(random: Generator, side: int, with_normals: bool = True) -> list[N]:
    return _file(
        [_model(random, 1), _mesh(random, 2, side, with_normals)],
        [leaf("C", "SLL", "OO", 1, 0), leaf("C", "SLL", "OO", 2, 1)],
    )


def prop_scene(random: Generator) -> list[N]:
    return _single_mesh(random, 30)


def scan(random: Generator) -> list[N]:
    """Its `Vertices` has ten million elements."""
    return _single_mesh(random, 1826, with_normals=False)


def level(random: Generator) -> list[N]:
    numbers = range(1, 36_500)
    return _file(
        [_model(random, number) for number in numbers], [leaf("C", "SLL", "OO", number, 0) for number in numbers]
    )


def _curve(random: Generator, number: int) -> N:
    times = np.arange(100) * 1_539_538_600
    keys = [
        leaf("Default", "D", 0.0),
        leaf("KeyVer", "I", 4009),
        leaf("KeyTime", "l", times),
        leaf("KeyValueFloat", "f", random.normal(size=times.size).cumsum().astype("f4")),
        leaf("KeyAttrFlags", "i", [24836]),
        leaf("KeyAttrDataFloat", "f", [0, 0, 0, 0]),
        leaf("KeyAttrRefCount", "i", [times.size]),
    ]
    return N("AnimationCurve", "LOS", (number, "AnimCurve::", ""), keys)


def motion_capture(random: Generator, bone_count: int = 111, takes: int = 30) -> list[N]:
    bones = range(1, bone_count + 1)
    objects = [_model(random, bone, "LimbNode") for bone in bones]
    objects += [N("NodeAttribute", "LOS", (500 + bone, "NodeAttribute::", "LimbNode"), []) for bone in bones]
    connections = [leaf("C", "SLL", "OO", *ends) for bone in bones for ends in ((bone, bone // 2), (500 + bone, bone))]
    numbers = itertools.count(1000)
    for take in range(takes):
        stack, layer = next(numbers), next(numbers)
        objects.append(N("AnimationStack", "LOS", (stack, f"AnimStack::Take{take}", ""), []))
        objects.append(N("AnimationLayer", "LOS", (layer, "AnimLayer::Base", ""), []))
        connections.append(leaf("C", "SLL", "OO", layer, stack))
        for bone, name in itertools.product(bones, ("Translation", "Rotation", "Scaling")):
            holder = next(numbers)
            objects.append(N("AnimationCurveNode", "LOS", (holder, f"AnimCurveNode::{name[0]}", ""), []))
            connections += [leaf("C", "SLL", "OO", holder, layer), leaf("C", "SLLS", "OP", holder, bone, f"Lcl {name}")]
            for axis in "XYZ":
                objects.append(_curve(random, curve := next(numbers)))
                connections.append(leaf("C", "SLLS", "OP", curve, holder, f"d|{axis}"))
    return _file(objects, connections)


SCENES = {"prop": prop_scene, "scan": scan, "level": level, "mocap": motion_capture}
