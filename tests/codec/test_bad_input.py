import contextlib
import math
import struct
import tracemalloc
from collections import Counter

import builder
import fuzzing
import pytest
import robot
from hypothesis import given, settings
from hypothesis import strategies as st
from studio import studio

import fbx_raw
from fbx_raw import FbxError
from fbx_raw.errors import DamageError

TEXT = builder.to_ascii(builder.scene())
BINARY = builder.to_binary(builder.scene())


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "empty"),
        (b"version https://git-lfs.github.com/spec/v1\noid sha256:ab\nsize 12\n", "Git LFS pointer"),
        (TEXT.decode().encode("utf-16"), "UTF-16"),
        (TEXT.decode().encode("utf-16-le"), "UTF-16"),
        (TEXT.decode().encode("utf-16-be"), "UTF-16"),
        (b"MZ\x90\0\3\0", "executable"),
        (b"\x7fELF\2\1\1\0", "executable"),
        (b"glTF\2\0\0\0", "glTF"),
        (b'{\n "asset": {"version": "2.0"}}', "glTF"),
        (b"PK\3\4\x14\0", "zip"),
        (b"<!DOCTYPE html><html>", "HTML"),
        (b"# cube\nv 0 0 0\n", "not an FBX file"),
        (b"404: Not Found", "not an FBX file"),
        (b" \n", "not an FBX file"),
        (bytes(range(256)), "not an FBX file"),
        (BINARY.replace(b"\0", b" "), "sent as text"),
        (BINARY[:10], "cut short"),
        (TEXT[:12], "cut short"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_is_not_fbx_gets_one_sentence(tmp_path, data, cause):
    path = tmp_path / "model.fbx"
    path.write_bytes(data)
    with pytest.raises(FbxError, match=rf"model\.fbx: (byte|line) \d+.*{cause}") as raised:
        fbx_raw.load(path)
    assert "\n" not in str(raised.value)


def test_a_binary_file_cut_anywhere_before_the_end_of_its_nodes_says_so():
    nodes_end = len(builder.to_binary(builder.scene(), footer=None)) - 13
    for size in range(1, nodes_end):
        with pytest.raises(FbxError, match=f"byte {size}: the file is cut short"):
            fbx_raw.loads(BINARY[:size])


def test_text_cut_anywhere_inside_a_block_says_so():
    for size in range(TEXT.index(b"Objects:") + 1, TEXT.index(b"}\nConnections")):
        with pytest.raises(FbxError, match=r"line \d+, column \d+: .*cut short"):
            fbx_raw.loads(TEXT[:size])


def test_an_error_escapes_control_characters_from_the_file():
    with pytest.raises(FbxError) as raised:
        fbx_raw.loads(b"; FBX 7.4.0\nA: {\n}\n\x1b[2J\xff more")
    assert r"\x{1b}[2J\x{ff}" in str(raised.value)


@pytest.mark.parametrize(
    "data",
    [
        TEXT,
        BINARY,
        builder.to_ascii(builder.scene(6100), 6100),
        builder.to_binary(builder.scene(6100), 6100, second_list=builder.second_list()),
    ],
    ids=range(4),
)
@settings(max_examples=300)
@given(
    damage=st.lists(st.tuples(st.integers(0, 5000), st.binary(max_size=2), st.integers(0, 2)), min_size=1, max_size=3)
)
def test_damage_gives_a_result_or_an_fbx_error(data, damage):
    data = bytearray(data)
    for position, replacement, length in damage:
        position %= len(data)
        data[position : position + length] = replacement
    with contextlib.suppress(FbxError):
        document = fbx_raw.loads(data)
        assert fbx_raw.dumps(document) == data
        document.add("First", ["moves everything"], index=0)
        fbx_raw.dumps(document)
        fbx_raw.info(document)
        fbx_raw.fix(document, up="Z", unit="m", fps=30)
        document.preload()
        assert all(node.path for node in document.walk())
        fbx_raw.dumps(document)


@pytest.mark.parametrize("first", range(0, 400, 50))
def test_every_tool_gives_a_result_or_an_fbx_error_and_often_a_result(first):
    results = Counter(tool for seed in range(first, first + 50) for tool in fuzzing.exercise(fuzzing.case(seed)))
    assert [tool for tool in fuzzing.ALL_TOOLS if results[tool] < 5] == [], results


def test_no_tool_refuses_a_sound_file():
    assert fuzzing.exercise(builder.to_binary(studio())) == fuzzing.ALL_TOOLS


def test_what_fuzzing_has_found(write):
    document = fbx_raw.loads(write(robot.robot()))
    document.find("Objects/AnimationStack").set(["AnimStack::Wave", 5], "SI")
    document.find("**/Transform").values[0] = [math.inf] * 16
    fbx_raw.takes(document, rename=("Wave", "New"))
    fbx_raw.bake(document, up="Z")
    assert fbx_raw.info(document).takes == ["New"]


def with_array(count, stored):
    data = builder.to_binary([builder.leaf("Vertices", "R", bytes(8) + stored)])
    at = data.index(b"VerticesR") + 8
    return data[:at] + b"d" + struct.pack("<III", count, 1, len(stored)) + data[at + 13 :]


@pytest.mark.parametrize(
    ("count", "stored", "cause"),
    [(2**31, 100, "its bytes cannot hold"), (2**30, 9_000_000, "the limit is 4,294,967,296")],
)
def test_an_array_past_a_limit_is_refused_without_room_being_made_for_it(count, stored, cause):
    document = fbx_raw.loads(with_array(count, bytes(stored)))
    tracemalloc.start()
    with pytest.raises(FbxError, match=cause):
        document.preload()
    assert tracemalloc.get_traced_memory()[1] < 1_000_000
    tracemalloc.stop()


def test_an_array_past_the_limit_is_not_taken_for_damage():
    with pytest.raises(FbxError, match="the limit is"):
        fbx_raw.repair(fbx_raw.loads(with_array(2**30, bytes(9_000_000))), salvage=True)


def test_nesting_past_the_limit_is_refused_by_every_tool(write):
    node = builder.leaf("A", "I", 1)
    for _ in range(200):
        node = builder.block("A", node)
    for tool in fbx_raw.check, fbx_raw.repair, fbx_raw.dump, fbx_raw.Document.preload:
        with pytest.raises(FbxError, match="more than 128 levels"):
            tool(fbx_raw.loads(write([*builder.header(), node]), damaged=True))


def test_damage_has_an_error_class_of_its_own(write):
    data = write(builder.scene())
    with pytest.raises(DamageError):
        fbx_raw.loads(data[: len(data) // 2])
    with pytest.raises(DamageError):
        fbx_raw.dumps(fbx_raw.loads(data[: len(data) // 2], damaged=True))
    with pytest.raises(FbxError) as refusal:
        fbx_raw.loads(data).add_text("Unclosed: {")
    assert not isinstance(refusal.value, DamageError)
