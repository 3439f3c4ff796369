"""Encodings and versions."""

import json
import math
import struct
import tracemalloc
import zlib

import builder
import numpy as np
import pytest
import robot
from builder import N, block, leaf
from engines import imported_by
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from programs import CHAIR
from trees import plain_tree

from fbx_raw import FbxError, convert, dumps, fix, load, loads
from fbx_raw.codec import stamps
from fbx_raw.codec.ascii.spelling import numbers_text
from fbx_raw.codec.binary.deflate import deflated
from fbx_raw.codec.json import reader as json_reader
from fbx_raw.codec.numbers import format_real
from fbx_raw.tree.saving.unsaved import apply_edits, unsaved_edits

STAMP = dict(
    zip(
        ["Year", "Month", "Day", "Hour", "Minute", "Second", "Millisecond"], [2020, 3, 31, 21, 34, 23, 150], strict=True
    )
)
PLAIN_REALS = st.floats(-1e16, 1e16) | st.integers(-(10**6), 10**6).map(lambda number: number / 1000)


def text_header(version=7400, *more):
    stamp = block("CreationTimeStamp", *(leaf(name, "I", number) for name, number in STAMP.items()))
    known = [
        leaf("FBXHeaderVersion", "I", 1003),
        leaf("FBXVersion", "I", version),
        stamp,
        leaf("Creator", "S", "Fixture"),
    ]
    return block("FBXHeaderExtension", *known, *more)


def through(document, *encodings):
    for encoding in encodings:
        document = loads(dumps(document, encoding=encoding))
    return document


@given(arrays("f8", st.integers(1, 200), elements=PLAIN_REALS | st.floats(allow_nan=False, allow_infinity=False)))
def test_reals_get_the_digits_of_repr(doubles):
    with np.errstate(over="ignore"):
        singles = doubles.astype("f4")
    for array in doubles, singles[np.isfinite(singles)]:
        expected = ",".join(format_real(number, array.itemsize == 4) for number in array.tolist())
        assert numbers_text(array, False, b",").decode() == expected


def test_digits_of_many_numbers_and_of_the_awkward_ones():
    random = np.random.default_rng(5)
    powers = np.concatenate([2.0 ** np.arange(-20, 60), 10.0 ** np.arange(-6, 18)])
    doubles = np.concatenate(
        [10 ** random.uniform(-5, 16, 40_000), powers, np.nextafter(powers, 0), np.nextafter(powers, 1e99)]
    )
    integers = np.append(
        random.integers(-(2**63), 2**63 - 1, 999) >> random.integers(0, 63, 999), [-(2**63), 0, 10_000]
    )
    for array in doubles, -doubles.astype("f4"), doubles.astype("f4").astype("f8"):
        assert numbers_text(array, False, b",").decode().split(",") == [
            format_real(number, array.itemsize == 4) for number in array.tolist()
        ]
    assert numbers_text(integers, False, b",").decode() == ",".join(map(str, integers.tolist()))


def test_the_ids_of_the_published_examples():
    assert stamps.file_id(stamps.USUAL_CREATION_TIME) == builder.FILE_ID
    assert stamps.footer_id(stamps.USUAL_CREATION_TIME) == builder.FOOTER_ID
    assert stamps.footer_id("2020-03-31 21:34:23:150").hex() == "fabca908d3cad765b077f9841bfc287c"


@pytest.mark.parametrize("version", [7400, 7500])
def test_text_becomes_the_binary_of_an_independent_writer(version):
    body = robot.robot()[4:]
    header = text_header(version)
    completed = [
        header._replace(children=[*header.children[:2], leaf("EncryptionType", "I", 0), *header.children[2:]]),
        leaf("FileId", "R", bytes.fromhex("2ab22be8b625cec0bcceb526a022f6ff")),
        leaf("CreationTime", "S", "2020-03-31 21:34:23:150"),
        leaf("Creator", "S", "Fixture"),
    ]
    expected = builder.to_binary(completed + body, version)
    document = loads(builder.to_ascii([header, *body], version))
    assert dumps(document, encoding="binary") == expected.replace(
        builder.FOOTER_ID, stamps.footer_id("2020-03-31 21:34:23:150")
    )
    assert document.notes == [] and not document.modified


