"""Removing objects, and what goes with them."""

import builder
import pytest
import robot
from consistency import assert_in_step, object_names
from studio import studio

from fbx_raw import FbxError, dumps, loads, remove, takes


def test_what_is_shared_stays_until_its_last_user_goes(hero):
    remove(hero, "Objects/Model[Hat]")
    assert object_names(hero, "Material") == ["Paint"] and "Hat" not in object_names(hero, "Geometry")
    remove(hero, "Objects/Model[Body]")
    assert not any(object_names(hero, kind) for kind in ("Material", "Texture", "Video", "Geometry"))
    assert hero.find("**/NbPoseNodes").values == [2]
    assert_in_step(hero)


def test_children_and_their_curves_go_with_a_parent(hero):
    remove(hero, "Objects/Model[mixamorig:Hips]")
    assert object_names(hero, "Model") == ["Body", "Hat"] and b"mixamorig" not in dumps(hero)
    assert len(takes(hero)) == 2 and not object_names(hero, "AnimationCurve*")
    assert_in_step(hero)
    hero.undo()
    assert dumps(hero) == hero.path.read_bytes()
    assert len(remove(hero, "Objects/Model[mixamorig:Hips]", raw=True)) == 1


def test_without_geometry_a_file_is_animation_only(write):
    document = loads(write(robot.robot()))
    remove(document, "Objects/Geometry", all=True)
    assert (
        not object_names(document, "Deformer")
        and object_names(document, "Model")
        and object_names(document, "AnimationCurve")
    )


def test_faces_keep_their_materials_when_another_goes():
    document = loads(builder.to_binary(studio()))
    for number in 901, 902:
        document.find("Objects").add("Material", [number, f"Material::M{number}", ""])
        document.find("Connections").add("C", ["OO", number, document.find("Objects/Model[Body]").values[0]])
    (layer,) = document.find("Objects/Geometry[Body]").add_text(
        "LayerElementMaterial: 0 { Materials: *4 { a: 2,1,0,2 } }"
    )
    remove(document, "Objects/Material[M901]")
    assert layer.children[0].values[0].tolist() == [1, 0, 0, 1]
    document.undo()
    document.find("Connections").add("C", ["OO", layer.parent.values[0], document.find("Objects/Model[Hat]").values[0]])
    with pytest.raises(FbxError, match="share this mesh"):
        remove(document, "Objects/Material[M901]")


def test_an_object_whose_id_is_no_id_can_be_deleted(doc):
    node = doc.find("Objects/Video")
    node.set([0.5, *node.values[1:]], "DSS")
    assert len(remove(doc, "Objects/Video")) == 1


def test_a_model_that_is_its_own_ancestor_can_be_removed(hero):
    hips, spine = hero.scene.objects("Model", "LimbNode")
    hips.parent_connection.node.values[2] = spine.id
    remove(hero, hips.node.path)
    assert object_names(hero, "Model") == ["Body", "Hat"]
