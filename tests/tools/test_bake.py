"""Baking and measuring, on scenes made for each rule."""

import builder
import numpy as np
import pytest
import robot
from builder import block, leaf
from scene_writer import TRIANGLE, Scene, values
from worlds import error_between, worlds

from fbx_raw import FbxError, bake, dumps, info, loads, measure
from fbx_raw.scene.space.rotations import angles_of, rotation_matrices


def random_scene(seed):
    """Every part of the transform chain, on meshes, bones and cameras, under roots with an exporter's habit."""
    random, scene = np.random.default_rng(seed), Scene()

    def some(size):
        return tuple(random.uniform(-size, size, 3).tolist())

    def chain():
        vectors = [
            "Lcl_Translation",
            "RotationOffset",
            "RotationPivot",
            "ScalingOffset",
            "ScalingPivot",
            "GeometricTranslation",
        ]
        angles = ["Lcl_Rotation", "PreRotation", "PostRotation", "GeometricRotation"]
        return (
            {name: some(3) for name in vectors}
            | {name: some(180) for name in angles}
            | {"RotationActive": 1, "RotationOrder": int(random.integers(6))}
        )

    habit = {
        "Lcl_Rotation": (-90, 0, 0),
        "Lcl_Scaling": (100, 100, 100),
        "ScalingPivot": some(1),
        "RotationPivot": some(1),
    }
    for root in range(2):
        parent = scene.mesh(f"Root{root}", **habit)
        for depth, inherits in enumerate([2, 2, 0, 1, 1] if root else [0, 1, 1]):
            scaling = tuple(random.uniform(0.5, 2, 3).tolist()) if inherits == 1 else (1.5, 1.5, 1.5)
            parent = scene.add(
                "Model", f"Bone{root}{depth}", "LimbNode", parent, InheritType=inherits, Lcl_Scaling=scaling, **chain()
            )
            child = scene.mesh(f"Part{root}{depth}", parent, InheritType=1, **chain())
            scene.animate(child if depth % 2 else parent, "Lcl Rotation", [0, 40, 25, -30])
            scene.animate(parent, "Lcl Translation", [0, 1, 3, 2], "XZ")
    scene.add(
        "NodeAttribute", "", "Camera", scene.add("Model", "Eye", "Camera", 0, Lcl_Scaling=(100, 100, 100), **chain())
    )
    return scene


@pytest.mark.parametrize("seed", range(3))
def test_the_whole_transform_chain_gives_the_same_world(write, tmp_path, seed):
    document = random_scene(seed).document(write)
    document.save(tmp_path / "0.fbx")
    size = measure(document).size
    requests = [
        {"up": "Z"},
        {"unit": "ft"},
        {"push_down": True},
        {"preset": "unreal"},
        {"up": "-X", "front": "Y", "push_down": True},
    ]
    for number, options in enumerate(requests, 1):
        bake(document, **options)
        document.save(tmp_path / f"{number}.fbx")
        assert measure(document).size == pytest.approx(size)
        if "push_down" in options:
            assert {root[1:] for root in measure(document).roots if root.name != "Eye"} == {((0, 0, 0), (1, 1, 1))}
        assert document.undo() and not document.can_undo
    before, *afters = worlds([tmp_path / f"{number}.fbx" for number in range(len(requests) + 1)], tmp_path)
    assert size == pytest.approx(np.ptp(before[0]["vertices"], axis=0))
    assert max(error_between(before, after) for after in afters) < 1e-6


def test_a_long_chain_inherits_scale_by_each_rule():
    for inherits, length in (0, 2 + 40 * 6), (1, 2 + 40 * 6), (2, 2 + 40 * 2):
        scene = Scene()
        parent = scene.add("Model", "Top", "Null", 0, Lcl_Scaling=(2, 2, 2))
        parent = scene.add("Model", "Turned", "Null", parent, Lcl_Translation=(0, 1, 0), Lcl_Rotation=(0, 0, 90))
        parent = scene.add("Model", "Larger", "Null", parent, Lcl_Scaling=(3, 3, 3), InheritType=1)
        parent = scene.add("Model", "Heir", "Null", parent, InheritType=inherits)
        for _ in range(40):
            parent = scene.add("Model", "Link", "Null", parent, Lcl_Translation=(1, 0, 0), InheritType=inherits)
        scene.objects.reverse()
        assert measure(scene.document()).box[1][1] == pytest.approx(length)