def test_text_is_laid_out_as_the_sdk_does():
    objects = block(
        "Objects",
        N(
            "Model",
            "LOS",
            (7, 'Model::"A"', "Mesh"),
            [leaf("Shading", "C", "\1"), leaf("UV", "d", [0.1, -0.0, 1e-7]), leaf("Content", "R", b"hi")],
        ),
    )
    nodes = [*builder.header()[:2], block("References"), objects, block("Connections", leaf("C", "SLL", "OO", 7, 0))]
    rule = ";" + "-" * 66
    assert dumps(loads(builder.to_binary(nodes)), encoding="ascii").decode().split("\n") == [
        "; FBX 7.4.0 project file",
        "; " + "-" * 52,
        "",
        "FBXHeaderExtension:  {",
        *["\tFBXHeaderVersion: 1003", "\tFBXVersion: 7400", '\tCreator: "Fixture"', "}"],
        *["", "; Document References", rule, "", "References:  {", "}"],
        *["", "; Object properties", rule, "", "Objects:  {", '\tModel: 7, "Model::&quot;A&quot;", "Mesh" {'],
        *["\t\tShading: T", "\t\tUV: *3 {", "\t\t\ta: 0.1,-0,1e-07", "\t\t} ", "\t\tContent: ,", ' "aGk="', "\t}", "}"],
        *["", "; Object connections", rule, "", "Connections:  {"],
        *["\t", "\t;Model::&quot;A&quot;, Model::RootNode", '\tC: "OO",7,0', "}", ""],
    ]


def test_version_6_gets_its_second_list():
    text = loads(builder.to_ascii([text_header(6100), *builder.scene(6100)[4:]], 6100))
    binary = through(text, "binary")
    assert [node.name for node in binary.children[-4:]] == ["FileId", "CreationTime", "Creator", "Summary"]
    assert binary.find("Summary/ContentCount/Model").values == [1]
    assert plain_tree(through(binary, "ascii")) == plain_tree(text)
    data = dumps(binary)
    second_list = data.index(builder.MAGIC) + len(builder.MAGIC)
    assert len(data) % 16 == 0 and struct.unpack_from("<II", data, len(data) - 144) == (
        len(data) - 144 - second_list,
        6100,
    )


def test_unknown_nodes_lose_no_precision_and_are_named():
    odd = [leaf("A", "FL", 0.1, 2**62 + 1), leaf("B", "f", [0.1, 2]), leaf("C2", "d", [1, 2]), leaf("D", "DD", 1, 2)]
    document = loads(builder.to_binary([*builder.header(), block("Odd", *odd)]))
    text = through(document, "ascii")
    assert document.notes == [
        "text has no type codes, so these values may read back with another type or precision: A, B"
    ]
    back = through(text, "binary")
    assert text.notes[0].endswith("guessed from their spelling: A, B, C2, D")
    assert [(node[1], node[2]) for node in plain_tree(back.find("Odd"))] == list(
        zip(["DL", "d", "d", "DD"], (node[2] for node in plain_tree(document.find("Odd"))), strict=True)
    )


def test_long_arrays_are_compressed_in_one_valid_stream():
    numbers = np.random.default_rng(1).normal(size=200_000)
    text = through(loads(builder.to_binary([*builder.header(), leaf("Vertices", "d", numbers)])), "ascii")
    assert max(map(len, dumps(text).split(b"\n"))) < 2400
    binary = through(text, "binary")
    assert len(dumps(binary)) < numbers.nbytes and np.array_equal(binary.find("Vertices").values[0], numbers)


@pytest.mark.parametrize("extra", [0, 1, 7, 40_000])
@pytest.mark.parametrize("spread", [1, 7, 256])
def test_deflated_parts_join_with_no_empty_block(spread, extra):
    raw = np.random.default_rng(2).integers(spread, size=3 * 2**19 + extra, dtype=np.uint8).tobytes()
    stored = deflated(memoryview(raw))
    assert zlib.decompress(stored) == raw and b"\0\0\xff\xff" not in stored
    assert len(stored) < 1.001 * len(zlib.compress(raw, 1)) + 300


@pytest.fixture(params=[7, 100, json_reader.WINDOW_BYTES])
def json_window(request, monkeypatch):
    """With a small one, nodes count as large, and numbers and letters are cut in two."""
    monkeypatch.setattr(json_reader, "WINDOW_BYTES", request.param)


