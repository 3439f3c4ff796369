"""Comparing files, and dumping one."""

import random

import builder
import pytest
import robot
from builder import N, block, leaf, prop

from fbx_raw import FbxError, convert, diff, dump, dumps, fix, loads
from fbx_raw.cli import main
from fbx_raw.scene.editing.copying import duplicate_node

ROBOT = "Objects/Model[Robot]"


@pytest.fixture
def pair(write):
    return loads(builder.to_binary(robot.robot())), loads(write(robot.robot()))


def lines(first, second, **options):
    found = [str(difference) for difference in diff(first, second, **options)]
    if not options:
        assert (dump(first) == dump(second)) == (not found)
    return found


def hands(seed, moved=None, parent_of_last=2):
    """Two arms, each with three fingers of one name. Every export has other ids and another order."""
    shuffler = random.Random(seed)
    ids = {number: shuffler.getrandbits(50) for number in range(1, 40)} | {0: 0}

    def model(number, name, x):
        place = prop("Lcl Translation", "Lcl Translation", "DDD", x + (number == moved), 0.0, 0.0)
        return N("Model", "LOS", (ids[number], f"Model::{name}", "Null"), [block("Properties70", place)])

    objects = [model(1, "Left", 0.0), model(2, "Right", 0.0)] + [
        model(number, "Finger", number * 10.0) for number in range(3, 9)
    ]
    objects += [N("NodeAttribute", "LOS", (ids[number + 10], "NodeAttribute::", "Null"), []) for number in range(1, 9)]
    entries = [
        block("PoseNode", leaf("Node", "L", ids[number]), leaf("Matrix", "d", [number] * 16)) for number in range(1, 9)
    ]
    links = [(1, 0), (2, 0), (3, 1), (4, 1), (5, 1), (6, 2), (7, 2), (8, parent_of_last)] + [
        (number + 10, number) for number in range(1, 9)
    ]
    shuffler.shuffle(entries)
    objects.append(N("Pose", "LOS", (ids[30], "Pose::Bind", "BindPose"), entries))
    for items in objects, links:
        shuffler.shuffle(items)
    connections = [leaf("C", "SLL", "OO", ids[child], ids[parent]) for child, parent in links]
    return loads(builder.to_binary([*builder.header(), block("Objects", *objects), block("Connections", *connections)]))


@pytest.mark.parametrize("seed", range(1, 5))
def test_ids_and_order_do_not_count_even_among_namesakes(seed):
    assert lines(hands(0), hands(seed)) == []
    (moved,) = lines(hands(0), hands(seed, moved=7))
    assert moved.startswith("Model Right/Finger #") and moved.endswith(": Lcl Translation 70,0,0 -> 71,0,0")
    (reparented,) = lines(hands(0), hands(seed, parent_of_last=1))
    assert reparented.endswith(": parent Right -> Left")


def test_encoding_version_and_timestamps_do_not_count(pair):
    first, second = pair
    second.find("CreationTime").values[0] = "2031-01-01 10:00:00:000"
    for document, time in zip(pair, "12", strict=True):
        document.find("FBXHeaderExtension").add_text(
            f'SceneInfo: "a", "b" {{ Properties70: {{ P: "Original|DateTime_GMT", "DateTime", "", "", "{time}" }} }}'
        )
    for options in {}, {"version": 7700}, {"encoding": "json"}, {"encoding": "ascii"}:
        assert lines(first, loads(dumps(second, **options))) == []


def test_changes_read_as_sentences(pair):
    first, second = pair
    fix(second, unit="m")
    vertices = second.find("**/Vertices").values[0].copy()
    vertices[[0, 1, 7]] += [0.24, 0.32, 0.1]
    second.find("**/Vertices").values[0] = vertices
    second.find("**/PolygonVertexIndex").values[0] = [0, 1, -3]
    second.scene.find("Robot").props.override("Lcl Rotation")[0].node.values[5] = 90
    second.find("**/P[Armed]").remove()
    second.find("**/Content").values[0] = robot.checker_png()[::-1]
    second.find("**/Transform").values[0] = [1.0] * 16
    second.find("**/KeyValueFloat").values[0] = [0, 46, 0]
    second.find("Connections/C[#1]").values[2] = 0
    second.find("Connections/C[#10]").values[3] = "Bump"
    assert lines(first, second) == [
        "GlobalSettings: UnitScaleFactor 1 -> 100",
        "Geometry Body: 2 of 36 vertices moved, at most 0.4",
        "Geometry Body: PolygonVertexIndex 100 integers -> 0,1,-3",
        "Model Robot: Armed removed: 0",
        "Model Robot: Lcl Rotation 0,0,0 -> 0,90,0",
        "Model Arm: parent Robot -> Scene",
        "Texture Checker: disconnected from Material Paint DiffuseColor",
        "Texture Checker: connected to Material Paint Bump",
        f"Video Checker: Content holds other data, still {len(robot.checker_png())} bytes",
        "Deformer Arm: Transform: 12 of 16 values differ, at most 1",
        "Curve of Model Arm Lcl Rotation X in Wave: KeyValueFloat 0,45.5,0 -> 0,46,0",
    ]
    rotation = diff(first, second)[4]
    assert (rotation.first.path, rotation.second.path) == (ROBOT, f"{ROBOT}/Properties70/P[Lcl Rotation]")


