"""Finding things in the sidebar, without Blender."""

import itertools
import shutil

import builder
import pytest
import robot
from builder import N, block, leaf
from viewing import opened, search, texts

from fbx_raw import FbxError, dumps, fix, loads, sizes
from fbx_raw.progress import checkpoint
from fbx_raw.tools.info.sizes import size_tables
from fbx_raw.view.change_rows import ChangeList, in_brief
from fbx_raw.view.jobs import Job, Jobs
from fbx_raw.view.open_file import OpenFile
from fbx_raw.view.selection import connection_row
from fbx_raw.view.selection.fields import PAGE_SIZE
from fbx_raw.view.selection.property_list import PropertyList
from fbx_raw.view.workspace import Workspace


@pytest.fixture
def shown(write):
    return opened(write(robot.robot()))


def unfold_all(file):
    while folded := [
        row.item
        for row in file.outline.rows
        if file.outline.can_unfold(row.item) and row.item not in file.outline.unfolded
    ]:
        file.outline.toggle(folded[0])


def model(number, name):
    return N("Model", "LOS", (number, f"Model::{name}", "Null"), [])


def test_rows_read_well(shown):
    unfold_all(shown)
    assert {
        "  Model  Robot (Mesh)",
        "      Lcl Translation  0, 1.5, 0",
        "    Vertices  108 doubles",
        "    TimeMode  24 fps",
        "      Armed  Off",
        "      LocalStop  2 s (frame 48)",
        "    Content  208 bytes".replace("208", str(len(robot.checker_png()))),
        "  Robot → Scene",
        "  Checker → Paint: DiffuseColor",
        "  Video Checker → Texture Checker",
    } <= set(texts(shown))


def test_the_scene_follows_the_connections(shown):
    shown.show_scene(True)
    assert texts(shown) == ["Robot", "  Body", "  Paint", "    Checker  [DiffuseColor]", "  Arm", "Wave  [Take]"]
    shown.show_helpers(True)
    unfold_all(shown)
    assert texts(shown) == [
        "Robot",
        "  Body",
        "    Skin",
        "      Arm  [Cluster]",
        "        Arm",
        "  Paint",
        "    Checker  [DiffuseColor]",
        "      Checker  [Image]",
        "  Arm",
        "    R  [Lcl Rotation]",
        "      Curve  [d|X]",
        "Wave  [Take]",
        "  Base  [Layer]",
        "    R  [Curves]",
        "      Curve  [d|X]",
    ]
    shown.document.find("Connections/C[#1]").remove()
    shown.follow_edits()
    assert "Arm  [not connected]" in texts(shown)
    shown.go_to(shown.document.find("GlobalSettings"))
    assert not shown.shows_scene and texts(shown)[shown.outline.selected_index] == "GlobalSettings"


def test_the_scene_of_version_6_has_the_curves_of_its_takes(write):
    takes = block("Takes", N("Take", "S", ("Walk",), [N("Model", "O", ("Model::Cube",), [])]))
    file = opened(write([*builder.scene(6100), takes], 6100))
    file.show_scene(True)
    file.show_helpers(True)
    unfold_all(file)
    assert texts(file) == ["Cube", "  Curves in Walk", "Walk  [Take]"]
    file.document.find("Takes").remove()
    file.follow_edits()
    assert texts(file) == ["Cube"]
    file.document.undo()
    file.follow_edits()
    assert len(texts(file)) == 3


def test_loops_and_very_long_chains_of_parents():
    count = 3000
    links = [leaf("C", "SLL", "OO", number, number - 1 or count) for number in range(1, count + 1)]
    objects = [model(number, number) for number in range(1, count + 1)]
    file = opened(builder.to_binary([block("Objects", *objects), block("Connections", *links)]))
    file.show_scene(True)
    file.go_to(file.document.find(f"Objects/Model[{count}]"))
    assert file.outline.selected_index == count - 1 and "loop" in texts(file)[0]
    for _ in range(2):
        file.outline.toggle(file.outline.rows[-1].item)
    assert len(file.outline.rows) == count + 2


def test_connections_in_both_directions(shown):
    (material,) = shown.scene.get().materials
    assert [connection_row(found, True).title for found in material.outgoing] == ["Model Robot"]
    assert [connection_row(found, False).title for found in material.incoming] == ["Texture Checker  [DiffuseColor]"]
    shown.document.find("Objects/Texture").remove()
    shown.follow_edits()
    assert connection_row(material.incoming[0], False).title.startswith(f"{robot.TEXTURE} (missing)")


