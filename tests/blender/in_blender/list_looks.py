"""For each importer and file: each mesh's points in the world and its faces' materials, and each material's look."""

import bpy
import numpy as np
from exchange import answer, request
from importers import IMPORTERS


def described(thing):
    matrix, names = np.array(thing.matrix_world), [slot.name for slot in thing.material_slots] or [""]
    points = np.array([vertex.co for vertex in thing.data.vertices]).reshape(-1, 3) @ matrix[:3, :3].T + matrix[:3, 3]
    return {"points": points.tolist(), "faces": [names[face.material_index] for face in thing.data.polygons]}


def look(material):
    inputs = next(node for node in material.node_tree.nodes if node.type == "BSDF_PRINCIPLED").inputs
    return [*inputs["Base Color"].default_value[:3], inputs["Alpha"].default_value]


def read(importer, path):
    bpy.data.batch_remove([*bpy.data.objects, *bpy.data.meshes, *bpy.data.materials, *bpy.data.actions])
    importer(filepath=path)
    bpy.context.view_layer.update()
    return {
        "meshes": {thing.name: described(thing) for thing in bpy.data.objects if thing.type == "MESH"},
        "materials": {material.name: look(material) for material in bpy.data.materials},
    }


answer({name: [read(importer, path) for path in request] for name, importer in IMPORTERS.items()})
