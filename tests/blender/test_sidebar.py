"""The real sidebar, in a real window on a virtual screen."""

import shutil
import subprocess

import builder
import numpy as np
import pytest
import robot
from figure import figure
from misfits import planted
from programs import CHAIR, Blender, add_example_tool
from studio import USER, studio
from windows import play, virtual_screen

import fbx_raw
from benchmarks import characters
from fbx_raw.view.workspace import Workspace


@pytest.fixture
def display():
    if not (shutil.which("Xvfb") and shutil.which("import")):
        pytest.skip("install Xvfb and ImageMagick to drive the real sidebar")
    with virtual_screen() as name:
        yield name


def test_the_main_job(blender, display, tmp_path):
    play(blender, display, "click_main_job.py", tmp_path, shutil.copy(CHAIR, tmp_path))

    expected = fbx_raw.load(CHAIR)
    fbx_raw.fix(expected, up="Z", unit="cm")
    expected.find("Creator").values[0] = "Typed here"
    assert (tmp_path / "chair.fbx").read_bytes() == (tmp_path / "copy.fbx").read_bytes() == fbx_raw.dumps(expected)
    assert (tmp_path / "chair.fbx~").read_bytes() == CHAIR.read_bytes()


def test_the_tree_has_the_habits_of_the_outliner(blender, display, tmp_path):
    hero, _ = characters.write_all(tmp_path, 1, seed=1)
    play(blender, display, "click_tree.py", tmp_path, hero)
    part = fbx_raw.load(tmp_path / "part.fbx").scene
    assert part.find("Body").mesh.skins and part.find("Typed")


def test_making_a_file_smaller(blender, display, tmp_path):
    (hero := tmp_path / "hero.fbx").write_bytes(builder.to_binary(studio()))
    fbx_raw.optimize(expected := fbx_raw.load(hero))
    assert fbx_raw.optimize(expected, tolerance="5cm", drop=["tangents", "animation"])
    play(blender, display, "click_optimize.py", tmp_path, hero)
    assert hero.read_bytes() == fbx_raw.dumps(expected)


def test_every_editor_then_a_crash_then_a_quit(blender, display, tmp_path):
    first, second, large = (tmp_path / name for name in ("róbot.fbx", "TWIN.FBX", "large.fbx"))
    first.write_bytes(builder.to_binary(robot.robot()))
    second.write_bytes(builder.to_ascii(robot.robot()))
    large.write_bytes(b"; FBX 7.4.0\nVertices: *9000000 {\na: " + b",".join([b"0.123456789"] * 9_000_000) + b"\n}\n")
    (tmp_path / "broken.png").write_bytes(b"\x89PNG, but no more")
    (tmp_path / "other.png").write_bytes(robot.checker_png(128))
    play(blender, display, "click_editors.py", tmp_path, first, second)

    saved = fbx_raw.load(first)
    scene = saved.scene
    own = {node.values[0]: node.values[4] for node in saved.find_all("Objects/Model[Robot]/Properties70/P")}
    own.pop("Lcl Rotation", None)  # a slow machine can split the drag that was cancelled into several steps
    assert own == {"Lcl Translation": 0.12345678901, "Armed": 1, "RotationOrder": 5, "Weight": 0.1}
    assert [(one.name, one.color, one.opacity) for one in scene.materials] == [("Varnish", (0.8, 0.3, 0.1), 0.25)]
    curve = scene.takes["Wave"].curve(scene.find("Arm"), "Lcl Rotation", "X")
    assert (curve.times.tolist(), curve.values.tolist()) == ([0, 0.5, 2], [0, 90, 0])
    assert saved.find("**/P[LocalStop]").values[4] == 1.5 * robot.SECOND
    vertices = saved.find("**/Vertices").values[0]
    assert vertices[100] == 1e300
    assert np.array_equal(np.loadtxt(tmp_path / "vertices.csv", delimiter=","), vertices.reshape(-1, 3))
    assert (tmp_path / "saved.png").read_bytes() == robot.checker_png(128)
    assert saved.find("**/Content").values == [b"\x89PNG, but no more"]
    assert saved.find("Objects/Model[Arm]/Culling").values == ["CullingOff"]
    assert second.read_bytes() == builder.to_ascii(robot.robot())

    play(blender, display, "click_after_crash.py", tmp_path, second, large)
    workspace = Workspace()
    workspace.set_up(blender.folder / "profile/extensions/.user/user_default/fbx_raw", has_window=False)
    assert workspace.read(str(first)).recovery.offer is None
    assert [str(change) for change in workspace.read(str(large)).recovery.restore()] == [
        "Vertices: [5] 0.123456789 -> 7"
    ]


def test_converting_and_comparing(blender, display, tmp_path):
    (tmp_path / "robot.fbx").write_bytes(builder.to_binary(robot.robot()))
    play(blender, display, "click_compare.py", tmp_path, tmp_path / "robot.fbx")
    assert (tmp_path / "text.fbx").read_bytes().startswith(b"; FBX 7.5.0 project file")


def test_previewing_fixing_and_baking(blender, display, tmp_path):
    play(blender, display, "click_space.py", tmp_path, shutil.copy(CHAIR, tmp_path))
    found = fbx_raw.measure(fbx_raw.load(tmp_path / "chair.fbx"))
    assert (found.up, found.unit, found.size) == ("+Y", 100, pytest.approx((0.4, 0.9, 0.44)))


