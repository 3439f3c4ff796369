"""Pickles what ufbx makes of each file's meshes, by the name of their model."""

import json
import os
import pickle
import sys

import ufbx
from ufbx_wrappers import each, kept


def described(mesh):
    clusters = [cluster for skin in each(mesh.skin_deformers) for cluster in each(skin.clusters)]
    return {
        "points": [tuple(point) for point in kept(kept(mesh.skinned_position).values)],
        "weights": {
            kept(cluster.bone_node).name: dict(zip(kept(cluster.vertices), kept(cluster.weights), strict=True))
            for cluster in clusters
        },
        "uv sets": [(entry.name, kept(entry.vertex_tangent).exists) for entry in each(mesh.uv_sets)],
        "color sets": [entry.name for entry in each(mesh.color_sets)],
        "shapes": [
            (channel.name, kept(channel.target_shape).name)
            for deformer in each(mesh.blend_deformers)
            for channel in each(deformer.channels)
        ],
    }


def read(path):
    scene = kept(ufbx.load_file(path, evaluate_skinning=True))
    return {node.name: described(kept(node.mesh)) for node in each(scene.nodes) if kept(node.mesh)}


with open(sys.argv[1], "wb") as answer:
    pickle.dump([read(path) for path in json.load(sys.stdin)], answer)
os._exit(0)
