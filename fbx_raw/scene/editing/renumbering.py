"""What is known by its position has to be renumbered when one before it goes: slots, and a mesh's layer elements."""

from __future__ import annotations

from bisect import bisect_left
from collections import Counter
from collections.abc import Collection, Iterable, Mapping
from itertools import compress, zip_longest
from typing import TYPE_CHECKING, NamedTuple

from ...progress import tracked
from ...tree.node import Node
from ...tree.saving.drafts import snapshot
from ..materials import Material
from ..models import Model
from ..objects import SceneObject

if TYPE_CHECKING:
    from ...codec.arrays import Array

_UV = "LayerElementUV"
_MADE_FOR_UV = ("LayerElementTangent", "LayerElementBinormal")  # for the set in their own layer


def close_slots(doomed: Collection[SceneObject], only: SceneObject | None = None) -> None:
    """For the materials of models and the textures of layered textures, before these go from all, or `only` one."""
    slotted = [one for one in doomed if one.kind in ("Material", "Texture")]
    holders = [only] if only and slotted else [user for one in slotted for user in one.users()]
    meshes: dict[SceneObject, None] = {}
    for holder in dict.fromkeys(holder for holder in holders if holder not in doomed):
        if holder.kind == "LayeredTexture":
            stays = [layer not in doomed for layer in holder.inputs("Texture")]
            for node in (node for node in holder.node.children if node.name in ("BlendModes", "Alphas")):
                values = node.values[0].tolist() if node.array_shape else node.values
                if len(values) == len(stays):
                    node.set([value for value, is_kept in zip(values, stays, strict=True) if is_kept])
        elif isinstance(holder, Model):
            meshes |= dict.fromkeys(holder.geometries)
    for mesh in meshes:
        users = [mesh] if isinstance(mesh, Model) else mesh.users("Model")
        slots = {
            tuple(one not in doomed or only not in (None, user) for one in user.inputs("Material"))
            for user in users
            if user not in doomed
        }
        for node in mesh.node.find_all("LayerElementMaterial/Materials"):
            _renumber(node, [stays for stays in slots if any(stays)])


def _renumber(node: Node, slots: list[tuple[bool, ...]]) -> None:
    """The faces of a material that goes get the first one."""
    import numpy as np

    if not (slots and node.types == "i"):
        return
    results = [_with_slots(node.values[0], (np.cumsum(stays, dtype=np.int32) - 1) * stays) for stays in slots]
    if not all(np.array_equal(results[0], other) for other in results):
        raise node.error("models with other materials share this mesh, and their faces would change color")
    node.values[0] = results[0]


def replace_materials(heirs: Mapping[Material, Material]) -> None:
    """Give the users of each material its heir instead. Slots that then have the same material become one.

    No model gets a material twice, which importers read differently. So where another model of the same mesh needs
    two slots apart, they keep what they have.
    """
    models = {model: None for material in heirs for model in material.models}
    done: set[Model] = set()
    for model in tracked(list(models)):
        if model not in done:
            users = list(dict.fromkeys(model.mesh.models)) if model.mesh else [model]
            _replace_in_slots(users, heirs)
            done.update(users)


def _replace_in_slots(users: list[Model], heirs: Mapping[Material, Material]) -> None:
    """For all models of one mesh."""
    import numpy as np

    links = [[link for link in user.incoming if isinstance(link.child, Material)] for user in users]
    wanted = [[heirs.get(one, one) for one in user.materials] for user in users]
    columns = list(zip_longest(*wanted))
    numbers = {column: number for number, column in enumerate(dict.fromkeys(columns))}
    is_first = [columns.index(column) == slot for slot, column in enumerate(columns)]
    for own_links, materials in zip(links, wanted, strict=True):
        staying = Counter(compress(materials, is_first))
        for link, material, stays in zip(own_links, materials, is_first, strict=False):
            if not stays:
                link.node.remove()
            elif staying[material] == 1:
                link.node.values[link.id_positions[0]] = material.id
    new_slots = np.array([numbers[column] for column in columns], np.int32)
    for mesh in {mesh: None for user in users for mesh in user.geometries} if not all(is_first) else ():
        for node in mesh.node.find_all("LayerElementMaterial/Materials"):
            if node.types == "i":
                node.values[0] = _with_slots(node.values[0], new_slots)


