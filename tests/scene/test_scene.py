"""The scene's objects and connections, and how they follow edits."""

from contextlib import suppress

import builder
import numpy as np
import pytest
from consistency import assert_in_step
from hypothesis import given, settings
from hypothesis import strategies as st
from puppet import POINTS, puppet
from studio import studio

import fbx_raw
from fbx_raw import FbxError
from fbx_raw.progress import listener
from fbx_raw.scene import tables
from fbx_raw.scene.scene import Scene


def described(scene):
    def ends(connections):
        return [
            (one.node, one.child and one.child.node, one.parent and one.parent.node, one.parent_property)
            for one in connections
        ]

    return [
        (
            one.node,
            type(one),
            one.id,
            ends(one.incoming),
            ends(one.outgoing),
            dict(one.props),
            scene.find(one.name).node,
        )
        for one in scene.objects()
    ], [[twin.node for twin in group] for group in scene.twins]


def test_it_reads_the_same_scene_from_either_version(hero):
    scene = hero.scene
    hips, spine = scene.find("mixamorig:Hips", kind="Model"), scene.find("mixamorig:Spine")
    assert (hips.kind, hips.subclass, hips.is_bone, hips.parent, hips.children) == (
        "Model",
        "LimbNode",
        True,
        None,
        [spine],
    )
    assert spine.parent is hips and scene.with_id(hips.id) is scene.object_of(hips.node) is hips
    assert [model.name for model in scene.roots] == ["Body", "Hat", "mixamorig:Hips"]
    assert [(mesh.name, mesh.kind, mesh.models) for mesh in scene.meshes] == [
        (name, "Geometry", [scene.find(name)]) for name in ("Body", "Hat")
    ]
    assert scene.meshes[0] is scene.find("Body").mesh and hips.mesh is None
    assert scene.meshes[0].vertices.tolist() == [[0, 0, 0], [1, 0, 0], [0, 2, 3]]
    (paint,) = scene.materials
    assert scene.find("Hat").materials == [paint] and [model.name for model in paint.models] == ["Body", "Hat"]
    assert {slot: texture.name for slot, texture in paint.textures.items()} == {
        "DiffuseColor": "skin",
        "NormalMap": "bumps",
    }
    assert [one.name for one in scene.poses[0].entries.values()] == ["Body", hips.name, spine.name]
    assert scene.find("Nobody") is scene.find("Paint", kind="Model") is None
    assert scene.objects("Model", "LimbNode") == [hips, spine]


@pytest.mark.parametrize("version", [7400, 6100])
def test_skins_have_clusters_with_bones_and_weights(write, version):
    scene = fbx_raw.loads(write(puppet({"Body": {"Hips": [1.0, 0, 0.25, 0]}}, version), version)).scene
    (mesh,) = scene.meshes
    ((cluster,),) = (skin.clusters for skin in mesh.skins)
    assert cluster.bone.name == "Hips" and cluster.bone.clusters == [cluster] and cluster.skin is mesh.skins[0]
    assert [numbers.tolist() for numbers in cluster.weights] == [[0, 2], [1.0, 0.25]]
    cluster.weights, mesh.vertices = (np.array([1], np.int32), np.array([0.5])), POINTS * 2
    (saved,) = fbx_raw.loads(fbx_raw.dumps(scene.document)).scene.meshes
    assert [numbers.tolist() for numbers in saved.skins[0].clusters[0].weights] == [[1], [0.5]]
    assert np.array_equal(saved.vertices, POINTS * 2)
    with pytest.raises(FbxError, match="old shape"):
        mesh.vertices = POINTS[:2]


def test_a_created_object_is_connected_counted_and_one_undo_step(hero):
    scene, before = hero.scene, fbx_raw.dumps(hero)
    socket = scene.create("Model", "Socket", parent=scene.find("mixamorig:Spine"))
    assert_in_step(hero)
    saved = fbx_raw.loads(fbx_raw.dumps(hero)).scene.find("Socket")
    assert (saved.subclass, saved.parent.name, saved.id) == ("Null", "mixamorig:Spine", socket.id)
    hero.undo()
    assert not socket.exists and scene.find("Socket") is None and fbx_raw.dumps(hero) == before
    hero.redo()
    assert scene.find("Socket") is socket and socket.parent.children == [socket]


