"""A plain FBX writer that shares no code with the product. It makes the fixtures and the benchmark scenes."""

import base64
import struct
import zlib
from typing import NamedTuple

import numpy as np

MAGIC = bytes.fromhex("f85a8c6adef5d97eece90ce3758f290b")
FOOTER_ID = bytes.fromhex("fabcab09d0c8d466b176fb831cf7267e")
FILE_ID = bytes.fromhex("28b32aebb624ccc2bfc8b02aa92bfcf1")
# The footer's id follows from the file's own, and the SDK loads nothing if it does not.
LATER_FILE_ID = bytes.fromhex("2ab22be8b625cec0bcceb526a022f6ff")
LATER_FOOTER_ID = bytes.fromhex("fabca908d3cad765b077f9841bfc287c")
SCALARS = {"B": "B", "Z": "b", "Y": "h", "I": "i", "L": "q", "F": "f", "D": "d"}
DTYPES = {"i": "i4", "l": "i8", "f": "f4", "d": "f8", "b": "u1", "c": "u1"}


class N(NamedTuple):
    """A node. The type code `O` is a string that holds an object's name; `children` None is no block."""

    name: str
    types: str = ""
    values: tuple = ()
    children: list | None = None


def leaf(name, types, *values):
    return N(name, types, values)


def block(name, *children):
    return N(name, children=list(children))


def prop(name, type_name, types, *values, version=7400, flags=""):
    if version < 7000:
        return N("Property", "SSS" + types, (name, type_name, flags, *values))
    label = {"int": "Integer", "double": "Number"}.get(type_name, "")
    return N("P", "SSSS" + types, (name, type_name, label, flags, *values))


def to_binary(nodes, version=7400, order="<", footer="sdk", second_list=None, deflated_from=1024):
    out = bytearray(b"Kaydara FBX Binary  \0\x1a" + bytes([order == ">"]) + struct.pack(order + "I", version))
    head = struct.Struct(order + ("QQQB" if version >= 7500 else "IIIB"))
    is_later = any(node.name == "FileId" and node.values == (LATER_FILE_ID,) for node in nodes)
    footer_id = LATER_FOOTER_ID if is_later else FOOTER_ID

    def write_list(nodes):
        for node in nodes:
            start = len(out)
            pieces = [
                piece
                for code, value in zip(node.types, node.values, strict=True)
                for piece in _binary_values(code, value, order, version, deflated_from)
            ]
            name, values = node.name.encode(), b"".join(pieces)
            out.extend(bytes(head.size) + name + values)
            if node.children is not None:
                write_list(node.children)
            head.pack_into(out, start, len(out), len(pieces), len(values), len(name))
        out.extend(bytes(head.size))

    def write_footer(list_start=None):
        out.extend(footer_id + (bytes(4) if footer == "blender" else b""))
        out.extend(bytes(16 - len(out) % 16))
        if footer == "sdk":
            out.extend(struct.pack(order + "I", len(out) - list_start if list_start else 0))
        out.extend(struct.pack(order + "I", version) + bytes(120) + MAGIC)

    write_list(nodes)
    if footer:
        write_footer()
    if second_list:
        start = len(out)
        write_list(second_list)
        write_footer(start)
    return bytes(out)


def _binary_values(code, value, order, version, deflated_from):
    if code in DTYPES:
        if version < 7000:
            return [code.upper().encode() + struct.pack(order + SCALARS[code.upper()], number) for number in value]
        raw = np.asarray(value, order + DTYPES[code]).tobytes()
        stored = zlib.compress(raw, 1) if len(raw) >= deflated_from else raw
        return [code.encode() + struct.pack(order + "III", len(value), stored is not raw, len(stored)) + stored]
    if code in SCALARS:
        return [code.encode() + struct.pack(order + SCALARS[code], value)]
    if code == "O":
        code, value = "S", "\0\1".join(reversed(value.split("::", 1)))
    raw = value if code == "R" else value.encode("utf-8", "surrogateescape")
    return [code.encode() + (b"" if code == "C" else struct.pack(order + "I", len(raw))) + raw]


def to_ascii(nodes, version=7400):
    lines = [f"; FBX {version // 1000}.{version // 100 % 10}.0 project file", ""]

    def write_list(nodes, indent):
        for node in nodes:
            start = f"{indent}{node.name}: "
            if node.types in DTYPES and version >= 7000:
                numbers = _ascii_value(node.types, node.values[0])
                lines.extend([f"{start}*{len(node.values[0])} {{", f"{indent}\ta: {numbers}", f"{indent}}} "])
                continue
            text = "".join(
                (", " if code in "SOR" else ",") + _ascii_value(code, value)
                for code, value in zip(node.types, node.values, strict=True)
            )
            lines.append(start + text[1:].lstrip(" ") + ("" if node.children is None else " {"))
            if node.children is not None:
                write_list(node.children, indent + "\t")
                lines.append(indent + "}")

    write_list(nodes, "")
    return "\n".join([*lines, ""]).encode("utf-8", "surrogateescape")


