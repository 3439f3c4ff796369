"""Lists where our nodes differ from those of Blender's own parser."""

import array

import numpy as np
from bl_ext.user_default.fbx_raw import fbx_raw
from exchange import answer, request
from io_scene_fbx import parse_fbx


def flatten(element):
    for child in element.elems:
        yield child
        yield from flatten(child)


def theirs(element):
    types = element.props_type.decode()
    values = list(element.props)
    if len(types) > 1 and set(types) == {"R"}:
        return "R", [b"".join(values)]
    for position, value in enumerate(values):
        if isinstance(value, array.array):
            values[position] = np.asarray(value).tobytes()
        elif types[position] == "S" and b"\0\1" in value:
            values[position] = b"::".join(reversed(value.split(b"\0\1")))
    return types, values


def ours(node, version):
    if node.array_shape and version < 7000:
        return node.types.upper() * node.values[0].size, node.values[0].tolist()
    values = [value.encode("utf-8", "surrogateescape") if isinstance(value, str) else value for value in node.values]
    return node.types, [values[0].tobytes()] if node.array_shape else values


read, differences = 0, []
for path in request:
    try:
        root, version = parse_fbx.parse(path)
    except Exception:
        continue
    read += 1
    document = fbx_raw.load(path)
    elements, nodes = list(flatten(root)), list(document.walk())
    # Blender stops at the first footer, so it misses the second list of an old file.
    if len(nodes) != len(elements) and (version >= 7000 or nodes[len(elements)].name != "FileId"):
        differences.append(f"{path}: {len(nodes)} nodes, not {len(elements)}")
    for element, node in zip(elements, nodes, strict=False):
        if (element.id.decode(), repr(theirs(element))) != (node.name, repr(ours(node, version))):
            differences.append(f"{path}: {node.path}")
answer({"read": read, "differences": differences[:20]})
