"""Real files from many exporters, judged by their own bytes and by ufbx."""

import pytest
from bulk import CONVERSIONS, READINGS, assert_same_either_way
from programs import read_with_ufbx

import fbx_raw
from fbx_raw.codec.inference import known_types

SUFFIX = " (longer)"  # of odd length, so that padding has to change


def having(corpus, *statuses):
    return [row for row in corpus if row["status"] in statuses]


def first_string(document):
    """A string near the start that readers do not interpret."""
    for node in document.walk():
        if node.types == "S" and node.name in ("Creator", "Type", "Culling", "FileName"):
            return node
    raise AssertionError("the file has no plain string")


def test_every_readable_file_saves_as_it_was(corpus, tmp_path):
    for row in having(corpus, "ok", "odd"):
        document = fbx_raw.load(row["path"])
        assert (document.encoding, document.version) == (row["encoding"], int(row["version"])), row["file"]
        document.save(tmp_path / "copy.fbx")
        assert (tmp_path / "copy.fbx").read_bytes() == row["path"].read_bytes(), row["file"]


def test_broken_files_are_refused(corpus):
    for row in having(corpus, "broken"):
        with pytest.raises(fbx_raw.FbxError, match=r"(byte|line) \d+"):
            fbx_raw.load(row["path"])


def test_every_exported_file_decodes_and_each_path_finds_its_node(corpus):
    for row in having(corpus, "ok"):
        document = fbx_raw.load(row["path"])
        document.preload()
        assert fbx_raw.info(document).exporter != ""
        for index, node in enumerate(document.walk()):
            assert len(node.values) == len(node.types)
            if index % 7 == 0:
                assert document.find_all(node.path) == [node], (row["file"], node.path)


@pytest.mark.parametrize("part", range(4))  # ufbx's scenes cannot be released, so a process takes only so many
def test_a_longer_string_changes_nothing_else_and_goes_back(corpus, tmp_path, part):
    rows = having(corpus, "ok")[part::4]
    edited = [tmp_path / f"{index}.fbx" for index in range(len(rows))]
    for row, path in zip(rows, edited, strict=True):
        document = fbx_raw.load(row["path"])
        node = first_string(document)
        (old,) = node.values
        node.values[0] = old + SUFFIX
        document.save(path)

        reopened = fbx_raw.load(path)
        reopened.find(node.path).values[0] = old
        assert fbx_raw.dumps(reopened) == row["path"].read_bytes(), row["file"]

    before, after = read_with_ufbx([row["path"] for row in rows], tmp_path), read_with_ufbx(edited, tmp_path)
    for row, old, new in zip(rows, before, after, strict=True):
        differing = [(one, other) for one, other in zip(old["nodes"], new["nodes"], strict=True) if one != other]
        assert len(differing) == 1, row["file"]
        (depth, name, [text]), changed = differing[0]
        assert changed == (depth, name, [text + SUFFIX.encode()]), row["file"]


@pytest.mark.parametrize("part", range(2))
def test_ufbx_reads_the_fixed_header(corpus, tmp_path, part):
    rows = [row for row in having(corpus, "ok") if int(row["version"]) >= 6000][part::2]
    fixed = [tmp_path / f"{index}.fbx" for index in range(len(rows))]
    for row, path in zip(rows, fixed, strict=True):
        document = fbx_raw.load(row["path"])
        changes = fbx_raw.fix(document, up="-X", front="Y", unit="yd", fps=72)
        assert all("Settings" in change.path for change in changes)
        document.save(path)
    for row, read in zip(rows, read_with_ufbx(fixed, tmp_path), strict=True):
        assert (read["axes"], read["meters"], read["fps"]) == (["-X", "+Y", "-Z"], pytest.approx(0.9144), 72), row[
            "file"
        ]


def test_the_type_table_agrees_with_binary_files(corpus):
    agreeing = total = 0
    for row in having(corpus, "ok"):
        for node in fbx_raw.load(row["path"]).walk() if row["encoding"] == "binary" else ():
            if known := known_types(node.parent.name if node.parent else "", node.name, node.values):
                total += 1
                agreeing += known == node.types
    assert agreeing / total > 0.9995


def test_twins_give_the_same_types(corpus):
    files = {row["file"]: row["path"] for row in having(corpus, "ok")}
    agreeing = total = 0
    for name in files:
        twin = files.get(name.replace("_ascii.", "_binary."))
        if twin is None or twin == files[name]:
            continue
        binary = {node.path: node for node in fbx_raw.load(twin).walk()}
        for node in fbx_raw.load(files[name]).walk():
            # MotionBuilder itself gives its blind data another property type in each encoding.
            if (other := binary.get(node.path)) and "BlindData" not in node.path:
                total += 1
                agreeing += node.types == other.types
    assert agreeing == total > 50_000


def test_an_index_reads_and_converts_as_the_plain_reader_does(corpus):
    for row in having(corpus, "ok", "odd"):
        may_refuse = ["version"] if row["status"] == "ok" else READINGS | CONVERSIONS
        refused = assert_same_either_way(row["path"].read_bytes(), len(row["file"]) % 4 == 0, may_refuse)
        assert not (refused and row["status"] == "ok" and int(row["version"]) >= 7200), row["file"]
