"""What a script's author gets wrong or does in passing: a mistake is refused, and changes nothing."""

from math import nan
from types import SimpleNamespace

import builder
import numpy as np
import pytest
from consistency import assert_in_step
from puppet import POINTS, puppet
from studio import studio

import fbx_raw
from fbx_raw import FbxError
from fbx_raw.scene import tables
from fbx_raw.tools.apply.recording import record


def opened(version=7400):
    return fbx_raw.loads(builder.to_binary(studio(version), version))


MISTAKES = {
    "scene.find(None)": "must be of type str",
    "scene.objects(type(hat))": "must be of type str",
    "scene.object_of(hat)": "must be of type Node",
    "scene.rename([hat])": "must be of type Mapping",
    "scene.rename({'Hat': 'Cap'})": "not str",
    "scene.rename({hat: 'Cap', stranger: 'Cap'})": "not in this scene",
    "scene.duplicate(None)": "not NoneType",
    "scene.duplicate(stranger)": "not in this scene",
    "scene.delete([hat, None])": "not NoneType",
    "scene.delete('Hat')": "not str",
    "scene.disconnect(stranger, None)": "not in this scene",
    "scene.disconnect(paint, 'Hat')": "not str",
    "scene.connect(hat, paint)": "give the child first",
    "scene.connect(paint, paint)": "own ancestor",
    "scene.connect(paint, hat, 3)": "must be of type str",
    "scene.create('Camera', 'Eye')": "no kind of object",
    "scene.create('model', 'Eye')": "no kind of object",
    "scene.create('Model', '')": "needs a name",
    "scene.create('Model', 'Eye', parent=paint)": "must be of type Model",
    "hat.parent = paint": "must be of type Model",
    "hat.props['Lcl Translation'] = nan, 0, 0": "finite",
    "hat.props.update({'Health': 1, 'Lcl Scaling': 2})": "takes 3 numbers",
    "hat.mesh.vertices = hat.mesh.vertices * nan": "finite",
    "hat.mesh.vertices = [[1, 2, 3], [4]]": "finite",
    "gone.world_matrix()": "has been removed",
    "walk.value(gone, 'Lcl Rotation', 0)": "has been removed",
    "walk.curve(stranger, 'Lcl Rotation', 'X')": "not in this scene",
    "walk.set_curve(hat, 'Lcl Rotation', 'X', [0, 1], [0, nan])": "finite|version 7000",
    "walk.set_curve(hat, 'Lcl Rotation', 'X', [0, 1e12], [0, 1])": "can count|version 7000",
    "walk.name = ''": "needs a name",
    "scene.takes.add('Hop', [0], [1])": "not list",
}


@pytest.mark.parametrize("version", [7400, 6100])
@pytest.mark.parametrize("line", MISTAKES)
def test_a_mistake_is_refused_and_changes_nothing(version, line):
    scene, other = opened(version).scene, opened(version).scene
    gone = scene.create("Model", "Gone")
    scene.document.undo()
    names = SimpleNamespace(scene=scene, hat=scene.find("Hat"), stranger=other.find("Hat"), gone=gone, nan=nan)
    names.paint, names.walk = scene.materials[0], scene.takes["Walk"]
    with pytest.raises(FbxError, match=MISTAKES[line]):
        exec(line, vars(names))
    assert not scene.document.changes and not other.document.changes


def test_the_mesh_of_an_old_file_does_not_stand_in_for_its_model():
    scene = opened(6100).scene
    mesh = scene.find("Hat").mesh
    for edit in scene.delete, scene.duplicate, lambda child: scene.connect(child, scene.find("Body")):
        with pytest.raises(FbxError, match="only a part of its model"):
            edit(mesh)


@pytest.mark.parametrize("version", [7400, 6100])
def test_weights_and_vertices_take_lists_that_fit_the_mesh(version):
    scene = fbx_raw.loads(builder.to_binary(puppet({"Body": {"Hips": [1.0, 0, 0.25, 0]}}, version), version)).scene
    (cluster,) = scene.skins[0].clusters
    for weights in None, (0, 1), ([4], [1]), ([-1], [1]), ([0], [nan]), ([0], [1], [2]), ([0, 1], [1]):
        with pytest.raises(FbxError):
            cluster.weights = weights
    assert not scene.document.changes
    cluster.weights, scene.meshes[0].vertices = ([3], [1]), (POINTS * 2).tolist()
    assert cluster.weights[0].tolist() == [3] and np.array_equal(scene.meshes[0].vertices, POINTS * 2)