def test_stating_a_default_changes_nothing(pair):
    pair[1].scene.find("Robot").props.override("Lcl Scaling")
    assert lines(*pair) == []


def test_objects_added_removed_and_renamed(pair):
    first, second = pair
    duplicate_node(second.find("Objects/Model[Arm]"))
    second.find("Objects/Material").values[1] = "Material::Rust"
    for node in second.find_all("Objects/Deformer"):
        node.remove()
    assert lines(first, second) == [
        "Deformer Skin: removed from Geometry Body, with 1 Deformer",
        "Model Arm.001: added to Model Robot",
        "Model Arm: connected to a missing object",
        "Material Paint: renamed to Rust",
    ]


def test_a_renamed_model_is_known_by_a_material_that_has_changed(pair):
    first, second = pair
    second.scene.rename({second.scene.find("Robot", "Model"): "Droid"})
    second.scene.materials[0].props["Opacity"] = 0.5
    assert lines(first, second)[0] == "Model Robot: renamed to Droid" and len(lines(first, second)) == 2


def test_the_order_of_material_slots_counts(pair):
    for document, index in zip(pair, (0, None), strict=True):
        document.find("Objects").add("Material", [5, "Material::Glass", ""])
        document.find("Connections").add("C", ["OO", 5, robot.ROBOT], index=index)
    assert lines(*pair) == ["Model Robot: Material order Glass, Paint -> Paint, Glass"]


@pytest.mark.parametrize(("subclass", "differs"), [("LodGroup", True), ("Null", False)])
def test_the_order_of_detail_levels_counts(pair, subclass, differs):
    for document, names in zip(pair, (["Near", "Far"], ["Far", "Near"]), strict=True):
        group = document.scene.create("Model", "Tree", subclass)
        for name in names:
            document.scene.create("Model", name, parent=group)
    assert bool(diff(*pair)) == (dump(pair[0]) != dump(pair[1])) == differs


def test_tolerance_forgives_reals_only(pair):
    first, second = pair
    second.find("**/Vertices").values[0] = second.find("**/Vertices").values[0] + 1e-6
    second.find(f"{ROBOT}/*/P[Lcl Translation]").values[5] += 1e-6
    second.find(f"{ROBOT}/Version").values[0] += 1
    assert len(lines(first, second)) == 3
    for exact in False, True:
        assert [line.split(": ")[1] for line in lines(first, second, tolerance=2, exact=exact)] == [
            "232 -> 233" if exact else "Version 232 -> 233"
        ]
    with pytest.raises(FbxError, match="tolerance"):
        diff(first, second, tolerance=-1)


def test_nan_equals_nan(pair):
    for document in pair:
        document.find("**/KeyValueFloat").values[0] = [float("nan"), 0, 1]
        document.find("**/P[DiffuseColor]").values[4] = float("nan")
    assert lines(*pair) == []
    pair[1].find("**/Vertices").values[0] = [float("nan")] * 108
    assert lines(*pair) == ["Geometry Body: 36 of 36 vertices moved, some to or from a number that is not finite"]


def test_exact_sees_everything(pair):
    first, second = pair
    assert lines(first, second, exact=True) == []
    second.find("CreationTime").values[0] = "now"
    second.find("Objects/Material").values[0] = 5
    second.find(f"{ROBOT}/Version").set([232], "L")
    second.find(f"{ROBOT}/*/P[Lcl Translation]").values[4] = -0.0
    second.find("GlobalSettings/Version").remove()
    second.find("GlobalSettings").add("Version", [1000])
    second.add("Extra", [1])
    assert lines(first, second, exact=True) == [
        'CreationTime: "1970-01-01 10:00:00:000" -> "now"',
        "GlobalSettings: the nodes in it are in another order",
        f"{ROBOT}/Version: 232 (I) -> 232 (L)",
        f"{ROBOT}/Properties70/P[Lcl Translation]: 0,1.5,0 -> -0,1.5,0",
        f'Objects/Material[Paint]: {robot.MATERIAL},"Material::Paint","" -> 5,"Material::Paint",""',
        "Extra: added: 1",
    ]


