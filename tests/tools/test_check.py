"""Each kind of fault, planted in a healthy file: it is found, and where it is mended, ufbx reads the result."""

import json
import math
import re
import struct

import builder
import pytest
import robot
from misfits import faults_only
from programs import read_with_ufbx
from studio import studio
from trees import plain_tree

from fbx_raw import FbxError, dumps, info, load, loads, repair, takes
from fbx_raw.cli import main


def healthy(write=builder.to_binary):
    document = loads(write(robot.robot()))
    document.find("Objects/Geometry").add_text(
        'LayerElementUV: 0 { MappingInformationType: "ByPolygon" ReferenceInformationType: "IndexToDirect" '
        f"UV: *4 {{ a: 0,0.5,1,0.25 }} UVIndex: *25 {{ a: {'1,' * 24}0 }} }}"
    )
    document.find("Objects/Deformer[Arm]").add_text("Indexes: *2 { a: 0,35 } Weights: *2 { a: 1,0.5 }")
    document.find("Objects/Deformer[Arm]").add("TransformLink", document.find("**/Transform").values)
    document.find("**/Vertices").remove()  # for one that is long enough to be compressed
    document.find("Objects/Geometry").add("Vertices", [[number / 8 for number in range(1, 433, 2)] * 3], index=0)
    document.find("Connections/C[#1]").values[2] = 0  # Blender loses a mesh that is the parent of its bones
    repair(document)
    return dumps(document)


BINARY, TEXT = healthy(), healthy(builder.to_ascii)


def codes(document):
    return [finding.code for finding in faults_only(document) if finding.code != "ascii"]


def setting(path, value, at=-1):
    return lambda document: document.find(path).values.__setitem__(at, value)


def adding(path, text):
    return lambda document: document.find(path).add_text(text)


def stated_first(document, path, text):
    document.find(path).add_text(text, index=0)


UNIT_OF_FIVE = 'P: "UnitScaleFactor", "double", "Number", "", 5'
PLANTS = [
    ("duplicate-id", adding("Objects", f'Material: {robot.MATERIAL}, "Material::Other", "" {{ ShadingModel: "" }}')),
    ("parent-cycle", setting("Connections/C[#0]", robot.ROBOT)),
    ("index-range", setting("**/PolygonVertexIndex", [0, 1, -217] * 25)),
    ("index-range", setting("**/UVIndex", [2] * 25)),
    ("index-range", setting("**/Indexes", [0, -1])),
    ("layer-size", setting("**/UVIndex", [0] * 24)),
    ("layer-size", setting("**/Weights", [1])),
    ("not-finite", setting("**/UV", [0, 0, 0, math.nan])),
    ("not-finite", setting("Objects/Model/*/P[Lcl Translation]", math.inf)),
    ("not-finite", setting("**/KeyValueFloat", [0, -math.inf, 0])),
    ("layer-size", setting("**/Transform", [1] * 15)),
    ("layer-size", setting("**/UV", [0, 0, 1, 1, 0])),
    ("key-count", setting("**/KeyAttrDataFloat", [0, 0])),
    ("key-order", setting("**/KeyTime", [0, 9, 5])),
    ("key-count", setting("**/KeyValueFloat", [0, 1])),
    ("axes", setting("**/P[UpAxis]", 2)),
    ("axes", setting("**/P[UpAxisSign]", 0)),
    ("axes", setting("**/P[CoordAxis]", 1)),
    ("undefined-kind", lambda document: document.find("Definitions/ObjectType[Model]").remove()),
    ("unit", setting("**/P[UnitScaleFactor]", 0)),
    ("no-settings", lambda document: document.find("GlobalSettings").remove()),
    (
        "ignored-settings",
        lambda document: setattr(document.find("GlobalSettings/Properties70"), "name", "Properties60"),
    ),
    ("repeated-property", lambda document: stated_first(document, "GlobalSettings/Properties70", UNIT_OF_FIVE)),
    ("dangling-connection", adding("Connections", 'C: "OO", 7, 0')),
    ("definition-count", setting("Definitions/ObjectType/Count", 9)),
    ("repeated-object", adding("Objects", f'AnimationLayer: {robot.LAYER}, "AnimLayer::Base", "" {{ }}')),
    ("several-parents", adding("Connections", f'C: "OO", {robot.ARM}, {robot.ROBOT}')),
    ("loose-cluster", lambda document: document.find("Connections/C[#7]").remove()),
    ("unused-layer", setting("**/MappingInformationType", "")),
    ("odd-number", setting("**/P[DiffuseColor]", math.nan)),
]


