"""Each chore on real files: only the intended nodes change, and other programs still read the result."""

import re
import shutil

import pytest
from consistency import missing_ids
from programs import read_with_ufbx
from robot import checker_png

from fbx_raw import FbxError, diff, dumps, load, loads, remove, rename, scrub, takes, textures

PRIVATE = re.compile(rb"(?<![A-Za-z0-9])[A-Za-z]:[\\/][\w .-]{2,}[\\/.]|/Users/|/home/")


def remove_last_model(document):
    models = document.find_all("Objects/Model")
    try:
        return models and remove(document, models[-1].path)
    except FbxError as error:
        assert "no bone above it is left to take its weights" in error.cause and not document.modified
        return []


def embed(document):
    (document.path.parent / "skin.png").write_bytes(checker_png())
    for node in document.find_all("Objects/*/RelativeFilename"):
        node.values[0] = "skin.png"
    return textures(document, embed=True)


# Each with the aspects of the scene that it must leave alone, and the nodes that it may change.
PATHS = r'/(File[Nn]ame|RelativeFilename|OriginalFilename|Content|P(roperty)?\[((Rel)?Path|.*\|[Ff]ilename"?)\])$'
SHAPE = ("transforms", "meshes", "skins", "shapes")
CHORES = {
    "rename": (
        lambda document: rename(document, "^", "New_", regex=True, kind="Model"),
        (*SHAPE, "curves", "media"),
        None,
    ),
    "rename takes": (
        lambda document: takes(document) and takes(document, rename=(takes(document)[0].name, "New")),
        (*SHAPE, "curves", "parents"),
        "Take|AnimationStack|ActiveAnimStackName",
    ),
    "drop takes": (
        lambda document: takes(document) and takes(document, drop="*"),
        ("meshes", "parents", "media"),
        "Take|Animation|Audio|ActiveAnimStackName|^Connections|^Definitions|^Relations",
    ),
    "relative": (lambda document: textures(document, relative=True), (*SHAPE, "elements", "curves"), PATHS),
    "unembed": (lambda document: textures(document, unembed=True), (*SHAPE, "elements", "curves"), PATHS),
    "embed": (embed, (*SHAPE, "curves", "parents"), PATHS + "|Video|^Connections|^Definitions"),
    "remove": (remove_last_model, (), None),
    "animation only": (
        lambda document: document.find("Objects/Geometry") and remove(document, "Objects/Geometry", all=True),
        ("parents",),
        None,
    ),
    "scrub": (scrub, (*SHAPE, "curves", "parents"), None),
}


def dangling(document):
    return len(missing_ids(document))


def edited_copies(corpus, folder, name):
    """Pairs of a real file and its copy after the chore."""
    chore, _, may_change = CHORES[name]
    for number, row in enumerate(row for row in corpus if row["status"] == "ok" and int(row["version"]) >= 6100):
        document = load(shutil.copyfile(row["path"], folder / f"{name}{number}.fbx"))
        loose = dangling(document)
        if changes := chore(document):
            assert dangling(document) <= loose, row["file"]
            assert not may_change or all(re.search(may_change, change.path) for change in changes), (
                row["file"],
                changes,
            )
            assert name != "rename" or all(
                str(change.new).replace("New_", "") == str(change.old).replace("New_", "") for change in changes
            )
            document.save(backup=False)
            assert diff(document, load(document.path), exact=True) == [], row["file"]
            yield row, document.path


@pytest.mark.parametrize("name", CHORES)
def test_ufbx_sees_only_the_intended_change(corpus, tmp_path, name):
    rows, copies = zip(*edited_copies(corpus, tmp_path, name), strict=True)
    scenes = read_with_ufbx([row["path"] for row in rows] + list(copies), tmp_path, as_scene=True)
    print(f"{len(rows)} files")
    assert [
        (row["file"], aspect)
        for row, before, after in zip(rows, scenes, scenes[len(rows) :], strict=False)
        for aspect in CHORES[name][1]
        if before[aspect] != after[aspect]
    ] == []


def test_blender_imports_what_it_did_before(blender, corpus, tmp_path):
    rows = [row for row in corpus if row["encoding"] == "binary" and int(row["version"] or 0) >= 7100]
    pairs = [(row["path"], copy) for name in CHORES for row, copy in edited_copies(rows, tmp_path, name)]
    paths = list(dict.fromkeys(path for pair in pairs for path in pair))
    imported = dict(zip(paths, blender.script("try_importing.py", paths), strict=True))
    print(f"{len(pairs)} copies")
    assert [
        (path.name, copy.name) for path, copy in pairs if imported[path] is not None and imported[copy] is None
    ] == []


def test_no_path_survives_scrubbing(corpus):
    left = []
    for row in (row for row in corpus if row["status"] != "broken"):
        try:
            scrub(document := load(row["path"]))
        except FbxError:
            assert row["status"] == "odd", row["file"]
            continue
        data = dumps(document)
        assert scrub(loads(data)) == [], row["file"]
        decoded = [
            value
            for node in document.find_all("**/Content") + document.find_all("**/BinaryData")
            for value in node.values
        ]
        left += [
            (row["file"], found)
            for part in [data, *decoded]
            if isinstance(part, bytes)
            for found in PRIVATE.findall(part)
        ]
    assert left == []
