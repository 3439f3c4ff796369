"""Real characters after `rig`: ufbx finds all in place, and vertices no further off than the notes say."""

import re

import numpy as np
from programs import read_with_ufbx
from worlds import drop_dormant_rotations

from fbx_raw import dumps, load, loads, rig

TOLERANCE = 1e-4
LARGEST = 700_000  # bytes


def shifts(before, after, old_ids, new_ids):
    """The greatest, of models and of vertices, and the scene's size."""
    # Of models that share an id, ufbx connects only the first.
    kept = [(old_ids.index(one), new_ids.index(one)) for one in set(old_ids) & set(new_ids)]
    worlds, meshes = before[0][2][0]
    size = np.linalg.norm(np.ptp(np.concatenate([worlds[:, :, 3], *(points for _, points in meshes)]), axis=0))
    models, vertices = [0], [0]
    for (_, _, olds), (_, _, news) in zip(before, after, strict=False):
        # The last moment lies after the take.
        for (old_worlds, old_meshes), (new_worlds, new_meshes) in zip(olds[:3], news[:3], strict=True):
            for old, new in kept:
                models.append(np.linalg.norm(new_worlds[new, :, 3] - old_worlds[old, :, 3]))
                vertices.append(np.linalg.norm(new_meshes[new][1] - old_meshes[old][1], axis=1).max(initial=0))
    return max(models), max(vertices), size or 1


def assert_bind_poses_valid(scene):
    poses = [
        {model: entry.find("Matrix").values[0].reshape(4, 4).T for entry, model in pose.entries.items()}
        for pose in scene.poses
        if pose.subclass == "BindPose"
    ]
    for mesh in (mesh for mesh in scene.meshes if mesh.skins):
        pose = next(pose for pose in poses if mesh.models[0] in pose)
        assert all(model.parent is None or model.parent in pose for model in pose)
        for cluster in mesh.skins[0].clusters:
            assert np.abs(np.linalg.solve(pose[cluster.bone], pose[mesh.models[0]]) - cluster.mesh_to_bone).max() < 1e-4


def judged(path, folder):
    """The error of the exact steps as a share of the scene's size, and the shift of vertices by the stated one."""
    document, ids = load(path), []
    drop_dormant_rotations(document.scene)
    steps = {"drop_leaves": True, "root": "top_bone", "bind_pose": True}
    for number, options in enumerate([{}, steps, {"max_weights": 2}]):
        if options:
            notes = rig(document, **options).notes
            assert not rig(loads(dumps(document)), **options), path
        document.save(folder / f"{number}.fbx", backup=False)
        ids.append([model.id for model in document.scene.models])
    assert_bind_poses_valid(document.scene)
    first, second, third = read_with_ufbx([folder / f"{at}.fbx" for at in range(3)], folder, script="ufbx_poses.py")
    *errors, size = shifts(first, second, *ids[:2])
    stated = max([0.0, *(float(text.replace(",", "")) for text in re.findall(r"([\d.,]+) mm", notes[0]))])
    stated /= 10 * document.scene.settings.usable_unit
    return max(errors) / size, shifts(second, third, *ids[1:])[1] / (stated + TOLERANCE * size)


def test_all_stays_in_place(corpus, tmp_path):
    rows = [row for row in corpus if row["status"] == "ok" and int(row["version"]) >= 7000]
    paths = [row["path"] for row in rows if row["encoding"] == "binary" and row["path"].stat().st_size < LARGEST]
    results = {path.name: judged(path, tmp_path) for path in paths if load(path).scene.skins}
    # A stated distance has two digits.
    assert {name: found for name, found in results.items() if found[0] > TOLERANCE or found[1] > 1.05} == {}
    assert len(results) >= 10
