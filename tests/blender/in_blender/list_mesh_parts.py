"""For each file and importer, the names of the first mesh's UV sets, colors, shape keys and weighted groups."""

import bpy
from exchange import answer, request
from importers import IMPORTERS


def parts(path, importer):
    bpy.ops.wm.read_homefile(use_empty=True)
    importer(filepath=path)
    thing = next(thing for thing in bpy.data.objects if thing.type == "MESH")
    mesh = thing.data
    groups = {entry.group for vertex in mesh.vertices for entry in vertex.groups}
    return {
        "uv sets": mesh.uv_layers.keys(),
        "color sets": mesh.color_attributes.keys(),
        "shapes": mesh.shape_keys.key_blocks.keys()[1:] if mesh.shape_keys else [],
        "groups": sorted(thing.vertex_groups[group].name for group in groups),
        "totals": [round(sum(entry.weight for entry in vertex.groups), 5) for vertex in mesh.vertices],
    }


answer([[parts(path, importer) for importer in IMPORTERS.values()] for path in request])
