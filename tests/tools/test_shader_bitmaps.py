"""Images that 3ds Max names only in a property of an OSL shader, which feeds its material through another texture."""

import builder
import pytest
from robot import checker_png
from studio import FOLDER, studio

from fbx_raw import check, dumps, load, loads, scrub, textures
from fbx_raw.scene.media.paths import relative_to_file
from fbx_raw.view.importing import importable
from fbx_raw.view.selection.textures import choose_image, texture_rows

TEXT = "KString", "", "A"
EDITS = {
    "scrub": scrub,
    "relative": lambda document: textures(document, relative=True),
    "embed": lambda document: textures(document, embed=True),
}


@pytest.fixture
def moved(tmp_path):
    """A project that has left the machine of its export, with the image in `maps` beside the file."""
    document = loads(builder.to_binary(studio()))
    scene = document.scene
    scene.delete(scene.objects("Texture"))
    output, bitmap = scene.create("Texture", "Output"), scene.create("Texture", "Bitmap")
    stated = {
        output: {"MaxTexture": "MULTIOUTPUT_TO_OSLMap", "parameters|sourceMap": ""},
        bitmap: {
            "MaxTexture": "OSLMap",
            "params|OSLShaderName": "OSLBitmap3",
            "OSLBitmap3|Filename": f"{FOLDER}\\maps\\wood.png",
        },
    }
    for texture, texts in stated.items():
        for name, text in texts.items():
            texture.props.append(f"3dsMax|{name}", TEXT, [text])
        texture.node.add("RelativeFilename", [""])
    scene.connect(bitmap, output, "3dsMax|parameters|sourceMap")
    scene.connect(output, scene.objects("Material")[0], "DiffuseColor")
    (tmp_path / "maps").mkdir()
    (tmp_path / "maps/wood.png").write_bytes(checker_png())
    document.save(tmp_path / "hero.fbx")
    return load(tmp_path / "hero.fbx")


def test_it_is_found_from_where_the_file_was_exported(moved, tmp_path):
    assert [(one.status, one.file) for one in textures(moved)] == [("found", tmp_path / "maps/wood.png")]
    assert not [finding for finding in check(moved) if "texture" in finding.code]
    textures(moved, search=tmp_path)
    assert not moved.modified


@pytest.mark.parametrize("name", ["scrub", "relative"])
def test_a_new_path_is_also_stored_as_the_relative_one(moved, name):
    EDITS[name](moved)
    once = dumps(moved)
    bitmap = moved.find("Objects/Texture[Bitmap]")
    assert (bitmap.find("FileName").values, bitmap.find("RelativeFilename").values) == ([""], ["maps/wood.png"])
    EDITS[name](moved)
    assert dumps(moved) == once


@pytest.mark.parametrize(
    ("stored", "file", "way"),
    [
        ("D:\\game\\maps\\a.png", "D:\\game\\export\\a.fbx", "../maps/a.png"),
        ("/game/a.png", "/game/a.fbx", "a.png"),
        ("E:\\maps\\a.png", "D:\\game\\a.fbx", ""),
        ("/game/a.png", "", ""),
        ("game/a.png", "game/a.fbx", ""),
    ],
)
def test_the_way_between_two_stored_paths(stored, file, way):
    assert relative_to_file(stored, file) == way


def test_the_material_editor_shows_and_changes_the_bitmap(moved, tmp_path):
    scene = moved.scene
    output, bitmap = scene.objects("Texture")
    scene.connect(output, output, "3dsMax|parameters|sourceMap")  # a loop must not hang it
    (row,) = texture_rows(scene.objects("Material")[0])
    assert (row.node, row.slot, row.image) == (bitmap.node, "Color", tmp_path / "maps/wood.png")
    (tmp_path / "oak.png").write_bytes(checker_png(8))
    choose_image(row.node, str(tmp_path / "oak.png"))
    assert [one.file for one in textures(moved)] == [tmp_path / "oak.png"]


def test_blender_loads_it_after_every_change_of_path(blender, moved, tmp_path):
    files = {"copy": tmp_path / "temporary/any/hero.fbx"}
    files["copy"].parent.mkdir(parents=True)
    files["copy"].write_bytes(importable(moved, tmp_path / "temporary").data)
    for name, edit in EDITS.items():
        edit(document := load(moved.path))
        document.save(files.setdefault(name, tmp_path / f"{name}.fbx"))
    for importer, images in blender.script("list_images.py", list(files.values())).items():
        assert dict(zip(files, images, strict=True)) == {name: ["wood.png"] for name in files}, importer
