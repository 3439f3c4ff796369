"""Real files after `dissolve` and `root-motion`: ufbx finds bones and vertices in place, between keys too."""

from collections import Counter

import numpy as np
from programs import read_with_ufbx
from worlds import drop_dormant_rotations

from fbx_raw import FbxError, dissolve, load, root_motion
from fbx_raw.scene.skeletons import find_hips

TOLERANCE = 1e-4


def dissolve_highest(document):
    """The highest model that has children, and neither a mesh nor weights."""
    for model in document.scene.top_down(document.scene.models):
        if model.children and not (model.geometries or any(one.weights[1].any() for one in model.clusters)):
            return dissolve(document, model.node.path)
    return None


JOBS = {
    "dissolve": dissolve_highest,
    "extract": lambda document: root_motion(document, extract=True),
    "in place": lambda document: root_motion(document, in_place=True),
}


def exempt_and_held(job, scene):
    """The ids of the models that are meant to move otherwise, and the id of the hips if they are to be held."""
    if job == "dissolve":
        return set(), None
    (hips,) = find_hips(scene)
    lineage = scene.top_down([hips])
    if job == "extract":
        return {
            one.id for one in lineage[:-1] if one.acts_as_bone and not (one.parent and one.parent.acts_as_bone)
        }, None
    return {one.id for one in scene.models if hips not in scene.top_down([one])}, hips.id


def errors_between(before, after, old_ids, new_ids, exempt, held, up, bones):
    """As shares of the scene's size at rest. With `held`, all below it may have shifted over the ground as one.

    `bones` may have lost a scale to the lengths of their skeleton, which is then the same at all times.
    """
    worlds, meshes = before[0][2][0]
    size = np.ptp(np.concatenate([worlds[:, :, 3], *(points for _, points in meshes)]), axis=0)
    size = np.linalg.norm(size) or 1
    growth = {
        one: np.linalg.norm(worlds[old_ids.index(one), :, :3]) / np.linalg.norm(after[0][2][0][0][at, :, :3])
        for at, one in enumerate(new_ids)
        if one in bones
    }
    for (_, _, olds), (_, _, news) in zip(before, after, strict=False):
        spots = []
        for (old_worlds, old_meshes), (new_worlds, new_meshes) in zip(olds, news, strict=True):
            shift = np.zeros(3)
            if held:
                spots.append(np.delete(new_worlds[new_ids.index(held), :, 3], up))
                shift = new_worlds[new_ids.index(held), :, 3] - old_worlds[old_ids.index(held), :, 3]
                shift[up] = 0
                yield np.abs(spots[-1] - spots[0]).max() / size / 2
            for one in set(old_ids).intersection(new_ids) - exempt:
                old, new = old_ids.index(one), new_ids.index(one)
                wrong = new_worlds[new] - old_worlds[old]
                yield np.abs(wrong[:, 3] - shift).max() / size
                axes = new_worlds[new, :, :3] * (growth[one] if one in bones else 1)
                yield np.abs(axes - old_worlds[old, :, :3]).max() / (np.abs(old_worlds[old, :, :3]).max() or 1) / 5
                if not held:
                    yield np.abs(new_meshes[new][1] - old_meshes[old][1]).max(initial=0) / size


def judged(path, folder):
    """For each job, its error, its refusal, or None if it changed nothing."""
    original, found, saved = load(path), {}, {}
    drop_dormant_rotations(original.scene)
    original.save(folder / "original.fbx", backup=False)
    for job, run in JOBS.items() if original.scene.models else ():
        document = load(folder / "original.fbx")
        try:
            found[job] = run(document) or None
        except FbxError as error:
            found[job] = error
        if document.changes:
            document.save(folder / f"{job}.fbx", backup=False)
            saved[job] = [model.id for model in document.scene.models]
    if saved:
        paths, scene = [folder / f"{name}.fbx" for name in ("original", *saved)], original.scene
        before, *afters = read_with_ufbx(paths, folder, script="ufbx_poses.py")
        for (job, ids), after in zip(saved.items(), afters, strict=True):
            old_ids, meant = [model.id for model in scene.models], exempt_and_held(job, scene)
            bones = {one.id for one in scene.top_down([model for model in scene.models if model.acts_as_bone])}
            errors = errors_between(before, after, old_ids, ids, *meant, scene.settings.up_axis, bones)
            found[job] = max(errors, default=0.0)
    return found


def is_wanted(row):
    if row["status"] != "ok" or int(row["version"]) < 7000 or row["encoding"] != "binary":
        return False
    document = load(row["path"])
    return bool(document.find("Objects/AnimationCurve") and find_hips(document.scene))


def test_all_that_should_stay_does(corpus, tmp_path):
    wrong, counts = [], Counter()
    for row in list(filter(is_wanted, corpus))[::2]:
        for job, error in judged(row["path"], tmp_path).items():
            if isinstance(error, float):
                counts[job] += 1
                wrong += [] if error <= TOLERANCE else [(row["file"], job, error)]
    assert not wrong and min(counts[job] for job in JOBS) >= 3, counts
