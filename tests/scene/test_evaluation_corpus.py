"""Real files: world matrices and deformed points, at rest and between keys, as ufbx evaluates them."""

from collections import Counter

import numpy as np
from programs import read_with_ufbx
from worlds import drop_dormant_rotations

from fbx_raw import load
from fbx_raw.scene.animation.keys import USUAL_WEIGHT

BATCH = 40
TOLERANCE = 1e-5
# A tangent's weight is stored in 9,999ths, and ufbx reads 10,000ths.
WEIGHTED_TOLERANCE = 1e-4


def has_weighted_tangents(scene):
    tracks = (track for take in scene.takes for layer in take.layers for track in layer.tracks)
    return any((curve.keys.weights != USUAL_WEIGHT).any() for track in tracks for _, curve, _ in track.channels)


def errors_in(scene, poses):
    """Of places as a share of the scene's size, and of each model's axes as a share of the longest."""
    # Of models that share an id, ufbx connects only the first.
    later_twins = {twin for group in scene.twins for twin in group[1:]}
    compared = np.array([model not in later_twins for model in scene.models], bool)
    for take, seconds, snapshots in poses:
        matrices = scene.world_matrices(scene.models, take, seconds)[compared, :, :3]
        points = scene.world_points(scene.models, take, seconds)
        for moment, (worlds, meshes) in enumerate(snapshots):
            places = np.concatenate([worlds[:, :, 3], *(vertices for _, vertices in meshes)])
            size, wrong = np.abs(places).max(initial=1e-30), np.abs(matrices[:, moment] - worlds[compared])
            yield from wrong[:, :, 3].max(1) / size
            yield from wrong[:, :, :3].max((1, 2)) / np.abs(worlds[compared, :, :3]).max((1, 2), initial=1e-30)
            for own, (step, vertices), is_compared in zip(points, meshes, compared, strict=True):
                if len(vertices) and is_compared:
                    yield np.abs(own[moment, ::step] - vertices).max() / size


def test_matrices_and_points_agree_with_ufbx(corpus, tmp_path):
    # Before version 6000 there are no properties, so the scene does not evaluate those files.
    rows = [row for row in corpus if row["status"] == "ok" and int(row["version"]) >= 6000]
    wrong, counts = [], Counter(files=len(rows))
    for start in range(0, len(rows), BATCH):
        batch, paths = rows[start : start + BATCH], []
        for number, row in enumerate(batch):
            document = load(row["path"])
            drop_dormant_rotations(document.scene)
            paths.append(tmp_path / f"{number}.fbx" if document.changes else row["path"])
            if document.changes:
                document.save(paths[-1])
                counts["with dormant rotations"] += 1
        for row, poses in zip(batch, read_with_ufbx(paths, tmp_path, script="ufbx_poses.py"), strict=True):
            scene = load(row["path"]).scene  # unedited, which shows that dormant rotations have no effect
            error = np.max([0, *errors_in(scene, poses)])
            counts["animated"] += len(poses) > 1
            counts["with shared ids"] += any(group[0].kind == "Model" for group in scene.twins)
            if not error <= TOLERANCE:
                counts["off by their weights"] += 1
                if not (error <= WEIGHTED_TOLERANCE and has_weighted_tangents(scene)):
                    wrong.append((row["file"], error))
    print(counts)
    assert not wrong and counts["animated"] > 100
