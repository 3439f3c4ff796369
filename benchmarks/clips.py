"""Merging clips and extracting their root motion, beside Blender scripts that do the same."""

import shutil
import statistics
from collections.abc import Iterator
from pathlib import Path

from characters import write_all
from programs import Blender
from timing import run_command

COUNT = 50
_RUNS = 5


def _command_ms(words: list[object], path: Path, output: Path) -> float:
    times = []
    for _ in range(_RUNS):
        output.mkdir()
        times.append(run_command([*map(str, words), "-o", str(output)], path)[0])
        shutil.rmtree(output)
    return statistics.median(times)


def rows(blender: Blender, folder: Path, seed: int) -> Iterator[list[str]]:
    yield ["ms (times as fast as Blender)", "API", "Operator", "Command line", "*Blender script*"]
    (hero, clips), (_, more) = (write_all(folder, count, seed) for count in (COUNT, 4 * COUNT))
    times = blender.script(Path(__file__).with_name("clips_in_blender.py"), [hero, clips, more])
    commands = {
        "merge": (f"`merge` of {COUNT} clips", ["merge", "--from", clips], hero),
        "more": (f"`merge` of {4 * COUNT} clips", ["merge", "--from", more], hero),
        "root motion": (f"`root-motion --extract` on {COUNT} files", ["root-motion", "--extract"], clips),
    }
    for job, (title, words, path) in commands.items():
        *ours, theirs = times[job]
        ours.append(_command_ms(words, path, folder / "merged"))
        cells = [f"{one:,.0f}" + (f" ({theirs / one:.0f})" if theirs else "") for one in ours]
        yield [title, *cells, f"{theirs:,.0f}" if theirs else "-"]
