"""Legal but unusual containers: null records with end offsets, arrays that swell, and what JSON cannot hold."""

import json
import struct

import builder
import numpy as np
import pytest
from builder import N, block, leaf
from programs import read_with_ufbx
from trees import plain_tree

import fbx_raw
from fbx_raw import FbxError, check, dumps, loads, repair, scrub
from fbx_raw.codec.binary import inflation_limit


def as_high_fidelity(data):
    """Each null record gets its own end offset, and the footer goes."""
    head = struct.Struct("<QQQB" if struct.unpack_from("<I", data, 23)[0] >= 7500 else "<IIIB")
    out, position, depth = bytearray(data), 27, 0
    while depth >= 0:
        end, _, value_bytes, name_length = head.unpack_from(data, position)
        body = position + head.size + name_length + value_bytes
        if not end:
            head.pack_into(out, position, body, 0, 0, 0)
        position, depth = body, depth + (end > body) - (not end)
    return bytes(out[:position])


def lengthen(document):
    document.find("FBXHeaderExtension/Creator").values[0] = "A longer name"


def rename_holder(document):
    document.find("Objects/Model").values[1] = "Model::A longer name"


EDITS = [
    lengthen,
    rename_holder,
    lambda document: document.find("Objects/Video").remove(),
    lambda document: document.find("Objects/AnimationStack").add("Version", [1]),
    lambda document: document.add("Takes"),
]


@pytest.mark.parametrize("version", [7400, 7500])
@pytest.mark.parametrize("edit", EDITS)
def test_null_records_with_end_offsets_move_along(version, edit, tmp_path):
    usual = loads(builder.to_binary(builder.scene(version), version))
    odd = loads(data := as_high_fidelity(dumps(usual)))
    assert plain_tree(odd) == plain_tree(usual) and dumps(odd) == data
    edit(usual), edit(odd)
    assert plain_tree(loads(dumps(odd))) == plain_tree(usual)
    assert edit is EDITS[-1] or dumps(odd) == as_high_fidelity(dumps(usual))
    repair(odd)  # ufbx takes such a file for a cut one
    (tmp_path / "edited.fbx").write_bytes(dumps(odd))
    assert read_with_ufbx([tmp_path / "edited.fbx"], tmp_path)[0]["models"][0][1]


def test_many_null_records_with_end_offsets():
    nodes = builder.scene()
    nodes[-2].children.extend(N("Model", "LOS", (100 + at, "Model::M", "Null"), [block("A")]) for at in range(3000))
    usual = loads(builder.to_binary(nodes))
    odd = loads(as_high_fidelity(dumps(usual)))
    odd.preload()
    lengthen(usual), lengthen(odd)
    assert dumps(odd) == as_high_fidelity(dumps(usual))


def test_converting_and_repairing_give_plain_null_records():
    usual = builder.to_binary(builder.scene())
    odd = as_high_fidelity(usual)
    assert dumps(loads(odd), version=7500) == dumps(loads(usual), version=7500)
    repair(expected := loads(usual))
    stale = odd.replace(b"S\x07\0\0\0Fixture", b"S\x09\0\0\0Fixture!!", 1)
    for data in odd, stale:
        repair(document := loads(data, damaged=True))
        document.find("FBXHeaderExtension/Creator").values[0] = "Fixture"
        assert dumps(document) == dumps(expected)


def swollen(arrays, length):
    zeros = np.zeros(length)
    meshes = [
        N("Geometry", "LOS", (100 + at, "Geometry::G", "Mesh"), [leaf("Vertices", "d", zeros)]) for at in range(arrays)
    ]
    nodes = builder.scene()
    nodes[-2].children.extend(meshes)
    return builder.to_binary(nodes)


@pytest.mark.parametrize(("arrays", "length"), [(20, 90_000), (600, 3000)], ids=["few", "many alike"])
@pytest.mark.parametrize(
    "command",
    [
        fbx_raw.Document.preload,
        check,
        repair,
        fbx_raw.dump,
        lambda document: fbx_raw.bake(document, unit="m"),
        lambda document: dumps(document, encoding="ascii"),
        lambda document: dumps(document, encoding="json"),
    ],
)
def test_arrays_that_inflate_past_the_total_are_refused(arrays, length, command, monkeypatch):
    data = swollen(arrays, length)
    monkeypatch.setattr(inflation_limit, "FREE_BYTES", 1 << 20)
    with pytest.raises(FbxError, match=f"inflate to more than {(1 << 20) + 32 * len(data):,} bytes"):
        list(command(loads(data)) or ())


def test_the_total_holds_for_a_damaged_file_and_spares_a_false_count(monkeypatch):
    monkeypatch.setattr(inflation_limit, "FREE_BYTES", 1 << 20)
    with pytest.raises(FbxError, match="inflate to more than"):
        loads(swollen(20, 90_000)[:-500], damaged=True)
    overstated = swollen(1, 90_000).replace(b"d" + struct.pack("<I", 90_000), b"d" + struct.pack("<I", 300_000))
    assert "array-count" in [finding.code for finding in check(loads(overstated, damaged=True))]


def test_an_array_beside_other_values_cannot_get_round_the_total():
    document = loads(builder.to_binary([leaf("Pair", "dd", np.zeros(9000), np.zeros(9000))]))
    with pytest.raises(FbxError, match="beside other values"):
        document.preload()


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (builder.to_binary([leaf("Switch", "B", 7)]), "outside the range"),
        (builder.to_binary([leaf("", "I", 1)]), "name"),
        (builder.to_binary([leaf("Line\n", "I", 1)]), "name"),
        (builder.to_binary([leaf("Name", "I", 1)]).replace(b"Name", b"Nam\xe9"), "name"),
        (builder.to_ascii([*builder.header(), leaf("N" * 300, "I", 1)]), "name"),
        (builder.to_binary([leaf("Mixed", "iI", [1], 2)]), "only value"),
        (builder.to_binary([N("Holder", "i", ([1],), [leaf("Child", "I", 1)])]), "has children"),
        (builder.to_binary([leaf("Version", "I", 1)], 123456), "version"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_json_that_could_not_be_read_back_is_not_written(data, cause):
    document = loads(data)
    with pytest.raises(FbxError, match=cause):
        dumps(document, encoding="json")


def test_a_json_files_own_keys_last_until_it_is_scrubbed(doc):
    own = {"review": {"by": "Zoë", "passed": [True, None, 1.5]}, "second_list": "not for this version"}
    document = loads(json.dumps(json.loads(dumps(doc, encoding="json")) | own).encode())
    lengthen(document)
    for written in dumps(document), dumps(document, version=7500):
        assert json.loads(written).items() >= own.items()
    dumps(document, encoding="binary")
    assert "review" in document.notes[-1]
    scrub(document)
    assert not json.loads(dumps(document)).keys() & own.keys()
