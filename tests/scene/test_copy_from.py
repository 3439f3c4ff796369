"""Copying objects from one document into another."""

import builder
import numpy as np
import pytest
import robot
from builder import N, block, leaf, prop
from consistency import assert_in_step
from puppet import keys, puppet, whole_file
from studio import studio

from fbx_raw import FbxError, diff, dumps, loads
from fbx_raw.tree.header import NEW_TICKS_PER_SECOND

WEIGHTS = {"Body": {"Arm": [1, 0.5, 0, 0], "Hand": [0, 0.5, 1, 1]}}


def opened(nodes, version=7400):
    return loads(builder.to_binary(nodes, version))


def empty(version=7400):
    return opened(whole_file([], [], version), version)


def with_new_ticks():
    nodes = whole_file([], [], 7700)
    nodes[0].children[0] = leaf("FBXHeaderVersion", "I", 1004)
    nodes[0].children.append(block("OtherFlags", leaf("TCDefinition", "I", 0)))
    return opened(nodes, 7700)


def reread(document):
    return loads(dumps(document)).scene


def names(objects):
    return [one.name for one in objects]


def model(scene, name):
    return scene.find(name, "Model")


@pytest.fixture
def figure():
    scene = opened(puppet(WEIGHTS, turns={"Arm": 30}, shapes=True)).scene
    scene.takes["Talk"].set_curve(model(scene, "Hips"), "Lcl Rotation", "Z", [0, 1], [0, 90])
    scene.takes["Talk"].set_curve(model(scene, "Tail"), "Lcl Rotation", "Z", [0, 1], [0, 10])
    return scene


@pytest.mark.parametrize("written", [builder.to_binary, builder.to_ascii])
@pytest.mark.parametrize("version", [7200, 7700])
@pytest.mark.parametrize("make", [robot.robot, studio, lambda: puppet(WEIGHTS, shapes=True)])
def test_all_objects_mean_the_same_in_any_encoding_and_version(make, version, written, write):
    source, target = loads(written(make())), loads(write(whole_file([], [], version), version))
    copies = target.scene.copy_from(source)
    assert list(copies) == source.scene.objects() and list(copies.values()) == target.scene.objects()
    assert {found.subject for found in diff(source, loads(dumps(target)))} <= {"FBXHeaderExtension", "Takes"}
    assert [(take.name, take.span) for take in target.scene.takes] == [
        (take.name, take.span) for take in source.scene.takes
    ]
    assert_in_step(target)


def test_a_copy_is_one_undo_step_and_leaves_the_source_alone(figure):
    target = opened(studio())
    before, source_before = dumps(target), dumps(figure.document)
    target.scene.copy_from(figure)
    assert not target.scene.twins
    assert_in_step(target)
    target.undo()
    assert (dumps(target), dumps(figure.document)) == (before, source_before)


def test_a_skinned_model_brings_its_bones_their_ancestors_and_their_motion(figure):
    target = empty()
    target.scene.copy_from(figure, [model(figure, "Body")])
    scene = reread(target)
    assert names(scene.models) == ["Rig", "Hips", "Arm", "Hand", "Body"]
    assert names(scene.poses[0].entries.values()) == names(scene.models)
    assert scene.poses[0].node.find("NbPoseNodes").values == [5]
    assert names(scene.meshes[0].shape_channels) == ["Smile", "Face.Frown"]
    assert len(scene.takes["Talk"].layers[0].tracks) == 2
    points = [one.world_points([model(one, "Body")], "Talk", [0, 0.4])[0] for one in (figure, scene)]
    assert np.array_equal(*points) and not np.allclose(*points[0])
    assert_in_step(target)


def test_a_model_brings_its_descendants_and_goes_under_the_given_parent(figure):
    scene = opened(studio()).scene
    for parent in None, model(scene, "Hat"):
        copies = scene.copy_from(figure, [model(figure, "Arm")], parent=parent, animation=False)
        arm, hand, thumb = (copy for copy in copies.values() if copy.kind == "Model")
        assert (arm.parent, hand.parent, thumb.parent) == (parent, arm, hand)


def test_a_cluster_stays_bound_to_the_top(figure):
    figure.document.find("Connections").add("C", ["OO", 0, figure.find("Body Arm").id], "SLL")
    scene = empty().scene
    scene.copy_from(figure, [model(figure, "Body")])
    assert [one.child_id for one in scene.find("Body Arm").incoming] == [model(scene, "Arm").id, 0]


