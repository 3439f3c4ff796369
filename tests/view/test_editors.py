"""Editing in the sidebar, without Blender."""

import builder
import numpy as np
import pytest
import robot
from builder import block, leaf
from hypothesis import given
from hypothesis import strategies as st
from programs import read_with_ufbx
from trees import plain_tree
from viewing import fields_at, opened

from fbx_raw import FbxError, dumps, loads
from fbx_raw.escapes import escape, to_text, unescape
from fbx_raw.scene.arrays import natural_width
from fbx_raw.scene.editing.copying import duplicate_node
from fbx_raw.scene.editing.renaming import rename_node
from fbx_raw.scene.editing.typed_values import CUSTOM_KINDS, add_custom_property
from fbx_raw.scene.settings import Clock
from fbx_raw.view.selection import arrays, fields, payloads
from fbx_raw.view.selection.arrays import hex_rows
from fbx_raw.view.selection.clipboard import Clipboard


@pytest.fixture
def shown(write):
    return opened(write(robot.robot()))


def test_each_value_gets_the_editor_that_fits(shown):
    def editors(path):
        return [(field.label, field.text, field.editor) for field in fields_at(shown, path) if not field.is_head]

    assert editors("Objects/*/*/P[Lcl Translation]") == [("X", "0", "text"), ("Y", "1.5", "text"), ("Z", "0", "text")]
    assert editors("**/P[Armed]") == [("Value", "0", "switch")]
    assert editors("Objects/Model")[0] == ("ID", str(robot.ROBOT), "text")
    assert dict(fields_at(shown, "**/P[TimeMode]")[0].choices)[11] == "24 fps"
    assert fields_at(shown, "**/P[LocalStop]")[0].time == ("2", "48")
    assert [field.link_title for field in fields_at(shown, "Connections/C[#2]")[1:]] == ["Geometry Body", "Model Robot"]
    assert fields_at(shown, "Connections/C[#2]")[1].link is shown.document.find("Objects/Geometry")
    shown.document.find("**/P[RotationOrder]").values[4] = 77
    assert fields_at(shown, "**/P[RotationOrder]")[0].choices[-1] == (77, "77 (unknown)")


def test_a_users_enumeration_and_limits(doc):
    file = opened(dumps(doc))
    assert fields_at(file, "**/P[Mood]")[0].choices == ((0, "calm"), (1, "angry"))
    assert [field.label for field in fields_at(file, "**/P[Health]")[:3]] == ["Value", "Min", "Max"]


def test_entering_what_a_field_shows_changes_nothing(doc):
    doc.find("Creator").values[0] = "\0\udcff \\x{41}"
    doc.find("**/P[Gloss]").values[4] = 0.1
    file = opened(dumps(doc))
    for node in file.document.walk():
        if not node.array_shape and node.types != "R":
            for field in fields_at(file, node.path):
                assert field.text.isprintable()
                fields.enter(node, field.position, field.text)
    assert not file.document.changes


@given(st.lists(st.binary(max_size=3) | st.sampled_from([b"\\x{", b"5c}", b"\\", b"\xc2\x9b"])))
def test_any_bytes_survive_being_shown(pieces):
    text = to_text(b"".join(pieces))
    shown = escape(text).encode()
    assert unescape(shown.decode()) == text and b"\0" not in shown


def test_times_are_typed_in_seconds_or_frames(shown):
    node = shown.document.find("**/P[LocalStop]")
    fields.enter_time(node, 4, "0.1", shown.clock.ticks_per_second)
    assert node.values[4] == robot.SECOND // 10
    fields.enter_time(node, 4, "30000", Clock(robot.SECOND, 29.97).ticks_per_frame)
    assert node.values[4] == pytest.approx(1001 * robot.SECOND, abs=1)
    for text in "1,5", "inf", "1e30":
        with pytest.raises(FbxError):
            fields.enter_time(node, 4, text, robot.SECOND)


@pytest.mark.parametrize(
    ("header", "mark", "rate"), [(1003, 0, robot.SECOND), (1004, 127, robot.SECOND), (1004, 0, 141_120_000)]
)
def test_the_tick_rate_follows_the_header(write, header, mark, rate):
    flags = block("OtherFlags", leaf("TCDefinition", "I", mark))
    document = loads(write([block("FBXHeaderExtension", leaf("FBXHeaderVersion", "I", header), flags)]))
    assert document.scene.settings.clock.ticks_per_second == rate