def test_the_scene_is_arranged_anew_only_when_objects_or_connections_change(shown):
    document, arm = shown.document, shown.document.find("Objects/Model[Arm]")
    shown.show_scene(True)

    def is_arranged_anew():
        tree = shown.outline.tree
        shown.follow_edits()
        return shown.outline.tree is not tree

    arm.find("Version").values[0] = 7
    arm.values[1] = "Model::Leg"
    assert not is_arranged_anew()
    document.find("Connections/C[#1]").values[2] = 0
    assert is_arranged_anew() and "Leg" in texts(shown)
    arm.values[0] = 77
    assert is_arranged_anew() and "Leg  [not connected]" in texts(shown)
    arm.remove()
    assert is_arranged_anew() and "Leg" not in str(texts(shown))
    document.undo()
    assert is_arranged_anew() and "Leg" in str(texts(shown))


def test_drawing_reads_no_connections_while_an_edit_is_paused(write):
    jobs = Jobs()
    file = OpenFile(loads(write(robot.robot())), jobs)
    file.show_scene(False)
    unfold_all(file)
    assert "  Robot → Scene" in texts(file)

    def change_a_kind():
        file.document.find("Objects/Material").name = "Texture"  # which makes the scene forget what it has read
        checkpoint()

    jobs.start_foreground(Job("", change_a_kind), 0)
    assert f"  {robot.ROBOT} → Scene" in texts(file) and file.scene.get() is None and not file.document.scene.is_read
    jobs.advance(60)
    file.follow_edits()
    assert "  Robot → Scene" in texts(file)


def test_a_node_with_an_id_but_no_name_is_found_only_in_the_raw_tree(write):
    file = opened(write([*builder.header(), block("Objects", model(5, "Named"), N("Model", "L", (6,), []))]))
    file.show_scene(True)
    assert texts(file) == ["Named  [not connected]"]
    assert search(file, "6").status == "No match"
    file.show_scene(False)
    assert search(file, "6").hits[0] is file.node is file.document.find("Objects/Model[#1]")
    assert not file.shows_scene and texts(file)[file.outline.selected_index] == "  Model  6"


@pytest.mark.parametrize(
    ("text", "paths"),
    [
        ("PAINT", ["Objects/Material[Paint]"]),
        ("Model::Arm", ["Objects/Model[Arm]"]),
        ("maps\\check", ["Objects/Texture[Checker]/RelativeFilename", "Objects/Video[Checker]/RelativeFilename"]),
        (f" {robot.VIDEO} ", ["Objects/Video[Checker]", "Connections/C[#4]"]),
        (str(robot.STACK)[-5:], ["Objects/AnimationStack[Wave]"]),
        ("Objects/*[Arm]", ["Objects/Model[Arm]", "Objects/Deformer[Arm]"]),
        ("a/b", []),
    ],
)
def test_search_by_text_id_or_path(shown, text, paths):
    found = search(shown, text)
    assert found.status == (f"1 of {len(paths)}" if paths else "No match")
    assert [node.path for node in found.hits] == paths
    assert not paths or shown.outline.node_at(shown.outline.selected_index).path == paths[0]


@pytest.mark.parametrize("text", ["élan/ß", "ÉLAN", "腕", "Σ"])
def test_search_beyond_ascii(write, text):
    file = opened(write([*builder.header(), block("Notes", leaf("A", "S", "plain"), leaf("B", "S", "Élan/ß 腕 σ"))]))  # noqa: RUF001
    assert [node.name for node in search(file, text).hits] == ["B"]


def test_mending_a_hit_keeps_the_place_in_the_search(shown):
    found = search(shown, "checker")
    assert found.status == "1 of 4"
    shown.node.values[1] = "Texture::Other"
    found.hits[2].remove()
    shown.follow_edits()
    assert [found.step(1), found.step(1), found.step(-1)] == [found.hits[1], found.hits[0], found.hits[1]]


def test_stepping_through_a_long_list_keeps_the_rows_few(write):
    file = opened(write([block("Objects", *[leaf("Version", "I", n) for n in range(1100)])]))
    for position in 3, 600, 1099:
        file.go_to(file.document.find(f"Objects/Version[#{position}]"))
    assert texts(file)[:5] == ["Objects", "  0 to 499", "  500 to 999", "  1,000 to 1,099", "    Version  1000"]
    assert file.outline.selected_index == len(texts(file)) - 1


def test_back_and_forward_pass_over_removed_nodes(shown):
    first, second, third = shown.document.children[:3]
    for node in first, second, third:
        shown.go_to(node)
    second.remove()
    assert shown.history.step(-1) is first and not shown.history.can_step(-1) and shown.history.step(1) is third


def test_defaults_come_from_the_template_of_the_right_subclass(shown):
    def inherited(node):
        return [row.name for row in PropertyList(node).rows if row.is_inherited]

    document = shown.document
    assert inherited(document.find("Objects/Model[Robot]")) == [
        "RotationOrder",
        "Show",
        "Lcl Rotation",
        "Lcl Scaling",
    ]
    geometry = document.find("Objects/Geometry")
    assert inherited(geometry) == ["Casts Shadows"]
    geometry.values[2] = "Shape"
    assert not inherited(geometry)


