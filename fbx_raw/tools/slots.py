"""Some objects know what is connected to them by position, so those that stay have to be renumbered when one goes."""

from collections.abc import Collection

from ..scene.network import Network
from ..tree.node import Node


def close_gaps(network: Network, doomed: Collection[Node]) -> None:
    holders = {
        tie.other: None
        for node in doomed
        if node.name in ("Material", "Texture")
        for tie in network.parents(node)
        if isinstance(tie.other, Node) and tie.other not in doomed
    }
    meshes: dict[Node, None] = {}
    for holder in holders:
        if holder.name == "LayeredTexture":
            stays = [layer not in doomed for layer in network.ordered_children(holder)]
            for node in (node for node in holder.children if node.name in ("BlendModes", "Alphas")):
                values = node.values[0].tolist() if node.array_shape else node.values
                if len(values) == len(stays):
                    node.set([value for value, is_kept in zip(values, stays, strict=True) if is_kept])
        elif holder.name == "Model":  # which holds its own mesh before version 7000
            parts = (tie.other for tie in network.children(holder))
            meshes |= dict.fromkeys(
                [holder, *(part for part in parts if isinstance(part, Node) and part.name == "Geometry")]
            )
    for mesh in meshes:
        users = [mesh] if mesh.name == "Model" else [tie.other for tie in network.parents(mesh)]
        slots = {
            tuple(material not in doomed for material in network.ordered_children(user))
            for user in users
            if isinstance(user, Node) and user not in doomed
        }
        for node in mesh.find_all("LayerElementMaterial/Materials"):
            _renumber(node, [stays for stays in slots if any(stays)])


def _renumber(node: Node, slots: list[tuple[bool, ...]]) -> None:
    """The faces of a material that goes get the first one."""
    import numpy as np

    if not (slots and node.types == "i"):
        return
    old, results = node.values[0], []
    for stays in slots:
        new_slots = (np.cumsum(stays, dtype=np.int32) - 1) * stays
        results.append(np.where((old >= 0) & (old < len(stays)), new_slots.take(old, mode="clip"), old))
    if not all(np.array_equal(results[0], other) for other in results):
        raise node.error("models with other materials share this mesh, and their faces would change color")
    node.values[0] = results[0]
