"""Listing, setting and merging materials, and what importers make of the result."""

import itertools
import json

import pytest
from engines import imported_by
from paint_shop import Scene
from programs import read_with_ufbx
from robot import checker_png

from fbx_raw import FbxError, dumps, loads, materials

WHITE, RED, GREEN = (1, 1, 1), (1, 0, 0), (0, 1, 0)
# As exporters write them, each with the opacity that is meant.
HABITS = [
    ({}, 1),
    ({"TransparencyFactor": 1, "DiffuseFactor": 0.8}, 1),
    ({"TransparencyFactor": 1, "TransparentColor": (0.25,) * 3, "Opacity": 0.75, "Diffuse": GREEN}, 0.75),
    ({"TransparencyFactor": 0.25, "TransparentColor": WHITE}, 0.75),
    ({"TransparentColor": WHITE}, 1),
    ({"Opacity": 0.5}, 0.5),
]
OPACITIES = (0, 0.3, 1)


def with_habits():
    scene = Scene()
    (model,) = scene.faces(list(range(len(HABITS))), "Box")
    for number, (properties, _) in enumerate(HABITS):
        scene.material(f"M{number}", model, **properties)
    document = scene.document()
    document.find("FBXHeaderExtension/Creator").values[0] = "Blender (stable FBX IO) - 4.2.0 - 5.12.3"
    document.find("Creator").values[0] = "Blender (stable FBX IO) - 4.2.0 - 5.12.3"
    return loads(dumps(document))


@pytest.fixture
def repainted(tmp_path):
    paths = [tmp_path / f"{opacity}.fbx" for opacity in OPACITIES]
    for opacity, path in zip(OPACITIES, paths, strict=True):
        materials(document := with_habits(), set=[("Opacity", opacity), ("color", RED)])
        assert [entry.opacity for entry in materials(document)] == pytest.approx([opacity] * len(HABITS))
        document.save(path)
    return paths


def test_opacity_is_read_as_it_is_meant():
    assert [entry.opacity for entry in materials(with_habits())] == [opacity for _, opacity in HABITS]


@pytest.mark.parametrize("program", ["sdk", "three"])
def test_engines_agree_on_what_was_set(repainted, program, tmp_path):
    for opacity, seen in zip(OPACITIES, imported_by(program, repainted, tmp_path), strict=True):
        colors = [one["pbrMetallicRoughness"]["baseColorFactor"] for one in seen.gltf["materials"]]
        assert colors == [pytest.approx([*RED, opacity], abs=1e-5)] * len(HABITS)


def test_blenders_importers_agree_on_what_was_set(repainted, blender):
    for files in blender.script("list_looks.py", repainted).values():
        for opacity, seen in zip(OPACITIES, files, strict=True):
            assert [*seen["materials"].values()] == [pytest.approx([*RED, opacity])] * len(HABITS)


def test_a_physically_based_material_is_read_and_set_by_its_own_names():
    scene = Scene()
    scene.material("Surface", **{"Maya|baseColor": GREEN, "Maya|opacity": (0.5,) * 3})
    (material,) = (document := scene.document()).scene.materials
    assert (material.color, material.opacity) == (GREEN, 0.5)
    assert not materials(document, set=[("color", RED), ("opacity", 0.25)]).notes
    assert (material.props["Maya|baseColor"], material.props["Maya|opacity"]) == (RED, (0.25,) * 3)


@pytest.mark.parametrize("slot", ["Maya|baseColor", "Maya|TEX_color_map", "3dsMax|Parameters|base_color_map"])
def test_a_texture_on_a_physically_based_color_is_named(slot):
    scene = Scene()
    scene.texture("Grain", scene.material("Wood", *scene.faces([0], "Chair")), "wood.png", feeds=slot)
    assert materials(scene.document(), set=("color", "1,0,0")).notes[0].startswith("a texture still feeds")


def test_an_opacity_that_an_importer_will_ignore_is_remarked_on(hero):
    assert "native importer" in materials(hero, set=("opacity", 0.5)).notes[0]
    assert not materials(with_habits(), set=("opacity", 0.5)).notes


