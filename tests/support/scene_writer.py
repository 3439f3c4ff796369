"""Scenes made object by object, for baking and measuring."""

from collections import Counter

import builder
import numpy as np
import robot
from builder import N, block, leaf, prop

from fbx_raw import loads

TRIANGLE = [leaf("Vertices", "d", [0, 0, 0, 1, 0, 0, 0, 2, 3]), leaf("PolygonVertexIndex", "i", [0, 1, -3])]


class Scene:
    """Properties are given by name, with `_` for a space."""

    def __init__(self):
        self.objects, self.links = [], []
        self.stack = self.layer = None

    def add(self, kind, name, subclass, parent=None, *children, feeds=None, **properties):
        number = len(self.objects) + 1
        if kind == "Model":
            children = leaf("Version", "I", 232), *children
        entries = [self._property(key.replace("_", " "), value) for key, value in properties.items()]
        self.objects.append(
            N(
                kind,
                "LOS",
                (number, f"{kind.replace('Animation', 'Anim')}::{name}", subclass),
                [block("Properties70", *entries), *children],
            )
        )
        if parent is not None:
            self.connect(number, parent, feeds)
        return number

    def connect(self, child, parent, feeds=None):
        self.links.append(
            leaf("C", "SLLS", "OP", child, parent, feeds) if feeds else leaf("C", "SLL", "OO", child, parent)
        )

    def mesh(self, name, parent=0, **properties):
        number = self.add("Model", name, "Mesh", parent, **properties)
        self.add("Geometry", name, "Mesh", number, *TRIANGLE)
        return number

    def box(self, name, low, high, parent=0, **properties):
        """Two triangles that span it."""
        number = self.add("Model", name, "Mesh", parent, **properties)
        points = [*low, high[0], low[1], low[2], *high, low[0], high[1], high[2]]
        corners = leaf("PolygonVertexIndex", "i", [0, 1, -3, 0, 2, -4])
        self.add("Geometry", name, "Mesh", number, leaf("Vertices", "d", points), corners)
        return number

    def add_layer(self, **properties):
        """What is animated from now on goes into it."""
        self.stack = self.stack or self.add("AnimationStack", "Take", "", LocalStop=robot.SECOND)
        self.layer = self.add("AnimationLayer", f"Layer{len(self.objects)}", "", self.stack, **properties)

    def animate(self, owner, name, values, axes="XYZ", factors=(1, 2, 3)):
        if not self.layer:
            self.add_layer()
        holder = self.add("AnimationCurveNode", name, "", owner, feeds=name, **{f"d|{axis}": 0.0 for axis in "XYZ"})
        self.connect(holder, self.layer)
        for axis, factor in zip(axes, factors, strict=False):
            keys = [
                leaf("Default", "D", 0.0),
                leaf("KeyVer", "I", 4009),
                leaf("KeyTime", "l", np.arange(len(values), dtype=np.int64) * (robot.SECOND // (len(values) - 1))),
                leaf("KeyValueFloat", "f", np.array(values) * factor),
                leaf("KeyAttrFlags", "i", [0x408, 0x108]),
                leaf("KeyAttrDataFloat", "f", [7, -9, 0, 0, 0, 0, 0, 0]),
                leaf("KeyAttrRefCount", "i", [2, len(values) - 2]),
            ]
            self.add("AnimationCurve", "", "", holder, *keys, feeds=f"d|{axis}")

    def document(self, write=builder.to_binary):
        kinds = Counter(node.name for node in self.objects)
        definitions = [N("ObjectType", "S", (kind,), [leaf("Count", "I", count)]) for kind, count in kinds.items()]
        return loads(
            write(
                [
                    *builder.header(),
                    builder.settings(),
                    block("Definitions", leaf("Version", "I", 100), *definitions),
                    block("Objects", *self.objects),
                    block("Connections", *self.links),
                ]
            )
        )

    @staticmethod
    def _property(name, value):
        if isinstance(value, tuple):
            return prop(
                name,
                name if name.startswith("Lcl") else "Vector3D",
                "DDD",
                *map(float, value),
                flags="A" if name.startswith("Lcl") else "",
            )
        if name.startswith("d|"):
            return prop(name, "Number", "D", value, flags="A")
        if name.endswith(("Mode", "Order", "Type")):
            return prop(name, "enum", "I", value)
        if name == "Weight":
            return prop(name, "Number", "D", value, flags="A")
        if name == "RotationActive":
            return prop(name, "bool", "I", value)
        if name == "LocalStop":
            return prop(name, "KTime", "L", value)
        return prop(name, "int", "I", value) if isinstance(value, int) else prop(name, "double", "D", value)


def values(document, owner, name):
    node = document.find(f"Objects/*[{owner}]/Properties70/P[{name}]")
    return node and node.values[4:]
