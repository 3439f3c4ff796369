"""Selecting in the tree, the pages, and text that has to fit."""

import builder
import pytest
import robot
from hypothesis import given
from hypothesis import strategies as st
from viewing import opened, search, texts

from fbx_raw import fix
from fbx_raw.view.pages import ABOUT, counts_of
from fbx_raw.view.workspace import PAGES, Workspace
from fbx_raw.view.wrapping import cut, wrap


@pytest.fixture
def shown():
    """The robot, and a twin that shares its mesh and its material."""
    file = opened(builder.to_binary(robot.robot()))
    scene = file.document.scene
    scene.duplicate(scene.find("Robot")).name = "Twin"
    file.follow_edits()
    file.show_scene(True)
    return file


def rows_named(file, name):
    return [index for index, text in enumerate(texts(file)) if text.split()[0] == name]


def names(file):
    return [file.document.scene.object_of(node).name for node in file.selected]


def test_the_selection_stays_under_the_user_where_it_was_clicked(shown):
    scene, outline = shown.document.scene, shown.outline
    first, second = rows_named(shown, "Paint")
    shown.select_row(second)
    scene.find("Paint").props["Shininess"] = 3.0
    scene.create("Material", "Spare")
    shown.follow_edits()
    shown.go_to(shown.document.find("**/P[DiffuseColor]"))
    assert shown.outline.selected_index == second
    shown.go_to(shown.document.find("Objects/Video"))
    assert outline.selected_index == second + 2 and texts(shown)[second + 2] == "      Checker  [Image]"
    outline.toggle(outline.rows[first].item)
    assert len(rows_named(shown, "Checker")) == 2


def test_several_are_selected_one_by_one_or_as_a_range(shown):
    shown.select_row(0)
    shown.select_row(2, as_range=True)
    shown.select_row(4, extend=True)
    assert names(shown) == ["Robot", "Body", "Paint", "Arm"]
    shown.select_row(4, extend=True)
    shown.go_to(shown.document.find("Objects/Model[Twin]"), extend=True)
    shown.go_to(shown.document.find("Objects/Model[Robot]"), extend=True)
    assert names(shown) == ["Body", "Paint", "Twin"] and shown.selected_models == [shown.node]
    shown.show_scene(False)
    assert names(shown) == ["Body", "Paint", "Twin"] and len(shown.outline.selected) == 3
    shown.document.scene.delete(shown.node)
    shown.follow_edits()
    assert shown.selected == []


def test_folding_keeps_the_selection_and_the_rows_above(shown):
    outline = shown.outline
    outline.height = 3
    shown.select_row(rows_named(shown, "Checker")[1])
    top, twin = outline.top, outline.rows[rows_named(shown, "Twin")[0]].item
    assert outline.selected_index in outline.in_view and top > 0
    outline.toggle(twin)
    assert (outline.top, names(shown)) == (top, ["Checker"])


@pytest.mark.parametrize(
    ("text", "paths"),
    [
        ("arm", ["Objects/Model[Arm]", "Objects/Model[Robot]", "Objects/Model[Twin]"]),  # these two are `Armed`
        ("maps\\check", ["Objects/Texture[Checker]"]),
        ("base", ["Objects/AnimationLayer[Base]"]),
        ("**/P[UpAxis]", []),
    ],
)
def test_a_search_stays_in_the_scene(shown, text, paths):
    found = search(shown, text)
    assert found.status and [node.path for node in found.hits] == paths and shown.shows_scene
    assert not paths or shown.outline.node_at(shown.outline.selected_index) is found.hits[0]


def test_pages_remember_their_sections_and_have_counts(tmp_path):
    (tmp_path / "robot.fbx").write_bytes(builder.to_binary(robot.robot()))
    workspace = Workspace()
    file = workspace.adopt(workspace.read(str(tmp_path / "robot.fbx")))
    assert workspace.section == "Scene"
    for name in "Raw Tree", "Axes", "Inspect":
        workspace.show(name)
    assert workspace.section == "Raw Tree"
    workspace.show("Fix")
    assert workspace.section == "Axes"
    fix(file.document, unit="mm")
    file.scene.get()
    assert counts_of(file) == {"Changes": 1, "Animate": 1, "Fix": len(file.findings.get())}
    assert set(ABOUT) == {*PAGES, *(section for sections in PAGES.values() for section in sections)}


def fits(line):
    return len(line) <= 16


@given(st.text("ab1,./ ", max_size=60))
def test_wrapping_loses_nothing(text):
    lines = wrap(text, fits, 100)
    assert all(map(fits, lines)) and "".join(lines).replace(" ", "") == text.replace(" ", "")


def test_numbers_stay_whole():
    lines = wrap("It has 1,234 curves: -1.5e-05,2.25,3.125", fits, 8)
    assert lines == ["It has", "1,234 curves:", "-1.5e-05,2.25,", "3.125"]
    assert wrap("Size is now 0,95,0", fits, 8) == ["Size is now", "0,95,0"]
    assert wrap("one two three four five six seven eight", fits, 2) == ["one two three", "four five six…"]
    assert cut("Size  1.5, 22.125, 3", "", fits, keeps_end=False) == "Size  1.5, …"
    assert cut("mixamorig:LeftHandThumb1", "", fits, keeps_end=True) == "…LeftHandThumb1"


def test_a_take_is_at_the_top_even_if_a_helper_refers_to_it(shown):
    scene = shown.document.scene
    stack = scene.objects("AnimationStack")[0]
    scene.connect(stack, scene.create("MotionBuilder_System", "Story"))
    shown.follow_edits()
    assert "Wave  [Take]" in texts(shown)


def test_an_older_file_lists_its_takes_and_not_the_cameras_of_its_exporter():
    file = opened(b"""; FBX 6.1.0 project file
FBXHeaderExtension: {
    FBXVersion: 6100
}
Objects: {
    Model: "Model::Producer Top", "Camera" {
    }
    Model: "Model::Lens", "Camera" {
    }
}
Connections: {
    Connect: "OO", "Model::Lens", "Model::Scene"
}
Takes: {
    Take: "Idle" {
    }
}
""")
    file.show_scene(True)
    assert texts(file) == ["Lens", "Idle  [Take]"]
    file.select_row(1)
    assert file.selection.kind == "take"
    file.document.scene.delete(file.selected)
    file.follow_edits()
    assert texts(file) == ["Lens"]
    file.document.undo()
    file.follow_edits()
    file.show_helpers(True)
    assert texts(file) == ["Producer Top  [not connected]", "Lens", "Idle  [Take]"]
