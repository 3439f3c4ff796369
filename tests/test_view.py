"""What the sidebar shows, without Blender."""

import shutil

import builder
import pytest
from hypothesis import given
from hypothesis import strategies as st

from fbx_raw import FbxError, dumps, fix, loads
from fbx_raw.escapes import escape, to_text, unescape
from fbx_raw.view.workspace import OpenFile, Workspace


def texts(file):
    return ["  " * row.depth + row.text for row in file.outline.rows]


def test_going_to_a_path_unfolds_and_selects(doc):
    file = OpenFile(doc)
    file.go_to("**/P[Lcl Translation]")
    assert texts(file)[file.selected_index - 4 : file.selected_index + 1] == [
        "  Geometry  Cube (Mesh)",
        "  Model  Cube (Mesh)",
        "    Version  232",
        "    Properties70",
        "      Lcl Translation  0, 1.5, 0",
    ]
    assert [(field.label, field.text) for field in file.fields[3:]] == [
        ("Flags", "A"),
        ("X", "0"),
        ("Y", "1.5"),
        ("Z", "0"),
    ]
    file.toggle(texts(file).index("Objects"))
    assert len(texts(file)) == len(doc.children)
    file.go_to("Nothing")
    assert "no node matches" in file.problem


def test_a_long_list_folds_into_groups(write):
    file = OpenFile(loads(write([builder.block("Objects", *[builder.leaf("Version", "I", n) for n in range(1100)])])))
    file.go_to("Objects/Version[#1099]")
    assert texts(file)[:5] == ["Objects", "  0 to 499", "  500 to 999", "  1,000 to 1,099", "    Version  1000"]
    assert file.selected_index == len(texts(file)) - 1


def test_entering_what_a_field_shows_changes_nothing(doc):
    doc.find("Creator").values[0] = "\0\udcff \\x{41}"
    doc.find("**/P[Gloss]").values[4] = 0.1
    file, before = OpenFile(doc), dumps(doc)
    for node in doc.walk():
        file.select(node)
        for field in file.fields:
            if field.is_editable:
                file.enter(field.position, field.text)
                assert field.text.isprintable() and not file.problem
    assert len(doc.changes) == 2 and dumps(doc) == before


def test_array_elements_are_paged_and_edited(doc):
    file = OpenFile(doc)
    file.select(doc.find("**/Vertices"), 7)
    file.enter(7, "2,5")
    assert "point, not a comma" in file.problem
    file.enter(7, "0.1")
    assert [(field.label, field.text) for field in file.fields] == [("7", "0.1"), ("8", "4")] and not file.problem


def test_a_damaged_node_is_shown_as_such():
    file = OpenFile(loads(b"; FBX 7.4.0\nUV: *2 { a: 1,x }"))
    file.select(file.document.children[0])
    assert texts(file) == ["UV  (damaged)"] and "`x`" in file.problem


def test_opening_more_files_never_drops_edits(file, tmp_path):
    workspace = Workspace()
    first = workspace.open(str(file))
    fix(first.document, unit="m")
    for number in range(12):
        workspace.open(shutil.copy(file, tmp_path / f"{number}.fbx"))
    assert len(workspace.files) == 9
    with pytest.raises(FbxError, match="unsaved edits"):
        workspace.save_as(workspace.active, str(file), force=False)
    assert workspace.open(str(file)) is first is workspace.active


@given(st.lists(st.binary(max_size=3) | st.sampled_from([b"\\x{", b"5c}", b"\\", b"\xc2\x9b"])))
def test_any_bytes_survive_being_shown(pieces):
    text = to_text(b"".join(pieces))
    shown = escape(text).encode()
    assert unescape(shown.decode()) == text and b"\0" not in shown