def test_animation_can_stay_behind(figure):
    for objects in None, [model(figure, "Body")]:
        copies = empty().scene.copy_from(figure, objects, animation=False)
        assert {one.kind for one in copies} == {"Model", "NodeAttribute", "Geometry", "Deformer", "Pose"}


def test_material_slots_and_layers_keep_their_order():
    source = opened(studio()).scene
    body, take = model(source, "Body"), source.takes["Walk"]
    source.connect(source.create("Material", "Rust"), body)
    source.connect(source.materials[0], body)
    take.add_layer("Upper").add_track(body, "Lcl Translation")
    scene = empty().scene
    assert names(scene.copy_from(source, [body])[body].materials) == ["Paint", "Rust", "Paint"]
    assert [(layer.name, len(layer.tracks)) for layer in scene.takes["Walk"].layers] == [("1", 0), ("Upper", 1)]


def test_a_material_brings_its_shader_but_not_the_others_that_have_it():
    source = opened(studio()).scene
    shader = source.create("Implementation", "Shader")
    source.create("BindingTable", "Table", parent=shader)
    for name in "Rust", "Moss":
        source.create("Material", name, parent=shader)
    assert names(empty().scene.copy_from(source, [source.find("Rust")])) == ["Shader", "Table", "Rust"]


@pytest.mark.parametrize("has_video", [True, False])
def test_an_image_that_another_video_holds_comes_too(has_video):
    source = opened(studio()).scene
    skin, bumps = source.media
    bumps.set_paths(skin.path, skin.relative_path)
    if not has_video:
        bumps.holder.node.remove()
    for chosen in bumps.textures, source.materials:
        target = empty()
        target.scene.copy_from(source, chosen)
        assert [node.values for node in target.find_all("Objects/Video/Content")] == [[robot.checker_png()]]
        assert_in_step(target)


def test_a_take_is_copied_onto_another_skeleton(figure):
    scene = opened(puppet(WEIGHTS, turns={"Arm": 30})).scene
    onto = {one: model(scene, one.name) for one in figure.models}
    copies = scene.copy_from(figure, [figure.takes["Talk"]], onto=onto)
    assert all(one.kind.startswith("Animation") for one in copies)
    assert np.array_equal(*(one.world_matrices(one.models, "Talk", 0.4) for one in (figure, scene)))


def test_what_stands_for_an_original_keeps_its_place_and_gains_no_attribute(figure):
    scene = opened(puppet()).scene
    hand, thumb = model(scene, "Hand"), model(scene, "Thumb")
    copies = scene.copy_from(figure, onto={model(figure, "Hand"): hand})
    assert [one.parent_id for one in hand.outgoing] == [model(scene, "Arm").id, copies[figure.find("Body Hand")].id]
    assert hand.children == [thumb, copies[model(figure, "Thumb")]] and len(hand.inputs("NodeAttribute")) == 1
    assert hand in scene.poses[1].entries.values()


def test_a_take_whose_name_is_taken_gets_a_number():
    source, target = opened(studio()), opened(studio())
    source.scene.takes.add("Walk.001", 0, 3)
    source.find("Takes/Take[Walk]").add("FileName", ["Walk.tak"])
    target.scene.copy_from(source)
    spans = {take.name: (take.span[1], len(take.nodes)) for take in reread(target).takes}
    assert spans == {
        "Walk": (1, 2),
        "mixamo.com": (2, 2),
        "Walk.002": (1, 2),
        "mixamo.com.001": (2, 2),
        "Walk.001": (3, 2),
    }
    assert target.find("Takes/Take[Walk.002]/FileName").values == ["Walk.002.tak"]


def test_times_are_converted_to_the_tick_rate_and_back():
    source, target, again = opened(robot.robot()), with_new_ticks(), empty()
    source.scene.takes.add("Nod", 1, 3)
    target.scene.copy_from(source)
    assert target.find("Objects/AnimationCurve/KeyTime").values[0].tolist() == [
        at * NEW_TICKS_PER_SECOND for at in range(3)
    ]
    assert target.find("Takes/Take/LocalTime").values == [NEW_TICKS_PER_SECOND, 3 * NEW_TICKS_PER_SECOND]
    assert [take.span for take in reread(target).takes] == [(0, 2), (1, 3)]
    again.scene.copy_from(target)
    assert {found.subject for found in diff(source, again)} <= {"Takes"}


def test_keys_stay_apart_at_a_coarser_tick_rate():
    curve = N("AnimationCurve", "LOS", (1, "AnimCurve::", ""), keys(0, 1))
    source, target = opened(whole_file([curve], [])), with_new_ticks()
    source.find("**/KeyTime").values[0] = np.array([robot.SECOND, robot.SECOND + 1], np.int64)
    target.scene.copy_from(source)
    assert target.find("**/KeyTime").values[0].tolist() == [NEW_TICKS_PER_SECOND, NEW_TICKS_PER_SECOND + 1]


