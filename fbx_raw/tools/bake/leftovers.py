"""The roots that a push down could not clean, and why."""

from collections import defaultdict
from collections.abc import Mapping

from ...scene.objects import name_of, plain_text
from ...scene.space.root_transforms import Roots, are_near, are_uniform, are_unscaled
from ...scene.space.rotations import UNTURNED
from ...tree.node import Node

_MOST_NAMES = 5


def leftover_notes(roots: Roots, held: Mapping[Node, str], is_pushed: bool) -> list[str]:
    """`roots` are as the bake has left them. Without a push down, only a turn that the bake put there is named."""
    models, rotations, scalings = roots
    names = defaultdict(list)
    for model, is_unturned, is_unscaled, is_uniform, is_mirrored in zip(
        models,
        are_near(rotations, UNTURNED).tolist(),
        are_unscaled(scalings).tolist(),
        are_uniform(scalings).tolist(),
        (scalings.prod(1) < 0).tolist(),
        strict=True,
    ):
        left = []
        if not is_unturned and model.owner in held:
            left.append(("a rotation", held[model.owner]))
        elif not is_unturned and is_pushed and not model.is_aimed:
            left.append(("a rotation", "only a quarter or half turn that the roots share is pushed down"))
        if is_pushed and is_mirrored:
            left.append(("a mirroring scale", "a bake does not turn faces inside out; apply it before you export"))
        elif is_pushed and not is_unscaled:
            kind = "a scale that the roots share" if is_uniform else "a positive scale that is the same on all axes"
            left.append(("a scale", f"only {kind} is pushed down"))
        for leftover in left:
            names[leftover].append(plain_text(name_of(model.owner)))
    return [f"{what} stays on {some_names(listed)}, since {reason}" for (what, reason), listed in names.items()]


def some_names(names: list[str]) -> str:
    listed = ", ".join(names[:_MOST_NAMES])
    return f"{listed} and {len(names) - _MOST_NAMES:,} more" if len(names) > _MOST_NAMES else listed
