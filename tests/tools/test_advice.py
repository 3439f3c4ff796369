"""What `measure` says and suggests. Advice on a good file is a wrong result."""

from itertools import product

import numpy as np
import pytest
from builder import leaf
from programs import CHAIR
from scene_writer import Scene

from fbx_raw import FbxError, bake, dumps, fix, load, measure

# From the hips, as left, up and forward.
PERSON = {"Head": (0, 65, 1), "LeftUpLeg": (9, -5, 0), "RightUpLeg": (-9, -5, 0)}
PERSON |= {"LeftFoot": (9, -87, 0), "RightFoot": (-9, -87, 0)}
ANIMAL = PERSON | {"Head": (0, 25, 95)}
HIPS = 1  # the first object


def figure(bones=PERSON, hips=(0, 95, 0), rotation=(0, 0, 0), scale=1.0, has_body=True):
    """1.8 m tall, in centimetres."""
    scene = Scene()
    place, scaling = tuple(scale * number for number in hips), (scale,) * 3
    group = HIPS + 1
    scene.add(
        "Model", "mixamorig:Hips", "LimbNode", group, Lcl_Translation=place, Lcl_Rotation=rotation, Lcl_Scaling=scaling
    )
    scene.add("Model", "Group", "Null", 0)
    for name, offset in bones.items():
        scene.add("Model", f"mixamorig:{name}", "LimbNode", HIPS, Lcl_Translation=offset)
    if has_body:
        scene.box("Body", (-30, -95, -12), (30, 85, 12), HIPS)
    return scene


def z_up_figure(**options):
    return figure(hips=(0, 0, 95), rotation=(90, 0, 0), **options)


def bind(scene, hips, head, lower=HIPS):
    for bone, place in (lower, hips), (HIPS + 2, head):
        matrix = np.eye(4)
        matrix[3, :3] = place
        scene.connect(bone, scene.add("Deformer", "", "Cluster", None, leaf("TransformLink", "d", matrix.ravel())))


def commands(document):
    return [suggestion.command.removeprefix("fbx-raw ") for suggestion in measure(document).suggestions]


def test_a_human_skeleton_gives_away_axes_and_unit_and_the_advice_does_what_it_says():
    document = z_up_figure().document()
    fix(document, unit="m")
    assert [text for label, text in measure(document).rows() if label == "Suggestion"] == [
        "The skeleton stands along +Z, but the header says +Y is up; try `fbx-raw fix --up Z --front -Y`, "
        "which changes the header so that it imports turned, with +Z up",
        "180 m tall with a human skeleton: probably centimeters; try `fbx-raw fix --unit cm`, "
        "which changes the header so that it imports 1.8 m tall",
    ]
    assert len(document.steps) == 1
    for suggestion in measure(document).suggestions:
        fix(document, **suggestion.options)
    assert measure(document).size == pytest.approx((0.6, 1.8, 0.24)) and commands(document) == []


@pytest.mark.parametrize("scale", [1, 0.1, 10])
def test_an_animal_gets_no_advice(scale):
    found = measure(figure(ANIMAL, scale=scale).document())
    assert (found.is_human, found.stands, found.suggestions) == (False, "+Y", [])


@pytest.mark.parametrize("hips", [(0, 12, 0), (0, 12, 95), (0, 0, 0)], ids=["on a bed", "fallen", "swimming"])
@pytest.mark.parametrize("pitch", [90, -90])
def test_someone_who_lies_gets_no_advice(hips, pitch):
    assert commands(figure(hips=hips, rotation=(pitch, 0, 0)).document()) == []


@pytest.mark.parametrize("lower", [HIPS, HIPS + 3, HIPS + 6], ids=["hips", "thigh", "foot"])
def test_a_clip_is_judged_by_the_pose_it_was_bound_in(lower):
    for bound, expected in (None, []), ((0, 1, 0), []), ((0, 0, 1), ["fix --up Z --front -Y"]):
        scene = z_up_figure()
        scene.animate(HIPS, "Lcl Translation", [0, 1, 2])
        if bound:
            bind(scene, np.multiply(bound, 95), np.multiply(bound, 160), lower)
        assert commands(scene.document()) == expected


def test_a_curve_node_without_curves_makes_no_clip():
    scene = z_up_figure()
    scene.add("AnimationCurveNode", "T", "", HIPS, feeds="Lcl Translation")
    assert commands(scene.document()) == ["fix --up Z --front -Y"]


@pytest.mark.parametrize(("head", "expected"), [((0, 0, 65), ["fix --up Z --front -Y"]), ((0, 65, 0), [])])
def test_hips_on_the_origin_count_if_the_skin_was_bound_that_way(head, expected):
    scene = figure(hips=(0, 0, 0), rotation=(90, 0, 0))
    bind(scene, (0, 0, 0), head)
    assert commands(scene.document()) == expected


def stool(foot=4, unit="m", modelled_up=2, scale=1.0, rotation=(0, 0, 0)):
    """40 by 40, and 90 along Z, on four square feet."""
    scene = Scene()
    root = scene.add("Model", "Stool", "Null", 0, Lcl_Rotation=rotation, Lcl_Scaling=(scale,) * 3)
    inner = scene.add("Model", "Parts", "Null", root, Lcl_Rotation=tuple(-angle for angle in rotation))
    scene.box("Seat", (-20, -20, 80), (20, 20, 90), inner)
    for x, y in product((-20, 20 - foot), repeat=2):
        scene.box("Foot", (x, y, 0), (x + foot, y + foot, 0), inner)
    document = scene.document()
    fix(document, unit=unit)
    document.find("GlobalSettings/Properties70").add_text(f'P: "OriginalUpAxis", "int", "Integer", "", {modelled_up}')
    return document


