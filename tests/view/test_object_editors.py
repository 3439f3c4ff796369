"""The editors of models, materials, textures and curves, without Blender."""

import os

import numpy as np
import pytest
import robot
from studio import studio
from viewing import opened

from fbx_raw import FbxError, convert, dumps, load, loads, textures
from fbx_raw.scene.animation.keys import Keys
from fbx_raw.tools.apply.recording import record
from fbx_raw.view.change_rows import action_title
from fbx_raw.view.jobs import Jobs
from fbx_raw.view.selection import Selection, curves, dragging, fields, graph
from fbx_raw.view.selection.textures import choose_image


@pytest.fixture
def shown(write):
    return opened(write(robot.robot()))


def select(file, path):
    file.follow_edits()
    file.go_to(file.document.find(path))
    return file.selection


def test_each_object_gets_its_editor(shown):
    kinds = [select(shown, f"Objects/*[#{at}]").kind for at in range(12)]
    assert kinds[:6] == ["mesh", "model", "model", "material", "texture", "texture"]
    assert kinds[6:] == ["values", "values", "take", "values", "curves", "curves"]
    assert select(shown, "Objects/Model[Robot]/Version").kind == "values"


def test_a_model_shows_its_transform_counts_and_materials(shown):
    selection = select(shown, "Objects/Model[Robot]")
    assert [selection.numbers(name) for name in ("location", "scale", "color")] == [[0, 1.5, 0], [1, 1, 1], []]
    details = selection.details.get()
    assert details.counts == ["50 triangles", "25 faces", "36 vertices", "0 UV sets", "1 bone", "0 shapes"]
    assert details.links == [shown.document.find("Objects/Material")] and not details.overrides
    shown.document.find("Objects/*/*/P[Lcl Translation]").set(["Lcl Translation", "KString", "", "", "far"])
    assert selection.numbers("location") == []


def test_a_drag_is_one_step_and_keeps_the_digits_of_the_other_axes(shown, monkeypatch):
    document = shown.document
    arm = document.scene.find("Arm", kind="Model")
    arm.props["Lcl Translation"] = 0.1234567890123, 2, 3
    selection, before = select(shown, "Objects/Model[Arm]"), dumps(document)
    x, y, z = selection.numbers("location")
    monkeypatch.setattr(dragging.time, "monotonic", lambda: 0)
    for moved in 2.5, np.float32(0.1).item():
        selection.drag("location", [x, moved, z])
    assert arm.props["Lcl Translation"] == (0.1234567890123, 0.1, 3) and len(document.steps) == 2
    selection.drag("location", [0.123457, y, z])  # as Esc does, and Tab
    assert dumps(document) == before and len(document.steps) == 1
    for now in 10, 20:
        monkeypatch.setattr(dragging.time, "monotonic", lambda now=now: now)
        selection.drag("location", [x, now, z])
    assert len(document.steps) == 3


def test_editing_a_default_leaves_the_template_alone(shown):
    document, selection = shown.document, select(shown, "Objects/Model[Arm]")
    template = [node.values[4:] for node in document.find_all("Definitions/**/P")]
    selection.drag("scale", [2, 1, 1])
    selection.property_name = "RotationOrder"
    (field,) = selection.prepare_fields(shown.clock, selection.properties.get().named("RotationOrder"))
    with pytest.raises(FbxError, match="not a number"):
        selection.edit_fields(lambda node: fields.enter(node, field.position, "five"))
    selection.edit_fields(lambda node: fields.enter(node, field.position, "5"))
    assert [node.values[4:] for node in document.find_all("Objects/Model[Arm]/*/P")] == [[2, 1, 1], [5]]
    assert [node.values[4:] for node in document.find_all("Definitions/**/P")] == template
    assert len(document.steps) == 2 and not record(document).left_out