def assert_ufbx_reads(tmp_path, data, like=None):
    (tmp_path / "mended.fbx").write_bytes(data)
    (tmp_path / "like.fbx").write_bytes(like or data)
    mended, expected = read_with_ufbx([tmp_path / "mended.fbx", tmp_path / "like.fbx"], tmp_path, as_scene=True)
    assert mended == expected


def test_a_healthy_file_has_no_finding(hero):
    repair(hero)
    assert faults_only(loads(BINARY)) == [] and repair(loads(TEXT)) == []
    said = "old-version" if hero.version < 7000 else "ascii" if hero.encoding == "ascii" else None
    assert {finding.code for finding in faults_only(hero)} == {"missing-texture", said} - {None}


@pytest.mark.parametrize("data", [BINARY, TEXT], ids=["binary", "ascii"])
@pytest.mark.parametrize(("code", "plant"), PLANTS)
def test_a_fault_in_the_scene(data, code, plant, tmp_path):
    plant(document := loads(data))
    document = loads(dumps(document))
    (finding,) = (finding for finding in faults_only(document) if finding.code == code)
    assert set(codes(document)) <= {code, "definition-count"}
    assert finding.node is None or document.find(finding.place) is finding.node
    repair(document)
    assert codes(document) == ([] if finding.mended_by == "repair" else [code])
    if finding.mended_by == "repair":
        assert_ufbx_reads(tmp_path, dumps(document), None if code in ("axes", "key-order") else data)


@pytest.mark.parametrize(
    ("axes", "frame"),
    [((2, 1, 2, 1, 0, 1), ("+Z", "-Y")), ((7, 1, 2, 1, 0, 1), ("+Y", "+Z")), ((1, 1, 0, -1, 1, 1), ("+Y", "-X"))],
)
def test_a_singular_frame_keeps_what_is_sound_in_it(axes, frame):
    document = loads(builder.to_binary(builder.scene(axes=axes)))
    repair(document)
    assert info(document)[4:7] == (*frame, "right-handed")


def test_a_wrong_type_is_mended_only_if_the_value_stays():
    document = loads(BINARY)
    for name, values, types in ("UnitScaleFactor", [1], "L"), ("TimeMode", [11.5], "D"):
        node = document.find(f"**/P[{name}]")
        node.set(node.values[:4] + values, "SSSS" + types)
    assert [(finding.code, finding.mended_by) for finding in faults_only(document)] == [
        ("value-type", "repair"),
        ("value-type", None),
    ]
    assert [change.node.types for change in repair(document)] == ["SSSSD"]


def patched(name, offset, value, data=BINARY):
    """The record's end offset is at -13, its value count at -9 and its value bytes at -5."""
    at = data.index(bytes([len(name)]) + name) + 1 + offset
    return data[:at] + struct.pack("<I", value) + data[at + 4 :]


def with_stale_offsets():
    at = BINARY.index(b"S\x07\0\0\0Fixture")
    return BINARY[:at] + b"S\x09\0\0\0Fixture!!" + BINARY[at + 12 :]


def with_commas(text):
    return re.sub(rb"(?<=[0-9])\.(?=[0-9])", b",", text)


MENDABLE = [
    ("footer", BINARY[:-20]),
    ("file-id", BINARY[: BINARY.index(builder.FOOTER_ID) - 13]),
    ("file-id", BINARY.replace(builder.FOOTER_ID, bytes(16))),
    ("offsets", patched(b"Objects", -13, 99)),
    ("offsets", patched(b"Objects", -13, len(BINARY) * 2)),
    ("offsets", patched(b"Vertices", -13, 2**31)),
    ("offsets", patched(b"Vertices", -5, 77)),
    ("offsets", patched(b"UVIndex", -9, 3)),
    ("offsets", patched(b"LayerElementUV", -13, 0)),
    ("offsets", patched(b"Vertices", 17, 5)),
    ("array-count", patched(b"Vertices", 9, 300)),
    ("array-count", patched(b"UVIndex", 8, 2**30)),
    ("array-count", TEXT.replace(b"UVIndex: *25", b"UVIndex: *21")),
    ("text-transfer", BINARY.replace(b"\n", b"\r\n")),
    (
        "decimal-commas",
        with_commas(TEXT)
        .replace(b"0,0,5,1,0,25", b"0, 0,5, 1, 0,25")
        .replace(b"0,1,5,0", b"0, 1,5, 0")
        .replace(b"0,45,5,0", b"0,\n45,5,0")
        .replace(b"; FBX 7,4,0", b"; FBX 7.4.0"),
    ),
]


