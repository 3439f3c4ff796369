"""Deleting objects with their connections, and with whatever only they used."""

from collections.abc import Iterable

from ...errors import require
from ...progress import tracked
from ...tree.calls import NO_COMMAND, calls_of, recorded_edit
from ...tree.journal import Change
from ...tree.node import Node
from ..animation.takes import Take
from ..models import Model, Pose, cited_id
from ..objects import TOP_IDS, ObjectId, SceneObject, is_object
from ..scene import Scene
from .creating import add_connection, require_ends
from .definitions import count_objects
from .renumbering import close_slots, remove_layer_elements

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
_MOST_RECORDED = 100  # objects that go at once, and each become a step of a recipe


def delete(scene: Scene, given: Iterable[SceneObject | Take | Node]) -> list[Change]:
    """A node that is no object goes alone, except that a take or a layer element goes from all that lists it."""
    nodes = [node for one in given for node in _nodes_of(one)]
    if stranger := next((node for node in nodes if node.document is not scene.document), None):
        raise stranger.error("it is not in this scene")
    chosen, gone = set(nodes), {}
    for take in scene.takes if any(node.name in ("AnimationStack", "Take") for node in nodes) else ():
        # A take's entry stays while another stack has its name.
        if chosen.issuperset([node for node in take.nodes if node.name != "Take"] or take.nodes[:1]):
            gone[take.name] = take.nodes
    is_own_call = 0 < len(nodes) <= _MOST_RECORDED and not calls_of(scene.document).is_in_call
    call = ("remove", {"paths": [node.path for node in nodes]}) if is_own_call else None
    nodes = list(dict.fromkeys(nodes + [node for take_nodes in gone.values() for node in take_nodes]))
    with recorded_edit(scene.document, "Remove", call) as changes:
        if objects := [one for node in nodes if is_object(node) and node.exists and (one := scene.object_of(node))]:
            _delete_objects(scene, objects)
        remove_layer_elements(nodes)
        _remove_alone(nodes)
        for active in scene.takes.active_nodes if gone else ():
            if active.values[-1] in gone:
                active.values[-1] = next(iter(scene.takes.names), "")
    return changes


def _nodes_of(given: SceneObject | Take | Node) -> list[Node]:
    if isinstance(given, Node):
        return [given]
    if isinstance(given, Take):  # its entry goes with its stacks
        return [node for node in given.nodes if node.name != "Take"] or given.nodes
    require(given, SceneObject, "what is deleted")
    given.require_own_node()
    return [given.node]


def disconnect(scene: Scene, child: SceneObject, parent: SceneObject | None, parent_property: str | None) -> None:
    """A model that loses its parent goes to the top, since importers leave out one that is connected to nothing."""
    require_ends(scene, child, parent, parent_property or "")
    if parent:
        between = scene.connections_between(child, parent)
    else:
        between = [connection for connection in child.outgoing if connection.parent_id in TOP_IDS]
    doomed = [connection for connection in between if parent_property in (None, connection.parent_property)]
    with recorded_edit(scene.document, "Disconnect", NO_COMMAND):
        if parent and doomed and doomed == between:
            close_slots([child], scene.object_of(parent.node))
        for connection in doomed:
            _remove_connection(connection.node, {child.id})
        if parent and doomed and scene.has_sections and isinstance(child, Model) and not child.parent_connection:
            add_connection(scene, child.id, None)


def _remove_alone(nodes: list[Node]) -> None:
    for node in nodes:
        if node.exists:  # it may have gone with an earlier one
            node.remove()


def _remove_connection(node: Node, child_ids: set[ObjectId]) -> None:
    if node.name == "Children" and node.exists:  # several in one, before version 6000
        node.set([name for name in node.values if name not in child_ids])
    else:
        _remove_alone([node])