def test_a_template_comes_only_if_it_changes_no_object_here():
    source, vacant, occupied = opened(robot.robot()), empty(), opened(studio())
    source.find("Definitions/ObjectType[Model]/**/P[Lcl Scaling]").values[4] = 3.0
    arm = model(source.scene, "Arm")
    for target, has_template in (vacant, True), (occupied, False):
        copy = target.scene.copy_from(source, [arm])[arm]
        assert dict(copy.props) == dict(arm.props) and copy.props["Lcl Scaling"] == (3, 1, 1)
        assert (
            bool(target.find("Definitions/ObjectType[Model]/PropertyTemplate")) == has_template != bool(copy.props.own)
        )
    assert model(occupied.scene, "Hat").props["Lcl Scaling"] == (1, 1, 1)


def test_a_copy_gets_its_own_values_only_where_the_templates_differ():
    target = opened(robot.robot())
    target.find("Definitions/ObjectType[Model]/**/P[Lcl Scaling]").values[4] = 3.0
    for source in opened(robot.robot()).scene, opened(studio()).scene:  # with a template, and without
        bone = source.models[-1]
        copy = target.scene.copy_from(source, [bone])[bone]
        assert list(copy.props.own) == ["Lcl Scaling"] and copy.props["Lcl Scaling"] == (1, 1, 1)


def test_a_file_without_sections_gets_them():
    target = opened([*builder.header(), builder.settings()])
    target.scene.copy_from(opened(studio()))
    assert [node.name for node in target.children[-4:]] == ["Definitions", "Objects", "Connections", "Takes"]
    assert target.find("Definitions/ObjectType[Model]/Count").values == [4]


def test_an_8_bit_value_is_widened():
    cube = N("Model", "LOS", (1, "Model::Cube", "Null"), [block("Properties70", prop("Small", "Byte", "I", 7))])
    target = empty()
    target.scene.copy_from(loads(builder.to_ascii(whole_file([cube], []))))
    assert reread(target).models[0].props.node("Small").types == "SSSSI"


def test_a_long_chain_is_copied_within_one_document():
    scene, bone = empty().scene, None
    for _ in range(1500):
        bone = scene.create("Model", "Link", parent=bone)
    copies = scene.copy_from(scene, scene.roots)
    assert len(scene.top_down([copies[bone]])) == 1500 and len(scene.roots) == 2


def test_refusals_change_nothing(figure):
    target, old, body = opened(studio()), opened(studio(6100), 6100), model(figure, "Body")
    scene, before = target.scene, dumps(target)
    for copy, cause in [
        (lambda: scene.copy_from(old), "version 7000 or later, and this is 6100"),
        (lambda: old.scene.copy_from(figure), "version 7000 or later, and this is 6100"),
        (lambda: empty(7100).scene.copy_from(figure), "blend shapes are parts of the mesh"),
        (lambda: scene.copy_from("hero.fbx"), "a Document or a Scene"),
        (lambda: scene.copy_from(figure, ["Body"]), "neither an object"),
        (lambda: scene.copy_from(figure, scene.models), "it is not in"),
        (lambda: scene.copy_from(figure, parent=body), "it is not in"),
        (lambda: scene.copy_from(figure, parent=scene.materials[0]), "of type Model"),
        (lambda: scene.copy_from(figure, onto={body: body}), "it is not in"),
    ]:
        with pytest.raises(FbxError, match=cause):
            copy()
    assert dumps(target) == before


def test_a_track_stays_behind_with_what_it_animates(write):
    document, clip = (loads(write(studio())) for _ in range(2))
    copies = document.scene.copy_from(clip, [clip.scene.takes["Walk"]])
    assert [one.kind for one in copies] == ["AnimationStack", "AnimationLayer"]


def test_another_embedded_image_of_the_same_path_stays_another(write):
    document, other = (loads(write(studio())) for _ in range(2))
    document.scene.copy_from(other, other.scene.materials)
    other.scene.media[0].set_content(b"another image")
    document.scene.copy_from(other, other.scene.materials)
    embedded = [(medium.file_name, medium.content.values[0][:4]) for medium in document.scene.media if medium.content]
    assert embedded == [("skin.png", b"\x89PNG"), ("skin.png", b"\x89PNG"), ("skin.1.png", b"anot")]
