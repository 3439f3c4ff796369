"""Names, takes, deleting and scrubbing."""

import struct
import zlib

import builder
import pytest
import robot
from studio import USER, studio

from fbx_raw import FbxError, add, dumps, load, loads, remove, rename, scrub, set_value, takes, textures
from fbx_raw.codec.stamps import USUAL_CREATION_TIME
from fbx_raw.scene.graph import ROOTS, Graph
from fbx_raw.scene.objects import name_of
from fbx_raw.tools.copies import paste
from fbx_raw.tools.scrub.private_text import without_paths


def names(document, kind):
    return [name_of(node) for node in document.find_all(f"Objects/{kind}")]


def listed(document):
    return [(take.name, take.seconds, take.frames, take.is_active) for take in takes(document)]


def assert_in_step(document):
    graph = Graph(document)
    assert graph.cited <= {*graph.objects, *ROOTS}
    assert all(node.values[0] in graph.objects for node in document.find_all("**/PoseNode/Node"))
    counts = {entry.values[0]: entry.children[0].values[0] for entry in document.find_all("Definitions/ObjectType")}
    assert counts == {kind: len(names(document, kind)) for kind in counts}
    assert document.find("Definitions/Count").values == [sum(counts.values())]


def test_whatever_cites_a_name_follows(hero):
    rename(hero, "mixamorig:", "")
    assert names(hero, "Model") == ["Body", "Hat", "Hips", "Spine"] and b"mixamorig" not in dumps(hero)
    rename(hero, r"^(s)kin$", r"\1carf", regex=True, kind="video")
    assert names(hero, "Texture")[0] == "skin" and hero.find("**/Media").values == ["Video::scarf"]
    assert_in_step(hero)


def test_names_may_collide_only_where_ids_tell_objects_apart(hero):
    if hero.version >= 7000:
        assert rename(hero, "Hat", "Body", kind="Model")
    else:
        with pytest.raises(FbxError, match="knows objects by name"):
            rename(hero, "Hat", "Body")
    with pytest.raises(FbxError, match="not valid"):
        rename(hero, "(", "", regex=True)


def test_takes_are_listed_renamed_and_dropped_in_step(hero):
    assert listed(hero) == [("Walk", 1, 24, True), ("mixamo.com", 2, 48, False)]
    with pytest.raises(FbxError, match="two takes"):
        takes(hero, rename=("*", "{file}"))
    with pytest.raises(FbxError, match="no take matches `Run`; it has `Walk`"):
        takes(hero, keep="Run")
    takes(hero, drop="W*", rename=("mixamo.com", "{file}"))
    assert listed(hero) == [("héro", 2, 48, True)] and b"Walk" not in dumps(hero)
    assert names(hero, "Animation*") == (["héro", "2", "2", "2"] if hero.version >= 7000 else [])
    assert_in_step(hero)


def test_splitting(hero, tmp_path):
    takes(hero, rename=("Walk", "../a|b"), split=tmp_path / "clips")
    parts = {path.name: listed(load(path)) for path in (tmp_path / "clips").iterdir()}
    assert parts == {"héro@.._a_b.fbx": [("../a|b", 1, 24, True)], "héro@mixamo.com.fbx": [("mixamo.com", 2, 48, True)]}
    assert len(takes(hero)) == 2


def test_what_is_shared_stays_until_its_last_user_goes(hero):
    remove(hero, "Objects/Model[Hat]")
    assert names(hero, "Material") == ["Paint"] and "Hat" not in names(hero, "Geometry")
    remove(hero, "Objects/Model[Body]")
    assert not any(names(hero, kind) for kind in ("Material", "Texture", "Video", "Geometry"))
    assert hero.find("**/NbPoseNodes").values == [2]
    assert_in_step(hero)


def test_children_and_their_curves_go_with_a_parent(hero):
    remove(hero, "Objects/Model[mixamorig:Hips]")
    assert names(hero, "Model") == ["Body", "Hat"] and b"mixamorig" not in dumps(hero)
    assert len(takes(hero)) == 2 and not names(hero, "AnimationCurve*")
    assert_in_step(hero)
    hero.undo()
    assert dumps(hero) == hero.path.read_bytes()
    assert len(remove(hero, "Objects/Model[mixamorig:Hips]", raw=True)) == 1


