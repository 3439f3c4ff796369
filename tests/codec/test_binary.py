import struct
import zlib

import builder
import numpy as np
import pytest
from builder import N, block, leaf, to_binary
from bulk import assert_same_either_way
from hypothesis import given
from hypothesis import strategies as st

import fbx_raw
from fbx_raw import FbxError, dumps, loads
from fbx_raw.codec.binary.source import BinarySource
from fbx_raw.codec.bulk import binary_offsets
from fbx_raw.codec.bulk.binary_marks import records_holding

SCALARS = (1, -5, -300, -(2**31), 2**63 - 1, 0.25, 0.1, "T", "a\0b\udcff", b"\0\xff")
LAYOUTS = [
    {"version": version, "order": order, "footer": footer}
    for version in (6100, 7400, 7500)
    for order in "<>"
    for footer in ("sdk", "blender", None)
] + [{"version": 6100, "second_list": builder.second_list()}]


def with_creator(text, version):
    nodes = builder.scene(version)
    nodes[0].children[2] = leaf("Creator", "S", text)
    return nodes


@pytest.mark.parametrize("order", "<>")
@pytest.mark.parametrize("version", [7400, 7500])
def test_every_type_code_is_read_and_written(version, order):
    arrays = [leaf("Array", code, [0, 1] * count) for code in "ilfdbc" for count in (0, 2, 600)]
    nodes = [leaf("Scalars", "BZYILFDCSR", *SCALARS), *arrays]
    data = to_binary(nodes, version, order)
    scalars, *read = loads(data).children
    assert (scalars.values, scalars.types) == (list(SCALARS), "BZYILFDCSR")
    for node, wanted in zip(read, arrays, strict=True):
        assert node.types == wanted.types and node.values[0].tolist() == wanted.values[0]
        assert node.values[0].dtype == np.dtype(builder.DTYPES[node.types]) and not node.values[0].flags.writeable

    rebuilt = loads(to_binary([], version, order))
    for node in nodes:
        rebuilt.add(node.name, node.values, node.types)
    assert dumps(rebuilt) == data


@pytest.mark.parametrize("layout", LAYOUTS)
def test_a_change_of_length_gives_what_a_writer_would(layout):
    version = layout["version"]
    for length in range(18):
        document = loads(to_binary(with_creator("12345678", version), **layout) + b"\n")
        document.find("FBXHeaderExtension/Creator").values[0] = "x" * length
        assert dumps(document) == to_binary(with_creator("x" * length, version), **layout) + b"\n"


def test_the_second_list_follows_the_first_and_can_be_edited():
    first, second = builder.scene(6100), builder.second_list()
    document = loads(to_binary(first, 6100, second_list=second))
    assert [node.name for node in document.children] == [node.name for node in first + second]
    document.find("Summary").add("Note", ["longer than sixteen bytes"])
    document.add("Last", [1])
    second[-1].children.append(leaf("Note", "S", "longer than sixteen bytes"))
    assert dumps(document) == to_binary([*first, leaf("Last", "I", 1)], 6100, second_list=second)


@pytest.mark.parametrize("version", [7400, 7500])
@pytest.mark.parametrize("window", [97, 1 << 19])
def test_offsets_move_in_a_file_wide_enough_for_the_bulk_path(version, window, monkeypatch):
    monkeypatch.setattr(binary_offsets, "_WINDOW_BYTES", window)

    def nodes(text):
        inner = [block("B", *[leaf("V", "I", count)] * (count % 5), block("Empty")) for count in range(300)]
        return [leaf("Creator", "S", text), block("A", *inner[:150], leaf("Creator", "S", text), *inner[150:])]

    document = loads(to_binary(nodes("a"), version))
    fbx_raw.set_value(document, "**/Creator", "longer", all=True)
    assert dumps(document) == to_binary(nodes("longer"), version)


@pytest.mark.parametrize("count", [1, 100])
def test_a_leaf_with_no_end_offset_keeps_none(count):
    def written(text):
        nodes = [leaf("Creator", "S", text), block("A", *[block("B", leaf("Odd", "I", 1), leaf("V", "I", 2))] * count)]
        data = bytearray(to_binary(nodes))
        start = data.index(b"\3Odd") - 12
        data[start : start + 4] = bytes(4)
        return bytes(data)

    document = loads(written("a"))
    assert [node.name for node in document.find("A/B").children] == ["Odd", "V"]
    document.find("Creator").values[0] = "abc"
    assert dumps(document) == written("abc")