def test_dragging_a_color_is_one_step_and_keeps_what_it_only_rounded(shown):
    fields_at(shown, "**/P[DiffuseColor]")
    selection, document = shown.selection, shown.document
    red, green, blue = selection.color
    for moved in 0.5, 0.25:
        selection.drag_color([red, moved, blue])
        shown.follow_edits()
    assert selection.node.values[4:] == [0.8, 0.25, 0.1] and len(document.steps) == 1
    selection.drag_color([red, green, blue])
    assert not document.modified and not document.can_redo


@pytest.mark.parametrize(
    ("name", "elements", "width"),
    [
        ("Vertices", [0] * 6, 3),
        ("Vertices", [0] * 7, 1),
        ("UV", [0] * 6, 2),
        ("PolygonVertexIndex", [0, 1, -3] * 4, 3),
        ("PolygonVertexIndex", [0, 1, 2, -4] * 3, 4),
        ("PolygonVertexIndex", [0, -1, 0, 1, 2, -4], 1),
        ("PolygonVertexIndex", [], 3),
    ],
)
def test_natural_widths(doc, name, elements, width):
    assert natural_width(doc.add(name, [np.array(elements)])) == width


def test_array_pages_range_and_elements(shown):
    node = shown.document.find("**/Vertices")
    shown.go_to(node)
    selection = shown.selection
    assert selection.editor.get() == ("array", 3)
    selection.pager.go_to(10**9)
    rows = arrays.array_rows(node, selection.pager.span, 3, 7, shown.clock)
    assert rows[-1] == (35, [(105, "61.728"), (106, "0.5"), (107, "-0.544")]) and len(rows) == 4
    assert selection.element == repr(node.values[0][107].item())
    with pytest.raises(FbxError, match="point, not a comma"):
        arrays.enter_element(node, 7, "2,5")
    for index, text in (9, "nan"), (20, "-inf"), (0, "-100"):
        arrays.enter_element(node, index, text)
    assert arrays.statistics_of(node) == ((-100, 5 * 12.3456), 2, 9)


def test_history_holds_no_copy_of_a_long_array_for_each_element(write):
    document = loads(write([*builder.header(), leaf("Vertices", "d", np.arange(30_000.0))]))
    node, original = document.find("Vertices"), dumps(document)
    for index in range(5):
        arrays.enter_element(node, index, "-1")
    assert all(change._after.content is None for change in document.changes)
    assert [change.new[0][:3].tolist() for change in document.changes[:2]] == [[-1, 1, 2], [-1, -1, 2]]
    assert loads(dumps(document)).find("Vertices").values[0][3:7].tolist() == [-1, -1, 5, 6]
    while document.undo():
        pass
    assert dumps(document) == original


@pytest.mark.parametrize("path", ["**/Vertices", "**/KeyValueFloat", "**/KeyTime"])
def test_exports_are_exact(shown, tmp_path, path):
    node = shown.document.find(path)
    node.values[0] = node.values[0] + (1 if node.types == "l" else 0.1)
    for name in "a.npy", "a.CSV":
        payloads.export_array(node, str(tmp_path / name))
    exported = np.load(tmp_path / "a.npy")
    assert exported.tobytes() == node.values[0].tobytes() and exported.shape[1:] == ((3,) if "Vert" in path else ())
    assert np.array_equal(np.loadtxt(tmp_path / "a.CSV", exported.dtype, delimiter=","), exported)
    with pytest.raises(FbxError, match=r"\.npy or \.csv"):
        payloads.export_array(node, str(tmp_path / "a.fbx"))


