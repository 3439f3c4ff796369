"""Pickles what ufbx reads from each file named on standard input. It runs apart because the binding can crash."""

import hashlib
import json
import os
import pickle
import sys

import ufbx

alive = []  # releasing a wrapper is what crashes


def kept(wrapper):
    alive.append(wrapper)
    return wrapper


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
    pickle.dump([read(path) for path in json.load(sys.stdin)], answer)
os._exit(0)
