"""Taking a kind of data out of a scene, with all that refers to it."""

import re
from collections.abc import Callable, Sequence

from ...progress import tracked
from ...scene.media import slots_of
from ...scene.models import Model
from ...scene.objects import SceneObject
from ...scene.scene import Scene
from ...tree.display import some_names
from ...tree.node import Node

# Custom properties that 3ds Max and Maya give any object.
_NOBODYS = re.compile("MaxHandle|mr displacement .*|lockInfluenceWeights|currentUVSet")
_LISTING = ("Collection", "Selection", "GroupSelection", "Container", "MotionBuilder")  # how such kinds start


def in_dropping_order(kinds: Sequence[str]) -> list[str]:
    """UV sets from the last to the first, so that their positions hold. Nulls last, as other kinds can empty them."""

    def rank(kind: str) -> int:
        return -int(position[1]) if (position := re.fullmatch("uv:([0-9]{1,9})", kind)) else kind == "nulls"

    return sorted(dict.fromkeys(kinds), key=rank)


def drop(scene: Scene, kind: str) -> list[str]:
    """`kind` is as `parse_kinds` gives it. Returns notes."""
    if kind == "tangents":
        scene.delete(_elements(scene, "LayerElementTangent") + _elements(scene, "LayerElementBinormal"))
    elif kind == "colors":
        scene.delete(_elements(scene, "LayerElementColor"))
    elif kind == "animation":
        scene.delete([*scene.takes, *(one for one in scene.objects() if one.kind.startswith("Animation"))])
    elif kind == "cameras":
        _drop_attributes(scene, lambda one: one.subclass.startswith("Camera"))
    elif kind == "lights":
        _drop_attributes(scene, lambda one: one.subclass == "Light")
    elif kind == "nulls":
        return _drop_empty_nulls(scene)
    else:
        _drop_uv_set(scene, kind.removeprefix("uv:"))
    return []


def _elements(scene: Scene, name: str) -> list[Node]:
    return [node for geometry in tracked(scene.geometries) for node in geometry.node.find_all(name)]


def _drop_uv_set(scene: Scene, which: str) -> None:
    """By its name, or else its position from 1. A texture that is mapped by it goes too, as it would be misplaced."""
    sets = {mesh: mesh.uv_layers for mesh in tracked(scene.meshes)}
    is_name = any(which in own.values() for own in sets.values())
    doomed: list[Node | SceneObject] = []
    lost: dict[tuple[SceneObject, object], None] = {}  # models, each with the name of a set
    for mesh, own in sets.items():
        chosen = [node for at, node in enumerate(own, 1) if which == (own[node] if is_name else str(at))]
        left = {name for node, name in own.items() if node not in chosen}  # several sets can have one name
        lost |= {(model, own[node]): None for node in chosen if own[node] not in left for model in mesh.models}
        doomed += chosen
    for texture in scene.objects("Texture") if lost else ():
        models = [model for fed, _ in slots_of(texture) if fed.kind == "Material" for model in fed.users("Model")]
        if models and all((model, texture.props.get("UVSet")) in lost for model in models):
            doomed.append(texture)
    scene.delete(doomed)
    for user, gone in lost:
        if "currentUVSet" in user.props.own and user.props["currentUVSet"] == gone:  # Maya's
            del user.props["currentUVSet"]


def _drop_attributes(scene: Scene, is_of_kind: Callable[[SceneObject], bool]) -> None:
    """A model that carries or steers something else stays, as a null."""
    attributes = list(filter(is_of_kind, scene.objects("NodeAttribute")))
    chosen = {model for one in attributes for model in one.users("Model")} | set(filter(is_of_kind, scene.models))
    doomed = _leaves(scene, lambda model: model in chosen and not model.geometries)
    for model in scene.models:
        if model in chosen and model not in doomed and is_of_kind(model):
            model.node.values[-1] = "Null"
            scene.create("NodeAttribute", model.name, "Null", parent=model)
    names = {model.name for model in chosen}
    _delete_with_constraints(scene, [*doomed, *attributes])
    if (default := scene.settings.property_node("DefaultCamera")) and default.values[-1] in names:
        default.values[-1] = "Producer Perspective"


def _drop_empty_nulls(scene: Scene) -> list[str]:
    def is_empty(model: Model) -> bool:
        parts = [one for one in model.inputs() if one.kind in ("NodeAttribute", "Geometry")]
        return all(one.subclass in ("Null", "") for one in (model, *parts))

    empty = _leaves(scene, is_empty)
    # In a clip, one that moves may carry what is in the character's file.
    kept = {model: None for model in empty if _is_tagged(model) or model.is_animated()}
    _delete_with_constraints(scene, list(_leaves(scene, lambda model: model in empty and model not in kept)))
    names = some_names([one.name for one in kept])
    return [f"kept empty nulls that move, are sockets or have custom properties: {names}"] if kept else []


def _is_tagged(model: Model) -> bool:
    """Whether it is named as a socket, or has a custom property, as an engine's import script may look for."""
    if "socket" in model.name.lower():
        return True
    own = ((name, nodes[-1].values) for name, nodes in model.props.own.items() if not _NOBODYS.fullmatch(name))
    return any("U" in str(values[3:4]) and (name, values[-1]) != ("UDP3DSMAX", "") for name, values in own)


def _leaves(scene: Scene, qualifies: Callable[[Model], bool]) -> dict[Model, None]:
    """The models that qualify and that nothing needs, with no other model below them."""
    found: dict[Model, None] = {}
    for model in tracked(scene.top_down(scene.models)[::-1]):
        if qualifies(model) and not _is_needed(model) and all(child in found for child in model.children):
            found[model] = None
    return found


def _is_needed(model: Model) -> bool:
    """By a skin, as a target to aim at, or as a constraint's source."""
    links = (link for link in model.outgoing if link is not model.parent_connection)
    users = (link.parent for link in links if link.parent_property != "Constrained Object")
    return any(user and not user.kind.startswith(_LISTING) for user in users)


def _delete_with_constraints(scene: Scene, doomed: list[SceneObject]) -> None:
    scene.delete(doomed + [user for one in doomed for user in one.users("Constraint")])
