"""What the viewport draws of a file, and what a click in it hits."""

import os
from collections import Counter

import builder
import numpy as np
import pytest
from builder import block, leaf
from figure import LAST_FRAME, add_mesh, ball, figure, scan
from hypothesis import given
from hypothesis import strategies as st
from programs import read_with_ufbx
from puppet import puppet
from scene_writer import Scene
from walker import WEIGHTS
from worlds import drop_dormant_rotations

import fbx_raw
from fbx_raw import load, loads
from fbx_raw.scene.faults import Spot
from fbx_raw.view.jobs import Jobs
from fbx_raw.view.preview import meshes, picture, triangles
from fbx_raw.view.preview.picking import triangle_at
from fbx_raw.view.preview.picture import Frames, Picture
from fbx_raw.view.preview.simplifying import share_of
from fbx_raw.view.preview.triangles import triangulated
from fbx_raw.view.preview.viewer import Viewer

FIGURE = figure()
FROM_THE_FRONT = np.diag([0.005, 0.005, -0.001, 1])
NONE = np.empty(0, np.int64)


def points_of(shown, model):
    return shown.meshes.points[
        shown.meshes.vertices_of(at for at, piece in enumerate(shown.meshes.pieces) if piece.model is model)
    ]


def areas(points, rows):
    first, second, third = points[rows.T]
    return np.cross(second - first, third - first) / 2


@given(st.lists(st.integers(1, 9), min_size=3, max_size=24), st.integers(0, 2), st.booleans())
def test_a_concave_polygon_is_covered_once(radii, axis, is_reversed):
    angles = np.linspace(0, 2 * np.pi, len(radii), endpoint=False)
    outline = np.array(radii, float) * (np.cos(angles) + 1j * np.sin(angles))
    outline = outline[::-1] if is_reversed else outline
    points = np.roll(np.stack([outline.real, outline.imag, np.full(len(radii), 7.0)], 1), axis, 1)
    rows, faces = triangulated(points, np.array([*range(len(radii) - 1), -len(radii)], np.int32))
    assert faces.tolist() == [0] * (len(radii) - 2)
    whole = abs((outline.conj() * np.roll(outline, -1)).imag.sum()) / 2
    assert np.linalg.norm(areas(points, rows), axis=1).sum() == pytest.approx(whole)


def test_a_wall_keeps_its_window():
    outer, inner = [(0, 0), (9, 0), (9, 9), (0, 9)], [(3, 3), (3, 6), (6, 6), (6, 3)]
    points = np.array([(x, y, 0) for x, y in outer + inner], float)
    rows, _ = triangulated(points, np.array([0, 1, 2, 3, 0, 4, 5, 6, 7, ~4], np.int32))
    assert np.abs(areas(points, rows)).sum() == 81 - 9


@pytest.mark.parametrize("at_once", [2, 5, 1000])
def test_faces_keep_their_numbers_past_lines_and_bad_indices(monkeypatch, at_once):
    monkeypatch.setattr(triangles, "_CORNERS_AT_ONCE", at_once)
    corners = np.array([0, ~1, 0, 1, 2, ~3, ~2, 0, 1, 2, ~9, 1, 2, ~3, 0, 1], np.int32)
    rows, faces = triangulated(np.array([[0, 0, 0], [1, 0, 0], [1, 1, 0], [0, 1, 0]], float), corners)
    assert (rows.tolist(), faces.tolist()) == ([[0, 1, 2], [0, 2, 3], [1, 2, 3]], [1, 1, 4])


def test_a_simplified_scan_has_no_hole_and_keeps_its_shape(monkeypatch):
    monkeypatch.setattr(meshes, "MOST_TRIANGLES", 8192)
    document = loads(scan(200))
    drawn, mesh = Picture(document).meshes, document.scene.meshes[0]
    assert drawn.is_simplified and 3000 < len(drawn.triangles) <= 8192
    edges = Counter(map(tuple, drawn.triangles[:, [0, 1, 1, 2, 2, 0]].reshape(-1, 2).tolist()))
    assert all(edges[second, first] == count for (first, second), count in edges.items())
    whole, _ = triangulated(mesh.vertices, mesh.polygon_indices)
    volumes = [
        np.linalg.det(points[rows]).sum() for points, rows in ((drawn.points, drawn.triangles), (mesh.vertices, whole))
    ]
    assert volumes[0] == pytest.approx(volumes[1], rel=0.01)


def test_small_meshes_stay_whole_beside_a_dense_one():
    assert share_of([10, 500, 300], 1000) == 1000
    assert share_of([10**7, 500, 300], 5000) == 4096
    assert share_of([200] * 10**4, 5000) == 128


