"""What to call an object in a report, where its id would say nothing."""

from ..caching import cached_property
from ..progress import tracked
from .models import Model
from .objects import SceneObject, plain_text
from .scene import Scene

_MOST_ANCESTORS = 4


class Titles:
    """It reads every object's name once and does not follow edits, so make one for each report."""

    def __init__(self, scene: Scene) -> None:
        self.scene = scene
        self._known: dict[tuple[SceneObject, int], str] = {}

    @cached_property
    def names(self) -> dict[SceneObject, tuple[str, str]]:
        """The kind and name of every object, in file order."""
        return {one: (one.kind, plain_text(one.name)) for one in tracked(self.scene.objects())}

    @cached_property
    def namesakes(self) -> dict[tuple[str, str], list[SceneObject]]:
        found: dict[tuple[str, str], list[SceneObject]] = {}
        for one, name in self.names.items():
            found.setdefault(name, []).append(one)
        return found

    def of(self, one: SceneObject, levels: int = _MOST_ANCESTORS) -> str:
        """`Model Cube`, and where that is not enough, what it belongs to. Namesakes in one place have one title."""
        if (one, levels) not in self._known:
            self._known[one, levels] = self._describe(one, levels)
        return self._known[one, levels]

    def grouped(self, objects: list[SceneObject]) -> dict[str, list[SceneObject]]:
        """By title."""
        groups: dict[str, list[SceneObject]] = {}
        for one in tracked(objects):
            groups.setdefault(self.of(one), []).append(one)
        return groups

    def _describe(self, one: SceneObject, levels: int) -> str:
        kind, name = self.names[one]
        if kind in ("AnimationCurve", "AnimationCurveNode") and levels and (title := self._animation(one, levels)):
            return title
        plain = f"{kind} {name}" if name else kind
        if not levels or (name and len(self.namesakes[kind, name]) == 1):
            return plain
        if isinstance(one, Model):
            parent = one.parent
            return f"Model {self.of(parent, levels - 1).removeprefix('Model').lstrip()}/{name}" if parent else plain
        owners = [self.of(user, levels - 1) for user in one.users()]
        return f"{plain} of {min(owners)}" if owners else plain

    def _animation(self, one: SceneObject, levels: int) -> str | None:
        """`Curve of Model Cube Lcl Translation X in Walk`."""
        channel = ""
        if one.kind == "AnimationCurve":
            holders = [(held.parent, held.parent_property) for held in one.outgoing if held.parent]
            if len(holders) != 1:
                return None
            one, channel = holders[0]
        targets, takes = [], []
        for connection in one.outgoing:
            user = connection.parent
            if user and user.kind == "AnimationLayer":
                takes.append(f" in {self._take(user)}")
            elif user:
                targets.append(f"{self.of(user, levels - 1)} {connection.parent_property}".rstrip())
        if not targets:
            return None
        target, take, axis = min(targets), min(takes, default=""), " " + channel.removeprefix("d|")
        return f"Curve of {target.removesuffix(axis)}{axis}{take}" if channel else f"Animation of {target}{take}"

    def _take(self, layer: SceneObject) -> str:
        """The layer is named only where its take has several."""
        stacks = layer.users()
        if stacks and all(len(stack.inputs("AnimationLayer")) == 1 for stack in stacks):
            return self.names[stacks[0]][1]
        return "/".join(self.names[one][1] for one in [*stacks[:1], layer])
