"""Real files: after a trim, a cut or a change of speed, ufbx finds the same poses at the same shares of a take."""

import numpy as np
from programs import read_with_ufbx

from fbx_raw import load, retime, takes
from fbx_raw.scene.animation.timing import Frames

TOLERANCE = 1e-4
LARGEST_FILE = 600_000


def edited_files(path, number, folder):
    """The file with its first take's span narrowed and its keys as they were, and the file after the edit."""
    document = load(path)
    scene = document.scene
    keyed = [take for take in scene.takes if any(one.channels for layer in take.layers for one in layer.tracks)]
    if not (keyed and keyed[0].span[0] < keyed[0].span[1]):
        return []
    take, frames = keyed[0], Frames(scene.settings.clock)
    takes(document, keep=take.name)
    start, stop = map(frames.number, take.tick_span[:2])
    first, last = start + 0.07 * (stop - start), start + 0.63 * (stop - start)
    paths = [folder / f"{number}{state}.fbx" for state in ("before", "after")]
    take.set_tick_span(*frames.tick_range(first, last))
    document.save(paths[0])
    document.undo()
    if number % 2:
        takes(document, cut=("Part", first, last), drop="*")
    else:
        retime(document, trim=(first, last), start=7, speed=1.7)
    document.save(paths[1])
    return paths


def error_between(before, after):
    """As a share of the scene's size. The last moment lies beyond the take."""
    for (old_worlds, old_meshes), (new_worlds, new_meshes) in zip(before[1][2][:-1], after[1][2][:-1], strict=True):
        old, new = (
            np.concatenate([worlds[:, :, 3], *(points for _, points in meshes)])
            for worlds, meshes in ((old_worlds, old_meshes), (new_worlds, new_meshes))
        )
        yield np.abs(new - old).max() / np.abs(old).max(initial=1)
        yield np.abs(new_worlds - old_worlds)[:, :, :3].max() / np.abs(old_worlds[:, :, :3]).max()


def test_ufbx_finds_the_same_poses(corpus, tmp_path):
    rows = [row for row in corpus if row["status"] == "ok" and int(row["version"]) >= 7000]
    rows = [row for row in rows if row["path"].stat().st_size < LARGEST_FILE and b"KeyTime" in row["path"].read_bytes()]
    pairs = {row["file"]: edited_files(row["path"], number, tmp_path) for number, row in enumerate(rows)}
    poses = read_with_ufbx([path for pair in pairs.values() for path in pair], tmp_path, script="ufbx_poses.py")
    names = [name for name, pair in pairs.items() if pair]
    errors = {name: max(error_between(*poses[2 * at : 2 * at + 2])) for at, name in enumerate(names)}
    print(len(errors), "files; the largest error is", max(errors.values()))
    assert {name: error for name, error in errors.items() if not error <= TOLERANCE} == {} and len(errors) > 100
