"""Names that a program cannot keep, or gives a meaning to."""

import re
from collections.abc import Iterator
from functools import partial

from ....progress import tracked
from ...editing.copying import unused_name
from ...models import Model
from ...scene import Scene
from ...skeletons import skeletons_in
from .. import Fault
from ..effects import Ask, Cure

_UNDECODABLE = re.compile("[\udc80-\udcff]")
_COLLIDER = re.compile("UCX|UBX|USP|UCP|MCDCX")


def clashes(scene: Scene, target: str | None) -> Iterator[Fault]:
    """Unreal ignores letter case. Models that share an id as well are another fault."""
    by_name: dict[str, dict[object, Model]] = {}
    for model in tracked(scene.models):
        by_name.setdefault(model.name.lower(), {}).setdefault(model.id, model)
    groups = [list(group.values()) for name, group in by_name.items() if name and len(group) > 1]
    skeletons = skeletons_in(scene) if groups else {}
    skeleton_of = {bone: position for position, bones in enumerate(skeletons.values()) for bone in bones}
    taken = set(by_name)

    def number(model: Model) -> None:
        model.name = unused_name(model.name, lambda name: name.lower() in taken)
        taken.add(model.name.lower())

    for group in groups:
        # Other files' clips find a bone by its name, so bones keep theirs, and all those of the first skeleton.
        group.sort(key=lambda model: skeleton_of.get(model, len(skeletons)))
        seen = set()
        for model in group:
            place = skeleton_of.get(model, model), model.name
            if model is not group[0]:
                code = "bone-name-clash" if place in seen else "name-clash"
                yield Fault(code, model.node, f"another is called `{group[0].name}`", partial(number, model))
            seen.add(place)


def undecodable_names(scene: Scene, target: str | None) -> Iterator[Fault]:
    for one in scene.find_matching(_UNDECODABLE.search):
        if one.kind in ("Model", "Material", "AnimationStack"):
            yield Fault("name-encoding", one.node, "its name is in an old code page", cure=_renaming(one.name))


def collider_names(scene: Scene, target: str | None) -> Iterator[Fault]:
    for one in scene.find_matching(_COLLIDER.search):
        is_static = isinstance(one, Model) and one.mesh and not one.mesh.skins
        if is_static and not re.search(rf"(?<![A-Za-z])({_COLLIDER.pattern})(?![A-Za-z])", one.name):
            letters = _COLLIDER.findall(one.name)[0]
            yield Fault("collision-name", one.node, f"its name holds `{letters}`", cure=_renaming(one.name))


def _renaming(name: str) -> Cure:
    return Cure("Rename", "rename", {"old": name, "new": Ask("NEW"), "whole": True}, positional=2)