def test_showing_picking_and_playing_leave_the_users_scene_as_it_was(blender, display, tmp_path):
    (tmp_path / "figure.fbx").write_bytes(figure())
    play(blender, display, "click_viewport.py", tmp_path, tmp_path / "figure.fbx")

    def colors(name):
        """Whether the viewport's middle has much of the crate's green, the selection's orange and a finding's red."""
        crop = ["-crop", "800x650+80+130", "-depth", "8", "rgb:-"]
        pixels = subprocess.run(["convert", tmp_path / f"{name}.png", *crop], capture_output=True, check=True).stdout
        red, green, blue = np.frombuffer(pixels, np.uint8).reshape(-1, 3).T.astype(np.int64)
        kinds = (green > red + 20) & (blue > red), (red > blue + 70) & (green > blue + 30), red > 4 * green + 20
        return [bool(kind.sum() > 1500) for kind in kinds]

    assert colors("shown") == [True, False, False]
    assert colors("selected") == [False, True, False]
    assert colors("lit") == [True, False, True]


def test_textures_takes_and_names(blender, display, tmp_path):
    (tmp_path / "hero.fbx").write_bytes(builder.to_binary(studio()))
    play(blender, display, "click_textures_and_takes.py", tmp_path, tmp_path / "hero.fbx")
    assert (tmp_path / "skin.png").read_bytes() == robot.checker_png()
    hero = fbx_raw.load(tmp_path / "hero.fbx")
    assert hero.find("Objects/Model[Hips]") and USER.encode() not in fbx_raw.dumps(hero)


def test_a_recipe_for_a_folder(blender, display, tmp_path):
    original = builder.to_binary(studio())
    for folder, count in ("clips", 5), ("many", 1000), ("first", 0):
        (tmp_path / folder).mkdir()
        for number in range(count):
            (tmp_path / folder / f"{number:03}.fbx").write_bytes(original if number else b"broken")
    (tmp_path / "first/hero.fbx").write_bytes(original.replace(b"Walk", b"Trot"))
    play(blender, display, "click_folders.py", tmp_path, tmp_path / "first/hero.fbx")
    clip = fbx_raw.load(tmp_path / "ready/004.fbx")
    assert (
        clip.find("Objects/Model[Hips]") and clip.scene.settings.unit == 1 and USER.encode() not in fbx_raw.dumps(clip)
    )
    assert (tmp_path / "clips/004.fbx").read_bytes() == original and len(list((tmp_path / "clips").iterdir())) == 5


def test_a_new_tool_has_a_button_a_dialog_and_an_operator(blender, display, tmp_path):
    profile = shutil.copytree(blender.folder / "profile", tmp_path / "profile")
    add_example_tool(profile / "extensions/user_default/fbx_raw/fbx_raw")
    (tmp_path / "hero.fbx").write_bytes(builder.to_binary(studio()))
    play(Blender(blender.launcher, tmp_path), display, "click_new_tool.py", tmp_path, tmp_path / "hero.fbx")
    scene = fbx_raw.load(tmp_path / "hero.fbx").scene
    assert {material.props["Surface"] for material in scene.materials} == {"wood"}
    assert {(model.props["Team"], "Surface" in model.props) for model in scene.models} == {("red", False)}


def test_checking_repairing_and_salvaging(blender, display, tmp_path):
    document = fbx_raw.loads(builder.to_binary(robot.robot()))
    document.find("**/P[UpAxis]").values[4] = 2
    (tmp_path / "deep.fbx").write_bytes(fbx_raw.dumps(document).replace(b"Verticesd\x6c", b"Verticesd\x60"))
    document.find("**/PolygonVertexIndex").values[0] = [0, 1, -99]
    data = fbx_raw.dumps(document)
    (tmp_path / "cut.fbx").write_bytes(data[:-400])
    unsuited = [planted(key, tmp_path) for key in ("several-roots", "collision-name", "empty-take")]
    (with_two := fbx_raw.load(unsuited[-1])).scene.takes.add("Nothing more", 0, 1)  # one click cures both
    with_two.save()
    play(blender, display, "click_check.py", tmp_path, tmp_path / "cut.fbx", tmp_path / "deep.fbx", *unsuited)
    codes = [one.code for one in fbx_raw.check(fbx_raw.load(tmp_path / "saved.fbx")) if one.severity == "error"]
    assert codes == ["index-range"] and (tmp_path / "cut.fbx").read_bytes() == data[:-400]


def test_every_page_fits_without_scrolling(blender, display, tmp_path):
    (tmp_path / "walker.fbx").write_bytes(figure())
    (tmp_path / "robot.fbx").write_bytes(builder.to_binary(robot.robot()))
    play(blender, display, "take_pictures.py", tmp_path, tmp_path / "walker.fbx", tmp_path / "robot.fbx")
    assert len(list(tmp_path.glob("robot-*.png"))) > 13


def test_six_jobs_take_at_most_six_clicks_each(blender, display, tmp_path):
    hero, clips = characters.write_all(tmp_path, 2, seed=1)
    walker, misfit = tmp_path / "walker.fbx", tmp_path / "misfit.fbx"
    walker.write_bytes(figure())
    document = fbx_raw.load(walker)
    document.find("Definitions/ObjectType[Geometry]").remove()  # the SDK then skips every mesh
    document.save_as(misfit)

    def errors():
        return [one.code for one in fbx_raw.check(fbx_raw.load(misfit), for_="unreal") if one.severity == "error"]

    assert errors()
    play(blender, display, "click_jobs.py", tmp_path, walker, hero, clips / "Clip001.fbx", misfit)
    scene = fbx_raw.load(walker).scene
    assert scene.find("LeftLeg").props["Lcl Translation"][0] == 2.5 and not scene.find("Crate")
    assert fbx_raw.load(hero).scene.takes.names == ["Clip001"]
    assert not errors()