def test_a_model_has_one_parent_and_is_never_its_own_ancestor(hero):
    scene = hero.scene
    hat, hips, spine = map(scene.find, ["Hat", "mixamorig:Hips", "mixamorig:Spine"])
    hat.parent = spine
    assert spine.children == [hat] and len(hat.outgoing) == 1 and hat not in scene.roots
    for parent in hips, hat:
        with pytest.raises(FbxError, match="its own ancestor"):
            hips.parent = parent
    hat.parent = None
    assert hat in scene.roots and not spine.children
    with pytest.raises(FbxError, match="not in this scene"):
        hat.parent = hero.copy().scene.find("Body")


def test_a_new_id_is_none_that_a_connection_still_cites(write):
    document = fbx_raw.loads(write(studio()))
    document.scene.with_id(1).node.remove()
    assert not document.scene.create("Material", "New").outgoing


def test_additions_and_removals_never_have_the_file_read_again(hero, monkeypatch):
    scene = hero.scene
    parent = scene.roots[0]
    for table in tables.ObjectTable, tables.ConnectionTable:
        monkeypatch.setattr(table, "__init__", None)
    for number in range(30):
        parent = scene.create("Model", f"Bone {number}", "LimbNode", parent=parent)
        scene.connect(scene.materials[0], parent)
        assert scene.find(f"Bone {number}") is parent
    assert len(scene.top_down([parent])) == 31


def test_work_that_reads_or_edits_at_a_checkpoint_leaves_one_true_table(write):
    document = fbx_raw.loads(write(studio()))
    for number in range(600):
        document.scene.create("Model", f"Empty {number}")
    document = document.copy()
    scene, seen = document.scene, []

    def meanwhile(share):
        listener.set(None)
        seen.append(scene.create("Model", "Late"))

    token = listener.set(meanwhile)
    try:
        assert scene.models[-1] is seen[0]
    finally:
        listener.reset(token)
    assert described(scene) == described(Scene(document))


def _edit(document, action, first, second):
    scene = document.scene
    objects, connections = scene.objects(), document.find_all("Connections/*")
    one, other = (objects[number % len(objects)] for number in (first, second))
    connection = connections[first % len(connections)]
    if action == "remove":
        one.node.remove()
    elif action == "cut":
        connection.remove()
    elif action == "redirect":
        connection.values[1 + first % 2] = other.id
    elif action == "insert":
        connection.parent.add(connection.name, ["OO", one.id, other.id], index=second % len(connections))
    elif action == "twin":
        one.node.parent.add(one.kind, list(one.node.values), index=second % len(objects))
    elif action == "retype":
        one.node.name = other.kind
    elif action == "name":
        one.node.values[-2] = other.full_name
    elif action == "create":
        scene.create("Model", f"New {second}", parent=one if one.kind == "Model" else None)
    elif action == "connect":
        scene.connect(one, other, "Slot" if first % 2 else "")
    elif action == "property":
        one.props[f"Health {second % 2}"] = second
    elif action == "unset":
        for node in one.node.find_all("Properties*" if second % 2 else "Properties*/*")[:1]:
            node.remove()
    else:
        getattr(document, action)()


ACTIONS = "remove cut redirect insert twin retype name create connect property unset undo undo redo"


@settings(max_examples=120, derandomize=True, deadline=None)
@given(
    st.sampled_from([7400, 6100]),
    st.lists(st.tuples(st.sampled_from(ACTIONS.split()), st.integers(0, 40), st.integers(0, 40)), max_size=7),
)
def test_after_any_edits_it_says_what_a_fresh_reading_says(version, edits):
    document = fbx_raw.loads(builder.to_binary(studio(version), version))
    described(document.scene)
    for edit in edits:
        with suppress(FbxError):
            _edit(document, *edit)
        assert described(document.scene) == described(Scene(document))
