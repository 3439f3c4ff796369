"""Saving a document's edits as a recipe."""

import pytest

import fbx_raw
from fbx_raw import apply, dumps, load, load_recipe
from fbx_raw.scene.editing.renaming import rename_node
from fbx_raw.tools.apply import recording
from fbx_raw.tools.apply.recording import record, save_recipe

UNIT = "**/GlobalSettings/*/*[UnitScaleFactor]"


def replayed(document, folder):
    """The recipe's steps, once they have given a fresh copy of the file the same bytes."""
    assert save_recipe(document, folder / "steps.toml") == []
    fresh = load(document.path)
    apply(fresh, folder / "steps.toml")
    assert dumps(fresh) == dumps(document)
    return load_recipe(folder / "steps.toml").steps


def test_a_color_is_recorded_whole(hero, tmp_path):
    material = hero.scene.materials[0]
    material.color = 1, 1, 1
    hero.save()
    document = load(hero.path)
    document.scene.materials[0].color = 1, 0, 0
    replayed(document, tmp_path)
    material.color = 0.2, 0.2, 0.2
    apply(hero, tmp_path / "steps.toml")
    assert material.color == (1, 0, 0)


def test_several_objects_that_go_at_once_are_a_step_each(hero, tmp_path):
    hero.scene.delete([hero.scene.find("Hat", "Model"), hero.scene.materials[0]])
    assert [name for name, _ in replayed(hero, tmp_path)] == ["remove", "remove"]


@pytest.mark.parametrize("fails", [False, True])
def test_recording_leaves_the_document_alone(hero, monkeypatch, fails):
    hero.find("Objects/Model[Hat]").add("Culling", ["CullingOn"])
    fbx_raw.set_value(hero, UNIT, 100)
    fbx_raw.rename(hero, "Hat", "Cap")
    fbx_raw.scrub(hero)
    hero.undo()
    before = hero.revision, list(hero.steps), dumps(hero)
    if fails:
        monkeypatch.setattr(recording, "write_fragment", lambda *_: 1 / 0)
        with pytest.raises(ZeroDivisionError):
            record(hero)
    else:
        assert record(hero).text.count("[[step]]") == 3
    assert (hero.revision, hero.steps, dumps(hero)) == before
    assert hero.redo() and not hero.can_redo


@pytest.mark.parametrize("label", ["Remove", "Rename", "Tidy"])
def test_a_block_is_recorded_whole_whatever_its_label(hero, tmp_path, label):
    with hero.edit(label):
        fbx_raw.remove(hero, "Objects/Model[Hat]")
        hero.find(UNIT).values[-1] = 2.54
        hero.scene.delete([hero.scene.find("mixamorig:Spine")])
        rename_node(hero.find("Objects/Model[Body]"), "Torso")
        hero.find("Objects/Texture[bumps]").remove()
        hero.find("Objects/Video[bumps]").remove()
        hero.find("Objects/Model[Torso]").add("Culling", ["CullingOn"]).values[0] = "CullingOff"
    steps = replayed(hero, tmp_path)
    assert [command for command, _ in steps] == ["remove", "set", "remove", "rename", "remove", "remove", "add"]


def test_a_split_is_recorded_in_its_place_though_it_changes_nothing(hero, tmp_path):
    folder = tmp_path / "clips"
    fbx_raw.takes(hero, split=folder, dry_run=True)
    fbx_raw.takes(hero, split=folder)
    fbx_raw.takes(hero, drop="Walk", split=folder)
    fbx_raw.takes(hero, split=folder)
    fbx_raw.rename(hero, "Hat", "Cap")
    fbx_raw.takes(hero, split=folder)
    hero.undo()
    alone = "takes", {"split": folder}
    assert replayed(hero, tmp_path) == [alone, ("takes", {"drop": "Walk", "split": folder}), alone, alone]


def test_an_applied_recipes_split_is_recorded_once(hero, tmp_path):
    recipe = tmp_path / "first.toml"
    recipe.write_bytes(b'version = 1\nstep = [{command = "scrub"}, {command = "takes", split = "clips"}]')
    apply(hero, recipe)
    assert replayed(hero, tmp_path) == load_recipe(recipe).steps


def test_a_property_that_replaced_another_is_one_step(hero, tmp_path):
    holder = hero.find(UNIT).parent
    text = 'P: "TimeMode", "enum", "", "", 6' if hero.version >= 7000 else 'Property: "TimeMode", "enum", "", 6'
    fbx_raw.add(hero, holder.path, text)
    assert [command for command, _ in replayed(hero, tmp_path)] == ["add"]


@pytest.mark.parametrize("value", [1, 100, 5])
def test_setting_a_property_stated_twice_is_recorded_by_name(hero, tmp_path, value):
    unit = hero.find(UNIT)
    unit.parent.add(unit.name, [*unit.values[:-1], 100.0])
    hero.save()
    document = load(hero.path)
    fbx_raw.set_value(document, UNIT, value)
    assert [(command, float(options["value"])) for command, options in replayed(document, tmp_path)] == [("set", value)]


def test_each_tool_in_a_block_is_recorded_as_its_step(hero, tmp_path):
    with hero.edit("All"):
        fbx_raw.repair(hero)
        fbx_raw.fix(hero, fps=30)
        fbx_raw.bake(hero, preset="unreal")
        fbx_raw.scrub(hero)
        fbx_raw.convert(hero, to="ascii" if hero.encoding == "binary" else "binary")
    assert [command for command, _ in replayed(hero, tmp_path)][-4:] == ["fix", "bake", "scrub", "convert"]
