"""Prints, as a line of JSON for each file, what ufbx counts in it. Run as a script, since ufbx can crash."""

import json
import os
import sys

import ufbx
from ufbx_wrappers import each, kept


def counts(path):
    scene = kept(ufbx.load_file(path))
    nodes = each(scene.nodes)
    drawn = [kept(node.mesh) for node in nodes if node.mesh]
    return {
        "triangles": sum(mesh.num_triangles for mesh in drawn),
        "vertices": sum(mesh.num_vertices for mesh in drawn),
        "bones": sum(kept(node.bone) is not None for node in nodes),
        "blend_shapes": len(kept(scene.blend_channels)),
        "uv_sets": max((len(kept(mesh.uv_sets)) for mesh in drawn), default=0),
        "materials": len(kept(scene.materials)),
        "textures": len(kept(scene.texture_files)),
        "takes": {take.name: take.time_end - take.time_begin for take in each(scene.anim_stacks)},
    }


if __name__ == "__main__":
    for path in sys.argv[1:]:
        print(json.dumps(counts(path)), flush=True)
    os._exit(0)