def test_raw_bytes(shown, tmp_path):
    node = shown.document.find("**/Content")
    assert hex_rows(node.values[0], slice(0, 8)) == [("0", "89 50 4e 47 0d 0a 1a 0a", ".PNG....")]
    for stored, suggested in ("..\\..\\a b.png", "a b.png"), ("/etc/x\n.png", "x_x{0a}.png"), ("a/..", "embedded.png"):
        node.parent.find("RelativeFilename").values[0] = stored
        assert payloads.suggested_name(node) == suggested
    (blob,) = shown.document.find("Objects/Model/Properties70").add_text(
        'P: "B", "Blob", "", "",1 { BinaryData: "AA==" }'
    )
    (tmp_path / "new").write_bytes(b"12345")
    payloads.replace_bytes(blob.children[0], str(tmp_path / "new"))
    reread = loads(dumps(shown.document)).find("**/P[B]")
    assert (reread.values[4], reread.children[0].values) == (5, [b"12345"])


@pytest.mark.parametrize("version", [6100, 7400])
def test_a_duplicated_model_is_a_second_model_to_ufbx(write, tmp_path, version):
    document = loads(write(builder.scene(version), version))
    duplicate_node(document.find("Objects/Model"))
    rename_node(document.find("Objects/Model[Cube]"), "First")
    first, second = document.scene.models
    assert first.id != second.id and second.node.path == "Objects/Model[Cube.001]"
    for model in first, second:
        assert len(model.outgoing) == 1 and len(model.incoming) == (version == 7400)
    assert len(document.steps) == 2
    document.save(tmp_path / "two.fbx")
    (read,) = read_with_ufbx([tmp_path / "two.fbx"], tmp_path)
    assert sorted(read["models"]) == [("Cube.001", True), ("First", True)]


def test_names_stay_apart_where_they_are_identities(write):
    document = loads(write(builder.scene(6100), 6100))
    duplicate_node(document.find("Objects/Model"))
    for name in "Cube.001", "Scene":
        with pytest.raises(FbxError, match="another object"):
            rename_node(document.find("Objects/Model[Cube]"), name)
    duplicate_node(document.find("**/Property[Note]"))
    assert document.find("**/Property[Note.001]")


def test_definitions_count_a_copy(shown):
    for path in "Objects/Model", "Objects/Video":
        duplicate_node(shown.document.find(path))
    counts = ["Definitions/Count", "Definitions/*[Model]/Count", "Definitions/*[Video]/Count"]
    assert [shown.document.find(path).values[0] for path in counts] == [6, 3, 1]


@pytest.mark.parametrize("target_writer", [builder.to_binary, builder.to_ascii])
@pytest.mark.parametrize("through_text", [False, True])
def test_copy_and_paste_between_files(shown, target_writer, through_text):
    objects = shown.document.find("Objects")
    objects.find("Texture/RelativeFilename").values[0] = 'a\0\udcff\t"\\x{41}\n'
    clipboard, target = Clipboard(), loads(target_writer([*builder.header(), block("Objects")]))
    for node in objects.children:
        text = clipboard.copy(node)
        assert text.replace("\n", "").replace("\t", "").isprintable()
        pasting = Clipboard() if through_text else clipboard
        pasting.paste(text.replace("\n", "\r\n"), target, target.find("Objects"), inside=True)
    assert plain_tree(loads(dumps(target)).find("Objects")) == plain_tree(objects)


def test_pasting_never_doubles_an_id_or_a_property(shown):
    document, clipboard = shown.document, Clipboard()
    first = document.find("Objects/Model[Robot]")
    clipboard.paste(clipboard.copy(first), document, first, inside=False)
    assert len({node.values[0] for node in document.find_all("Objects/Model")}) == 3
    clipboard.paste('P: "Armed", "bool", "", "U",1', document, first, inside=False)
    assert [node.values[4] for node in first.find_all("Properties70/P[Armed]")] == [1]
    with pytest.raises(FbxError, match="the new text"):
        clipboard.paste("some prose", document, first, inside=True)
    assert len(document.steps) == 2


def test_pasting_keeps_types_that_text_cannot_tell():
    document, clipboard = loads(builder.to_binary([leaf("Odd", "YLF", 1, 2, 3)])), Clipboard()
    clipboard.paste(clipboard.copy(document.children[0]), document, None, inside=False)
    assert [node.types for node in document.children] == ["YLF", "YLF"]


def test_overriding_a_default_leaves_the_template_alone(shown):
    document = shown.document
    geometry = document.find("Objects/Geometry")
    document.scene.properties_of(geometry).override("Casts Shadows")[-1].node.values[4] = 0
    assert [node.values[4] for node in loads(dumps(document)).find_all("**/P[Casts Shadows]")] == [1, 0]
    with pytest.raises(FbxError, match="inherits no"):
        document.scene.properties_of(geometry).override("Casts Shadows")