@pytest.mark.parametrize("options", [{"up": "Z", "unit": "m"}, {"up": "-X", "front": "Y"}])
def test_a_model_is_baked_the_same_alone_and_among_others(options):
    kinds = [
        {},
        {"Lcl_Rotation": (0, 400, 0)},
        {"Lcl_Rotation": (10, 20, 30), "ScalingPivot": (1, 2, 3)},
        {"Lcl_Rotation": (10, 20, 30), "PreRotation": (5, 6, 7), "RotationOrder": 3},
        {"Lcl_Rotation": (10, 20, 30), "PreRotation": (5, 6, 7), "RotationOrder": 4, "RotationActive": 1},
        {"RotationMinY": 1, "RotationMin": (0, -45, 0), "RotationActive": 1},
        {"RotationMaxZ": 1, "MinDampRangeY": 2.0, "PreferedAngleZ": 15.0},
    ]

    def baked(numbers):
        scene = Scene()
        for number in numbers:
            model = scene.add("Model", f"M{number}", "LimbNode" if number % 2 else "Null", 0, **kinds[number // 4])
            if number % 4 > 1:
                scene.animate(model, "Lcl Rotation", [0, 40, 25, -30])
        document = scene.document()
        bake(document, **options)
        return [[node.values for node in model.find_all("*/P")] for model in document.find_all("Objects/Model")]

    numbers = range(4 * len(kinds))
    assert baked(numbers) == [baked([number])[0] for number in numbers]


@pytest.mark.parametrize("pitch", [90, -90, 89.9999999, 30])
def test_angles_come_back_at_any_pitch(pitch):
    rotation = rotation_matrices(np.array([(20, pitch, -130)]))
    assert np.allclose(rotation_matrices(angles_of(rotation)), rotation, atol=1e-12)


@pytest.mark.parametrize("version", [6100, 7400])
def test_data_and_header_change_together_and_come_back(write, version):
    document = loads(original := write(builder.scene(version), version))
    bake(document, up="Z", unit="m")
    saved = loads(dumps(document))
    assert info(saved)[4:8] == ("+Z", "-Y", "right-handed", 100)
    assert saved.find("**/Vertices").values[0].tolist() == [0, 0, 0, 0.015, 0, 0, 0, -0.04, 0.025]
    assert saved.find("**/*[Lcl Translation]").values[-3:] == [0, 0, 0.015]
    bake(saved, up="Y", unit="cm")
    assert dumps(saved) == original


def test_arrays_that_need_no_change_are_not_even_read():
    scene = Scene()
    normals = block("LayerElementNormal", leaf("Normals", "d", np.random.default_rng(1).random(900)))
    scene.add("Geometry", "A", "Mesh", scene.add("Model", "A", "Mesh", 0), *TRIANGLE, normals)
    document = scene.document()
    assert {change.node.name for change in bake(document, unit="m")} == {"Vertices", "P"}
    assert document.find("**/Normals")._decoded is None


def test_handedness_stays(write):
    document = loads(write(builder.scene(axes=(1, 1, 2, 1, 0, -1))))
    bake(document, up="Z")
    assert info(document).axes == "left-handed" and document.find("**/Vertices").values[0][6:].tolist() == [0, -4, 2.5]


def test_cameras_lights_and_their_defaults():
    scene = Scene()
    scene.add(
        "NodeAttribute",
        "Lens",
        "Camera",
        scene.add("Model", "Eye", "Camera", 0),
        Position=(1, 2, 3),
        FarPlane=500.0,
        FocalLength=35.0,
    )
    scene.add("NodeAttribute", "Glow", "Light", scene.add("Model", "Lamp", "Light", 0), DecayStart=50.0, Intensity=80.0)
    document = scene.document()
    bake(document, up="Z", unit="m")
    lens = {
        name: values(document, "Lens", name)
        for name in ("Position", "UpVector", "NearPlane", "FarPlane", "FocalLength")
    }
    assert lens == {
        "Position": [0.01, -0.03, 0.02],
        "UpVector": [0, 0, 1],
        "NearPlane": [0.1],
        "FarPlane": [5],
        "FocalLength": [35],
    }
    assert [values(document, "Glow", name) for name in ("DecayStart", "Intensity")] == [[0.5], [80]]
    assert values(document, "Eye", "Lcl Rotation") == [90, 0, 0]


def test_a_templates_default_is_written_on_the_object(write):
    document = loads(write(robot.robot()))
    document.find("Definitions/*/*/*/P[Lcl Translation]").values[4:] = [1, 2, 3]
    bake(document, unit="mm")
    assert values(document, "Arm", "Lcl Translation") == [10, 20, 30]
    assert document.find("Definitions/*/*/*/P[Lcl Translation]").values[4:] == [1, 2, 3]


def test_limits_trade_places_on_a_negated_axis():
    scene = Scene()
    scene.mesh("A", TranslationMin=(-1, -2, -3), TranslationMax=(4, 5, 6), TranslationMinZ=1, PreferedAngleZ=30.0)
    document = scene.document()
    bake(document, up="Z")
    names = ["TranslationMin", "TranslationMax", "TranslationMaxY", "TranslationMinZ", "PreferedAngleY"]
    assert [values(document, "A", name) for name in names] == [[-1, -6, -2], [4, 3, 5], [1], [0], [-30]]


def test_constraints_follow():
    scene = Scene()
    source, target = scene.mesh("Source"), scene.mesh("Target")
    parent = scene.add(
        "Constraint",
        "Follow",
        "Parent-Child",
        **{"Source.Offset T": (1, 2, 3), "Source.Offset R": (0, 0, 40), "AffectRotationY": 0},
    )
    aim = scene.add("Constraint", "Look", "Aim")
    for constraint in parent, aim:
        scene.connect(
            target, constraint, "Constrained object (Child)" if constraint == parent else "Constrained Object"
        )
    scene.connect(source, parent, "Source (Parent)")
    scene.add("Constraint", "Rig", "Character")
    document = scene.document()
    assert "Constraint Rig" in bake(document, up="Z", unit="mm").notes[0]
    names = ["Source.Offset T", "Source.Offset R", "AffectRotationY", "AffectRotationZ"]
    assert [values(document, "Follow", name) for name in names] == [[10, -30, 20], [0, -40, 0], [1], [0]]
    assert values(document, "Look", "UpVector") == values(document, "Look", "WorldUpVector") == [0, 0, 1]


def test_an_objects_own_turn_and_size_stay_on_it_and_a_clean_root_stays_clean():
    scene = Scene()
    for name in "AB":
        scene.mesh(name, Lcl_Rotation=(-90.0000093, 0, 0), Lcl_Scaling=(100, 100, 100))
    scene.mesh("Large", Lcl_Rotation=(-90, 30, 0), Lcl_Scaling=(200, 200, 200))
    scene.mesh("Clean")
    scene.mesh("C", Lcl_Rotation=(-90, 0, 0), Lcl_Scaling=(100, 100, 100))
    document = scene.document()
    assert measure(document).suggestions[-1].command == "fbx-raw bake --push-down"
    bake(document, push_down=True)
    roots = {root.name: root[1:] for root in measure(document).roots}
    assert roots == dict.fromkeys(["A", "B", "C", "Clean"], ((0, 0, 0), (1, 1, 1))) | {"Large": ((0, 30, 0), (2, 2, 2))}
    assert not bake(document, push_down=True)


def test_shared_geometry_is_converted_once(tmp_path):
    scene = Scene()
    geometry = scene.mesh("A") + 1
    scene.connect(
        geometry, scene.add("Model", "B", "Mesh", scene.add("Model", "Bone", "LimbNode", 0, Lcl_Translation=(1, 2, 3)))
    )
    document = scene.document()
    document.save(tmp_path / "a.fbx")
    bake(document, up="Z", unit="m")
    document.save(tmp_path / "b.fbx")
    assert error_between(*worlds([tmp_path / "a.fbx", tmp_path / "b.fbx"], tmp_path)) < 1e-12


def spoil_with_cache(scene, model):
    scene.add("Deformer", "Cloth", "VertexCacheDeformer", model + 1)


def spoil_with_animated_pre_rotation(scene, model):
    scene.animate(scene.add("Model", "B", "Null", 0, RotationActive=1), "PreRotation", [0, 10, 20])


def spoil_with_uneven_scale(scene, model):
    scene.add("Model", "Eye", "Camera", scene.add("Model", "Stretched", "Null", 0, Lcl_Scaling=(1, 2, 3)))


def spoil_with_spheric_order(scene, model):
    scene.add("Model", "B", "Null", 0, RotationActive=1, RotationOrder=6)


def spoil_with_loop(scene, model):
    scene.connect(scene.add("Model", "B", "Null", model + 3), scene.add("Model", "C", "Null", model + 2))


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (spoil_with_cache, r"Deformer\[Cloth\]: the points of a vertex cache"),
        (spoil_with_animated_pre_rotation, r"Model\[B\]: its PreRotation is animated"),
        (spoil_with_uneven_scale, r"Model\[Eye\]: it inherits an uneven scale"),
        (spoil_with_spheric_order, "spheric"),
        (spoil_with_loop, "its own ancestor"),
    ],
)
def test_what_cannot_be_exact_is_refused_and_nothing_changes(spoil, message):
    scene = Scene()
    spoil(scene, scene.mesh("A", Lcl_Translation=(1, 2, 3)))
    document = scene.document()
    original = dumps(document)
    with pytest.raises(FbxError, match=message):
        bake(document, up="Z")
    assert dumps(document) == original and not document.can_undo