def test_json_is_strict_and_keeps_every_bit(json_window):
    payload = struct.unpack(">d", bytes.fromhex("fff8000000000123"))[0]
    odd = [
        leaf("Reals", "DDDDF", math.nan, payload, -math.inf, -0.0, 0.1),
        leaf("Others", "BZYLCSR", 1, -3, 300, -(2**63), "\1", "é\udcff\0", b"\0\xff"),
        leaf("Doubles", "d", [-0.0, payload, math.inf, 1e300]),
        leaf("Singles", "f", np.array([0x7F800001, 0x7FC00000, 1, 0x80000000], "u4").view("f4")),
        leaf("Empty", "l", []),
    ]
    data = builder.to_binary([*builder.header(), block("Odd", *odd), block("References")])
    text = dumps(loads(data), encoding="json")
    parsed = json.loads(text.decode(), parse_constant=pytest.fail)
    assert parsed["nodes"][4][3][0] == [
        "Reals",
        ["nan", "nan:fff8000000000123", "-inf", -0.0, np.float32(0.1).item()],
        "DDDDF",
        [],
    ]
    for saved in text, b"\xef\xbb\xbf" + json.dumps(parsed, indent=1, sort_keys=True).replace("\n", "\r\n").encode():
        document = loads(saved)
        assert (document.encoding, dumps(document), dumps(document, encoding="binary")) == ("json", saved, data)


def test_json_format_1_stays_readable(json_window):
    """This text is what users have on disk. Never change it."""
    document = loads(
        b'{"format": "fbx-raw", "format_version": 1, "version": 6100, "made_from": "binary", "nodes": ['
        b'["A", [1, "nan", {"base64": "/w=="}, {"base64": "AA=="}], "LDSR", [["UV", [[1, 0.5]], "d", []]]]], '
        b'"second_list": [["Summary", [], "", []]]}'
    )
    assert plain_tree(document) == [
        ("A", "LDSR", "[1, nan, '\\udcff', b'\\x00']", [("UV", "d", "[[1.0, 0.5]]", [])]),
        ("Summary", "", "[]", []),
    ]


def test_json_takes_a_few_times_its_size_in_memory():
    places = np.random.default_rng(1).normal(size=(12_000, 3))
    nodes = [block("Thing", leaf("Place", "DDD", *place), leaf("Run", "d", place)) for place in places.tolist()]
    text = dumps(loads(builder.to_binary([*builder.header(), block("Things", *nodes)])), encoding="json")
    tracemalloc.start()
    try:
        loads(text)
        assert tracemalloc.get_traced_memory()[1] < 3 * len(text)
    finally:
        tracemalloc.stop()


def test_a_json_file_is_edited_like_any_other(doc, tmp_path):
    doc.save(tmp_path / "a.json", encoding="json")
    opened = load(tmp_path / "a.json")
    for document in doc, opened:
        fix(document, unit="m")
    opened.save()
    assert (tmp_path / "a.json").read_bytes() == dumps(doc, encoding="json")


@pytest.mark.parametrize(
    ("nodes", "cause"),
    [
        ('[["A", [1], "I"]]', "a node is"),
        ('[["A", [1.5], "I", []]]', "node 0: 1.5 is not a whole number"),
        ('[["A", [1, 2], "I", []]]', "2 values but 1 type"),
        ('[["A", [], "", [["B", [["x"]], "d", []]]]]', "nodes/A, node 0"),
        ('[["A", [{"base64": "?"}], "R", []]]', "base64"),
        ('[["A", [[1]], "i", [["B", [], "", []]]]]', "cannot have children"),
        ('[["A", [], "", 5]]', "as a list"),
        ("[", "line 1, column"),
        ('[["A", [[1,2,3,4,5,6,]], "i", []]]', "line 1, column"),
        ('[["A", [], "", []],]', "line 1, column"),
        ('[["A", [], "", []]]} {', "Extra data"),
        ('[["A", [[1,2,3,4,5,6,0.5]], "i", []]]', "0.5"),
        ('[["A", [], "", ' * 200 + "[]" + "]]" * 200, "nested"),
    ],
)
def test_bad_json_says_where(nodes, cause, json_window):
    with pytest.raises(FbxError, match=cause):
        loads(f'{{"format": "fbx-raw", "format_version": 1, "version": 7400, "nodes": {nodes}}}'.encode())


@pytest.mark.parametrize(("order", "footer"), [("<", "sdk"), (">", "blender")])
def test_a_binary_version_changes_everywhere_it_is_recorded(order, footer):
    old, new = (builder.to_binary(builder.scene(version), version, order, footer) for version in (7400, 7500))
    assert dumps(loads(old), version=7500) == new and dumps(loads(new), version=7400) == old


