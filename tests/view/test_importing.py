"""The copy that Import into Scene hands to Blender."""

import pytest
from robot import checker_png

from fbx_raw import loads
from fbx_raw.view.importing import importable


def copy_of(document):
    return importable(document, document.path.parent.with_name("temporary"))


def paths_in(made):
    return {medium.file_name: (medium.path, medium.relative_path) for medium in loads(made.data).scene.media}


def test_textures_are_found_from_the_copy_and_the_document_stays_as_it_is(hero):
    maps = hero.path.parent / "maps"
    assert copy_of(hero).missing_textures == ["bumps.png"]
    beside = hero.path.with_name("bumps.png")
    beside.write_bytes(checker_png())
    made = copy_of(hero)
    assert paths_in(made) == {
        "skin.png": (str(maps / "skin.png"), "../../project/maps/skin.png"),
        "bumps.png": (str(beside), "../../project/bumps.png"),
    }
    assert not made.missing_textures and not hero.changes
    assert (loads(made.data).encoding, loads(made.data).version) == ("binary", 7400)


@pytest.mark.parametrize("place", ["fur.png", "maps/fur.png", "game/maps/fur.png"])
def test_a_texture_is_found_by_the_end_of_a_path_that_its_video_does_not_have(hero, place):
    hero.find("Objects/Texture[bumps]/FileName").set(["D:\\game\\maps\\fur.png"])
    image = hero.path.parent / place
    image.parent.mkdir(parents=True, exist_ok=True)
    image.write_bytes(checker_png())
    made = copy_of(hero)
    assert paths_in(made)["fur.png"] == (str(image), f"../../project/{place}") and not made.missing_textures


def test_blender_is_given_no_path_to_a_share_that_only_the_file_names(hero):
    shared = "\\\\host\\share\\art\\bumps.png"
    hero.scene.media[1].set_paths(shared, shared)
    assert paths_in(copy_of(hero))["bumps.png"] == (
        str(hero.path.parent / "art/bumps.png"),
        "../../project/art/bumps.png",
    )