@pytest.mark.parametrize(("code", "data"), MENDABLE, ids=lambda value: value if isinstance(value, str) else "")
def test_damage_with_one_right_answer(code, data, tmp_path):
    document, whole = loads(data, damaged=True), BINARY if data.startswith(b"Kay") else TEXT
    assert {
        (finding.code, finding.mended_by)
        for finding in faults_only(document)
        if finding.code not in ("ascii", "odd-storage")
    } == {(code, "repair")}
    assert code in repair(document).notes[0] and codes(document) == []
    assert plain_tree(loads(dumps(document))) == plain_tree(loads(whole))
    assert whole is TEXT or dumps(document) == BINARY
    assert_ufbx_reads(tmp_path, dumps(document), whole)


def test_offsets_that_a_longer_string_has_left_stale():
    document = loads(with_stale_offsets(), damaged=True)
    repair(document)
    document.find("FBXHeaderExtension/Creator").values[0] = "Fixture"
    assert dumps(document) == BINARY


def zeroed(start, length):
    return BINARY[:start] + bytes(length) + BINARY[start + length :]


def without(first, following):
    return BINARY[: BINARY.index(first) - 13] + BINARY[BINARY.index(following) - 13 :]


LOSSES = [
    ("cut-off", BINARY[: BINARY.index(b"KeyValueFloat")], "Video[Checker]", "AnimationCurve"),
    ("cut-off", TEXT[: TEXT.index(b"KeyValueFloat") + 25], "Video[Checker]", "AnimationCurve"),
    ("bad-value", zeroed(BINARY.index(b"Vertices") + 90, 4), "AnimationCurve", "Geometry"),
    ("bad-value", TEXT.replace(b"0,0.5,1,0.25", b"0,oops,1,0.25"), "Geometry", "Geometry/LayerElementUV"),
    ("damaged", zeroed(BINARY.index(b"KeyTime") - 13, 90), "Video[Checker]", "AnimationCurve"),
    ("damaged", BINARY.replace(b"PolygonVertexIndex", b"\xff" * 21), "AnimationCurve", "Geometry"),
    ("damaged", TEXT.replace(b'"Material::Paint"', b'"Material::Paint'), "AnimationCurve", "Material"),
    ("braces", TEXT.replace(b"\t}\n\tTexture:", b"\tTexture:"), "Texture", "Nothing"),
    ("braces", TEXT.replace(b"\t}\n\tTexture:", b"\t}\n\t}\n\tTexture:"), "Texture", "Nothing"),
    ("braces", TEXT.replace(b'"Clip" {', b'"Clip"'), "Video/Content", "Nothing"),
    ("cut-off", BINARY[: BINARY.rindex(b"\x01CS") - 12] + bytes(500), "AnimationCurveNode", "AnimationCurve"),
    ("damaged", without(b"KeyValueFloat", b"KeyAttrFlags"), "Geometry", "AnimationCurve"),
    ("damaged", TEXT.replace(b"Material::Paint", bytes(512)), "Geometry", "Material"),
    ("array-count", TEXT.replace(b"0,45.5,0", b"0,45.5"), "Geometry", "AnimationCurve"),
    ("decimal-commas", TEXT.replace(b"0,45.5,0", b"0.5,4,5,2"), "Geometry", "AnimationCurve"),
    ("decimal-commas", TEXT.replace(b"0,45.5,0", b"1,45,5,2"), "Geometry", "AnimationCurve"),
]


@pytest.mark.parametrize(
    ("code", "data", "kept", "lost"), LOSSES, ids=lambda value: value if isinstance(value, str) else ""
)
def test_damage_that_only_salvaging_gets_past(code, data, kept, lost, tmp_path):
    path = tmp_path / "broken.fbx"
    path.write_bytes(data)
    document = load(path, damaged=True)
    assert faults_only(document)[0][:2] == (code, "error") and faults_only(document)[0].mended_by == "salvage"
    with pytest.raises(FbxError, match="--salvage"):
        repair(document)
    writes = document.save, lambda: dumps(document), lambda: takes(document, split=tmp_path)
    for write in writes if document.damage else ():  # what is damaged further in is copied as it is
        with pytest.raises(FbxError, match="cannot be saved as it is"):
            write()
    assert repair(document, salvage=True).notes[0].startswith(("lost at", "guessed from"))
    with pytest.raises(FbxError, match="another name"):
        document.save()
    salvaged = loads(dumps(document))
    assert salvaged.find(f"Objects/{kept}") and not salvaged.find(f"Objects/{lost}")
    assert all(finding.severity == "warning" for finding in faults_only(salvaged))
    assert_ufbx_reads(tmp_path, dumps(document))
    document.undo()
    assert document.damage and path.read_bytes() == data


@pytest.mark.parametrize("version", [7400, 6100])
def test_a_file_cut_anywhere_salvages_to_a_valid_one(write, version):
    data = write(studio(version), version)
    for size in range(200, data.index(b"Takes"), 37):
        document = loads(data[:size], damaged=True)
        if document.damage:
            repair(document, salvage=True)
            assert [finding for finding in faults_only(loads(dumps(document))) if finding.severity == "error"] == [], (
                size
            )


