"""Bakes of what importers read differently from each other, judged by the importer that minds."""

import builder
import numpy as np
import pytest
from builder import block, leaf, prop
from engines import imported_by
from scene_writer import Scene, values
from worlds import error_between, worlds

from fbx_raw import FbxError, bake, dumps, fix, loads, measure

# As exporters state them.
ANIMATED = {
    "Lcl_Translation": (0, 0, 0),
    "Lcl_Rotation": (0, 0, 0),
    "Lcl_Scaling": (1, 1, 1),
    "DefaultAttributeIndex": 0,
}


def saved_bakes(document, requests, folder):
    """The original, and then a file for each bake."""
    paths = [folder / f"{number}.fbx" for number in range(len(requests) + 1)]
    document.save(paths[0])
    for path, options in zip(paths[1:], requests, strict=True):
        assert bake(document, **options)
        document.save(path)
        document.undo()
    return paths


def turned(quaternions, points):
    axes, cosines = quaternions[:, None, :3], quaternions[:, None, 3:]
    return points + 2 * np.cross(axes, np.cross(axes, points) + cosines * points)


def motion(imported, name):
    """The vertices of one mesh in world space, at each frame."""
    nodes, (take,) = imported.gltf["nodes"], imported.gltf["animations"]
    keys = {
        (channel["target"]["node"], channel["target"]["path"]): take["samplers"][channel["sampler"]]["output"]
        for channel in take["channels"]
    }
    parents = {child: index for index, node in enumerate(nodes) for child in node.get("children", [])}
    index = imported.node_names.index(name)
    points = imported.array(imported.gltf["meshes"][nodes[index]["mesh"]]["primitives"][0]["attributes"]["POSITION"])
    while index is not None:
        scale, rotation, translation = (
            imported.array(keys[index, path]) if (index, path) in keys else np.array([nodes[index][path]])
            for path in ("scale", "rotation", "translation")
        )
        points, index = turned(rotation, points * scale[:, None]) + translation[:, None], parents.get(index)
    return points


def layered_rotations(**layer):
    scene = Scene()
    top = scene.add("Model", "Top", "Null", 0)
    models = [scene.mesh(f"M{order}", top, RotationActive=1, RotationOrder=order, **ANIMATED) for order in range(6)]
    for model in models:
        scene.animate(model, "Lcl Rotation", [0, 20, 10, -15])
    scene.add_layer(**layer)
    for model in models:
        scene.animate(model, "Lcl Rotation", [10, -20, 5, 25])
    return scene.document()


@pytest.mark.parametrize("layer", [{}, {"BlendMode": 2, "Weight": 60.0}, {"RotationAccumulationMode": 1}])
def test_layered_rotations_move_as_before_in_the_sdk(tmp_path, layer):
    paths = saved_bakes(layered_rotations(**layer), [{"up": "Z"}], tmp_path)
    assert error_between(*worlds(paths, tmp_path)) < 1e-6
    before, after = imported_by("sdk", paths, tmp_path)
    for order in range(6):
        expected = motion(before, f"M{order}")
        assert np.ptp(expected, axis=0).max() > 0.001, "it has to move"
        assert np.allclose(motion(after, f"M{order}"), expected, atol=1e-6)


def with_space_for_limits(**more):
    scene, space = Scene(), {"RotationActive": 1, "RotationSpaceForLimitOnly": 1, "PreRotation": (30, 0, 0)}
    scene.mesh("A", 0, **ANIMATED | space | more | {"Lcl_Rotation": (10, 20, 30)})
    return scene.document()


@pytest.mark.parametrize("order", [0, 4])
def test_a_root_whose_rotation_space_is_for_limits_only_stands_as_before_in_the_sdk(tmp_path, order):
    paths = saved_bakes(with_space_for_limits(RotationOrder=order), [{"up": "Z"}], tmp_path)
    before, after = imported_by("sdk", paths, tmp_path)
    assert np.allclose(after.box, before.box, atol=1e-6)


