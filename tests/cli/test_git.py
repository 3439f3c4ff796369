"""What git needs of `dump` and `diff`."""

import io
import os
import subprocess
import sys
import threading

import pytest

from fbx_raw import dumps, fix, load

POINTER = b"version https://git-lfs.github.com/spec/v1\noid sha256:%d\nsize 12\n"


def in_meters(file):
    fix(document := load(file), unit="m")
    return dumps(document)


def test_the_dump_of_a_damaged_file_says_so_and_has_what_survives(run, file):
    data = file.read_bytes()
    file.write_bytes(data[: data.index(b"Connections") + 30])
    text = run("dump", file)
    assert text.startswith("Damaged: ") and "Model Cube" in text and file.name not in text


def test_the_dump_of_what_is_no_fbx_says_so_and_follows_its_bytes(run, file):
    texts = []
    for data in b"", POINTER % 1, POINTER % 2:
        file.write_bytes(data)
        texts.append(run("dump", file))
    assert all(text.startswith("Unreadable: ") for text in texts) and len(set(texts)) == 3
    assert "cannot be read" in run("dump", file.with_name("none.fbx"), status=2)


@pytest.mark.parametrize("is_first", [True, False])
def test_diff_reads_standard_input(run, file, monkeypatch, is_first):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(in_meters(file))))
    said = run("diff", *(("-", file) if is_first else (file, "-")), status=1)
    assert ("UnitScaleFactor 100 -> 1" if is_first else "UnitScaleFactor 1 -> 100") in said


def test_an_edit_takes_no_standard_input(run):
    assert "standard input" in run("fix", "--unit", "m", "-", status=2)


@pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX pipes")
def test_diff_reads_two_pipes(run, file):
    pipes = {file.with_name("old"): file.read_bytes(), file.with_name("new"): in_meters(file)}
    for pipe, data in pipes.items():
        os.mkfifo(pipe)
        threading.Thread(target=pipe.write_bytes, args=[data], daemon=True).start()
    assert "UnitScaleFactor 1 -> 100" in run("diff", *pipes, status=1)


@pytest.mark.skipif(sys.platform == "win32", reason="needs git and bash")
def test_git_shows_a_history_with_bad_versions_and_runs_the_difftool(file):
    def git(*words):
        settings = ["user.name=test", "user.email=test@example.com", f"diff.fbx.textconv={command} dump --"]
        words = ["git", *(word for setting in settings for word in ("-c", setting)), *words]
        return subprocess.run(words, cwd=file.parent, capture_output=True, check=True, encoding="utf-8").stdout

    command, sound, changed = f"'{sys.executable}' -m fbx_raw", file.read_bytes(), in_meters(file)
    file.with_name(".gitattributes").write_text("*.[fF][bB][xX] diff=fbx\n")
    git("init")
    for data in POINTER % 1, sound[:-700], sound:
        file.write_bytes(data)
        git("add", ".")
        git("commit", "-m", "Change it")
    log = git("log", "-p")
    assert "+Damaged: " in log and "+Unreadable: " in log and log.count("Change it") == 3
    file.write_bytes(changed)
    shown = git("difftool", "-y", "-x", f'echo "$BASE:"; {command} diff --')
    assert shown.startswith(f"{file.name}:") and "UnitScaleFactor 1 -> 100" in shown
