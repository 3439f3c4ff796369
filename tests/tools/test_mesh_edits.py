"""Removing bones and layer elements, and renaming bones and blend shapes, as importers then see the mesh."""

import builder
import numpy as np
import pytest
from consistency import assert_in_step, object_names
from engines import imported_by
from programs import read_with_ufbx
from puppet import SETS, puppet

from fbx_raw import FbxError, check, dumps, loads, remove, rename
from fbx_raw.scene.editing.renaming import rename_node

BODY = {"Hips": [1, 0.5, 0, 0], "Arm": [0, 0.25, 0.5, 0], "Hand": [0, 0.25, 0.25, 0.5], "Thumb": [0, 0, 0.25, 0.5]}
GLOVE = {"Hand": [1, 0.5, 0, 0], "Thumb": [0, 0.5, 1, 1]}
WHOLE = dict.fromkeys(range(4), 1)
versions = pytest.mark.parametrize("version", [7400, 6100])


def opened(write=builder.to_binary, version=7400, **options):
    return loads(write(puppet(version=version, **options), version))


def saved(documents, folder):
    paths = [folder / f"{number}.fbx" for number in range(len(documents))]
    for document, path in zip(documents, paths, strict=True):
        document.save(path)
    return paths


def in_ufbx(documents, folder):
    return read_with_ufbx(saved(documents, folder), folder, script="ufbx_meshes.py")


def without(document, *paths, **options):
    copy = document.copy()
    for path in paths:
        remove(copy, path, **options)
    return copy


def matrix_in(holder, name):
    return holder.find(name).values[0].reshape(4, 4).T


@versions
@pytest.mark.parametrize("turns", [{}, {"Hips": 40, "Arm": -25}], ids=["bind pose", "posed"])
def test_a_removed_bones_weights_go_to_its_parent_in_every_mesh(write, version, turns, tmp_path):
    empty = GLOVE | {"Arm": [0] * 4}
    before = opened(write, version, skins={"Body": BODY, "Glove": GLOVE, "Ring": empty}, turns=turns)
    after = without(before, "Objects/Model[Hand]")
    old, new = in_ufbx([before, after], tmp_path)
    assert new["Body"]["weights"] == {"Hips": {0: 1, 1: 0.5}, "Arm": {1: 0.5, 2: 1, 3: 1}}
    assert new["Glove"]["weights"] == new["Ring"]["weights"] == {"Arm": WHOLE}
    for mesh in old:
        assert np.allclose(new[mesh]["points"], old[mesh]["points"])
    assert b"Hand" not in dumps(after) and b"Thumb" not in dumps(after)
    assert [finding.code for finding in check(after)] == [finding.code for finding in check(before)]
    assert_in_step(after)


@versions
def test_a_parent_with_no_cluster_anywhere_is_bound_so_that_nothing_moves(version, tmp_path):
    skins = {"Glove": GLOVE, "Cuff": {"Hand": [1] * 4}}
    before = opened(version=version, skins=skins, turns={"Hips": 15, "Hand": 30})
    after = without(before, "Objects/Model[Hand]")
    old, new = in_ufbx([before, after], tmp_path)
    posed = [matrix_in(entry, "Matrix") for entry in after.find_all("**/PoseNode")]
    for mesh in skins:
        assert new[mesh]["weights"] == {"Arm": WHOLE} and np.allclose(new[mesh]["points"], old[mesh]["points"])
        cluster = after.find(f"Objects/Deformer[{mesh} Arm]")
        assert np.allclose(matrix_in(cluster, "TransformLink"), posed[2])
        assert np.allclose(posed[2] @ matrix_in(cluster, "Transform"), posed[-1])


def test_with_no_bone_above_the_skin_goes_whole_or_the_removal_is_refused(tmp_path):
    before = opened(skins={"Body": BODY | {"Tail": [0] * 4}})
    after = without(before, "Objects/Model[Hips]")
    assert not object_names(after, "Deformer") and in_ufbx([after], tmp_path)[0]["Body"]["weights"] == {}
    shared = opened(skins={"Body": {"Hips": [1, 1, 0, 0], "Tail": [0, 0, 1, 1]}})
    with pytest.raises(FbxError, match="no bone above it"):
        remove(shared, "Objects/Model[Tail]")
    assert not shared.changes and len(remove(shared, "Objects/Model[Tail]", raw=True)) == 1


