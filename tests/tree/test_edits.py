import copy

import builder
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from trees import plain_tree

import fbx_raw
from fbx_raw import FbxError, dumps, loads

UNIT = "GlobalSettings/Properties70/P[UnitScaleFactor]"


def test_a_value_keeps_its_type(doc):
    doc.find(UNIT).values[4] = 100
    doc.find("**/P[UpAxis]").values[-1] = np.float32(2)
    doc.find("**/P[Gloss]").values[4] = 0.1
    doc.find("**/PolygonVertexIndex").values[0] = np.array([[2.0, 1, -1]])
    saved = loads(dumps(doc))
    assert plain_tree(saved) == plain_tree(doc)
    assert repr([saved.find(path).values[4] for path in (UNIT, "**/P[UpAxis]")]) == "[100.0, 2]"
    assert saved.find("**/P[Gloss]").values[4] == float(np.float32(0.1))
    assert saved.find("**/PolygonVertexIndex").values[0].dtype == np.int32


@pytest.mark.parametrize(
    ("path", "value"),
    [
        ("**/P[UpAxis]", 2**31),
        ("**/P[UpAxis]", -(2**31) - 1),
        ("**/P[UpAxis]", 1.5),
        ("**/P[UpAxis]", float("nan")),
        ("**/P[UpAxis]", "1"),
        ("**/P[UpAxis]", None),
        ("**/P[Gloss]", 1e39),
        (UNIT, 10**400),
        ("Connections/C", 2**63),
        ("**/Shading", "TT"),
        ("**/Shading", "é"),
        ("Creator", 5),
        ("Creator", "\ud800"),
        ("**/Content", "text"),
        ("**/PolygonVertexIndex", [2**31]),
        ("**/PolygonVertexIndex", [2**70]),
        ("**/PolygonVertexIndex", np.array([2**32 - 1], np.uint32)),
        ("**/PolygonVertexIndex", np.array([0.5])),
        ("**/PolygonVertexIndex", np.array([np.nan])),
        ("**/Vertices", ["a"]),
        ("**/Vertices", [[1, 2], [3]]),
        ("**/Vertices", 1.0),
    ],
)
def test_a_value_that_does_not_fit_is_refused(doc, path, value):
    node = doc.find(path)
    with pytest.raises(FbxError) as raised:
        node.values[-1] = value
    assert raised.value.place == node.path
    assert doc.changes == []


def test_long_integers_survive_beside_reals(doc):
    node = doc.add("KeyTime", [[2**62 + 1, 5.0]])
    assert (node.types, node.values[0].tolist()) == ("l", [2**62 + 1, 5])
    with pytest.raises(FbxError):
        node.values[0] = np.array([2.0**63])


def test_arrays_are_read_only_and_copied(doc):
    node, given_array = doc.find("**/Vertices"), np.ones(3)
    with pytest.raises(ValueError, match="read-only"):
        node.values[0][0] = 1
    node.values[0] = given_array
    given_array[0] = 5
    assert node.values[0].tolist() == [1, 1, 1] and not node.values[0].flags.writeable


def test_set_add_rename_and_remove(doc):
    model = doc.find("Objects/Model")
    child = model.add("Name", [1, 2])
    assert (child.types, child.parent, child.children, model.parent.parent) == ("II", model, [], None)
    child.set(["Tag", 3], types="SL")
    child.name = "Other"
    child.values.append(0.5)
    assert (child.path, child.values, child.types) == ("Objects/Model[Cube]/Other", ["Tag", 3, 0.5], "SLD")
    assert loads(dumps(doc)).find("**/Other").values == ["Tag", 3, 0.5]
    child.remove()
    assert not child.exists and child.parent is None and doc.find("**/Other") is None
    with pytest.raises(FbxError, match="removed"):
        child.values[1] = 4
    assert [change.kind for change in doc.changes] == ["add", "set", "rename", "set", "remove"]


