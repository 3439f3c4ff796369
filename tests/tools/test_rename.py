"""Renaming objects, and what cites their names."""

import shutil

import pytest
from consistency import assert_in_step, object_names
from puppet import puppet

from fbx_raw import FbxError, apply, dumps, load, loads, rename
from fbx_raw.errors import NoMatchError
from fbx_raw.tools.apply.recording import save_recipe


def test_whatever_cites_a_name_follows(hero):
    rename(hero, "mixamorig:", "")
    assert object_names(hero, "Model") == ["Body", "Hat", "Hips", "Spine"] and b"mixamorig" not in dumps(hero)
    rename(hero, r"^(s)kin$", r"\1carf", regex=True, kind="video")
    assert object_names(hero, "Texture")[0] == "skin" and hero.find("**/Media").values == ["Video::scarf"]
    assert_in_step(hero)


def test_names_may_collide_only_where_ids_tell_objects_apart(hero):
    if hero.version >= 7000:
        assert rename(hero, "Hat", "Body", kind="Model")
    else:
        with pytest.raises(FbxError, match="knows objects by name"):
            rename(hero, "Hat", "Body")
    with pytest.raises(FbxError, match="not valid"):
        rename(hero, "(", "", regex=True)


def test_skins_poses_and_the_switcher_follow_a_name_before_version_6():
    text = """; FBX 5.0.0 project file
Model: "Box" { Link: "Bone" { } Children: "Bone" }
Model: "Bone" { }
Poses: { Pose: "Bind" { PoseNode: { Node: "Bone" } } }
Switcher: { CameraIndexName: "Bone" }
"""
    rename(document := loads(text.encode()), "Bone", "Joint")
    assert dumps(document).decode() == text.replace("Bone", "Joint")


def test_a_whole_name_is_no_part_of_another(hero):
    with pytest.raises(NoMatchError, match="it has `mixamorig:Hips`"):
        rename(hero, "Hips", "pelvis", whole=True)
    with pytest.raises(FbxError, match="`Hat` and `Body` would both be called `Body`"):
        rename(hero, "Hat", "Body", whole=True)
    rename(hero, r".*:(S.*)|Ha", r"\1", whole=True, regex=True, kind="Model")
    assert rename(hero, "Hat", "Cap", whole=True) and not rename(hero, "Hat", "Cap", whole=True)
    assert object_names(hero, "Model") == ["Body", "Cap", "mixamorig:Hips", "Spine"]


def test_a_map_changes_all_names_at_once(hero):
    original, swap = dumps(hero), {"mixamorig:Hips": "mixamorig:Spine", "mixamorig:Spine": "mixamorig:Hips"}
    changes = rename(hero, map=swap | {"Tail": "tail", "Paint": "Ink"}, kind="LimbNode")
    assert changes.notes == ["2 of 4 rows matched nothing: `Tail`, `Paint`"]
    assert hero.scene.find("mixamorig:Hips").parent.name == "mixamorig:Spine"
    assert_in_step(hero)
    assert rename(hero, map=swap) and dumps(hero) == original
    with pytest.raises(FbxError, match="would both be called `Thing`"):
        rename(hero, map={"Hat": "Thing", "Body": "Thing"})


@pytest.mark.parametrize("version", [6100, 7400])
def test_a_map_swaps_blend_shapes(write, version):
    document = loads(write(puppet(version=version, shapes=True), version))
    assert not rename(document, map={"Smile": "Frown", "Frown": "Smile"}).notes
    assert list(document.scene.meshes[0].props.own)[-2:] == ["Frown", "Smile"]


@pytest.mark.parametrize(("text", "encoding"), [
    ("Hat,Mütze\nBody,Torso", "utf-8"),
    ('Old Name;New Name\r\n\r\n"Hat" ; Mütze \r\n;\r\nBody; "Torso"\r\n', "utf-8-sig"),
    ("from\tto\r\nHat\tMütze\r\nBody\tTorso\r\n", "utf-16"),
    ("Done,new,old\nyes,Mütze,Hat\n,Torso,Body", "utf-8"),
    ("sep=;\r\nHat;Mütze\r\nBody;Torso\r\n", "cp1252"),
    (",Our names,,\r,Hat,Mütze,\r,Paint,,\r,Body,Torso,\r,Hat,Mütze,", "utf-8"),
])  # fmt: skip
def test_a_map_is_read_as_spreadsheets_save_it(hero, tmp_path, text, encoding):
    (tmp_path / "map.csv").write_bytes(text.encode(encoding))
    notes = " ".join(rename(hero, map=tmp_path / "map.csv").notes)
    assert object_names(hero, "Model")[:2] == ["Torso", "Mütze"] and "matched nothing" not in notes
    assert ("code page" in notes) == (encoding == "cp1252")


