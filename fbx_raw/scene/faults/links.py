"""Objects that nothing connects, and chains of objects that lack a link which an importer follows without asking."""

from collections.abc import Iterator
from functools import partial

from ...progress import tracked
from ..editing.creating import add_connection
from ..meshes import Mesh
from ..models import Model
from ..objects import TOP_IDS, SceneObject
from ..scene import Scene
from . import Fault

_NOUNS = {
    "Skin": "skin",
    "Cluster": "set of weights",
    "BlendShape": "blend shape deformer",
    "BlendShapeChannel": "blend shape slider",
    "Mesh": "mesh",
    "Texture": "texture",
    "LayeredTexture": "layered texture",
}


def unconnected_faults(scene: Scene) -> Iterator[Fault]:
    for model in tracked(scene.models):
        if (above := model.parent_connection) and (above.parent or above.parent_id in TOP_IDS):
            continue
        adapt = partial(_put_at_top, model)
        if _holds_mesh_or_bone(model):
            case = "/skinned" if model.mesh and model.mesh.skins else ""  # Blender puts it under its armature
            yield Fault("unconnected-model" + case, model.node, "nothing connects it to the scene", adapt=adapt)
        if scene.has_ids and not (model.outgoing or model.incoming):
            yield Fault("unconnected-object", model.node, "this model has no connection at all", adapt=adapt)
    if not (scene.models or scene.meshes) and (section := scene.document.find("Objects")):
        yield Fault("no-model" if scene.connections else "no-model/connections", section, "it holds no model")
    unplaced = [mesh for mesh in scene.meshes if not mesh.models]
    for mesh in unplaced:
        if len(unplaced) == len(scene.meshes):
            yield Fault("unplaced-mesh/all", mesh.node, "no model shows it", adapt=partial(_place, mesh))
        else:
            yield Fault("unplaced-mesh", mesh.node, "no model shows it")


def chain_faults(scene: Scene) -> Iterator[Fault]:
    for mesh in tracked(scene.meshes):
        yield from _mesh_faults(mesh)
    for texture in tracked(scene.objects("Texture")):
        if not (texture.outgoing or texture.incoming):
            yield _useless("unconnected-object", texture, "has no connection at all")
    for layered in scene.objects("LayeredTexture"):
        if layered.users("Material") and not layered.incoming:
            yield _useless("unconnected-object", layered, "has no layers")
    for deformer in tracked(scene.objects("Deformer")):
        yield from _deformer_faults(deformer)
    yield from _take_faults(scene)


def _holds_mesh_or_bone(top: Model) -> bool:
    models = [top]
    for model in models:
        if model.mesh or model.is_bone:
            return True
        models += model.children
    return False


def _put_at_top(model: Model) -> str:
    if not model.parent_connection:
        add_connection(model.scene, model.id, None)
    return "put a model that nothing connected at the top of the scene"


def _place(mesh: Mesh) -> str:
    add_connection(mesh.scene, mesh.id, mesh.scene.create("Model", mesh.name or "Mesh", "Mesh").id)
    return "gave a model at the origin to a mesh that had none"


def _useless(code: str, one: SceneObject, text: str) -> Fault:
    noun = _NOUNS.get(one.subclass) or _NOUNS[one.kind]

    def remove() -> str:
        one.scene.delete([one])
        return f"removed a {noun} that {text}, and so did nothing"

    return Fault(code, one.node, f"this {noun} {text}", adapt=remove)


def _mesh_faults(mesh: Mesh) -> Iterator[Fault]:
    outgoing = mesh.outgoing
    if all(isinstance(link.parent, Model) for link in outgoing) and outgoing:
        return  # as nearly all are
    is_deformed = any(one.inputs("Deformer") for one in mesh.inputs("Deformer"))
    if not mesh.models:
        if outgoing or not mesh.incoming:
            yield _useless("unconnected-object", mesh, "belongs to no model")
        if is_deformed:
            yield _useless("unconnected-object/blender", mesh, "belongs to no model")
        return
    strays = [link.node for link in outgoing if link.is_plain and not isinstance(link.parent, Model)]

    def detach() -> str:
        for node in strays:
            node.remove()
        return "took a mesh out of a set or layer that only its model belongs in"

    text = "it is connected to something other than a model"
    if is_deformed and strays:
        yield Fault("stray-connection/blender", mesh.node, text, adapt=detach)
    if outgoing[0].node in strays:
        yield Fault("stray-connection", mesh.node, text, adapt=detach)


def _deformer_faults(deformer: SceneObject) -> Iterator[Fault]:
    subclass, outgoing, incoming = deformer.subclass, deformer.outgoing, deformer.incoming
    if (subclass == "Skin" and not outgoing) or (subclass == "BlendShape" and not (outgoing or incoming)):
        yield _useless("unconnected-object", deformer, "belongs to no mesh")
    elif subclass == "Cluster" and not outgoing and any(one.subclass[:4] == "Limb" for one in deformer.inputs("Model")):
        yield _useless("unconnected-object/blender", deformer, "belongs to no skin")
    elif subclass == "BlendShapeChannel" and deformer.users("Deformer") and not deformer.inputs("Geometry"):
        yield _useless("unconnected-object", deformer, "has no shape")
    elif subclass == "BlendShapeChannel" and deformer.inputs("AnimationCurveNode") and not _reaches_model(deformer):
        yield _useless("unconnected-object", deformer, "belongs to no mesh")
    if subclass in ("Skin", "BlendShape"):
        for link in incoming:
            if not link.child:
                yield Fault("dangling-connection/three.js", link.node, "a part of it is missing", link.node.remove)


def _reaches_model(channel: SceneObject) -> bool:
    return any(mesh.users("Model") for deformer in channel.users("Deformer") for mesh in deformer.users("Geometry"))


def _take_faults(scene: Scene) -> Iterator[Fault]:
    stacks, has_curves = scene.objects("AnimationStack"), bool(scene.objects("AnimationCurve"))
    for stack in stacks:
        incoming = stack.incoming
        if has_curves and not (incoming and incoming[0].child and incoming[0].child.kind == "AnimationLayer"):
            text = "its first member is no animation layer" if incoming else "it has no animation layer"
            yield Fault("incomplete-take", stack.node, text, partial(_lead_with_layer, stack))
        for sound in stack.inputs("AudioLayer"):
            yield Fault(
                "sound-in-take", stack.node, f"it has the sound track {sound.name}", adapt=partial(_mute, sound)
            )
    for track in tracked(scene.objects("AnimationCurveNode")) if has_curves else ():
        if not track.name:
            mend = partial(track.node.values.__setitem__, 1, "AnimCurveNode::Value")
            yield Fault("incomplete-take", track.node, "an animated value has no name", mend)


def _lead_with_layer(stack: SceneObject) -> None:
    scene = stack.scene
    if not stack.inputs("AnimationLayer"):
        scene.create("AnimationLayer", "BaseLayer", parent=stack)
    for link in stack.incoming:
        if link.child and link.child.kind != "AnimationLayer":
            link.node.remove()
            add_connection(scene, link.child_id, link.parent_id, *link.properties)


def _mute(sound: SceneObject) -> str:
    for stack in sound.users("AnimationStack"):
        sound.scene.disconnect(sound, stack)
    return "took a sound track out of its take; the sound stays in the file"
