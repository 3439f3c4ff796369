"""Unsaved edits, kept on disk and restored."""

import struct

import builder
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from trees import plain_tree

from fbx_raw import FbxError, dumps, fix, load, loads
from fbx_raw.tree.saving.unsaved import apply_edits, unsaved_edits
from fbx_raw.view.recovery import edits_file
from fbx_raw.view.workspace import Workspace

LONG = builder.leaf("Vertices", "d", np.arange(3000.0))
ACTIONS = st.lists(
    st.tuples(
        st.sampled_from(["set", "element", "rename", "add", "remove", "undo", "redo", "save"]), st.integers(0, 999)
    ),
    max_size=14,
)


def reopened(file):
    """As a Blender that has just started does it."""
    workspace = Workspace()
    workspace.set_up(file.parent / "profile", has_window=False)
    return workspace, workspace.adopt(workspace.read(str(file)))


def act(document, action, number):
    nodes = list(document.walk())
    node = nodes[number % len(nodes)]
    if action == "set" and not node.has_children and node.name.startswith(("Ver", "Cre", "New")):
        node.set(*[([number], "I"), ([f"\udcff{number}"], "S")][number % 2]) if not node.array_shape else None
    elif action == "element" and (long := document.find("Vertices")) and long.array_shape:
        long.values[0] = np.where(np.arange(3000) == number, np.nan, long.values[0])
    elif action == "rename" and node.name.startswith(("New", "Creat", "Connections")):
        node.name = f"New{number}"
    elif action == "add" and not node.array_shape:
        node.add_text(f'New: {number} {{ Content: "AAEC" UV: *2 {{ a: 1,2 }} }}', index=number % 3 - 1)
    elif action == "remove" and len(nodes) > 30:
        node.remove()
    elif action in ("undo", "redo"):
        getattr(document, action)()


@pytest.mark.parametrize("writer", [builder.to_binary, builder.to_ascii])
@given(actions=ACTIONS)
def test_any_history_is_restored_on_the_file_as_last_saved(writer, tmp_path_factory, actions):
    path = tmp_path_factory.getbasetemp() / "history.fbx"
    path.write_bytes(writer([*builder.scene(), LONG]))
    document = load(path)
    for action, number in actions:
        document.save(backup=False) if action == "save" else act(document, action, number)
    stored = b"".join(edits_file.encode(edits_file.StoredEdits("", "", 0, unsaved_edits(document))))
    fresh = load(path)
    apply_edits(fresh, edits_file.decode(stored).edits, "Restore")
    assert plain_tree(loads(dumps(fresh))) == plain_tree(loads(dumps(document)))


def test_edits_are_offered_until_saved_or_discarded(file):
    workspace, first = reopened(file)
    fix(first.document, unit="m")
    workspace.shut_down()

    workspace, second = reopened(file)
    assert "1 node from" in second.recovery.describe_offer() and not second.document.modified
    fix(second.document, fps=60)  # new edits must not push out the offer
    workspace.shut_down()

    workspace, third = reopened(file)
    assert [change.texts() for change in third.recovery.restore()] == [("11", "3")]
    with pytest.raises(FbxError, match="could clash"):
        third.recovery.restore()
    third.document.undo()
    assert [change.texts() for change in third.recovery.restore()] == [("1", "100")]
    third.recovery.keep()
    assert len(list(file.parent.glob("profile/unsaved/*"))) == 1
    third.document.save()
    third.after_save()
    fix(third.document, unit="km")
    third.recovery.keep()
    workspace.close(third)
    assert not list(file.parent.glob("profile/unsaved/*"))


def test_edits_are_never_applied_to_a_changed_file(file):
    workspace, first = reopened(file)
    fix(first.document, unit="m")
    workspace.shut_down()
    original = file.read_bytes()
    file.write_bytes(original.replace(b"calm", b"cool"))
    recovery = reopened(file)[1].recovery
    assert "has changed since" in recovery.describe_offer()
    with pytest.raises(FbxError, match="no unsaved edits that fit"):
        recovery.restore()
    file.write_bytes(original)
    assert reopened(file)[1].recovery.can_restore


@pytest.mark.parametrize(
    ("stored", "cause"), [(b'{"format": 1, "ed', "damaged"), (b'{"format": 2}\n', "later version")]
)
def test_stored_edits_that_cannot_be_read_say_why(file, stored, cause):
    workspace, first = reopened(file)
    fix(first.document, unit="m")
    workspace.shut_down()
    next(file.parent.glob("profile/unsaved/*")).write_bytes(stored)
    recovery = reopened(file)[1].recovery
    assert cause in recovery.describe_offer() and not recovery.can_restore


def test_a_folder_that_cannot_be_written_is_reported(file):
    (file.parent / "profile").write_bytes(b"")
    _, opened = reopened(file)
    fix(opened.document, unit="m")
    opened.recovery.keep()
    assert "would not survive" in opened.recovery.problem


def test_format_1_stays_readable():
    """These bytes are what users have on disk. Never change them."""
    line = (
        b'{"format": 1, "file": "a.fbx", "sha256": "00", "time": 1.5, "edits": ['
        b'{"at": [0, 2], "name": "Maker", "content": {"values": ["\\udcff", NaN], "types": "SD", "guessed": false}}, '
        b'{"at": [1], "remove": true}, '
        b'{"at": [2], "insert": {"name": "New", "content": {"values": [], "types": "", "guessed": false}, "children": ['
        b'{"name": "Content", "content": {"values": [{"start": 0, "length": 2}], "types": "R", "guessed": false}, '
        b'"children": null}]}}, '
        b'{"at": [4], "patch": {"indices": {"dtype": "<i8", "start": 2, "length": 8}, '
        b'"elements": {"dtype": "<f8", "start": 10, "length": 8}}}]}\n'
    )
    document = loads(builder.to_binary([*builder.header(), LONG]))
    apply_edits(document, edits_file.decode(line + b"hi" + struct.pack("<qd", 1, 9.5)).edits, "Restore")
    assert [node.name for node in document.children] == [
        "FBXHeaderExtension",
        "New",
        "CreationTime",
        "Creator",
        "Vertices",
    ]
    assert repr(document.find("*/Maker").values) == "['\\udcff', nan]"
    assert document.find("New/Content").values == [b"hi"]
    assert document.find("Vertices").values[0][:3].tolist() == [0, 9.5, 2]


def test_edits_that_a_second_blender_discards_are_stored_again(file):
    _, first = reopened(file)
    fix(first.document, unit="m")
    first.recovery.keep()
    reopened(file)[1].recovery.discard_offer()
    first.recovery.keep()
    assert reopened(file)[1].recovery.can_restore
