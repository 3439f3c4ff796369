"""What a command leaves on disk shows no more than the user meant it to."""

import json
import os
import stat
import sys
from pathlib import Path

import pytest
from studio import USER

from fbx_raw import FbxError, dumps, fix, load, scrub
from fbx_raw.cli import main
from fbx_raw.tree.saving.unsaved import apply_edits, unsaved_edits
from fbx_raw.view.recovery import edits_file


def naming_the_user(folder):
    return [path.name for path in folder.rglob("*") if path.is_file() and USER.encode() in path.read_bytes()]


def backups_in(folder):
    return {path.name: path.read_bytes() for path in folder.rglob("*~")}


@pytest.fixture
def versions(hero):
    """Of a file that has been saved twice: the two backups, and the file itself."""
    for unit in "m", "km":
        fix(document := load(hero.path), unit=unit)
        document.save()
    return [Path(f"{hero.path}{ending}").read_bytes() for ending in ("~", ".2~", "")]


def test_after_scrubbing_the_backups_are_in_the_users_own_folder(hero, versions, user_folder, run):
    other = hero.path.with_name("other.fbx~")
    other.write_bytes(b"of another file")
    (entry,) = json.loads(run("scrub", "--json", hero.path))
    assert set(hero.path.parent.iterdir()) == {hero.path, other} and naming_the_user(hero.path.parent) == []
    assert backups_in(user_folder) == dict(zip(["héro.fbx~", "héro.fbx.2~", "héro.fbx.3~"], versions, strict=True))
    kept = Path(entry["backup"])
    assert kept.read_bytes() == versions[-1] and f"moved 2 earlier backups to {kept.parent}" in entry["notes"]
    assert sys.platform == "win32" or stat.S_IMODE(kept.parent.stat().st_mode) == 0o700


def test_the_command_names_the_backups_place(hero, user_folder, capsys):
    main(["scrub", str(hero.path)])
    assert str(*user_folder.rglob("*~")) in capsys.readouterr().err


def test_earlier_backups_are_moved_with_no_new_one_and_with_nothing_to_change(hero, versions, user_folder, run):
    run("scrub", "--no-backup", hero.path)
    assert sorted(backups_in(user_folder).values()) == sorted(versions[:2])
    Path(f"{hero.path}~").write_bytes(versions[2])
    run("scrub", "--dry-run", hero.path)
    assert len(backups_in(user_folder)) == 2
    run("scrub", hero.path)
    assert sorted(backups_in(user_folder).values()) == sorted(versions) and naming_the_user(hero.path.parent) == []


def test_a_document_that_made_a_backup_before_it_was_scrubbed(hero, user_folder):
    original = hero.path.read_bytes()
    fix(hero, unit="m")
    hero.save()
    scrub(hero)
    hero.save()
    assert list(hero.path.parent.iterdir()) == [hero.path] and hero.backup.is_relative_to(user_folder)
    assert backups_in(user_folder)["héro.fbx~"] == original


def test_a_scrub_that_is_recovered_after_a_crash_leaves_no_backup_either(hero):
    scrub(hero)
    stored = b"".join(edits_file.encode(edits_file.StoredEdits("", "", 0, unsaved_edits(hero))))
    apply_edits(reopened := load(hero.path), edits_file.decode(stored).edits, "Restore")
    reopened.save()
    assert list(hero.path.parent.iterdir()) == [hero.path] and hero.path.read_bytes() == dumps(hero)


def test_a_scrub_that_cannot_be_saved_moves_nothing(hero, versions, user_folder):
    scrub(document := load(hero.path))
    hero.path.chmod(0o444)
    with pytest.raises(FbxError, match="read-only"):
        document.save()
    assert not user_folder.exists()
    assert sorted(backups_in(hero.path.parent).values()) == sorted(versions[:2])


@pytest.mark.parametrize("options", [[], ["--no-backup"]])
def test_scrubbed_clips_leave_no_backups_beside_them(hero, user_folder, run, options):
    clips, recipe = hero.path.with_name("clips"), hero.path.with_name("steps.toml")
    run("takes", "--split", clips, hero.path)
    (clips / "héro@Walk.fbx~").write_text(USER)
    recipe.write_text('version = 1\nstep = [{command = "scrub"}, {command = "takes", split = "clips"}]')
    run("apply", recipe, hero.path, *options)
    assert naming_the_user(hero.path.parent) == [] and len(backups_in(user_folder)) == (1 if options else 4)


def test_with_no_backup_to_keep_the_users_folder_is_not_needed(hero, user_folder, run):
    user_folder.write_text("no folder can be made here")
    run("scrub", "-o", hero.path.with_name("copy.fbx"), hero.path)
    run("scrub", "--no-backup", hero.path)
    assert naming_the_user(hero.path.parent) == []


@pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX modes")
@pytest.mark.parametrize(("source", "made"), [(0o600, 0o600), (0o640, 0o640), (0o400, 0o600), (0o444, 0o644)])
def test_copies_clips_and_images_are_no_more_readable_than_their_source(hero, run, monkeypatch, source, made):
    monkeypatch.chdir(hero.path.parent)
    hero.path.chmod(source)
    earlier = os.umask(0o022)
    try:
        Path("old.fbx").write_bytes(b"")
        for name in "old.fbx", "new.fbx":
            run("fix", "--unit", "m", "-o", name, hero.path)
        run("convert", "--to", "json", hero.path)
        run("takes", "--split", "clips", hero.path)
        run("textures", "--extract", "images", hero.path)
        hero.save_as("as.fbx")
    finally:
        os.umask(earlier)
    written = [path for path in Path().rglob("*") if path.is_file() and path.name != "héro.fbx"]
    assert [stat.S_IMODE(path.stat().st_mode) for path in written] == [made] * 7