def _with_slots(old: Array, new_slots: Array) -> Array:
    """A number that is no slot stays."""
    import numpy as np

    return np.where((old >= 0) & (old < new_slots.size), new_slots.take(old, mode="clip"), old)


class _Entry(NamedTuple):
    node: Node
    level: int  # which of the layers it is in
    kind: str
    number: Node


def remove_layer_elements(nodes: Iterable[Node]) -> None:
    """A mesh's layers cite its UV sets, colors and other elements by number, and importers stop at the first gap."""
    by_mesh: dict[Node, list[Node]] = {}
    for node in nodes:
        if _is_element(node) and node.parent and node.exists:
            by_mesh.setdefault(node.parent, []).append(node)
    for mesh, doomed in by_mesh.items():
        _remove(mesh, set(doomed))


def _is_element(node: Node) -> bool:
    return node.name.startswith("LayerElement") and node.types == "I"


def _remove(mesh: Node, doomed: set[Node]) -> None:
    layers, elements = mesh.find_all("Layer"), list(filter(_is_element, mesh.children))
    entries = [
        _Entry(node, level, kind.values[0], number)
        for level, layer in enumerate(layers)
        for node in layer.find_all("LayerElement")
        if (kind := node.find("Type")) and (number := node.find("TypedIndex")) and kind.types + number.types == "SI"
    ]
    bare = _vacated(entries, _freed(elements, doomed)).get(_UV, [])
    unused = {_cited(entry) for entry in entries if entry.kind in _MADE_FOR_UV and entry.level in bare}
    unused -= {_cited(entry) for entry in entries if entry.level not in bare}
    doomed |= {node for node in elements if (node.name, node.values[0]) in unused}
    freed = _freed(elements, doomed)
    vacated = _vacated(entries, freed) | dict.fromkeys(_MADE_FOR_UV, bare)
    for node in elements:
        if node in doomed:
            node.remove()
        else:
            node.values[0] -= bisect_left(freed.get(node.name, []), node.values[0])
    for entry in entries:
        numbers, levels = freed.get(entry.kind, []), vacated.get(entry.kind, [])
        if entry.number.values[0] in numbers or entry.level in levels:
            entry.node.remove()
            continue
        entry.number.values[0] -= bisect_left(numbers, entry.number.values[0])
        if steps := bisect_left(levels, entry.level):
            layers[entry.level - steps].add_drafts([snapshot(entry.node)])
            entry.node.remove()
    while len(layers) > 1 and not layers[-1].find("LayerElement"):
        layers.pop().remove()


def _cited(entry: _Entry) -> tuple[str, int]:
    return entry.kind, entry.number.values[0]


def _freed(elements: list[Node], doomed: set[Node]) -> dict[str, list[int]]:
    """By kind, the numbers that no element will have."""
    kept = {(node.name, node.values[0]) for node in elements if node not in doomed}
    return _by_kind({(node.name, node.values[0]) for node in doomed} - kept)


def _vacated(entries: list[_Entry], freed: dict[str, list[int]]) -> dict[str, list[int]]:
    """By kind, the layers that lose their only element of it."""
    kept = {(entry.kind, entry.level) for entry in entries if entry.number.values[0] not in freed.get(entry.kind, [])}
    return _by_kind({(entry.kind, entry.level) for entry in entries} - kept)


def _by_kind(pairs: set[tuple[str, int]]) -> dict[str, list[int]]:
    found: dict[str, list[int]] = {}
    for kind, number in sorted(pairs):
        found.setdefault(kind, []).append(number)
    return found