def test_sizes_are_those_of_the_file_that_saving_writes(shown):
    document = shown.document
    assert sizes(document).objects[0].nodes[0].name == "Geometry"
    document.find("**/Content").values[0] = bytes(3_000_000)
    measured = sizes(document)
    assert measured.total == len(dumps(document)) and measured.objects[0].nodes == [document.find("Objects/Video")]
    assert [share[:2] for share in measured.classes] == [share[:2] for share in sizes(loads(dumps(document))).classes]
    assert [(rows[0].title, round(rows[0].share)) for _, rows in size_tables(measured)] == [
        ("Video Checker", 1),
        ("1 Video", 1),
        ("Objects", 1),
    ]


def test_each_action_is_a_row_whose_changes_lead_to_their_nodes(shown):
    document = shown.document
    arm = document.find("Objects/Model[Arm]")
    arm.find("Version").values[0] = 7
    (added,) = arm.add_text('Extra: 1,2.5,"a,b" { Below: 2 }')
    document.scene.meshes[0].props["Weight"] = 2
    weight = document.find("**/P[Weight]")
    assert [(action.title, action.rows) for action in ChangeList(document).page()] == [
        ("Set Weight: Body", [("Body: Weight", "ADD", ["Added: 2"], weight)]),
        ("Add: Arm", [("Arm: Extra", "ADD", ['Added: 1, 2.5, "a,b"'], added)]),
        ("Set Version: Arm", [("Arm: Version", "GREASEPENCIL", ["Was 232", "Now 7"], arm.find("Version"))]),
    ]


def test_a_renaming_is_told_by_the_two_names(shown):
    with shown.document.edit("Rename") as changes:
        shown.document.scene.find("Arm", "Model").name = "Hand"
    assert ChangeList(shown.document).page()[0].rows[0].lines == ['Was "Arm"', 'Now "Hand"']
    assert in_brief(changes) == 'renamed "Arm" to "Hand"'


def test_an_action_of_many_changes_unfolds_to_a_summary_and_stays_unfolded(shown):
    document, listed = shown.document, ChangeList(shown.document)
    document.scene.delete([document.scene.find("Robot")])
    listed.toggle(0)
    document.find("Creator").values[0] = "Me"
    latest, deletion = listed.page()
    assert deletion.title == "Remove: Robot" and deletion.rows[0].lines[0].startswith("Removed Robot, with ")
    assert (listed.is_unfolded(latest.number), listed.is_unfolded(deletion.number)) == (False, True)


def test_a_damaged_node_is_shown_as_such():
    file = opened(b"; FBX 7.4.0\nUV: *2 { a: 1,x }")
    file.go_to(file.document.children[0])
    assert texts(file) == ["UV  (damaged)"]
    assert file.selection.editor.get() is None and "`x`" in file.selection.editor.problem


def test_rows_decode_nothing_long(write):
    long = [leaf("Vertices", "d", [0.5] * 90_000), leaf("Content", "R", bytes(90_000))]
    for version in 6100, 7400:
        file = opened(write([*builder.header(version), *long], version))
        assert all(text[-2:] in ("kB", "es") for text in texts(file)[-2:])
        assert not any(node._decoded for node in file.document.children[-2:])


def test_opening_more_files_never_drops_edits(file, tmp_path):
    workspace = Workspace()
    first = workspace.adopt(workspace.read(str(file)))
    fix(first.document, unit="m")
    for number in range(12):
        workspace.adopt(workspace.read(shutil.copy(file, tmp_path / f"{number}.fbx")))
    assert len(workspace.files) == 9
    with pytest.raises(FbxError, match="unsaved edits"):
        workspace.save_as(workspace.active, str(file), force=False)
    assert workspace.adopt(workspace.read(str(file))) is first is workspace.active


def test_a_change_on_disk_is_noticed_and_a_touch_is_not(file):
    disk, original = Workspace().read(str(file)).disk, file.read_bytes()
    assert not disk.look() and not disk.has_changed
    for content, has_changed in (original + b"\n", True), (original, False):
        file.write_bytes(content)
        assert disk.look() and disk.has_changed == has_changed
    file.unlink()
    assert disk.look() and disk.has_changed


def test_every_corpus_file_can_be_browsed(corpus):
    for row in [row for row in corpus if row["status"] == "ok"][::4]:
        file = opened(row["path"].read_bytes())
        scene = file.scene.get()
        for node in itertools.islice(file.document.walk(), 0, None, 23):
            file.go_to(node)
            text, icon, _ = file.label(file.outline, file.outline.selected_index)
            assert text.replace("\xa0", "").isprintable() and icon != "ERROR", (row["file"], node)
            selection = file.selection
            assert selection.location.get() and selection.properties.get(), (row["file"], node)
            if selection.editor.get().kind == "fields":
                assert len(selection.prepare_fields(file.clock)) == min(len(node.types), PAGE_SIZE)
        file.show_scene(True)
        assert all(file.outline.tree.lineage_of(one.node)[-1].node is one.node for one in scene.objects())
        assert file.sizes.get() and not file.document.changes