def test_a_header_without_axes_has_to_be_fixed_first(write):
    document = loads(write(builder.scene(with_settings=False)))
    with pytest.raises(FbxError, match="with `fix` first"):
        bake(document, up="Z")
    assert measure(document).suggestions[0].command.startswith("fbx-raw fix --up")


@pytest.mark.parametrize("rotation", [(-90, 0, 0), (-90, 90, 0), (-90, 180, 0)])
def test_a_turn_that_all_roots_share_goes_whole_and_only_once(rotation):
    scene = Scene()
    for name in "AB":
        scene.mesh(name, Lcl_Rotation=rotation, Lcl_Scaling=(100, 100, 100))
    document = scene.document()
    assert bake(document, push_down=True)
    assert {(root.rotation, root.scale) for root in measure(document).roots} == {((0, 0, 0), (1, 1, 1))}
    assert bake(document, push_down=True) == []


def test_a_curve_node_that_leaves_out_defaults_keeps_the_same_world(tmp_path):
    scene = Scene()
    scene.animate(scene.mesh("A", Lcl_Translation=(1, 2, 3)), "Lcl Translation", [0, 4, 1], axes="Y")
    document = scene.document()
    for axis in "XZ":
        document.find(f"**/P[d|{axis}]").remove()
    document.save(tmp_path / "before.fbx")
    bake(document, up="Z", unit="m")
    document.save(tmp_path / "after.fbx")
    assert [node.values[0] for node in document.find_all("**/P[d|*]")] == ["d|Z"]
    assert error_between(*worlds([tmp_path / "before.fbx", tmp_path / "after.fbx"], tmp_path)) < 1e-6


def test_a_preset_leaves_a_root_bone_clean_and_helpers_are_not_measured():
    scene = Scene()
    scene.add("Model", "Head", "LimbNode", scene.add("Model", "Root", "LimbNode", 0), Lcl_Translation=(0, 170, 0))
    scene.add("Model", "Sky", "Null", 0, Lcl_Translation=(0, 9000, 0))
    document = scene.document()
    bake(document, preset="unreal")
    found = measure(document)
    assert {root.rotation for root in found.roots} == {(0, 0, 0)} and found.size == pytest.approx((0, 1.7, 0))
    assert bake(document, preset="unreal") == []
