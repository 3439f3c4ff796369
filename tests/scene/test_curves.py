"""Curves of both versions, against values that were worked out by hand."""

import builder
import numpy as np
import pytest
from builder import N, block, leaf
from robot import SECOND

from fbx_raw import FbxError, dumps, loads
from fbx_raw.scene.animation.curves import Curve
from fbx_raw.scene.animation.keys import Extrapolation, Keys

LINEAR, USER, AUTO, TCB = 0x104, 0x408, 0x108, 0x208
WEIGHTED = USER | 0x3000000


def weights(right, next_left):
    return np.array([right, next_left], np.uint16).view(np.float32)[0]


def ends(before="C", after="C", cycles=-1):
    return [
        block(f"{name}-Extrapolation", leaf("Type", "C", mode), leaf("Repetition", "I", cycles))
        for name, mode in (("Pre", before), ("Post", after))
    ]


def curve_of(seconds, values, flags=LINEAR, slots=(0, 0, 0, 0), more=(), **replaced):
    """One attribute for all keys, or one for each."""
    flags, slots = np.ravel(flags), np.reshape(slots, (-1, 4))
    count = max(len(flags), len(slots))
    arrays = {
        "KeyTime": ("l", [round(time * SECOND) for time in seconds]),
        "KeyValueFloat": ("f", values),
        "KeyAttrFlags": ("i", np.broadcast_to(flags, count)),
        "KeyAttrDataFloat": ("f", np.broadcast_to(slots, (count, 4)).ravel()),
        "KeyAttrRefCount": ("i", [len(values) // count] * count),
    }
    children = [leaf("Default", "D", 7.0), *(leaf(name, *array) for name, array in (arrays | replaced).items()), *more]
    objects = block("Objects", N("AnimationCurve", "LOS", (1, "AnimCurve::", ""), children))
    return Curve(loads(builder.to_binary([*builder.header(), objects])).find("Objects/*"), SECOND)


def listed_curve(*keys, more=""):
    text = ", ".join(f"{seconds * SECOND},{rest}" for seconds, rest in enumerate(keys))
    document = loads(f'; FBX 6.1.0\nTakes: {{\nChannel: "X" {{\nKey: {text}\n{more}\n}}\n}}\n'.encode())
    return Curve(document.find("Takes/Channel"), SECOND)


def slopes_at(curve, seconds, step=1e-6):
    before, at, after = curve.at([seconds - step, seconds, seconds + step])
    return pytest.approx([(at - before) / step, (after - at) / step], abs=2e-3, rel=1e-4)


def test_a_curve_lists_its_keys_and_takes_a_number_or_any_array():
    curve = curve_of([0, 1, 3], [0, 10, 20])
    assert (curve.times.tolist(), curve.ticks.tolist()) == ([0, 1, 3], [0, SECOND, 3 * SECOND])
    assert curve.values.tolist() == [0, 10, 20]
    assert curve.at(2) == 15 and type(curve.at(2)) is float
    assert curve.at(np.array([[-1, 0.5], [3, 9]])).tolist() == [[0, 5], [20, 20]]
    assert curve.at([]).shape == (0,)


def test_one_key_holds_everywhere_and_no_key_gives_the_default():
    assert curve_of([1], [4], AUTO, more=ends("K", "A")).at([0, 1, 2]).tolist() == [4, 4, 4]
    assert curve_of([], []).at(1) == 7


@pytest.mark.parametrize(("flags", "expected"), [(0x2, [1, 1, 2, 2, 4]), (0x102, [1, 2, 2, 4, 4])])
def test_constant_keys_step_at_their_own_times(flags, expected):
    assert curve_of([0, 0.3, 0.6], [1, 2, 4], flags).at([0, 0.1, 0.1 * 3, 0.5, 0.6]).tolist() == expected


def test_two_keys_at_one_time_are_a_jump():
    for flags in LINEAR, AUTO:
        assert curve_of([0, 1, 1, 2], [0, 1, 5, 6], flags).at([0.5, 1, 1.5]) == pytest.approx([0.5, 5, 5.5])


def test_user_slopes_are_per_second():
    # The cube of the time, and then a straight line.
    curve = curve_of([0, 2, 3], [0, 8, 0], [USER, LINEAR, LINEAR], (0, 12, 0, 0))
    assert curve.at([0.5, 1, 1.5, 2.25]) == pytest.approx([0.125, 1, 3.375, 6])


def test_weights_stretch_the_tangents():
    # With both at full length, the time is 3p - 6p² + 4p³ and the value 3p² - 2p³.
    curve = curve_of([0, 1], [0, 1], WEIGHTED, (0, 0, weights(9999, 9999), 0))
    assert curve.at([0, 0.4375, 0.5625, 1]) == pytest.approx([0, 0.15625, 0.84375, 1])
    assert curve_of([0, 1], [0, 1], USER, (0, 0, weights(9999, 9999), 0)).at(0.25) == pytest.approx(0.15625)


@pytest.mark.parametrize(
    ("values", "flags", "bias", "slope"),
    [
        ([0, 6, 9], AUTO | 0x2000, 50, 3),  # from neighbour to neighbour, whatever the bias
        ([0, 6, 9], AUTO, 0, 3.75),
        ([0, 6, 9], AUTO, 100, 1.5),
        ([0, 6, 9], AUTO, -50, 4.875),
        ([0, 6, 9], AUTO, 700, 3.75 - 7 * 2.25 - 160),
        ([0, 6, 6], AUTO | 0x1000, 0, 0),
        ([0, 6, 9], AUTO | 0x1000, 0, 3.75),
        ([0, 6, 5], AUTO | 0x6000, 0, 0),
        ([0, 6, 7], AUTO | 0x6000, 0, 1.5),
    ],
)
def test_automatic_slopes(values, flags, bias, slope):
    curve = curve_of([0, 1, 3], values, flags, [(0, -bias, 0, 0), (bias, 0, 0, 0), (0, 0, 0, 0)])
    assert slopes_at(curve, 1) == [slope, slope]


def test_an_automatic_end_follows_its_chord_unless_it_may_not_overshoot():
    assert curve_of([0, 1], [0, 4], AUTO).at(0.25) == pytest.approx(1)
    assert curve_of([0, 1], [0, 4], AUTO | 0x6000).at(0.25) == pytest.approx(0.625)


@pytest.mark.parametrize(
    ("tcb", "slopes"), [((0, 0, 0), [4, 4]), ((0.5, 0, 0), [2, 2]), ((0, -1, 0), [6, 2]), ((0, 0, 1), [6, 6])]
)
def test_tension_continuity_and_bias(tcb, slopes):
    assert slopes_at(curve_of([0, 1, 2], [0, 6, 8], TCB, (*tcb, 0)), 1) == slopes


@pytest.mark.parametrize(
    ("mode", "cycles", "expected"),
    [
        ("C", -1, [1, 1, 5, 5]),
        ("K", -1, [-4, 0, 6, 10]),
        ("R", -1, [4, 4, 2, 2]),
        ("R", 1, [1, 4, 2, 5]),
        ("R", 0, [1, 1, 5, 5]),
        ("M", -1, [4, 2, 4, 2]),
        ("M", 1, [5, 2, 4, 1]),
        ("A", -1, [-4, 0, 6, 10]),
        ("A", 1, [-3, 0, 6, 9]),
    ],
)
def test_extrapolation(mode, cycles, expected):
    curve = curve_of([1, 2], [1, 5], more=ends(mode, mode, cycles))
    assert curve.at([-0.25, 0.75, 2.25, 3.25]) == pytest.approx(expected)


def test_the_keys_of_version_6():
    after = "Post-Extrapolation: {\nType: R\nRepetition: -1\n}"
    curve = listed_curve("0,L", "2,C,s", "3,C,n", "0,U,s,0,3,n", "1,U,b,0,0,a,1,1", "2,U,a,n", "6,U,a,n", more=after)
    assert (curve.times.tolist(), curve.values.tolist()) == ([0, 1, 2, 3, 4, 5, 6], [0, 2, 3, 0, 1, 2, 6])
    assert curve.at([0.5, 1.5, 2.5, 3.5, 6.5]) == pytest.approx([1, 2, 0, 0.125, 1])
    assert listed_curve("0,U,s,0,0,a,1,1", "1,L").at(0.4375) == pytest.approx(0.15625)
    assert slopes_at(listed_curve("0,U,a,n", "2,U,a,n", "6,U,a,n"), 1) == [3, 3]


@pytest.mark.parametrize(
    "make",
    [
        lambda: curve_of([0, 1, 3], [0, 6, 9], AUTO, (700, -700, 0, 0), ends("M", "K")),
        lambda: curve_of([0, 1, 3], [0, 6, 9], [TCB, USER, 0x2], (0.5, 0.25, 0, 0)),
        lambda: listed_curve("0,L", "2,U,s,4,3,r,0.5", "1,U,a,n", "5,C,s"),
    ],
)
def test_scaling_multiplies_the_value_at_all_times(make):
    curve, times = make(), np.linspace(-1, 4, 41)
    before = curve.at(times)
    curve.scale(-2.5)
    assert curve.at(times) == pytest.approx(before * -2.5, rel=1e-5)


def test_keys_that_are_written_back_give_the_same_curve_and_can_be_undone():
    slots = [(20, 5, weights(2000, 7000), 0), (0.5, 0.2, 0.1, 0), (1, 2, 0, 0), (0, 0, 0, 0), (0, 0, 0, 0)]
    source = curve_of([0, 1, 3, 4, 5], [0, 6, 9, 2, 3], [AUTO | 0x3000000, TCB, 0x102, LINEAR, USER], slots, ends("A"))
    target, times = curve_of([0], [0]), np.linspace(-6, 6, 97)
    document = target.node.document
    before = dumps(document)
    target.keys = source.keys
    assert Curve(loads(dumps(document)).find("Objects/*"), SECOND).at(times) == pytest.approx(
        source.at(times), abs=1e-5
    )
    assert target.keys.before == Extrapolation("A")
    document.undo()
    assert dumps(document) == before and target.at(2) == 0


def test_new_keys_get_the_tick_rate_of_their_file_and_share_an_attribute():
    curve = curve_of([0], [0])
    curve.keys = Keys.linear(1000, [0, 0.5, 2], [1, 2, 5])
    assert (curve.ticks.tolist(), curve.at(1)) == ([0, SECOND // 2, 2 * SECOND], 3)
    assert [curve.node.find(name).values[0].tolist() for name in ("KeyAttrFlags", "KeyAttrRefCount")] == [[LINEAR], [3]]


@pytest.mark.parametrize(
    ("curve", "cause"),
    [
        (curve_of([0, 1], [0, 1, 2]), "times do not fit"),
        (curve_of([1, 0], [0, 1]), "not in the order"),
        (curve_of([0, 1], [0, 1], KeyAttrRefCount=("i", [1])), "attributes do not fit"),
        (curve_of([0, 1], [0, 1], KeyAttrDataFloat=("f", [1])), "attributes do not fit"),
        (curve_of([0, 1], [0, 1], KeyAttrFlags=("d", [4])), "attributes do not fit"),
        (curve_of([0, 1], [0, 1], KeyTime=("S", "soon")), "should be an array"),
        (curve_of([0, 1], [0, 1], KeyTime=("d", [0, 0.5])), "whole numbers"),
        (listed_curve("x,L"), "time and its value"),
        (listed_curve("0,U,s,0,0,a,1"), "lacks the numbers"),
    ],
)
def test_bad_keys_are_refused(curve, cause):
    with pytest.raises(FbxError, match=cause):
        curve.at(0.5)


@pytest.mark.parametrize("seconds", ["1", None, np.nan, [[1], [1, 2]]])
def test_bad_times_are_refused(seconds):
    with pytest.raises(FbxError, match="finite number"):
        curve_of([0, 1], [0, 1]).at(seconds)
