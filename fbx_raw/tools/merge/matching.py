"""Which of a character's models, materials and blend shapes stand for those of a clip."""

from collections.abc import Callable, Collection, Iterator
from typing import NamedTuple, NoReturn, TypeAlias

from ...caching import cached_property
from ...scene.models import Model
from ...scene.objects import SceneObject, Slot, plain_text
from ...scene.scene import Scene
from ...scene.skeletons import find_hips
from ...tree.display import some_names

# From a clip's model to the character's.
Pairs: TypeAlias = dict[Model, Model]

_MOST_DIFFERENCES = 3


def short_name(name: str) -> str:
    """Without its namespace."""
    return plain_text(name).rpartition(":")[2]


class Shape(NamedTuple):
    """A blend shape of one mesh."""

    name: str
    mesh_name: str
    slots: list[Slot]  # the properties that can be animated for it; importers go by the first


class Rig:
    """The models of the character or of a clip."""

    def __init__(self, scene: Scene) -> None:
        self.scene = scene
        self.models = scene.top_down(scene.models)
        self.parents = {model: model.parent for model in self.models}
        self.names = {model: short_name(model.name) for model in self.models}
        self.bones = {model for model in self.models if model.acts_as_bone}
        self.by_name: dict[str, list[Model]] = {}
        for model, name in self.names.items():
            self.by_name.setdefault(name, []).append(model)

    def above(self, model: Model, matched: Collection[Model]) -> tuple[Model | None, list[Model]]:
        """The model's nearest ancestor among `matched`, and the models in between from the top down."""
        parent, between = self.parents[model], []
        while parent and parent not in matched:
            between.append(parent)
            parent = self.parents[parent]
        return parent, between[::-1]

    @cached_property
    def holders(self) -> set[Model]:
        """The models that have a bone below them."""
        found: set[Model] = set()
        for model in reversed(self.models):
            if (model in self.bones or model in found) and (parent := self.parents[model]):
                found.add(parent)
        return found

    @cached_property
    def weighted(self) -> set[Model]:
        """The bones that move vertices."""
        return {bone for bone in self.bones if any(cluster.node.find("Indexes") for cluster in bone.clusters)}

    @cached_property
    def limbs(self) -> set[Model]:
        """The models below the hips. Their positions are lengths, and those of the hips and above are places."""
        hips, found = find_hips(self.scene), set[Model]()
        for model, parent in self.parents.items():
            if parent in hips or parent in found:
                found.add(model)
        return found

    @cached_property
    def shapes(self) -> list[Shape]:
        found = []
        for mesh in self.scene.meshes:
            mesh_name = next((self.names[model] for model in mesh.models), "")
            for channel in mesh.shape_channels:
                name = channel.shape_name(channel.name)
                found.append(Shape(short_name(name), mesh_name, [(channel, "DeformPercent"), (mesh, name)]))
            inner = [node.values[0] for node in mesh.node.find_all("Shape") if node.types == "S"]  # in version 7100
            found += [Shape(short_name(name), mesh_name, [(mesh, name)]) for name in inner]
        return found


def matched_models(clip: Rig, character: Rig, is_placed_alike: Callable[[Model, Model], bool]) -> Pairs:
    """In the order of the clip's hierarchy. A different skeleton is refused."""
    pairs, used = Pairs(), set[Model]()
    for model in clip.models:
        if (twin := _twin_of(model, clip, character, pairs, used)) is None:
            continue
        if model not in clip.bones and twin not in character.bones:
            anchor = clip.above(model, pairs)[0]
            if character.above(twin, used)[0] is not (anchor and pairs[anchor]):
                continue
            # How an `Armature` is turned and scaled is its exporter's habit, and says nothing about the pose.
            if not anchor and model in clip.holders and not is_placed_alike(model, twin):
                continue
        pairs[model] = twin
        used.add(twin)
    if differences := list(_differences(clip, character, pairs, used)):
        more = "; and so on" if differences[_MOST_DIFFERENCES:] else ""
        refuse(clip, "; ".join(differences[:_MOST_DIFFERENCES]) + more)
    common = sum(model in clip.bones or twin in character.bones for model, twin in pairs.items())
    if 2 * common < min(len(clip.bones), len(character.bones)):
        refuse(clip, unshared_bones(clip, character, pairs))
    return pairs


