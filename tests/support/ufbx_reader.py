"""Pickles what ufbx reads from each file named on standard input. It runs apart because the binding can crash."""

import hashlib
import json
import os
import pickle
import sys

import numpy as np
import ufbx
from ufbx_wrappers import kept


def value_of(node, value):
    if value.type == ufbx.DomValueType.ARRAY_BLOB:
        return hashlib.sha1(b"".join(kept(node.as_blob_list()))).hexdigest()
    if value.type == ufbx.DomValueType.NUMBER:
        return repr(value.value_float), value.value_int
    return value.value_blob if value.type == ufbx.DomValueType.STRING else hashlib.sha1(value.value_blob).hexdigest()


def flatten(node, depth=0):
    for child in map(kept, kept(node.children)):
        yield depth, child.name, [value_of(child, kept(value)) for value in kept(child.values)]
        yield from flatten(child, depth + 1)


def each(wrappers):
    return map(kept, kept(wrappers))


def digest(items):
    return hashlib.sha1(repr(list(items)).encode()).hexdigest()


def read_scene(path):
    """What ufbx makes of the nodes, by aspect. It reads a 32-bit real in text as a 64-bit one, so those are rounded."""
    scene = kept(ufbx.load_file(path))
    elements = list(each(scene.elements))
    return {
        "elements": digest((type(element).__name__, element.name) for element in elements),
        "properties": digest(
            (entry.name, entry.value_str, [np.float32(part) + 0 for part in entry.value_vec4], entry.value_blob)
            for element in elements
            for entry in each(kept(element.props).props)
            if entry.name != "MoBuObjectFullName"  # a name, which the SDK too turns round and ufbx does not
        ),
        "parents": digest(node.parent and kept(node.parent).name for node in each(scene.nodes)),
        "transforms": digest(node.node_to_world for node in each(scene.nodes)),
        "meshes": digest(
            [list(kept(part)) for part in (mesh.vertices, mesh.vertex_indices, mesh.faces, mesh.face_material)]
            for mesh in each(scene.meshes)
        ),
        "curves": digest(
            (key.time, np.float32(key.value) + 0, key.interpolation, key.left.dx, key.right.dx)
            for curve in each(scene.anim_curves)
            for key in kept(curve.keyframes)
        ),
        "skins": digest(list(kept(cluster.weights)) for cluster in each(scene.skin_clusters)),
        "shapes": digest(list(kept(shape.position_offsets)) for shape in each(scene.blend_shapes)),
        "media": digest(video.content for video in each(scene.videos)),
    }


def read(path):
    scene = kept(ufbx.load_file(path, retain_dom=True))
    settings = kept(scene.settings)
    axes = kept(settings.axes)
    return {
        "nodes": list(flatten(kept(scene.dom_root))),
        "axes": [("+" if axis % 2 == 0 else "-") + "XYZ?"[axis // 2] for axis in (axes.up, axes.front, axes.right)],
        "models": [(node.name, kept(node.mesh) is not None) for node in map(kept, kept(scene.nodes))][1:],
        "meters": settings.unit_meters,
        "fps": settings.frames_per_second,
    }


with open(sys.argv[1], "wb") as answer:
    pickle.dump([(read_scene if sys.argv[2:] else read)(path) for path in json.load(sys.stdin)], answer)
os._exit(0)