def test_without_geometry_a_file_is_animation_only(write):
    document = loads(write(robot.robot()))
    remove(document, "Objects/Geometry", all=True)
    assert not names(document, "Deformer") and names(document, "Model") and names(document, "AnimationCurve")


def test_scrubbing(hero):
    hero.find("Objects/Model[Body]").add("Note", [f"see /home/{USER}/notes/todo.txt"])
    assert scrub(hero) and hero.keeps_backups_apart
    data = dumps(hero)
    assert USER.encode() not in data and b"2020" not in data and b"see todo.txt" in data
    assert [texture.path for texture in textures(hero)] == ["maps\\skin.png", "maps\\bumps.png"]
    assert scrub(hero) == [] and scrub(loads(data)) == []


def test_scrubbing_reaches_comments_and_can_be_undone():
    text = f"; made by {USER}\r\n".encode() + builder.to_ascii(builder.scene()).replace(b"hi", b"a;b")
    document = loads(text)
    scrub(document)
    assert USER.encode() not in dumps(document) and dumps(document).endswith(text.split(b"\n", 2)[2])
    document.undo()
    assert dumps(document) == text


def test_scrubbing_reaches_the_second_list_and_both_footers():
    nodes = studio(6100)
    second = [*nodes[1:4], builder.block("Summary", nodes[5].children[-2])]
    data = builder.to_binary(nodes, 6100, second_list=second).replace(builder.FOOTER_ID, bytes(range(16)))
    document = loads(data)
    scrub(document)
    assert USER.encode() not in dumps(document) and dumps(document).count(builder.FOOTER_ID) == 2
    assert [node.values for node in document.find_all("CreationTime")] == [[USUAL_CREATION_TIME]] * 2


def test_scrubbing_reaches_an_embedded_images_text(hero):
    chunk, png = b"tEXtAuthor\0" + USER.encode(), robot.checker_png()
    tagged = png[:33] + struct.pack(">I", len(chunk) - 4) + chunk + struct.pack(">I", zlib.crc32(chunk)) + png[33:]
    hero.find("**/Content").values[0] = tagged
    scrub(hero)
    assert hero.find("**/Content").values == [png]


def test_scrubbing_reaches_a_blob_and_keeps_its_length_true(doc):
    graph = b"texture=D:/work/a.png\n"
    blob = doc.find("Objects/Model/Properties70").add("P", ["Graph", "Blob", "", "", len(graph)])
    blob.add("BinaryData", [graph])
    scrub(doc)
    assert (blob.values[4], blob.children[0].values) == (14, [b"texture=a.png\n"])


@pytest.mark.parametrize(
    "text",
    [
        "/World/geo/Body",
        "props/home/chair",
        "https://example.com/home/a/index.html, by us",
        "a /2 + b/3;",
        "Wood /Oak/Dark",
        "ab/" * 50_000,
    ],
    ids=lambda text: text[:20],
)
def test_scrubbing_leaves_what_is_no_machines_path(text):
    assert without_paths(text) == text


@pytest.mark.parametrize(
    "path",
    [
        "..\\users\\me\\a.png",
        "Users\\me\\a.png",
        "..\\..\\me\\a.png",
        "d://work/me/a.png",
        "/Volumes/me/a.png",
        "smb://nas/me/a.png",
        "//nas/me/a.png",
        "/jobs/me too/a.png",
        "~/me/a.png",
    ],
)
@pytest.mark.parametrize("frame", ["{}", "file='{}'", "b.png;{}", "({})"])
def test_scrubbing_finds_a_path_however_it_is_set_off(path, frame):
    assert without_paths(frame.format(path)) == frame.format("a.png")


@pytest.mark.parametrize("folder", ["../Wood", "tex", "Textures/Home"])
def test_a_texture_that_was_found_is_found_after_scrubbing(hero, folder):
    file = (hero.path.parent / folder / "bumps.png").resolve()
    file.parent.mkdir(parents=True)
    file.write_bytes(b"image")
    for node in list(hero.search("bumps.png")):
        node.values[-1] = str(file)
    scrub(hero)
    assert (textures(hero)[1].path, textures(hero)[1].file) == (f"{folder}/bumps.png", file)


