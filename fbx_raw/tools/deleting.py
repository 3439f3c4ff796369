"""Deleting objects with their connections, and with whatever only they used."""

from collections.abc import Iterable

from ..progress import tracked
from ..scene.editing.definitions import count_objects
from ..scene.models import cited_id
from ..scene.network import Network
from ..scene.objects import FIRST_VERSION_WITH_IDS, Identity, is_object, name_position, subclass_of
from ..scene.skins import clusters_of
from ..tree.calls import recorded_edit
from ..tree.document import Document
from ..tree.journal import Change
from ..tree.node import Node
from .layers import remove_layer_elements
from .slots import close_gaps

# What is connected to these is only listed or steered by them, so they neither keep it nor take it along.
_REFERRING = (
    "Collection",
    "CollectionExclusive",
    "SelectionNode",
    "SelectionSet",
    "GroupSelection",
    "Container",
    "Constraint",
    "Implementation",
    "Pose",
)


def delete_node(node: Node) -> list[Change]:
    with recorded_edit(node.document, "Remove", ("remove", {"path": node.path})) as changes:
        delete(node.document, [node])
    return changes


def delete(document: Document, nodes: list[Node]) -> None:
    """A node that is no object goes alone, except that a take or a layer element goes from all that lists it."""
    chosen = set(nodes)
    by_name = (
        {take.name: take.nodes for take in document.scene.takes}
        if any(node.name in ("AnimationStack", "Take") for node in nodes)
        else {}
    )
    stacks = {name: [part for part in parts if part.name != "Take"] for name, parts in by_name.items()}
    # A take's entry stays while another stack has its name.
    gone = {name for name, parts in by_name.items() if chosen.issuperset(stacks[name] or parts[:1])}
    nodes = list(dict.fromkeys(nodes + [part for name in gone for part in by_name[name]]))
    objects = [node for node in nodes if is_object(node) and name_position(node) is not None]
    if objects:
        _delete_objects(Network(document), objects)
    remove_layer_elements(nodes)
    remove_alone(nodes)
    for active in document.scene.takes.active_nodes if gone else ():
        if active.values[-1] in gone:
            active.values[-1] = next(iter(document.scene.takes.names), "")


def remove_alone(nodes: list[Node]) -> None:
    for node in nodes:
        if node.exists:  # it may have gone with an earlier one
            node.remove()


def _delete_objects(network: Network, chosen: list[Node]) -> None:
    document, chosen = network.document, [node for node in chosen if node in network.graph.identities]
    doomed = _with_dependents(network, chosen)
    if any(node.name == "Model" and clusters_of(network, node) for node in doomed):
        from .weights import pass_on_weights  # which loads numpy

        spent = pass_on_weights(network, set(chosen), doomed)
        network = Network(document)
        doomed = _with_dependents(network, list(dict.fromkeys(chosen + spent)))
    graph = network.graph
    close_gaps(network, doomed)
    identities = {graph.identities[node] for node in doomed}
    if graph.has_twins:  # an identity that a surviving one shares is still in use
        identities -= {graph.identities[node] for node in network.objects if node not in doomed}
    doomed |= dict.fromkeys(_remove_pose_entries(network, doomed, identities))
    _pass_on_content(network, doomed)
    count_objects(document, doomed, -1)
    for node in tracked(list(doomed)):
        node.remove()
    for link in tracked(
        [
            link
            for node in doomed
            if graph.identities[node] in identities
            for link in graph.citing(graph.identities[node])
        ]
    ):
        if link.node.name == "Children" and link.node.exists:
            link.node.set([name for name in link.node.values if name not in identities])
        elif link.node.exists:
            link.node.remove()
    if document.version < FIRST_VERSION_WITH_IDS:
        for node in document.find_all("Takes/Take/*") + document.find_all("Relations/*"):
            if node.types[:1] == "S" and node.name not in ("FileName", "Comments") and node.values[0] in identities:
                node.remove()


def _with_dependents(network: Network, chosen: list[Node]) -> dict[Node, None]:
    doomed, waiting = dict.fromkeys(chosen), list(chosen)
    # How many reasons each object still has to stay, by the kind of reason. Counting down keeps this linear.
    reasons: dict[tuple[Node, str], set[Node]] = {}
    while waiting:
        node = waiting.pop()
        neighbours = [other for other, _ in network.children(node) + network.parents(node) if isinstance(other, Node)]
        for other in tracked(neighbours):
            for kind in () if other in doomed else _kinds_of_reason(other):
                if (other, kind) not in reasons:
                    reasons[other, kind] = set(_reasons_to_stay(network, other, kind))
                left = reasons[other, kind]
                if node in left:
                    left.remove(node)
                    if not left and other not in doomed:
                        doomed[other] = None
                        waiting.append(other)
    return doomed


def _kinds_of_reason(node: Node) -> tuple[str, ...]:
    """An object goes when all its reasons of any one kind have gone."""
    if node.name == "AnimationCurveNode":
        return "layer", "owner"
    if node.name == "Implementation" or subclass_of(node) in ("Cluster", "Skin"):
        return "owner", "member"  # a cluster is nothing without its bone, nor a skin without clusters
    return ("parent",) if node.name == "Model" else ("owner",)


def _reasons_to_stay(network: Network, node: Node, kind: str) -> Iterable[Node]:
    if kind == "parent":
        parent = network.parent_model(node)
        return [parent] if isinstance(parent, Node) else []
    ends = [
        other
        for other, _ in (network.children if kind == "member" else network.parents)(node)
        if isinstance(other, Node)
    ]
    if kind == "member":
        return [end for end in ends if end.name in ("Model", "Deformer", "Material")]
    if kind == "layer":
        return [end for end in ends if end.name == "AnimationLayer"]
    if node.name == "AnimationCurveNode":
        return [end for end in ends if end.name != "AnimationLayer"]
    owners = [end for end in ends if end.name not in _REFERRING and not end.name.startswith("MotionBuilder")]
    return ends if node.name == "BindingTable" else owners


def _remove_pose_entries(network: Network, doomed: dict[Node, None], identities: set[Identity]) -> list[Node]:
    """Returns the poses that would have none left."""
    emptied = []
    for pose in (node for node in network.graph.of_kind("Pose") if node not in doomed):
        entries = pose.find_all("PoseNode")
        gone = [entry for entry in entries if cited_id(entry) in identities]
        if gone and len(gone) == len(entries):
            emptied.append(pose)
        elif gone:
            for entry in gone:
                entry.remove()
            for count in pose.find_all("NbPoseNodes"):
                count.set([len(entries) - len(gone)])
    return emptied


def _pass_on_content(network: Network, doomed: dict[Node, None]) -> None:
    """Of the videos that have one path, only one holds the embedded file."""
    media = network.document.scene.media if any(node.name == "Video" for node in doomed) else []
    held = {medium.key for medium in media if medium.content and medium.objects[0].node not in doomed}
    lost = {
        medium.key: medium.content
        for medium in media
        if medium.objects[0].node in doomed and medium.key not in held and medium.content
    }
    for medium in media:
        if medium.holder and medium.holder.node not in doomed and (content := lost.pop(medium.key, None)):
            medium.set_content(content.values[0])