def test_a_take_is_renamed_and_deleted_like_an_object_and_so_recorded(hero, tmp_path):
    again, walk = hero.copy(), hero.scene.takes["Walk"]
    hero.scene.rename({walk: "Trot", hero.scene.find("Hat"): "Cap"})
    walk.name = "Stroll"
    assert hero.scene.takes["Stroll"] == walk and "Walk" not in hero.scene.takes
    hero.scene.delete(walk)
    assert not walk.exists and "Stroll" not in hero.scene.takes and len(hero.steps) == 3
    text, left_out = record(hero)
    (tmp_path / "steps.toml").write_text(text)
    fbx_raw.apply(again, tmp_path / "steps.toml")
    assert not left_out and not fbx_raw.diff(again, hero)


def test_renaming_several_takes_at_once_is_left_out_of_a_recipe(hero):
    hero.scene.find("Hat").name = "Cap"
    hero.scene.rename({take: f"{take.name} 2" for take in hero.scene.takes})
    assert len(record(hero).left_out) == 1


@pytest.mark.parametrize("drops_tables", [False, True])
def test_a_deleted_object_does_not_see_the_connections_of_one_that_has_its_id_now(drops_tables):
    scene = opened(6100).scene
    hat = scene.find("Hat")
    if drops_tables:
        scene.document.add("Connections")
        hat.node.remove()
        scene.document.find("Objects").add("Model", ["Model::Hat", "Null"])
    else:
        scene.delete(hat)
        scene.create("Model", "Hat")
    assert scene.find("Hat").outgoing and not hat.outgoing


def test_disconnecting_keeps_a_model_in_the_scene_and_faces_on_their_material(hero):
    scene = hero.scene
    hat, spine, paint = scene.find("Hat"), scene.find("mixamorig:Spine"), scene.materials[0]
    scene.disconnect(spine, spine.parent)
    assert spine in scene.roots
    rust, gold = (scene.create("Material", name, parent=hat) for name in ("Rust", "Gold"))
    for element in hat.mesh.node.find_all("LayerElementMaterial"):
        element.remove()
    slots = hat.mesh.node.add("LayerElementMaterial", [0]).add("Materials", [2, 1, 0], "i")
    scene.disconnect(paint, hat)
    assert hat.materials == [rust, gold] and slots.values[0].tolist() == [1, 0, 0]
    assert scene.find("Body").materials == [paint]


@pytest.mark.parametrize("subclass", ["Camera", "Light"])
def test_a_created_camera_or_light_has_its_attribute(subclass):
    document = opened()
    assert [one.subclass for one in document.scene.create("Model", "New", subclass).inputs()] == [subclass]
    assert_in_step(document)


def test_a_loop_of_renames_and_deletions_reads_the_file_once(hero, monkeypatch):
    scene = hero.scene
    scene.delete(scene.create("Model", "First"))
    scene.find("Hat").name = "Cap"
    for reader in tables.ObjectTable, tables.ConnectionTable, tables.Citations:
        monkeypatch.setattr(reader, "__init__", None)
    ranks = scene._objects._ranks
    for model in scene.models:
        model.name += "_new"
        if model.mesh:
            model.mesh.name = model.name
    assert scene._objects._ranks is ranks
    scene.delete(scene.find("mixamorig:Spine_new"))
    monkeypatch.undo()
    assert_in_step(hero)


def test_a_scene_follows_its_document_through_a_repair_of_hidden_damage():
    data = bytearray(builder.to_binary(studio(), 7400))
    data[data.index(b"Vertices") + len(b"Vertices")] = ord("?")
    document = fbx_raw.loads(data)
    scene, old = document.scene, document.scene.read().find("Hat")
    fbx_raw.repair(document, salvage=True)
    assert not old.exists and not old.outgoing and document.scene is scene
    assert scene.create("Model", "Socket", parent=scene.find("Hat")).parent.exists


@pytest.mark.parametrize("version", [7400, 6100])
def test_a_first_material_is_assigned_to_all_faces(version):
    scene = fbx_raw.loads(builder.to_binary(puppet({"Body": {}}, version), version)).scene
    (mesh,) = scene.meshes
    for name in "Rust", "Gold":
        scene.create("Material", name, parent=mesh.models[0])
    assert [node.values[0].tolist() for node in mesh.node.find_all("LayerElementMaterial/Materials")] == [[0]]
    assert len(mesh.node.find_all("Layer/LayerElement/Type[LayerElementMaterial]")) == 1


def test_a_renamed_pose_is_followed_in_the_relations_of_an_old_file():
    document = opened(6100)
    (pose,) = document.scene.poses
    listed = document.add("Relations").add("Pose", [pose.full_name, "BindPose"])
    pose.name = "Rest"
    assert listed.values[0] == "Pose::Rest"
