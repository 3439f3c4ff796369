"""Files that importers take otherwise than they read, judged by those importers before and after the mend."""

import re

import builder
import pytest
from builder import N, block, leaf, prop
from engines import imported_by
from misfits import faults_only
from programs import read_with_ufbx
from puppet import puppet
from scene_writer import Scene

from fbx_raw import FbxError, convert, dumps, fix, info, load, loads, repair
from fbx_raw.view.selection.fields import enter

Z_UP = (2, 1, 1, -1, 0, 1)


def definitions(*kinds):
    entries = [N("ObjectType", "S", (kind,), [leaf("Count", "I", 1)]) for kind in kinds]
    return block("Definitions", leaf("Version", "I", 100), leaf("Count", "I", len(kinds)), *entries)


def triangle(number=10, name="Sail", *layers):
    arrays = [leaf("Vertices", "d", [0, 0, 0, 1, 0, 0, 0, 2, 0]), leaf("PolygonVertexIndex", "i", [0, 1, -3])]
    return N("Geometry", "LOS", (number, f"Geometry::{name}", "Mesh"), [*arrays, *layers])


def model(number=20, name="Sail", subclass="Mesh"):
    properties = block("Properties70", prop("DefaultAttributeIndex", "int", "I", 0))
    return N("Model", "LOS", (number, f"Model::{name}", subclass), [leaf("Version", "I", 232), properties])


def sail(settings=None):
    return [
        *builder.header(),
        settings or builder.settings(),
        definitions("GlobalSettings", "Geometry", "Model"),
        block("Objects", triangle(), model()),
        block("Connections", leaf("C", "SLL", "OO", 20, 0), leaf("C", "SLL", "OO", 10, 20)),
    ]


def written(folder, *contents):
    paths = [folder / f"{number}.fbx" for number in range(len(contents))]
    for path, content in zip(paths, contents, strict=True):
        path.write_bytes(content)
    return paths


def found(document):
    return [(finding.severity, finding.code) for finding in faults_only(document) if finding.code != "ascii"]


def blockbench(entries_of_version):
    axes = zip(builder.AXIS_NAMES, Z_UP, strict=True)
    entries = [prop(name, "int", "I", value, version=entries_of_version) for name, value in axes]
    entries.append(prop("UnitScaleFactor", "double", "D", 100.0, version=entries_of_version))
    return sail(block("GlobalSettings", leaf("Version", "I", 1000), block("Properties60", *entries)))


@pytest.mark.parametrize("entries_of_version", [7400, 6100])
def test_settings_in_the_old_list_come_to_count(write, entries_of_version, tmp_path):
    data, results = write(blockbench(entries_of_version)), []
    assert found(loads(data)) == [("warning", "ignored-settings")]
    assert "importers ignore" in dict(info(loads(data)).rows())["Warning"]
    for tool in repair, lambda document: fix(document, fps=25), lambda document: convert(document, version=7500):
        document = loads(data)
        assert tool(document).notes
        results.append(dumps(document))
        assert found(loads(results[-1])) == [] and not info(document).settings_ignored
    results.append(dumps(loads(data), version=7500))
    after = read_with_ufbx(written(tmp_path, *results), tmp_path)
    assert [(read["axes"], read["meters"]) for read in after] == [(["+Z", "-Y", "+X"], 1)] * 4


def test_the_sdk_takes_the_unit_only_from_the_new_list(tmp_path):
    repair(document := loads(data := builder.to_binary(blockbench(7400))))
    before, after = imported_by("sdk", written(tmp_path, data, dumps(document)), tmp_path)
    assert [max(node["scale"][0] for node in read.gltf["nodes"]) for read in (before, after)] == [1, 100]


def test_the_old_list_yields_to_a_new_one_beside_it(doc):
    old = 'Properties60: { P: "UnitScaleFactor", "double", "", "", 7 P: "Extra", "int", "", "", 1 }'
    doc.find("GlobalSettings").add_text(old)
    assert info(doc).unit == 1
    fix(doc, fps=25)
    assert info(doc).unit == 1 and doc.find("**/Properties70/P[Extra]") and not doc.find("**/Properties60")


