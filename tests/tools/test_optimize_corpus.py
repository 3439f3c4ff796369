"""`optimize` on real files, judged by ufbx. One file in FBX_RAW_SPREAD is used; set it to 1 for all of them."""

import os
import statistics

import pytest
from programs import read_with_ufbx

from fbx_raw import dumps, load, loads, optimize

SPREAD = int(os.environ.get("FBX_RAW_SPREAD", 4))
FEWEST_BAKED_KEYS = 600
PAIRS_AT_ONCE = 10  # ufbx's scenes are never released


@pytest.fixture(scope="module")
def paths(corpus):
    return [row["path"] for row in corpus if row["status"] == "ok" and int(row["version"]) >= 7000]


def key_count(document):
    return sum(take.key_count for take in document.scene.takes)


def farther_than(millimeters, results, folder):
    found = {}
    for start in range(0, len(results), PAIRS_AT_ONCE):
        some, pairs = results[start : start + PAIRS_AT_ONCE], []
        for number, (path, data) in enumerate(some):
            (folder / f"{number}.fbx").write_bytes(data)
            pairs += path, folder / f"{number}.fbx"
        distances = zip(some, read_with_ufbx(pairs, folder, script="ufbx_distances.py"), strict=True)
        found |= {path.name: distance for (path, _), distance in distances if distance > millimeters}
    return found


def test_the_scene_and_its_motion_stay_and_a_second_run_changes_nothing(paths, tmp_path):
    results, savings = [], []
    for path in paths[::SPREAD]:
        if optimize(document := load(path)):
            results.append((path, data := dumps(document)))
            savings.append(1 - len(data) / path.stat().st_size)
            assert savings[-1] >= 0 and not optimize(loads(data)), path
    print(f"{len(results)} changed: median {statistics.median(savings):.0%}, best {max(savings):.0%}")
    assert farther_than(0.001, results, tmp_path) == {}


def test_baked_clips_lose_most_of_their_keys_within_half_a_millimeter(paths, tmp_path):
    clips = [path for path in paths if key_count(load(path)) >= FEWEST_BAKED_KEYS]
    results, before, after = [], 0, 0
    for path in clips:
        before += key_count(document := load(path))
        optimize(document, tolerance="0.5mm")
        after += key_count(document)
        results.append((path, dumps(document)))
    print(f"{len(clips)} clips: {before:,} keys became {after:,}")
    assert after <= 0.4 * before
    assert farther_than(0.5, results[::SPREAD], tmp_path) == {}