def test_limits_in_a_space_of_their_own_are_refused():
    with pytest.raises(FbxError, match="limited in a space of its own"):
        bake(with_space_for_limits(RotationMinX=1), up="Z")


def layered_root(name, parent_name=None):
    scene = Scene()
    model = scene.mesh("A", scene.add("Model", parent_name, "Null", 0) if parent_name else 0, **ANIMATED)
    scene.animate(model, name, [1, 2, 4, 3])
    scene.add_layer()
    scene.animate(model, name, [2, 1, 3, 5])
    return scene.document()


@pytest.mark.parametrize(
    ("name", "options"),
    [("Lcl Translation", {"up": "Z"}), ("Lcl Translation", {"unit": "m"}), ("Lcl Scaling", {"unit": "m"})],
)
def test_a_layered_root_is_refused_and_the_way_out_that_is_named_works(tmp_path, name, options):
    document = layered_root(name)
    original = dumps(document)
    with pytest.raises(FbxError, match=r"Model\[A\]: it is a root that is animated on several layers"):
        bake(document, **options)
    assert dumps(document) == original
    before, after = imported_by("sdk", saved_bakes(layered_root(name, "Still"), [options], tmp_path), tmp_path)
    assert np.allclose(motion(after, "A"), motion(before, "A"), atol=1e-6)


def test_a_layered_root_can_be_baked_to_the_sdks_own_space(tmp_path):
    document = layered_root("Lcl Translation")
    fix(document, up="Z", unit="m")
    assert error_between(*worlds(saved_bakes(document, [{"up": "Y", "unit": "cm"}], tmp_path), tmp_path)) < 1e-6


def collapsing(keys, factors):
    scene = Scene()
    for name, parent in ("Root", 0), ("Child", scene.add("Model", "Top", "Null", 0)):
        model = scene.mesh(name, parent, Lcl_Rotation=(10, 20, 30), InheritType=1)
        scene.animate(model, "Lcl Scaling", keys, "XYZ"[: len(factors)], factors)
    document = scene.document()
    for node in document.find_all("**/P[d|*]"):
        node.values[4] = 1.0
    return document


@pytest.mark.parametrize("factors", [(1,), (1, 1), (1, 1, 0)])
def test_a_scale_to_a_plane_or_a_line_is_refused_only_for_other_axes(factors):
    document = collapsing([0, 1, 1], factors)
    with pytest.raises(FbxError, match="its scale is 0 on one or two axes"):
        bake(document, up="Z")
    assert bake(document, unit="m")


def test_a_still_model_that_is_scaled_flat_is_refused():
    scene = Scene()
    scene.mesh("Card", Lcl_Scaling=(1, 0, 1))
    with pytest.raises(FbxError, match=r"Model\[Card\]: its scale is 0"):
        bake(scene.document(), up="Z")


@pytest.mark.parametrize(("keys", "factors"), [([0, 1, 1], (1, 2, 1)), ([0.0001, 1, 1], (1,))], ids=["point", "thin"])
def test_a_scale_to_a_point_or_nearly_flat_looks_as_before_in_blender(blender, tmp_path, keys, factors):
    paths = saved_bakes(collapsing(keys, factors), [{"up": "Z"}, {"up": "X", "front": "Y"}], tmp_path)
    for importer, (before, *afters) in blender.script("watch_import.py", paths).items():
        for after in afters:
            assert np.allclose(after["frames"], before["frames"], atol=1e-6), importer


def test_a_root_that_keeps_its_axes_is_named_and_not_offered_a_push_down():
    document = collapsing([0, 1, 1], (1, 1, 1))
    assert "a rotation stays on Top, Root, since a scale fades to 0" in bake(document, up="Z").notes[0]
    assert measure(document).suggestions == []


def test_a_model_that_vanishes_within_a_frame_takes_the_new_axes():
    document = collapsing([1] * 15 + [0] * 16, (1, 1, 1))
    for node in document.find_all("**/KeyAttrDataFloat"):
        node.values[0] = np.zeros(8)
    assert bake(document, up="Z").notes == []
    assert document.find("**/Vertices").values[0][6:].tolist() == [0, -3, 2]