def _ascii_value(code, value):
    if code in DTYPES:
        words = [_ascii_value("D", number) for number in np.asarray(value).tolist()]
        return ",\n".join(",".join(words[start : start + 100]) for start in range(0, len(words), 100))
    if code in "SO":
        return '"' + value.replace('"', "&quot;").replace("\n", "&lf;").replace("\r", "&cr;") + '"'
    if code == "R":
        return '"' + base64.b64encode(value).decode() + '"'
    return value if code == "C" else repr(value).removesuffix(".0")


def header(version=7400):
    return [
        block(
            "FBXHeaderExtension",
            leaf("FBXHeaderVersion", "I", 1003),
            leaf("FBXVersion", "I", version),
            leaf("Creator", "S", "Fixture"),
        ),
        leaf("FileId", "R", FILE_ID),
        leaf("CreationTime", "S", "1970-01-01 10:00:00:000"),
        leaf("Creator", "S", "Fixture"),
    ]


AXIS_NAMES = ("UpAxis", "UpAxisSign", "FrontAxis", "FrontAxisSign", "CoordAxis", "CoordAxisSign")


def settings(version=7400, axes=(1, 1, 2, 1, 0, 1)):
    properties = [prop(name, "int", "I", value, version=version) for name, value in zip(AXIS_NAMES, axes, strict=False)]
    properties += [
        prop("UnitScaleFactor", "double", "D", 1.0, version=version),
        prop("TimeMode", "enum", "I", 11, version=version),
        prop("CustomFrameRate", "double", "D", -1.0, version=version),
    ]
    holder = "Properties70" if version >= 7000 else "Properties60"
    return block("GlobalSettings", leaf("Version", "I", 1000), block(holder, *properties))


def scene(version=7400, axes=(1, 1, 2, 1, 0, 1), with_settings=True):
    """A triangle, with a few properties of each kind."""
    global_settings = [settings(version, axes)] if with_settings else []
    mesh = [leaf("Vertices", "d", [0, 0, 0, 1.5, 0, 0, 0, 2.5, 4]), leaf("PolygonVertexIndex", "i", [0, 1, -3])]
    properties = block(
        "Properties70" if version >= 7000 else "Properties60",
        prop("Lcl Translation", "Lcl Translation", "DDD", 0.0, 1.5, 0.0, version=version, flags="A"),
        prop("Health", "Number", "DDD", 5.0, 0.0, 10.0, version=version, flags="A+U"),
        prop("Mood", "Enum", "IS", 1, "calm~angry", version=version, flags="A+U"),
        prop("Note", "KString", "S", 'say "hi", twice', version=version, flags="U"),
        prop("Gloss", "float", "F", 0.5, version=version, flags="U"),
    )
    model = [leaf("Version", "I", 232), properties, leaf("Shading", "C", "T")]
    if version < 7000:
        return [
            *header(version),
            block("Objects", N("Model", "OS", ("Model::Cube", "Mesh"), model + mesh), *global_settings),
            block("Connections", leaf("Connect", "SOO", "OO", "Model::Cube", "Model::Scene")),
            block("Version5", block("Settings", leaf("FrameRate", "S", "24"))),
        ]
    objects = [
        N("Geometry", "LOS", (10, "Geometry::Cube", "Mesh"), mesh),
        N("Model", "LOS", (2035615390896, "Model::Cube", "Mesh"), model),
        N("Video", "LOS", (30, "Video::Skin", "Clip"), [leaf("Content", "R", b"\x89PNG\0\1")]),
        N("AnimationStack", "LOS", (40, "AnimStack::Walk", ""), []),
    ]
    connections = [leaf("C", "SLL", "OO", 2035615390896, 0), leaf("C", "SLL", "OO", 10, 2035615390896)]
    return [*header(version), *global_settings, block("Objects", *objects), block("Connections", *connections)]


def definitions(objects):
    """Without an entry for its kind there, the SDK drops an object."""
    kinds = [node.name for node in objects]
    counts = [N("ObjectType", "S", (kind,), [leaf("Count", "I", kinds.count(kind))]) for kind in dict.fromkeys(kinds)]
    return block("Definitions", leaf("Version", "I", 100), leaf("Count", "I", len(kinds)), *counts)


def with_definitions(nodes):
    return [*nodes[:-2], definitions(nodes[-2].children), *nodes[-2:]]


def second_list():
    return [*header()[1:], block("Summary", leaf("Version", "I", 101))]