@pytest.mark.parametrize(
    "data",
    [
        BINARY.replace(b"\0", b" "),
        BINARY.replace(b"\n", b"\r"),
        BINARY.replace(b"\r\n", b"\n"),
        BINARY.decode("latin-1").encode(),
    ],
    ids=["NULs", "CR", "LF", "UTF-8"],
)
def test_a_transfer_that_cannot_be_undone_is_named(data):
    assert faults_only(loads(data, damaged=True))[0].code == "text-transfer"


@pytest.mark.parametrize("version", [7400, 6100])
@pytest.mark.parametrize("path", ["**/Vertices", "**/*[Lcl Translation]", "**/*[Gloss]"])
def test_decimal_commas_are_never_read_as_more_numbers(version, path):
    document = loads(with_commas(builder.to_ascii(builder.scene(version), version)))
    with pytest.raises(FbxError, match="decimal commas"):
        document.find(path).values  # noqa: B018


@pytest.mark.parametrize(
    "text",
    [
        "Key: 1924423250,0,000000,L",
        "Weights: 0,05,1",
        f"Matrix: 0,5{',1' * 15}",
        "Alphas: 0,075,1",
        'Property: "T", "Vector", "",1,5,2.25,3',
    ],
)
def test_decimal_commas_in_one_node_are_noticed_too(text):
    document = loads(builder.to_ascii(builder.scene(6100), 6100) + text.encode() + b"\n")
    assert "decimal-commas" in codes(document)


def test_a_color_with_alpha_and_a_loose_edge_are_no_faults():
    document = loads(TEXT.replace(b"0.8,0.3,0.1", b"1,1,1,1"))
    corners = document.find("**/PolygonVertexIndex")
    corners.values[0] = [*corners.values[0], 0, -2]
    assert codes(document) == []


def test_text_cut_between_sections():
    assert codes(loads(TEXT[: TEXT.index(b"Objects:")])) == ["missing-section"]


def test_the_commands(tmp_path, capsys):
    good, cut, new = (tmp_path / name for name in ("good.fbx", "cut.FBX", "new.txt"))
    good.write_bytes(TEXT), cut.write_bytes(BINARY[:-400])
    assert main(["check", str(good)]) == 0 and "convert --to binary" in capsys.readouterr().out
    assert main(["check", "--json", str(tmp_path)]) == 1
    assert [entry["findings"][0]["code"] for entry in json.loads(capsys.readouterr().out)] == ["cut-off", "ascii"]
    assert main(["tree", str(cut)]) == 2
    printed = capsys.readouterr()
    assert "Model::Robot" in printed.out and "what survives" in printed.err
    for refused in ["fix", "--up", "Z"], ["repair"], ["repair", "--salvage"], ["repair", "--salvage", "-o", str(cut)]:
        assert main([*refused, str(cut)]) == 2 and cut.read_bytes() == BINARY[:-400]
    assert main(["repair", "--salvage", "-o", str(new), str(cut)]) == main(["check", str(new)]) == 0
    assert "lost at byte" in capsys.readouterr().err


@pytest.mark.parametrize("path", ["GlobalSettings/Properties70/P[UpAxis]", "Connections/C[#1]"])
def test_a_leaf_that_takes_in_its_next_sibling_is_found_and_mended(path):
    document = with_next_sibling_taken_in(path)
    assert codes(document) == ["offsets"]
    repair(document)
    assert plain_tree(loads(dumps(document))) == plain_tree(loads(BINARY))


def test_a_leaf_that_takes_in_a_whole_block_is_found():
    assert "offsets" in codes(with_next_sibling_taken_in("Objects/Model/Version"))


def with_next_sibling_taken_in(path):
    leaf = loads(BINARY).find(path)
    siblings, data = leaf.parent.children, bytearray(BINARY)
    struct.pack_into("<I", data, leaf._record[1], siblings[siblings.index(leaf) + 1]._record[3])
    return loads(data, damaged=True)


def test_connections_to_an_object_that_has_lost_its_name_stay():
    document = loads(BINARY)
    nameless = document.find("Objects/Geometry")
    nameless.set(nameless.values[:1], "L")
    connections = document.find_all("Connections/C")
    assert ("value-type", nameless) in [(finding.code, finding.node) for finding in faults_only(document)]
    repair(document)
    assert document.find_all("Connections/C") == connections


def test_an_object_without_a_name_can_still_take_the_id_of_another():
    document = loads(BINARY)
    nameless = document.find("Objects").add("Material", [robot.MATERIAL], "L")
    assert ("duplicate-id", nameless) in [(finding.code, finding.node) for finding in faults_only(document)]
