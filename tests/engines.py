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

    def _corners(self, primitive):
        index = primitive.get("indices", primitive["attributes"].get("POSITION"))
        return 0 if index is None else self.gltf["accessors"][index]["count"]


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