def test_new_nodes_get_the_types_that_importers_insist_on(doc):
    objects = doc.find("Objects")
    assert objects.add("Model", [1, "Model::New", "Null"]).types == "LSS"
    assert doc.find("Connections").add("C", ["OO", 1, 0]).types == "SLL"
    assert doc.find("**/Properties70").add("P", ["Tint", "Color", "", "A", 1, 0, 0]).types == "SSSSDDD"
    assert objects.add_text('Geometry: 2, "Geometry::", "Mesh" { Vertices: 1,2,3 }')[0].children[0].types == "d"
    for text in 'P: "a", "int", "", "",1.5', "A: {", "", "; only a comment", "no colon":
        with pytest.raises(FbxError, match="the new text"):
            objects.add_text(text)


def test_values_keep_their_types_when_others_come_and_go(doc):
    node = doc.add("Mixed", [1, 2.5, 2**60 + 1], "YFL")
    assert node.values.pop(0) == 1
    node.values.insert(0, "s")
    node.values.append("t")
    assert (node.values, node.types) == (["s", 2.5, 2**60 + 1, "t"], "SFLS")
    gloss = doc.find("**/P[Gloss]")
    gloss.values += [0, 10]
    assert gloss.types == "SSSSFFF"


def test_a_numpy_array_fills_single_values_where_those_belong(doc):
    color = doc.add("Color", np.array([1, 0.5, 0]))
    color.values = np.array(color.values) * 2
    assert (color.values, color.types) == ([2, 1, 0], "DDD")
    assert doc.add("BlendModes", np.array([1, 2])).types == "II"
    assert doc.add("Other", np.ones(2), "DF").types == "DF"
    assert doc.add("Other", np.ones(2)).types == "d"
    normals = doc.add("Normals")
    normals.set(np.ones(3))
    assert normals.types == "d"
    fbx_raw.set_value(doc, "Color", (3, 4.5, 5))
    assert color.values == [3, 4.5, 5]


def test_user_text_that_looks_like_a_stored_name_survives(doc):
    doc.find("**/P[Note]").values[4] = "a\0\1b"
    doc.add("Mesh", ["DRACO\2\0\1AB"])
    assert plain_tree(loads(dumps(doc))) == plain_tree(doc)


def test_bad_requests_are_fbx_errors(doc):
    node = doc.find("Creator")
    for request in (
        lambda: node.values.__setitem__(5, 1),
        lambda: node.set("text"),
        lambda: node.set([1], "II"),
        lambda: node.set([1], "Q"),
        lambda: node.set([[1], 2], "iI"),
        lambda: node.add(""),
        lambda: node.add("x" * 256),
        lambda: node.add("A", [object()]),
        lambda: doc.find("**/Vertices").add("Child"),
        lambda: doc.find("Objects").set([[1.5]]),
        lambda: doc.find(UNIT).set(["UnitScaleFactor", "double", "Number", "", "big"]),
        lambda: node.add("A", [1], ["I"]),
        lambda: node.add("A", index=1.0),
        lambda: node.add("Big", [2**63 + 1]),
        lambda: node.add("P", ["a", "int", "", "", 2.5, 0]),
        lambda: node.values.__setitem__("a", 1),
        lambda: node.values.sort(),
        lambda: doc.search(b"x"),
        lambda: fbx_raw.set_value(doc, "Creator", None),
        lambda: fbx_raw.set_value(doc, "Creator", "x", at="1"),
        lambda: fbx_raw.add(doc, None, "A: 1"),
        lambda: fbx_raw.fix("hero.fbx", up="Z"),
        lambda: doc.save("folder/"),
        doc.save,
    ):
        with pytest.raises(FbxError):
            request()
    assert doc.changes == []