def refuse(clip: Rig, differences: str) -> NoReturn:
    raise clip.scene.document.error(f"its skeleton is not the character's, and merge does not retarget: {differences}")


def unshared_bones(clip: Rig, character: Rig, pairs: Pairs) -> str:
    sides = ("the clip", clip, set(pairs)), ("the character", character, set(pairs.values()))
    parts = []
    for side, rig, matched in sides:
        if names := [model.name for model in rig.models if model in (rig.bones or rig.names) and model not in matched]:
            parts.append(f"only {side} has {some_names(names)}")
    return "; ".join(parts) or "the character has nothing of what the clip animates"


def _twin_of(model: Model, clip: Rig, character: Rig, pairs: Pairs, used: set[Model]) -> Model | None:
    name = clip.names[model]
    namesakes, rivals = character.by_name.get(name, []), clip.by_name[name]
    is_bone = model in clip.bones
    # A mesh is often named after the bone that it hangs on.
    found = [one for one in namesakes if (one in character.bones) == is_bone or not (one.mesh or model.mesh)]
    if len(found) == len(rivals) == 1:
        return found[0]
    anchor = clip.above(model, pairs)[0]
    found = [one for one in found if one not in used and character.above(one, used)[0] is (anchor and pairs[anchor])]
    found = [one for one in found if (one in character.bones) == is_bone] or found
    rival_names = {one.name for one in rivals if (one in clip.bones) == is_bone}
    found = [one for one in found if one.name == model.name] or [one for one in found if one.name not in rival_names]
    if found and is_bone and anchor not in clip.bones and found[0].name != model.name:
        for side, names in ("character", {one.name for one in found}), ("clip", rival_names):
            if len(names) > 1:
                cause = f"the {side} has several skeletons, with {some_names(sorted(names))}"
                raise clip.scene.document.error(f"{cause}; give the right one the same namespace in both files")
    return found[0] if found else None


def _differences(clip: Rig, character: Rig, pairs: Pairs, used: set[Model]) -> Iterator[str]:
    """Either side may have bones above or between those of the other, but not both in one place."""
    for model, twin in pairs.items():
        (anchor, extra), (twin_anchor, twin_extra) = clip.above(model, pairs), character.above(twin, used)
        counted = character.bones if anchor else character.weighted
        is_renamed = extra and not (clip.bones.isdisjoint(extra) or counted.isdisjoint(twin_extra))
        if is_renamed or twin_anchor is not (anchor and pairs[anchor]):
            theirs, ours = (f"`{one.name}`" if one else "nothing" for one in (model.parent, twin.parent))
            yield f"`{model.name}` is under {theirs} in the clip and under {ours} in the character"


def matched_parts(character: Rig, pairs: Pairs, owner: SceneObject) -> SceneObject | None:
    """For a material, or the attribute of a camera or light."""
    if owner.kind == "NodeAttribute":
        twins = (pairs[model] for model in owner.users() if isinstance(model, Model) and model in pairs)
        return next((one for twin in twins for one in twin.inputs(owner.kind, owner.subclass)), None)
    others = character.scene.materials if owner.kind == "Material" else []
    return next((one for one in others if short_name(one.name) == short_name(owner.name)), None)


def matched_shapes(clip: Rig, character: Rig) -> Iterator[tuple[Shape, list[Shape]]]:
    """Each of the clip's, with those that it drives. The meshes' names count only where shapes share a name."""
    ours, theirs = dict[str, list[Shape]](), dict[str, list[Shape]]()
    for rig, by_name in (character, ours), (clip, theirs):
        for shape in rig.shapes:
            by_name.setdefault(shape.name, []).append(shape)
    for name, shapes in theirs.items():
        driven: list[list[Shape]] = [[] for _ in shapes]
        for twin in ours.get(name, ()):
            same_mesh = [at for at, shape in enumerate(shapes) if shape.mesh_name == twin.mesh_name]
            driven[min(same_mesh or [0], key=lambda at: len(driven[at]))].append(twin)
        yield from zip(shapes, driven, strict=True)
