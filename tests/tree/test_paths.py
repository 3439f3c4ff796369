import pytest
from builder import N, block, leaf, to_binary
from hypothesis import given
from hypothesis import strategies as st

from fbx_raw import FbxError, loads

NAMES = ["Cube", "mixamorig:Hips", "mixamorig:Head", "12", "a/b*]", "Twin", "Twin", "", "#1", "\x1b[2J\udce9"]


@pytest.fixture
def doc(write):
    models = [
        N("Model", "LOS", (number, f"Model::{name}", "Null"), [block("Inner", leaf("Tag", "S", name))])
        for number, name in enumerate(NAMES, 10)
    ]
    links = [leaf("C", "SLL", "OO", number, 0) for number in range(10, 14)]
    return loads(
        write(
            [
                block("Objects", *models, N("Material", "LOS", (9, "Material::Cube", ""), [])),
                block("Connections", *links),
            ]
        )
    )


@pytest.mark.parametrize(
    ("path", "ids"),
    [
        ("Objects/Model", list(range(10, 20))),
        ("/Objects/Model[Cube]/", [10]),
        ("Objects/Model[Model::Cube]", [10]),
        ("Objects/*[Cube]", [10, 9]),
        ("Objects/M*l[ Cube ]", [10, 9]),
        ("Objects/Model[12]", [12]),
        ('Objects/Model["12"]', [13]),
        ("Objects/Model[mixamorig:*]", [11, 12]),
        ("Objects/Model[*:H*s]", [11]),
        ('Objects/Model["mixamorig:*"]', []),
        ('Objects/Model["a/b*]"]', [14]),
        ("Objects/Model[Twin]", [15, 16]),
        ("Objects/Model[cube]", []),
        ("Objects/Model[#3]", [13]),
        ("Objects/Model[#99]", []),
        ("**/Model[11]", [11]),
        ("**/**/Material", [9]),
        ("**/Objects/**/*[Material::Cube]", [9]),
    ],
)
def test_paths_match(doc, path, ids):
    for _ in range(20):  # the first look-ups scan, and later ones use a table
        assert [node.values[0] for node in doc.find_all(path)] == ids
    assert doc.find(path) is (doc.find_all(path) or [None])[0]


def test_any_depth_gives_file_order_and_no_repeats(doc):
    assert doc.find_all("**") == list(doc.walk())
    assert doc.find_all("**/*/**/Tag") == [node for node in doc.walk() if node.name == "Tag"]
    assert doc.find("Objects/Model[Cube]").find("**/Tag").values == ["Cube"]


def test_a_path_prefers_the_name_then_the_id_then_the_position(doc):
    keys = [
        "Cube",
        "mixamorig:Hips",
        "mixamorig:Head",
        '"12"',
        '"a/b*]"',
        "15",
        "16",
        "17",
        '"#1"',
        r'"\u001b[2J\udce9"',
    ]
    assert [node.path for node in doc.find_all("Objects/Model")] == [f"Objects/Model[{key}]" for key in keys]
    assert doc.find_all("Connections/C")[3].path == "Connections/C[#3]"
    for node in doc.walk():
        assert doc.find_all(node.path) == [node]


def test_paths_and_searches_follow_edits(doc):
    test_a_path_prefers_the_name_then_the_id_then_the_position(doc)
    doc.find("Objects/Model[15]").remove()
    doc.find("Objects/Model[Cube]").values[1] = "Model::Box"
    added = doc.find("Objects/Model[11]/Inner").add("Fresh", ["a box"])
    assert doc.find("Objects/Model[Twin]").path == "Objects/Model[Twin]"
    assert doc.find("Objects/Model[Cube]") is None
    for _ in range(20):
        doc.find("Objects/Model[Twin]")
    doc.find("Objects/Model[12]").values[1] = "Model::Twin"
    assert [node.values[0] for node in doc.find_all("Objects/Model[Twin]")] == [12, 16]
    assert doc.find_all("**/Fresh") == [added]
    assert [node.path for node in doc.search("BOX")] == ["Objects/Model[Box]", added.path]
    assert list(doc.search("box", match_case=True)) == [added]
    assert [node.name for node in doc.search("Model::Box")] == ["Model"]


@pytest.mark.parametrize("path", ["", "A//B", "A[", "A[]", "A[x]y", "A[#x]", "A[#-1]", r'A["\q"]', None])
def test_a_malformed_path_is_an_error(doc, path):
    with pytest.raises(FbxError, match="path"):
        doc.find(path)


@given(
    st.lists(
        st.tuples(
            st.text('a*/["#1 ', min_size=1, max_size=3), st.text(st.sampled_from('a*/[]"#1: \\\n\udc80'), max_size=4)
        )
    )
)
def test_every_path_finds_exactly_its_node(nodes):
    document = loads(to_binary([block("Objects")]))
    for name, key in nodes:
        document.find("Objects").add(name, [key])
    for node in document.walk():
        assert document.find_all(node.path) == [node] and node.path.isprintable()