def stated_twice(write):
    document = loads(write(sail()))
    document.find("GlobalSettings/Properties70").add_text('P: "UnitScaleFactor", "double", "Number", "", 100')
    twice = 'P: "Size", "double", "", "", 1 P: "Size", "double", "", "", 2'
    document.find("Objects/Model/Properties70").add_text(twice)
    document.find("Definitions/ObjectType[Model]").add_text(f'PropertyTemplate: "N" {{ Properties70: {{ {twice} }} }}')
    return loads(dumps(document))


def test_of_two_statements_every_reader_takes_the_last(write, tmp_path):
    document = stated_twice(write)
    node = document.find("Objects/Model")
    props = document.scene.properties_of(node)
    assert (info(document).unit, props["Size"], props.defaults["Size"].values[-1]) == (100, 2, 2)
    assert [(one.code, one.count) for one in faults_only(document) if one.code != "ascii"] == [("repeated-property", 3)]
    before = dumps(document)
    repair(document)
    assert [node.values[-1] for node in document.find_all("**/P[*Size]")] == [2, 2] and found(document) == []
    assert [read["meters"] for read in read_with_ufbx(written(tmp_path, before, dumps(document)), tmp_path)] == [1, 1]


def test_a_repeated_property_is_found_among_many_objects(write):
    models = [model(number, f"M{number}", "Null") for number in range(100, 1600)]
    models[700].children[1].children.append(prop("DefaultAttributeIndex", "int", "I", 1))
    document = loads(write([*sail()[:-2], block("Objects", *models), block("Connections")]))
    places = [
        one.place for found in faults_only(document) if found.code == "repeated-property" for one in found.occurrences
    ]
    assert len(places) == 1 and places[0].startswith("Objects/Model[M800]/")


def test_typing_into_one_of_two_statements_leaves_that_one(write):
    document = stated_twice(write)
    enter(document.find("**/P[UnitScaleFactor]"), 4, "2.54")
    assert [node.values[-1] for node in document.find_all("**/P[UnitScaleFactor]")] == [2.54]
    assert len(document.steps) == 1


def without(path, data):
    document = loads(data)
    document.find(path).remove()
    return dumps(document)


SAIL = builder.to_binary(sail())
EMPTY_IN_THE_SDK = [
    ("file-id", SAIL.replace(b"1970-01-01", b"2024-05-06")),
    ("file-id", SAIL.replace(b"1970-01-01", b"1970/01/01")),
    ("file-id", SAIL.replace(builder.FILE_ID, bytes(16))),
    ("file-id", SAIL.replace(builder.FOOTER_ID, bytes(16))),
    ("file-id", builder.to_binary(sail(), footer=None)),
    ("file-id", without("FileId", SAIL)),
    ("file-id", without("CreationTime", SAIL)),
    ("undefined-kind", without("Definitions/ObjectType[Geometry]", SAIL)),
    ("undefined-kind", without("Definitions", builder.to_ascii(sail()))),
]


def repaired(data, **options):
    repair(document := loads(data, damaged=True), **options)
    return dumps(document)


@pytest.mark.parametrize(("code", "data"), EMPTY_IN_THE_SDK, ids=lambda value: value if isinstance(value, str) else "")
def test_what_empties_the_sdks_scene_is_an_error_that_repair_mends(code, data):
    document = loads(data)
    assert [one for one in found(document) if one[1] != "odd-storage"] == [("error", code)]  # three.js wants a footer
    repair(document)
    assert found(document) == found(loads(dumps(document))) == []


def test_the_sdk_loads_the_mesh_only_after_the_repair(tmp_path):
    broken = [*(data for _, data in EMPTY_IN_THE_SDK), without("**/P[DefaultAttributeIndex]", SAIL)]
    assert found(loads(broken[-1])) == [("warning", "no-default-attribute")]
    imported = imported_by("sdk", written(tmp_path, *broken, *map(repaired, broken)), tmp_path)
    assert [read.meshes for read in imported] == [[]] * len(broken) + [[3]] * len(broken)


