import os

import pytest
from paint_shop import Scene
from robot import checker_png
from studio import FOLDER

from fbx_raw import FbxError, dumps, load, remove, textures
from fbx_raw.scene.media.paths import local_path

PNG = checker_png()


def paths_of(document, name):
    """Every copy of the texture's path."""
    return {value for node in document.search(f"{name}.png") for value in node.values if value.endswith(".png")}


def put(path, data=PNG):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(data)
    return path


def give_path(document, name, path):
    for node in list(document.search(f"{name}.png")):
        node.values[-1] = path


def test_the_list(hero):
    assert [entry[:5] for entry in textures(hero)] == [
        ("skin", f"{FOLDER}\\maps\\skin.png", "maps\\skin.png", ["Material Paint: DiffuseColor"], "embedded"),
        ("bumps", f"{FOLDER}\\maps\\bumps.png", "maps\\bumps.png", ["Material Paint: NormalMap"], "missing"),
    ]
    file = put(hero.path.parent / "maps/bumps.png")
    assert textures(hero)[1][4:6] == ("found", file)


def test_replacing_takes_any_slash_and_case_but_whole_folders(hero):
    assert textures(hero, replace=("C:/Use", "X:")) == []
    textures(hero, replace=(FOLDER.lower().replace("\\", "/"), "art"))
    assert paths_of(hero, "bumps") == {"art/maps/bumps.png"}


def test_relative_paths_start_where_the_file_is_saved(hero, tmp_path):
    put(hero.path.parent / "maps/bumps.png")
    textures(hero, relative=True, destination=tmp_path / "out/hero.fbx")
    assert paths_of(hero, "bumps") == {"../project/maps/bumps.png"}


def test_search_prefers_the_same_folders_and_does_not_guess(hero, tmp_path):
    put(tmp_path / "art/a/Bumps.PNG", b"one"), put(tmp_path / "art/b/bumps.png", b"other")
    changes = textures(hero, search=tmp_path / "art")
    assert changes == [] and "2 different files" in changes.notes[0]
    best = put(tmp_path / "art/maps/bumps.png")
    textures(hero, search=tmp_path / "art")
    assert paths_of(hero, "bumps") == {best.as_posix(), "../art/maps/bumps.png"}


@pytest.mark.parametrize(
    "stored", ["../../up.png", "..\\..\\up.png", "/tmp/up.png", "C:up.png", "..", "NUL.png", "a\0\x1b"]
)
def test_extraction_stays_in_its_folder(hero, tmp_path, stored):
    give_path(hero, "skin", stored)
    textures(hero, extract=tmp_path / "out/in")
    (written,) = {path for path in tmp_path.rglob("*") if path.is_file()} - {hero.path}
    assert written.parent == tmp_path / "out/in" and written.read_bytes() == PNG and written.name.isprintable()


def test_extraction_overwrites_nothing_and_repeats_nothing(hero, tmp_path):
    other = put(tmp_path / "out/skin.png", b"another")
    textures(hero, extract=tmp_path / "dry", dry_run=True)
    for _ in range(2):
        textures(hero, extract=other.parent)
    assert {path.name: path.read_bytes() for path in other.parent.iterdir()} == {
        "skin.png": b"another",
        "skin.1.png": PNG,
    }
    assert not (tmp_path / "dry").exists()


def test_unembedding_and_embedding_lose_no_image(hero):
    textures(hero, unembed=True)
    hero.save()
    saved = load(hero.path)
    assert not saved.find("**/Content") and textures(saved)[0].file == hero.path.with_name("héro.fbm") / "skin.png"
    notes = textures(saved, embed=True).notes
    assert saved.find("**/Content").values == [PNG] and "skin.png" in notes[0] and "missing" in notes[1]


def test_a_texture_without_a_video_gets_one(hero):
    remove(hero, "Objects/Video[bumps]")
    put(hero.path.parent / "maps/bumps.png")
    textures(hero, embed=True)
    assert [texture.status for texture in textures(hero)] == ["embedded"] * 2
    assert hero.find("Definitions/ObjectType[Video]/Count").values == [2]


def test_each_added_video_has_an_identity_of_its_own(hero):
    remove(hero, "Objects/Video", all=True)
    for texture in textures(hero):
        give_path(hero, texture.name, str(put(hero.path.parent / f"{texture.name}.png")))
    textures(hero, embed=True)
    assert len({video.values[0] for video in hero.find_all("Objects/Video")}) == 2
    assert [texture.status for texture in textures(hero)] == ["embedded"] * 2


@pytest.mark.parametrize(("name", "data"), [("key.txt", PNG), ("key.png", b"-----BEGIN PRIVATE KEY-----")])
def test_only_images_are_embedded(hero, tmp_path, name, data):
    give_path(hero, "bumps", str(put(tmp_path / name, data)))
    changes = textures(hero, embed=True)
    assert changes == [] and "no image" in changes.notes[0]


@pytest.mark.parametrize(
    "share", ["\\\\host\\a.png", "//host/a.png", "\\\\?\\UNC\\host\\a.png", "smb://host/a.png", "/net/host/a.png"]
)
def test_a_share_is_never_looked_at(hero, monkeypatch, share):
    give_path(hero, "bumps", share)
    asked, stat = [], os.stat
    monkeypatch.setattr(os, "stat", lambda path, **options: asked.append(str(path)) or stat(path, **options))
    assert textures(hero)[1].status == "missing" and local_path(share, hero.path.parent) is None
    textures(hero, embed=True, relative=True)
    assert asked and not any("host" in path for path in asked)


def test_a_set_of_tiles_is_found_by_its_first_and_not_embedded(tmp_path):
    scene = Scene()
    scene.texture("Skin", scene.material("Body", *scene.faces([0], "Hero")), "tex/skin.<UDIM>.png")
    (document := scene.document()).save_as(tmp_path / "hero.fbx")
    (tmp_path / "art").mkdir()
    for tile in 1001, 1002:
        (tmp_path / f"art/skin.{tile}.png").write_bytes(checker_png())
    assert textures(document)[0].status == "missing"
    notes = textures(document, search=tmp_path, embed=True, relative=True).notes
    assert [(one.status, one.relative_path) for one in textures(document)] == [("found", "art/skin.<UDIM>.png")]
    assert notes[0].endswith("was not embedded: it is a set of tiles")


def test_options_that_make_no_sense_change_nothing(hero):
    for options in {"embed": True, "unembed": True}, {"replace": "C:"}, {"search": hero.path}:
        with pytest.raises(FbxError):
            textures(hero, **options)
    assert dumps(hero) == hero.path.read_bytes()
