"""Scenes whose faces have materials."""

import scene_writer
from builder import N, block, leaf, prop


class Scene(scene_writer.Scene):
    def material(self, name, *models, **properties):
        parts = leaf("Version", "I", 102), leaf("ShadingModel", "S", "phong")
        number = self.add("Material", name, "", None, *parts, **properties)
        for model in models:
            self.connect(number, model)
        return number

    def texture(self, name, material, path, *content, feeds="DiffuseColor"):
        paths = leaf("FileName", "S", path), leaf("RelativeFilename", "S", path)
        names = leaf("TextureName", "S", f"Texture::{name}"), leaf("Media", "S", f"Video::{name}")
        texture = self.add("Texture", name, "", material, *names, *paths, feeds=feeds)
        self.add("Video", name, "Clip", texture, *paths, *(leaf("Content", "R", data) for data in content))

    def faces(self, slots, *names, parent=0, **properties):
        """A mesh with a triangle for each slot number, and a model of it for each name."""
        how = leaf("MappingInformationType", "S", "ByPolygon"), leaf("ReferenceInformationType", "S", "IndexToDirect")
        listed = block("LayerElement", leaf("Type", "S", "LayerElementMaterial"), leaf("TypedIndex", "I", 0))
        mesh = self.add(
            *("Geometry", names[0], "Mesh", None),
            leaf("Vertices", "d", [part for z in range(len(slots)) for part in (1, 1, z, 3, 1, z, 1, 5, z)]),
            leaf("PolygonVertexIndex", "i", [~at if at % 3 == 2 else at for at in range(3 * len(slots))]),
            leaf("GeometryVersion", "I", 124),
            N("LayerElementMaterial", "I", (0,), [leaf("Name", "S", ""), *how, leaf("Materials", "i", slots)]),
            N("Layer", "I", (0,), [leaf("Version", "I", 100), listed]),
        )
        models = [self.add("Model", name, "Mesh", parent, DefaultAttributeIndex=0, **properties) for name in names]
        for model in models:
            self.connect(mesh, model)
        return models

    @staticmethod
    def _property(name, value):
        if name.endswith("Color"):
            return prop(name, "Color", "DDD", *map(float, value), flags="A")
        if name.endswith("Factor") or name == "Opacity":
            return prop(name, "Number", "D", float(value), flags="A")
        return scene_writer.Scene._property(name, value)
