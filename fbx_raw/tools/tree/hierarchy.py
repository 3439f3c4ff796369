"""The models, each below its parent, as an outliner shows them."""

from collections.abc import Iterator
from typing import Any

from ...escapes import printable
from ...scene.meshes import Mesh
from ...scene.models import Model
from ...scene.scene import Scene
from ...tool import Report
from ...tree.display import counted, first_few
from ...tree.node import Node

_MOST_MATERIALS_NAMED = 4


def hierarchy_report(scene: Scene, starts: list[Node] | None, depth: int | None) -> Report:
    """From the top, or from the models among `starts`. For JSON it is a flat list, since a chain can be long."""
    scene.top_down(models := scene.models)  # which refuses a loop
    chosen = set(starts or ())
    tops = (
        [one for one in models if not one.parent] if starts is None else [one for one in models if one.node in chosen]
    )
    triangles = {mesh: mesh.triangle_count for mesh in scene.meshes}
    entries, lines = [], []
    for model, level in _below(tops, depth):
        entries.append(entry := _entry(model, level, triangles))
        hidden = f"  ({counted(len(model.children), 'model')} below)" if level + 1 == depth and model.children else ""
        lines.append(printable(f"{'  ' * level}{model.name}: {_facts(entry)}{hidden}"))
    note = "" if models else "it has no models"
    return Report(lines, {"models": entries}, note, is_block=True, has_match=starts is None or bool(tops))


def _below(tops: list[Model], depth: int | None) -> Iterator[tuple[Model, int]]:
    waiting, seen = [(top, 0) for top in reversed(tops)], set()
    while waiting:
        model, level = waiting.pop()
        if model not in seen:
            seen.add(model)
            yield model, level
            waiting += [(child, level + 1) for child in reversed(model.children) if level + 1 != depth]


def _entry(model: Model, level: int, triangles: dict[Mesh, int]) -> dict[str, Any]:
    mesh, subclass = model.mesh, model.subclass
    return {
        "name": model.name,
        "path": model.node.path,
        "depth": level,
        "parent": model.parent and model.parent.name,
        "kind": "mesh"
        if mesh
        else "bone"
        if model.is_bone
        else "empty"
        if subclass in ("", "Null")
        else subclass.lower(),
        "triangles": triangles[mesh] if mesh else 0,
        "blend_shapes": len(mesh.blend_shapes) if mesh else 0,
        "is_skinned": bool(mesh and mesh.skins),
        "materials": [material.name for material in model.materials],
    }


def _facts(entry: dict[str, Any]) -> str:
    materials = first_few(entry["materials"], _MOST_MATERIALS_NAMED)
    facts = [
        entry["kind"],
        entry["triangles"] and counted(entry["triangles"], "triangle"),
        entry["is_skinned"] and "skinned",
        entry["blend_shapes"] and counted(entry["blend_shapes"], "blend shape"),
        materials and f"with {materials}",
    ]
    return ", ".join(filter(None, facts))