def test_the_footer_follows_an_edited_time_or_id(tmp_path):
    results = []
    for source in SAIL, dumps(loads(SAIL), encoding="json"):
        for path, value in ("CreationTime", "2024-05-06 07:08:09:123"), ("FileId", bytes(range(16))):
            (document := loads(source)).find(path).set([value])
            results.append(dumps(document, encoding="binary"))
            assert found(document) == found(loads(results[-1])) == []
    results.append(SAIL[:-20])
    assert found(loads(results[-1])) == [("note", "footer")]
    assert [read.meshes for read in imported_by("sdk", written(tmp_path, *results), tmp_path)] == [[3]] * 5


def test_a_pose_without_a_definition_is_only_a_warning():
    (document := loads(SAIL)).find("Objects").add_text('Pose: 30, "Pose::Bind", "BindPose" { }')
    assert found(document) == [("note", "undefined-extra")]


def test_settings_that_fix_adds_to_version_6_are_defined():
    document = loads(builder.to_binary([definitions("Model"), *builder.scene(6100, with_settings=False)], 6100))
    fix(document, unit="m")
    assert document.find("Definitions/ObjectType[GlobalSettings]/Count").values == [1]


def painted(mapping, slots):
    mapped = [leaf("MappingInformationType", "S", mapping), leaf("ReferenceInformationType", "S", "IndexToDirect")]
    layer = N("LayerElementMaterial", "I", (0,), [leaf("Name", "S", ""), *mapped, leaf("Materials", "i", slots)])
    document = loads(
        builder.to_binary([*sail()[:-2], block("Objects", triangle(10, "Sail", layer), model()), sail()[-1]])
    )
    document.find("**/PolygonVertexIndex").values[0] = [0, 1, -3] * 3
    return document


@pytest.mark.parametrize(("mapping", "slots"), [("ByVertice", [0]), ("ByPolygonVertex", [1, 1]), ("ByPolygon", [0])])
def test_one_material_under_another_mapping_is_a_warning_and_mended(mapping, slots):
    document = painted(mapping, slots)
    assert found(document) == [("note", "material-mapping")]
    repair(document)
    assert found(document) == [] and document.find("**/MappingInformationType").values == ["AllSame"]


@pytest.mark.parametrize(("mapping", "slots"), [("ByVertice", [0, 1]), ("ByPolygon", [1])])
def test_too_few_materials_that_leave_a_doubt_are_an_error(mapping, slots):
    assert found(painted(mapping, slots)) == [("error", "layer-size")]


def test_lost_vertices_are_one_error():
    text = builder.to_ascii(sail()).replace(b"a: 0,0,0,1,0,0,0,2,0", b"a: 0,5,5,5,5,5,5,5,5,5,5")
    assert found(loads(text, damaged=True)) == [("error", "decimal-commas")]


def fleet(*models):
    """Meshes of one, two and three triangles."""
    meshes = [triangle(10 + number, name) for number, name in enumerate(["", "", "Jib"])]
    for count, mesh in enumerate(meshes, 1):
        mesh.children[1] = leaf("PolygonVertexIndex", "i", [0, 1, -3] * count)
    links = [leaf("C", "SLL", "OO", node.values[0], 0) for node in models]
    return [
        *sail()[:-2],
        block("Objects", *meshes, *models),
        block("Connections", *links, leaf("C", "SLL", "OO", 8, 9)),
    ]


def meshes_by_model(document):
    objects = {node.values[0]: node for node in document.find_all("Objects/*")}
    links = [node.values[1:] for node in document.find_all("Connections/C") if node.values[2]]
    return sorted((objects[parent].values[1].removeprefix("Model::"), child) for child, parent in links)


FLEET = [model(20, "Jib"), model(21, "Main"), model(22, "Mizzen")]


@pytest.mark.parametrize(
    ("models", "expected"),
    [
        (FLEET, [("Jib", 12), ("Main", 10), ("Mizzen", 11)]),
        (FLEET[:2], [("Jib", 12), ("Salvaged", 10), ("Salvaged", 11)]),
    ],
)
def test_salvaging_pairs_meshes_by_name_then_by_order_or_makes_them_a_model(write, models, expected):
    data = write(fleet(*models))
    document = loads(data[: data.index(b"Connections")], damaged=True)
    assert faults_only(document)[0].mended_by == "salvage"
    notes = repair(document, salvage=True).notes
    assert meshes_by_model(document) == expected
    assert "lost all connections" in notes and any("may be out of place" in note for note in notes)
    bare = [("warning", "missing-mesh")] * (len(models) < 3)  # which three.js minds
    assert found(document) == [("error", "salvaged"), *bare] and found(loads(dumps(document))) == bare


