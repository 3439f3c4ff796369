"""Objects that nothing uses, and meshes and images that are stored twice. Each function returns how many went."""

from collections.abc import Callable, Hashable, Iterable
from typing import TypeVar

from ...progress import tracked
from ...scene.editing.creating import redirect
from ...scene.materials import COLOR_SLOTS
from ...scene.meaning import digest_of, stable_text
from ...scene.media import Medium, slots_of
from ...scene.meshes import Mesh
from ...scene.models import Model
from ...scene.objects import SceneObject
from ...scene.properties import ONE, ZERO
from ...scene.scene import Scene
from ...scene.space.transforms import PIVOTS
from ...tree.node import Node

T = TypeVar("T")

# What means nothing by itself. A model shows without a connection, and Blender takes rest poses from any skin.
_PARTS = (
    "Geometry",
    "NodeAttribute",
    "Material",
    "Texture",
    "LayeredTexture",
    "Video",
    "AnimationLayer",
    "AnimationCurve",
)
_OFFSETS = dict.fromkeys(("GeometricTranslation", "GeometricRotation", *PIVOTS), ZERO) | {"GeometricScaling": ONE}


def remove_unused(scene: Scene) -> int:
    before, kept = len(scene.objects()), {one for group in scene.twins for one in group}
    unused = [one for kind in _PARTS for one in tracked(scene.objects(kind)) if _has_no_user(one)]
    unused += [one for one in scene.objects("Deformer") if one.subclass.startswith("BlendShape") and not one.outgoing]
    idle = [one for one in scene.objects("AnimationCurveNode") if _is_idle(one)]
    if idle and not any(take.tick_span.is_from_keys for take in scene.takes):
        unused += idle
    if not scene.objects("Geometry"):  # a library of materials
        unused = [one for one in unused if one.kind not in ("Material", "Texture", "LayeredTexture", "Video")]
    if any(one.kind == "Video" for one in unused):  # the SDK extracts it, and a texture then finds it by its name
        wanted = {medium.file_name for medium in scene.media if medium.textures and not medium.holder}
        kept.update(medium.holder for medium in scene.media if medium.holder and medium.file_name in wanted)
    if unused := [one for one in unused if one not in kept and not one.inputs("Deformer", "Skin")]:
        scene.delete(unused)
    return before - len(scene.objects())


def _has_no_user(one: SceneObject) -> bool:
    if one.kind == "Material":  # which is connected to its shader
        return all(link.parent and link.parent.kind == "Implementation" for link in one.outgoing)
    return not one.outgoing


def _is_idle(track: SceneObject) -> bool:
    """Whether it animates nothing."""
    return all(link.parent and link.parent.kind == "AnimationLayer" and link.is_plain for link in track.outgoing)


def share_meshes(scene: Scene) -> int:
    """Models with equal meshes become instances of one."""
    meshes = scene.meshes
    groups = [meshes] if len(meshes) > 1 and not scene.twins else []
    # From the quickest test to the slowest, so that little is decoded in vain.
    for key in _vertex_count, _use_of, lambda mesh: digest_of(mesh.vertices), lambda mesh: _all_below(mesh.node):
        groups = [alike for group in groups for alike in _repeated(group, key)]
    for first, *copies in groups:
        for link in [link for copy in copies for link in copy.outgoing]:
            redirect(link, child=first)
    if copies := [copy for group in groups for copy in group[1:]]:
        scene.delete(copies)
    return len(copies)


def _vertex_count(mesh: Mesh) -> int:
    return mesh.vertex_count


def _use_of(mesh: Mesh) -> Hashable:
    """Importers keep a model's materials with its mesh, as they do skins and blend shapes."""
    models = mesh.models
    if mesh.incoming or len(models) != len(mesh.outgoing) or not all(map(_can_be_instance, models)):
        return None
    return frozenset(tuple(model.materials) for model in models)


def _can_be_instance(model: Model) -> bool:
    """three.js moves a mesh by the offsets of its first model, and Blender gives each instance a node for its own."""
    has_offset = any(model.props.vector(name, usual) != usual for name, usual in _OFFSETS.items())
    return not (has_offset or len(model.geometries) > 1 or model.is_collider)


def _all_below(node: Node) -> Hashable:
    return tuple((child.name, *map(stable_text, child.values), _all_below(child)) for child in node.children)


def share_images(scene: Scene) -> int:
    """Textures with equal embedded images get one of them."""
    media = scene.media if len(scene.objects("Video")) > 1 and not scene.twins else []
    contents = {medium: content.values[0] for medium in tracked(media) if (content := medium.content)}
    # The SDK extracts all images into one folder, where different ones of one name replace each other.
    namesakes = _repeated(contents, lambda medium: medium.file_name.lower())
    unsure = {medium for group in namesakes if len(set(map(contents.get, group))) > 1 for medium in group}
    images = [medium for medium in contents if medium not in unsure and medium.file_name and _is_image(medium)]
    sorted_out = _repeated(images, lambda one: (len(contents[one]), _color_spaces(one)))
    groups = [alike for group in sorted_out for alike in _repeated(group, contents.get)]
    # A video without content stands for another that has its path.
    firsts = {medium.key: group[0] for group in groups for medium in group}
    copies = {medium: firsts[medium.key] for medium in media if firsts.get(medium.key, medium) is not medium}
    doomed = []
    for copy, first in copies.items():
        copy.set_paths(first.path, first.relative_path)
        if copy.holder and _is_image(copy):
            for link in copy.holder.outgoing:
                redirect(link, child=first.holder)
            for node in (node for texture in copy.textures for node in texture.node.find_all("Media")):
                node.set([first.objects[0].full_name], "S")
            doomed.append(copy.holder)
    if doomed:
        scene.delete(doomed)
    return sum(copy in contents for copy in copies)


def _color_spaces(medium: Medium) -> frozenset[bool]:
    """Whether it serves as a color, as data, or as both. Blender's native importer gives an image only one of these."""
    slots = (slot for texture in medium.textures for _, slot in slots_of(texture))
    return frozenset(slot in COLOR_SLOTS or "emiss" in slot.lower() for slot in slots)


def _is_image(medium: Medium) -> bool:
    """Whether it is a still one that serves only textures."""
    video = medium.holder
    if not video or video.kind != "Video" or video.incoming or video.props.number("ImageSequence"):
        return False
    return bool(medium.textures) and len(video.outgoing) == len(medium.textures)


def _repeated(items: Iterable[T], key: Callable[[T], Hashable]) -> list[list[T]]:
    """The groups of two or more that have one key. An empty key is like no other."""
    groups: dict[Hashable, list[T]] = {}
    for item in tracked(list(items)):
        groups.setdefault(key(item), []).append(item)
    return [group for found, group in groups.items() if found and len(group) > 1]