def test_a_simplified_mesh_keeps_its_skin_and_its_shapes(monkeypatch):
    monkeypatch.setattr(meshes, "MOST_TRIANGLES", 3000)
    document = loads(FIGURE)
    scene, body = document.scene, document.scene.find("Body")
    shape = body.mesh.node.add("Shape", ["Swell"])
    shape.add("Indexes", [np.arange(0, 6000, 2, dtype=np.int32)], "i")
    shape.add("Vertices", [np.arange(9000, dtype=float) / 900], "d")
    body.mesh.props["Swell"] = 50.0
    shown = Picture(document, scene.takes["Walk"])
    shown.go_to(30)
    kept = shown.meshes.cuts[body.mesh.node].kept
    assert np.allclose(points_of(shown, body), body.world_points("Walk", 30 / 24)[kept], atol=1e-3)
    assert 100 < kept.size < 2000


@pytest.mark.parametrize("at_once", [100_000, 700])
def test_any_frame_can_follow_any_other(monkeypatch, at_once):
    monkeypatch.setattr(picture, "_MATRICES_AT_ONCE", at_once)
    scene = loads(FIGURE).scene
    take = scene.takes["Walk"]
    take.set_curve(scene.find("Crate"), "Lcl Translation", "Y", [0, 0.5, 1, 3], [0, 0, 80, 80])
    shown, hips = Picture(scene.document, take), scene.find("Hips")
    for frame in 5, 60, 61, 18, 900, -4:
        shown.go_to(frame)
        seconds = min(max(frame, 0), LAST_FRAME) / 24
        for model in scene.find("Body"), scene.find("Crate"):
            assert np.allclose(points_of(shown, model), model.world_points(take, seconds), atol=1e-3)
        assert np.allclose(shown.bones.points[:6].mean(0), hips.world_matrix(take, seconds)[:3, 3], atol=1e-3)
    assert np.allclose(shown.paths[hips][[0, -1]], hips.world_matrix(take, [0, 3])[:, :3, 3], atol=1e-3)


def test_blend_shapes_play():
    scene = loads(builder.to_binary(puppet(WEIGHTS, shapes=True))).scene
    channel = scene.find("Smile", "Deformer")
    channel.props["DeformPercent"] = 0.0
    scene.takes["Talk"].set_curve(channel, "DeformPercent", None, [0, 1], [0, 100])
    shown = Picture(scene.document, scene.takes["Talk"])
    start = shown.meshes.points.copy()
    shown.go_to(12)
    assert np.allclose(shown.meshes.points - start, [[0, 0, 0], [0, 0, 0.5], [0, 0, 1], [0, 0, 0]], atol=1e-5)


def test_a_click_takes_a_bone_before_the_mesh_around_it():
    shown = Picture(loads(FIGURE))

    def clicked(x, y, **options):
        model = shown.model_at(FROM_THE_FRONT, (x / 200, y / 200), (0.001, 0.001), **options)
        return model and model.name

    assert [clicked(9, 40), clicked(14, 30), clicked(-90, 20), clicked(60, 20)] == ["LeftLeg", "Body", "Crate", None]
    assert clicked(9, 40, with_bones=False) == "Body"


def test_a_click_takes_the_nearest_triangle_in_front_of_the_eye():
    perspective = np.array([[1, 0, 0, 0], [0, 1, 0, 0], [0, 0, -1.002, -0.2], [0, 0, -1, 0]])
    walls = [(x, y, z) for z in (-30, 2, -20, -0.01, -500) for x, y in ((-90, -90), (90, -90), (0, 90))]
    floor = [(-50, -1, 50), (50, -1, 50), (0, -1, -50)]  # which passes under the eye
    points, rows = np.array(walls + floor, np.float32), np.arange(18, dtype=np.int32).reshape(-1, 3)
    assert [triangle_at(points, rows, perspective, (0.1, y)) for y in (0.1, -0.5)] == [2, 5]
    assert triangle_at(points, rows[[1, 3, 4]], perspective, (0.1, 0.1)) is None


def kit():
    """Two uses of a mesh with two materials, in an empty; a hidden mesh; and points with no face."""
    scene, (points, corners) = Scene(), ball(4)
    slots = block("LayerElementMaterial", leaf("Materials", "i", [0] * 12 + [1, 1]))
    first, mesh = add_mesh(scene, "First", points, corners, slots)
    second = scene.add("Model", "Second", "Mesh", scene.add("Model", "Group", "Null", 0), Lcl_Translation=(5, 0, 0))
    scene.connect(mesh, second)
    for name, color in ("Red", (1, 0, 0)), ("Black", (0, 0, 0)):
        scene.connect(scene.add("Material", name, "", first, DiffuseColor=color), second)
    scene.mesh("Hidden", Visibility=0.0, Lcl_Translation=(99, 0, 0))
    add_mesh(scene, "Cloud", [0, 0, 0, 1, 1, float("nan")], [])
    return scene.document()


