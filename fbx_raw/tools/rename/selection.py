"""The objects and shapes that `kind` chooses, and giving them new names."""

from collections.abc import Callable, Mapping

from ...errors import NoMatchError
from ...progress import tracked
from ...scene.editing.renaming import inner_shapes, rename_inner_shapes
from ...scene.objects import SceneObject
from ...scene.scene import Scene
from ...tree.display import counted, some_names

# Names of these kinds repeat by design, from one mesh, take or model to the next.
_REPEATING_KINDS = ("Deformer", "NodeAttribute", "AnimationLayer", "AnimationCurveNode", "AnimationCurve")


class Selection:
    def __init__(self, scene: Scene, kind: str | None) -> None:
        self.scene, self._kind = scene, None if kind is None else kind.strip().lower()
        self._has_shapes = self._kind in (None, "blendshapechannel", "shape")

    def __contains__(self, one: SceneObject) -> bool:
        return one.kind != "SceneInfo" and self._kind in (None, one.kind.lower(), one.subclass.lower())

    def names(self) -> set[str]:
        names = {one.name for one in tracked(self.scene.objects()) if one in self}
        if self._has_shapes:
            names.update(name for shapes in inner_shapes(self.scene).values() for name in shapes)
        return names - {""}

    def replace(self, matches: Callable[[str], object], replaced: Callable[[str], str]) -> None:
        matching = self.scene.find_matching(matches)
        self.scene.rename({one: replaced(one.name) for one in matching if one.name and one in self})
        if self._has_shapes:
            rename_inner_shapes(self.scene, replaced)

    def rename_by_map(self, names: Mapping[str, str]) -> list[str]:
        """Returns the notes."""
        present = self.names()
        unmatched = [old for old in names if old not in present]
        if len(unmatched) == len(names):
            # As after an earlier run, or with the columns the wrong way round.
            if reached := [new for new in names.values() if new in present]:
                return [f"nothing has an old name, but the file has new ones already: {some_names(reached)}"]
            raise self.scene.document.error(_no_match(unmatched, present, self._kind), NoMatchError)
        chosen = {one: new for old, new in names.items() for one in self.scene.find_all(old) if one in self}
        refuse_collisions(self.scene, chosen)
        self.replace(names.__contains__, lambda name: names.get(name, name))
        share = f"{len(unmatched):,} of {counted(len(names), 'row')}"
        return [f"{share} matched nothing: {some_names(unmatched)}"] if unmatched else []


def refuse_collisions(scene: Scene, names: Mapping[SceneObject, str]) -> None:
    """Objects of one kind may not come to share a name. If they shared one before, they may keep doing so."""
    first_of: dict[tuple[str, str], SceneObject] = {}
    staying = [one for name in dict.fromkeys(names.values()) for one in scene.find_all(name) if one not in names]
    arriving = {(one.kind, name) for one, name in names.items()}
    for one in [*names, *staying]:
        key = one.kind, names.get(one, one.name)
        if key in arriving and one.kind not in _REPEATING_KINDS and one.subclass != "Shape":
            first = first_of.setdefault(key, one)
            if first.name != one.name:
                raise scene.document.error(f"`{first.name}` and `{one.name}` would both be called `{key[1]}`")


def _no_match(wanted: list[str], present: set[str], kind: str | None) -> str:
    endings = tuple(name.lower() for name in wanted)
    near = min((name for name in present if name.lower().endswith(endings)), default=None)
    hint = f"; names are whole and their case counts, and it has `{near}`" if near else ""
    return f"no object{f' of the kind `{kind}`' if kind else ''} is called {some_names(wanted)}{hint}"
