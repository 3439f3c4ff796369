"""Pickles each file's world as ufbx evaluates it, in meters with Y up: at rest, and at three times of each take."""

import json
import os
import pickle
import sys

import numpy as np
import ufbx
from ufbx_wrappers import each, kept

MOMENTS = (0.137, 0.481, 0.913)  # between keys, where a wrong tangent shows
MOST_TAKES = 4


def rows(vectors):
    return np.array([tuple(vector)[:3] for vector in kept(vectors)], float).reshape(-1, 3)


def placed(points, matrix):
    return points @ matrix[:3] + matrix[3]


def unit_length(vectors):
    return vectors / np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), 1e-300)


def snapshot(scene, to_usual, meters):
    found = {"vertices": [], "others": [], "directions": []}
    for node in each(scene.nodes)[1:]:
        world, geometry = np.array(node.node_to_world), np.array(node.geometry_to_world)
        found["others"].append(world[3:])
        if node.camera or node.light:
            found["directions"].append(unit_length(world[:3]))
        for attribute in each(node.all_attribs):
            if isinstance(attribute, ufbx.Mesh):
                matrix = geometry if attribute.skinned_is_local else np.eye(4, 3)
                found["vertices"].append(placed(rows(kept(attribute.skinned_position).values), matrix))
                # ufbx works a deformed mesh's normals out from its vertices, so the stored ones say more.
                if abs(np.linalg.det(geometry[:3])) > 1e-30:
                    for layer, turn in (
                        (attribute.vertex_normal, np.linalg.inv(geometry[:3]).T),
                        (attribute.vertex_tangent, geometry[:3]),
                    ):
                        found["directions"].append(unit_length(rows(kept(layer).values)[:200] @ turn))
            elif isinstance(attribute, ufbx.NurbsCurve | ufbx.NurbsSurface | ufbx.LineCurve):
                found["others"].append(placed(rows(attribute.control_points), geometry))
    return {
        name: np.concatenate([np.empty((0, 3)), *parts]) @ to_usual.T * (1 if name == "directions" else meters)
        for name, parts in found.items()
    }


def read(path):
    scene = kept(ufbx.load_file(path, evaluate_skinning=True))
    settings = kept(scene.settings)
    axes = kept(settings.axes)
    to_usual = np.array([np.eye(4)[axis // 2, :3] * (-1) ** axis for axis in (axes.right, axes.up, axes.front)])
    to_usual = to_usual if np.linalg.det(to_usual) else np.eye(3)
    scenes = [scene]
    for stack in each(scene.anim_stacks)[:MOST_TAKES] if len(kept(scene.anim_curves)) else []:
        times = (stack.time_begin + share * (stack.time_end - stack.time_begin) for share in MOMENTS)
        scenes += [kept(ufbx.evaluate_scene(scene, kept(stack.anim), time, evaluate_skinning=True)) for time in times]
    return [snapshot(moment, to_usual, settings.unit_meters) for moment in scenes]


with open(sys.argv[1], "wb") as answer:
    pickle.dump([read(path) for path in json.load(sys.stdin)], answer)
os._exit(0)