def test_a_text_version_changes_nothing_else():
    old, new = (
        builder.to_ascii(builder.scene(version), version).replace(b"\n", b" ; note\r\n") for version in (7400, 7200)
    )
    assert dumps(loads(old), version=7200) == new


def test_key_attributes_are_respelled_for_7100():
    curve = N("AnimationCurve", "LOS", (1, "AnimCurve::", ""), [leaf("KeyAttrDataFloat", "f", [1.5, 0, 2, 0])])
    old = loads(builder.to_ascii([*builder.header(7100), block("Objects", curve)], 7100))
    new = dumps(old, version=7400)
    assert b"a: 1069547520,0,1073741824,0" in new and b"a: 1.5,0,2,0" in dumps(loads(new), version=7100)


def test_7700_states_its_tick_rate(doc):
    new = loads(dumps(doc, version=7700))
    assert [new.find(f"**/{name}").values for name in ("FBXHeaderVersion", "TCDefinition")] == [[1004], [127]]
    assert dumps(new, version=7400) == dumps(doc)
    new.find("**/TCDefinition").values[0] = 0
    with pytest.raises(FbxError, match="141,120,000 ticks"):
        convert(new, version=7500)


@pytest.mark.parametrize(
    ("version", "options", "cause"),
    [
        (7400, {"version": 6100}, "different object models"),
        (6100, {"version": 7000}, "cannot become"),
        (6100, {"version": 6000}, "cannot become"),
        (7400, {"version": 7450}, "7100, 7200"),
        (7400, {"version": "7.4"}, "`version` takes a whole number"),
        (7400, {"to": "xml"}, "not an encoding"),
        (7400, {}, "say what"),
    ],
)
def test_refusals(write, version, options, cause):
    document = loads(write(builder.scene(version), version))
    with pytest.raises(FbxError, match=cause):
        convert(document, **options)
    assert not document.modified


def test_blend_shapes_do_not_cross_7100(doc):
    doc.find("Objects").add("Deformer", [5, "Deformer::", "BlendShape"])
    with pytest.raises(FbxError, match="blend shapes"):
        dumps(doc, version=7100)


def test_a_name_that_text_cannot_hold_leaves_the_file_alone(tmp_path):
    path = tmp_path / "a.fbx"
    path.write_bytes(original := builder.to_binary([*builder.header(), leaf("Two words", "I", 1)]))
    document = load(path)
    with pytest.raises(FbxError, match=r"byte \d+: Two words"):
        document.save(encoding="ascii")
    assert path.read_bytes() == original and document.encoding == "binary" and not document.modified


def test_converting_in_place_lasts_and_can_be_undone(file):
    document, original = load(file), file.read_bytes()
    other = "ascii" if document.encoding == "binary" else "binary"
    document.save(encoding=other, version=7500)
    fix(document, unit="m")
    document.save()
    saved = load(file)
    assert (saved.encoding, saved.version, saved.find("**/P[UnitScaleFactor]").values[4]) == (other, 7500, 100)
    assert document.undo() and document.undo()
    document.save()
    assert file.read_bytes() == original == document.backup.read_bytes()
    with pytest.raises(FbxError, match="what its name says"):
        document.save(encoding="json")


def test_a_conversion_is_among_the_unsaved_edits(doc):
    fresh = loads(dumps(doc))
    (change,) = convert(doc, version=7500)
    assert str(change) == f'Format: "{fresh.encoding}",7400 -> "{fresh.encoding}",7500'
    apply_edits(fresh, unsaved_edits(doc), "Restore")
    assert fresh.version == 7500


def test_a_text_with_an_8_bit_property_still_loads_in_three_js_as_binary(tmp_path):
    document = loads(dumps(loads(CHAIR.read_bytes()), encoding="ascii"))
    document.find("Objects/Model/Properties70").add_text('P: "Channels", "UByte", "", "",200')
    document.save(tmp_path / "binary.fbx", encoding="binary")
    written = loads((tmp_path / "binary.fbx").read_bytes()).find("**/P[Channels]")
    assert (written.types, written.values[4]) == ("SSSSI", 200)
    assert imported_by("three", [tmp_path / "binary.fbx"], tmp_path)[0].meshes == [216]


def test_two_old_objects_that_text_would_merge_are_refused():
    models = [N("Model", "OS", (f"Model::{name}", "Null"), []) for name in ('"', "&quot;")]
    with pytest.raises(FbxError, match="one name"):
        dumps(loads(builder.to_binary([block("Objects", *models)], 6100)), encoding="ascii")
