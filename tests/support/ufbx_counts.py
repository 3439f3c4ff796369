"""Pickles what ufbx counts in each file."""

import json
import os
import pickle
import sys

import ufbx
from ufbx_wrappers import each, kept


def counts(path):
    scene = kept(ufbx.load_file(path))
    nodes = each(scene.nodes)
    drawn = [kept(node.mesh) for node in nodes if kept(node.mesh)]
    return {
        "triangles": sum(mesh.num_triangles for mesh in drawn),
        "vertices": sum(mesh.num_vertices for mesh in drawn),
        "meshes": len(drawn),
        "bones": sum(kept(node.bone) is not None for node in nodes),
        "blend_shapes": len(kept(scene.blend_channels)),
        "uv_sets": max((len(kept(mesh.uv_sets)) for mesh in drawn), default=0),
        "materials": len(kept(scene.materials)),
        "textures": len(kept(scene.texture_files)),
    }


with open(sys.argv[1], "wb") as answer:
    pickle.dump([counts(path) for path in json.load(sys.stdin)], answer)
os._exit(0)