@pytest.mark.parametrize(("text", "cause"), [
    ("Hat Cap\n", "two columns"),
    ("1,Hat,Cap\n", "this has 3"),
    ("Hat,1;Cap\n", "both semicolons and commas"),
    ("Hat,Cap\nPaint,Ink\nBody;Torso\n", "line 3: the other rows are parted by commas"),
    ("Hat,Cap\nHat,Lid\n", "line 2: `Hat` is given two new names"),
    ('Hat,"Cap\nBody,Torso\n', "quote"),
    ("old,new\n", "no row"),
    ("PK\3\4\0\0", "save it as CSV"),
])  # fmt: skip
def test_an_unclear_map_is_refused_with_the_cause(doc, tmp_path, text, cause):
    (tmp_path / "map.csv").write_bytes(text.encode())
    with pytest.raises(FbxError, match=f"map.csv: .*{cause}"):
        rename(doc, map=tmp_path / "map.csv")


def test_a_first_row_that_could_be_either_is_refused(hero, tmp_path):
    hero.scene.find("Hat").name = "Bone"
    (tmp_path / "map.csv").write_text("Bone,Joint\nBody,Torso")
    with pytest.raises(FbxError, match="could be a header, or could rename `Bone`"):
        rename(hero, map=tmp_path / "map.csv")


@pytest.mark.parametrize("prefix", ["", "mixamorig:", "mixamorig1:", "mixamorig_", "mixamorig", "Character1_", "a:b:"])
def test_mixamos_bones_get_the_mannequins_names(hero, prefix):
    scene = hero.scene
    rename(hero, "mixamorig:", prefix)
    scene.find("Hat").name = "LeftArm"
    for name in f"{prefix}RightHandPinky2", f"{prefix}HeadTop_End", "IK_LeftFoot":
        scene.create("Model", name, "LimbNode")
    notes = rename(hero, map="unreal").notes
    expected = ["Body", "LeftArm", "pelvis", "spine_01", "pinky_02_r", "HeadTop_End", "IK_LeftFoot"]
    assert object_names(hero, "Model") == expected and not rename(hero, map="Unreal")
    assert notes[0].startswith("49 of 52 rows") and notes[1].endswith("2 bones: `HeadTop_End`, `IK_LeftFoot`")


def test_two_characters_or_none_cannot_be_the_mannequin(hero):
    with pytest.raises(NoMatchError):
        rename(hero, map="unreal", kind="Mesh")
    hero.scene.create("Model", "mixamorig1:Hips", "LimbNode")
    with pytest.raises(FbxError, match="would both be called `pelvis`"):
        rename(hero, map="unreal")


def test_a_map_takes_the_place_of_old_and_new(hero, run, tmp_path):
    first, second = hero.path, shutil.copy(hero.path, tmp_path / "b.fbx")
    assert "seems to be missing" in run("rename", "--map", first, second, status=2)
    assert "--empty" in run("rename", "--whole", "Hat", first, second, status=2)
    run("rename", "--map=unreal", first, second)
    assert all(load(path).scene.find("pelvis") for path in (first, second))
    for options, cause in ({"old": "a"}, "either `old` or `map`"), ({"regex": True}, "`regex` does not go"):
        with pytest.raises(FbxError, match=cause):
            rename(hero, map="unreal", **options)


def test_a_map_is_recorded_and_found_beside_its_recipe(hero, tmp_path):
    fresh, recipe = load(hero.path), tmp_path / "steps.toml"
    (tmp_path / "map.csv").write_text("Hat,Cap")
    recipe.write_text('version = 1\nstep = [{command = "rename", map = "map.csv"}]')
    apply(hero, recipe)
    for names in "unreal", {"Body": 'B "\x1b'}:
        rename(hero, map=names)
    assert save_recipe(hero, recipe) == [] and apply(fresh, recipe) and dumps(fresh) == dumps(hero)


def test_a_shape_that_had_no_name_gets_one_without_harm_to_the_meshs_connections(write):
    document = loads(write(puppet(shapes=True)))
    channel = document.scene.meshes[0].shape_channels[0]
    for one in channel, *channel.shapes:
        one.node.values[1] = one.full_name.removesuffix(one.name)
    connections = [list(node.values) for node in document.find_all("Connections/C[OO]")]
    channel.name = "Grin"
    assert channel.shapes[-1].name == "Grin"
    assert [node.values for node in document.find_all("Connections/C[OO]")] == connections