def test_a_file_that_stops_after_its_last_record_opens():
    document = loads(to_binary(with_creator("a", 7400), footer=None)[:-13])
    document.find("FBXHeaderExtension/Creator").values[0] = "abc"
    assert dumps(document) == to_binary(with_creator("abc", 7400), footer=None)[:-13]
    document.find("Connections").remove()
    assert dumps(document) == to_binary(with_creator("abc", 7400)[:-1], footer=None)


def test_names_are_turned_round_only_where_a_name_belongs():
    document = loads(to_binary(builder.scene()))
    document.find("Objects/Model").values[1] = "Model::ns:Box::Model"
    document.find("**/P[Note]").values[4] = "std::vector"
    document.find("Objects").add("Material", [7, "Material::Red", ""])
    data = dumps(document)
    assert b"ns:Box::Model\0\1Model" in data and b"std::vector" in data and b"Red\0\1Material" in data
    assert loads(data).find("Objects/Model").values[1] == "Model::ns:Box::Model"


def test_raw_data_in_pieces_reads_as_one_value():
    assert loads(to_binary([leaf("Content", "RR", b"ab", b"c")])).children[0].values == [b"abc"]


def test_a_byte_is_unsigned_only_where_its_property_says_so():
    document = loads(to_binary([builder.prop("a", "UByte", "Z", -56), builder.prop("b", "Byte", "Z", -56)]))
    assert [node.values[4] for node in document.children] == [200, -56]
    document.children[0].values[4] = 255
    assert loads(dumps(document)).children[0].values[4] == 255
    with pytest.raises(FbxError, match="range"):
        document.children[1].values[4] = 200


def test_opening_searching_and_fixing_inflate_nothing(monkeypatch):
    nodes = builder.scene()
    nodes[-2].children[0].children[0] = leaf("Vertices", "d", np.arange(3000.0))
    monkeypatch.delattr(zlib, "decompressobj")
    document = loads(to_binary(nodes))
    fbx_raw.fix(document, up="Z")
    document.find("Creator").values[0] = "longer than before"
    assert fbx_raw.info(document).objects["Geometry"] == 1
    assert document.find("**/Vertices").array_shape == ("d", 3000)
    assert [node.path for node in document.search("cube")] == ["Objects/Geometry[Cube]", "Objects/Model[Cube]"]
    assert len(document.find_all("**/*[Cube]")) == 2
    assert zlib.compress(np.arange(3000.0).tobytes(), 1) in dumps(document)


@pytest.mark.parametrize(
    ("field", "value", "cause"),
    [
        (0, 601, "not the 601 elements"),
        (0, 599, "not the 599"),
        (0, 2**32 - 1, "cannot hold"),
        (1, 2, "encoding"),
        (3, 0, "damaged"),
    ],
)
def test_a_damaged_array_is_an_error_with_its_place(field, value, cause):
    data = bytearray(to_binary([leaf("Vertices", "d", [1.0] * 600)]))
    struct.pack_into("<I", data, data.index(b"Verticesd") + 9 + 4 * field, value)
    with pytest.raises(FbxError, match=f"byte 27: Vertices .*{cause}"):
        loads(data).preload()


def test_nesting_past_the_limit_is_refused():
    node = leaf("A", "I", 1)
    for _ in range(200):
        node = N("A", children=[node])
    with pytest.raises(FbxError, match="128 levels"):
        list(loads(to_binary([node])).walk())


NUMBERS = {"I": st.integers(-3, 3), "L": st.integers(-(2**63), 2**63 - 1), "F": st.floats(width=32), "D": st.floats()}
VALUES = st.sampled_from("SSILFD").flatmap(
    lambda code: st.tuples(st.just(code), NUMBERS.get(code, st.sampled_from(["", "a/", "abc", "abcdefgh"])))
)


@given(st.lists(st.lists(VALUES, max_size=4), max_size=40), st.sampled_from("<>"), st.sampled_from([7400, 7500]))
def test_the_quick_readers_agree_with_the_plain_one(rows, order, version):
    nodes = [builder.leaf("P", "".join(code for code, _ in row), *(value for _, value in row)) for row in rows]
    assert_same_either_way(builder.to_binary([builder.block("Many", *nodes)], version, order))
    source = BinarySource(builder.to_binary(nodes, version, order), None)
    plain = [source.decode(record, "") for record in source.top_level]
    slashed = [record[1] for record, content in zip(source.top_level, plain, strict=True) if "a/" in content.values]
    assert records_holding(source, [], [b"/"]) == slashed
