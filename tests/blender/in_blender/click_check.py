"""Arguments: a file that is cut short, one that is damaged deep inside, and then some that do not suit Unreal."""

import bpy
from bl_ext.user_default.fbx_raw.operators.state import workspace
from driver import ARGUMENTS, FOLDER, Sidebar, pick_in_file_browser, play

CUT, DEEP, *MISFITS = ARGUMENTS


def codes():
    return [finding.code for finding in workspace.active.findings.get()]


def steps():
    sidebar = Sidebar()
    yield from sidebar.show()
    bpy.ops.fbx_raw.open(filepath=str(CUT))
    yield from sidebar.turn_to("Import")
    yield from sidebar.screenshot("damaged")
    yield from sidebar.click(f"choose_finding(index={codes().index('axes')})")
    assert workspace.active.node.path.endswith("P[UpAxis]")
    yield from sidebar.click("repair(salvage=True)")
    yield from sidebar.settle()
    yield from sidebar.click("fbx_raw.save_as", across=0.5)
    yield from pick_in_file_browser(FOLDER / "saved.fbx")

    bpy.ops.fbx_raw.open(filepath=str(DEEP))
    file = workspace.active
    file.go_to(file.document.find("**/Vertices"))
    yield from sidebar.turn_to("Import")
    yield from sidebar.click("repair(salvage=False)")
    yield from sidebar.settle()
    assert file.findings.get().passes and file.node is None
    assert file.document.find("**/Vertices").values[0].size == 108

    for path in MISFITS:
        bpy.ops.fbx_raw.open(filepath=str(path))
        bpy.context.window_manager.fbx_raw.checkup.target = "unreal"
        yield from sidebar.turn_to("Import")
        (finding,) = workspace.active.findings.get()
        yield from sidebar.screenshot(path.stem)
        yield from sidebar.click(f"fbx_raw.{finding.cure.tool}(")
        if finding.cure.asked:
            yield from sidebar.type("Cup")
            yield from sidebar.press("RET")
        yield from sidebar.settle()
        assert finding.code not in codes(), workspace.message


play(steps())
