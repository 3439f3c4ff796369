"""Pickles, by the name of each mesh's model, its points in the world and the material of each of its faces."""

import json
import os
import pickle
import sys

import numpy as np
import ufbx
from ufbx_wrappers import each, kept


def described(node):
    mesh, names = kept(node.mesh), [material.name for material in each(node.materials)]
    points = np.array([tuple(point) for point in kept(kept(mesh.skinned_position).values)]).reshape(-1, 3)
    if mesh.skinned_is_local:
        matrix = np.array([tuple(column) for column in node.geometry_to_world])
        points = points @ matrix[:3] + matrix[3]
    return {"points": points, "faces": [names[slot] for slot in kept(mesh.face_material) if slot < len(names)]}


def read(path):
    scene = kept(ufbx.load_file(path, evaluate_skinning=True))
    return {node.name: described(node) for node in each(scene.nodes) if kept(node.mesh)}


with open(sys.argv[1], "wb") as answer:
    pickle.dump([read(path) for path in json.load(sys.stdin)], answer)
os._exit(0)
