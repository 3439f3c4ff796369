"""Upgrading large files of version 6100, beside Blender's import and export of them."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np
from builder import to_ascii, to_binary
from old_scenes import OLD_SCENES, VERSION
from programs import Blender
from timing import median_ms, run_command


def rows(blender: Blender, folder: Path, seed: int) -> Iterator[list[str]]:
    yield [
        "6100 to binary 7400: ms (times as fast as Blender)",
        "API",
        "Operator",
        "Command line",
        "*Import and export*",
    ]
    for name, make in OLD_SCENES.items():
        nodes, path = make(np.random.default_rng(seed)), folder / "old.fbx"
        for encoding, write in ("binary", to_binary), ("ASCII", to_ascii):
            path.write_bytes(write(nodes, VERSION))
            *ours, theirs = blender.script(Path(__file__).with_name("upgrades_in_blender.py"), path)
            ours.append(median_ms(partial(run_command, ["convert", "--to", "binary", "--version", "7400"]), path))
            title = f"{name}, {encoding}, {path.stat().st_size / 1e6:.0f} MB"
            yield [title, *(f"{one:,.0f} ({theirs / one:.1f})" for one in ours), f"{theirs:,.0f}"]
