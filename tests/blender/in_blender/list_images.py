"""For each importer and file, the names of the images that arrive with their pixels."""

import os

import bpy
from exchange import answer, request
from importers import IMPORTERS


def read(importer, path):
    bpy.data.batch_remove([*bpy.data.objects, *bpy.data.materials, *bpy.data.images])
    importer(filepath=path)
    return sorted(os.path.basename(image.filepath) for image in bpy.data.images if image.size[0] > 1)


answer({name: [read(importer, path) for path in request] for name, importer in IMPORTERS.items()})