def test_the_list(run, tmp_path, write):
    scene = Scene()
    scene.texture("Grain", scene.material("Wood", *scene.faces([0], "A", "B"), DiffuseColor=RED), "maps\\wood.png")
    scene.material("Glass", Opacity=0.25)
    scene.document(write).save(path := tmp_path / "kit.fbx")
    assert run("materials", path).splitlines() == [
        "Wood: color 1,0,0, opacity 1, used by A, B",
        "  DiffuseColor: wood.png",
        "Glass: color 0.8,0.8,0.8, opacity 0.25, used by nothing",
    ]
    (entry,) = json.loads(run("materials", "--name", "W*", "--json", path))
    assert [(one["users"], one["textures"]) for one in entry["materials"]] == [
        (["A", "B"], {"DiffuseColor": ["wood.png"]})
    ]


def test_only_the_named_ones_change_and_a_texture_that_hides_it_is_named(hero):
    hero.scene.create("Material", "Other")
    changes = materials(hero, name="Paint", set=("diffusecolor", "0, 1,0"))
    assert {entry.name: entry.color for entry in materials(hero)} == {"Paint": GREEN, "Other": (0.8,) * 3}
    assert changes.notes == ["a texture still feeds `DiffuseColor` on `Paint`"]


@pytest.mark.parametrize(
    ("options", "said"),
    [
        ({"set": ("opacity", 50)}, "from 0 to 1"),
        ({"set": ("opacity", "0,5")}, "from 0 to 1"),
        ({"set": ("color", "red")}, "takes numbers"),
        ({"set": ("color", 1)}, "three numbers"),
        ({"set": ("color", "255,0,0")}, "from 0 to 1"),
        ({"set": ("Difuse", 1)}, "no material has"),
        ({"name": "Oak", "merge": True}, "it has `M0`"),
    ],
)
def test_a_slip_is_refused(options, said):
    with pytest.raises(FbxError, match=said):
        materials(document := with_habits(), **options)
    assert not document.modified


def test_merging_keeps_what_each_face_looks_like(tmp_path, write):
    """Two models share a mesh, with every choice of two slots from two red materials and a green one."""
    scene, choices = Scene(), list(itertools.permutations(range(3), 2))
    made = [scene.material(name, DiffuseColor=color) for name, color in (("R.1", RED), ("R", RED), ("G", GREEN))]
    for number, slots in enumerate(itertools.product(choices, choices)):
        for model, chosen in zip(scene.faces([1, 0, 1], f"A{number}", f"B{number}"), slots, strict=True):
            for index in chosen:
                scene.connect(made[index], model)
    document, paths = scene.document(write), [tmp_path / "before.fbx", tmp_path / "after.fbx"]
    document.save(paths[0])
    assert "kept `R.1`" in materials(document, merge=True).notes[0]
    document.save(paths[1])
    assert all(len(set(model.materials)) == len(model.materials) for model in document.scene.models)
    assert [one.name for one in document.scene.find("A0").materials] == ["R"]
    before, after = (
        {name: [face[0] for face in mesh["faces"]] for name, mesh in meshes.items()}
        for meshes in read_with_ufbx(paths, tmp_path, script="ufbx_looks.py")
    )
    assert before == after and not materials(loads(dumps(document)), merge=True)


def test_materials_are_the_same_only_with_the_same_images_and_no_keys(write):
    scene, image = Scene(), checker_png(8)
    (model,) = scene.faces(list(range(8)), "Box")
    scene.texture("a", scene.material("Wood.001", model), "maps\\wood.png")
    scene.texture("b", scene.material("Wood", model, DiffuseFactor=1), "maps/wood.png", image)
    scene.texture("c", scene.material("Other file", model), "maps/oak.png")
    scene.texture("d", scene.material("Other slot", model), "maps/wood.png", feeds="NormalMap")
    scene.texture("e", scene.material("Other bytes", model), "maps/wood.png", checker_png(16))
    scene.material("Plain", model)
    scene.material("Darker", model, DiffuseFactor=0.5)
    scene.animate(scene.material("Fading", model), "DiffuseColor", [0, 1, 0])
    document = scene.document(write)
    assert materials(document, merge=True).notes == ["joined `Wood.001` into `Wood`"]
    assert document.find("**/Materials").values[0].tolist() == [0, *range(7)]
    assert document.find("Objects/Video[b]/Content").values == [image] and not document.scene.find("a")
