"""Edits saved as a recipe, whose steps are changed and run on a folder. Argument: the studio's file."""

import os

import bpy
from bl_ext.user_default.fbx_raw.operators.recipes import chosen_recipe
from bl_ext.user_default.fbx_raw.operators.state import workspace
from driver import ARGUMENTS, FOLDER, Sidebar, pick_in_file_browser, play, until


def steps():
    sidebar, operators = Sidebar(), bpy.ops.fbx_raw
    yield from sidebar.show()
    operators.open(filepath=str(ARGUMENTS[0]))
    operators.rename(old="mixamorig:", new="")
    operators.takes(drop="Trot")
    operators.scrub()
    operators.fix(unit="m")
    yield from sidebar.turn_to("Edits")
    yield from sidebar.click("fbx_raw.save_recipe")
    yield from pick_in_file_browser(FOLDER / "steps.toml")
    yield from sidebar.turn_to("Recipe")
    yield from sidebar.type_into("recipe.folder", str(FOLDER / "many"), across=0.5)
    yield from sidebar.type_into("recipe.output", str(FOLDER / "ready"), across=0.5)

    def write():
        yield from sidebar.click("dry_run=False", across=0.7)
        yield from sidebar.settle()

    def dry_run():
        yield from sidebar.click("dry_run=True", across=0.3)
        yield from sidebar.settle()

    yield from sidebar.click("dry_run=True", across=0.3)
    yield from until(lambda: workspace.batch and workspace.batch.entries)
    yield from sidebar.press("ESC")
    yield from sidebar.settle()
    assert "not reached" in workspace.batch.batch.summary
    sidebar.assert_all_in_view()

    yield from sidebar.type_into("recipe.folder", str(FOLDER / "clips"), across=0.5)
    yield from sidebar.click("mark_step(step=1", across=0.65)
    yield from sidebar.click("remove_step(step=3", across=0.81)
    assert [step.is_optional for step in chosen_recipe().rows] == [False, True, False]
    yield from write()
    assert workspace.batch.is_dry_run and not (FOLDER / "ready").exists(), "nothing is written before a dry run"
    yield from dry_run()
    assert workspace.batch.batch.summary == "5 files: 4 would change, 0 unchanged, 1 failed"
    yield from sidebar.screenshot("recipe")
    operators.close()
    yield from write()
    assert workspace.batch.batch.summary == "5 files: 4 changed, 0 unchanged, 1 failed"

    yield from sidebar.click("fbx_raw.open(")
    windows = bpy.context.window_manager.windows
    yield from until(lambda: len(windows) > 1)
    assert os.path.samefile(windows[1].screen.areas[0].spaces.active.params.directory, ARGUMENTS[0].parent)


play(steps())
