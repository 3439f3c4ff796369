"""What `info` counts, its table, and the hierarchy that `tree` prints."""

import csv
import json
import re
import zlib

import builder
import pytest
from builder import leaf
from paint_shop import Scene
from programs import read_with_ufbx
from puppet import puppet
from walker import WEIGHTS

from fbx_raw import dumps, info, load, loads


def test_the_counts_are_those_of_ufbx(corpus, tmp_path):
    paths = [row["path"] for row in corpus if row["status"] == "ok"]
    for path, counts in zip(paths, read_with_ufbx(paths, tmp_path, script="ufbx_counts.py"), strict=True):
        found = info(load(path))
        assert {name: getattr(found, name) for name in counts} == counts, path


def test_the_inventory_of_a_character(hero):
    found = info(hero)
    assert (found.triangles, found.vertices, found.bones, found.materials, found.textures) == (2, 6, 2, 1, 2)
    assert dict(found.rows())["Takes"] == '"Walk" (1 s), "mixamo.com" (2 s)' and found.rows()[0][0] == "Triangles"
    assert found.bytes == hero.path.stat().st_size


@pytest.mark.parametrize("version", [7400, 6100])
def test_uv_sets_and_blend_shapes_are_counted(write, version):
    document = loads(write(puppet(WEIGHTS, version, shapes=True), version))
    found, shapes = info(document), document.find_all("Objects/Model/Shape") or document.scene.objects(None, "Shape")
    assert found.uv_sets == len(document.find_all("**/LayerElementUV")) > 1 and found.blend_shapes == len(shapes) > 0


def test_instances_count_and_a_mesh_that_nothing_shows_does_not():
    scene = Scene()
    scene.faces([0, 0], "A", "B", "C")
    scene.add("Geometry", "Unused", "Mesh", None, leaf("PolygonVertexIndex", "i", [0, 1, -3]))
    rows = dict(info(scene.document()).rows())
    assert (rows["Triangles"], rows["Vertices"]) == ("6 (2 without instances)", "18 (6 without instances)")


@pytest.mark.parametrize(
    ("corners", "faces", "triangles"),
    [([], 0, 0), ([-1, -1, 0, -2], 3, 0), ([0, 1, 2, 3, -5, -1, 0, 1, -3], 3, 4), ([0, 1, -3, 0, 1, 2, 3], 2, 3)],
)
def test_points_edges_and_an_open_last_face(corners, faces, triangles):
    scene = Scene()
    scene.add("Geometry", "", "Mesh", scene.add("Model", "A", "Mesh", 0), leaf("PolygonVertexIndex", "i", corners))
    scene = scene.document().scene
    assert (scene.meshes[0].face_count, scene.triangle_count) == (faces, triangles)


def test_a_huge_file_is_counted_only_on_request(monkeypatch):
    scene = Scene()
    scene.faces([0] * 200, "A")
    document = scene.document()
    with monkeypatch.context() as patch:
        patch.delattr(zlib, "decompressobj")
        assert info(document, quick=True).triangles is None
        monkeypatch.setitem(info.__wrapped__.__globals__, "_HUGE_BYTES", 100)
        rows = dict(info(document).rows())
    assert "--full" in rows["Not counted"] and "1 Model" in rows["Objects"] and not document.scene.is_read
    assert info(document, full=True).triangles == 200


def test_the_header_is_shown_though_a_mesh_cannot_be_counted(doc):
    doc.find("**/PolygonVertexIndex").set(["text"], "S")
    found = info(doc)
    assert (found.up, found.triangles) == ("+Y", None) and "should be an array" in found.not_counted


def test_the_table_has_a_row_for_each_file_and_no_formula(run, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    document = loads(builder.to_binary(builder.scene()))
    document.scene.takes[0].name = ' =1+1;"@SUM(A1),\n'
    for name in "=é, ü.fbx", "b.fbx":
        (tmp_path / name).write_bytes(dumps(document))
    (tmp_path / "c.fbx").write_bytes(b"")
    run("info", "--csv", "--print-to", "all.csv", "=é, ü.fbx", "b.fbx", "c.fbx", status=2)
    text = (tmp_path / "all.csv").read_text("utf-8")
    first, _, broken = rows = list(csv.DictReader(text.removeprefix("\ufeff").splitlines()))
    assert text.startswith("\ufefffile,bytes,triangles,vertices,") and "empty" in broken["error"]
    assert (first["file"], first["triangles"], first["up"], first["error"]) == ("'=é, ü.fbx", "1", "Y", "")
    assert not [cell for row in rows for cell in row.values() if re.search(r'(^|;)[\s"]*[-+=@]', cell)]
    (entry,) = json.loads(run("info", "--csv", "--json", "b.fbx"))
    assert [entry[name] for name in ("triangles", "vertices", "bones", "materials", "up")] == [1, 3, 0, 0, "+Y"]


def test_the_hierarchy(run, hero):
    assert run("tree", "--scene", hero.path).splitlines() == [
        "Body: mesh, 1 triangle, with Paint",
        "Hat: mesh, 1 triangle, with Paint",
        "mixamorig:Hips: bone",
        "  mixamorig:Spine: bone",
    ]
    part = "tree", "--scene", "--path", "Objects/Model[*Hips]", hero.path
    assert run(*part, "--depth", 1) == "mixamorig:Hips: bone  (1 model below)\n"
    (entry,) = json.loads(run(*part, "--json"))
    assert [(model["depth"], model["parent"]) for model in entry["models"]] == [(0, None), (1, "mixamorig:Hips")]
    assert run("tree", "--scene", "--path", "Objects/Material", hero.path, status=1) == ""


def test_a_long_chain_is_printed(run, tmp_path):
    scene, parent = Scene(), 0
    for _ in range(1500):
        parent = scene.add("Model", "Link\x1b", "Null", parent)
    scene.document().save(tmp_path / "chain.fbx")
    assert run("tree", "--scene", tmp_path / "chain.fbx").splitlines()[-1] == "  " * 1499 + r"Link\x{1b}: empty"
