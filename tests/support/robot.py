"""A small scene with one of everything that the sidebar shows: templates, a texture, a skin and an animation."""

import struct
import zlib

import numpy as np
from builder import N, block, header, leaf, prop, settings

SECOND = 46_186_158_000
ROBOT, ARM, MESH, MATERIAL, TEXTURE, VIDEO, SKIN, CLUSTER, STACK, LAYER, CURVES, CURVE = range(
    2035615390896, 2035615390896 + 12 * 16, 16
)


def checker_png(side=64):
    def chunk(kind, data):
        return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))

    y, x = np.mgrid[:side, :side] * 8 // side
    pixels = np.where(((x + y) % 2)[..., None], [235, 140, 40], [40, 60, 90]).astype("u1")
    rows = b"".join(b"\0" + row.tobytes() for row in pixels)
    size = struct.pack(">IIBBBBB", side, side, 8, 2, 0, 0, 0)
    return b"\x89PNG\r\n\x1a\n" + chunk(b"IHDR", size) + chunk(b"IDAT", zlib.compress(rows)) + chunk(b"IEND", b"")


def _object(kind, number, name, subclass, *children):
    return N(kind, "LOS", (number, name, subclass), list(children))


def _properties(*entries):
    return block("Properties70", *entries)


def _definition(kind, count, template=None, *defaults):
    templates = [N("PropertyTemplate", "S", (template,), [_properties(*defaults)])] if template else []
    return N("ObjectType", "S", (kind,), [leaf("Count", "I", count), *templates])


def _transform(name, *numbers):
    return prop(f"Lcl {name}", f"Lcl {name}", "DDD", *numbers, flags="A")


def robot():
    x, y = np.meshgrid(np.arange(6), np.arange(6))
    points = np.stack([x * 12.3456, y * 0.1, np.sin(x + y)], axis=-1)
    corner = (y[:-1, :-1] * 6 + x[:-1, :-1]).ravel()
    quads = np.stack([corner, corner + 1, corner + 7, ~(corner + 6)], axis=-1)
    definitions = block(
        "Definitions",
        leaf("Version", "I", 100),
        leaf("Count", "I", 4),
        _definition(
            "Model",
            2,
            "FbxNode",
            prop("RotationOrder", "enum", "I", 0),
            prop("InheritType", "enum", "I", 0),
            prop("Show", "bool", "I", 1),
            _transform("Translation", 0.0, 0.0, 0.0),
            _transform("Rotation", 0.0, 0.0, 0.0),
            _transform("Scaling", 1.0, 1.0, 1.0),
        ),
        _definition("Geometry", 1, "FbxMesh", prop("Casts Shadows", "bool", "I", 1)),
        _definition("Material", 1),
    )
    objects = block(
        "Objects",
        _object(
            "Geometry",
            MESH,
            "Geometry::Body",
            "Mesh",
            leaf("Vertices", "d", points.ravel()),
            leaf("PolygonVertexIndex", "i", quads.ravel()),
        ),
        _object(
            "Model",
            ROBOT,
            "Model::Robot",
            "Mesh",
            leaf("Version", "I", 232),
            _properties(
                _transform("Translation", 0.0, 1.5, 0.0),
                prop("InheritType", "enum", "I", 1),
                prop("Armed", "bool", "I", 0, flags="U"),
            ),
        ),
        _object("Model", ARM, "Model::Arm", "LimbNode", leaf("Version", "I", 232), _properties()),
        _object(
            "Material",
            MATERIAL,
            "Material::Paint",
            "",
            _properties(prop("DiffuseColor", "Color", "DDD", 0.8, 0.3, 0.1, flags="A")),
        ),
        _object("Texture", TEXTURE, "Texture::Checker", "", leaf("RelativeFilename", "S", "maps\\checker.png")),
        _object(
            "Video",
            VIDEO,
            "Video::Checker",
            "Clip",
            leaf("RelativeFilename", "S", "maps\\checker.png"),
            leaf("Content", "R", checker_png()),
        ),
        _object("Deformer", SKIN, "Deformer::Skin", "Skin"),
        _object("Deformer", CLUSTER, "SubDeformer::Arm", "Cluster", leaf("Transform", "d", np.eye(4).ravel())),
        _object(
            "AnimationStack", STACK, "AnimStack::Wave", "", _properties(prop("LocalStop", "KTime", "L", 2 * SECOND))
        ),
        _object("AnimationLayer", LAYER, "AnimLayer::Base", ""),
        _object("AnimationCurveNode", CURVES, "AnimCurveNode::R", "", _properties()),
        _object(
            "AnimationCurve",
            CURVE,
            "AnimCurve::",
            "",
            leaf("KeyTime", "l", [0, SECOND, 2 * SECOND]),
            leaf("KeyValueFloat", "f", [0, 45.5, 0]),
            leaf("KeyAttrFlags", "i", [24836]),
            leaf("KeyAttrDataFloat", "f", [0, 0, 0, 0]),
            leaf("KeyAttrRefCount", "i", [3]),
        ),
    )
    links = [(ROBOT, 0), (ARM, ROBOT), (MESH, ROBOT), (MATERIAL, ROBOT), (VIDEO, TEXTURE), (SKIN, MESH)]
    links += [(CLUSTER, SKIN), (ARM, CLUSTER), (LAYER, STACK), (CURVES, LAYER)]
    feeds = [(TEXTURE, MATERIAL, "DiffuseColor"), (CURVES, ARM, "Lcl Rotation"), (CURVE, CURVES, "d|X")]
    connections = [leaf("C", "SLL", "OO", *link) for link in links] + [leaf("C", "SLLS", "OP", *feed) for feed in feeds]
    return [*header(), settings(), definitions, objects, block("Connections", *connections)]
