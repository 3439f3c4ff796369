"""Real files through every conversion, judged by ufbx and by their twins."""

import json

import pytest
from programs import read_with_ufbx

from fbx_raw import FbxError, diff, dump, dumps, load, loads, rename

BINARY_ONLY = ("FileId", "CreationTime", "Creator", "Summary")
ENTITIES = {"&quot;": '"', "&lf;": "\n", "&cr;": "\r"}


def exported(corpus, encoding):
    return [row for row in corpus if row["status"] == "ok" and row["encoding"] == encoding]


def bits(document, as_text_has_it=False):
    def value_bits(value, code):
        if as_text_has_it and code in "SC":
            for entity, character in ENTITIES.items():
                value = value.replace(entity, character)
            return "T" if (code, value) == ("C", "\1") else value
        return value.tobytes() if code.islower() else repr(value)

    tops = [node for node in document.children if not (as_text_has_it and node.name in BINARY_ONLY)]
    return [
        (
            node.name,
            len(node.children) * (node.name != "FBXHeaderExtension"),
            node.types.replace("Z", "I") if as_text_has_it else node.types,
            *map(value_bits, node.values, node.types),
        )
        for top in tops
        for node in [top, *top.walk()]
        if not (as_text_has_it and node.name == "EncryptionType")
    ]


def assert_same_scenes(rows, converted, folder):
    for number, data in enumerate(converted):
        (folder / f"{number}.fbx").write_bytes(data)
    paths = [row["path"] for row in rows] + [folder / f"{number}.fbx" for number in range(len(rows))]
    scenes = read_with_ufbx(paths, folder, as_scene=True)
    differing = [
        (row["file"], aspect)
        for row, before, after in zip(rows, scenes, scenes[len(rows) :], strict=False)
        for aspect in before
        if before[aspect] != after[aspect]
    ]
    assert differing == []


def test_text_converts_to_the_same_scene(corpus, tmp_path):
    rows = [row for row in exported(corpus, "ascii") if int(row["version"]) >= 6100]
    assert_same_scenes(rows, [dumps(load(row["path"]), encoding="binary") for row in rows], tmp_path)


def test_binary_comes_back_from_text_bit_for_bit(corpus, tmp_path):
    rows, texts = [], []
    for row in exported(corpus, "binary"):
        document = load(row["path"])
        if document.version < 7000:  # where two names that text spells alike are refused
            rename(document, "&quot;", "&quot;_")
        text = dumps(document, encoding="ascii")
        assert bits(loads(dumps(loads(text), encoding="binary")), True) == bits(document, True), row["file"]
        if document.version >= 6100 and "&quot;" not in "".join(document.notes):
            rows.append(row)
            texts.append(text)
    assert_same_scenes(rows, texts, tmp_path)


def test_binary_comes_back_from_json_bit_for_bit(corpus):
    for row in exported(corpus, "binary"):
        document = load(row["path"])
        text = dumps(document, encoding="json")
        json.dumps(json.loads(text), allow_nan=False, ensure_ascii=False).encode()  # what strict parsers refuse
        assert bits(loads(dumps(loads(text), encoding="binary"))) == bits(document), row["file"]


@pytest.mark.parametrize("version", [7100, 7400, 7500, 7700])
def test_another_version_is_the_same_scene_and_comes_back(corpus, tmp_path, version):
    rows, converted = [], []
    for row in (exported(corpus, "binary") + exported(corpus, "ascii"))[version % 7 :: 7]:
        document = load(row["path"])
        if document.version <= 7100 and (document.scene.can_be_upgraded or document.find("Objects/Geometry/Shape")):
            continue  # these get other objects, which test_upgrade.py judges
        try:
            data = dumps(document, version=version)
        except FbxError as error:
            assert "object models" in error.cause or "blend shapes" in error.cause, row["file"]
            continue
        back = dumps(loads(data), version=document.version)
        is_respelled = document.encoding == "ascii" and 7100 in (version, document.version)
        assert bits(loads(back)) == bits(document) if is_respelled else back == dumps(document), row["file"]
        rows.append(row)
        converted.append(data)
    assert_same_scenes(rows, converted, tmp_path)


def test_a_file_and_its_conversion_mean_the_same(corpus):
    for row in (exported(corpus, "binary") + exported(corpus, "ascii"))[::6]:
        document = load(row["path"])
        other = loads(dumps(document, encoding="ascii" if document.encoding == "binary" else "binary"))
        assert diff(document, other) == [] and dump(document) == dump(other), row["file"]