def _delete_objects(scene: Scene, chosen: list[SceneObject]) -> None:
    doomed = _with_dependents(chosen)
    if any(isinstance(one, Model) and one.clusters for one in doomed):
        from .weights import pass_on_weights  # which loads numpy

        doomed = _with_dependents([*chosen, *pass_on_weights(scene, set(chosen), doomed)])
    close_slots(doomed)
    # An id that a surviving twin shares is still in use.
    ids = {one.id for one in doomed} - {one.id for twins in scene.twins for one in twins if one not in doomed}
    doomed |= dict.fromkeys(_remove_pose_entries(scene, doomed, ids))
    _pass_on_content(scene, doomed)
    connections = [connection for one in doomed if one.id in ids for connection in scene.connections_of(one.id)]
    count_objects(scene.document, [one.node for one in doomed], -1)
    for one in tracked(list(doomed)):
        one.node.remove()
    for connection in tracked(connections):
        _remove_connection(connection.node, ids)
    for node in () if scene.has_ids else scene.citing(ids, _lists_old_objects):
        if node.name not in ("Take", "Current", "FileName", "Comments") and node.values[0] in ids:
            node.remove()


def _lists_old_objects(node: Node) -> bool:
    return node.name in ("Takes", "Take", "Relations")


def _lists_posed_objects(node: Node) -> bool:
    return node.name in ("Objects", "Pose", "PoseNode")


def _with_dependents(chosen: list[SceneObject]) -> dict[SceneObject, None]:
    doomed = dict.fromkeys(chosen)
    waiting = list(doomed)
    # The reasons that each object still has to stay, by the kind of reason. Counting down keeps this linear.
    reasons: dict[SceneObject, list[set[SceneObject]]] = {}
    while waiting:
        one = waiting.pop()
        for other in tracked(one.inputs() + one.users()):
            if other in doomed:
                continue
            if other not in reasons:
                reasons[other] = list(map(set, _reasons_to_stay(other)))
            for left in reasons[other]:
                if one in left:
                    left.remove(one)
                    if not left and other not in doomed:
                        doomed[other] = None
                        waiting.append(other)
    return doomed


def _reasons_to_stay(one: SceneObject) -> list[list[SceneObject]]:
    """An object goes when all in any one of these lists have gone."""
    if isinstance(one, Model):
        return [[parent]] if (parent := one.parent) else []
    users = one.users()
    if one.kind == "AnimationCurveNode":
        return [[user for user in users if (user.kind == "AnimationLayer") == is_layer] for is_layer in (True, False)]
    if one.kind != "BindingTable":
        users = [user for user in users if user.kind not in _REFERRING and not user.kind.startswith("MotionBuilder")]
    if one.kind == "Implementation" or one.subclass in ("Cluster", "Skin"):
        # A cluster is nothing without its bone, nor a skin without clusters.
        return [users, [member for member in one.inputs() if member.kind in ("Model", "Deformer", "Material")]]
    return [users]


def _remove_pose_entries(scene: Scene, doomed: dict[SceneObject, None], ids: set[ObjectId]) -> list[SceneObject]:
    """Returns the poses that would have none left."""
    by_pose: dict[SceneObject, set[Node]] = {}
    for node in scene.citing(ids, _lists_posed_objects) if scene.poses else ():
        entry, pose = node.parent, scene.object_of(node)
        if entry and isinstance(pose, Pose) and pose not in doomed and cited_id(entry) in ids:
            by_pose.setdefault(pose, set()).add(entry)
    emptied: list[SceneObject] = []
    for pose, gone in by_pose.items():
        entries = [node for node in pose.node.children if node.name == "PoseNode"]
        if len(gone) == len(entries):
            emptied.append(pose)
        else:
            _remove_alone([entry for entry in entries if entry in gone])
            for count in pose.node.find_all("NbPoseNodes"):
                count.set([len(entries) - len(gone)])
    return emptied


def _pass_on_content(scene: Scene, doomed: dict[SceneObject, None]) -> None:
    """Of the videos that have one path, only one holds the embedded file."""
    media = scene.media if any(one.kind == "Video" for one in doomed) else []
    held = {medium.key for medium in media if medium.content and medium.holder not in doomed}
    lost = {
        medium.key: medium.content
        for medium in media
        if medium.holder in doomed and medium.key not in held and medium.content
    }
    for medium in media:
        if medium.holder and medium.holder not in doomed and (content := lost.pop(medium.key, None)):
            medium.set_content(content.values[0])
