"""Pickles each file's models as ufbx places them, in the file's own space: at rest, and at some times of its takes."""

import json
import os
import pickle
import sys

import numpy as np
import ufbx
from ufbx_wrappers import each, kept

MOMENTS = (0.137, 0.481, 0.913, 1.618)  # between keys, where a wrong tangent shows, and after the last
MOST_TAKES, MOST_POINTS = 3, 200


def points_of(node):
    """The step at which vertices were picked, and those in world space."""
    if not (mesh := kept(node.mesh)):
        return 1, np.empty((0, 3))
    vectors = kept(kept(mesh.skinned_position).values)
    step = len(vectors) // MOST_POINTS + 1
    points = np.array([tuple(vectors[at]) for at in range(0, len(vectors), step)], float).reshape(-1, 3)
    matrix = np.array(node.geometry_to_world) if mesh.skinned_is_local else np.eye(4, 3)
    return step, points @ matrix[:3] + matrix[3]


def snapshot(scene):
    """In the order of the file."""
    nodes = sorted(each(scene.nodes)[1:], key=lambda node: node.element_id)
    return np.array([node.node_to_world for node in nodes]).reshape(-1, 4, 3).swapaxes(1, 2), list(
        map(points_of, nodes)
    )


def read(path):
    scene = kept(ufbx.load_file(path, evaluate_skinning=True))
    poses = [(None, [0.0], [snapshot(scene)])]
    for stack in each(scene.anim_stacks)[:MOST_TAKES] if len(kept(scene.anim_values)) else []:
        times = [stack.time_begin + share * (stack.time_end - stack.time_begin or 1) for share in MOMENTS]
        scenes = [kept(ufbx.evaluate_scene(scene, kept(stack.anim), time, evaluate_skinning=True)) for time in times]
        poses.append((stack.name, times, list(map(snapshot, scenes))))
    return poses


with open(sys.argv[1], "wb") as answer:
    pickle.dump([read(path) for path in json.load(sys.stdin)], answer)
os._exit(0)