def test_furniture_that_stands_as_it_was_modelled_gets_advice():
    chair = load(CHAIR)
    assert commands(stool()) == commands(chair) == ["fix --up Z", "fix --unit cm"]


@pytest.mark.parametrize(
    "options",
    [
        pytest.param({"foot": 20}, id="a flat stern"),
        pytest.param({"foot": 0}, id="an open tail"),
        pytest.param({"unit": "cm", "scale": 1 / 60}, id="a bullet"),
        pytest.param({"modelled_up": 1}, id="modelled with Y up"),
        pytest.param({"modelled_up": -1}, id="from an unknown program"),
        pytest.param({"rotation": (-90, 0, 0)}, id="turned by its exporter"),
    ],
)
def test_a_prop_that_may_point_along_z_gets_no_advice_on_its_header(options):
    assert [command for command in commands(stool(**options)) if command.startswith("fix")] == []


@pytest.mark.parametrize(
    ("scale", "unit"), [(0.1, "dm"), (0.01, "m"), (10, "mm"), (1 / 30.48, "ft"), (0.05, None), (4, None), (2, None)]
)
def test_a_unit_is_named_only_if_it_makes_an_adult(scale, unit):
    assert commands(figure(scale=scale).document()) == ([f"fix --unit {unit}"] if unit else [])


def test_a_person_beside_a_tower_is_not_a_giant():
    scene = figure()
    scene.box("Tower", (100, 0, 0), (400, 1800, 300))
    assert commands(scene.document()) == []


@pytest.mark.parametrize(
    ("low", "high"),
    [
        pytest.param((-0.5, -0.5, -0.5), (0.5, 0.5, 0.5), id="a cube of 1 cm"),
        pytest.param((-0.5, -0.5, 0), (0.5, 0.5, 0.1), id="a cursor"),
        pytest.param((-2000, 0, -2200), (2000, 9000, 2200), id="a tower"),
        pytest.param((-20, -22, 0), (20, 22, 90), id="a wall lamp"),
        pytest.param((-50, -50, 0), (50, 50, 9000), id="a beam"),
    ],
)
def test_one_sign_alone_is_no_reason_for_advice(low, high):
    scene = Scene()
    scene.box("Thing", low, high)
    assert commands(scene.document()) == []


def test_an_odd_size_is_shown_in_other_units():
    scene = Scene()
    scene.box("Bat", (0, 0, 0), (0.1, 0.1, 0.9))
    assert "0.9 m in meters" in dict(measure(scene.document()).rows())["In other units"]


def spoil_with_cache(scene, model):
    scene.add("Deformer", "Cloth", "VertexCacheDeformer", model + 1)


def spoil_with_draco(scene, model):
    scene.add("Geometry", "Packed", "Mesh", model, leaf("DracoMesh", "R", b"1"))


def spoil_with_layered_scale(scene, model):
    for _ in range(2):
        scene.add_layer()
        scene.animate(model, "Lcl Scaling", [100, 110, 120])


def spoil_with_animated_pivot(scene, model):
    scene.animate(model, "RotationPivot", [0, 1, 2])


def spoil_with_animated_geometric_rotation(scene, model):
    scene.animate(model, "GeometricRotation", [0, 1, 2])


def spoil_with_shared_curves(scene, model):
    scene.animate(model, "Lcl Translation", [0, 1, 2])
    track = len(scene.objects) - 3
    scene.connect(track, scene.mesh("Child", model), "Lcl Translation")


@pytest.mark.parametrize("spoil", [function for name, function in globals().items() if name.startswith("spoil_")])
def test_a_push_down_that_would_be_refused_is_not_suggested(spoil):
    scene = Scene()
    model = scene.mesh("A", Lcl_Rotation=(-90, 0, 0), Lcl_Scaling=(100, 100, 100))
    assert commands(scene.document()) == ["bake --push-down"]
    spoil(scene, model)
    document = scene.document()
    original = dumps(document)
    assert commands(document) == [] and dumps(document) == original
    with pytest.raises(FbxError):
        bake(document, push_down=True)


@pytest.mark.parametrize("hidden", [{"Visibility": 0.0}, {"Show": 0}])
@pytest.mark.parametrize("is_inherited", [False, True])
def test_a_hidden_mesh_is_named_with_the_size_without_it(hidden, is_inherited):
    scene = Scene()
    scene.box("Crate", (0, 0, 0), (100, 200, 300))
    parent = scene.add("Model", "Physics", "Null", 0, **hidden) if is_inherited else 0
    scene.box("Collider", (0, 0, 0), (900, 900, 900), parent, **{} if is_inherited else hidden)
    found = measure(scene.document())
    assert found.size == (9, 9, 9)
    assert dict(found.rows())["Hidden"] == "Collider is hidden; what shows is 1 m wide, 2 m tall, 3 m deep"


@pytest.mark.parametrize(("place", "said"), [(4e8, "it is 4,000 km from the origin"), (500, None)])
def test_a_place_far_from_the_origin_is_said(place, said):
    scene = Scene()
    scene.box("House", (0, 0, 0), (1000, 600, 1000), Lcl_Translation=(place, 0, 0))
    assert dict(measure(scene.document()).rows()).get("Place") == said


@pytest.mark.parametrize("angle", [-90, -90.0000093])
def test_rounding_noise_prints_as_zero(angle):
    scene = Scene()
    scene.box("Sail", (0, 0, 0), (150, 0, 250), Lcl_Rotation=(angle, 0, 0))
    rows = dict(measure(scene.document()).rows())
    assert "2.5 m tall, 0 m deep" in rows["Size"] and "250 tall, 0 deep" in rows["Ignoring the header"]
