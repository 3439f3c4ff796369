"""Extracted models stand and move as they did, and take along only what they need."""

import os

import builder
import numpy as np
import pytest
from consistency import missing_ids, object_names
from paint_shop import Scene
from programs import read_with_ufbx
from puppet import puppet
from robot import checker_png
from walker import WEIGHTS

from fbx_raw import FbxError, check, dumps, extract, load, loads, materials, textures

TURNED = {"Lcl_Translation": (5, 6, 7), "Lcl_Rotation": (10, 20, 30)}
SECONDS = np.linspace(0, 1, 7)
KIT_COUNT = 5
MOST_PER_KIT = None if os.environ.get("FBX_RAW_SPREAD") == "1" else 4


def kit(scaling=(2, 2, 2), animated=None, **chair):
    scene = Scene()
    (room,) = scene.faces([0], "Room", Lcl_Scaling=scaling, InheritType=1, **TURNED)
    (seat,) = scene.faces([0, 0], "Chair", parent=room, InheritType=1, **TURNED, **chair)
    (cushion,) = scene.faces([0], "Cushion", parent=seat, InheritType=1, **TURNED)
    (table,) = scene.faces([0], "Table", parent=room)
    scene.texture("Tiles", scene.material("Stone", room), "tiles.png")
    scene.texture("Grain", scene.material("Wood", seat, cushion, table), "maps/wood.png")
    scene.material("Unused")
    owner, name = animated or ("Table", "Lcl Rotation")
    scene.animate({"Room": room, "Chair": seat, "Cushion": cushion, "Table": table}[owner], name, [0, 9, 4])
    return scene.document()


def points(document, names, take=None):
    return np.concatenate([document.scene.find(name).world_points(take, SECONDS) for name in names], 1)


def extracted(document, *path, **options):
    extract(copy := loads(dumps(document)), *path, **options)
    assert not missing_ids(copy)
    assert {one.code for one in check(copy)} <= {"fine-keys", *(one.code for one in check(document))}
    return loads(dumps(copy))


def test_a_model_comes_with_its_children_and_what_they_use_and_nothing_else():
    chair = extracted(before := kit(), "Objects/Model[Chair]")
    names = {kind: object_names(chair, kind) for kind in {one.kind for one in chair.scene.objects()}}
    both = ["Chair", "Cushion"]
    assert names == {"Model": both, "Geometry": both, "Material": ["Wood"], "Texture": ["Grain"], "Video": ["Grain"]}
    assert np.allclose(points(chair, both), points(before, both))


@pytest.mark.parametrize("how", [{"scaling": (1, 2, 3)}, {"animated": ("Room", "Lcl Rotation")}])
def test_a_parent_that_shears_or_moves_it_stays_as_an_empty(how):
    chair, take = extracted(before := kit(**how), "Chair"), "Take" if "animated" in how else None
    room = chair.scene.find("Chair").parent
    assert (room.name, room.subclass, room.mesh, object_names(chair, "Material")) == ("Room", "Null", None, ["Wood"])
    assert np.allclose(points(chair, ["Cushion"], take), points(before, ["Cushion"], take))


@pytest.mark.parametrize("origin", ["base", "center"])
@pytest.mark.parametrize(
    "how",
    [
        {},
        {"scaling": (1, 2, 3)},
        {"RotationPivot": (1, 2, 3), "GeometricTranslation": (3, 0, 1), "GeometricRotation": (0, 40, 0)},
        {"animated": ("Chair", "Lcl Translation")},
        {"animated": ("Chair", "Lcl Rotation")},
        {"animated": ("Cushion", "Lcl Translation")},
        {"animated": ("Room", "Lcl Translation")},
    ],
    ids=str,
)
def test_the_pivot_goes_to_the_base_or_center_and_that_to_the_origin(how, origin):
    both, take = ["Chair", "Cushion"], "Take" if "animated" in how else None
    chair = extracted(before := kit(**how), "Chair", origin=origin)
    rest = points(before, both)[0]
    place = (rest.min(0) + rest.max(0)) / 2
    place[1] = rest[:, 1].min() if origin == "base" else place[1]
    assert np.allclose(points(chair, both, take), points(before, both, take) - place, atol=5e-3 if take else 1e-9)
    model = chair.scene.find("Chair")
    assert np.allclose(model.world_matrix()[:3, 3], 0) and not any(model.props["RotationPivot"])