def test_every_mesh_that_survives_a_cut_imports(tmp_path):
    data = builder.to_binary(fleet(*FLEET))
    cuts = [data.index(b"Jib\0\1Model"), data.index(b"Mizzen"), data.index(b"Connections"), data.rindex(b"OO")]
    paths = written(tmp_path, *(repaired(data[:cut], salvage=True) for cut in cuts))
    assert [sum(has_mesh for _, has_mesh in read["models"]) for read in read_with_ufbx(paths, tmp_path)] == [3] * 4
    assert [read.meshes for read in imported_by("sdk", paths, tmp_path)] == [[3, 6, 9]] * 4


def cuts_among_connections(data):
    start = data.index(b"Connections")
    return [data[:start], *(data[: start + match.start()] for match in re.finditer(b"\1CS", data[start:]))]


def cut_after_connections(document):
    document.add_text('Ending: "cut here"')
    return dumps(document).partition(b"cut here")[0]


def clip():
    scene = Scene()
    material = scene.add("Material", "Paint", "", scene.mesh("Sail"), leaf("ShadingModel", "S", "phong"))
    scene.add("Texture", "Paint", "", material, leaf("FileName", "S", "a.png"), feeds="DiffuseColor")
    scene.animate(1, "Lcl Translation", [0, 1, 2])
    scene.animate(scene.layer, "Weight", [0, 50, 100], axes="X")
    return dumps(scene.document())


PUPPET = builder.to_binary(puppet(shapes=True))


@pytest.mark.parametrize(("program", "step"), [("three", 1), ("sdk", 6)])
def test_a_skin_shape_or_clip_that_is_cut_does_not_stop_the_import(program, step, tmp_path):
    cuts = cuts_among_connections(PUPPET) + cuts_among_connections(clip())
    paths = written(tmp_path, *(repaired(cut, salvage=True) for cut in cuts[::step]))
    assert len(cuts) > 20 and all(read and read.meshes for read in imported_by(program, paths, tmp_path))


def test_whole_chains_stay_and_the_others_are_listed():
    def parts(document):
        return len(document.find_all("Objects/Deformer") + document.find_all("Objects/Anim*"))

    for data in PUPPET, clip():
        bare, whole = (
            loads(cut, damaged=True) for cut in (cuts_among_connections(data)[0], cut_after_connections(loads(data)))
        )
        assert any(note.startswith("dropped what") for note in repair(bare, salvage=True).notes)
        assert not any(note.startswith("dropped what") for note in repair(whole, salvage=True).notes)
        assert parts(bare) == 0 < parts(whole) == parts(loads(data))


@pytest.mark.parametrize(("hips", "left"), [([1, 1, 0.5, 0.5], 2), ([1, 1, 0, 0], 0)])
def test_a_skin_that_lost_a_bone_stays_only_if_every_vertex_has_another(hips, left):
    document = loads(builder.to_binary(puppet({"Body": {"Hips": hips, "Thumb": [1 - weight for weight in hips]}})))
    document.find("Objects/Model[Thumb]").remove()
    assert len(loads(repaired(cut_after_connections(document), salvage=True)).find_all("Objects/Deformer")) == left


def test_a_version_6_model_goes_back_into_the_scene(write):
    data = write(builder.scene(6100), 6100)
    salvaged = loads(repaired(data[: data.index(b"Connections") + 13], salvage=True))
    assert [node.values for node in salvaged.find_all("Connections/*")] == [["OO", "Model::Cube", "Model::Scene"]]


def test_a_salvaged_file_that_gets_a_new_id_still_needs_another_name(tmp_path):
    data = without("FileId", SAIL)
    (path,) = written(tmp_path, data[: data.index(b"Connections")])
    repair(document := load(path, damaged=True), salvage=True)
    with pytest.raises(FbxError, match="another name"):
        document.save()
