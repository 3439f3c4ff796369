import builder
import numpy as np
import pytest
from programs import read_with_ufbx

from fbx_raw import FbxError, dumps, fix, info, loads, repair

Y_UP, Z_UP = (1, 1, 2, 1, 0, 1), (2, 1, 1, -1, 0, 1)
DIRECTIONS = {sign + letter: int(sign + "1") * np.eye(3)[axis] for axis, letter in enumerate("XYZ") for sign in "+-"}


def axes_of(document):
    return tuple(document.find(f"**/GlobalSettings/*/*[{name}]").values[-1] for name in builder.AXIS_NAMES)


@pytest.mark.parametrize("version", [6100, 7400])
@pytest.mark.parametrize(
    ("before", "options", "after"),
    [
        (Y_UP, {"up": "Z"}, Z_UP),
        (Z_UP, {"up": " +y"}, Y_UP),
        (Y_UP, {"up": "-Z"}, (2, -1, 1, 1, 0, 1)),
        ((2, 1, 0, 1, 1, 1), {"up": "Z"}, (2, 1, 0, 1, 1, 1)),
        ((2, 1, 0, 1, 1, -1), {"up": "Z"}, (2, 1, 0, 1, 1, 1)),
        ((2, 1, 2, 1, 0, 1), {"up": "Z"}, Z_UP),
        (Z_UP, {"front": "-X"}, (2, 1, 0, -1, 1, -1)),
        ((2, 1, 2, 1, 0, 1), {"front": "Y"}, (2, 1, 1, 1, 0, -1)),
        ((2, 1, 2, 1, 0, 1), {"fps": 24}, (2, 1, 2, 1, 0, 1)),
    ],
)
def test_only_the_axis_values_change(write, version, before, options, after):
    document = loads(write(builder.scene(version, before), version))
    fix(document, **options)
    assert dumps(document) == write(builder.scene(version, after), version)


def test_every_frame_is_right_handed(doc):
    for up, up_vector in DIRECTIONS.items():
        for front, front_vector in DIRECTIONS.items():
            if up[1] != front[1]:
                fix(doc, up=up, front=front)
                axes = axes_of(doc)
                stated = [sign * np.eye(3)[axis] for axis, sign in zip(axes[::2], axes[1::2], strict=True)]
                assert np.array_equal(stated, [up_vector, front_vector, np.cross(up_vector, front_vector)])


@pytest.mark.parametrize(
    ("unit", "size"), [("m", 100), ("Metres", 100), ("inch", 2.54), ("FEET", 30.48), ("0.5", 0.5), (7, 7)]
)
def test_units(doc, unit, size):
    (change,) = fix(doc, unit=unit)
    assert (change.path, change.new[4], change.node.types) == (
        "GlobalSettings/Properties70/P[UnitScaleFactor]",
        size,
        "SSSSD",
    )


@pytest.mark.parametrize(
    ("fps", "mode", "custom"), [(30, 6, -1), ("29.97", 9, -1), (24000 / 1001, 13, -1), (12.5, 14, 12.5)]
)
def test_frame_rates(doc, fps, mode, custom):
    fix(doc, fps=fps)
    assert [doc.find(f"**/P[{name}]").values[4] for name in ("TimeMode", "CustomFrameRate")] == [mode, custom]
    assert info(doc).fps == pytest.approx(float(fps), abs=1e-3)


def test_drop_frame_timecode_is_kept(doc):
    doc.find("**/P[TimeMode]").values[4] = 8
    assert fix(doc, fps=29.97) == []


def test_made_in_fills_in_what_is_not_given(doc):
    fix(doc, made_in="3ds Max")
    assert (axes_of(doc), info(doc).unit) == (Z_UP, 2.54)
    fix(doc, made_in="maya", unit="m")
    assert (axes_of(doc), info(doc).unit) == (Y_UP, 100)
    doc.undo()
    assert (axes_of(doc), info(doc).unit) == (Z_UP, 2.54)


@pytest.mark.parametrize("version", [6100, 7400])
@pytest.mark.parametrize("lacking", [{"axes": ()}, {"with_settings": False}])
def test_what_is_missing_is_added(write, version, lacking, tmp_path):
    document = loads(write(builder.scene(version, **lacking), version))
    assert info(document).axes == "not stated"
    with pytest.raises(FbxError, match="states no up axis"):
        fix(document, front="X")
    fix(document, up="Z", unit="m", fps=12.5)
    document.save(tmp_path / "fixed.fbx")
    assert axes_of(loads(dumps(document))) == Z_UP
    assert document.find("GlobalSettings" if version >= 7000 else "Objects/GlobalSettings")
    (read,) = read_with_ufbx([tmp_path / "fixed.fbx"], tmp_path)
    assert (read["axes"], read["meters"], read["fps"]) == (["+Z", "-Y", "+X"], 1, 12.5)


def test_an_entry_that_is_stated_twice_is_left_once(doc):
    doc.find("GlobalSettings/Properties70").add("P", ["UnitScaleFactor", "double", "Number", "", 5])
    fix(doc, unit="m")
    assert [node.values[4] for node in doc.find_all("**/P[UnitScaleFactor]")] == [100]


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({}, "say what to fix"),
        ({"up": "W"}, "not an axis"),
        ({"up": "Z", "front": "-Z"}, "same axis"),
        ({"unit": "m", "front": "Y"}, "give the up axis"),
        ({"unit": "2,54"}, "decimal point"),
        ({"unit": 0}, "not a unit"),
        ({"unit": "nan"}, "not a unit"),
        ({"fps": -1}, "not a frame rate"),
        ({"made_in": "Unity"}, "engine"),
        ({"made_in": "paint"}, "not a known program"),
    ],
)
def test_bad_options_change_nothing(doc, options, cause):
    with pytest.raises(FbxError, match=cause):
        fix(doc, **options)
    assert doc.changes == []


def test_a_unit_with_a_decimal_comma_is_not_misread():
    document = loads(builder.to_ascii(builder.scene()).replace(b'"Number", "",1\n', b'"Number", "",2,54\n'))
    with pytest.raises(FbxError, match="decimal commas"):
        info(document)
    repair(document)
    assert info(document).unit == 2.54


def test_a_version_with_no_header_is_refused():
    with pytest.raises(FbxError, match="version 5800 has no header"):
        fix(loads(builder.to_ascii(builder.header(5800), 5800)), up="Z")