def test_a_materials_color_and_opacity(shown):
    selection, material = select(shown, "Objects/Material"), shown.document.scene.materials[0]
    _, green, blue = selection.numbers("color")
    selection.drag("color", [0.5, green, blue])
    selection.drag("opacity", [0.25])
    assert (material.color, material.opacity, len(shown.document.steps)) == ((0.5, 0.3, 0.1), 0.25, 2)
    (row,) = selection.details.get().textures
    assert (row.slot, row.file_name, row.status, row.image) == ("Color", "checker.png", "Embedded", robot.checker_png())


def test_a_value_says_what_overrides_it(shown):
    document = shown.document
    assert select(shown, "Objects/Material").details.get().overrides == {
        "color": ("A texture overrides it", "TEXTURE", document.find("Objects/Texture"))
    }
    track = document.find("Objects/AnimationCurveNode")
    assert select(shown, "Objects/Model[Arm]").details.get().overrides == {
        "rotation": ("A curve overrides it", "FCURVE", track)
    }
    assert [row.name for row in shown.selection.properties.get().rows if row.override] == ["Lcl Rotation"]
    # A track without curves matters only where it holds another value.
    document.scene.disconnect(*map(document.scene.object_of, (document.find("Objects/AnimationCurve"), track)))
    assert not select(shown, "Objects/Model[Arm]").details.get().overrides
    document.scene.object_of(track).props["d|X"] = 90.0
    assert "rotation" in select(shown, "Objects/Model[Arm]").details.get().overrides


def test_properties_are_searched_and_no_number_is_cut(shown):
    shown.document.scene.find("Robot").props["Lcl Translation"] = 123.456789, -0.000012345, 5
    listed = select(shown, "Objects/Model[Robot]").properties.get()
    assert [(row.name, row.is_inherited) for row in listed.matching("ROT")] == [
        ("RotationOrder", True),
        ("Lcl Rotation", True),
    ]
    (row,) = listed.matching("location")
    assert [row.value_text(shown.clock, lambda text, room=room: len(text) <= room) for room in (30, 18, 8)] == [
        "123.4568, -1.2345e-05, 5",
        "123, -1.23e-05, 5",
        "…",
    ]


@pytest.mark.parametrize("version", [6100, 7400])
def test_keys_are_frames_and_values(write, version):
    document = loads(write(robot.robot()))
    if version < 7000:
        document = loads(write(studio(version), version))
        keys = f"0,0,L,{robot.SECOND},45.5,L,{2 * robot.SECOND},0,L"
        document.find("Takes/Take[Walk]/Model/Channel").add_text(
            f'Channel: "R" {{\nChannel: "X" {{\nKeyCount: 3\nKey: {keys}\n}}\n}}'
        )
    file = opened(dumps(document))
    selection, clock = select(file, "**/Channel[X]" if version < 7000 else "Objects/AnimationCurve"), file.clock
    animation, channel = selection.animation.get(), selection.channel
    assert selection.kind == "curves" and animation.title.endswith(" Rotation") and channel.name == "X"
    assert animation.takes == [("Walk" if version < 7000 else "Wave", animation.track)]
    curves.enter_key_time(channel.curve, 1, "12.5", clock)
    curves.enter_key_value(channel.curve, 1, "0.1")
    for enter, text in ("time", "48"), ("time", "1e30"), ("value", "nan"), ("value", "1e39"), ("value", "1,5"):
        with pytest.raises(FbxError):
            curves.enter_key_time(channel.curve, 1, text, clock) if enter == "time" else curves.enter_key_value(
                channel.curve, 1, text
            )
    assert action_title(file.document.steps[-1]) == f"Set Key: {animation.title}"
    reread = curves.animation_at(loads(dumps(file.document)).find(selection.node.path)).channels[0].keys
    assert [curves.key_texts(reread, at, clock) for at in range(3)] == [("0", "0"), ("12.5", "0.1"), ("48", "0")]


