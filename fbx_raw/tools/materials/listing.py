"""Choosing materials by name, and saying what each looks like."""

from ...errors import NoMatchError
from ...progress import tracked
from ...scene.materials import Material
from ...scene.objects import SceneObject
from ...scene.scene import Scene
from ...tree.display import some_names
from ...tree.lookup.paths import names_matching
from . import MaterialInfo, Names


def named(scene: Scene, patterns: Names, optional: bool = False) -> list[Material]:
    """All, if there is no pattern. Unless `optional`, each pattern has to fit one."""
    if not scene.has_sections:
        raise scene.document.error(f"version {scene.document.version} is too old to have materials as objects")
    materials = scene.materials
    names, found = [material.name for material in materials], set[str]()
    for pattern in [patterns] if isinstance(patterns, str) else patterns or ():
        if not ((matches := names_matching(pattern, names)) or optional):
            raise scene.document.error(
                f"no material matches `{pattern}`; it has {some_names(names, 10) or 'none'}", NoMatchError
            )
        found.update(matches)
    return [material for material in materials if not patterns or material.name in found]


def listed(scene: Scene, patterns: Names) -> list[MaterialInfo]:
    materials, images = named(scene, patterns), _images_by_material(scene)
    return [
        MaterialInfo(
            material.name,
            material.color,
            material.opacity,
            images.get(material, {}),
            [model.name for model in material.models],
            material.node,
        )
        for material in tracked(materials)
    ]


def _images_by_material(scene: Scene) -> dict[Material, dict[str, list[str]]]:
    files = {texture: medium.file_name for medium in scene.media for texture in medium.textures}

    def images(texture: SceneObject) -> list[str]:
        """A texture that is made by a formula has only its own name."""
        layers = texture.inputs("Texture") if texture.kind == "LayeredTexture" else [texture]
        return [files.get(layer) or layer.name for layer in layers]

    return {one: {slot: images(texture) for slot, texture in one.textures.items()} for one in scene.materials}
