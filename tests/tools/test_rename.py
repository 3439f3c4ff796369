"""Renaming objects, and what cites their names."""

import pytest
from consistency import assert_in_step, object_names
from puppet import puppet

from fbx_raw import FbxError, dumps, loads, rename


def test_whatever_cites_a_name_follows(hero):
    rename(hero, "mixamorig:", "")
    assert object_names(hero, "Model") == ["Body", "Hat", "Hips", "Spine"] and b"mixamorig" not in dumps(hero)
    rename(hero, r"^(s)kin$", r"\1carf", regex=True, kind="video")
    assert object_names(hero, "Texture")[0] == "skin" and hero.find("**/Media").values == ["Video::scarf"]
    assert_in_step(hero)


def test_names_may_collide_only_where_ids_tell_objects_apart(hero):
    if hero.version >= 7000:
        assert rename(hero, "Hat", "Body", kind="Model")
    else:
        with pytest.raises(FbxError, match="knows objects by name"):
            rename(hero, "Hat", "Body")
    with pytest.raises(FbxError, match="not valid"):
        rename(hero, "(", "", regex=True)


def test_skins_poses_and_the_switcher_follow_a_name_before_version_6():
    text = """; FBX 5.0.0 project file
Model: "Box" { Link: "Bone" { } Children: "Bone" }
Model: "Bone" { }
Poses: { Pose: "Bind" { PoseNode: { Node: "Bone" } } }
Switcher: { CameraIndexName: "Bone" }
"""
    rename(document := loads(text.encode()), "Bone", "Joint")
    assert dumps(document).decode() == text.replace("Bone", "Joint")


def test_a_shape_that_had_no_name_gets_one_without_harm_to_the_meshs_connections(write):
    document = loads(write(puppet(shapes=True)))
    channel = document.scene.meshes[0].shape_channels[0]
    for one in channel, *channel.shapes:
        one.node.values[1] = one.full_name.removesuffix(one.name)
    connections = [list(node.values) for node in document.find_all("Connections/C[OO]")]
    channel.name = "Grin"
    assert channel.shapes[-1].name == "Grin"
    assert [node.values for node in document.find_all("Connections/C[OO]")] == connections