def test_an_edit_block_is_one_step_and_all_or_nothing(doc):
    original = dumps(doc)
    with doc.edit("Both") as changes:
        doc.find(UNIT).values[4] = 2
        with pytest.raises(KeyError), doc.edit("Inner"):
            doc.find("Objects").remove()
            raise KeyError
        doc.find("Creator").values[0] = "Other"
    assert list(map(str, changes)) == [f"{UNIT}: 1 -> 2", 'Creator: "Fixture" -> "Other"']
    assert (changes[1].old, changes[1].new, doc.changes) == (["Fixture"], ["Other"], changes)
    edited = dumps(doc)
    assert doc.undo() and not doc.undo() and dumps(doc) == original and not doc.modified
    with pytest.raises(FbxError), doc.edit("Fails"):
        doc.find("Objects").add("Thing")
        doc.undo()
    assert doc.redo() and not doc.redo() and dumps(doc) == edited


def test_setting_the_same_value_or_changing_a_copy_is_no_edit(doc):
    for node in doc.walk():
        node.set(node.values)
    copy.copy(doc.find(UNIT).values)[4] = 7
    assert doc.changes == []


def test_a_value_that_is_put_back_gets_its_own_bytes_again():
    data = b"; FBX 7.4.0\nDefault: 1.500e0\n"
    document = loads(data)
    document.children[0].values[0] = 2
    document.children[0].values[0] = 1.5
    assert dumps(document) == data


TEXT = st.text('ab"\n\r;{}:,é\\ ', max_size=6)
SCALARS = st.lists(st.integers(-(2**63), 2**63 - 1) | TEXT, max_size=4) | st.lists(st.floats() | TEXT, max_size=4)
REALS = st.lists(st.floats(), max_size=120).map(lambda numbers: [np.array(numbers)])
EDITS = st.lists(
    st.tuples(
        st.sampled_from(["add", "array", "set", "rename", "remove", "undo"]), st.integers(0, 999), SCALARS, REALS
    ),
    max_size=8,
)
CRAMPED = b'; FBX 7.4.0\nA:{B:"x"C:1,2{}D:{E:}Vertices:*1{a:1}F:"y"G:\n}H:1'
SOURCES = [
    CRAMPED,
    builder.to_ascii(builder.scene()),
    builder.to_ascii(builder.scene(6100), 6100).replace(b"\n", b"\r\n"),
    builder.to_binary(builder.scene(7500), 7500, ">"),
    builder.to_binary(builder.scene(6100), 6100, second_list=builder.second_list()),
]


@pytest.mark.parametrize("data", SOURCES, ids=range(len(SOURCES)))
@given(edits=EDITS)
def test_any_edits_read_back_and_undo_to_the_original_bytes(data, edits):
    document = loads(data)
    for action, choice, scalars, reals in edits:
        nodes = [node for node in document.walk() if not node.path.startswith(("FBXHeader", "Objects/Video"))]
        node = nodes[choice % len(nodes)]
        parent = node.parent or document
        if action == "undo":
            document.undo()
        elif action == "remove" and len(document.children) > 1:
            node.remove()
        elif action == "array" and node.name == "Vertices":
            node.set(reals)
        elif action == "array" and parent is not document and parent.name != "Objects":
            parent.add("Vertices", reals, index=choice % 3)
        elif node.array_shape or "Objects" in (node.name, getattr(parent, "name", "")):
            continue
        elif action == "add":
            (node if choice % 2 else parent).add("New", scalars, index=choice % 3 - 1 if choice % 5 else None)
        elif action != "remove" and (len(node.name) == 1 or node.name == "New") and node.name != "P":
            with document.edit("Replace"):  # in a text file, the old types would not come back under the new name
                node.name = "Re-named" if choice % 2 else "X"
                node.set([], "")
                node.set(scalars)
    assert plain_tree(loads(dumps(document))) == plain_tree(document)
    edited = dumps(document)
    steps = 0
    while document.undo():
        steps += 1
    assert dumps(document) == data
    for _ in range(steps):
        document.redo()
    assert dumps(document) == edited