def test_colors_and_what_a_selection_stands_for():
    scene = kit().scene
    shown = Picture(scene.document)
    sizes = {color: span.stop - span.start for color, span in shown.meshes.layers.items() if span.stop > span.start}
    assert sizes == {(1, 0.04, 0.04, 1): 48, (0.04, 0.04, 0.04, 1): 8} and shown.box[1][0] < 6

    def marked(name, kind=None):
        marks = shown.selection([scene.find(name, kind).node.children[0]])
        return len(marks.triangles), len(marks.vertices), len(marks.origins)

    assert [marked("First"), marked("First", "Geometry"), marked("Black")] == [(28, 0, 0), (56, 0, 0), (8, 0, 0)]
    assert [marked("Group"), marked("Hidden"), marked("Cloud")] == [(28, 0, 1), (1, 0, 0), (0, 2, 0)]


def test_a_finding_lights_up_every_use_of_its_mesh():
    scene = kit().scene
    shown, mesh = Picture(scene.document), scene.find("First").mesh
    marks = shown.spots([Spot(mesh, np.array([0, 99], np.int64), np.array([15, 16, -1], np.int64))])
    assert marks.triangles.tolist() == [[0, 1, 5], [0, 5, 4], [16, 17, 21], [16, 21, 20]]
    assert sorted(marks.vertices.tolist()) == [0, 1, 4, 5, 15, 16, 17, 20, 21, 31]


def test_the_viewer_follows_edits_and_keeps_to_its_take():
    document = loads(FIGURE)
    scene, viewer = document.scene, Viewer(document, Jobs())
    viewer.show_take(scene.takes["Walk"])
    viewer.light_up([Spot(scene.find("Crate").mesh, np.array([0], np.int64), NONE)])
    viewer.update(50, [scene.find("Head").node])
    assert viewer.status == ["Walk, frame 50"] and len(viewer.selected.bones) == 16 and len(viewer.lit.triangles) == 2
    cut = viewer.picture.meshes.cuts[scene.find("Body").mesh.node]

    fbx_raw.retime(document, speed=2)
    scene.takes["Walk"].name = "Run"
    scene.find("Crate").mesh.node.find("PolygonVertexIndex").values[0] = [0, 1, -3]
    assert not viewer.is_current
    viewer.update(50, [])
    assert viewer.status == ["Run, frame 36"] and not len(viewer.lit.triangles) and not len(viewer.selected.bones)
    body, crate = viewer.picture.meshes.cuts.values()
    assert body is cut and len(crate.triangles) == 1

    scene.delete(scene.takes["Run"])
    viewer.update(50, [])
    assert viewer.is_current and viewer.frames is None and not viewer.picture.paths
    scene.find("Body").mesh.node.find("Vertices").remove()
    scene.find("Hips").props.node("Lcl Translation").set(["Lcl Translation", "", "", "", "far"], "SSSSS")
    viewer.update(50, [])
    assert viewer.picture is None and "should be three numbers" in viewer.status[0]


def test_a_file_with_nothing_to_show_says_so():
    viewer = Viewer(Scene().document(), Jobs())
    viewer.update(0, [])
    assert viewer.status == ["It has no mesh and no bone."]
    assert viewer.picture.model_at(FROM_THE_FRONT, (0, 0), (0.1, 0.1)) is None


def test_real_files_are_drawn_where_ufbx_has_them(corpus, tmp_path, monkeypatch):
    """The viewport blends dual quaternions linearly, so files that have those are left out."""

    def is_comparable(document):
        drop_dormant_rotations(document.scene)
        methods = {node.values[0] for node in document.find_all("Objects/Deformer/SkinningType")}
        return not (document.changes or document.scene.twins or methods & {"DualQuaternion", "Blend"})

    rows = [row for row in corpus if row["status"] == "ok" and int(row["version"]) >= 6000]
    sample = rows if os.environ.get("FBX_RAW_SPREAD") else rows[::12]
    paths, counts, wrong = [row["path"] for row in sample if is_comparable(load(row["path"]))], Counter(), []
    for path, poses in zip(paths, read_with_ufbx(paths, tmp_path, script="ufbx_poses.py"), strict=True):
        scene = load(path).scene
        for take, (seconds, *_), ((_, expected), *_) in poses:
            # ufbx was asked for a time between frames, so that time is made frame 1.
            monkeypatch.setattr(Frames, "of", lambda _take, seconds=seconds: Frames(0, 1, 1 / (seconds or 1e-12)))
            shown = Picture(scene.document, None if take is None else scene.takes[take])
            shown.go_to(1)
            size = max((np.abs(points).max(initial=1e-30) for _, points in expected), default=0)
            for model, (step, points) in zip(scene.models, expected, strict=True):
                if len(points) and not shown.meshes.is_simplified:
                    counts[take is not None] += 1
                    if not np.abs(points_of(shown, model)[::step] - points).max() <= 1e-4 * size:
                        wrong.append((path.name, take, model.name))
    assert not wrong and min(counts[True], counts[False]) > 10