def test_the_graph_follows_the_curve_and_misses_no_spike():
    def line_heights(values):
        drawn = graph.graph_of(Keys.linear(1000, np.arange(len(values)), values), "Y", slice(0))
        is_line = drawn.pixels[..., 1] > drawn.pixels[..., 0] + 0.15
        return drawn, [np.flatnonzero(column) for column in is_line.T if column.any()]

    drawn, ramp = line_heights(np.linspace(-1, 3, 500))
    assert (drawn.lowest, drawn.highest) == (-1, 3)
    assert np.allclose([rows.mean() for rows in ramp], np.linspace(6, graph.HEIGHT - 6, len(ramp)), atol=1.5)
    _, spike = line_heights(np.arange(5000) == 2501)
    assert sum(rows.max() > graph.HEIGHT - 10 for rows in spike) in (1, 2)
    _, noise = line_heights(100 + np.arange(500) % 2 * 1e-5)
    assert max(map(len, noise)) <= 4
    assert line_heights([7.0])[0].highest == 7


@pytest.mark.parametrize("version", [6100, 7400])
def test_choosing_an_image(write, tmp_path, version):
    (tmp_path / "hero.fbx").write_bytes(write(studio(version), version))
    (tmp_path / "néw").mkdir()
    for name, side in ("a", 8), ("b", 16):
        (tmp_path / f"néw/{name}.png").write_bytes(robot.checker_png(side))
    document = load(tmp_path / "hero.fbx")
    with pytest.raises(FbxError, match="no image"):
        choose_image(document.find("Objects/Texture[skin]"), str(tmp_path / "hero.fbx"))
    choose_image(document.find("Objects/Texture[skin]"), str(tmp_path / "néw/a.png"))
    choose_image(document.find("Objects/Video[bumps]"), str(tmp_path / "néw/b.png"))
    document.save()
    saved = load(tmp_path / "hero.fbx")
    assert [(one.relative_path, one.status) for one in textures(saved)] == [
        ("néw/a.png", "embedded"),
        ("néw/b.png", "found"),
    ]
    assert saved.find("**/Content").values == [robot.checker_png(8)] and len(document.steps) == 2


def test_choosing_an_image_leaves_other_textures_theirs(write, tmp_path):
    (tmp_path / "hero.fbx").write_bytes(write(studio()))
    (tmp_path / "a.png").write_bytes(robot.checker_png(8))
    document = load(tmp_path / "hero.fbx")
    skin, bumps = document.scene.media
    for medium in skin, bumps:
        medium.set_paths("maps/both.png", "maps/both.png")
    bare = document.scene.create("Texture", "bare")
    for node in skin.holder.node, bare.node:
        choose_image(node, str(tmp_path / "a.png"))
    rows = Selection(document.find("Objects/Material"), Jobs()).details.get().textures
    assert [row.image for row in rows] == [robot.checker_png(8), robot.checker_png()]
    assert [one.path for one in textures(document)] == ["a.png", "maps/both.png", "a.png"]


def test_every_editor_reads_the_objects_of_real_files(corpus):
    rows, kinds = [row for row in corpus if row["status"] == "ok"], set()
    for row in rows if os.environ.get("FBX_RAW_SPREAD") else rows[::12]:
        document = load(row["path"])
        nodes = [one.node for one in document.scene.objects()] + document.find_all("Takes/Take/*/*/Channel")
        for node in nodes[:: len(nodes) // 40 + 1]:
            selection = Selection(node, Jobs())
            kinds.add(kind := selection.kind)
            shown = {"curves": selection.animation, "values": selection.editor}.get(kind, selection.details)
            for deferred in shown, selection.properties:
                assert deferred.get(), (row["file"], node, deferred.problem)
            if (channel := selection.channel) and channel.keys.ticks.size:
                assert np.isfinite(selection.graph(channel).pixels).all()
        assert not document.modified
    assert kinds >= {"model", "mesh", "material", "texture", "curves", "values"}


def test_an_old_files_textures_feed_what_they_do_once_it_is_upgraded(corpus):
    def slots(document):
        return {material.name: sorted(material.textures) for material in document.scene.materials}

    names = ("maya_textured_cube_6100_binary.fbx", "maya_shared_textures_6100_ascii.fbx")
    documents = [load(row["path"]) for row in corpus if row["path"].name in names]
    assert len(documents) == len(names)
    for document in documents:
        before = slots(document)
        convert(document, version=7400)
        assert before == slots(loads(dumps(document))) and any(before.values())
