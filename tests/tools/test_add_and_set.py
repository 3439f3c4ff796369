"""Adding nodes and setting values by path."""

import builder
import pytest
from robot import robot

from fbx_raw import FbxError, add, loads, set_value
from fbx_raw.errors import NoMatchError
from fbx_raw.scene.editing.copying import paste

CUBE, HEALTH = "Objects/Model[Cube]", 'P: "Health", "Number", "", "A+U", 7'


@pytest.mark.parametrize(
    "insert",
    [
        lambda doc: add(doc, f"{CUBE}/Properties70", HEALTH),
        lambda doc: add(doc, f"{CUBE}/Properties70", f"{HEALTH[:-1]}6\n{HEALTH}"),
        lambda doc: add(doc, CUBE, HEALTH),
        lambda doc: add(doc, CUBE, f"Properties70: {{ {HEALTH} }}\nCulling: 1"),
        lambda doc: paste(doc, doc.find(CUBE).read_text(f"{HEALTH}\nCulling: 1"), doc.find("**/P[Mood]"), False),
    ],
)
def test_an_added_property_replaces_the_one_of_its_name(doc, insert):
    insert(doc)
    assert [node.values[4:] for node in doc.find_all("**/P[Health]")] == [[7]]
    (holder,) = doc.find_all(f"{CUBE}/Properties70")
    assert doc.find("**/P[Health]").parent is holder


@pytest.mark.parametrize("step", ["P[Health]", "P[#1]", "P[#5]"])
def test_setting_a_property_stated_twice_leaves_one_answer(doc, step):
    doc.find(f"{CUBE}/Properties70").add_text(HEALTH)
    set_value(doc, f"{CUBE}/Properties70/{step}", 3)
    assert [node.values[4] for node in doc.find_all("**/P[Health]")] == [3]


def test_an_added_object_is_counted(hero):
    identity = "77, " if hero.version >= 7000 else ""
    add(hero, "Objects", f'Constraint: {identity}"Constraint::Aim", "Aim" {{ }}')
    assert hero.find("Definitions/ObjectType[Constraint]/Count").values == [1]


@pytest.mark.parametrize("tail", ["Properties70/P[Lcl Scaling]", "**/P[Lcl Scaling]", "*/*[Lcl Scaling]"])
def test_setting_what_only_the_template_has_gives_the_object_its_own(write, tail):
    document = loads(write(robot()))
    set_value(document, f"Objects/Model[Arm]/{tail}", 3, at=1)
    assert [model.props["Lcl Scaling"] for model in document.scene.models] == [(1, 1, 1), (1, 3, 1)]
    assert document.find("Definitions/**/P[Lcl Scaling]").values[4:] == [1, 1, 1] and len(document.steps) == 1


def test_defaults_count_among_several_matches_only_with_all(write):
    document, path = loads(write(robot())), "Objects/Model/Properties70/P[{}]".format
    set_value(document, path("InheritType"), 2)
    assert [model.props["InheritType"] for model in document.scene.models] == [2, 0]
    for name, cause in ("Show", "2 nodes match"), ("Nothing", "no node matches"):
        with pytest.raises(FbxError, match=cause):
            set_value(document, path(name), 0)
    assert len(document.changes) == 1
    set_value(document, path("InheritType"), 1, all=True)
    assert [model.props["InheritType"] for model in document.scene.models] == [1, 1]


def test_a_standard_property_can_be_set_in_a_file_without_templates(hero):
    set_value(hero, "Objects/Model[Hat]/*/*[Lcl Translation]", "0,2,0")
    assert hero.scene.find("Hat").world_matrix()[1, 3] == 2


def test_a_file_too_old_for_properties_has_no_default_to_set():
    """A recipe's `optional` passes over this kind of error."""
    document = loads(builder.to_binary([*builder.header(5000), builder.leaf("Model", "S", "Model::Cube")], 5000))
    with pytest.raises(NoMatchError):
        set_value(document, "Model[Cube]/*/P[Lcl Translation]", "1,2,3")
