import os
import stat
import sys
import weakref

import builder
import pytest

from fbx_raw import FbxError, dumps, fix, info, load, loads

posix_only = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX modes, links and pipes")


def edited(path, unit="m"):
    document = load(path)
    fix(document, unit=unit)
    return document


def listing(file):
    return {path.name.removeprefix(file.name): path.read_bytes() for path in file.parent.iterdir()}


def test_one_document_makes_one_backup_and_none_is_replaced(file):
    original = file.read_bytes()
    document = edited(file)
    node = document.find("Creator")
    document.save()
    node.values[0] = "Another length"
    document.save()
    second = file.read_bytes()
    assert listing(file) == {"": dumps(document), "~": original} and not document.modified
    later = edited(file, "km")
    later.save()
    edited(file, "mm").save(backup=False)
    assert listing(file).keys() == {"", "~", ".2~"}
    assert (listing(file)["~"], later.backup.read_bytes()) == (original, second)


def test_undo_reaches_back_past_a_save(file):
    original = file.read_bytes()
    document = edited(file)
    document.save()
    document.undo()
    assert document.modified
    document.save()
    assert file.read_bytes() == original


def test_saving_no_edits_leaves_the_file_alone(file):
    before = file.stat()
    load(file).save()
    assert (file.stat().st_mtime_ns, list(listing(file))) == (before.st_mtime_ns, [""])


def test_a_copy_replaces_its_target_and_the_document_stays(file):
    original, other = file.read_bytes(), file.with_name(file.name + ".copy")
    other.write_bytes(b"old")
    document = edited(file)
    document.save(other)
    assert listing(file) == {"": original, ".copy": dumps(document)} and document.modified and document.path == file
    document.save_as(other)
    assert document.path == other and not document.modified


def test_the_own_file_under_another_spelling_is_saved_in_place(file, monkeypatch):
    monkeypatch.chdir(file.parent)
    document = edited(file.name)
    monkeypatch.chdir(file.parent.parent)
    document.save(os.path.join(file.parent.name, ".", file.name))
    assert listing(file).keys() == {"", "~"}


@pytest.mark.parametrize("change", ["same size and time", "cut", "longer", "deleted"])
def test_a_file_that_another_program_changed_is_refused(file, change):
    document, before = edited(file), file.stat()
    data = file.read_bytes()
    foreign = {"cut": data[:100], "longer": data + b"\n"}.get(change, data.replace(b"Fixture", b"Foreign"))
    file.write_bytes(foreign)
    os.utime(file, ns=(before.st_atime_ns, before.st_mtime_ns))
    if change == "deleted":
        file.unlink()
    left = listing(file)
    with pytest.raises(FbxError, match="another program"):
        document.save()
    assert listing(file) == left
    document.save(force=True)
    assert listing(file) == {"": dumps(document)} | ({} if change == "deleted" else {"~": foreign})


def test_a_file_that_was_only_touched_is_saved(file):
    document = edited(file)
    os.utime(file, (1, 1))
    document.save()
    assert info(load(file)).unit == 100


def test_a_read_only_file_is_refused(file):
    document, other = edited(file), load(file)
    file.chmod(0o444)
    left = listing(file)
    other.save_as(file.with_name("other"))
    for save in document.save, lambda: document.save(force=True), lambda: other.save(file):
        with pytest.raises(FbxError, match="read-only"):
            save()
    assert listing(file).keys() - {"other"} == left.keys() and file.read_bytes() == left[""]


@pytest.mark.parametrize("step", ["fsync", "replace"])
def test_a_save_that_fails_leaves_nothing_behind(file, monkeypatch, step):
    def full(*arguments):
        raise OSError(28, "No space left on device")

    document, left = edited(file), listing(file)
    with monkeypatch.context() as patch, pytest.raises(FbxError, match="cannot be saved: No space left"):
        patch.setattr(os, step, full)
        document.save()
    assert listing(file) == left and document.modified
    document.save()
    assert listing(file) == {"": dumps(document), "~": left[""]}


def test_the_backup_is_a_copy_where_there_are_no_hard_links(file, monkeypatch):
    def unsupported(*arguments):
        raise OSError(95, "Operation not supported")

    monkeypatch.setattr(os, "link", unsupported)
    original = file.read_bytes()
    edited(file).save()
    assert listing(file)["~"] == original


@posix_only
def test_saving_keeps_the_mode_and_writes_through_a_symlink(file, tmp_path):
    file.chmod(0o640)
    link = tmp_path / "link.fbx"
    link.symlink_to(file.name)
    edited(link).save()
    assert link.is_symlink() and info(load(file)).unit == 100
    assert [stat.S_IMODE(os.stat(path).st_mode) for path in (file, f"{file}~")] == [0o640, 0o640]


@posix_only
def test_the_backup_does_not_follow_another_name_of_the_file(file, tmp_path):
    original = file.read_bytes()
    os.link(file, tmp_path / "twin")
    edited(file).save()
    (tmp_path / "twin").write_bytes(b"changed")
    assert listing(file)["~"] == original


@posix_only
def test_only_regular_files_are_read_or_replaced(file, tmp_path):
    os.mkfifo(tmp_path / "pipe")
    for path in tmp_path / "pipe", tmp_path:
        for request in load, load(file).save:
            with pytest.raises(FbxError, match="not a file"):
                request(path)


def test_dropped_documents_do_not_pile_up(monkeypatch):
    monkeypatch.setattr("fbx_raw.tree.loading.collector._MOST_UNCOLLECTED_BYTES", 3 << 20)
    data = builder.to_binary([builder.leaf("Content", "R", bytes(1 << 20))])
    documents = [weakref.ref(loads(data)) for _ in range(8)]
    assert sum(document() is not None for document in documents) <= 4
