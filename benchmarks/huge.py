"""Whole commands on files of gigabytes: meshes of 24 MB each, stored plain."""

import struct
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from builder import MAGIC, header, settings, to_binary
from timing import run_command

SIZES = 2 * 10**9, 45 * 10**8
_HEAD = struct.Struct("<QQQB")
COMMANDS = {
    "`info`": ["info"],
    "`get`": ["get", "GlobalSettings/*/P[UpAxis]"],
    "`fix`": ["fix", "--no-backup", "--up", "Z"],
    "`set`, of another length": ["set", "--no-backup", "FBXHeaderExtension/Creator", "Fixture and more"],
}


def write_scene(path: Path, size: int) -> None:
    points = np.random.default_rng(1).random(3 * 10**6).tobytes()
    array = b"Vertices" + b"d" + struct.pack("<III", len(points) // 8, 0, len(points)) + points
    null = bytes(_HEAD.size)
    with path.open("wb") as file:
        file.write(to_binary([*header(7500), settings()], 7500, footer=None)[: -len(null)])
        objects = file.tell()
        file.write(null + b"Objects")
        for number in range(size // len(points)):
            values = b"L" + struct.pack("<q", number + 1) + b"S\x0e\0\0\0Mesh\0\1Geometry" + b"S\4\0\0\0Mesh"
            end = file.tell() + 2 * _HEAD.size + len(b"Geometry" + values) + len(array)
            file.write(_HEAD.pack(end + len(null), 3, len(values), 8) + b"Geometry" + values)
            file.write(_HEAD.pack(end, 1, len(array) - 8, 8) + array + null)
        end = file.tell() + len(null)
        file.write(
            2 * null + bytes(16 + 16 - (end + len(null)) % 16 + 4) + struct.pack("<I", 7500) + bytes(120) + MAGIC
        )
        file.seek(objects)
        file.write(_HEAD.pack(end, 0, 0, 7))


def rows(folder: Path) -> Iterator[list[str]]:
    yield ["Command line: ms, and peak MB", *(f"{size / 1e9:g} GB" for size in SIZES)]
    cells: dict[str, list[str]] = {name: [] for name in COMMANDS}
    for size in SIZES:
        write_scene(path := folder / "huge.fbx", size)
        for name, arguments in COMMANDS.items():
            cells[name].append("{:,.0f} ({:.0f})".format(*run_command(arguments, path)))
        run_command(["get", f"Objects/Geometry[{size // 24_000_000}]/Vertices", "--at", "7"], path)
        path.unlink()
    yield from ([name, *row] for name, row in cells.items())