@pytest.mark.parametrize("version", [6100, 7400])
def test_custom_properties(write, version):
    document = loads(write(builder.scene(version), version))
    model = document.find("Objects/Model")
    typed = ["0.1", "-7", "true", "a, b", "1,2,3", ""]
    for kind, text in zip(CUSTOM_KINDS, typed, strict=True):
        add_custom_property(model, kind, kind, text)
    start = 4 if version == 7400 else 3
    added = loads(dumps(document)).find("Objects/Model").children[1].children[-6:]
    assert [node.values[start:] for node in added] == [[0.1], [-7], [1], ["a, b"], [1, 2, 3], [1, 1, 1]]
    assert [node.types[start:] for node in added] == ["D", "I", "I", "S", "DDD", "DDD"]
    for name, text in ("Health", ""), (" ", ""), ("New", "1.5"):
        with pytest.raises(FbxError):
            add_custom_property(model, name, "INTEGER", text)
    assert len(document.steps) == 6


@pytest.mark.parametrize("version", [6100, 7400])
def test_a_copy_does_not_inherit_a_deleted_objects_connections(write, version):
    document = loads(write(builder.scene(version), version))
    duplicate_node(document.find("Objects/Model"))[0].node.remove()
    copy = duplicate_node(document.find("Objects/Model"))[0].node
    assert len(document.scene.object_of(copy).outgoing) == 1


@pytest.mark.parametrize(("old", "new"), [(6100, 7400), (7400, 6100)])
def test_pasting_between_object_models(write, old, new):
    source, target = (loads(write(builder.scene(version), version)) for version in (old, new))
    source.find("**/*[Lcl Translation]").values[-3:] = [1, 2, 3]
    clipboard, model = Clipboard(), target.find("Objects/Model")
    clipboard.paste(clipboard.copy(source.find("Objects/Model").children[1]), target, model, inside=True)
    expected = loads(write(builder.scene(new), new)).find("Objects/Model")
    expected.find("*/*[Lcl Translation]").values[-3:] = [1, 2, 3]
    assert plain_tree(model) == plain_tree(expected)
    with pytest.raises(FbxError, match="does not fit a file"):
        clipboard.paste(clipboard.copy(source.find("Objects/Model")), target, model, inside=False)


def test_pasted_nodes_go_where_their_kind_belongs(shown):
    document, clipboard = shown.document, Clipboard()
    vertices = document.find("**/Vertices")
    for text, path in (
        ('P: "A", "int", "", "U",1', "Objects/Geometry[Body]/Properties70/P[A]"),
        ('Model: 5, "Model::B", "Null" {}', "Objects/Model[B]"),
    ):
        clipboard.paste(text, document, vertices, inside=False)
        assert document.find(path)


def test_a_copy_of_an_old_model_leaves_the_children_with_the_original(write):
    parent = builder.N("Model", "S", ("Parent",), [leaf("Children", "S", "Child")])
    document = loads(write([*builder.header(5000), parent, builder.N("Model", "S", ("Child",), [])], 5000))
    for name in "Child", "Parent":
        duplicate_node(document.find(f"Model[{name}]"))
    assert [(node.path, node.values) for node in document.find_all("*/Children")] == [
        ("Model[Parent]/Children", ["Child", "Child.001"])
    ]


def test_what_knows_a_property_or_a_take_by_name_follows_its_renaming(shown):
    document = shown.document
    document.add_text('Takes: { Current: "Wave" Take: "Wave" { } }')
    rename_node(document.find("**/P[DiffuseColor]"), "Tint")
    assert document.find("Connections/C[#10]").values[3] == "Tint"
    for path, name in ("Takes/Take", "Bow"), ("Objects/AnimationStack", "Shrug"):
        rename_node(document.find(path), name)
        assert [node.path for node in document.search(name)] == [
            f"Objects/AnimationStack[{name}]",
            "Takes/Current",
            "Takes/Take",
        ]
    for name in "", "InheritType":
        with pytest.raises(FbxError, match="a property"):
            rename_node(document.find("**/P[Armed]"), name)
