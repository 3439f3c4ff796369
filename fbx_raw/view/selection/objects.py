"""What the editors of models, meshes and materials show and change."""

from collections.abc import Sequence
from typing import NamedTuple

from ...errors import FbxError
from ...scene.materials import COLOR_SLOTS, Material
from ...scene.meshes import Mesh
from ...scene.models import Model
from ...scene.objects import SceneObject
from ...scene.properties import ONE, ZERO
from ...tree.display import counted
from ...tree.node import Node
from .curves import overriding_track
from .textures import TextureRow, texture_rows


class Control(NamedTuple):
    """Numbers that an editor shows in place."""

    action: str  # what Changes calls an edit
    properties: tuple[str, ...]  # those that a texture or a curve can override


CONTROLS = {
    "location": Control("Move", ("Lcl Translation",)),
    "rotation": Control("Rotate", ("Lcl Rotation",)),
    "scale": Control("Scale", ("Lcl Scaling",)),
    "color": Control("Set Color", COLOR_SLOTS),
    "opacity": Control("Set Opacity", ("TransparencyFactor", "TransparentColor", "Opacity")),
}


class Override(NamedTuple):
    """What stands in a property's place when the file is shown or played."""

    text: str
    icon: str
    node: Node


class Details(NamedTuple):
    """The part of an object's editor that may take a while to read."""

    overrides: dict[str, Override]  # by control
    counts: Sequence[str] = ()
    links: Sequence[Node] = ()  # a model's materials, or the models that use a mesh or a material
    textures: Sequence[TextureRow] = ()


def numbers_of(owner: SceneObject | None, control: str) -> Sequence[float]:
    """Empty if the object has no such control, or the file holds something else in its place."""
    name = CONTROLS[control].properties[0]
    try:
        if isinstance(owner, Model) and name.startswith("Lcl"):
            return owner.props.vector(name, ONE if control == "scale" else ZERO)
        if isinstance(owner, Material):
            return owner.color if control == "color" else [owner.opacity] if control == "opacity" else ()
    except FbxError:
        pass
    return ()


def set_numbers(owner: SceneObject, control: str, numbers: Sequence[float]) -> None:
    action, properties = CONTROLS[control]
    with owner.scene.document.edit(action):
        if not isinstance(owner, Material):
            owner.props[properties[0]] = numbers
        elif control == "color":
            owner.color = tuple(numbers)
        else:
            owner.opacity = numbers[0]


def override_of(owner: SceneObject, name: str) -> Override | None:
    if isinstance(owner, Material) and (texture := owner.textures.get(name)):
        return Override("A texture overrides it", "TEXTURE", texture.node)
    track = overriding_track(owner, name)
    return Override("A curve overrides it", "FCURVE", track.node) if track else None


def details_of(owner: SceneObject) -> Details:
    overrides = {
        control: override
        for control, (_, properties) in CONTROLS.items()
        for name in reversed(properties)
        if (override := override_of(owner, name))
    }
    if isinstance(owner, Model):
        materials = [material.node for material in dict.fromkeys(owner.materials)]
        return Details(overrides, _counts(owner.mesh) if owner.mesh else (), materials)
    users = [model.node for model in dict.fromkeys(owner.users("Model"))]
    if isinstance(owner, Mesh):
        return Details(overrides, _counts(owner), users)
    return Details(overrides, (), users if isinstance(owner, Material) else (), texture_rows(owner))


def _counts(mesh: Mesh) -> list[str]:
    bones = {cluster.bone for skin in mesh.skins for cluster in skin.clusters} - {None}
    return [
        counted(mesh.triangle_count, "triangle"),
        counted(mesh.face_count, "face"),
        "1 vertex" if mesh.vertex_count == 1 else f"{mesh.vertex_count:,} vertices",
        counted(len(mesh.uv_sets), "UV set"),
        counted(len(bones), "bone"),
        counted(len(mesh.blend_shapes), "shape"),
    ]
