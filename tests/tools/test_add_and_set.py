"""Adding nodes and setting values by path."""

import pytest

from fbx_raw import add, set_value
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
