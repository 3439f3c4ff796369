"""Files that importers take otherwise than they read, judged by those importers before and after the mend."""

import builder
import pytest
from builder import N, block, leaf, prop
from engines import imported_by
from programs import read_with_ufbx

from fbx_raw import check, convert, dumps, fix, info, loads, repair
from fbx_raw.scene.effective import Effective
from fbx_raw.scene.templates import defaults_of
from fbx_raw.view.fields import enter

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
    return [(finding.severity, finding.code) for finding in check(document) if finding.code != "ascii"]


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
    assert (info(document).unit, Effective(node).number("Size"), defaults_of(node)["Size"].values[-1]) == (100, 2, 2)
    assert found(document) == [("warning", "repeated-property")] * 3
    before = dumps(document)
    repair(document)
    assert [node.values[-1] for node in document.find_all("**/P[*Size]")] == [2, 2] and found(document) == []
    assert [read["meters"] for read in read_with_ufbx(written(tmp_path, before, dumps(document)), tmp_path)] == [1, 1]


def test_typing_into_one_of_two_statements_leaves_that_one(write):
    document = stated_twice(write)
    enter(document.find("**/P[UnitScaleFactor]"), 4, "2.54")
    assert [node.values[-1] for node in document.find_all("**/P[UnitScaleFactor]")] == [2.54]
    assert len(document.steps) == 1
