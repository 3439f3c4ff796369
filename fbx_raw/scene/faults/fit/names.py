"""Names that a program cannot keep, or gives a meaning to."""

import math
import re
from collections import defaultdict
from collections.abc import Iterator
from functools import partial

from ....progress import tracked
from ...animation.takes import Take
from ...editing.copying import unused_name
from ...meshes import BlendShapeChannel
from ...models import Model
from ...objects import SceneObject
from ...scene import Scene
from ...skeletons import skeletons_in
from ...space.decomposing import COLUMNS
from .. import Fault
from ..effects import Ask, Cure

_UNDECODABLE = re.compile("[\udc80-\udcff]")
_COLLIDER = re.compile("UCX|UBX|USP|UCP|MCDCX")
_OWN_NAMES = Cure("give the bones of each skeleton names of their own, in its clips too")


def clashes(scene: Scene, target: str | None) -> Iterator[Fault]:
    """Unreal ignores letter case. Models that share an id as well are another fault."""
    by_name: dict[str, dict[object, Model]] = {}
    for model in tracked(scene.models):
        by_name.setdefault(model.name.lower(), {}).setdefault(model.id, model)
    if not (groups := [list(group.values()) for name, group in by_name.items() if name and len(group) > 1]):
        return
    top_of = {bone: top for top, bones in skeletons_in(scene).items() for bone in bones}
    in_rigs, search_order, taken = set(scene.top_down(list(top_of))), _search_order(scene), set(by_name)

    def number(models: list[Model]) -> None:
        """All at the first call, since each renaming looks at every namesake."""
        names: dict[SceneObject | Take, str] = {}
        for model in filter(lambda one: one.exists, models):
            names[model] = unused_name(model.name, lambda name: name.lower() in taken)
            taken.add(names[model].lower())
        models.clear()
        scene.rename(names)

    for group in groups:
        # Other files' clips find a bone, or an empty above or on one, by its name. So a mesh is the first to give way.
        group.sort(key=lambda model: (model not in top_of, model not in in_rigs, bool(model.mesh)))
        codes, seen = _codes_in_three(sorted(group, key=search_order.__getitem__)), set()
        to_number, text = defaultdict[str, list[Model]](list), f"another is called `{group[0].name}`"
        for model in group:
            is_twin = (place := (top_of.get(model, model), model.name)) in seen
            code = "bone-name-clash" if is_twin else codes[model.name]
            if not is_twin and model in top_of and top_of[model] is not top_of[group[0]]:
                yield Fault(code, model.node, text, cure=_OWN_NAMES)  # which skeleton the clips mean is not known
            elif model is not group[0]:
                to_number[code].append(model)
                yield Fault(code, model.node, text, partial(number, to_number[code]))
            seen.add(place)


def _search_order(scene: Scene) -> dict[Model, int]:
    """three.js goes down each branch in turn. As keys of a JavaScript object, small ids come first, and in order."""
    below: defaultdict[Model | None, list[Model]] = defaultdict(list)
    small = {model: model.id for model in scene.models if isinstance(model.id, int) and 0 <= model.id < 2**32 - 1}
    for model in sorted(scene.models, key=lambda one: small.get(one, math.inf)):
        below[model.parent].append(model)
    order, waiting = defaultdict[Model, int](int), below[None][::-1]
    while waiting:
        order[model := waiting.pop()] = len(order)
        waiting += below[model][::-1]
    return order


def _codes_in_three(models: list[Model]) -> dict[str, str]:
    """By name. three.js gives the keys of all that have it to the first that it finds."""
    firsts: dict[str, Model] = {}
    codes = {model.name: "name-clash" for model in models}
    for model in models:
        if (first := firsts.setdefault(model.name, model)) is model:
            continue
        has_shape_keys = any(channel.tracks for channel in _shape_channels(model))
        if has_shape_keys and not _shape_channels(first):
            codes[model.name] = "name-clash/shapes"
        elif codes[model.name] == "name-clash" and (has_shape_keys or model.tracks.keys() & COLUMNS):
            codes[model.name] = "name-clash/animated"
    return codes


def _shape_channels(model: Model) -> list[BlendShapeChannel]:
    return mesh.shape_channels if (mesh := model.mesh) else []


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
