"""Materials and textures that importers read in different ways."""

from collections import defaultdict
from collections.abc import Iterator

from ....progress import tracked
from ...materials import Material
from ...media import embedded_by_key
from ...media.paths import file_at
from ...properties import ZERO
from ...scene import Scene
from .. import Fault
from ..effects import Cure

_SEEN_AS_DIFFERENT = 0.05
_TRANSPARENCY = ("TransparentColor", "TransparencyFactor")


def opacity_faults(scene: Scene, target: str | None) -> Iterator[Fault]:
    return _sparing_namesakes(scene, list(_opacity_faults(scene)))


def metallic_materials(scene: Scene, target: str | None) -> Iterator[Fault]:
    return _sparing_namesakes(scene, list(_metallic_materials(scene)))


def _sparing_namesakes(scene: Scene, faults: list[Fault]) -> Iterator[Fault]:
    """A cure goes by the name, so it is only advice where another material of that name needs none, or another."""
    commands = {fault.node: fault.cure and fault.cure.options for fault in faults}
    needs: defaultdict[str, set[str]] = defaultdict(set)
    for material in scene.materials if faults else ():
        needs[material.name].add(repr(commands.get(material.node)))
    for fault in faults:
        assert fault.cure
        name, (property, value) = fault.cure.options.values()
        alone = Cure(f"set its {property} to {value} in the sidebar, since other materials have the same name")
        yield fault._replace(cure=alone) if len(needs[name]) > 1 else fault


def _opacity_faults(scene: Scene) -> Iterator[Fault]:
    for material in tracked([one for one in scene.materials if one.outgoing]):
        props, opacity = material.props, material.opacity
        factor, color = props.number("TransparencyFactor"), props.vector("TransparentColor", ZERO)
        in_sdk = 1 - factor * sum(color) / 3
        if (opacity == in_sdk == 1 and not color[0]) or not material.textures.keys().isdisjoint(_TRANSPARENCY):
            continue
        cure = _setting(material, "Opacity", round(opacity, 6) or 1, "Set Opacity")
        if opacity == 0:
            yield Fault("invisible-material", material.node, "its opacity is 0", cure=cure)
        elif factor in (0, 1) and "Opacity" not in props.own and color[0] >= 1:
            yield Fault("invisible-material/blender", material.node, "it states no opacity", cure=cure)
        elif abs(opacity - in_sdk) > _SEEN_AS_DIFFERENT:
            yield Fault("unclear-opacity", material.node, f"it can be read as {opacity:.2g} or {in_sdk:.2g}", cure=cure)


def _metallic_materials(scene: Scene) -> Iterator[Fault]:
    """Blender writes its own metalness as this factor."""
    for material in tracked([] if scene.settings.is_from_blender else scene.materials):
        props = material.props
        is_black = not any(props.vector("ReflectionColor", ZERO)) and "ReflectionColor" not in material.textures
        if props.node("ReflectionFactor") and (factor := props.number("ReflectionFactor")) >= 0.5 and is_black:
            cure = _setting(material, "ReflectionFactor", 0, "Remove Metalness")
            yield Fault("metallic-material", material.node, f"its reflection factor is {factor:g}", cure=cure)


def textures_by_name(scene: Scene, target: str | None) -> Iterator[Fault]:
    document = scene.document
    media = scene.media if document.path else []
    embedded = embedded_by_key(media)
    for medium in tracked([medium for medium in media if medium.key not in embedded]):
        paths = medium.search_paths
        if not file_at(document, paths, document.path) and medium.file_on_disk(document.path):
            text = f"it lies beside the file, and not at {paths[0] or paths[1]}"
            yield Fault("texture-by-name", medium.objects[-1].node, text, name=medium.file_name)


def _setting(material: Material, property: str, value: float, label: str) -> Cure:
    return Cure(label, "materials", {"name": material.name, "set": (property, f"{value:g}")})