@pytest.mark.parametrize("shorten", [scrub, lambda document: textures(document, relative=True)])
def test_shortening_paths_never_makes_two_images_one(hero, shorten):
    for name in "skin", "bumps":
        for node in list(hero.search(f"{name}.png")):
            node.values[-1] = f"Q:/Users/{name}/a.png"
    shorten(hero)
    assert [(entry.path, entry.status) for entry in textures(hero)] == [("a.1.png", "embedded"), ("a.png", "missing")]


def test_faces_keep_their_materials_when_another_goes():
    document = loads(builder.to_binary(studio()))
    for number in 901, 902:
        document.find("Objects").add("Material", [number, f"Material::M{number}", ""])
        document.find("Connections").add("C", ["OO", number, document.find("Objects/Model[Body]").values[0]])
    (layer,) = document.find("Objects/Geometry[Body]").add_text(
        "LayerElementMaterial: 0 { Materials: *4 { a: 2,1,0,2 } }"
    )
    remove(document, "Objects/Material[M901]")
    assert layer.children[0].values[0].tolist() == [1, 0, 0, 1]
    document.undo()
    document.find("Connections").add("C", ["OO", layer.parent.values[0], document.find("Objects/Model[Hat]").values[0]])
    with pytest.raises(FbxError, match="share this mesh"):
        remove(document, "Objects/Material[M901]")


def test_an_object_whose_id_is_no_id_can_be_deleted(doc):
    node = doc.find("Objects/Video")
    node.set([0.5, *node.values[1:]], "DSS")
    assert len(remove(doc, "Objects/Video")) == 1


CUBE, HEALTH = "Objects/Model[Cube]", 'P: "Health", "Number", "", "A+U", 7'


@pytest.mark.parametrize(
    "insert",
    [
        lambda doc: add(doc, f"{CUBE}/Properties70", HEALTH),
        lambda doc: add(doc, f"{CUBE}/Properties70", f"{HEALTH[:-1]}6\n{HEALTH}"),
        lambda doc: add(doc, CUBE, HEALTH),
        lambda doc: add(doc, CUBE, f"Properties70: {{ {HEALTH} }}\nCulling: 1"),
        lambda doc: paste(doc, doc.find(CUBE).read_text(f"{HEALTH}\nCulling: 1"), doc.find("**/P[Mood]"), False),
    ],
)
def test_an_added_property_replaces_the_one_of_its_name(doc, insert):
    insert(doc)
    assert [node.values[4:] for node in doc.find_all("**/P[Health]")] == [[7]]
    (holder,) = doc.find_all(f"{CUBE}/Properties70")
    assert doc.find("**/P[Health]").parent is holder


@pytest.mark.parametrize("step", ["P[Health]", "P[#1]", "P[#5]"])
def test_setting_a_property_stated_twice_leaves_one_answer(doc, step):
    doc.find(f"{CUBE}/Properties70").add_text(HEALTH)
    set_value(doc, f"{CUBE}/Properties70/{step}", 3)
    assert [node.values[4] for node in doc.find_all("**/P[Health]")] == [3]


def test_an_added_object_is_counted(hero):
    identity = "77, " if hero.version >= 7000 else ""
    add(hero, "Objects", f'Constraint: {identity}"Constraint::Aim", "Aim" {{ }}')
    assert hero.find("Definitions/ObjectType[Constraint]/Count").values == [1]


def test_skins_poses_and_the_switcher_follow_a_name_before_version_6():
    text = """; FBX 5.0.0 project file
Model: "Box" { Link: "Bone" { } Children: "Bone" }
Model: "Bone" { }
Poses: { Pose: "Bind" { PoseNode: { Node: "Bone" } } }
Switcher: { CameraIndexName: "Bone" }
"""
    rename(document := loads(text.encode()), "Bone", "Joint")
    assert dumps(document).decode() == text.replace("Bone", "Joint")
