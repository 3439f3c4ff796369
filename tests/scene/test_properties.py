"""Reading and setting an object's properties, with its template behind them."""

import numpy as np
import pytest
from robot import robot

import fbx_raw
from fbx_raw import FbxError


@pytest.fixture
def scene(write):
    return fbx_raw.loads(write(robot())).scene


def test_a_value_is_the_objects_own_else_the_templates_else_the_usual(scene):
    props = scene.find("Robot").props
    assert (props["Lcl Translation"], props["InheritType"]) == ((0, 1.5, 0), 1)
    assert (props["Lcl Scaling"], props["Show"]) == ((1, 1, 1), 1) and "Show" not in props.own
    assert props["PreRotation"] == (0, 0, 0) and props.node("PreRotation") is None
    assert props.get("Nothing") is None and "Nothing" not in props and list(props)[:3] == list(props.own)


def test_setting_a_default_gives_the_object_its_own_and_del_gives_it_back(scene):
    robot, arm, before = scene.find("Robot"), scene.find("Arm"), fbx_raw.dumps(scene.document)
    arm.props["Lcl Scaling"] = np.array([2, 2, 3], np.int32)
    assert arm.node.find("**/P[Lcl Scaling]").values == ["Lcl Scaling", "Lcl Scaling", "", "A", 2.0, 2.0, 3.0]
    assert robot.props["Lcl Scaling"] == (1, 1, 1) and len(scene.document.steps) == 1
    del arm.props["Lcl Scaling"]
    assert arm.props["Lcl Scaling"] == (1, 1, 1) and fbx_raw.dumps(scene.document) == before


@pytest.mark.parametrize(
    ("value", "stored"),
    [(100, "int"), (0.5, "double"), (True, "bool"), ("é", "KString"), ((1, 2, 3.5), "Vector3D")],
)
def test_a_new_property_is_a_custom_one_of_the_values_type(hero, value, stored):
    hero.scene.find("Hat").props["Health"] = value
    props = fbx_raw.loads(fbx_raw.dumps(hero)).scene.find("Hat").props
    assert props["Health"] == value and props.node("Health").values[1] == stored and "U" in props.node("Health").values


def test_a_standard_property_gets_its_type_without_a_template(hero):
    hero.scene.materials[0].props["DiffuseColor"] = 1, 0, 0
    assert hero.scene.materials[0].props.node("DiffuseColor").values[1] == "Color"


@pytest.mark.parametrize(
    ("name", "value"),
    [("Lcl Translation", 1), ("Lcl Scaling", (1, 2)), ("InheritType", 0.5), ("Show", "no"), ("New", [1, 2]), ("", 1)],
)
def test_a_value_that_does_not_fit_is_refused(scene, name, value):
    with pytest.raises(FbxError, match="Robot"):
        scene.find("Robot").props[name] = value
    assert not scene.document.changes


def test_raw_edits_of_the_object_and_of_the_template_show_at_once(scene):
    document, props = scene.document, scene.find("Robot").props
    assert props["Show"] == 1
    document.find("Definitions/**/P[Show]").values[4] = 0
    document.find("Definitions/**/P[RotationOrder]").values[0] = "Renamed"
    document.find("Objects/Model[Robot]/Properties70/P[Armed]").values[0] = "Loaded"
    assert (props["Show"], props["Renamed"], props["Loaded"], "Armed" in props) == (0, 0, 0, False)
    document.find("Definitions").remove()
    assert "Renamed" not in props
    while document.undo():
        pass
    assert props["Armed"] == 0 and "Loaded" not in props and props["Show"] == 1


def test_of_a_repeated_property_the_last_counts_and_setting_leaves_one(scene):
    robot = scene.find("Robot")
    robot.node.find("Properties70").add("P", ["InheritType", "enum", "", "", 2])
    assert robot.props["InheritType"] == 2
    robot.props["InheritType"] = 0
    assert [node.values[4] for node in robot.node.find_all("**/P[InheritType]")] == [0]