def test_a_mesh_that_several_models_show_stays_shared():
    scene = Scene()
    scene.faces([0], "A", "B", "C")
    pair = extracted(before := scene.document(), ["A", "B"], origin="base")
    assert np.allclose(points(pair, "AB"), points(before, "AB") - (2, 1, 0)) and len(pair.scene.meshes) == 1


def test_a_skinned_mesh_brings_its_whole_skeleton_and_stays_bound(write):
    before = loads(write(puppet(WEIGHTS)))
    (mesh,) = [model for model in before.scene.models if model.mesh]
    grip = before.scene.create("Model", "Grip", parent=before.scene.find("Hand"))
    before.scene.create("Model", "Sword", "Mesh", parent=grip)
    before.scene.create("Model", "Unweighted", "LimbNode", parent=before.scene.find("Hips"))
    top = before.scene.create("Pose", "Bind", "BindPose").node.add("PoseNode")
    top.add("Node", [0], "L"), top.add("Matrix", [np.eye(4).ravel()], "d")
    before.scene.poses[-1].put(before.scene.find("Hips"), np.eye(4))
    after = extracted(before, mesh.name, origin="center")
    places = [node.values[0][12:15].any() for node in after.scene.poses[-1].node.find_all("PoseNode/Matrix")]
    assert places == [False, True]
    assert {bone.name for bone in before.scene.bones} == {bone.name for bone in after.scene.bones}
    old, new = (points(document, [mesh.name])[0] for document in (before, after))
    assert np.allclose(new, old - (old.min(0) + old.max(0)) / 2)
    assert after.scene.find("Grip") and not after.scene.find("Sword")
    for cluster, original in zip(after.scene.skins[0].clusters, before.scene.skins[0].clusters, strict=True):
        assert np.allclose(cluster.bind_matrix[:3, 3] - original.bind_matrix[:3, 3], new[0] - old[0])


def test_a_chain_without_weights_comes_with_the_armature_and_another_character_does_not():
    scene = loads(builder.to_binary(puppet({"Body": {"Hips": [1] * 4}, "Pet": {"Tail": [1] * 4}}))).scene
    scene.find("Tail").parent = armature = scene.find("Hips").parent
    scene.create("Model", "Aux", "LimbNode", parent=armature)
    after = extracted(scene.document, "Body").scene
    assert after.find("Aux") and not after.find("Tail")


def test_a_prop_on_a_moving_bone_brings_the_skeleton():
    scene = loads(builder.to_binary(puppet())).scene
    scene.create("Model", "Head", "LimbNode", parent=scene.find("Hips"))
    scene.create("Model", "Sword", parent=scene.find("Arm"))
    assert not extracted(scene.document, "Sword").scene.bones
    scene.takes.add("Swing", 0, 1).set_curve(scene.find("Arm"), "Lcl Translation", "X", [0, 1], [0, 5])
    assert extracted(scene.document, "Sword").scene.find("Head")


def test_a_constraint_on_its_skeleton_is_named():
    scene = loads(builder.to_binary(puppet(WEIGHTS))).scene
    aim = scene.create("Constraint", "Reach", "Aim")
    scene.connect(scene.find("Hand"), aim, "Constrained Object")
    scene.connect(scene.create("Model", "Goal"), aim, "Aim At Object")
    assert "`Reach`" in extract(scene.document, "Body").notes[0]


def test_a_collider_does_not_count_for_the_base():
    before = kit()
    before.scene.find("Cushion", "Model").props["Lcl Scaling"] = -30, -30, -30
    before.scene.find("Cushion", "Model").name = "UCX_Chair_00"
    assert points(extracted(before, "Chair", origin="base"), ["Chair"])[..., 1].min() == pytest.approx(0)