def test_weights_stay_as_they_are_when_a_cluster_or_the_mesh_is_what_goes():
    document = opened(skins={"Body": BODY})
    for path in "Objects/Deformer[Body Hand]", "Objects/Model[Body]":
        assert not any(change.node.name == "Weights" for change in remove(document, path))


def skinned_points(imported):
    """At rest, as glTF defines skinning."""
    nodes = imported.gltf["nodes"]

    def world(index):
        x, y, z, w = nodes[index].get("rotation", (0, 0, 0, 1))
        cross, local = np.array([[0, -z, y], [z, 0, -x], [-y, x, 0]], np.float64), np.eye(4)
        local[:3, :3] = (np.eye(3) + 2 * w * cross + 2 * cross @ cross) * nodes[index].get("scale", 1)
        local[:3, 3] = nodes[index].get("translation", 0)
        above = [world(at) for at, node in enumerate(nodes) if index in node.get("children", ())]
        return above[0] @ local if above else local

    found = {}
    for node in (node for node in nodes if "skin" in node):
        skin, (part,) = imported.gltf["skins"][node["skin"]], imported.gltf["meshes"][node["mesh"]]["primitives"]
        binds = imported.array(skin["inverseBindMatrices"]).reshape(-1, 4, 4).transpose(0, 2, 1)
        moves = np.array(list(map(world, skin["joints"]))) @ binds
        points, joints, weights = (
            imported.array(part["attributes"][key]) for key in ("POSITION", "JOINTS_0", "WEIGHTS_0")
        )
        blended = (moves[joints] * weights[:, :, None, None]).sum(1)
        found[node["name"]] = np.sort((blended @ np.c_[points, np.ones(len(points))][:, :, None])[:, :, 0], axis=0)
    return found


@versions
def test_the_sdk_leaves_the_meshes_where_they_were(version, tmp_path):
    shared = opened(version=version, skins={"Body": BODY, "Glove": GLOVE}, turns={"Hips": 40, "Arm": -25})
    alone = opened(version=version, skins={"Glove": GLOVE}, turns={"Hand": 30})
    documents = [shared, alone, *(without(document, "Objects/Model[Hand]") for document in (shared, alone))]
    found = list(map(skinned_points, imported_by("sdk", saved(documents, tmp_path), tmp_path)))
    for old, new in zip(found[:2], found[2:], strict=True):
        assert "Glove" in old and all(np.allclose(old[mesh], new[mesh], atol=1e-5) for mesh in old)


def cited_layers(document):
    return [
        sorted((entry.children[0].values[0][12:], entry.children[1].values[0]) for entry in layer.children[1:])
        for layer in document.find_all("Objects/*/Layer")
    ]


@versions
@pytest.mark.parametrize("gone", range(3))
def test_the_other_uv_sets_move_up_with_their_tangents(write, version, gone, tmp_path):
    after = without(opened(write, version), f"**/LayerElementUV[#{gone}]")
    expected = [(name, at < 2) for at, name in enumerate(SETS) if at != gone]
    assert in_ufbx([after], tmp_path)[0]["Body"]["uv sets"] == expected
    first = [("Color", 0), ("Normal", 0), ("Tangent", 0), ("UV", 0)]
    assert cited_layers(after) == [first, [("Color", 1), *[("Tangent", 1)] * (gone == 2), ("UV", 1)]]


def test_any_layer_element_leaves_the_layers_unless_raw():
    before = opened()
    assert cited_layers(without(before, "**/LayerElementUV[#0]", raw=True)) == cited_layers(before)
    after = without(before, "**/LayerElementUV", "**/LayerElementNormal", all=True)
    assert cited_layers(after) == [[("Color", 0)], [("Color", 1)]]
    after = without(before, "**/LayerElementColor[#0]", "**/LayerElementTangent[#0]")
    assert cited_layers(after) == [[("Color", 0), ("Normal", 0), ("UV", 0)], [("Tangent", 0), ("UV", 1)], [("UV", 2)]]


@pytest.mark.parametrize("program", ["sdk", "three"])
def test_engines_get_the_uv_sets_and_colors_that_are_left(program, tmp_path):
    documents = [without(opened(), f"**/LayerElementUV[#{gone}]", "**/LayerElementColor[#0]") for gone in range(3)]
    for gone, imported in enumerate(imported_by(program, saved(documents, tmp_path), tmp_path)):
        attributes = imported.gltf["meshes"][0]["primitives"][0]["attributes"]
        firsts = [imported.array(attributes[name])[0, 0] for name in ("TEXCOORD_0", "TEXCOORD_1", "COLOR_0")]
        assert firsts == pytest.approx([(at + 1) / 4 for at in range(3) if at != gone] + [1])


