"""The importers of the Autodesk SDK, three.js and Godot. Each is run through a launcher that writes binary glTF."""

import json
import os
import struct
import subprocess
import tempfile
from pathlib import Path

import numpy as np
import pytest

_TYPES = {5120: "i1", 5121: "u1", 5122: "<i2", 5123: "<u2", 5125: "<u4", 5126: "<f4"}
_WIDTHS = {"SCALAR": 1, "VEC2": 2, "VEC3": 3, "VEC4": 4, "MAT4": 16}
_FILES_PER_RUN = 100


class Imported:
    """What a program made of a file. `gltf` is the JSON part."""

    def __init__(self, data):
        (length,) = struct.unpack_from("<I", data, 12)
        self.gltf = json.loads(data[20 : 20 + length].decode("utf-8", "replace"))
        self.buffer = data[28 + length :]

    def view(self, index):
        view = self.gltf["bufferViews"][index]
        return self.buffer[view.get("byteOffset", 0) :][: view["byteLength"]]

    def array(self, index):
        """An accessor's values, a row for each element."""
        accessor = self.gltf["accessors"][index]
        kind, width = np.dtype(_TYPES[accessor["componentType"]]), _WIDTHS[accessor["type"]]
        stride = self.gltf["bufferViews"][accessor["bufferView"]].get("byteStride", kind.itemsize * width)
        data, start = self.view(accessor["bufferView"]), accessor.get("byteOffset", 0)
        return np.ndarray((accessor["count"], width), kind, data, start, (stride, kind.itemsize))

    @property
    def node_names(self):
        return [node.get("name", "") for node in self.gltf.get("nodes", [])]

    @property
    def images(self):
        """The bytes of each image that the program found."""
        return [self.view(image["bufferView"]) for image in self.gltf.get("images", []) if "bufferView" in image]

    @property
    def meshes(self):
        """The number of triangle corners in each mesh that a node shows, sorted."""
        shown = [self.gltf["meshes"][node["mesh"]] for node in self.gltf.get("nodes", []) if "mesh" in node]
        return sorted(sum(map(self._corners, mesh["primitives"])) for mesh in shown)

    @property
    def box(self):
        """The least and the greatest corner of all meshes in the world, skinned. None if there is no vertex."""
        nodes, worlds, points = self.gltf.get("nodes", []), self._world_matrices(), [np.empty((0, 3))]
        for node, world in zip(nodes, worlds, strict=True):
            for primitive in self.gltf["meshes"][node["mesh"]]["primitives"] if "mesh" in node else ():
                attributes, matrices = primitive["attributes"], world[None]
                if "POSITION" not in attributes:
                    continue
                if "skin" in node and "JOINTS_0" in attributes:
                    skin = self.gltf["skins"][node["skin"]]
                    joints = worlds[skin["joints"]] @ self.array(skin["inverseBindMatrices"]).reshape(
                        -1, 4, 4
                    ).swapaxes(1, 2)
                    weights = self.array(attributes["WEIGHTS_0"])[..., None, None]
                    matrices = (joints[self.array(attributes["JOINTS_0"])] * weights).sum(1)
                points.append(
                    (matrices[:, :3, :3] @ self.array(attributes["POSITION"])[..., None])[..., 0] + matrices[:, :3, 3]
                )
        points = np.concatenate(points)
        return np.array([points.min(0), points.max(0)]) if len(points) else None

    def _world_matrices(self):
        nodes = self.gltf.get("nodes", [])
        worlds = np.array([_local_matrix(node) for node in nodes])
        waiting = list(set(range(len(nodes))) - {child for node in nodes for child in node.get("children", ())})
        for parent in waiting:
            for child in nodes[parent].get("children", ()):
                worlds[child] = worlds[parent] @ worlds[child]
                waiting.append(child)
        return worlds

    def _corners(self, primitive):
        index = primitive.get("indices", primitive["attributes"].get("POSITION"))
        return 0 if index is None else self.gltf["accessors"][index]["count"]


def _local_matrix(node):
    if "matrix" in node:
        return np.array(node["matrix"], float).reshape(4, 4).T
    x, y, z, w = np.array(node.get("rotation", (0, 0, 0, 1)), float)
    cross, matrix = np.array([[0, -z, y], [z, 0, -x], [-y, x, 0]]), np.eye(4)
    matrix[:3, :3] = (np.eye(3) + 2 * w * cross + 2 * cross @ cross) * np.array(node.get("scale", 1), float)
    matrix[:3, 3] = np.array(node.get("translation", 0), float)
    return matrix


def imported_by(program, paths, folder):
    """For each file, what `sdk`, `three` or `godot` made of it, or None if that refused it."""
    launcher = os.environ.get(f"FBX_RAW_{program.upper()}")
    if not launcher:
        pytest.skip(f"set FBX_RAW_{program.upper()} to a launcher that takes IN.fbx OUT.glb pairs")
    with tempfile.TemporaryDirectory(dir=folder) as scratch:
        pairs = [(Path(path), Path(scratch, f"{number}.glb")) for number, path in enumerate(paths)]
        for start in range(0, len(pairs), _FILES_PER_RUN):
            _convert(program, launcher, pairs[start : start + _FILES_PER_RUN])
        return [Imported(result.read_bytes()) if result.exists() else None for _, result in pairs]


def _convert(program, launcher, pairs):
    arguments = [str(path) for pair in pairs for path in pair]
    subprocess.run([launcher, *arguments], stdin=subprocess.DEVNULL, capture_output=True, timeout=1500)
    # These two take all files in one process, so one that crashes it takes the later ones along.
    last = max((number for number, (_, result) in enumerate(pairs) if result.exists()), default=-1)
    if program != "sdk" and pairs[last + 2 :]:
        _convert(program, launcher, pairs[last + 2 :])
