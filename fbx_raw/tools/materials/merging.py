"""Joining materials that are the same apart from their names."""

from collections.abc import Hashable

from ...progress import tracked
from ...scene.editing.renumbering import replace_materials
from ...scene.materials import Material
from ...scene.meaning import meant_children, meant_content, stable_text
from ...scene.media import embedded_by_key
from ...scene.media.paths import with_slashes
from ...scene.objects import SceneObject
from ...scene.properties import value_start
from ...scene.scene import Scene
from ...tree.display import some_names
from ...tree.node import Node

_NAMING = ("TextureName", "Media", "MoBuObjectFullName")  # these only repeat the name of an object
_DEEPEST = 20  # of a network of textures; one that goes deeper is a loop


def merge_alike(scene: Scene, materials: list[Material]) -> list[str]:
    """Of each group the one with the shortest name stays, as `Wood` does of `Wood.001`. Returns the notes."""
    scene.require_ids("merging materials")
    looks, groups = _Looks(scene), dict[Hashable, list[Material]]()
    for material in tracked(materials):
        groups.setdefault(looks.of(material), []).append(material)
    heirs: dict[Material, Material] = {}
    for group in groups.values():
        heir = min(group, key=lambda material: len(material.name))
        heirs |= {material: heir for material in group if material is not heir}
    replace_materials(heirs)
    joined: dict[Material, list[str]] = {}
    left = {material: None for material in heirs if material.models}
    for material in (one for one in heirs if one not in left):
        joined.setdefault(heirs[material], []).append(material.name)
    scene.delete([one for one in heirs if one not in left])
    notes = [f"joined {some_names(names)} into `{heir.name}`" for heir, names in joined.items()]
    if left:
        names = some_names([material.name for material in left])
        notes.append(f"kept {names}, since another model of the same mesh needs the slots apart")
    return notes or ["no two materials are the same"]


class _Looks:
    """A number for each object, which is the same for two that differ in nothing but names."""

    def __init__(self, scene: Scene) -> None:
        embedded = embedded_by_key(media := scene.media)
        # Of the videos that have one path, only one holds the embedded file.
        self._contents = {medium.holder: medium.content or embedded.get(medium.key) for medium in media}
        self._numbers: dict[Hashable, int] = {}
        self._known: dict[SceneObject, Hashable] = {}

    def of(self, one: SceneObject, depth: int = 0) -> Hashable:
        if one.kind == "Model" or depth > _DEEPEST:
            return one
        if one not in self._known:
            self._known[one] = one  # for a loop that leads back here
            self._known[one] = self._numbers.setdefault(self._look(one, depth + 1), len(self._numbers))
        return self._known[one]

    def _look(self, one: SceneObject, depth: int) -> Hashable:
        # A shader lists its materials, and a layer its tracks, so these are the links that run the other way.
        above = [self.of(user, depth) for user in one.users("Implementation")] + [*one.users("AnimationLayer")]
        inputs = [
            (link.properties, self.of(link.child, depth))
            for link in one.incoming
            if link.child and not (one.kind == "Implementation" and link.child.kind == "Material")
        ]
        inputs.sort(key=lambda entry: entry[0])  # the layers of a texture keep their order
        props = {name: value for name, value in one.props.items() if name not in _NAMING}
        others = [node for node in meant_children(one.node) if not value_start(node) and node.name != "Content"]
        stated = [_stated(node) for node in (*others, self._contents.get(one)) if node and node.name not in _NAMING]
        values = sorted((name, _comparable(value)) for name, value in props.items())
        return one.kind, one.subclass, tuple(above), tuple(inputs), tuple(values), tuple(stated)


def _stated(node: Node) -> Hashable:
    return node.name, _comparable(meant_content(node).values), tuple(map(_stated, node.children))


def _comparable(value: object) -> str:
    parts = value if isinstance(value, tuple) else () if value is None else (value,)
    return repr([with_slashes(stable_text(part)) for part in parts])
