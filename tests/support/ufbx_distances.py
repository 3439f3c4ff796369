"""Pickles, for each two files in turn, how far apart ufbx puts their models and vertices in any take, in millimeters.

That is infinite if their models, faces, UVs, materials, images or takes differ.
"""

import json
import os
import pickle
import sys

import numpy as np
import ufbx
from ufbx_wrappers import each, kept

MOMENTS = int(os.environ.get("FBX_RAW_MOMENTS", 25))
GOLDEN = (5**0.5 - 1) / 2  # whose multiples fall evenly over a take, and between its keys


def array(wrapper):
    return np.array(kept(wrapper))


def look(scene):
    found = [(stack.name, stack.time_begin, stack.time_end) for stack in each(scene.anim_stacks)]
    for node in each(scene.nodes):
        found += node.name, node.parent and kept(node.parent).name, node.attrib_type
        for material in each(node.materials):
            textures = [kept(use.texture) for use in each(material.textures)]
            found += material.name, [texture.content or texture.relative_filename for texture in textures]
        if mesh := kept(node.mesh):
            arrays = (
                mesh.vertex_indices,
                mesh.face_material,
                kept(mesh.vertex_uv).values,
                kept(mesh.vertex_normal).values,
            )
            found += [array(one).tobytes() for one in arrays]
    return found


def points(scene):
    found = []
    for node in each(scene.nodes):
        found.append(np.array(node.node_to_world)[3:])
        if mesh := kept(node.mesh):
            matrix = np.array(node.geometry_to_world) if mesh.skinned_is_local else np.eye(4, 3)
            found.append(array(kept(mesh.skinned_position).values).reshape(-1, 3) @ matrix[:3] + matrix[3])
    return np.nan_to_num(np.concatenate(found))


def poses(scene, keyed):
    yield points(scene)
    for stack in each(scene.anim_stacks) if keyed else []:
        for share in np.arange(MOMENTS) * GOLDEN % 1 * 1.1 - 0.05:
            time = min(keyed) + share * (max(keyed) - min(keyed) or 1)
            yield points(kept(ufbx.evaluate_scene(scene, kept(stack.anim), time, evaluate_skinning=True)))


def distance(*paths):
    old, new = (kept(ufbx.load_file(path, evaluate_skinning=True)) for path in paths)
    if look(old) != look(new):
        return np.inf
    keyed = [time for curve in each(old.anim_curves) for time in (curve.min_time, curve.max_time)]
    longest = max(
        np.linalg.norm(one - other, axis=1).max()
        for one, other in zip(poses(old, keyed), poses(new, keyed), strict=True)
    )
    return float(longest * kept(old.settings).unit_meters * 1000)


paths = json.load(sys.stdin)
with open(sys.argv[1], "wb") as answer:
    pickle.dump(list(map(distance, paths[::2], paths[1::2])), answer)
os._exit(0)
