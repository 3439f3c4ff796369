"""Uses every operator with no window, on the chair at the requested path."""

import sys
import threading
from pathlib import Path

import bpy
from bl_ext.user_default.fbx_raw import fbx_raw
from bl_ext.user_default.fbx_raw.operators.state import workspace
from exchange import answer, request

ADDON = "bl_ext.user_default.fbx_raw"
UNIT = "GlobalSettings/Properties70/P[UnitScaleFactor]"
ops = bpy.ops.fbx_raw
path = Path(request)
copy = path.with_name("cöpy.FBX")
original = path.read_bytes()
scene_objects = set(bpy.data.objects.keys())


def refusal(operator, **options):
    try:
        operator(**options)
    except RuntimeError as error:
        return str(error)
    raise AssertionError("it was not refused")


assert "No FBX file is open" in refusal(ops.save)
assert "cannot be read" in refusal(ops.open, filepath=str(copy))
ops.open(filepath=str(path))
assert "not a number" in refusal(ops.set_value, path=UNIT, value="big")
assert "no value" in refusal(ops.set_value, path="Creator")
assert "path" in refusal(ops.add, text="A: 1")
assert "engine" in refusal(ops.fix, made_in="unity")
# A script that names a file must not edit the active one instead.
assert "filepath" not in ops.fix.get_rna_type().properties

ops.set_value(path=UNIT, value="2.54")
ops.fix(up="Z", fps=12.3)
ops.fix(front="X")
ops.undo()
ops.undo()
ops.redo()
ops.set_value(path="**/Vertices", value="7", at=2)
ops.add(path="Objects/Model/Properties70", text='P: "Health", "int", "Integer", "U",100')
ops.remove(path="Objects/Model/Culling", raw=True)
bpy.ops.wm.read_homefile()
ops.open(filepath=str(path))  # must not drop the edits
assert path.read_bytes() == original
ops.save()
saved = fbx_raw.load(path)
summary = fbx_raw.info(saved)
assert (summary.up, summary.front, summary.unit, summary.fps) == ("+Z", "-Y", 2.54, 12.3), summary
assert saved.find("**/Vertices").values[0][2] == 7
assert saved.find("**/P[Health]").types == "SSSSI"
assert saved.find("Objects/Model/Culling") is None
assert path.with_name(path.name + "~").read_bytes() == original

ops.save_as(filepath=str(copy))
ops.fix(unit="m")
ops.save(backup=False)
assert (fbx_raw.info(fbx_raw.load(copy)).unit, fbx_raw.info(fbx_raw.load(path)).unit) == (100, 2.54)
ops.fix(unit="km")
copy.write_bytes(original)
assert "another program" in refusal(ops.save)
ops.save(force=True)
assert fbx_raw.info(fbx_raw.load(copy)).unit == 100000
ops.close()
assert set(bpy.data.objects.keys()) == scene_objects

ops.open(filepath=str(copy))
assert "object models" in refusal(ops.convert, version=6100)
ops.convert(to="ascii", version=0)
ops.convert(version=7500)
ops.save()
assert copy.read_bytes().startswith(b"; FBX 7.5.0")
ops.save_as(filepath=str(path.with_suffix(".json")), encoding="json", version=7300)
assert fbx_raw.info(fbx_raw.load(path.with_suffix(".json")))[:2] == (7300, "json")
assert ops.diff(filepath=str(copy), tolerance=0.1) == {"FINISHED"}
ops.measure()
ops.bake(preset="unreal")
ops.save()
assert fbx_raw.info(fbx_raw.load(path.with_suffix(".json")))[4:8] == ("+Z", "-Y", "right-handed", 1)
ops.close()

ops.open(filepath=str(path.with_name("old.fbx")))
ops.save_as(filepath=str(upgraded := path.with_name("upgraded.fbx")), encoding="binary", version_choice="7400")
ops.rename(old="Body", new="Torso")
ops.save()
assert fbx_raw.info(fbx_raw.load(upgraded))[:2] == (7400, "binary") and fbx_raw.load(upgraded).scene.find("Torso")
ops.close()

hero, recipe = path.with_name("clips") / "hero.fbx", path.with_name("steps.toml")
ops.open(filepath=str(hero))
ops.textures()
ops.takes()
assert "give the text" in refusal(ops.takes, rename_to="Run")
ops.textures(extract=str(path.with_name("dry")), unembed=True, dry_run=True)
ops.takes(keep="Walk", split=str(path.with_name("dry")), dry_run=True)
ops.scrub(dry_run=True)
assert not path.with_name("dry").exists() and not workspace.active.document.can_undo
assert fbx_raw.dumps(workspace.active.document) == hero.read_bytes()
assert not workspace.active.document.keeps_backups_apart
ops.materials(name="Paint")
ops.materials(name="P*", set="opacity", set_to="0.25", merge=True)
ops.extract(path="Hat", origin="base")
assert [(one.opacity, one.users) for one in fbx_raw.materials(workspace.active.document)] == [(0.25, ["Hat"])]
ops.undo()
ops.undo()
ops.rename(map="unreal", dry_run=True)
assert "either" in refusal(ops.rename, old="Hat", map="unreal")
ops.rename(old="mixamorig:", new="", kind="LimbNode")
ops.takes(drop="Walk", rename="*", rename_to="{file}")
ops.textures(replace="C:/Users", replace_with="D:/art", extract=str(path.parent))
ops.scrub()
ops.save_recipe(filepath=str(recipe))
ops.save_as(filepath=str(path.with_name("hero.fbx")))
ops.close()
before = hero.read_bytes()
ops.apply(recipe=str(recipe), files=str(hero.parent), dry_run=True)
assert hero.read_bytes() == before and path.with_name("skin.png").exists()
ops.apply(recipe=str(recipe), files=str(hero.parent))
assert before != hero.read_bytes() == path.with_name("hero.fbx").read_bytes()
assert "hero.fbx: Step 2 (Edit Takes): no take matches" in refusal(ops.apply, recipe=str(recipe), files=str(hero))

cut = path.with_name("cut.fbx")
cut.write_bytes(before[:-400])
ops.open(filepath=str(cut))
ops.check()
assert "cut short" in refusal(ops.save_as, filepath=str(copy)) and "--salvage" in refusal(ops.repair)
ops.repair(salvage=True)
assert "another name" in refusal(ops.save)
ops.save_as(filepath=str(path.with_name("salvaged.fbx")))
ops.close()

for name in dir(ops):
    described = getattr(ops, name).get_rna_type()
    assert described.description and not described.description.startswith("(undoc"), name

ops.open(filepath=str(path))
ops.fix(unit="ft")
bpy.ops.preferences.addon_disable(module=ADDON)
assert not dir(bpy.ops.fbx_raw) and not hasattr(bpy.types.WindowManager, "fbx_raw")
assert not [name for name in dir(bpy.types) if name.startswith("FBXRAW") or name.startswith("FBX_RAW")]
assert "fbx_raw" not in bpy.context.window_manager and threading.active_count() == 1
bpy.ops.preferences.addon_enable(module=ADDON)
assert "No FBX file is open" in refusal(ops.undo)
ops.open(filepath=str(path))
ops.restore_edits()
ops.save()
assert fbx_raw.info(fbx_raw.load(path)).unit == 30.48
ops.reload()
assert "no unsaved edits" in refusal(ops.restore_edits)
assert "fbx_raw" not in sys.modules
answer("done")