@versions
def test_two_bones_never_get_one_name(version):
    document = opened(version=version, skins={"Body": BODY | {"Rig": [0] * 4}})
    for attempt in (
        lambda: rename(document, "Thumb", "Hand", kind="Model"),
        lambda: rename(document, "^(Arm|Tail)$", "Limb", regex=True, kind="Model"),
        lambda: rename_node(document.find("Objects/Model[Rig]"), "Hips"),
    ):
        with pytest.raises(FbxError, match=r"would (both )?be called"):
            attempt()
    assert not document.changes


def test_bones_that_already_share_a_name_can_be_renamed():
    document = opened()
    document.find("Objects/Model[Tail]").values[1] = "Model::Hand"
    rename(document, "Hand", "Paw")
    assert object_names(document, "Model").count("Paw") == 2


@pytest.mark.parametrize(
    ("old", "new", "result"),
    [(".*", "New", "New"), ("(.*)", r"L_\1", "L_Arm"), ("$", "_L", "Arm_L"), ("^", "L", "LArm"), ("m*$", "t", "Art")],
)
def test_a_pattern_does_not_match_again_where_it_has_just_ended(old, new, result):
    document = opened()
    document.find("Objects/Model[Rig]").values[1] = "Model::Arm"
    rename(document, old, new, regex=True, kind="Null")
    assert object_names(document, "Model")[0] == result


def with_shapes_renamed(version=7400, kind="BlendShapeChannel"):
    document = opened(version=version, shapes=True)
    rename(document, "Smile", "Grin", kind=kind)
    rename(document, "Frown", "Scowl", kind=kind)
    return document


@versions
@pytest.mark.parametrize("kind", ["BlendShapeChannel", "Shape", None])
def test_a_blend_shape_is_renamed_in_all_its_places(version, kind, tmp_path):
    document = with_shapes_renamed(version, kind)
    second = "Face.Scowl" if version >= 7000 else "Scowl"
    assert in_ufbx([document], tmp_path)[0]["Body"]["shapes"] == [("Grin", "Grin"), (second, "Scowl")]
    assert document.find("**/P*[Grin]") and not document.find("**/P*[Smile]")
    with pytest.raises(FbxError, match="two of its shapes"):
        rename(document, "Grin", "Scowl", kind=kind)


@pytest.mark.parametrize("kind", ["BlendShapeChannel", "Shape", None])
def test_two_shapes_cannot_get_one_name_in_a_mesh_without_properties_for_them(kind):
    document = without(opened(shapes=True), "**/P[Smile]", "**/P[Frown]")
    before = dumps(document)
    with pytest.raises(FbxError, match="two of its shapes"):
        rename(document, "Smile", "Frown", kind=kind)
    assert dumps(document) == before


@pytest.mark.parametrize(("program", "version"), [("sdk", 7400), ("sdk", 6100), ("three", 7400)])
def test_engines_show_a_blend_shapes_new_name_and_still_animate_it(program, version, tmp_path):
    paths = saved([opened(version=version, shapes=True), with_shapes_renamed(version)], tmp_path)
    old, new = (imported.gltf for imported in imported_by(program, paths, tmp_path))
    assert all(name in str(old) for name in ("Smile", "Frown")) and all(name in str(new) for name in ("Grin", "Scowl"))
    assert "Frown" not in str(new) and old.get("animations") == new.get("animations")


def test_blender_shows_the_edited_mesh(blender, tmp_path):
    document = opened(skins={"Glove": GLOVE}, shapes=True)
    rename(document, "Smile", "Grin", kind="BlendShapeChannel")
    document = without(document, "Objects/Model[Hand]", "**/LayerElementUV[#0]", "**/LayerElementColor[#0]")
    for found in blender.script("list_mesh_parts.py", saved([document], tmp_path))[0]:
        assert (found["uv sets"], found["color sets"], found["shapes"][0]) == (["second", "third"], ["tint 1"], "Grin")
        assert (found["groups"], found["totals"]) == (["Arm"], [1] * 4)