def test_version_6(write):
    first, second = (loads(write(builder.scene(6100), 6100)) for _ in range(2))
    fix(second, up="Z", front="Y")
    second.find("**/Vertices").values[0] = [0, 0, 1, 1.5, 0, 0, 0, 2.5, 4]
    found = lines(first, second)
    assert found[0] == "GlobalSettings: UpAxis 1 -> 2" and found[-1] == "Model Cube: 1 of 3 vertices moved, at most 1"


def test_a_long_chain_of_namesakes():
    def chain(seed):
        ids = [0, *random.Random(seed).sample(range(1, 10**9), 3000)]
        objects = [N("Model", "LOS", (number, "Model::Link", "Null"), []) for number in sorted(ids[1:])]
        links = [leaf("C", "SLL", "OO", child, parent) for parent, child in zip(ids, ids[1:], strict=False)]  # noqa: RUF007
        return loads(builder.to_binary([block("Objects", *objects), block("Connections", *links)]))

    assert lines(chain(1), chain(2)) == []


def test_dump_is_printable_and_summarizes_arrays(pair):
    pair[0].find(ROBOT).values[1] = "Model::\x1b[2J\n"
    text = dump(pair[0])
    assert text.replace("\n", "").isprintable() and "Model \\x{1b}[2J\\x{0a} (Mesh)\n  -> Scene\n" in text
    assert "\n  KeyTime: 3 numbers, 0 to 92372316000, hash " in text


def test_a_whole_rig_is_renamed():
    def rig(prefix):
        objects = [N("Model", "LOS", (number, f"Model::{prefix}{number}", "LimbNode"), []) for number in range(1, 5)]
        links = [leaf("C", "SLL", "OO", number, number - 1) for number in range(1, 5)]
        return loads(builder.to_binary([block("Objects", *objects), block("Connections", *links)]))

    assert lines(rig("rig:Bone"), rig("Bone")) == [
        f"Model rig:Bone{number}: renamed to Bone{number}" for number in range(1, 5)
    ]


def twins(places, meshes, order=(1, 2, 3)):
    """Three models of one name, each with one of two nameless meshes."""
    objects = [
        N("Model", "LOS", (number, "Model::A", "Mesh"), [leaf("Size", "D", places[number - 1])]) for number in order
    ]
    objects += [
        N("Geometry", "LOS", (number, "Geometry::", "Mesh"), [leaf("Size", "D", size)]) for number, size in meshes
    ]
    links = [(1, 0), (2, 0), (3, 0), (10, 1), (10, 3), (11, 2)]
    return loads(
        builder.to_binary(
            [block("Objects", *objects), block("Connections", *(leaf("C", "SLL", "OO", *link) for link in links))]
        )
    )


def test_twins_are_told_apart_by_what_they_share_and_within_the_tolerance():
    equal = [(10, 1.0), (11, 1.0)]
    assert lines(twins([0.0] * 3, equal), twins([0.0] * 3, equal, (2, 1, 3))) == []
    assert (
        lines(twins([1.0, 2.0, 3.0], equal), twins([1.00001, 2.00001, 3.00001], equal, (3, 2, 1)), tolerance=1e-3) == []
    )
    assert lines(twins([1.0, 2.0, 3.0], [(10, 1.0), (11, 2.0)]), twins([1.0, 2.0, 3.0], [(10, 2.0), (11, 1.0)]))


def test_slots_that_shift_or_repeat_and_a_template_that_goes(pair):
    first, second = pair
    second.find("Objects").add("Material", [5, "Material::Glass", ""])
    for model in robot.ROBOT, robot.ARM:
        second.find("Connections").add("C", ["OO", 5, model], index=0)
    second.find("Connections").add("C", ["OO", robot.MATERIAL, robot.ROBOT])
    second.find("Definitions/*[Model]/PropertyTemplate").remove()
    assert lines(first, second) == [
        "Material Glass: added to Model Arm, Model Robot",
        "Definitions: ObjectType Model removed",
        "Model Robot: Material order Paint -> Glass, Paint, Paint",
        "Material Paint: connected to Model Robot",
    ]


def test_version_6_is_compared_as_its_upgrade():
    old, new = (loads(builder.to_binary(builder.scene(6100), 6100)) for _ in range(2))
    convert(new, version=7400)
    assert diff(old, new) == diff(new, old) == []
    new.scene.find("Cube", "Model").props["Lcl Translation"] = 7, 8, 9
    (difference,) = diff(old, new)
    assert difference.text.endswith("-> 7,8,9") and difference.first is None and difference.second.document is new


def test_many_twins_that_differ_alike_print_as_one_line(tmp_path, capsys):
    document = loads(builder.to_binary(robot.robot()))
    document.save(tmp_path / "old.fbx")
    for _ in range(9):
        document.scene.create("Material", "Spare")
    document.save(tmp_path / "new.fbx")
    assert main(["diff", str(tmp_path / "old.fbx"), str(tmp_path / "new.fbx")]) == 1
    assert capsys.readouterr().out == "Material Spare (9 of them): added\n"
