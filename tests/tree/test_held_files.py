"""Saving while a scanner or an engine has the file open. Only Windows minds; elsewhere its refusal is mimicked."""

import errno
import os
import sys
from contextlib import ExitStack

import pytest

from fbx_raw import FbxError, dumps, fix, load, loads
from fbx_raw.tree.saving import files


@pytest.fixture
def hold(monkeypatch):
    """Holds a file until so many pauses have been waited out."""

    def hold(path, pauses):
        def refusing(source, target):
            if os.fspath(target) == os.fspath(path) and len(waited) != pauses:
                raise PermissionError(errno.EACCES, "Access is denied")
            replace(source, target)

        def pause(seconds):
            waited.append(seconds)
            if len(waited) == pauses:
                held.close()

        if sys.platform == "win32":
            held.enter_context(open(path, "rb"))  # noqa: SIM115
        else:
            monkeypatch.setattr(os, "replace", refusing)
        monkeypatch.setattr(files.time, "sleep", pause)
        return waited

    waited, replace = [], os.replace
    with ExitStack() as held:
        yield hold


@pytest.fixture
def edited(file):
    document = load(file)
    fix(document, unit="m")
    return document


def test_a_save_waits_for_a_file_that_is_held_for_a_moment(file, edited, hold):
    original = file.read_bytes()
    waited = hold(file, 3)
    edited.save()
    assert len(waited) == 3
    assert {path.name: path.read_bytes() for path in file.parent.iterdir()} == {
        file.name: dumps(edited),
        f"{file.name}~": original,
    }


@pytest.mark.parametrize("is_own", [True, False])
def test_a_file_that_stays_held_is_named_and_nothing_is_left(file, edited, hold, is_own):
    original = file.read_bytes()
    if not is_own:
        fix(edited := loads(original), unit="m")
    waited = hold(file, None)
    with pytest.raises(FbxError, match="another program has it open"):
        edited.save(file)
    assert 1 < sum(waited) < 5
    assert list(file.parent.iterdir()) == [file] and file.read_bytes() == original and file.stat().st_nlink == 1
    assert edited.modified and edited.backup is None


def test_a_file_that_is_taken_hold_of_in_the_middle_gets_no_backup(file, edited, hold, monkeypatch):
    def link_and_hold(*paths):
        link(*paths)
        hold(file, None)

    link = os.link
    monkeypatch.setattr(os, "link", link_and_hold)
    with pytest.raises(FbxError, match="another program has it open"):
        edited.save()
    assert list(file.parent.glob("*~")) == []
