"""Whether a document's connections, poses and `Definitions` agree with its objects."""

from fbx_raw.scene.graph import ROOTS, Graph
from fbx_raw.scene.objects import name_of


def object_names(document, kind):
    return [name_of(node) for node in document.find_all(f"Objects/{kind}")]


def assert_in_step(document):
    graph = Graph(document)
    assert graph.cited <= {*graph.objects, *ROOTS}
    assert all(node.values[0] in graph.objects for node in document.find_all("**/PoseNode/Node"))
    counts = {entry.values[0]: entry.children[0].values[0] for entry in document.find_all("Definitions/ObjectType")}
    assert counts == {kind: len(object_names(document, kind)) for kind in counts}
    assert document.find("Definitions/Count").values == [sum(counts.values())]
