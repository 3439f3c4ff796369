"""Whether a document's connections, poses and `Definitions` agree with its objects."""

from fbx_raw.scene.objects import TOP_IDS
from fbx_raw.scene.scene import Scene


def object_names(document, kind):
    nodes = document.find_all(f"Objects/{kind}")
    return [next((value for value in node.values if isinstance(value, str)), "").split("::", 1)[-1] for node in nodes]


def missing_ids(document):
    """The ids that connections cite and no object has, by a reading that has followed no edit."""
    scene = Scene(document)
    cited = {end for connection in scene.connections for end in (connection.child_id, connection.parent_id)}
    return cited - {*(one.id for one in scene.objects()), *TOP_IDS}


def assert_in_step(document):
    assert not missing_ids(document)
    ids = {one.id for one in Scene(document).objects()}
    assert all(node.values[0] in ids for node in document.find_all("**/PoseNode/Node"))
    counts = {entry.values[0]: entry.children[0].values[0] for entry in document.find_all("Definitions/ObjectType")}
    assert counts == {kind: len(object_names(document, kind)) for kind in counts}
    assert document.find("Definitions/Count").values == [sum(counts.values())]
