"""A small skinned body that walks a curve, under an empty that is turned and scaled as Blender's `Armature` is."""

import builder
import numpy as np
from puppet import puppet

from fbx_raw import dumps, loads

TIMES = np.linspace(0, 1, 97)
FRAMES = np.linspace(0, 1, 11)
WEIGHTS = {"Body": {"Hips": [1, 0.5, 0, 0], "Arm": [0, 0.5, 0.5, 0], "Hand": [0, 0, 0.5, 1]}}


def walker(turn=(-90, 0, 0), scale=(100, 100, 100)):
    """In `Walk` the hips go 3 along X and 4 along Y of the empty `Rig`, and turn 120 degrees about its Z."""
    scene = loads(builder.to_binary(puppet(WEIGHTS))).scene
    rig, take = scene.find("Rig", "Model"), scene.takes.add("Walk", 0, 1)
    rig.props["Lcl Rotation"], rig.props["Lcl Scaling"] = turn, scale
    for model in scene.models:
        model.props["InheritType"] = 1
    sway = np.sin(FRAMES * 2 * np.pi)
    animate(take, "Hips", "Lcl Translation", 3 * FRAMES, 10 + 4 * FRAMES**2, 5 + sway / 4)
    animate(take, "Hips", "Lcl Rotation", 5 * sway, 0 * sway, 20 + 120 * FRAMES)
    animate(take, "Arm", "Lcl Rotation", 0 * sway, 30 * sway, 35 + 0 * sway)
    return reloaded(scene.document)


def animate(take, name, property, *channels):
    for axis, values in zip("XYZ", channels, strict=True):
        take.set_curve(take.scene.find(name, "Model"), property, axis, np.linspace(0, 1, len(values)), values)


def reloaded(document):
    return loads(dumps(document))


def places(document):
    """By name, each model's origin, the tips of its axes and its vertices: at rest, and then through each take.

    A bone's axes are measured by their length at rest, since its scale may go into the lengths of its skeleton.
    """
    scene, found = document.scene, {}
    unit = np.linalg.norm(scene.find("Body", "Model").world_matrix()[:3, :3], axis=0).max()
    for model in scene.models:
        length = unit / np.linalg.norm(model.world_matrix()[:3, :3], axis=0).max() if model.is_bone else 1
        corners = np.vstack([np.eye(3, 4, 1) * length, np.ones(4)])
        moments = [(None, [0]), *((take, TIMES) for take in scene.takes)]
        frames = np.concatenate([(model.world_matrix(*moment) @ corners)[:, :3].swapaxes(1, 2) for moment in moments])
        found[model.name] = np.hstack([frames, np.concatenate([model.world_points(*moment) for moment in moments])])
    return found


def drift(before, document):
    """How far anything that is still there has moved, as a share of the scene's size."""
    after, size = places(reloaded(document)), np.ptp(np.vstack([one[0] for one in before.values()]), axis=0).max()
    return max(np.abs(after[name] - before[name]).max() for name in before if name in after) / size