@pytest.mark.parametrize(("stored", "file"), [("wood.png", "wood.png"), ("wood.<UDIM>.png", "wood.1001.png")])
def test_relative_paths_follow_also_while_the_full_one_holds(stored, file, tmp_path):
    (tmp_path / "maps").mkdir()
    for name in file, "cloth.xml":
        (tmp_path / "maps" / name).write_bytes(b"data")
    scene = (document := kit()).scene
    scene.media[1].set_paths(f"{tmp_path}/maps/{stored}", f"maps/{stored}")
    deformer = scene.create("Deformer", "Cloth", "VertexCacheDeformer", parent=scene.find("Chair").mesh)
    (cache := scene.create("Cache", "Cloth", parent=deformer)).props["CacheFileName"] = "maps\\cloth.xml"
    document.save_as(tmp_path / "kit.fbx")
    extract(document, "Chair", destination=tmp_path / "parts/chair.fbx")
    assert (scene.media[0].relative_path, cache.props["CacheFileName"]) == (f"../maps/{stored}", "../maps/cloth.xml")


def test_the_command_keeps_the_original_and_its_textures_are_found_from_the_new_folder(run, tmp_path):
    kit().save(path := tmp_path / "kit.fbx")
    (tmp_path / "maps").mkdir()
    (tmp_path / "maps/wood.png").write_bytes(checker_png())
    data = path.read_bytes()
    assert all("-o" in run("extract", "Chair", *output, path, status=2) for output in ([], ["-o", path]))
    assert "--all" in run("extract", "C*", "-o", tmp_path / "c.fbx", path, status=2)
    run("extract", "C*", "--all", "-o", f"{tmp_path}/parts/", path)
    assert [entry.file for entry in textures(load(tmp_path / "parts/kit.fbx"))] == [tmp_path / "maps/wood.png"]
    assert path.read_bytes() == data


def test_what_is_no_model_and_an_old_file_are_refused():
    with pytest.raises(FbxError, match="only a model"):
        extract(kit(), "Objects/Material[Wood]")
    with pytest.raises(FbxError, match="convert"):
        extract(loads(builder.to_binary(builder.scene(6100), 6100)), "Cube")


@pytest.fixture(scope="module")
def kits(corpus, tmp_path_factory):
    """The real projects' unskinned binary files with the most meshes, each with the files of its extracted models."""

    def pieces(row):
        scene = load(row["path"]).scene
        names = [model.name for model in scene.models]
        is_kit = scene.materials and not scene.skins and len(set(names)) == len(names)
        return [model for model in scene.models if model.mesh] if is_kit else []

    rows = [row for row in corpus if (row["status"], row["encoding"]) == ("ok", "binary") and "+" in row["file"]]
    found, folder = {}, tmp_path_factory.mktemp("kits")
    candidates = [pieces(row) for row in rows if int(row["version"]) >= 7100]
    for number, models in enumerate(sorted(candidates, key=len)[-KIT_COUNT:]):
        path = models[0].scene.document.path
        for index, model in enumerate(models[:MOST_PER_KIT]):
            extract(document := load(path), model.node.path)
            document.save(found.setdefault(path, {}).setdefault(model.name, folder / f"{number}-{index}.fbx"))
    print({path.name: len(parts) for path, parts in found.items()})
    return found


def assert_same_looks(kits, read):
    paths = [path for whole, parts in kits.items() for path in (whole, *parts.values())]
    seen = dict(zip(paths, read(paths), strict=True))
    for whole, parts in kits.items():
        size = max(np.abs(mesh["points"]).max(initial=0) for mesh in seen[whole].values())
        for name, path in parts.items():
            assert name in seen[path]
            for shown, mesh in seen[path].items():
                assert np.allclose(mesh["points"], seen[whole][shown]["points"], 0, 1e-5 * size), (whole, shown)
                faces = [[face.split(".0")[0] for face in one["faces"]] for one in (mesh, seen[whole][shown])]
                assert faces[0] == faces[1], (whole, shown)  # Blender numbers the materials that share a name


def test_each_piece_of_a_real_kit_looks_the_same_in_ufbx(kits, tmp_path):
    assert len(kits) == KIT_COUNT
    assert all(one.users for parts in kits.values() for path in parts.values() for one in materials(load(path)))
    assert_same_looks(kits, lambda paths: read_with_ufbx(paths, tmp_path, script="ufbx_looks.py"))


def test_each_piece_of_a_real_kit_looks_the_same_in_blender(kits, blender):
    paths = [path for whole, parts in kits.items() for path in (whole, *parts.values())]
    for files in blender.script("list_looks.py", paths).values():
        assert_same_looks(kits, lambda _, files=files: [file["meshes"] for file in files])