def test_an_armature_beside_a_clean_mesh_is_cleaned(tmp_path):
    scene = Scene()
    skin = scene.add("Deformer", "Skin", "Skin", scene.mesh("Body") + 1)
    armature = scene.add("Model", "Armature", "Null", 0, Lcl_Rotation=(-90, 0, 0), Lcl_Scaling=(100, 100, 100))
    bone = scene.add("Model", "Hips", "LimbNode", armature, Lcl_Translation=(0, 0, 0.5))
    weights = leaf("Indexes", "i", [0, 1, 2]), leaf("Weights", "d", [1, 1, 1])
    scene.connect(
        bone,
        scene.add(
            "Deformer",
            "",
            "Cluster",
            skin,
            *weights,
            leaf("Transform", "d", np.eye(4).ravel()),
            leaf("TransformLink", "d", np.eye(4).ravel()),
        ),
    )
    document = scene.document()
    assert error_between(*worlds(saved_bakes(document, [{"push_down": True}], tmp_path), tmp_path)) < 1e-9
    assert bake(document, push_down=True).notes == []
    assert {root[1:] for root in measure(document).roots} == {((0, 0, 0), (1, 1, 1))}


@pytest.mark.parametrize(
    ("own", "note"),
    [
        ({"Lcl_Scaling": (-1, 1, 1)}, "a mirroring scale stays on Odd"),
        ({"Lcl_Scaling": (1, 2, 1)}, "a scale stays on Odd, since only a positive scale that is the same on all axes"),
        ({"Lcl_Scaling": (3, 3, 3)}, "a scale stays on Odd, since only a scale that the roots share"),
        ({"Lcl_Rotation": (0, 30, 0)}, "a rotation stays on Odd"),
    ],
)
@pytest.mark.parametrize("options", [{"push_down": True}, {"preset": "unreal"}])
def test_a_push_down_names_what_it_leaves(own, note, options):
    scene = Scene()
    scene.mesh("Odd", **own)
    scene.mesh("Clean")
    (found,) = bake(scene.document(), **options).notes
    assert found.startswith(note)


def test_settings_that_importers_ignore_take_effect(write, tmp_path):
    nodes = builder.scene()
    header = builder.settings(6100, axes=(2, 1, 1, -1, 0, 1))
    document = loads(write([header if node.name == "GlobalSettings" else node for node in nodes]))
    document.find("**/Property[UnitScaleFactor]").values[-1] = 100.0
    found = measure(document)
    assert found.size == pytest.approx((0.015, 0.025, 0.04)) and found.suggestions == []
    assert "importers ignore" in dict(found.rows())["Header"] and "4 m tall" in dict(found.rows())["Header"]
    assert "Properties70" in bake(document, up="Y", unit="mm").notes[0]
    document.save(tmp_path / "baked.fbx")
    ((rest, *_),) = worlds([tmp_path / "baked.fbx"], tmp_path)
    assert np.ptp(rest["vertices"], axis=0) == pytest.approx((1.5, 4, 2.5))
    assert not document.find("**/Properties60")


@pytest.mark.parametrize("options", [{"up": "Z"}, {"unit": "mm"}])
def test_a_bake_leaves_one_answer_where_there_were_two(tmp_path, options):
    scene = Scene()
    scene.mesh("A")
    twice = [prop("Lcl Translation", "Lcl Translation", "DDD", *place) for place in ((1.0, 2.0, 3.0), (0.0, 0.0, 0.0))]
    scene.objects[0].children[0] = block("Properties70", *twice)
    document = scene.document()
    document.find("GlobalSettings/Properties70").add("P", ["UnitScaleFactor", "double", "Number", "", 100.0])
    assert measure(document).size == (1, 2, 3)
    assert error_between(*worlds(saved_bakes(document, [options], tmp_path), tmp_path)) < 1e-9
    bake(document, **options)
    assert [len(document.find_all(f"**/P[{name}]")) for name in ("UnitScaleFactor", "Lcl Translation")] == [1, 1]
    assert values(document, "A", "Lcl Translation") == [0, 0, 0]
